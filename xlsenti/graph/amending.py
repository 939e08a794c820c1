"""Let a few labels amend a score that is good already."""

from typing import NamedTuple

import numpy as np

from xlsenti.classifiers.linear import Design
from xlsenti.numeric.margin import Singles, fit_margins
from xlsenti.numeric.metrics import Floats
from xlsenti.numeric.neighbours import Rows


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
    sizes = (freedom.words * design.rarity * (design.prior == 0))[:, None].astype(np.float32)
    mean = design.sums(np.full((len(design), 1), 1 / len(design), np.float32))
    dense = np.column_stack([np.sqrt(freedom.signals) * signals, np.full(len(design), np.sqrt(freedom.cut))])

    def spread(dual: Singles, to: Design, to_dense: Floats) -> Singles:
        weights = sizes * (labelled.sums(dual) - mean * dual.sum())
        return np.asarray(to.dot(weights) - mean.T @ weights + to_dense @ (dense[rows].T @ dual), np.float32)

    offset = start[rows, None].astype(np.float32)
    dual = fit_margins(lambda dual: spread(dual, labelled, dense[rows]), above, below, offset, 1)
    return spread(dual, design, dense)[:, 0].astype(float)
