"""Read a column of dates as people type them, and name the periods that they fall in."""

import re
from collections.abc import Sequence
from contextlib import suppress
from datetime import date
from functools import cache
from typing import Literal, NamedTuple, TypeAlias

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from xlsenti.corpus.vocabulary import fold
from xlsenti.errors import InputError

Period = Literal["day", "week", "month", "quarter", "year"]
DateOrder = Literal["day-first", "month-first"]
Days: TypeAlias = NDArray[np.datetime64]

NO_DAY = np.datetime64("NaT", "D")
_TIME = r"[T\s]*\d{1,2}:\d\d(:\d\d([.,]\d+)?)?([^\d:+-]*[+-]\d\d?(:?\d\d)?)?|\s\d\d?\.\d\d(\.\d\d)?$"
_NUMBER = r"^\d{4,19}([.,]\d+)?$"
_YEARS = range(1900, 2200)
_EXCEL_DAYS, _EXCEL_1970 = (20_000.0, 80_000.0), 25_569
_UNIX_SECONDS = (3e8, 7e9)
_MONTHS_IN = {"month": 1, "quarter": 3, "year": 12}


class Dates(NamedTuple):
    """A column's dates."""

    days: Days
    """Each cell's day, or NaT where it is empty or no date."""
    has_days: bool
    """False if the cells name only months, each of which then stands for its first day."""


class _Readings(NamedTuple):
    day_first: date | None
    month_first: date | None
    has_day: bool = True


def read_dates(cells: pa.Array, lang: str, order: DateOrder | None = None, *, numbers: bool = True) -> Dates:
    """Read dates such as `2025-04-25`, `25/04/2025 14:05`, `31 Aralık 2025` and `Apr 25, 2025`.

    Parameters
    ----------
    cells : pyarrow.Array of str
        The whole column, as one date such as 25/04 shows the order of day and month in all the others.
    lang : str
        Months may be named in this language, in English or in Turkish.
    order : {"day-first", "month-first"}, optional
        How to read 03/04/2025. Without it, a column in which no date shows the order is refused.
    numbers : bool
        Whether to read bare numbers as Excel's days, as Unix times in UTC, or as 20250425.
    """
    cells = pc.utf8_trim_whitespace(cells)
    is_number = pc.match_substring_regex(cells, _NUMBER)
    typed = pc.replace_substring_regex(pc.if_else(is_number, "", cells), _TIME, " ").dictionary_encode()
    texts = typed.dictionary.to_pylist()
    readings = [_read_date(text, lang) for text in texts]
    is_day_first = (order or _find_order(texts, readings)) == "day-first"
    chosen = np.array([found.day_first if is_day_first else found.month_first for found in readings], "datetime64[D]")
    days = chosen[typed.indices.to_numpy()]
    if numbers:
        values = pc.replace_substring(cells.filter(is_number), ",", ".").cast(pa.float64()).to_numpy()
        days[is_number.to_numpy(zero_copy_only=False)] = _days_of_numbers(values)
    dated = [found for found in readings if found.day_first or found.month_first]
    return Dates(days, not dated or any(found.has_day for found in dated))


def lack_years(texts: Sequence[str], lang: str) -> NDArray[np.bool_]:
    """Tell which texts would be dates if they had a year, as `3 Şubat 14:22` would."""
    readings = (_read_date(f"{re.sub(_TIME, ' ', text[:60])} 2000", lang) for text in texts)
    return np.array([each.has_day and bool(each.day_first or each.month_first) for each in readings], bool)


def _find_order(texts: Sequence[str], readings: Sequence[_Readings]) -> DateOrder:
    """Tell the order of day and month from the dates that can be read in only one way."""
    shown: dict[tuple[bool, bool], str] = {}
    for text, (day_first, month_first, _) in zip(texts, readings, strict=True):
        if day_first != month_first:
            shown.setdefault((day_first is not None, month_first is not None), text.strip())
    day, month, either = shown.get((True, False)), shown.get((False, True)), shown.get((True, True))
    remedy = "say which comes first with `date_order=` day-first or month-first"
    if day and month:
        raise InputError(f"{day!r} has the day first but {month!r} the month; correct them, or {remedy}")
    if either and not day and not month:
        raise InputError(f"day and month cannot be told apart in dates such as {either!r}; {remedy}")
    return "month-first" if month else "day-first"


def _read_date(text: str, lang: str) -> _Readings:
    """Read a date without its time in both orders, which agree unless it is all numbers with the year last."""
    parts = re.findall(r"\d+", text) if len(text) < 60 else []
    if not 1 <= len(parts) <= 3:
        return _Readings(None, None)
    if len(parts) < 3 and (words := re.findall(r"[^\d\s.,/'’-]{3,}", text)):
        # The last name counts, as a weekday before it may be abbreviated like a month.
        months = [month for word in words if (month := _month_numbers(lang).get(fold(word)))]
        *day, year = parts[::-1] if len(parts[0]) == 4 else parts
        found = _date(year, months[-1], *day) if months and (day or len(year) == 4) else None
        return _Readings(found, found, bool(day))
    if len(parts[0]) == 4 or len(parts) < 3:
        year, *rest = sorted(parts, key=lambda part: len(part) != 4)
        found = _date(year, *rest) if rest and len(year) == 4 else None
        return _Readings(found, found, len(parts) == 3)
    first, second, year = parts
    if "." in text and "/" not in text:  # no country puts the month first between dots
        found = _date(year, second, first)
        return _Readings(found, found)
    return _Readings(_date(year, second, first), _date(year, first, second))


def _date(year: str, month: str | int, day: str | int = 1) -> date | None:
    """Make a date, with two digits standing for a year from 1970 to 2069."""
    number = 1970 + (int(year) - 70) % 100 if len(year) == 2 else int(year)
    with suppress(ValueError, OverflowError):
        return date(number, int(month), int(day)) if number in _YEARS else None
    return None


@cache
def _month_numbers(lang: str) -> dict[str, int]:
    """Map the folded names of the months to their numbers, by the Unicode locale data."""
    from babel import Locale, localedata

    numbers = {"sept": 9}
    for code in filter(localedata.exists, ("en", "tr", lang)):
        for widths in Locale.parse(code).months.values():
            numbers |= {fold(name): month for width in ("abbreviated", "wide") for month, name in widths[width].items()}
    return numbers


def _days_of_numbers(values: NDArray[np.float64]) -> Days:
    """Read each number by its size: as Excel's day, as 20250425, or as a Unix time in seconds down to nanoseconds."""
    days = np.full(len(values), NO_DAY)
    scales = [(_EXCEL_DAYS, 1, _EXCEL_1970)]
    scales += [
        ((_UNIX_SECONDS[0] * unit, _UNIX_SECONDS[1] * unit), 86_400 * unit, 0) for unit in (1, 10**3, 10**6, 10**9)
    ]
    for (low, high), per_day, start in scales:
        rows = (values >= low) & (values < high)
        days[rows] = (values[rows] // per_day - start).astype(np.int64).astype("datetime64[D]")
    rows = (values >= _YEARS.start * 10_000) & (values < _YEARS.stop * 10_000)
    packed, places = np.unique(values[rows].astype(np.int64), return_inverse=True)
    days[rows] = np.array([_date(text[:4], text[4:6], text[6:]) for text in map(str, packed)], "datetime64[D]")[places]
    return days


def period_starts(days: Days, period: Period) -> Days:
    """Give the first day of each day's period. Weeks start on Monday."""
    if period == "day":
        return days
    if period == "week":
        weekdays = (days.astype(np.int64) + 3) % 7  # 1 January 1970 was a Thursday
        return np.asarray(days - weekdays.astype("timedelta64[D]"))
    months = days.astype("datetime64[M]")
    into_period = (months.astype(np.int64) % _MONTHS_IN[period]).astype("timedelta64[M]")
    return np.asarray(months - into_period, "datetime64[D]")


def period_name(start: date, period: Period) -> str:
    """Write a period as `2025-04-25`, `2025-W17`, `2025-04`, `2025-Q2` or `2025`."""
    week = start.isocalendar()
    return {
        "day": start.isoformat(),
        "week": f"{week.year}-W{week.week:02}",
        "month": start.isoformat()[:7],
        "quarter": f"{start.year}-Q{(start.month + 2) // 3}",
        "year": str(start.year),
    }[period]
