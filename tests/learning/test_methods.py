"""train, adapt and cotrain on made-up reviews, in which the right answer is known."""

import random

import numpy as np
import pytest
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.naive_bayes import MultinomialNB

from xlsenti.corpus import Documents
from xlsenti.errors import InputError
from xlsenti.learning.adaptation import adapt, learned_words
from xlsenti.learning.cotraining import CoTraining
from xlsenti.learning.inputs import initial_rules
from xlsenti.learning.supervised import Training, train
from xlsenti.learning.wan import Wan
from xlsenti.models import POLAR
from xlsenti.rules.classifier import load_rules

RULES = load_rules("en", {"good": 0.7, "fine": 0.6, "bad": -0.7, "poor": -0.6})
KNOWN, UNKNOWN = (("bad", "poor"), ("good", "fine")), (("glum", "drab"), ("zesty", "nifty"))
TOPICS = ("plot actor scene", "cable plug battery")


def reviews(count, positive=0.5, seed=0, known=0.7):
    """A review has a topic, a word that the lexicon lacks and, as often as `known`, one that it has."""
    generator, texts, labels = random.Random(seed), [], []
    for number in range(count):
        side = int(generator.random() < positive)
        words = [generator.choice(TOPICS), generator.choice(UNKNOWN[side]), f"{number:03}"]
        texts.append(" ".join(words + [generator.choice(KNOWN[side])] * (generator.random() < known)))
        labels.append(POLAR[side])
    return Documents(texts, labels)


def accuracy(classifier, rows):
    return np.mean(np.equal([v.prediction for v in classifier.judge(rows.texts, binary=True)], rows.labels))


def trained(examples, *expansion, **settings):
    training = Training(**settings)
    return train(examples, training.views(RULES), training, *expansion)


def backwards(rows):
    """The target language writes every word backwards."""
    return Documents([text[::-1] for text in rows.texts], rows.labels, translations=rows.texts)


def cotrained(source, target, source_rules=RULES, **given):
    source = Documents(source.texts, source.labels, translations=backwards(source).texts)
    return list(CoTraining(source_rules, initial_rules("xx"), **given).rounds(source, backwards(target)))


@pytest.mark.parametrize(
    "settings",
    [
        {},
        {"use_lexicon": False, "form": "stem", "ngrams": 1, "min_count": 5},
        {"classifier": "nb", "weighting": "frequency", "selection": "ig", "keep": 20},
        {"classifier": "nb", "weighting": "delta-tfidf", "stop_words": True, "negation": True},
        {"classifier": "svm", "weighting": "idf", "selection": "wllr", "calibrated": False},
        {"classifier": "svm", "weighting": "tfidf", "replace_numbers": True, "balanced": False},
        {"classifier": "maxent", "weighting": "delta-idf", "selection": "lr", "keep": 30},
    ],
)
def test_every_classifier_learns(settings):
    assert accuracy(trained(reviews(120), **settings).model, reviews(100, seed=1, known=0)) > 0.95


def test_selection_keeps_only_the_best_features():
    model = trained(reviews(200), classifier="svm", ngrams=1, selection="ig", keep=8).model
    assert len(model.weights[0].keys) == 8
    assert model.judge(["cable"])[0].score == model.judge(["actor"])[0].score


def test_uncalibrated_naive_bayes_is_scikit_learns():
    rows = reviews(80, 0.7)
    counts = CountVectorizer(binary=True).fit_transform(rows.texts)
    model = trained(rows, classifier="nb", ngrams=1, calibrated=False, balanced=False).model
    expected = MultinomialNB().fit(counts, rows.labels).predict_proba(counts)
    assert model.probabilities(rows.texts) == pytest.approx(expected, abs=1e-5)


@pytest.mark.parametrize("classifier", ["auto", "nb", "svm", "maxent"])
def test_stars(classifier):
    words = {"1": "awful", "2": "weak", "3": "middling", "4": "decent", "5": "superb"}
    rows = Documents(
        *map(list, zip(*((f"{word} {n}", star) for star, word in words.items() for n in range(10, 30)), strict=True))
    )
    verdicts = trained(rows, classifier=classifier).model.judge([f"{word} 99" for word in words.values()])
    assert [verdict.prediction for verdict in verdicts] == list(words)
    assert np.all(np.diff([verdict.score for verdict in verdicts]) > 0)


def test_expansion_is_used_where_it_helps_and_not_where_it_harms():
    foreign = reviews(400, seed=2, known=0)
    texts = [f"{text} {word}{word}" for text, word in zip(foreign.texts, map(str, range(400)), strict=True)]
    own = Documents([text.split()[-1] for text in texts[:60]], foreign.labels[:60])
    helped = trained(own, Documents([text.split()[-1] + " ." for text in texts], foreign.labels), classifier="nb")
    assert helped.chosen.weight > 0
    assert helped.chosen.balanced_accuracy > helped.trials[0].balanced_accuracy + 0.2
    own, flipped = reviews(60), Documents(foreign.texts, [POLAR[label == POLAR[0]] for label in foreign.labels])
    assert trained(own, flipped).model.judge(own.texts) == trained(own).model.judge(own.texts)
    assert trained(own, flipped, 1.0).chosen.weight == 1


@pytest.mark.parametrize(
    ("labels", "message"),
    [
        (["positive"] * 4, "every labelled row is positive"),
        (["positive"] * 3 + ["negative"], r"too few labelled rows \(1 negative, 3 positive\)"),
        ([None] * 4, r"too few labelled rows \(none\)"),
        (["positive", "negative"], "4 texts but 2 labels"),
        (["good"] * 4, "not a class"),
    ],
)
def test_unusable_labels(labels, message):
    with pytest.raises(InputError, match=message):
        trained(Documents(list("abcd"), labels))


@pytest.mark.parametrize("settings", [{"classifier": "tree"}, {"selection": "ig"}, {"keep": 0}, {"min_count": 99}])
def test_unusable_settings(settings):
    with pytest.raises(InputError, match=r"must be|choose nb|no feature"):
        trained(reviews(20), use_lexicon=False, **settings)


@pytest.mark.parametrize("share", [0.1, 0.5, 0.9])
def test_adapting_learns_new_words_and_the_shares(share):
    adapted = adapt(reviews(2000, share).texts, RULES)
    assert accuracy(adapted.model, reviews(200, seed=1, known=0)) > 0.95
    assert adapted.shares["positive"] / (1 - adapted.shares["neutral"]) == pytest.approx(share, abs=0.08)


def test_an_adapted_model_is_neutral_and_exports_its_words():
    texts = reviews(600).texts
    model = adapt(texts, RULES).model
    assert [v.prediction for v in model.judge(["a cable", "good", "bad"])] == ["neutral", "positive", "negative"]
    scores = {entry.term: entry.score for entry in learned_words(model, texts).entries}
    assert scores["glum"] < 0 < scores["zesty"]
    assert "cable" not in scores


def test_a_stated_share_moves_the_cut():
    texts = reviews(400).texts
    low, high = (adapt(texts, RULES, positive_share=share).model.judge(["a cable"]).scores[0] for share in (0.3, 0.7))
    assert low < 0 < high


def test_adapting_to_one_sided_text_keeps_the_other_side():
    assert adapt(reviews(200, 1).texts, RULES).model.judge(["plot bad"])[0].prediction == "negative"


@pytest.mark.parametrize(("texts", "message"), [(["good", "bad"] + [""] * 20, "too few"), (["box"] * 20, "no word")])
def test_nothing_to_adapt_to(texts, message):
    with pytest.raises(InputError, match=message):
        adapt(texts, RULES)


@pytest.mark.parametrize("rules", [RULES, initial_rules("en", use_lexicon=False)], ids=["rules", "no rules"])
def test_cotraining_teaches_a_language_without_a_lexicon(rules):
    source, target = reviews(200), reviews(400, seed=1)
    rounds = cotrained(source, target, rules)
    assert [state.number for state in rounds] == [0, 1, 2]
    assert accuracy(rounds[-1].target_model(), backwards(target)) > 0.95


def test_cotraining_does_not_follow_a_source_whose_labels_are_topics():
    source, target = reviews(400, known=0), reviews(600, seed=1)
    topics = [POLAR[TOPICS[0] in text] for text in source.texts]
    last = cotrained(Documents(source.texts, topics), target)[-1]
    assert accuracy(last.target_model(), backwards(target)) > 0.95


def test_wan_runs_its_rounds_until_the_rows_run_out():
    source, target = reviews(40), reviews(60, seed=1)
    rounds = cotrained(source, target, method="wan", wan=Wan(3, 2, 1))
    assert [state.number for state in rounds] == [0, 1, 2, 3]
    assert all(3 <= state.changed <= 6 for state in rounds[1:])
    assert accuracy(rounds[-1].source_model(), target) > 0.9
    assert [state.changed for state in cotrained(source, target, method="wan", wan=Wan(9, 99, 99))] == [0, 60]
