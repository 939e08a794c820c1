"""Rows in other languages among Turkish ones."""

import logging
import pickle

import pytest
from hypothesis import given
from hypothesis import strategies as st

from xlsenti import InputError, classify
from xlsenti.rules.classifier import load_rules
from xlsenti.rules.multilingual import MultilingualRules

ROWS = {
    "Ürün çok güzel, teşekkürler": ("tr", "positive"),
    "cok kotu bi urun almayin": ("tr", "negative"),
    "not good at all": ("en", "negative"),
    "Это ужасно": ("ru", "negative"),
    "Das Essen war leider nicht gut": ("de", "negative"),
    "الخدمة ممتازة جدا": ("ar", "positive"),
    "Huduma yenu ni mbaya sana": ("sw", "negative"),
    "Wannan fim din yana da kyau sosai": ("ha", "positive"),
    "这个手机质量很差": ("zh", "negative"),
    "😡": ("tr", "negative"),
}


def test_a_row_is_judged_in_its_own_language(caplog):
    caplog.set_level(logging.INFO)
    assert [verdict.prediction for verdict in classify(list(ROWS))] == [label for _, label in ROWS.values()]
    assert "7 rows were judged in another language" in caplog.text


@pytest.mark.parametrize("text", ["iPhone 15 Pro Max berbat", "ok", "süperrr", "tşk", "@john_smith harika #bestever"])
def test_in_doubt_a_row_is_turkish(text):
    assert classify([text], explain=True) == classify([text], "tr", explain=True)


def test_naming_turkish_forces_it():
    assert classify(["Это ужасно"], "tr")[0].prediction == "neutral"


def test_only_auto_adds_the_language(cli):
    rows = cli("classify", "--lang", "auto", "--text", *ROWS, "").rows
    assert [(row["language"], row["prediction"]) for row in rows] == [*ROWS.values(), ("", "")]
    assert list(cli("classify", "--text", *ROWS).rows[0]) == ["text", "prediction", "score"]


def test_auto_takes_no_lexicon():
    with pytest.raises(InputError, match="auto"):
        classify(["iyi"], "auto", lexicon={"iyi": 1})


@given(st.lists(st.sampled_from(list(ROWS)) | st.text(max_size=12), max_size=5), st.booleans())
def test_a_row_is_judged_alike_alone_and_among_others(texts, auto):
    rules = MultilingualRules(load_rules("tr"), auto)
    assert rules.judge(texts, explain=True) == [rules.judge([text], explain=True)[0] for text in texts]


def test_the_rules_can_be_sent_to_a_worker():
    rules = MultilingualRules(load_rules("tr"), auto=True)
    assert pickle.loads(pickle.dumps(rules)).judge(list(ROWS)) == rules.judge(list(ROWS))


@pytest.mark.parametrize("lang", [None, "auto"])
def test_added_words_apply_in_each_language_with_its_own_letter_case(lang):
    texts = ["Das Essen war schrecklich", "the service here was terrible", "oda ılık"]
    verdicts = classify(texts, lang, add_words={"schrecklich": 0.9, "TERRIBLE": 0.9, "ILIK": 0.9})
    assert [verdict.prediction for verdict in verdicts] == ["positive"] * 3
    assert [verdict.prediction for verdict in classify(texts[:2], lang)] == ["negative"] * 2
