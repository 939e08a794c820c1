"""xlsenti classify."""

from contextlib import AbstractContextManager, nullcontext
from pathlib import Path

import click

from xlsenti.classifiers.files import judge_corpus
from xlsenti.classifiers.workers import usable_cores
from xlsenti.cli import options
from xlsenti.cli.classifier_options import ClassifierChoice, classifier_options
from xlsenti.cli.verdicts import output_verdicts
from xlsenti.corpus import Corpus, ReadOptions, Table, open_corpus


@click.command(epilog="Example: xlsenti classify reviews.csv -o labelled.xlsx")
@click.argument("inputs", nargs=-1, metavar="FILE | --text TEXT...")
@click.option("--text", "are_texts", is_flag=True, help="Classify the texts that follow, not a file.")
@classifier_options
@options.binary_option
@click.option("--explain", is_flag=True, help="Show each word that counted, with its entry and the rules applied.")
@options.table_options
@options.text_options
@click.option("--workers", type=click.IntRange(1), help="Processes for a large file. [default: the cores, up to 3]")
@options.seed_option
def command(
    inputs: tuple[str, ...],
    are_texts: bool,
    choice: ClassifierChoice,
    binary: bool,
    explain: bool,
    writing: options.Writing,
    reading: ReadOptions,
    workers: int | None,
    seed: int,
) -> None:
    """Label each row positive, negative or neutral, and score it from -1 to 1."""
    if not inputs or (len(inputs) > 1 and not are_texts):
        raise click.UsageError("give one FILE, or --text and the texts to classify.")
    classifier = choice.load()
    opened = _typed(inputs) if are_texts else open_corpus(inputs[0], choice.reading(reading, classifier))
    with opened as corpus:
        judged = judge_corpus(classifier, corpus, binary=binary, explain=explain, workers=workers or usable_cores())
        output_verdicts(judged, corpus, writing, choice.files, explain)


def _typed(texts: tuple[str, ...]) -> AbstractContextManager[Corpus]:
    table = Table(Path("--text"), ("text",), lambda: ((number, [text]) for number, text in enumerate(texts, 1)))
    return nullcontext(Corpus(table, 0, None, None))
