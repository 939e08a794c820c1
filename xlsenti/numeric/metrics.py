"""Figures from a confusion table, and tests of the difference between two classifiers.

A table's rows are the true classes, and its columns are the predicted ones.
"""

import numpy as np
import scipy
from numpy.typing import ArrayLike, NDArray

from xlsenti.numeric.arrays import TINY, Floats


def confusion_table(truth: ArrayLike, predicted: ArrayLike, classes: int) -> NDArray[np.int64]:
    """Count the pairs of class numbers."""
    pairs = np.asarray(truth, np.int64) * classes + np.asarray(predicted, np.int64)
    return np.bincount(pairs, minlength=classes**2).reshape(classes, classes)


def recall(table: ArrayLike) -> Floats:
    """Per class; NaN for a class with no true rows. Like the others, it takes a stack of tables too."""
    return _ratio(_hits(table), np.sum(table, axis=-1), np.nan)


def precision(table: ArrayLike) -> Floats:
    return _ratio(_hits(table), np.sum(table, axis=-2), 0.0)


def f1(table: ArrayLike) -> Floats:
    """Per class; NaN for a class with no true rows."""
    support = np.sum(table, axis=-1)
    return np.where(support > 0, _ratio(2 * _hits(table), support + np.sum(table, axis=-2), 0.0), np.nan)


def accuracy(table: ArrayLike) -> Floats:
    return _ratio(_hits(table).sum(axis=-1), np.sum(table, axis=(-1, -2)), np.nan)


def balanced_accuracy(table: ArrayLike) -> Floats:
    return np.asarray(np.nanmean(recall(table), axis=-1))


def macro_f1(table: ArrayLike) -> Floats:
    """The mean over the classes that have true rows."""
    return np.asarray(np.nanmean(f1(table), axis=-1))


def mean_squared_error(table: ArrayLike) -> float:
    """For classes that are one step apart, in order."""
    rows, columns = np.indices(np.shape(table))
    return float(np.average((rows - columns) ** 2, weights=np.asarray(table)))


def mean_f(table: ArrayLike) -> Floats:
    """The mean of accuracy and macro F1 (Ponomareva 2014, equation 3.4)."""
    return (accuracy(table) + macro_f1(table)) / 2


def cohens_kappa(table: ArrayLike) -> float | None:
    """The agreement beyond chance (Ponomareva 2014, 5.3). None where both sides only ever name one class."""
    counts = np.asarray(table, float)
    chance = float(counts.sum(axis=0) @ counts.sum(axis=1) / counts.sum() ** 2)
    return (float(accuracy(counts)) - chance) / (1 - chance) if chance < 1 else None


def resampled(table: ArrayLike, seed: int, draws: int = 2000) -> Floats:
    """Tables that the same classifier might give on other rows with the same class sizes.

    Each true class's predictions get a Dirichlet posterior with half a row of prior, so that a few rows that are all
    right still give an interval.
    """
    generator, counts = np.random.default_rng(seed), np.asarray(table)
    rows = [generator.dirichlet(row + 0.5 / len(row), draws) * row.sum() for row in counts]
    return np.stack(rows, axis=1)


def _hits(table: ArrayLike) -> Floats:
    return np.diagonal(np.asarray(table, float), axis1=-2, axis2=-1)


def _ratio(above: ArrayLike, below: ArrayLike, otherwise: float) -> Floats:
    below = np.asarray(below, float)
    return np.asarray(np.divide(above, below, out=np.full(below.shape, otherwise), where=below > 0))


def mcnemar(wins: int, losses: int) -> float:
    """The exact two-sided p value, from the rows on which only one of the two is right."""
    return float(min(2 * scipy.special.bdtr(min(wins, losses), wins + losses, 0.5), 1)) if wins + losses else 1.0


def paired_t_test(differences: ArrayLike) -> float:
    """The two-sided p value for a mean of 0."""
    values = np.asarray(differences, float)
    if len(values) < 2 or not values.any():
        return 1.0
    error = max(values.std(ddof=1) / np.sqrt(len(values)), TINY)
    return float(2 * scipy.special.stdtr(len(values) - 1, -abs(values.mean()) / error))


def stratified_mean(values: NDArray[np.int64], strata: NDArray[np.intp]) -> tuple[float, float]:
    """The mean of the strata's means, and half the width of its 95% interval."""
    sizes = np.bincount(strata)
    means = np.bincount(strata, values) / sizes
    variances = np.bincount(strata, (values - means[strata]) ** 2) / np.maximum(sizes - 1, 1)
    return float(means.mean()), float(scipy.special.ndtri(0.975) * np.sqrt(np.sum(variances / sizes)) / len(sizes))
