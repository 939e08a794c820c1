"""xlsenti reproduce."""

import json
import logging
import textwrap
from functools import cache
from pathlib import Path

import click

from xlsenti.cli import options, terminal
from xlsenti.cli.engine_options import EngineChoice, engine_options
from xlsenti.errors import InputError
from xlsenti.experiments.catalogue import EXPERIMENTS, estimate, for_each, reproduce
from xlsenti.experiments.data import FEWEST_ROWS, DataFolder
from xlsenti.experiments.page import cells, make_folder, save, write_page
from xlsenti.experiments.results import Result
from xlsenti.experiments.setup import Setup

_FOLDER, _FILE = click.Path(file_okay=False, path_type=Path), click.Path(dir_okay=False, path_type=Path)


@click.command(epilog="Example: xlsenti reproduce projection --data data")
@click.argument("names", metavar="[EXPERIMENT]...", nargs=-1, type=click.Choice(list(EXPERIMENTS)))
@click.option("--data", type=click.Path(True, file_okay=False, path_type=Path), metavar="DIR", help="The data sets.")
@click.option("--list", "listing", is_flag=True, help="Name the experiments, and run none.")
@click.option(
    "--use", multiple=True, metavar="NAME=FILE", help="Your own file in place of a data set, as en_books=FILE."
)
@click.option("--seeds", type=click.IntRange(1), default=3, metavar="N", help="How many seeds to run. [default: 3]")
@click.option("--rows", type=click.IntRange(FEWEST_ROWS), metavar="N", help="A small form, on N rows of each corpus.")
@click.option(
    "-o",
    "--output",
    type=_FOLDER,
    default="results",
    metavar="DIR",
    help="For the JSON and the plots. [default: results]",
)
@click.option("--page", type=_FILE, metavar="FILE", help="Write a Markdown page of all that -o holds; needs no --data.")
@options.json_option
@options.seed_option
@engine_options
def command(
    names: tuple[str, ...],
    data: Path | None,
    listing: bool,
    use: tuple[str, ...],
    seeds: int,
    rows: int | None,
    output: Path,
    page: Path | None,
    as_json: bool,
    seed: int,
    engines: EngineChoice,
) -> None:
    """Run the theses' experiments, and compare with their figures.

    With no EXPERIMENT, it runs them all. One whose data is missing is named, and the others still run.
    """
    if listing:
        terminal.print_table(("experiment", "source"), ((name, one.title) for name, one in EXPERIMENTS.items()))
        return
    if data is None:
        if names or page is None:
            raise click.UsageError("give the folder of data sets with --data.")
        write_page(output, page)
        return
    # The library's notes are about one training each, and there are thousands.
    logging.getLogger("xlsenti").setLevel(logging.WARNING)
    given, failed = dict(map(_own_file, use)), dict[str, str]()
    setup = Setup(DataFolder(data, given, rows), range(seed, seed + seeds), engines.names[0], cache(engines.translator))

    def run(name: str, setup: Setup) -> Result:
        click.echo(f"running {name}", err=True)
        save(result := reproduce(name, setup), output)
        if not as_json:
            _print(result)
        return result

    if engines.dry_run:
        engines.report(*for_each(estimate, names or EXPERIMENTS, setup, failed))
    else:
        make_folder(output)
        with engines.running(*map(str, given.values()), str(page or "")):
            results = list(for_each(run, names or EXPERIMENTS, setup, failed))
        if as_json:
            records = {"results": [result.record() for result in results], "not_run": failed}
            click.echo(json.dumps(records, indent=2, ensure_ascii=False))
        if page and results:
            write_page(output, page)
    if failed:
        raise InputError(f"not run, for the reasons above: {', '.join(failed)}")


def _own_file(option: str) -> tuple[str, Path]:
    name, _, file = option.partition("=")
    if not file:
        raise click.UsageError(f"write --use as NAME=FILE, not {option!r}.")
    return name, Path(file)


def _print(result: Result) -> None:
    for table in result.tables:
        header, rows, causes = cells(table)
        click.secho(f"{result.experiment}, {table.title}", bold=True)
        click.echo(textwrap.fill(table.method, 110) + "\n")
        terminal.print_table(header, rows)
        click.echo("".join(f"\n{textwrap.fill(cause, 110)}" for cause in causes) + "\n" * bool(causes))
