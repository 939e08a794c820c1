"""Tiny models, and a cache of the tests' own."""

import pytest

try:
    from tests.neural import tiny
except ModuleNotFoundError:
    needing_the_extra = "checkpoints", "encoder", "hub", "peers", "repair", "translation", "windows"
    collect_ignore = [f"test_{name}.py" for name in needing_the_extra]


@pytest.fixture(autouse=True)
def cache_dir(tmp_path, monkeypatch):
    monkeypatch.setenv("XLSENTI_CACHE_DIR", str(tmp_path / "cache"))
    return tmp_path / "cache" / "neural"


@pytest.fixture
def bert(tmp_path):
    return tiny.bert(tmp_path / "bert")


@pytest.fixture
def marian(tmp_path):
    return tiny.marian(tmp_path / "marian")
