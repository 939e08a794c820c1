from collections import Counter
from typing import NamedTuple, get_args

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from xlsenti import InputError, load_model
from xlsenti.corpus import Documents
from xlsenti.graph.labelling import Labelling
from xlsenti.graph.methods import GraphMethod, Settings
from xlsenti.learning.inputs import initial_rules
from xlsenti.learning.task import parse_priors
from xlsenti.models import class_values, save_model
from xlsenti.rules.classifier import load_rules


class Example(NamedTuple):
    text: str
    label: str | None = None
    title: str = ""


def documents(rows):
    return Documents(*map(list, zip(*rows, strict=True))) if rows else None


RULES = load_rules("en", {"good": 0.5, "superb": 1, "poor": -0.5, "awful": -1})
THINGS = ["kettle", "lamp", "chair", "phone", "radio", "clock", "spoon", "table", "brush", "towel"]
SEEDS = [Example("good mug", "positive"), Example("poor mug", "negative")]
every_method = pytest.mark.parametrize("method", get_args(GraphMethod))


def reviews(*verdicts, label=None):
    return [Example(f"{verdict} {thing}", label) for verdict in verdicts for thing in THINGS]


def predicted(target, source=(), rules=RULES, **given):
    return [
        verdict.prediction
        for verdict in Labelling(rules, documents(target), documents(source), Settings(**given)).verdicts()
    ]


@every_method
def test_two_labels_spread_to_their_like(method):
    assert predicted(SEEDS + reviews("good", "poor"), method=method)[2:] == ["positive"] * 10 + ["negative"] * 10


@every_method
def test_another_domains_labels_serve(method):
    source = [row._replace(text=f"{row.text} {n}") for n in range(3) for row in SEEDS]
    assert predicted(reviews("good", "poor"), source, method=method) == ["positive"] * 10 + ["negative"] * 10


@every_method
@pytest.mark.parametrize("classes", [("negative", "neutral", "positive"), ("1", "2", "4", "5"), tuple("12345")])
def test_three_classes_and_ratings(method, classes):
    words = {-1: "awful", -0.5: "poor", 0: "delivered", 0.5: "good", 1: "superb"}
    rows = [row for name in classes for row in reviews(words[class_values([name])[0]], label=name)]
    target = [row._replace(label=None) if i % 10 > 6 else row for i, row in enumerate(rows)]
    near = {} if method == "auto" else {"k_labelled": 5, "k_unlabelled": 2}
    assert predicted(target, method=method, **near) == [row.label for row in rows]


@every_method
def test_a_language_needs_no_lexicon(method):
    rows = reviews("nzuri sana", label="positive") + reviews("mbaya kabisa", label="negative")
    target = [row._replace(label=None) if i % 10 > 3 else row for i, row in enumerate(rows)]
    assert predicted(target, rules=initial_rules("xx"), method=method) == ["positive"] * 10 + ["negative"] * 10


@every_method
def test_given_labels_are_kept_and_empty_texts_have_no_verdict(method):
    target = [*SEEDS, Example("superb mug", "negative"), Example(" "), Example("", "positive"), Example("a", "neutral")]
    verdicts = Labelling(RULES, documents(target + reviews("good")), None, Settings(method, binary=True)).verdicts()
    assert [verdict[:2] for verdict in verdicts[2:6]] == [
        ("negative", -1),
        (None, None),
        ("positive", 1),
        ("neutral", 0),
    ]
    assert "neutral" not in {verdict.prediction for verdict in verdicts[6:]}


@every_method
@pytest.mark.parametrize(("binary", "tie"), [(False, "neutral"), (True, "positive")])
def test_a_row_that_shares_nothing_is_a_noted_tie(method, binary, tie, caplog):
    target = [*SEEDS, *reviews("good", "poor"), Example("qwxz")]
    assert Labelling(RULES, documents(target), None, Settings(method, binary)).verdicts()[-1][:2] == (tie, 0)
    assert "1 of the rows" in caplog.text


@every_method
def test_rows_that_are_all_alike_get_one_answer(method):
    target = [Example("good mug", "positive"), Example("good mug", "negative"), *[Example("good mug")] * 30]
    assert len(set(Labelling(RULES, documents(target), None, Settings(method)).verdicts()[2:])) == 1


@every_method
@pytest.mark.parametrize("share", [0.2, 0.8])
def test_stated_priors_decide_the_shares(method, share):
    target = [Example("good " * good + "poor " * (21 - good) + "mug" + " lid" * good) for good in range(1, 21)]
    fixed = {} if method == "auto" else {"balance": "lb", "k_labelled": 2}
    found = predicted(SEEDS + target, method=method, priors={"positive": share}, **fixed)[2:]
    assert found == sorted(found)
    assert found.count("positive") == 20 * share


def test_auto_does_not_force_the_labels_shares():
    target = SEEDS + reviews("good", "superb", "very good") + reviews("poor")[:2]
    assert Counter(predicted(target)[2:]) == {"positive": 30, "negative": 2}


def test_corrections_of_one_class_reach_their_like_and_no_others():
    corrected = [row._replace(label="negative") for row in reviews("good for the bin, that")[:8]]
    others = reviews("good", "superb", "poor", "awful", "very poor", "so awful") * 20
    found = predicted([*corrected, *reviews("good for the bin, that")[8:], *others], binary=True)
    assert found[8:70] == ["negative"] * 2 + ["positive"] * 20 + ["negative"] * 40


@pytest.mark.parametrize(("copies", "expected"), [(2, "negative"), (40, "positive")])
def test_a_label_holds_for_a_few_copies_of_its_text(copies, expected):
    target = [Example("superb mug", "negative"), *reviews("good", "poor"), *[Example("superb mug")] * copies]
    assert predicted(target)[-1] == expected


def test_labels_of_one_polarity_leave_neutral_open():
    assert predicted([SEEDS[1], Example("the mug came today"), Example("good mug")])[1:] == ["neutral", "positive"]


def test_a_title_counts_for_more_than_a_line_of_text():
    text = "good\npoor mug"
    assert predicted([*SEEDS, Example(text), Example(text, title="good")], binary=True)[2:] == ["negative", "positive"]


def test_the_search_finds_parameters_that_fit(caplog):
    caplog.set_level("INFO", "xlsenti")
    rows = [
        row
        for word, name in zip(("awful", "poor", "good", "superb"), "1245", strict=True)
        for row in reviews(word, label=name)
    ]
    target = [row._replace(label=None) if i % 10 > 7 else row for i, row in enumerate(rows)]
    assert predicted(target, method="lp-gamma", balance="none", tune=True, beta=1) == [row.label for row in rows]
    assert "tuned to a mean F of 1.000 on 32 labelled rows: --k-labelled" in caplog.text
    assert "--beta" not in caplog.text


@settings(max_examples=60)
@given(
    st.lists(
        st.tuples(st.lists(st.sampled_from(["good", "poor", "not", "mug", ".", "qz"]), max_size=4), st.integers(0, 7)),
        max_size=14,
    ),
    st.sampled_from([("negative", "positive", "neutral"), tuple("152"), tuple("435")]),
    st.sampled_from(get_args(GraphMethod)),
    st.booleans(),
)
def test_any_small_file_gives_sound_verdicts_and_a_model(rows, names, method, binary):
    target = [Example(" ".join(words), names[n] if n < 3 else None) for words, n in rows]
    target += [Example("mug", names[0]), Example("lid", names[1]), Example("cup", names[2])]
    labelling = Labelling(RULES, documents(target), None, Settings(method, binary))
    for row, (prediction, score, _) in zip(target, labelling.verdicts(), strict=True):
        assert prediction == row.label or (row.text and not row.label)
        if prediction:
            assert abs(score) <= 1
            assert score * class_values([prediction])[0] >= 0
    assert np.isfinite(labelling.model().probabilities(["good mug", ""])).all()


@pytest.mark.parametrize(
    ("target", "given", "message"),
    [
        (reviews("good"), {}, "no row with text has a label"),
        ([SEEDS[0], *reviews("good")], {"method": "lp"}, "every label is 'positive'.*method auto"),
        ([Example("a", "5"), *reviews("good")], {}, "every label is '5'"),
        ([Example("a", "5"), *SEEDS], {}, "one scale"),
        (SEEDS, {"priors": {"positive": 0.9, "negative": 0.5}}, "add up to 1"),
        (SEEDS, {"priors": {"positive": float("nan")}}, "add up to 1"),
        (SEEDS, {"priors": {"5": 0.5}}, "the classes here are negative, positive"),
        (SEEDS, {"beta": 2}, "auto has no use for beta"),
        (SEEDS, {"method": "rank", "alpha": 2}, "rank has no use for alpha"),
        (SEEDS, {"method": "rank", "k_unlabelled": 0}, "above 0"),
        (SEEDS, {"method": "rank", "similarity": ("topic",)}, "some of features"),
        (SEEDS, {"method": "spreading"}, "one of auto"),
        (SEEDS + reviews("good"), {"method": "lp", "tune": True}, "tuning needs 12"),
    ],
)
def test_refusals_name_the_remedy(target, given, message):
    with pytest.raises(InputError, match=message):
        predicted(target, **given)


def test_priors_as_people_write_them():
    assert parse_priors("Olumlu = 90%, negative=0.1") == {"positive": 0.9, "negative": 0.1}
    assert parse_priors("1=0.2,5=0.8") == {"1": 0.2, "5": 0.8}
    with pytest.raises(InputError, match="like positive="):
        parse_priors("0.9")


@every_method
def test_the_saved_model_keeps_every_given_label(method, tmp_path):
    target = [*SEEDS, Example("superb lid", "negative"), Example("awful lid", "positive"), *reviews("good", "poor")]
    save_model(Labelling(RULES, documents(target), None, Settings(method)).model(), tmp_path / "model")
    verdicts = load_model(tmp_path / "model").judge([f" {row.text}" for row in target[:4]], explain=True)
    assert verdicts.predictions.tolist() == [row.label for row in target[:4]]
    assert verdicts[2].evidence[0].entry.term == "(a given label)"


@every_method
def test_held_out_rows_are_judged_without_their_labels(method):
    target = [*reviews("good", label="positive"), *reviews("poor", label="negative"), Example("superb cup", "negative")]
    target[0] = Example("good good kettle", "negative")
    found = Labelling(RULES, documents([*target, Example("good mug")]), None, Settings(method)).held_out().predictions
    assert (found[0], found[-1]) == ("positive", None)
    assert np.mean(found[1:20] == [row.label for row in target[1:20]]) > 0.8
