"""xlsenti train."""

import json
from dataclasses import replace

import click

from xlsenti.cli import learning_options as learning
from xlsenti.cli import options
from xlsenti.cli.engine_options import EngineChoice, engine_options
from xlsenti.corpus import ReadOptions
from xlsenti.learning.inputs import Examples, language_of, read_rows
from xlsenti.learning.supervised import Trained, Training, train
from xlsenti.models import save_model
from xlsenti.models.classes import Scale, classes_of, without_neutral
from xlsenti.text.language import language_code
from xlsenti.translation.columns import in_language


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
    knowledge = language.load(training.uses_lexicon)
    code, expand_code = language_of(knowledge).code, language_code(expand_lang)
    examples = read_rows(files, language.reading(reading, knowledge), scale).examples
    examples = examples._replace(labels=without_neutral(examples.labels) if binary else examples.labels).learnable()
    foreign_reading = in_language(expand_reading.over(reading), expand_code, assumed=True, option="--expand-lang")
    added = read_rows(expand, foreign_reading, scale, code).having(classes_of(examples.labels))
    translator = engines.translator(expand_lang, code) if expand_code != code and added.untranslated else None
    if engines.dry_run:
        engines.report(*([translator.estimate(added.untranslated)] if translator else []))
        return
    inputs = (*files, *expand, *language.files, *engines.files)
    with engines.running(*inputs, output), learning.reserved(output, *inputs) as path:
        views = training.views(knowledge, encoder)
        expansion = Examples(added.texts if expand_code == code else added.translated(translator), added.labels)
        training = replace(training, seed=seed)
        trained = train(examples, views, training, expansion if expand else None, expand_weight)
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
