"""JSON: objects or strings that follow one another, as in JSON Lines, or an array or object of them."""

import json
import logging
import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from itertools import count
from typing import IO, Any, TextIO

from xlsenti.corpus import limits
from xlsenti.corpus.cells import Column, Record, cell_text, column_cells
from xlsenti.corpus.formats import WriteColumns, nest
from xlsenti.corpus.source import Source
from xlsenti.corpus.table import Table, batches_of, quoted
from xlsenti.corpus.vocabulary import COLUMN_NAMES, fold
from xlsenti.errors import InputError

log = logging.getLogger(__name__)

_TOO_DEEP = (
    f"the JSON is nested more than {limits.JSON_DEPTH} deep, or has over {limits.JSON_VALUES:,} values; flatten it"
)
_NOT_ROWS = "its keys hold a table of its own; save one object for each row, as orient='records' does in pandas"
_DECODER = json.JSONDecoder()
_SPACE = re.compile(r"[\s\ufeff]*")


_Keys = tuple[str, ...]
"""The keys that lead to a nested value."""


def read(source: Source, sheet: str | None) -> Table:
    """Make a column of each key that any row has, which takes a pass over the file. Nested keys are joined by dots.

    `sheet` is the key of the array that holds the rows, where an object has several.
    """
    whole = _only_object(source)
    if whole and sheet is None and (frame := _frame_rows(whole)):
        return _table(source, lambda: enumerate(map(_flatten, frame), 1))
    array = None if whole is None else _find_array(source, sheet)
    return _table(source, lambda: _rows(source, array))


def _table(source: Source, read_rows: Callable[[], Iterator[tuple[int, dict[_Keys, Any]]]]) -> Table:
    is_filled: dict[_Keys, bool] = {}
    rows = size = 0
    for _, row in read_rows():
        rows += 1
        for keys, value in row.items():
            if not is_filled.get(keys):
                is_filled[keys] = value is not None
            if isinstance(value, list):
                size += len(str(value))
        if len(is_filled) > limits.COLUMNS:
            break
    if rows == 1 and any(len(keys) > 1 and (keys[0].isdecimal() or keys[-1].isdecimal()) for keys in is_filled):
        raise InputError(_NOT_ROWS, source.path)
    parents = {keys[:depth] for keys in is_filled for depth in range(1, len(keys))}
    columns = [keys for keys, filled in is_filled.items() if filled or keys not in parents]
    # Where a key holds an object in some rows and a value in others, the columns cannot be nested again.
    nesting = {".".join(keys): keys for keys in columns if len(keys) > 1} if parents.isdisjoint(columns) else {}

    def records() -> Iterator[Record]:
        return ((number, list(map(row.get, columns))) for number, row in read_rows())

    header = tuple(map(".".join, columns))
    return Table(source.path, header, lambda: batches_of(records(), size // rows), nesting=nesting, has_types=True)


def _only_object(source: Source) -> dict[str, Any] | None:
    """Give the object that is the whole file. It is empty for an array or a long object, and None for JSON Lines."""
    if not source.start.lstrip().startswith("["):
        with source.text() as stream, suppress(_InvalidError):
            scanner = _Scanner(stream, source)
            return first if isinstance(first := scanner.value(), dict) and not scanner.peek() else None
    return {}


def _frame_rows(whole: dict[str, Any]) -> list[dict[str, Any]]:
    """Give the rows of an object that is keyed by row or by column, as pandas writes it, or nothing if it is not."""
    parts: list[Any] = [dict(enumerate(part)) if isinstance(part, list) else part for part in whole.values()]
    if len(parts) < 2 or not all(isinstance(part, dict) for part in parts):
        return []
    if all(_has_text(part) for part in parts):
        return [{"key": key, **part} for key, part in zip(whole, parts, strict=True)]
    is_table = _has_text(whole) and all(part.keys() == parts[0].keys() for part in parts)
    if not is_table or any(isinstance(cell, dict) for part in parts for cell in part.values()):
        return []
    return [{name: part[row] for name, part in zip(whole, parts, strict=True)} for row in parts[0]]


def _find_array(source: Source, sheet: str | None) -> _Keys | None:
    """Find the keys of the array that holds the rows. None means that each value of the file is a row."""
    if source.start.lstrip().startswith("["):
        return ()
    arrays: dict[_Keys, set[_Keys]] = {}
    others: set[_Keys] = set()
    try:
        with source.text() as stream:
            for keys, number, value in _Scanner(stream, source).walk():
                if not number:
                    others.add(keys)
                elif len(columns := arrays.setdefault(keys, set())) <= limits.COLUMNS:
                    columns.update(_flatten(value) if isinstance(value, dict) else ())
    except _InvalidError:
        if arrays and source.suffix == ".json":
            raise
        return None  # reading it as rows names the line
    if list(arrays)[-1:] == [("data",)] and ("columns",) in arrays:
        raise InputError(_NOT_ROWS, source.path)
    if not arrays and not others:
        raise InputError("the file is empty; give one that has rows", source.path)
    names = {".".join(keys): keys for keys in arrays}
    if sheet is not None and sheet in names:
        return names[sheet]
    found = [keys for keys, columns in arrays.items() if _has_text(columns)]
    may_be_rows = [keys for keys, columns in arrays.items() if columns or _has_text([keys]) or not others]
    if sheet is None and not found and (not may_be_rows or _has_text(others)):
        return None
    if sheet is not None or len(found := found or list(arrays)) > 1:
        raise InputError(f"cannot tell which array holds the rows; give `sheet=` one of {quoted(names)}", source.path)
    log.info("%s: reading the array %r", source.path, ".".join(found[0]))
    return found[0]


def _has_text(names: Iterable[object]) -> bool:
    """Whether a name, or the last of some nested keys, is a usual one for texts."""
    lasts = (name[-1] if isinstance(name, tuple) and name else name for name in names)
    return not set(map(fold, COLUMN_NAMES["text"])).isdisjoint(fold(name) for name in lasts if isinstance(name, str))


def _rows(source: Source, array: _Keys | None) -> Iterator[tuple[int, dict[_Keys, Any]]]:
    with source.text() as stream:
        scanner = _Scanner(stream, source)
        items = scanner.values() if array is None else ((n, v) for keys, n, v in scanner.walk() if n and keys == array)
        for number, item in items:
            if not isinstance(item, dict | str):
                raise InputError('the row is not an object; write it like {"text": "..."}', source.path, number)
            yield number, _flatten(item) if isinstance(item, dict) else {("text",): item}


def _flatten(item: dict[str, Any], parents: _Keys = ()) -> dict[_Keys, Any]:
    flat = {}
    for key, value in item.items():
        if type(value) is dict:
            flat.update(_flatten(value, (*parents, key)) or {(*parents, key): None})
        else:
            flat[*parents, key] = value
    return flat


class _InvalidError(InputError):
    """A file is not valid JSON."""


class _Scanner:
    """Reads a file of any size value by value, through a window that has room for the longest row allowed."""

    def __init__(self, stream: TextIO, source: Source) -> None:
        self._stream, self._path = stream, source.path
        self._window, self._at, self._line, self._item = "", 0, 1, 0

    def peek(self) -> str:
        """Skip spaces and give the next character, or "" at the end."""
        while True:
            self._advance(_SPACE.match(self._window, self._at).end())  # type: ignore[union-attr]
            is_full = len(self._window) - self._at > limits.ROW_CHARACTERS
            if is_full or not (more := self._stream.read(limits.ROW_CHARACTERS // 4)):
                return self._window[self._at : self._at + 1]
            self._window, self._at = self._window[self._at :] + more, 0

    def value(self) -> Any:
        """Parse the next value."""
        self.peek()
        text, start = self._window, self._at
        try:
            value, end = _DECODER.raw_decode(text, start)
        except RecursionError:
            raise InputError(_TOO_DEEP, self._path, self._item or self._line) from None
        except ValueError as error:
            reason = getattr(error, "msg", str(error))
            if len(text) - start > limits.ROW_CHARACTERS:
                reason += f", or the row is longer than {limits.ROW_CHARACTERS:,} characters"
            raise self._invalid(reason) from error
        if text.count("[", start, end) + text.count("{", start, end) > limits.JSON_DEPTH and _is_too_nested(value):
            raise InputError(_TOO_DEEP, self._path, self._item or self._line)
        self._advance(end)
        return value

    def values(self) -> Iterator[tuple[int, Any]]:
        """Parse the values that follow one another, each with its first line's number."""
        while self.peek():
            yield self._line, self.value()

    def walk(self, keys: _Keys = ()) -> Iterator[tuple[_Keys, int, Any]]:
        """Go through nested objects, giving each array's items with their numbers from 1, and other values with 0."""
        if self.peek() == "[":
            for self._item in self._members("[]"):  # noqa: B020
                yield keys, self._item, self.value()
            self._item = 0
        elif self.peek() == "{" and len(keys) < limits.JSON_DEPTH:
            for _ in self._members("{}"):
                key = str(self.value())
                self._expect(":")
                yield from self.walk((*keys, key))
        else:
            yield keys, 0, self.value()
        if not keys and self.peek():
            raise self._invalid("more follows the closing bracket")

    def _members(self, brackets: str) -> Iterator[int]:
        """Stop before each member of an array or object."""
        for number in count(1):
            if number == 1 or self.peek() != brackets[1]:
                self._expect(brackets[0] if number == 1 else ",")
            if self.peek() == brackets[1]:
                return self._expect(brackets[1])
            yield number

    def _expect(self, mark: str) -> None:
        if self.peek() != mark:
            raise self._invalid(f"{mark!r} or a closing bracket is missing")
        self._at += 1

    def _advance(self, end: int) -> None:
        self._line += self._window.count("\n", self._at, end)
        self._at = end

    def _invalid(self, reason: str) -> InputError:
        remedy = "write one whole object on each line, or one array of them"
        return _InvalidError(f"this is not valid JSON ({reason}); {remedy}", self._path, self._item or self._line)


def _is_too_nested(value: Any) -> bool:
    depth, values, level = 0, 0, [value]
    while level := [item.values() if isinstance(item, dict) else item for item in level if type(item) in (dict, list)]:
        depth, values = depth + 1, values + sum(map(len, level))
        if depth > limits.JSON_DEPTH or values > limits.JSON_VALUES:
            return True
        level = [child for item in level for child in item]
    return False


@contextmanager
def writer(stream: IO[bytes], header: Sequence[str], nesting: Mapping[str, _Keys]) -> Iterator[WriteColumns]:
    """Write JSON Lines in UTF-8. NaN becomes null, and what JSON has no type for becomes text."""
    encode = json.JSONEncoder(ensure_ascii=False, default=cell_text).encode

    def write(columns: Sequence[Column]) -> None:
        cells = ([cell if cell == cell else None for cell in column_cells(column)] for column in columns)
        lines = (encode(nest(header, row, nesting)) + "\n" for row in zip(*cells, strict=True))
        stream.write("".join(lines).encode(errors="backslashreplace"))

    yield write
