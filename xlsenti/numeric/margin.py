"""Linear support vector machines with soft labels, many at once, from nothing but products with their kernel."""

from collections.abc import Callable
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

Singles: TypeAlias = NDArray[np.float32]
Kernel: TypeAlias = Callable[[Singles], Singles]
"""Multiplies each column by its machine's matrix of the rows' inner products."""

_FEWEST_STEPS, _MOST_STEPS = 15, 80
_LINE_STEPS = 2
_TOLERANCE = 0.15
"""Of the squared gradient beside the penalty's own. It bounds the error of the weights, which is usually far less."""


def fit_margins(
    kernel: Kernel, above: Singles, below: Singles, start: Singles, penalty: float, hinge: bool = True
) -> Singles:
    """The coefficients `a` of one machine for each column, whose decisions are `z = start + K a`.

    They minimise `sum(above * max(0, 1 - z)^2 + below * max(0, 1 + z)^2) + penalty * a'Ka`, so `above` and `below`
    are a row's weights as an example of either side. Without `hinge` there is no `max`, and it is least squares.

    The method is conjugate gradients on the features' weights, each vector of which is kept as a sum of rows. Unlike
    the same on the dual problem, it has a sound answer at whichever step it stops.
    """

    def pulls(z: Singles) -> tuple[Any, Any]:
        """Minus half the slope of each row's loss, and half its curvature."""
        up, down = (above * (z < 1), below * (z > -1)) if hinge else (above, below)
        return up * (1 - z) - down * (1 + z), up + down

    dual, moved, descent, direction, shift = np.zeros((5, *above.shape), np.float32)
    size, penalty = np.ones(above.shape[1], np.float32), float(penalty)
    pull, curvature = pulls(start + moved)
    for done in range(_MOST_STEPS):
        before, descent = descent, pull - penalty * dual
        product = kernel(descent)
        earlier, size = size, np.maximum(_inner(descent, product), 0)
        if (size <= 1e-9 + (done >= _FEWEST_STEPS) * _TOLERANCE * penalty**2 * _inner(dual, moved)).all():
            break
        momentum = np.maximum(_ratio(size - _inner(before, product), earlier), 0)
        direction, shift = descent + momentum * direction, product + momentum * shift
        for _ in range(_LINE_STEPS if hinge else 1):
            step = _ratio(_inner(pull - penalty * dual, shift), _inner(curvature * shift + penalty * direction, shift))
            dual, moved = dual + step * direction, moved + step * shift
            pull, curvature = pulls(start + moved)
    return np.asarray(dual, np.float32)


def _inner(x: Singles, y: Singles) -> Any:
    return np.einsum("ij,ij->j", x, y)


def _ratio(above: Any, below: Any) -> Any:
    return np.divide(above, below, out=np.zeros_like(above), where=below > 1e-12)
