"""Turkish suffixes: which chains of them there are, how likely each is, and how harmony spells it.

The table is an automaton that `tables` distils from zeyrek. A stem starts it in some state, and each suffix
leads to the next.
"""

from collections import defaultdict
from dataclasses import dataclass
from functools import cache, lru_cache
from sys import intern
from typing import NamedTuple

from xlsenti.shipped import table_text

VOICELESS = frozenset("çfhkpsşt")
HARMONY = dict(zip("aıeiouöü", "ııiiuuüü", strict=True))

# Suffixes are looked up by their skeleton, in which the letters that harmony chooses between are one.
_SKELETON = str.maketrans("çğıöşüIeutADC", "cgiosiiaidadc")
_BIASES = {("Inf2", "P1sg", "Nom"): 4.0, ("Inf2", "Abl"): 4.0, ("Inf2", "Zero"): 4.0}
"""In opinions `almam`, `almadan` and `almayız` are negative forms, not forms of the noun `alma`."""


class Suffix(NamedTuple):
    template: str
    morphemes: tuple[str, ...]


@dataclass(eq=False, slots=True)
class Ending:
    """A chain of suffixes, as it is spelt after stems of one sound."""

    cost: float
    suffixes: tuple[Suffix, ...]
    """The last has no letters; it holds the morphemes that are not written."""
    spelling: str


class _Step(NamedTuple):
    state: str
    skeleton: str
    suffix: Suffix
    following: str
    cost: float


_Place = tuple[str, str]
"""A state, and the letters of a suffix that lie between it and those read so far."""


class Tail(dict[str, "Tail | None"]):
    """The automaton run backwards from a word's end: what may stand before the letters read so far.

    `tail[letter]` reads one more, and is None where no chain of suffixes ends so.
    """

    def __init__(self, places: frozenset[_Place]) -> None:
        self.states = {state for state, unread in places if not unread}
        """Those from which suffixes spell exactly the letters read."""
        self._onward: dict[str, list[_Place]] = defaultdict(list)
        for state, unread in places:
            self._onward[unread[-1:]].append((state, unread[:-1]))

    def __missing__(self, letter: str) -> "Tail | None":
        last = letter.translate(_SKELETON)
        places = frozenset(self._onward[last]).union(*map(_places_before()[last].__getitem__, self.states))
        self[letter] = tail = _tail(places) if places else None
        return tail


_tail = cache(Tail)


@cache
def word_end() -> Tail:
    return _tail(frozenset((step.state, "") for step in _table() if not step.skeleton))


@lru_cache(maxsize=1 << 16)
def endings(state: str, vowel: str, voiceless: bool, typed: str) -> tuple[Ending, ...]:
    """The likeliest endings that `typed` may stand for, after a stem that calls for `vowel`."""
    return tuple(
        Ending(cost, suffixes, harmonise(template, vowel, voiceless))
        for cost, suffixes, template in _chains(state, typed.translate(_SKELETON))
    )


def spell(stem: str, vowel: str, template: str) -> str:
    """Add suffixes whose A, I, D and C follow harmony. `vowel` is the ı, i, u or ü that the stem calls for."""
    return stem + harmonise(template, vowel, stem[-1] in VOICELESS)


def harmony(word: str) -> str:
    """The ı, i, u or ü that a regular word's last vowel calls for."""
    return next((HARMONY[letter] for letter in reversed(word) if letter in HARMONY), "i")


@lru_cache(maxsize=1 << 16)
def harmonise(template: str, vowel: str, voiceless: bool = False) -> str:
    letters = []
    for letter in template:
        if letter == "A":
            letter = "a" if vowel in "ıu" else "e"
        elif letter == "I":
            letter = vowel
        elif letter in "DC":
            letter = ("dt" if letter == "D" else "cç")[voiceless]
        vowel, voiceless = HARMONY.get(letter, vowel), letter in VOICELESS
        letters.append(letter)
    return "".join(letters)


@lru_cache(maxsize=1 << 16)
def _chains(state: str, ending: str) -> list[tuple[float, tuple[Suffix, ...], str]]:
    """The two likeliest chains that lead from `state` through the skeleton `ending`: cost, suffixes and template."""
    chains: list[tuple[float, tuple[Suffix, ...], str]] = []
    for _, skeleton, suffix, following, cost in _steps_from().get((state, ending[:1]), ()):
        if not ending:
            chains.append((cost, (suffix,), ""))
        elif ending.startswith(skeleton):
            for rest_cost, rest, template in _chains(following, ending[len(skeleton) :]):
                bias = _bias(rest) if suffix.morphemes[-1] == "Inf2" else 0.0
                chains.append((cost + rest_cost + bias, (suffix, *rest), suffix.template + template))
    return sorted(chains)[:2]


def _bias(after_infinitive: tuple[Suffix, ...]) -> float:
    morphemes = {"Inf2", *(morpheme for later in after_infinitive for morpheme in later.morphemes)}
    return sum(bias for needed, bias in _BIASES.items() if morphemes.issuperset(needed) and "P3sg" not in morphemes)


@cache
def _table() -> list[_Step]:
    rows = (map(intern, row.split("\t")) for row in table_text("tr/suffixes.tsv").splitlines()[1:])
    return [
        _Step(state, template.translate(_SKELETON), Suffix(template, tuple(morphemes.split("+"))), to, float(cost))
        for state, template, morphemes, to, cost in rows
    ]


@cache
def _steps_from() -> dict[tuple[str, str], list[_Step]]:
    """By their state and first letter."""
    steps = defaultdict(list)
    for step in _table():
        steps[step.state, step.skeleton[:1]].append(step)
    return dict(steps)


@cache
def _places_before() -> dict[str, dict[str, set[_Place]]]:
    """Where reading a suffix's last letter leads, by that letter and the state after the suffix."""
    places: dict[str, dict[str, set[_Place]]] = defaultdict(lambda: defaultdict(set))
    for step in _table():
        places[step.skeleton[-1:]][step.following].add((step.state, step.skeleton[:-1]))
    return places
