"""One module for each file format, with its reader and, where xlsenti writes the format, its writer."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, NamedTuple, TypeAlias

from xlsenti.corpus.cells import Column

WriteColumns: TypeAlias = Callable[[Sequence[Column]], None]
"""Adds a batch of one or more rows to a file."""


def nest(header: Iterable[str], values: Iterable[Any], nesting: Mapping[str, tuple[str, ...]]) -> dict[str, Any]:
    """Put the values of columns such as `review.text` back under their keys, as `Table.nesting` gives them."""
    tree: dict[str, Any] = {}
    for name, value in zip(header, values, strict=True):
        *parents, key = nesting.get(name, (name,))
        branch = tree
        for parent in parents:
            branch = branch.setdefault(parent, {})
        branch[key] = value
    return tree


class SheetDesign(NamedTuple):
    """What a workbook has besides its cells."""

    text_columns: Sequence[int] = ()
    """The positions of columns that stay text even where they look like numbers or dates."""
    prepare: Callable[[Any, Any], None] | None = None
    """Is given XlsxWriter's workbook and sheet before the first row, to add formats or a chart."""
