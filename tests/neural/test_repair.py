"""A converted model that has been damaged in the cache."""

import re
import shutil

import numpy as np
import pytest

from xlsenti.errors import XlsentiError
from xlsenti.neural import inference, load_encoder
from xlsenti.translation.neural import NeuralEngine

DAMAGES = {
    "missing": lambda file: file.unlink(),
    "empty": lambda file: file.write_bytes(b""),
    "cut": lambda file: file.write_bytes(file.read_bytes()[: file.stat().st_size // 2]),
    "zeros": lambda file: file.write_bytes(bytes(file.stat().st_size)),
}
each_damage = pytest.mark.parametrize("damage", DAMAGES.values(), ids=DAMAGES)


def contents(folder):
    return {file: file.read_bytes() for file in folder.iterdir()}


@each_damage
def test_an_encoder_is_converted_again_and_keeps_its_vectors(bert, caplog, damage):
    encoder = load_encoder(bert)
    files = list(encoder.folder.iterdir())
    expected = encoder.encode(["good film"])
    whole = contents(encoder.folder)
    for file in files:
        damage(file)
        inference._network.cache_clear()
        assert np.array_equal(load_encoder(bert, cache=False).encode(["good film"]), expected)
        assert contents(encoder.folder) == whole
    assert caplog.text.count(f"{encoder.folder}: the converted model is damaged") == len(files)


@each_damage
def test_a_translator_is_converted_again(marian, cache_dir, damage):
    NeuralEngine("en", "tr", model=str(marian)).prepare()
    [folder] = cache_dir.iterdir()
    whole = contents(folder)
    for file in whole:
        damage(file)
        assert NeuralEngine("en", "tr", model=str(marian)).translate(["very good"]) == ["çok iyi"]
        assert contents(folder) == whole


def test_without_the_original_the_folder_is_named(bert):
    encoder = load_encoder(bert)
    (encoder.folder / "model.bin").unlink()
    shutil.rmtree(bert)
    with pytest.raises(XlsentiError, match=f"^{re.escape(str(encoder.folder))}: cannot repair"):
        encoder.encode(["good"])
