import numpy as np
import pytest

from xlsenti.graph.similarity import opinion_features, represent, unit_shares
from xlsenti.numeric.neighbours import nearest
from xlsenti.rules.classifier import load_rules

TEXT = "good lid. not good. blue lid! one two three. awful"


@pytest.fixture(scope="module")
def rules():
    return load_rules("en", {"good": 0.5, "awful": -1, "junk": -0.7})


@pytest.mark.parametrize(
    ("unit", "shares"),
    [
        ("words", [1 / 10, 2 / 10]),
        ("sentences", [1 / 5, 2 / 5]),
        ("title", [0, 1 / 2]),
        ("first", [1 / 6, 1 / 6]),
        ("last", [0, 1 / 6]),
    ],
)
def test_the_positive_and_negative_shares_of_each_unit(rules, unit, shares):
    found = unit_shares(rules, ["", TEXT, "lid"], ["", "awful kettle", ""], [unit])
    assert found == pytest.approx(np.array([[0, 0], shares, [0, 0]]))


def test_words_are_counted_by_strength(rules):
    [found] = unit_shares(rules, ["good lid awful lid"], [""], ["strengths"])
    assert found.tolist() == [0.25, 0, 0, 0, 0, 0, 0, 0.25, 0, 0]


@pytest.mark.parametrize(("word", "counts"), [("kettle", False), ("junk", True), ("shiny", True), ("slowly", True)])
def test_of_the_nouns_only_the_lexicons_are_features(rules, word, counts):
    assert opinion_features([word, word, "lid"], rules.language, rules).nnz == 2 * counts


def test_a_negated_word_is_another_feature(rules):
    features = opinion_features(["shiny", "shiny", "isn't shiny", "never shiny"], rules.language)
    assert ((features @ features.T).toarray() > 0).tolist() == np.kron(np.eye(2), np.ones((2, 2))).tolist()


@pytest.mark.parametrize(
    ("lang", "texts"),
    [
        ("en", ["The kettle is wonderful", "The kettle is awful", "A wonderful film", "An awful film"]),
        ("tr", ["Telefon harika", "Telefonu beğenmedim", "Film harika", "Filmi beğenmedim"]),
    ],
)
def test_the_nearest_text_feels_alike_whatever_its_topic(lang, texts):
    assert nearest(represent(load_rules(lang), texts), 1).indices.tolist() == [2, 3, 0, 1]
