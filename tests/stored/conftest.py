import shutil
from pathlib import Path

import numpy as np
import pytest

from xlsenti.models import views


class Vowels:
    def encode(self, texts):
        counts = np.array([[text.count(vowel) + 1 for vowel in "aeiou"] for text in texts], np.float32).reshape(-1, 5)
        return counts / np.linalg.norm(counts, axis=1, keepdims=True)


@pytest.fixture(autouse=True, scope="module")
def _encoder():
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(views, "load_encoder", lambda *identity: Vowels())
        yield


@pytest.fixture
def stored(tmp_path, monkeypatch):
    """A copy of the stored files, which is also the cache's folder."""
    monkeypatch.setenv("XLSENTI_CACHE_DIR", str(tmp_path / "stored"))
    return shutil.copytree(Path(__file__).parent, tmp_path / "stored")
