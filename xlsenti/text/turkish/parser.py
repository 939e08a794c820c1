"""Parse a Turkish word as a stem and a chain of suffixes, with or without its Turkish letters.

The stems are distilled from zeyrek by `tables`. A parse costs minus the log of its probability, plus a
penalty for each letter typed otherwise than the parse spells it.
"""

import math
from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import cache
from sys import intern
from typing import NamedTuple

from xlsenti.shipped import table_text
from xlsenti.text.turkish.suffixes import HARMONY, VOICELESS, Ending, Tail, endings, harmony, word_end

INFINITIVES = ("mak", "mek")

_PLAIN_LETTERS = dict(zip("çğıöşüI", "cgiosui", strict=True))
_FIRST_PLAIN_LETTER = 1.5
_NEXT_PLAIN_LETTER = 0.3
_WRONG_LETTER = 5.0
_NEW_STEM = 19.0


class Stem(NamedTuple):
    cost: float
    state: str
    surface: str
    vowel: str
    lemma: str
    pos: str


class Parse(NamedTuple):
    cost: float
    stem: Stem
    ending: Ending
    spelling: str
    slips: float
    """The part of the cost that is due to letters typed otherwise."""


class TurkishParser:
    """Knows zeyrek's stems and, as rare nouns and verbs, the words of `vocabulary`."""

    def __init__(self, vocabulary: Iterable[str] = ()) -> None:
        self._new_words: dict[str, list[str]] = defaultdict(list)
        for word in sorted(vocabulary):
            key = plain(word)
            self._new_words[key].append(word)
            if word.endswith(INFINITIVES) and len(word) > 5:
                self._new_words[key[:-3]].append(word)
                if key[-4] in "aeiu":
                    self._new_words[key[:-4]].append(word)
        # Each list is filled on first use.
        self._stems: dict[str, Sequence[Stem]] = dict.fromkeys([*_stem_rows(), *self._new_words], ())

    def parse(self, word: str, longest_stem: int | None = None, *, exact: bool = False) -> Parse | None:
        """The likeliest parse of a lower-case word, in which a capital I may stand for ı or i.

        With `exact`, only a parse that spells the word as it was typed will do.
        """
        key, stems_of = plain(word), self._stems.get
        best, least = None, math.inf
        end, last = len(word), longest_stem or len(word)
        tail: Tail | None = word_end()
        # Long stems are the likeliest, and once one fits, rarer stems need no look at their suffixes.
        while tail is not None and end:
            if (states := tail.states) and end <= last and (stems := stems_of(key[:end])) is not None:
                for stem in stems or self._load_stems(key[:end]):
                    stem_cost, state, surface, vowel, _, _ = stem
                    if stem_cost >= least or state not in states:
                        continue
                    for ending in endings(state, vowel, surface[-1] in VOICELESS, word[end:]):
                        if (cost := stem_cost + ending.cost) >= least:
                            break
                        spelling = surface + ending.spelling
                        slips = 0.0 if spelling == word else _slips(word, spelling)
                        if cost + slips < least and not (exact and slips):
                            least = cost + slips
                            best = Parse(least, stem, ending, spelling, slips)
            end -= 1
            tail = tail[word[end]]
        return best

    def _load_stems(self, head: str) -> list[Stem]:
        stems = []
        for row in _stem_rows().get(head, "").splitlines():
            surface, lemma, pos, vowel, state, cost = row.split("\t")
            stems.append(Stem(float(cost), intern(state), surface, intern(vowel), lemma, intern(pos)))
        if head in self._new_words:
            known = {stem.lemma for stem in stems if stem.pos != "name"}
            stems += [_new_stem(word, len(head)) for word in self._new_words[head] if word not in known]
        stems.sort(key=lambda stem: stem.cost)
        self._stems[head] = stems
        return stems


def plain(text: str) -> str:
    """As typed without Turkish letters."""
    if text.isascii():
        return text.replace("I", "i")
    for letter, typed in _PLAIN_LETTERS.items():
        text = text.replace(letter, typed)
    return text


def _slips(typed: str, spelling: str) -> float:
    cost, plain_letter = 0.0, _FIRST_PLAIN_LETTER
    for letter, right in zip(typed, spelling, strict=True):
        if letter == right or (letter == "I" and right == "ı"):
            continue
        if letter == _PLAIN_LETTERS.get(right) or (letter == "I" and right == "i"):
            cost, plain_letter = cost + plain_letter, _NEXT_PLAIN_LETTER
        else:
            cost += _WRONG_LETTER
    return cost


def _new_stem(word: str, length: int) -> Stem:
    surface = word[:length]
    sound = "vowel" if surface[-1] in HARMONY else "consonant"
    if surface == word:
        return Stem(_NEW_STEM, f"noun/{sound}", surface, harmony(surface), word, "")
    state = f"verbRoot/{sound}" if length == len(word) - 3 else "verbRoot_VowelDrop/cut"
    return Stem(_NEW_STEM, state, surface, harmony(surface), word, "verb")


@cache
def _stem_rows() -> dict[str, str]:
    """The stem table's unparsed lines, by their stem in plain letters."""
    rows = table_text("tr/stems.tsv").splitlines(keepends=True)[1:]
    surfaces = plain("\n".join([row[: row.index("\t")] for row in rows])).split("\n")
    table = dict.fromkeys(surfaces, "")
    for surface, row in zip(surfaces, rows, strict=True):
        table[surface] += row
    return table
