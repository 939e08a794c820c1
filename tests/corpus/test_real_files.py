from collections import Counter

import pytest

from xlsenti.corpus import ReadOptions, open_table, parse_label_map, read_corpus
from xlsenti.errors import InputError


@pytest.mark.parametrize(
    ("name", "start", "counts"),
    [
        ("shop_cp1254_tab_float_labels.csv", "Güzel ürün, kız çocukları", {"positive": 368, "negative": 77}),
        ("shop_no_header.csv", "güzel ürün", {"positive": 130, "negative": 3}),
        ("food.xlsx", "Siparisimi", {"positive": 1000, "negative": 1000, "neutral": 1000}),
        ("tr_polarity.pos", "gerçekten", {"positive": 100, "negative": 100}),
        ("kitchen", "Perfectly fits", {"positive": 60, "negative": 60}),
    ],
)
def test_corpora(data_dir, name, start, counts):
    documents = read_corpus(data_dir / "files" / name, labels="required")
    assert documents.texts[0].startswith(start)
    assert Counter(documents.labels) == counts


def test_0_1_2_needs_a_label_map(data_dir):
    path = data_dir / "files/shop_bom_semicolon_012.csv"
    with pytest.raises(InputError, match="`label_map=` 0=negative,1=positive,2=neutral"):
        read_corpus(path)
    documents = read_corpus(path, ReadOptions(label_map=parse_label_map("0=negative,1=positive,2=neutral")))
    assert set(documents.labels) == {"positive", "negative", "neutral"}


def test_the_first_broken_row_is_named(data_dir):
    with pytest.raises(InputError, match="row 103"):
        read_corpus(data_dir / "files/shop_cp1254_damaged.csv")


@pytest.mark.parametrize(
    ("name", "first", "count"),
    [
        ("SWNetTR++.csv", ["a vitamini", "-0,125", "-1"], 49_227),
        ("en-tr-dictionary-original.txt", ["A BALL OF WOOL", "YÜN YUMAĞI", "{N}"], 127_157),
    ],
)
def test_word_tables(data_dir, name, first, count):
    with open_table(data_dir / "evaluation-only" / name, lines=False) as table:
        rows = [row for batch in table.batches() for row in batch.rows]
    assert (rows[0], len(rows)) == (first, count)
