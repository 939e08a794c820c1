import hashlib
import json

import pytest

ROWS = """text,label,other
harika,Olumlu,1
masa,olumlu,0
berbat,olumlu,1
kötü,olumsuz,0
masa,nötr,1
iyi,,1
,olumlu,
"""


@pytest.fixture
def file(tmp_path):
    (tmp_path / "in.csv").write_text(ROWS, encoding="utf-8")
    return tmp_path / "in.csv"


def test_binary_figures(cli, file):
    result = json.loads(cli("evaluate", file, "--binary", "--json").out)
    assert (result["rows"], result["accuracy"], result["ties"]) == (4, 0.75, 1)
    assert result["balanced_accuracy"] == pytest.approx((2 / 3 + 1) / 2)
    assert result["macro_f1"] == pytest.approx((0.8 + 2 / 3) / 2)
    assert result["confusion"]["positive"] == {"negative": 1, "positive": 2}
    assert result["classes"]["negative"]["precision"] == 0.5
    assert result["skipped"] == {"unlabelled": 1, "empty": 1, "neutral": 1}
    low, high = result["confidence_interval"]["accuracy"]
    assert 0 < low < 0.75 < high < 1
    assert result["checksums"] == {str(file): hashlib.sha256(file.read_bytes()).hexdigest()}
    assert (result["settings"]["lang"], result["settings"]["binary"]) == ("tr", True)
    assert "xlsenti" in result["versions"]


def test_three_classes(cli, file):
    result = json.loads(cli("evaluate", file, "--json").out)
    assert (result["rows"], result["accuracy"]) == (5, 0.6)
    assert "0.600" in cli("evaluate", file).out


def test_a_column_of_predictions(cli, file, tmp_path):
    assert (
        json.loads(cli("evaluate", file, "--prediction-column", "other", "--binary", "--json").out)["accuracy"] == 0.75
    )
    cli("classify", file, "-o", tmp_path / "out.csv")
    stored = cli("evaluate", tmp_path / "out.csv", "--prediction-column", "prediction", "--json")
    assert json.loads(stored.out)["confusion"] == json.loads(cli("evaluate", file, "--json").out)["confusion"]


def test_predictions_are_read_in_the_coding_of_the_labels(cli, file):
    file.write_text("text,label,guess\na,1,1\nb,0,0\nc,-1,0\n", encoding="utf-8")
    result = json.loads(cli("evaluate", file, "--prediction-column", "guess", "--json").out)
    assert result["confusion"]["neutral"]["neutral"] == result["confusion"]["negative"]["neutral"] == 1
    file.write_text("text,label,guess\na,5,1\nb,1,0\nc,2,0\n", encoding="utf-8")
    assert json.loads(cli("evaluate", file, "--prediction-column", "guess", "--json").out)["accuracy"] == 1


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("text,label\niyi,olumlu\nkötü,bilmem\n", "row 3: 'bilmem'"),
        ("text,label\niyi,1\nkötü,0\nmasa,2\n", "--label-map"),
        ("text,likes\niyi,1\nkötü,0\n", "--label-column"),
        ("text,label\nmasa,neutral\n", "no row has"),
    ],
)
def test_bad_labels(cli, file, content, message):
    file.write_text(content, encoding="utf-8")
    run = cli("evaluate", file, "--binary")
    assert (run.status, run.out) == (2, "")
    assert message in run.err
    assert f"Error: {file}" in run.err


def test_agreement_and_kappa_between_two_columns_of_labels(cli, tmp_path):
    pairs = ["olumlu,olumlu"] * 20 + ["olumlu,olumsuz"] * 5 + ["olumsuz,olumlu"] * 10 + ["olumsuz,olumsuz"] * 15
    (tmp_path / "two.csv").write_text("text,ayse,ali\n" + "".join(f"iyi,{pair}\n" for pair in pairs), encoding="utf-8")
    command = "evaluate", tmp_path / "two.csv", "--label-column", "ayse", "--prediction-column", "ali"
    assert "agreement 70.0%; Cohen's κ 0.400" in cli(*command).out
    assert json.loads(cli(*command, "--json").out)["kappa"] == pytest.approx(0.4)


def test_kappa_is_undefined_with_one_class(cli, tmp_path):
    (tmp_path / "one.csv").write_text("text,label,other\niyi,olumlu,olumlu\n", encoding="utf-8")
    assert (
        json.loads(cli("evaluate", tmp_path / "one.csv", "--prediction-column", "other", "--json").out)["kappa"] is None
    )


def test_workers_give_the_same_figures(cli, samples, monkeypatch):
    monkeypatch.setattr("xlsenti.running.workers.Judging.batch_rows", 20)
    one, two = (cli("evaluate", samples / "tr_reviews.csv", "--workers", count) for count in (1, 2))
    assert (one.status, one.out) == (0, two.out)


def test_a_repeated_header_counts_in_no_figure(cli, file):
    file.write_text("text,label\niyi,olumlu\ntext,label\nkötü,olumsuz\n", encoding="utf-8")
    result = json.loads(cli("evaluate", file, "--json").out)
    assert (result["rows"], sum(result["skipped"].values())) == (2, 0)
    assert [(row["rows"], row["no_text"]) for row in cli("summarize", file).rows] == [("2", "0")]
