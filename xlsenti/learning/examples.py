"""Texts to learn from, checked."""

import logging
from collections import Counter
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from xlsenti.errors import InputError
from xlsenti.models.classes import classes_of
from xlsenti.verdicts import as_texts

log = logging.getLogger(__name__)

FEWEST_ROWS = 10
"""Of unlabelled text."""
_FEWEST_OF_A_CLASS = 2


class Examples(NamedTuple):
    """Texts with their classes: `positive`, `negative` and `neutral`, or `1` to `5`. None is unlabelled."""

    texts: Sequence[object]
    labels: Sequence[str | None]

    def rows_of(self, classes: Iterable[str]) -> list[int]:
        """The rows that have a text and one of these classes."""
        texts, wanted = as_texts(self.texts), set(classes)
        if len(texts) != len(self.labels):
            raise InputError(f"there are {len(texts):,} texts but {len(self.labels):,} labels; give one for each")
        return [row for row, label in enumerate(self.labels) if label in wanted and texts[row].strip()]

    def take(self, rows: Sequence[int]) -> "Examples":
        texts, labels = as_texts(self.texts), list(self.labels)
        return Examples([texts[row] for row in rows], [labels[row] for row in rows])

    def learnable(self) -> "Examples":
        """The rows to learn from. It is an error if they do not have two classes."""
        usable = self.take(self.rows_of(classes_of(self.labels)))
        counts = Counter(map(str, usable.labels))
        enough = [name for name, count in counts.items() if count >= _FEWEST_OF_A_CLASS]
        if len(counts) == 1:
            raise InputError(f"every labelled row is {usable.labels[0]}, and learning needs two classes; add another")
        if len(enough) < 2:
            found = ", ".join(f"{counts[name]} {name}" for name in classes_of(counts)) or "none"
            raise InputError(f"too few labelled rows ({found}); give two classes at least {_FEWEST_OF_A_CLASS} each")
        if rare := classes_of(counts.keys() - enough):
            log.warning("leaving out the class %s, which has too few rows", " and ".join(rare))
        return usable.take(usable.rows_of(enough))


def enough_rows(texts: list[str]) -> list[int]:
    """The rows that have a text. It is an error if they are too few."""
    rows = [row for row, text in enumerate(texts) if text.strip()]
    if len(rows) < FEWEST_ROWS:
        raise InputError(f"too few rows to learn from ({len(rows)}); give at least {FEWEST_ROWS}, or use classify")
    return rows
