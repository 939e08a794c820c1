"""Links, markup and unusual letters are read as the plain text that they stand for."""

import os
import signal
import threading

import pytest
from hypothesis import given
from hypothesis import strategies as st

from xlsenti import classify
from xlsenti.rules.classifier import Rules, load_rules
from xlsenti.text import get_language

LINKS = [
    "pic.twitter.com/Ab12",
    "https://berbat.example.org/rezalet",
    "www.berbat.net",
    "example.org/berbat",
    "harika@example.org",
    "super.harika+1@mail.example.com.tr",
    "t.co/berbat",
    "berbat.com.tr",
    "@berbat",
]


def judge(text, lang="tr"):
    return classify([text], lang, explain=True)[0]


@pytest.mark.parametrize("link", LINKS)
def test_links_and_addresses_score_nothing(link):
    assert judge(f"Bugün toplantı var {link}")[:2] == ("neutral", 0)
    assert judge(f"güzel {link}").score == judge("güzel").score


@pytest.mark.parametrize(
    ("lang", "typed", "plain"),
    [
        ("tr", "Harikapic.twitter.com/Ab12", "Harika"),
        ("tr", "berbathttps://t.co/x", "berbat"),
        ("tr", "ses güzel.net ve temiz", "ses güzel. net ve temiz"),
        ("tr", "<b>güzel</b> değil", "güzel değil"),
        ("tr", '<a href="x y" class="berbat">güzel</a>', "güzel"),
        ("tr", "&lt;p&gt;güzel&lt;/p&gt;", "güzel"),
        ("tr", "iyi<br />Değil mi", "iyi\nDeğil mi"),
        ("en", "<strong>Size:</strong> 42", "Size: 42"),
        ("tr", "k&ouml;t&uuml;", "kötü"),
        ("tr", "k&#246;t&amp;#xFC;", "kötü"),
        ("tr", "geldi\\nberbat", "geldi\nberbat"),
        ("tr", "k\\u00f6t\\u00fc \\ud83d\\ude21", "kötü 😡"),
        ("en", "isnʼt good", "isn't good"),
        ("tr", "𝐛𝐞𝐫𝐛𝐚𝐭", "berbat"),
        ("en", "ｇｒｅａｔ", "great"),
        ("tr", "kargo :rage:", "kargo 😡"),
        ("tr", "👍🏽", "👍"),
        ("en", "#NotHappy", "not happy"),
    ],
)
def test_it_scores_as_the_plain_text(lang, typed, plain):
    assert judge(typed, lang).score == judge(plain, lang).score


@pytest.mark.parametrize(
    ("lang", "text", "prediction"),
    [
        ("tr", "⭐⭐⭐⭐⭐", "positive"),
        ("en", "⭐️⭐️⭐️⭐️⭐️", "positive"),
        ("tr", "★☆☆☆☆", "negative"),
        ("tr", "1 yıldız", "negative"),
        ("en", "0/10", "negative"),
        ("en", "10/10", "positive"),
    ],
)
def test_ratings_in_the_text(lang, text, prediction):
    assert judge(text, lang).prediction == prediction


def test_a_path_on_windows_has_no_escapes():
    assert "nice" in [part.text for part in judge("C:\\files\\nice", "en").evidence]


@given(st.lists(st.sampled_from(["<b>", "</p>", "&amp;", "\\n", ":wave:", "masa", "#BuBir"]), max_size=6))
def test_places_refer_to_the_original(before):
    text = " ".join([*before, "k&ouml;t&uuml;<br>"])
    (part,) = (part for part in classify(["&quot;", text], explain=True)[1].evidence if part.entry.term == "kötü")
    assert text[part.start : part.end] == part.text == "k&ouml;t&uuml;"


@pytest.mark.parametrize("code", ["tr", "en"])
def test_the_compiled_index_is_that_of_the_shipped_files(code):
    rules = Rules(get_language(code))
    compiled = rules.index
    assert not compiled.scores.flags.owndata, "run python -m lexicons.build --only indexes"
    assert rules.compile().checksums.tolist() == compiled.checksums.tolist()


@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")
@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_a_child_classifies_after_a_fork_while_another_thread_does():
    done, texts = threading.Event(), [f"çok güzel{number} değil" for number in range(300)]

    def work():
        while not done.is_set():
            load_rules().judge(texts, explain=True)

    classify(texts)
    (thread := threading.Thread(target=work)).start()
    try:
        for _ in range(10):
            if not (child := os.fork()):
                signal.alarm(60)
                os._exit(classify(["berbat"])[0].prediction != "negative")
            assert os.waitpid(child, 0)[1] == 0
    finally:
        done.set()
        thread.join()
