"""Many strings or lists held as flat NumPy arrays, which pass to Arrow and its files without a copy."""

from collections.abc import Callable, Iterable, Iterator, Sequence, Sized
from dataclasses import dataclass, fields, is_dataclass
from functools import cache
from itertools import pairwise
from pathlib import Path
from typing import Any, Self, TypeAlias, TypeVar

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from xlsenti.interpreter import lazy

Ints: TypeAlias = NDArray[np.signedinteger[Any]]
Bools: TypeAlias = NDArray[np.bool_]
Keys: TypeAlias = NDArray[np.uint64]
_Value = TypeVar("_Value")

MISSING = -1
_BASE = 0xD6E8FEB86659FD93
_INVERSE = pow(_BASE, -1, 1 << 64)
_MOST_POWERS = (1 << 18) - 1
_STRINGS_AT_ONCE = 16_000
_NO_BYTES = pa.Array.from_buffers(pa.large_binary(), 1, [None, pa.py_buffer(bytes(16)), pa.py_buffer(b"")])[0]
_LISTS, _PARENTS = pa.large_list(pa.null()), pc.get_function("list_parent_indices")


def ranges(starts: Ints, lengths: Ints) -> Ints:
    """`range(start, start + length)` for each start and length, end to end."""
    return _numbered_ranges(starts, lengths)[1]


def _numbered_ranges(starts: Ints, lengths: Ints) -> tuple[Ints, Ints]:
    """For each number of `ranges`, which range it is in; and those numbers."""
    offsets = count_before(lengths)
    owners = _owners(offsets)
    numbers: Ints = (starts - offsets[:-1]).take(owners)
    numbers += np.arange(len(numbers))
    return owners, numbers


def _owners(offsets: Ints) -> Ints:
    """For each place up to the last of some offsets, the list that it is in. `np.repeat` would block other threads."""
    buffers, items = [None, pa.py_buffer(offsets.astype(np.int64, copy=False))], [pa.nulls(offsets[-1])]
    lists = pa.Array.from_buffers(_LISTS, len(offsets) - 1, buffers, children=items)
    return as_numpy(_PARENTS.call([lists]))


def count_before(counts: NDArray[Any]) -> Ints:
    """The running total before each item, and then the total of all."""
    return _running_totals(counts.astype(np.intp, copy=False))  # `cumsum` is ten times as slow when it has to cast


def _running_totals(values: NDArray[Any]) -> NDArray[Any]:
    totals = np.empty(len(values) + 1, values.dtype)
    totals[0] = 0
    np.add.accumulate(values, out=totals[1:])
    return totals


def _powers(base: int, count: int) -> Keys:
    """The first powers of a number, modulo 2^64."""
    if count <= _MOST_POWERS:
        return _power_table(base, 1 << int(count).bit_length())[:count]
    blocks = _powers(pow(base, _MOST_POWERS, 1 << 64), count // _MOST_POWERS + 1)
    return np.ravel(blocks[:, None] * _powers(base, _MOST_POWERS))[:count]


@cache
def _power_table(base: int, count: int) -> Keys:
    return np.append(np.uint64(1), np.full(count, base, np.uint64).cumprod())


def first_in_groups(groups: Ints, count: int, costs: Ints | None = None) -> Ints:
    """For each of `count` groups, the index of its first member, or of its first of least cost. MISSING if empty."""
    ranks = np.arange(len(groups)) if costs is None else np.arange(len(groups)) + (costs.astype(np.int64) << 32)
    best = np.full(count, np.iinfo(np.int64).max)
    np.minimum.at(best, groups, ranks)
    return best.astype(np.int32).astype(np.intp)  # the low 32 bits, which are -1 where nothing was found


def leftmost(start: Ints, end: Ints) -> Bools:
    """Which of some spans, in order of their starts, remain when each hides those that begin inside it."""
    long = (end - start > 1).nonzero()[0]
    reach, free = np.zeros(len(start) + 1, np.intp), 0
    reach[long + 1] = end[long]
    # Only spans that run into one another need to be taken one by one.
    clashes = (start[long[1:]] < np.maximum.accumulate(end[long[:-1]])).nonzero()[0]
    if len(clashes):
        rivals = long[np.union1d(clashes, clashes + 1)]
        for span, first, last in zip(rivals.tolist(), start[rivals].tolist(), end[rivals].tolist(), strict=True):
            if first < free:
                reach[span + 1] = 0
            else:
                free = last
    return np.maximum.accumulate(reach[:-1]) <= start


def numbered(items: Sequence[str]) -> tuple[list[str], Ints]:
    """The distinct items in order of first use, and each item's number among them."""
    distinct = list(dict.fromkeys(items))
    numbers = dict(zip(distinct, range(len(distinct)), strict=True))
    return distinct, np.fromiter(map(numbers.__getitem__, items), np.intp, len(items))


def numbered_keys(keys: Keys) -> tuple[Ints, Ints]:
    """Where each distinct key is first used, and each key's number among those. Hashing is quicker than sorting."""
    numbers = as_numpy(as_arrow(keys).dictionary_encode().indices).astype(np.intp)
    highest = np.maximum.accumulate(np.append(MISSING, numbers))
    return (highest[1:] > highest[:-1]).nonzero()[0], numbers


def lengths_of(items: Sequence[Sized]) -> Ints:
    return np.fromiter(map(len, items), np.intp, len(items))


@dataclass(frozen=True, eq=False, repr=False)
class Ragged:
    """Lists of numbers, end to end: list `i` is `values[offsets[i]:offsets[i + 1]]`."""

    values: NDArray[Any]
    offsets: Ints

    @classmethod
    def from_lengths(cls, values: NDArray[Any], lengths: Ints) -> Self:
        return cls(values, count_before(lengths))

    @classmethod
    def grouped(cls, values: NDArray[Any], owners: Ints, count: int) -> Self:
        """`count` lists, each of the values that have its number in `owners`, in their order."""
        return cls.from_lengths(values[owners.argsort(kind="stable")], np.bincount(owners, minlength=count))

    @classmethod
    def concatenate(cls, parts: Sequence[Self]) -> Self:
        values, lengths = [part.values for part in parts], [part.lengths for part in parts]
        return cls.from_lengths(np.concatenate(values), np.concatenate(lengths))

    def __len__(self) -> int:
        return len(self.offsets) - 1

    @lazy
    def lengths(self) -> Ints:
        return np.subtract(self.offsets[1:], self.offsets[:-1], dtype=np.intp)

    @lazy
    def owners(self) -> Ints:
        """For each value, the list that it is in."""
        return _owners(self.offsets)

    @lazy
    def places(self) -> Ints:
        """For each value, its place in its list."""
        return np.arange(len(self.values)) - self.offsets.astype(np.intp, copy=False).take(self.owners)

    def members(self, rows: Ints) -> tuple[Ints, Ints]:
        """For each member of the lists `rows`, which of `rows` it belongs to, and its index in `values`."""
        return _numbered_ranges(starts := self.offsets.take(rows), self.offsets[1:].take(rows) - starts)

    def take(self, rows: Ints) -> Self:
        return self._from_arrow(self._as_arrow().take(as_arrow(rows)))

    def slices(self, rows: Ints, begin: Ints | int, end: Ints) -> Self:
        """`list[begin:end]` for each of the lists `rows`."""
        return self.from_lengths(self.values.take(ranges(self.offsets.take(rows) + begin, end - begin)), end - begin)

    def __add__(self, other: Self) -> Self:
        """Each list followed by the other's list of the same number. Their values are of one type."""
        return self._from_arrow(pc.binary_join_element_wise(self._as_arrow(), other._as_arrow(), _NO_BYTES))

    def _as_arrow(self) -> pa.Array:
        """Each list as a string of bytes, which Arrow copies faster than NumPy gathers numbers."""
        offsets = np.multiply(self.offsets, self.values.itemsize, dtype=np.int64)
        buffers = [None, pa.py_buffer(offsets), pa.py_buffer(np.ascontiguousarray(self.values))]
        return pa.Array.from_buffers(pa.large_binary(), len(self), buffers)

    def _from_arrow(self, lists: pa.Array) -> Self:
        _, ends, data = lists.buffers()
        offsets = np.frombuffer(ends, np.int64, len(lists) + 1) // self.values.itemsize
        return type(self)(np.frombuffer(data, self.values.dtype, offsets[-1]), offsets)

    def sums(self, values: NDArray[Any]) -> Ints:
        """For each list, the sum of the numbers that stand in the places of its values."""
        totals = count_before(values)[self.offsets]
        return totals[1:] - totals[:-1]


@dataclass(frozen=True, eq=False, repr=False)
class Strings(Ragged):
    """Strings as lists of code points. A key is a 64-bit polynomial hash, so any slice's key costs three steps."""

    @classmethod
    def of(cls, strings: Sequence[str]) -> Self:
        letters = np.frombuffer("".join(strings).encode("utf-32-le", "surrogatepass"), "<u4")
        return cls.from_lengths(letters, lengths_of(strings))

    def in_parts(self) -> Iterator["Strings"]:
        """These strings in at least one part, each small enough for its arrays to fit the processor's cache."""
        for start in range(0, max(len(self), 1), _STRINGS_AT_ONCE):
            offsets = self.offsets[start : start + _STRINGS_AT_ONCE + 1]
            yield Strings(self.values[offsets[0] : offsets[-1]], np.subtract(offsets, offsets[0], dtype=np.intp))

    def joined(self) -> str:
        return str(np.ascontiguousarray(self.values, "<u4").data, "utf-32-le", "surrogatepass")

    def tolist(self) -> list[str]:
        text = self.joined()
        return [text[start:end] for start, end in pairwise(self.offsets.tolist())]

    def letter_values(self, function: Callable[[str], Any], kind: type = bool) -> NDArray[Any]:
        """A function's value for each letter. It is called once for each distinct letter."""
        table = np.zeros(self.values.max(initial=0) + 1, kind)
        table[self.alphabet] = [function(chr(letter)) for letter in self.alphabet.tolist()]
        return table.take(self.values)

    def having(self, letters: Bools) -> Bools:
        """Which strings have any of the letters that are marked."""
        found = np.zeros(len(self), bool)
        found[self.offsets.searchsorted(letters.nonzero()[0], "right") - 1] = True
        return found

    def replaced(self, rows: Ints, others: Self) -> Self:
        """These strings with `others` in the places `rows`."""
        order = np.arange(len(self))
        order[rows] = np.arange(len(others)) + len(self)
        return self.concatenate([self, others]).take(order) if len(rows) else self

    @lazy
    def alphabet(self) -> Ints:
        """The distinct code points."""
        present = np.zeros(self.values.max(initial=0) + 1, bool)
        present[self.values] = True
        return present.nonzero()[0]

    def translate(self, table: "LetterTable") -> Self:
        translated = type(self)(table(self.values), self.offsets)
        vars(translated).update(
            (name, vars(self)[name]) for name in vars(self).keys() & {"lengths", "owners", "places"}
        )
        return translated

    @lazy
    def keys(self) -> Keys:
        hashed = ((*part._hashing, part.offsets) for part in self.in_parts())
        return np.concatenate([np.diff(totals.take(at)) * inverses.take(at[:-1]) for totals, inverses, at in hashed])

    def slice_keys(self, rows: Ints, begin: Ints | int, end: Ints) -> Keys:
        """The key of `string[begin:end]` for each of the strings `rows`."""
        (totals, inverses), starts = self._hashing, self.offsets.take(rows)
        return (totals.take(starts + end) - totals.take(first := starts + begin)) * inverses.take(first)

    def beginning_keys(self) -> Keys:
        """For each letter, the key of its string up to and with it."""
        totals, inverses = self._hashing
        return (totals[1:] - totals.take(self.offsets).take(self.owners)) * inverses.take(self.offsets).take(
            self.owners
        )

    def ending_keys(self) -> Keys:
        """For each letter, the key of the rest of its string."""
        totals, inverses = self._hashing
        return (totals.take(self.offsets[1:]).take(self.owners) - totals[1:]) * inverses[1:]

    @staticmethod
    def extended_keys(keys: Keys, length: int, letters: NDArray[Any]) -> Keys:
        """The keys of strings that have one length, once each has a letter added."""
        return np.asarray(keys + letters * np.uint64(pow(_BASE, length, 1 << 64)), np.uint64)

    def deletion_keys(self) -> tuple[Ints, Keys]:
        """The keys of each string and of what is left of it without each letter but the first, and whose they are."""
        rows, cut = self.owners, self.places + 1
        rest = self.slice_keys(rows, np.minimum(cut + 1, self.lengths[rows]), self.lengths[rows])
        return rows, self.beginning_keys() + _powers(_BASE, cut.max(initial=0) + 1).take(cut) * rest

    def isin(self, strings: Iterable[str]) -> Bools:
        wanted, found = Strings.of(list(strings)), np.zeros(len(self), bool)
        short = (self.lengths <= wanted.lengths.max(initial=MISSING)).nonzero()[0]
        found[short] = np.isin(self.take(short).keys, wanted.keys)
        return found

    @lazy
    def _hashing(self) -> tuple[Keys, Keys]:
        """The key of all the letters before each place, and the factor that moves a key from there to the start."""
        terms = _powers(_BASE, len(self.values)) * self.values.astype(np.uint64)
        return _running_totals(terms), _powers(_INVERSE, len(self.values) + 1)


class LetterTable:
    """Replaces single letters in an array of code points, as `str.translate` does in a string."""

    def __init__(self, letters: Iterable[str], replacements: Iterable[str]) -> None:
        old, new = (np.array([ord(letter) for letter in side], np.uint32) for side in (letters, replacements))
        self._differences = np.zeros(old.max(initial=0) + 2, np.uint32)
        self._differences[old] = new - old

    def __call__(self, letters: NDArray[Any]) -> NDArray[np.uint32]:
        replaced: NDArray[np.uint32] = self._differences.take(letters, mode="clip") + letters
        return replaced


def save_arrays(record: Any, path: Path) -> None:
    """Write a dataclass of arrays, and of such dataclasses, as an Arrow file of one row."""

    def columns(part: Any, prefix: str) -> Iterable[tuple[str, Any]]:
        for field in fields(part):
            value, name = getattr(part, field.name), prefix + field.name
            yield from columns(value, f"{name}.") if is_dataclass(value) else [(name, pa.array([value]))]

    table = pa.table(dict(columns(record, "")))
    path.unlink(missing_ok=True)  # a process that has the old file mapped keeps it
    with pa.ipc.new_file(str(path), table.schema) as writer:
        writer.write_table(table)


def load_arrays(kind: type[_Value], path: Path) -> _Value:
    """Map a file from `save_arrays` into memory, so that only the pages in use are ever read."""
    row = pa.ipc.open_file(pa.memory_map(str(path))).get_batch(0)

    def load(part: Any, name: str) -> Any:
        if not is_dataclass(part):
            return as_numpy(row.column(name[1:]).values)
        return part(*(load(field.type, f"{name}.{field.name}") for field in fields(part)))  # type: ignore[operator]

    record: _Value = load(kind, "")
    return record


def as_arrow(numbers: NDArray[Any]) -> pa.Array:
    """A view of an array of numbers. `pyarrow.array` would import pandas wherever that is installed."""
    buffers = [None, pa.py_buffer(np.ascontiguousarray(numbers))]
    return pa.Array.from_buffers(pa.from_numpy_dtype(numbers.dtype), len(numbers), buffers)


def as_numpy(array: pa.Array) -> NDArray[Any]:
    """A view of an Arrow array of numbers. Its `to_numpy` would import pandas wherever that is installed."""
    return np.from_dlpack(array)
