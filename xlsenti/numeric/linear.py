"""Solvers for linear classifiers: support vector machines with soft labels, and Naive Bayes."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from xlsenti.numeric.arrays import Singles

LOG_ODDS_AT_MARGIN = 3.0
"""The log odds that a decision of 1 is taken to mean, until calibration shows otherwise."""

_MAX_STEPS = 80
_LINE_STEPS = 2
_LAST_STEPS, _TOLERANCE = 3, 0.003
"""Stop when so many steps together have lowered each SVM's objective by less than this share."""
_DAMPING = 0.15
"""The share of a feature's own curvature in the preconditioner. All of it would overrate correlated features."""


class Operator(NamedTuple):
    """A matrix X of rows by features, given by its products. Each function takes a column for each SVM."""

    dot: Callable[[Singles], Singles]
    """Multiplies by X."""
    transposed_dot: Callable[[Singles], Singles]
    """Multiplies by its transpose."""
    squared_transposed_dot: Callable[[Singles], Singles]
    """Multiplies by its transpose with the entries squared. It serves only the preconditioner, so it may be rough."""


def naive_bayes(counts: NDArray[Any]) -> NDArray[Any]:
    """Estimate multinomial Naive Bayes' log P(feature | class) from `counts`, classes by features, plus one each.

    Further axes hold further classifiers. A feature that no class has is unknown, and gets 0.
    """
    seen = counts.any(axis=0)
    totals = np.maximum(counts.sum(axis=1, keepdims=True) + seen.sum(axis=0, dtype=counts.dtype), 1)
    return np.asarray(np.log((counts + 1) / totals) * seen)


def fit_svms(
    features: Operator,
    variances: Singles,
    above: Singles,
    below: Singles,
    start: Singles,
    penalty: float,
    hinge: bool = True,
) -> Singles:
    """Find the weights `w` of one SVM for each column, whose decisions are `z = start + X w`.

    They minimise `sum(above * max(0, 1 - z)^2 + below * max(0, 1 + z)^2) + penalty * sum(w^2 / variances)`, so `above`
    and `below` are a row's weights as an example of either class. Without `hinge` there is no `max`.

    The method is preconditioned conjugate gradients. A common feature takes shorter steps than a rare one, so their
    number hardly grows with the rows.
    """

    def derivatives(z: Singles) -> tuple[Any, Any, Any]:
        """Compute minus half the slope of each row's loss, half its curvature, and each SVM's loss."""
        up, down = (above * (z < 1), below * (z > -1)) if hinge else (above, below)
        upward, downward = up * (1 - z), down * (1 + z)
        return upward - downward, up + down, _inner(upward, 1 - z) + _inner(downward, 1 + z)

    # Each SVM's numbers lie together, as NumPy is slow along a short axis.
    above, below, penalty = np.asfortranarray(above), np.asfortranarray(below), float(penalty)
    preconditioner = np.asfortranarray(
        1 / (penalty + _DAMPING * variances * features.squared_transposed_dot(above + below)), np.float32
    )
    scales = np.asfortranarray(np.sqrt(variances), np.float32)
    weights, direction, descent = (np.zeros_like(preconditioner) for _ in range(3))
    z, size = np.asfortranarray(start + 0 * above, np.float32), np.ones(above.shape[1], np.float32)
    residual, curvature, loss = derivatives(z)
    objectives = [loss]
    for _ in range(_MAX_STEPS):
        # The next direction, by Polak and Ribière's rule.
        before, descent = descent, np.multiply(scales, features.transposed_dot(residual), order="F") - penalty * weights
        damped = preconditioner * descent
        earlier, size = size, _inner(descent, damped)
        direction *= np.maximum(_ratio(size - _inner(before, damped), earlier), 0)
        direction += damped
        # How far to go along it, by Newton's method.
        shift, length = np.asfortranarray(features.dot(scales * direction)), np.zeros_like(size)
        along, square = penalty * _inner(weights, direction), penalty * _inner(direction, direction)
        for _ in range(_LINE_STEPS if hinge else 1):
            step = _ratio(_inner(residual, shift) - along - length * square, _inner(curvature * shift, shift) + square)
            length, z = length + step, z + step * shift
            residual, curvature, loss = derivatives(z)
        weights += length * direction
        objectives.append(loss + penalty * _inner(weights, weights))
        if len(objectives) > _LAST_STEPS and (objectives[-1 - _LAST_STEPS] <= (1 + _TOLERANCE) * objectives[-1]).all():
            break
    return np.ascontiguousarray(scales * weights)


def _inner(x: Singles, y: Singles) -> Any:
    """Compute each column's dot product."""
    return np.einsum("ij,ij->j", x, y)


def _ratio(top: Any, bottom: Any) -> Any:
    """Divide, giving 0 for a zero denominator."""
    return np.divide(top, bottom, out=np.zeros_like(top), where=bottom > 1e-12)
