import openpyxl
import pandas as pd
import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import xlsenti
from xlsenti.analysis.vocabulary import read_topic_file
from xlsenti.evaluation.report.page import WORDING
from xlsenti.shipped import DATA

SIGNS = {"positive": "+", "negative": "-", "neutral": "="}
TURKISH = {
    "Güzel ama şarj hızlı bitiyor": {"-şarj"},
    "Çok kötü, berbat, rezalet": set(),
    "Tam bir hayal kırıklığı": set(),
    "Almanızı tavsiye ederim": set(),
    "Kumaşı güzel ama dikişleri kötü": {"+Kumaşı", "-dikişleri"},
    "kumaş güzel kargo berbat": {"+kumaş", "-kargo"},
    "EKRANI HİÇ İYİ DEĞİL": {"-EKRANI"},
    "Ses kalitesi harika": {"+Ses kalitesi"},
    "Müşteri hizmetleri ilgisiz": {"-Müşteri hizmetleri"},
    "Kulaklığı beğenmedim": {"-Kulaklığı"},
    "Harika bir mekan": {"+mekan"},
    "Kapıyı açtım. Harika": set(),
    "Umarım kapağı güzeldir": set(),
    "yemekler ve servis kötü": {"-yemekler", "-servis"},
    "Mezeler, salatalar ve şarap harikaydı ama garson kabaydı": {"+Mezeler", "+salatalar", "+şarap", "-garson"},
    "Havuz bizim kaldığımız hafta boyunca çok kirliydi": {"-Havuz"},
    "Kapak kapanmıyor": {"-Kapak"},
    "Bloke konuldu": {"-Bloke"},
    "İade süreci harikaydı": {"+İade süreci"},
    "Çok pahalı": {"-pahalı"},
    "<b>Kargo</b> k&ouml;t&uuml;, kumaşı <i>güzel</i>": {"-Kargo", "+kumaşı"},
}
ENGLISH = {
    "The knives are great but the handle is flimsy": {"+knives", "-handle"},
    "Terrible customer service": {"-customer service"},
    "The lid is not good": {"-lid"},
    "I love this blender": {"+blender"},
    "Great food and wine, awful music": {"+food", "+wine", "-music"},
    "It works great": set(),
    "What a waste of money": set(),
}


def marked(text, **options):
    found = xlsenti.topics([text], **options)
    return {SIGNS[row.polarity] + text[row.start : row.end] for row in found.itertuples()}


@pytest.mark.parametrize(("text", "expected"), TURKISH.items())
def test_turkish_mentions(text, expected):
    assert marked(text) == expected


@pytest.mark.parametrize(("text", "expected"), ENGLISH.items())
def test_english_mentions(text, expected):
    assert marked(text, lang="en") == expected


def test_a_language_without_parts_of_speech_counts_stems():
    found = xlsenti.topics(["Die Batterie ist schlecht", "schlechte Batterien"], lang="de", lexicon={"schlecht": -0.7})
    assert (len(found), found["topic"].nunique(), set(found["polarity"])) == (2, 1, {"negative"})


def test_spellings_synonyms_and_compounds_are_one_topic():
    texts = ["Kargo berbat", "KARGOSU kötü", "Teslimat rezalet", "Kargo firması berbat"]
    texts += ["Ekran kötü", "ekrani berbat", "Telefon ekranı kötü", "Oda kapısı kötü", "Pil ömrü kötü"]
    assert list(xlsenti.topics(texts)["topic"]) == ["kargo"] * 4 + ["ekran"] * 3 + ["oda kapısı", "pil"]


def test_the_shipped_categories():
    found = xlsenti.topics(["Kargo çok geç geldi", "Odalar kirliydi", "Çok pahalı", "Uygulama sürekli donuyor"])
    assert list(zip(found["topic"], found["category"], strict=True)) == [
        ("kargo", "delivery"),
        ("oda", "cleanliness"),
        ("fiyat", "price"),
        ("uygulama", "app faults"),
    ]


def test_a_users_terms_count_in_any_form_wherever_they_stand(cli, tmp_path):
    terms = "kategori;terim\n=teslimat;kargo, kapıda ödeme\n;zipzap\n=TESLİMAT;kurye\n2024;kumaş\n"
    (tmp_path / "terms.csv").write_text(terms, encoding="cp1254")
    texts = ["Kargoyla geldi. Berbat.", "Kuryeyi gördüm", "Kapıda ödemeyi sevdim ama kumaşı kötü", "zipzaptan nefret"]
    pd.DataFrame({"text": [*texts, "Fiyatı iyi"], "category": "x"}).to_csv(tmp_path / "in.csv", index=False)
    command = "topics", tmp_path / "in.csv", "--categories", tmp_path / "terms.csv", "-o", tmp_path / "out.xlsx"
    assert cli(*command).status == 0
    header, *rows = openpyxl.load_workbook(tmp_path / "out.xlsx").active.iter_rows()
    assert [cell.value for cell in header] == [
        *("row", "topic", "category", "polarity", "score", "start", "end", "quote", "category_2")
    ]
    assert [tuple(cell.value for cell in row[:4]) for row in rows] == [
        (1, "kargo", "=teslimat", "negative"),
        (2, "kurye", "=teslimat", "neutral"),
        (3, "kapıda ödeme", "=teslimat", "positive"),
        (3, "kumaş", "2024", "negative"),
        (4, "zipzap", "=teslimat", "negative"),
        (5, "fiyat", None, "positive"),
    ]
    assert {row[2].data_type for row in rows[:5]} == {"s"}


@pytest.mark.parametrize(
    ("lang", "text", "term"),
    [("en", "Both widgets are awful", "widget"), ("ru", "Доставку ужасно задержали", "доставка")],
)
def test_a_users_terms_are_inflected_in_other_languages(lang, text, term):
    found = xlsenti.topics([text], lang=lang, lexicon={"awful": -0.8, "ужасно": -0.8}, categories={"mine": [term]})
    assert found[found["category"] == "mine"][["topic", "polarity"]].to_numpy().tolist() == [[term, "negative"]]


def test_a_users_compound_matches_whoever_owns_it():
    found = xlsenti.topics(["Kredi kartımı aldım", "kredi kartlarına baktım"], categories={"kart": "kredi kartı"})
    assert list(found["topic"]) == ["kredi kartı"] * 2


def test_a_term_without_an_opinion_takes_the_stored_prediction():
    found = xlsenti.topics({"text": ["Kargoyu açtım"], "prediction": ["negative"]})
    assert list(found["polarity"]) == ["negative"]


def test_the_frame_is_the_commands_table_whatever_the_batches(cli, samples, monkeypatch):
    frame = xlsenti.topics(pl.read_csv(samples / "tr_shop.csv"))
    monkeypatch.setattr("xlsenti.running.workers.Judging.batch_rows", 50)
    printed = cli("topics", samples / "tr_shop.csv").rows
    assert frame.schema["puan"] == pl.Int64
    assert [{name: str(cell) for name, cell in row.items()} for row in frame.to_dicts()] == printed


def test_no_mention_gives_an_empty_table(cli, tmp_path):
    (tmp_path / "in.csv").write_text("id,text\n1,\n2,ve\n")
    assert cli("topics", tmp_path / "in.csv").out.strip() == "row,topic,category,polarity,score,start,end,quote,id"


def test_a_table_of_categories_needs_two_columns(cli, samples):
    run = cli("topics", samples / "tr_reviews.csv", "--categories", samples / "tr_shop.csv")
    assert (run.status, "category and term" in run.err) == (2, True)


WORDS = ["şarj", "kargo", "ses", "kalitesi", "kötü", "güzel", "değil", "ama", "ve", ",", "birşey", "😡", "\n", "<br>"]
TEXTS = st.lists(st.sampled_from(WORDS) | st.text(max_size=4), max_size=12).map(" ".join)


@settings(max_examples=25)
@given(st.lists(TEXTS, min_size=1, max_size=8))
def test_mentions_lie_in_their_texts_and_do_not_depend_on_the_other_rows(texts):
    found = xlsenti.topics(["masa", *texts], lang="tr")
    for row in found.itertuples():
        assert texts[row.row - 2][row.start : row.end].strip() in row.quote
        assert row.start < row.end
    last = found[found["row"] == len(texts) + 1]
    assert {SIGNS[row.polarity] + texts[-1][row.start : row.end] for row in last.itertuples()} == marked(
        texts[-1], lang="tr"
    )


def test_each_row_is_read_in_its_own_language():
    texts = ["Kargo berbat", "The delivery was awful and the staff were really rude", "Fiyatı çok iyi"]
    found = xlsenti.topics(texts)
    assert found[["row", "topic", "category"]].to_numpy().tolist() == [
        [1, "kargo", "delivery"],
        [2, "delivery", "delivery"],
        [2, "staff", "staff and support"],
        [3, "fiyat", "price"],
    ]


@pytest.mark.parametrize("path", sorted(DATA.glob("*/topics.toml")), ids=lambda path: path.parent.name)
def test_every_shipped_term_is_found_in_its_category(path):
    categories = read_topic_file(path.parent.name).categories
    terms = {term.strip(): name for name, listed in categories.items() for term in listed.split(",")}
    found = xlsenti.topics(list(terms), lang=path.parent.name, lexicon={"zzz": 1})
    assert dict(zip(found["quote"], found["category"], strict=True)) == terms
    assert all(f"category {name}" in WORDING["tr"] for name in categories)


@pytest.mark.parametrize(
    ("table", "category"),
    [
        ("Kelime,Konu\nkargo,Teslimat\n", "Teslimat"),
        ("Konu,Kelime\nTeslimat,kargo\n", "Teslimat"),
        ("Teslimat,kargo\nÜcret,fiyat\n", "Teslimat"),
        ("Teslimat,Fiyat\nkargo,fiyat\nkurye,indirim\n", None),
        ("kargo,Teslimat\nkurye,Teslimat\n", None),
    ],
)
def test_categories_are_not_read_backwards(tmp_path, table, category):
    (path := tmp_path / "categories.csv").write_text(table, encoding="utf-8")
    if category:
        assert list(xlsenti.topics(["kargo berbat"], categories=path)["category"]) == [category]
    else:
        with pytest.raises(xlsenti.InputError, match="cannot tell the categories from the terms"):
            xlsenti.topics(["kargo berbat"], categories=path)


def test_added_words_count_in_rows_of_another_language():
    texts = ["The delivery was frobby and the box arrived this morning", "Kargo çok hızlı geldi"]
    found = xlsenti.topics(texts, add_words={"frobby": -0.8})
    assert found[["topic", "polarity"]].to_numpy().tolist() == [["delivery", "negative"], ["kargo", "positive"]]
