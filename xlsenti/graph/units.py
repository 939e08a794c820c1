"""The unit-based representation: the positive and negative shares of a text's words and sentences (4.2.2.2)."""

from collections.abc import Callable, Sequence

import numpy as np
from numpy.typing import NDArray

from xlsenti.numeric.arrays import Floats
from xlsenti.rules.classifier import Rules
from xlsenti.rules.matching import Matches

_STRENGTHS = 5
_EDGE_SENTENCES = 3


class _Sentences:
    """The sentences of some texts, with the words in them that carry sentiment once the rules have acted."""

    def __init__(self, matches: Matches, values: Floats) -> None:
        sentence_at, text_at = matches.spans["sentence"][:-1], matches.spans["text"][:-1]
        self._texts = int(matches.spans["text"][-1])
        # A sentence's last token is the mark that ends it.
        self._words = np.bincount(sentence_at) - 1
        self._text = text_at[np.cumsum(self._words + 1) - 1]
        self._sentence, self._values = sentence_at[matches.start], values

    def words(self, within: NDArray[np.bool_] | bool = True) -> Floats:
        return self._shares([self._count(self._values * sign > 0) * within for sign in (1, -1)], self._words * within)

    def sentences(self) -> Floats:
        totals = self._count(self._values)
        return self._shares([totals > 0, totals < 0], self._words > 0)

    def strengths(self) -> Floats:
        levels = np.sign(self._values) * np.minimum(np.ceil(np.abs(self._values) * _STRENGTHS), _STRENGTHS)
        scale = [level for level in range(-_STRENGTHS, _STRENGTHS + 1) if level]
        return self._shares([self._count(levels == level) for level in scale], self._words)

    def first(self) -> Floats:
        return self.words(self._place() <= _EDGE_SENTENCES)

    def last(self) -> Floats:
        return self.words(self._place() > self._by_text(self._words > 0)[self._text] - _EDGE_SENTENCES)

    def _place(self) -> Floats:
        """Each sentence's number in its text, from 1."""
        counts = self._by_text(self._words > 0)
        return np.asarray(np.cumsum(self._words > 0) - (np.cumsum(counts) - counts)[self._text])

    def _count(self, per_match: NDArray[np.generic]) -> Floats:
        return np.bincount(self._sentence, per_match.astype(float), len(self._words)).astype(float)

    def _by_text(self, per_sentence: NDArray[np.generic]) -> Floats:
        return np.bincount(self._text, per_sentence.astype(float), self._texts).astype(float)

    def _shares(self, parts: Sequence[NDArray[np.generic]], whole: NDArray[np.generic]) -> Floats:
        counts = np.column_stack([self._by_text(part) for part in parts])
        return np.asarray(counts / np.maximum(self._by_text(whole), 1)[:, None])


UNITS: dict[str, Callable[[_Sentences], Floats]] = {
    "words": _Sentences.words,
    "sentences": _Sentences.sentences,
    "title": _Sentences.words,
    "first": _Sentences.first,
    "last": _Sentences.last,
    "strengths": _Sentences.strengths,
}
"""In the thesis these are PWP, PSP, TitlePWP, 3FirstPWP, 3LastPWP and SentWP, each with its negative counterpart."""


def unit_shares(rules: Rules, texts: list[str], titles: list[str], units: Sequence[str]) -> Floats:
    """A row for each text, with the columns of each of `units` in turn."""
    bodies = [_Sentences(*batch) for batch in rules.weighed(texts)] if set(units) - {"title"} else []
    headings = [_Sentences(*batch) for batch in rules.weighed(titles)] if "title" in units else []
    columns = [np.vstack([UNITS[unit](batch) for batch in (headings if unit == "title" else bodies)]) for unit in units]
    return np.hstack([np.zeros((len(texts), 0)), *columns])
