"""The mathematics of learning, each against an independent solution."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import stats
from scipy.sparse import csr_array
from sklearn.metrics import mutual_info_score
from sklearn.naive_bayes import MultinomialNB
from sklearn.svm import LinearSVC

from xlsenti.learning.wan import wan_rounds
from xlsenti.numeric import feature_scores, metrics
from xlsenti.numeric.calibration import Calibration, balanced, calibrate, estimate_shares, softmax, with_shares
from xlsenti.numeric.linear import Operator, fit_svms

generators = st.integers(0, 10_000).map(np.random.default_rng)
few = settings(max_examples=20)


def weights(x, is_above, sizes=1, **options):
    above, features = is_above[:, None].astype(np.float32), Operator(x.__matmul__, x.T.__matmul__, (x.T**2).__matmul__)
    sizes = (sizes * np.ones(x.shape[1], np.float32))[:, None]
    return fit_svms(features, sizes, above, 1 - above, 0 * above, 2, **options)[:, 0]


@few
@given(generators)
def test_svms_match_liblinear_and_the_closed_form(generator):
    x = generator.normal(size=(60, 6)).astype(np.float32)
    y = x[:, 0] + generator.normal(size=60) > 0
    svm = LinearSVC(C=1 / 4, fit_intercept=False, tol=1e-8).fit(x, y)
    assert weights(x, y) == pytest.approx(svm.coef_[0], abs=0.01)
    ridge = np.linalg.solve(x.T @ x + 2 * np.eye(6), x.T @ (2.0 * y - 1))
    assert weights(x, y, hinge=False) == pytest.approx(ridge, abs=0.001)


@few
@given(generators)
def test_svms_converge_on_features_of_very_different_scales_and_sizes(generator):
    x = (generator.normal(size=(2000, 200)) * np.geomspace(0.01, 10, 200)).astype(np.float32)
    y, sizes = (x / x.std(axis=0)).sum(axis=1) > 0, generator.uniform(0.2, 2, 200)

    def objective(w):
        return np.sum((x @ w - (2.0 * y - 1)) ** 2) + 2 * np.sum(w**2 / sizes)

    best = np.linalg.solve(x.T @ x + np.diag(2 / sizes), x.T @ (2.0 * y - 1))
    assert objective(weights(x, y, sizes, hinge=False)) < 1.002 * objective(best)


def test_svms_of_rows_without_features_are_zero():
    assert weights(np.zeros((4, 2), np.float32), np.arange(4) > 1).tolist() == [0, 0]


@pytest.mark.parametrize("classes", [2, 3])
def test_calibration_recovers_the_true_probabilities(classes):
    generator = np.random.default_rng(0)
    true = Calibration.plain(classes, 2.5)._replace(bias=np.arange(classes) / 2)
    decisions = generator.normal(size=(20_000, len(true.slopes)))
    drawn = generator.multinomial(1, true.probabilities(decisions)).astype(float)
    found = calibrate(decisions, drawn, Calibration.plain(classes))
    assert np.abs(found.probabilities(decisions) - true.probabilities(decisions)).mean() < 0.01


def test_calibration_on_two_separable_rows_stays_modest():
    found = calibrate([[-1], [1]], np.eye(2), Calibration.plain(2))
    assert 0.7 < found.probabilities([[1]])[0, 1] < 0.9


@pytest.mark.parametrize("share", [0.1, 0.5, 0.9])
def test_shares_are_right_where_counting_is_not(share):
    generator = np.random.default_rng(0)
    x = generator.normal(np.where(generator.random(20_000) < share, 0.55, -0.55))
    probabilities = softmax(np.outer(x, [-0.55, 0.55]))
    assert estimate_shares(probabilities)[1] == pytest.approx(share, abs=0.02)
    assert with_shares(probabilities, [1 - share, share])[:, 1].mean() == pytest.approx(share, abs=0.02)
    assert abs(np.mean(x > 0) - 0.5) <= 0.6 * abs(share - 0.5) + 0.01


def test_balancing_evens_classes_but_not_stray_rows():
    assert balanced(np.eye(2)[[0, 1, 1, 1]]).sum(axis=0) == pytest.approx([2, 2])
    stray, common = balanced(np.eye(2)[[0] + [1] * 1000]).sum(axis=0)
    assert stray == pytest.approx(common / 20)


@few
@given(generators)
def test_information_gain_is_mutual_information(generator):
    labels, present = generator.integers(3, size=40), generator.random((40, 4)) < 0.3
    targets = np.eye(3)[labels]
    gains = feature_scores.information_gain(present.T @ targets, targets.sum(axis=0))
    assert gains == pytest.approx([mutual_info_score(labels, column) for column in present.T], abs=1e-9)


def test_ratios_and_idf_by_hand():
    counts, sizes = np.array([[7.0, 1], [4, 4], [0, 0]]), np.array([8.0, 8])
    assert feature_scores.likelihood_ratio(counts, sizes) == pytest.approx([4, 1, 1])
    assert feature_scores.weighted_log_likelihood_ratio(counts, sizes) == pytest.approx([0.8 * np.log(4), 0, 0])
    assert feature_scores.delta_idf(counts, sizes) == pytest.approx([np.log(4), 0, 0])
    assert feature_scores.idf(counts, sizes) == pytest.approx([np.log(2), np.log(2), 0])


@few
@given(generators)
def test_cotraining_is_algorithm_1(generator):
    """Against the algorithm as printed, which fits Naive Bayes anew in each round."""
    views = [np.vstack([np.ones((1, 30)), generator.random((49, 30)) * 3]) for _ in range(2)]
    labels, waiting = {row: row % 2 for row in range(10)}, list(range(10, 50))
    rounds = list(wan_rounds(list(map(csr_array, views)), np.eye(2)[list(labels.values())], 4, 3, 2))
    assert len(rounds) == 5
    for _, classifiers in rounds:
        picks = [set(), set()]
        for view, (found, bias) in zip(views, classifiers, strict=True):
            bayes = MultinomialNB().fit(view[list(labels)], list(labels.values()))
            odds = np.diff(bayes.predict_log_proba(view))[:, 0]
            assert view @ found + bias == pytest.approx(odds)
            order = sorted(waiting, key=odds.__getitem__)
            picks[0] |= {row for row in order[:2] if odds[row] < 0}
            picks[1] |= {row for row in order[-3:] if odds[row] > 0}
        labels |= {row: side for side in (0, 1) for row in picks[side] - picks[1 - side]}
        waiting = [row for row in waiting if row not in picks[0] | picks[1]]


@given(st.integers(0, 50), st.integers(1, 50))
def test_mcnemar_is_the_binomial_test(wins, losses):
    assert metrics.mcnemar(wins, losses) == pytest.approx(stats.binomtest(wins, wins + losses).pvalue)


def test_paired_t_test():
    first, second = np.array([0.8, 0.82, 0.79, 0.85]), np.array([0.78, 0.8, 0.8, 0.81])
    assert metrics.paired_t_test(first - second) == pytest.approx(stats.ttest_rel(first, second).pvalue)
    assert metrics.paired_t_test([0, 0]) == metrics.mcnemar(0, 0) == 1
