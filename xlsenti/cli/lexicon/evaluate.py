"""xlsenti lexicon evaluate."""

import json
from dataclasses import asdict
from typing import Any, Literal

import click

from xlsenti.cli import options, terminal
from xlsenti.cli.evaluate import print_evaluation
from xlsenti.corpus import ReadOptions
from xlsenti.evaluation import lexicons
from xlsenti.evaluation.lexicons import gold_files, read_gold
from xlsenti.evaluation.study import Protocol, evaluate_file, provenance
from xlsenti.lexicon import read_words
from xlsenti.rules.classifier import load_rules
from xlsenti.translation.columns import in_language


@click.command(
    epilog="\b\nExample: xlsenti lexicon evaluate turkish.tsv --gold hisnet/ --corpus labelled.csv",
    params=[options.LANG, options.LANGUAGE_FILE, options.RULES],
)
@click.argument("path", metavar="L")
@click.option("--gold", metavar="FILE", multiple=True, help="Terms with labels or scores, or lists named by class.")
@click.option("--frequent", metavar="FILE", help="Frequent words, one a line, the most frequent first.")
@click.option("--top", type=click.IntRange(1), metavar="N", help="Take only so many of the frequent words.")
@click.option("--corpus", metavar="FILE", help="Labelled texts to classify as positive or negative.")
@options.json_option
@options.labelled_options
@options.seed_option
def command(
    path: str,
    lang: str | None,
    language_file: str | None,
    gold: tuple[str, ...],
    frequent: str | None,
    top: int | None,
    corpus: str | None,
    rules: Literal["all", "none"],
    as_json: bool,
    reading: ReadOptions,
    seed: int,
) -> None:
    """Measure a lexicon's size, coverage, agreement with a gold list and accuracy."""
    classifier = load_rules(lang, path, None, rules, language_file)
    lexicon, language = classifier.lexicon, classifier.language
    report: dict[str, Any] = {"size": lexicons.size(lexicon)}
    if frequent:
        report["coverage"] = lexicons.coverage(lexicon, read_words(frequent, language)[:top])
    if gold:
        report["gold"] = lexicons.agreement(lexicon, read_gold(gold, language))
    if corpus:
        reading = in_language(reading, language.code, assumed=lang is None)
        report["corpus"] = evaluate_file(corpus, classifier, reading, Protocol(binary=True, seed=seed))
    if as_json:
        files = filter(None, (path, *map(str, gold_files(gold)), frequent, corpus, language_file))
        settings = {"lang": language.code, "top": top, "rules": rules, "seed": seed}
        figures = {name: asdict(part) for name, part in report.items()}
        click.echo(json.dumps(figures | provenance(settings, list(files)), indent=2, ensure_ascii=False))
        return
    accuracy = report.pop("corpus", None)
    rows = ((name, key.replace("_", " "), _shown(x)) for name, part in report.items() for key, x in vars(part).items())
    terminal.print_table(("of", "figure", "value"), rows)
    if accuracy:
        click.echo()
        print_evaluation(accuracy)


def _shown(figure: float | None) -> str:
    return "-" if figure is None else f"{figure:.3f}" if isinstance(figure, float) else f"{figure:,}"
