"""How often words are used in a language, from wordfreq's list or from the user's texts."""

import math
from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping
from functools import cache, cached_property

import wordfreq

from xlsenti.text.language import Language

_PHRASE_PENALTY = 1.5
"""Each further word makes a phrase about thirty times as rare."""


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
