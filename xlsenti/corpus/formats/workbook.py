"""Reading Excel and OpenDocument workbooks with calamine, after a check that they fit in memory."""

import logging
import re
import zlib
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from decimal import Decimal
from itertools import islice
from typing import IO, Any, TypeAlias
from xml.parsers import expat
from zipfile import BadZipFile, ZipFile, is_zipfile

from python_calamine import CalamineError, CalamineWorkbook, MergedCellsNotSupported, SheetVisibleEnum

from xlsenti.corpus import limits
from xlsenti.corpus.cells import Cell, Record
from xlsenti.corpus.columns import TextEvidence, text_evidence
from xlsenti.corpus.layout import SAMPLE_ROWS, Layout, find_layout
from xlsenti.corpus.source import PathLike, Source
from xlsenti.corpus.table import Batch, Table, Union, batches_of, column_keys, quoted
from xlsenti.errors import InputError

log = logging.getLogger(__name__)

_DAMAGED = (CalamineError, BadZipFile, zlib.error, expat.ExpatError, EOFError, OSError, RuntimeError, UnicodeError)
_FILLED_PLACE = re.compile(rb"""r=["']([A-Z]{0,3})([0-9]{1,9})["'][^<>/]{0,200}>(?!</row)""")
_SHARED_CELL = re.compile(rb"""t=["']s["'][^<>]{0,200}>\s{0,200}<(?:\w{1,9}:)?v>([0-9]{1,9})""")
_STRING_END = re.compile(rb"</(?:\w{1,9}:)?si>")
_BARE_FORMULA = re.compile(rb"""<c r="(\w+)"(?![^<>]*t="str")[^<>]*><f[^<>]*(?:/>|>[^<]*</f>)(?:<v ?/>|<v></v>)?</c>""")
_COVER_ROWS = 10
"""A sheet of fewer rows may be a cover with notes, however many words it has."""

_Range: TypeAlias = tuple[tuple[int, int], tuple[int, int]]
"""The row and column, from 0, of the first and last of some cells."""


class WholeNumber(int):
    """An integer that a workbook held as a number, so that it can be written back as one however long it is."""


def read(source: Source, names: Collection[str], sheet: str | None, *, has_texts: bool) -> Table:
    """Read the sheet named `sheet`, or else choose among those that are visible and not empty.

    With `has_texts`, that is every sheet that has the columns of the sheet of texts. Otherwise it is the first whose
    header has one of the `names`, or else the first.
    """
    try:
        cells = _check_size(source) if is_zipfile(source.file) else 0
        with source.file.open("rb") as file, CalamineWorkbook.from_filelike(file) as book:
            wanted = [each.name for each in book.sheets_metadata if each.visible == SheetVisibleEnum.Visible]
            if sheet is not None:
                wanted = [_given_sheet(book.sheet_names, sheet, source)]
            elif cells > limits.WORKBOOK_CELLS:
                problem = f"its sheets span more than {limits.WORKBOOK_CELLS:,} cells in all"
                raise InputError(f"{problem}; give `sheet=` one of {quoted(wanted)}", source.path)
            sheets, merged = {}, {}
            for name in wanted:
                sheets[name], merged[name] = _load(book, name, has_texts)
    except _DAMAGED as error:
        problem = f"cannot read it as a workbook ({error}); save it again as XLSX, without a password"
        raise InputError(problem, source.path) from error
    tops = {name: list(islice(_records(each), SAMPLE_ROWS)) for name, each in sheets.items()}
    layouts = {name: find_layout(top, names, has_texts=has_texts) for name, top in tops.items()}
    if not (layouts := {name: layout for name, layout in layouts.items() if layout.width}):
        raise InputError(f"the {'sheet' if sheet else 'workbook'} is empty; give one that has rows", source.path)
    if has_texts and len(layouts) > 1:
        chosen = _sheets_of_texts(layouts, source)
    else:
        chosen = [max(layouts, key=lambda name: layouts[name].named)]
    if len(layouts) > 1:
        log.info("%s: reading %s, of %d sheets; `sheet=` names one", source.path, quoted(chosen), len(layouts))
    tables = {name: _table(source, sheets[name], layouts[name], merged[name]) for name in chosen}
    if len(tables) == 1:
        return tables[chosen[0]]
    _note_copies(tables, source)
    union = Union(list(tables.values()), "sheet")

    def batches() -> Iterator[Batch]:
        for name, table in tables.items():
            table.strict = True
            yield from (union.aligned(table, batch, name) for batch in table.batches())

    return replace(union.table, read=batches)


def sheet_names(path: PathLike) -> list[str]:
    """Name all the sheets of a workbook, or none if it cannot be read."""
    with suppress(*_DAMAGED), ZipFile(path) as archive, open(path, "rb") as file:
        if sum(part.file_size for part in archive.infolist()) <= limits.UNPACKED_BYTES:
            with CalamineWorkbook.from_filelike(file) as book:
                return book.sheet_names
    return []


def _load(book: Any, name: str, with_merged: bool) -> tuple[Any, list[_Range]]:
    if with_merged:
        with suppress(MergedCellsNotSupported):  # in ODS
            sheet = book.get_sheet_by_name(name, load_merged_cells=True)
            return sheet, sheet.merged_cell_ranges
    return book.get_sheet_by_name(name, load_merged_cells=False), []


def _given_sheet(names: Sequence[str], given: str, source: Source) -> str:
    """Find a sheet by its name, in any case, or by its number from 1."""
    numbered = {str(number): name for number, name in enumerate(names, 1)}
    known = numbered | {name.strip().casefold(): name for name in names}
    if (found := known.get(str(given).strip().casefold())) is None:
        raise InputError(f"there is no sheet {given!r}; give `sheet=` one of {quoted(names)}", source.path)
    return found


def _sheets_of_texts(layouts: dict[str, Layout], source: Source) -> list[str]:
    """Choose the sheet likeliest to hold the texts, and those that have its columns, or a few more or fewer."""
    evidence = {name: _evidence(layout) for name, layout in layouts.items() if layout.body}
    if not evidence:
        return list(layouts)[:1]
    first = max(evidence, key=evidence.__getitem__)
    best, header = evidence[first], layouts[first].header or ()
    wanted, text = _columns(header), set(list(column_keys(header))[best.column : best.column + 1])
    chosen = []
    for name, own in evidence.items():
        columns = _columns(layouts[name].header or ())
        is_same = columns == wanted and (bool(wanted) or layouts[name].width == layouts[first].width)
        if is_same or (text and text <= columns and (columns <= wanted or wanted <= columns)):
            chosen.append(name)
            continue
        is_cover = best.is_named and len(layouts[name].body) < _COVER_ROWS
        if own.is_named or (own.is_free_text and columns & wanted) or (2 * own.words >= best.words and not is_cover):
            problem = f"sheets with different columns could hold the texts; give `sheet=` one of {quoted(layouts)}"
            raise InputError(f"{problem}, or give them the same column names", source.path)
    return chosen


def _evidence(layout: Layout) -> TextEvidence:
    return text_evidence(layout.header or (), next(batches_of(layout.body)))


def _columns(header: Sequence[str]) -> set[tuple[str, int]]:
    return {key for key in column_keys(header) if key[0]}


def _note_copies(tables: dict[str, Table], source: Source) -> None:
    """Warn of a sheet that repeats the rows of another, as a filtered copy does."""
    shared = sorted(set.intersection(*(set(column_keys(table.header)) for table in tables.values())))
    rows: dict[str, set[int]] = {}
    for name, table in tables.items():
        places = list(map(list(column_keys(table.header)).index, shared))
        own = {hash(row) for batch in table.read() for row in zip(*(batch.columns[at] for at in places), strict=True)}
        for other, theirs in rows.items():
            if (copies := len(own & theirs)) > 0.9 * min(len(own), len(theirs)):
                note = "%s: %d rows are in both %r and %r, and are read twice; `sheet=` names one"
                log.warning(note, source.path, copies, other, name)
                return
        rows[name] = own


def _table(source: Source, sheet: Any, layout: Layout, merged: Sequence[_Range]) -> Table:
    """Make the table of a sheet. A cell that is `merged` down some rows is in each, unless it is a text."""
    ends = {}
    if merged and layout.body:
        text, left = _evidence(layout).column, sheet.start[1]
        ends = {(top + 1, column - left): end + 1 for (top, column), (end, _) in merged if column - left != text}

    def read_rows() -> Iterator[Batch]:
        records = islice(_records(sheet), layout.skipped, None)
        return batches_of(_filled_down(records, ends) if ends else records)

    table = Table.laid_out(source.path, layout, read_rows)
    table.has_types = True
    return table


def _filled_down(records: Iterable[Record], ends: dict[tuple[int, int], int]) -> Iterator[Record]:
    """Repeat each cell whose row and column are in `ends`, down to the row that is given there."""
    above: dict[int, tuple[int, Cell]] = {}
    for number, cells in records:
        for column, cell in enumerate(cells):
            if (number, column) in ends:
                above[column] = ends[number, column], cell
            elif cell == "" and column in above and number <= above[column][0]:
                cells[column] = above[column][1]
        yield number, cells


def _records(sheet: Any) -> Iterator[Record]:
    if sheet.start is not None:
        for number, row in enumerate(sheet.iter_rows(preserve_errors=True), 1):
            cells = [cell if type(cell) is str else _plain(cell) for cell in row]
            if any(type(cell) is not str or cell.strip() for cell in cells):
                yield number, cells


def _plain(cell: Cell) -> Cell:
    """Make an integer of 5.0, as which a workbook stores 5, and a text of an error such as #N/A."""
    if isinstance(cell, float) and cell.is_integer() and abs(cell) < 1e21:
        return int(cell) if abs(cell) < 1e15 else WholeNumber(Decimal(repr(cell)))
    return getattr(cell, "value", cell)


def _check_size(source: Source) -> int:
    """Refuse a workbook that would not fit in memory, and give the number of cells that its sheets span.

    calamine holds the rectangle between a sheet's farthest cells, and a copy of a shared text for each use.
    """
    too_large = f"the workbook unpacks to more than {limits.UNPACKED_BYTES:,} bytes; save it as CSV"
    with ZipFile(source.file) as archive:
        parts = {part.filename.lower(): part for part in archive.infolist()}
        if "content.xml" not in parts and not any(name.startswith("xl/") for name in parts):
            raise InputError("this is a ZIP archive or a document; unpack it, or save it as CSV", source.path)
        if sum(part.file_size for part in archive.infolist()) > limits.UNPACKED_BYTES:
            raise InputError(too_large, source.path)
        lengths: list[int] = []
        spans: list[int] = []
        uses: Counter[bytes] = Counter()
        formulas: list[bytes] = []
        size = 0
        for name, part in parts.items():
            with archive.open(part) as stream:
                if name == "content.xml":
                    spans, size = _open_document_size(stream)
                elif name.endswith("sharedstrings.xml"):
                    lengths = _string_lengths(_chunks(stream))
                elif name.endswith(".xml"):
                    spans.append(_span(_chunks(stream), uses, formulas))
    if max(spans, default=0) > limits.WORKBOOK_CELLS:
        problem = f"a sheet spans more than {limits.WORKBOOK_CELLS:,} cells; clear far cells, or save it as CSV"
        raise InputError(problem, source.path)
    size += sum(lengths[int(index)] * count for index, count in uses.items() if int(index) < len(lengths))
    if size > limits.UNPACKED_BYTES:
        raise InputError(too_large, source.path)
    if formulas:
        note = "%s: formulas with no stored value, such as the one in %s, are read as empty; open and save the workbook"
        log.warning(note, source.path, formulas[0].decode())
    return sum(spans)


def _open_document_size(content: IO[bytes]) -> tuple[list[int], int]:
    """Count the cells up to each ODS sheet's farthest filled row and column, and all the characters, with repeats."""
    spans: list[int] = []
    size = rows = columns = width = row_repeats = repeats = 0

    def start(tag: str, attributes: dict[str, str]) -> None:
        nonlocal size, rows, columns, width, row_repeats, repeats
        given = attributes.get("table:number-rows-repeated") or attributes.get("table:number-columns-repeated")
        times = int(given[:18]) if (given := given or attributes.get("text:c", "")).isdecimal() else 1
        if tag == "table:table":
            spans.append(0)
            rows = width = 0
        elif tag == "table:table-row":
            rows, columns, row_repeats = rows + times, 0, times
        elif tag in ("table:table-cell", "table:covered-table-cell") and spans:
            columns, repeats = columns + times, times * row_repeats
            if "office:value-type" in attributes or "office:value" in attributes:
                width = max(width, columns)
                spans[-1] = rows * width
        elif tag == "text:s":
            size += times * repeats

    def characters(text: str) -> None:
        nonlocal size
        size += len(text.strip()) * repeats

    parser = expat.ParserCreate()
    parser.StartElementHandler, parser.CharacterDataHandler = start, characters
    parser.ParseFile(content)
    return spans, size


def _chunks(stream: IO[bytes]) -> Iterator[bytes]:
    return iter(lambda: stream.read(1 << 22), b"")


def _string_lengths(chunks: Iterator[bytes]) -> list[int]:
    lengths, rest = [0], b""
    for chunk in chunks:
        first, *others = pieces = _STRING_END.split(rest + chunk)
        lengths[-1] += len(first) - len(rest)
        lengths += map(len, others)
        rest = pieces[-1][-16:]  # the tag may be cut in two
    return lengths


def _span(chunks: Iterator[bytes], uses: Counter[bytes], formulas: list[bytes]) -> int:
    """Count the cells from A1 to an XLSX sheet's farthest filled row and column, which need not say where they are.

    On the way, count the `uses` of shared texts, and add places of `formulas` that have no stored value.
    """
    height = width = rows = 0
    rest = b""
    for chunk in chunks:
        places = _FILLED_PLACE.findall(rest + chunk)
        rest = chunk[-256:]
        height = max([height, *map(int, {row for column, row in places if column})])
        width = max([width, *map(_column_number, {column for column, _ in places})])
        if b"<c>" in chunk or not any(column for column, _ in places):
            filled = [count for row in chunk.split(b"</row>") if (count := row.count(b"</c>"))]
            rows += len(filled) - 1 if filled else 0
            width = max([width, *filled])
            height = max([height, rows, *(int(row) for _, row in places if filled)])
        uses.update(_SHARED_CELL.findall(chunk))
        if b"</f>" in chunk and (formula := _BARE_FORMULA.search(chunk)):
            formulas.append(formula[1])
    return height * width


def _column_number(letters: bytes) -> int:
    return sum((letter - ord("@")) * 26**place for place, letter in enumerate(reversed(letters)))
