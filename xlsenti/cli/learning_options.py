"""Options and steps that the commands that learn share."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, NamedTuple, get_args

import click

from xlsenti.cli import options
from xlsenti.corpus import ReadOptions, atomic_output
from xlsenti.learning.inputs import initial_rules
from xlsenti.learning.supervised import Method, Selection, Training, Weighting
from xlsenti.models.classes import Scale
from xlsenti.models.storage import model_draft
from xlsenti.rules.classifier import Rules
from xlsenti.text.features import Form
from xlsenti.translation.corpus import in_language


@dataclass(frozen=True)
class LanguageChoice:
    lang: str | None
    language_file: str | None
    lexicon: str | None
    add_words: str | None
    lexicon_scale: tuple[float, float] | None = None

    @property
    def files(self) -> tuple[str | None, ...]:
        return self.lexicon, self.add_words, self.language_file

    def load(self, use_lexicon: bool) -> Rules:
        return initial_rules(
            self.lang, self.lexicon, self.add_words, self.language_file, use_lexicon, self.lexicon_scale
        )

    def reading(self, given: ReadOptions, rules: Rules) -> ReadOptions:
        return in_language(given, rules.language.code, assumed=rules.language.is_assumed(self.lang))


language_options = options.bundle(
    "language",
    LanguageChoice,
    options.LANG,
    options.LANGUAGE_FILE,
    options.LEXICON,
    options.LEXICON_SCALE,
    options.ADD_WORDS,
)


def _training(no_lexicon: bool, keep_shares: bool, no_calibration: bool, **given: Any) -> Training:
    return Training(use_lexicon=not no_lexicon, balanced=not keep_shares, calibrated=not no_calibration, **given)


training_options = options.bundle(
    "training",
    _training,
    options.choice(
        "--classifier", Method, "auto is the most accurate; the others are the theses', over words alone.", "auto"
    ),
    click.Option(["--no-lexicon"], is_flag=True, help="Let auto learn from the labels alone, without the rules."),
    options.choice(
        "--form", Form, "folded is the typed word in plain lower case; token is its standard spelling.", "folded"
    ),
    click.Option(["--ngrams"], type=click.IntRange(1, 2), default=2, help="1: words. 2, the default: pairs too."),
    click.Option(["--stop-words"], is_flag=True, help="Remove stop words."),
    click.Option(["--negation"], is_flag=True, help="Tag up to four words after a negator."),
    click.Option(["--replace-numbers"], is_flag=True, help="Take all numbers as one word."),
    click.Option(["--min-count"], type=click.IntRange(1), metavar="N", help="Drop features that fewer rows have."),
    options.choice("--weighting", Weighting, "The features' values, for nb, svm and maxent.", "binary"),
    options.choice("--selection", Selection, "Information gain, or the plain or weighted likelihood ratio.", "all"),
    click.Option(
        ["--keep"], type=click.IntRange(1), default=1000, metavar="N", help="Features to select. [default: 1000]"
    ),
    click.Option(["--cost"], type=float, default=Training.cost, metavar="C", help="svm's C. [default: 0.05]"),
    click.Option(["--keep-shares"], is_flag=True, help="Expect the labelled rows' class shares, not equal ones."),
    click.Option(["--no-calibration"], is_flag=True, help="Keep the classifier's own decisions, as the theses do."),
)


class OtherColumns(NamedTuple):
    """The columns of files in another language, where they differ from the main file's."""

    text: str | None
    label: str | None

    def over(self, main: ReadOptions) -> ReadOptions:
        return replace(main, text_column=self.text or main.text_column, label_column=self.label or main.label_column)


def other_columns(role: str) -> options.Decorator:
    """The options --ROLE-text-column and --ROLE-label-column, as the argument `ROLE_reading`."""
    declared = (
        click.Option(
            [f"--{role}-{part}-column", part], metavar="NAME", help=f"The --{role} files' {part} column, if it differs."
        )
        for part in OtherColumns._fields
    )
    return options.bundle(f"{role}_reading", OtherColumns, *declared)


model_output = click.option("-o", "--output", metavar="M", required=True, help="The model file to write.")
scale_option = click.option(
    "--scale",
    type=click.Choice(get_args(Scale)),
    default="polarity",
    help="stars: the classes are the ratings, 1 to 5.",
)
positive_share_option = click.option(
    "--positive-share",
    type=click.FloatRange(0, 1, min_open=True, max_open=True),
    metavar="SHARE",
    help="How much of the unlabelled text is positive, if you know: 0.9.",
)


@contextmanager
def reserved(output: str, *inputs: str | None) -> Iterator[Path]:
    """The file to write in place of `output`. It is claimed before the work, so that a bad name costs no time."""
    if output == "-":
        raise click.UsageError("this output cannot go to standard output; give it a file name.")
    with model_draft(output, inputs) as temporary:
        yield temporary


def check_distinct(output: str, other: str | None, option: str) -> None:
    if other and os.path.realpath(other) == os.path.realpath(output):
        raise click.UsageError(f"give {option} a file of its own.")


def print_shares(shares: dict[str, float]) -> None:
    listed = ", ".join(f"{share:.1%} {name}" for name, share in shares.items())
    click.echo(
        f"predicted: {listed}; labelling a few rows from `xlsenti sample` can correct these for errors", err=True
    )


plot_option = click.option("--plot", metavar="SVG", help="Also draw the result, in this .svg file.")


@contextmanager
def plot_file(plot: str | None, *others: str | None) -> Iterator[Path | None]:
    """Give the file to write in place of `plot`. `others` are the command's inputs and other outputs."""
    if plot is None:
        yield None
        return
    if not plot.lower().endswith(".svg"):
        raise click.UsageError("give --plot a name that ends in .svg.")
    for other in others:
        check_distinct(plot, other, "--plot")
    with atomic_output(plot, others) as temporary:
        yield temporary
