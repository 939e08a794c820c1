"""Frequencies, and the filter that tells a language's words from strays."""

import pytest
import wordfreq

from xlsenti.lexicon import read_words
from xlsenti.text import get_language
from xlsenti.text.frequencies import WordFilter, frequencies


@pytest.fixture(scope="module")
def turkish():
    return WordFilter(get_language("tr"))


@pytest.mark.parametrize("term", ["güzel", "SIKICI", "zekâ", "beğenemediklerimizden", "hayal kırıklığı", "ideal"])
def test_turkish_words(turkish, term):
    assert turkish.accepts(term)


@pytest.mark.parametrize("term", ["maleficent", "the", "is", "john", "very güzel", "qwzx", "", "12", "a" * 5000])
def test_strays(turkish, term):
    assert not turkish.accepts(term)


def test_few_english_words_pass(turkish):
    assert sum(map(turkish.accepts, wordfreq.top_n_list("en", 2000))) < 0.05 * 2000


def test_most_turkish_words_pass(turkish, data_dir):
    words = read_words(data_dir / "evaluation-only" / "tr-frequency.txt", turkish.language)[:5000]
    assert sum(map(turkish.accepts, words)) > 0.85 * 5000


def test_a_language_with_a_list():
    words = ["schön", "großartig", "die", "enttäuschendere", "beautiful", "the", "qwzxk"]
    assert list(filter(WordFilter(get_language("de")).accepts, words)) == words[:4]


@pytest.mark.parametrize("code", ["az", "kk", "sw"])
def test_no_other_languages_list_stands_in(code):
    judge = WordFilter(get_language(code))
    assert (len(judge.frequencies), judge.is_informed) == (0, False)
    assert list(filter(judge.accepts, ["yaxşı", "beautiful"])) == ["yaxşı"]


def test_a_corpus_stands_in_for_a_list():
    judge = WordFilter(get_language("az"), ["Film çox yaxşıdır, bəyəndim.", "Pis deyil."])
    words = ["pis", "film", "yaxşı", "bəyənmək", "good", "хорошо", "schön"]
    assert list(filter(judge.accepts, words)) == words[:4]


def test_frequencies_of_texts():
    usage = frequencies(get_language("tr"), ["İyi, iyi, IŞIK 5 iyi!"])
    assert dict(usage) == {"iyi": 0.75, "ışık": 0.25}
    assert usage.zipf("iyi") > usage.zipf("IŞIK") > usage.zipf("iyi ışık") > usage.zipf("iyi film") == 0
