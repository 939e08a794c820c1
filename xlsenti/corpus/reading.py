"""Opening a table from files or from memory: which files belong to it, and which format they are in."""

import codecs
import hashlib
import logging
import os
import re
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, TypeAlias, TypeGuard

from xlsenti.corpus.cells import Record, parse_number
from xlsenti.corpus.formats import delimited, jsonl, plain
from xlsenti.corpus.source import PathLike, Source
from xlsenti.corpus.table import Table, batches_of
from xlsenti.corpus.vocabulary import LABEL_WORDS, fold
from xlsenti.errors import InputError
from xlsenti.values import listed

log = logging.getLogger(__name__)

Data: TypeAlias = PathLike | Iterable[Any]
"""A file's path, a list of texts, a data frame of pandas, polars or Arrow, or a mapping from names to columns."""

_WORKBOOK_SIGNATURES = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_CLASS_SUFFIXES = (".pos", ".neg")
_REVIEW_PAIR = ("positive.review", "negative.review")
_JSON_START = re.compile(r'\s*(\[\s*)?\{\s*"')
_OTHER_FORMATS = {
    "HTML, XML or RTF": rb"(?i)\s*(<(!doctype html|html|table|\?xml|meta|head)[\s>]|\{\\rtf|MIME-Version:)",
    "Weka's ARFF format": rb"(?i)(\s*+%[^\n]*+)*+\s*@relation\s[\s\S]*@attribute\s",
    "fastText's format": rb"__label__",
    "a JavaScript file": rb"window\.[\w.]+ = \[",
    "a PDF document": rb"%PDF-",
    "an SQLite database": rb"SQLite format 3",
    "an SPSS, Stata or R data file": rb"\$FL[23]|<stata_dta>|RDX[23]\n|X\n\0\0\0",
    "an Arrow, Avro or pickle file": rb"ARROW1|Obj\x01|\x80[\x04\x05]\x95",
    "a tar, 7-Zip, RAR or Zstandard archive": rb"(?s:.{257})ustar[\0 ]|7z\xbc\xaf|Rar!\x1a|\x28\xb5\x2f\xfd",
}
"""Formats that would otherwise be read as lines of text. Many sites export HTML under the name .xls."""
HIDDEN_PREFIXES = (".", "~$", "__MACOSX", "__pycache__")


@contextmanager
def open_table(
    path: Data,
    *,
    encoding: str | None = None,
    language: str = "tr",
    names: Iterable[str] = (),
    lines: bool = True,
    sheet: str | None = None,
    has_texts: bool = False,
) -> Iterator[Table]:
    """Open a table of any format. `read_corpus` describes `path`, `encoding` and `sheet`.

    `names` are expected in the header, and help to tell it from titles and data. With `lines`, a file that is not named
    .csv or .tsv and does not plainly have columns is a text a line. `has_texts` says that the table is a corpus, whose
    texts help to find the header and the sheets.
    """
    if not is_path(path):
        yield memory_table(path)
    elif len(files := corpus_files(path)) != 2 and os.path.isdir(path) and (texts := class_files(Path(path))):
        yield plain.read_class_folders(Path(path), texts, encoding, language)
    else:
        sources = [Source(file, encoding, language) for file in files]
        if len(sources) > 1:
            log.info("reading the pair %s and %s", *files)
        yield _read(sources, {fold(name) for name in names if parse_number(name) is None}, lines, sheet, has_texts)


def is_path(data: object) -> TypeGuard[PathLike]:
    """Tell a file's name from data in memory."""
    return isinstance(data, str | os.PathLike)


def named_cells(data: Any) -> list[tuple[str, list[Any]]]:
    """Give the name and cells of each column. A list of texts is the one column `text`.

    The named levels of a pandas index come last.
    """
    if isinstance(data, Mapping) or (hasattr(data, "iloc") and hasattr(data, "columns")):
        columns = data.items()
    elif hasattr(data, "columns"):
        columns = zip(getattr(data, "column_names", data.columns), data, strict=True)
    else:
        columns = [("text", data)]
    if hasattr(data, "iloc"):
        levels = (
            name for name in data.index.names if name is not None and name not in getattr(data, "columns", ["text"])
        )
        columns = [*columns, *((name, data.index.get_level_values(name)) for name in levels)]
    return [(str(name), [cell if cell == cell else None for cell in listed(column)]) for name, column in columns]


def memory_table(data: Data) -> Table:
    """Make a table of a list of texts or a data frame. Its rows are numbered from 1."""
    columns = named_cells(data)
    if len({len(cells) for _, cells in columns}) > 1:
        raise InputError("the columns differ in length; give one cell of each for every row")

    def records() -> Iterator[Record]:
        return enumerate(map(list, zip(*(cells for _, cells in columns), strict=True)), 1)

    return Table(Path("data"), tuple(name for name, _ in columns), lambda: batches_of(records()), has_types=True)


def class_files(folder: Path, *, known_classes: bool = False) -> list[Path]:
    """List the text files of a folder that has a subfolder for each class, or nothing if it is not laid out so.

    With `known_classes`, at least two subfolders must be named by label words such as `pos` and `neg`.
    """

    def shown(parent: Path) -> list[Path]:
        return sorted(path for path in parent.iterdir() if not path.name.startswith(HIDDEN_PREFIXES))

    with suppress(OSError):  # opening the path will say what is wrong with it
        classes = [path for path in shown(folder) if path.is_dir()]
        if sum(not known_classes or fold(path.name) in LABEL_WORDS for path in classes) > 1:
            files = [file for path in classes for file in shown(path) if file.name not in ("Thumbs.db", "desktop.ini")]
            if all(file.is_file() and file.suffix.lower() in ("", ".txt") for file in files):
                return files
    return []


def input_files(path: PathLike) -> list[Path]:
    """List every file that is read for a path, which may be a pair or a folder with a subfolder for each class."""
    files = corpus_files(path)
    return (class_files(files[0]) or files) if os.path.isdir(files[0]) else files


def corpus_files(path: PathLike) -> list[Path]:
    """List the file at a path, or both halves of a pair with a file for each class.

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


def identity(path: PathLike) -> object:
    """Give a value that is the same for every name of a file."""
    try:
        status = os.stat(path)
    except OSError:
        return Path(path)
    return (status.st_dev, status.st_ino) if status.st_ino else os.path.realpath(path)


def with_ending(start: str, ending: str) -> Path:
    """Find the file whose name ends so, in lower case or as Windows programs may have spelt it."""
    stem, dot, extension = ending.rpartition(".")
    spellings = (ending, ending.upper(), stem + dot + extension.upper(), ending.capitalize(), ending.title())
    return Path(next(filter(os.path.isfile, (start + spelling for spelling in spellings)), start + ending))


def checksum(path: PathLike) -> str:
    """Compute the SHA-256 of a file, of standard input, or of a corpus's files one after another, in hexadecimal.

    Any other pipe has none, as it cannot be read a second time.
    """
    if Path(path).is_fifo():
        return ""
    digest = hashlib.sha256()
    for source in map(Source, input_files(path)):
        with source.file.open("rb") as stream:
            hashlib.file_digest(stream, lambda: digest)
    return digest.hexdigest()


def _read(sources: list[Source], names: set[str], lines: bool, sheet: str | None, has_texts: bool) -> Table:
    source = sources[0]
    if source.compression and source.head.startswith((b"PAR1", *_WORKBOOK_SIGNATURES)):
        raise InputError("a workbook or Parquet file cannot be read while it is compressed; unpack it", source.path)
    if source.head.startswith(b"PAR1") and b"\0" in source.head:
        from xlsenti.corpus.formats import parquet

        return parquet.read(source)
    if source.head.startswith(_WORKBOOK_SIGNATURES):
        from xlsenti.corpus.formats import workbook

        return workbook.read(source, names, sheet, has_texts=has_texts)
    _refuse_other_formats(source, source.head.removeprefix(codecs.BOM_UTF8))
    starts = [half.start for half in sources]
    if not "".join(starts).strip(",; \t\r\n") and len(source.head) < 4096:
        raise InputError("the file is empty; give one that has rows", source.path)
    if source.suffix in (".xlsx", ".parquet"):
        raise InputError(f"this is not a real {source.suffix} file; if it is CSV, name it .csv", source.path)
    if source.suffix in _CLASS_SUFFIXES:
        return plain.read_pair(sources)
    if source.suffix == ".review" or source.start.lstrip().startswith("<review>"):
        return plain.read_reviews(sources)
    if source.suffix in (".jsonl", ".ndjson", ".json") or _JSON_START.match(source.start):
        return jsonl.read(source, sheet)
    _refuse_other_formats(source, source.start.encode(errors="replace"))  # it may be in UTF-16
    return delimited.read(source, names, lines=lines, has_texts=has_texts) or plain.read_lines(source)


def _refuse_other_formats(source: Source, start: bytes) -> None:
    for name, signature in _OTHER_FORMATS.items():
        if re.match(signature, start):
            raise InputError(f"this is {name}, which is not read; save its table as CSV or XLSX", source.path)
