"""The tables in xlsenti/data/."""

import hashlib
from pathlib import Path

DATA = Path(__file__).parent / "data"


def table_text(name: str) -> str:
    return (DATA / name).read_text(encoding="utf-8")


def data_checksum() -> str:
    """A SHA-256 over the tables and the built-in language files, which decide every result of the rules."""
    digest = hashlib.sha256()
    for path in sorted([*DATA.rglob("*.tsv"), *DATA.rglob("*.toml")]):
        digest.update(path.read_bytes())
    return digest.hexdigest()
