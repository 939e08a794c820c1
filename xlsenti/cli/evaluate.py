"""xlsenti evaluate."""

import json
import platform
from dataclasses import asdict

import click

from xlsenti import __version__
from xlsenti.cli import options, terminal
from xlsenti.cli.classifier_options import ClassifierChoice, classifier_options
from xlsenti.corpus import ReadOptions, checksum
from xlsenti.evaluation.files import evaluate_file
from xlsenti.evaluation.scoring import Evaluation
from xlsenti.shipped import data_checksum


@click.command(epilog="Example: xlsenti evaluate labelled.csv --binary")
@click.argument("file")
@classifier_options
@click.option("--prediction-column", metavar="NAME", help="Judge this column's predictions, not a classifier.")
@click.option("--binary", is_flag=True, help="Never answer neutral, and leave out the rows labelled neutral.")
@options.json_option
@options.labelled_options
@options.seed_option
def command(
    file: str,
    choice: ClassifierChoice,
    prediction_column: str | None,
    binary: bool,
    as_json: bool,
    reading: ReadOptions,
    seed: int,
) -> None:
    """Measure a classifier's accuracy on a labelled file."""
    settings = asdict(choice) | {"prediction_column": prediction_column, "binary": binary, "seed": seed}
    settings |= {name: value for name, value in vars(reading).items() if name not in ("language", "revise")}
    if prediction_column is None:
        classifier = choice.load()
        settings["lang"] = classifier.language.code
        result = evaluate_file(file, classifier, choice.reading(reading, classifier), binary=binary, seed=seed)
    elif choice.files or choice.rules != "all":
        raise click.UsageError("--prediction-column judges a column; leave out the options that choose a classifier.")
    else:
        result = evaluate_file(file, prediction_column, reading, binary=binary, seed=seed)
    if not as_json:
        print_evaluation(result)
        return
    versions = {"xlsenti": __version__, "data": data_checksum(), "python": platform.python_version()}
    checksums = {path: checksum(path) for path in (file, *choice.files)}
    report = asdict(result) | {"settings": settings, "versions": versions, "checksums": checksums}
    click.echo(json.dumps(report, indent=2, ensure_ascii=False))


def print_evaluation(result: Evaluation) -> None:
    skipped = ", ".join(f"{count:,} {reason}" for reason, count in result.skipped.items() if count)
    click.echo(f"{result.rows:,} rows; {result.ties:,} ties{'; left out: ' + skipped if skipped else ''}\n")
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
