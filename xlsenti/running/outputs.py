"""Adding a classifier's verdicts to the rows of files and data frames, as new columns."""

import sys
from collections.abc import Hashable, Iterable, Sequence
from contextlib import closing
from functools import partial
from itertools import groupby
from pathlib import Path
from typing import Any

import pyarrow as pa

from xlsenti.corpus import Batch, Cell, PathLike, Table, added_columns, read_corpus, titled, write_table
from xlsenti.corpus.cells import Column
from xlsenti.corpus.collection import Collection
from xlsenti.corpus.output_folder import is_folder, output_folder, output_names
from xlsenti.corpus.table import Union
from xlsenti.errors import InputError
from xlsenti.running.workers import Judging, judge_corpora
from xlsenti.verdicts import Evidence, Verdicts, as_texts


def write_files(
    judging: Judging,
    collection: Collection,
    output: str | None,
    delimiter: str | None,
    raw_cells: bool,
    settings: Sequence[str],
) -> list[Path]:
    """Classify a collection into one table, or into a folder with an output for each input, and list the files.

    No output replaces an input or one of the files of `settings`. `write_table` describes the other parameters.
    """
    members = collection.members
    inputs: list[PathLike] = [*settings, *(member.found.path for member in members)]
    write = partial(write_verdicts, explain=judging.explain, delimiter=delimiter, raw_cells=raw_cells)
    with closing(judge_corpora(judging, collection.corpora())) as judged:
        if output is not None and is_folder(output, collection.is_many):
            found = [member.found for member in members]
            outputs = {name: each.path for name, each in zip(output_names(found), found, strict=True)}
            with output_folder(Path(output), outputs, inputs) as drafts:
                for (member, parts), draft in zip(groupby(judged, lambda part: part.key), drafts, strict=True):
                    write(((part.batch, part.verdicts) for part in parts), member.corpus.table, draft)
            return [Path(output, name) for name in outputs]
        if collection.is_many:
            union = Union([member.corpus.table for member in members], "file")
            table = union.table
            rows = ((union.aligned(key.corpus.table, batch, key.label), found) for key, batch, _, found in judged)
        else:
            table, rows = members[0].corpus.table, ((part.batch, part.verdicts) for part in judged)
        write(rows, table, output, inputs=inputs)
    return [] if output is None or output == "-" else [Path(output)]


def write_verdicts(
    judged: Iterable[tuple[Batch, Verdicts]],
    table: Table,
    output: PathLike | None,
    *,
    explain: bool = False,
    delimiter: str | None = None,
    raw_cells: bool = False,
    inputs: Iterable[PathLike | None] = (),
) -> None:
    """Write every row of `table` with every column, and add `prediction`, `score` and any further columns.

    The output is checked before the first batch is asked for. `write_table` describes the parameters.
    """
    as_records = str(output).lower().endswith((".jsonl", ".ndjson"))
    with write_table(output, None, like=table, delimiter=delimiter, raw_cells=raw_cells, inputs=inputs) as writer:
        for number, (batch, verdicts) in enumerate(judged):
            added = _verdict_columns(verdicts, explain, as_records)
            if not number:
                writer.write_header([*table.header, *added_columns(table.header, *added)])
            writer.write_columns([*batch.columns, *added.values()])


def frame_texts(frame: Any, text_column: Hashable, title_column: Hashable) -> list[str]:
    """Give the texts of a pandas or polars frame, each after any title. With no `text_column` both are found."""
    if not _is_frame_of("polars", frame) and not _is_frame_of("pandas", frame):
        problem = f"expected a DataFrame of pandas or polars, not a {type(frame).__name__}"
        raise InputError(f"{problem}; collect() a lazy frame, and give a single column to xlsenti.classify")
    if text_column is None:
        return read_corpus(
            frame, labels="ignore", title_column=None if title_column is None else str(title_column)
        ).texts
    header = list(frame.columns)
    for name in (text_column, title_column) if title_column is not None else (text_column,):
        if not isinstance(name, str | int | tuple) or name not in header:
            raise InputError(f"there is no column {str(name)[:40]!r}; give the name of one of {header[:20]}")
    texts = as_texts(frame[text_column])
    if title_column is not None:
        texts = list(map(titled, as_texts(frame[title_column]), texts))
    return texts


def with_verdicts(frame: Any, verdicts: Verdicts, explain: bool) -> Any:
    """Copy a pandas or polars frame, and add the columns that `write_verdicts` does."""
    columns = _verdict_columns(verdicts, explain, as_records=False)
    added = dict(zip(added_columns(list(map(str, frame.columns)), *columns), columns.values(), strict=True))
    if _is_frame_of("polars", frame):
        return frame.with_columns(sys.modules["polars"].Series(name, column) for name, column in added.items())
    return frame.assign(**{name: column.to_pandas().array for name, column in added.items()})


def explanation(evidence: tuple[Evidence, ...]) -> str:
    """Explain a verdict in one line: `iyi [0:3] iyi +0.6, negation-after (değil) ×-0.9 = -0.4751 | ...`."""
    return " | ".join(
        f"{part.text} [{part.start}:{part.end}] {workings(part)} = {part.contribution:+.4f}" for part in evidence
    )


def workings(part: Evidence) -> str:
    """Show the lexicon's entry with its score, then each rule with its cue and factor."""
    rules = (f"{name} ({cue}) ×{factor:g}" if cue else f"{name} ×{factor:g}" for name, factor, cue in part.rules)
    return ", ".join([f"{part.entry.term} {part.entry.score:+.3g}", *rules])


def _verdict_columns(verdicts: Verdicts, explain: bool, as_records: bool) -> dict[str, Column]:
    """Make the added columns, by name. With `as_records` an explanation is nested data and not a line of text."""
    arrays = {"prediction": verdicts.predictions, "score": verdicts.scores, **verdicts.details}
    columns = {
        name: pa.array(array, pa.string() if array.dtype == object else None, from_pandas=True)
        for name, array in arrays.items()
    }
    if explain and as_records:
        columns["explanation"] = [_as_records(verdict.evidence) for verdict in verdicts]
    elif explain:
        lines = (row.prediction and explanation(row.evidence).encode(errors="backslashreplace") for row in verdicts)
        columns["explanation"] = pa.array(lines, pa.string())
    return columns


def _as_records(evidence: tuple[Evidence, ...]) -> Cell:
    return [
        part._asdict() | {"entry": part.entry._asdict(), "rules": [rule._asdict() for rule in part.rules]}
        for part in evidence
    ]


def _is_frame_of(library: str, frame: object) -> bool:
    """Neither library is imported here: whoever has a frame has done that."""
    return isinstance(frame, getattr(sys.modules.get(library), "DataFrame", ()))
