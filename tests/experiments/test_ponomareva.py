"""The parts of Ponomareva's experiments: her draws, classifiers, lexicon and graphs."""

from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.sparse import csr_array
from sklearn.preprocessing import normalize
from sklearn.svm import SVC

from xlsenti.experiments.data import DataFolder, Reviews
from xlsenti.experiments.ponomareva.methods import (
    Graphs,
    Split,
    configuration,
    review_points,
    svm,
    thesis_rules,
    voted_perceptron,
    with_markers,
)
from xlsenti.graph.labelling import Labelling
from xlsenti.graph.similarity import unit_shares
from xlsenti.rules.classifier import load_rules


def reviews_of(labels):
    texts = [f"text {row}" for row in range(len(labels))]
    return Reviews(texts, labels, name="en_books")


@settings(derandomize=True, max_examples=25, deadline=None)
@given(st.integers(1, 60), st.integers(2, 100), st.integers(0, 9))
def test_a_draw_has_every_class_and_folds_hide_each_row_once(negatives, labels, seed):
    reviews = reviews_of(["negative"] * negatives + ["positive"] * 60)
    draw = Split.of(reviews, labels, seed)
    assert len(set(draw.labelled)) == min(labels, len(reviews) // 2)
    assert set(draw.shown.labels) == {"negative", "positive"}
    assert sorted(row for fold in Split.folds(reviews, seed) for row in fold.unlabelled) == list(range(len(reviews)))


def counts_and_classes(classes):
    generator = np.random.default_rng(0)
    truth = generator.integers(classes, size=400)
    return csr_array(generator.poisson(generator.gamma(2, 0.3, (classes, 30))[truth]).astype(float)), truth


@pytest.mark.parametrize("classes", [2, 4])
def test_the_svm_answers_as_libsvm_does(classes):
    counts, truth = counts_and_classes(classes)
    rows = normalize(counts).toarray()
    expected = SVC(kernel="linear").fit(rows[:200], truth[:200]).predict(rows[200:])
    assert np.mean(svm(counts[:200], truth[:200], counts[200:]) == expected) > 0.96


def test_each_perceptron_votes_once_for_each_row_that_it_got_right():
    counts, truth = counts_and_classes(2)
    rows, machine, voters = np.column_stack([counts.toarray(), np.ones(400)]), np.zeros(31), []
    for row in np.random.default_rng(0).permutation(40):
        if (rows[row] @ machine > 0) == truth[row]:
            voters.append(machine)
        else:
            machine = machine + (2 * truth[row] - 1) * rows[row]
    expected = np.where(rows[40:] @ np.array(voters).T > 0, 1, -1).sum(axis=1) > 0
    assert voted_perceptron(counts[:40], truth[:40], counts[40:]).tolist() == expected.tolist()
    assert np.mean(expected == truth[40:]) > 0.8


@pytest.mark.parametrize(
    ("text", "signs"),
    [
        ("not one two three good", [0, 1]),
        ("not one two three four good", [1, 0]),
        ("not today, good", [1, 0]),
        ("never bad", [1, 0]),
        ("too good", [1, 0]),
        ("I returned it", [0, 1]),
        ("it does not work", [0, 1]),
        ("it works", [0, 0]),
    ],
)
def test_the_thesis_has_its_markers_and_no_rule_but_negation(public, text, signs):
    rules = with_markers(thesis_rules(DataFolder(public)))
    assert np.sign(unit_shares(rules, [text], [""], ["words"])).tolist() == [signs]


@pytest.mark.parametrize("name", ["LP", "LPγ+CMN", "LPγ+HIER+LB", "RANK+HIER"])
def test_the_thesis_column_is_what_propagate_gives(public, name):
    reviews, rules = DataFolder(public).reviews("en_books").by_stars(), load_rules("en")
    reviews = replace(reviews, texts=reviews.bodies)
    draw = Split.of(reviews, 30, 0)
    verdicts = Labelling(rules, reviews.with_labels_of(draw.labelled), None, configuration(name)).verdicts()
    right = [verdicts[row].prediction == reviews.labels[row] for row in draw.unlabelled]
    assert Graphs(review_points(reviews, rules), draw).propagate(name).accuracy == pytest.approx(np.mean(right))
