"""Make Turkish word forms: `beğenmedim` from `beğenmek`, negative, past and first person."""

from collections.abc import Collection
from dataclasses import dataclass

from xlsenti.text.turkish.parser import INFINITIVES, harmony, spell

_VOWELS = frozenset("aeıioöuü")
_PREDICATES = {"değil": "i", "yok": "u"}


@dataclass(frozen=True)
class TurkishForms:
    """The fields are the irregular words, from phrasing.toml."""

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
