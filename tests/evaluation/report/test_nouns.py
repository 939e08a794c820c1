from hypothesis import given
from hypothesis import strategies as st

from xlsenti.evaluation.report.nouns import Tokens
from xlsenti.text import get_language
from xlsenti.text.tokens import _TOKEN as TOKEN

TOKENS = Tokens(get_language("tr"))
BITS = [
    "kargo",
    "Kargo",
    "a",
    " ",
    "  ",
    "\n",
    "\t",
    ".",
    "!",
    ":)",
    "3,5",
    "'",
    "\u0301",
    "\0",
    "👍🏽",
    "www.a.com",
    "@ali",
]


@given(st.lists(st.sampled_from(BITS)).map("".join))
def test_tokens_read_by_pieces_stand_where_the_tokeniser_finds_them(text):
    tokens, starts, ends = TOKENS.read(text)
    assert list(zip(starts, ends, strict=True)) == [match.span() for match in TOKEN.finditer(text)]
    assert len(tokens) == len(starts)
