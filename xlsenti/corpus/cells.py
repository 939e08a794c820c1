"""The cells of a table and its columns: as text, as numbers and as Arrow arrays."""

import json
import math
import re
from collections.abc import Sequence
from datetime import timedelta
from operator import length_hint
from typing import Any, TypeAlias
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

import pyarrow as pa
import pyarrow.compute as pc

from xlsenti.corpus.vocabulary import LABEL_WORDS, fold

Cell: TypeAlias = Any
"""A string in text files. Workbooks, JSON and Parquet also hold None, numbers, dates, lists and so on."""

Strings: TypeAlias = Any
"""An Arrow array of strings, with no nulls."""

Column: TypeAlias = Any
"""An Arrow array, or a list of cells from a format whose columns may mix types."""

Record: TypeAlias = tuple[int, list[Cell]]
"""A row's number in its file, and its cells."""

_NUMBER = re.compile(r"[+-]?(?:[0-9]+(?:[.,][0-9]*)?|[.,][0-9]+)(?:[eE][+-]?[0-9]+)?")
_FIGURE = re.compile(r"\s*[-+−]?[₺$€£]?[.,]?[0-9]")
_STRING_TYPES = (pa.string(), pa.large_string())
_FORMULA = r"^'*(?:[\t\r]|[ \n]*[=+\-@])"


def cell_text(cell: Cell) -> str:
    """The cell as a person would read it. None and NaN are empty."""
    if isinstance(cell, str):
        return cell
    if cell is None or cell != cell:
        return ""
    if isinstance(cell, list | dict):
        return json.dumps(cell, ensure_ascii=False, default=str)
    if isinstance(cell, bytes):
        return cell.decode(errors="backslashreplace")
    if isinstance(cell, timedelta):  # as a spreadsheet shows it: 26:05:00
        days = abs(cell).days
        hours, _, rest = str(abs(cell) - timedelta(days)).partition(":")
        return f"{'-' * (cell.days < 0)}{24 * days + int(hours)}:{rest}"
    return str(cell)


def parse_number(cell: Cell) -> float | None:
    """The finite number in a cell, with a decimal point or comma, or else None."""
    text = cell_text(cell).strip().replace("−", "-")
    if not _NUMBER.fullmatch(text):
        return None
    number = float(text.replace(",", "."))
    return number if math.isfinite(number) else None


def is_figure(cell: Cell) -> bool:
    """Whether a cell is short and starts as a number does, as dates and prices do too."""
    text = cell_text(cell)
    return len(text) < 40 and bool(_FIGURE.match(text))


def is_value(cell: Cell) -> bool:
    """Whether a cell is a number, date or label word, and so neither running text nor the name of a column."""
    text = cell_text(cell)
    return len(text) < 40 and (is_figure(text) or fold(text) in LABEL_WORDS)


def unquoted(term: str) -> str:
    """A word or phrase without stray or curly quotes around it. An emoticon keeps its own."""
    bare = term.strip(' "“”„')
    return bare if bare[:1].isalpha() and bare[-1].isalpha() and len(bare) > 1 else term


def column_cells(column: Column) -> list[Cell]:
    """Convert a column to Python values. A time that is finer than Python's microseconds becomes text."""
    if isinstance(column, list):
        return column
    cells: list[Cell] = column.cast(_python_type(column.type), safe=False).to_pylist()
    if pa.types.is_timestamp(column.type) and column.type.unit == "ns":
        for row, count in enumerate(column.cast(pa.int64()).to_pylist()):
            if count is not None and count % 1000:
                text = cells[row].isoformat(" ", "microseconds")
                cells[row] = f"{text[:26]}{count % 1000:03}{text[26:]}"
    return cells


def _python_type(kind: Any) -> Any:
    """Find the nearest Arrow type that converts without pandas, and to UTC if its time zone is not installed."""
    if pa.types.is_timestamp(kind):
        try:
            zone = kind.tz if not kind.tz or kind.tz[0] in "+-" else ZoneInfo(kind.tz).key
        except (ZoneInfoNotFoundError, ValueError):
            zone = "+00:00"
        return pa.timestamp("us" if kind.unit == "ns" else kind.unit, zone)
    if kind in (pa.time64("ns"), pa.duration("ns")):
        return pa.time64("us") if pa.types.is_time(kind) else pa.duration("us")
    if pa.types.is_list(kind) or pa.types.is_large_list(kind):
        return pa.large_list(_python_type(kind.value_type))
    if pa.types.is_struct(kind):
        return pa.struct([field.with_type(_python_type(field.type)) for field in kind])
    return kind


def column_strings(column: Column, errors: str = "replace") -> Strings:
    """Convert a column to text. `errors` says what becomes of a lone surrogate, as for `str.encode`."""
    if not isinstance(column, list) and (column.type in _STRING_TYPES or pa.types.is_integer(column.type)):
        strings = column.cast(pa.string())
        return strings.fill_null("") if strings.null_count else strings
    return pa.array([cell_text(cell).encode(errors=errors) for cell in column_cells(column)], pa.string())


def column_size(column: Column) -> int:
    """Estimate the memory that a column takes, in bytes."""
    return sum(map(length_hint, column)) + 8 * len(column) if isinstance(column, list) else int(column.nbytes)


def join_columns(parts: Sequence[Column]) -> Column:
    """Concatenate the parts of one column."""
    if any(isinstance(part, list) or part.type != parts[0].type for part in parts):
        return [cell for part in parts for cell in column_cells(part)]
    return pa.concat_arrays(parts)


def escape_formulas(texts: Strings) -> Strings:
    """Put an apostrophe before each text that a spreadsheet would evaluate.

    Such a text that already has apostrophes gets one more, so that `unescape_formulas` is the exact inverse.
    """
    found = _are_formulas(texts)
    if not found.true_count:
        return texts
    return pc.replace_with_mask(texts, found, pc.binary_replace_slice(texts.filter(found), 0, 0, "'"))


def unescape_formulas(texts: Strings) -> Strings:
    """Remove the apostrophes that `escape_formulas` added."""
    if not (marked := pc.starts_with(texts, "'")).true_count:
        return texts
    some = texts.filter(marked)
    return pc.replace_with_mask(texts, marked, pc.if_else(_are_formulas(some), pc.utf8_slice_codeunits(some, 1), some))


def _are_formulas(texts: Strings) -> Any:
    found = pc.match_substring_regex(texts, _FORMULA)
    are_numbers = pc.match_substring_regex(texts.filter(found), f"^'* *{_NUMBER.pattern} *$")
    return pc.replace_with_mask(found, found, pc.invert(are_numbers))
