"""Where a command's verdicts go: to a file, to a pipe, or as a table to a terminal."""

import sys
from collections.abc import Iterator

from xlsenti.cli import terminal
from xlsenti.cli.options import Writing
from xlsenti.corpus import Batch, Corpus
from xlsenti.running.files import write_verdicts
from xlsenti.verdicts import Verdict


def is_for_terminal(writing: Writing) -> bool:
    return writing.output is None and writing.delimiter is None and sys.stdout.isatty()


def output_verdicts(
    judged: Iterator[tuple[Batch, list[Verdict]]],
    corpus: Corpus,
    writing: Writing,
    inputs: tuple[str | None, ...],
    explain: bool = False,
) -> None:
    if is_for_terminal(writing):
        rows = (row for batch, verdicts in judged for row in zip(corpus.texts(batch), verdicts, strict=True))
        terminal.print_verdicts(rows, explain)
    else:
        write_verdicts(
            judged,
            corpus.table,
            writing.output,
            explain=explain,
            delimiter=writing.delimiter,
            raw_cells=writing.raw_cells,
            inputs=inputs,
        )
