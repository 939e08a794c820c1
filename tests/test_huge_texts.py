"""Texts far longer than any review, on which a step that took quadratic time would hold the suite for minutes."""

import unicodedata

import pytest

from xlsenti import SupervisedClassifier, classify
from xlsenti.models.model import with_added_words
from xlsenti.rules.classifier import load_rules
from xlsenti.text.language import composed
from xlsenti.translation import Profile, translate

FILLINGS = {
    "marks": "!" * 1_000_000,
    "spaces": " " * 300_000,
    "word": "ev" + "ler" * 33_333,
    "digits": "1" * 300_000,
    "accents": "a" + "\u0301\u0323" * 150_000,
    "apostrophes": "'" * 150_000,
    "sentences": "a." * 75_000,
    "emoji": "🪑" * 150_000,
}
WORDS = {"harika": 0.8, "berbat": -0.8}


@pytest.fixture(scope="module")
def model():
    texts = ["harika ürün", "çok harika", "harika oldu", "berbat ürün", "çok berbat", "berbat oldu"]
    return SupervisedClassifier(lexicon=WORDS).fit(texts, ["positive"] * 3 + ["negative"] * 3).model_


@pytest.fixture(scope="module")
def rules():
    return load_rules("tr", WORDS)


@pytest.mark.parametrize("name", FILLINGS)
def test_an_opinion_is_found_behind_anything(rules, model, name):
    text = f"{FILLINGS[name]} berbat"
    [verdict] = rules.judge([text], explain=True)
    assert verdict.prediction == "negative"
    assert [(part.start, part.end) for part in verdict.evidence] == [(len(text) - 6, len(text))]
    assert model.judge([text], binary=True)[0].prediction == "negative"
    assert rules.lookup([text[-20_000:].strip() + " x"]) == [None]


def test_a_review_of_a_megabyte(model):
    text = "Ürün çok harika, berbat değil ama. " * 30_000
    assert classify([text], lexicon=WORDS)[0].prediction == "positive"
    assert with_added_words(model, {"harika": -1}).judge([text[:100_000]])[0].prediction == "negative"


def test_the_gloss_keeps_what_it_cannot_translate(tmp_path):
    (tmp_path / "own.tsv").write_text("good\tiyi\nice cream\tdondurma\n", encoding="utf-8")
    texts = ["ice cream " * 20_000, "good " + FILLINGS["emoji"]]
    phrases, emoji = translate(texts, "en", "tr", dictionaries=(tmp_path / "own.tsv",))
    assert phrases.split() == ["dondurma"] * 20_000
    assert emoji.replace(" ", "") == "iyi" + FILLINGS["emoji"]


def test_an_engine_gets_pieces_that_join_to_the_whole(tmp_path, monkeypatch):
    class Upper:
        profile = Profile(name="upper", text_characters=2000)

        def translate(self, texts):
            assert max(map(len, texts)) <= 2000
            return [text.upper() for text in texts]

    monkeypatch.setenv("XLSENTI_CACHE_DIR", str(tmp_path))
    texts = [f"good {filling[:50_000]} bad" for filling in FILLINGS.values()]
    for made, text in zip(translate(texts, "en", "tr", Upper()), texts, strict=True):
        assert made.replace(" ", "") == text.upper().replace(" ", "")


def test_composing_a_pile_of_accents_loses_none():
    text = f"gu\u0308zel {FILLINGS['accents']} c\u0327ok"
    made = composed(text)
    assert (made[:5], made[-3:], len(made)) == ("güzel", "çok", len(text) - 2)
    assert composed("s\u0327 " * 1000) == unicodedata.normalize("NFC", "s\u0327 " * 1000)
