"""xlsenti train."""

import json
from dataclasses import replace

import click

from xlsenti.cli import learning_options as learning
from xlsenti.cli import options
from xlsenti.cli.engine_options import EngineChoice, engine_options
from xlsenti.corpus import ReadOptions
from xlsenti.learning.inputs import learnable, read_files, read_source, translated, translation_estimate
from xlsenti.learning.supervised import Trained, Training, train
from xlsenti.models import save_model
from xlsenti.models.classes import Scale, classes_of, without_neutral
from xlsenti.text.language import language_code


@click.command(epilog="Example: xlsenti train labelled.csv -o reviews.model")
@click.argument("files", nargs=-1, required=True, metavar="FILE...")
@learning.model_output
@learning.scale_option
@click.option("--binary", is_flag=True, help="Leave out the rows labelled neutral.")
@learning.language_options
@options.encoder_options
@learning.training_options
@click.option("--expand", metavar="FILE", multiple=True, help="Labelled rows to add as far as they help. Repeatable.")
@click.option(
    "--expand-lang", metavar="CODE", default="en", help="The language of --expand, which is translated. [default: en]"
)
@click.option(
    "--expand-weight",
    type=click.FloatRange(0, 100),
    metavar="W",
    help="The weight of an added row, in place of the cross-validated one.",
)
@learning.other_columns("expand")
@options.json_option
@options.labelled_options
@engine_options
@options.seed_option
def command(
    files: tuple[str, ...],
    output: str,
    scale: Scale,
    binary: bool,
    language: learning.LanguageChoice,
    encoder: str | bool,
    training: Training,
    expand: tuple[str, ...],
    expand_lang: str,
    expand_weight: float | None,
    expand_reading: learning.OtherColumns,
    as_json: bool,
    reading: ReadOptions,
    engines: EngineChoice,
    seed: int,
) -> None:
    """Learn a model from labelled rows, for classify --model."""
    if expand_weight is not None and not expand:
        raise click.UsageError("--expand-weight weighs the rows given with --expand; give some.")
    rules = language.load(training.uses_lexicon)
    examples = read_files(files, language.reading(reading, rules), scale)
    examples = learnable(
        replace(examples, labels=without_neutral(examples.labels)) if binary else examples, keep_rare=True
    )
    codes = language_code(expand_lang), rules.language.code
    added = read_source(expand, expand_reading.over(reading), scale, *codes, "expand_lang")
    added = added.take(added.rows_of(classes_of(examples.labels)))
    if engines.dry_run:
        engines.report(translation_estimate(added, *codes, engines.translator))
        return
    inputs = (*files, *expand, *language.files, *engines.files)
    with engines.running(*inputs, output), learning.reserved(output, *inputs) as path:
        views = training.views(rules, encoder)
        expansion = translated(added, *codes, engines.translator) if expand else None
        trained = train(examples, views, replace(training, seed=seed), expansion, expand_weight, add_classes=not binary)
        save_model(trained.model, path)
    if as_json:
        report = {"rows": trained.rows, "classes": trained.model.classes}
        trials = {
            "chosen": trained.chosen and trained.chosen._asdict(),
            "trials": [t._asdict() for t in trained.trials],
        }
        click.echo(json.dumps(report | trials, indent=2))
    else:
        _print_report(trained, len(added.texts))


def _print_report(trained: Trained, added: int) -> None:
    lines, chosen = [f"learned {', '.join(trained.model.classes)} from {trained.rows:,} rows"], trained.chosen
    if chosen and trained.trials:
        lines += [f"expansion at weight {weight:g}: balanced accuracy {found:.1%}" for weight, found in trained.trials]
        gain = 100 * (chosen.balanced_accuracy - trained.trials[0].balanced_accuracy)
        used = f"at weight {chosen.weight:g} gained {gain:+.1f} points" if chosen.weight else "are left out: no gain"
        lines.append(f"the {added:,} added rows {used}")
    if chosen:
        lines.append(f"balanced accuracy on held-out rows: {chosen.balanced_accuracy:.1%}")
    click.echo("\n".join(lines), err=True)
