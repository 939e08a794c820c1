"""How a language negates and inflects, as far as a word-by-word gloss needs to know, and how to inflect Turkish."""

import re
import tomllib
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Protocol

from xlsenti.shipped import DATA
from xlsenti.text.turkish.parser import INFINITIVES, harmony, spell

_VOWELS = frozenset("aeıioöuü")
_PREDICATES = {"değil": "i", "yok": "u"}


class Forms(Protocol):
    """Makes the forms of a language's words. A term of several words is inflected as a whole."""

    def is_verb(self, term: str, *, expected: bool = False) -> bool:
        """Whether a dictionary term is a verb. One that may be either is a verb only where one is `expected`."""

    def conjugate(self, verb: str, tags: frozenset[str]) -> str:
        """Inflect a verb for the tag `negative` and for those that phrasing.toml gives to auxiliaries."""

    def decline(self, term: str, tags: frozenset[str]) -> str:
        """Inflect a term that is not a verb."""


@dataclass(frozen=True)
class Phrasing:
    """The contents of a language's phrasing.toml. A language that has none is glossed word for word."""

    negators: Mapping[str, str] = field(default_factory=dict)
    negators_follow: bool = False
    """Whether a negator comes after what it negates."""
    negations: Mapping[str, str] = field(default_factory=dict)
    """How to write each kind of negation around a term."""
    emphatic: Sequence[str] = ()
    """Words such as `never`, which are negators in one language and accompany a negation in another."""
    articles: Sequence[str] = ()
    modifiers: Sequence[str] = ()
    """Words that a negation reaches across."""
    auxiliaries: Mapping[str, Sequence[str]] = field(default_factory=dict)
    light_verbs: Sequence[str] = ()
    reporting: Sequence[str] = ()
    """Verbs such as `think`, whose negation belongs to the clause that they report."""
    copulas: Sequence[str] = ()
    """Words that a following negation looks past."""
    manners: Sequence[str] = ()
    """Adverbs that are negated with their verb."""
    correlatives: Sequence[str] = ()
    """Words that negate only in pairs."""
    alternatives: Sequence[str] = ()
    """Conjunctions that repeat the negation before them."""
    sufficiency: Sequence[str] = ()
    """Words such as `enough`, which add nothing after a negated word."""
    affirmation: re.Pattern[str] | None = None
    """Matches the headwords around a negation that affirms."""
    forms: Forms | None = None

    def affirms(self, headwords: Iterable[str]) -> bool:
        """Whether these headwords are an idiom whose negation affirms, such as `could not be happier`."""
        return bool(self.affirmation and self.affirmation.match(" ".join(headwords)))


def get_phrasing(code: str) -> Phrasing:
    """Load a language's phrasing from its data folder. It is empty for a language that has none."""
    file = DATA / code / "phrasing.toml"
    table = tomllib.loads(file.read_text(encoding="utf-8")) if file.is_file() else {}
    forms = TurkishForms(**table.pop("irregular")) if code == "tr" else None
    affirmation = re.compile("|".join(table.pop("affirming"))) if "affirming" in table else None
    return Phrasing(**table, affirmation=affirmation, forms=forms)


@dataclass(frozen=True)
class TurkishForms:
    """Makes Turkish forms, such as `beğenmedim` from `beğenmek`. The fields are the irregular words."""

    nouns: Collection[str]
    softening: Collection[str]
    high_aorist: Collection[str]

    def is_verb(self, term: str, *, expected: bool = False) -> bool:
        last = term.rpartition(" ")[2]
        return last.endswith(INFINITIVES) and len(last) > 4 and (expected or last not in self.nouns)

    def conjugate(self, verb: str, tags: frozenset[str]) -> str:
        head, space, last = verb.rpartition(" ")
        stem, negative = last[:-3], "negative" in tags
        if stem.endswith(("ma", "me")) and len(stem) > 3:
            # The dictionary's verb is negative already: `dislike` is `sevmemek`.
            stem, negative = stem[:-2], not negative
        if stem.endswith(("abil", "ebil")):
            stem, tags = stem[:-3] if negative else stem, tags | {"ability"}
        elif "ability" in tags:
            stem = self._add(stem, "A" if negative else "Abil")
        if negative:
            stem = _add(stem, "mA")
        return head + space + self._tensed(stem, tags, negative)

    def decline(self, term: str, tags: frozenset[str]) -> str:
        last = term.rpartition(" ")[2]
        if last not in _PREDICATES:
            return term
        person = _person(tags, "m", "k") if "past" in tags else _person(tags, "Im", "Iz")
        return spell(term, _PREDICATES[last], "DI" * ("past" in tags) + person * (last == "değil"))

    def _tensed(self, stem: str, tags: frozenset[str], negative: bool) -> str:
        if "infinitive" in tags:
            return _add(stem, "mAk")
        if "necessity" in tags:
            return _add(stem, "mAlI" + _person(tags, "yIm", "yIz"))
        if "command" in tags and negative and tags.isdisjoint({"first", "third"}):
            return _add(stem, "yIn")
        if "past" in tags and ("ability" not in tags or negative):
            return _add(stem, "DI" + _person(tags, "m", "k"))
        if "future" in tags:
            return self._add(stem, "AcA" + (_person(tags, "ğIm", "ğIz") or "k"))
        if "habit" in tags and negative:
            return _add(stem, _person(tags, "m", "yIz") or "z")
        if "habit" in tags or ("ability" in tags and not negative):
            return _add(self._aorist(stem), _person(tags, "Im", "Iz"))
        if stem[-1] in _VOWELS:
            vowel = harmony(stem[:-1] if _VOWELS.intersection(stem[:-1]) and stem[-1] in "ae" else stem)
            return spell(stem[:-1] or stem, vowel, "Iyor" + _person(tags, "um", "uz"))
        return self._add(stem, "Iyor" + _person(tags, "um", "uz"))

    def _aorist(self, stem: str) -> str:
        if stem[-1] in _VOWELS:
            return stem + "r"
        verb, is_short = _add(stem, "mAk"), sum(letter in _VOWELS for letter in stem) == 1
        return self._add(stem, "Ar" if verb in self.softening or (is_short and verb not in self.high_aorist) else "Ir")

    def _add(self, stem: str, template: str) -> str:
        """Add a suffix that begins with a vowel."""
        if stem[-1] in _VOWELS:
            return _add(stem[0] + "i" if stem in ("de", "ye") else stem, "y" + template)
        return _add(stem[:-1] + "d" if _add(stem, "mAk") in self.softening else stem, template)


def _add(stem: str, template: str) -> str:
    return spell(stem, harmony(stem), template)


def _person(tags: frozenset[str], singular: str, plural: str) -> str:
    return "" if "first" not in tags else plural if "plural" in tags else singular
