"""English words: contractions and inflections."""

import re

import numpy as np

from xlsenti.text.arrays import Ragged, Strings, numbered
from xlsenti.text.language import Language
from xlsenti.text.words import Words, split_words, tag_bits, without_stretches

_SHORT_SYLLABLE = re.compile(r"(?:^|[^aeiou])[aeiou][^aeiouwxy]$")
_ENDINGS = {"s": "plural", "ed": "past", "ing": "progressive"}
_TAGS = {ending: tag_bits([tag]) for ending, tag in (_ENDINGS | {"": "past"}).items()}


class EnglishMorphology:
    """A word is a form of what is left when a regular ending is taken off, or of its irregular base."""

    def __init__(self, language: Language, vocabulary: list[str]) -> None:
        self._language, self._grammar = language, language.grammar
        self._vocabulary = frozenset(vocabulary)
        self._contractions = [(re.compile(pattern), full) for pattern, full in self._grammar.respellings.items()]

    def read(self, tokens: Strings) -> tuple[Words, Ragged]:
        typed, of_token = split_words(self.standard(tokens))
        spellings, number = numbered(without_stretches(typed, self._vocabulary))
        inflected = [
            (i, base, _TAGS[_ending(word)])
            for i, word in enumerate(spellings)
            if (word.endswith(("s", "ed", "ing")) or word in self._grammar.inflections)
            and (base := self.lemma(word)) != word
        ]
        own, rows = np.arange(len(spellings)), np.array([row for row, _, _ in inflected], np.intp)
        lemma, tags = own.copy(), np.zeros(len(own), np.int64)
        lemma[rows], tags[rows] = np.arange(len(rows)) + len(own), [bits for _, _, bits in inflected]
        bases = Ragged.grouped(np.append(own, lemma[rows]), np.append(own, rows), len(own))
        forms = Strings.of(spellings + [lemma for _, lemma, _ in inflected])
        words = Words(forms, own, lemma, bases, np.zeros(len(bases.values), bool), np.zeros(len(own), np.uint8), tags)
        return words, Ragged(number, of_token.offsets)

    def standard(self, tokens: Strings) -> list[str]:
        words = self._language.lower_words(tokens.tolist())
        return [
            self._expanded(word) if "'" in word else word for word in map(self._grammar.spellings.get, words, words)
        ]

    def _expanded(self, word: str) -> str:
        for pattern, full in self._contractions:
            word = pattern.sub(full, word)
        return word

    def lemma(self, word: str) -> str:
        """The base form of a lower-case word, if it is irregular or in the vocabulary; or else the word."""
        regular = (lemma for lemma in _uninflected(word, _ending(word)) if lemma in self._vocabulary)
        return self._grammar.inflections.get(word) or next(regular, word)


def _ending(word: str) -> str:
    return next(filter(word.endswith, _ENDINGS), "")


def _uninflected(word: str, ending: str) -> list[str]:
    """The base forms that a word may have, the likeliest first."""
    stem = word.removesuffix(ending)
    if not ending or len(stem) < 2 or not set(stem) & set("aeiouy") or word.endswith(("ss", "us", "is")):
        return []
    if ending == "s":
        if stem.endswith("ie"):
            return [stem[:-2] + "y", stem]
        if stem.endswith("ve"):
            return [stem, stem[:-2] + "f", stem[:-2] + "fe"]
        return [stem, stem[:-1]] if stem.endswith(("se", "xe", "ze", "che", "she", "oe")) else [stem]
    if stem.endswith("i"):
        return [stem[:-1] + "y", stem + "e"]
    if stem[-1] == stem[-2]:
        return [stem, stem[:-1]]
    if _SHORT_SYLLABLE.search(stem):
        # `scared` is not `scar`, which would double its last letter; `visited` has more than one syllable.
        return [stem + "e", stem] if len(re.findall("[aeiou]+", stem)) > 1 else [stem + "e"]
    return [stem, stem + "e", stem[:-1] + "ie"] if stem.endswith("y") else [stem, stem + "e"]
