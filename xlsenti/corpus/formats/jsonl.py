"""JSON Lines: an object or a string on each line. One JSON array of them is read as well."""

import json
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import IO, Any

from xlsenti.corpus import limits
from xlsenti.corpus.cells import Cell, Record, cell_text
from xlsenti.corpus.formats import WriteRows
from xlsenti.corpus.source import Source
from xlsenti.corpus.table import Table
from xlsenti.errors import InputError

_TOO_DEEP = f"the JSON is nested more than {limits.JSON_DEPTH} deep; flatten it"


def read(source: Source) -> Table:
    """A column for each key that any row has, which takes a pass over the file."""
    keys: dict[str, Any] = {}
    for _, item in _objects(source):
        keys.update(dict.fromkeys(item))
        if len(keys) > limits.COLUMNS:
            break

    def records() -> Iterator[Record]:
        return ((number, list(map(item.get, keys))) for number, item in _objects(source))

    return Table(source.path, tuple(keys), records)


def _objects(source: Source) -> Iterator[tuple[int, dict[str, Any]]]:
    if not source.start.lstrip().startswith("["):
        items = ((n, _parse(line, source, n)) for n, line in enumerate(source.lines(), 1) if line.strip())
    elif source.file.stat().st_size <= limits.JSON_ARRAY_BYTES:
        items = (pair for pair in enumerate(_parse("".join(source.lines()), source, 1), 1))
    else:
        raise InputError(
            f"the JSON array is over {limits.JSON_ARRAY_BYTES:,} bytes; save it as JSON Lines", source.path
        )
    for number, item in items:
        if not isinstance(item, dict | str):
            raise InputError('the row is not an object; write it like {"text": "..."}', source.path, number)
        yield number, item if isinstance(item, dict) else {"text": item}


def _parse(text: str, source: Source, first_line: int) -> Any:
    try:
        value = json.loads(text.rstrip())
    except RecursionError:
        raise InputError(_TOO_DEEP, source.path, first_line) from None
    except ValueError as error:
        problem = f"this is not valid JSON ({getattr(error, 'msg', error)}); write one whole object on each line"
        raise InputError(problem, source.path, first_line + getattr(error, "lineno", 1) - 1) from error
    if text.count("[") + text.count("{") > limits.JSON_DEPTH and _depth(value) > limits.JSON_DEPTH:
        raise InputError(_TOO_DEEP, source.path, first_line)
    return value


def _depth(value: Any) -> int:
    depth, level = 0, [value]
    while level := [item.values() if isinstance(item, dict) else item for item in level if type(item) in (dict, list)]:
        depth, level = depth + 1, [child for item in level for child in item]
    return depth


@contextmanager
def writer(stream: IO[bytes], header: Sequence[str]) -> Iterator[WriteRows]:
    """Write UTF-8. NaN becomes null, and what JSON has no type for becomes text."""
    encode = json.JSONEncoder(ensure_ascii=False, default=cell_text).encode

    def write(rows: Sequence[Sequence[Cell]]) -> None:
        items = ({key: cell if cell == cell else None for key, cell in zip(header, row, strict=True)} for row in rows)
        stream.write("".join(encode(item) + "\n" for item in items).encode(errors="backslashreplace"))

    yield write
