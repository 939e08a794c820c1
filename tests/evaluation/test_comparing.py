"""Cross-validation, the paired test, and star ratings."""

import pytest

from xlsenti.corpus import Documents
from xlsenti.errors import InputError
from xlsenti.evaluation.scoring import compare, evaluate, on_scale_of
from xlsenti.evaluation.validation import Folds
from xlsenti.rules.classifier import load_rules
from xlsenti.verdicts import Verdict

NAMES = {"+": "positive", "-": "negative", "0": "neutral", " ": None}


def labels(marks):
    return [NAMES.get(mark, mark) for mark in marks]


def verdicts(marks):
    return [Verdict(label, None) for label in labels(marks)]


def test_paired_test_by_hand():
    found = compare(labels("++++++--0 "), verdicts("++++++-+++"), verdicts("------+-++"), binary=True)
    assert (found.only_first_right, found.only_second_right) == (7, 1)
    assert found.mcnemar_p == pytest.approx(2 * 9 / 256)
    assert (found.accuracy_difference, found.balanced_accuracy_difference) == (0.75, 0.5)
    assert found.second.accuracy == 1 / 8


def test_a_classifier_does_not_differ_from_itself():
    found = compare(labels("++--"), verdicts("+-+-"), verdicts("+-+-"), folds=[0, 1, 0, 1])
    assert (found.mcnemar_p, found.t_test_p, found.balanced_accuracy_interval) == (1, 1, (0, 0))


def test_stars_have_a_squared_error_and_a_polarity():
    result = evaluate(labels("1255"), verdicts("1455"))
    assert (result.mean_squared_error, result.mean_f) == pytest.approx((1, (0.75 + 2 / 3) / 2))
    assert on_scale_of(labels("+"), verdicts("135 ")) == verdicts("-0+ ")
    with pytest.raises(InputError, match="does not predict stars"):
        on_scale_of(labels("5"), verdicts("+"))


def test_no_row_is_judged_by_a_model_that_saw_it_or_its_twin():
    examples = Documents([f"{word} {n % 6}" for n in range(9) for word in ("good", "bad", "box")], labels("+-0" * 9))
    folds, seen = Folds(3, binary=True), []

    def spy(given):
        seen.append(set(given.texts))
        return load_rules("en", {"good": 1, "bad": -1})

    result = folds.cross_validate(examples, spy)
    assert (result.folds, result.evaluation.rows, result.evaluation.skipped["neutral"]) == ([1, 1, 1], 18, 9)
    for text, fold in zip(examples.texts, folds.assign(examples), strict=True):
        assert [text in texts for texts in seen] == [fold not in (number, -1) for number in range(3)]
    with pytest.raises(InputError, match="cannot make 50 folds"):
        Folds(50).cross_validate(examples, spy)
