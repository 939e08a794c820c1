"""What a caller gives as a list, which may be a column of pandas, polars, Arrow or NumPy."""

import sys
from collections.abc import Iterable, Mapping
from numbers import Real
from typing import Any

from xlsenti.errors import InputError


def listed(column: Iterable[Any], what: str = "texts") -> list[Any]:
    """Python's own values, with None for each that is missing."""
    shape: tuple[int, ...] = getattr(column, "shape", (0,))
    if isinstance(column, str | bytes | Mapping) or not isinstance(column, Iterable) or not shape:
        raise InputError(f"expected a list of {what}, not a {type(column).__name__}; put a single one in a list")
    if len(shape) > 1:
        if shape[1] != 1:
            raise InputError(f"expected one column of {what}, not {shape[1]}; pass the column itself")
        import numpy as np

        column = np.asarray(column).ravel()
    # A column converts itself far faster than its values do one by one.
    method = next((name for name in ("to_pylist", "to_list", "tolist") if hasattr(column, name)), None)
    values = list(getattr(column, method)() if method else column)
    return values if set(map(type, values)) <= {str} else list(map(_plain, values))


def _plain(value: Any) -> Any:
    if hasattr(value, "as_py"):
        value = value.as_py()
    is_missing = value is getattr(sys.modules.get("pandas"), "NA", None) or (isinstance(value, Real) and value != value)
    return None if is_missing else value
