import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from xlsenti.text import get_language
from xlsenti.text.tokens import Tokens, symbol

TURKISH = get_language("tr")
TEXTS = st.text(st.sampled_from(list("abİı019 .!?,:;)(-_^'@/<3D\n😍\u0301")) | st.characters(), max_size=60)


@pytest.mark.parametrize(
    ("text", "tokens"),
    [
        ("güzel,hızlı.iyi!!!!", ["güzel", ",", "hızlı", ".", "iyi", "!!!!"]),
        ("Hatay'dan 3/10 12.05.2020", ["Hatay'dan", "3/10", "12.05.2020"]),
        ("iyi:))) 👍🏽❤️", ["iyi", ":)))", "👍🏽", "❤️"]),
        ("@kotu https://a.b/kotu #harika", ["@kotu", "https://a.b/kotu", "#harika"]),
        ("Not:Daha", ["Not", ":", "Daha"]),
    ],
)
def test_tokens(text, tokens):
    assert TURKISH.tokens(text) == tokens


@pytest.mark.parametrize(
    ("token", "usual"), [(":-)))", ":)"), (":DDD", ":d"), ("<333", "<3"), ("!?!", "?"), ("…", ".")]
)
def test_symbols(token, usual):
    assert symbol(token) == usual


def test_sentences():
    text = "Dr. Ali geldi. 3. gün bozuldu.İade ettim!!! www.abc.com 2.5 kg\nson"
    assert TURKISH.sentences(text) == [
        "Dr. Ali geldi. ",
        "3. gün bozuldu.",
        "İade ettim!!! ",
        "www.abc.com 2.5 kg\n",
        "son",
    ]


@given(TEXTS)
def test_sentences_join_to_the_text(text):
    assert "".join(TURKISH.sentences(text)) == text


@given(TEXTS)
def test_a_text_has_the_tokens_of_its_pieces(text):
    assert TURKISH.tokens(text) == [token for piece in text.split(" ") for token in TURKISH.tokens(piece)]


@given(st.lists(TEXTS.map(lambda text: text.translate(dict.fromkeys(map(ord, "\0&\\<:")))), max_size=4))
def test_a_batch_has_each_texts_tokens_in_their_places(texts):
    tokens = Tokens(texts)
    used = np.flatnonzero(tokens.token)
    found = zip(tokens.row[used], tokens.in_texts(used, 0 * used), tokens.token[used], strict=True)
    typed = [texts[row][start : start + tokens.distinct.lengths[token]] for row, start, token in found]
    assert typed == [token for text in texts for token in TURKISH.tokens(text)]
