from hypothesis import given
from hypothesis import strategies as st

from xlsenti.neural.inference import windows


@given(st.lists(st.sampled_from(["▁a", "b", "##c", "."]), max_size=80), st.integers(1, 20))
def test_windows_cover_every_token_once(pieces, size):
    parts = [pieces[window] for window in windows(pieces, size)]
    assert [piece for part in parts for piece in part] == pieces
    assert all(0 < len(part) <= size for part in parts)


def test_a_cut_comes_after_a_sentence():
    assert list(windows(["▁a", "▁b", "▁c", ".", "▁d", "▁e", "▁f", "▁g", "▁h", "▁i"], 8)) == [slice(0, 4), slice(4, 10)]


def test_a_word_keeps_its_negation():
    assert list(windows(["▁ben", "▁hiç", "▁beğen", "medi", "m", "▁onu"], 4)) == [slice(0, 2), slice(2, 6)]
