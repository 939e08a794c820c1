"""A sentiment lexicon: terms with scores from -1 to 1, and where each came from."""

import math
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from xlsenti.text import Language

ZERO = 1e-12
"""A score nearer to 0 than this is rounding error."""


class Entry(NamedTuple):
    term: str
    score: float
    pos: str = ""
    source: str = ""
    """The lists or methods behind the entry, separated by `; `."""
    origin: str = ""
    """The words that it was translated from, separated by `; `."""


class Lexicon(Mapping[str, Entry]):
    """Entries by term, in alphabetical order. Terms are put in lower case, and those that are then alike are merged.

    `notes` are the `# name: value` lines of its file, such as `settings`, `sources` and `licence`.
    """

    def __init__(self, entries: Iterable[Entry], language: Language, notes: Mapping[str, str] | None = None) -> None:
        self.language = language
        self.notes = dict(notes or {})
        alike = defaultdict(list)
        for entry in entries:
            term = self.normal(entry.term)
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
        """A term as this lexicon would hold it."""
        return " ".join(self.language.lower(term).split())


def merge_entries(entries: Sequence[Entry]) -> Entry:
    """One entry for several of a term: their mean score, and all their sources. Their order does not matter."""
    if len(entries) == 1:
        return entries[0]
    terms, scores, *traces = zip(*entries, strict=True)
    score = math.fsum(scores) / len(scores)
    pos, source, origin = ("; ".join(sorted({p for cell in cells for p in cell.split("; ") if p})) for cells in traces)
    return Entry(min(terms), score if abs(score) >= ZERO else 0.0, pos, source, origin)
