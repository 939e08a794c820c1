"""Read a corpus's rows with their predictions: those stored in the table, or else a classifier's."""

import logging
import re
from pathlib import Path

from xlsenti.corpus import ReadOptions, Table, decode_labels
from xlsenti.corpus.columns import given_column
from xlsenti.corpus.labels import label_value

log = logging.getLogger(__name__)


def find_predictions(table: Table, name: str | None) -> int | None:
    """Find the column called `name`, or else the newest of `prediction`, `prediction_2` and so on."""
    runs = {
        column: int(found[1] or 1)
        for column, title in enumerate(table.header)
        if (found := re.fullmatch(r"prediction(?:_(\d{1,9}))?", title.strip(), re.IGNORECASE))
    }
    newest = max(runs, key=runs.__getitem__, default=None)
    if name is None:
        if newest is not None:
            which = f", the newest of {len(runs)} such columns" * (len(runs) > 1)
            log.info("%s: predictions in %r%s; `reclassify=` makes new ones", table.path, table.header[newest], which)
        return newest
    column = given_column(table, name, "`prediction_column=`")
    if newest is not None and column in runs and column != newest:
        log.warning("%s: %r holds newer predictions than %r", table.path, table.header[newest], table.header[column])
    return column


def read_columns(table: Table, *columns: int | None) -> tuple[list[int], list[list[str]]]:
    """Read the rows' numbers and the cells of some columns. A column that is None has no cells."""
    numbers: list[int] = []
    cells: list[list[str]] = [[] for _ in columns]
    for batch in table.batches() if set(columns) - {None} else ():
        numbers += batch.numbers
        for column, kept in zip(columns, cells, strict=True):
            kept += () if column is None else batch.texts(column)
    return numbers, cells


def decode_predictions(
    cells: list[str], labels: list[str], numbers: list[int], path: Path, options: ReadOptions
) -> list[str | None]:
    """Decode a column of predictions. It shares the labels' coding if all its values are among theirs."""
    if set(map(label_value, set(cells))) <= {None, *map(label_value, set(labels))}:
        return decode_labels(cells + labels, numbers * 2, path, options.label_map)[: len(cells)]
    return decode_labels(cells, numbers, path, options.label_map)
