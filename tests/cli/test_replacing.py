"""An output never replaces a person's labels, and does replace earlier outputs."""

from pathlib import Path

import pandas as pd
import pytest

import xlsenti

TEXTS = [f"{words} {number}" for number in range(10) for words in ("kargo berbat", "ürün harika")]
LABELS = ["negative", "positive"] * 10


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    pd.DataFrame({"text": TEXTS}).to_csv("in.csv", index=False)
    pd.DataFrame({"text": [text.upper() for text in TEXTS], "label": LABELS}).to_csv("labelled.csv", index=False)


@pytest.mark.parametrize("on_second_tab", [False, True])
@pytest.mark.parametrize(
    "command",
    [
        "sample in.csv -o",
        "classify in.csv -o",
        "classify labelled.csv -o",
        "summarize in.csv -o",
        "propagate labelled.csv --save-model",
        "train labelled.csv -o",
    ],
)
def test_a_filled_sheet_is_kept(cli, command, on_second_tab):
    sheet = xlsenti.sample(TEXTS)
    with pd.ExcelWriter("sheet.xlsx") as book:
        if on_second_tab:
            sheet.to_excel(book, sheet_name="blank", index=False)
        sheet.assign(label="olumlu").to_excel(book, sheet_name="mine", index=False)
    before = Path("sheet.xlsx").read_bytes()
    assert cli(*command.split(), "sheet.xlsx").status == 2
    assert Path("sheet.xlsx").read_bytes() == before


@pytest.mark.parametrize("place", [1, 3])
def test_labels_added_to_an_output_are_kept(cli, place):
    cli("classify", "in.csv", "-o", "out.csv")
    edited = pd.read_csv("out.csv")
    edited.insert(place, "Etiket", LABELS)
    edited[::-1].to_csv("out.csv", index=False)
    run = cli("classify", "in.csv", "-o", "out.csv")
    assert (run.status, "'Etiket' would be lost" in run.err) == (2, True)


@pytest.mark.parametrize("name", ["out.csv", "out.xlsx", "out.jsonl", "out.parquet"])
def test_outputs_replace_each_other(cli, name):
    Path(name).write_text("scratch")
    for command in (
        *("classify labelled.csv", "classify labelled.csv", "classify in.csv", "topics labelled.csv"),
        *("summarize labelled.csv --by label", "classify in.csv", "propagate labelled.csv", "summarize labelled.csv"),
    ):
        assert cli(*command.split(), "-o", name).status == 0, command


def test_a_model_replaces_a_model_of_any_name(cli):
    assert [cli("train", "labelled.csv", "-o", "model.csv").status for _ in range(2)] == [0, 0]
