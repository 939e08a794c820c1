"""A dictionary as a list of word pairs, the dictionaries that are shipped, and how an entry's senses are split."""

import gzip
import re
from collections import defaultdict
from collections.abc import Callable, Container, Iterable, Mapping
from functools import cached_property
from typing import NamedTuple

from xlsenti.corpus.cells import unquoted
from xlsenti.corpus.vocabulary import ERROR_CELLS
from xlsenti.errors import InputError
from xlsenti.shipped import DATA
from xlsenti.text import Language

NARROW_SENSE_WEIGHT = 0.3
"""The weight of a translation that holds only in the case that a note names, as in `açmak (renk)`."""
NOTE = re.compile(r"\([^()]{0,200}\)|<[^<>]{0,200}>|\[[^\[\]]{0,200}\]|\{[^{}]{0,200}\}")
NOTE_MARK = "\0"
"""Stands where a note was taken out."""
_SEPARATOR = re.compile(r"[;|\n،؛、，；]|,(?!\d)|(?<=\D\D)/(?=\D\D)")
_SENSE_NUMBER = re.compile(r"(?:^|\s)\d{1,2}[.)]\s")
_PARTS_OF_SPEECH = {
    short: pos
    for pos, shorts in {"noun": "n isim", "verb": "v fiil", "adjective": "a adj sıfat", "adverb": "r adv zarf"}.items()
    for short in (pos, *shorts.split())
}
_SHORTEST_STEM = 4
"""The rules match a term of this many letters with any ending."""
_SHORTEST_FORM = 4
"""Wiktionary lists pronouns and particles among a word's forms, and those are shorter than this."""
_MOST_THROUGH_ENGLISH = 3
"""How many of a word's English translations, and of theirs, are followed between two other languages."""


class Pair(NamedTuple):
    """A word and one of its translations, both in lower case."""

    source: str
    target: str
    pos: str = ""
    synset: str = ""
    weight: float = 1.0
    """From 0 to 1: less for a sense that is rare, late in its entry, or limited by a note."""

    def reversed(self) -> "Pair":
        return Pair(self.target, self.source, *self[2:])


class Dictionary:
    """Translations from one language to another.

    Parameters
    ----------
    pairs : iterable of Pair
        Each word's translations, the best first.
    name : str
        The name under which messages and a lexicon's notes mention it.
    lemmas : mapping of str to str, optional
        The headword of each inflected form, in the language that is not English.
    """

    def __init__(self, pairs: Iterable[Pair], name: str = "", lemmas: Mapping[str, str] | None = None) -> None:
        self.pairs = list(dict.fromkeys(pairs))
        self.name = name
        self.lemmas = lemmas or {}

    @cached_property
    def _ranks(self) -> dict[str, dict[str, int]]:
        ranks: dict[str, dict[str, int]] = defaultdict(dict)
        for pair in self.pairs:
            ranks[pair.source].setdefault(pair.target, len(ranks[pair.source]))
        return ranks

    def translations(self, word: str) -> list[str]:
        """A word's translations, the best first."""
        return list(self._ranks.get(word, ()))

    def irregular_forms(self, lemmas: Container[str]) -> dict[str, str]:
        """The inflected forms of these headwords, except those that merely add an ending, which match anyway."""
        forms = ((form, lemma) for form, lemma in self.lemmas.items() if lemma in lemmas and " " not in form + lemma)
        return {
            form: lemma
            for form, lemma in forms
            if len(form) >= _SHORTEST_FORM and not (len(lemma) >= _SHORTEST_STEM and form.startswith(lemma))
        }

    def reversed(self, frequency: Callable[[str], float] | None = None) -> "Dictionary":
        """The same pairs in the other direction.

        Headwords that share a translation are ranked by how early they list it, and then by their `frequency`.
        Without frequencies, a headword with more senses is taken to be the commoner.
        """

        def rank(pair: Pair) -> tuple[int, float]:
            targets = self._ranks[pair.source]
            return targets[pair.target], -(frequency(pair.source) if frequency else len(targets))

        return Dictionary(map(Pair.reversed, sorted(self.pairs, key=rank)), self.name, self.lemmas)


def shipped_dictionary(source: Language, target: Language) -> Dictionary:
    """The ranked dictionary that comes with xlsenti. Two languages other than English are joined through English.

    Parameters
    ----------
    source, target : Language
        The languages of the headwords and of their translations. `xlsenti.languages()` lists those that have one.
    """
    name = f"{source.code}-{target.code}-dictionary.tsv"
    if "en" not in (source.code, target.code):
        english = Language("en")
        into, out = shipped_dictionary(source, english), shipped_dictionary(english, target)
        return Dictionary(_joined(into, out), name)
    if (DATA / name).is_file():
        rows = _rows((DATA / name).read_bytes())
        return Dictionary((Pair(row[0], row[1], row[2], row[3]) for row in rows), name)
    code = target.code if source.code == "en" else source.code
    if not (path := DATA / code / "dictionary.tsv.gz").is_file():
        raise InputError(
            f"no dictionary from '{source.code}' to '{target.code}' is shipped; "
            "give yours with `dictionary=`, or choose another `engine=`"
        )
    # One table serves both directions: its rows rank each word's English, and `rank` each English word's translations.
    rows = _rows(gzip.decompress(path.read_bytes()))
    if source.code == "en":
        rows.sort(key=lambda row: int(row[3]))
    pairs = (Pair(word, english, _PARTS_OF_SPEECH.get(pos, "")) for word, english, pos, _ in rows)
    return Dictionary(map(Pair.reversed, pairs) if source.code == "en" else pairs, name)


def _rows(table: bytes) -> list[list[str]]:
    return [line.split("\t") for line in table.decode().splitlines() if not line.startswith("#")][1:]


def _joined(into: Dictionary, out: Dictionary) -> Iterable[Pair]:
    for word in dict.fromkeys(pair.source for pair in into.pairs):
        for english in into.translations(word)[:_MOST_THROUGH_ENGLISH]:
            yield from (Pair(word, target) for target in out.translations(english)[:_MOST_THROUGH_ENGLISH])


def part_of_speech(note: str) -> str:
    """`adjective` for `adj.`, `<Adj>` and the like. It is empty for a note that names no part of speech."""
    return _PARTS_OF_SPEECH.get(note.strip("{}()<>. ").lower(), "")


def split_senses(text: str) -> list[tuple[str, list[str]]]:
    """Each term of `iyi, güzel (hava)` with its notes. A text with no letter, such as `;)`, is one term."""
    if text in ERROR_CELLS:
        return []
    if text.replace(" ", "").isalpha() or not any(map(str.isalpha, text)):
        return [(text.strip(), [])] if text.strip() else []
    text = text.replace(NOTE_MARK, "")
    if len(_SENSE_NUMBER.findall(text)) > 1:  # `1. iyi 2. güzel`, but not `1. sınıf`
        text = _SENSE_NUMBER.sub(";", text)
    notes, found = iter(NOTE.findall(text)), []
    for part in _SEPARATOR.split(NOTE.sub(NOTE_MARK, text)):
        own = [next(notes)[1:-1] for _ in range(part.count(NOTE_MARK))]
        found.append((" ".join(NOTE.sub("", part).replace(NOTE_MARK, "").split()), own))
    return [(unquoted(term), own) for term, own in found if term]
