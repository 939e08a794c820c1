"""lexicon mine."""

import random

import pytest

from tests.lexicon.engines import lexicon
from xlsenti import InputError, classify, read_corpus
from xlsenti.lexicon import shipped_lexicon
from xlsenti.lexicon.mining import Domain, Thresholds, mine_markers
from xlsenti.text import get_language

KNOWN = lexicon({"good": 0.7, "break": -0.5})


def domain(positive, negative, times=20):
    labels = ["positive"] * len(positive) + ["negative"] * len(negative)
    return Domain([*positive, *negative, "refund"] * times, [*labels, "neutral"] * times)


def markers(corpora, known=KNOWN, **limits):
    mined = mine_markers({f"d{n}": each for n, each in enumerate(corpora)}, known, Thresholds(**limits))
    assert all(mined[term] == entry for term, entry in known.items())
    return {term: entry.score > 0 for term, entry in mined.items() if term not in known}


def test_markers_are_outside_the_lexicon_and_the_rules():
    found = markers([domain(["good kettle for the family"], ["kettle broke, refund! Very 2019. Won't boil"])])
    assert found == {"family": True, "refund": False, "not boil": False}


def test_turkish_markers_are_lemmas_and_keep_their_negation():
    found = markers([domain(["çeyizime", "çeyiz"], ["tutmuyor", "tutmadı"])], lexicon({"iyi": 0.5}, "tr"))
    assert found == {"çeyiz": True, "tutmamak": False}


def test_a_marker_needs_three_domains_that_agree():
    domains = [
        domain(["family lid"], ["refund plot"]),
        domain(["family"], ["refund lid plot"]),
        domain(["family lid"], ["refund"]),
        domain(["family"], ["lid"]),
    ]
    assert markers(domains) == {"family": True, "refund": False}
    assert markers(domains, domains=2) == {"family": True, "refund": False, "plot": False}


def test_the_mean_ratio_must_reach_two():
    slight = domain(["lid"] * 7 + ["x"] * 3, ["lid"] * 4 + ["x"] * 6)
    assert markers([slight]) == {}
    assert markers([slight], mean_ratio=1.7) == {"lid": True}


def test_chance_makes_few_markers_in_a_lopsided_file():
    draw = random.Random(0)
    words = ["".join(draw.choices("bcdfg", k=6)) for _ in range(500)]
    texts = [" ".join(draw.choices(words, k=8)) for _ in range(1000)]
    assert len(markers([Domain(texts, ["positive"] * 900 + ["negative"] * 100)])) < 20


def test_both_classes_are_needed():
    with pytest.raises(InputError, match="d0: mining needs both"):
        markers([domain(["family"], [])])


def test_markers_help_on_other_rows(data_dir):
    corpus, shipped = read_corpus(data_dir / "corpora" / "tr_products.csv"), shipped_lexicon(get_language("tr"))
    mined = mine_markers({"products": Domain(corpus.texts[::2], corpus.labels[::2])}, shipped)

    def right(words):
        verdicts = classify(corpus.texts[1::2], lexicon=words, binary=True)
        return sum(verdict.prediction == label for verdict, label in zip(verdicts, corpus.labels[1::2], strict=True))

    assert right(mined) > right(shipped)
