"""Parse a Turkish word as a stem and a chain of suffixes, with or without its Turkish letters.

The tables are distilled from zeyrek by `turkish_tables`. A parse costs minus the log of its probability, plus a
penalty for each letter typed otherwise than the parse spells it.
"""

import math
from collections import defaultdict
from collections.abc import Iterable
from functools import cache, lru_cache
from operator import attrgetter
from typing import NamedTuple

from xlsenti.shipped import table_text

PLAIN = str.maketrans("çğıöşüI", "cgiosui")
INFINITIVES = ("mak", "mek")

# Suffixes are looked up by their skeleton, in which the letters that harmony chooses between are one.
_SKELETON = str.maketrans("çğıöşüIeutADC", "cgiosiiaidadc")
_HARMONY = dict(zip("aıeiouöü", "ııiiuuüü", strict=True))
_VOICELESS = frozenset("çfhkpsşt")

_FIRST_PLAIN_LETTER = 1.5
_NEXT_PLAIN_LETTER = 0.3
_WRONG_LETTER = 5.0
_NEW_STEM = 19.0
_BIASES = {("Inf2", "P1sg", "Nom"): 4.0, ("Inf2", "Abl"): 4.0, ("Inf2", "Zero"): 4.0}
"""In opinions `almam`, `almadan` and `almayız` are negative forms, not forms of the noun `alma`."""


class Stem(NamedTuple):
    surface: str
    lemma: str
    pos: str
    vowel: str
    state: str
    cost: float


class Suffix(NamedTuple):
    template: str
    morphemes: tuple[str, ...]


class Parse(NamedTuple):
    cost: float
    stem: Stem
    suffixes: tuple[Suffix, ...]
    """The last has no letters; it holds the morphemes that are not written."""
    spelling: str
    slips: float
    """The part of the cost that is due to letters typed otherwise."""


Chain = tuple[float, tuple[Suffix, ...]]


class TurkishParser:
    """Knows zeyrek's stems and, as rare nouns and verbs, the words of `vocabulary`."""

    def __init__(self, vocabulary: Iterable[str] = ()) -> None:
        self._new_words: dict[str, list[str]] = defaultdict(list)
        for word in sorted(vocabulary):
            plain = word.translate(PLAIN)
            self._new_words[plain].append(word)
            if word.endswith(INFINITIVES) and len(word) > 5:
                self._new_words[plain[:-3]].append(word)
                if plain[-4] in "aeiu":
                    self._new_words[plain[:-4]].append(word)
        self._stems: dict[str, list[Stem]] = {}

    def parse(self, word: str, longest_stem: int | None = None, *, exact: bool = False) -> Parse | None:
        """The likeliest parse of a lower-case word, in which a capital I may stand for ı or i.

        With `exact`, only a parse that spells the word as it was typed will do.
        """
        plain, skeleton = word.translate(PLAIN), word.translate(_SKELETON)
        table, new_words = _stem_rows(), self._new_words
        best, least = None, math.inf
        # Long stems are the likeliest, and once one fits, rarer stems need no look at their suffixes.
        for end in range(longest_stem or len(word), 0, -1):
            head = plain[:end]
            if head not in table and head not in new_words:
                continue
            ending = skeleton[end:]
            for stem in self._stems.get(head) or self._load_stems(head):
                if stem.cost >= least:
                    break
                for cost, suffixes in _chains(stem.state, ending):
                    if (cost := stem.cost + cost) >= least:
                        break
                    spelling = spell(stem.surface, stem.vowel, "".join([suffix.template for suffix in suffixes]))
                    slips = 0.0 if spelling == word else _slips(word, spelling)
                    if cost + slips < least and not (exact and slips):
                        least = cost + slips
                        best = Parse(least, stem, suffixes, spelling, slips)
        return best

    def _load_stems(self, head: str) -> list[Stem]:
        rows = (row.split("\t") for row in _stem_rows().get(head, ()))
        stems = [
            Stem(surface, lemma, pos, vowel, state, float(cost)) for surface, lemma, pos, vowel, state, cost in rows
        ]
        known = {stem.lemma for stem in stems if stem.pos != "name"}
        stems += [_new_stem(word, len(head)) for word in self._new_words.get(head, ()) if word not in known]
        self._stems[head] = sorted(stems, key=attrgetter("cost"))
        return self._stems[head]


def spell(stem: str, vowel: str, template: str) -> str:
    """Add suffixes whose A, I, D and C follow harmony. `vowel` is the ı, i, u or ü that the stem calls for."""
    return stem + _harmonise(template, vowel, stem[-1] in _VOICELESS)


def harmony(word: str) -> str:
    """The ı, i, u or ü that a regular word's last vowel calls for."""
    return next((_HARMONY[letter] for letter in reversed(word) if letter in _HARMONY), "i")


@lru_cache(maxsize=1 << 16)
def _harmonise(template: str, vowel: str, voiceless: bool) -> str:
    letters = []
    for letter in template:
        if letter == "A":
            letter = "a" if vowel in "ıu" else "e"
        elif letter == "I":
            letter = vowel
        elif letter in "DC":
            letter = ("dt" if letter == "D" else "cç")[voiceless]
        vowel, voiceless = _HARMONY.get(letter, vowel), letter in _VOICELESS
        letters.append(letter)
    return "".join(letters)


def _slips(typed: str, spelling: str) -> float:
    cost, plain_letter = 0.0, _FIRST_PLAIN_LETTER
    for letter, right in zip(typed, spelling, strict=True):
        if letter == right or (letter == "I" and right == "ı"):
            continue
        if letter == right.translate(PLAIN) or (letter == "I" and right == "i"):
            cost, plain_letter = cost + plain_letter, _NEXT_PLAIN_LETTER
        else:
            cost += _WRONG_LETTER
    return cost


def _new_stem(word: str, length: int) -> Stem:
    surface = word[:length]
    ending = "vowel" if surface[-1] in _HARMONY else "consonant"
    if surface == word:
        return Stem(surface, word, "", harmony(surface), f"noun/{ending}", _NEW_STEM)
    state = f"verbRoot/{ending}" if length == len(word) - 3 else "verbRoot_VowelDrop/cut"
    return Stem(surface, word, "verb", harmony(surface), state, _NEW_STEM)


@lru_cache(maxsize=1 << 17)
def _chains(state: str, ending: str) -> tuple[Chain, ...]:
    """The two likeliest chains of suffixes that lead from `state` through the skeleton `ending` to a word's end."""
    chains: list[Chain] = []
    for skeleton, suffix, following, cost in _steps().get((state, ending[:1]), ()):
        if not ending:
            chains.append((cost, (suffix,)))
        elif ending.startswith(skeleton):
            for rest_cost, rest in _chains(following, ending[len(skeleton) :]):
                chains.append((cost + rest_cost + _bias(suffix, rest), (suffix, *rest)))
    return tuple(sorted(chains)[:2]) if chains else ()


def _bias(suffix: Suffix, rest: tuple[Suffix, ...]) -> float:
    if suffix.morphemes[-1] != "Inf2":
        return 0.0
    morphemes = {"Inf2", *(morpheme for later in rest for morpheme in later.morphemes)}
    return sum(bias for needed, bias in _BIASES.items() if morphemes.issuperset(needed) and "P3sg" not in morphemes)


@cache
def _stem_rows() -> dict[str, list[str]]:
    """The stem table's unparsed rows, by their stem in plain letters."""
    rows = table_text("tr-stems.tsv").splitlines()[1:]
    surfaces = "\n".join([row[: row.index("\t")] for row in rows]).translate(PLAIN).split("\n")
    table = defaultdict(list)
    for surface, row in zip(surfaces, rows, strict=True):
        table[surface].append(row)
    return dict(table)


@cache
def _steps() -> dict[tuple[str, str], list[tuple[str, Suffix, str, float]]]:
    """The suffix table, by state and first letter."""
    steps = defaultdict(list)
    for row in table_text("tr-suffixes.tsv").splitlines()[1:]:
        state, template, morphemes, following, cost = row.split("\t")
        skeleton = template.translate(_SKELETON)
        steps[state, skeleton[:1]].append(
            (skeleton, Suffix(template, tuple(morphemes.split("+"))), following, float(cost))
        )
    return dict(steps)
