"""What a language's morphology says about words."""

from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import islice, repeat
from typing import Any, NamedTuple, Protocol, Self

import numpy as np
from numpy.typing import NDArray

from xlsenti.text.arrays import Bools, Ints, Ragged, Strings, count_before, lengths_of, ranges

LONGEST_WORD = 60
"""Longer runs of letters are taken as they are."""
PARTS_OF_SPEECH = ("", "noun", "adjective", "verb", "adverb", "name", "other")
TAGS = (
    *("finite", "negative", "denial", "condition", "wish", "unreal", "necessity", "plural", "past", "progressive"),
    *("unable", "able", "passive", "imperative", "optative", "future", "aorist", "reported", "copula"),
    *("first-person", "second-person", "third-person", "mine", "yours", "possessed"),
    *("accusative", "dative", "locative", "ablative", "genitive", "instrumental"),
    *("verbal-noun", "participle", "converb", "guessed"),
)
"""The grammatical features that a word can have. docs/languages.md explains them."""

_MOST_STRETCHES = 3


class Word(NamedTuple):
    """One word's reading, for code that looks at words one by one."""

    spelling: str
    """Lower case, in standard spelling."""
    lemma: str
    bases: dict[str, bool]
    """The forms that it may be listed under, the most specific first, and whether its affixes negate each."""
    pos: str = ""
    """One of PARTS_OF_SPEECH; empty where unknown."""
    tags: frozenset[str] = frozenset()


@dataclass(frozen=True, eq=False, repr=False)
class Words:
    """The readings of many words, as arrays. The fields are those of `Word`, and iterating gives such records."""

    forms: Strings
    """The strings that `spelling`, `lemma` and `bases` refer to by number."""
    spelling: Ints
    lemma: Ints
    bases: Ragged
    negated: Bools
    """For each of `bases.values`."""
    pos: NDArray[np.uint8]
    """The place in PARTS_OF_SPEECH."""
    tags: NDArray[np.int64]
    """A bit for each of TAGS."""

    @classmethod
    def plain(cls, spellings: Strings) -> Self:
        """Words that are forms of nothing but themselves."""
        count, own = len(spellings), np.arange(len(spellings) + 1)
        blanks: list[NDArray[Any]] = [np.zeros(count, kind) for kind in (bool, np.uint8, np.int64)]
        return cls(spellings, own[:-1], own[:-1], Ragged(own[:-1], own), *blanks)

    @classmethod
    def concatenate(cls, parts: Sequence["Words"]) -> Self:
        shifted = list(zip(parts, count_before(lengths_of([part.forms for part in parts])), strict=False))
        return cls(
            Strings.concatenate([part.forms for part in parts]),
            np.concatenate([part.spelling + shift for part, shift in shifted]),
            np.concatenate([part.lemma + shift for part, shift in shifted]),
            Ragged.concatenate([Ragged(part.bases.values + shift, part.bases.offsets) for part, shift in shifted]),
            np.concatenate([part.negated for part in parts]),
            np.concatenate([part.pos for part in parts]),
            np.concatenate([part.tags for part in parts]),
        )

    def __len__(self) -> int:
        return len(self.spelling)

    def __iter__(self) -> Iterator[Word]:
        forms = self.forms.tolist()
        bases = zip(map(forms.__getitem__, self.bases.values.tolist()), self.negated.tolist(), strict=True)
        columns = self.spelling, self.lemma, self.bases.lengths, self.pos, self.tags
        for spelling, lemma, count, pos, tags in zip(*(column.tolist() for column in columns), strict=True):
            own: dict[str, bool] = {}
            for base, negated in islice(bases, count):
                own.setdefault(base, negated)
            yield Word(forms[spelling], forms[lemma], own, PARTS_OF_SPEECH[pos], tag_names(tags))

    def spellings(self) -> list[str]:
        return self.forms.take(self.spelling).tolist()

    def lemmas(self) -> list[str]:
        return self.forms.take(self.lemma).tolist()

    def has_tag(self, *tags: str) -> Bools:
        """Which words have any of these tags."""
        return np.asarray(self.tags & tag_bits(tags) != 0)

    def fits(self, patterns: Iterable[str]) -> Bools:
        """Which words fit any pattern: tags and parts of speech that a word has, or lacks if they follow "!"."""
        features = self.tags | np.int64(1 << len(TAGS)) << self.pos
        found = np.zeros(len(self), bool)
        for named, wanted in map(_pattern_bits, patterns):
            found |= features & named == wanted
        return found

    def is_pos(self, *parts: str) -> Bools:
        """Which words are any of these parts of speech."""
        return np.array([part in parts for part in PARTS_OF_SPEECH])[self.pos]


class Morphology(Protocol):
    """Reads words, knowing besides the language's own those of one lexicon or dictionary.

    It is made from a `Language` and that vocabulary, a list of distinct lower-case words in alphabetical order.
    """

    def read(self, tokens: Strings) -> tuple[Words, Ragged]:
        """Some words, and the numbers of each token's: several where words were contracted or run together."""

    def standard(self, tokens: Strings) -> list[str]:
        """Each token of a term as the bases of other words spell it, with spaces where it is several words."""


def read_in_parts(read: Callable[[Strings], tuple[Words, Ragged]], tokens: Strings) -> tuple[Words, Ragged]:
    """Call a morphology's `read` on each of `Strings.in_parts`, and join the results."""
    words, numbers = zip(*map(read, tokens.in_parts()), strict=True)
    if len(words) == 1:
        return words[0], numbers[0]
    shifted = zip(numbers, count_before(lengths_of(words)), strict=False)
    return Words.concatenate(words), Ragged.concatenate(
        [Ragged(own.values + shift, own.offsets) for own, shift in shifted]
    )


def tag_bits(tags: Iterable[str]) -> int:
    """A mask for `Words.tags`. A name that is no tag adds nothing."""
    return sum(1 << TAGS.index(tag) for tag in set(tags) if tag in TAGS)


@cache
def _pattern_bits(pattern: str) -> tuple[int, int]:
    """The features that a pattern names, and those that it wants. No word has a feature that is unknown."""
    features, named, wanted = (*TAGS, *PARTS_OF_SPEECH), 0, 0
    for term in pattern.split():
        name = term.removeprefix("!")
        bit = 1 << (features.index(name) if name in features else len(features))
        named, wanted = named | bit, wanted | bit * (name == term)
    return named, wanted


@cache
def tag_names(bits: int) -> frozenset[str]:
    return frozenset(tag for bit, tag in enumerate(TAGS) if bits >> bit & 1)


def unstretched(words: Strings) -> tuple[Ints, Strings]:
    """The spellings that words with repeated letters may stand for, and whose each is: `coool` for `cool` and `col`."""
    repeats = np.append(False, words.values[1:] == words.values[:-1])[: len(words.values)] & (words.places > 0)
    seconds = repeats & ~np.roll(repeats, 1)
    runs = np.minimum(words.sums(seconds), _MOST_STRETCHES)
    # A spelling has a bit for each run, which is set if the run becomes one letter and not two.
    counts = (1 << runs) * (runs > 0)
    owners, bits = np.arange(len(words)).repeat(counts), ranges(0 * counts, counts)
    spelling, letter = words.members(owners)
    before = count_before(seconds)
    later_runs = runs[owners][spelling] - (before[letter + 1] - before[words.offsets[owners]][spelling])
    is_single = bits[spelling] >> later_runs.clip(0) & 1 != 0
    kept = ~(repeats[letter] & (later_runs >= 0) & (is_single | ~seconds[letter]))
    spellings = Strings.from_lengths(words.values[letter[kept]], np.bincount(spelling[kept], minlength=len(owners)))
    changed = (spellings.lengths < words.lengths[owners]).nonzero()[0]
    return owners[changed], spellings.take(changed)


def with_repeats(words: Strings, times: int) -> Ints:
    """The numbers of the words that have one letter `times` times in a row."""
    letters = words.values
    ends = (letters[1:] == letters[:-1]).nonzero()[0] + 1
    ends = ends[(words.places[ends] >= times - 1) & (letters.take(ends - times + 1, mode="clip") == letters[ends])]
    return np.unique(words.offsets.searchsorted(ends, "right") - 1)


def without_stretches(words: list[str], vocabulary: Collection[str]) -> list[str]:
    """The words, in the vocabulary's spelling where a letter is typed three times or more."""
    words, strings = list(words), Strings.of(words)
    if len(rows := with_repeats(strings, 3)):
        owners, spellings = unstretched(strings.take(rows))
        for row, spelling in reversed(list(zip(rows[owners].tolist(), spellings.tolist(), strict=True))):
            if spelling in vocabulary:
                words[row] = spelling
    return words


def split_words(phrases: list[str]) -> tuple[list[str], Ragged]:
    """The words of some phrases, and the numbers of each phrase's."""
    pieces = " ".join(phrases).split(" ") if phrases else []
    counts = np.fromiter(map(str.count, phrases, repeat(" ")), np.intp, len(phrases)) + 1
    words = list(filter(None, pieces))
    return words, Ragged(np.arange(len(words)), count_before(lengths_of(pieces) > 0)[count_before(counts)])
