import pytest

from xlsenti.corpus import ReadOptions, decode_labels, open_corpus, parse_label_map, parse_number, read_corpus
from xlsenti.errors import InputError

POS, NEG, NEU = "positive", "negative", "neutral"


def decode(cells, label_map=None):
    return decode_labels(cells, range(2, len(cells) + 2), "in.csv", label_map and parse_label_map(label_map))


@pytest.mark.parametrize(
    ("content", "found"),
    [
        ("Başlık,YORUM METNİ,Etiket\na,b,olumlu\n", (1, 0, 2)),
        ("kim,dediği,lezzet\nAli,çok hoş olmuş,iyi\nCan,hiç olmamış bu,kötü\n", (1, None, 2)),
        ("text,likes\nhoş,1\nfena,0\n", (0, None, None)),
        ("text,prediction,score,prediction_2\nhoş,positive,1,positive\n", (0, None, None)),
        ("comments,review,durum,puan\n3,hoş,teslim edildi,5\n", (1, None, 3)),
        ("title,label\nFiyatlar yine arttı,0\n", (0, None, 1)),
        ("1,çok hoş,1\n2,hiç olmamış,0\n3,güzel ürün,1\n", (1, None, 2)),
        ("column_1,column_2,prediction,score\n1,çok hoş,positive,0.5\n", (1, None, 0)),
        ("Zaman,Ürünü nasıl buldunuz?\n2024-01-02,çok hoş\n", (1, None, None)),
    ],
)
def test_text_title_and_label_columns(save, content, found):
    with open_corpus(save(content), labels=True) as corpus:
        assert (corpus.text_column, corpus.title_column, corpus.label_column) == found


def test_titles_are_joined_unless_the_text_was_chosen(save):
    path = save("title,text,translation\nGood,Works,Çalışıyor\n,Broke,Bozuldu\n")
    assert read_corpus(path).texts == ["Good\nWorks", "Broke"]
    assert read_corpus(path, ReadOptions(text_column="translation")).texts == ["Çalışıyor", "Bozuldu"]
    assert read_corpus(path, ReadOptions(text_column="3", title_column="title")).titles == ["Good", ""]


def test_ratings_come_with_labels(save):
    documents = read_corpus(save("text;label;rating\na;olumlu;4,5\nb;;\n"))
    assert (documents.labels, documents.ratings, documents.numbers) == ([POS, None], [4.5, None], [2, 3])


def test_ignored_labels_are_not_judged(save):
    assert read_corpus(save("text,label\na,7\n"), labels="ignore").labels == [None]


@pytest.mark.parametrize(
    ("content", "options", "message"),
    [
        ("id,price\n1,2\n", {}, "`text_column=` one of 'id', 'price'"),
        ("id,artı,eksi\n1,çok hoş,çok ağır\n", {}, "`text_column=`"),
        ("text,label\na,1\n", {"text_column": "body"}, "no column 'body'"),
        ("text,likes\na,1\n", {}, "`label_column=`"),
        ("text,hız,lezzet\na,iyi,kötü\n", {}, "'hız' and 'lezzet'"),
        ("text,label\na,\n", {}, "label column is empty"),
        ("text,rating\na,1\nb,1\n", {}, "`label_map=`"),
    ],
)
def test_unclear_columns_are_refused(save, content, options, message):
    with pytest.raises(InputError, match=message):
        read_corpus(save(content), ReadOptions(**options), labels="required")


@pytest.mark.parametrize(
    ("cells", "labels"),
    [
        ([" POZİTİF ", "Olumsuz", "NOTR", "", None, float("nan"), "N/A"], [POS, NEG, NEU, None, None, None, None]),
        (["1.0", "0,0", 1], [POS, NEG, POS]),
        (["-1", "0", "+1"], [NEG, NEU, POS]),
        (["1", "2,5", "3", "4,5", "5 yıldız", "2/5"], [NEG, NEG, NEU, POS, POS, NEG]),
    ],
)
def test_label_codings(cells, labels):
    assert decode(cells) == labels


@pytest.mark.parametrize("cells", ["0 1 2", "1 2", "1 2 3", "0 4", "1 7 10", "0.2 0.9", "positive 1"])
def test_ambiguous_codings_are_refused(cells):
    with pytest.raises(InputError, match="`label_map=`"):
        decode(cells.split())


def test_an_unknown_label_is_placed():
    with pytest.raises(InputError, match=r"in\.csv, row 4: 'belki'"):
        decode(["1", "0", "belki"])


def test_label_maps():
    assert decode(["0", "2.0", "4,5", "KIZGIN", "+"], "0=neg, 2=nötr,4,5=olumlu,kızgın=neg,+=pos") == [
        *(NEG, NEU, POS, NEG, POS)
    ]
    with pytest.raises(InputError, match=r"row 3: .*no meaning to '1'"):
        decode(["0", "1"], "0=negative")


@pytest.mark.parametrize("text", ["", "0", "0=happy", "0=negative,1", "0=negative,0=positive"])
def test_bad_label_maps_are_refused(text):
    with pytest.raises(InputError, match="`label_map=`"):
        parse_label_map(text)


@pytest.mark.parametrize(
    ("cell", "number"),
    [("-0,125", -0.125), (" .5 ", 0.5), ("−1", -1), ("1E-05", 1e-5), (3, 3)]
    + [(cell, None) for cell in ("", "nan", "1e999", "1_0", "1.234,5", True, None)],
)
def test_numbers(cell, number):
    assert parse_number(cell) == number
