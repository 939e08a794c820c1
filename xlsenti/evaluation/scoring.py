"""Compare predictions with labels."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from xlsenti.classifiers.verdict import NEGATIVE, NEUTRAL, POSITIVE, Verdict
from xlsenti.errors import InputError
from xlsenti.numeric import metrics

CLASSES = (NEGATIVE, NEUTRAL, POSITIVE)


@dataclass(frozen=True)
class ClassFigures:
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
    classes: dict[str, ClassFigures]
    confusion: dict[str, dict[str, int]]
    """By label, then by prediction."""
    confidence_interval: dict[str, tuple[float, float]]
    """95% intervals for the three overall figures."""
    ties: int
    """Rows with a score of 0."""
    skipped: dict[str, int]
    """Rows left out: `unlabelled`, `empty`, and in a binary evaluation those labelled `neutral`."""


def evaluate(
    labels: Sequence[str | None], verdicts: Iterable[Verdict], *, binary: bool = False, seed: int = 0
) -> Evaluation:
    """Judge the verdicts. With `binary`, rows labelled neutral are left out and a neutral prediction is a tie."""
    skipped = dict.fromkeys(("unlabelled", "empty", NEUTRAL), 0)
    pairs: Counter[tuple[str, str]] = Counter()
    ties = 0
    for label, (prediction, score, _) in zip(labels, verdicts, strict=True):
        if label is None or prediction is None or (binary and label == NEUTRAL):
            skipped["unlabelled" if label is None else "empty" if prediction is None else NEUTRAL] += 1
            continue
        undecided = binary and prediction == NEUTRAL
        ties += undecided or score == 0
        pairs[label, POSITIVE if undecided else prediction] += 1
    if not pairs:
        raise InputError(f"no row has both a text and a {'positive or negative ' * binary}label; give some")
    if unknown := {name for pair in pairs for name in pair} - set(CLASSES):
        raise InputError(f"{unknown.pop()!r} is not a class; use {', '.join(CLASSES)}")
    names = [name for name in CLASSES if any(name in pair for pair in pairs)]
    table = np.array([[pairs[label, prediction] for prediction in names] for label in names])
    figures = {f.__name__: f for f in (metrics.accuracy, metrics.balanced_accuracy, metrics.macro_f1)}
    # A class that never occurs is still a way to be wrong, so the intervals are drawn over all three.
    draws = metrics.resampled([[pairs[label, prediction] for prediction in CLASSES] for label in CLASSES], seed)
    per_class = zip(
        names, metrics.precision(table), metrics.recall(table), metrics.f1(table), table.sum(1), strict=True
    )
    return Evaluation(
        rows=int(table.sum()),
        **{name: float(figure(table)) for name, figure in figures.items()},
        classes={name: ClassFigures(float(p), float(r), float(f), int(n)) for name, p, r, f, n in per_class if n},
        confusion={label: {prediction: pairs[label, prediction] for prediction in names} for label in names},
        confidence_interval={name: _interval(figure(draws), float(figure(table))) for name, figure in figures.items()},
        ties=ties,
        skipped=skipped,
    )


def _interval(draws: metrics.Floats, observed: float) -> tuple[float, float]:
    low, high = np.quantile(draws, (0.025, 0.975))
    return min(round(float(low), 4), observed), max(round(float(high), 4), observed)
