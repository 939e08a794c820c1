"""However a model file is changed, it either works or is refused as it opens."""

import json
import math
import os
import struct
import tracemalloc
import zipfile
from functools import cache, reduce
from operator import getitem
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from xlsenti import InputError, load_model
from xlsenti.running.outputs import explanation

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")
FUZZING = settings(max_examples=int(os.environ.get("XLSENTI_FUZZ", 80)))
NAMES = st.sampled_from(["german", "svm", "encoder", "stars", "adapted"])
TEXTS = ["Çok güzel değil ama geliyo!", "A very great kettle, but I don't like it 12", "Nicht sehr gut und unschön"]
ODD = st.sampled_from([10**30, 1e308, math.nan, -1, "", " ", "(", "\\9", "\ud800", "\0", "a", "e", "words", "rules"])
VALUES = st.recursive(
    ODD | st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=4),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(ODD.map(str), inner, max_size=2),
    max_leaves=4,
)


@pytest.fixture(scope="module")
def file(tmp_path_factory):
    return tmp_path_factory.mktemp("damaged") / "model"


@cache
def members(name):
    with zipfile.ZipFile(Path(__file__).with_name(f"{name}-1.model")) as archive:
        return {member: archive.read(member) for member in archive.namelist()}


def write(file, name, changes, compression=zipfile.ZIP_STORED):
    with zipfile.ZipFile(file, "w", compression) as archive:
        for member, content in (members(name) | changes).items():
            if content is not None:
                archive.writestr(member, content)
    return file


def changed(name, place, value):
    head = json.loads(members(name)["model.json"])
    reduce(getitem, place[:-1], head)[place[-1]] = value
    return {"model.json": json.dumps(head)}


def answers(file):
    try:
        model = load_model(file)
    except InputError:
        return None
    verdicts = [*model.judge(TEXTS, explain=True), *(model.in_language("az").judge(TEXTS) if model.portable else [])]
    for prediction, score, evidence in verdicts:
        assert prediction in (*model.classes, "neutral")
        assert abs(score) <= 1
        assert json.dumps([evidence, explanation(evidence)], allow_nan=False, ensure_ascii=False).encode()
    return verdicts


@FUZZING
@given(NAMES, VALUES, st.data())
def test_any_value_anywhere_in_the_json(file, name, value, data):
    node, place = json.loads(members(name)["model.json"]), []
    while not place or (node and isinstance(node, dict | list) and data.draw(st.integers(0, 7))):
        keys = list(node) if isinstance(node, dict) else range(len(node))
        place.append(data.draw(st.sampled_from(keys if place else keys + ["views", "language"] * 6)))
        node = node[place[-1]]
    answers(write(file, name, changed(name, place, value)))


@FUZZING
@given(NAMES, st.binary(max_size=8), st.integers(0, 8), st.data())
def test_any_bytes_in_a_member(file, name, inserted, removed, data):
    member, content = data.draw(st.sampled_from(list(members(name).items())))
    at = data.draw(st.integers(0, len(content)))
    same_size = content[:at] + inserted + content[at + len(inserted) :]
    options = [same_size, content[:at] + inserted + content[at + removed :], content[:at], None]
    answers(write(file, name, {member: data.draw(st.sampled_from(options))}))


@FUZZING
@given(st.lists(st.tuples(st.integers(-300, 80) | st.integers(0, 4000), st.integers(0, 255)), min_size=1, max_size=4))
def test_any_bytes_in_the_archive_change_no_answer(file, changes):
    sound = Path(__file__).with_name("german-1.model")
    content = bytearray(sound.read_bytes())
    for place, byte in changes:
        content[place] = byte
    file.write_bytes(content)
    assert answers(file) in (None, answers(sound))


@pytest.mark.parametrize(
    ("name", "place", "value"),
    [
        ("german", ["language", "casing"], {"a": "\ud800"}),
        ("german", ["language", "folding"], {"i": "\0"}),
        ("german", ["language", "complaint_weight"], 10**30),
        ("german", ["language", "rules", "negation", "positive"], math.nan),
        ("german", ["views", 0, "settings", "features", "bigrams"], None),
        ("german", ["views", 1, "settings", "lexicon", 0, 2], math.nan),
        ("german", ["views"], [{"kind": "rules"}] * 9),
        ("german", ["slopes"], [[1e308, -1e308]]),
        ("german", ["neutral", "with_opinion"], math.nan),
        ("svm", ["language", "respellings"], {"a": "\\9"}),
        ("svm", ["views", 0, "settings", "features", "stop_words"], [0]),
        ("svm", ["views", 0, "settings", "features", "negators"], True),
    ],
)
def test_what_fuzzing_found(file, name, place, value):
    with pytest.raises(InputError, match="damaged"):
        load_model(write(file, name, changed(name, place, value)))


def declare(file, member, size):
    """Change the unpacked size that the archive's list gives."""
    content = bytearray(file.read_bytes())
    struct.pack_into("<I", content, content.rindex(member.encode()) - 22, size)
    file.write_bytes(content)


@pytest.mark.parametrize(
    ("changes", "declared", "message"),
    [
        (dict, {"0.keys": 2**32 - 2}, "would unpack"),
        (dict, {"model.json": 2**26 + 1}, "would unpack"),
        (dict, {"0.keys": 2**27, "0.weights": 2**26}, "damaged"),
        (dict, {"0.keys": 2**28, "0.weights": 2**27}, "256 MB"),
        (lambda: {"model.json": bytes(2**26)}, {"model.json": 100}, "damaged"),
        (lambda: {"0.keys": bytes(2**26)}, {}, "differ in number"),
        (lambda: {"model.json": b"[" + b"[]," * 4_000_000 + b"[]]"}, {}, "would unpack"),
        (lambda: {"model.json": '{"a":' * 100_000}, {}, "damaged"),
        (lambda: {f"{number:0999}": b"" for number in range(1100)}, {}, "list of members"),
    ],
)
def test_bombs_and_false_sizes_are_refused_in_little_memory(file, changes, declared, message):
    write(file, "german", changes(), zipfile.ZIP_DEFLATED)
    for member, size in declared.items():
        declare(file, member, size)
    tracemalloc.start()
    try:
        with pytest.raises(InputError, match=message):
            load_model(file)
        assert tracemalloc.get_traced_memory()[1] < 2**25
    finally:
        tracemalloc.stop()
