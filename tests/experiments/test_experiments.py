"""Each experiment in a small form."""

import random
from dataclasses import replace
from functools import cache

import pytest

from xlsenti.corpus import Documents
from xlsenti.experiments.catalogue import EXPERIMENTS, reproduce
from xlsenti.experiments.data import DataFolder
from xlsenti.experiments.demirtas.corpora import BIGRAMS
from xlsenti.experiments.demirtas.lexicons import thesis_lexicon, with_fallback
from xlsenti.experiments.ponomareva.methods import COLUMNS, Graphs, NgramCounts, Split, review_points, voted_perceptron
from xlsenti.experiments.results import published
from xlsenti.experiments.setup import DEFAULT, Setup, Trainer
from xlsenti.learning.supervised import train
from xlsenti.rules.classifier import load_rules
from xlsenti.verdicts import Verdict

# A table and a figure of each experiment, with its range on reviews whose words give their labels away.
EXPECTED = {
    "projection": ("projection-parallel", "real Turkish, unigrams, NB", 90, 100),
    "expansion": ("expansion-nb", "kitchen, initial", 80, 100),
    "cotraining": ("cotraining", "Turkish test, combined, after", 70, 100),
    "sentiwordnet": ("sentiwordnet", "average, books", 90, 100),
    "lexicons": ("polarity-dvd", "NB+DICT, accuracy", 90, 100),
    "features": ("features-two-classes", "stems, binary", 90, 100),
    "baselines": ("upper-bounds", "two classes, accuracy, books", 90, 100),
    "similarity": ("similarity", "+features, dvd", 0.5, 0.52),
    "domains": ("type-token-ratio", "type/token ratio, books", 4, 6),
    "learning-curves": ("few-labels", "100 labels, hybrid, mean", 90, 100),
    "sensitivity": ("sensitivity", "LPγ+LB, 100 labels, best", 40, 80),
    "ablations": ("ablations-two-classes", "100 labels, all", 90, 100),
    "markers": ("markers", "mean, without", 90, 100),
    "cross-domain": ("cross-domain-two-classes", "books to kitchen, RANK", 90, 100),
}


@cache
def tables(name, folder):
    return {table.key: table for table in reproduce(name, Setup(DataFolder(folder, most_rows=80), range(1))).tables}


@pytest.mark.parametrize("name", EXPERIMENTS)
def test_learns_what_the_words_give_away(name, public):
    key, row, low, high = EXPECTED[name]
    figure = next(figure for figure in tables(name, public)[key].figures if figure.name == row)
    assert low <= figure.thesis.mean <= high
    assert low <= figure.default.mean <= high


@pytest.mark.parametrize("name", EXPERIMENTS)
def test_every_published_figure_of_the_domains_at_hand_has_ours_beside_it(name, public):
    for key, table in tables(name, public).items():
        wanted = {row for row in published(key) if not {"electronics", "music", "toys", "health"} & {*row.split(", ")}}
        assert wanted <= {figure.name for figure in table.figures if figure.thesis and figure.published is not None}


@pytest.fixture(scope="module")
def noise(public):
    """Reviews whose labels have nothing to do with their words."""
    data = DataFolder(public)
    reviews = data.reviews("en_books") + data.reviews("en_dvd") + data.reviews("en_kitchen")
    marked = [
        f"{body} w{'abcdefghijklmnop'[row % 16]}x{'abcdefghijklmnop'[row // 16]}"
        for row, body in enumerate(reviews.bodies)
    ]
    return replace(reviews, texts=marked, bodies=marked, labels=random.Random(0).sample(reviews.labels, len(reviews)))


def test_no_label_leaks_into_a_fold_or_a_graph(noise):
    draw = Split.of(noise, 100, 0)
    found = [
        Trainer(BIGRAMS, noise).cross_validate(noise, 0),
        Trainer(DEFAULT, noise).cross_validate(noise, 0),
        draw.by_default(),
    ]
    assert [one.rows for one in found] == [len(noise)] * 2 + [len(noise) - 100]
    terms, points = NgramCounts(noise), review_points(noise, load_rules("en"))
    found += terms.train_and_test(draw, selection="ig", keep=10), terms.cross_validate(noise, 0, voted_perceptron)
    found += (Graphs(points, draw, one, terms).propagate(name) for one in COLUMNS for name in ("LPγ+LB", "LPαβ+LB"))
    assert max(one.accuracy for one in found) < 0.63


@pytest.mark.parametrize("training", [BIGRAMS, DEFAULT])
def test_shared_features_give_the_model_that_train_gives(noise, training):
    known, unseen = noise.split(100, 0)
    plain = train(Documents(known.texts, known.labels), training.views(load_rules("en")), training).model
    shared = Trainer(training, noise).fit(known)
    assert shared.probabilities(unseen.texts) == pytest.approx(plain.probabilities(unseen.texts), abs=0.01)


def test_the_lexicon_answers_only_below_the_margin():
    own = [Verdict("negative", -0.9), Verdict("negative", -0.6)]
    assert with_fallback(own, [Verdict("positive", 0.1)] * 2, 0.85) == [own[0], Verdict("positive", 0.1)]


def test_sentiwordnet_comes_close_to_table_7_1(data_dir):
    table = reproduce("sentiwordnet", Setup(DataFolder(data_dir))).tables[1]
    assert [abs(figure.thesis.mean - figure.published) < 1 for figure in table.figures] == [True] * 12


def test_the_scorings_give_the_scores_and_sizes_that_the_thesis_prints():
    first, average, weighted = map(thesis_lexicon, ("first", "average", "weighted"))
    printed = {"prejudicial": -0.375, "pernicious": -0.594, "baneful": -0.594, "harmful": -0.625, "malefic": 0.125}
    assert {word: round(weighted[word].score, 3) for word in printed} == printed
    assert (first["dull"].score, "hot" in first, len(weighted)) == (0.125, False, 17_761 + 20_410)
    assert round(100 * (1 - len(first) / len(average)), 2) == 11.08
