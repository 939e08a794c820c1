"""Learn from any number of labels, starting from the rules, so that a few labels do no harm.

An SVM learns a correction to the initial scores. A multinomial logistic regression then combines the two, with Naive
Bayes and the rules' summaries, on out-of-fold predictions. Its prior is the initial scores, which it leaves only as
far as the labels justify.
"""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from xlsenti.learning import tuning
from xlsenti.learning.self_training import class_logits
from xlsenti.models.classes import POLAR, POLARITIES, class_values
from xlsenti.models.fitting import Fitting, calibration_weights, fit_svm, split_rows
from xlsenti.models.matrix import FeatureMatrix, Scores
from xlsenti.models.model import Model, Thresholds
from xlsenti.numeric.arrays import Floats, proportions
from xlsenti.numeric.calibration import Calibration, calibrate, f1_thresholds

_MAX_THRESHOLD_ROWS, _MAX_CROSS_CALIBRATED_ROWS = 5000, 2000


def has_neutral(labels: Sequence[str | None], rule_signs: NDArray[np.intp] | None) -> bool:
    """Tell whether a task with these `labels` has a neutral class, given the rules' class for each row as -1, 0 or 1.

    It has two classes only if that is plain: there are labels of both and of no other, and they are too many to have
    missed the neutral rows or to be mere corrections. Without rules, `rule_signs` is None.
    """
    rows = [row for row, label in enumerate(labels) if label]
    given = [str(labels[row]) for row in rows]
    confirmed = np.inf if rule_signs is None else np.sum(class_values(given) == rule_signs[rows])
    is_sample = confirmed >= tuning.TWO_CLASS_CONFIRMATIONS or len(given) >= tuning.TWO_CLASS_LABELS
    return not (set(given) == set(POLAR) and is_sample)


def label_weights(targets: Floats, classes: Sequence[str], rule_signs: NDArray[np.intp] | None) -> Floats:
    """Weigh each label, from 0 to 1, by how likely it is to be from a random sample and not a correction of the rules.

    Corrections show which words mislead, but not how often the rules err or how large the classes are. They appear as
    more disagreements with `rule_signs` than the agreements can account for, or as labels of a single class.
    Without rules, `rule_signs` is None.
    """
    polarities, weights = np.sign(class_values(classes)), targets.any(axis=1).astype(float)
    if targets.any(axis=0).sum() < 2:
        return np.zeros(len(weights))
    if rule_signs is None:
        return weights
    comparable = targets.any(axis=1) & np.isin(rule_signs, polarities)
    wrong = comparable & (polarities[targets.argmax(axis=1)] != rule_signs)
    plausible = tuning.MAX_ERROR_ODDS[3 if 0 in polarities else 2] * np.sum(comparable & ~wrong)
    weights[wrong] = min(max(plausible, wrong.sum() - tuning.MAX_CORRECTIONS) / max(wrong.sum(), 1), 1)
    return weights


def fit_to_labels(
    matrix: FeatureMatrix,
    targets: Floats,
    classes: Sequence[str],
    weights: Floats,
    initial: Scores,
    seed: int,
    *hints: Scores,
) -> tuple[Scores, Thresholds]:
    """Fit calibrated logits for the classes.

    Parameters
    ----------
    matrix : FeatureMatrix
        The texts, labelled or not.
    targets : ndarray of shape (rows, classes)
        One-hot labels, or zeros for no label.
    classes : sequence of str
        The classes, from the most negative up.
    weights : ndarray of shape (rows,)
        Each label's weight in the calibration, as from `label_weights`.
    initial : Scores
        The polarity and neutrality of the texts before any label.
    seed : int
        The seed for splitting the rows into folds.
    *hints : Scores
        Further inputs for the calibration.

    Returns
    -------
    logits : Scores
        They hold for the class shares of the labels.
    intercepts : Thresholds
        What to subtract from the logits to undo those shares: for all the classes, and for the polarities alone.
    """
    fitting, to_logits, count = Fitting(seed=seed), class_logits(classes), len(classes)
    fold = split_rows(matrix, targets, fitting, targets.max(axis=1) == 1)
    is_above = np.triu(np.ones((count - 1, count)), 1)
    offsets = initial.values @ to_logits @ (proportions(is_above) - proportions(1 - is_above)).T
    sample_share = float(weights.sum() / max(np.sum(fold < fitting.folds), 1))
    svm, svm_prior = fit_svm(matrix, targets, fitting, fold, tuning.LOG_ODDS_TO_MARGIN * offsets, sample_share**2)
    learners, learner_slopes = [svm.centred()], [tuning.CORRECTION_SLOPE * svm_prior.slopes]
    if count > len(POLARITIES):
        # One star and five share words that two and four lack, which no step between ordered classes can learn.
        is_extreme = np.abs(class_values(classes)) == 1
        sides, no_offsets = targets @ np.column_stack([~is_extreme, is_extreme]), np.zeros((len(targets), 1))
        learners.append(fit_svm(matrix, sides, fitting, fold, no_offsets)[0].centred())
        learner_slopes.append(np.outer([tuning.STRENGTH_SLOPE, 0], is_extreme - is_extreme.mean()))

    signals = Scores.of(matrix, matrix.signals, signals=np.eye(matrix.signals.shape[1]))
    extra = Scores.hstack(signals, *hints).standardised()
    inputs = Scores.hstack(initial, *learners, extra)
    sample = calibration_weights(matrix, targets, fold, fitting.folds) * weights[:, None]
    prior = polar_prior(sample.sum(axis=0) @ np.equal.outer(np.sign(class_values(classes)), (-1, 1)) + 1, classes)
    slopes = np.vstack([to_logits, *learner_slopes, np.zeros((extra.values.shape[1], count))])
    variances = np.repeat(
        [tuning.INITIAL_VARIANCE, tuning.SVM_VARIANCE / (count - 1) ** 2, tuning.SIGNAL_VARIANCE, tuning.BIAS_VARIANCE],
        [2, sum(map(len, learner_slopes)), extra.values.shape[1], 1],
    )
    found = calibrate(inputs.values, sample, Calibration(slopes, prior), variances)
    logits = inputs @ found.slopes + found.bias
    # With few labels the calibration overfits enough to flatter the held-out accuracy, so it is cross-validated too.
    for held in range(fitting.folds if weights.sum() < _MAX_CROSS_CALIBRATED_ROWS else 0):
        without = calibrate(inputs.values, sample * (fold != held)[:, None], Calibration(slopes, prior), variances)
        logits.values[fold == held] = without.logits(inputs.values[fold == held])
    return logits, Thresholds(found.bias, prior)


def polar_prior(sizes: Floats, classes: Sequence[str]) -> Floats:
    """Give the logits of `classes` that express these `sizes` of the negative and the positive side."""
    return np.asarray(np.log(sizes[1] / sizes[0]) / 2 * np.sign(class_values(classes)))


def with_thresholds(model: Model, logits: Floats, weights: Floats, intercepts: Thresholds) -> Model:
    """Set the thresholds of `model` from its `logits` for some rows that have these `weights`.

    Between positive and negative alone they undo the `intercepts`, which is best for balanced accuracy. Among more
    classes they move from there towards the best expected macro F1.
    """
    step, usual = len(logits) // _MAX_THRESHOLD_ROWS + 1, intercepts.binary
    if model.classes != POLAR:
        penalty = tuning.STARS_THRESHOLD_PENALTY if len(model.classes) > len(POLARITIES) else tuning.THRESHOLD_PENALTY
        usual = f1_thresholds(logits[::step], weights[::step] * step, intercepts.usual, penalty)
    return replace(model, thresholds=Thresholds(usual, intercepts.binary))
