import json
from xml.etree import ElementTree

import pytest

from xlsenti.experiments.catalogue import EXPERIMENTS


@pytest.fixture(autouse=True)
def _elsewhere(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("XLSENTI_CACHE_DIR", str(tmp_path / "cache"))


def test_list(cli):
    assert [line.split()[0] for line in cli("reproduce", "--list").out.splitlines()[1:]] == list(EXPERIMENTS)


def test_prints_the_figures_and_writes_json_plots_and_page(cli, public, tmp_path):
    run = cli("reproduce", "cotraining", "projection", "--data", public, "--seeds", 2, "--page", "page.md")
    assert run.status == 0
    assert all(part in run.out for part in ("Published", "77.4", " ± ", "Default", "Substitution: the engine"))
    saved = (tmp_path / "results" / "cotraining.json").read_text(encoding="utf-8")
    assert json.loads(saved)["conditions"]["seeds"] == [0, 1]
    assert str(public) not in saved
    assert len(ElementTree.parse(tmp_path / "results" / "cotraining-turkish.svg").findall(".//{*}polyline")) == 3
    page = (tmp_path / "page.md").read_text(encoding="utf-8")
    assert "xlsenti reproduce cotraining --data DIR --seeds 2" in page
    assert "(results/cotraining-turkish.svg)" in page
    assert "Not run: expansion," in page


def test_the_same_seed_gives_the_same_figures(cli, public):
    runs = (cli("reproduce", "baselines", "--data", public, "--json", "--seeds", 1, "--seed", n) for n in (4, 4, 5))
    first, second, other = (json.loads(run.out)["results"][0]["tables"] for run in runs)
    assert first == second != other


def test_missing_data_is_named_and_the_others_run(cli, public, tmp_path):
    own = f"en_books={public / 'sorted_data' / 'dvd'}"
    run = cli("reproduce", "cotraining", "similarity", "--data", tmp_path, "--use", own, "--json")
    found = json.loads(run.out)
    assert run.status == 2
    assert "en_movies.csv (or rt-polarity.pos); get the sentence polarity data" in run.err
    assert "https://www.cs.cornell.edu" in found["not_run"]["cotraining"]
    assert [result["experiment"] for result in found["results"]] == ["similarity"]
    assert "so-cal/adj_dictionary1.11.txt" in found["results"][0]["conditions"]["missing"][1]


def test_with_no_name_every_experiment_is_tried(cli, tmp_path):
    assert list(json.loads(cli("reproduce", "--data", tmp_path, "--json").out)["not_run"]) == list(EXPERIMENTS)


def test_a_dry_run_counts_and_writes_nothing(cli, public, tmp_path):
    run = cli("reproduce", "projection", "expansion", "cotraining", "features", "--data", public, "--dry-run")
    assert (run.status, "distinct texts" in run.out, (tmp_path / "results").exists()) == (0, True, False)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ([], "--data"),
        (["nothing", "--data", "."], "projection"),
        (["--data", "absent"], "does not exist"),
        (["--data", ".", "--use", "books"], "NAME=FILE"),
        (["--data", ".", "--use", "books=x.csv"], "choose from en_movies"),
        (["cotraining", "--data", ".", "--use", "en_movies=x.csv"], "x.csv"),
        (["--page", "page.md"], "no result in it"),
    ],
)
def test_bad_usage(cli, arguments, message):
    run = cli("reproduce", *arguments)
    assert (run.status, message in run.err) == (2, True)


def test_a_damaged_result_is_named(cli, tmp_path):
    (tmp_path / "markers.json").write_text('{"format": 1}')
    assert "markers.json: this version cannot read it" in cli("reproduce", "--page", "page.md", "-o", ".").err
