"""From a classifier's decisions to probabilities."""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from xlsenti.numeric.metrics import Floats

_BELIEF = 1.0
_BELIEF_IN_NO_BIAS = 4.0


class Calibration(NamedTuple):
    """The classes' probabilities are the softmax of `decisions @ slopes + bias`."""

    slopes: Floats
    bias: Floats

    @classmethod
    def plain(cls, classes: int, slope: float = 1.0) -> "Calibration":
        """For one decision per class, or with two classes for a single one whose log odds are `slope` times it."""
        return cls(slope * (np.array([[-0.5, 0.5]]) if classes == 2 else np.eye(classes)), np.zeros(classes))

    def logits(self, decisions: ArrayLike) -> Floats:
        return np.asarray(np.einsum("ij,jk->ik", np.asarray(decisions, float), self.slopes) + self.bias)

    def probabilities(self, decisions: ArrayLike) -> Floats:
        return softmax(self.logits(decisions))


def softmax(logits: Floats) -> Floats:
    odds: Floats = np.exp(logits - logits.max(axis=-1, keepdims=True))
    return np.asarray(odds / odds.sum(axis=-1, keepdims=True))


def calibrate(decisions: ArrayLike, targets: Floats, prior: Calibration) -> Calibration:
    """Platt scaling for any number of classes, on decisions about rows that the classifier did not see.

    `targets` are each row's weight for each class. A few rows move the result only a little from `prior`.
    """
    from scipy.optimize import minimize

    inputs = np.column_stack([np.asarray(decisions, float), np.ones(len(targets))])
    centre, weights = np.vstack(prior), targets.sum(axis=1, keepdims=True)
    belief = np.append(np.full(len(prior.slopes), _BELIEF / np.abs(prior.slopes).max() ** 2), _BELIEF_IN_NO_BIAS)

    def loss(flat: Floats) -> tuple[float, Floats]:
        moved = flat.reshape(centre.shape)
        predicted, pull = softmax(inputs @ (centre + moved)), belief[:, None] * moved
        value = np.sum(pull * moved) / 2 - np.sum(targets * np.log(predicted + 1e-300))
        return value / len(targets), (inputs.T @ (weights * predicted - targets) + pull).ravel() / len(targets)

    best = centre + minimize(loss, np.zeros(centre.size), jac=True, method="BFGS").x.reshape(centre.shape)
    return Calibration(best[:-1], best[-1])
