"""Classify files, folders and patterns, into one table or into a folder."""

import os
from collections.abc import Iterable, Sequence
from contextlib import AbstractContextManager, closing
from functools import partial
from itertools import groupby
from pathlib import Path
from typing import Literal

from xlsenti.corpus import ReadOptions, corpus_files
from xlsenti.corpus.collection import Collection, Union, has_header, open_collection
from xlsenti.corpus.finding import identity
from xlsenti.corpus.mirroring import drafted, is_folder, mirrored_names
from xlsenti.corpus.source import PathLike
from xlsenti.errors import InputError
from xlsenti.lexicon import ScoreRange
from xlsenti.rules.classifier import LexiconLike
from xlsenti.running.choice import Choice, ModelLike
from xlsenti.running.files import Judging, has_verdicts, judge_corpora, write_verdicts


def classify_files(
    paths: PathLike | Iterable[PathLike],
    output: PathLike,
    lang: str | None = None,
    *,
    model: "ModelLike | None" = None,
    lexicon: LexiconLike | None = None,
    lexicon_scale: ScoreRange | None = None,
    add_words: LexiconLike | None = None,
    rules: Literal["all", "none"] = "all",
    language_file: str | Path | None = None,
    binary: bool = False,
    explain: bool = False,
    text_column: str | None = None,
    title_column: str | None = None,
    encoding: str | None = None,
    delimiter: str | None = None,
    raw_cells: bool = False,
    workers: int = 1,
    scheduler: object = None,
) -> list[Path]:
    """Do what `xlsenti classify` does, and give the files written. docs/scale.md describes it.

    `scheduler` is a Dask scheduler's address, or a cluster or client of your own.
    """
    choice = Choice(lang, language_file, lexicon, add_words, rules, model, lexicon_scale)
    judging = Judging(choice.load(), binary, explain, workers, scheduler)
    reading = choice.reading(ReadOptions(text_column, title_column, encoding=encoding), judging.classifier)
    with open_files([paths] if isinstance(paths, str | os.PathLike) else paths, reading) as collection:
        return write_files(judging, collection, os.fspath(output), delimiter, raw_cells, choice.files)


def open_files(paths: Iterable[PathLike], reading: ReadOptions) -> AbstractContextManager[Collection]:
    return open_collection(paths, reading, has_verdicts)


def write_files(
    judging: Judging,
    collection: Collection,
    output: str | None,
    delimiter: str | None,
    raw_cells: bool,
    settings: Sequence[str],
) -> list[Path]:
    """Write every output or none, and never over an input or one of the files of `settings`."""
    members = collection.members
    inputs = [*map(Path, settings), *(file for member in members for file in corpus_files(member.found.path))]
    write = partial(write_verdicts, explain=judging.explain, delimiter=delimiter, raw_cells=raw_cells)
    with closing(judge_corpora(judging, collection.corpora())) as judged:
        if output is not None and is_folder(output, collection.is_many):
            names = mirrored_names([member.found for member in members])
            targets = [Path(output, name) for name in names]
            _check_replaceable(targets, inputs)
            with drafted(Path(output), names) as drafts:
                for (member, parts), draft in zip(groupby(judged, lambda part: part.mark), drafts, strict=True):
                    write(((part.batch, part.verdicts) for part in parts), member.corpus.table, draft)
            return targets
        if collection.is_many:
            union = Union(members)
            table, rows = union.table, ((union.fitted(part.mark, part.batch), part.verdicts) for part in judged)
        else:
            table, rows = members[0].corpus.table, ((part.batch, part.verdicts) for part in judged)
        write(rows, table, output, inputs=inputs)
    return [] if output in (None, "-") else [Path(str(output))]


def _check_replaceable(targets: Iterable[Path], inputs: Iterable[PathLike]) -> None:
    """The user did not name these files, so only earlier outputs may be lost."""
    read = set(map(identity, inputs))
    for target in filter(os.path.exists, targets):
        if identity(target) in read:
            raise InputError("the output would replace an input; give another folder", target)
        if not target.is_file() or not os.access(target, os.W_OK) or not has_header(target, has_verdicts):
            raise InputError("this is no earlier output that may be replaced; move it, or give another folder", target)
