"""xlsenti lexicon merge."""

import click

from xlsenti.classifiers.rules import load_lexicon
from xlsenti.cli import options
from xlsenti.cli.lexicon import short_names, write_and_report
from xlsenti.lexicon import read_lexicon
from xlsenti.lexicon.merging import RULES, merge_lexicons


@click.command(
    epilog="Example: xlsenti lexicon merge built.tsv mine.xlsx --rule last -o both.tsv", params=[options.LANG]
)
@click.argument("paths", nargs=-1, required=True, metavar="L...")
@click.option("--rule", type=click.Choice(list(RULES)), default="mean", show_default=True, help="For a shared term.")
@options.lexicon_output
def command(paths: tuple[str, ...], lang: str | None, rule: str, output: str) -> None:
    """Join lexicons of one language."""
    first = load_lexicon(paths[0], lang)
    lexicons = {name: read_lexicon(path, first.language) for name, path in short_names(paths).items()}
    write_and_report(merge_lexicons(lexicons, rule), output, paths)
