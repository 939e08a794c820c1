"""A second opinion of a language's terms, from the English words that a multilingual encoder puts near them."""

from collections.abc import Collection, Iterable, Sequence
from itertools import islice

import numpy as np

from xlsenti.lexicon.graph import Floats
from xlsenti.lexicon.lexicon import Entry, joined
from xlsenti.lexicon.opinions import Opinions
from xlsenti.neural import Encoder
from xlsenti.numeric.calibration import softmax
from xlsenti.text import Analyser
from xlsenti.text.frequencies import WordFilter

SOURCE = "encoder"

_ENGLISH_WORDS, _FREQUENT_WORDS = 12_000, 10_000
"""How many of the most frequent words are learned from in English, and judged in the other language."""
_SHORTEST = 3
_NEIGHBOURS = 15
_SHARPNESS = 30
"""Multiplies the neighbours' cosines before the softmax that weighs them."""
_BLOCK = 1000
_EVEN = 0.25
"""The polarity that gives a new word a confidence of a half."""


class EncoderScorer:
    """Learns from the frequent English words, the neutral ones included."""

    def __init__(self, encoder: Encoder, opinions: Opinions) -> None:
        self._encoder = encoder
        self._words = [word for word in _frequent(opinions.frequencies, _ENGLISH_WORDS) if word in opinions.words]
        self._scores = np.array([opinions.meaning(word).score for word in self._words])
        self._vectors = encoder.encode(self._words)
        inputs = np.column_stack([self._vectors, np.ones(len(self._words))])
        self._ridge = np.linalg.solve(inputs.T @ inputs + np.eye(inputs.shape[1]), inputs.T @ self._scores)

    def rescored(self, entries: Sequence[Entry], min_confidence: float) -> list[Entry]:
        """Each entry's score and the odds of its confidence, times 0 to 2 by how well the encoder agrees.

        An entry that could not reach `min_confidence` is left as it is, which saves most of the encoding.
        """
        hopeful = [entry for entry in entries if _scaled(entry.confidence, 2) >= min_confidence]
        changed = {}
        for entry, (polarity, _) in zip(hopeful, self._judge([entry.term for entry in hopeful]), strict=True):
            factor = 1 + (polarity if entry.score > 0 else -polarity)
            changed[entry.term] = entry._replace(
                # The encoder sees praise in faint praise too, so it may only weaken that.
                score=round(max(-1, entry.score * (min(factor, 1) if entry.score > 0 else factor)), 3),
                source=joined([entry.source, SOURCE]),
                confidence=_scaled(entry.confidence, factor),
            )
        return [changed.get(entry.term, entry) for entry in entries]

    def additions(self, terms: Collection[str], words: WordFilter, min_confidence: float) -> list[Entry]:
        """Entries for the language's frequent polar words that are neither forms of `terms` nor cues of the rules."""
        grammar, frequent = words.language.grammar, list(_frequent(words.frequencies, _FREQUENT_WORDS))
        taken = {*grammar.function_words, *grammar.clause_words, *grammar.cues}
        free = [
            word
            for word, readings in zip(frequent, Analyser.of(words.language, terms).read(frequent), strict=True)
            if word not in taken and not any(base in terms for read in readings for base in read.bases)
        ]
        entries = (
            Entry(word, round(score, 3), source=SOURCE, origin=nearest, confidence=_confidence(score))
            for word, (score, nearest) in zip(free, self._judge(free), strict=True)
        )
        return [entry for entry in entries if entry.is_sure(min_confidence) and words.accepts(entry.term)]

    def _judge(self, terms: Sequence[str]) -> Iterable[tuple[float, str]]:
        """Each term's polarity, the mean of a ridge regression's and its neighbours', and the weightiest of those."""
        encoded = self._encoder.encode(terms)
        for start in range(0, len(terms), _BLOCK):
            vectors = encoded[start : start + _BLOCK]
            cosines = vectors @ self._vectors.T
            nearest = np.argpartition(-cosines, _NEIGHBOURS, axis=1)[:, :_NEIGHBOURS]
            parts = softmax(_SHARPNESS * np.take_along_axis(cosines, nearest, 1).astype(float)) * self._scores[nearest]
            polarities: Floats = np.clip((parts.sum(axis=1) + vectors @ self._ridge[:-1] + self._ridge[-1]) / 2, -1, 1)
            chief = nearest[np.arange(len(nearest)), (parts * polarities[:, None]).argmax(axis=1)]
            yield from zip(polarities.tolist(), (self._words[word] for word in chief), strict=True)


def _frequent(words: Iterable[str], count: int) -> list[str]:
    return [word for word in islice(words, count) if word.isalpha() and len(word) >= _SHORTEST]


def _confidence(polarity: float) -> float:
    return round(abs(polarity) / (abs(polarity) + _EVEN), 3)


def _scaled(confidence: float | None, factor: float) -> float:
    """The confidence whose odds are `factor` times as high."""
    weight = (confidence or 0) * factor
    return round(weight / (weight + 1 - (confidence or 0)), 3)
