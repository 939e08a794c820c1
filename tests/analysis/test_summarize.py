import zipfile

import numpy as np
import openpyxl
import pandas as pd
import polars as pl
import pytest
from scipy.stats import binomtest

import xlsenti

TABLE = """tarih;sürüm;puan;yorum
25/04/2025;1.10;5;harika
03/04/2025;1.9;1;berbat
02/05/2025;1.9;4;
01/05/2025;1.9;2;çok kötü
belirsiz;=1+1;3;masa
"""


@pytest.fixture
def file(tmp_path):
    (tmp_path / "in.csv").write_text(TABLE, encoding="utf-8")
    return tmp_path / "in.csv"


def test_shares_by_period_and_column(cli, file):
    run = cli("summarize", file, "--by", "tarih", "--by", "sürüm", "--period", "month")
    assert [(row["tarih"], row["sürüm"], row["rows"], row["negative"], row["no_text"]) for row in run.rows] == [
        ("2025-04", "1.9", "1", "1.0", "0"),
        ("2025-04", "1.10", "1", "0.0", "0"),
        ("2025-05", "1.9", "1", "1.0", "1"),
        ("", "'=1+1", "1", "0.0", "0"),
    ]
    assert run.rows[2]["no_text_stars"] == "4.0"
    assert "'belirsiz' is no date" in run.err
    assert "sampling only, not the classifier's errors" in run.err


def test_the_interval_is_wilsons():
    [row] = xlsenti.summarize(["berbat"] * 3 + ["harika"] * 7).to_dict("records")
    expected = binomtest(3, 10).proportion_ci(method="wilson")
    assert (row["negative"], row["negative_low"], row["negative_high"]) == pytest.approx((0.3, *expected), abs=1e-4)


@pytest.mark.parametrize(
    "ordered",
    [
        ["-1", "0,5", "2", "10", ""],
        ["1.25", "1.5", "10.1"],
        ["1.2", "1.9", "1.10"],
        ["1.9.3", "1.10.0", "1.10.12", "10.0.1"],
        ["ankara", "Çorum", "Şube 2", "Şube 10", "Van"],
    ],
)
def test_groups_come_in_natural_order(ordered):
    frame = pl.DataFrame({"v": [*ordered[::-1], ordered[1]], "text": "iyi"})
    assert xlsenti.summarize(frame, by="v")["v"].to_list() == ordered


def test_unclear_dates_are_refused_until_their_order_is_given(cli, file):
    file.write_text("date,text\n03/04/2025,iyi\n", encoding="utf-8")
    run = cli("summarize", file, "--period", "month")
    assert (run.status, "--date-order" in run.err) == (2, True)
    assert cli("summarize", file, "--period", "month", "--date-order", "month-first").rows[0]["date"] == "2025-03"


def test_the_newest_stored_predictions_count():
    frame = {"text": ["harika"], "prediction": ["positive"], "prediction_2": ["negative"]}
    assert (xlsenti.summarize(frame)["negative"][0], xlsenti.summarize(frame, reclassify=True)["negative"][0]) == (1, 0)


def test_a_workbook_has_typed_cells_and_a_chart(cli, file, tmp_path):
    assert cli("summarize", file, "--by", "sürüm", "-o", tmp_path / "out.xlsx").status == 0
    rows = list(openpyxl.load_workbook(tmp_path / "out.xlsx").active.iter_rows(min_row=2))
    assert [(row[0].value, row[0].data_type) for row in rows] == [("1.9", "s"), ("1.10", "s"), ("=1+1", "s")]
    assert (rows[0][1].value, rows[0][2].value, rows[0][2].number_format) == (2, 1, "0.0%")
    xlsenti.summarize(file, tmp_path / "trend.xlsx", period="month")
    for name, kind in (("out.xlsx", b"<c:barChart>"), ("trend.xlsx", b"negative_low")):
        assert kind in zipfile.ZipFile(tmp_path / name).read("xl/charts/chart1.xml")


@pytest.fixture(scope="module")
def biased():
    """The rules find 30% of these rows negative, and miss a further 20% that are."""
    rng = np.random.default_rng(0)
    kinds = rng.choice(4, 1500, p=[0.3, 0.2, 0.1, 0.4])
    starts = np.array(["berbat", "masa", "masa", "harika"])[kinds]
    labels = np.array(["olumsuz", "olumsuz", "nötr", "olumlu"])[kinds]
    texts = [f"{start} {row}" for row, start in enumerate(starts)]
    return pd.DataFrame({"row": range(1, 1501), "text": texts, "label": labels, "shop": rng.choice(list("ab"), 1500)})


def test_labels_correct_the_shares_and_narrow_the_interval(biased):
    true = np.mean(biased["label"] == "olumsuz")
    found = pd.concat(xlsenti.summarize(biased, labels=biased.sample(150, random_state=seed)) for seed in range(30))
    assert np.mean((found["negative_low"] <= true) & (true <= found["negative_high"])) >= 0.9
    assert np.mean(found["negative_high"] - found["negative_low"]) < 0.7 * 2 * 1.96 * 0.5 / np.sqrt(150)
    assert xlsenti.summarize(biased)["negative_high"][0] < true - 0.1


def test_unequal_chances_are_weighed(biased):
    chance = np.where(biased["label"] == "nötr", 0.9, 0.2)
    sheet = biased.assign(chance=chance)[np.random.default_rng(1).random(len(biased)) < chance]
    true = np.mean(biased["label"] == "nötr")
    assert xlsenti.summarize(biased, labels=sheet)["neutral"][0] == pytest.approx(true, abs=0.025)
    assert xlsenti.summarize(biased, labels=sheet.drop(columns="chance"))["neutral"][0] > true + 0.05


def test_labelling_every_row_gives_each_groups_true_share(biased):
    found = xlsenti.summarize(biased, by="shop", labels=biased)
    true = (biased["label"] == "olumsuz").groupby(biased["shop"]).mean()
    for column in ("negative", "negative_low", "negative_high"):
        assert list(found[column]) == pytest.approx(list(true), abs=1e-4)


def test_predictions_that_were_learned_from_the_labels_do_not_shrink_the_interval(biased):
    sheet = biased.head(100)
    propagated = biased.assign(prediction=[*sheet["label"], *["olumlu"] * 1400])
    assert xlsenti.summarize(propagated, labels=sheet).equals(xlsenti.summarize(biased, labels=sheet))


def test_too_few_labels_are_refused(biased):
    with pytest.raises(xlsenti.InputError, match="label 20 or more"):
        xlsenti.summarize(biased, labels=biased.head(5))


def test_a_sheet_must_be_a_random_sample_of_this_file(biased):
    sheet = biased.head(120).assign(chance=0.08)
    half = sheet.assign(label=sheet["label"].where(sheet["row"] <= 60)).sort_values("label")
    assert len(xlsenti.summarize(biased, labels=half)) == 1
    with pytest.raises(xlsenti.InputError, match="seem negative were labelled far more often"):
        xlsenti.summarize(biased, labels=sheet.assign(label=sheet["label"].where(sheet["label"] == "olumsuz")))
    with pytest.raises(xlsenti.InputError, match="drawn from another file"):
        xlsenti.summarize(biased[120:], labels=sheet)
    with pytest.raises(xlsenti.InputError, match="`label_column=` 'Etiket'"):
        xlsenti.summarize(biased, labels=sheet.assign(label=None, Etiket=sheet["label"]))


def test_a_stored_neutral_goes_by_its_score():
    frame = {"text": list("abcd"), "prediction": ["neutral"] * 4, "score": [-0.1, 0, 0.1, None]}
    assert xlsenti.summarize(frame, binary=True)["negative"][0] == 0.25


def test_choosing_a_classifier_passes_over_stored_predictions():
    frame, words = {"text": ["masa"], "prediction": ["positive"]}, {"masa": -0.9}
    assert xlsenti.summarize(frame, add_words=words)["negative"][0] == 1
    assert xlsenti.summarize(frame, add_words=words, prediction_column="prediction")["negative"][0] == 0
    assert xlsenti.summarize(frame, lang="tr")["positive"][0] == 1


def test_a_placeholder_is_no_text():
    texts = ["harika", "#N/A", "null", "NaN", " - ", ":-("]
    assert xlsenti.summarize(texts)["no_text"][0] == 4
    assert sorted(xlsenti.sample(texts)["row"]) == [1, 6]


def test_mentions_count_by_their_polarity():
    found = xlsenti.summarize(xlsenti.topics(["Kargo berbat ama kumaş harika"]), by="topic")
    assert found[["topic", "negative"]].values.tolist() == [["kargo", 1], ["kumaş", 0]]


def test_case_does_not_split_a_group():
    frame = {"v": ["KADIKÖY", "Kadıköy", "İzmir", "kadıköy", "Kadıköy", "izmir"], "text": ["iyi"] * 6}
    assert xlsenti.summarize(frame, by="v")[["v", "rows"]].values.tolist() == [["İzmir", 2], ["Kadıköy", 4]]


def test_the_reviews_own_date_comes_first(cli, file):
    file.write_text("Üyelik Tarihi,Yorum Tarihi,Yorum\n01.03.2019,01.01.2025,iyi\n", encoding="utf-8")
    run = cli("summarize", file, "--period", "year")
    assert (run.rows[0]["Yorum Tarihi"], "also dates in 'Üyelik Tarihi'" in run.err) == ("2025", True)


def test_a_missing_year_is_named(cli, file):
    file.write_text("Tarih,Yorum\n3 Şubat 14:22,iyi\n14 Mart 09:10,iyi\n", encoding="utf-8")
    assert "have no year" in cli("summarize", file, "--period", "month").err
    assert cli("report", file, "--by", "Tarih", "-o", file.with_suffix(".html")).status == 0
    file.write_text("Tarih,Yorum\n3 Şubat 14:22,iyi\n14 Mart 2024,iyi\n", encoding="utf-8")
    assert "has no year" in cli("summarize", file, "--period", "month").err


def test_a_report_says_that_rows_have_no_prediction(cli, file):
    file.write_text("text,prediction\niyi,positive\nkötü,\n", encoding="utf-8")
    assert "1 texts have no prediction" in cli("report", file, "-o", file.with_suffix(".html")).err
    assert "Only the rows with a prediction" in file.with_suffix(".html").read_text(encoding="utf-8")


def test_frames_as_analysts_have_them():
    frame = pd.DataFrame({"Tarih": pd.to_datetime(["2025-04-25"]), "Yorum": ["harika"]}).set_index("Tarih")
    assert xlsenti.summarize(frame, period="month")["Tarih"][0] == "2025-04"
    assert list(xlsenti.classify_frame(frame)["prediction"]) == ["positive"]
    for labels in ([5], ["olumlu"], pd.Series([5])):
        with pytest.raises(xlsenti.InputError, match="tables of texts and labels"):
            xlsenti.propagate(frame["Yorum"], labels=labels)
