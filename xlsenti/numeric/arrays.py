"""Array types, and small operations on arrays that several modules need."""

from typing import TypeAlias, TypeVar

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

Floats: TypeAlias = NDArray[np.float64]
Singles: TypeAlias = NDArray[np.float32]
Rows: TypeAlias = NDArray[np.intp]
"""The numbers of some rows."""

TINY = 1e-300
"""Keeps a logarithm or a quotient finite, and changes no other."""


def inverse(values: NDArray[np.floating]) -> NDArray[np.floating]:
    """1/x, and 0 for 0."""
    return np.asarray(np.divide(1, values, out=np.zeros_like(values), where=values > 0))


def proportions(masses: Floats) -> Floats:
    """Rows that add up to 1. A row of zeros stays so."""
    return np.asarray(masses * inverse(masses.sum(axis=-1, keepdims=True)))


def spread(sizes: NDArray[np.integer], chosen: NDArray[np.integer]) -> Rows:
    """Where the members of the `chosen` groups stand, among those of all the groups in order."""
    taken = sizes.take(chosen)
    shifts = np.repeat(sizes.cumsum().take(chosen) - taken.cumsum(), taken)
    return np.asarray(shifts + np.arange(len(shifts)))


_Integer = TypeVar("_Integer", bound=np.integer)


def distinct(values: NDArray[_Integer]) -> tuple[NDArray[_Integer], NDArray[np.int32]]:
    """As `np.unique(values, return_inverse=True)`. Hashing first is quicker and smaller where they repeat often."""
    # By buffers, as `pyarrow.array` and `to_numpy` import pandas wherever that is installed.
    buffers = [None, pa.py_buffer(np.ascontiguousarray(values))]
    encoded = pc.dictionary_encode(pa.Array.from_buffers(pa.from_numpy_dtype(values.dtype), len(values), buffers))
    found = np.frombuffer(encoded.dictionary.buffers()[1], values.dtype, len(encoded.dictionary))
    number = np.frombuffer(encoded.indices.buffers()[1], np.int32, len(values))
    order, rank = np.argsort(found), np.empty(len(found), np.int32)
    rank[order] = np.arange(len(found))
    return found[order], rank[number]
