"""xlsenti report."""

import logging
from pathlib import Path
from typing import Any

import click
from tqdm import tqdm

from xlsenti.cli import options
from xlsenti.cli.classifier_options import ClassifierChoice, classifier_options
from xlsenti.cli.terminal import repeats_counted
from xlsenti.corpus import ReadOptions, atomic_output
from xlsenti.evaluation.report.corpus import CorpusSummary, summarise_corpus
from xlsenti.evaluation.report.lexicon import LexiconSummary, summarise_lexicon
from xlsenti.evaluation.report.page import render_page
from xlsenti.evaluation.report.rows import Settings
from xlsenti.evaluation.report.wording import WORDING
from xlsenti.lexicon import is_lexicon
from xlsenti.rules.classifier import load_lexicon
from xlsenti.running.workers import usable_cores

log = logging.getLogger(__name__)


@click.command(epilog="Example: xlsenti report reviews.csv --by product -o report.html")
@click.argument("file")
@click.option("-o", "--output", metavar="OUT", required=True, help="The .html file to write.")
@click.option("--by", metavar="COLUMN", help="Also show the shares and topics for each value of this column.")
@click.option("--report-lang", type=click.Choice(list(WORDING)), default="en", help="The language of the page.")
@click.option("--topics", type=click.IntRange(1, 200), default=Settings.topics, help="How many topics each list shows.")
@click.option("--kind", type=click.Choice(["corpus", "lexicon"]), help="What FILE is. [default: told by its columns]")
@classifier_options
@options.binary_option
@click.option("--prediction-column", metavar="NAME", help="The column of predictions. [default: prediction]")
@click.option("--reclassify", is_flag=True, help="Classify the texts even if the file has a prediction column.")
@options.labelled_options
@click.option("--no-labels", "labels", flag_value=False, default=True, help="Pass over the file's labels.")
@click.option("--workers", type=click.IntRange(1), default=usable_cores, help="Processes for a large file.")
@options.seed_option
def command(
    file: str,
    output: str,
    report_lang: str,
    kind: str | None,
    choice: ClassifierChoice,
    reading: ReadOptions,
    **values: Any,
) -> None:
    """Write one self-contained page about a corpus or a lexicon."""
    settings = Settings(**values)
    if settings.reclassify and settings.prediction_column:
        raise click.UsageError("give --reclassify or --prediction-column, not both.")
    if Path(output).suffix.lower() not in (".html", ".htm", ""):
        raise click.UsageError("a report is a web page; end its name with .html, or use summarize for a table.")
    summary: CorpusSummary | LexiconSummary
    with repeats_counted(), atomic_output(output, (file, *choice.files)) as temporary:
        if kind == "lexicon" or (kind is None and is_lexicon(file, reading)):
            if settings.by:
                raise click.UsageError("FILE is read as a lexicon, which takes no --by; or give --kind corpus.")
            log.info("%s: reading it as a lexicon", file)
            summary = summarise_lexicon(
                load_lexicon(file, choice.lang, choice.language_file, choice.lexicon_scale), Path(file).name
            )
        else:
            classifier = choice.load()
            with tqdm(unit=" rows", disable=None, delay=2, leave=False) as bar:
                summary = summarise_corpus(file, classifier, choice.reading(reading, classifier), settings, bar.update)
        temporary.write_bytes(render_page(summary, report_lang))
    log.info("wrote %s", output)
