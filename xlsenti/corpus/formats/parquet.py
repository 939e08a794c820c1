"""Parquet, through pyarrow."""

import tempfile
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from functools import reduce
from typing import IO, Any

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from xlsenti.corpus import limits
from xlsenti.corpus.cells import Column, cell_text, column_cells
from xlsenti.corpus.formats import WriteColumns, nest
from xlsenti.corpus.source import Source
from xlsenti.corpus.table import BATCH_SIZE, Batch, Table
from xlsenti.errors import InputError

_ERRORS = (pa.ArrowException, OverflowError, TypeError, ValueError)
_BATCH_ROWS = 32  # a file of a few kilobytes can repeat the longest text allowed in every row


def read(source: Source) -> Table:
    """Read the columns as Arrow arrays. The fields of a struct are columns such as `review.text`."""

    def batches() -> Iterator[Batch]:
        with _opened(source) as file:
            parts, size, done = [], 0, 0
            for part in file.iter_batches(batch_size=_BATCH_ROWS, use_threads=False):
                parts.append(part)
                size += part.get_total_buffer_size()
                done += len(part)
                if size > BATCH_SIZE or done == file.metadata.num_rows:
                    rows = pa.Table.from_batches(parts)
                    columns = [cells for column in rows.columns for cells in _leaves(column.combine_chunks())]
                    yield Batch(columns, list(range(done - len(rows) + 1, done + 1)))
                    parts, size = [], 0

    with _opened(source) as file:
        schema, groups = file.schema_arrow, map(file.metadata.row_group, range(file.num_row_groups))
        is_bomb = any(_is_bomb(group.column(column)) for group in groups for column in range(group.num_columns))
    if is_bomb:
        problem = f"a column unpacks to over {limits.UNPACKED_BYTES:,} bytes, {limits.PARQUET_PACKING} times its size"
        raise InputError(f"{problem} or more; export it in smaller row groups", source.path)
    paths = [keys for field in schema for keys in _keys(field)]
    nesting = {".".join(keys): keys for keys in paths if len(keys) > 1}
    return Table(source.path, tuple(map(".".join, paths)), batches, schema=schema, nesting=nesting, has_types=True)


def _keys(field: Any) -> list[tuple[str, ...]]:
    if not pa.types.is_struct(field.type):
        return [(field.name,)]
    return [(field.name, *keys) for child in field.type for keys in _keys(child)]


def _leaves(column: Column) -> list[Column]:
    return (
        [leaf for child in column.flatten() for leaf in _leaves(child)] if pa.types.is_struct(column.type) else [column]
    )


def _is_bomb(chunk: Any) -> bool:
    """A page is unpacked whole. The file's index gives only the size of all a column's pages in a row group."""
    most = max(limits.UNPACKED_BYTES, limits.PARQUET_PACKING * chunk.total_compressed_size)
    return bool(chunk.total_uncompressed_size > most)


@contextmanager
def _opened(source: Source) -> Iterator[Any]:
    try:
        with pq.ParquetFile(source.file, buffer_size=1 << 20, pre_buffer=False) as file:
            yield file
    except (OSError, MemoryError, *_ERRORS) as error:
        reason = "its rows do not fit in memory" if isinstance(error, MemoryError) else str(error).partition("\n")[0]
        raise InputError(f"cannot read it as Parquet ({reason}); export it again", source.path) from error


@contextmanager
def writer(
    stream: IO[bytes], header: Sequence[str], schema: Any, nesting: Mapping[str, tuple[str, ...]]
) -> Iterator[WriteColumns]:
    """Write Parquet. Columns in `schema` keep their types; the others get one that fits all their cells, or are text.

    That is known only after the last row, so the batches wait in a temporary file.
    """
    given = {
        ".".join(keys): leaf.type
        for field in schema or ()
        for keys, leaf in zip(_keys(field), _leaves(pa.nulls(0, field.type)), strict=True)
    }
    types = [given.get(name, pa.null()) for name in header]
    count = 0

    def write(columns: Sequence[Column]) -> None:
        nonlocal count
        arrays = [_array(cells, given.get(name)) for name, cells in zip(header, columns, strict=True)]
        types[:] = [_common_type(known, array.type) for known, array in zip(types, arrays, strict=True)]
        batch = pa.record_batch(arrays, names=header)
        with pa.ipc.new_stream(waiting, batch.schema) as part:
            part.write(batch)
        count += 1

    def as_table(columns: Sequence[Column]) -> Any:
        tree = nest(header, map(_array, columns, types), nesting)
        return pa.table({name: _struct(branch) for name, branch in tree.items()}, metadata=schema and schema.metadata)

    with tempfile.TemporaryFile() as waiting:
        yield write
        waiting.seek(0)
        with pq.ParquetWriter(stream, as_table([pa.nulls(0, kind) for kind in types]).schema) as file:
            for _ in range(count):
                file.write(as_table([cells.combine_chunks() for cells in pa.ipc.open_stream(waiting).read_all()]))


def _struct(branch: Any) -> Column:
    """Join nested columns into a struct, which is null where they all are."""
    if not isinstance(branch, dict):
        return branch
    fields = list(map(_struct, branch.values()))
    return pa.StructArray.from_arrays(fields, list(branch), mask=reduce(pc.and_, map(pc.is_null, fields)))


def _array(column: Column, kind: Any) -> Column:
    """Convert a column to the Arrow type `kind`, or to any for None, or else to text."""
    if not isinstance(column, list) and (kind is None or kind == column.type):
        return column
    cells = column_cells(column)
    with suppress(*_ERRORS):
        return pa.array(cells, kind)
    texts = [None if cell is None else cell_text(cell).encode(errors="backslashreplace") for cell in cells]
    return pa.array(texts, pa.string())


def _common_type(first: Any, second: Any) -> Any:
    with suppress(*_ERRORS):
        schemas = [pa.schema([("cell", first)]), pa.schema([("cell", second)])]
        return pa.unify_schemas(schemas, promote_options="permissive").types[0]
    return pa.string()
