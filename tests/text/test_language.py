import pytest

import xlsenti
from xlsenti import InputError
from xlsenti.corpus import ReadOptions, read_corpus
from xlsenti.text import get_language
from xlsenti.text.detection import other_language

AZERBAIJANI = """
code = "az"
negative_suffixes = ["sız", "siz"]
casing = { "I" = "ı", "İ" = "i" }
rules.negation-after.words = ["deyil"]
rules.contrast.words = ["amma"]
"""


@pytest.fixture
def language_file(tmp_path):
    def save(content):
        (tmp_path / "language.toml").write_text(content, encoding="utf-8")
        return tmp_path / "language.toml"

    return save


@pytest.mark.parametrize(
    ("text", "prediction"),
    [
        ("YAXŞIDIR", "positive"),
        ("yaxşı deyil", "negative"),
        ("yaxşı deyildi", "negative"),
        ("acı", "negative"),
        ("keyfiyyətli", "positive"),
        ("keyfiyyətsizdir", "negative"),
        ("yaxşı amma bahadır", "negative"),
    ],
)
def test_a_language_file_gives_a_new_language_its_rules(language_file, tmp_path, text, prediction):
    lexicon = tmp_path / "words.csv"
    lexicon.write_text("yaxşı,0.7\nkeyfiyyət,0.5\nbaha,-0.5\nACI,-0.5\n", encoding="utf-8")
    (verdict,) = xlsenti.classify([text], lexicon=lexicon, language_file=language_file(AZERBAIJANI))
    assert verdict.prediction == prediction


def test_a_language_file_adds_to_a_built_in_language(language_file):
    file = language_file('rules.negation-after.words = ["sayılsaydı"]')
    words = next(rule.words for rule in get_language("tr", file).grammar.rules if rule.name == "negation-after")
    assert {"değil", "sayılsaydı"} <= set(words)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("negators = [", "TOML"),
        ('negaters = ["x"]', "unknown key 'negaters'"),
        ('rules.negation.words = "nicht"', "'words' cannot be"),
        ('rules.negation.within = "page"', "'within' cannot be"),
        ('rules.mine.unless = ["later"]', "not an earlier rule"),
        ('rules = ["nicht"]', "must be a table"),
        ("respellings = { '(' = 'x' }", "pattern"),
        ('rules.negaton.words = ["nicht"]', "'negaton' acts on nothing"),
        ("code = 5", "'code' cannot be"),
        ('code = "de"', "is for 'de', not 'tr'"),
    ],
)
def test_a_bad_language_file_names_its_fault(language_file, content, cause):
    with pytest.raises(InputError, match=f"language.toml: .*{cause}"):
        get_language("tr", language_file(content))


def test_codes():
    assert get_language("TR-tr").code == "tr"
    with pytest.raises(InputError, match="not a language code"):
        get_language("../turkish")


def test_common_names():
    names = ["Norwegian", "Filipino", "Farsi", "Mandarin", "Bangla", "Slovene", "azeri"]
    assert [get_language(name).code for name in names] == ["nb", "tl", "fa", "zh", "bn", "sl", "az"]


@pytest.mark.parametrize(
    ("name", "advice"), [("Germen", "mean German"), ("Odia", "give its code, or$"), ("auto", "works in one language")]
)
def test_an_unknown_name_gets_advice(name, advice):
    with pytest.raises(InputError, match=advice):
        get_language(name)


def test_another_language_is_noticed_only_where_it_is_plain(samples):
    turkish, english = (read_corpus(samples / f"{code}_reviews.csv", ReadOptions()).texts for code in ("tr", "en"))
    assert other_language(english, "tr") == "en"
    assert other_language(turkish, "en") == "tr"
    assert other_language(turkish, "tr") is None
    assert other_language(english[:5], "tr") is None
    assert other_language(english[:60] + turkish[:60], "tr") is None
    assert other_language(turkish, "qaa") is None


def test_every_real_corpus_is_taken_for_its_own_language(data_dir):
    for path in sorted((data_dir / "corpora").glob("*.csv")):
        code = next(part for part in path.stem.split("_") if len(part) == 2)
        texts = read_corpus(path, labels="ignore").texts
        assert other_language(texts, code) is None, path.name
        assert other_language(texts, "fr") == code, path.name
