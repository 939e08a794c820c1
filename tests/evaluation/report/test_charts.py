from string import Formatter
from xml.etree import ElementTree

from hypothesis import given
from hypothesis import strategies as st

from xlsenti.evaluation.report.charts import Labels, bar_chart, line_chart, ticks
from xlsenti.evaluation.report.excerpts import Mark, excerpt, window
from xlsenti.evaluation.report.page import WORDING, Wording


def test_a_line_chart_is_a_file_whose_lines_differ_without_colour():
    chart = ElementTree.fromstring(line_chart({"a <b>": [(0, 1), (5, 2)], "ş & ğ": [(0, 2)]}, Labels("Curve")))
    assert len({group.get("stroke-dasharray") for group in chart.findall("{*}g")}) == 2
    assert {"a <b>", "ş & ğ"} <= {text.text for text in chart.findall("{*}text")}


@given(st.lists(st.integers(-1000, 10**6), max_size=30))
def test_a_bar_chart_has_a_bar_for_each_value(values):
    chart = ElementTree.fromstring(bar_chart({f"<{i}>": value for i, value in enumerate(values)}, Labels("Bars")))
    assert len(chart.findall("{*}path/{*}title")) == len(values)


@given(st.lists(st.floats(-1e6, 1e6), min_size=1))
def test_a_few_ticks_enclose_the_values(values):
    marks = ticks(values)
    assert 2 <= len(marks) <= 8
    assert marks[0] - 1e-3 <= min(values) <= max(values) <= marks[-1] + 1e-3


def test_every_language_has_every_phrase_with_the_same_blanks():
    english, *others = (
        {
            key: {part[1] for part in Formatter().parse(phrase)} - {None}
            for key, phrase in phrases.items()
            if not key.startswith("category ")
        }
        for phrases in WORDING.values()
    )
    assert others == [english] * len(others)


def test_numbers_are_written_as_the_reader_writes_them():
    assert [Wording("en").number(1234567.5), Wording("en").percent(1, 8)] == ["1,234,567.5", "12.5%"]
    assert [Wording("tr").number(1234567.5), Wording("tr").percent(1, 8)] == ["1.234.567,5", "%12,5"]


@given(st.text("ab ş.\n", max_size=60), st.lists(st.tuples(st.integers(0, 60), st.integers(0, 60))))
def test_marks_neither_lose_nor_repeat_text(text, places):
    pieces = excerpt(text, [Mark(*place, "topic") for place in places], 0, len(text))
    assert "".join(piece.text for piece in pieces) == text


@given(st.text("ab .", min_size=1, max_size=80), st.data())
def test_a_window_is_short_and_keeps_its_middle(text, data):
    start = data.draw(st.integers(0, len(text) - 1))
    first, last = window(text, start, start + 1, 20)
    assert first <= start < last <= first + 20
