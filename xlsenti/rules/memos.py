"""Remember a Python function's results, and look up whole arrays of arguments at once."""

from collections.abc import Callable, Sequence
from typing import Any, Generic, TypeVar

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from xlsenti.numeric.arrays import spread
from xlsenti.text.bulk import Memo
from xlsenti.text.tokens import piece_tokens

_Key = TypeVar("_Key")
_TEXT_END = b"\xff"
"""A byte that UTF-8 never holds."""
_ENTRY_BYTES = 100
_SLOT_BITS = 19
_SCATTER = np.uint64(0x9E3779B97F4A7C15)


class Numbering(dict[_Key, int], Generic[_Key]):
    """Numbers its keys from 0, as they come."""

    def __init__(self) -> None:
        self.keys_by_number: list[_Key] = []

    def __missing__(self, key: _Key) -> int:
        number = self[key] = len(self)
        self.keys_by_number.append(key)
        return number


class PieceMemo(dict[bytes, bytes]):
    """Maps the pieces of texts between spaces to their tokens' packed records. After each text comes `end`."""

    def __init__(self, compute: Callable[[str], bytes], end: bytes) -> None:
        self._compute = compute
        self[_TEXT_END] = end
        self._content_bytes = 0

    @property
    def bytes_held(self) -> int:
        return _ENTRY_BYTES * len(self) + self._content_bytes

    def records(self, texts: Sequence[str], dtype: np.dtype[Any]) -> NDArray[np.void]:
        joined = (b" " + _TEXT_END + b" ").join([*(text.encode(errors="surrogatepass") for text in texts), b""])
        pieces, places = _split(joined)
        distinct = list(map(self.get, pieces))
        new = [i for i, records in enumerate(distinct) if records is None]
        # In alphabetical order, neighbours share their stems, which are then still in the processor's cache.
        for i in sorted(new, key=pieces.__getitem__):
            distinct[i] = self[pieces[i]]
        return _gathered(distinct, places, dtype)

    def of_token(self, token: str) -> bytes:
        """A token is remembered as the piece that it would be on its own."""
        piece = token.encode(errors="surrogatepass")
        if (records := self.get(piece)) is None:
            records = self[piece] = self._compute(token)
        return records

    def __missing__(self, piece: bytes) -> bytes:
        text = piece.decode(errors="surrogatepass")
        tokens = piece_tokens(text)
        records = self[piece] = self._compute(text) if tokens == [text] else b"".join(map(self.of_token, tokens))
        self._content_bytes += len(piece) + len(records)
        return records


class NumberMemo(Memo[int, bytes]):
    """Maps positive numbers to one packed record each. The latest are also kept in arrays, by a hash of the number."""

    def __init__(self, compute: Callable[[int], bytes], dtype: np.dtype[Any]) -> None:
        super().__init__(compute)
        self._keys = np.zeros(1 << _SLOT_BITS, np.uint64)
        self._records = np.zeros(1 << _SLOT_BITS, dtype)

    @property
    def bytes_held(self) -> int:
        return (_ENTRY_BYTES + self._records.itemsize) * len(self)

    def records(self, keys: NDArray[np.uint64]) -> NDArray[np.void]:
        slots = (keys * _SCATTER >> np.uint64(64 - _SLOT_BITS)).astype(np.intp)
        records = self._records.take(slots)
        missed = np.flatnonzero(self._keys.take(slots) != keys)
        if len(missed):
            records[missed] = np.frombuffer(b"".join(map(self.__getitem__, keys[missed].tolist())), records.dtype)
            self._keys[slots[missed]] = keys[missed]
            # Where two keys fell in one slot, only the one that stayed may leave its record.
            stayed = missed[self._keys[slots[missed]] == keys[missed]]
            self._records[slots[stayed]] = records[stayed]
        return records


def _split(text: bytes) -> tuple[list[bytes], NDArray[np.int32]]:
    """The distinct pieces between spaces, and which of them stands at each place."""
    # By buffers, as `pyarrow.array` and `to_numpy` import pandas wherever that is installed.
    offsets = pa.py_buffer(np.array([0, len(text)], np.int64))
    whole = pa.Array.from_buffers(pa.large_binary(), 1, [None, offsets, pa.py_buffer(text)])
    encoded = pc.split_pattern(whole, " ").values.dictionary_encode()
    return encoded.dictionary.to_pylist(), np.frombuffer(encoded.indices.buffers()[1], np.int32, len(encoded))


def _gathered(packed: list[Any], chosen: NDArray[np.int32], dtype: np.dtype[Any]) -> NDArray[np.void]:
    """The records of `packed[i]` for each `i` that is chosen, end to end."""
    sizes = np.fromiter(map(len, packed), np.intp, len(packed)) // dtype.itemsize
    records: NDArray[np.void] = np.frombuffer(b"".join(packed), dtype).take(spread(sizes, chosen))
    return records
