"""Judging a lexicon."""

import pytest

from tests.lexicon.engines import lexicon
from xlsenti import InputError
from xlsenti.evaluation.lexicons import Agreement, Coverage, Size, agreement, coverage, read_gold, size

WORDS = lexicon({"iyi": 0.8, "kötü": -0.8, "masa": 0.1, "ucuz": -0.2, "hoş": 0, "hayal kırıklığı": -0.7}, "tr")
GOLD = {"iyi": {"positive"}, "kötü": {"negative"}, "masa": {"neutral"}, "ucuz": {"positive"}, "hoş": {"positive"}}


def test_size():
    assert size(WORDS) == Size(entries=6, positive=2, negative=3, zero=1, phrases=1)


def test_coverage():
    assert coverage(WORDS, ["İyi", "kötüydü", "hoş", "ve"]) == Coverage(4, 0.25, 0.5)


def test_agreement():
    assert agreement(WORDS, GOLD) == Agreement(4, 2, 2, 2, 1, 1, 0.5, 2 / 3, 4, 0.5)


def test_nothing_in_common_is_no_precision():
    result = agreement(WORDS, {"good": {"positive"}})
    assert (result.listed, result.precision, result.recall) == (0, None, 0)


@pytest.mark.parametrize(
    "files",
    [
        {"x-positive.txt": '"İyi"\n"ucuz"\nhoş', "x-negative.txt": "; c\nkötü", "neutral.txt": "masa", "LICENSE": "a"},
        {"gold.tsv": "iyi\t5\nkötü\t-3\nmasa\t0\nucuz\t1\nhoş\t2\n"},
        {"gold.tsv": "1\tiyi\t5\n2\tkötü\t-3\n3\tmasa\t0\n4\tucuz\t1\n5\thoş\t2\n"},
        {"gold.csv": "0,5;iyi\n-0,3;kötü\n0;masa\n0,1;ucuz\n0,2;hoş\n"},
        {"gold.csv": "label,word\nolumlu,İYİ\nolumsuz,kötü\nnötr,masa\nolumlu,ucuz\nolumlu,hoş\n,ev\n"},
    ],
)
def test_gold_lists(tmp_path, files):
    for name, content in files.items():
        (tmp_path / name).write_text(content, encoding="utf-8")
    assert read_gold([tmp_path / next(iter(files)) if len(files) == 1 else tmp_path], WORDS.language) == GOLD


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("iyi\nkötü\n", "put positive or negative in its name"),
        ("term\tscore\niyi\t5\nkötü\t1\n", "no score is below 0"),
        (
            "term\tlabel\niyi\tpositive\nkötü\tmeh\n",
            "row 3: 'meh' is not a class; write positive, negative, neutral or",
        ),
        ("iyi,0,5\nkötü,-0,5\n", "both the decimal mark and the separator"),
    ],
)
def test_a_gold_list_that_is_not_clear(tmp_path, content, message):
    (tmp_path / "gold.tsv").write_text(content, encoding="utf-8")
    with pytest.raises(InputError, match=message):
        read_gold([tmp_path / "gold.tsv"], WORDS.language)
