import warnings

import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn import metrics as reference

from xlsenti.numeric import metrics


@given(st.lists(st.tuples(st.integers(0, 2), st.integers(0, 2)), min_size=1, max_size=30))
def test_figures_equal_scikit_learn(pairs):
    truth, predicted = zip(*pairs, strict=True)
    table = metrics.confusion_table(truth, predicted, 3)
    with warnings.catch_warnings(action="ignore"):
        assert metrics.accuracy(table) == pytest.approx(reference.accuracy_score(truth, predicted))
        assert metrics.balanced_accuracy(table) == pytest.approx(reference.balanced_accuracy_score(truth, predicted))
        expected = reference.f1_score(truth, predicted, labels=sorted(set(truth)), average="macro")
    assert metrics.macro_f1(table) == pytest.approx(expected)


def test_resampled_accuracy_has_the_binomial_spread():
    spread = metrics.accuracy(metrics.resampled([[400, 100], [100, 400]], seed=0)).std()
    assert spread == pytest.approx((0.8 * 0.2 / 1000) ** 0.5, rel=0.1)
