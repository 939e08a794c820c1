"""xlsenti cotrain."""

import json
from typing import Any

import click

from xlsenti.cli import learning_options as learning
from xlsenti.cli import options
from xlsenti.cli.engine_options import EngineChoice, engine_options
from xlsenti.cli.learning_options import plot_file, plot_option
from xlsenti.corpus import ReadOptions
from xlsenti.evaluation.validation import Examiner
from xlsenti.learning.cotraining import CoTraining, CoTrainingMethod
from xlsenti.learning.inputs import initial_rules, read_files, read_source
from xlsenti.learning.self_training import class_shares
from xlsenti.learning.wan import Round, Wan
from xlsenti.models import POLAR, save_model
from xlsenti.text.language import language_code


def _wan(**given: int | None) -> Wan | None:
    chosen = {name: value for name, value in given.items() if value is not None}
    return Wan(**chosen) if chosen else None


_COUNT: dict[str, Any] = {"type": click.IntRange(0), "metavar": "N"}
_wan_options = options.bundle(
    "wan",
    _wan,
    click.Option(["-k", "--rounds"], help="For wan: the rounds. [default: 40]", **_COUNT),
    click.Option(
        ["-p", "--positives"], help="For wan: positive rows to label in each round. [default: rows/150]", **_COUNT
    ),
    click.Option(
        ["-n", "--negatives"], help="For wan: negative rows to label in each round. [default: rows/150]", **_COUNT
    ),
)


@click.command(epilog="\b\nExample: xlsenti cotrain --source english.csv --target turkish.csv -o reviews.model")
@click.option("--source", "sources", metavar="FILE", multiple=True, required=True, help="Labelled rows. Repeatable.")
@click.option(
    "--target",
    "targets",
    metavar="FILE",
    multiple=True,
    required=True,
    help="Rows in --lang; no label is read. Repeatable.",
)
@learning.model_output
@click.option("--source-lang", metavar="CODE", default="en", help="The sources' language. [default: en]")
@learning.other_columns("source")
@click.option("--method", type=click.Choice(["auto", "wan"]), default="auto", help="wan is the thesis's algorithm.")
@_wan_options
@learning.positive_share_option
@click.option("--test", metavar="FILE", help="Labelled rows on which to report each round. They change nothing.")
@click.option("--test-lang", metavar="CODE", help="The language of --test, if it is that of the sources.")
@learning.language_options
@options.encoder_options
@plot_option
@options.json_option
@options.labelled_options
@engine_options
@options.seed_option
def command(
    sources: tuple[str, ...],
    targets: tuple[str, ...],
    output: str,
    source_lang: str,
    source_reading: learning.OtherColumns,
    method: CoTrainingMethod,
    wan: Wan | None,
    positive_share: float | None,
    test: str | None,
    test_lang: str | None,
    language: learning.LanguageChoice,
    encoder: str | bool,
    plot: str | None,
    as_json: bool,
    reading: ReadOptions,
    engines: EngineChoice,
    seed: int,
) -> None:
    """Learn a model from labelled rows in one language and unlabelled rows in another.

    Each is translated into the other's language. The model needs no translation.
    """
    own, foreign = language.load(use_lexicon=True), initial_rules(source_lang, use_lexicon=method == "auto")
    code, source_code = own.language.code, foreign.language.code
    pair = CoTraining(foreign, own, engines.translator, method, wan, positive_share, seed, encoder)
    if test_lang and (not test or language_code(test_lang) not in (code, source_code)):
        raise click.UsageError(f"--test-lang is the language of --test, which must be {code} or {source_code}.")
    target_reading, foreign_reading = language.reading(reading, own), source_reading.over(reading)
    source = read_source(sources, foreign_reading, "polarity", source_code, code, "source_lang")
    target, tests = read_files(targets, target_reading, None, source_code), [test] if test else []
    if in_source := test_lang is not None and language_code(test_lang) == source_code:
        tested = read_source(tests, foreign_reading, "polarity", source_code, code, "source_lang")
    else:
        tested = read_files(tests, target_reading, "polarity", source_code)
    tested = tested.take(tested.rows_of(POLAR))
    if engines.dry_run:
        parts = (source, True), (target, False), (tested, in_source)
        engines.report(*(pair.estimate(documents, in_source=side) for documents, side in parts))
        return
    inputs = (*sources, *targets, test, *language.files, *engines.files)
    with (
        engines.running(*inputs, output),
        learning.reserved(output, *inputs) as path,
        plot_file(plot, *inputs, output) as plot_path,
    ):
        rounds, reports = pair.rounds(source, target), []
        examiner = Examiner(pair.with_translations(tested, in_source=in_source), in_source=in_source) if test else None
        for last in rounds:
            reports.append(_report(last, examiner, source_code, code, quietly=as_json))
        save_model(last.target_model(), path)
        if plot_path:
            from xlsenti.evaluation.plots import plot_rounds  # only a chart waits for Jinja

            chart = plot_rounds([r["changed"] for r in reports], [r.get("balanced_accuracy", {}) for r in reports])
            plot_path.write_text(chart, encoding="utf-8")
    shares, trust = class_shares(last.predictions()), last.trust._asdict() if last.trust else {}
    if as_json:
        click.echo(json.dumps({"rounds": reports, "shares": shares} | ({"trust": trust} if trust else {}), indent=2))
        return
    if trust:
        click.echo(
            "trust: " + ", ".join(f"{part:.0%} {name.replace('_', ' ')}" for name, part in trust.items()), err=True
        )
    learning.print_shares(shares)


def _report(state: Round, examiner: Examiner | None, *codes: str, quietly: bool) -> dict[str, Any]:
    found = dict(zip((*codes, "combined"), examiner.examine(state), strict=True)) if examiner else {}
    if not quietly:
        done = f"{state.changed:,} labels new or changed" if state.number else "the labelled rows alone"
        accuracies = ", ".join(f"{name} {accuracy:.1%}" for name, accuracy in found.items())
        click.echo(f"round {state.number}: {done}{'; balanced accuracy ' * bool(found)}{accuracies}", err=True)
    return {"round": state.number, "changed": state.changed} | ({"balanced_accuracy": found} if found else {})
