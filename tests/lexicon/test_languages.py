"""The shipped languages, and how their tables are derived."""

import json
import random
import tomllib
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import xlsenti
from docs import build_reference
from xlsenti.lexicon import Entry, Lexicon, shipped_lexicon
from xlsenti.lexicon.cues import derive_settings, language_file_text
from xlsenti.shipped import DATA
from xlsenti.text import get_language
from xlsenti.translation import translate
from xlsenti.translation.dictionary import Pair, shipped_dictionary

LANGUAGES = xlsenti.languages()
SAMPLE = random.Random(0).sample([language.code for language in LANGUAGES if language.terms < 3000], 8)


def pairs(text):
    return [Pair(*pair.split("=")) for pair in text.split(", ")]


def test_the_list_has_every_folder_and_only_large_lexicons():
    assert [language.code for language in LANGUAGES] == sorted(path.parent.name for path in DATA.glob("*/lexicon.tsv*"))
    assert len(LANGUAGES) >= 150
    assert min(language.terms for language in LANGUAGES) >= 300
    assert all(get_language(language.name).code == language.code for language in LANGUAGES)


def test_every_source_is_credited():
    notice = (DATA / "NOTICE.md").read_text(encoding="utf-8").lower()
    sources = {source.lower() for language in LANGUAGES for source in language.sources}
    own = ("lexicon of ", "model-labelled")
    assert [source for source in sources if source not in notice and not source.startswith(own)] == []


def test_the_command_says_which_are_unmeasured(cli):
    listed = {record["code"]: record for record in json.loads(cli("languages", "--json").out)}
    assert (listed["sw"]["name"], 0.5 < listed["sw"]["accuracy"] < 1) == ("Swahili", True)
    assert ("accuracy" in listed["ay"], listed["ay"]["sources"][0]) == (False, "GATITOS")
    assert "unmeasured" in next(line for line in cli("languages").out.splitlines() if line.startswith("ay "))


def test_the_page_has_the_present_languages():
    assert build_reference.LANGUAGES_PAGE.read_text(encoding="utf-8") == build_reference.languages_page()


@pytest.mark.parametrize(
    ("lang", "praise", "complaint"),
    [
        ("sw", "Huduma nzuri sana", "Huduma si nzuri"),
        ("min", "Rancak bana", "Indak rancak"),
        ("ln", "Ezali malamu", "Ezali malamu te"),
        ("cy", "Mae'n wych", "Mae'n ofnadwy"),
        ("it", "Un'ottima cena", "Non è buono"),
        ("ga", "Tá sé go maith", "Níl sé go maith"),
    ],
)
def test_a_code_is_enough(lang, praise, complaint):
    assert [verdict.prediction for verdict in xlsenti.classify([praise, complaint], lang)] == ["positive", "negative"]


@pytest.mark.parametrize("code", SAMPLE)
def test_a_lexicon_and_its_dictionary_agree(code):
    english, language = get_language("en"), get_language(code)
    lexicon, out, back = shipped_lexicon(language), *map(shipped_dictionary, (english, language), (language, english))
    assert {pair.reversed() for pair in out.pairs} == set(back.pairs)
    words = {
        word: sign for sign, words in ((1, "good beautiful happy"), (-1, "bad ugly hate")) for word in words.split()
    }
    votes = [
        sign * lexicon[term].score for word, sign in words.items() for term in out.translations(word) if term in lexicon
    ]
    assert sum(vote > 0 for vote in votes) > 0.7 * len(votes)


def test_any_two_languages_are_joined_through_english():
    assert translate(["agua"], "es", "en") == ["water"]
    assert translate(["agua"], "es", "sw") == ["maji"]


def test_cues_come_from_the_dictionary():
    dictionary = pairs(
        "not=te, unable=koka te, able=koka, unknown=eyebana te, known=eyebana, but=kasi, very=mpenza, "
        "very good=malamu mpenza, good=malamu, never=da, day=da, sleep=da, and=mpe"
    )
    derived = derive_settings(dictionary, Lexicon([Entry("malamu", 0.8)], get_language("qaa")))
    assert derived["rules"] == {
        "intensifier": {"words": ["mpenza"], "before": 1, "after": 0},
        "negation-after": {"words": ["te"]},
        "contrast": {"words": ["kasi"]},
    }
    assert derived["conjunctions"] == ["mpe"]


def test_a_word_that_mostly_means_something_else_is_no_negator():
    derived = derive_settings(pairs("not=si, never=da, day=da, sleep=da"), Lexicon([], get_language("qaa")))
    assert derived["rules"] == {"negation": {"words": ["si"]}}


def test_a_build_can_save_its_language_file(cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("words.txt").write_text("good mwema\nbad mbaya\nterrible bovu\nnot hapana\n", encoding="utf-8")
    line = "lexicon build --to qaa --dictionary words.txt --save-language-file qaa.toml -o qaa.tsv"
    assert "only 3 terms were built" in cli(*line.split()).err
    [verdict] = xlsenti.classify(["hapana mwema"], lexicon="qaa.tsv", language_file="qaa.toml")
    assert verdict.prediction == "negative"


def test_a_built_lexicon_has_the_irregular_forms(tmp_path):
    senses = {"da|gorau|daioni": "good", "drwg|gwaethaf|drwgion": "bad", "ofnadwy": "terrible"}
    lines = (f"{words}\t<i>adj</i><br><ol><li>{sense}</li></ol>\n" for words, sense in senses.items())
    (tmp_path / "glosses.tsv").write_text("".join(lines), encoding="utf-8")
    lexicon = xlsenti.build_lexicon("qaa", [tmp_path / "glosses.tsv"])
    assert (lexicon["gorau"].score, lexicon["gwaethaf"].score) == (lexicon["da"].score, lexicon["drwg"].score)


WORDS = st.text("aş'\"\\ .=#", min_size=1, max_size=30)


@settings(max_examples=50, derandomize=True)
@given(st.lists(WORDS, max_size=30), st.dictionaries(WORDS, WORDS, min_size=1, max_size=3))
def test_a_language_file_reads_back_as_it_was_written(words, spellings):
    written = {"function_words": words, "spellings": spellings, "rules": {"negation-after": {"before": 2}}}
    assert tomllib.loads(language_file_text(written, "A comment")) == written
