"""Estimate each class's share of some groups of rows, with 95% intervals.

Without labels a share is counted from the predictions. With a labelled sample it is corrected by prediction-powered
inference (Angelopoulos et al. 2023): the mean prediction over all rows, plus the mean error on the labelled ones.
benchmarks/analysis.py measures the intervals, and chose the constants.
"""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from xlsenti.corpus.cells import column_strings
from xlsenti.numeric.arrays import TINY, Floats
from xlsenti.verdicts import CLASSES, Verdicts, class_numbers

Z_95 = 1.959964
WORD_WEIGHT, ASSOCIATION_WEIGHT = 0.6, 0.3
"""These scale the words and their associations beside the classifier's outputs, under a ridge penalty of 1."""
_RARE_ROWS = 15
"""A word's association is smoothed towards none, with the weight of so many rows."""
_PREFIX = 5
"""A word's first letters stand in for its stem."""
_INTERCEPT = 10.0
_MOST_FITTED = 2000
LEAST_SPREAD = 0.1
"""The intervals allow the groups' mean errors this standard deviation, which a few labels cannot rule out."""
_PRIOR_ROWS = 4
"""A group's variance is smoothed towards that of all labelled rows, with the weight of so many rows."""


class Shares(NamedTuple):
    """Arrays of groups by classes. A group without rows has NaN."""

    share: Floats
    low: Floats
    high: Floats


def count_classes(groups: NDArray[np.integer[Any]], classes: NDArray[np.integer[Any]], size: int) -> NDArray[np.int64]:
    """Count the rows of each class in each of `size` groups. A class of -1 is not counted."""
    cells = (groups.astype(np.int64) * len(CLASSES) + classes)[classes >= 0]
    return np.bincount(cells, minlength=size * len(CLASSES)).reshape(size, len(CLASSES))


def counted_shares(counts: NDArray[np.int64]) -> Shares:
    """Give the shares of some counts, with intervals that cover sampling only and not the classifier's errors."""
    rows = np.where(counts.any(axis=1), counts.sum(axis=1), np.nan)[:, None]
    return _wilson(counts / rows, 1 / rows)


def _wilson(share: Floats, inverse_rows: Floats) -> Shares:
    """Wilson's score interval, which stays between 0 and 1 and holds for rare classes."""
    pull = Z_95**2 * inverse_rows
    middle = (share + pull / 2) / (1 + pull)
    margin = np.sqrt(pull * share * (1 - share) + pull**2 / 4) / (1 + pull)
    return Shares(share, np.clip(middle - margin, 0, share), np.clip(middle + margin, share, 1))


class LabelPredictor:
    """A ridge regression from a classifier's outputs and a text's words to the probabilities of its label.

    The closer these are to the labels, the narrower the corrected intervals.

    Parameters
    ----------
    texts, verdicts, labels
        The labelled texts, the classifier's verdicts on them, and their classes.
    weights : ndarray
        The inverse of each one's chance of being in the sample.
    corpus_texts, corpus_verdicts
        Some of the corpus's rows. Their predictions show which classes each word is associated with, which tells of
        words that neither the classifier nor the labels know.

    Attributes
    ----------
    held_out : ndarray of shape (labelled rows, classes)
        Each labelled row's probabilities by a fit that left it out, so that the errors are not understated.
    errors : ndarray of shape (labelled rows, classes)
        The one-hot labels less `held_out`.
    """

    def __init__(
        self,
        texts: Sequence[str],
        verdicts: Verdicts,
        labels: Sequence[str | None],
        weights: Floats,
        corpus_texts: Sequence[str],
        corpus_verdicts: Verdicts,
    ) -> None:
        targets = np.eye(len(CLASSES))[class_numbers(labels)]
        fitted = slice(None, None, -(-len(texts) // _MOST_FITTED))
        self._vocabulary = pc.unique(_prefixes([*texts[fitted], *corpus_texts]).flatten())
        bag, _ = self._bag(corpus_texts)
        predicted = np.equal.outer(class_numbers(corpus_verdicts.predictions), range(len(CLASSES)))
        associations = (
            (bag > 0).T @ (predicted - predicted.mean(axis=0)) / ((bag > 0).sum(axis=0) + _RARE_ROWS)[:, None]
        )
        self._associations = associations / max((bag @ associations).std(), 1e-6)
        features = self._features(texts[fitted], verdicts[fitted])
        inverse = np.linalg.inv((features @ features.T).toarray() + np.diag(1 / weights[fitted]))
        duals = inverse @ targets[fitted]
        self._coefficients = features.T @ duals
        self.held_out = self.predict(texts, verdicts)
        self.held_out[fitted] = np.clip(targets[fitted] - duals / np.diag(inverse)[:, None], 0, 1)
        self.errors = targets - self.held_out

    def predict(self, texts: Sequence[str], verdicts: Verdicts) -> Floats:
        """Give an array of texts by classes."""
        return np.asarray(np.clip(self._features(texts, verdicts) @ self._coefficients, 0, 1))

    def _features(self, texts: Sequence[str], verdicts: Verdicts) -> Any:
        from scipy import sparse

        bag, sizes = self._bag(texts)
        dense = [verdicts.scores, np.abs(verdicts.scores), np.log1p(sizes) / 3, np.full(len(texts), _INTERCEPT)]
        dense += [(verdicts.predictions == name) / 2 for name in CLASSES]
        dense += [verdicts.details[name] for name in ("praise", "complaint") if name in verdicts.details]
        dense.append(ASSOCIATION_WEIGHT * (bag @ self._associations))
        return sparse.hstack([np.nan_to_num(np.column_stack(dense)), WORD_WEIGHT * bag], format="csr")

    def _bag(self, texts: Sequence[str]) -> tuple[Any, NDArray[np.int32]]:
        """Give a sparse matrix of which words each text has, less for a longer text, and each text's length."""
        from scipy import sparse

        prefixes = _prefixes(texts)
        sizes = pc.list_value_length(prefixes).to_numpy()
        words = pc.index_in(prefixes.flatten(), self._vocabulary).fill_null(-1).to_numpy()
        rows = np.repeat(np.arange(len(texts)), sizes)[words >= 0]
        bag = sparse.csr_array(
            (np.ones(len(rows), bool), (rows, words[words >= 0])), (len(texts), len(self._vocabulary))
        )
        return bag.multiply(1 / np.sqrt(sizes + 1)[:, None]).tocsr(), sizes


def _prefixes(texts: Sequence[str]) -> pa.ListArray:
    """Cut each text into marks and the beginnings of its words."""
    spaced = pc.replace_substring_regex(column_strings(list(texts)), r"[^\pL\pN\pM\s]", r" \0 ")
    words = pc.utf8_split_whitespace(pc.utf8_lower(spaced))
    return pa.ListArray.from_arrays(words.offsets, pc.utf8_slice_codeunits(words.values, 0, _PREFIX))


class LabelledSample(NamedTuple):
    """For each labelled row: its group or -1, its prediction's errors by class, and its weight."""

    groups: NDArray[np.int64]
    errors: Floats
    weights: Floats
    is_found: NDArray[np.bool_]
    """Whether it is one of the corpus's own rows."""


def corrected_shares(groups: NDArray[np.int64], probabilities: Floats, size: int, sample: LabelledSample) -> Shares:
    """Estimate the shares that labelling every row of each group would give.

    Parameters
    ----------
    groups, probabilities
        Each row's group, and its predicted probability of each class.
    size : int
        The number of groups.
    sample : LabelledSample
        A random sample of the rows.
    """
    rows = np.bincount(groups, minlength=size).astype(float)
    # Labelled rows that are in no group make a further group of unbounded size.
    sizes, own = np.append(np.maximum(rows, 1), np.inf), np.where(sample.groups < 0, size, sample.groups)

    def estimate(least_spread: float) -> tuple[Floats, Floats]:
        shares, variances = np.empty((2, size, len(CLASSES)))
        for column, errors in enumerate(sample.errors.T):
            error, variance = _mean_errors(sample._replace(groups=own, errors=errors), sizes, least_spread)
            shares[:, column] = np.bincount(groups, probabilities[:, column], size) / sizes[:-1] + error[:-1]
            variances[:, column] = variance[:-1]
        shares = np.where(rows[:, None] > 0, np.clip(shares, 0, 1), np.nan)
        return shares / np.maximum(shares.sum(axis=1, keepdims=True), TINY), variances

    (shares, _), (middles, variances) = estimate(0), estimate(LEAST_SPREAD)
    smoothed = (middles * len(own) + 1) / (len(own) + 2)
    _, low, high = _wilson(middles, variances / (smoothed * (1 - smoothed)))
    return Shares(shares, np.minimum(low, shares), np.maximum(high, shares))


def _mean_errors(sample: LabelledSample, sizes: Floats, least_spread: float) -> tuple[Floats, Floats]:
    """Estimate each group's mean error, and give the estimate's variance.

    A group has few labels or none, so its own mean is shrunk towards that of all groups (Fay and Herriot 1979).
    With one group this is the plain weighted mean and its variance.
    """
    groups, errors, weights, is_found = sample

    def total(values: Floats | NDArray[np.bool_] | None) -> Floats:
        return np.bincount(groups, values, len(sizes)).astype(float)

    count, weight = total(None), np.maximum(total(weights), weights.min())
    means = total(weights * errors) / weight
    # A class that no label has may still have about one row in as many as were labelled.
    pooled = max(float(np.mean((weights * (errors - np.average(errors, weights=weights))) ** 2)), 1 / len(errors))
    squares = total((weights * (errors - means[groups])) ** 2) + _PRIOR_ROWS * pooled
    unseen = np.maximum(1 - total(is_found) / sizes, 0)
    sampling = np.maximum(squares, 1) / (count - 1 + _PRIOR_ROWS) * count / weight**2 * unseen
    seen = count > 0
    apart = ((means - np.average(errors, weights=weights)) ** 2 - sampling - pooled / sizes)[seen]
    prior = max(float(np.average(apart, weights=count[seen])), least_spread**2) + pooled / sizes
    precision = seen / np.maximum(prior + sampling, 1e-12)
    overall, trust = precision @ means / precision.sum(), prior * precision
    return overall + trust * (means - overall), (1 - trust) * prior + (1 - trust) ** 2 / precision.sum()
