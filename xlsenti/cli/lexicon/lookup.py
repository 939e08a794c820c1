"""xlsenti lexicon lookup."""

import sys

import click

from xlsenti.cli import options, terminal
from xlsenti.corpus import write_table
from xlsenti.lexicon import Entry
from xlsenti.lexicon.storage import entry_cell
from xlsenti.rules.classifier import Rules, load_rules

_lexicon_options = options.bundle(
    "rules", load_rules, options.LANG, options.LANGUAGE_FILE, options.LEXICON, options.ADD_WORDS
)


@click.command(epilog="Example: xlsenti lexicon lookup beğenmedim 'hayal kırıklığı'")
@click.argument("words", nargs=-1, required=True, metavar="WORD...")
@_lexicon_options
@options.idle_seed_option
def command(words: tuple[str, ...], rules: Rules) -> None:
    """Show the entry that each word or phrase is a form of, and where it came from."""
    header = ("word", "negated", *Entry._fields)
    rows = []
    for word in words:
        if found := rules.lookup(word):
            cells = map(entry_cell, found.entry)
            rows.append([word, "yes" if found.negated else "no", *cells])
        else:
            click.echo(f"{terminal.printable(word)}: not in the lexicon", err=True)
            rows.append([word, *[""] * (len(header) - 1)])
    if sys.stdout.isatty():
        for row in rows:
            fields = [(name, cell) for name, cell in zip(header, row, strict=True) if cell]
            if len(fields) > 1:
                terminal.print_table(fields[0], fields[1:])
                click.echo()
    else:
        with write_table(None, header) as writer:
            writer.write(rows)
