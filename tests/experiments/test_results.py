from dataclasses import replace
from pathlib import Path

import pytest

from xlsenti.experiments.catalogue import EXPERIMENTS
from xlsenti.experiments.page import cells, write_page
from xlsenti.experiments.results import (
    NOT_EXAMINED,
    Figure,
    Measured,
    Table,
    TableBuilder,
    published,
    read_result,
    read_toml,
    with_causes,
)

DOCS = Path(__file__).parents[2] / "docs"


def committed(name):
    return read_result(DOCS / "results" / f"{name}.json")


def test_the_spread_is_over_the_means_of_the_seeds():
    sheet = TableBuilder("projection", "", "")
    for seed, value in ((0, 0.6), (0, 0.8), (1, 0.8), (2, 0.9)):
        sheet.add("English, unigrams, NB", value, seed, default=0.5)
    assert sheet.build().figures == [Figure("English, unigrams, NB", 77.4151, Measured(80, 10), Measured(50, 0))]


def test_merged_domains_are_compared_with_the_mean_of_their_tables():
    assert published("polarity-books", "polarity-kitchen")["DICT, accuracy"] == 59


@pytest.mark.parametrize(
    ("unit", "theirs", "near", "far"), [("percent", -1, 1, 1.1), ("ratio", 0.9, 0.89, 0.87), ("count", 1000, 1019, 979)]
)
def test_what_two_points_are(unit, theirs, near, far):
    figures = [Figure("", theirs, Measured(ours, None), None) for ours in (near, far)]
    assert list(map(Table("", "", unit, "", figures).differs, figures)) == [False, True]


@pytest.mark.parametrize(
    ("ours", "control", "explains"), [(53, 48, True), (53, 47, False), (80, 60, True), (80, 61, False)]
)
def test_a_control_explains_only_what_it_moves_most_of_the_way(ours, control, explains):
    figure = Figure("", 50, Measured(ours, None), None, control=Measured(control, None))
    assert Table("", "", "percent", "", [figure]).control_explains(figure) == explains


def test_a_cause_stands_beside_its_figure_and_empty_columns_go():
    figures = [Figure("a", 70, Measured(75, 0.5), None, "Why."), Figure("b", None, Measured(60, None), None)]
    assert cells(Table("", "", "percent", "", figures)) == (
        ["Figure", "Published", "Thesis's method", "Difference"],
        [["a", "70.0", "75.0 ± 0.5", "+5.0 (1)"], ["b", "", "60.0", ""]],
        ["1. Why."],
    )


@pytest.mark.parametrize("change", [{"engine": "deepl"}, {"most_rows": 50}, {"missing": ["a file"]}])
def test_causes_are_not_claimed_for_other_conditions(change):
    result = committed("lexicons")
    other = with_causes(replace(result, conditions=replace(result.conditions, **change)))
    assert {figure.cause for table in other.tables for figure in table.figures} == {"", NOT_EXAMINED}


def test_the_page_is_that_of_the_committed_results(tmp_path):
    (tmp_path / "results").symlink_to(DOCS / "results")
    write_page(tmp_path / "results", tmp_path / "results.md")
    assert (tmp_path / "results.md").read_text(encoding="utf-8") == (DOCS / "results.md").read_text(encoding="utf-8")


def test_the_committed_results_have_todays_published_figures_and_use_every_cause():
    results = list(map(committed, EXPERIMENTS))
    assert list(map(with_causes, results)) == results
    figures = [(table.key, figure) for result in results for table in result.tables for figure in table.figures]
    assert all(published(key).get(figure.name, figure.published) == figure.published for key, figure in figures)
    assert {" ".join(cause["text"].split()) for cause in read_toml("causes")["cause"]} <= {f.cause for _, f in figures}
