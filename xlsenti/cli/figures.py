"""An evaluation's figures on a terminal, for `evaluate` and `lexicon evaluate`."""

import click

from xlsenti.cli import terminal
from xlsenti.evaluation.scoring import Evaluation
from xlsenti.evaluation.study import Study
from xlsenti.models.classes import STARS


def print_study(study: Study, against: str | None) -> None:
    result = study.evaluation
    print_evaluation(result)
    kappa = "undefined, as only one class occurs" if result.kappa is None else f"{result.kappa:.3f}"
    click.echo(f"\nagreement {result.accuracy:.1%}; Cohen's κ {kappa}")
    if not result.classes.keys().isdisjoint(STARS):
        click.echo(f"\nmean F {result.mean_f:.3f}; mean squared error {result.mean_squared_error:.3f}")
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
