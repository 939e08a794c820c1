"""lexicon build."""

from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.lexicon.engines import Scripted, machine
from xlsenti import InputError, build_lexicon
from xlsenti.corpus import ReadOptions
from xlsenti.evaluation.lexicons import agreement, read_gold
from xlsenti.evaluation.study import Protocol, evaluate_file
from xlsenti.lexicon.graph import Graph, with_spelling
from xlsenti.lexicon.opinions import shipped_opinions
from xlsenti.lexicon.sentiwordnet import shipped_senses
from xlsenti.rules.classifier import load_rules
from xlsenti.translation import Budget
from xlsenti.translation.dictionary import Dictionary, Pair

GERMAN = Path(__file__).parents[2] / "lexicons" / "languages" / "de.toml"
PAIRS = [
    Pair(*row.split("="))
    for row in (
        *("excellent=əla", "superb=əla", "terrible=pis", "bad=pis", "table=masa", "to disappoint=məyus etmək"),
        *("nice=yer", "place=yer", "ground=yer", "earth=yer", "seat=yer", "location=yer", "floor=yer", "zero=0"),
    )
]


@pytest.fixture(scope="module")
def small():
    return build_lexicon("az", [Dictionary(PAIRS, "en-az.tsv")])


@pytest.fixture(scope="module")
def turkish(data_dir):
    return build_lexicon("tr", [data_dir / "evaluation-only" / "en-tr-dictionary.tsv"])


@pytest.fixture(scope="module")
def classifiers(turkish, data_dir):
    return load_rules(None, turkish), load_rules(None, data_dir / "evaluation-only" / "SWNetTR++.csv")


def accuracy(rules, corpus):
    return evaluate_file(
        corpus, rules, ReadOptions(language=rules.language.code), Protocol(binary=True)
    ).balanced_accuracy


def test_neutral_meanings_keep_a_word_out(small):
    words = {term: entry.score > 0 for term, entry in small.items() if entry.source != "emoji"}
    assert words == {"əla": True, "pis": False, "məyus etmək": False}


def test_an_entry_is_traced_and_has_a_confidence(small):
    entry = small["əla"]
    assert (entry.source, set(entry.origin.split("; "))) == ("graph via en-az.tsv", {"excellent", "superb"})
    assert "02343110-a" in entry.senses
    assert 0.5 <= small["məyus etmək"].confidence < entry.confidence < 1
    assert small[":)"].score > 0
    assert small.notes["stages"].startswith("en-az.tsv: 5 added, 8 merged, 1 dropped (1 with no letters); scoring:")


def test_the_order_of_a_dictionary_does_not_matter(small):
    assert build_lexicon("az", [Dictionary(reversed(PAIRS), "en-az.tsv")]).entries == small.entries


def test_a_higher_confidence_keeps_a_subset(small):
    least = sorted(entry.confidence for entry in small.entries if entry.source != "emoji")[-3]
    surer = build_lexicon("az", [Dictionary(PAIRS, "en-az.tsv")], min_confidence=least)
    assert surer.entries == [entry for entry in small.entries if entry.confidence >= least]


def test_a_link_to_a_synset_takes_that_sense():
    opinions = shipped_opinions()
    senses = [opinions.meaning("cool", sense.pos, sense.synset) for sense in shipped_senses()["cool"]]
    assert [meaning.synset for meaning in senses] == [sense.synset for sense in shipped_senses()["cool"]]
    assert len({meaning.score for meaning in senses}) > 5
    assert opinions.meaning("be disappointed") == opinions.meaning("disappointed")
    assert opinions.meaning("qqq").score == 0


@pytest.mark.parametrize(
    ("pairs", "message"),
    [
        ([Pair("yaxşı", "good"), Pair("pis", "bad")], "wrong direction"),
        ([Pair("schlecht", "pis")], "matches almost nothing"),
        ([Pair("table", "masa")], "only 0 of the translations"),
    ],
)
def test_a_dictionary_that_gives_nothing_is_an_error(pairs, message):
    with pytest.raises(InputError, match=message):
        build_lexicon("az", [Dictionary(pairs)])


def test_a_dictionary_of_another_language_is_an_error(data_dir):
    with pytest.raises(InputError, match="its language is 'tur', not 'de'"):
        build_lexicon("de", [data_dir / "open" / "wn-wikt-tur.tab"])


def test_an_engine_gets_the_useful_words_first():
    engine = Scripted(lambda text: {"good": "yaxşı", "bad": "pis"}.get(text, text[::-1] + "ə"))
    made = build_lexicon("az", machine=machine(engine, to="az", budget=Budget(300)))
    assert made["pis"].score < 0 < made["yaxşı"].score
    assert sum(map(len, engine.sent)) <= 300


@given(st.lists(st.tuples(st.integers(0, 4), st.integers(0, 4)), min_size=1), st.lists(st.floats(-1, 1), min_size=5))
def test_scores_are_finite_and_favour_neither_sign(links, priors):
    meanings, terms = (np.unique(column, return_inverse=True)[1] for column in zip(*links, strict=True))
    graph = Graph(meanings, terms, np.ones(len(links)), np.full(len(links), 4.0))
    priors = np.array(priors[: meanings.max() + 1])
    scores = graph.spread(priors, priors > 2)
    assert np.all(np.abs(scores) <= 1.5 * np.abs(priors).max())
    assert np.array_equal(graph.spread(-priors, priors > 2), -scores)


def test_words_spelt_alike_share_their_scores():
    scores = with_spelling(["zararlı", "zararlar", "masa", "o"], np.array([-1.0, 0, 0, 0.5]))
    assert scores[1] < 0
    assert scores[2:].tolist() == [0, 0.5]


def test_turkish_needs_no_dictionary():
    made = build_lexicon()
    assert made["berbat"].score < 0 < made["güzel"].score
    assert not {"masa", "çok güzel"} & set(made)


def test_precision_is_twice_the_thesis(turkish, data_dir):
    result = agreement(turkish, read_gold([data_dir / "evaluation-only" / "hisnet"], turkish.language))
    assert result.precision >= 0.6
    assert result.listed >= 3000
    assert min(result.listed_positive, result.listed_negative) >= result.listed / 4


@pytest.mark.parametrize(("name", "least"), [("movies", 0.77), ("products", 0.68), ("stars", 0.83), ("tweets", 0.67)])
def test_turkish_accuracy(classifiers, data_dir, name, least):
    ours, rivals = (accuracy(rules, data_dir / "corpora" / f"tr_{name}.csv") for rules in classifiers)
    assert ours >= least
    assert ours > rivals


def test_german_accuracy(data_dir):
    german, corpus = build_lexicon("de", [data_dir / "open" / "wn-wikt-deu.tab"]), data_dir / "corpora/parallel_de.csv"
    assert accuracy(load_rules(None, german), corpus) >= 0.74
    assert accuracy(load_rules(None, german, language_file=GERMAN), corpus) >= 0.78
