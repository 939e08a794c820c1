import pickle
import unicodedata
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from xlsenti import InputError, classify
from xlsenti.rules import classifier
from xlsenti.rules.classifier import load_rules

CLASSES = {"+": "positive", "-": "negative", "0": "neutral"}
TURKISH = (Path(__file__).parent / "turkish_sentences.txt").read_text(encoding="utf-8").splitlines()
ENGLISH = [
    "+ Works great, no problems at all",
    "+ Not bad",
    "+ I couldn't be happier",
    "+ Expensive, but I love it",
    "- It isn't good",
    "- I don't like it",
    "- Looks nice but it stopped working",
    "- It could have been great",
    "- Neither useful nor reliable",
    "- I can no longer recommend this",
    "- I would not \nrecommend it",
    "- It isn&#39;t good",
    "0 Size:S Colour:(black)",
    "0 The box holds two cables and a knife.",
    "0 The train leaves at noon.",
]
SMALL = {"iyi": 0.6, "kötü": -0.6, "beğenmek": 0.7, "hayal kırıklığı": -0.8, "tavsiye etmek": 0.7, "iyi günler": 0}

WORDS = (
    "iyi KÖTÜ değil ama çok hiç ne beğenmedim tavsiye etmem hayal kırıklığı olsaydı çokgüzel ve yok . , ? :) 😡 masa"
)
PIECES = st.sampled_from([*WORDS.split(), "\n", "\0", "\ud800"]) | st.text(max_size=4)
TEXTS = st.builds(str.join, st.sampled_from([" ", " ", ""]), st.lists(PIECES, max_size=14))


def score(text, **options):
    return classify([text], **options)[0].score


def applied(text, **options):
    (verdict,) = classify([text], explain=True, **options)
    return [(part.text, [rule.name for rule in part.rules if rule.name != "complaint"]) for part in verdict.evidence]


@pytest.mark.parametrize(("lang", "line"), [*(("tr", line) for line in TURKISH), *(("en", line) for line in ENGLISH)])
def test_sentences(lang, line):
    assert classify([line[2:]], lang)[0].prediction == CLASSES[line[0]]


@pytest.mark.parametrize(
    "typed", ["ÇOK GÜZEL DEĞİL", "COK GUZEL DEGIL", "cok guzel degil", unicodedata.normalize("NFD", "çok güzel değil")]
)
def test_typing_does_not_change_the_score(typed):
    assert score(typed) == score("çok güzel değil")


def test_degrees_are_in_order():
    texts = ["hiç iyi değil", "iyi değil", "çok iyi değil", "masa", "biraz iyi", "iyi", "çok iyi"]
    scores = [score(text, lexicon=SMALL) for text in texts]
    assert scores == sorted(set(scores))


def test_each_use_of_a_word_is_judged_in_its_place():
    assert applied("ekran iyi, ses iyi değil", lexicon=SMALL) == [("iyi", []), ("iyi", ["negation-after"])]


def test_the_longest_term_uses_up_its_words():
    assert applied("iyi günler, tavsiye de etmem", lexicon=SMALL) == [("tavsiye de etmem", ["negative-affix"])]


def test_no_rule_or_phrase_reaches_over_a_sentence_end():
    assert applied("iyi. değil mi\nhayal\nkırıklığı", lexicon=SMALL)[0] == ("iyi", [])
    assert score("hayal. kırıklığı", lexicon=SMALL) == 0


def test_evidence_names_its_entry_rules_and_cues():
    (verdict,) = classify(["Ürün çok İYİ değil"], lexicon=SMALL, explain=True)
    (part,) = verdict.evidence
    assert (part.text, part.start, part.end, part.entry.term, part.entry.score) == ("İYİ", 9, 12, "iyi", 0.6)
    assert [(rule.name, rule.cue) for rule in part.rules[::2]] == [("intensifier", "çok"), ("negation-after", "değil")]
    total = 0.6 * np.prod([rule.factor for rule in part.rules])
    assert verdict.score == pytest.approx(total / np.hypot(total, 1), abs=1e-4)


def test_no_rules_is_a_plain_sum_of_surface_words():
    text = "İYİ değil, iyi iyi kötü; beğendim, kötüydü, hayal kırıklığı"
    assert score(text, lexicon=SMALL, rules="none") == pytest.approx(1.2 / np.hypot(1.2, 1), abs=1e-4)


def test_added_words_rescore_every_form():
    assert score("bayıldım") > 0 > score("bayıldım", add_words={"bayılmak": -0.5})
    assert score("çok ince") < 0 < score("çok ince", add_words={"ince": 0.6})
    assert score("berbattı", add_words={"BERBAT": 0}) == 0
    assert score("kötü", add_words={"kotu": 0.5}) > 0
    assert (
        score("zıpzıpladı", add_words={"zıpzıplamak": 0.8}) > 0 > score("zıpzıplamadı", add_words={"zıpzıplamak": 0.8})
    )


def test_a_verb_may_be_listed_by_its_stem():
    assert score("beğendim", lexicon={"beğen": 1}) > 0 > score("beğenmedim", lexicon={"beğen": 1})
    assert score("bozuldu", add_words={"bozul": 0}) == 0


def test_lookup_agrees_with_added_words():
    assert load_rules(add_words={"bayılmak": 0.4}).lookup(["bayıldım"])[0].entry.score == 0.4


def test_binary_calls_a_tie_positive():
    assert [verdict.prediction for verdict in classify(["masa", "kötü"], binary=True)] == ["positive", "negative"]


@pytest.mark.parametrize(
    "column", [list, np.array, pd.Series, lambda texts: pd.Series(texts, dtype="string"), pd.DataFrame]
)
def test_missing_texts_are_empty(column):
    verdicts = classify(column(["iyi", None, " ", "kötü"]), add_words={"nan": 1, "none": 1, "na": 1})
    assert [verdict.prediction for verdict in verdicts] == ["positive", None, None, "negative"]
    assert classify([float("nan")])[0].score is None


@pytest.mark.parametrize(
    "texts", ["iyi", b"iyi", None, [["iyi", "ürün"]], pd.DataFrame({"a": ["iyi"], "b": [1]}), np.array("harika")]
)
def test_what_is_not_a_column_of_texts_is_refused(texts):
    with pytest.raises(InputError, match=r"expected|which column"):
        classify(texts)


def test_a_language_with_no_shipped_lexicon_names_the_remedy():
    with pytest.raises(InputError, match="lexicon="):
        classify(["gut"], "qaa")


def test_batches_threads_and_pickling_change_nothing(monkeypatch):
    texts = [line[2:] for line in TURKISH]
    expected = classify(texts, explain=True)
    monkeypatch.setattr(classifier, "_BATCH_CHARACTERS", 200)
    rules = pickle.loads(pickle.dumps(load_rules()))
    with ThreadPoolExecutor(4) as pool:
        assert [verdict for (verdict,) in pool.map(lambda text: rules.judge([text], explain=True), texts)] == expected
    assert rules.judge(texts * 2, explain=True) == expected * 2


@given(st.lists(TEXTS, max_size=6), st.sampled_from(["tr", "en"]))
def test_a_text_is_judged_alike_alone_and_among_others(texts, lang):
    assert classify(texts, lang, explain=True) == [classify([text], lang, explain=True)[0] for text in texts]


@given(TEXTS)
def test_the_parts_are_in_the_text_and_add_up(text):
    (verdict,) = classify([text], explain=True)
    assert sum(part.contribution for part in verdict.evidence) == pytest.approx(verdict.score or 0, abs=1e-9)
    assert all(part.text and text[part.start : part.end] == part.text for part in verdict.evidence)
    assert verdict[:2] == classify([text])[0][:2]
    assert -1 <= (verdict.score or 0) <= 1


def test_rules_are_built_again_only_when_the_words_change(tmp_path):
    words, path = {"ince": 0.5}, tmp_path / "words.tsv"
    assert load_rules(add_words=words) is load_rules(add_words=dict(words))
    words["ince"] = -0.5
    assert load_rules(add_words=words).judge(["ince"])[0].prediction == "negative"
    for score, prediction in ((" 0.5", "positive"), ("-0.5", "negative")):
        path.write_text(f"term\tscore\nince\t{score}\n")
        assert load_rules("tr", path) is load_rules("tr", path)
        assert load_rules("tr", path).judge(["ince"])[0].prediction == prediction
