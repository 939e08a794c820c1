import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial import distance

from xlsenti.graph.domains import divergences

weights = st.lists(st.integers(0, 9), min_size=4, max_size=4).filter(any).map(lambda values: np.array(values, float))


def test_each_measure_of_a_worked_example():
    found = divergences(np.array([1.0, 1.0]), np.array([3.0, 1.0]))
    renyi = np.log2(0.5**0.01 * (0.75**0.99 + 0.25**0.99)) / -0.01
    assert found == pytest.approx((2 / 5**0.5, 0.5, 0.125**0.5, 2 / 15, 0.1851, 0.0488, renyi), abs=1e-4)


@given(weights)
def test_a_domain_is_like_itself_at_any_size(counts):
    assert divergences(counts, 3 * counts) == pytest.approx((1, 0, 0, 0, 0, 0, 0), abs=1e-9)


@given(weights, weights)
def test_the_measures_are_finite_even_with_nothing_shared(source, target):
    found = divergences(source, target)
    assert np.isfinite(found).all()
    assert min(found) >= 0
    assert found.jensen_shannon == pytest.approx(
        np.nan_to_num(distance.jensenshannon(source, target, 2)) ** 2, abs=1e-9
    )
