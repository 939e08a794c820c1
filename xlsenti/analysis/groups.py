"""Group rows by the values of some columns, in natural order, and by the periods of a column of dates."""

import logging
import re
from collections.abc import Sequence
from itertools import chain
from typing import NamedTuple, get_args

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from xlsenti.analysis.dates import DateOrder, Days, Period, lack_years, period_name, period_starts, read_dates
from xlsenti.corpus import Corpus, parse_number
from xlsenti.corpus.table import quoted
from xlsenti.corpus.vocabulary import fold
from xlsenti.errors import InputError

log = logging.getLogger(__name__)

_DATE_NAME = re.compile("date|time|stamp|created|posted|published|tarih|zaman|fecha|datum|tanggal|дата|^(at|day|gun)$")
_TEXT_DATE_NAME = re.compile("yorum(?!cu)|review(?!er)|comment(?!er)|sikayet|^(date|tarih)$")
"""Matches the name of the column that says when a text was written, which is preferred to other dates."""
_VERSION_NAME = re.compile("version|versiyon|surum|release|build")
_FULL_DATE = r"\d{4}.*\D.*\D|\D.*\D.*\d{4}|\d{4}-\d\d$|\d/\d+/\d|\d\d\.\d\d\.\d\d|[^\d.,]\d{4}$"
"""What tells a date from a version or a price, in a column whose name does not say."""
_MOSTLY = 0.8
_SAMPLE_ROWS = 2000
_MOST_PERIODS = 40


class Grouping(NamedTuple):
    """One column's division of the rows."""

    name: str
    values: list[str]
    """The groups in order. Rows with an empty cell or no date are in a last group, ""."""
    groups: NDArray[np.int64]
    """Each row's position in `values`."""
    period: Period | None = None
    starts: Days | None = None
    """For dates, the first day of each period."""


def group_by_value(name: str, cells: pa.Array) -> Grouping:
    """Group by a column's values, each under its commonest casing.

    Numbers come in order of size, and 1.9 comes before 1.10 among versions.
    """
    cells = pc.utf8_trim_whitespace(cells)
    encoded = pc.replace_substring_regex(pc.utf8_lower(cells), "ı|i\u0307", "i").dictionary_encode()
    spellings = cells.dictionary_encode().indices.to_numpy()
    commonest = np.argsort(-np.bincount(spellings)[spellings], kind="stable")
    firsts = np.unique(encoded.indices.to_numpy()[commonest], return_index=True)[1]
    values: list[str] = cells.take(commonest[firsts]).to_pylist()
    numbers = [parse_number(value) if value else np.inf for value in values]
    if None in numbers or _VERSION_NAME.search(fold(name)) or _has_versions(values):
        order = sorted(range(len(values)), key=lambda place: _natural_key(values[place]))
    else:
        order = sorted(range(len(values)), key=lambda place: (numbers[place], values[place]))
    return Grouping(name, [values[place] for place in order], np.argsort(order)[encoded.indices.to_numpy()])


def _has_versions(numbers: list[str]) -> bool:
    """Whether 1.10 stands beside 1.9, which no column of decimals would write."""
    decimals = {number.partition(".")[2] for number in numbers}
    return any(len(part) == 1 for part in decimals) and any(re.fullmatch(r"[1-9]0", part) for part in decimals)


def _natural_key(value: str) -> tuple[object, ...]:
    parts = re.split(r"([0-9]+)", value)
    key = [(len(part.lstrip("0")), part.lstrip("0")) if place % 2 else fold(part) for place, part in enumerate(parts)]
    return not value, key, value


def group_by_period(
    name: str, cells: pa.Array, lang: str, period: Period | None, order: DateOrder | None, *, few: bool
) -> Grouping:
    """Group by the periods of a column of dates. Without `period`, take the shortest, or if `few` one to chart."""
    try:
        days, has_days = read_dates(cells, lang, order)
    except InputError as error:
        raise InputError(f"in the column {name!r}, {error}") from None
    unread = np.flatnonzero(np.isnat(days) & (pc.utf8_length(pc.utf8_trim_whitespace(cells)).to_numpy() > 0))
    example = cells[int(unread[0])].as_py()[:40] if len(unread) else ""
    [lacks_year] = lack_years([example], lang)
    if np.isnat(days).all():
        if lacks_year:
            raise InputError(f"in the column {name!r}, dates such as {example!r} have no year; add it")
        raise InputError(f"the column {name!r} holds no dates; name one that does with `date_column=`")
    if len(unread):
        note = "%r %s; the %d such rows of %r are in a period without a name"
        log.warning(note, example, "has no year" if lacks_year else "is no date", len(unread), name)
    periods: Sequence[Period] = get_args(Period)[0 if has_days else 2 :]
    if period and period not in periods:
        raise InputError(f"the column {name!r} names only months; set `period=` to month, quarter or year")
    known = np.unique(days[~np.isnat(days)])
    fitting = (p for p in periods if not few or len(np.unique(period_starts(known, p))) <= _MOST_PERIODS)
    chosen = period or next(fitting, "year")
    starts, groups = np.unique(period_starts(days, chosen), return_inverse=True)
    values = [period_name(start, chosen) if start else "" for start in starts.tolist()]
    return Grouping(name, values, groups, chosen, starts)


def find_date_column(corpus: Corpus, by: Sequence[int], lang: str, *, anywhere: bool, needed: bool) -> int | None:
    """Find the first column of dates among `by`, or if `anywhere` or `needed` among all the table's columns."""
    anywhere |= needed
    table = corpus.table
    sample = next(table.batches(_SAMPLE_ROWS))

    def holds_dates(column: int, is_expected: bool = False) -> bool:
        name = fold(table.header[column])
        cells = pa.array([cell for cell in sample.texts(column) if cell.strip()], pa.string())
        is_expected = is_expected or bool(_DATE_NAME.search(name))
        if not is_expected:
            looks_so = pc.match_substring_regex(cells, _FULL_DATE).to_numpy(zero_copy_only=False)
            if _VERSION_NAME.search(name) or looks_so.sum() <= _MOSTLY * len(cells):
                return False
        readings = (read_dates(cells, lang, order, numbers=is_expected).days for order in get_args(DateOrder))
        return bool((~np.logical_and(*map(np.isnat, readings))).sum() > (0.5 if is_expected else _MOSTLY) * len(cells))

    others = [c for c in range(len(table.header)) if anywhere and c not in (corpus.text_column, corpus.title_column)]
    if (chosen := next(filter(holds_dates, by), None)) is not None or not anywhere:
        return chosen
    found = sorted(filter(holds_dates, others), key=lambda c: not _TEXT_DATE_NAME.search(fold(table.header[c])))
    if rivals := [table.header[column] for column in found[1:]]:
        log.info("%s: there are also dates in %s; `date_column=` chooses", table.path, quoted(rivals))
    # Dates without a year are a last resort, so that the message can say what is wrong with them.
    named = (c for c in others if _DATE_NAME.search(fold(table.header[c])) and (needed or c not in by))
    yearless = (c for c in named if lack_years(sample.texts(c), lang).mean() >= 0.5)
    return next(chain(found, (c for c in by if holds_dates(c, True)), yearless), None)


def combine(groupings: Sequence[Grouping], kept: NDArray[np.bool_]) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
    """Number the combinations of values in the `kept` rows. Give each row's number or -1, and a row of each."""
    rows = np.flatnonzero(kept)
    groups, firsts = np.where(kept, 0, -1), np.zeros(1, np.int64)
    for grouping in groupings:
        pairs = groups[rows] * len(grouping.values) + grouping.groups[rows]
        _, first, groups[rows] = np.unique(pairs, return_index=True, return_inverse=True)
        firsts = rows[first]
    return groups, firsts
