"""xlsenti train, adapt and cotrain, and their models in classify and evaluate."""

import json
import os
import subprocess
import sys

import pytest

from xlsenti import load_model, read_corpus, read_lexicon


@pytest.fixture(autouse=True)
def _files(samples, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for code in ("tr", "en"):
        (tmp_path / f"{code}.csv").write_bytes((samples / f"{code}_reviews.csv").read_bytes())
    stars = [f"ürün {word} {n},{star}" for word, star in (("berbat", 1), ("vasat", 3), ("harika", 5)) for n in range(8)]
    (tmp_path / "stars.csv").write_text("\n".join(["text,rating", *stars]), encoding="utf-8")
    (tmp_path / "one.csv").write_text("text,label\niyi,positive\ngüzel,positive\nhoş,positive\n", encoding="utf-8")


def test_train_then_classify_and_evaluate(cli):
    run = cli("train", "tr.csv", "-o", "m", "--binary")
    assert (run.status, run.out) == (0, "")
    assert "balanced accuracy on held-out rows" in run.err
    [row] = cli("classify", "--model", "m", "--explain", "--text", "Hiç beğenmedim").rows
    assert row["prediction"] == "negative"
    assert row["explanation"].startswith("beğenmedim [4:14]")
    report = json.loads(cli("evaluate", "tr.csv", "--model", "m", "--binary", "--against", "rules", "--json").out)
    assert report["balanced_accuracy"] >= report["comparison"]["second"]["balanced_accuracy"]
    assert set(report["checksums"]) == {"tr.csv", "m"}
    assert "the model is for 'tr'" in cli("classify", "en.csv", "--model", "m", "--lang", "en").err


def test_stars_from_training_to_evaluation(cli):
    cli("train", "stars.csv", "--scale", "stars", "--classifier", "nb", "-o", "m")
    assert cli("classify", "--model", "m", "--text", "vasat").rows[0]["prediction"] == "3"
    assert cli("classify", "--model", "m", "--binary", "--text", "berbat").rows[0]["prediction"] == "negative"
    cli("classify", "stars.csv", "--model", "m", "-o", "out.csv")
    for judged in (["--model", "m"], ["--prediction-column", "prediction"], ["--folds", 2, "--classifier", "nb"]):
        assert "mean squared error 0.000" in cli("evaluate", "out.csv", "--scale", "stars", *judged).out
    assert json.loads(cli("evaluate", "stars.csv", "--model", "m", "--json").out)["classes"]["neutral"]["recall"] == 1


def test_cross_validation_against_another_classifier(cli):
    run = cli("evaluate", "tr.csv", "--folds", 3, "--binary", "--against", "nb")
    assert "balanced accuracy by fold" in run.out
    assert "balanced accuracy +0." in run.out


def test_expansion_reports_each_weight_and_can_be_a_dry_run(cli):
    assert "nothing was sent" in cli("train", "tr.csv", "--expand", "en.csv", "-o", "m", "--dry-run").out
    assert not os.path.exists("m")
    report = json.loads(cli("train", "tr.csv", "--expand", "en.csv", "--classifier", "nb", "-o", "m", "--json").out)
    assert report["trials"][0]["weight"] == 0
    assert report["chosen"] in report["trials"]


def test_adapt_reads_no_labels_and_exports_words(cli, tmp_path):
    texts = [json.dumps({"text": text, "label": "?"}) for text in read_corpus("tr.csv").texts]
    (tmp_path / "other.jsonl").write_text("\n".join(texts))
    assert "% neutral, " in cli("adapt", "tr.csv", "-o", "m", "--export-lexicon", "words.tsv").err
    assert sum(json.loads(cli("adapt", "other.jsonl", "-o", "n", "--json").out)["shares"].values()) == pytest.approx(1)
    assert (tmp_path / "m").read_bytes() == (tmp_path / "n").read_bytes()
    assert {entry.source for entry in read_lexicon("words.tsv").entries} == {"learned"}


@pytest.mark.parametrize("method", [[], ["--method", "wan", "-k", 2, "-p", 3, "-n", 3]], ids=["auto", "wan"])
def test_cotrain_reports_rounds_and_the_test_file_changes_nothing(cli, tmp_path, method):
    command = ["cotrain", "--source", "en.csv", "--target", "tr.csv", *method]
    assert "round 1:" in cli(*command, "-o", "m").err
    report = json.loads(cli(*command, "-o", "n", "--test", "en.csv", "--test-lang", "en", "--json").out)
    assert all(list(state["balanced_accuracy"]) == ["en", "tr", "combined"] for state in report["rounds"])
    assert (tmp_path / "m").read_bytes() == (tmp_path / "n").read_bytes()
    assert load_model("m").judge(["çok güzel"])[0].prediction == "positive"


def test_cotrain_sends_nothing_that_is_translated_already(cli):
    cli("translate", "en.csv", "--from", "en", "--to", "tr", "-o", "en2.csv")
    cli("translate", "tr.csv", "--from", "tr", "--to", "en", "-o", "tr2.csv")
    run = cli("cotrain", "--source", "en2.csv", "--target", "tr2.csv", "-o", "m", "--dry-run")
    assert "\n0 distinct texts" in run.out


def test_an_empty_row_among_translated_ones_needs_no_engine(cli, tmp_path):
    pairs = [
        (f"{en} {n}", f"{sw} {n}", y) for en, sw, y in (("good", "nzuri", 1), ("bad", "mbaya", 0)) for n in range(6)
    ]
    (tmp_path / "en.csv").write_text("\n".join(["text,translation,label", *(f"{en},{sw},{y}" for en, sw, y in pairs)]))
    (tmp_path / "sw.csv").write_text(
        "\n".join(["id,text,translation", "1,,", *(f"2,{sw},{en}" for en, sw, _ in pairs)])
    )
    assert cli("cotrain", "--source", "en.csv", "--target", "sw.csv", "--lang", "sw", "-o", "m").status == 0
    assert [verdict.prediction for verdict in load_model("m").judge(["nzuri", "mbaya"])] == ["positive", "negative"]


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("train one.csv -o m", "every labelled row is positive"),
        ("train tr.csv -o tr.csv", "would replace an input"),
        ("train tr.csv -o -", "standard output"),
        ("train en.csv -o m", "say which it is with --lang"),
        ("train one.csv -o m --scale stars", "no column of 1 to 5 stars"),
        ("train tr.csv -o m --expand tr.csv", "--expand-lang"),
        ("adapt one.csv -o m", "too few rows"),
        ("adapt tr.csv -o m --export-lexicon m", "a file of its own"),
        ("cotrain --source en.csv --target one.csv -o m", "too few rows"),
        ("cotrain --source en.csv --target tr.csv -o m -k 3", "the method wan"),
        ("cotrain --source tr.csv --target tr.csv -o m --source-lang tr", "two languages"),
        ("classify tr.csv --model tr.csv", "not an xlsenti model"),
        ("classify tr.csv --model m", "cannot read the model"),
        ("classify tr.csv --model m --rules none", "its own lexicon"),
        ("evaluate tr.csv --classifier nb", "need --folds"),
        ("evaluate stars.csv --scale stars", "does not predict stars"),
    ],
)
def test_errors_name_the_remedy_and_leave_nothing(cli, command, message):
    run = cli(*command.split())
    assert run.status == 2
    assert message in run.err
    assert sorted(os.listdir()) == ["en.csv", "one.csv", "stars.csv", "tr.csv"]


def test_the_hash_seed_changes_nothing(tmp_path):
    for seed in "12":
        command = [sys.executable, "-m", "xlsenti", "train", "en.csv", "--lang", "en", "-o", seed]
        subprocess.run(command, env=os.environ | {"PYTHONHASHSEED": seed}, check=True, capture_output=True)
    assert (tmp_path / "1").read_bytes() == (tmp_path / "2").read_bytes()
