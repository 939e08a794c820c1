"""Making Turkish word forms."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from xlsenti.text import Analyser, get_language
from xlsenti.translation.gloss.phrasing import get_phrasing

FORMS = get_phrasing("tr").forms
ANALYSER = Analyser(get_language("tr"), [])


@pytest.mark.parametrize(
    ("verb", "tags", "form"),
    [
        ("beğenmek", "negative past first", "beğenmedim"),
        ("tavsiye etmek", "habit first", "tavsiye ederim"),
        ("tavsiye etmek", "negative habit first", "tavsiye etmem"),
        ("almak", "negative command", "almayın"),
        ("almak", "habit", "alır"),
        ("yapmak", "habit", "yapar"),
        ("gitmek", "future first plural", "gideceğiz"),
        ("üretmek", "", "üretiyor"),
        ("söylemek", "", "söylüyor"),
        ("okumak", "negative", "okumuyor"),
        ("demek", "first", "diyorum"),
        ("yemek", "ability negative past", "yiyemedi"),
        ("yapabilmek", "negative past", "yapamadı"),
        ("sevmemek", "past", "sevmedi"),
        ("sevmemek", "negative past", "sevdi"),
        ("bakmak", "necessity", "bakmalı"),
    ],
)
def test_conjugation(verb: str, tags: str, form: str) -> None:
    assert FORMS is not None
    assert FORMS.conjugate(verb, frozenset(tags.split())) == form


@settings(derandomize=True, max_examples=200, deadline=None)
@given(
    st.sampled_from(["beğenmek", "çalışmak", "beklemek", "okumak", "hissetmek", "görmek", "bozulmak", "önermek"]),
    st.frozensets(st.sampled_from(["negative", "past", "future", "first", "plural", "necessity"])),
)
def test_the_reader_finds_the_verb_and_its_negation(verb: str, tags: frozenset[str]) -> None:
    assert FORMS is not None
    (word,) = ANALYSER.read([FORMS.conjugate(verb, tags)])[0]
    assert word.bases[verb] == ("negative" in tags)
