"""`sample`, and `propagate --labels`."""

import csv
from collections import Counter

import numpy as np
import openpyxl
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import xlsenti
from xlsenti.analysis import sampling

TURKISH = {"positive": "Olumlu", "negative": "OLUMSUZ", "neutral": "nötr"}


@pytest.fixture
def shop(samples, tmp_path, monkeypatch):
    """150 reviews without their labels in texts.csv, and those labels."""
    monkeypatch.chdir(tmp_path)
    corpus = xlsenti.read_corpus(samples / "tr_reviews.csv")
    pd.DataFrame({"id": range(len(corpus)), "yorum": corpus.texts}).to_csv("texts.csv", index=False)
    return corpus


def filled(sheet, corpus):
    return sheet.assign(label=[corpus.labels[row - 1] for row in sheet.row])


@given(st.lists(st.floats(0.01, 1000), min_size=1, max_size=40), st.integers(1, 50), st.integers(0, 99))
def test_a_draw_has_the_size_asked_for_and_every_certain_row(sizes, n, seed):
    chances = sampling.inclusion_chances(np.array(sizes), n)
    drawn = sampling.systematic_draw(chances, np.arange(len(sizes)), np.random.default_rng(seed))
    assert chances.sum() == pytest.approx(min(n, len(sizes)))
    assert len(set(drawn)) == len(drawn) == min(n, len(sizes))
    assert set(np.flatnonzero(chances == 1)) <= set(drawn)


def test_each_row_is_drawn_as_often_as_its_chance_says(shop):
    texts = [*shop.texts[:12], "", " ", *["Teşekkürler"] * 8, shop.texts[0]]
    sheets = pd.concat([xlsenti.sample(texts, n=5, seed=seed, lang="tr") for seed in range(120)])
    by_row = sheets.groupby("row").chance
    assert set(by_row.groups) == set(range(1, len(texts) + 1)) - {13, 14}
    assert (by_row.size() / 120 - by_row.mean()).abs().max() < 0.13
    assert sheets.chance.max() > 2 * sheets.chance.min()


def test_a_corpus_larger_than_the_pool_is_sampled_throughout(monkeypatch):
    monkeypatch.setattr(sampling, "_POOL_ROWS", 500)
    texts = [f"{number}. sipariş {'harika' if number % 3 else 'geldi'}" for number in range(25_000)]
    sheet = xlsenti.sample(texts, n=50, lang="tr")
    assert sheet.text.tolist() == [texts[row - 1] for row in sheet.row]
    assert (1 / sheet.chance).sum() == pytest.approx(len(texts), rel=0.05)
    assert set(sheet.row // 5000) == set(range(5))
    assert not sheet.row.is_monotonic_increasing


@pytest.mark.parametrize("name", ["sheet.csv", "sheet.tsv", "sheet.xlsx", "sheet.jsonl", "sheet.parquet"])
def test_any_format_has_the_librarys_rows_and_can_be_left_out_of_a_second_round(cli, shop, name):
    first = xlsenti.sample("texts.csv", n=100, seed=3)
    for _ in range(2):  # a blank sheet may be replaced
        assert cli("sample", "texts.csv", "-n", 100, "--seed", 3, "-o", name).status == 0
    assert list(first) == ["row", "text", "label", "chance"]
    assert first.label.isna().all()
    assert xlsenti.read_corpus(name).texts == first.text.tolist() != xlsenti.sample("texts.csv", n=100).text.tolist()
    second = cli("sample", "texts.csv", "--exclude", name)
    assert sorted([*first.row, *(int(row["row"]) for row in second.rows)]) == list(range(1, 151))
    assert "only 50 distinct texts" in second.err


def test_a_workbook_has_a_drop_down_and_keeps_texts_as_text(tmp_path):
    texts = ["=1+1", "2025-04-01", "007", "12", "@kargo rezalet", "çok uzun " * 5000]
    xlsenti.sample(texts, tmp_path / "sheet.xlsx", lang="tr")
    sheet = openpyxl.load_workbook(tmp_path / "sheet.xlsx").active
    [validation] = sheet.data_validations.dataValidation
    assert (str(validation.sqref), validation.formula1) == ("C2:C7", '"negative,neutral,positive"')
    cells = sheet["B"][1:]
    assert {cell.value[:20] for cell in cells} == {text[:20] for text in texts}
    assert all(cell.data_type == "s" and cell.alignment.wrap_text for cell in cells)
    for cell in sheet["C"][1:]:
        cell.value = "olumsuz"
    sheet.parent.save(tmp_path / "sheet.xlsx")
    verdicts = xlsenti.propagate(texts, labels=tmp_path / "sheet.xlsx").verdicts
    assert verdicts.scores.tolist() == [-1] * len(texts)


@pytest.mark.parametrize("change", [{"label": ["iyi", None, None]}, {"label": ["?", None, None]}, {"note": "hm"}])
def test_a_persons_work_is_never_replaced(cli, shop, tmp_path, change):
    xlsenti.sample("texts.csv", n=3).assign(**change).to_csv("sheet.csv", index=False)
    before = (tmp_path / "sheet.csv").read_bytes()
    run = cli("sample", "texts.csv", "-n", 3, "-o", "sheet.csv")
    assert (run.status, (tmp_path / "sheet.csv").read_bytes()) == (2, before)
    assert "another name" in run.err
    assert cli("propagate", "texts.csv", "--labels", "sheet.csv", "-o", "sheet.csv").status == 2
    assert (tmp_path / "sheet.csv").read_bytes() == before


def test_a_language_without_a_lexicon_can_be_sampled():
    assert len(xlsenti.sample(["ghaH QaQ", "qab", "majQa'"], n=2, lang="qaa")) == 2


@pytest.mark.parametrize(
    ("options", "message"),
    [({"n": 0}, "`n=`"), ({"engine_model": "m"}, "`engine=`"), ({"exclude": {"text": ["iyi"]}}, "earlier sheet")],
)
def test_bad_options_are_refused(options, message):
    with pytest.raises(xlsenti.InputError, match=message):
        xlsenti.sample(["iyi"], **options)


def test_a_half_filled_sorted_turkish_sheet_is_kept_in_the_output_and_the_model(cli, shop):
    sheet = filled(xlsenti.sample("texts.csv", n=80), shop)[:40].sort_values("text")
    sheet.iloc[:3, 2] = ["neutral", "negative", "positive"]
    saved = pd.concat([sheet.assign(label=sheet.label.map(TURKISH)), xlsenti.sample("texts.csv", n=80)[40:]])
    saved.to_csv("sheet.csv", sep=";", decimal=",", index=False, encoding="cp1254", errors="replace")
    run = cli("propagate", "texts.csv", "--labels", "sheet.csv", "--save-model", "m")
    assert (run.status, list(run.rows[0])) == (0, ["id", "yorum", "prediction", "score"])
    for rows in (run.rows, cli("classify", "texts.csv", "--model", "m").rows):
        assert [rows[row - 1]["prediction"] for row in sheet.row] == sheet.label.tolist()
    result = xlsenti.propagate("texts.csv", "out.csv", labels="sheet.csv", save_model="m2")
    assert result.verdicts.predictions.tolist() == [row["prediction"] for row in run.rows]
    with open("out.csv", encoding="utf-8-sig", newline="") as written:
        assert list(csv.DictReader(written)) == run.rows
    assert [verdict.prediction for verdict in xlsenti.classify(sheet.text, model="m2")] == sheet.label.tolist()
    assert f"accuracy on 40 labels: {result.gain.before.accuracy:.1%} before" in run.err


def test_accuracy_is_measured_on_labels_that_were_held_out(shop):
    sheet = filled(xlsenti.sample("texts.csv", n=100), shop)
    true = xlsenti.propagate("texts.csv", labels=sheet).gain
    shuffled = xlsenti.propagate(
        "texts.csv", labels=sheet.assign(label=sheet.label.sample(frac=1, random_state=0).values)
    )
    assert true.after.accuracy > 0.75
    assert shuffled.gain.after.accuracy < 0.62


def test_texts_that_a_spreadsheet_damaged_are_still_found(shop, tmp_path):
    texts = ["Harika 😀", "Harika 😡", "😍", "Işık şahane", *shop.texts[:20]]
    sheet = xlsenti.sample(texts).assign(label="negative")
    sheet[sheet.row.isin([1, 3, 4])].to_csv(tmp_path / "sheet.csv", index=False, encoding="ascii", errors="replace")
    result = xlsenti.propagate(texts, labels=tmp_path / "sheet.csv")
    assert (result.verdicts.scores[:4] == -1).tolist() == [True, False, True, True]
    assert result.model.judge(["😍"])[0].prediction == "negative"
    assert set(sheet.row) - set(xlsenti.sample(texts, exclude=tmp_path / "sheet.csv").row) == {1, 3, 4}


def test_a_sheet_from_another_file_labels_no_row_by_its_number(caplog):
    sheet = {"row": [1, 2], "text": ["Где заказ?", "???"], "label": ["neutral"] * 2}
    with caplog.at_level("INFO", "xlsenti"):
        xlsenti.propagate(["Отлично", "Ужасно"], labels=sheet, lang="ru")
    assert "2 labelled texts are not in it" in caplog.text


def test_any_table_of_labels_is_learned_from_and_holds_for_copies(shop):
    texts = [*shop.texts, *["Teşekkürler, harika"] * 50]
    table = {"yorum": ["teşekkürler, harika", "Dosyada olmayan güzel bir cümle"], "etiket": ["nötr", "olumsuz"]}
    result = xlsenti.propagate(texts, labels=table, save_model="m")
    assert Counter(result.verdicts.predictions[len(shop) :]) == {"neutral": 50}
    assert xlsenti.load_model("m").judge([*table["yorum"], texts[-1]]).predictions.tolist() == [
        "neutral",
        "negative",
        "neutral",
    ]
    assert result.gain is None


def test_a_later_table_corrects_a_sheet(shop):
    sheet = filled(xlsenti.sample("texts.csv", n=20), shop)
    result = xlsenti.propagate("texts.csv", labels=[sheet, {"text": [sheet.text[0]], "label": ["neutral"]}])
    assert result.verdicts[sheet.row[0] - 1].prediction == result.model.judge(sheet.text)[0].prediction == "neutral"
    assert result.gain.labels == 20


def test_a_files_own_labels_are_kept_beside_a_sheets_unless_they_leave_it_nothing(shop):
    texts, sheet = ["Harika", "Mükemmel", *shop.texts], {"text": ["Mükemmel"], "label": ["neutral"]}

    def first_two(options=(), **columns):
        return (
            xlsenti.propagate({"text": texts, **columns}, labels=sheet, **dict(options))
            .verdicts.predictions[:2]
            .tolist()
        )

    assert first_two(label=["negative"] * 2 + [None] * len(shop)) == ["negative", "neutral"]
    assert first_two(label=["negative"] * len(texts)) == ["positive", "neutral"]
    assert first_two(puan=[1, 5] * 76) == ["positive", "neutral"]
    assert first_two({"label_column": "puan"}, puan=[1, 5] * 76) == ["negative", "neutral"]
    with pytest.raises(xlsenti.InputError, match="no column 'paun'"):
        first_two({"label_column": "paun"}, puan=[1, 5] * 76)


def test_a_common_text_is_listed_once_and_counts_for_all_its_rows_in_the_shares(shop):
    corpus = shop + xlsenti.corpus.Documents(["Teşekkürler, harika"] * 150, ["neutral"] * 150)
    sheet = filled(xlsenti.sample(corpus.texts, n=60), corpus)
    assert sheet.chance[sheet.text == corpus.texts[-1]].tolist() == [pytest.approx(1 / 150, rel=1e-4)]
    [shares] = xlsenti.summarize(corpus.texts, labels=sheet).itertuples()
    assert shares.neutral_low < corpus.labels.count("neutral") / 300 < shares.neutral_high < shares.neutral_low + 0.15
