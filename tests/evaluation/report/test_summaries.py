import csv
from collections import Counter

import pytest

from xlsenti.corpus import ReadOptions
from xlsenti.evaluation.report import rows
from xlsenti.evaluation.report.corpus import summarise_corpus
from xlsenti.evaluation.report.groups import MOST_GROUPS, group_rows
from xlsenti.evaluation.report.lexicon import summarise_lexicon
from xlsenti.evaluation.report.page import render_page
from xlsenti.evaluation.report.rows import Settings
from xlsenti.evaluation.study import Protocol, evaluate_file
from xlsenti.lexicon import Entry, Lexicon, is_lexicon
from xlsenti.rules.classifier import load_rules
from xlsenti.text import get_language


def summary(path, **settings):
    return summarise_corpus(path, load_rules(), ReadOptions(), Settings(**settings))


@pytest.fixture
def table(tmp_path):
    def write(*lines):
        with (tmp_path / "in.csv").open("w", encoding="utf-8", newline="") as stream:
            csv.writer(stream).writerows(lines)
        return tmp_path / "in.csv"

    return write


def test_empty_and_repeated_rows_are_counted_apart(table):
    texts = ["Kargo berbat", " KARGO  berbat", "", " ", "Kumaş harika"]
    found = summary(table(["id", "text"], *enumerate(texts)))
    assert found.counts == {"rows": 5, "distinct": 2, "repeated": 1, "empty": 2}
    assert found.classes == {"negative": 2, "positive": 1}
    assert found.distinct_classes == {"negative": 1, "positive": 1}
    assert [(topic.name, topic.rows["negative"]) for topic in found.topics["negative"]] == [("kargo", {2})]
    assert found.evaluation is None


def test_the_files_predictions_are_used_and_the_surest_opposite_is_the_worst_error(table):
    path = table(
        ["text", "label", "prediction", "score"],
        ["harika", "positive", "neutral", 0],
        ["süper", "positive", "negative", -0.2],
        ["mükemmel", "positive", "negative", -0.9],
        ["güzel", "positive", "", ""],
    )
    found = summary(path)
    assert (found.classes, found.counts["unjudged"]) == ({"negative": 2, "neutral": 1}, 1)
    assert [review.row.text for review in found.errors] == ["mükemmel", "süper", "harika"]
    assert summary(path, reclassify=True).classes == {"positive": 4}


@pytest.mark.parametrize("binary", [False, True])
def test_figures_are_those_of_evaluate(samples, binary):
    path = samples / "tr_reviews.csv"
    shown, expected = (
        summary(path, binary=binary).evaluation,
        evaluate_file(path, load_rules(), ReadOptions(), Protocol(binary=binary)),
    )
    assert (shown.confusion, shown.confidence_interval) == (expected.confusion, expected.confidence_interval)


def test_batches_and_workers_do_not_change_the_page(samples, monkeypatch):
    whole = render_page(summary(samples / "tr_reviews.csv", by="label"))
    monkeypatch.setattr(rows, "_BATCH", 20)
    assert render_page(summary(samples / "tr_reviews.csv", by="label", workers=2)) == whole


def test_the_page_does_not_grow_with_the_rows_or_their_length(table):
    lines = [[f"Kargo berbat {i} " + "<" * (3000 if i < 40 else 0), "positive", f"{i}" * 90] for i in range(600)]
    assert len(render_page(summary(table(["text", "label", "shop"], *lines), by="shop"))) < 300_000


@pytest.mark.parametrize(
    ("values", "expected"),
    [
        (["b", "a", "b", ""], ["b", "a", ""]),
        (["10", "9", "10"], ["9", "10"]),
        (["2.1.2024", "31.12.2023 10:00"], ["2023-12-31", "2024-01-02"]),
        ([f"2024-{month:02}-{day:02}" for month in (2, 1) for day in range(1, 29)], ["2024-01", "2024-02"]),
        ([f"s{i:02}" for i in range(99)], [*(f"s{i:02}" for i in range(MOST_GROUPS)), None]),
    ],
)
def test_groups(values, expected):
    groups = group_rows(dict(enumerate(values)), dict.fromkeys(range(len(values)), "positive"), [])
    assert [group.name for group in groups] == expected
    assert sum(group.classes.total() for group in groups) == len(values)


@pytest.mark.parametrize(
    ("lines", "expected"),
    [
        ([["term", "score"], ["iyi", 0.5]], True),
        ([["iyi", 0.5], ["çok kötü", -1]], True),
        ([["text", "score"], ["iyi", 0.5]], False),
        ([["Kargo çok geç geldi", 0], ["Kumaşı gerçekten çok güzel", 1]], False),
    ],
)
def test_a_lexicon_is_told_from_a_corpus(table, lines, expected):
    assert is_lexicon(table(*lines), ReadOptions()) == expected


def test_a_term_counts_under_each_of_its_sources():
    entries = [Entry("iyi", 0.5, source="a; b"), Entry("çok kötü", -1, source="a"), Entry("masa", 0)]
    found = summarise_lexicon(Lexicon(entries, get_language("tr")), "words")
    assert found.sources == {"a": Counter(positive=1, negative=1), "b": Counter(positive=1), "": Counter(neutral=1)}
    assert found.phrases == 1
