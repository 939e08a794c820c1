"""Replies that are not translations fail, with every engine and in the cache, and true translations pass."""

import csv
import os
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.translation.stand_ins import SERVICES
from tests.translation.test_services import failure, translator
from tests.translation.test_translator import Local, slow
from xlsenti.translation import Settings, Translator, translate
from xlsenti.translation.checks import ReplyCheck

pytestmark = pytest.mark.usefixtures("cache_dir")

REVIEW = "The kettle boils quickly and looks smart. The lid broke after a week of use."
ERROR_PAGE = "Error 500 (Server Error)!!1500.That's an error"
FAULTY = [
    ("Su ısıtıcısı " + "çok " * 60, "loop"),
    ("Su ısıtıcısı hızlı kaynıyor ve şık. " + "Kapak kırıldı. " * 5, "loop"),
    ("Su ısıtı", "too short"),
    ("Su ısıtıcısı hızlı kaynıyor ve şık görünüyor.", "missing a sentence"),
    ("I am sorry, I cannot help with that.", "refusal"),
    ("I’m unable to fulfill this request as it is written.", "refusal"),
    ("Üzgünüm, bu konuda size yardımcı olamam.", "refusal"),
    (ERROR_PAGE, "error page"),
    ("<html><head><title>502 Bad Gateway</title></head></html>", "error page"),
    ("Oops, something went wrong on our side. Please try again later.", "message in English"),
]
NOUNS = "kettle lid cable box screen battery strap handle".split()  # noqa: SIM905
ROWS = [
    f"The {noun} {end}" for noun in NOUNS for end in ("works as described", "broke within days", "is too small for us")
]


@pytest.mark.parametrize("make", [Local, slow])
@pytest.mark.parametrize(("reply", "fault"), FAULTY)
def test_a_faulty_reply_fails_its_own_row(make, reply, fault):
    engine = make(lambda texts: [reply if text == REVIEW else "İyi" for text in texts])
    outcome = Translator("en", "tr", engine).attempt(["Good", REVIEW])
    assert (outcome.translations, outcome.failed) == (["İyi", None], True)
    assert fault in outcome.problem


@pytest.mark.parametrize("service", SERVICES)
@pytest.mark.parametrize("reply", [ERROR_PAGE, "Bu ürün gerçekten güzel."])
def test_a_service_with_one_answer_fails_every_row_and_leaves_no_cache(serve, service, reply):
    server = serve(service, translation=lambda text: reply)
    assert failure(translator(server), ROWS).outcome.remaining == len(ROWS)
    assert translator(server).known(ROWS[:1]) == {}
    server.translation = str.swapcase
    assert translator(server).translate(ROWS) == [row.swapcase() for row in ROWS]


@pytest.mark.parametrize("reply", [ERROR_PAGE, "I am sorry, I cannot help with that."])
def test_a_text_that_only_resembles_a_message_excuses_none(reply):
    rows = ["Maalesef 500 liralık hata, yardım eden de yok"]
    assert Translator("tr", "en", Local(lambda texts: [reply])).attempt(rows).remaining == 1


def test_one_answer_for_many_short_rows_fails():
    words = [f"word{n}" for n in range(40)]
    assert Translator("en", "tr", slow(lambda texts: ["hata"] * len(texts))).attempt(words).remaining == 40


def test_one_answer_for_a_part_of_a_file_fails_that_part():
    rows = [f"Kettle number {n:03} is good" for n in range(200)]
    engine = slow(lambda texts: ["Çok güzel ürün" if text in rows[80:120] else text.upper() for text in texts])
    made = Translator("en", "tr", engine).attempt(rows).translations
    assert made == [None if row in rows[80:120] else row.upper() for row in rows]


@pytest.mark.parametrize("batch_texts", [1, 50])
def test_an_engine_that_drops_second_sentences_fails_even_where_they_are_short(batch_texts):
    rows = [
        f"{ROWS[0]} and has done for many years now. Sadly.",
        *(f"{row}. I sent it back today." for row in ROWS[:5]),
    ]
    engine = slow(lambda texts: [text.upper().partition(". ")[0] + "." for text in texts], batch_texts=batch_texts)
    shared = Translator("en", "tr", engine)
    assert shared.attempt([*rows, "Good"]).translations == [None] * 6 + ["GOOD."]
    assert shared.known(rows[:1]) == {}


def test_an_engine_that_sticks_for_a_while_is_asked_again():
    calls = iter([False, True, True])
    engine = slow(
        lambda texts: ["Bu ürün gerçekten güzel."] * len(texts) if next(calls, False) else map(str.upper, texts)
    )
    rows = [f"{row} number {n}" for n, row in enumerate(ROWS * 2)]
    assert translate(rows, "en", "tr", engine) == [row.upper() for row in rows]


@pytest.mark.parametrize(
    ("rows", "reply"),
    [
        (
            [
                f"{word}{end}"
                for word in ("good", "Good", "gooood", "nice", "fine", "ok", "well", "very good")
                for end in ("", ".", "!", "!!", " :)")
            ],
            "iyi",
        ),
        (
            ["I recommend this product", "I do recommend this item", "I would recommend this product"],
            "Bu ürünü öneririm",
        ),
    ],
)
def test_rows_may_share_an_honest_answer(rows, reply):
    assert translate(rows, "en", "tr", slow(lambda texts: [reply] * len(texts))) == [reply] * len(rows)


@pytest.mark.parametrize(
    ("source", "target", "text", "reply"),
    [
        ("en", "zh", REVIEW, "水壶烧水快，外观漂亮。盖子用一周就坏了。"),
        ("zh", "en", "水壶烧水快，外观漂亮。盖子用一周就坏了。", REVIEW),
        ("en", "ja", REVIEW, "沸騰が速く見た目も良い。蓋は一週間で壊れた。"),
        ("en", "ko", REVIEW, "물이 빨리 끓고 예뻐요. 뚜껑은 일주일 만에 깨졌어요."),
        ("en", "th", REVIEW, "กาต้มน้ำเดือดเร็วและดูดี ฝาแตกในหนึ่งสัปดาห์"),
        ("en", "ar", REVIEW, "الغلاية سريعة وأنيقة. انكسر الغطاء بعد أسبوع."),
        ("en", "tr", REVIEW, "Su ısıtıcısı hızlı kaynıyor ve şık ama kapağı bir haftalık kullanımda kırıldı."),
        ("en", "tr", "I would not recommend it to anyone", "Önermem"),
        ("en", "tr", "bad " * 30, "kötü " * 30),
        ("tr", "en", "Üzgünüm, bu konuda yardımcı olamam.", "I am sorry, I cannot help with that."),
        ("tr", "en", "500 hatası veriyor", "Error 500 comes up"),
        ("tr", "en", "Bu ürünü öneremem", "Sorry, I cannot recommend this product"),
        ("en", "tr", "I loved You Are Not Alone and This Is It", "You Are Not Alone ve This Is It harika"),
    ],
)
def test_a_true_translation_passes(source, target, text, reply):
    assert translate([text], source, target, Local(lambda texts: [reply])) == [reply]


@pytest.mark.parametrize("reply", [*(reply for reply, _ in FAULTY), "Bu ürün gerçekten güzel."])
def test_a_bad_entry_in_the_cache_is_not_served_and_a_good_one_is(reply):
    bad = ROWS if reply.startswith("Bu") else [REVIEW]
    broken = slow(lambda texts: [reply if text in bad else "İyi" for text in texts])
    assert Translator("en", "tr", broken, settings=Settings(check=False)).translate(["Good", *bad])[1] == reply.strip()
    engine = slow()
    assert Translator("en", "tr", engine).estimate(["Good", *bad]).cached == 1
    assert translate(["Good", *bad], "en", "tr", engine) == ["İyi", *map(str.upper, bad)]
    assert [text for call in engine.calls for text in call] == bad


@settings(max_examples=100, derandomize=True)
@given(st.text(min_size=1).filter(str.strip), st.sampled_from(["tr", "zh", "th", "sw"]))
def test_a_text_that_comes_back_unchanged_passes(text, target):
    assert ReplyCheck("en", target)({text: text}) == {}


@pytest.mark.skipif("XLSENTI_DATA" not in os.environ, reason="XLSENTI_DATA is not set")
@pytest.mark.parametrize(("source", "target"), [("en", "tr"), ("tr", "en"), ("en", "de"), ("de", "en")])
def test_real_translations_pass(source, target):
    def texts(code):
        with Path(os.environ["XLSENTI_DATA"], f"corpora/parallel_{code}.csv").open(encoding="utf-8") as file:
            return [row["text"] for row in csv.DictReader(file)][1::2]

    replies = dict(zip(texts(source), texts(target), strict=True))
    assert len(ReplyCheck(source, target)(replies)) <= 0.005 * len(replies)
