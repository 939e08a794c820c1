"""Files as forms, shops, scrapers and spreadsheets export them. Those in faults/ are made up."""

import bz2
import csv
import gzip
import io
import json
import lzma
import re
import subprocess
import sys
import zipfile
from datetime import date, datetime, time, timedelta
from itertools import permutations
from pathlib import Path

import openpyxl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from xlsenti import InputError, classify_files, read_corpus
from xlsenti.corpus import limits, open_table, write_table
from xlsenti.corpus.formats import delimited

FAULTS = Path(__file__).with_name("faults")
REVIEWS = [
    "Ürün çok güzel, bayıldım",
    "Kargo geç geldi, berbat",
    "Paket salı günü geldi",
    "Hiç beğenmedim",
    "Harika bir ürün",
]
POS, NEG, NEU = "positive", "negative", "neutral"
quick = settings(max_examples=60, suppress_health_check=HealthCheck)


def workbook(path, **sheets):
    book = openpyxl.Workbook()
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(path)
    return path


def as_workbook(source, folder):
    classify_files(source, folder / "out.xlsx")
    return list(openpyxl.load_workbook(folder / "out.xlsx").active.values)[1:]


@pytest.mark.parametrize(
    ("name", "texts"),
    [
        ("multiline.csv", ["Berbat", "Kargo hızlı, 2 günde geldi\nFiyat uygun, 100 TL\nTeşekkürler", "Harika"]),
        ("sheets.xlsx", REVIEWS * 3),
        ("summary_first.xlsx", REVIEWS),
        ("wrapped_pretty.json", REVIEWS),
        ("nested.jsonl", REVIEWS),
        ("tweets.json.gz", ["çok güzel", "berbat"]),
        ("names.csv", ["Ürün çok güzel bayıldım", "Kargo geç geldi berbat", "Hiç beğenmedim iade ettim"]),
        ("film_title.csv", ["Güzel film", "Beğendim", "Sıkıcı", "Dün izledim"]),
        ("repeated_header.csv", ["çok güzel", "hiç beğenmedim", "harika"]),
        ("ns.parquet", ["çok güzel bir ürün", "berbat bir ürün"]),
        ("forms.csv", REVIEWS),
    ],
)
def test_the_texts_are_found(name, texts):
    assert sorted(filter(None, read_corpus(FAULTS / name).texts)) == sorted(texts)


@pytest.mark.parametrize(
    ("name", "labels"),
    [("play_score.csv", [POS, NEG, NEU]), ("nested_label.jsonl", [POS, NEG]), ("folders", [NEG, NEG, POS, POS])],
)
def test_the_labels_are_found(cli, name, labels):
    assert read_corpus(FAULTS / name).labels == labels
    assert cli("evaluate", FAULTS / name, "--lang", "tr" if "csv" in name else "en").status == 0


@pytest.mark.parametrize(
    ("name", "message"),
    [("sinif.csv", "'Sınıf' and 'Puan'.*--label-column"), ("weka.arff", "ARFF"), ("far.ods", "spans more than")],
)
def test_the_refusal_names_the_cause(cli, name, message):
    run = cli("evaluate", FAULTS / name)
    assert run.status == 2
    assert re.search(message, run.err)


@quick
@given(
    st.lists(st.lists(st.text('aş ,;"\r\n1', max_size=6), min_size=2, max_size=2), min_size=1, max_size=12),
    st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
    st.sampled_from([",", ";"]),
    st.integers(3, 60),
)
def test_valid_csv_is_read_as_written_wherever_its_blocks_end(save, monkeypatch, rows, quoting, delimiter, size):
    rows, text = [[str(number), *row] for number, row in enumerate(rows)], io.StringIO()
    csv.writer(text, delimiter=delimiter, quoting=quoting).writerows([["id", "text", "label"], *rows])
    with open_table(save(text.getvalue()), names=["text", "label"]) as table, monkeypatch.context() as patch:
        patch.setattr(delimited, "BATCH_SIZE", size)
        batches = list(table.batches())
    assert [row for batch in batches for row in batch.rows] == rows
    assert [number for batch in batches for number in batch.numbers] == list(range(2, len(rows) + 2))


@pytest.mark.parametrize(
    ("content", "texts"),
    [
        ("title,text\nBerbat,hoş\nBerbat,fena\nBerbat,olmuş\n", ["hoş", "fena", "olmuş"]),
        ("title,text\nÇok iyi,hoş\nBerbat,fena\n", ["Çok iyi\nhoş", "Berbat\nfena"]),
        ("Kişi,Düşünce\nAli,çok hoş bir ürün\nCan,hiç olmamış bu iş\n", ["çok hoş bir ürün", "hiç olmamış bu iş"]),
        ("Ali,Harika\nCan,harika bir ürün\nEce,hiç olmamış bu\n", ["Harika", "harika bir ürün", "hiç olmamış bu"]),
        (
            "Değerlendirme,Neden?\n" + "".join(f"Çok memnun,çok hoş {n}\n" for n in "abc"),
            [f"çok hoş {n}" for n in "abc"],
        ),
        ("Ad Soyad,Neden?\nAli Can Kaya,çok hoş olmuş\nEce Su Ak,\n", ["çok hoş olmuş", ""]),
        ("review title,text\nBerbat,hoş\nBerbat,fena\n", ["Berbat\nhoş", "Berbat\nfena"]),
        ("Başlık,Şikayet\nKargom Gelmedi,a\nİade Sorunu,b\n", ["Kargom Gelmedi\na", "İade Sorunu\nb"]),
        ("Başlık,Yorum\nKötü Çocuk,a\nKötü Çocuk,b\nİyi Oyun,c\n", ["a", "b", "c"]),
        (
            "title,text\n" + "".join(f"Great Value {n},ok\n" for n in range(20)),
            [f"Great Value {n}\nok" for n in range(20)],
        ),
        (",0\n0,çok hoş\n1,hiç olmamış\n", ["çok hoş", "hiç olmamış"]),
        ("0,1\nçok hoş,5\nhiç olmamış,1\n", ["çok hoş", "hiç olmamış"]),
        ("user.bio,söz\niyi bir baba ve eş,çok hoş\ngezer okur yazar,fena\n", ["çok hoş", "fena"]),
        ("id,text\n1,hoş\n\ufeffid,text\n2,fena\n", ["hoş", "", "fena"]),
    ],
)
def test_columns_and_headers(save, content, texts):
    assert read_corpus(save(content)).texts == texts


def test_the_ticked_boxes_of_a_form_are_not_its_text(save):
    boxes = map(", ".join, permutations(["para transferi", "fatura ödeme", "kredi kartı başvurusu", "döviz"], 3))
    comments = REVIEWS + [""] * 19
    rows = "".join(f"{ticked};{comment}\n" for ticked, comment in zip(boxes, comments, strict=True))
    assert read_corpus(save(f"Neleri kullanıyorsunuz?;Başka?\n{rows}")).texts == comments


@pytest.mark.parametrize(
    "content",
    [
        {"yorum": {"0": "hoş", "1": "fena"}, "rate": {"0": 5, "1": 1}},
        {"yorum": ["hoş", "fena"], "rate": [5, 1]},
        {"a7": {"yorum": "hoş", "rate": 5}, "b9": {"yorum": "fena", "rate": 1}},
    ],
)
def test_json_that_is_keyed_by_column_or_by_row(save, content):
    found = read_corpus(save(json.dumps(content), "in.json"))
    assert (found.texts, found.labels) == (["hoş", "fena"], [POS, NEG])


@pytest.mark.parametrize(
    ("content", "name"), [('window.YTD.tweets.part0 = [\n{"id": 1}]', "JavaScript"), ("__label__pos hoş", "fastText")]
)
def test_markup_is_not_scored_as_text(save, content, name):
    with pytest.raises(InputError, match=name):
        read_corpus(save(content, "in.txt"))


def test_a_repeated_header_counts_in_no_figure(cli, save):
    result = json.loads(cli("evaluate", save("text,label\nharika,1\ntext,label\nberbat,0\n"), "--json").out)
    assert (result["rows"], result["accuracy"], sum(result["skipped"].values())) == (2, 1, 0)


def test_label_columns_must_agree(save):
    assert read_corpus(save("text,label,rating\na,olumlu,3\nb,olumsuz,1\n")).labels == [POS, NEG]
    for content in ("text,label,rating\na,olumlu,1\nb,olumsuz,5\n", "text,label,sentiment\na,pos,neu\nb,neg,neg\n"):
        with pytest.raises(InputError, match=r"'label' and '\w+' both hold labels"):
            read_corpus(save(content))
        assert read_corpus(save(content), label_column="label").labels == [POS, NEG]


def test_a_score_that_is_not_stars_is_no_label(save):
    for content in ("text,score\na,12\nb,1\n", "text,prediction,score\na,positive,1.0\n"):
        assert not any(read_corpus(save(content)).labels)


def test_sheets(cli, tmp_path):
    assert [row["sheet"] for row in cli("classify", FAULTS / "sheets.xlsx").rows][::5] == ["Ocak", "Şubat", "Mart"]
    assert [row["id"] for row in cli("classify", FAULTS / "sheets.xlsx", "--sheet", "şubat").rows][:2] == ["10", "11"]
    path = workbook(tmp_path / "in.xlsx", a=[["id", "text"], [1, "hoş"]], b=[["Text", "ID"], ["fena", 2]])
    assert read_corpus(path).texts == ["hoş", "fena"]
    path = workbook(tmp_path / "in.xlsx", a=[["id", "text"], [1, "hoş"]], b=[["yorum"], ["fena"]])
    for sheet in (None, "c"):
        with pytest.raises(InputError, match=r"`sheet=` one of .*'a', 'b'"):
            read_corpus(path, sheet=sheet)
    assert read_corpus(path, sheet="b").texts == ["fena"]


def test_a_workbooks_types_are_kept(cli, tmp_path):
    run = cli("classify", FAULTS / "types.xlsx")
    assert [row["id"] for row in run.rows] == ["1234567890123456", "12345678901234500"]
    assert "formulas with no stored value" in run.err
    first = as_workbook(FAULTS / "types.xlsx", tmp_path)[0]
    assert first[:5] == (1234567890123456, 6100, datetime(2024, 1, 31, 14, 5), time(14, 30), timedelta(1, 7500))


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        (["5", "-1", "N/A"], [5, -1, "N/A"]),
        (["4.5", "3", "0,25"], [4.5, 3, 0.25]),
        (["12.50", "3.00"], [12.5, 3]),
        (["2025-01-01 10:00:00", "2025-01-02"], [datetime(2025, 1, 1, 10), datetime(2025, 1, 2)]),
        *((cells, cells) for cells in (["007", "123"], ["1.250", "980"], ["1.10", "1.9"], ["1234567890123456789"])),
        *((cells, cells) for cells in (["2025-01-01T10:00:00+03:00"], ["2025-13-01"], ["1e5"], ["+905321234567"])),
    ],
)
def test_text_is_typed_for_excel_where_nothing_is_lost(save, tmp_path, cells, expected):
    source = save("text\tother\n" + "".join(f"hoş\t{cell}\n" for cell in cells), "in.tsv")
    assert [row[1] for row in as_workbook(source, tmp_path)] == expected


def test_excel_counts_an_emoji_twice(tmp_path):
    with pytest.raises(InputError, match="Excel holds only"), write_table(tmp_path / "out.xlsx", ["text"]) as writer:
        writer.write([["😀" * 20_000]])


@pytest.mark.parametrize(
    "content",
    [
        {"message": "ok", "data": {"tags": ["a"], "users": [{"id": 1}], "items": [{"text": "hoş"}, {"text": "fena"}]}},
        {"reviews": ["hoş", "fena"]},
        [{"snippet": {"text": "hoş"}, "reply": None}, {"snippet": {"text": "fena"}, "reply": {"by": "x"}}],
    ],
)
@pytest.mark.parametrize("indent", [None, 2])
def test_wrapped_and_nested_json_streams(save, monkeypatch, content, indent):
    monkeypatch.setattr(limits, "ROW_CHARACTERS", 110)
    assert read_corpus(save(json.dumps(content, indent=indent), "in.json")).texts == ["hoş", "fena"]


@pytest.mark.parametrize(
    ("content", "message"),
    [({"columns": ["text"], "data": [["hoş"]]}, "one object for each row"), ({"reviews": []}, "empty")],
)
def test_json_that_is_not_rows_is_refused(save, content, message):
    with pytest.raises(InputError, match=message):
        read_corpus(save(json.dumps(content), "in.json"))


def test_one_json_object_is_a_row_though_it_has_an_array(save):
    assert read_corpus(save('{"söz": "çok hoş bir ürün", "tags": ["a", "b"]}', "in.json")).texts == ["çok hoş bir ürün"]


def test_json_with_two_arrays_of_texts_is_refused_until_one_is_named(save):
    path = save(json.dumps({"train": [{"text": "hoş"}], "test": [{"text": "fena"}]}), "in.json")
    with pytest.raises(InputError, match="`sheet=` one of 'train', 'test'"):
        read_corpus(path)
    assert read_corpus(path, sheet="test").texts == ["fena"]


def test_nested_columns_are_nested_again_in_json_and_parquet(tmp_path):
    classify_files(FAULTS / "nested.jsonl", tmp_path / "a.parquet")
    classify_files(tmp_path / "a.parquet", tmp_path / "b.jsonl")
    before, after = (
        map(json.loads, path.read_text("utf-8").splitlines())
        for path in (FAULTS / "nested.jsonl", tmp_path / "b.jsonl")
    )
    assert [row["review"] for row in after] == [row["review"] for row in before]


@pytest.mark.parametrize(("suffix", "library"), [(".gz", gzip), (".bz2", bz2), (".xz", lzma)])
def test_compressed_files(save, tmp_path, suffix, library):
    path = save(library.compress("yorum;puan\nışığı çok hoş;5\n".encode("cp1254")), f"in.csv{suffix}")
    assert read_corpus(path).texts == ["ışığı çok hoş"]
    assert classify_files(tmp_path, tmp_path / "out") == [tmp_path / "out" / "in.csv"]
    with pytest.raises(InputError, match="to the end"):
        read_corpus(save(path.read_bytes()[:-9], path.name))


def test_an_archive_is_named(tmp_path):
    with zipfile.ZipFile(tmp_path / "in.zip", "w") as archive:
        archive.writestr("in.csv", "text\nhoş\n")
    with pytest.raises(InputError, match="ZIP archive"):
        read_corpus(tmp_path / "in.zip")


def test_parquet_times_need_neither_pandas_nor_time_zones(tmp_path):
    moments = pa.array([1_700_000_000_123_456_789], pa.timestamp("ns", "Europe/Istanbul"))
    columns = {
        "text": ["hoş"],
        "at": moments,
        "all": pa.ListArray.from_arrays([0, 1], moments),
        "day": [date(2024, 1, 2)],
    }
    pq.write_table(pa.table(columns), tmp_path / "in.parquet")
    script = "import sys, zoneinfo; zoneinfo.reset_tzpath([]); sys.modules['tzdata'] = None\n"
    script += "import xlsenti.cli; xlsenti.cli.main()"
    run = subprocess.run([sys.executable, "-c", script, "classify", tmp_path / "in.parquet"], capture_output=True)
    assert b"2023-11-14 22:13:20.123456789+00:00" in run.stdout, run.stderr


@pytest.mark.parametrize("page", ["cp1252", "cp1254", "latin-1", "mac-roman"])
def test_text_that_was_saved_in_the_wrong_encoding_is_repaired(save, page):
    texts = ["çok kötü", "beğenmedim", "hoş", "SIKICI değil, İYİ", "iyi 😀", "plain"]
    rows = "".join(f"{text};kötü\n" for text in texts)
    found = read_corpus(save(f"müşteri yorumu;etiket\n{rows}".encode().decode(page)))
    assert (found.texts, found.labels) == (texts, [NEG] * len(texts))


def test_text_that_was_misread_twice_is_repaired(save):
    assert read_corpus(save("beğenmedim".encode().decode("cp1252").encode().decode("cp1252"))).texts == ["beğenmedim"]


def test_cyrillic_that_was_misread_is_repaired(save):
    texts = ["это ужасно", "плохо", "очень хорошо"]
    assert read_corpus(save("\n".join(texts).encode().decode("cp1251"), "in.txt")).texts == texts


@pytest.mark.parametrize("top", ['Date,Why are you unhappy?\n"{""ImportId"":""a""}",{}', ",Open-Ended Response"])
def test_a_surveys_further_header_rows_are_not_data(save, top):
    assert list(filter(None, read_corpus(save(f"id,text\n{top}\n1,hoş\n2,fena\n")).texts)) == ["hoş", "fena"]


@pytest.mark.parametrize("cells", [("5.0 out of 5 stars", "1.0 out of 5 stars"), ("★★★★☆", "★☆☆☆☆"), ("⭐️" * 4, "⭐")])
def test_stars_as_scrapers_write_them(save, cells):
    assert read_corpus(save("text,rating\nhoş,{}\nfena,{}\n".format(*cells))).labels == [POS, NEG]


def test_sound_text_is_not_repaired(save):
    texts = [
        "GEÇ…",
        "café…",
        "“hâlâ”",
        "IRMÃ e NÃO",
        "Å être",
        "çok sağ…",
        "“ağ”",
        "3×½",
        "déjà\xa0vu",
        "DAĞ…",
        "“café…”",
        "«\xa0été\xa0»",
        "“sağ…”",
        "«ТАСС» и СССР…",
        "√2 ≈ 1,4",
        "‚Ärger‘",
    ]
    assert read_corpus(save("\n".join(texts), "in.txt")).texts == texts


SENTENCES = [f"{a} bugün {b} geldi" for a in ("kargo", "ürün", "paket", "kutu") for b in ("geç", "kırık", "sağlam")]


@pytest.mark.parametrize(
    "stock", [{"Yorum": ["Evet", "Hayır"] * 6}, {"Mesaj": [f"Talebiniz alındı, kayıt no {n}" for n in range(12)]}]
)
def test_free_text_beats_a_usual_name_over_stock_answers(stock):
    assert read_corpus(stock | {"Neden": SENTENCES}).texts == SENTENCES
    assert read_corpus(stock).texts == next(iter(stock.values()))


def test_a_school_year_is_no_rating():
    table = {"Yorum": SENTENCES, "Sınıf": [1, 2, 3, 4] * 3}
    assert not any(read_corpus(table).labels)
    assert all(read_corpus(table, label_column="Sınıf").labels)
    assert all(read_corpus(table | {"Sınıf": [0, 1] * 6}).labels)


def test_a_subject_is_a_title_unless_it_names_a_topic():
    assert read_corpus({"Konu": SENTENCES[:2], "Şikayet": ["a", "b"]}).titles == SENTENCES[:2]
    assert read_corpus({"Konu": ["Kargo", "İade"], "Şikayet": ["a", "b"]}).titles == ["", ""]


def test_sheets_whose_columns_differ(cli, tmp_path):
    rows, path = list(map(list, enumerate(SENTENCES))), tmp_path / "in.xlsx"
    first = [["id", "Yorum"], *rows[:10]]
    workbook(path, a=first, b=[["id", "Not", "Yorum"], *([n, "x", text] for n, text in rows[10:])])
    assert read_corpus(path).texts == SENTENCES
    assert cli("classify", path, "--sheet", "a", "--sheet", "b").status == 2
    with pytest.raises(InputError, match="different columns"):
        read_corpus(workbook(path, a=first, b=[["id", "Ne dedi"], *rows[10:]]))
    assert "3 rows are in both 'a' and 'b'" in cli("classify", workbook(path, a=first, b=first[:4])).err


def test_merged_cells_count_for_each_row_but_a_text_once(cli, tmp_path):
    book = openpyxl.Workbook()
    for row in ([], ["Şube", "Yorum", "id"], ["a", "hoş", 1], [None, None, 2], [None, "fena", 3], [None, "iyi", 4]):
        book.active.append([None, *row])
    book.active.merge_cells("B3:B5")
    book.active.merge_cells("C3:C4")
    book.save(tmp_path / "in.xlsx")
    found = cli("summarize", tmp_path / "in.xlsx", "--by", "Şube").rows
    assert [(row["Şube"], row["rows"], row["no_text"]) for row in found] == [("a", "2", "1"), ("", "1", "0")]


@pytest.mark.parametrize(("label", "advice"), [("olumsz", "'olumsz=negative'"), ("not positive", "=CLASS'")])
def test_the_advice_on_an_unknown_label_does_not_invert_it(label, advice):
    with pytest.raises(InputError, match=advice):
        read_corpus({"text": ["a"], "label": [label]})


def test_an_encoding_that_failed_is_not_advised(tmp_path):
    (tmp_path / "in.csv").write_bytes("yorum\nürün\n".encode("cp857"))
    with pytest.raises(InputError, match="cp857"):
        read_corpus(tmp_path / "in.csv", encoding="windows-1254")
