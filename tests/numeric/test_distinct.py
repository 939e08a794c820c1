import numpy as np
from hypothesis import given
from hypothesis.extra.numpy import arrays
from hypothesis.strategies import integers, sampled_from

from xlsenti.numeric.arrays import distinct


@given(arrays(sampled_from([np.int32, np.int64, np.uint64]), integers(0, 30)), sampled_from([1, 2, -1]))
def test_it_is_numpys_unique(values, step):
    for found, expected in zip(distinct(values[::step]), np.unique(values[::step], return_inverse=True), strict=True):
        assert found.tolist() == expected.tolist()
