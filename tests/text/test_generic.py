"""Stem matching for languages without a morphology of their own."""

import tomllib
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from xlsenti import classify
from xlsenti.text import Analyser, Language, get_language

GERMAN_FILE = Path(__file__).parents[2] / "lexicons" / "languages" / "de.toml"
NEGATORS = Path(__file__).parents[2] / "lexicons" / "negation.toml"
GERMAN = {"gut": 0.7, "schön": 0.7, "sicher": 0.3, "lecker": 0.7, "leck": -0.3, "enttäuschen": -0.7, "gefallen": 0.5}
AZERI = ["yaxşı", "pis", "dad", "bəyənmək", "sevmək", "keyfiyyət", "möhtəşəm"]
SETTINGS = {
    "casing": {"I": "ı", "İ": "i"},
    "folding": {"ş": "s", "ı": "i", "ə": "e", "ö": "o"},
    "negative_suffixes": ["sız", "siz", "ma", "mə", "mir"],
    "infinitive_endings": ["maq", "mək"],
}


def match(language, terms, token):
    """The term that a token is read as, after a minus if it is negated."""
    bases = Analyser.of(language, terms).read([token])[0][0].bases
    return next(("-" * negated + term for term, negated in bases.items() if term in terms), None)


@pytest.mark.parametrize(
    ("token", "term"),
    [
        ("GUTES", "gut"),
        ("guuuut", "gut"),
        ("schönsten", "schön"),
        ("leckeren", "lecker"),
        ("enttäuschend", "enttäuschen"),
        ("sich", None),
        ("Gutachten", None),
    ],
)
def test_with_a_stemmer(token, term):
    assert match(get_language("de"), GERMAN, token) == term


@pytest.mark.parametrize(
    ("token", "term"),
    [("yaxşıdır", "yaxşı"), ("bəyəndim", "bəyənmək"), ("möhtəşəmdi", "möhtəşəm"), ("pişik", None), ("piston", None)],
)
def test_without_a_stemmer_or_a_file(token, term):
    assert match(get_language("qaa"), AZERI, token) == term


@pytest.mark.parametrize(
    ("token", "term"),
    [
        ("YAXŞI", "yaxşı"),
        ("yaxsidir", "yaxşı"),
        ("dadsız", "-dad"),
        ("keyfiyyətsizdir", "-keyfiyyət"),
        ("keyfiyyətli", "keyfiyyət"),
        ("bəyənmədim", "-bəyənmək"),
        ("bəyənməkdən", "bəyənmək"),
        ("sevdim", "sevmək"),
        ("sevmirəm", "-sevmək"),
    ],
)
def test_a_language_file_gives_affixes(token, term):
    assert match(Language("qaa", SETTINGS), AZERI, token) == term


@pytest.mark.parametrize(
    ("text", "label"),
    [
        ("Das Essen war sehr gut", "positive"),
        ("Das Essen war nicht gut", "negative"),
        ("Es hat mir nicht gefallen", "negative"),
        ("Unschön", "negative"),
        ("Schoen und lecker", "positive"),
        ("Schön, aber enttäuschend", "negative"),
    ],
)
def test_the_german_example(text, label):
    assert classify([text], lexicon=GERMAN, language_file=GERMAN_FILE)[0].prediction == label


@given(st.sampled_from(["de", "az"]), st.lists(st.text("abəşmksız", min_size=1, max_size=9), min_size=1))
def test_a_term_is_read_as_itself_first(code, terms):
    language = Language(code, SETTINGS)
    assert match(language, terms, terms[0]) == terms[0]


@pytest.mark.parametrize(
    ("lang", "good", "negated"),
    [
        ("de", "gut", "nicht gut"),
        ("de", "gefällt", "Es gefällt mir nicht"),
        ("fr", "bon", "Ce n'est pas bon"),
        ("fr", "aime", "Je n'aime pas"),
        ("es", "bueno", "No es nada bueno"),
        ("ru", "хороший", "нехороший"),
        ("az", "yaxşı", "YAXŞI DEYİL"),
        ("kk", "жақсы", "жақсы емес"),
        ("hi", "अच्छा", "अच्छा नहीं है"),
        ("ar", "جيد", "غير جيد"),
    ],
)
def test_common_negators_need_no_language_file(lang, good, negated):
    assert [v.prediction for v in classify([good, negated], lang, lexicon={good: 0.7})] == ["positive", "negative"]


@pytest.mark.parametrize(
    "lang",
    [code for code, table in tomllib.loads(NEGATORS.read_text(encoding="utf-8")).items() if "rules" in table]
    + ["bs", "sr"],  # which use Croatian's table
)
def test_every_listed_negator_negates(lang):
    rules = {rule.name: () if rule.pair else rule.words for rule in get_language(lang).grammar.rules}
    texts = [*(f"{word} qqqq" for word in rules["negation"]), *(f"qqqq {word}" for word in rules["negation-after"])]
    assert {verdict.prediction for verdict in classify(texts, lang, lexicon={"qqqq": 0.7})} == {"negative"}


def test_a_users_negators_replace_the_common_ones(tmp_path):
    file = tmp_path / "de.toml"
    file.write_text('code = "de"\nrules.negation.words = ["nüd"]')
    verdicts = classify(["nüd gut", "nicht gut"], lexicon={"gut": 0.7}, language_file=file)
    assert [verdict.prediction for verdict in verdicts] == ["negative", "positive"]


def test_a_language_without_negators_is_pointed_out(caplog):
    classify(["mma"], "qaa", lexicon={"mma": 0.7})
    assert "no negator is known in 'qaa'" in caplog.text
