"""xlsenti evaluate."""

import json
from typing import Any

import click

from xlsenti.cli import learning_options as learning
from xlsenti.cli import options, terminal
from xlsenti.corpus import ReadOptions
from xlsenti.evaluation.scoring import Evaluation
from xlsenti.evaluation.study import Protocol, Study, run_study
from xlsenti.models.classes import STARS
from xlsenti.running.choice import Choice
from xlsenti.running.workers import usable_cores


@click.command(epilog="Example: xlsenti evaluate labelled.csv --binary")
@click.argument("file")
@options.classifier_options
@click.option("--prediction-column", metavar="NAME", help="Judge this column, or a second person's labels.")
@click.option("--folds", type=click.IntRange(2), metavar="K", help="Cross-validate what train would learn from FILE.")
@click.option(
    "--against",
    metavar="OTHER",
    help="Test the difference from a model file or `rules`; from a column with --prediction-column; from another "
    "--classifier with --folds.",
)
@click.option("--binary", is_flag=True, help="Never answer neutral, and leave out the rows labelled neutral.")
@learning.scale_option
@learning.training_options
@options.encoder_options
@options.json_option
@options.labelled_options
@click.option("--workers", type=click.IntRange(1), default=usable_cores, help="Threads for a large file.")
@options.seed_option
def command(file: str, choice: Choice, reading: ReadOptions, as_json: bool, **protocol: Any) -> None:
    """Measure a classifier's accuracy on a labelled file.

    The options of train, from --classifier on, describe what --folds trains.
    """
    study = run_study(file, choice, reading, Protocol(**protocol))
    if as_json:
        click.echo(json.dumps(study.as_dict(), indent=2, ensure_ascii=False))
    else:
        _print_study(study, protocol["against"])


def _print_study(study: Study, against: str | None) -> None:
    print_evaluation(study)
    kappa = "undefined, as only one class occurs" if study.kappa is None else f"{study.kappa:.3f}"
    click.echo(f"\nagreement {study.accuracy:.1%}; Cohen's κ {kappa}")
    if not study.classes.keys().isdisjoint(STARS):
        click.echo(f"\nmean F {study.mean_f:.3f}; mean squared error {study.mean_squared_error:.3f}")
    if study.folds:
        click.echo(f"\nbalanced accuracy by fold: {', '.join(f'{figure:.3f}' for figure in study.folds)}")
    if paired := study.comparison:
        low, high = paired.balanced_accuracy_interval
        click.echo(
            f"\nagainst {against}, whose balanced accuracy is {paired.second.balanced_accuracy:.3f}:\n"
            f"balanced accuracy {paired.balanced_accuracy_difference:+.3f} (95% interval {low:+.3f} to {high:+.3f})\n"
            f"accuracy {paired.accuracy_difference:+.3f}; right on {paired.only_first_right:,} rows that it misses, "
            f"and wrong on {paired.only_second_right:,} that it gets right\n"
            f"p = {paired.mcnemar_p:.3g} by McNemar's test, {paired.t_test_p:.3g} by the paired t-test"
        )


def print_evaluation(result: Evaluation) -> None:
    skipped = ", ".join(f"{count:,} {reason}" for reason, count in result.skipped.items() if count)
    click.echo(f"{result.rows:,} rows; {result.ties:,} tied{'; left out: ' + skipped if skipped else ''}\n")
    overall = (
        (name.replace("_", " "), f"{getattr(result, name):.3f}", f"{low:.3f} to {high:.3f}")
        for name, (low, high) in result.confidence_interval.items()
    )
    terminal.print_table(("figure", "value", "95% interval"), overall)
    click.echo()
    per_class = (
        (name, c.rows, *(f"{x:.3f}" for x in (c.precision, c.recall, c.f1)), *result.confusion[name].values())
        for name, c in result.classes.items()
    )
    predicted = (f"as {name}" for name in result.confusion)
    terminal.print_table(("label", "rows", "precision", "recall", "F1", *predicted), per_class)
