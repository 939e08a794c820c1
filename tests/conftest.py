"""Fixtures for all the tests."""

import csv
import io
import logging
import os
import signal
from pathlib import Path
from typing import NamedTuple

import pytest
from hypothesis import settings

from xlsenti.cli import main

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


class Run(NamedTuple):
    status: int
    out: str
    err: str

    @property
    def rows(self):
        return list(csv.DictReader(io.StringIO(self.out)))


@pytest.fixture
def cli(capsys, monkeypatch):
    """Runs the command in this process."""
    monkeypatch.setattr(signal, "signal", lambda *_: None)
    log = logging.getLogger("xlsenti")
    for name in ("handlers", "propagate", "level"):
        monkeypatch.setattr(log, name, getattr(log, name))

    def run(*arguments):
        with pytest.raises(SystemExit) as stop:
            main(list(map(str, arguments)))
        return Run(stop.value.code, *capsys.readouterr())

    return run


@pytest.fixture(scope="session")
def samples() -> Path:
    """The folder of sample corpora."""
    return Path(__file__).parent.parent / "corpora"


@pytest.fixture(scope="session")
def data_dir() -> Path:
    """The folder of corpora and lexicons that the project may not ship."""
    folder = os.environ.get("XLSENTI_DATA")
    if not folder:
        pytest.skip("XLSENTI_DATA is not set to the folder of evaluation data")
    return Path(folder).resolve()
