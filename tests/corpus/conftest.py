from pathlib import Path

import pytest


@pytest.fixture
def save(tmp_path):
    """Save text or bytes under a name, exactly as given."""

    def save(content: str | bytes, name: str = "in.csv", encoding: str = "utf-8") -> Path:
        path = tmp_path / name
        path.write_bytes(content if isinstance(content, bytes) else content.encode(encoding))
        return path

    return save
