"""Hash tables and Bloom filters that look up a whole array of 64-bit keys at once."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from xlsenti.text.arrays import MISSING, Bools, Ints, Keys, Ragged, count_before

GOLDEN = np.uint64(0x9E3779B97F4A7C15)
"""2^64 over the golden ratio, a multiplier that scatters bits well."""


@dataclass(frozen=True, eq=False, repr=False)
class KeyTable:
    """Finds the rows that have given 64-bit keys. Several rows may share a key."""

    hashes: Keys
    """The distinct keys' hashes in ascending order, and then the largest number there is."""
    rows: Ragged
    """The rows that have each of those keys."""
    buckets: NDArray[np.int32]
    """For each value of a hash's top bits, where in `hashes` such hashes begin."""

    @classmethod
    def of(cls, keys: NDArray[Any]) -> Self:
        hashes = keys.astype(np.uint64) * GOLDEN
        order = hashes.argsort(kind="stable")
        hashes = np.append(hashes[order], ~np.uint64(0))
        firsts = np.append(0, (hashes[1:] != hashes[:-1]).nonzero()[0] + 1)
        bits = min(len(firsts).bit_length() + 2, max(len(firsts).bit_length(), 18))
        sizes = np.bincount(_top_bits(hashes[firsts[:-1]], 1 << bits), minlength=1 << bits)
        rows = Ragged(order.astype(np.int32), np.append(firsts, len(keys)).astype(np.int32))
        return cls(hashes[firsts], rows, count_before(sizes[:-1]).astype(np.int32))

    def find(self, keys: NDArray[Any]) -> Ints:
        """The first row with each key, or MISSING."""
        found, places = self._places(keys)
        rows = np.full(len(keys), MISSING)
        rows[found] = self.rows.values.take(self.rows.offsets.take(places).astype(np.intp))
        return rows

    def find_all(self, keys: NDArray[Any]) -> tuple[Ints, Ints]:
        """Each pair of a key, by its place in `keys`, and a row that has it."""
        found, places = self._places(keys)
        key, member = self.rows.members(places)
        return found.take(key), self.rows.values.take(member).astype(np.intp)

    def _places(self, keys: NDArray[Any]) -> tuple[Ints, Ints]:
        hashes = keys.view(np.uint64) * GOLDEN
        places = self.buckets.take(_top_bits(hashes, len(self.buckets))).astype(np.intp)
        nearest = self.hashes.take(places)
        crowded = (nearest < hashes).nonzero()[0]
        while len(crowded):
            places[crowded] = onward = places.take(crowded) + 1
            nearest[crowded] = reached = self.hashes.take(onward)
            crowded = crowded.compress(reached < hashes.take(crowded))
        found = (nearest == hashes).nonzero()[0]
        return found, places.take(found)


@dataclass(frozen=True, eq=False, repr=False)
class KeyFilter:
    """A Bloom filter, which tells at one step that most keys are not among some."""

    is_used: NDArray[np.uint8]

    @classmethod
    def of(cls, keys: Keys) -> Self:
        is_used = np.zeros(4 << len(keys).bit_length(), np.uint8)
        is_used[_top_bits(keys * GOLDEN, len(is_used))] = 1
        return cls(is_used)

    def may_hold(self, keys: Keys) -> Bools:
        return self.is_used.take(_top_bits(keys * GOLDEN, len(self.is_used))).view(bool)


def _top_bits(hashes: Keys, size: int) -> Ints:
    """Places in a table whose size is a power of two."""
    return (hashes >> np.uint64(65 - size.bit_length())).view(np.int64)
