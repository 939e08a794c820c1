import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from hypothesis import given
from hypothesis import strategies as st

from xlsenti import InputError, read_corpus
from xlsenti.corpus import ReadOptions
from xlsenti.learning.sheets import read_sheets, text_keys

TEXTS = ["Kargo geç geldi", "Işık güzel", "masa", "Kargo geç geldi"]


def test_a_half_filled_sorted_sheet_with_turkish_labels(tmp_path):
    lines = "row;text;label;chance\n2;IŞIK  güzel ;Olumlu;0,5\n4;Kargo geç geldi;olumsuz;0,25\n3;masa;;0,5\n"
    (tmp_path / "sheet.csv").write_text(lines, encoding="cp1254")
    sheet = read_sheets([tmp_path / "sheet.csv"], ReadOptions(text_column="yorum"))
    assert sheet.documents.labels == ["positive", "negative"]
    assert sheet.weights == pytest.approx([2 / 3, 4 / 3])
    assert sheet.locate(text_keys(TEXTS)).tolist() == [1, 3]


def test_the_last_sheet_to_label_a_row_counts():
    first = {"row": [1, 3], "text": TEXTS[::2], "label": ["positive", "neutral"]}
    sheet = read_sheets([first, {"row": [1], "text": TEXTS[:1], "label": ["negative"]}], ReadOptions())
    assert dict(zip(sheet.rows.tolist(), sheet.documents.labels, strict=True)) == {1: "negative", 3: "neutral"}


@given(st.permutations(TEXTS))
def test_rows_are_found_in_a_corpus_that_was_sorted_since(texts):
    table = {"row": [1, 2, 4, 99], "text": [*TEXTS[:2], TEXTS[3], "başka"], "label": ["negative"] * 4}
    *places, missing = read_sheets([table], ReadOptions()).locate(text_keys(texts))
    assert ([texts[place] for place in places], len(set(places)), missing) == (table["text"][:3], 3, -1)


def test_a_chance_must_be_a_probability():
    with pytest.raises(InputError, match="row 2: the chance"):
        read_sheets([{"text": ["a", "b"], "label": ["positive"] * 2, "chance": [0.1, None]}], ReadOptions())


@pytest.mark.parametrize("frame", [dict, pd.DataFrame, pl.DataFrame, pa.table])
def test_a_data_frame_is_read_as_a_file_is(frame):
    found = read_corpus(frame({"id": [7, 8], "yorum": ["iyi", None], "puan": [5.0, np.nan]}))
    assert (found.texts, found.labels) == (["iyi", ""], ["positive", None])
