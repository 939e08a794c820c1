"""Score predictions against labels, and test the difference between two classifiers."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from xlsenti.analysis.rows import as_polarities
from xlsenti.errors import InputError
from xlsenti.models.classes import STARS
from xlsenti.numeric import metrics
from xlsenti.numeric.arrays import Floats
from xlsenti.verdicts import CLASSES, NEUTRAL, POSITIVE, Verdict, Verdicts, class_numbers


@dataclass(frozen=True)
class ClassFigures:
    """One class's precision, recall and F1, and how many rows have it as their label."""

    precision: float
    recall: float
    f1: float
    rows: int


@dataclass(frozen=True)
class Evaluation:
    """Figures from 0 to 1 over `rows` rows. The means are over the classes that some label has."""

    rows: int
    accuracy: float
    balanced_accuracy: float
    macro_f1: float
    mean_f: float
    """The mean of accuracy and macro F1 (Ponomareva 2014, equation 3.4)."""
    mean_squared_error: float
    """In stars, or in steps from negative through neutral to positive."""
    kappa: float | None
    """Cohen's κ, from -1 to 1. Between two columns of labels, `accuracy` is their percentage agreement."""
    classes: dict[str, ClassFigures]
    confusion: dict[str, dict[str, int]]
    """By label, then by prediction."""
    confidence_interval: dict[str, tuple[float, float]]
    """95% intervals for the three overall figures."""
    ties: int
    """Rows with a score of 0."""
    skipped: dict[str, int]
    """Rows left out: `unlabelled`, `empty`, and in a binary evaluation those labelled `neutral`."""


@dataclass(frozen=True)
class Comparison:
    """Differences are the first classifier's figure less the second's. The p values are two-sided."""

    second: Evaluation
    accuracy_difference: float
    balanced_accuracy_difference: float
    balanced_accuracy_interval: tuple[float, float]
    """95%, for the difference."""
    only_first_right: int
    only_second_right: int
    mcnemar_p: float
    t_test_p: float
    """Paired, on accuracy: over the folds of a cross-validation (Ponomareva 2014, 3.3), or else over the rows."""


def evaluate(
    labels: Sequence[str | None], verdicts: Iterable[Verdict], *, binary: bool = False, seed: int = 0
) -> Evaluation:
    """Score verdicts against labels.

    Parameters
    ----------
    labels : sequence of str or None
        Each row's true class, or None to leave the row out.
    verdicts : Verdicts or iterable of Verdict
        Each row's prediction.
    binary : bool
        Leave out the rows labelled neutral, and count a neutral prediction as a tie, which is positive.
    seed : int
        Seeds the bootstrap behind the intervals.
    """
    truth, verdicts = np.array(labels, object), Verdicts.of(verdicts)
    predicted, counted = _outcomes(truth, verdicts, binary)
    if not counted.any():
        raise InputError(f"no row has both a text and a {'positive or negative ' * binary}label; give some")
    unlabelled = ~truth.astype(bool)
    empty = ~unlabelled & ~predicted.astype(bool)
    skipped = {"unlabelled": unlabelled, "empty": empty, NEUTRAL: ~(counted | unlabelled | empty)}
    ties = counted & ((predicted != verdicts.predictions) | (verdicts.scores == 0))
    truth, predicted = truth[counted], predicted[counted]
    scale = STARS if set(truth) <= set(STARS) else CLASSES
    if unknown := {*truth, *predicted} - set(scale):
        raise InputError(f"{min(unknown)!r} is not a class; use {', '.join(scale)}")
    whole = metrics.confusion_table(class_numbers(truth, scale), class_numbers(predicted, scale), len(scale))
    occurring = np.flatnonzero(whole.sum(0) + whole.sum(1))
    names, table = [scale[number] for number in occurring], whole[np.ix_(occurring, occurring)]
    figures = {f.__name__: f for f in (metrics.accuracy, metrics.balanced_accuracy, metrics.macro_f1)}
    # A class that never occurs is still a way to be wrong, so the intervals are drawn over them all.
    draws = metrics.resampled(whole, seed)
    per_class = zip(
        names, metrics.precision(table), metrics.recall(table), metrics.f1(table), table.sum(1), strict=True
    )
    return Evaluation(
        rows=int(table.sum()),
        **{name: float(figure(table)) for name, figure in figures.items()},
        mean_f=float(metrics.mean_f(table)),
        mean_squared_error=metrics.mean_squared_error(whole),
        kappa=metrics.cohens_kappa(table),
        classes={name: ClassFigures(float(p), float(r), float(f), int(n)) for name, p, r, f, n in per_class if n},
        confusion={name: dict(zip(names, row, strict=True)) for name, row in zip(names, table.tolist(), strict=True)},
        confidence_interval={name: _interval(figure(draws), float(figure(table))) for name, figure in figures.items()},
        ties=int(ties.sum()),
        skipped={reason: int(rows.sum()) for reason, rows in skipped.items()},
    )


def compare(
    labels: Sequence[str | None],
    first: Iterable[Verdict],
    second: Iterable[Verdict],
    *,
    folds: Sequence[int] | None = None,
    binary: bool = False,
    seed: int = 0,
) -> Comparison:
    """Test whether two classifiers differ, on the rows for which both have a prediction.

    Parameters
    ----------
    labels : sequence of str or None
        Each row's true class.
    first, second : Verdicts or iterable of Verdict
        The two classifiers' predictions.
    folds : sequence of int, optional
        Each row's fold. The t-test is then over the folds instead of the rows.
    binary, seed
        As for `evaluate`.
    """
    truth, second = np.array(labels, object), Verdicts.of(second)
    (ours, counted), (theirs, also) = (_outcomes(truth, each, binary) for each in (Verdicts.of(first), second))
    rows = np.flatnonzero(counted & also)
    if not len(rows):
        raise InputError("no labelled row has both predictions; give some")
    gains = ((ours == truth).astype(np.int64) - (theirs == truth))[rows]
    classes = np.unique(truth[rows].astype(str), return_inverse=True)[1]
    groups = np.unique(rows if folds is None else np.asarray(folds)[rows], return_inverse=True)[1]
    difference, margin = metrics.stratified_mean(gains, classes)
    wins, losses = int(np.sum(gains > 0)), int(np.sum(gains < 0))
    return Comparison(
        evaluate(labels, second, binary=binary, seed=seed),
        float(gains.mean()),
        difference,
        (difference - margin, difference + margin),
        wins,
        losses,
        metrics.mcnemar(wins, losses),
        metrics.paired_t_test(np.bincount(groups, gains) / np.bincount(groups)),
    )


def _outcomes(
    truth: NDArray[np.object_], verdicts: Verdicts, binary: bool
) -> tuple[NDArray[np.object_], NDArray[np.bool_]]:
    """Give the predictions as they are counted, and which rows are counted."""
    if len(truth) != len(verdicts):
        raise InputError(f"there are {len(verdicts):,} predictions but {len(truth):,} labels; give one for each")
    predicted = verdicts.predictions.copy()
    counted = truth.astype(bool) & predicted.astype(bool)
    if binary:
        predicted[predicted == NEUTRAL] = POSITIVE
        counted &= truth != NEUTRAL
    return predicted, counted


def _interval(draws: Floats, observed: float) -> tuple[float, float]:
    low, high = np.quantile(draws, (0.025, 0.975))
    return min(round(float(low), 4), observed), max(round(float(high), 4), observed)


def on_scale_of(labels: Iterable[str | None], verdicts: Iterable[Verdict]) -> Verdicts:
    """Turn predicted stars into polarities, unless the labels are stars too."""
    verdicts = Verdicts.of(verdicts)
    if set(STARS).isdisjoint(labels):
        return as_polarities(verdicts)
    if not set(verdicts.predictions) <= {None, *STARS}:
        raise InputError("the classifier does not predict stars; leave out `scale=`, or train it on stars")
    return verdicts
