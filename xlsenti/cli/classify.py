"""xlsenti classify."""

import re
from collections.abc import Iterator
from contextlib import closing, contextmanager
from itertools import groupby
from pathlib import Path

import click

from xlsenti.cli import options, terminal
from xlsenti.cli.classifier_options import ClassifierChoice, classifier_options
from xlsenti.cli.repeats import repeats_counted
from xlsenti.cli.verdicts import is_for_terminal, output_verdicts
from xlsenti.corpus import Corpus, ReadOptions, Table
from xlsenti.corpus.collection import Collection
from xlsenti.errors import InputError
from xlsenti.running.files import Judging, judge_corpora
from xlsenti.running.folders import open_files, write_files
from xlsenti.running.workers import usable_cores

_EXAMPLES = """\b
Examples:
  xlsenti classify --text "Hiç sorun yok" "Beğenmedim" --explain
  xlsenti classify reviews.csv -o labelled.xlsx
  xlsenti classify exports/ -o labelled/
  xlsenti classify "exports/*.csv" -o all.parquet --scheduler tcp://127.0.0.1:8786"""


class _ManyTexts(click.Command):
    """Lets `--text` take all the arguments up to the next option."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        spread: list[str] = []
        for argument in args:
            follows_text = spread[-2:-1] == ["--text"] or (bool(spread) and spread[-1].startswith("--text="))
            is_text = follows_text and not re.fullmatch(r"--?[a-z]\S*", argument)
            spread += ["--text", argument] if is_text else [argument]
        return super().parse_args(ctx, spread)


@click.command(cls=_ManyTexts, epilog=_EXAMPLES)
@click.argument("files", nargs=-1, metavar="[FILE]...")
@click.option("--text", "texts", multiple=True, metavar="TEXT...", help="Texts to classify, in place of a file.")
@classifier_options
@options.binary_option
@click.option("--explain", is_flag=True, help="Show each word that counted, with its entry and the rules applied.")
@options.writing_options(", or a folder for an output for each input")
@options.text_options
@click.option("--workers", type=click.IntRange(1), help="Processes for a large input. [default: the cores, up to 2]")
@click.option("--scheduler", metavar="ADDRESS", help="Send the texts to a Dask cluster; needs the cluster extra.")
@options.idle_seed_option
def command(
    files: tuple[str, ...],
    texts: tuple[str, ...],
    choice: ClassifierChoice,
    binary: bool,
    explain: bool,
    writing: options.Writing,
    reading: ReadOptions,
    workers: int | None,
    scheduler: str | None,
) -> None:
    """Label each row positive, negative or neutral, and score it from -1 to 1.

    FILE may be several files, a folder or a pattern. They give one table with a `file` column, or with `-o FOLDER/` an
    output each.
    """
    if bool(files) == bool(texts):
        raise click.UsageError("give either FILE, or --text and the texts to classify.")
    if workers and scheduler is not None:
        raise click.UsageError("a cluster has its own workers; give either --workers or --scheduler.")
    judging = Judging(choice.load(), binary, explain, workers or usable_cores(), scheduler)
    if texts:
        table = Table(Path("--text"), ("text",), lambda: ((number, [text]) for number, text in enumerate(texts, 1)))
        corpus = Corpus(table, 0, None, None)
        with closing(judge_corpora(judging, [(None, corpus)])) as judged:
            output_verdicts(((part.batch, part.verdicts) for part in judged), corpus, writing, choice.files, explain)
        return
    with (
        repeats_counted(),
        _naming_options(files),
        open_files(files, choice.reading(reading, judging.classifier)) as collection,
    ):
        if is_for_terminal(writing):
            _show(judging, collection)
        else:
            write_files(judging, collection, writing.output, writing.delimiter, writing.raw_cells, choice.files)


@contextmanager
def _naming_options(files: tuple[str, ...]) -> Iterator[None]:
    """A FILE that is not there may be a text or an output whose option was left out."""
    try:
        yield
    except InputError as error:
        if isinstance(cause := error.__cause__, FileNotFoundError) and cause.filename in files:
            raise InputError(f"{error}, or put --text before a text and -o before an output") from cause
        raise


def _show(judging: Judging, collection: Collection) -> None:
    with closing(judge_corpora(judging, collection.corpora())) as judged:
        for member, parts in groupby(judged, lambda part: part.mark):
            if collection.is_many:
                click.secho(f"\n{terminal.printable(member.label)}", underline=True)
            rows = (row for part in parts for row in zip(part.texts, part.verdicts, strict=True))
            terminal.print_verdicts(rows, judging.explain)
