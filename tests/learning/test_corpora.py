"""Floors for the learning methods' balanced accuracy on real corpora. benchmarks/learning.py has the full figures."""

from collections import deque

import numpy as np
import pytest

from xlsenti.corpus import ReadOptions
from xlsenti.evaluation.scoring import evaluate
from xlsenti.evaluation.validation import Folds, trainer
from xlsenti.learning.adaptation import adapt
from xlsenti.learning.cotraining import CoTraining
from xlsenti.learning.inputs import read_files
from xlsenti.learning.supervised import Training
from xlsenti.models import POLAR
from xlsenti.rules.classifier import load_rules


def corpus(data_dir, name):
    return read_files([data_dir / "corpora" / f"{name}.csv"], ReadOptions(), "polarity")


def accuracy(classifier, rows):
    return evaluate(rows.labels, classifier.judge(rows.texts, binary=True), binary=True).balanced_accuracy


@pytest.mark.parametrize(("name", "floor"), [("tr_movies", 0.88), ("tr_products", 0.75), ("tr_tweets", 0.74)])
def test_adapt(data_dir, name, floor):
    rows = corpus(data_dir, name)
    assert accuracy(adapt(rows.texts, load_rules()).model, rows) >= max(floor, accuracy(load_rules(), rows))


@pytest.mark.parametrize("share", [0.1, 0.9])
def test_shares(data_dir, share):
    negative, positive = (
        rows.take(rows.rows_of([name])).texts for rows in [corpus(data_dir, "tr_movies")] for name in POLAR
    )
    texts = negative[: round(2000 * (1 - share))] + positive[: round(2000 * share)]
    negative, _, positive = adapt(texts, load_rules()).model.probabilities(texts).mean(axis=0)
    assert positive / (negative + positive) == pytest.approx(share, abs=0.08)


def test_cotrain_from_another_topic(data_dir):
    target = corpus(data_dir, "tr_products")
    [last] = deque(CoTraining(load_rules("en"), load_rules()).rounds(corpus(data_dir, "en_dvd"), target), maxlen=1)
    assert accuracy(last.target_model(), target) >= 0.74


def test_train_is_accurate_and_calibrated(data_dir):
    examples, learn = corpus(data_dir, "tr_movies"), trainer(Training(), load_rules())
    assert Folds().cross_validate(examples, learn).evaluation.balanced_accuracy >= 0.915
    held = examples.take(range(1, len(examples.texts), 2))
    positive = learn(examples.take(range(0, len(examples.texts), 2))).probabilities(held.texts)[:, 1]
    errors = np.bincount((positive * 10).astype(int), np.equal(held.labels, "positive") - positive)
    assert np.abs(errors).sum() / len(positive) < 0.03
