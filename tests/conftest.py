"""Fixtures for all the tests."""

import os
from pathlib import Path

import pytest


@pytest.fixture(scope="session")
def data_dir() -> Path:
    """The folder of corpora and lexicons that the project may not ship."""
    folder = os.environ.get("XLSENTI_DATA")
    if not folder:
        pytest.skip("XLSENTI_DATA is not set to the folder of evaluation data")
    return Path(folder).resolve()
