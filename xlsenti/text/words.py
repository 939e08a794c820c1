"""What a language's morphology says about a word."""

from collections.abc import Collection, Iterator
from itertools import groupby, product
from typing import NamedTuple, Protocol

_MOST_STRETCHES = 3
LONGEST_WORD = 60
"""Longer runs of letters are taken as they are."""


class Base(NamedTuple):
    """A dictionary term that a word is a form of, and whether the affixes added to the term negate it."""

    term: str
    negated: bool = False


class Word(NamedTuple):
    """One reading of a typed word."""

    spelling: str
    """Lower case, in standard spelling."""
    lemma: str
    bases: tuple[Base, ...]
    """The terms to look it up under, the most specific first."""
    pos: str = ""
    """noun, adjective, verb, adverb, name or other; empty where unknown."""
    tags: frozenset[str] = frozenset()
    """Features that rules can refer to, such as `finite` or `condition`."""

    @classmethod
    def plain(cls, spelling: str) -> "Word":
        """A word that is a form of nothing but itself."""
        return cls(spelling, spelling, (Base(spelling),))


class Morphology(Protocol):
    """Reads words, knowing besides the language's own those of one lexicon or dictionary."""

    def read(self, token: str) -> tuple[Word, ...]:
        """The word that was typed; several where they were contracted or run together."""

    def standard(self, token: str) -> tuple[str, ...]:
        """The spelling under which the bases of other words refer to this word of a term."""


def unstretched(word: str) -> Iterator[str]:
    """The spellings that a word with repeated letters may stand for: `coool` for `cool` and `col`."""
    runs = [(letter, len(list(run))) for letter, run in groupby(word)]
    stretched = [i for i, (_, length) in enumerate(runs) if length > 1][:_MOST_STRETCHES]
    for doubled in product((2, 1), repeat=len(stretched)):
        lengths = dict(zip(stretched, doubled, strict=True))
        spelling = "".join(letter * lengths.get(i, 1) for i, (letter, _) in enumerate(runs))
        if spelling != word:
            yield spelling


def known_spelling(word: str, vocabulary: Collection[str]) -> str:
    """`word`, or the vocabulary's spelling of it where a letter is typed three times or more."""
    if any(a == b == c for a, b, c in zip(word, word[1:], word[2:], strict=False)):
        return next((spelling for spelling in unstretched(word) if spelling in vocabulary), word)
    return word
