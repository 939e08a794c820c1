"""A table of any format, read a batch of rows at a time."""

import logging
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from itertools import islice
from operator import length_hint
from pathlib import Path
from typing import Any, Self

from xlsenti.corpus import limits
from xlsenti.corpus.cells import Cell, Record, cell_text
from xlsenti.corpus.layout import Layout, is_comment
from xlsenti.corpus.vocabulary import fold
from xlsenti.errors import InputError

log = logging.getLogger(__name__)

_BATCH_CHARACTERS = 8_000_000


@dataclass(frozen=True)
class Batch:
    """Consecutive rows, each at least as wide as the header, and their numbers as a spreadsheet would show them."""

    rows: list[list[Cell]]
    numbers: list[int]

    def texts(self, column: int) -> list[str]:
        """One column as text. A missing cell is empty."""
        cells = [row[column] if column < len(row) else "" for row in self.rows]
        return [cell if type(cell) is str else cell_text(cell) for cell in cells]


@dataclass
class Table:
    """A header and rows, with no meaning attached.

    `records` reads the data from its start. `schema` holds a Parquet file's Arrow types. A `strict` table refuses
    short rows that may be the pieces of one broken row; otherwise their last cells are taken to be empty.
    """

    path: Path
    header: tuple[str, ...]
    records: Callable[[], Iterator[Record]]
    has_header: bool = True
    delimiter: str | None = None
    preamble: list[str] = field(default_factory=list)
    schema: Any = None
    strict: bool = False

    def __post_init__(self) -> None:
        if not self.header:
            raise InputError("the file is empty; give one that has rows", self.path)
        if len(self.header) > limits.COLUMNS:
            raise InputError(f"there are more than {limits.COLUMNS:,} columns; keep those that you need", self.path)

    @classmethod
    def laid_out(
        cls, path: Path, layout: Layout, records: Callable[[], Iterator[Record]], delimiter: str | None = None
    ) -> Self:
        """The table in `records`, which still include the titles and the header that `layout` describes."""
        joint = delimiter or "\t"
        preamble = [joint.join(map(cell_text, row)).rstrip(joint) for _, row in layout.preamble]
        if not all(is_comment(row) for _, row in layout.preamble):
            log.info("%s: taking the lines up to row %d for a title", path, layout.preamble[-1][0])
        header = layout.header or [f"column_{column + 1}" for column in range(layout.width)]
        skipped = layout.skipped
        return cls(
            path, tuple(header), lambda: islice(records(), skipped, None), bool(layout.header), delimiter, preamble
        )

    def find(self, *names: str) -> int | None:
        """The column with the earliest of the names, ignoring case, accents, spaces and punctuation."""
        folded = [fold(name) for name in self.header]
        for name in names:
            if name in self.header:
                return self.header.index(name)
            if fold(name) in folded:
                return folded.index(fold(name))
        return None

    def batches(self, size: int = 10_000) -> Iterator[Batch]:
        """Stream the rows from the start, `size` at a time, or fewer where they are very long."""
        width = len(self.header)
        rows: list[list[Cell]] = []
        numbers: list[int] = []
        characters = 0
        short = (0, 0)
        for number, row in self.records():
            if len(row) > width:
                self._trim(row, number)
            elif len(row) < width:
                if self.strict and (len(row) == 1 or short == (number - 1, width + 1 - len(row))):
                    raise self._misfit(row, number, "join it to the row that it broke from, or add the empty cells")
                short = (number, len(row))
                row += [""] * (width - len(row))
            rows.append(row)
            numbers.append(number)
            characters += sum(map(length_hint, row)) + 8 * width
            if len(rows) >= size or characters > _BATCH_CHARACTERS:
                yield Batch(rows, numbers)
                rows, numbers, characters = [], [], 0
        if rows:
            yield Batch(rows, numbers)

    def _trim(self, row: list[Cell], number: int) -> None:
        """Drop empty cells past the last column. Only a bare tab-separated list may have others there."""
        width = len(self.header)
        if not "".join(row[width:]).strip():
            del row[width:]
        elif self.strict or self.has_header or self.delimiter != "\t":
            raise self._misfit(row, number, f"put double quotes around a cell that holds {self.delimiter!r}")

    def _misfit(self, row: list[Cell], number: int, remedy: str) -> InputError:
        problem = f"the table has {len(self.header)} columns but this row has {len(row)}; {remedy}"
        return InputError(problem, self.path, number)
