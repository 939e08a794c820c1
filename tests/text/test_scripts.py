"""Text in any script: word boundaries, punctuation, marks, affixes, and the languages that have lists."""

import csv
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from xlsenti import classify
from xlsenti.text import Analyser, Language
from xlsenti.text.features import NgramReader
from xlsenti.text.tokens import Tokens

LISTS = Path(__file__).parents[2] / "lexicons"
with Path(__file__).with_name("sentences.tsv").open(encoding="utf-8") as stream:
    SENTENCES = list(csv.DictReader(stream, delimiter="\t"))
    """A model wrote and labelled these."""
LISTED = sorted({row["language"] for row in SENTENCES})
UNSPACED = st.lists(st.text("不好很吃的ないデバグーดีไม่มากำa1#。 ", max_size=12), min_size=1, max_size=5)


def score(text, lang, lexicon):
    return classify([text], lang, lexicon=lexicon)[0].score


def words(text, terms, lang="qaa"):
    return [word.spelling for word in Analyser.of(Language(lang), terms).read([text])[0]]


@pytest.mark.parametrize("lang", LISTED)
def test_sentences_with_negation_and_inflection(lang):
    labels = {row["text"]: row["label"] for row in SENTENCES if row["language"] == lang}
    verdicts = classify(list(labels), lang, lexicon=LISTS / lang / "opinions.tsv")
    assert {text: verdict.prediction for text, verdict in zip(labels, verdicts, strict=True)} == labels


@pytest.mark.parametrize("lang", LISTED)
def test_a_list_has_1500_polar_terms(lang):
    rows = [line.split("\t") for line in (LISTS / lang / "opinions.tsv").read_text(encoding="utf-8").splitlines()[1:]]
    assert len({term for term, _ in rows}) == len(rows)
    assert sum(float(value) != 0 for _, value in rows) >= 1500


@pytest.mark.parametrize(
    ("lang", "term", "typed"),
    [
        ("uz", "yolgʻonchi", "yolg'onchi"),
        ("uz", "yolgʻonchi", "yolgonchi"),
        ("uz", "yolgʻonchi", "Ёлғончи"),
        ("uz", "sogʻ", "sog'"),
        ("he", "נִפְלָא", "נפלא"),
        ("he", "נפלא", "נִפְלָא"),
        ("hi", "खराब", "ख़राब"),
        ("hi", "ख़राब", "खराब"),
        ("ar", "جميل", "والجَمِيـــل"),
        *(("fa", f"خوش{one}برش", f"خوش{other}برش") for one in (" ", "\u200c") for other in (" ", "\u200c", "")),
        ("fa", "خوشبرش", "خوش\u200cبرش"),
        ("zh", "满意", "我很滿意"),
        ("yo", "ìfẹ́", "ife"),
        ("yo", "ìfẹ́", "ifẹ"),
        ("ha", "ƙarya", "karya"),
        ("am", "ችግር", "የችግሮች"),
        ("sw", "kupenda", "tunakipenda"),
        ("es", "hermoso", "hermosaaaa"),
        ("id", "sia-sia", "sia sia"),
        ("qaa", "muy bien", "#muybien"),
        ("qaa", "muy bien", "#muy_bien"),
        ("qaa", "ཡག་པོ་", "འདི་ཡག་པོ།"),
        ("qaa", "훌륭하다", "훌륭해요"),
        ("qaa", "ល្អ", "ម្ហូបនេះល្អណាស់"),
        ("qaa", "ດີ", "ອາຫານດີຫຼາຍ"),
        ("qaa", "ကောင်း", "အရမ်းကောင်းတယ်"),
    ],
)
def test_a_term_is_found_as_people_type_it(lang, term, typed):
    assert score(typed, lang, {term: 0.7}) > 0.3


@pytest.mark.parametrize(
    ("lang", "term", "typed"),
    [
        ("vi", "đẹp", "dẹp"),
        ("vi", "hoảng", "khoảng"),
        ("yo", "ọkọ̀", "ọkọ́"),
        ("ha", "kasa", "ƙasa"),
        ("qaa", "ano", "año"),
        ("es", "saludable", "salud"),
        ("ja", "バグ", "デバグ"),
        ("th", "ด", "ดี"),
        ("id", "-.-", "Sudah."),
        ("tr", "*_*", "**"),
        ("tr", "o_o", "o o"),
    ],
)
def test_another_word_is_not_the_term(lang, term, typed):
    assert score(typed, lang, {term: 0.7}) == 0


@pytest.mark.parametrize("typed", ["ndakunda", "kunde", "kundayo"])
def test_an_unlisted_affix_on_a_short_stem_counts_half(typed):
    assert score(typed, "qaa", {"kunda": 0.8}) == score("kunda", "qaa", {"kunda": 0.4})


def test_a_negative_prefix_reaches_over_unlisted_ones():
    analyser = Analyser.of(Language("qaa", {"negative_prefixes": ["nti"], "infinitive_prefixes": ["gu"]}), ["gukunda"])
    assert [word.bases["gukunda"] for word in analyser.read(["barakunda ntibakunda"])[0]] == [False, True]


def test_a_neutral_word_with_the_same_stem_does_not_hide_a_terms_forms():
    lexicon = {"querer": 0, "querido": 0.7}
    assert score("querida", "es", lexicon) > 0 == score("quererte", "es", lexicon)


def test_a_listed_suffix_does_not_negate():
    assert score("ajoyibsizlar", "uz", {"ajoyib": 0.7}) > 0 > score("foydasiz", "uz", {"foyda": 0.7})


@pytest.mark.parametrize(
    ("lang", "text", "mark", "plain"),
    [
        ("ar", "لا{} جميل", "،", ","),
        ("ar", "جميل{}", "؟", "?"),
        ("zh", "不{}好", "，", ","),
        ("zh", "不{}好", "。", "."),
        ("hi", "अच्छा{} नहीं", "।", "."),
        ("am", "ጥሩ{} አይደለም", "፡፡", "."),
    ],
)
def test_each_scripts_punctuation(lang, text, mark, plain):
    lexicon = {"جميل": 0.7, "好": 0.7, "अच्छा": 0.7, "ጥሩ": 0.7}
    marked, ascii_marked, unmarked = (score(text.format(stop), lang, lexicon) for stop in (mark, plain, ""))
    assert marked == ascii_marked != unmarked


def test_a_word_gives_way_to_two_that_reach_further():
    assert words("不便宜", ["不", "不便", "便宜"]) == ["不", "便宜"]
    assert words("很不便", ["不", "不便", "便宜"]) == ["很", "不便"]


@given(UNSPACED, st.lists(st.text("不好吃ないดีไม่", min_size=1, max_size=3), min_size=1))
def test_cutting_keeps_every_letter_and_ignores_the_other_texts(texts, terms):
    analyser = Analyser.of(Language("qaa"), terms)
    assert analyser.read(texts) == [analyser.read([text])[0] for text in texts]
    letters = "".join(filter(str.isalpha, texts[0].replace("ำ", "")))
    assert "".join(word.spelling for word in analyser.read([letters])[0]) == letters


def test_models_learn_characters_and_their_pairs():
    tokens = Tokens(["ok 很好吃", "ไม่ดี"])
    ngrams = NgramReader(Language("qaa")).read(tokens)
    spans = zip(ngrams.row, *ngrams.characters(tokens), strict=True)
    found = [tokens[row][start:end] for row, start, end in spans]
    assert found == ["ok", "很", "好", "吃", "ไม่", "ดี", "ok 很", "很好", "好吃", "ไม่ดี"]


def test_a_model_of_format_1_keeps_its_features():
    ngrams = NgramReader(Language("zh", {"inherit": False})).read(["很好吃，"])
    assert [ngrams.name(term) for term in ngrams.term] == ["很好吃", "，", "很好吃 ，"]


def test_models_learn_both_alphabets_as_one():
    ngrams = NgramReader(Language("uz")).read(["yaxshi", "яхши"])
    assert len(set(ngrams.term)) == 1
