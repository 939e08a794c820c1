"""Classify the rows of a file, a batch at a time."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path

from xlsenti.classifiers.verdict import Classifier, Evidence, Verdict
from xlsenti.classifiers.workers import judge_batches
from xlsenti.corpus import Batch, Cell, Corpus, added_columns, write_table


def judge_corpus(
    classifier: Classifier, corpus: Corpus, *, binary: bool = False, explain: bool = False, workers: int = 1
) -> Iterator[tuple[Batch, list[Verdict]]]:
    batches = ((batch, corpus.texts(batch)) for batch in corpus.table.batches(1000 if explain else 10_000))
    # An encoder uses every core by itself, and its threads would be lost in a forked worker.
    workers = 1 if getattr(classifier, "has_encoder", False) else workers
    return judge_batches(partial(classifier.judge, binary=binary, explain=explain), batches, workers)


def write_verdicts(
    judged: Iterator[tuple[Batch, list[Verdict]]],
    corpus: Corpus,
    output: str | Path | None,
    *,
    explain: bool = False,
    delimiter: str | None = None,
    raw_cells: bool = False,
    inputs: tuple[str | Path | None, ...] = (),
) -> None:
    """Write every row with every column, and add `prediction`, `score` and with `explain` an `explanation`."""
    table = corpus.table
    header = [*table.header, *added_columns(table.header, "prediction", "score", *["explanation"] * explain)]
    as_cell = _as_records if str(output).lower().endswith(".jsonl") else explanation
    with write_table(output, header, like=table, delimiter=delimiter, raw_cells=raw_cells, inputs=inputs) as writer:
        for batch, verdicts in judged:
            for row, (prediction, score, evidence) in zip(batch.rows, verdicts, strict=True):
                row += (prediction, score, as_cell(evidence)) if explain else (prediction, score)
            writer.write(batch.rows)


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
