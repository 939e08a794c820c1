"""The cache of an encoder's vectors. This module imports without the `neural` extra."""

from pathlib import Path

import numpy as np

from xlsenti.store import Store

STORED_TYPE = "<f2"  # far finer than the error of int8


class VectorCache(Store):
    """One encoder's vectors, as the bytes of `STORED_TYPE` numbers."""

    def __init__(self, file: Path | None, dimensions: int) -> None:
        super().__init__(file, "vector", lambda value: len(value) == dimensions * np.dtype(STORED_TYPE).itemsize)
