"""Writing a table in the format that its extension names."""

import codecs
import os
import sys
import tempfile
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, ExitStack, contextmanager
from itertools import islice
from pathlib import Path
from typing import IO

from xlsenti.corpus.atomic import atomic_output, is_stream
from xlsenti.corpus.cells import Cell, Column
from xlsenti.corpus.formats import SheetDesign, WriteColumns, delimited, jsonl
from xlsenti.corpus.replacing import check_labels_kept
from xlsenti.corpus.source import PathLike
from xlsenti.corpus.table import Table, added_columns
from xlsenti.errors import NO_ROOM, InputError, NoRoomError

EXTENSIONS = (".csv", ".tsv", ".xlsx", ".jsonl", ".ndjson", ".parquet")


class TableWriter:
    """Takes the rows of a table that is being written. `write_table` makes one."""

    def __init__(self, start: Callable[[Sequence[str]], WriteColumns]) -> None:
        self._start = start

    def write_header(self, header: Sequence[str]) -> None:
        """Name the columns before the first rows, where `write_table` was given no header."""
        self._write = self._start(header)

    def write_columns(self, columns: Sequence[Column]) -> None:
        """Add rows, given as a list or Arrow array for each column."""
        if len(columns[0]):
            self._write(columns)

    def write(self, rows: Iterable[Sequence[Cell]]) -> None:
        """Add rows as wide as the header. Floats are written as numbers, and None as an empty cell."""
        remaining = iter(rows)
        while batch := list(islice(remaining, 10_000)):
            self.write_columns(list(map(list, zip(*batch, strict=True))))


@contextmanager
def write_table(
    path: PathLike | None,
    header: Sequence[str] | None,
    *,
    like: Table | None = None,
    delimiter: str | None = None,
    raw_cells: bool = False,
    inputs: Iterable[PathLike | None] = (),
    design: SheetDesign | None = None,
) -> Iterator[TableWriter]:
    """Write a table, whole or not at all, in the format of its extension. None or "-" is standard output, as CSV.

    With no `header` the output is checked now, and `write_header` names the columns later. The separator, types and
    nesting of the input `like` are kept. Its file, the other `inputs` and a person's labels are never replaced. With
    `raw_cells`, text that a spreadsheet would take for a formula gets no apostrophe.
    """
    delimiter = "\t" if delimiter in ("tab", r"\t") else delimiter
    if delimiter is not None and delimiter not in delimited.DELIMITERS:
        raise InputError(f"{delimiter!r} cannot separate columns; give `delimiter=` one of , ; | tab")
    with ExitStack() as stack:
        file = None if path is None or os.fspath(path) == "-" else Path(path)
        if path is None or file is None:
            stream = stack.enter_context(_standard_output())
        else:
            draft = stack.enter_context(atomic_output(path, [*inputs, like.path if like else None]))
            stream = stack.enter_context(draft.open("wb"))
            if file.suffix.lower() not in EXTENSIONS and (file.suffix or not is_stream(file)):
                problem = f"the name does not say which format to write; end it with {', '.join(EXTENSIONS)}"
                raise InputError(problem, path)

        def start(names: Sequence[str]) -> WriteColumns:
            if file is not None:
                check_labels_kept(file, names, like)
            return stack.enter_context(_writer(file, stream, names, like, delimiter, raw_cells, design))

        writer = TableWriter(start)
        if header is not None:
            writer.write_header(header)
        yield writer


def _writer(
    path: Path | None,
    stream: IO[bytes],
    header: Sequence[str],
    like: Table | None,
    delimiter: str | None,
    raw_cells: bool,
    design: SheetDesign | None,
) -> AbstractContextManager[WriteColumns]:
    nesting = like.nesting if like and {keys[0] for keys in like.nesting.values()}.isdisjoint(header) else {}
    if path is None or not (suffix := path.suffix.lower()):
        return delimited.writer(stream, header, delimiter or ",", raw_cells)
    if suffix in (".csv", ".tsv"):
        stream.write(codecs.BOM_UTF8)  # without it Excel assumes the local code page
        return delimited.writer(
            stream, header, delimiter or ("\t" if suffix == ".tsv" else _csv_delimiter(like)), raw_cells
        )
    if suffix == ".xlsx":
        from xlsenti.corpus.formats import xlsx_output

        return xlsx_output.writer(
            stream, header, path, design or SheetDesign(), has_types=bool(like and like.has_types)
        )
    if suffix == ".parquet":
        from xlsenti.corpus.formats import parquet

        return parquet.writer(stream, _distinct(header), like.schema if like else None, nesting)
    return jsonl.writer(stream, _distinct(header), nesting)


def _csv_delimiter(like: Table | None) -> str:
    """Keep the input's separator, except that asking for .csv from a TSV file asks for commas."""
    if like is None or like.delimiter is None or (like.delimiter == "\t" and like.path.suffix.lower() != ".csv"):
        return ","
    return like.delimiter


def _distinct(header: Sequence[str]) -> list[str]:
    """Rename repeated names, for formats that find a cell by its name."""
    names: dict[str, None] = {}
    for name in header:
        names[added_columns([*header, *names], name)[0] if name in names else name] = None
    return list(names)


@contextmanager
def _standard_output() -> Iterator[IO[bytes]]:
    """Hold the output back until it is whole, so that a bad row leaves no half result in a pipe or redirected file."""
    try:
        with tempfile.SpooledTemporaryFile(max_size=1 << 25) as held:
            yield held
            held.seek(0)
            sys.stdout.flush()
            while chunk := held.read(1 << 16):
                while chunk:  # with PYTHONUNBUFFERED a write may take only a part
                    chunk = chunk[sys.stdout.buffer.write(chunk) :]
            sys.stdout.buffer.flush()
    except OSError as error:
        if error.errno in NO_ROOM:
            raise NoRoomError.writing("standard output", error) from error
        raise
