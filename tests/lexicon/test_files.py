"""Lexicons and their files."""

import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.lexicon.engines import scores
from xlsenti import InputError, Lexicon, read_lexicon, write_lexicon
from xlsenti.lexicon import Entry, read_words, shipped_lexicon
from xlsenti.text import get_language

TURKISH = get_language("tr")
CELLS = st.sampled_from(["", "a", "a; b", 'say "no"', "=1+1", "x,y"])
ENTRIES = st.builds(
    Entry,
    st.text("aıİş =-+@'\"#,;1", min_size=1, max_size=6).filter(str.strip),
    st.integers(-1000, 1000).map(lambda n: n / 1000),
    *[CELLS] * 4,
    st.none() | st.integers(0, 100).map(lambda n: n / 100),
)


@pytest.fixture
def file(tmp_path):
    def write(content, name="words.tsv", encoding="utf-8"):
        (tmp_path / name).write_bytes(content.encode(encoding))
        return tmp_path / name

    return write


@given(st.lists(ENTRIES, min_size=1, max_size=6, unique_by=lambda e: " ".join(TURKISH.lower(e.term).split())))
def test_a_lexicon_comes_back_as_it_was_written(tmp_path_factory, entries):
    path = tmp_path_factory.getbasetemp() / "written.tsv"
    lexicon = Lexicon(entries, TURKISH, {"licence": "CC0"})
    write_lexicon(lexicon, path)
    read = read_lexicon(path, default="en")
    assert (read.entries, read.notes, read.language.code) == (lexicon.entries, lexicon.notes, "tr")


@given(st.lists(ENTRIES, max_size=8), st.randoms(use_true_random=False))
def test_the_order_of_rows_does_not_matter(entries, random):
    assert Lexicon(random.sample(entries, len(entries)), TURKISH).entries == Lexicon(entries, TURKISH).entries


def test_rows_of_one_term_are_averaged():
    entries = [Entry("İyi", 0.8, source="a", confidence=0.5), Entry("iyi", 0.4, source="b")]
    assert Lexicon(entries, TURKISH).entries == [Entry("iyi", pytest.approx(0.6), source="a; b", confidence=0.5)]


@pytest.mark.parametrize(
    ("content", "encoding"),
    [
        ("şık\t0.5\nkötü\t-1\n", "utf-8"),
        ("Kelime;Puan\r\nŞIK;0,5\r\n\r\nkötü;-1\r\n", "cp1254"),
        ("My words\n\nscore,term\n0.5,şık\n−1,kötü\n", "utf-8-sig"),
        ("# language: tr\nterm\tscore\nşık\t+.5\n# later\nkötü\t-1\n", "utf-16"),
    ],
)
def test_lists_as_people_save_them(file, content, encoding):
    assert scores(read_lexicon(file(content, encoding=encoding))) == {"şık": 0.5, "kötü": -1}


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("term\tscore\niyi\t0.5\nkötü\tçok\n", "words.tsv, row 3: the score of 'kötü' is 'çok'; each row needs"),
        ("term\tscore\niyi\t5\n", "from 5 to 5, .* from -1 to 1"),
        ("term\tscore\niyi\tnan\n", "row 2"),
        ("term\tscore\niyi\t0.5\n\t0.3\n", "row 3: there is no term"),
        ("term\tscore\tconfidence\niyi\t0.5\t80\n", "row 2: the confidence is '80'; give a number from 0 to 1"),
        ("iyi\nkötü\n", "needs two columns"),
        ("score\tpos\n0.5\tnoun\n", "no column 'term'"),
        ("term\tconfidence\niyi\t0.9\n", "no column 'score'"),
        ("term\tscore\n", "no terms"),
        ("# format: 2\nterm\tscore\niyi\t1\n", "upgrade xlsenti"),
        ("# language: de\nterm\tscore\ngut\t1\n", "is for 'de', not 'tr'"),
    ],
)
def test_a_broken_file_is_refused_with_its_row(file, content, message):
    with pytest.raises(InputError, match=message):
        read_lexicon(file(content), TURKISH)


def test_only_filled_columns_are_written(tmp_path):
    write_lexicon(Lexicon([Entry("iyi", 0.5, confidence=0.0)], TURKISH), tmp_path / "out.tsv")
    assert (tmp_path / "out.tsv").read_text("utf-8").splitlines()[2:] == ["term\tscore\tconfidence", "iyi\t0.5\t0"]


@pytest.mark.parametrize(
    "content",
    ["bir 90\nÇOK iyi 7\n", "word,count\nbir,90\nçok iyi,7\n", '; note\n"bir"\n\n"çok iyi"\n', "1\tbir\n2\tçok iyi"],
)
def test_word_lists(file, content):
    assert read_words(file(content), TURKISH) == ["bir", "çok iyi"]


def test_the_shipped_turkish_lexicon_is_the_lists_over_a_build():
    sources = {entry.source.split("/")[0] for entry in shipped_lexicon(TURKISH).entries}
    assert sources == {"model-labelled", "graph via en-tr-dictionary.tsv"}


def test_a_language_without_a_lexicon_is_told_how_to_make_one():
    with pytest.raises(InputError, match="lexicon build"):
        shipped_lexicon(get_language("qaa"))


def test_reading_lexicons_imports_nothing_heavy():
    code = "import sys, xlsenti.lexicon; print({'scipy', 'sklearn', 'wordfreq', 'zeyrek'} & set(sys.modules))"
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stdout == "set()\n"
