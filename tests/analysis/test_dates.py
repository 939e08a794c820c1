from datetime import date, timedelta

import pandas as pd
import pyarrow as pa
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import xlsenti
from xlsenti.analysis.dates import read_dates


def days(*cells, lang="tr", order=None):
    return read_dates(pa.array(cells), lang, order).days.tolist()


@pytest.mark.parametrize(
    "cell",
    [
        *("2025-04-25", "2025-04-25T23:10:00.123+03:00", "2025-04-25 10:00:00Z", "2025/4/25", "20250425"),
        *("25/04/2025", "25.04.2025 14:05", "25.4.25", "25-04-2025", "4/25/2025 2:05:11 PM", " 25.04.2025 14.05 "),
        *("25 Nisan 2025", "25 NİSAN 2025 Cuma 10:00", "25 Nis 2025", "April 25th, 2025", "25-Apr-25", "2025年4月25日"),
        *("2025/04/25 2:05:11 ÖS GMT+3", "Fri Apr 25 20:19:24 +0000 2025", "Fri, 25 Apr 2025 10:00:00 GMT"),
        *("45772", "45772,58", "45772.0", "1745582400", "1745582400000", "1745582400.5", "٢٥/٠٤/٢٠٢٥"),
    ],
)
def test_dates_as_people_type_them(cell):
    assert days(cell) == [date(2025, 4, 25)]


@pytest.mark.parametrize(
    ("cell", "lang"),
    [("31 Aralık 2025", "tr"), ("31 aralik 2025", "en"), ("31 декабря 2025 г.", "ru"), ("31 Desemba 2025", "sw")],
)
def test_months_by_name(cell, lang):
    assert days(cell, lang=lang) == [date(2025, 12, 31)]


@pytest.mark.parametrize("cell", ["", "dün", "31 Aralık 14:20", "31.02.2025", "3 ay önce", "5", "2025", "1.2.3"])
def test_what_is_no_date(cell):
    assert days(cell) == [None]


def test_one_date_shows_the_order_of_the_whole_column():
    assert days("03/04/2025", "25/04/2025")[0] == days("04/03/2025", "04/25/2025")[0] == date(2025, 4, 3)
    assert days("03.04.2025") == days("04/03/2025", order="month-first") == [date(2025, 4, 3)]
    with pytest.raises(xlsenti.InputError, match="cannot be told apart in dates such as '03/04/2025'"):
        days("03/04/2025", "05/05/2025")
    with pytest.raises(xlsenti.InputError, match="'25/04/2025' has the day first but '04/26/2025' the month"):
        days("25/04/2025", "04/26/2025")


@settings(max_examples=20)
@given(st.dates(date(1990, 1, 1), date(2060, 1, 1)))
def test_periods_are_named_as_the_calendar_has_them(day):
    frame = {"date": [day], "text": ["iyi"]}
    expected = {"day": f"{day}", "week": f"{day:%G-W%V}", "month": f"{day:%Y-%m}", "year": f"{day:%Y}"}
    for period, name in (expected | {"quarter": f"{day.year}-Q{pd.Timestamp(day).quarter}"}).items():
        assert list(xlsenti.summarize(frame, period=period)["date"]) == [name]
    assert days(str((day - date(1899, 12, 30)) // timedelta(1))) == [day]
