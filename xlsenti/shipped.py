"""The tables in xlsenti/data/."""

import hashlib
from pathlib import Path
from typing import NamedTuple

DATA = Path(__file__).parent / "data"


def table_text(name: str) -> str:
    return (DATA / name).read_text(encoding="utf-8")


def data_checksum() -> str:
    """A SHA-256 over the tables and the built-in language files, which decide every result of the rules."""
    digest = hashlib.sha256()
    for path in sorted([*DATA.rglob("*.tsv*"), *DATA.rglob("*.toml")]):
        digest.update(path.read_bytes())
    return digest.hexdigest()


class ShippedLanguage(NamedTuple):
    """A language that works with no more than its code."""

    code: str
    name: str
    terms: int
    """The polar words and phrases of its own lexicon, without emoji and without those of a lexicon underneath."""
    sources: tuple[str, ...]
    licence: str
    accuracy: float | None
    """The balanced accuracy of `classify` on positive and negative rows, from 0 to 1, or None if it is unmeasured."""
    measured_on: str
    """The corpus behind `accuracy`."""


def languages() -> list[ShippedLanguage]:
    """List the languages that xlsenti has a lexicon and a dictionary for, in the order of their codes."""
    rows = (line.split("\t") for line in table_text("languages.tsv").splitlines()[1:])
    return [
        ShippedLanguage(
            code, name, int(terms), tuple(sources.split("; ")), licence, float(score) if score else None, on
        )
        for code, name, terms, sources, licence, score, on in rows
    ]
