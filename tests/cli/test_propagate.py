import json
import os
import subprocess
import sys

import pytest

from xlsenti.models import load_model

ROWS = """id,yorum,etiket
007,Harika bir ürün,olumlu
008,Berbat bir ürün,olumsuz
009,Harika olmuş,
010,,
011,Berbat olmuş,
"""
ENGLISH = "review,stars\nA wonderful product,5\nA terrible product,1\nNot rated,\n"


@pytest.fixture
def write(tmp_path):
    def file(name, text):
        (tmp_path / name).write_text(text, encoding="utf-8")
        return tmp_path / name

    return file


@pytest.fixture
def partly(write):
    return write("partly.csv", ROWS)


@pytest.fixture
def bare(write):
    return write("bare.csv", "text\nHarika olmuş\nBerbat olmuş\n")


@pytest.mark.parametrize("method", ["auto", "lp", "lp-gamma", "lp-alpha-beta", "rank"])
def test_every_row_and_column_is_kept(cli, partly, method):
    rows = cli("propagate", partly, "--method", method).rows
    assert list(rows[0]) == ["id", "yorum", "etiket", "prediction", "score"]
    assert [row["id"] for row in rows] == ["007", "008", "009", "010", "011"]
    assert [row["prediction"] for row in rows] == ["positive", "negative", "positive", "", "negative"]
    assert float(rows[2]["score"]) > 0 > float(rows[4]["score"])


def test_a_source_labels_a_file_that_has_no_label_column(cli, bare, partly):
    assert [row["prediction"] for row in cli("propagate", bare, "--source", partly).rows] == ["positive", "negative"]


def test_an_english_source_is_translated_and_its_stars_predicted(cli, bare, write):
    arguments = "--source", write("en.csv", ENGLISH), "--source-lang", "en", "--scale", "stars", "--method", "lp"
    assert [row["prediction"] for row in cli("propagate", bare, *arguments).rows] == ["5", "1"]


def test_a_dry_run_counts_only_labelled_rows_and_writes_nothing(cli, bare, write, tmp_path):
    arguments = "--source", write("en.csv", ENGLISH), "--source-lang", "en", "--dry-run", "-o", tmp_path / "out.csv"
    assert "2 distinct texts" in cli("propagate", bare, *arguments).out
    assert not (tmp_path / "out.csv").exists()


def test_a_source_that_has_its_translation_is_not_translated_again(cli, bare, write):
    source = write(
        "both.csv", "text,label,translation\nIt is the best,1,Bu çok harika\nIt is the worst,0,Bu çok berbat\n"
    )
    assert "0 distinct texts" in cli("propagate", bare, "--source", source, "--source-lang", "en", "--dry-run").out


def test_a_source_in_another_language_must_say_so(cli, bare, samples):
    run = cli("propagate", bare, "--source", samples / "en_reviews.csv")
    assert run.status == 2
    assert "--source-lang" in run.err


def test_the_saved_model_classifies_unseen_text(cli, partly, tmp_path):
    assert cli("propagate", partly, "--save-model", tmp_path / "m").status == 0
    verdicts = load_model(tmp_path / "m").judge(["Çok güzel", "Hiç beğenmedim"])
    assert [verdict.prediction for verdict in verdicts] == ["positive", "negative"]


def test_forced_shares_are_noted_unless_they_are_stated(cli, partly):
    assert "50% negative, 50% positive" in cli("propagate", partly, "--method", "lp-gamma").err
    run = cli("propagate", partly, "--method", "lp-gamma", "--priors", "positive=1")
    assert "50%" not in run.err
    assert run.rows[4]["prediction"] == "positive"


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["bare.csv"], "--label-column"),
        (["empty.csv"], "use classify or adapt"),
        (["partly.csv", "--source", "empty.csv"], "empty.csv"),
        (["partly.csv", "--scale", "stars"], "stars"),
        (["partly.csv", "--source-lang", "en"], "--source"),
        (["partly.csv", "--priors", "most"], "like positive="),
        (["partly.csv", "--save-model", "partly.csv"], "replace an input"),
        (["partly.csv", "--save-model", "out.csv"], "a file of its own"),
    ],
)
def test_a_refusal_writes_nothing(cli, partly, bare, write, monkeypatch, arguments, message):
    monkeypatch.chdir(write("empty.csv", "text,label\nHarika,\n").parent)
    run = cli("propagate", *arguments, "-o", "out.csv")
    assert run.status == 2
    assert message in run.err
    assert sorted(os.listdir()) == ["bare.csv", "empty.csv", "partly.csv"]
    assert partly.read_text(encoding="utf-8") == ROWS


def test_the_output_does_not_depend_on_the_hash_seed(cli, samples, write):
    lines = (samples / "en_reviews.csv").read_text(encoding="utf-8")
    arguments = [
        "propagate",
        "-",
        "--lang",
        "en",
        "--source",
        str(samples / "en_reviews.csv"),
        "--label-column",
        "label",
    ]
    for label in ("positive", "negative", "neutral"):
        lines = lines.replace(f",{label}", ",")
    piped = subprocess.run(
        [sys.executable, "-m", "xlsenti", *arguments],
        input=lines.encode(),
        env=os.environ | {"PYTHONHASHSEED": "1"},
        capture_output=True,
        check=True,
    )
    arguments[1] = write("blank.csv", lines)
    assert piped.stdout.decode() == cli(*arguments).out


def test_domains_ranks_the_sources(cli, samples, write):
    target, other = samples / "tr_reviews.csv", write("other.csv", "text\n" + "Film çok sıkıcı ve uzundu\n" * 200)
    arguments = "domains", "--target", target, "--source", other, "--source", target
    report = json.loads(cli(*arguments, "--json").out)
    assert [source["name"] for source in report["sources"]] == [str(target), str(other)]
    assert len(report["sources"][0]["similarity"]) == 7
    assert report["sources"][0]["similarity"]["jensen_shannon"] == 0
    assert 0 < report["target"]["type_token_ratio"] < report["target"]["rare_words"]
    assert " ".join(cli(*arguments).out.split()).endswith(report["advice"])
