"""One module for each file format, with its reader and, where xlsenti writes the format, its writer."""

from collections.abc import Callable, Sequence
from typing import TypeAlias

from xlsenti.corpus.cells import Cell

WriteRows: TypeAlias = Callable[[Sequence[Sequence[Cell]]], None]
