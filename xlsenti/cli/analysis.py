"""xlsenti topics, summarize and report."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import fields
from functools import reduce
from itertools import zip_longest
from typing import Any, get_args

import click
from tqdm import tqdm

from xlsenti.analysis import rows
from xlsenti.analysis.dates import DateOrder, Period
from xlsenti.analysis.summary import summarize_rows
from xlsenti.cli import options, terminal
from xlsenti.cli.terminal import is_for_terminal, repeats_counted
from xlsenti.corpus import ReadOptions
from xlsenti.running.choice import Choice

log = logging.getLogger(__name__)


def _stacked(*decorators: options.Decorator) -> options.Decorator:
    return lambda command: reduce(lambda done, decorate: decorate(done), reversed(decorators), command)


_group_options = _stacked(
    click.option("--by", metavar="COLUMN", multiple=True, help="Group the rows by this column; may be repeated."),
    click.option("--period", type=click.Choice(get_args(Period)), help="Group the rows by their dates."),
    click.option("--date-column", metavar="NAME", help="The column of dates. [default: found by name or content]"),
    click.option("--date-order", type=click.Choice(get_args(DateOrder)), help="How to read 03/04/2025."),
    click.option(
        "--labels", metavar="SHEET", multiple=True, help="A labelled random sample, which corrects the shares."
    ),
)
_prediction_options = _stacked(
    options.binary_option,
    click.option("--prediction-column", metavar="NAME", help="The column of predictions. [default: the newest]"),
    click.option("--reclassify", is_flag=True, help="Classify the texts even if the file has a prediction column."),
)
_categories_option = click.option(
    "--categories", metavar="TABLE", help="Your own categories, as a table of category and term: delivery,kargo."
)
_workers_option = click.option("--workers", type=click.IntRange(1), help="Cores for a large file. [default: all]")


@contextmanager
def _settings(values: dict[str, Any]) -> Iterator[rows.Settings]:
    """Gather the options, with a progress bar, and show each note once."""
    with repeats_counted(), tqdm(unit=" rows", disable=None, delay=2, leave=False) as bar:
        yield rows.Settings(**values, progress=bar.update)


@click.command(epilog="Example: xlsenti summarize reviews.csv --period month -o shares.xlsx")
@click.argument("file")
@_group_options
@options.classifier_options
@_prediction_options
@options.table_options
@options.labelled_options
@_workers_option
@options.idle_seed_option
def summarize(file: str, choice: Choice, reading: ReadOptions, writing: options.Writing, **values: Any) -> None:
    """Give each class's share with a 95% interval, by any columns and by period."""
    with _settings(values) as settings, rows.open_rows(file, choice, reading, settings) as opened:
        summary = summarize_rows(opened)
    if not is_for_terminal(writing):
        summary.write(writing.output, opened, writing.delimiter, writing.raw_cells)
        return
    table, first = summary.table(), len(summary.groupings) + 1
    lines = []
    for row in zip(*table.to_pydict().values(), strict=True):
        figures = (row[at : at + 3] for at in range(first, first + 3 * len(summary.classes), 3))
        shares = ["" if share is None else f"{share:.1%} ({low:.1%} to {high:.1%})" for share, low, high in figures]
        lines.append([*row[:first], *shares, row[first + 3 * len(shares)]])
    terminal.print_table([*table.column_names[:first], *summary.classes, "no text"], lines)


@click.command(epilog="Example: xlsenti topics reviews.csv -o topics.xlsx")
@click.argument("file")
@_categories_option
@options.classifier_options
@_prediction_options
@options.table_options
@options.text_options
@_workers_option
@options.idle_seed_option
def topics(file: str, choice: Choice, reading: ReadOptions, writing: options.Writing, **values: Any) -> None:
    """List what people complain about and praise, with a row for each mention.

    On a terminal, without -o, it shows the leading topics instead.
    """
    from xlsenti.analysis.topics import find_topics

    with _settings(values) as settings, rows.open_rows(file, choice, reading, settings) as opened:
        found, judged = find_topics(opened)
        if not is_for_terminal(writing):
            found.write(writing.output, opened, writing.delimiter, writing.raw_cells)
            return
    counts = found.count(judged)
    sides = (
        [(found.names[topic], counts[side][topic]) for topic in leading]
        for side, leading in found.rank(judged, 20).items()
    )
    lines = ((*complaint, *praise) for complaint, praise in zip_longest(*sides, fillvalue=("", "")))
    terminal.print_table(("complaint", "rows", "praise", "rows"), lines)


@click.command(epilog="Example: xlsenti report reviews.csv --by product -o report.html")
@click.argument("file")
@click.option("-o", "--output", metavar="OUT", required=True, help="The .html file to write.")
@_group_options
@_categories_option
@click.option("--report-lang", metavar="CODE", default="en", help="The language of the page: en or tr.")
@click.option("--topics", type=click.IntRange(1, 200), default=20, help="How many topics each list shows.")
@click.option("--kind", type=click.Choice(["corpus", "lexicon"]), help="What FILE is. [default: told by its columns]")
@options.classifier_options
@_prediction_options
@options.labelled_options
@click.option("--no-labels", is_flag=True, help="Pass over the file's own labels or stars.")
@_workers_option
@options.seed_option
def report(file: str, output: str, choice: Choice, reading: ReadOptions, **values: Any) -> None:
    """Write one self-contained page about a corpus or a lexicon."""
    from xlsenti.evaluation.report.page import PageOptions, make_report

    page = PageOptions(**{field.name: values.pop(field.name) for field in fields(PageOptions)})
    with _settings(values) as settings:
        make_report(file, output, choice, reading, settings, page)
    log.info("wrote %s", output)
