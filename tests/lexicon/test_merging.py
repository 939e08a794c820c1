"""lexicon merge."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.lexicon.engines import lexicon, scores
from xlsenti import InputError
from xlsenti.lexicon.merging import merge_lexicons

LEXICONS = {"a": lexicon({"good": 0.8, "odd": 0.5}), "b": lexicon({"good": 0.4, "odd": -0.5, "bad": -1})}


@pytest.mark.parametrize(("rule", "good", "odd"), [("mean", 0.6, 0), ("first", 0.8, 0.5), ("last", 0.4, -0.5)])
def test_rules(rule, good, odd):
    merged = merge_lexicons(LEXICONS, rule)
    assert scores(merged) == {"good": good, "odd": odd, "bad": -1}
    assert merged["bad"].source == "b"
    assert merged.notes["stages"] == "a: 2 added, 0 merged, 0 dropped; b: 1 added, 2 merged, 0 dropped"


@given(st.lists(st.dictionaries(st.sampled_from("abc"), st.floats(-1, 1)), min_size=1, max_size=4))
def test_the_mean_does_not_depend_on_the_order(tables):
    named = [(str(number), lexicon(table)) for number, table in enumerate(tables)]
    merged = merge_lexicons(dict(named))
    assert merged.entries == merge_lexicons(dict(reversed(named))).entries
    assert set(merged) == {term for table in tables for term in table}


def test_languages_must_agree():
    with pytest.raises(InputError, match="b: the lexicon is for 'tr'"):
        merge_lexicons({"a": lexicon({"good": 1}), "b": lexicon({"iyi": 1}, "tr")})
