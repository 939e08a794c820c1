"""xlsenti classify."""

import re
from contextlib import AbstractContextManager, nullcontext
from pathlib import Path

import click

from xlsenti.classifiers.files import judge_corpus
from xlsenti.classifiers.workers import usable_cores
from xlsenti.cli import options
from xlsenti.cli.classifier_options import ClassifierChoice, classifier_options
from xlsenti.cli.verdicts import output_verdicts
from xlsenti.corpus import Corpus, ReadOptions, Table, open_corpus


class _ManyTexts(click.Command):
    """Lets `--text` take all the arguments up to the next option."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        spread: list[str] = []
        for argument in args:
            follows_text = spread[-2:-1] == ["--text"] or (bool(spread) and spread[-1].startswith("--text="))
            is_text = follows_text and not re.fullmatch(r"--?[a-z]\S*", argument)
            spread += ["--text", argument] if is_text else [argument]
        return super().parse_args(ctx, spread)


@click.command(cls=_ManyTexts, epilog="Example: xlsenti classify reviews.csv -o labelled.xlsx")
@click.argument("file", required=False)
@click.option("--text", "texts", multiple=True, metavar="TEXT...", help="Texts to classify, in place of a file.")
@classifier_options
@options.binary_option
@click.option("--explain", is_flag=True, help="Show each word that counted, with its entry and the rules applied.")
@options.table_options
@options.text_options
@click.option("--workers", type=click.IntRange(1), help="Processes for a large file. [default: the cores, up to 2]")
@options.seed_option
def command(
    file: str | None,
    texts: tuple[str, ...],
    choice: ClassifierChoice,
    binary: bool,
    explain: bool,
    writing: options.Writing,
    reading: ReadOptions,
    workers: int | None,
    seed: int,
) -> None:
    """Label each row positive, negative or neutral, and score it from -1 to 1."""
    if (file is None) == (not texts):
        raise click.UsageError("give either FILE, or --text and the texts to classify.")
    classifier = choice.load()
    opened = _typed(texts) if file is None else open_corpus(file, choice.reading(reading, classifier))
    with opened as corpus:
        judged = judge_corpus(classifier, corpus, binary=binary, explain=explain, workers=workers or usable_cores())
        output_verdicts(judged, corpus, writing, choice.files, explain)


def _typed(texts: tuple[str, ...]) -> AbstractContextManager[Corpus]:
    table = Table(Path("--text"), ("text",), lambda: ((number, [text]) for number, text in enumerate(texts, 1)))
    return nullcontext(Corpus(table, 0, None, None))
