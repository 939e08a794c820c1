"""Class probabilities: calibration of a classifier's decisions, and correction for class shares."""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from xlsenti.numeric.arrays import TINY, Floats

_NEWTON_STEPS, _EM_STEPS, _TOLERANCE = 50, 500, 1e-5
_BIAS_VARIANCE = 0.25
_MAX_CLASS_WEIGHT = 50
"""Balancing weighs a row at most so many times as much as one of the largest class."""
_THRESHOLD_STEPS = np.linspace(-2, 2, 17)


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


def calibrate(
    decisions: ArrayLike, targets: Floats, prior: Calibration, variances: Floats | None = None
) -> Calibration:
    """Fit Platt scaling, for any number of classes, to held-out `decisions`.

    `targets` are each row's weight for each class. The result has a normal prior around `prior`, with `variances` for
    the slopes of each decision and then for the bias, so a few rows move it only a little.
    """
    used = targets.any(axis=1)
    inputs, targets = np.column_stack([np.asarray(decisions, float), np.ones(len(targets))])[used], targets[used]
    centre, weights = np.vstack(prior), targets.sum(axis=1, keepdims=True)
    if variances is None:
        variances = np.append(np.full(len(prior.slopes), np.abs(prior.slopes).max() ** 2), _BIAS_VARIANCE)
    precision = 1 / variances

    def loss(moved: Floats) -> float:
        predicted = softmax(inputs @ (centre + moved))
        return float(np.sum(precision[:, None] * moved**2) / 2 - np.sum(targets * np.log(predicted + TINY)))

    # Newton's method, written out because importing scipy.optimize takes longer than most fits.
    moved, classes = np.zeros_like(centre), centre.shape[1]
    weighted = np.repeat(inputs * weights, classes, axis=1)
    same_class = np.tile(np.eye(classes), (len(centre), len(centre)))
    for _ in range(_NEWTON_STEPS):
        predicted = softmax(inputs @ (centre + moved))
        gradient = inputs.T @ (weights * predicted - targets) + precision[:, None] * moved
        spread = (inputs[:, :, None] * predicted[:, None, :]).reshape(len(inputs), centre.size)
        curvature = (weighted.T @ spread) * same_class - (weights * spread).T @ spread
        step = np.linalg.solve(curvature + np.diag(np.repeat(precision, classes)), gradient.ravel()).reshape(
            centre.shape
        )
        now = loss(moved)
        while np.abs(step).max() > _TOLERANCE and loss(moved - step) > now:
            step /= 2
        moved -= step
        if np.abs(step).max() <= _TOLERANCE:
            break
    return Calibration((centre + moved)[:-1], (centre + moved)[-1])


def estimate_shares(probabilities: ArrayLike) -> Floats:
    """Estimate the class shares by expectation maximisation, with half a row of each class as a prior.

    `probabilities` are rows by classes, calibrated for equal shares.
    """
    likelihoods = np.asarray(probabilities, float) + 1e-12
    rows, classes = likelihoods.shape
    shares: Floats = np.full(classes, 1 / classes)
    for _ in range(_EM_STEPS):
        before, shares = shares, (shares * (1 / (likelihoods @ shares) @ likelihoods) + 0.5) / (rows + classes / 2)
        if np.abs(shares - before).max() < _TOLERANCE:
            break
    return shares


def with_shares(probabilities: ArrayLike, shares: ArrayLike) -> Floats:
    """Convert `probabilities` for equal class shares to those that hold for `shares`."""
    weighted: Floats = np.asarray(probabilities, float) * np.asarray(shares) + TINY
    return np.asarray(weighted / weighted.sum(axis=1, keepdims=True))


def balanced(targets: Floats) -> Floats:
    """Scale `targets`, rows by classes, so that the classes weigh the same and the total is unchanged.

    A class with only a few stray rows stays lighter than the others.
    """
    if not targets.any():
        return targets
    totals = targets.sum(axis=0)
    scaled = targets / np.maximum(totals, totals.max() / _MAX_CLASS_WEIGHT)
    return np.asarray(scaled * (totals.sum() / scaled.sum()))


def two_class_probabilities(log_odds: Floats) -> Floats:
    """Convert the `log_odds` of the second of two classes to rows by classes."""
    second = (1 + np.tanh(log_odds / 2)) / 2
    return np.column_stack([1 - second, second])


def shift_to_share(log_odds: Floats, share: float) -> float:
    """Find what to add to `log_odds`, which are for equal shares, so that they imply this `share` of the second."""
    low, high = -log_odds.max() - 1, -log_odds.min() + 1
    while high - low > _TOLERANCE:  # by bisection, because importing scipy.optimize takes longer
        middle = (low + high) / 2
        implied = with_shares(two_class_probabilities(log_odds + middle), (1 - share, share))[:, 1].mean()
        low, high = (low, middle) if implied > share else (middle, high)
    return float(low + high) / 2


def f1_thresholds(logits: Floats, weights: Floats, start: Floats, penalty: float) -> Floats:
    """Find what to subtract from each class's calibrated `logits` so that the largest gives the best macro F1.

    The F1 is the one that the probabilities lead one to expect, over rows with these `weights`, so no label is needed.
    Each unit that a threshold moves from `start` must gain `penalty` over the total weight.
    """
    expected, classes = softmax(logits) * weights[:, None], np.eye(logits.shape[1])
    sizes, cost = expected.sum(axis=0), penalty / (weights.sum() + TINY)

    def gain(thresholds: Floats) -> float:
        chosen = (logits - thresholds).argmax(axis=1)
        hits = np.bincount(chosen, expected[np.arange(len(chosen)), chosen], len(classes))
        f1 = 2 * hits / (np.bincount(chosen, weights, len(classes)) + sizes + TINY)
        return float(f1.mean() - cost * np.abs(thresholds - start).sum())

    best = start
    for direction in (*classes, *classes / 2):
        best = max((best + step * direction for step in _THRESHOLD_STEPS), key=gain)
    return best
