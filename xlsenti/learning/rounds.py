"""What both kinds of co-training take and give."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from xlsenti.errors import InputError
from xlsenti.learning.examples import Examples, enough_rows
from xlsenti.models import POLAR, Model
from xlsenti.verdicts import as_texts


class Parallel(NamedTuple):
    """The same rows in the source language, which has the labels, and in the target language."""

    source: Sequence[object]
    target: Sequence[object]

    def take(self, rows: Iterable[int]) -> "Parallel":
        source, target = map(as_texts, self)
        if len(source) != len(target):
            raise InputError(f"there are {len(source):,} texts in one language but {len(target):,} in the other")
        rows = list(rows)
        return Parallel([source[row] for row in rows], [target[row] for row in rows])


class ModelPair(NamedTuple):
    """A classifier for each language. That of the target language is the one to keep."""

    source: Model
    target: Model


@dataclass(frozen=True)
class Round:
    """The state after a round. Round 0 has learned from the labelled rows alone."""

    number: int
    changed: int
    """How many unlabelled rows got a label in this round, or another label than before."""
    models: Callable[[], ModelPair]
    positive_share: Callable[[], float]
    """Of the unlabelled rows, corrected for the classifier's errors."""


def usable_rows(
    labelled: Parallel, labels: Sequence[str | None], unlabelled: Parallel
) -> tuple[Parallel, Sequence[str | None], Parallel]:
    """Without empty texts and neutral labels. It is an error if too little is left."""
    examples = Examples(labelled.source, labels)
    rows = examples.rows_of(POLAR)
    kept = examples.take(rows).learnable().labels
    return labelled.take(rows), kept, unlabelled.take(enough_rows(as_texts(unlabelled.target)))
