"""The --plot option."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import click

from xlsenti.cli.learning_options import check_distinct
from xlsenti.corpus import atomic_output

plot_option = click.option("--plot", metavar="SVG", help="Also draw the result, in this .svg file.")


@contextmanager
def plot_file(plot: str | None, *others: str | None) -> Iterator[Path | None]:
    """The file to write in place of `plot`. `others` are the command's inputs and other outputs."""
    if plot is None:
        yield None
        return
    if not plot.lower().endswith(".svg"):
        raise click.UsageError("give --plot a name that ends in .svg.")
    for other in others:
        check_distinct(plot, other, "--plot")
    with atomic_output(plot, others) as temporary:
        yield temporary
