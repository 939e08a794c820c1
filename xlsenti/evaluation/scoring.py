"""Compare predictions with labels."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from xlsenti.errors import InputError
from xlsenti.models.classes import STARS, polarity
from xlsenti.numeric import metrics
from xlsenti.numeric.arrays import Floats
from xlsenti.verdicts import NEGATIVE, NEUTRAL, POSITIVE, Verdict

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


def evaluate(
    labels: Sequence[str | None], verdicts: Iterable[Verdict], *, binary: bool = False, seed: int = 0
) -> Evaluation:
    """Judge the verdicts. With `binary`, rows labelled neutral are left out and a neutral prediction is a tie."""
    skipped = dict.fromkeys(("unlabelled", "empty", NEUTRAL), 0)
    pairs: Counter[tuple[str, str]] = Counter()
    ties = 0
    for label, (prediction, score, _) in zip(labels, verdicts, strict=True):
        if pair := outcome(label, prediction, binary):
            ties += pair[1] != prediction or score == 0
            pairs[pair] += 1
        else:
            skipped["unlabelled" if label is None else "empty" if prediction is None else NEUTRAL] += 1
    if not pairs:
        raise InputError(f"no row has both a text and a {'positive or negative ' * binary}label; give some")
    scale = STARS if all(label in STARS for label, _ in pairs) else CLASSES
    if unknown := {name for pair in pairs for name in pair} - set(scale):
        raise InputError(f"{min(unknown)!r} is not a class; use {', '.join(scale)}")
    names = [name for name in scale if any(name in pair for pair in pairs)]
    table = np.array([[pairs[label, prediction] for prediction in names] for label in names])
    figures = {f.__name__: f for f in (metrics.accuracy, metrics.balanced_accuracy, metrics.macro_f1)}
    # A class that never occurs is still a way to be wrong, so the intervals are drawn over them all.
    whole = [[pairs[label, prediction] for prediction in scale] for label in scale]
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
        confusion={label: {prediction: pairs[label, prediction] for prediction in names} for label in names},
        confidence_interval={name: _interval(figure(draws), float(figure(table))) for name, figure in figures.items()},
        ties=ties,
        skipped=skipped,
    )


def outcome(label: str | None, prediction: str | None, binary: bool) -> tuple[str, str] | None:
    """A row's label and prediction as they are counted, or None if it is left out."""
    if label is None or prediction is None or (binary and label == NEUTRAL):
        return None
    return label, POSITIVE if binary and prediction == NEUTRAL else prediction


def on_scale_of(labels: Iterable[str | None], verdicts: Sequence[Verdict]) -> list[Verdict]:
    """Predicted stars become polarities, unless the labels are stars too."""
    predicted = {verdict.prediction for verdict in verdicts} - {None}
    if set(STARS).isdisjoint(labels):
        stars = {star: polarity(star) for star in STARS if star in predicted}
        return [v._replace(prediction=stars.get(v.prediction or "")) for v in verdicts] if stars else list(verdicts)
    if not predicted <= set(STARS):
        raise InputError("the classifier does not predict stars; leave out --scale, or train it with --scale stars")
    return list(verdicts)


def _interval(draws: Floats, observed: float) -> tuple[float, float]:
    low, high = np.quantile(draws, (0.025, 0.975))
    return min(round(float(low), 4), observed), max(round(float(high), 4), observed)
