"""Finished translations, in an SQLite file that several processes may share."""

import hashlib
import json
import os
import sqlite3
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
from pathlib import Path

from platformdirs import user_cache_path

from xlsenti.errors import XlsentiError

VERSION = 1
_REMEDY = "set XLSENTI_CACHE_DIR to another folder, or give --no-cache"


def cache_folder() -> Path:
    """Where xlsenti keeps what it can make again."""
    return Path(os.environ.get("XLSENTI_CACHE_DIR") or user_cache_path("xlsenti")).expanduser()


class Cache:
    """The translations of one scope. A row's key is a hash of the scope and the text, which are not stored."""

    def __init__(self, database: sqlite3.Connection, scope: Sequence[str]) -> None:
        self._database = database
        self._scope = _bytes(json.dumps(scope))

    def get(self, texts: Iterable[str]) -> dict[str, str]:
        """The translations that are there."""
        query = "SELECT translation FROM translations WHERE key = ?"
        with self._database:
            self._database.execute("BEGIN")  # one lock for all the look-ups
            rows = {text: self._database.execute(query, [self._key(text)]).fetchone() for text in texts}
        return {text: row[0].decode(errors="surrogatepass") for text, row in rows.items() if row}

    def put(self, translations: Mapping[str, str]) -> None:
        """Store translations for good before returning."""
        rows = [(self._key(text), _bytes(translation)) for text, translation in translations.items()]
        with self._database:
            self._database.executemany("INSERT OR IGNORE INTO translations VALUES (?, ?)", rows)

    def _key(self, text: str) -> bytes:
        return hashlib.sha256(self._scope + _bytes(text)).digest()


@contextmanager
def open_cache(scope: Sequence[str], *, lasting: bool = True) -> Iterator[Cache]:
    """The cache for an engine, address, model and language pair. One that is not `lasting` is in memory."""
    file = cache_folder() / "translations.sqlite"
    try:
        if lasting:
            file.parent.mkdir(0o700, parents=True, exist_ok=True)
            file.touch(0o600)
    except OSError as error:
        raise XlsentiError(f"{file}: cannot write the cache ({error.strerror}); {_REMEDY}") from error
    try:
        # The default journal is kept because write-ahead logging does not work on network drives.
        with closing(sqlite3.connect(file if lasting else ":memory:", 120, isolation_level="IMMEDIATE")) as database:
            _prepare(database, file)
            yield Cache(database, scope)
    except sqlite3.Error as error:
        raise XlsentiError(f"{file}: cannot use the cache ({error}); remove it, {_REMEDY}") from error


def _prepare(database: sqlite3.Connection, file: Path) -> None:
    with database:
        database.execute("BEGIN IMMEDIATE")
        (version,) = database.execute("PRAGMA user_version").fetchone()
        if version > VERSION:
            raise XlsentiError(f"{file}: a newer xlsenti made this cache; upgrade, {_REMEDY}")
        if not version:
            database.execute("CREATE TABLE translations (key BLOB PRIMARY KEY, translation BLOB NOT NULL)")
            database.execute(f"PRAGMA user_version = {VERSION}")


def _bytes(text: str) -> bytes:
    return text.encode(errors="surrogatepass")
