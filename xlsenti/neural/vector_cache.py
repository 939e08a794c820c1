"""Finished vectors, in an SQLite file that several processes may share."""

import hashlib
import logging
import sqlite3
from collections.abc import Iterable, Iterator, Mapping
from contextlib import closing, contextmanager
from pathlib import Path

log = logging.getLogger(__name__)


class VectorCache:
    """One encoder's vectors, by a hash of the text. A file that cannot be used costs time, and never the run."""

    def __init__(self, file: Path | None) -> None:
        self._file = file

    def get(self, texts: Iterable[str]) -> dict[str, bytes]:
        """The vectors that are there."""
        found = {}
        with self._transaction("DEFERRED") as database:
            for text in texts:
                if row := database.execute("SELECT vector FROM vectors WHERE key = ?", [_key(text)]).fetchone():
                    found[text] = row[0]
        return found

    def put(self, vectors: Mapping[str, bytes]) -> None:
        rows = [(_key(text), vector) for text, vector in vectors.items()]
        with self._transaction("IMMEDIATE") as database:
            database.executemany("INSERT OR IGNORE INTO vectors VALUES (?, ?)", rows)

    @contextmanager
    def _transaction(self, kind: str) -> Iterator[sqlite3.Connection]:
        with closing(self._connect()) as database:
            try:
                with database:
                    database.execute(f"BEGIN {kind}")
                    yield database
            except sqlite3.Error as error:
                self._give_up(error)

    def _connect(self) -> sqlite3.Connection:
        try:
            database = sqlite3.connect(self._file or ":memory:", 120, isolation_level=None)
            database.execute("CREATE TABLE IF NOT EXISTS vectors (key BLOB PRIMARY KEY, vector BLOB NOT NULL)")
        except sqlite3.Error as error:
            if not self._file:
                raise
            self._give_up(error)
            return self._connect()
        return database

    def _give_up(self, error: sqlite3.Error) -> None:
        log.warning("%s: vectors are not cached (%s); remove the file, or set XLSENTI_CACHE_DIR", self._file, error)
        self._file = None


def _key(text: str) -> bytes:
    return hashlib.sha256(text.encode()).digest()
