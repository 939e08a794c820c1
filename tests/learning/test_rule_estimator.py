import pickle

import pandas as pd
import pytest
from sklearn.base import clone
from sklearn.model_selection import cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer

from xlsenti import InputError, RuleClassifier, read_corpus

TEXTS = ["harika", "berbat", "masa", ""]


@pytest.mark.parametrize(
    ("y", "predicted"),
    [
        (None, ["positive", "negative", "neutral", "neutral"]),
        ([1, 0, 1, None], [1, 0, 1, 1]),
        ([1, -1, 0, 0], [1, -1, 0, 0]),
        ([True, False, True, True], [True, False, True, True]),
        (["Olumlu", "Olumsuz", "Nötr", None], ["Olumlu", "Olumsuz", "Nötr", "Nötr"]),
    ],
)
def test_it_answers_in_the_coding_of_its_labels(y, predicted):
    fitted = RuleClassifier().fit(TEXTS, y)
    assert fitted.predict(TEXTS).tolist() == predicted
    assert fitted.classes_.tolist() == sorted(set(predicted))


def test_an_ambiguous_coding_is_refused():
    with pytest.raises(InputError, match="not clear"):
        RuleClassifier().fit(TEXTS, [0, 1, 2, 2])


def test_it_works_in_pipelines_and_cross_validation(samples):
    corpus = read_corpus(samples / "tr_reviews.csv")
    frame = pd.DataFrame({"text": corpus.texts, "label": corpus.labels}).query("label != 'neutral'")
    pipeline = make_pipeline(FunctionTransformer(lambda rows: rows["text"]), RuleClassifier())
    turkish = frame["label"].map({"positive": "olumlu", "negative": "olumsuz"})
    for y, scoring in ((frame["label"], "accuracy"), (frame["label"], "roc_auc"), (turkish, "roc_auc")):
        assert cross_val_score(pipeline, frame, y, cv=3, scoring=scoring).min() > 0.85


def test_it_can_be_cloned_and_pickled():
    fitted = clone(RuleClassifier(add_words={"masa": -0.9})).fit()
    assert pickle.loads(pickle.dumps(fitted)).predict(["masa"]).tolist() == ["negative"]
    assert fitted.explain(["masa"])[0].evidence[0].entry.source == "added"
