"""scikit-learn's ensembles and `cross_val_predict` number the classes alphabetically before an estimator sees them."""

import numpy as np
import pytest
from sklearn.base import clone
from sklearn.ensemble import StackingClassifier, VotingClassifier
from sklearn.model_selection import cross_val_predict
from sklearn.multiclass import OneVsRestClassifier

from xlsenti import AdaptedClassifier, CoTrainedClassifier, GraphClassifier, RuleClassifier, SupervisedClassifier

WORDS = {"olumsuz": ("berbat", "çok kötü"), "olumlu": ("harika", "çok güzel"), "nötr": ("geldi", "kutuda")}
SOURCE = (
    [f"the product {words} {number}" for number in range(6) for words in ("is terrible", "arrived", "is wonderful")],
    [-1, 0, 1] * 6,
)
ESTIMATORS = [
    RuleClassifier(),
    SupervisedClassifier(),
    SupervisedClassifier("nb"),
    AdaptedClassifier(),
    CoTrainedClassifier(SOURCE),
    GraphClassifier(),
]


def reviews(names):
    rows = [(f"ürün {word} {number}", name) for number in range(8) for name in names for word in WORDS[name]]
    return map(list, zip(*rows, strict=True))


@pytest.mark.parametrize("names", [("olumsuz", "olumlu"), tuple(WORDS)], ids=["two", "three"])
@pytest.mark.parametrize("estimator", ESTIMATORS, ids=["rules", "auto", "nb", "adapted", "cotrained", "graph"])
def test_turkish_labels_give_what_they_give_alone(estimator, names):
    texts, y = reviews(names)
    alone = clone(estimator).fit(texts, y)
    assert alone.predict(texts).tolist() == y
    voting = VotingClassifier([("only", estimator)]).fit(texts, y)
    assert voting.predict(texts).tolist() == y
    assert voting.estimators_[0].decision_function(texts) == pytest.approx(alone.decision_function(texts))
    assert StackingClassifier([("only", estimator)], cv=2).fit(texts, y).predict(texts).tolist() == y
    if hasattr(estimator, "predict_proba"):
        probabilities = cross_val_predict(estimator, texts, y, cv=2, method="predict_proba")
        assert np.unique(y)[probabilities.argmax(axis=1)].tolist() == y


def test_numbers_keep_their_usual_meaning_without_evidence():
    fitted = RuleClassifier().fit(["masa", "kapı", "harika", "harika"], np.array([0, 1, 0, 1]))
    assert fitted.predict(["berbat", "harika"]).tolist() == [0, 1]


def test_a_list_of_numbers_is_taken_at_its_word():
    assert RuleClassifier().fit(["harika", "berbat"] * 9, [0, 1] * 9).predict(["berbat", "harika"]).tolist() == [0, 1]


def test_numbered_stars():
    texts = [f"{word} {number}" for number in range(9) for word in ("berbat", "zayıf", "orta", "iyi", "harika")]
    voting = VotingClassifier([("only", SupervisedClassifier(scale="stars"))]).fit(texts, [1, 2, 3, 4, 5] * 9)
    assert voting.predict(texts[:5]).tolist() == [1, 2, 3, 4, 5]


@pytest.mark.parametrize("estimator", ESTIMATORS)
def test_help_describes_every_parameter(estimator):
    assert all(f"\n{name} : " in type(estimator).__doc__ for name in estimator.get_params())


def test_codes_that_run_against_the_texts_get_a_warning(caplog):
    texts, y = reviews(tuple(WORDS))
    VotingClassifier([("only", RuleClassifier())]).fit(*reviews(("olumsuz", "olumlu")))
    assert "WARNING" not in caplog.text
    RuleClassifier().fit(["harika", "berbat"] * 9, [0, 1] * 9)
    assert "the texts say the opposite" in caplog.text
    OneVsRestClassifier(RuleClassifier()).fit(texts, y)
    assert "without OneVsRestClassifier" in caplog.text
