"""The least accuracy that the shipped lexicons and rules must keep."""

import numpy as np
import pytest
from vaderSentiment.vaderSentiment import SentimentIntensityAnalyzer

from xlsenti import classify, read_corpus
from xlsenti.evaluation.scoring import evaluate


@pytest.mark.parametrize(
    ("name", "least"), [("tr_movies", 0.86), ("tr_products", 0.72), ("tr_stars", 0.87), ("tr_tweets", 0.76)]
)
def test_turkish(data_dir, name, least):
    corpus = read_corpus(data_dir / "corpora" / f"{name}.csv")
    assert evaluate(corpus.labels, classify(corpus.texts, binary=True), binary=True).balanced_accuracy >= least


def test_three_classes(data_dir):
    corpus = read_corpus(data_dir / "corpora" / "tr_tweets.csv")
    assert evaluate(corpus.labels, classify(corpus.texts)).macro_f1 >= 0.56


def test_english_beats_vader(data_dir):
    corpus = read_corpus(data_dir / "corpora" / "en_kitchen.csv")
    truth, vader = np.array(corpus.labels) == "positive", SentimentIntensityAnalyzer()
    theirs = np.mean(truth == [vader.polarity_scores(text)["compound"] >= 0 for text in corpus.texts])
    assert np.mean(truth == [verdict.score >= 0 for verdict in classify(corpus.texts, "en")]) >= theirs + 0.05
