"""From a classifier's decisions to probabilities."""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from xlsenti.numeric.metrics import Floats

_MOST_STEPS, _SETTLED = 50, 1e-5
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
    inputs = np.column_stack([np.asarray(decisions, float), np.ones(len(targets))])
    centre, weights = np.vstack(prior), targets.sum(axis=1, keepdims=True)
    belief = np.append(np.full(len(prior.slopes), _BELIEF / np.abs(prior.slopes).max() ** 2), _BELIEF_IN_NO_BIAS)

    def loss(moved: Floats) -> float:
        predicted = softmax(inputs @ (centre + moved))
        return float(np.sum(belief[:, None] * moved**2) / 2 - np.sum(targets * np.log(predicted + 1e-300)))

    # Newton's method, written out because importing scipy.optimize takes longer than most fits.
    moved, classes = np.zeros_like(centre), centre.shape[1]
    for _ in range(_MOST_STEPS):
        predicted = softmax(inputs @ (centre + moved))
        gradient = inputs.T @ (weights * predicted - targets) + belief[:, None] * moved
        spread = (inputs[:, :, None] * predicted[:, None, :]).reshape(len(inputs), -1)
        same_class = np.tile(np.eye(classes), (len(centre), len(centre)))
        curvature = (np.repeat(inputs * weights, classes, axis=1).T @ spread) * same_class - (
            weights * spread
        ).T @ spread
        step = np.linalg.solve(curvature + np.diag(np.repeat(belief, classes)), gradient.ravel()).reshape(centre.shape)
        now = loss(moved)
        while np.abs(step).max() > _SETTLED and loss(moved - step) > now:
            step /= 2
        moved -= step
        if np.abs(step).max() <= _SETTLED:
            break
    return Calibration((centre + moved)[:-1], (centre + moved)[-1])
