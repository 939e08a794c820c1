"""CSV and TSV, with the separator found from the content.

Cells are cut out of blocks of bytes with NumPy, straight into Arrow arrays. Arrow's own CSV reader is not used, as it
drops stray quotes, joins the rows between them, and cannot fill a short row; its writer quotes every string.
"""

import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import reduce
from itertools import chain, islice, pairwise
from typing import IO, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from xlsenti.corpus import limits
from xlsenti.corpus.cells import Column, Record, Strings, column_strings, escape_formulas, is_value, unescape_formulas
from xlsenti.corpus.formats import WriteColumns
from xlsenti.corpus.layout import SAMPLE_ROWS, Layout, find_layout, is_comment
from xlsenti.corpus.source import Source
from xlsenti.corpus.table import BATCH_SIZE, Batch, Table
from xlsenti.errors import InputError

# The comma is last, so that it loses ties: text and decimal numbers are full of commas.
DELIMITERS = ("\t", ";", "|", ",")
WRAPPED_ROWS = "a spreadsheet seems to have put whole rows in one cell; give the file as it was, or split the column"
_ONE_COLUMN = "\n"
_SAMPLE_LINES = 1000
_CR, _LF, _SPACE = b"\r\n "

_Integers = NDArray[np.intp]


class _Dialect(NamedTuple):
    delimiter: str
    spaced: bool
    """Whether spaces after a separator belong to it."""
    may_be_unquoted: bool
    """Whether lone quotes around whole rows are letters, as in standard TSV and in lists of terms such as `:"`."""


def read(source: Source, names: Collection[str], *, lines: bool, has_texts: bool) -> Table | None:
    """Read a delimited file. With `lines`, give None if by name and content it may as well be a text a line."""
    sample = bytearray()
    for line in islice(source.lines(), _SAMPLE_LINES):
        sample += line.encode(errors="replace")
        if len(sample) > BATCH_SIZE:
            break

    def dialect(delimiter: str, spaced: bool = False) -> _Dialect:
        return _Dialect(delimiter, spaced, may_be_unquoted=delimiter == "\t" or not lines)

    def lay_out(delimiter: str, spaced: bool = False) -> Layout:
        blocks = _split_blocks([bytes(sample) + b"\n"], dialect(delimiter, spaced))
        records = islice(chain.from_iterable(rows.records(SAMPLE_ROWS) for rows in blocks), SAMPLE_ROWS)
        return find_layout(list(records), names, has_texts=has_texts)

    whole = lay_out(_ONE_COLUMN)
    declared = [delimiter for delimiter in DELIMITERS if source.start.lstrip('"').startswith(f"sep={delimiter}")]
    layouts = {mark: lay_out(mark) if mark.encode() in sample else whole for mark in declared or DELIMITERS}
    delimiter = max(layouts, key=lambda candidate: _fit(layouts[candidate]))
    layout = layouts[delimiter]
    # A header typed as `text, label` shows that a space belongs to each separator.
    spaced = len(layout.header or ()) > 1 and all(name.startswith(" ") for name in (layout.header or [])[1:])
    if spaced:
        layout = lay_out(delimiter, spaced)
    certain = not lines or bool(declared) or source.suffix in (".csv", ".tsv", ".tab")
    expected = certain and not (lines and not declared and source.suffix in (".tsv", ".tab") and delimiter != "\t")
    if _is_table(layout, delimiter, expected) and (layout.header or not whole.named or _has_values(layout)):
        return _table(source, layout, dialect(delimiter, spaced))
    return _table(source, whole, dialect(_ONE_COLUMN)) if certain or (whole.named and not whole.preamble) else None


def _regularity(layout: Layout) -> float:
    """The share of rows that have the table's width."""
    width = layout.width
    named = max((column + 1 for column, name in enumerate(layout.header or ()) if name.strip()), default=width)
    fits = [len(row) >= max(named, 2) and not any(row[width:]) for _, row in layout.body]
    if layout.header:
        return (1 + sum(fits)) / (1 + len(fits))
    return sum(fits) / (len(fits) + sum(not is_comment(row) for _, row in layout.preamble))


def _fit(layout: Layout) -> tuple[bool, float]:
    """Rank the layout that a separator gives."""
    return (layout.named, _regularity(layout)) if layout.width > 1 else (False, 0)


def _has_values(layout: Layout) -> bool:
    """Whether some column holds nothing but numbers, dates or labels."""
    rows = [row for _, row in layout.body if len(row) == layout.width]
    return any(any(cells) and all(map(is_value, filter(None, cells))) for cells in zip(*rows, strict=True))


def _is_table(layout: Layout, delimiter: str, expected: bool) -> bool:
    """Whether the separator really makes columns, rather than being punctuation in one column of text."""
    if layout.width < 2:
        return False
    regularity = _regularity(layout)
    if layout.named:
        return (expected and not layout.preamble) or (regularity > 0.5 and bool(layout.body))
    if expected:
        return regularity > (0.5 if delimiter != "," or _has_values(layout) else 0.8)
    return regularity > 0.9 and (delimiter == "\t" or (len(layout.body) > 2 and _has_values(layout)))


@dataclass(frozen=True)
class _Rows:
    """The rows of a block that are not blank, which may differ in width."""

    cells: Strings
    """All the cells, and then an empty one."""
    is_filled: NDArray[np.bool_]
    """Whether each cell has more than spaces."""
    firsts: _Integers
    """Each row's first cell."""
    widths: _Integers
    numbers: _Integers

    def records(self, most: int) -> Iterator[Record]:
        for number, first, width in zip(
            *(part[:most].tolist() for part in (self.numbers, self.firsts, self.widths)), strict=True
        ):
            yield number, self.cells.slice(first, min(width, limits.COLUMNS + 1)).to_pylist()

    def batches(self, width: int, skipped: int) -> Iterator[Batch]:
        """Cut or fill the rows after the first `skipped` to `width` cells."""
        step = BATCH_SIZE // width  # short rows in a wide table grow as they are filled
        for rows in (slice(start, start + step) for start in range(skipped, len(self.numbers), step)):
            places = (np.where(c < self.widths[rows], self.firsts[rows] + c, len(self.cells) - 1) for c in range(width))
            yield Batch(list(map(self.cells.take, places)), self.numbers[rows].tolist())


def _table(source: Source, layout: Layout, dialect: _Dialect) -> Table:
    def batches() -> Iterator[Batch]:
        skipped = layout.skipped
        for rows in _split_blocks(source.blocks(BATCH_SIZE), dialect):
            _check_widths(table, rows, skipped)
            yield from rows.batches(len(table.header), skipped)
            skipped = max(skipped - len(rows.numbers), 0)

    table = Table.laid_out(
        source.path, layout, batches, None if dialect.delimiter == _ONE_COLUMN else dialect.delimiter
    )
    return table


def _check_widths(table: Table, rows: _Rows, skipped: int) -> None:
    """Refuse filled cells past the last column, except in a bare tab-separated list, and the pieces of a broken row."""
    width = len(table.header)
    previous = (0, 0)
    for row in skipped + np.flatnonzero(rows.widths[skipped:] != width):
        number, first, found = int(rows.numbers[row]), rows.firsts[row], rows.widths[row]
        problem = f"the table has {width} columns but this row has {found}"
        if found > width:
            is_list = not (table.strict or table.has_header) and table.delimiter == "\t"
            if not is_list and rows.is_filled[first + width : first + found].any():
                raise InputError(
                    f"{problem}; put double quotes around a cell that holds {table.delimiter!r}", table.path, number
                )
        elif table.strict and (found == 1 or previous == (number - 1, width + 1 - found)):
            is_wrapped = found == 1 and table.delimiter in rows.cells[first].as_py()
            remedy = WRAPPED_ROWS if is_wrapped else "join it to the row that it broke from, or add the empty cells"
            raise InputError(f"{problem}; {remedy}", table.path, number)
        previous = (number, found)


def _split_blocks(blocks: Iterable[bytes], dialect: _Dialect) -> Iterator[_Rows]:
    """Split blocks of whole lines into rows. A quote that opens no well-formed cell is an ordinary letter."""
    ends = re.escape(dialect.delimiter) + r"\r\n"
    opening = f'"(?<![^{ends}{" " * dialect.spaced}]")[^"]*+(?:""[^"]*+)*+'
    closed = re.compile(f'{opening}"(?=[{ends}])'.encode())
    closed_or_cut = re.compile(rf'{opening}(?:"(?=[{ends}])|\Z)'.encode())
    rest, done = b"", 0
    for more, following in pairwise(chain(blocks, [b""])):
        block = rest + more
        may_continue = following and len(rest.decode()) <= limits.ROW_CHARACTERS
        quoted = [found.span() for found in (closed_or_cut if may_continue else closed).finditer(block)]
        if quoted and quoted[-1][1] == len(block) > 2 * quoted[-1][0]:  # most of the block is an unfinished cell
            rest = block
            continue
        if dialect.may_be_unquoted:
            quoted = [span for span in quoted if not _encloses_rows(block, *span, dialect.delimiter)]
        rows, count, end = _split(block, np.array(quoted, np.intp).reshape(-1, 2), dialect, done)
        rest, done = block[end:], done + count
        yield rows


def _encloses_rows(block: bytes, start: int, end: int, delimiter: str) -> bool:
    """Whether two lone quotes have whole rows between them."""
    if end == len(block) or block.count(b"\n", start, end) < 2:
        return False
    text = block[block.rfind(b"\n", 0, start) + 1 : block.find(b"\n", end)]
    counts = {line.count(delimiter.encode()) for line in text.split(b"\n")}
    return len(counts) == 1 and counts != {0} and text.count(b'"') == 2


def _split(block: bytes, quoted: _Integers, dialect: _Dialect, done: int) -> tuple[_Rows, int, int]:
    """Cut a block at the separators and line ends outside the `quoted` spans. `done` rows came before it.

    Gives the whole rows, their count with the blank ones, and the offset at which they end.
    """
    data = np.frombuffer(block, np.uint8)
    ends = np.flatnonzero((data == ord(dialect.delimiter)) | (data == _LF) | (data == _CR))
    ends = ends[np.searchsorted(quoted.ravel(), ends, side="right") % 2 == 0]
    ends_row = (data[ends] == _LF) | (data[ends] == _CR)
    ends = ends[: np.flatnonzero(ends_row).max(initial=-1) + 1]
    starts = np.concatenate([[0], ends + 1])
    end = int(starts[-1])
    is_cell = (data[ends] != _LF) | (data[np.maximum(ends - 1, 0)] != _CR)  # CR LF is one line end
    starts, ends, ends_row = starts[:-1][is_cell], ends[is_cell], ends_row[: len(ends)][is_cell]
    while dialect.spaced and (is_space := data[starts] == _SPACE).any():
        starts += is_space
    is_quoted = np.zeros(len(starts) + 1, bool)
    is_quoted[:-1] = np.isin(starts, quoted[:, 0], kind="table") if len(quoted) else False

    # The block is an array of strings, in which cells alternate with what lies between them.
    bounds = np.column_stack([np.append(starts, end) + is_quoted, np.append(ends, end) - is_quoted]).astype(np.int32)
    pieces = pa.StringArray.from_buffers(bounds.size - 1, pa.py_buffer(bounds), pa.py_buffer(block))
    cells = pieces.take(np.arange(0, bounds.size, 2))
    if b'""' in block:
        cells = pc.replace_with_mask(cells, is_quoted, pc.replace_substring(cells.filter(is_quoted), '""', '"'))

    lasts = np.flatnonzero(ends_row)
    widths = np.diff(lasts, prepend=-1)
    firsts = lasts - widths + 1
    is_filled = pc.binary_length(pc.utf8_ltrim(cells, " \t\x1a\xa0")).to_numpy() > 0
    is_filled |= is_quoted & (bounds[:, 1] > bounds[:, 0])
    filled_before = np.concatenate([[0], np.cumsum(is_filled)])
    kept = np.flatnonzero((filled_before[lasts + 1] > filled_before[firsts]) | (is_quoted[firsts] & (widths == 1)))
    return _Rows(unescape_formulas(cells), is_filled, firsts[kept], widths[kept], done + 1 + kept), len(lasts), end


@contextmanager
def writer(stream: IO[bytes], header: Sequence[str], delimiter: str, raw_cells: bool) -> Iterator[WriteColumns]:
    """Write UTF-8, with quotes only where they are needed. With `;` as the separator, decimals have a comma."""
    decimal_mark = "," if delimiter == ";" else "."

    def as_strings(column: Column) -> Strings:
        if not isinstance(column, list) and column.type == pa.float64():
            numbers = pc.if_else(pc.is_nan(column), None, column).cast(pa.string())
            is_whole = pc.ascii_is_decimal(pc.ascii_ltrim(numbers, "-"))
            numbers = pc.binary_join_element_wise(numbers, pc.if_else(is_whole, ".0", ""), "")
            return pc.replace_substring(numbers, ".", decimal_mark).fill_null("")
        if isinstance(column, list):
            column = [str(c).replace(".", decimal_mark) if isinstance(c, float) and c == c else c for c in column]
        texts = column_strings(column, "backslashreplace")
        return texts if raw_cells else escape_formulas(texts)

    def write(columns: Sequence[Column]) -> None:
        fields = list(map(as_strings, columns))
        needs_quotes = [_holds_any(texts, f'{delimiter}"\r\n') for texts in fields]
        if delimiter == "\t":  # quoting the whole row shows that its quotes are not letters
            has_tab = reduce(np.logical_or, (_holds_any(texts, "\t") for texts in fields))
            needs_quotes = [needed | has_tab for needed in needs_quotes]
        if len(fields) == 1:
            needs_quotes[0] |= pc.binary_length(fields[0]).to_numpy() == 0
        *others, last = map(_quoted, fields, needs_quotes)
        lines = pc.binary_join_element_wise(*others, pc.binary_join_element_wise(last, "", "\n"), delimiter)
        stream.write(_contents(lines)[0].data)

    write([[name] for name in header])
    yield write


def _contents(texts: Strings) -> tuple[NDArray[np.uint8], NDArray[np.int32]]:
    """View the bytes of some strings, and the offset at which each ends."""
    _, offsets, data = texts.buffers()
    bounds = np.frombuffer(offsets, np.int32)[texts.offset : texts.offset + len(texts) + 1]
    return np.frombuffer(data or b"", np.uint8)[bounds[0] : bounds[-1]], bounds[1:] - bounds[0]


def _holds_any(texts: Strings, marks: str) -> NDArray[np.bool_]:
    data, ends = _contents(texts)
    places = np.flatnonzero(reduce(np.logical_or, (data == mark for mark in marks.encode())))
    return np.diff(np.searchsorted(places, ends), prepend=0) > 0


def _quoted(texts: Strings, needed: NDArray[np.bool_]) -> Strings:
    if not needed.any():
        return texts
    doubled = pc.replace_substring(texts.filter(needed), '"', '""')
    return pc.replace_with_mask(texts, needed, pc.binary_join_element_wise('"', doubled, '"', ""))
