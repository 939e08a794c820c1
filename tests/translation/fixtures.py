"""Fixtures for the tests of translation, in the library and on the command line."""

import pytest

from tests.translation.stand_ins import KEY, KEY_VARIABLES, StandIn
from xlsenti.translation import scheduling


@pytest.fixture
def cache_dir(tmp_path, monkeypatch):
    """An empty cache, the stand-ins' keys and short pauses."""
    monkeypatch.setenv("XLSENTI_CACHE_DIR", str(tmp_path / "cache"))
    monkeypatch.setattr(scheduling, "FIRST_PAUSE", 0.001)
    monkeypatch.setattr(scheduling, "LONGEST_PAUSE", 0.004)
    for variable in KEY_VARIABLES.values():
        monkeypatch.setenv(variable, KEY)
    return tmp_path / "cache"


@pytest.fixture
def serve(cache_dir):
    """Starts stand-ins, and closes them afterwards."""
    started = []

    def start(service="libre", **behaviour):
        started.append(StandIn(service, **behaviour))
        return started[-1]

    yield start
    for server in started:
        server.close()
