"""xlsenti languages, xlsenti lexicon, and the subcommands that inspect a lexicon."""

import json
import sys
from dataclasses import asdict
from typing import Literal

import click

from xlsenti.cli import LazyGroup, options, terminal
from xlsenti.corpus import ReadOptions, write_table
from xlsenti.lexicon import (
    Entry,
    ScoreRange,
)
from xlsenti.lexicon.storage import entry_cell
from xlsenti.rules.classifier import Rules, load_rules
from xlsenti.shipped import languages
from xlsenti.translation.corpus import in_language

_MAKING = ("build", "compile", "translate", "filter", "merge", "mine")

command = LazyGroup(
    {name: f"lexicon_making:{name}_command" for name in _MAKING}
    | {name: f"lexicon:{name}_command" for name in ("evaluate", "lookup")},
    name="lexicon",
    help="Make, translate and inspect sentiment lexicons.",
    epilog="Example: xlsenti lexicon build --to tr -o turkish.tsv",
)


@click.command(
    "evaluate",
    epilog="\b\nExample: xlsenti lexicon evaluate turkish.tsv --gold hisnet/ --corpus labelled.csv",
    params=[options.LANG, options.LANGUAGE_FILE, options.LEXICON_SCALE, options.RULES],
)
@click.argument("path", metavar="L")
@click.option("--gold", metavar="FILE", multiple=True, help="Terms with labels or scores, or lists named by class.")
@click.option("--frequent", metavar="FILE", help="Frequent words, one a line, the most frequent first.")
@click.option("--top", type=click.IntRange(1), metavar="N", help="Take only so many of the frequent words.")
@click.option("--corpus", metavar="FILE", help="Labelled texts to classify as positive or negative.")
@options.json_option
@options.labelled_options
@options.seed_option
def evaluate_command(
    path: str,
    lang: str | None,
    language_file: str | None,
    lexicon_scale: ScoreRange | None,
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
    from xlsenti.cli.evaluate import print_evaluation
    from xlsenti.evaluation.lexicons import evaluate_lexicon, gold_files
    from xlsenti.evaluation.scoring import Evaluation
    from xlsenti.evaluation.study import provenance

    classifier = load_rules(lang, path, None, rules, language_file, lexicon_scale)
    language = classifier.language
    reading = in_language(reading, language.code, assumed=language.is_assumed(lang))
    report = evaluate_lexicon(classifier, gold, frequent, top, corpus, reading, seed)
    if as_json:
        files = filter(None, (path, *map(str, gold_files(gold)), frequent, corpus, language_file))
        settings = {"lang": language.code, "top": top, "rules": rules, "seed": seed}
        figures = {name: asdict(part) for name, part in report.items()}
        click.echo(json.dumps(figures | provenance(settings, list(files)), indent=2, ensure_ascii=False))
        return
    accuracy = report.pop("corpus", None)
    rows = ((name, key.replace("_", " "), _shown(x)) for name, part in report.items() for key, x in vars(part).items())
    terminal.print_table(("of", "figure", "value"), rows)
    if isinstance(accuracy, Evaluation):
        click.echo()
        print_evaluation(accuracy)


def _shown(figure: float | None) -> str:
    return "-" if figure is None else f"{figure:.3f}" if isinstance(figure, float) else f"{figure:,}"


_lexicon_options = options.bundle(
    "rules", load_rules, options.LANG, options.LANGUAGE_FILE, options.LEXICON, options.LEXICON_SCALE, options.ADD_WORDS
)


@click.command("lookup", epilog="Example: xlsenti lexicon lookup beğenmedim 'hayal kırıklığı'")
@click.argument("words", nargs=-1, required=True, metavar="WORD...")
@_lexicon_options
@options.idle_seed_option
def lookup_command(words: tuple[str, ...], rules: Rules) -> None:
    """Show the entry that each word or phrase is a form of, and where it came from."""
    header = ("word", "negated", *Entry._fields)
    rows = []
    for word, found in zip(words, rules.lookup(words), strict=True):
        if found:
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


@click.command("languages", epilog="Example: xlsenti languages --json")
@options.json_option
@options.idle_seed_option
def languages_command(as_json: bool) -> None:
    """List the languages that work with only --lang, with each one's size, sources and accuracy."""
    if as_json:
        records = [{key: x for key, x in one._asdict().items() if x not in (None, "")} for one in languages()]
        click.echo(json.dumps(records, indent=2, ensure_ascii=False))
        return
    rows = [
        (code, name, f"{terms:,}", f"{accuracy:.1%}" if accuracy else "unmeasured", licence, "; ".join(sources))
        for code, name, terms, sources, licence, accuracy, _ in languages()
    ]
    terminal.print_table(("code", "name", "terms", "accuracy", "licence", "sources"), rows)
