"""Model files."""

import json
import pickle
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

from xlsenti.errors import InputError
from xlsenti.models import load_model, save_model, storage
from xlsenti.text import grammar

STORED = Path(__file__).parents[1] / "stored" / "adapted-1.model"
TEXTS = ["A great little kettle", "It is not great, but terrible", "Tuesday"]


def rewritten(folder, head=None, compression=zipfile.ZIP_DEFLATED, **members):
    with zipfile.ZipFile(STORED) as archive:
        contents = {name: archive.read(name) for name in archive.namelist()}
    contents["model.json"] = json.dumps(json.loads(contents["model.json"]) | (head or {}))
    with zipfile.ZipFile(folder / "changed.model", "w", compression) as archive:
        for name, content in (contents | members).items():
            archive.writestr(name, content)
    return folder / "changed.model"


def test_saving_keeps_the_answers_and_gives_the_same_bytes(tmp_path):
    save_model(load_model(STORED), tmp_path / "once")
    save_model(load_model(tmp_path / "once"), tmp_path / "twice")
    assert (tmp_path / "once").read_bytes() == (tmp_path / "twice").read_bytes()
    assert load_model(tmp_path / "twice").judge(TEXTS, explain=True) == load_model(STORED).judge(TEXTS, explain=True)


def test_a_model_does_not_read_the_shipped_language_files(tmp_path, monkeypatch):
    before = load_model(STORED).judge(TEXTS)
    (tmp_path / "en.toml").write_text('function_words = ["great"]')
    monkeypatch.setattr(grammar, "DATA", tmp_path)
    assert load_model(STORED).judge(TEXTS) == before


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"head": {"format": 3}}, "format is 3.*upgrade"),
        ({"head": {"name": "other"}}, "not an xlsenti model"),
        ({"head": {"views": [{"kind": "os.system", "settings": {}}]}}, "not known here"),
        ({"head": {"views": []}}, "damaged"),
        ({"head": {"classes": ["positive", "negative"]}}, "damaged"),
        ({"head": {"bias": [0, float("nan")]}}, "damaged"),
        ({"head": {"language": None}}, "damaged"),
        ({"0.weights": b"1234"}, "damaged"),
        ({"model.json": "[" * 100_000}, "damaged"),
        ({"compression": zipfile.ZIP_BZIP2}, "damaged"),
    ],
)
def test_unusable_models_are_refused(tmp_path, changes, message):
    with pytest.raises(InputError, match=message):
        load_model(rewritten(tmp_path, **changes))


@pytest.mark.parametrize("content", [b"", b"text,label\n", pickle.dumps({"weights": [1]}), b"PK\5\6" + bytes(18)])
def test_foreign_files_are_refused(tmp_path, content):
    (tmp_path / "file").write_bytes(content)
    with pytest.raises(InputError, match="not an xlsenti model"):
        load_model(tmp_path / "file")


def test_the_unpacked_size_is_limited(tmp_path, monkeypatch):
    model = load_model(STORED)
    monkeypatch.setattr(storage, "MOST_BYTES", 1000)
    with pytest.raises(InputError, match="would unpack"):
        load_model(STORED)
    with pytest.raises(InputError, match="too large"):
        save_model(model, tmp_path / "model")


@pytest.mark.parametrize("length", [2, 100, -100, -1])
def test_a_file_that_was_cut_short_is_refused(tmp_path, length):
    (tmp_path / "model").write_bytes(STORED.read_bytes()[:length])
    with pytest.raises(InputError, match="damaged"):
        load_model(tmp_path / "model")


def test_classifying_does_not_import_scikit_learn():
    command = [sys.executable, "-X", "importtime", "-m", "xlsenti", "classify", "--model", STORED, "--text", "great"]
    run = subprocess.run(command, capture_output=True, text=True, check=True)
    assert "positive" in run.stdout
    assert "sklearn" not in run.stderr
