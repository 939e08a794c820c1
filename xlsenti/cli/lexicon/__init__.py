"""xlsenti lexicon."""

from collections.abc import Callable, Sequence
from pathlib import Path

import click

from xlsenti.cli import LazyGroup
from xlsenti.lexicon import Lexicon, write_lexicon
from xlsenti.lexicon.storage import check_output

_COMMANDS = ("build", "compile", "translate", "filter", "merge", "mine", "evaluate", "lookup")

command = LazyGroup(
    {name: f"lexicon.{name}" for name in _COMMANDS},
    name="lexicon",
    help="Make, translate and inspect sentiment lexicons.",
    epilog="Example: xlsenti lexicon build --to tr -o turkish.tsv",
)


def short_names(paths: Sequence[str]) -> dict[str, str]:
    """The paths by the names to record in a lexicon: without their folders, unless two would be alike."""
    names = {Path(path).name: path for path in paths}
    return names if len(names) == len(set(paths)) else {path: path for path in paths}


def reporting_writer(path: str, inputs: Sequence[str | None]) -> Callable[[Lexicon], None]:
    """Checks the output now, before the work is done, and gives the function that writes it."""
    check_output(path, inputs)

    def write(lexicon: Lexicon) -> None:
        write_lexicon(lexicon, path, inputs)
        positive, negative = (sum(sign * entry.score > 0 for entry in lexicon.entries) for sign in (1, -1))
        click.echo(f"{path}: {len(lexicon):,} terms, {positive:,} positive and {negative:,} negative", err=True)

    return write
