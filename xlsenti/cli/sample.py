"""xlsenti sample."""

import logging
from typing import Any

import click
from tqdm import tqdm

from xlsenti.analysis.sampling import Sampling, make_sheet
from xlsenti.cli import options
from xlsenti.cli.engine_options import ProgressBar, print_estimate, service_options
from xlsenti.corpus import ReadOptions
from xlsenti.learning.chat_labelling import ChatLabeller
from xlsenti.running.choice import Choice
from xlsenti.translation import Estimate

log = logging.getLogger(__name__)

_chat_options = options.bundle(
    "chat",
    dict,
    click.Option(
        ["--engine"], type=click.Choice(["openai"]), help="Send the texts to a chat model, to fill the sheet."
    ),
    *service_options(),
    click.Option(["--no-cache", "cache"], flag_value=False, default=True, help="Neither read nor write cached labels."),
)


@click.command(epilog="Example: xlsenti sample reviews.csv -n 200 -o sheet.xlsx")
@click.argument("file")
@click.option("-n", type=click.IntRange(1), default=200, metavar="N", help="How many rows to draw. [default: 200]")
@click.option("--exclude", metavar="SHEET", multiple=True, help="Leave out the rows of an earlier sheet. Repeatable.")
@options.table_options
@options.text_options
@options.classifier_options
@_chat_options
@options.seed_option
def command(
    file: str,
    n: int,
    exclude: tuple[str, ...],
    writing: options.Writing,
    reading: ReadOptions,
    choice: Choice,
    chat: dict[str, Any],
    seed: int,
) -> None:
    """Write a sheet of the rows most worth labelling, for you or a chat model to fill.

    It is a random sample with known chances. Give the filled sheet to propagate or summarize with --labels.
    """
    engine, dry_run, labelled = chat.pop("engine"), chat.pop("dry_run"), ProgressBar("labelling")
    labeller = ChatLabeller.chosen(engine, chat | {"progress": labelled.show})
    try:
        with tqdm(unit=" rows", disable=None, delay=2, leave=False) as read:
            sampling = Sampling(n, exclude, seed, writing.delimiter, writing.raw_cells, dry_run, read.update)
            sheet = make_sheet(file, writing.output or "-", choice, reading, sampling, labeller)
    finally:
        labelled.close()
    if isinstance(sheet, Estimate):
        print_estimate(sheet, chat["max_chars"])
    elif writing.output:
        step = "check its label column" if labeller else "fill its label column"
        log.info("wrote %d rows to %s; %s, then give it to propagate with --labels", len(sheet), writing.output, step)
