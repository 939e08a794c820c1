"""Texts in memory, with their labels, ratings, titles and translations."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, fields, replace
from typing import Any, Self

from xlsenti.errors import InputError


def titled(title: str, body: str) -> str:
    """Join a title and its text with a line break."""
    return f"{title}\n{body}" if title and body else title or body


@dataclass(frozen=True)
class Documents:
    """Texts and what is known of each, as lists of equal length. Only `texts` must be given.

    Parameters
    ----------
    texts : list of str
        The texts to classify. One that has a title begins with it and a line break.
    labels : list of str or None
        Each text's class, such as "positive", or None where it is unlabelled.
    titles : list of str
        Each text's title, or "".
    bodies : list of str
        Each text without its title. By default they are the texts.
    ratings : list of float or None, optional
        Each text's stars from 1 to 5. None if the corpus has no stars.
    translations : list of str
        Each text in another language, or "" where that is not known.
    numbers : list of int
        Each text's row in its file, as a spreadsheet shows it. By default they count from 1.
    ids : list of str
        Each text's identifier, by which parallel corpora are aligned, or "".
    """

    texts: list[str]
    labels: list[str | None] = field(default_factory=list)
    titles: list[str] = field(default_factory=list)
    bodies: list[str] = field(default_factory=list)
    ratings: list[float | None] | None = None
    translations: list[str] = field(default_factory=list)
    numbers: list[int] = field(default_factory=list)
    ids: list[str] = field(default_factory=list)

    def __post_init__(self) -> None:
        size = len(self.texts)
        defaults: dict[str, Iterable[Any]] = {
            "labels": [None] * size,
            "bodies": self.texts,
            "numbers": range(1, size + 1),
        }
        for name, column in self._columns().items():
            if not len(column):
                object.__setattr__(self, name, list(defaults.get(name, [""] * size)))
            elif len(column) != size:
                raise InputError(f"there are {size:,} texts but {len(column):,} {name}; give one for each")

    def __len__(self) -> int:
        return len(self.texts)

    def __add__(self, other: "Documents") -> Self:
        """Join two corpora. The result has ratings if either has."""
        joined = {
            name: [*(getattr(self, name) or [None] * len(self)), *(getattr(other, name) or [None] * len(other))]
            for name in self._columns() | other._columns()
        }
        return replace(self, **joined)

    def take(self, rows: Iterable[int]) -> Self:
        """Select the documents at the positions `rows`, in that order."""
        rows = list(rows)
        taken: dict[str, Any] = {name: [column[row] for row in rows] for name, column in self._columns().items()}
        return replace(self, **taken)

    def rows_of(self, classes: Iterable[str]) -> list[int]:
        """Find the positions of the documents that have a text and a label among `classes`."""
        wanted = set(classes)
        return [row for row, label in enumerate(self.labels) if label in wanted and self.texts[row].strip()]

    def _columns(self) -> dict[str, Sequence[Any]]:
        return {each.name: column for each in fields(Documents) if (column := getattr(self, each.name)) is not None}
