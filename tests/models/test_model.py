"""Fitting a linear model, and its verdicts."""

import pickle

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from xlsenti.errors import InputError
from xlsenti.learning.inputs import initial_rules
from xlsenti.learning.supervised import Training
from xlsenti.models import POLAR, Fitting, fit_model, one_hot, read_features, star_label
from xlsenti.models.fitting import fit_logits
from xlsenti.models.folds import assign_folds, duplicate_groups
from xlsenti.models.model import REST, with_added_words
from xlsenti.numeric.calibration import softmax
from xlsenti.rules.classifier import load_rules

RULES = load_rules("en", {"good": 0.7, "bad": -0.7, "waste of time": -0.9})
WORDS = {"negative": "bad glum", "neutral": "box table", "positive": "good zesty"}
TEXTS = [f"{word} item {number}" for words in WORDS.values() for word in words.split() for number in range(10)]
LABELS = [label for label in WORDS for _ in range(20)]
pieces = st.sampled_from(["good", "not", "bad", "zesty", "glum", "waste of time", "but", "!", "\n", "\0", "😀", ""])
texts = st.lists(st.lists(pieces, max_size=12).map(" ".join), max_size=4)


def fitted(classes=POLAR, rules=RULES, **fitting):
    matrix = read_features(Training().views(rules), TEXTS)
    return fit_model(matrix, one_hot(LABELS, classes), classes, Fitting(**fitting))


@pytest.fixture(scope="module", params=[POLAR, tuple(WORDS)], ids=["two", "three"])
def model(request):
    return fitted(request.param)


def test_it_learns_words_their_letters_and_the_rules(model):
    verdicts = model.judge(["zesty", "glum", "zestyest", "not good", " ", None], binary=True)
    assert [v.prediction for v in verdicts] == ["positive", "negative", "positive", "negative", None, None]
    assert model.judge([]) == []


def test_only_a_third_class_is_neutral(model):
    assert (model.judge(["box table"])[0].prediction == "neutral") == (len(model.classes) == 3)


@settings(max_examples=30)
@given(texts)
def test_each_text_is_judged_alone_and_its_parts_add_up(model, listed):
    verdicts = model.judge(listed, explain=True)
    assert [v[:2] for v in verdicts] == [model.judge([text])[0][:2] for text in listed]
    for text, (_, score, evidence) in zip(listed, verdicts, strict=True):
        assert sum(part.contribution for part in evidence) == pytest.approx(score or 0, abs=1e-9)
        assert all(part.text == text[part.start : part.end] for part in evidence)


def test_the_deciding_word_comes_first_and_little_is_left(model):
    first, *_, rest = model.judge(["an item so zesty"], explain=True)[0].evidence
    assert (first.text, rest.entry.term) == ("zesty", REST)
    assert first.contribution > 2 * abs(rest.contribution)


def test_unlabelled_rows_get_the_models_own_probabilities():
    logits = fit_logits(read_features(Training().views(RULES), TEXTS), one_hot(LABELS, POLAR), Fitting())
    assert softmax(logits.values)[20:40] == pytest.approx(fitted().probabilities(TEXTS[20:40]), abs=1e-4)


def test_held_out_probabilities_know_nothing_of_random_labels():
    generator = np.random.default_rng(0)
    noise = ["".join(generator.choice(list("abcdefghijklm"), 12)) for _ in range(400)]
    logits = fit_logits(read_features(Training().views(RULES), noise), np.eye(2)[np.arange(400) % 2], Fitting())
    assert np.abs(softmax(logits.values) - 0.5).mean() < 0.1


def test_no_labels_is_an_error():
    with pytest.raises(InputError, match="labelled rows"):
        fit_model(read_features(Training().views(RULES), TEXTS), np.zeros((60, 2)), POLAR, Fitting())


@given(st.lists(st.integers(0, 30), min_size=1, max_size=60), st.integers(2, 5))
def test_folds_are_even_keep_twins_together_and_ignore_order(numbers, count):
    marks, strata = duplicate_groups(list(map(str, numbers))), np.array(numbers) % 2
    folds = assign_folds(marks, strata, count, 0)
    assert folds[::-1].tolist() == assign_folds(marks[::-1], strata[::-1], count, 0).tolist()
    pairs = set(zip(numbers, folds, strict=True))
    assert len(pairs) == len(set(numbers))
    assert np.ptp(np.bincount([fold for number, fold in pairs if number % 2], minlength=count)) <= 1


def test_added_words_overrule_what_was_learned(model):
    changed = with_added_words(model, {"zesty": -1, "good": 0})
    zesty, good, unknown = changed.judge(["zesty", "good", "qqq"], binary=True)
    assert (zesty.prediction, good.score) == ("negative", unknown.score)
    with pytest.raises(InputError, match="without a lexicon"):
        with_added_words(fitted(rules=initial_rules("en", use_lexicon=False)), {"zesty": -1})


def test_a_model_can_be_sent_to_another_process(model):
    assert pickle.loads(pickle.dumps(model)).judge(TEXTS) == model.judge(TEXTS)


def test_parts_of_a_star_keep_their_polarity():
    assert list(map(star_label, (1, 2.5, 3, 3.5, 4.5, None))) == ["1", "2", "3", "4", "5", None]
