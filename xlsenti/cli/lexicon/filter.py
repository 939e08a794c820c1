"""xlsenti lexicon filter."""

import click

from xlsenti.cli import options, terminal
from xlsenti.cli.lexicon import reporting_writer
from xlsenti.cli.lexicon.route_options import TARGET_CORPUS, corpus_texts
from xlsenti.corpus import atomic_output
from xlsenti.lexicon import read_words
from xlsenti.lexicon.filtering import filter_lexicon
from xlsenti.rules.classifier import load_lexicon
from xlsenti.text import get_language
from xlsenti.text.word_filter import WordFilter


@click.command(
    epilog="Example: xlsenti lexicon filter turkish.tsv -o cleaner.tsv",
    params=[options.LANG, options.LANGUAGE_FILE, TARGET_CORPUS],
)
@click.argument("file", metavar="L")
@click.option("--words", is_flag=True, help="The file has a word a line, and so has the output, which needs no -o.")
@click.option("-o", "--output", metavar="L", help="The file to write.")
@options.idle_seed_option
def command(
    file: str, lang: str | None, language_file: str | None, target_corpus: str | None, words: bool, output: str | None
) -> None:
    """Keep the terms whose words are in the language, and drop English and other strays."""
    inputs = [file, language_file, target_corpus]
    if not words:
        if output is None:
            raise click.UsageError("give -o for the filtered lexicon, or --words for a list of words.")
        write = reporting_writer(output, inputs)
        lexicon = load_lexicon(file, lang, language_file)
        write(filter_lexicon(lexicon, corpus_texts(target_corpus, lexicon.language)))
        return
    language = get_language(lang, language_file)
    given = read_words(file, language)
    kept = list(filter(WordFilter(language, corpus_texts(target_corpus, language)).accepts, given))
    text = "".join(f"{terminal.printable(word)}\n" for word in kept)
    if output is None:
        click.echo(text, nl=False)
    else:
        with atomic_output(output, inputs) as temporary:
            temporary.write_text(text, encoding="utf-8", newline="")
    click.echo(f"{len(kept):,} of {len(given):,} words are in '{language.code}'", err=True)
