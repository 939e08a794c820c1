"""What every classifier takes and gives."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import repeat
from typing import Any, NamedTuple, Protocol, overload

import numpy as np
from numpy.typing import NDArray

from xlsenti.corpus import cell_text
from xlsenti.errors import InputError
from xlsenti.lexicon import Entry
from xlsenti.text import Language
from xlsenti.values import listed

POSITIVE, NEGATIVE, NEUTRAL = "positive", "negative", "neutral"
CLASSES = (NEGATIVE, NEUTRAL, POSITIVE)
DECIMALS = 4


class AppliedRule(NamedTuple):
    name: str
    factor: float
    cue: str = ""
    """The words that set it off, as typed."""


class Evidence(NamedTuple):
    """A word or phrase that counted: `text[start:end]`."""

    text: str
    start: int
    end: int
    entry: Entry
    rules: tuple[AppliedRule, ...]
    contribution: float
    """Its part of the verdict's score."""


class Verdict(NamedTuple):
    """A text's class, and its score from -1 to 1. Both are None for an empty text."""

    prediction: str | None
    score: float | None
    evidence: tuple[Evidence, ...] = ()
    """Filled only on request. The contributions add up to the score."""

    @property
    def details(self) -> Mapping[str, Any]:
        """Further results by name, where they were asked for. They are no fields, so a verdict unpacks into three."""
        return getattr(self, "__dict__", {})

    @property
    def praise(self) -> float | None:
        """With `detail`, how much the text praises, from 0 to 1."""
        return self.details.get("praise")

    @property
    def complaint(self) -> float | None:
        """With `detail`, how much the text complains, from 0 to 1."""
        return self.details.get("complaint")

    @property
    def kind(self) -> str | None:
        """With `detail`, "opinion", "mixed", "request" or "none"."""
        return self.details.get("kind")


class _DetailedVerdict(Verdict):
    """A verdict with attributes beside its fields."""

    @classmethod
    def of(cls, row: Iterable[Any], details: Iterable[tuple[str, Any]]) -> Verdict:
        verdict = cls(*row)
        vars(verdict).update(details)
        return verdict

    def __repr__(self) -> str:
        return f"Verdict({', '.join(f'{name}={value!r}' for name, value in (self._asdict() | vars(self)).items())})"


def class_of(score: float) -> str:
    return POSITIVE if score > 0 else NEGATIVE if score < 0 else NEUTRAL


def class_numbers(names: Iterable[str | None], classes: Sequence[str] = CLASSES) -> NDArray[np.int8]:
    """Give each name's position in `classes`, or -1 for any other name and for None."""
    numbers: dict[str | None, int] = {name: number for number, name in enumerate(classes)}
    return np.fromiter(map(numbers.get, names, repeat(-1)), np.int8)


@dataclass(frozen=True, eq=False)
class Verdicts(Sequence[Verdict]):
    """The verdicts on some texts, as arrays. Indexing or iterating gives `Verdict` records."""

    predictions: NDArray[np.object_]
    """Each text's class, or None for an empty text."""
    scores: NDArray[np.float64]
    """Each text's score from -1 to 1, or NaN for an empty text."""
    evidence: Sequence[tuple[Evidence, ...]] | None = None
    """Each text's evidence, where an explanation was asked for."""
    details: Mapping[str, NDArray[Any]] = field(default_factory=dict)
    """Further output columns by name, in which None or NaN is an empty cell."""

    @classmethod
    def of(cls, verdicts: Iterable[Verdict]) -> "Verdicts":
        """Gather the predictions and scores of `Verdict` records into arrays."""
        if isinstance(verdicts, Verdicts):
            return verdicts
        rows = list(verdicts)
        return cls(np.array([row.prediction for row in rows], object), np.array([row.score for row in rows], float))

    @classmethod
    def concatenate(cls, parts: Sequence["Verdicts"]) -> "Verdicts":
        """The verdicts of one or more batches, in order."""
        return cls(
            np.concatenate([part.predictions for part in parts]),
            np.concatenate([part.scores for part in parts]),
            None if parts[0].evidence is None else [row for part in parts for row in part.evidence or ()],
            {name: np.concatenate([part.details[name] for part in parts]) for name in parts[0].details},
        )

    def take(self, rows: NDArray[np.intp]) -> "Verdicts":
        """Select the predictions and scores of some rows."""
        return Verdicts(self.predictions[rows], self.scores[rows])

    def __len__(self) -> int:
        return len(self.scores)

    def __iter__(self) -> Iterator[Verdict]:
        rows = zip(self.predictions.tolist(), _cells(self.scores), self.evidence or repeat(()), strict=False)
        if self.details:
            details = zip(*map(_cells, self.details.values()), strict=True)
            return map(_DetailedVerdict.of, rows, map(zip, repeat(self.details), details))
        return map(tuple.__new__, repeat(Verdict), rows)

    @overload
    def __getitem__(self, rows: int) -> Verdict: ...
    @overload
    def __getitem__(self, rows: slice) -> "Verdicts": ...
    def __getitem__(self, rows: int | slice) -> "Verdict | Verdicts":
        if not isinstance(rows, slice):
            row = range(len(self))[rows]
            return next(iter(self[row : row + 1]))
        details = {name: column[rows] for name, column in self.details.items()}
        return Verdicts(self.predictions[rows], self.scores[rows], self.evidence and self.evidence[rows], details)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Sequence) and list(self) == list(other)


def _cells(column: NDArray[Any]) -> list[Any]:
    """A column as a list, with None for NaN."""
    cells: list[Any] = np.where(column != column, np.array(None), column).tolist()
    return cells


class Classifier(Protocol):
    """Judges each text on its own."""

    @property
    def language(self) -> Language: ...

    def judge(
        self, texts: Iterable[object], *, binary: bool = False, explain: bool = False, detail: bool = False
    ) -> Verdicts:
        """With `binary` the answer is never neutral, and a tie is positive.

        `explain` adds the evidence, and `detail` the columns `praise`, `complaint` and `kind`.
        """


def as_texts(texts: Iterable[object]) -> list[str]:
    """A list, array or data frame column as strings. Missing values are empty."""
    values = listed(texts)
    return (
        values
        if set(map(type, values)) <= {str}
        else [text if type(text) is str else _as_text(text) for text in values]
    )


def _as_text(value: object) -> str:
    if isinstance(value, list | tuple | dict) or getattr(value, "shape", ()) != ():
        raise InputError(f"expected a text, not a {type(value).__name__}; pass whole texts, not tokens or rows")
    return cell_text(value)


def shares(parts: list[float], score: float) -> list[float]:
    """Round the parts of a score so that they still add up to it."""
    rounded = [round(part, DECIMALS) for part in parts]
    if rounded:
        largest = max(range(len(rounded)), key=lambda i: abs(rounded[i]))
        rounded[largest] = round(rounded[largest] + score - sum(rounded), DECIMALS)
    return rounded
