from functools import cache

import pytest
from hypothesis import given
from hypothesis import strategies as st

from xlsenti.evaluation.report.excerpts import Mark, excerpt, sentence, window
from xlsenti.evaluation.report.mentions import MentionFinder
from xlsenti.evaluation.report.topics import TopicTally, leading
from xlsenti.rules.classifier import load_rules


@cache
def finder(language):
    return MentionFinder(load_rules(language))


def found(language, text):
    return {("+" if m.polarity == "positive" else "-") + m.name for m in finder(language)([text])[0]}


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Güzel ama şarj hızlı bitiyor", {"-şarj"}),
        ("Çok kötü, berbat, rezalet", set()),
        ("Tam bir hayal kırıklığı", set()),
        ("Almanızı tavsiye ederim", set()),
        ("Kumaşı güzel ama dikişleri kötü", {"+kumaş", "-dikiş"}),
        ("kumaş güzel kargo berbat", {"+kumaş", "-kargo"}),
        ("EKRANI HİÇ İYİ DEĞİL", {"-ekran"}),
        ("Ses kalitesi harika", {"+ses kalitesi"}),
        ("Müşteri hizmetleri ilgisiz", {"-müşteri hizmetleri"}),
        ("Kulaklığı beğenmedim", {"-kulaklık"}),
        ("Harika bir paketleme", {"+paketleme"}),
        ("Kutuyu açtım. Harika", set()),
        ("Umarım kumaşı sağlamdır", set()),
    ],
)
def test_turkish_mentions(text, expected):
    assert found("tr", text) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("The knives are great but the handle is flimsy", {"+knife", "-handle"}),
        ("Terrible customer service", {"-customer service"}),
        ("The lid is not good", {"-lid"}),
        ("I love this blender", {"+blender"}),
        ("It works great", set()),
        ("What a waste of money", set()),
    ],
)
def test_english_mentions(text, expected):
    assert found("en", text) == expected


def test_a_language_without_parts_of_speech_counts_stems():
    german = MentionFinder(load_rules("de", {"schlecht": -0.7}))
    [[one], [other]] = german(["Die Batterie ist schlecht", "schlechte Batterien"])
    assert (one.key, one.polarity) == (other.key, "negative")


def test_rows_count_once_and_a_rare_phrase_joins_its_noun():
    texts = ["Ekran kötü, ekranı berbat", "Telefon ekranı kötü", "Ekran harika", *["Ses kalitesi kötü"] * 3]
    tally = TopicTally()
    for row, (text, mentions) in enumerate(zip(texts, finder("tr")(texts), strict=True)):
        tally.add(row, text, mentions)
    topics = leading(tally.topics(), "negative", 5)
    assert [(topic.name, topic.rows["negative"], topic.rows["positive"]) for topic in topics] == [
        ("ses kalitesi", {3, 4, 5}, set()),
        ("ekran", {0, 1}, {2}),
    ]


WORDS = st.sampled_from(
    ["şarj", "kargo", "ses", "kalitesi", "kötü", "güzel", "değil", "ama", ",", "birşey", "😡", "\n"]
)


@given(st.lists(WORDS | st.text(max_size=4), max_size=12).map(" ".join))
def test_mentions_lie_in_their_text(text):
    for mention in finder("tr")([text])[0]:
        assert 0 <= mention.start < mention.end <= len(text)
        assert 0 <= mention.opinion_start < mention.opinion_end <= len(text)


@given(st.text("ab ş.\n", max_size=60), st.lists(st.tuples(st.integers(0, 60), st.integers(0, 60))))
def test_marks_neither_lose_nor_repeat_text(text, places):
    pieces = excerpt(text, [Mark(*place, "topic") for place in places], 0, len(text))
    assert "".join(piece.text for piece in pieces) == text


@pytest.mark.parametrize("cut", [window, sentence])
@given(st.text("ab .", min_size=1, max_size=80), st.data())
def test_a_cut_is_short_and_keeps_its_middle(cut, text, data):
    start = data.draw(st.integers(0, len(text) - 1))
    first, last = cut(text, start, start + 1, 20)
    assert first <= start < last <= first + 20
