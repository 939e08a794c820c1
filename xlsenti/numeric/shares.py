"""Estimate the share of each class in some rows. Counting predictions would pull the shares towards equal."""

import numpy as np
from numpy.typing import ArrayLike

from xlsenti.numeric.metrics import Floats

_MOST_STEPS = 500
_MOST_UPWEIGHTED = 50


def estimate_shares(probabilities: ArrayLike, trained_on: ArrayLike = 1.0) -> Floats:
    """The likeliest shares, by expectation maximisation, with half a row of each class as a prior.

    `probabilities` are rows by classes, calibrated for the shares `trained_on`, which are equal by default.
    """
    likelihoods = np.asarray(probabilities, float) / np.asarray(trained_on) + 1e-12
    rows, classes = likelihoods.shape
    shares: Floats = np.full(classes, 1 / classes)
    for _ in range(_MOST_STEPS):
        before, shares = shares, (shares * (1 / (likelihoods @ shares) @ likelihoods) + 0.5) / (rows + classes / 2)
        if np.abs(shares - before).max() < 1e-5:
            break
    return shares


def with_shares(probabilities: ArrayLike, shares: ArrayLike, trained_on: ArrayLike = 1.0) -> Floats:
    """The probabilities that hold where the classes have other shares."""
    weighted: Floats = np.asarray(probabilities, float) * np.asarray(shares) / np.asarray(trained_on) + 1e-300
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
