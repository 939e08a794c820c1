"""Fit calibrated linear models to labels, soft labels or real values."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from xlsenti.errors import InputError
from xlsenti.models.folds import assign_folds
from xlsenti.models.matrix import FeatureMatrix, Scores
from xlsenti.models.model import Model
from xlsenti.models.views import EncoderView, View
from xlsenti.numeric.arrays import Floats, Singles
from xlsenti.numeric.calibration import Calibration, balanced, calibrate
from xlsenti.numeric.linear import LOG_ODDS_AT_MARGIN, fit_svms, naive_bayes

_RATIO_SCALE = 1.5
"""Converts a feature's Naive Bayes log ratio to the prior standard deviation of its weight."""
_BAYES_SCALE = 0.4
"""Makes the decisions of Naive Bayes about as large as those of an SVM."""
_PORTABLE_PENALTY = 0.3
_PORTABLE_CONFIDENCE = 0.6
"""The share of an encoder model's log odds that still holds in another language and domain."""


@dataclass(frozen=True)
class Fitting:
    """The settings of the default learner, an SVM with Naive Bayes features (Wang and Manning 2012).

    Parameters
    ----------
    penalty : float
        The L2 penalty on the weights.
    ratio_share : float
        How much of a feature's scale comes from its Naive Bayes log ratio, from 0 to 1.
    hinge : bool
        Whether the loss is the squared hinge. If not, it is least squares.
    folds : int
        The folds for out-of-fold decisions. With 0 no row is held out, and the model is not calibrated.
    seed : int
        The seed for splitting the rows into folds.
    kinds : tuple of View types
        If given, only the features of these views are used.
    """

    penalty: float = 1.3
    ratio_share: float = 0.5
    hinge: bool = True
    folds: int = 4
    seed: int = 0
    kinds: tuple[type[View], ...] = ()


class Decisions(NamedTuple):
    """A learner's uncalibrated scores, and the calibration to assume until held-out rows show a better one."""

    scores: Scores
    calibration: Calibration


Learner: TypeAlias = Callable[[FeatureMatrix, Floats, Fitting, NDArray[np.intp]], Decisions]
"""Takes the matrix, the targets, the settings, and each row's fold from `split_rows`."""


def fit_model(matrix: FeatureMatrix, targets: Floats, classes: Sequence[str], fitting: Fitting) -> Model:
    """Fit a model of `classes` with `fit_logits`."""
    return Model.of(matrix, classes, fit_logits(matrix, targets, fitting))


def fit_logits(
    matrix: FeatureMatrix,
    targets: Floats,
    fitting: Fitting,
    *,
    learner: Learner | None = None,
    tested: NDArray[np.bool_] | None = None,
    equal_shares: bool = True,
) -> Scores:
    """Fit a logit for each class, and calibrate them on out-of-fold decisions.

    Parameters
    ----------
    matrix : FeatureMatrix
        The texts.
    targets : ndarray of shape (rows, classes)
        Each row's weight for each class: a one-hot label, probabilities, or zeros for no label.
    fitting : Fitting
        The settings.
    learner : callable, optional
        A learner in place of `fit_svm`.
    tested : ndarray of bool, optional
        The rows that are held out in turn and calibrate the logits. By default, all that have a label.
    equal_shares : bool
        Whether to calibrate for equal class shares, or else for those of the tested rows.
    """
    fold = split_rows(matrix, targets, fitting, tested)
    scores, calibration = (learner or fit_svm)(matrix, targets, fitting, fold)
    if fitting.folds:
        weights = calibration_weights(matrix, targets, fold, fitting.folds)
        calibration = calibrate(scores.values, balanced(weights) if equal_shares else weights, calibration)
    return scores @ calibration.slopes + calibration.bias


def split_rows(
    matrix: FeatureMatrix, targets: Floats, fitting: Fitting, tested: NDArray[np.bool_] | None = None
) -> NDArray[np.intp]:
    """Give each `tested` row a fold. The other rows get `fitting.folds`, a fold that is never held out."""
    if targets.shape[1] < 2 or not targets.any():
        raise InputError("learning needs two classes and some labelled rows; label some")
    if tested is None:
        tested = np.asarray(targets.any(axis=1))
    fold = np.full(len(matrix), fitting.folds)
    if fitting.folds:
        fold[tested] = assign_folds(matrix.groups[tested], targets[tested].argmax(axis=1), fitting.folds, fitting.seed)
    return fold


def calibration_weights(matrix: FeatureMatrix, targets: Floats, fold: NDArray[np.intp], folds: int) -> Floats:
    """Weigh the `targets` of the held-out rows so that a group of copies counts once. Other rows get zeros."""
    _, group = np.unique(matrix.groups, return_inverse=True)
    counts = (fold < folds) & targets.any(axis=1)
    return np.asarray(targets * (counts / np.maximum(np.bincount(group, counts), 1)[group])[:, None])


def fit_svm(
    matrix: FeatureMatrix,
    targets: Floats,
    fitting: Fitting,
    fold: NDArray[np.intp],
    offsets: Floats | None = None,
    prior_variance: float = 1.0,
) -> Decisions:
    """Fit SVMs and Naive Bayes to ordered classes: one of each for every step from a class to the next.

    The first four arguments are those of a `Learner`. With `offsets`, rows by steps, the SVMs learn only a correction
    to those decisions. `prior_variance` is that of the intercept, and of the weights for which the matrix has a prior.
    """
    known, steps = np.flatnonzero(targets.any(axis=1)), targets.shape[1] - 1
    rows, usable = matrix.take(known), matrix.features_of(*fitting.kinds)
    # There are `steps` columns for each fold that is held out, and then those that are fitted to all the rows.
    weights = [balanced(targets[known] * (fold[known, None] != held)) for held in (*range(fitting.folds), -1)]
    is_above = np.triu(np.ones((steps, steps + 1)), 1)
    above, below = (np.hstack([w @ side.T for w in weights]).astype(np.float32) for side in (is_above, 1 - is_above))
    ratios = _log_ratios(rows, above, below, usable & matrix.is_sparse)
    # A weight is freer where its feature is rare, and where it is far commoner on one side than on the other.
    variances = (1 - fitting.ratio_share + _RATIO_SCALE * fitting.ratio_share * np.abs(ratios)) ** 2
    variances[~matrix.is_sparse] = 1
    variances *= (matrix.idf * usable * np.where(matrix.prior, prior_variance, 1))[:, None]
    all_variances: Singles = np.vstack([variances, np.full(variances.shape[1], prior_variance)], dtype=np.float32)
    prior = (matrix.prior * usable * (offsets is None))[:, None]
    start = rows.dot(prior) if offsets is None else np.tile(offsets[known].astype(np.float32), fitting.folds + 1)
    found = fit_svms(rows.with_intercept(), all_variances, above, below, start, fitting.penalty, fitting.hinge)

    def scores(features: Singles, bias: Singles) -> Scores:
        by_fold = (matrix.dot(features) + bias).reshape(len(matrix), -1, steps)
        return Scores.of(matrix, by_fold[np.arange(len(matrix)), fold], features[:, -steps:], bias=bias[-steps:])

    bayes = scores(ratios * (_BAYES_SCALE * matrix.idf[:, None]), 0 * found[-1])
    slopes = LOG_ODDS_AT_MARGIN / steps * (is_above - is_above.mean(axis=1, keepdims=True))
    calibration = Calibration(np.vstack([slopes, 0 * slopes]), np.zeros(steps + 1))
    return Decisions(Scores.hstack(scores(found[:-1] + prior, found[-1]), bayes), calibration)


def fit_regression(matrix: FeatureMatrix, values: Floats, penalty: float) -> Scores:
    """Find weights that imitate some `values`, rows by columns, by ridge regression. The scores keep those values."""
    mean, variances = values.mean(axis=0), np.tile(np.append(matrix.idf, np.float32(1))[:, None], values.shape[1])
    # Equal weights for -1 and 1 draw each decision to 0, so the weights come to cancel the start.
    half, start = np.full(values.shape, 0.5, np.float32), (mean - values).astype(np.float32)
    found = fit_svms(matrix.with_intercept(), variances, half, half, start, penalty, hinge=False)
    return Scores.of(matrix, values, found[:-1], bias=found[-1] + mean)


def with_portable(model: Model, matrix: FeatureMatrix, targets: Floats, seed: int) -> Model:
    """Add a second model for other languages, fitted to `targets` from the encoder alone, if `matrix` has an encoder.

    The encoder's weights in the first model would not do, as they only make up for the errors of the word features.
    """
    vectors = matrix.only(EncoderView)
    if not vectors.views:
        return model
    logits = fit_logits(vectors, targets, Fitting(_PORTABLE_PENALTY, seed=seed))
    return replace(model, portable=Model.of(vectors, model.classes, logits * _PORTABLE_CONFIDENCE))


def _log_ratios(rows: FeatureMatrix, above: Singles, below: Singles, counted: NDArray[np.bool_]) -> Singles:
    """Compute Naive Bayes weights for each column, after scaling its two sides to the same total count."""
    counts = np.stack([rows.transposed_dot(side, np.ones_like) * counted[:, None] for side in (below, above)])
    totals = np.maximum(counts.sum(axis=1, keepdims=True), 1e-6)
    lower, upper = naive_bayes(counts * (totals.mean(axis=0) / totals))
    return np.asarray(upper - lower, np.float32)
