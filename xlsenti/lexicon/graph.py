"""Scores for a language's terms from the graph that links them to English meanings."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from xlsenti.text.features import letter_runs

Floats = NDArray[np.float64]

_ROUNDS = 4
_SETTLED, _UNSETTLED = 0.4, 0.8
"""How far a meaning moves towards the mean of its translations, if the lists have judged it and if not."""
_AVERAGING_GAIN = 1.3
"""Makes up for the strength that is lost in averaging there and back."""
_SPELLING_WEIGHT = 1.1
"""The weight of the terms that are spelt alike, beside 1 for a term's own score."""
_NEUTRAL_LINKS = 0.7
"""Smoothing: the number of neutral links that every term is taken to have besides its own."""
_UNEXPLAINED = 0.1
"""A term that is ten times as frequent as its English words would make it keeps half of its score."""
_RAREST = 1e-6
"""The share of running text that any term may have without an English word to account for it."""
_BY_FREQUENCY, _BY_FAN = 0.15, 0.75
"""The powers of an English word's frequency and of its number of translations, in a link's weight."""


@dataclass(frozen=True)
class Graph:
    """Link i joins the meaning `meanings[i]` to the term `terms[i]`; `likelihoods[i]` is how usual that is for it."""

    meanings: NDArray[np.intp]
    terms: NDArray[np.intp]
    likelihoods: Floats
    zipfs: Floats
    """Of each link's English word."""

    @property
    def weights(self) -> Floats:
        """A link counts more if its English word is frequent, and less if that has many translations."""
        weights: Floats = self.likelihoods * 10 ** (_BY_FREQUENCY * self.zipfs) / self._fan**_BY_FAN
        return weights

    @property
    def support(self) -> Floats:
        """For each term, from 0 to 1, how many links it rests on."""
        links = np.bincount(self.terms)
        return links / (links + _NEUTRAL_LINKS)

    def spread(self, priors: Floats, settled: NDArray[np.bool_]) -> Floats:
        """Each term's mean over all its meanings, neutral ones included, after synonyms have corrected each other."""
        weights, fans = self.weights, np.bincount(self.meanings)
        totals = np.bincount(self.terms, weights)
        pull = np.where(settled, _SETTLED, _UNSETTLED)
        values = priors
        for _ in range(_ROUNDS):
            scores: Floats = np.bincount(self.terms, weights * values[self.meanings]) / totals
            values = (1 - pull) * priors + pull * _AVERAGING_GAIN * np.bincount(self.meanings, scores[self.terms]) / (
                fans + 1
            )
        return scores

    def explained(self, shares: Floats) -> Floats:
        """From 0 to 1. A term that is far more frequent than its English words mostly means something else."""
        english_shares = 10 ** (self.zipfs - 9)  # a Zipf frequency is the logarithm of the uses in a billion words
        expected = np.bincount(self.terms, self.likelihoods * english_shares / self._fan**0.5)
        explained: Floats = 1 / (1 + _UNEXPLAINED * shares / (expected + _RAREST))
        return explained

    @property
    def _fan(self) -> NDArray[np.intp]:
        """For each link, how many translations its meaning has."""
        return np.bincount(self.meanings)[self.meanings]


def with_spelling(terms: Sequence[str], scores: Floats) -> Floats:
    """Add to each score the mean of the terms that share its runs of letters, and so its stem or its affixes."""
    from scipy.sparse import csr_array

    words = [(number, word) for number, term in enumerate(terms) for word in term.split()]
    word, keys = letter_runs([word for _, word in words])
    owners = np.array([number for number, _ in words])[word]
    runs = csr_array((np.ones(len(keys)), (owners, np.unique(keys, return_inverse=True)[1])))
    runs.data[:] = 1
    users = runs.sum(axis=0)
    rarity = np.where(users > 1, 1 + np.log(len(terms) / users), 0)
    shares = runs.multiply(1 / np.sqrt(runs.sum(axis=1))[:, None]).tocsr()
    means = (shares.T @ scores) / (shares.sum(axis=0) + 1)
    smoothed: Floats = scores + _SPELLING_WEIGHT * (runs @ (rarity * means)) / np.maximum(runs @ rarity, 1)
    return smoothed
