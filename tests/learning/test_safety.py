"""What keeps a few labels from doing harm, and probabilities and shares honest."""

import random

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.metrics import f1_score

from xlsenti import AdaptedClassifier, CoTrainedClassifier, GraphClassifier, SupervisedClassifier, load_model
from xlsenti.corpus import Documents
from xlsenti.evaluation.validation import Folds, trainer
from xlsenti.learning.supervised import Training, train
from xlsenti.models import POLAR, POLARITIES
from xlsenti.models.folds import duplicate_groups
from xlsenti.numeric.calibration import estimate_shares, f1_thresholds, shift_to_share, softmax
from xlsenti.rules.classifier import load_rules
from xlsenti.translation import Profile

LEXICON = {"good": 0.7, "fine": 0.6, "bad": -0.7, "poor": -0.6}
RULES, ENGLISH = load_rules("en", LEXICON), {"lang": "en", "lexicon": LEXICON}
WORDS = {"negative": ("bad", "poor"), "neutral": ("came", "left"), "positive": ("good", "fine")}


def nonsense(generator, words):
    return " ".join("".join(generator.choices("bcdfghjklm", k=6)) for _ in range(words))


def reviews(count, shares=(1, 1, 1), noise=0.0, seed=0):
    """Each has a word of its class, or as often as `noise` one of any class."""
    generator = random.Random(seed)
    labels = generator.choices(POLARITIES, shares, k=count)
    shown = (generator.choice(POLARITIES) if generator.random() < noise else label for label in labels)
    return Documents([f"{generator.choice(WORDS[name])} {nonsense(generator, 3)}" for name in shown], labels)


def corrections(rows, count):
    """Some positive and as many negative labels that the rules got wrong."""
    is_wrong = RULES.judge(rows.texts).predictions != rows.labels
    wrong = np.ravel([np.flatnonzero(is_wrong & np.equal(rows.labels, name))[: count // 2] for name in POLAR])
    return [label if row in wrong else None for row, label in enumerate(rows.labels)]


@pytest.mark.parametrize("count", [8, 40])
def test_corrections_keep_neutral_and_leave_the_other_rows_to_the_rules(count):
    rows = reviews(600, noise=0.3)
    y, by_rules = corrections(rows, count), RULES.judge(rows.texts).predictions
    propagated = GraphClassifier(**ENGLISH).fit(rows.texts, y)
    trained = train(Documents(rows.texts, y), Training().views(RULES)).model
    others = np.equal(y, None)
    assert propagated.classes_.tolist() == list(trained.classes) == list(POLARITIES)
    assert np.mean((propagated.transduction_ == by_rules)[others]) > 0.95
    assert np.mean((trained.judge(rows.texts).predictions == by_rules)[others]) > 0.95
    assert propagated.predict(rows.texts)[~others].tolist() == list(filter(None, y))


@pytest.mark.parametrize(("labelled", "classes"), [(6, POLARITIES), (40, POLAR)])
def test_only_enough_labels_show_that_a_task_has_two_classes(labelled, classes):
    rows = reviews(200, (1, 0, 1))
    y = rows.labels[:labelled] + [None] * (200 - labelled)
    assert tuple(GraphClassifier(**ENGLISH).fit(rows.texts, y).classes_) == classes
    assert train(Documents(rows.texts, y), Training().views(RULES)).model.classes == classes
    assert tuple(GraphClassifier(binary=True, **ENGLISH).fit(rows.texts, y).classes_) == POLAR


@pytest.mark.parametrize("classifier", ["auto", "nb", "svm"])
def test_probabilities_hold_for_the_rows_own_shares_but_the_rare_class_is_found(classifier, tmp_path):
    rows, unseen = (reviews(2000, (5, 0, 95), noise=0.3, seed=seed) for seed in (0, 1))
    fitted = SupervisedClassifier(classifier, **({"lang": "en"} if classifier != "auto" else ENGLISH))
    fitted.fit(rows.texts, rows.labels).save(tmp_path / "model")
    positive, truth = fitted.predict_proba(unseen.texts)[:, 1], np.equal(unseen.labels, "positive")
    assert np.abs(np.bincount((positive * 10).astype(int), truth - positive)).sum() / len(truth) < 0.03
    assert np.mean(fitted.predict(unseen.texts)[~truth] == "negative") > 0.7
    verdicts = load_model(tmp_path / "model").judge(unseen.texts)
    assert verdicts.scores == pytest.approx(2 * positive - 1, abs=1e-3)
    assert (verdicts.predictions == fitted.predict(unseen.texts)).all()


def test_every_class_that_can_be_predicted_has_a_probability():
    rows = reviews(300)
    fitted = AdaptedClassifier(**ENGLISH).fit(rows.texts)
    probabilities = fitted.predict_proba(rows.texts)
    assert probabilities.sum(axis=1) == pytest.approx(1)
    assert fitted.classes_[probabilities.argmax(axis=1)].tolist() == rows.labels
    assert (fitted.classes_[fitted.decision_function(rows.texts).argmax(axis=1)] == fitted.predict(rows.texts)).all()


def test_shares_are_the_predicted_ones_and_count_neutral_rows():
    rows = reviews(400, (0, 9, 1))
    fitted = AdaptedClassifier(**ENGLISH).fit(rows.texts)
    assert fitted.shares_ == {name: np.mean(fitted.predict(rows.texts) == name) for name in POLARITIES}
    assert fitted.shares_["neutral"] == pytest.approx(0.9, abs=0.04)


class Reverser:
    """Translates into a language that writes everything backwards."""

    profile, checked = Profile(name="reverser"), False

    def translate(self, texts):
        return [text[::-1] for text in texts]


def test_cotraining_learns_three_classes_from_its_source_and_not_from_shuffled_labels():
    def corpus(seed):
        rows, generator = reviews(300, noise=0.6, seed=seed), random.Random(seed)
        marks = {"negative": "glum drab", "neutral": "box lid", "positive": "zesty nifty"}
        texts = [
            f"{text} {generator.choice(marks[y].split())}" for text, y in zip(rows.texts, rows.labels, strict=True)
        ]
        return texts, rows.labels

    (texts, labels), (target, truth) = corpus(0), corpus(1)
    target, found = [text[::-1] for text in target], []
    for y in (labels, random.Random(0).sample(labels, len(labels))):
        fitted = CoTrainedClassifier((texts, y), lang="xx", engine=Reverser()).fit(target)
        found.append((np.mean(fitted.predict(target) == truth), fitted.trust_.source_labels))
        assert sum(fitted.trust_) == pytest.approx(1)
    assert found[0][0] > max(0.8, found[1][0] + 0.1)
    assert found[0][1] > found[1][1]


REPOSTS = [
    "{}",
    "RT @ayse: {}",
    "{} https://t.co/{link}",
    "@ali {}!! aynen öyle",
    "RT @can: {:.55}…",
    "{} pic.twitter.com/{link}",
]


@settings(max_examples=15)
@given(st.randoms(use_true_random=False), st.integers(0, 999))
def test_reposts_share_a_group_in_any_order(shuffler, seed):
    generator = random.Random(seed)
    originals = [nonsense(generator, 10) for _ in range(8)]
    rows = [(n, form.format(text, link=nonsense(generator, 1))) for n, text in enumerate(originals) for form in REPOSTS]
    groups = duplicate_groups([text for _, text in rows])
    assert len(set(groups)) == len(set(zip(groups, (n for n, _ in rows), strict=True))) == len(originals)
    order = shuffler.sample(range(len(rows)), len(rows))
    assert duplicate_groups([rows[row][1] for row in order]).tolist() == groups[order].tolist()


def test_short_texts_that_differ_in_a_word_are_not_copies():
    groups = duplicate_groups(["ürün çok güzel", "ürün çok kötü", "Ürün çok güzel!", "", "!", "\ud800", "http://a.b"])
    assert groups[0] == groups[2]
    assert len(set(groups)) == 6


def test_retweets_with_random_labels_score_by_chance():
    generator = random.Random(0)
    tweets = [(nonsense(generator, 10), generator.choice(POLAR)) for _ in range(120)]
    rows = [(form.format(text, link=nonsense(generator, 1)), label) for text, label in tweets for form in REPOSTS]
    documents = Documents(*map(list, zip(*rows, strict=True)))
    assert Folds().cross_validate(documents, trainer(Training(), RULES)).evaluation.balanced_accuracy < 0.7
    assert train(documents, Training().views(RULES)).chosen.balanced_accuracy < 0.7


def test_thresholds_win_back_a_rare_class():
    generator = np.random.default_rng(0)
    truth = generator.choice(3, 5000, p=(0.15, 0.05, 0.8))
    logits = 1.2 * (generator.normal(size=(5000, 3)) + 1.2 * np.eye(3)[truth]) + np.log((0.15, 0.05, 0.8))
    thresholds = f1_thresholds(logits, np.ones(5000), np.zeros(3), 0.3)
    plain, moved = (f1_score(truth, (logits - t).argmax(axis=1), average="macro") for t in (0, thresholds))
    assert moved > plain + 0.02


@given(st.floats(0.05, 0.95))
def test_log_odds_can_be_shifted_to_any_share(share):
    odds = np.linspace(-3, 5, 200)
    assert estimate_shares(softmax(np.outer(odds + shift_to_share(odds, share), (0, 1))))[1] == pytest.approx(
        share, abs=0.02
    )


def test_a_single_neutral_label_keeps_its_class():
    rows = reviews(40, (1, 0, 1)) + reviews(1, (0, 1, 0))
    assert SupervisedClassifier(**ENGLISH).fit(rows.texts, rows.labels).predict(["it came"]).tolist() == ["neutral"]


def test_corrections_of_rows_that_the_rules_call_neutral_leave_the_other_neutral_rows():
    rows, generator = reviews(60), random.Random(1)
    corrected = Documents([nonsense(generator, 4) for _ in range(8)], list(POLAR * 4))
    assert train(corrected, Training().views(RULES)).model.judge(rows.texts).predictions.tolist() == rows.labels


def test_no_shares_are_given_when_few_rows_hold_a_known_word(caplog):
    assert AdaptedClassifier(**ENGLISH).fit(reviews(300, (1, 98, 1)).texts).shares_ is None
    assert "of the rows hold a known word" in caplog.text
