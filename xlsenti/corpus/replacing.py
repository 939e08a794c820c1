"""Keeping an output from replacing labels that a person gave."""

import os
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path

from xlsenti.corpus.atomic import is_stream
from xlsenti.corpus.columns import lists_mentions, named_columns
from xlsenti.corpus.reading import open_table
from xlsenti.corpus.source import PathLike
from xlsenti.corpus.table import Table
from xlsenti.corpus.vocabulary import COLUMN_NAMES, fold
from xlsenti.errors import InputError

_OUTPUT_MARKS = ("prediction", "translation", "notext")
"""An output has one of these columns after those that it copies from its input."""
_MOST_JSON_BYTES = 4_000_000
"""Finding a JSON file's columns takes a pass over it, and nobody labels a larger one by hand."""


def has_contents(path: PathLike) -> bool:
    """Whether writing to a path would replace anything."""
    return os.fspath(path) != "-" and os.path.isfile(path) and not is_stream(path) and os.path.getsize(path) > 0


def sheets_of(path: PathLike) -> Sequence[str | None]:
    """Name all the sheets of an .xlsx file, hidden or not. Any other file has the one sheet None."""
    if Path(path).suffix.lower() != ".xlsx":
        return [None]
    from xlsenti.corpus.formats import workbook

    return workbook.sheet_names(path) or [None]


def check_labels_kept(path: Path, header: Sequence[str], source: Table | None) -> None:
    """Refuse to replace a table that has a person's labels by one with this `header`, made from `source`."""
    if not has_contents(path) or ("json" in path.suffix.lower() and path.stat().st_size > _MOST_JSON_BYTES):
        return
    for name in _lost_labels(path, header, source):
        problem = f"the labels in its column {name!r} would be lost; give the output another name, or delete this file"
        raise InputError(problem, path)


def _lost_labels(path: Path, header: Sequence[str], source: Table | None) -> Iterator[str]:
    names = [*header, *COLUMN_NAMES["label"]]
    for sheet in sheets_of(path):
        with suppress(InputError), open_table(path, names=names, sheet=sheet) as table:
            for column in named_columns(table, "label"):
                if not _is_replaceable(table, column, header, source) and any(
                    "".join(batch.texts(column)).strip() for batch in table.batches()
                ):
                    yield table.header[column]


def _is_replaceable(table: Table, column: int, header: Sequence[str], source: Table | None) -> bool:
    """Whether a column of labels is written again, or is one that an earlier output copied from its input."""
    names, kept = list(map(fold, table.header)), set(map(fold, header))
    marks = [place for place, name in enumerate(names) if name.rstrip("0123456789") in _OUTPUT_MARKS]
    if lists_mentions(table):
        return True
    if not marks:
        return kept.issuperset(names)
    if names[column] in kept or (source is not None and source.find(table.header[column]) is not None):
        return True
    # Among the input's columns it was added by hand only if the output is of this very input, which lacks it.
    return column < marks[-1] and not (source is not None and _has_rows_of(table, source))


def _has_rows_of(table: Table, source: Table) -> bool:
    """Tell whether `table` was made from `source`, by looking anywhere in it for the longest of the first cells."""
    top = next(source.batches(20))
    text = max((text for column in range(len(top.columns)) for text in top.texts(column)), key=len)
    return any(text in batch.texts(column) for batch in table.batches() for column in range(len(table.header)))
