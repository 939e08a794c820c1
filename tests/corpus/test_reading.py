import hashlib
import io
import subprocess
import sys

import openpyxl
import pytest

from xlsenti.corpus import checksum, limits, open_table, read_corpus
from xlsenti.errors import InputError

REVIEW = "<review>\n<rating>\n{}\n</rating>\n<review_text>\nPots & <b>pans\n\n{}\n</review_text>\n</review>\n"


def rows_of(path, **options):
    with open_table(path, **options) as table:
        return [row for batch in table.batches() for row in batch.rows]


def workbook(path, **sheets):
    book = openpyxl.Workbook()
    for name, cells in sheets.items():
        sheet = book.create_sheet(name)
        for place, value in cells.items():
            sheet[place] = value
    book.save(path)
    return path


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1254"])
@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("delimiter", ",;\t|")
def test_encodings_line_ends_and_separators(save, encoding, end, delimiter):
    rows = [["007", "Işığı çok iyi"], ["008", "Ürün kötü çıktı"]]
    path = save(end.join(map(delimiter.join, [["no", "yorum"], *rows])), encoding=encoding)
    assert rows_of(path) == rows


def test_utf8_that_looks_odd_is_still_utf8(save):
    assert rows_of(save("ç€!\t1\n")) == [["ç€!", "1"]]


def test_the_language_picks_the_code_page(save):
    assert rows_of(save("очень хороший товар", "in.txt", "cp1251"), language="ru") == [["очень хороший товар"]]


def test_a_damaged_line_of_utf8_is_named(save):
    with pytest.raises(InputError, match=r"row 3: .*`encoding=`"):
        rows_of(save("çok güzel ürün\nkötü ılık\n".encode() + b"\xe7ok\n"))


def test_a_lexicon_keeps_odd_terms_and_its_preamble(save):
    terms = ["#1", '"', ":)", "=)", ':"', "a, b; c", "#", '"x']
    path = save("# format: 1\n# by: a, b\nterm\tscore\n" + "".join(f"{term}\t0.5\n" for term in terms), "l.tsv")
    with open_table(path, names=["term", "score"]) as table:
        (batch,) = table.batches()
    assert table.preamble == ["# format: 1", "# by: a, b"]
    assert batch.texts(0) == terms
    assert batch.numbers == list(range(4, 12))


@pytest.mark.parametrize(
    ("content", "first"),
    [
        ("#1\t0.5\nfena\t-1\n", ["#1", "0.5"]),
        ("term\t0.1\nfena\t-1\n", ["term", "0.1"]),
        ("harika;0,8\nfena;-0,5\n", ["harika", "0,8"]),
        ("harika,0.8\n", ["harika", "0.8"]),
        ("harika\t0.8x\nfena\t-1\n", ["harika", "0.8x"]),
        ("apple\telma\nterm\tscore\n", ["apple", "elma"]),
        ("çok güzel ürün,about 1\nfena,0\n", ["çok güzel ürün", "about 1"]),
        ("harika,n/a\nfena,0\n", ["harika", "n/a"]),
        ("sep=;\nharika;1\n", ["harika", "1"]),
    ],
)
def test_the_first_row_of_a_bare_list_is_data(save, content, first):
    assert rows_of(save(content, "l.txt"), names=["term", "score"], lines=False)[0] == first


@pytest.mark.parametrize(
    "top", ["Rapor\n", "Yorumlar;\n;\n", "Tarih:;2024\n\n", "sep=;\n", "Details;Values\n", "Rapor, 2024, Mart\n\n\n"]
)
def test_titles_are_not_data(save, top):
    documents = read_corpus(save(top + " YORUM ;Puan\niyi, hoş;4,5\n;\n\n;1\n"))
    assert (documents.texts, documents.ratings) == (["iyi, hoş", ""], [4.5, 1])


@pytest.mark.parametrize(
    ("content", "texts"),
    [
        ('text,label\n"Harika" ürün,1\n15" ekran,0\n', ['"Harika" ürün', '15" ekran']),
        ('text,label\n"açık,1\nfena,0\n"a, b",1\n', ['"açık', "fena", "a, b"]),
        ('text,label\n"açık,1\nfena,0\nekran 15",1\n', ["açık,1\nfena,0\nekran 15"]),
        ('text\tlabel\n"açık\t1\nfena\t0\nekran 15"\t1\n', ['"açık', "fena", 'ekran 15"']),
        ('text,label\n"Puanım 4,5\nGüzel",1\n', ["Puanım 4,5\nGüzel"]),
        ('id\ttext\tlabel\n1\t"a\nb"\t1\n', ["a\nb"]),
        ("text,label,\nhoş,1,\nfena,0,,\n", ["hoş", "fena"]),
        ("id,text,label\n1,hoş\n2,fena,0\n", ["hoş", "fena"]),
        (",text\n0,hoş\n", ["hoş"]),
        ('yorum\niyi, hoş\n""\n"a, b"\n', ["iyi, hoş", "", "a, b"]),
        ("Mart raporu\nyorum\nhoş\n", ["hoş"]),
        ("Harika\niyi, hoş\nolmamış\n", ["Harika", "iyi, hoş", "olmamış"]),
        ("#kargo geç geldi,0\nçok hoş,1\n", ["#kargo geç geldi", "çok hoş"]),
    ],
)
def test_untidy_csv(save, content, texts):
    assert read_corpus(save(content)).texts == texts


def test_lines_keep_their_commas_quotes_and_places(save):
    assert rows_of(save('"iyi", hoş\n\nkötü, fena\n\n', "in.txt")) == [['"iyi", hoş'], [""], ["kötü, fena"]]


def test_a_txt_file_with_a_header_is_a_table(save):
    assert read_corpus(save("yorum\tpuan\r\nhoş\t5\r\n", "in.txt", "utf-16")).labels == ["positive"]


@pytest.mark.parametrize("content", ["text,label\nhoş,1\n", '{"text": "hoş"}\n', "hoş\n", "text\nhoş\n"])
def test_standard_input(monkeypatch, content):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(content.encode())))
    assert read_corpus("-").texts == ["hoş"]
    assert checksum("-") == hashlib.sha256(content.encode()).hexdigest()


def test_json_has_a_column_for_every_key(save):
    assert rows_of(save('{"a": 1}\n\n{"b": [2], "a": null}\n', "in.jsonl")) == [[1, None], [None, [2]]]
    assert rows_of(save('[\n"hoş",\n{"text": "fena"}]', "in.json")) == [["hoş"], ["fena"]]


@pytest.mark.parametrize("name", ["x.pos", "x.neg", "x", "."])
def test_a_pair_is_read_by_any_of_its_names(save, tmp_path, name):
    save("hoş\n\ngüzel\n", "x.pos")
    save("fena\n", "x.neg")
    assert read_corpus(tmp_path / name).labels == ["positive", "positive", "negative"]


def test_reviews(save, tmp_path):
    save(REVIEW.format("5.0", "fine"), "positive.review")
    save(REVIEW.format("2.0", "poor"), "negative.review")
    documents = read_corpus(tmp_path)
    assert documents.texts == ["Pots & <b>pans\n\nfine", "Pots & <b>pans\n\npoor"]
    assert documents.labels == ["positive", "negative"]


def test_the_sheet_with_the_texts_is_found(tmp_path):
    cells = {"B2": "Rapor", "B4": "Yorum", "C4": "No", "B5": "hoş", "C5": 7, "B7": "#N/A", "C7": "007"}
    with open_table(workbook(tmp_path / "in.xlsx", notes={"A1": "Kapak"}, data=cells), names=["yorum"]) as table:
        (batch,) = table.batches()
    assert (batch.texts(0), batch.texts(1), batch.numbers) == (["hoş", "#N/A"], ["7", "007"], [5, 7])


def test_a_sheet_that_would_not_fit_in_memory_is_refused(tmp_path, monkeypatch):
    path = workbook(tmp_path / "in.xlsx", data={"A1": "text", "XFD1048576": "far"})
    with pytest.raises(InputError, match="spans more than"):
        rows_of(path)
    monkeypatch.setattr(limits, "UNPACKED_BYTES", 100)
    with pytest.raises(InputError, match="unpacks to more"):
        rows_of(path)


def test_batches_restart_and_are_bounded_by_rows_and_by_text(save):
    with open_table(save(("a" * 1_000_000 + "\n") * 10, "in.txt")) as table:
        assert [len(batch.rows) for batch in table.batches(1)] == [1] * 10
        assert [len(batch.rows) for batch in table.batches()] == [2] * 5


def test_find_ignores_case_spaces_and_turkish_letters(save):
    with open_table(save("No, YORUM BAŞLIĞI \n1,a\n")) as table:
        assert (table.find("other", "yorum_basligi"), table.find("other")) == (1, None)


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("in.csv", "", "empty"),
        ("in.txt", "\ufeff \n\n", "empty"),
        ("in.csv", ",,\n,,\n", "empty"),
        ("in.csv", "text,label\n", "no rows"),
        ("in.csv", bytes(range(256)) * 4, "not text"),
        ("in.csv", "text,label\nhoş,1\niyi, hoş,1\n", "row 3: .*double quotes"),
        ("in.csv", "text,label\nilk yarı\nson yarı,1\n", "row 2: .*join it"),
        ("in.csv", "id,text,label\n1,ilk yarı\nson yarı,1\n", "row 3: .*join it"),
        ("in.csv", "ilk yarı\nson yarı,1\nçok hoş,1\nhiç olmamış,0\n", "row 1: .*does not fit"),
        ("in.csv", "text" + ",a" * 20_000 + "\nhoş\n", "columns"),
        ("in.xlsx", b"PK\x03\x04 cut short", "workbook"),
        ("in.xlsx", "text\nhoş\n", "name it .csv"),
        ("in.parquet", b"PAR1\0 cut short", "Parquet"),
        ("in.jsonl", '{"text": "a"}\n{"text": \n', "row 2: .*JSON"),
        ("in.jsonl", '{"text": "a"}\n3\n', "row 2: .*not an object"),
        ("in.jsonl", '{"text": ' + "[" * 101 + "]" * 101 + "}", "nested"),
        ("in.jsonl", '{"text": ' + "[" * 100_000, "nested"),
        ("in.review", "<review>\n<title>\na\n</review>\n", "row 4: .*not closed"),
        ("in.review", "<review>\n<title>\na\n", "row 1: .*ends inside"),
        ("in.review", "words\n", "row 1: .*out of place"),
    ],
    ids=lambda value: repr(value)[:30],
)
def test_bad_files_are_refused(save, name, content, message):
    with pytest.raises(InputError, match=message):
        read_corpus(save(content, name))


def test_bad_paths_encodings_and_long_lines_are_refused(save, tmp_path, monkeypatch):
    for path in (tmp_path / "missing.csv", tmp_path, tmp_path / ("a" * 300)):
        with pytest.raises(InputError, match="cannot read"):
            rows_of(path)
    with pytest.raises(InputError, match="no encoding"):
        rows_of(save("hoş"), encoding="turkish")
    monkeypatch.setattr(limits, "ROW_CHARACTERS", 10)
    with pytest.raises(InputError, match=r"row 2: .*longer"):
        rows_of(save("hoş\n" + "a" * 11))


def test_importing_loads_no_heavy_library():
    heavy = "{'pyarrow.parquet', 'ftfy', 'python_calamine', 'xlsxwriter', 'chardet'}"
    subprocess.run(
        [sys.executable, "-c", f"import sys, xlsenti.corpus; assert not {heavy} & {{*sys.modules}}"], check=True
    )
