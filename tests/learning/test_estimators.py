"""The learning methods under scikit-learn's conventions."""

import pickle
from dataclasses import asdict

import numpy as np
import pytest
from sklearn.base import clone
from sklearn.exceptions import NotFittedError
from sklearn.model_selection import cross_val_score
from sklearn.pipeline import make_pipeline

import xlsenti
from xlsenti import (
    AdaptedClassifier,
    CoTrainedClassifier,
    GraphClassifier,
    InputError,
    SupervisedClassifier,
    load_model,
)
from xlsenti.learning.supervised import Training
from xlsenti.translation import Translator

TEXTS = [f"ürün {word} {number}" for number in range(12) for word in ("berbat", "harika")]
Y = [-1, 1] * 12
SOURCE = ([f"the product is {word} {number}" for number in range(6) for word in ("terrible", "wonderful")], [0, 1] * 6)
GERMAN = [f"das Essen war wirklich sehr {word} {number}" for number in range(12) for word in ("schlecht", "gut")]
ESTIMATORS = [
    SupervisedClassifier(),
    SupervisedClassifier("svm", expand=SOURCE),
    AdaptedClassifier(),
    CoTrainedClassifier(SOURCE),
]


@pytest.mark.parametrize("estimator", ESTIMATORS, ids=["auto", "expanded", "adapted", "cotrained"])
def test_conventions(estimator, tmp_path):
    with pytest.raises(NotFittedError):
        estimator.predict(TEXTS)
    assert cross_val_score(make_pipeline(estimator), TEXTS, Y, cv=2, scoring="roc_auc").tolist() == [1, 1]
    fitted = clone(estimator).fit(np.array(TEXTS), Y)
    texts = ["harika", "berbat", "", float("nan")]
    assert fitted.classes_.tolist() == [-1, 1]
    assert fitted.predict(texts)[:2].tolist() == [1, -1]
    assert fitted.predict(texts).tolist() == fitted.classes_[fitted.predict_proba(texts).argmax(axis=1)].tolist()
    assert fitted.explain(["harika"])[0].evidence[0].text == "harika"
    fitted.save(tmp_path / "model")
    assert load_model(tmp_path / "model").judge(texts) == fitted.model_.judge(texts)


def test_classes_follow_the_callers_codes():
    fitted = SupervisedClassifier("nb").fit([*TEXTS, "yok"], ["olumsuz", "olumlu"] * 12 + [None])
    fitted = pickle.loads(pickle.dumps(fitted))
    assert fitted.classes_.tolist() == ["olumlu", "olumsuz"]
    assert fitted.predict_proba(["harika"])[0, 0] > 0.5
    assert fitted.decision_function(["harika"])[0] < 0


def test_the_defaults_are_those_of_training():
    assert asdict(Training()).items() <= SupervisedClassifier().get_params().items()


def test_stars():
    assert SupervisedClassifier(scale="stars").fit(TEXTS, [2, 5] * 12).predict(["berbat", "harika"]).tolist() == [2, 5]
    with pytest.raises(InputError, match="whole stars"):
        SupervisedClassifier(scale="stars").fit(TEXTS, Y)


@pytest.mark.parametrize("lang", ["tr", "TR", "tr-TR"])
def test_an_expansion_in_the_same_language_needs_no_engine(lang):
    expansion = ["zorg", "blip"] * 4, [-1, 1] * 4
    estimator = SupervisedClassifier(expand=expansion, expand_lang=lang, expand_weight=1, engine="no such engine")
    assert estimator.fit(TEXTS, Y).predict(["zorg", "blip"]).tolist() == [-1, 1]


def test_only_the_usable_rows_of_an_expansion_are_translated(monkeypatch):
    sent = []
    monkeypatch.setattr(Translator, "translate", lambda _, texts: sent.extend(texts) or texts)
    expansion = ["good", "bad", "so-so", "unrated"], ["positive", "negative", "neutral", None]
    SupervisedClassifier(expand=expansion).fit(TEXTS, Y)
    assert sent == ["good", "bad"]


@pytest.mark.parametrize("given", [{"expand_weight": -1}, {"expand_weight": float("nan")}, {"cost": float("inf")}])
def test_numbers_that_make_no_sense_are_refused(given):
    with pytest.raises(InputError, match="must be a number"):
        SupervisedClassifier("svm", expand=SOURCE, **given).fit(TEXTS, Y)


def test_adapting_reads_no_labels():
    right, wrong = (AdaptedClassifier().fit(TEXTS, y).predict_proba(TEXTS) for y in (Y, Y[::-1]))
    assert right.tolist() == wrong.tolist()
    assert AdaptedClassifier().fit(TEXTS).predict(["masa", "harika"]).tolist() == ["neutral", "positive"]


def test_cotraining_takes_none_for_the_target_rows():
    fitted = CoTrainedClassifier(method="wan").fit(SOURCE[0] + TEXTS, SOURCE[1] + [None] * len(TEXTS))
    assert fitted.predict(["berbat", "harika"]).tolist() == [0, 1]
    with pytest.raises(InputError, match="no labels"):
        CoTrainedClassifier().fit(TEXTS)


@pytest.mark.parametrize(
    "estimator", [AdaptedClassifier(), CoTrainedClassifier(SOURCE), GraphClassifier(source=SOURCE, source_lang="en")]
)
def test_unlabelled_texts_in_another_language_need_it_named(estimator):
    with pytest.raises(InputError, match="looks like 'de', not 'tr'; say which it is with `lang=`"):
        clone(estimator).fit(GERMAN)
    assert clone(estimator).set_params(lang="de").fit(GERMAN).model_.language.code == "de"


@pytest.mark.parametrize("estimator", [SupervisedClassifier(), GraphClassifier()])
def test_labelled_texts_in_another_language_are_learned_with_a_warning(estimator, caplog):
    assert clone(estimator).fit(GERMAN, Y).score(GERMAN, Y) == 1
    assert "looks like 'de', not 'tr'" in caplog.text


def test_a_model_says_that_it_is_for_another_language(cli, caplog, tmp_path):
    model = SupervisedClassifier().fit(TEXTS, Y)
    xlsenti.classify(GERMAN, "tr", model=model)
    assert "looks like" not in caplog.text
    assert len(xlsenti.classify(iter(GERMAN), model=model)) == len(GERMAN)
    assert "looks like 'de', not 'tr'; the model is for 'tr'" in caplog.text
    model.save(tmp_path / "m")
    (tmp_path / "a.txt").write_text("\n".join(GERMAN))
    result = cli("classify", tmp_path / "a.txt", "--model", tmp_path / "m")
    assert (result.status, "the model is for 'tr'" in result.err) == (2, True)
