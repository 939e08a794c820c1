"""A sentiment lexicon: terms with scores from -1 to 1, and where each came from."""

import logging
import math
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from xlsenti.text import Language

log = logging.getLogger(__name__)

ZERO = 1e-12
"""A score nearer to 0 than this is rounding error."""


class Entry(NamedTuple):
    """A word or phrase with its score, from -1 to 1, and what is known of its origin."""

    term: str
    score: float
    pos: str = ""
    source: str = ""
    """The lists or methods behind the entry, separated by `; `."""
    origin: str = ""
    """The words that it was translated from, separated by `; `."""
    senses: str = ""
    """The WordNet 3.0 synsets behind the score, separated by `; `."""
    confidence: float | None = None
    """From 0 to 1, where the method that made the entry gives one."""

    def is_sure(self, min_confidence: float) -> bool:
        """Whether it is polar, with at least that confidence."""
        return bool(self.score) and (self.confidence or 0) >= min_confidence


class Lexicon(Mapping[str, Entry]):
    """Entries by term, in alphabetical order. Terms are put in lower case, and those that are then alike are merged.

    Parameters
    ----------
    entries : iterable of Entry
        The terms and their scores.
    language : Language
        The language whose rules put the terms in lower case.
    notes : mapping of str to str, optional
        The `# name: value` lines of its file, such as `settings`, `sources` and `licence`.

    Attributes
    ----------
    typed : list of Entry
        The entries as they were given. Another language may put them in lower case differently.
    """

    def __init__(self, entries: Iterable[Entry], language: Language, notes: Mapping[str, str] | None = None) -> None:
        self.language = language
        self.notes = dict(notes or {})
        alike, self.typed = defaultdict(list), list(entries)
        for term, entry in zip(self._normal_terms([entry.term for entry in self.typed]), self.typed, strict=True):
            alike[term].append(entry if term == entry.term else entry._replace(term=term))
        self._entries = {term: merge_entries(alike[term]) for term in sorted(alike)}

    def __getitem__(self, term: str) -> Entry:
        return self._entries[term]

    def __iter__(self) -> Iterator[str]:
        return iter(self._entries)

    def __len__(self) -> int:
        return len(self._entries)

    def __repr__(self) -> str:
        return f"<Lexicon of {len(self):,} terms in {self.language.code!r}>"

    @property
    def entries(self) -> list[Entry]:
        return list(self._entries.values())

    def normal(self, term: str) -> str:
        """A term in lower case and with single spaces, as the keys are."""
        return self._normal_terms([term])[0]

    def _normal_terms(self, terms: list[str]) -> list[str]:
        lines = self.language.lower("".join([term.replace("\n", " ") + "\n" for term in terms])).split("\n")
        return [" ".join(line.split()) for line in lines[:-1]]


def merge_entries(entries: Sequence[Entry]) -> Entry:
    """One entry for several of a term: their mean score and confidence, and all their sources, in any order."""
    if len(entries) == 1:
        return entries[0]
    terms, scores, *traces, confidences = zip(*entries, strict=True)
    score = math.fsum(scores) / len(scores)
    pos, source, origin, senses = map(joined, traces)
    known = [confidence for confidence in confidences if confidence is not None]
    confidence = math.fsum(known) / len(known) if known else None
    return Entry(min(terms), score if abs(score) >= ZERO else 0.0, pos, source, origin, senses, confidence)


def joined(cells: Iterable[str]) -> str:
    """The distinct items of some `; `-separated cells, in alphabetical order."""
    return "; ".join(sorted({item for cell in cells for item in cell.split("; ") if item}))


class Stage(NamedTuple):
    """Each of a stage's candidates was added as a new term, merged into an earlier one, or dropped for a reason."""

    name: str
    added: int
    merged: int
    dropped: Mapping[str, int]

    def __str__(self) -> str:
        reasons = ", ".join(f"{count:,} {reason}" for reason, count in sorted(self.dropped.items()) if count)
        dropped = f"{sum(self.dropped.values()):,} dropped" + (f" ({reasons})" if reasons else "")
        return f"{self.name}: {self.added:,} added, {self.merged:,} merged, {dropped}"


class BuildLog:
    """The stages of one build. Each is logged when it ends, and all are kept in the lexicon's notes."""

    def __init__(self) -> None:
        self.done: list[Stage] = []
        self._terms: set[str] = set()

    def record(self, name: str, terms: Collection[str] = (), dropped: Mapping[str, int] | None = None) -> None:
        """`terms` are the candidates that the stage kept, with their repeats."""
        before = len(self._terms)
        self._terms.update(terms)
        added = len(self._terms) - before
        self.done.append(Stage(name, added, len(terms) - added, dropped or {}))
        log.info("%s", self.done[-1])

    def notes(self, settings: str, sources: Iterable[str | None], licences: Iterable[str | None]) -> dict[str, str]:
        """The notes of the lexicon's file. A source or licence that several inputs share is named once."""
        notes = {"settings": settings, "sources": _listed(sources), "licence": _listed(licences)}
        return {name: note for name, note in notes.items() if note} | {"stages": "; ".join(map(str, self.done))}

    def derived_notes(self, settings: str, base: Lexicon, how: str, inputs: Iterable[str]) -> dict[str, str]:
        """The notes of a lexicon that was made from `base`. `how` credits the named `inputs`, as in `mined from`."""
        names = ", ".join(inputs)
        sources, licence = base.notes.get("sources"), base.notes.get("licence")
        return self.notes(settings, (sources, f"{how} {names}"), (licence, f"that of {names}"))


def _listed(parts: Iterable[str | None]) -> str:
    return "; ".join(dict.fromkeys(item for part in parts if part for item in part.split("; ")))
