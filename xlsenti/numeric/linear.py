"""Solvers for linear classifiers: support vector machines with soft labels, and Naive Bayes."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from xlsenti.numeric.arrays import Singles

LOG_ODDS_AT_MARGIN = 3.0
"""What a decision of 1 is taken to mean, until calibration shows otherwise."""

_MOST_STEPS = 80
_LINE_STEPS = 2
_LAST_STEPS, _TOLERANCE = 3, 0.003
"""It stops when so many steps together have lowered each machine's objective by less than this share."""
_DAMPING = 0.15
"""How much of a feature's own curvature shortens its steps. All of it would overrate features that occur together."""


class Features(NamedTuple):
    """A matrix X of rows by features, which need not be formed. Each function takes a column for each machine."""

    dot: Callable[[Singles], Singles]
    """The product with X."""
    sums: Callable[[Singles], Singles]
    """The product with its transpose."""
    squares: Callable[[Singles], Singles]
    """As `sums`, with X's entries squared. It only speeds the search, so it may be rough."""


def fit_svms(
    features: Features,
    sizes: Singles,
    above: Singles,
    below: Singles,
    start: Singles,
    penalty: float,
    hinge: bool = True,
) -> Singles:
    """The weights `w` of one machine for each column, whose decisions are `z = start + X w`.

    They minimise `sum(above * max(0, 1 - z)^2 + below * max(0, 1 + z)^2) + penalty * sum(w^2 / sizes)`, so `above` and
    `below` are a row's weights as an example of either side. Without `hinge` there is no `max`: it is least squares.

    The method is conjugate gradients on `w / sqrt(sizes)`. A common feature takes shorter steps than a rare one, so
    their number hardly grows with the rows.
    """

    def pulls(z: Singles) -> tuple[Any, Any, Any]:
        """Minus half the slope of each row's loss, half its curvature, and each machine's loss."""
        up, down = (above * (z < 1), below * (z > -1)) if hinge else (above, below)
        upward, downward = up * (1 - z), down * (1 + z)
        return upward - downward, up + down, _inner(upward, 1 - z) + _inner(downward, 1 + z)

    # Each machine's numbers lie together, as NumPy is slow along a short axis.
    above, below, penalty = np.asfortranarray(above), np.asfortranarray(below), float(penalty)
    reach = np.asfortranarray(1 / (penalty + _DAMPING * sizes * features.squares(above + below)), np.float32)
    scales = np.asfortranarray(np.sqrt(sizes), np.float32)
    weights, direction, descent = (np.zeros_like(reach) for _ in range(3))
    z, size = np.asfortranarray(start + 0 * above, np.float32), np.ones(above.shape[1], np.float32)
    pull, curvature, loss = pulls(z)
    objectives = [loss]
    for _ in range(_MOST_STEPS):
        # The next direction, by Polak and Ribière's rule.
        before, descent = descent, np.multiply(scales, features.sums(pull), order="F") - penalty * weights
        damped = reach * descent
        earlier, size = size, _inner(descent, damped)
        direction *= np.maximum(_ratio(size - _inner(before, damped), earlier), 0)
        direction += damped
        # How far to go along it, by Newton's method.
        shift, length = np.asfortranarray(features.dot(scales * direction)), np.zeros_like(size)
        along, square = penalty * _inner(weights, direction), penalty * _inner(direction, direction)
        for _ in range(_LINE_STEPS if hinge else 1):
            step = _ratio(_inner(pull, shift) - along - length * square, _inner(curvature * shift, shift) + square)
            length, z = length + step, z + step * shift
            pull, curvature, loss = pulls(z)
        weights += length * direction
        objectives.append(loss + penalty * _inner(weights, weights))
        if len(objectives) > _LAST_STEPS and (objectives[-1 - _LAST_STEPS] <= (1 + _TOLERANCE) * objectives[-1]).all():
            break
    return np.ascontiguousarray(scales * weights)


def _inner(x: Singles, y: Singles) -> Any:
    """Each column's dot product."""
    return np.einsum("ij,ij->j", x, y)


def _ratio(top: Any, bottom: Any) -> Any:
    """0 for a machine that has nowhere left to go."""
    return np.divide(top, bottom, out=np.zeros_like(top), where=bottom > 1e-12)
