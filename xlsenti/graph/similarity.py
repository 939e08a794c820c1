"""Sentiment similarity: texts as points that are near if they feel alike, whatever they are about (4.2.2)."""

from collections.abc import Callable, Sequence

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from xlsenti.numeric.arrays import Floats
from xlsenti.numeric.neighbours import Points
from xlsenti.rules.classifier import Rules
from xlsenti.rules.weighing import Scored
from xlsenti.text import Language
from xlsenti.text.analysis import parts_of_speech
from xlsenti.text.features import NEGATED, FeatureSettings, Form, NgramReader, word_lists

_STRENGTHS = 5
_EDGE_SENTENCES = 3


class _Sentences:
    """The sentences of some texts, with the words in them that carry sentiment once the rules have acted."""

    def __init__(self, scored: Scored) -> None:
        matches, values = scored.matches, scored.weighing.values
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
    bodies = [_Sentences(batch) for batch in rules.score(texts)] if set(units) - {"title"} else []
    headings = [_Sentences(batch) for batch in rules.score(titles)] if "title" in units else []
    columns = [np.vstack([UNITS[unit](batch) for batch in (headings if unit == "title" else bodies)]) for unit in units]
    return np.hstack([np.zeros((len(texts), 0)), *columns])


COMPONENTS = ("features", *UNITS)
HYBRID = ("features", "words", "sentences", "title")
"""The thesis's best combination (table 4.2)."""

_FEWEST_TEXTS = 5
# A word whose part of speech is not known may be any of these.
_OPINION_PARTS = ("adjective", "verb", "adverb", "")


def represent(
    rules: Rules, texts: list[str], titles: list[str] | None = None, components: Sequence[str] = HYBRID
) -> Points:
    """Points whose similarity is the cosine of their features plus that of their unit shares (equation 4.2)."""
    has_features = "features" in components
    features = opinion_features(texts, rules.language, rules) if has_features else sparse.csr_array((len(texts), 0))
    units = [unit for unit in UNITS if unit in components]
    return Points.cosine(features, unit_shares(rules, texts, titles or [""] * len(texts), units))


def opinion_features(texts: list[str], language: Language, rules: Rules | None = None) -> sparse.csr_array:
    """The idf of each text's words and pairs that hold an adjective, a verb, an adverb or a word of the lexicon."""
    lists = word_lists(language)
    # English negators hide in contractions, which only standard spellings expand. Elsewhere they gain nothing.
    form: Form = "token" if language.code == "en" else "folded"
    settings = FeatureSettings(form, replace_numbers=True, stop_words=lists.stop_words, negators=lists.negators)
    ngrams = NgramReader(language, settings).read(texts)
    present = ngrams.counts(presence=True)
    frequency = np.bincount(present.indices, minlength=present.shape[1])
    # The thesis's cut-off would leave a small file with no features.
    is_common = frequency >= min(_FEWEST_TEXTS, 2 + len(texts) // 200)
    common = np.flatnonzero(is_common[: len(ngrams.words)])
    words = [ngrams.words[word].removeprefix(NEGATED) or NEGATED for word in common]
    is_opinion = np.zeros(len(ngrams.words), bool)
    is_opinion[common] = [part in _OPINION_PARTS for part in parts_of_speech(words, language)]
    if rules:
        is_opinion[common] |= np.array([bool(found and found.entry.score) for found in rules.lookup(words)], bool)
    kept = np.flatnonzero(is_common & np.append(is_opinion, is_opinion[ngrams.pairs].any(axis=1)))
    features = present[:, kept]
    features.data = np.log((len(texts) + 1) / frequency[kept]).astype(np.float32)[features.indices]
    return features
