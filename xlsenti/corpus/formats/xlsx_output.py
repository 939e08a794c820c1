"""Writing XLSX with XlsxWriter. Text never becomes a formula or a link."""

import math
import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from datetime import date, datetime, time, timedelta
from decimal import Decimal
from functools import cache
from pathlib import Path
from typing import IO, Any

from xlsxwriter import Workbook
from xlsxwriter.exceptions import FileCreateError

from xlsenti.corpus import limits
from xlsenti.corpus.cells import Cell, Column, cell_text, column_cells
from xlsenti.corpus.formats import SheetDesign, WriteColumns
from xlsenti.corpus.formats.workbook import WholeNumber
from xlsenti.corpus.vocabulary import ERROR_CELLS, MISSING_WORDS, fold
from xlsenti.errors import InputError
from xlsenti.scratch import scratch_folder

_EXCEL_ROWS = 1_048_576
_EXCEL_CHARACTERS = 32_767
_EXCEL_DIGITS = 15
_LONG_INTEGER = 10**11
"""From here on, Excel's usual format shows an exponent."""
_NUMBER = re.compile(r"(?!-0$)-?(?:0|[1-9][0-9]*)(?:[.,]([0-9]+))?")
_ISO_DATE = re.compile(
    r"(?:19|2[0-9])[0-9]{2}-[0-9]{2}-[0-9]{2}([T ][0-9]{2}:[0-9]{2}(?::[0-9]{2}(?:\.[0-9]{1,3})?)?)?"
)
_TIME_FORMATS = {datetime: "yyyy-mm-dd hh:mm:ss", date: "yyyy-mm-dd", time: "hh:mm:ss", timedelta: "[h]:mm:ss"}


@contextmanager
def writer(
    stream: IO[bytes], header: Sequence[str], path: Path, design: SheetDesign, *, has_types: bool
) -> Iterator[WriteColumns]:
    """Write one sheet. Columns of ISO dates are typed, and so are those of numbers unless the input `has_types`."""
    done = 0
    converters: dict[int, Callable[[str], Cell] | None] = dict.fromkeys(design.text_columns)

    @cache
    def shown_as(form: str) -> Any:
        return book.add_format({"num_format": form})

    def put(row: int, column: int, cell: Cell) -> None:
        if isinstance(cell, bool):
            sheet.write_boolean(row, column, cell)
        elif isinstance(cell, int) and (abs(cell) < 10**_EXCEL_DIGITS or isinstance(cell, WholeNumber)):
            sheet.write_number(row, column, cell, shown_as("0") if abs(cell) >= _LONG_INTEGER else None)
        elif isinstance(cell, float) and math.isfinite(cell):
            sheet.write_number(row, column, cell)
        elif isinstance(cell, Decimal) and cell.is_finite() and len(cell.as_tuple().digits) <= _EXCEL_DIGITS:
            decimals = len(f"{cell:f}".partition(".")[2])
            sheet.write_number(row, column, float(cell), shown_as(f"{0:.{decimals}f}"))
        elif isinstance(cell, date | time | timedelta) and cell == cell and _fits_excel(cell):
            form = next(form for kind, form in _TIME_FORMATS.items() if isinstance(cell, kind))
            sheet.write_datetime(row, column, cell, shown_as(form))
        elif text := cell_text(cell).encode(errors="backslashreplace").decode():
            if len(text.encode("utf-16-le")) > 2 * _EXCEL_CHARACTERS:
                problem = f"Excel holds only {_EXCEL_CHARACTERS:,} characters in a cell, of which an emoji takes two"
                raise InputError(f"{problem}; write .csv instead", path, row + 1)
            if text.startswith("<r>") and text.endswith("</r>"):  # write_string would take this for ready-made XML
                sheet.write_rich_string(row, column, text[0], text[1], text[2:])
            else:
                sheet.write_string(row, column, text)

    def typed(column: int, cells: list[Cell]) -> list[Cell]:
        """The first batch in which a column has any text decides its type."""
        if done and column not in converters and (texts := {cell for cell in cells if type(cell) is str and cell}):
            converters[column] = _converter(texts, [_as_date] if has_types else [_as_date, _as_number])
        convert = converters.get(column)
        return [convert(cell) if type(cell) is str else cell for cell in cells] if convert else cells

    def write(columns: Sequence[Column]) -> None:
        nonlocal done
        if done + len(columns[0]) > _EXCEL_ROWS or len(header) > limits.COLUMNS:
            problem = f"Excel holds only {_EXCEL_ROWS:,} rows and {limits.COLUMNS:,} columns; write .csv instead"
            raise InputError(problem, path)
        for cells in zip(*(typed(number, column_cells(column)) for number, column in enumerate(columns)), strict=True):
            for column, cell in enumerate(cells):
                put(done, column, cell)
            done += 1

    with scratch_folder() as folder:
        book = Workbook(stream, {"constant_memory": True, "tmpdir": folder, "use_zip64": True})
        book.set_properties({"created": datetime(2000, 1, 1)})  # the same rows give the same bytes
        sheet = book.add_worksheet()
        sheet.freeze_panes(1, 0)
        if design.prepare:
            design.prepare(book, sheet)
        with sheet.row_data_fh:
            write([[name] for name in header])
            yield write
            try:
                book.close()
            except FileCreateError as error:
                raise error.args[0] from None


def _fits_excel(moment: date | time | timedelta) -> bool:
    """Excel has no time zones, no negative durations and no dates before 1900."""
    if isinstance(moment, timedelta):
        return moment.days >= 0
    return not getattr(moment, "tzinfo", None) and getattr(moment, "year", 2000) > 1900


def _converter(texts: set[str], converters: Sequence[Callable[[str], Cell]]) -> Callable[[str], Cell] | None:
    """Choose the converter that types a column, if one takes nearly all of its distinct `texts`.

    It must take every text that starts with a digit, so that `123` stays text in a column that also has `007`.
    """
    texts = {text for text in texts if len(text) > 9 or (text not in ERROR_CELLS and fold(text) not in MISSING_WORDS)}
    for convert in converters:
        left = [text for text in texts if isinstance(convert(text), str)]
        if 2 * len(left) < len(texts) and not any(text.lstrip("+-")[:1].isdigit() for text in left):
            decimals = {found[1] for found in map(_NUMBER.fullmatch, texts) if found and found[1]}
            lengths = set(map(len, decimals))
            # 1.250 may be over a thousand, and 1.10 beside 1.9 is a version.
            is_version = len(lengths) > 1 and any(len(digits) > 1 and digits.endswith("0") for digits in decimals)
            return None if lengths == {3} or is_version else convert
    return None


def _as_number(text: str) -> Cell:
    """Convert a number that Excel can show exactly as it is written. Any other text is given back."""
    if not (found := _NUMBER.fullmatch(text)):
        return text
    if sum(map(str.isdigit, text)) > _EXCEL_DIGITS:
        return float(text) if found[1] and "." in text and repr(float(text)) == f"{float(text):.16g}" == text else text
    return Decimal(text.replace(",", ".")) if found[1] else int(text)


def _as_date(text: str) -> Cell:
    """Convert an ISO date, with any time of day but no zone. Any other text is given back."""
    if found := _ISO_DATE.fullmatch(text):
        with suppress(ValueError):
            return (datetime if found[1] else date).fromisoformat(text)
    return text
