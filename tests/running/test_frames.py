"""Columns and frames of pandas and polars."""

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

import xlsenti
from xlsenti.verdicts import as_texts

TEXTS = ["harika ürün", None, "berbat", "harika ürün"]
PLAIN = ["harika ürün", "", "berbat", "harika ürün"]
INDEX = [7, 7, 2, 0]
COLUMNS = {
    **{
        f"pandas {kind}": pd.Series(TEXTS, INDEX, kind)
        for kind in (object, "str", "string[python]", "string[pyarrow]", "category", pd.ArrowDtype(pa.large_string()))
    },
    **{f"pandas with {gap}": pd.Series([t or gap for t in TEXTS], INDEX, object) for gap in (np.nan, pd.NA, pd.NaT)},
    "pandas index": pd.Index(TEXTS),
    "pandas array": pd.array(TEXTS, "string"),
    "pandas frame": pd.DataFrame({"text": TEXTS}, dtype="string"),
    "polars": pl.Series(TEXTS),
    "polars categorical": pl.Series(TEXTS, dtype=pl.Categorical),
    "polars enum": pl.Series(TEXTS, dtype=pl.Enum(["berbat", "harika ürün"])),
    "polars frame": pl.DataFrame({"text": TEXTS}),
    "arrow": pa.chunked_array([TEXTS[:1], TEXTS[1:]]).dictionary_encode(),
    "numpy": np.array(PLAIN),
}


@pytest.fixture(scope="module")
def reviews(samples):
    frame = pd.read_csv(samples / "tr_reviews.csv")
    return frame[frame.label != "neutral"].sample(frac=1, random_state=0)


@pytest.fixture(scope="module")
def fitted(reviews):
    return xlsenti.SupervisedClassifier().fit(reviews.text, reviews.label)


@pytest.mark.parametrize("column", COLUMNS.values(), ids=COLUMNS)
def test_a_column_is_read_as_a_list_is(column, fitted):
    assert as_texts(column) == PLAIN
    assert xlsenti.classify(column) == xlsenti.classify(PLAIN)
    assert fitted.model_.judge(column) == fitted.model_.judge(PLAIN)
    assert fitted.predict(column).tolist() == fitted.predict(PLAIN).tolist()


def test_a_text_that_spells_a_missing_value_is_a_text():
    assert as_texts(pd.Series(["<NA>", "nan", "None", 7])) == ["<NA>", "nan", "None", "7"]


@pytest.mark.parametrize(
    "wrong",
    [pl.col("text"), pl.Series([["a"]]), pd.Series([np.array(["a", "b"])]), pd.DataFrame({"a": ["x"], "b": ["y"]})],
    ids=["expression", "lists", "arrays", "two columns"],
)
def test_what_is_no_column_of_texts_is_refused(wrong):
    with pytest.raises(xlsenti.InputError, match=r"expected|cannot tell which column"):
        xlsenti.classify(wrong)


@pytest.mark.parametrize("estimator", [xlsenti.SupervisedClassifier, xlsenti.GraphClassifier, xlsenti.RuleClassifier])
def test_labels_may_be_missing_in_each_librarys_way(reviews, estimator):
    texts = reviews.text.tolist()[:40]
    labels = [int(label == "positive") if row % 4 else None for row, label in enumerate(reviews.label[:40])]
    expected = estimator().fit(texts, labels).predict(texts).tolist()
    index = range(40, 0, -1)
    for X, y in [
        (pd.Series(texts, index, "category"), pd.Series(labels, index, "Int64")),
        (pl.Series(texts), pl.Series(labels)),
    ]:
        assert estimator().fit(X, y).predict(X).tolist() == expected


def test_a_pandas_frame_gets_columns_in_its_own_order():
    frame = pd.DataFrame({"score": range(4), 5: TEXTS}, index=INDEX)
    result = xlsenti.classify_frame(frame, 5, explain=True)
    assert (list(frame), list(result)[2:]) == (["score", 5], ["prediction", "score_2", "explanation"])
    assert result.index.tolist() == INDEX
    assert as_texts(result.prediction) == ["positive", "", "negative", "positive"]
    np.testing.assert_equal(result.score_2.to_numpy(), np.array([v.score for v in xlsenti.classify(TEXTS)], float))
    assert result.explanation.isna().tolist() == [False, True, False, False]


def test_a_polars_frame_gets_columns_with_nulls():
    frame = pl.DataFrame({"text": TEXTS, "title": [None, None, "harika mükemmel", ""]})
    result = xlsenti.classify_frame(frame, "text", title_column="title")
    verdicts = xlsenti.classify(["harika ürün", "", "harika mükemmel\nberbat", "harika ürün"])
    assert result.select("prediction", "score").rows() == [verdict[:2] for verdict in verdicts]
    empty = xlsenti.classify_frame(frame.head(0), "text")
    assert empty.schema == result.schema


def test_a_model_may_be_a_file_an_object_or_an_estimator(fitted, tmp_path):
    fitted.save(tmp_path / "m")
    frame, expected = pl.DataFrame({"text": TEXTS}), [verdict.score for verdict in fitted.model_.judge(TEXTS)]
    for model in (fitted, tmp_path / "m", xlsenti.load_model(tmp_path / "m")):
        assert xlsenti.classify_frame(frame, "text", model=model)["score"].to_list() == expected
    rules = xlsenti.RuleClassifier(add_words={"berbat": 1}).fit()
    assert xlsenti.classify_frame(frame, "text", model=rules)["prediction"][2] == "positive"


@pytest.mark.parametrize(
    ("frame", "options", "message"),
    [
        (pl.LazyFrame({"text": TEXTS}), {}, "collect"),
        (pd.Series(TEXTS), {}, "not a Series"),
        (pd.DataFrame({"yorum": TEXTS}), {}, "no column 'text'.*yorum"),
        (pd.DataFrame({"text": TEXTS}), {"model": xlsenti.SupervisedClassifier()}, "fitted estimator"),
        (pd.DataFrame({"text": TEXTS}), {"workers": -1}, "1 or more"),
    ],
)
def test_refusals(frame, options, message):
    with pytest.raises(xlsenti.InputError, match=message):
        xlsenti.classify_frame(frame, "text", **options)
