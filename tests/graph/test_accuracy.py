"""Floors on the public corpora, for one draw each. benchmarks/graph.py measures the means."""

import numpy as np
import pytest
from sklearn.metrics import balanced_accuracy_score, f1_score

from xlsenti import GraphClassifier, classify, compare_domains, read_corpus
from xlsenti.corpus import ReadOptions


@pytest.fixture
def read(data_dir):
    return lambda name: read_corpus(data_dir / "corpora" / f"{name}.csv", ReadOptions(language=name[:2]))


def by_rules(texts, lang):
    return np.array([verdict.prediction for verdict in classify(texts, lang, binary=True)])


def spread(texts, truth, labelled, **given):
    """The other rows' classes."""
    y = np.full(len(truth), None)
    y[labelled] = np.array(truth, object)[labelled]
    return np.delete(GraphClassifier(**given).fit(texts, y).transduction_, labelled)


@pytest.mark.parametrize(
    ("name", "labels", "method", "floor"),
    [("en_books", 100, "lp-gamma", 0.805), ("en_health", 100, "auto", 0.86), ("tr_products", 16, "auto", 0.75)],
)
def test_a_few_labels(read, name, labels, method, floor):
    rows = read(name)
    found = spread(rows.texts, rows.labels, np.arange(labels), method=method, lang=name[:2], binary=True)
    assert np.mean(found == rows.labels[labels:]) >= floor


def test_four_ratings(read):
    rows = read("en_kitchen")
    found, truth = spread(rows.texts, rows.ratings, np.arange(300), lang="en", scale="stars"), rows.ratings[300:]
    assert (np.mean(found == truth) + f1_score(truth, found, average="macro")) / 2 >= 0.56


def test_labels_that_are_no_sample_of_a_skewed_file(read):
    rows = read("tr_stars")
    labels = np.array(rows.labels)
    kept = np.append(np.flatnonzero(labels == "positive")[:4500], np.flatnonzero(labels == "negative")[:500])
    texts, truth = [rows.texts[row] for row in kept], labels[kept]
    plain = by_rules(texts, "tr")
    corrections = np.flatnonzero((truth == "negative") & (plain == "positive"))[:20]
    for labelled in (np.arange(4450, 4550), corrections):
        found, rest = spread(texts, truth, labelled, binary=True), np.delete(truth, labelled)
        assert balanced_accuracy_score(rest, found) >= balanced_accuracy_score(rest, np.delete(plain, labelled))
        assert np.mean(found == "positive") > 0.75


def test_the_thesiss_groups_of_domains(read):
    result = compare_domains(read("en_dvd").texts, {name: read(name).texts for name in ("en_toys", "en_books")}, "en")
    verdicts = [(source.name, source.is_similar, source.complexity.is_complex) for source in result.sources]
    assert verdicts == [("en_books", True, True), ("en_toys", False, False)]
