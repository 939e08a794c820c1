"""How often words are used in a language, by wordfreq's list or the user's texts, and so which are its own."""

import math
from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import cache, cached_property

import wordfreq

from xlsenti.text.language import Language, get_language
from xlsenti.text.words import LONGEST_WORD

_PHRASE_PENALTY = 1.5
"""Each further word makes a phrase about thirty times as rare."""
_FOREIGN = 1.0
"""A word is foreign if its Zipf frequency is this much higher in the other language."""
_FAMILIAR = 3.0
"""The lists stop at about this Zipf frequency, so a word that one lacks may be nearly as frequent."""
_LONGEST_ENDING = 3
_SHORTEST_STEM = 5


class Frequencies(Mapping[str, float]):
    """Each word's share of running text, the most frequent first. It is empty where nothing is known."""

    def __init__(self, language: Language, shares: Mapping[str, float]) -> None:
        self.language = language
        merged: dict[str, float] = defaultdict(float)
        for word, share in shares.items():
            merged[self._key(word)] += share
        self._shares = dict(sorted(merged.items(), key=lambda item: (-item[1], item[0])))

    def __getitem__(self, word: str) -> float:
        return self._shares[self._key(word)]

    def __iter__(self) -> Iterator[str]:
        return iter(self._shares)

    def __len__(self) -> int:
        return len(self._shares)

    def zipf(self, term: str) -> float:
        """The log of a term's uses in a billion words: 3 is once in a million, and 0 is unknown."""
        shares = [self.get(word, 0.0) for word in words_of(term, self.language)]
        if not shares or not all(shares):
            return 0.0
        return max(9 + math.log10(min(shares)) - _PHRASE_PENALTY * (len(shares) - 1), 0.1)

    def has_beginning(self, letters: str) -> bool:
        """Whether some word starts with these letters."""
        key = self._key(letters)
        place = bisect_left(self._sorted, key)
        return place < len(self._sorted) and self._sorted[place].startswith(key)

    @cached_property
    def _sorted(self) -> list[str]:
        return sorted(self._shares)

    def _key(self, word: str) -> str:
        # wordfreq's words are case-folded, so that it has `gross` for `groß`.
        return word if word.isascii() and word.islower() else self.language.lower(word).casefold()


def frequencies(language: Language, texts: Iterable[str] | None = None) -> Frequencies:
    """The frequencies in `texts`, or else in wordfreq's list for exactly this language."""
    if texts is None:
        return _listed(language.code)
    counts = Counter(word for text in texts for word in words_of(text, language))
    total = counts.total()
    return Frequencies(language, {word: count / total for word, count in counts.items()})


def words_of(text: str, language: Language) -> list[str]:
    """A text's words in lower case, without its numbers and marks."""
    return [token for token in language.tokens(language.lower(text)) if token[0].isalpha()]


@cache
def _listed(code: str) -> Frequencies:
    # Asked for a language that it lacks, wordfreq answers with another: Russian for Azerbaijani.
    is_listed = code in wordfreq.available_languages()
    return Frequencies(Language(code), wordfreq.get_frequency_dict(code) if is_listed else {})


class WordFilter:
    """Tells a language's words from those that an engine left untranslated (Demirtas 2013, section 7.2.2).

    It accepts the terms whose words all belong to `language`, and are not far more frequent in `other`, or English.
    A word belongs if the language's analyser parses it. Without an analyser, it or a word with its stem must be in
    `texts`, or else in the language's frequency list. Without those too, only the words of `other` are refused.
    """

    def __init__(self, language: Language, texts: Iterable[str] | None = None, other: Language | None = None) -> None:
        self.language = language
        self.frequencies = frequencies(language, texts)
        other = other or get_language("en")
        self._other = frequencies(other, () if other.code == language.code else None)
        self._parses: Callable[[str], bool] | None = None
        if language.code == "tr":
            from xlsenti.text.turkish.zeyrek_analyser import is_word

            self._parses = is_word
        self._known: dict[str, bool] = {}

    @property
    def is_informed(self) -> bool:
        """Whether it knows anything of the language."""
        return bool(self._parses or self.frequencies)

    def accepts(self, term: str) -> bool:
        words = words_of(term, self.language)
        for word in words:
            if word not in self._known:
                self._known[word] = len(word) <= LONGEST_WORD and self._belongs(word)
        return bool(words) and all(map(self._known.__getitem__, words))

    def _belongs(self, word: str) -> bool:
        here, there = self.frequencies.zipf(word), self._other.zipf(word)
        if self._parses:
            return there - (here or _FAMILIAR - _FOREIGN) < _FOREIGN and self._parses(word)
        if here:
            return there - here < _FOREIGN
        if not self.frequencies:
            return there < _FAMILIAR
        stem = word[: max(len(word) - _LONGEST_ENDING, _SHORTEST_STEM)]
        return there < _FAMILIAR and self.frequencies.has_beginning(stem)
