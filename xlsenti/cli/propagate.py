"""xlsenti propagate."""

from collections.abc import Iterator
from contextlib import nullcontext
from dataclasses import replace
from typing import Any

import click

from xlsenti.cli import learning_options as learning
from xlsenti.cli import options
from xlsenti.cli.engine_options import EngineChoice, engine_options
from xlsenti.cli.terminal import output_verdicts
from xlsenti.corpus import Batch, ReadOptions
from xlsenti.graph.methods import GraphMethod, Settings
from xlsenti.graph.sheet_labelling import SheetLabelling, open_partly_labelled
from xlsenti.graph.similarity import COMPONENTS, HYBRID
from xlsenti.learning.inputs import read_source, translated, translation_estimate
from xlsenti.learning.task import parse_priors
from xlsenti.models import save_model
from xlsenti.models.classes import Scale
from xlsenti.numeric.neighbours import Search
from xlsenti.numeric.propagation import Balance, Combination
from xlsenti.text.language import language_code
from xlsenti.verdicts import Verdicts


def _settings(priors: str | None, similarity: str | None, **given: Any) -> Settings:
    components = None if similarity is None else tuple(similarity.replace(",", " ").split())
    return Settings(priors=None if priors is None else parse_priors(priors), similarity=components, **given)


_settings_options = options.bundle(
    "settings",
    _settings,
    options.choice(
        "--method", GraphMethod, "auto is the most accurate; the others are the thesis's graph methods.", "auto"
    ),
    click.Option(["--priors"], metavar="SHARES", help="The unlabelled rows' shares: positive=0.9,negative=0.1."),
    click.Option(
        ["--similarity"], metavar="PARTS", help=f"Some of {', '.join(COMPONENTS)}. [default: {','.join(HYBRID)}]"
    ),
    click.Option(
        ["--k-labelled"], type=float, metavar="K", help="Labelled neighbours; below 1, a share of the labels."
    ),
    click.Option(["--k-unlabelled"], type=int, metavar="K", help="Unlabelled neighbours."),
    click.Option(["--beta"], type=float, help="The weight of unlabelled neighbours beside labelled ones."),
    click.Option(["--alpha"], type=float, help="For lp-alpha-beta, the graph's weight beside a linear model's."),
    options.choice("--balance", Balance, "Force the class shares by class mass normalisation or by label bidding."),
    options.choice("--combination", Combination, "hier decides the polarity first and then the rating."),
    options.choice("--search", Search, "How neighbours are found. auto is approximate in large files."),
    click.Option(["--tune"], is_flag=True, help="Choose K, beta and alpha by cross-validation on the labelled rows."),
)


@click.command(epilog="Example: xlsenti propagate partly_labelled.csv -o labelled.csv")
@click.argument("file")
@click.option(
    "--labels",
    "sheets",
    metavar="SHEET",
    multiple=True,
    help="A filled sheet from sample, or any labelled texts. Repeatable.",
)
@click.option("--source", "sources", metavar="FILE", multiple=True, help="Labelled rows of another domain. Repeatable.")
@click.option("--source-lang", metavar="CODE", help="The sources' language, if it is not FILE's; they are translated.")
@learning.other_columns("source")
@learning.scale_option
@click.option("--save-model", "saved", metavar="M", help="Also write a model, for classify --model.")
@options.binary_option
@_settings_options
@learning.language_options
@options.encoder_options
@options.table_options
@options.labelled_options
@engine_options
@options.seed_option
def command(
    file: str,
    sheets: tuple[str, ...],
    sources: tuple[str, ...],
    source_lang: str | None,
    source_reading: learning.OtherColumns,
    scale: Scale,
    saved: str | None,
    binary: bool,
    settings: Settings,
    language: learning.LanguageChoice,
    encoder: str | bool,
    writing: options.Writing,
    reading: ReadOptions,
    engines: EngineChoice,
    seed: int,
) -> None:
    """Label every row from a few that are labelled, or from another domain's labels.

    An empty label cell means unlabelled. Given labels are kept. With --labels it also prints the
    cross-validated accuracy before and after learning from them.
    """
    if not sources and (source_lang or any(source_reading)):
        raise click.UsageError("the --source-... options describe the files given with --source; give some.")
    learning.check_distinct(writing.output or "-", saved, "--save-model")
    rules = language.load(use_lexicon=True)
    codes = language_code(source_lang or rules.language.code), rules.language.code
    source = read_source(sources, source_reading.over(reading), scale, *codes, None if source_lang else "source_lang")
    if engines.dry_run:
        engines.report(translation_estimate(source, *codes, engines.translator))
        return
    inputs, reading = (file, *sheets, *sources, *language.files, *engines.files), language.reading(reading, rules)
    with (
        engines.running(*inputs, writing.output, saved),
        learning.reserved(saved, *inputs) if saved else nullcontext() as model_file,
        open_partly_labelled(file, reading, sheets, scale, needs_labels=not sources) as target,
    ):
        # Lazy, so that the output is opened first and a bad name costs no time or quota.
        def judged() -> Iterator[tuple[Batch, Verdicts]]:
            chosen = replace(settings, binary=binary, seed=seed)
            labelling = SheetLabelling(rules, target, translated(source, *codes, engines.translator), chosen, encoder)
            if model_file:
                save_model(labelling.model(), model_file)
            yield from target.batches(labelling.verdicts())
            if sheets:
                click.echo(labelling.gain() or "the labels are too few to cross-validate accuracy", err=True)

        output_verdicts(judged(), target.corpus, writing, inputs)
