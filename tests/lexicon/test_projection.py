"""DICT, MT and combined MT."""

from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.lexicon.engines import Scripted, lexicon, machine, scores
from xlsenti import InputError, XlsentiError
from xlsenti.corpus import ReadOptions
from xlsenti.evaluation.study import Protocol, evaluate_file
from xlsenti.lexicon.projection import translate_lexicon
from xlsenti.lexicon.sentiwordnet import compile_lexicon
from xlsenti.rules.classifier import Rules
from xlsenti.translation import Budget
from xlsenti.translation.dictionary import Dictionary, Pair

FREEDICT = Path("/usr/share/dictd/freedict-eng-tur.index")
WORDS = lexicon({"good": 0.8, "fine": 0.4, "bad": -0.8, "maleficent": -0.75})
REPLIES = {"good": "İyi", "fine": "iyi.", "bad": "kötü"}


def dictionary(*rows, name="words.tsv"):
    return Dictionary((Pair(*row.split("=")) for row in rows), name)


@pytest.fixture(scope="module")
def weighted():
    return compile_lexicon("weighted")


def test_duplicates_are_averaged_and_zeros_dropped():
    made = translate_lexicon(WORDS, "tr", [dictionary("good=iyi", "fine=iyi", "good=fena", "bad=fena", "bad=kötü")])
    assert scores(made) == {"iyi": 0.6, "kötü": -0.8}
    assert (made["iyi"].origin, made["iyi"].source) == ("fine; good", "lexicon via words.tsv")
    assert made.notes["stages"] == (
        "words.tsv: 3 added, 2 merged, 1 dropped (1 not translated); "
        "averaging: 0 added, 0 merged, 1 dropped (1 cancelled out)"
    )


@settings(max_examples=30)
@given(st.lists(st.tuples(st.sampled_from(list(WORDS)), st.sampled_from(["iyi", "hoş", "kötü"])), min_size=1))
def test_a_score_is_the_mean_of_its_origins(rows):
    made = translate_lexicon(WORDS, "tr", [Dictionary([Pair("fine", "ince"), *(Pair(*row) for row in rows)])])
    for term, entry in made.items():
        origins = {word for word, other in rows if other == term} or {"fine"}
        assert entry.origin == "; ".join(sorted(origins))
        assert entry.score == pytest.approx(sum(WORDS[word].score for word in origins) / len(origins))


def test_any_source_language():
    made = translate_lexicon(lexicon({"gut": 0.5}, "de"), "tr", [dictionary("gut=iyi", "haus=ev")])
    assert scores(made) == {"iyi": 0.5}


def test_the_shipped_dictionary_is_the_default():
    assert translate_lexicon(WORDS)["kötü"].score < 0


def test_a_dictionary_of_a_few_words_is_enough(weighted):
    assert set(translate_lexicon(weighted, "tr", [dictionary("good=iyi", "table=masa", "zzz=uyku")])) >= {"iyi"}


def test_a_lexicon_of_a_few_words_is_enough():
    rows = [f"word{number}=söz" for number in range(5000)]
    assert scores(translate_lexicon(WORDS, "tr", [dictionary("good=iyi", *rows)])) == {"iyi": 0.8}


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        (["iyi=good", "kötü=bad"], "words.tsv: it runs in the wrong direction"),
        (["ideal=ideal", "iyi=good", "kötü=bad", "hoş=nice"], "wrong direction"),
        (["gut=iyi"], "matches almost nothing: 0 of its 1 headwords"),
        (["bad=banyo", *(f"wort{number}=söz" for number in range(300))], "matches almost nothing: 1 of its 301"),
    ],
)
def test_a_dictionary_that_does_not_fit(weighted, rows, message):
    with pytest.raises(InputError, match=message):
        translate_lexicon(weighted, "tr", [dictionary(*rows)])


def test_an_engines_words_are_tidied_and_filtered():
    made = translate_lexicon(WORDS, "tr", machine=machine(REPLIES))
    assert scores(made) == {"iyi": 0.6, "kötü": -0.8}
    assert "engine1: 2 added, 1 merged, 1 dropped (1 not in 'tr')" in made.notes["stages"]
    assert "maleficent" in translate_lexicon(WORDS, "tr", machine=machine(REPLIES, filtered=False))


def test_combined_engines_count_alike():
    made = translate_lexicon(WORDS, "tr", machine=machine(REPLIES, {"good": "iyi", "maleficent": "zararlı"}))
    assert scores(made) == {"iyi": 0.7, "kötü": -0.8, "zararlı": -0.75}
    assert made["iyi"].source == "lexicon via engine1; lexicon via engine2"


@pytest.mark.parametrize(
    ("word", "reply", "term"),
    [
        ("awful", "Berbat Berbat", "berbat"),
        ("awful", "berbat, berbat, berbat, berbat, berbat, berbat", "berbat"),
        ("terribly", "Berbat Berbat", "berbat"),
        ("awful", "çok kötü çok kötü", "çok kötü"),
        ("slow", "yavaş yavaş", "yavaş yavaş"),
        ("slowly", "Yavaş yavaş yavaş", "yavaş yavaş"),
        ("calmly", "sakin sakin", "sakin sakin"),
        ("boring", '"SIKICI!"', "sıkıcı"),
        ("ideal", "ideal", "ideal"),
    ],
)
def test_replies(word, reply, term):
    assert list(translate_lexicon(lexicon({word: 0.5}), "tr", machine=machine({word: reply}))) == [term]


def test_rare_terms_that_come_back_unchanged_raise_no_doubt_of_their_language(caplog):
    words = lexicon(dict.fromkeys([*REPLIES, *(f"q{'z' * length}" for length in range(1, 15))], 0.5))
    assert list(translate_lexicon(words, "tr", machine=machine(REPLIES))) == ["iyi", "kötü"]
    assert "unchanged" not in caplog.text


def test_an_explanation_is_no_translation():
    replies = {"good": "iyi", "bad": "Bu sözcük için uygun bir karşılık bulamadım."}
    assert list(translate_lexicon(WORDS, "tr", machine=machine(replies))) == ["iyi"]


def test_a_language_without_a_list_loses_only_what_is_untranslated():
    made = translate_lexicon(WORDS, "az", machine=machine({"good": "yaxşı", "bad": "pis", "fine": "good"}, to="az"))
    assert list(made) == ["pis", "yaxşı"]


@pytest.mark.parametrize("reply", [str, str.upper, lambda text: f"{text} {text}"])
def test_an_engine_that_echoes_is_an_error(reply):
    words = "good bad nice awful ideal normal lovely poor great dull fine".split()  # noqa: SIM905
    with pytest.raises(XlsentiError, match="gave the terms back untranslated"):
        translate_lexicon(lexicon(dict.fromkeys(words, 0.5)), "tr", machine=machine(reply))


def test_an_engine_that_gives_one_answer_to_everything_is_an_error():
    words = lexicon({f"good{number}": 0.5 for number in range(30)})
    with pytest.raises(XlsentiError, match="the same for many different texts"):
        translate_lexicon(words, "tr", machine=machine(lambda text: "hata"))


def test_an_engine_that_fails_is_an_error_even_beside_a_dictionary():
    with pytest.raises(XlsentiError, match=r"4 of 4 texts remain untranslated.*quota is spent"):
        translate_lexicon(WORDS, "tr", [dictionary("good=iyi")], machine(Scripted(REPLIES, quota=0)))


def test_a_lexicon_with_nothing_to_translate_is_an_error():
    with pytest.raises(InputError, match="no term has a translation"):
        translate_lexicon(lexicon({":)": 0.5, "table": 0}), "tr", machine=machine(REPLIES))


def test_a_small_quota_goes_to_the_useful_words_and_a_rerun_resumes(tmp_path, monkeypatch):
    monkeypatch.setenv("XLSENTI_CACHE_DIR", str(tmp_path))
    first, second = Scripted(REPLIES, quota=2), Scripted(REPLIES)
    made = translate_lexicon(WORDS, "tr", machine=machine(first, cache=True))
    assert scores(made) == {"iyi": 0.8, "kötü": -0.8}
    assert "2 not translated" in made.notes["stages"]
    assert translate_lexicon(WORDS, "tr", machine=machine(second, cache=True))["iyi"].score == pytest.approx(0.6)
    assert (first.sent, second.sent) == (["good", "bad"], ["fine", "maleficent"])


def test_a_budget_that_the_first_engine_spends_is_no_failure_of_the_second():
    assert list(translate_lexicon(WORDS, "tr", machine=machine(REPLIES, REPLIES, budget=Budget(7)))) == ["iyi", "kötü"]


def test_dict_is_the_thesis(weighted, data_dir):
    made = translate_lexicon(weighted, "tr", [data_dir / "evaluation-only" / "en-tr-dictionary.tsv"])
    counts = [sum(sign * entry.score > 0 for entry in made.entries) for sign in (1, -1)]
    assert counts == pytest.approx([12_231, 13_455], rel=0.03)
    corpus = data_dir / "corpora" / "tr_products.csv"
    assert (
        0.57 <= evaluate_file(corpus, Rules(made, rules="none"), ReadOptions(), Protocol(binary=True)).accuracy <= 0.63
    )


@pytest.mark.skipif(not FREEDICT.exists(), reason="dict-freedict-eng-tur is not installed")
def test_freedict(weighted):
    made = translate_lexicon(weighted, "tr", [FREEDICT])
    assert len(made) > 10_000
    assert made["berbat"].score < 0 < made["mükemmel"].score
