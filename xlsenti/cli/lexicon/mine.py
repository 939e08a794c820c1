"""xlsenti lexicon mine."""

import click

from xlsenti.cli import options
from xlsenti.cli.lexicon import reporting_writer, short_names
from xlsenti.corpus import ReadOptions, read_corpus
from xlsenti.lexicon import Lexicon, is_shipped
from xlsenti.lexicon.mining import Domain, Thresholds, mine_markers
from xlsenti.rules.classifier import load_lexicon
from xlsenti.text import get_language
from xlsenti.translation.columns import in_language

_RATIO = click.FloatRange(1)
_threshold_options = options.bundle(
    "thresholds",
    Thresholds,
    click.Option(
        ["--min-ratio", "ratio"],
        type=_RATIO,
        default=Thresholds.ratio,
        show_default=True,
        help="A marker's least likelihood ratio in a domain.",
    ),
    click.Option(
        ["--mean-ratio"],
        type=_RATIO,
        default=Thresholds.mean_ratio,
        show_default=True,
        help="Its least mean ratio over those domains.",
    ),
    click.Option(
        ["--min-domains", "domains"],
        type=click.IntRange(1),
        default=Thresholds.domains,
        show_default=True,
        help="In how many domains it must hold; all, if there are fewer.",
    ),
    click.Option(
        ["--significance"],
        type=click.FloatRange(0),
        default=Thresholds.significance,
        show_default=True,
        help="The least difference between the classes, in standard errors; the thesis has 0.",
    ),
)


@click.command(
    epilog="Example: xlsenti lexicon mine labelled.csv -o shop.tsv",
    params=[options.LANG, options.LANGUAGE_FILE, options.LEXICON],
)
@click.argument("files", nargs=-1, required=True, metavar="FILE...")
@_threshold_options
@options.labelled_options
@options.lexicon_output
@options.idle_seed_option
def command(
    files: tuple[str, ...],
    lang: str | None,
    language_file: str | None,
    lexicon: str | None,
    thresholds: Thresholds,
    reading: ReadOptions,
    output: str,
) -> None:
    """Add to a lexicon the words that mark praise or complaint in labelled files. Each file is a domain."""
    write = reporting_writer(output, [*files, lexicon, language_file])
    language = get_language(lang, language_file)
    base = load_lexicon(lexicon, lang, language_file) if lexicon or is_shipped(language) else Lexicon((), language)
    reading = in_language(reading, base.language.code, assumed=lang is None)
    corpora = {name: read_corpus(path, reading, labels="required") for name, path in short_names(files).items()}
    mined = mine_markers({name: Domain(c.texts, c.labels) for name, c in corpora.items()}, base, thresholds)
    click.echo(f"{len(mined) - len(base):,} markers added to {len(base):,} terms", err=True)
    write(mined)
