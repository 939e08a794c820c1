"""The library's functions give what the commands give."""

import inspect
import json

import pandas as pd
import polars as pl
import pytest

import xlsenti
from xlsenti import api

FUNCTIONS = [
    name for name in xlsenti.__all__ if getattr(getattr(xlsenti, name), "__module__", "").startswith(api.__name__)
]


@pytest.mark.parametrize("name", FUNCTIONS)
def test_every_parameter_is_described(name):
    function = getattr(xlsenti, name)
    described = {line.split()[0].strip("*") for line in function.__doc__.splitlines() if line[:1].strip()}
    assert set(inspect.signature(function).parameters) <= described


def test_classify_takes_a_model_a_file_or_a_frame(samples, tmp_path):
    path = samples / "tr_reviews.csv"
    corpus = xlsenti.read_corpus(path)
    by_rules = xlsenti.classify(corpus.texts)
    assert type(by_rules) is list
    assert isinstance(by_rules[0], xlsenti.Verdict)
    assert xlsenti.classify(path) == xlsenti.classify(pd.read_csv(path)) == by_rules
    fitted = xlsenti.SupervisedClassifier().fit(corpus.texts, corpus.labels)
    fitted.save(tmp_path / "m.model")
    by_model = xlsenti.classify(corpus.texts, model=tmp_path / "m.model")
    assert [verdict.prediction for verdict in by_model] == list(fitted.predict(corpus.texts))
    assert by_model != by_rules


def test_evaluate_gives_the_commands_figures_from_any_input(cli, samples):
    path = samples / "tr_reviews.csv"
    printed = json.loads(cli("evaluate", path, "--binary", "--json").out)
    assert json.loads(json.dumps(xlsenti.evaluate(path, binary=True).as_dict())) == printed
    frame = pl.read_csv(path)
    for given in ([frame], [frame.to_dict(as_series=False)], [list(frame["text"]), frame["label"]]):
        assert xlsenti.evaluate(*given, binary=True).confusion == printed["confusion"]


def test_evaluate_cross_validates_and_compares(samples):
    study = xlsenti.evaluate(samples / "tr_reviews.csv", folds=3, classifier="nb", against="rules", binary=True)
    assert len(study.folds) == 3
    assert study.comparison.second.accuracy == xlsenti.evaluate(samples / "tr_reviews.csv", binary=True).accuracy


def test_errors_name_keywords(samples):
    with pytest.raises(xlsenti.InputError, match="need `folds=`"):
        xlsenti.evaluate(samples / "tr_reviews.csv", classifier="nb")
