"""Share a model's scores out among the words that decided them."""

from collections.abc import Sequence

import numpy as np

from xlsenti.lexicon import Entry
from xlsenti.models.views import Block, View
from xlsenti.numeric.arrays import Floats
from xlsenti.numeric.calibration import Calibration, softmax
from xlsenti.verdicts import Evidence, shares

_MOST_SHOWN, _SMALLEST = 10, 1e-4
REST = "(the rest)"
"""Stands for the other words and the model's bias."""
ENCODER = "(the encoder)"
"""Stands for what is read from the text as a whole."""
_STEPS = 32
"""Of the integral in `_mean_gradient`."""
_STRONG_WEIGHT = 8
"""A learned word is shown with a score, as a lexicon's is: the tanh of its weight over this."""


def explain_scores(
    texts: list[str],
    views: Sequence[View],
    blocks: Sequence[Block],
    unit_weights: Sequence[Floats],
    calibration: Calibration,
    values: Floats,
    decisions: Floats,
    scores: Floats,
) -> list[tuple[Evidence, ...]]:
    """For each text its weightiest words and phrases, largest first, and then the rest. `values` are the classes'."""
    # For each text, how much a step in each decision adds to the score.
    slopes = (_mean_gradient(calibration.logits(decisions), values) @ calibration.slopes.T).tolist()
    found: list[dict[tuple[int, int], Evidence]] = [{} for _ in texts]
    for view, block, weights in zip(views, blocks, unit_weights, strict=True):
        if isinstance(block.values, np.ndarray):
            for parts, whole in zip(found, np.sum(block.values @ weights * slopes, axis=1).tolist(), strict=True):
                parts[0, 0] = _placeless(ENCODER, whole)
        leaning = np.tanh(weights @ calibration.slopes @ values / _STRONG_WEIGHT).round(3).tolist()
        by_unit = weights.tolist()
        for row, unit, value, part in view.clues(texts):
            amount = value * sum(map(float.__mul__, by_unit[unit], slopes[row]))
            # Words that several views count are shown once, as the last of them shows them.
            earlier = found[row].get((part.start, part.end))
            entry = part.entry if part.entry.score else part.entry._replace(score=leaning[unit])
            total = amount + (earlier.contribution if earlier else 0)
            found[row][part.start, part.end] = part._replace(entry=entry, contribution=total)
    return [_largest(list(parts.values()), score) for parts, score in zip(found, scores.tolist(), strict=True)]


def _mean_gradient(logits: Floats, values: Floats) -> Floats:
    """Of the score, on the way from logits of 0 to these. Its product with them is the change in the score."""
    path = softmax(logits * (np.arange(0.5, _STEPS) / _STEPS)[:, None, None])
    return np.asarray(np.mean(path * (values - (path @ values)[..., None]), axis=0))


def _placeless(name: str, contribution: float = 0) -> Evidence:
    return Evidence("", 0, 0, Entry(name, 0.0, source="model"), (), contribution)


def _largest(parts: list[Evidence], score: float) -> tuple[Evidence, ...]:
    parts = sorted(
        (part for part in parts if abs(part.contribution) >= _SMALLEST), key=lambda part: -abs(part.contribution)
    )
    amounts = [part.contribution for part in parts[:_MOST_SHOWN]]
    parts = [*parts[:_MOST_SHOWN], _placeless(REST)]
    rounded = shares([*amounts, score - sum(amounts)], score)
    return tuple(part._replace(contribution=amount) for part, amount in zip(parts, rounded, strict=True))
