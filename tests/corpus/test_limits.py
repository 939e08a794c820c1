"""Files past the limits are refused before they are loaded. The limits are lowered, to keep the files small."""

import gzip
import json
import zipfile

import openpyxl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from xlsenti import InputError, read_corpus, read_lexicon
from xlsenti.corpus import limits, open_table
from xlsenti.text import get_language
from xlsenti.translation.dictionary import read_dictionary

EN, TR = get_language("en"), get_language("tr")


def workbook(path, rows, shared=""):
    """A workbook whose sheet and shared texts are this XML."""
    book = openpyxl.Workbook()
    book.save(path)
    with zipfile.ZipFile(path) as archive:
        parts = {name: archive.read(name) for name in archive.namelist()}
    parts["xl/worksheets/sheet1.xml"] = f"<worksheet><sheetData>{rows}</sheetData></worksheet>"
    parts["xl/sharedStrings.xml"] = f"<sst><si><t>{shared}</t></si></sst>"
    with zipfile.ZipFile(path, "w") as archive:
        for name, content in parts.items():
            archive.writestr(name, content)
    return path


@pytest.mark.parametrize(
    "far", ["<row r='9999'><c r='XFD9999'><v>1</v></c></row>", '<row r="999999">' + "<c><v>1</v></c>" * 50 + "</row>"]
)
def test_a_far_cell_however_it_is_placed(tmp_path, far):
    with pytest.raises(InputError, match="spans more than"):
        read_corpus(workbook(tmp_path / "in.xlsx", f"<row><c><v>1</v></c></row>{far}"))


def test_a_far_cell_that_only_has_a_style_does_not_count(tmp_path):
    rows = '<row r="1"><c r="A1" t="s"><v>0</v></c></row><row r="999999"><c r="XFD999999" s="0"/></row>'
    assert read_corpus(workbook(tmp_path / "in.xlsx", rows, "hoş")).texts == ["hoş"]


def test_a_shared_text_counts_each_time_it_is_used(tmp_path, monkeypatch):
    path = workbook(tmp_path / "in.xlsx", '<row><c t="s"><v>0</v></c></row>' * 200, "hoş " * 1000)
    assert len(read_corpus(path).texts) == 200
    monkeypatch.setattr(limits, "UNPACKED_BYTES", 100_000)
    with pytest.raises(InputError, match="unpacks to more"):
        read_corpus(path)


@pytest.mark.parametrize(
    ("limit", "message"), [("UNPACKED_BYTES", "unpacks to"), ("ROW_CHARACTERS", "row 1: .*longer")]
)
def test_parquet(tmp_path, monkeypatch, limit, message):
    pq.write_table(pa.table({"text": ["hoş " * 50_000]}), tmp_path / "in.parquet", compression="zstd")
    monkeypatch.setattr(limits, limit, 100_000)
    with pytest.raises(InputError, match=message):
        read_corpus(tmp_path / "in.parquet")


@pytest.mark.parametrize(
    ("limit", "name", "content", "message"),
    [
        ("ROW_CHARACTERS", "in.review", "<review>\n<text>\n" + "hoş\n" * 200, "row 1: .*longer"),
        ("ROW_CHARACTERS", "in.json", json.dumps(["hoş", "hoş " * 200]), "row 2: .*longer"),
        ("COLUMNS", "in.review", "".join(f"<review>\n<a{i}>\n</a{i}>\n</review>\n" for i in range(200)), "columns"),
        ("COLUMNS", "in.csv", '"text",' * 200 + "\nhoş\n", "columns"),
        ("JSON_VALUES", "in.jsonl", json.dumps({"text": "hoş", "more": [{}] * 200}), "row 1: .*flatten"),
    ],
    ids=lambda value: value[:15],
)
def test_rows(save, monkeypatch, limit, name, content, message):
    monkeypatch.setattr(limits, limit, 100)
    with pytest.raises(InputError, match=message):
        read_corpus(save(content, name))


def test_an_unclosed_quote_takes_no_more_than_the_longest_row(save, monkeypatch):
    monkeypatch.setattr(limits, "ROW_CHARACTERS", 100)
    assert read_corpus(save('text,label\n"açık,1\n' + "hoş,1\n" * 200)).texts == ['"açık'] + ["hoş"] * 200


@settings(max_examples=40, suppress_health_check=HealthCheck)
@given(st.lists(st.text('a[]," \n', max_size=8), min_size=1, max_size=40), st.sampled_from([None, 2, 50]))
def test_a_json_array_streams(save, monkeypatch, texts, indent):
    monkeypatch.setattr(limits, "ROW_CHARACTERS", 30)
    assert read_corpus(save(json.dumps(texts, indent=indent), "in.json")).texts == texts


@pytest.mark.parametrize("content", ['["a" "b"]', '["a"', '["a"] ["b"]', '{"text": "a"} {"text": '])
def test_no_part_of_broken_json_is_passed_over(save, content):
    with pytest.raises(InputError, match="not valid JSON"):
        read_corpus(save(content, "in.json"))


def test_large_nested_cells_make_batches_small(save):
    with open_table(save((json.dumps({"more": ["a" * 1_000_000]}) + "\n") * 4, "in.jsonl")) as table:
        assert [len(batch.rows) for batch in table.batches()] == [2, 2]


def test_entries(save, monkeypatch):
    monkeypatch.setattr(limits, "ENTRIES", 3)
    assert len(read_lexicon(save("a\t1\nb\t1\nc\t1\n"), TR)) == 3
    with pytest.raises(InputError, match="more than 3 entries"):
        read_lexicon(save("a\t1\nb\t1\nc\t1\nd\t1\n"), TR)
    with pytest.raises(InputError, match="more than 3 entries"):
        read_dictionary(save("en\ttr\ngood, fine\tiyi, hoş\n"), EN, TR)


def test_packed_dictd(save, monkeypatch):
    monkeypatch.setattr(limits, "UNPACKED_BYTES", 100)
    save(gzip.compress(b"a" * 101), "a.dict.dz")
    with pytest.raises(InputError, match="unpacks to more"):
        read_dictionary(save("a\tA\tB\n", "a.index"), EN, TR)


@pytest.mark.parametrize(
    ("content", "message"),
    [("#" * 1_000_001, "longer than"), ("a = " + "[" * 5000, "TOML"), (f'code = "{"a" * 300}"', "not a language code")],
    ids=["long", "deep", "code"],
)
def test_language_files(save, content, message):
    with pytest.raises(InputError, match=message):
        get_language(file=save(content, "a.toml"))
