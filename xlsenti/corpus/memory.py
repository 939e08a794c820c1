"""Lists of texts and data frames as tables, so that they are read as files are."""

import os
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any, TypeAlias, TypeGuard

from xlsenti.corpus.cells import Record
from xlsenti.corpus.source import PathLike
from xlsenti.corpus.table import Table, batches_of
from xlsenti.errors import InputError
from xlsenti.values import listed

Data: TypeAlias = PathLike | Iterable[Any]
"""A file's path, a list of texts, a data frame of pandas, polars or Arrow, or a mapping from names to columns."""


def is_path(data: object) -> TypeGuard[PathLike]:
    return isinstance(data, str | os.PathLike)


def named_cells(data: Any) -> list[tuple[str, list[Any]]]:
    """Give the name and cells of each column. A list of texts is the one column `text`."""
    if isinstance(data, Mapping) or (hasattr(data, "iloc") and hasattr(data, "columns")):
        columns = data.items()
    elif hasattr(data, "columns"):
        columns = zip(getattr(data, "column_names", data.columns), data, strict=True)
    else:
        columns = [("text", data)]
    return [(str(name), [cell if cell == cell else None for cell in listed(column)]) for name, column in columns]


def memory_table(data: Data) -> Table:
    """Make a table of a list of texts or a data frame. Its rows are numbered from 1."""
    columns = named_cells(data)
    if len({len(cells) for _, cells in columns}) > 1:
        raise InputError("the columns differ in length; give one cell of each for every row")

    def records() -> Iterator[Record]:
        return enumerate(map(list, zip(*(cells for _, cells in columns), strict=True)), 1)

    return Table(Path("data"), tuple(name for name, _ in columns), lambda: batches_of(records()), has_types=True)
