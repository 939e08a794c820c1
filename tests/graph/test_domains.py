import numpy as np
import pytest

from xlsenti import InputError, compare_domains

SHOP = ["sturdy", "cheap", "broken", "leaking", "shiny", "quickly", "returned", "heavy"]
FILM = ["boring", "moving", "funny", "acted", "slowly", "predictable", "watched", "tense"]


def domain(words, seed, rich=False):
    """300 texts. A rich domain has names that hardly repeat."""
    generator = np.random.default_rng(seed)
    names = ["".join(generator.choice(list("bcdfgkmnpr"), 6)) * rich for _ in range(900)]
    return [" ".join([*generator.choice(words, 4), *names[row::300]]) for row in range(300)]


def test_complexity_counts_lemmas_and_the_texts_that_hold_them():
    target = compare_domains(["Kitap güzel."] * 9 + ["Kitaplar, 3 kitap!", ""]).target
    assert (target.rows, target.words, target.type_token_ratio, target.rare_words) == (10, 20, 0.1, 0.5)


@pytest.mark.parametrize(
    ("rich", "sources", "use", "advice"),
    [
        (False, ["films"], "films", "simple, so labels from any domain"),
        (False, [], None, "Give any labelled file"),
        (True, ["films", "shop"], "shop", "complex, but shop is similar"),
        (True, ["films"], None, "no source is similar to it, so label about 300"),
        (True, [], None, "needs labels from a similar domain"),
    ],
)
def test_the_advice(rich, sources, use, advice):
    offered = {"films": domain(FILM, 1), "shop": domain(SHOP, 2)}
    result = compare_domains(domain(SHOP, 0, rich), {name: offered[name] for name in sources}, "en")
    assert [source.name for source in result.sources] == sources[::-1]
    assert result.use_source == use
    assert advice in result.advice


def test_sources_are_compared_at_one_size_and_a_small_one_is_noted():
    result = compare_domains(domain(SHOP, 0), {"large": domain(SHOP, 1), "small": domain(FILM, 2)[:40]}, "en")
    assert [source.compared_rows for source in result.sources] == [40, 40]
    assert "only 40 rows" in result.advice


@pytest.mark.parametrize(
    ("target", "source", "message"),
    [([" "], ["good"], "no text"), (["12 !"], ["good"], "no words"), (["good"], ["kettle"], "too few recurring")],
)
def test_files_that_cannot_be_measured(target, source, message):
    with pytest.raises(InputError, match=message):
        compare_domains(target, {"source": source}, "en")
