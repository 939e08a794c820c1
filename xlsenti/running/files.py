"""Classify the rows of files, a batch at a time."""

from collections.abc import Generator, Iterable, Iterator
from contextlib import closing
from functools import partial
from itertools import chain, islice
from operator import length_hint
from pathlib import Path
from typing import Generic, NamedTuple, TypeVar

from xlsenti.corpus import Batch, Cell, Corpus, Table, added_columns, write_table
from xlsenti.running.workers import map_batches
from xlsenti.verdicts import Classifier, Evidence, Verdict, Verdicts

_Mark = TypeVar("_Mark")
_FULL_CHARACTERS = 2_000_000


class Judging(NamedTuple):
    """A classifier, what is asked of it, and where it runs."""

    classifier: Classifier
    binary: bool = False
    explain: bool = False
    workers: int = 1
    scheduler: object = None

    @property
    def batch_rows(self) -> int:
        return 1000 if self.explain or self._has_encoder else 5000

    @property
    def _has_encoder(self) -> bool:
        return getattr(self.classifier, "has_encoder", False)

    def run(self, batches: Iterable[tuple[_Mark, list[str]]]) -> Generator[tuple[_Mark, Verdicts], None, None]:
        judge = partial(self.classifier.judge, binary=self.binary, explain=self.explain)
        # An encoder uses every core by itself.
        return map_batches(judge, batches, 1 if self._has_encoder else self.workers, self.scheduler)


class Judged(NamedTuple, Generic[_Mark]):
    mark: _Mark
    """Says which corpus the rows are from."""
    batch: Batch
    texts: list[str]
    verdicts: list[Verdict]


def judge_corpora(judging: Judging, corpora: Iterable[tuple[_Mark, Corpus]]) -> Generator[Judged[_Mark], None, None]:
    """The rows of one corpus after another. Small ones are judged together, and all by the same workers."""
    pieces = (
        Judged(mark, batch, corpus.texts(batch), [])
        for mark, corpus in corpora
        for batch in corpus.table.batches(judging.batch_rows)
    )
    loads = ((load, [text for piece in load for text in piece.texts]) for load in _loads(pieces, judging.batch_rows))
    with closing(judging.run(loads)) as judged:
        for load, verdicts in judged:
            remaining = iter(verdicts)
            for piece in load:
                yield piece._replace(verdicts=list(islice(remaining, len(piece.texts))))


def _loads(pieces: Iterable[Judged[_Mark]], size: int) -> Iterator[list[Judged[_Mark]]]:
    """Short batches together, until they have `size` rows or are large."""
    load, rows, characters = [], 0, 0
    for piece in pieces:
        load.append(piece)
        rows += len(piece.texts)
        if rows < size:
            characters += sum(length_hint(cell) + 8 for cell in chain.from_iterable(piece.batch.rows))
        if rows >= size or characters > _FULL_CHARACTERS:
            yield load
            load, rows, characters = [], 0, 0
    if load:
        yield load


def write_verdicts(
    judged: Iterable[tuple[Batch, list[Verdict]]],
    table: Table,
    output: str | Path | None,
    *,
    explain: bool = False,
    delimiter: str | None = None,
    raw_cells: bool = False,
    inputs: Iterable[str | Path | None] = (),
) -> None:
    """Write every row with every column, and add `prediction`, `score` and with `explain` an `explanation`."""
    header = [*table.header, *verdict_columns(table.header, explain)]
    as_cell = _as_records if str(output).lower().endswith(".jsonl") else explanation
    with write_table(output, header, like=table, delimiter=delimiter, raw_cells=raw_cells, inputs=inputs) as writer:
        for batch, verdicts in judged:
            for row, (prediction, score, evidence) in zip(batch.rows, verdicts, strict=True):
                row += (prediction, score, as_cell(evidence)) if explain else (prediction, score)
            writer.write(batch.rows)


def verdict_columns(header: Iterable[str], explain: bool) -> list[str]:
    return added_columns(list(header), "prediction", "score", *["explanation"] * explain)


def has_verdicts(header: Iterable[str]) -> bool:
    """Whether a table ends with the columns that `write_verdicts` adds."""
    names = [name.rstrip("0123456789").removesuffix("_") for name in header]
    return names[-2:] == ["prediction", "score"] or names[-3:] == ["prediction", "score", "explanation"]


def explanation(evidence: tuple[Evidence, ...]) -> str:
    """One line: `iyi [0:3] iyi +0.6, negation-after (değil) ×-0.9 = -0.4751 | ...`."""
    return " | ".join(
        f"{part.text} [{part.start}:{part.end}] {workings(part)} = {part.contribution:+.4f}" for part in evidence
    )


def workings(part: Evidence) -> str:
    """The entry with its score, then each rule with its cue and factor."""
    rules = (f"{name} ({cue}) ×{factor:g}" if cue else f"{name} ×{factor:g}" for name, factor, cue in part.rules)
    return ", ".join([f"{part.entry.term} {part.entry.score:+.3g}", *rules])


def _as_records(evidence: tuple[Evidence, ...]) -> Cell:
    return [
        part._asdict() | {"entry": part.entry._asdict(), "rules": [rule._asdict() for rule in part.rules]}
        for part in evidence
    ]
