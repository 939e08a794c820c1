"""xlsenti classify."""

import re
from collections.abc import Iterator
from contextlib import closing, contextmanager
from itertools import groupby

import click

from xlsenti.cli import options, terminal
from xlsenti.corpus import Corpus, ReadOptions, open_table
from xlsenti.corpus.collection import Collection, read_collection
from xlsenti.errors import InputError
from xlsenti.running.choice import Choice
from xlsenti.running.outputs import write_files
from xlsenti.running.workers import Judging, judge_corpora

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
@options.classifier_options
@options.binary_option
@click.option("--explain", is_flag=True, help="Show each word that counted, with its entry and the rules applied.")
@click.option(
    "--detail", is_flag=True, help="Add praise and complaint (0 to 1), and kind: opinion, mixed, request or none."
)
@options.writing_options(", or a folder for an output for each input")
@options.text_options
@click.option("--workers", type=click.IntRange(1), help="Threads for a large input. [default: the cores, up to 4]")
@click.option("--scheduler", metavar="ADDRESS", help="Send the texts to a Dask cluster; needs the cluster extra.")
@options.idle_seed_option
def command(
    files: tuple[str, ...],
    texts: tuple[str, ...],
    choice: Choice,
    binary: bool,
    explain: bool,
    detail: bool,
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
    judging = Judging(choice.load(), binary, explain, workers, scheduler, detail)
    if texts:
        with open_table(texts) as table:
            corpus = Corpus(table, 0, None, None)
            judged = ((part.batch, part.verdicts) for part in judge_corpora(judging, [(None, corpus)]))
            terminal.output_verdicts(judged, corpus, writing, choice.files, explain)
        return
    with terminal.repeats_counted(), _naming_options(files):
        collection = read_collection(files, choice.reading(reading, judging.classifier))
        if terminal.is_for_terminal(writing):
            _show(judging, collection)
        else:
            write_files(judging, collection, writing.output, writing.delimiter, writing.raw_cells, choice.files)


@contextmanager
def _naming_options(files: tuple[str, ...]) -> Iterator[None]:
    """Suggest --text and -o for a FILE that is not there, as it may be a text or an output."""
    try:
        yield
    except InputError as error:
        if isinstance(cause := error.__cause__, FileNotFoundError) and cause.filename in files:
            raise InputError(f"{error}, or put --text before a text and -o before an output") from cause
        raise


def _show(judging: Judging, collection: Collection) -> None:
    with closing(judge_corpora(judging, collection.corpora())) as judged:
        for member, parts in groupby(judged, lambda part: part.key):
            if collection.is_many:
                click.secho(f"\n{terminal.printable(member.label)}", underline=True)
            rows = (row for part in parts for row in zip(part.texts.to_pylist(), part.verdicts, strict=True))
            terminal.print_verdicts(rows, judging.explain)
