"""From SentiWordNet's senses to words."""

import pytest

from tests.lexicon.engines import scores
from xlsenti import InputError
from xlsenti.lexicon.sentiwordnet import compile_lexicon


@pytest.mark.parametrize(
    ("scoring", "counts", "dull"), [("average", (17_597, 20_308), -0.059), ("weighted", (17_761, 20_410), -0.001)]
)
def test_the_counts_are_the_thesis(scoring, counts, dull):
    lexicon = compile_lexicon(scoring)
    assert tuple(sum(sign * entry.score > 0 for entry in lexicon.entries) for sign in (1, -1)) == counts
    assert round(lexicon["dull"].score, 3) == dull


def test_the_first_sense():
    lexicon = compile_lexicon("first")
    assert 33_000 <= len(lexicon) <= 34_100
    assert lexicon["dull"].score == 0.125


@pytest.mark.parametrize(("scoring", "fine"), [("first", 0.75), ("average", 0.083333), ("weighted", 0.1)])
def test_a_users_copy(tmp_path, scoring, fine):
    rows = ["a\t1\t0.75\t0\tfine#1 all_right#1", "a\t2\t0\t0\tfine#2 thin#1", "n\t3\t0\t0.5\tfine#1"]
    (tmp_path / "swn.txt").write_text("\n".join(f"{row}\tgloss" for row in rows))
    lexicon = compile_lexicon(scoring, tmp_path / "swn.txt")
    assert scores(lexicon) == {"fine": fine, "all right": 0.75}
    assert lexicon["fine"].senses == "00000001-a; 00000003-n"


def test_an_unknown_scoring():
    with pytest.raises(InputError, match="choose from first"):
        compile_lexicon("best")
