"""Files of format 1 open whole, and those of a newer format are refused and left alone."""

import json
import sqlite3
import zipfile
from contextlib import closing
from pathlib import Path

import numpy as np
import pytest

from xlsenti import XlsentiError, classify, load_model, read_lexicon, write_lexicon
from xlsenti.lexicon import Entry
from xlsenti.models import save_model
from xlsenti.neural.vector_cache import VectorCache
from xlsenti.translation import Profile, Translator

ANSWERS = json.loads(Path(__file__).with_name("answers.json").read_bytes())
TRANSLATED = {
    "Good kettle": "gOOD KETTLE",
    "Çok İyi 😀\nsecond line": "çOK i̇YI 😀\nSECOND LINE",
    "half \ud83d pair": "HALF \ud83d PAIR",
    "The first sentence is here. The second is there.": "tHE FIRST SENTENCE IS HERE. tHE SECOND IS THERE.",
    "The first sentence is here.": "tHE FIRST SENTENCE IS HERE.",
    "The second is there.": "tHE SECOND IS THERE.",
}


class Unpaid:
    profile = Profile(name="stored", address="http://127.0.0.1:9", model="m")

    def translate(self, texts):
        raise AssertionError(f"{texts} were sent again")


def members(file):
    with zipfile.ZipFile(file) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def holds(new, old):
    """Whether all of `old` is in `new`, which may have gained keys."""
    if isinstance(old, dict):
        return all(key in new and holds(new[key], value) for key, value in old.items())
    if isinstance(old, list):
        return len(new) == len(old) and all(map(holds, new, old))
    return new == old


def test_the_lexicon(stored):
    lexicon = read_lexicon(stored / "lexicon-1.tsv")
    assert lexicon.language.code == "tr"
    assert lexicon.notes == {
        "settings": "scoring=first, context=none",
        "sources": "written by a model for the tests",
        "licence": "MIT",
    }
    assert lexicon.entries == [
        Entry('"sözde" iyi', -0.333333),
        Entry("#rezalet", -1),
        Entry("=)", 0.5),
        Entry("berbat", -0.9, "adj", "dictionary", "awful", "01126291-a", 1),
        Entry("güzel", 0.8, "adj", "dictionary; gloss", "beautiful; nice", "00217728-a; 01586342-a", 0.925),
        Entry("tavsiye etmek", 0.6, "verb"),
        Entry("ılık", 0),
        Entry("😡", -0.7),
    ]
    verdicts = classify(["Güzeldi", "tavsiye etmem", "ılık", "=)"], lexicon=lexicon)
    assert [verdict.prediction for verdict in verdicts] == ["positive", "negative", "neutral", "positive"]
    write_lexicon(lexicon, stored / "again.tsv")
    assert (stored / "again.tsv").read_bytes() == (stored / "lexicon-1.tsv").read_bytes()


@pytest.mark.parametrize("name", ANSWERS)
def test_a_model_gives_its_answers_and_loses_nothing(stored, name):
    model = load_model(stored / name)
    for lang, answers in ANSWERS[name].items():
        assert [list(verdict[:2]) for verdict in model.in_language(lang).judge(list(answers))] == [*answers.values()]
    save_model(model, stored / "again")
    old, new = members(stored / name), members(stored / "again")
    old_head, new_head = (json.loads(parts.pop("model.json")) | {"version": ""} for parts in (old, new))
    assert holds(new_head, old_head)
    assert new == old


def test_the_caches(stored):
    files = [stored / "translations.sqlite", stored / "vectors.sqlite"]
    before = [file.read_bytes() for file in files]
    assert Translator("en", "tr", Unpaid()).translate(list(TRANSLATED)) == list(TRANSLATED.values())
    assert Translator("en", "de", Unpaid()).known(list(TRANSLATED)) == {"Good kettle": "gOOD KETTLE"}
    vectors = {"good": np.array([0.6, 0.8], "<f2").tobytes(), "": bytes(4)}
    assert VectorCache(files[1], 2).get(["good", "", "bad"]) == vectors
    assert [file.read_bytes() for file in files] == before
    VectorCache(files[1], 2).put({"bad": b"1234"})
    assert VectorCache(files[1], 2).get(["good", "", "bad"]) == vectors | {"bad": b"1234"}


def test_a_newer_lexicon_or_model_is_refused_and_left_alone(stored, cli):
    lexicon, model = stored / "lexicon-1.tsv", stored / "adapted-1.model"
    lexicon.write_bytes(lexicon.read_bytes().replace(b"format: 1", b"format: 2"))
    with zipfile.ZipFile(model, "w") as archive:
        archive.writestr("model.json", '{"name": "xlsenti model", "format": 3}')
    for option, file in (("--lexicon", lexicon), ("--model", model)):
        before = file.read_bytes()
        run = cli("classify", option, file, "--text", "iyi")
        assert (run.status, run.out, file.read_bytes()) == (2, "", before)
        assert file.name in run.err
        assert "upgrade xlsenti" in run.err


def test_a_newer_cache_is_refused_and_left_alone(stored):
    file = stored / "translations.sqlite"
    with closing(sqlite3.connect(file)) as database:
        database.executescript("ALTER TABLE translations RENAME TO other; PRAGMA user_version = 2")
    before = file.read_bytes(), file.stat().st_mtime_ns, set(stored.iterdir())
    with pytest.raises(XlsentiError, match=r"newer xlsenti.*format 2; upgrade"):
        Translator("en", "tr", Unpaid()).translate(["New"])
    assert (file.read_bytes(), file.stat().st_mtime_ns, set(stored.iterdir())) == before
