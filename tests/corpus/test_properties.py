import csv
from contextlib import suppress

import pytest
from hypothesis import HealthCheck, example, given, settings
from hypothesis import strategies as st

from xlsenti.corpus import read_corpus, write_table
from xlsenti.errors import InputError

quick = settings(max_examples=60, derandomize=True, deadline=None, database=None, suppress_health_check=HealthCheck)
texts = st.lists(st.text("aışİ😀 ,;|\t\r\n\"'=+-@#1", max_size=8), min_size=1, max_size=5)
pieces = [
    *"ab1 ,;\t\r\n\"'#{}[]:ş\0",
    *("text", "label", "iyi", '"text"', "# ", "<review>\n", "</review>\n", "<review_text>\n", "</review_text>\n"),
]


@pytest.mark.parametrize("name", ["out.csv", "out.tsv", "out.jsonl", "out.xlsx", "out.parquet"])
@quick
@given(texts)
@example(['Işığı çok iyi; "şık" duruyor', "'=1", "-1", "<r>a</r>", "_x000D_", "007", ""])
@example(["a\t1\nb\t2\nc", "a,1\nb,2\nc"])
def test_what_is_written_reads_back(tmp_path, name, texts):
    with write_table(tmp_path / name, ["text", "prediction"]) as writer:
        writer.write([text, "neutral"] for text in texts)
    assert read_corpus(tmp_path / name, labels="ignore").texts == texts


@quick
@given(texts, st.sampled_from(",;\t"))
def test_written_csv_is_standard(tmp_path, texts, delimiter):
    with write_table(tmp_path / "out.csv", ["text"], delimiter=delimiter, raw_cells=True) as writer:
        writer.write([text] for text in texts)
    with (tmp_path / "out.csv").open(encoding="utf-8-sig", newline="") as file:
        assert [text for (text,) in csv.reader(file, delimiter=delimiter, strict=True)] == ["text", *texts]


@pytest.mark.parametrize("name", ["in.csv", "in.txt", "in.jsonl", "in.review", "in.pos"])
@quick
@given(st.lists(st.sampled_from(pieces), max_size=40).map("".join) | st.binary(max_size=40))
def test_any_file_is_read_or_refused(save, name, content):
    with suppress(InputError):
        read_corpus(save(content, name))
