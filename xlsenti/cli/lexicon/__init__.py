"""xlsenti lexicon."""

import click

from xlsenti.cli import LazyGroup
from xlsenti.lexicon import Lexicon

command = LazyGroup(
    {name: f"lexicon.{name}" for name in ("compile", "translate", "lookup")},
    name="lexicon",
    help="Make, translate and inspect sentiment lexicons.",
)


def report_written(lexicon: Lexicon, path: str) -> None:
    positive, negative = (sum(sign * entry.score > 0 for entry in lexicon.entries) for sign in (1, -1))
    click.echo(f"{path}: {len(lexicon):,} terms, {positive:,} positive and {negative:,} negative", err=True)
