"""Opening a table: which files belong to it, and which format they are in."""

import hashlib
import logging
import os
import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from xlsenti.corpus.cells import parse_number
from xlsenti.corpus.formats import delimited, jsonl, review
from xlsenti.corpus.formats import lines as plain_text
from xlsenti.corpus.memory import Data, is_path, memory_table
from xlsenti.corpus.source import PathLike, Source
from xlsenti.corpus.table import Table
from xlsenti.corpus.vocabulary import fold
from xlsenti.errors import InputError

log = logging.getLogger(__name__)

_WORKBOOK_SIGNATURES = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_CLASS_SUFFIXES = (".pos", ".neg")
_REVIEW_PAIR = ("positive.review", "negative.review")
_JSON_START = re.compile(r'\s*(\[\s*)?\{\s*"')
_DOCUMENT_START = re.compile(
    r"\s*(<(!doctype html|html|table|\?xml|meta|head)[\s>]|\{\\rtf|MIME-Version:)", re.IGNORECASE
)


@contextmanager
def open_table(
    path: Data, *, encoding: str | None = None, language: str = "tr", names: Iterable[str] = (), lines: bool = True
) -> Iterator[Table]:
    """Open a table of any format, standard input for `-`, a list of texts or a data frame.

    `names` are names to expect in the header, which help to tell it from titles and data. `language` picks the code
    page to consider. A file that is not named .csv or .tsv is a text a line unless it plainly has columns;
    `lines=False` says that it is a table.
    """
    if not is_path(path):
        yield memory_table(path)
        return
    sources = [Source(file, encoding, language) for file in corpus_files(path)]
    if len(sources) > 1:
        log.info("reading the pair %s and %s", *(source.path for source in sources))
    yield _read(sources, {fold(name) for name in names if parse_number(name) is None}, lines)


def corpus_files(path: PathLike) -> list[Path]:
    """The files that are read for a path: itself, or both halves of a pair with a file for each class.

    A pair is named by either half, by the folder that holds it, or by the name before .pos and .neg.
    """
    path = Path(path)
    stem = path.with_suffix("") if path.suffix.lower() in _CLASS_SUFFIXES else path
    try:
        stems = [half.with_suffix("") for half in path.glob("*.[pP][oO][sS]")] if path.is_dir() else [stem]
        pairs = [[with_ending(str(each), suffix) for suffix in _CLASS_SUFFIXES] for each in stems]
        folder = path.parent if path.name.lower() in _REVIEW_PAIR else path
        pairs.append([with_ending(f"{folder}{os.sep}", name) for name in _REVIEW_PAIR])
        whole = [pair for pair in pairs if all(map(Path.is_file, pair)) and (path in pair or not path.is_file())]
    except OSError:  # opening the path will say what is wrong with it
        return [path]
    return whole[0] if len(whole) == 1 else [path]


def with_ending(start: str, ending: str) -> Path:
    """The file whose name ends so, in lower case or as Windows programs may have spelt it."""
    stem, dot, extension = ending.rpartition(".")
    spellings = (ending, ending.upper(), stem + dot + extension.upper(), ending.capitalize(), ending.title())
    return Path(next(filter(os.path.isfile, (start + spelling for spelling in spellings)), start + ending))


def checksum(path: PathLike) -> str:
    """The SHA-256 of a file, of standard input, or of a pair's halves one after the other, in hexadecimal.

    Any other pipe has none, as it cannot be read a second time.
    """
    if Path(path).is_fifo():
        return ""
    digest = hashlib.sha256()
    for source in map(Source, corpus_files(path)):
        with source.file.open("rb") as stream:
            hashlib.file_digest(stream, lambda: digest)
    return digest.hexdigest()


def _read(sources: list[Source], names: set[str], lines: bool) -> Table:
    source = sources[0]
    if source.head.startswith(b"PAR1") and b"\0" in source.head:
        from xlsenti.corpus.formats import parquet

        return parquet.read(source)
    if source.head.startswith(_WORKBOOK_SIGNATURES):
        from xlsenti.corpus.formats import workbook

        return workbook.read(source, names)
    starts = [half.start for half in sources]
    if not "".join(starts).strip(",; \t\r\n") and len(source.head) < 4096:
        raise InputError("the file is empty; give one that has rows", source.path)
    if source.suffix in (".xlsx", ".parquet"):
        raise InputError(f"this is not a real {source.suffix} file; if it is CSV, name it .csv", source.path)
    if source.suffix in _CLASS_SUFFIXES:
        return plain_text.read_pair(sources)
    if source.suffix == ".review" or source.start.lstrip().startswith("<review>"):
        return review.read(sources)
    if source.suffix in (".jsonl", ".ndjson", ".json") or _JSON_START.match(source.start):
        return jsonl.read(source)
    if _DOCUMENT_START.match(source.start):  # many sites export these under the name .xls
        raise InputError("this is HTML, XML or RTF, not a table; open it and save it as XLSX or CSV", source.path)
    return delimited.read(source, names, lines=lines) or plain_text.read(source)
