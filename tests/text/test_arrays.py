"""Strings, hash tables and the phrase matcher, against plain Python."""

import re
from itertools import product

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from xlsenti.text import Analyser, get_language
from xlsenti.text.arrays import Strings, leftmost, load_arrays, save_arrays
from xlsenti.text.key_tables import KeyTable
from xlsenti.text.phrases import PhraseMatcher
from xlsenti.text.words import unstretched

STRINGS = st.lists(st.text("abış😀", max_size=6), max_size=8)
PHRASES = st.lists(st.lists(st.sampled_from("abc"), min_size=1, max_size=4).map(tuple), max_size=8)


@given(STRINGS, st.integers(0, 3), st.integers(0, 6))
def test_a_slice_has_the_key_of_its_letters(strings, begin, length):
    rows, held = np.arange(len(strings)), Strings.of(strings)
    first, last = np.minimum(begin, held.lengths), np.minimum(begin + length, held.lengths)
    sliced = [string[begin : begin + length] for string in strings]
    assert held.slices(rows, first, last).tolist() == sliced
    assert held.slice_keys(rows, first, last).tolist() == Strings.of(sliced).keys.tolist()
    assert (held + Strings.of(sliced)).tolist() == list(map(str.__add__, strings, sliced))


@given(STRINGS, STRINGS)
def test_a_table_finds_every_row_with_a_key(rows, wanted):
    table, keys = KeyTable.of(Strings.of(rows).keys), Strings.of(wanted).keys
    pairs = [(i, j) for i, key in enumerate(wanted) for j, row in enumerate(rows) if key == row]
    assert list(zip(*table.find_all(keys), strict=True)) == pairs
    assert table.find(keys).tolist() == [rows.index(key) if key in rows else -1 for key in wanted]


@given(st.lists(st.integers(1, 4), max_size=12))
def test_a_span_hides_those_that_begin_inside_it(lengths):
    kept, free = [], 0
    for start, length in enumerate(lengths):
        kept.append(start >= free)
        free = start + length if kept[-1] else free
    starts = np.arange(len(lengths))
    assert leftmost(starts, starts + np.array(lengths, int)).tolist() == kept


@given(PHRASES, st.lists(st.sampled_from("abc"), max_size=12))
def test_the_longest_phrase_is_found_from_the_left(terms, words):
    expected, start = [], 0
    while start < len(words):
        longest = max((term for term in terms if tuple(words[start : start + len(term)]) == term), key=len, default=())
        expected += [(start, start + len(longest), terms.index(longest))] if longest else []
        start += len(longest) or 1
    hits = PhraseMatcher.of(terms).longest(Analyser(get_language("en"), []).analyse([" ".join(words)]))
    assert list(zip(hits.start, hits.end, hits.term, strict=True)) == expected


def test_saved_arrays_load_alike(tmp_path):
    save_arrays(PhraseMatcher.of([("çok", "iyi"), ("kötü",)]), tmp_path / "terms.arrow")
    matcher = load_arrays(PhraseMatcher, tmp_path / "terms.arrow")
    assert matcher.longest(Analyser(get_language("tr"), []).analyse(["kotuydu, cok iyi"])).term.tolist() == [1, 0]


@given(st.lists(st.text("ab", max_size=12), max_size=4))
def test_the_first_three_runs_of_a_word_become_two_letters_or_one(words):
    expected = []
    for row, word in enumerate(words):
        pieces = re.split(r"(.)\1+", word, maxsplit=3)
        choices = [(piece * 2, piece) if i % 2 else (piece,) for i, piece in enumerate(pieces)]
        expected += [(row, spelling) for spelling in map("".join, product(*choices)) if spelling != word]
    owners, spellings = unstretched(Strings.of(words))
    assert list(zip(owners, spellings.tolist(), strict=True)) == expected
