"""The corpora that some files, folders and patterns stand for, in an order that is the same everywhere."""

import glob
import logging
import os
import re
import zipfile
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import NamedTuple, NoReturn

from xlsenti.corpus.documents import Corpus, ReadOptions, open_corpus
from xlsenti.corpus.reading import HIDDEN_PREFIXES, class_files, corpus_files, identity, open_table
from xlsenti.corpus.source import PathLike, uncompressed_name
from xlsenti.corpus.table import Batch
from xlsenti.corpus.vocabulary import COLUMN_NAMES
from xlsenti.errors import InputError

log = logging.getLogger(__name__)

HeaderTest = Callable[[Sequence[str]], bool]

_KEPT_BYTES = 200_000_000
"""Files stay open until they hold about this much memory. The rest are opened again in their turn."""
_EXTENSIONS = (
    *(".csv", ".tsv", ".tab", ".txt", ".xlsx", ".xlsm", ".xls", ".ods", ".jsonl", ".ndjson", ".json", ".parquet"),
    *(".pos", ".neg", ".review"),
)
_ABOUT = re.compile(r"(read[ _-]?me|licen[cs]e|copying|notice|changelog|requirements|ben[iİ][ _-]?oku)(\.|$)", re.I)
_WILDCARD = re.compile(r"[*?[]")


class Found(NamedTuple):
    """Where a corpus is, and how it was found."""

    path: Path
    """A file, or the first half of a pair."""
    root: Path
    """The folder that was searched for it, or else its own."""
    is_named: bool
    """Whether the user named this very file."""


@dataclass(eq=False)
class Member:
    """One corpus of a collection."""

    found: Found
    corpus: Corpus
    is_open: bool
    """Otherwise its table has its header, separator and types, but no rows."""

    @property
    def label(self) -> str:
        return self.found.path.as_posix()

    def with_same_columns(self, reopened: Corpus, _: Batch) -> Corpus:
        if reopened.table.header != self.corpus.table.header:
            raise InputError("its columns changed while other files were read; try again", self.found.path)
        return replace(self.corpus, table=reopened.table)


@dataclass(frozen=True)
class Collection:
    """Several corpora that are read one after another."""

    members: list[Member]
    options: ReadOptions
    is_many: bool
    """Whether more than a file was asked for. A folder that holds one today may hold two tomorrow."""

    def corpora(self) -> Iterator[tuple[Member, Corpus]]:
        for member in self.members:
            if member.is_open:
                yield member, member.corpus
            else:
                with open_corpus(member.found.path, replace(self.options, revise=member.with_same_columns)) as corpus:
                    yield member, corpus


@contextmanager
def open_collection(paths: Iterable[PathLike], options: ReadOptions, is_output: HeaderTest) -> Iterator[Collection]:
    """Open every corpus before any is read through, so that a bad one is reported at once.

    Those whose header `is_output` picks are left out, unless they were named or there are no others.
    """
    if not (found := _find_corpora(paths)):
        raise InputError("there are no files to read; give a file, a folder or a pattern")
    with ExitStack() as kept:
        members = list(_opened(found, options, is_output, kept))
        if not members:
            members = list(_opened(found, options, lambda _: False, kept))
        wanted = {member.found for member in members}
        for path in (each.path for each in found if each not in wanted):
            log.info("%s: leaving it out, as it is an earlier output; name it to have it read", path)
        yield Collection(members, options, len(found) > 1 or not found[0].is_named)


def _has_header(path: Path, test: HeaderTest) -> bool:
    """Whether a file is a table with a header that passes the test."""
    try:
        with open_table(path, names=COLUMN_NAMES["own"]) as table:
            return test(table.header)
    except InputError:
        return False


def _opened(found: list[Found], options: ReadOptions, is_output: HeaderTest, kept: ExitStack) -> Iterator[Member]:
    room = _KEPT_BYTES
    for each in found:
        with ExitStack() as opened:
            try:
                corpus = opened.enter_context(open_corpus(each.path, options))
            except InputError:
                if each.is_named or not _has_header(each.path, is_output):
                    raise
                continue
            if not each.is_named and is_output(corpus.table.header):
                continue
            if stays := (held := _memory_held(each.path)) <= room or len(found) == 1:
                room -= held
                kept.push(opened.pop_all())
            else:
                corpus = replace(corpus, table=replace(corpus.table, read=lambda: iter(())))
        yield Member(each, corpus, stays)


def _memory_held(path: Path) -> int:
    """Estimate the memory of an open file: all the cells of a workbook, or else its start. A pipe has to stay open."""
    if not path.is_file():
        return 0
    size = path.stat().st_size
    return 50 * size if zipfile.is_zipfile(path) or path.suffix.lower() == ".xls" else min(size, 1 << 20)


def _find_corpora(paths: Iterable[PathLike]) -> list[Found]:
    """Find each corpus once, in the order of `paths`, and within each by name, with 2 before 10."""
    found: dict[object, Found] = {}
    for path in paths:
        if not (corpora := list(_find(path))):
            problem = "there is no corpus there; give files that end in .csv, .xlsx, .txt or the like, or name each"
            raise InputError(problem, path)
        for corpus in corpora:
            first = found.setdefault(key := identity(corpus.path), corpus)
            found[key] = first._replace(is_named=first.is_named or corpus.is_named)
    return list(found.values())


def _find(given: PathLike) -> Iterator[Found]:
    path = Path(given)
    files = corpus_files(path)
    if (texts := class_files(path, known_classes=True)) and len(texts) > len({text.parent for text in texts}):
        yield Found(path, Path(os.path.abspath(path)).parent, is_named=True)
    elif os.path.isdir(path):
        corpora = list(_corpora_among(_walk(path), path))
        # A folder that is one pair, such as a domain of Blitzer's, is a name for that pair.
        if len(files) == 2 and all(file == files[0] or file.suffix == ".review" for file in corpora):
            yield Found(files[0], path, is_named=True)
        else:
            yield from (Found(file, path, is_named=False) for file in corpora)
    elif os.path.lexists(files[0]) or not _WILDCARD.search(os.fspath(given)):
        yield Found(files[0], files[0].parent, is_named=True)
    else:
        yield from _matches(path)


def _matches(pattern: Path) -> Iterator[Found]:
    """Expand a pattern. Its first folders are taken as they are written if they exist, even with `[` in a name."""
    whole = pattern.expanduser()
    root = next(filter(os.path.isdir, whole.parents), Path())
    matches = [root / name for name in glob.glob(str(whole.relative_to(root)), root_dir=root, recursive=True)]
    if not matches:
        raise InputError("no file has this name or matches it as a pattern; check the path", pattern)
    shown = [match for match in matches if not any(part.startswith(HIDDEN_PREFIXES) for part in _below(match, root))]
    files = {file for match in shown for file in (_walk(match) if match.is_dir() else [match])}
    # A pattern that names an extension asks for those files, whatever it is.
    asked = () if _WILDCARD.search(pattern.suffix) else (pattern.suffix.lower(),) * bool(pattern.suffix)
    yield from (Found(file, root, is_named=False) for file in _corpora_among(files, pattern, asked))


def _below(path: Path, root: Path) -> tuple[str, ...]:
    return tuple(part for part in path.relative_to(root).parts if part != os.pardir)


def _walk(folder: Path) -> Iterator[Path]:
    def refuse(error: OSError) -> NoReturn:
        raise InputError(f"cannot list it ({error.strerror}); move it out, or name the files", error.filename)

    seen = {identity(folder)}
    for parent, folders, files in os.walk(folder, onerror=refuse, followlinks=True):
        unseen = []
        for name in sorted(name for name in folders if not name.startswith(HIDDEN_PREFIXES)):
            if (key := identity(Path(parent, name))) not in seen:  # a link may lead back up
                seen.add(key)
                unseen.append(name)
        folders[:] = unseen
        yield from (Path(parent, name) for name in files if not name.startswith(HIDDEN_PREFIXES))


def _corpora_among(files: Iterable[Path], place: Path, asked: tuple[str, ...] = ()) -> list[Path]:
    corpora, others = [], []
    for file in sorted(files, key=_natural_order):
        if (
            {file.suffix.lower(), uncompressed_name(file).suffix.lower()}.isdisjoint(_EXTENSIONS + asked)
            or _ABOUT.match(file.name)
            or _is_empty_or_special(file)
        ):
            others.append(file)
        else:
            corpora.append(corpus_files(file)[0])
    if others:
        names = ", ".join(file.name for file in others[:5]) + (", ..." if len(others) > 5 else "")
        log.info("%s: leaving out what is empty or no corpus, %s in all: %s", place, f"{len(others):,}", names)
    return list(dict.fromkeys(corpora))


def _is_empty_or_special(file: Path) -> bool:
    """Whether a file is empty, or a pipe or the like. A broken link is an error instead: a corpus may be missing."""
    return os.path.exists(file) and not (file.is_file() and file.stat().st_size)


def _natural_order(path: Path) -> tuple[list[list[str | int]], str]:
    runs = (re.split(r"([0-9]+)", part.casefold()) for part in path.parts)
    return [[int(run) if place % 2 else run for place, run in enumerate(part)] for part in runs], str(path)
