"""Showing results as a person reads them on a terminal, or else writing them to a file or pipe."""

import logging
import re
import shutil
import sys
import textwrap
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

import click

from xlsenti.cli.options import Writing
from xlsenti.corpus import Batch, Corpus
from xlsenti.running.outputs import workings, write_verdicts
from xlsenti.verdicts import NEGATIVE, POSITIVE, Verdict, Verdicts

_FILES_SHOWN = 3
_COLOURS = {POSITIVE: "green", NEGATIVE: "red"}
_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028\u2029]")


def printable(text: str) -> str:
    """Replace line breaks and control characters by spaces, so that a terminal obeys none."""
    return _CONTROL.sub(" ", text)


def print_table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Align a few rows under a header."""
    lines = [list(header), *([printable(str(cell)) for cell in row] for row in rows)]
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    for line in lines:
        click.echo("  ".join(cell.ljust(width) for cell, width in zip(line, widths, strict=True)).rstrip())


def is_for_terminal(writing: Writing) -> bool:
    """Tell whether the output is for a person to read."""
    return writing.output is None and writing.delimiter is None and sys.stdout.isatty()


def output_verdicts(
    judged: Iterable[tuple[Batch, Sequence[Verdict]]],
    corpus: Corpus,
    writing: Writing,
    inputs: tuple[str | None, ...],
    explain: bool = False,
) -> None:
    """Show a corpus's verdicts on the terminal, or write them with its rows, but not over `inputs`."""
    if is_for_terminal(writing):
        rows = (row for batch, verdicts in judged for row in zip(corpus.texts(batch), verdicts, strict=True))
        print_verdicts(rows, explain)
    else:
        write_verdicts(
            ((batch, Verdicts.of(verdicts)) for batch, verdicts in judged),
            corpus.table,
            writing.output,
            explain=explain,
            delimiter=writing.delimiter,
            raw_cells=writing.raw_cells,
            inputs=inputs,
        )


def print_verdicts(judged: Iterable[tuple[str, Verdict]], explain: bool) -> None:
    """Print a line for each text; with `explain`, the whole text with its evidence marked and listed."""
    width = 0
    for text, verdict in judged:
        if not width:
            header = f"{'prediction':<10} {'score':>8}  {_details(verdict.details)}"
            width = max(shutil.get_terminal_size().columns - len(header), 20)
            click.secho(f"{header}text", bold=True)
        text, (prediction, score, evidence) = printable(text), verdict
        shown = _marked(text, verdict) if explain else _shortened(text, width)
        label = click.style(f"{prediction or '':<10}", fg=_COLOURS.get(prediction or ""))
        click.echo(
            f"{label} {'' if score is None else f'{score:+.4f}':>8}  {_details(verdict.details.values())}{shown}"
        )
        for part in evidence:
            amount = click.style(f"{part.contribution:+.4f}", fg=_colour(part.contribution))
            line = f"{part.text} [{part.start}:{part.end}]  {workings(part)}"
            click.echo(f"{'':<12}{amount}  {printable(line)}")


@contextmanager
def repeats_counted() -> Iterator[None]:
    """Show each note once. One that holds for many files is shown for the first few, and counted for the rest."""
    files_of: defaultdict[str, set[object]] = defaultdict(set)

    def is_news(record: logging.LogRecord) -> bool:
        file = record.args[0] if isinstance(record.args, tuple) and record.args else None
        file = file if isinstance(file, Path) else None
        files = files_of[record.getMessage().removeprefix(f"{file}: ")]
        is_new = file not in files
        files.add(file)
        return is_new and (len(files) <= _FILES_SHOWN or record.levelno > logging.INFO)

    handlers = logging.getLogger("xlsenti").handlers
    for handler in handlers:
        handler.addFilter(is_news)
    try:
        yield
    finally:
        for handler in handlers:
            handler.removeFilter(is_news)
    for note, files in files_of.items():
        if len(files) > _FILES_SHOWN:
            click.echo(f"{len(files):,} files in all: {note}", err=True)


def _details(cells: Iterable[object]) -> str:
    return "".join(f"{cell:<11.2f}" if isinstance(cell, float) else f"{cell or '':<11}" for cell in cells)


def _shortened(text: str, width: int) -> str:
    return text if len(text) <= width else textwrap.shorten(text[: 2 * width], width, placeholder=" …")


def _marked(text: str, verdict: Verdict) -> str:
    pieces, done = [], 0
    for part in sorted(verdict.evidence, key=lambda part: part.start):
        start = max(part.start, done)
        pieces += [text[done:start], click.style(text[start : part.end], fg=_colour(part.contribution), underline=True)]
        done = max(done, part.end)
    return "".join(pieces) + text[done:]


def _colour(contribution: float) -> str:
    return _COLOURS[POSITIVE if contribution > 0 else NEGATIVE]
