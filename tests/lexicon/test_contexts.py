"""Collocation, coordination and punctuation, on the thesis's own examples."""

import pytest

from tests.lexicon.engines import Scripted, lexicon, machine, scores
from xlsenti import InputError
from xlsenti.lexicon.contexts import CONTEXTS, collocates
from xlsenti.lexicon.machine import Machine
from xlsenti.lexicon.projection import translate_lexicon
from xlsenti.text import get_language

WOODED = lexicon({"wooded": 0.25})
EFFECT = lexicon({"effectual": 0.5, "influential": 0.375, "effective": 0.25, "take effect": 0.125})


def translated(words, replies, *contexts, **settings):
    return translate_lexicon(words, "tr", machine=machine(replies, contexts=contexts, **settings))


@pytest.mark.parametrize("texts", [None, ["Wooded areas, and wooded. Hills"]])
def test_wooded_areas(texts):
    replies = {"wooded": "ağaçlık", "wooded areas": "ormanlık alanları", "areas": "Alanları"}
    replies |= {"wooded area": "ormanlık alan", "area": "alan"}
    made = translated(WOODED, replies, "collocation", source_texts=texts)
    assert scores(made) == {"ağaçlık": 0.25, "ormanlık": 0.25}
    assert (made["ormanlık"].source, made["ormanlık"].origin) == ("lexicon via engine1 collocation", "wooded")


@pytest.mark.parametrize(
    ("reply", "new"),
    [
        ("ormanlık alanları", {"ormanlık"}),
        ("ormanlık ormanlık alan", {"ormanlık"}),
        ("sık ormanlık alan", {"sık ormanlık"}),
        ("çok sık ormanlık alan", set()),
        ("ormanlık bölge", set()),
        ("wooded alan", set()),
        ("alan", set()),
    ],
)
def test_what_is_left_of_a_collocation(reply, new):
    replies = {"wooded": "ağaçlık", "wooded area": reply, "area": "alan"}
    assert set(translated(WOODED, replies, "collocation", source_texts=["wooded area"])) == {"ağaçlık", *new}


@pytest.mark.parametrize(("texts", "kept"), [(None, {"iyi", "güzel"}), (["ulu ulu şen"], {"ulu", "şen"})])
def test_the_most_frequent_tenth_is_kept(texts, kept):
    words = "iyi güzel ulu şen ormanlık çalılık fundalık korulu gölgeli yapraklı dallı çamlı".split()  # noqa: SIM905
    following = {f"x{chr(97 + number)}": word for number, word in enumerate(words)}
    replies = {"wooded": "ağaçlık"} | dict.fromkeys(following, "yer")
    replies |= {f"wooded {other}": f"{word} yer" for other, word in following.items()}
    made = translated(WOODED, replies, "collocation", source_texts=list(replies), target_texts=texts)
    assert set(made) == {"ağaçlık", *kept}
    assert "10 too rare" in made.notes["stages"]


def test_at_most_twenty_collocates_by_frequency():
    texts = [f"good {'z' * length}" for length in range(1, 30) for _ in range(length)]
    assert collocates({"good"}, get_language("en"), texts) == {"good": ["z" * n for n in range(29, 9, -1)]}


def test_effectual_and_influential():
    replies = dict.fromkeys(EFFECT, "etkili") | {
        "influential and effectual": "nüfuzlu ve etkili",
        "effectual and influential": "etkili ve nüfuzlu",
        "effective and effectual": "etkili ve etkili",
        "effectual and effective": "etkili ve etkili",
        "effectual and take effect": "güçlü ve etkili olması",
    }
    made = translated(EFFECT, replies, "coordination")
    assert scores(made) == {"etkili": 0.3125, "nüfuzlu": 0.375, "güçlü": 0.5, "etkili olması": 0.125}


def test_the_engine_supplies_a_languages_conjunction():
    replies = {"good": "yaxşı", "fine": "yaxşı", "and": "və", "good and fine": "yaxşı və gözəl"}
    words = lexicon({"good": 0.8, "fine": 0.4})
    made = translate_lexicon(words, "az", machine=machine(replies, to="az", contexts=["coordination"]))
    assert scores(made) == {"yaxşı": 0.6, "gözəl": 0.4}


def test_a_full_stop_adds_terms_and_changes_none():
    replies = {"good": "iyi", "good.": "Güzel.", "fine": "ince", "fine.": "İyi."}
    made = translated(lexicon({"good": 0.8, "fine": 0.4}), replies, "punctuation")
    assert scores(made) == {"iyi": 0.8, "güzel": 0.8, "ince": 0.4}


@pytest.mark.parametrize("context", CONTEXTS)
@pytest.mark.parametrize("fault", ["echoes", "repeats", "fails"])
def test_a_faulty_engine_adds_nothing_in_context(context, fault):
    alone = {"good": "iyi", "nice": "iyi"}
    engine = Scripted(
        (lambda text: "İyi iyi iyi") if fault == "repeats" else alone, quota=2 if fault == "fails" else None
    )
    made = translated(lexicon({"good": 0.8, "nice": 0.4}), engine, context, source_texts=["good food, nice view"])
    assert list(made) == ["iyi"]
    assert f"engine1 {context}: 0 added" in made.notes["stages"]


def test_the_estimate_is_what_is_sent(tmp_path, monkeypatch):
    monkeypatch.setenv("XLSENTI_CACHE_DIR", str(tmp_path))
    translated(EFFECT, dict.fromkeys(EFFECT, "etkili"), cache=True)
    engine = Scripted({})
    route = machine(engine, cache=True, contexts=list(CONTEXTS))
    estimate = route.estimate(EFFECT, get_language("tr"))
    assert engine.sent == []
    translate_lexicon(EFFECT, "tr", machine=route)
    assert estimate.characters == sum(map(len, engine.sent)) > 0


@pytest.mark.parametrize(("context", "message"), [("collocation", "source_corpus="), ("coordination", "'and'")])
def test_a_context_that_cannot_work_fails_before_anything_is_sent(context, message):
    engine = Scripted({})
    with pytest.raises(InputError, match=message):
        translated(lexicon({"gut": 0.5}, "qaa"), engine, context)
    assert engine.sent == []


@pytest.mark.parametrize(("contexts", "message"), [(["rhyme"], "choose from"), (["punctuation"], "engine=")])
def test_bad_settings(contexts, message):
    with pytest.raises(InputError, match=message):
        Machine({}, contexts)
