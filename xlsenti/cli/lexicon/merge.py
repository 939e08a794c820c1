"""xlsenti lexicon merge."""

import click

from xlsenti.cli import options
from xlsenti.cli.lexicon import reporting_writer, short_names
from xlsenti.lexicon.merging import RULES, merge_lexicons
from xlsenti.lexicon.storage import read_lexicon, stated_language
from xlsenti.text import get_language


@click.command(
    epilog="\b\nExample: xlsenti lexicon merge built.tsv mine.xlsx --rule last -o both.tsv",
    params=[options.LANG, options.LANGUAGE_FILE],
)
@click.argument("paths", nargs=-1, required=True, metavar="L...")
@click.option(
    "--rule",
    type=click.Choice(list(RULES)),
    default="mean",
    show_default=True,
    help="The score of a term that several files have.",
)
@options.lexicon_output
@options.idle_seed_option
def command(paths: tuple[str, ...], lang: str | None, language_file: str | None, rule: str, output: str) -> None:
    """Join lexicons of one language."""
    write = reporting_writer(output, [*paths, language_file])
    language = get_language(lang, language_file, default=next(filter(None, map(stated_language, paths)), "tr"))
    assumed = lang is None and "code" not in language.settings
    lexicons = {name: read_lexicon(path, language, assumed=assumed) for name, path in short_names(paths).items()}
    write(merge_lexicons(lexicons, rule))
