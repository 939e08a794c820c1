"""The corpora that some files, folders and patterns stand for, in an order that is the same everywhere."""

import glob
import logging
import os
import re
import zipfile
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import NamedTuple, NoReturn

from xlsenti.corpus.documents import Corpus, ReadOptions, open_corpus
from xlsenti.corpus.reading import HIDDEN_PREFIXES, class_files, corpus_files, identity, open_table
from xlsenti.corpus.source import PathLike, uncompressed_name
from xlsenti.corpus.table import Batch
from xlsenti.corpus.vocabulary import COLUMN_NAMES
from xlsenti.errors import InputError

log = logging.getLogger(__name__)

_KEPT_BYTES = 200_000_000
"""Files stay open until they hold about this much memory. The rest are opened again in their turn."""
_EXTENSIONS = (
    *(".csv", ".tsv", ".tab", ".txt", ".xlsx", ".xlsm", ".xls", ".ods", ".jsonl", ".ndjson", ".json", ".parquet"),
    *(".pos", ".neg", ".review"),
)
_ABOUT = re.compile(r"(read[ _-]?me|licen[cs]e|copying|notice|changelog|requirements|ben[iİ][ _-]?oku)(\.|$)", re.I)
_VERDICT_COLUMNS = re.compile(r"(^|,)prediction,score(,(language|praise|complaint|kind|explanation))*$")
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

    @property
    def label(self) -> str:
        return self.found.path.as_posix()


class Collection(NamedTuple):
    """Several corpora that are read one after another."""

    members: list[Member]
    is_many: bool
    """Whether more than a file was asked for. A folder that holds one today may hold two tomorrow."""

    def corpora(self) -> list[tuple[Member, Corpus]]:
        return [(member, member.corpus) for member in self.members]


def read_collection(paths: PathLike | Iterable[PathLike], options: ReadOptions) -> Collection:
    """Find the columns of every corpus before any is read through, so that a bad one is reported at once.

    Earlier outputs are left out, unless they were named or there are no others.
    """
    if not (found := _find_corpora([paths] if isinstance(paths, str | os.PathLike) else paths)):
        raise InputError("there are no files to read; give a file, a folder or a pattern")
    members = list(_members(found, options, skip_outputs=True)) or list(_members(found, options, skip_outputs=False))
    wanted = {member.found for member in members}
    for path in (each.path for each in found if each not in wanted):
        log.info("%s: leaving it out, as it is an earlier output; name it to have it read", path)
    return Collection(members, len(found) > 1 or not found[0].is_named)


def _members(found: list[Found], options: ReadOptions, *, skip_outputs: bool) -> Iterator[Member]:
    room = _KEPT_BYTES
    for each in found:
        may_skip = skip_outputs and not each.is_named
        try:
            with open_corpus(each.path, options) as corpus:
                if may_skip and _is_output(corpus.table.header):
                    continue
        except InputError:
            with suppress(InputError), open_table(each.path, names=COLUMN_NAMES["own"]) as table:
                if may_skip and _is_output(table.header):
                    continue
            raise
        if (held := _memory_held(each.path)) <= room or len(found) == 1:
            room -= held
        else:
            read = partial(_read_again, each.path, options, corpus.table.header)
            corpus = replace(corpus, table=replace(corpus.table, read=read))
        yield Member(each, corpus)


def _is_output(header: Sequence[str]) -> bool:
    """Whether a table ends with the columns that classifying adds."""
    return bool(_VERDICT_COLUMNS.search(",".join(name.rstrip("0123456789").removesuffix("_") for name in header)))


def _read_again(path: Path, options: ReadOptions, header: tuple[str, ...]) -> Iterator[Batch]:
    with open_corpus(path, options) as corpus:
        if corpus.table.header != header:
            raise InputError("its columns changed while other files were read; try again", path)
        yield from corpus.table.read()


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
