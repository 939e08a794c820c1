"""xlsenti lexicon translate."""

import click

from xlsenti.cli import options
from xlsenti.cli.lexicon import report_written
from xlsenti.lexicon import read_lexicon, write_lexicon
from xlsenti.lexicon.projection import project
from xlsenti.text import get_language
from xlsenti.translation.dictionary import read_dictionary


@click.command(epilog="Example: xlsenti lexicon translate english.tsv --to tr --dictionary en-tr.tsv -o turkish.tsv")
@click.argument("source", metavar="L")
@click.option("--to", "code", metavar="CODE", default="tr", show_default=True, help="The language to translate to.")
@click.option("--dictionary", "paths", metavar="FILE", multiple=True, required=True, help="TSV, CSV, .tab or dictd.")
@click.option("--language-file", metavar="FILE", help="The target language's casing.")
@options.lexicon_output
def command(source: str, code: str, paths: tuple[str, ...], language_file: str | None, output: str) -> None:
    """Carry a lexicon into another language."""
    lexicon, target = read_lexicon(source, default="en"), get_language(code, language_file)
    translated = project(lexicon, [read_dictionary(path, lexicon.language, target) for path in paths], target)
    write_lexicon(translated, output, [source, language_file, *paths])
    report_written(translated, output)
