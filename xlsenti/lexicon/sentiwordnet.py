"""From SentiWordNet's senses to a score for each English word (Demirtas 2013, section 7.2)."""

import math
from collections import defaultdict
from collections.abc import Callable, Iterable
from functools import cache
from pathlib import Path
from typing import NamedTuple

from xlsenti.errors import InputError
from xlsenti.interpreter import collection_paused
from xlsenti.lexicon.lexicon import ZERO, Entry, Lexicon, joined
from xlsenti.text import get_language
from xlsenti.translation.dictionary.wordnet import Synset, read_synsets, shipped_synsets

CREDIT = "SentiWordNet 3.0 (Baccianella, Esuli and Sebastiani 2010)"
LICENCE = "CC BY-SA 3.0"

_POS_ORDER = ("adjective", "adverb", "verb", "noun")
"""Senses are ranked only within a part of speech, so the first sense is that of the earliest here."""


class Sense(NamedTuple):
    """One meaning of a word. `rank` counts its senses in this part of speech, from 1 for the commonest."""

    pos: str
    rank: int
    score: float
    """Positivity minus negativity."""
    synset: str


def _first(senses: list[Sense]) -> float:
    return min(senses, key=lambda sense: (_POS_ORDER.index(sense.pos), sense.rank)).score


def _average(senses: list[Sense]) -> float:
    return math.fsum(sense.score for sense in senses) / len(senses)


def weighted(senses: list[Sense]) -> float:
    """The mean with weights 1/rank, which reproduces the thesis's counts."""
    return math.fsum(sense.score / sense.rank for sense in senses) / math.fsum(1 / sense.rank for sense in senses)


SCORINGS: dict[str, Callable[[list[Sense]], float]] = {"first": _first, "average": _average, "weighted": weighted}


@collection_paused()
def compile_lexicon(scoring: str = "weighted", sentiwordnet: str | Path | None = None) -> Lexicon:
    """Score each English word from its senses in all parts of speech, and drop the words that come to zero.

    Parameters
    ----------
    scoring : {"weighted", "first", "average"}
        The mean of the senses with weights 1/rank, the first sense alone, or the plain mean.
    sentiwordnet : str or Path, optional
        A copy of SentiWordNet 3.0, or `"nltk"` for the one in nltk_data, in place of the shipped scores.
    """
    if scoring not in SCORINGS:
        raise InputError(f"there is no scoring {scoring!r}; choose from {', '.join(SCORINGS)}")
    words = shipped_senses() if sentiwordnet is None else _by_word(read_synsets(sentiwordnet).values())
    entries = [
        Entry(
            word,
            score,
            joined(sense.pos for sense in senses),
            "sentiwordnet",
            senses=joined(sense.synset for sense in senses if sense.score),
        )
        for word, senses in words.items()
        if abs(score := SCORINGS[scoring](senses)) >= ZERO
    ]
    notes = {"settings": f"scoring={scoring}", "sources": CREDIT, "licence": LICENCE}
    return Lexicon(entries, get_language("en"), notes)


@cache
def shipped_senses() -> dict[str, list[Sense]]:
    """The senses of every word of WordNet 3.0, the neutral ones included."""
    return _by_word(shipped_synsets().values())


def _by_word(synsets: Iterable[Synset]) -> dict[str, list[Sense]]:
    words = defaultdict(list)
    for synset in synsets:
        for word, rank in synset.senses:
            words[word].append(Sense(synset.pos, rank, synset.score, synset.id))
    return dict(words)
