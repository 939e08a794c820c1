"""xlsenti translate."""

import click

from xlsenti.cli import options
from xlsenti.cli.engine_options import EngineChoice, engine_options
from xlsenti.corpus import ReadOptions
from xlsenti.translation.corpus import estimate_corpus, translate_corpus


@click.command(epilog="Example: xlsenti translate reviews.csv --from en --to tr -o turkish.csv")
@click.argument("file")
@click.option("--from", "source", metavar="CODE", required=True, help="The language of FILE.")
@click.option("--to", "target", metavar="CODE", required=True, help="The language to translate into.")
@click.option("--round-trip", is_flag=True, help="Translate back again too, into back_translation.")
@click.option("--partial", is_flag=True, help="Write the output even if rows remain, with empty cells for them.")
@engine_options
@options.table_options
@options.text_options
@options.idle_seed_option
def command(
    file: str,
    source: str,
    target: str,
    round_trip: bool,
    partial: bool,
    engines: EngineChoice,
    writing: options.Writing,
    reading: ReadOptions,
) -> None:
    """Add a translation to each row. A run that is stopped resumes where it was.

    The default engine gives a word-by-word gloss for classifiers, not prose.
    """
    there = engines.translator(source, target)
    back = engines.translator(target, source) if round_trip else None
    if engines.dry_run:
        engines.report(estimate_corpus(file, there, back=back, options=reading))
        return
    with engines.running(file, writing.output):
        rows = translate_corpus(
            file,
            writing.output,
            there,
            back=back,
            options=reading,
            partial=partial,
            delimiter=writing.delimiter,
            raw_cells=writing.raw_cells,
            inputs=engines.files,
        )
    sent = f"; {engines.budget.spent:,} characters sent" if engines.budget.spent else ""
    click.echo(f"{rows:,} rows translated with {engines.names[0]}{sent}", err=True)
