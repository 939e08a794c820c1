"""Let a few labels amend a score that is good already."""

from typing import NamedTuple

import numpy as np

from xlsenti.models import Design
from xlsenti.numeric.arrays import Floats, Rows, Singles
from xlsenti.numeric.margin import Features, fit_margins


class Freedom(NamedTuple):
    """The prior variances of what the labels may change. The margin is 1."""

    words: float
    signals: float
    cut: float


def amendment(design: Design, signals: Floats, start: Floats, rows: Rows, sides: Floats, freedom: Freedom) -> Floats:
    """What to add to every row's `start`, so that the labelled `rows` move towards their `sides`, -1 or 1.

    This is propagation over the complete graph of the rows, in one step: each label's error spreads to the rows that
    share its words or `signals`. The two sides weigh the same, so the labels' class shares say nothing of the rest.
    The words are centred, so that labels of one side move their like and not the whole file.
    """
    labelled, is_above = design.take(rows), sides[rows, None] > 0
    above, below = (
        (side * (len(rows) + 2) / 2 / (side.sum() + 1)).astype(np.float32) for side in (is_above, ~is_above)
    )
    dense = np.column_stack([signals, np.ones(len(design))])
    sizes = np.append(
        freedom.words * design.rarity * (design.prior == 0), [freedom.signals] * signals.shape[1] + [freedom.cut]
    )
    mean = design.sums(np.full((len(design), 1), 1 / len(design), np.float32))
    mean = np.vstack([mean, np.zeros((dense.shape[1], 1), np.float32)])
    features, offset = _centred(labelled.features(dense[rows]), mean), start[rows, None].astype(np.float32)
    weights = fit_margins(features, sizes[:, None].astype(np.float32), above, below, offset, 1)
    return _centred(design.features(dense), mean).dot(weights)[:, 0].astype(float)


def _centred(features: Features, mean: Singles) -> Features:
    return features._replace(
        dot=lambda weights: features.dot(weights) - mean.T @ weights,
        sums=lambda weights: features.sums(weights) - mean * weights.sum(),
    )
