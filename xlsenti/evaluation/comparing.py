"""Tell whether one classifier is better than another on the same rows."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from xlsenti.errors import InputError
from xlsenti.evaluation.scoring import Evaluation, evaluate, outcome
from xlsenti.numeric import metrics
from xlsenti.verdicts import Verdict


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


def compare(
    labels: Sequence[str | None],
    first: Sequence[Verdict],
    second: Sequence[Verdict],
    *,
    folds: Sequence[int] | None = None,
    binary: bool = False,
    seed: int = 0,
) -> Comparison:
    """Compare on the rows that both can be judged on. `folds` is each row's."""
    gain_by_row = {}
    for row, (label, one, other) in enumerate(zip(labels, first, second, strict=True)):
        ours, theirs = outcome(label, one.prediction, binary), outcome(label, other.prediction, binary)
        if ours and theirs:
            gain_by_row[row] = (ours == (label, label)) - (theirs == (label, label))
    if not gain_by_row:
        raise InputError("no labelled row has both predictions; give some")
    rows, gains = list(gain_by_row), np.array(list(gain_by_row.values()))
    classes = np.unique([str(labels[row]) for row in rows], return_inverse=True)[1]
    groups = np.unique(rows if folds is None else [folds[row] for row in rows], return_inverse=True)[1]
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
