"""Results as a person reads them on a terminal."""

import re
import shutil
import textwrap
from collections.abc import Iterable, Sequence

import click

from xlsenti.running.files import workings
from xlsenti.verdicts import NEGATIVE, POSITIVE, Verdict

_COLOURS = {POSITIVE: "green", NEGATIVE: "red"}
_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028\u2029]")


def printable(text: str) -> str:
    """Text on one line, with nothing that a terminal would obey. Its length stays the same."""
    return _CONTROL.sub(" ", text)


def print_table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Align a few rows under a header."""
    lines = [list(header), *([printable(str(cell)) for cell in row] for row in rows)]
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    for line in lines:
        click.echo("  ".join(cell.ljust(width) for cell, width in zip(line, widths, strict=True)).rstrip())


def print_verdicts(judged: Iterable[tuple[str, Verdict]], explain: bool) -> None:
    """A line for each text; with `explain`, the whole text with its evidence marked, and a line for each part."""
    width = max(shutil.get_terminal_size().columns - 21, 20)
    click.secho(f"{'prediction':<10} {'score':>8}  text", bold=True)
    for text, (prediction, score, evidence) in judged:
        text = printable(text)
        shown = _marked(text, Verdict(prediction, score, evidence)) if explain else _shortened(text, width)
        label = click.style(f"{prediction or '':<10}", fg=_COLOURS.get(prediction or ""))
        click.echo(f"{label} {'' if score is None else f'{score:+.4f}':>8}  {shown}")
        for part in evidence:
            amount = click.style(f"{part.contribution:+.4f}", fg=_colour(part.contribution))
            line = f"{part.text} [{part.start}:{part.end}]  {workings(part)}"
            click.echo(f"{'':<12}{amount}  {printable(line)}")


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
