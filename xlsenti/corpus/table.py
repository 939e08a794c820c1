"""A table of any format, read as batches of columns."""

import logging
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import chain, compress, count, islice, takewhile
from operator import length_hint
from pathlib import Path
from typing import Any, Self

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from xlsenti.corpus import limits
from xlsenti.corpus.cells import (
    Cell,
    Column,
    Record,
    Strings,
    cell_text,
    column_cells,
    column_size,
    column_strings,
    join_columns,
    parse_number,
)
from xlsenti.corpus.layout import MOST_TOTAL_ROWS, Layout, are_totals, is_comment, is_units, may_be_total
from xlsenti.corpus.vocabulary import SURVEY_MARKS, fold
from xlsenti.errors import InputError

log = logging.getLogger(__name__)

BATCH_SIZE = 1_500_000
"""The characters that are read and classified at a time. Larger batches take more memory and save little time."""


@dataclass(frozen=True)
class Batch:
    """Consecutive rows of a table, as a column of cells for each name in the header."""

    columns: list[Column]
    numbers: list[int]
    """Each row's number, as a spreadsheet would show it."""
    asides: tuple[int, ...] = ()
    """The positions of rows that are copied to an output but are not data: units, totals and repeated headers."""

    @classmethod
    def concatenate(cls, parts: Sequence[Self]) -> Self:
        """Join batches of the same table."""
        if len(parts) == 1:
            return parts[0]
        numbers: list[int] = []
        asides: list[int] = []
        for part in parts:
            asides += (len(numbers) + place for place in part.asides)
            numbers += part.numbers
        return cls(list(map(join_columns, zip(*(part.columns for part in parts), strict=True))), numbers, tuple(asides))

    def slice(self, start: int, stop: int | None = None) -> "Batch":
        """Select the rows from `start` to `stop`, as slicing a list does."""
        kept = range(len(self.numbers))[start:stop]
        asides = tuple(place - kept.start for place in self.asides if place in kept)
        return Batch([column[start:stop] for column in self.columns], self.numbers[start:stop], asides)

    @cached_property
    def rows(self) -> list[list[Cell]]:
        """The cells of each row, as Python values."""
        return list(map(list, zip(*map(column_cells, self.columns), strict=True)))

    @property
    def size(self) -> int:
        """Roughly the bytes that the cells take."""
        return sum(map(column_size, self.columns))

    def strings(self, column: int) -> Strings:
        """Give a column as Arrow strings. Missing cells, and those of rows that are not data, are empty."""
        texts = column_strings(self.columns[column] if column < len(self.columns) else [""] * len(self.numbers))
        return pc.if_else(np.isin(np.arange(len(texts)), self.asides), "", texts) if self.asides else texts

    def texts(self, column: int) -> list[str]:
        """Give a column as `strings` does, in a list."""
        return column_cells(self.strings(column))


def batches_of(records: Iterable[Record], row_size: int = 0) -> Iterator[Batch]:
    """Gather rows of equal width into batches. `row_size` is a row's least size, for cells that are nested."""
    records = iter(records)
    while True:
        numbers, rows, size = [], [], 0
        for number, row in records:
            numbers.append(number)
            rows.append(row)
            size += max(sum(map(length_hint, row)), row_size) + 8 * len(row)
            if size > BATCH_SIZE:
                break
        if not rows:
            return
        yield Batch(list(map(list, zip(*rows, strict=True))), numbers)


@dataclass
class Table:
    """A header and rows, with no meaning attached. `read` gives the rows from the start, in batches."""

    path: Path
    header: tuple[str, ...]
    read: Callable[[], Iterator[Batch]]
    has_header: bool = True
    delimiter: str | None = None
    preamble: list[str] = field(default_factory=list)
    """The titles and comments above the header."""
    schema: Any = None
    """The Arrow types of a Parquet file."""
    nesting: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    """The keys that lead to each nested column of JSON or Parquet: `review.text` has ("review", "text")."""
    has_types: bool = False
    """Whether the format tells numbers from text."""
    strict: bool = False
    """Whether to refuse short rows that may be the pieces of one broken row, rather than fill them."""
    _noted: set[str] = field(default_factory=set, init=False, repr=False)

    def __post_init__(self) -> None:
        if not self.header:
            raise InputError("the file is empty; give one that has rows", self.path)
        if len(self.header) > limits.COLUMNS:
            raise InputError(f"there are more than {limits.COLUMNS:,} columns; keep those that you need", self.path)

    @classmethod
    def laid_out(
        cls, path: Path, layout: Layout, read: Callable[[], Iterator[Batch]], delimiter: str | None = None
    ) -> Self:
        """Make the table whose titles and header `layout` describes, and whose data `read` gives."""
        joint = delimiter or "\t"
        preamble = [joint.join(map(cell_text, row)).rstrip(joint) for _, row in layout.preamble]
        if not all(is_comment(row) for _, row in layout.preamble):
            log.info("%s: taking the lines up to row %d for a title", path, layout.preamble[-1][0])
        header = layout.header or [f"column_{column + 1}" for column in range(layout.width)]
        return cls(path, tuple(header), read, bool(layout.header), delimiter, preamble)

    def check_top(self, *marks: str) -> None:
        """With no header to show where the data starts, only comments and lines with `marks` may be skipped."""
        for number, line in enumerate(() if self.has_header else self.preamble, 1):
            if not is_comment([line]) and not line.startswith(marks):
                problem = (
                    f"{line[:40]!r} does not fit the columns below it; complete or remove it, or add a header under it"
                )
                raise InputError(problem, self.path, number)

    def find(self, *names: str) -> int | None:
        """Find the column with the earliest of the names, ignoring case, accents, spaces and punctuation."""
        folded = [fold(name) for name in self.header]
        for name in names:
            if name in self.header:
                return self.header.index(name)
            if fold(name) in folded:
                return folded.index(fold(name))
        return None

    def batches(self, size: int = 10_000) -> Iterator[Batch]:
        """Stream the rows from the start, at most `size` at a time, with those that are not data marked."""
        remaining, done = self.read(), 0
        for batch in remaining:
            found = {}
            if may_be_total(batch.slice(-1).rows[0]):
                following = list(islice(remaining, 2))
                batch = Batch.concatenate([batch, *following])
                if len(following) < 2:
                    found = dict.fromkeys(self._totals(batch, done), "totals")
            if self.has_header:
                found |= dict.fromkeys(self._repeated_headers(batch), "a repeated header")
                if not done and is_units(batch.slice(0, 1).rows[0], batch.slice(1, 20).rows):
                    found[0] = "units"
                for place, row in enumerate([] if done else batch.slice(0, 2).rows):
                    if any(cell_text(cell).startswith(SURVEY_MARKS) for cell in row):
                        found |= dict.fromkeys(range(place + 1), "part of the header")
            for place, kind in sorted(found.items()):
                if place not in batch.asides:
                    self.note_once(kind, f"taking row {batch.numbers[place]} and any like it for {kind}, not data")
            self._check_lengths(batch)
            batch = replace(batch, asides=tuple(sorted({*found, *batch.asides})))
            done += len(batch.numbers)
            yield from (batch.slice(start, start + size) for start in range(0, len(batch.numbers), size))

    def data_mask(self) -> NDArray[np.bool_]:
        """Tell for each row whether it is data, rather than units, totals or a repeated header."""
        return np.concatenate([~np.isin(np.arange(len(batch.numbers)), batch.asides) for batch in self.batches()])

    def note_once(self, subject: str, note: str) -> None:
        """Log a note, unless there has been one on the same subject in an earlier batch or pass."""
        if subject not in self._noted:
            self._noted.add(subject)
            log.info("%s: %s", self.path, note)

    def entries(self, *columns: int | None) -> Iterator[tuple[int, tuple[str, ...]]]:
        """Give each data row's number and its texts in these columns, up to the limit on entries. None is empty."""

        def rows(batch: Batch) -> Iterator[tuple[int, tuple[str, ...]]]:
            texts = ([""] * len(batch.numbers) if column is None else batch.texts(column) for column in columns)
            numbered = zip(batch.numbers, zip(*texts, strict=True), strict=True)
            return (row for place, row in enumerate(numbered) if place not in batch.asides)

        return limits.capped(chain.from_iterable(map(rows, self.batches())), self.path)

    def words_and_numbers(self) -> tuple[list[int], list[int]]:
        """Find the columns whose first cells are mostly words, and those of numbers. An empty column is neither."""
        sample = next(self.batches(500), Batch([], []))
        kinds: tuple[list[int], list[int]] = [], []
        for column in range(len(self.header)):
            if cells := list(filter(str.strip, sample.texts(column))):
                kinds[2 * sum(parse_number(cell) is not None for cell in cells) > len(cells)].append(column)
        return kinds

    def _totals(self, last: Batch, done: int) -> Iterator[int]:
        """Find the rows of totals at the foot of the `last` batch, which follows `done` rows."""
        foot = list(takewhile(may_be_total, reversed(last.slice(-MOST_TOTAL_ROWS).rows)))
        above = islice((row for batch in self.read() for row in batch.rows), done + len(last.numbers) - len(foot))
        return compress(reversed(range(len(last.numbers))), are_totals(foot, above))

    def _repeated_headers(self, batch: Batch) -> list[int]:
        """Find the headers of files that were joined. In a bare word list, the header's word may be an entry."""
        named = [(cells, name) for cells, name in zip(batch.columns, self.header, strict=True) if name.strip()]
        if not named or not (self.strict or len(named) > 1):
            return []
        same = np.ones(len(batch.numbers), bool)
        for cells, name in named:
            if same.any():
                same &= pc.equal(column_strings(cells), column_strings([name])[0]).to_numpy(zero_copy_only=False)
        return [int(place) for place in np.flatnonzero(same)]

    def _check_lengths(self, batch: Batch) -> None:
        if batch.size > limits.ROW_CHARACTERS:
            lengths = sum(pc.utf8_length(column_strings(column)).to_numpy() for column in batch.columns)
            for place in np.flatnonzero(lengths > limits.ROW_CHARACTERS):
                raise InputError(limits.LONG_ROW, self.path, batch.numbers[place])


class Union:
    """One table for several files or sheets: each column that any has, and last `origin`, where a row is from."""

    def __init__(self, tables: Sequence[Table], origin: str) -> None:
        keys = {header: list(column_keys(header)) for header in dict.fromkeys(table.header for table in tables)}
        names: dict[tuple[str, int], str] = {}
        for header, own in keys.items():
            for key, name in zip(own, header, strict=True):
                names.setdefault(key, name)
        self._columns = {header: list(map(dict(zip(own, count())).get, names)) for header, own in keys.items()}
        first = tables[0]
        self.table = replace(
            first,
            header=(*names.values(), *added_columns(list(names.values()), origin)),
            delimiter=first.delimiter if all(table.delimiter == first.delimiter for table in tables) else None,
            schema=first.schema if all(table.schema == first.schema for table in tables) else None,
            nesting=first.nesting if all(table.nesting == first.nesting for table in tables) else {},
            has_types=all(table.has_types for table in tables),
        )

    def aligned(self, table: Table, batch: Batch, origin: str) -> Batch:
        """Put a batch of one of the tables in the joint columns. Those that it lacks are empty."""
        size = len(batch.numbers)
        columns = [[None] * size if column is None else batch.columns[column] for column in self._columns[table.header]]
        return replace(batch, columns=[*columns, pa.repeat(origin.encode(errors="backslashreplace").decode(), size)])


def quoted(names: Collection[str]) -> str:
    """List the names of columns or sheets, for a message."""
    return ", ".join(repr(name[:60]) for name in islice(names, 20)) + ", ..." * (len(names) > 20)


def column_keys(header: Sequence[str]) -> Iterator[tuple[str, int]]:
    """Identify each column by its name, without case or spacing, and by how often that name has come so far."""
    uses: Counter[str] = Counter()
    for name in header:
        plain = " ".join(name.split()).replace("İ", "i").upper().casefold()
        uses[plain] += 1
        yield plain, uses[plain]


def added_columns(header: Sequence[str], *names: str) -> list[str]:
    """Choose names for new columns that no column has yet: a second `score` is `score_2`."""
    taken = set(map(fold, header))
    added = []
    for name in names:
        free = name
        if fold(name) in taken:
            free = next(f"{name}_{n}" for n in count(2) if fold(f"{name}_{n}") not in taken)
            log.info("there is already a column %r, so the new one is %r", name, free)
        taken.add(fold(free))
        added.append(free)
    return added
