"""Words, pairs and runs of letters as features."""

import pickle
from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

from xlsenti.errors import InputError
from xlsenti.text import get_language
from xlsenti.text.features import FeatureSettings, NgramReader, letter_runs, word_lists

TURKISH, ENGLISH = get_language("tr"), get_language("en")
texts = st.lists(st.text("abçIİ .,\n\0😀'", max_size=20), max_size=5)


def terms(text, language=ENGLISH, **settings):
    ngrams = NgramReader(language, FeatureSettings(**settings)).read([text])
    return [ngrams.name(term) for term in ngrams.term]


@pytest.mark.parametrize(
    ("text", "settings", "expected"),
    [
        ("Good FILM", {}, ["good", "film", "good film"]),
        ("sooooo good!!!", {"bigrams": False}, ["soo", "good", "!"]),
        ("It doesn't work", {"form": "token", "bigrams": False}, ["it", "does", "not", "work"]),
        ("running ponies", {"form": "stem", "bigrams": False}, ["run", "poni"]),
        ("running ponies were", {"form": "lemma", "bigrams": False}, ["run", "pony", "be"]),
        ("10 or 4.5", {"replace_numbers": True, "bigrams": False}, ["0", "or", "0"]),
        (
            "the film should end",
            {"stop_words": word_lists(ENGLISH).stop_words, "bigrams": False},
            ["film", "should", "end"],
        ),
    ],
)
def test_settings(text, settings, expected):
    assert terms(text, **settings) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("not one two three four five", "not ¬one ¬two ¬three ¬four five"),
        ("never good, fine", "never ¬good , fine"),
        ("isn't good but fine", "is not ¬good but fine"),
        ("good", "good"),
    ],
)
def test_negation_tags_four_words_up_to_a_stop(text, expected):
    assert terms(text, form="token", bigrams=False, negators=word_lists(ENGLISH).negators) == expected.split()


def test_turkish_spellings_and_lemmas():
    assert terms("ÇOK SIKICI", TURKISH) == terms("cok sikici", TURKISH)
    assert terms("kitaplardan", TURKISH, form="lemma") == ["kitap"]


def test_bad_settings_are_refused():
    with pytest.raises(InputError, match="word form"):
        FeatureSettings("root")
    with pytest.raises(InputError, match="no stemmer"):
        NgramReader(get_language("sw"), FeatureSettings("stem"))


@given(texts)
def test_a_text_has_the_same_keys_alone_and_among_others(listed):
    reader = pickle.loads(pickle.dumps(NgramReader(TURKISH, FeatureSettings(negators=("a",)))))
    together = reader.read(listed)
    for row, text in enumerate(listed):
        alone = reader.read([text])
        assert Counter(together.keys[together.term[together.row == row]]) == Counter(alone.keys[alone.term])
        assert alone.lengths[0] == len(alone.token)


@given(st.lists(st.text("abı", max_size=7), max_size=6))
def test_runs_of_letters_have_one_key_each(words):
    runs = [
        (number, f" {word} "[start : start + length])
        for length in (3, 4, 5)
        for number, word in enumerate(words)
        for start in range(len(word) + 3 - length)
    ]
    owners, keys = letter_runs(words)
    assert owners.tolist() == [number for number, _ in runs]
    assert len(set(zip(keys, (run for _, run in runs), strict=True))) == len(set(keys)) == len({r for _, r in runs})
