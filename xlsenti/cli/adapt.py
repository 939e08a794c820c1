"""xlsenti adapt."""

import json

import click

from xlsenti.cli import learning_options as learning
from xlsenti.cli import options
from xlsenti.cli.learning_options import plot_file, plot_option
from xlsenti.corpus import ReadOptions
from xlsenti.learning.adaptation import adapt, learned_words
from xlsenti.learning.inputs import read_files
from xlsenti.lexicon import check_output, write_lexicon
from xlsenti.models import save_model
from xlsenti.rules.classifier import load_rules


@click.command(epilog="Example: xlsenti adapt unlabelled.csv -o reviews.model")
@click.argument("files", nargs=-1, required=True, metavar="FILE...")
@learning.model_output
@click.option("--export-lexicon", metavar="L", help="Also write the words that were learned, as a lexicon.")
@learning.positive_share_option
@learning.language_options
@options.encoder_options
@plot_option
@options.json_option
@options.text_options
@options.seed_option
def command(
    files: tuple[str, ...],
    output: str,
    export_lexicon: str | None,
    positive_share: float | None,
    language: learning.LanguageChoice,
    encoder: str | bool,
    plot: str | None,
    as_json: bool,
    reading: ReadOptions,
    seed: int,
) -> None:
    """Fit a model to unlabelled text, starting from the rules. No label is read."""
    learning.check_distinct(output, export_lexicon, "--export-lexicon")
    rules = load_rules(
        language.lang,
        language.lexicon,
        language.add_words,
        language_file=language.language_file,
        lexicon_scale=language.lexicon_scale,
    )
    inputs = (*files, *language.files)
    if export_lexicon:
        check_output(export_lexicon, inputs)
    with (
        learning.reserved(output, *inputs) as path,
        plot_file(plot, *inputs, output, export_lexicon) as plot_path,
    ):
        texts = read_files(files, language.reading(reading, rules), None).texts
        adapted = adapt(texts, rules, encoder=encoder, positive_share=positive_share, seed=seed)
        save_model(adapted.model, path)
        if export_lexicon:
            write_lexicon(learned_words(adapted.model, texts), export_lexicon)
        if plot_path:
            from xlsenti.evaluation.plots import plot_scores  # only a chart waits for Jinja

            plot_path.write_text(plot_scores({"rules": rules, "adapted": adapted.model}, texts), encoding="utf-8")
    if as_json:
        report = {"rows": adapted.rows, "changed": adapted.changed, "shares": adapted.shares}
        click.echo(json.dumps(report, indent=2))
    else:
        click.echo(
            f"learned from {adapted.rows:,} rows; {adapted.changed:.1%} of the rules' verdicts changed", err=True
        )
        if adapted.shares:
            learning.print_shares(adapted.shares)
