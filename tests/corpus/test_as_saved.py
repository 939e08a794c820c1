"""Every reader of tables gives the same result however the file was saved."""

import csv
import io
import unicodedata
from contextlib import suppress

import openpyxl
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from xlsenti import InputError, read_corpus, read_lexicon
from xlsenti.corpus import open_table
from xlsenti.evaluation.lexicons import read_gold
from xlsenti.lexicon import read_words
from xlsenti.text import get_language
from xlsenti.translation.dictionary import read_dictionary
from xlsenti.translation.dictionary.wordnet import read_synsets
from xlsenti.translation.tables import read_translations

EN, TR = get_language("en"), get_language("tr")
quick = settings(max_examples=25, suppress_health_check=HealthCheck)


def corpus(path):
    documents = read_corpus(path)
    return [(text, label) for text, label in zip(documents.texts, documents.labels, strict=True) if text or label]


def lexicon(path):
    return {entry.term: entry.score for entry in read_lexicon(path, TR).entries}


def words(path):
    return read_words(path, TR)


def dictionary(path):
    return [pair[:2] for pair in read_dictionary(path, EN, TR).pairs]


def translations(path):
    return read_translations([path], "en", "tr")


def gold(path):
    return read_gold([path], TR)


def synsets(path):
    return {name: (synset.score, synset.senses) for name, synset in read_synsets(path).items()}


PAIRS = [("nice light", "güzel ışık"), ("bad", "kötü")]
TABLES = {
    corpus: (
        [("yorum", "puan"), ('Işığı çok iyi; "şık" duruyor', 4.5), ("Kötü, almayın", 1)],
        [('Işığı çok iyi; "şık" duruyor', "positive"), ("Kötü, almayın", "negative")],
    ),
    lexicon: ([("term", "score"), ("şık", 0.5), ("çok kötü", -1)], {"şık": 0.5, "çok kötü": -1}),
    words: ([("count", "word"), (90, "şık"), (7, "çok kötü")], ["şık", "çok kötü"]),
    gold: ([("word", "label"), ("şık", "Olumlu"), ("kötü", "NEG ")], {"şık": {"positive"}, "kötü": {"negative"}}),
    dictionary: ([("en", "tr"), *PAIRS], PAIRS),
    translations: ([("en", "tr"), *PAIRS], PAIRS),
    synsets: (
        [("POS", "ID", "PosScore", "NegScore", "SynsetTerms"), ("a", 1740, 0.125, 0, "able#1")],
        {"00001740-a": (0.125, (("able", 1),))},
    ),
}


@pytest.mark.parametrize("read", TABLES, ids=lambda read: read.__name__)
@quick
@given(
    encoding=st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1254", "xlsx"]),
    delimiter=st.sampled_from(",;\t"),
    end=st.sampled_from(["\n", "\r\n", "\r", "\r\r\n"]),
    habits=st.sets(st.sampled_from(["title", "sep", "blank", "capitals", "margins", "quotes"])),
)
def test_however_it_is_saved(tmp_path, read, encoding, delimiter, end, habits):
    (header, *body), expected = TABLES[read]
    if "capitals" in habits:
        header = [f"{name.upper()} " for name in header]
    gap = [[""] * len(header)] * ("blank" in habits)
    rows = [["Mart raporu"], *gap] * ("title" in habits) + [header, body[0], *gap, *body[1:], *gap]
    if "margins" in habits:
        rows = [["", *row, "", ""] for row in rows]
    if encoding == "xlsx":
        book = openpyxl.Workbook()
        for row in rows:
            book.active.append(row)
        book.save(path := tmp_path / "IN.XLSX")
    else:
        if delimiter == ";":
            rows = [[str(cell).replace(".", ",") for cell in row] for row in rows]
        text = io.StringIO(f"sep={delimiter}{end}" * ("sep" in habits), newline="")
        text.read()
        quoting = csv.QUOTE_ALL if "quotes" in habits else csv.QUOTE_MINIMAL
        csv.writer(text, delimiter=delimiter, lineterminator=end, quoting=quoting).writerows(rows)
        (path := tmp_path / "IN.CSV").write_bytes(text.getvalue().encode(encoding))
    assert read(path) == expected


PIECES = [
    *("\t", ";", ",", "\n", "\r", '"', " ", "#", "# ", "-", "(", ")", "1", "0,5", "1e999", "\0", "\u0301", "iyi", "ş"),
    *("term", "score", "en", "tr", "text", "Toplam", "Ortalama", "00005205-a", "lemma", "a#1", "# language: ", "sep="),
]


@pytest.mark.parametrize("read", TABLES, ids=lambda read: read.__name__)
@quick
@given(st.lists(st.sampled_from(PIECES), max_size=30).map("".join))
def test_any_table_is_read_or_refused(save, read, content):
    with suppress(InputError):
        assert read(save(content)) is not None


@pytest.mark.parametrize(
    ("read", "content", "expected"),
    [
        (corpus, 'label, text\n1, "iyi, hoş"\n0, fena\n', [("iyi, hoş", "positive"), ("fena", "negative")]),
        (corpus, "yorum;puan\nhoş;5\nfena;#YOK\n", [("hoş", "positive"), ("fena", None)]),
        (lexicon, "1;harika;0,8\n2;fena;-1\n", {"harika": 0.8, "fena": -1}),
        (lexicon, "0,8;harika\n-1;fena\n", {"harika": 0.8, "fena": -1}),
        (lexicon, '"harika;0,8\n“fena”;-1\n:";-1\n', {"harika": 0.8, "fena": -1, ':"': -1}),
        (lexicon, "Sözlük\n\nKELİME;PUAN;\nharika;0,8\n", {"harika": 0.8}),
        (lexicon, unicodedata.normalize("NFD", "sözcük,değer\nÇÖP,-1\n"), {"çöp": -1}),
        (lexicon, "term\tscore\n\t-\niyi\t1\nfena\t-0.5\nTotal\t0.5\n", {"iyi": 1, "fena": -0.5}),
        (lexicon, "iyi;1\nkötü;-1\nortalama;0\n", {"iyi": 1, "kötü": -1, "ortalama": 0}),
        (words, "bir;90\niki;10\nToplam;100\n", ["bir", "iki"]),
        (words, "bir;90\niki;10\ntoplam;3\n", ["bir", "iki", "toplam"]),
        (words, "çok iyi\nhoş değil\nifade\nbir\n", ["çok iyi", "hoş değil", "ifade", "bir"]),
        (words, "iyi\ngüzel,3\nhoş,4\nbir,5\n", ["iyi", "güzel", "hoş", "bir"]),
        (words, "word count\nbir 90\n", ["bir"]),
        (dictionary, "1;nice light;güzel ışık\n2;bad;kötü\n", PAIRS),
        (dictionary, 'en;tr\n"nice light;güzel ışık\nlid;#YOK\nbad;kötü\n', PAIRS),
        (dictionary, "bad;kötü\n\nword;kelime\n\ntea;çay\n\nlid;kapak\n", None),
        (translations, "nice light\tgüzel ışık\nbad\tkötü\nlid\t#VALUE!\n", PAIRS),
        (translations, "bu çok iyi bir çay\tthis is a good tea\n", [("this is a good tea", "bu çok iyi bir çay")]),
    ],
)
def test_untidy_tables(save, read, content, expected):
    assert read(save(content)) == (expected or [tuple(row.split(";")) for row in content.split()])


@pytest.mark.parametrize(
    ("read", "content", "message"),
    [
        (lexicon, "harika,0,8\nfena,-0,5\n", "row 1: a comma is both"),
        (lexicon, "harika 0,1\nfena -0,1\n", "row 1: a comma is both"),
        (lexicon, "term,score,\nharika,0,8\n", "row 2: a comma is both"),
        (words, "iyi, güzel, hoş\n", "all in one row"),
        (corpus, '"text,label"\n"iyi ürün,1"\n"kötü ürün,0"\n', "row 1: .*whole rows in one cell"),
        (corpus, 'text,label\nhoş,1\n"""iyi, hoş"",1"\n', "row 3: .*whole rows in one cell"),
        (corpus, "yorum;puan\nhoş;5\nfena;2\nToplam;19\n", "row 4: the meaning"),
        (corpus, '{"text": {"0": "hoş", "1": "fena"}}', "a table of its own"),
        (corpus, "<html>\n<table><tr><td>hoş", "HTML"),
        (corpus, b"\x1f\x8b\x08\0\0\0\0\0", "cannot read it to the end"),
        (corpus, "güzel\n".encode() + "çok kötü\n".encode("cp1254"), "row 2: the line is not valid utf-8"),
        (lexicon, "şık\t1\n".encode("cp1254") + "kötü\t-1\n".encode(), "row 1: the line is not valid utf-8"),
    ],
)
def test_what_is_unclear_is_refused(save, read, content, message):
    with pytest.raises(InputError, match=message):
        read(save(content))


@pytest.mark.parametrize("size", [2, 3, 4, 5, 100])
def test_units_and_totals_are_kept_but_are_not_data(save, size):
    path = save("yorum;puan;fiyat\n;(1-5);TL\nhoş;5;10\nfena;2;1.250,5\nToplam;7;1.260,5\nOrtalama;3,5;\n")
    with open_table(path, names=["yorum"]) as table:
        batches = list(table.batches(size))
    assert [row[1] for batch in batches for row in batch.rows] == ["(1-5)", "5", "2", "7", "3,5"]
    assert [text for batch in batches for text in batch.texts(1)] == ["", "5", "2", "", ""]


def test_a_last_review_may_be_the_word_for_average(save):
    assert corpus(save("yorum;puan\nhoş;5\nfena;1\nortalama;3\n"))[-1] == ("ortalama", "neutral")


@pytest.mark.parametrize(
    "content",
    [
        "yorum;puan\nhoş;4,5\nfena;2,5\nOrtalama;3,5\n",
        "yorum;fiyat\nhoş;149,9\nfena;149,9\nOrtalama;149,9\n",
        "yorum;beğeni\nhoş;0\nfena;0\nToplam;0\n",
        "yorum;etiket\nhoş;1\nfena;0\nToplam;1\n",
        "yorum;fiyat\n(bayıldım);-\nhoş;5\nfena;1\n",
        "yorum;puan\n(bayıldım);\n10 numara;5\nhoş;5\nfena;1\n",
    ],
)
def test_a_review_that_resembles_units_or_a_total_is_data(save, content):
    assert read_corpus(save(content)).texts == [row.split(";")[0] for row in content.splitlines()[1:]]


@pytest.mark.parametrize(
    "scores",
    [
        {"vasat": -0.3, "sıradan": -0.3, "ortalama": -0.3},
        {"ince": 0.6, "kalın": -0.8, "ortalama": -0.1},
        {"rude": -0.75, "dull": -0.25, "mean": -0.5},
        {"ince": 0.6, "kalın": -0.6, "toplam": 0},
    ],
)
def test_a_last_term_whose_score_happens_to_be_the_mean_or_sum_is_kept(save, scores):
    assert lexicon(save("".join(f"{term},{score}\n" for term, score in scores.items()))) == scores


def test_a_mean_of_prices_is_not_data(save):
    assert read_corpus(save("yorum;fiyat\nhoş;10,25\nfena;20,45\nOrtalama;15,35\n")).texts == ["hoş", "fena", ""]


def test_decomposed_words_still_show_which_column_is_the_text(save):
    content = unicodedata.normalize("NFD", "Ali,çok şık ürün\nCan,kötü çıkmış ürün\n")
    assert read_corpus(save(content)).texts[0].startswith("c")


def test_a_pair_may_be_named_in_capitals(save):
    save("fena\n", "X.NEG")
    assert corpus(save("hoş\n", "X.POS")) == [("hoş", "positive"), ("fena", "negative")]


def test_the_language_that_a_file_states_picks_its_code_page(save):
    assert list(read_lexicon(save("# Language: ru\nхороший\t1\n", "l.tsv", "cp1251"))) == ["хороший"]
    assert "ну" in get_language(file=save('code = "ru"\rfillers = ["ну"]\r', "l.toml", "cp1251")).grammar.fillers


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_language_file_may_have_decomposed_letters(save, encoding):
    content = unicodedata.normalize("NFD", 'code = "az"\ncasing = { "İ" = "i" }\n')
    assert get_language(file=save(content, "az.toml", encoding)).lower("İL") == "il"
