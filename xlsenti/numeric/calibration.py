"""Class probabilities: calibration of a classifier's decisions, and correction for class shares."""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from xlsenti.numeric.arrays import TINY, Floats

_MOST_STEPS, _SETTLED = 50, 1e-5
_BELIEF, _BELIEF_IN_NO_BIAS = 1.0, 4.0
"""How firmly the prior's slopes and its bias are held: the precisions of normal distributions around them."""


class Calibration(NamedTuple):
    """The classes' probabilities are the softmax of `decisions @ slopes + bias`."""

    slopes: Floats
    bias: Floats

    @classmethod
    def plain(cls, classes: int, slope: float = 1.0) -> "Calibration":
        """For one decision per class, or with two classes for a single one whose log odds are `slope` times it."""
        return cls(slope * (np.array([[-0.5, 0.5]]) if classes == 2 else np.eye(classes)), np.zeros(classes))

    @classmethod
    def of_log_odds(cls, bias: float = 0.0) -> "Calibration":
        """For two classes, and a decision that with `bias` added is the log odds of the second."""
        slopes = cls.plain(2).slopes
        return cls(slopes, bias * slopes[0])

    def as_log_odds(self) -> tuple[float, float]:
        """With two classes and one decision, the slope and bias that turn it into the log odds of the second."""
        return float(np.diff(self.slopes)[0, 0]), float(np.diff(self.bias)[0])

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
        return float(np.sum(belief[:, None] * moved**2) / 2 - np.sum(targets * np.log(predicted + TINY)))

    # Newton's method, written out because importing scipy.optimize takes longer than most fits.
    moved, classes = np.zeros_like(centre), centre.shape[1]
    weighted = np.repeat(inputs * weights, classes, axis=1)
    same_class = np.tile(np.eye(classes), (len(centre), len(centre)))
    for _ in range(_MOST_STEPS):
        predicted = softmax(inputs @ (centre + moved))
        gradient = inputs.T @ (weights * predicted - targets) + belief[:, None] * moved
        spread = (inputs[:, :, None] * predicted[:, None, :]).reshape(len(inputs), -1)
        curvature = (weighted.T @ spread) * same_class - (weights * spread).T @ spread
        step = np.linalg.solve(curvature + np.diag(np.repeat(belief, classes)), gradient.ravel()).reshape(centre.shape)
        now = loss(moved)
        while np.abs(step).max() > _SETTLED and loss(moved - step) > now:
            step /= 2
        moved -= step
        if np.abs(step).max() <= _SETTLED:
            break
    return Calibration((centre + moved)[:-1], (centre + moved)[-1])


_MOST_STEPS = 500
_MOST_UPWEIGHTED = 50
"""How many times as much as a row of the largest class another row may weigh."""


def estimate_shares(probabilities: ArrayLike) -> Floats:
    """The likeliest shares, by expectation maximisation, with half a row of each class as a prior.

    `probabilities` are rows by classes, calibrated for equal shares.
    """
    likelihoods = np.asarray(probabilities, float) + 1e-12
    rows, classes = likelihoods.shape
    shares: Floats = np.full(classes, 1 / classes)
    for _ in range(_MOST_STEPS):
        before, shares = shares, (shares * (1 / (likelihoods @ shares) @ likelihoods) + 0.5) / (rows + classes / 2)
        if np.abs(shares - before).max() < 1e-5:
            break
    return shares


def with_shares(probabilities: ArrayLike, shares: ArrayLike) -> Floats:
    """From probabilities for equal class shares to those that hold for these."""
    weighted: Floats = np.asarray(probabilities, float) * np.asarray(shares) + TINY
    return np.asarray(weighted / weighted.sum(axis=1, keepdims=True))


def balanced(targets: Floats) -> Floats:
    """Rows' weights for each class, scaled so that the classes weigh the same, and all as much as before.

    A class with only a few stray rows stays lighter than the others.
    """
    if not targets.any():
        return targets
    totals = targets.sum(axis=0)
    scaled = targets / np.maximum(totals, totals.max() / _MOST_UPWEIGHTED)
    return np.asarray(scaled * (totals.sum() / scaled.sum()))


def log_odds(probabilities: Floats) -> Floats:
    return np.asarray(np.diff(np.log(probabilities + TINY))[:, 0])


def probabilities_of(odds: Floats) -> Floats:
    """Rows by the two classes."""
    return Calibration.of_log_odds().probabilities(odds[:, None])


def shares_of(odds: Floats) -> Floats:
    """The negative and positive shares of the rows, corrected for errors."""
    return estimate_shares(probabilities_of(odds))


def positive_share_of(odds: Floats) -> float:
    return float(shares_of(odds)[1])
