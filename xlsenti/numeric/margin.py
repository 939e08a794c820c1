"""Linear support vector machines with soft labels, many at once, from nothing but products with their kernel."""

from collections.abc import Callable
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

Singles: TypeAlias = NDArray[np.float32]
Kernel: TypeAlias = Callable[[Singles], Singles]
"""Multiplies each column by its machine's matrix of the rows' inner products."""

_TOLERANCE = 0.05
_MOST_STEPS = 60


def fit_margins(kernel: Kernel, above: Singles, below: Singles, start: Singles, penalty: float, passes: int) -> Singles:
    """The dual coefficients `a` of one machine for each column, whose decisions are `z = start + K a`.

    They minimise `sum(above * max(0, 1 - z)^2 + below * max(0, 1 + z)^2) + penalty * a'Ka`, so `above` and `below`
    are a row's weights as an example of either side. Each pass is a least-squares fit to the rows that the last left
    inside the margin, which is a Newton step; the first takes all rows.
    """
    dual, decisions = np.zeros_like(above), np.zeros_like(above)
    for done in range(passes):
        if done:
            decisions = start + kernel(dual)
        up, down = above * (decisions < 1), below * (decisions > -1)
        root = np.sqrt(up + down)
        inverse = np.divide(1, root, out=np.zeros_like(root), where=root > 0)
        dual = root * _solve(kernel, root, penalty, (up - down) * inverse - root * start, dual * inverse)
    return dual


def _solve(kernel: Kernel, root: Singles, penalty: float, wanted: Singles, guess: Singles) -> Singles:
    """Conjugate gradients on `(root K root + penalty) x = wanted`, for each column."""

    def times(x: Singles) -> Singles:
        return root * kernel(root * x) + np.float32(penalty) * x

    def inner(x: Singles, y: Singles) -> Singles:
        return np.asarray(np.maximum(np.einsum("ij,ij->j", x, y), 1e-30))

    residual = wanted - times(guess) if guess.any() else wanted
    direction, size, enough = residual, inner(residual, residual), _TOLERANCE**2 * inner(wanted, wanted) + 1e-12
    for _ in range(_MOST_STEPS):
        if (size <= enough).all():
            break
        product = times(direction)
        step = np.where(size > 1e-12, size / inner(direction, product), 0).astype(np.float32)
        guess, residual = guess + step * direction, residual - step * product
        before, size = size, inner(residual, residual)
        direction = residual + (size / before).astype(np.float32) * direction
    return guess
