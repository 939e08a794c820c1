"""Options that several commands share. Each group reaches the command as one argument."""

import functools
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, get_args

import click

from xlsenti.corpus import ReadOptions, parse_label_map
from xlsenti.running.choice import Choice

Command = Callable[..., Any]
Decorator = Callable[[Command], Command]


def bundle(name: str, make: Callable[..., object], *options: click.Option) -> Decorator:
    """Add `options` to a command, and pass it `make` of their values as the argument `name`."""

    def decorate(command: Command) -> Command:
        @functools.wraps(command)
        def bundled(**values: Any) -> Any:
            own = {str(option.name): values.pop(str(option.name)) for option in options}
            return command(**values, **{name: make(**own)})

        bundled.__dict__["__click_params__"] = [*getattr(command, "__click_params__", ()), *reversed(options)]
        return bundled

    return decorate


def choice(name: str, kind: object, text: str, default: str | None = None) -> click.Option:
    """An option that takes one of the values of a `Literal`."""
    return click.Option([name], type=click.Choice(get_args(kind)), default=default, help=text)


def _read_options(label_map: str | None = None, **columns: Any) -> ReadOptions:
    return ReadOptions(label_map=parse_label_map(label_map) if label_map else None, **columns)


def _one_sheet(_context: click.Context, _option: click.Parameter, names: tuple[str, ...]) -> str | None:
    if len(set(names)) > 1:
        raise click.BadParameter("name one sheet, or leave it out to read all the sheets of texts.")
    return next(iter(names), None)


SHEET = click.Option(
    ["--sheet"],
    metavar="NAME",
    multiple=True,
    callback=_one_sheet,
    help="The corpus's sheet in a workbook. [default: all with texts]",
)
_TEXT_OPTIONS = (
    click.Option(["--text-column"], metavar="NAME", help="The column of texts, by name or by number from 1."),
    click.Option(["--title-column"], metavar="NAME", help="A column of titles, read before each text."),
    click.Option(["--encoding"], metavar="NAME", help="The file's encoding, such as windows-1254."),
    SHEET,
)
_LABEL_OPTIONS = (
    click.Option(["--label-column"], metavar="NAME", help="The column of labels or stars."),
    click.Option(["--label-map"], metavar="MAP", help="What the labels mean: 0=negative,1=positive,2=neutral."),
)

text_options = bundle("reading", _read_options, *_TEXT_OPTIONS)
labelled_options = bundle("reading", _read_options, *_TEXT_OPTIONS, *_LABEL_OPTIONS)


@dataclass(frozen=True)
class Writing:
    output: str | None
    delimiter: str | None
    raw_cells: bool


def writing_options(or_else: str = "") -> Decorator:
    """The options of a table to write. `or_else` ends the help of -o."""
    output = f"A .csv, .tsv, .xlsx, .jsonl or .parquet file to write{or_else}. [default: standard output]"
    return bundle(
        "writing",
        Writing,
        click.Option(["-o", "--output"], metavar="OUT", help=output),
        click.Option(["--delimiter"], metavar="CHAR", help="The output's separator: , ; | or tab."),
        click.Option(["--raw-cells"], is_flag=True, help="Put no apostrophe before text that looks like a formula."),
    )


table_options = writing_options()

LANG = click.Option(
    ["--lang"], metavar="CODE", help="The language of the text. [default: the model's or lexicon's, or tr]"
)
LANGUAGE_FILE = click.Option(["--language-file"], metavar="FILE", help="A language's casing, negators and other cues.")
LEXICON = click.Option(["--lexicon"], metavar="L", help="A lexicon in place of the shipped one.")


def _score_range(text: str) -> tuple[float, float]:
    try:
        low, high = map(float, text.split(","))
    except ValueError:
        raise ValueError("give two numbers with a comma between them, such as 1,9") from None
    return low, high


LEXICON_SCALE = click.Option(
    ["--lexicon-scale"], type=_score_range, metavar="LOW,HIGH", help="The ends of the lexicon's scale, such as 1,9."
)
RULES = click.Option(["--rules"], type=click.Choice(["all", "none"]), default="all", help="none: a plain sum of words.")
ADD_WORDS = click.Option(["--add-words"], metavar="FILE", help="Terms and scores to lay over the lexicon; 0 silences.")

encoder_options = bundle(
    "encoder",
    lambda encoder, encoder_model: encoder_model or encoder,
    click.Option(["--encoder"], is_flag=True, help="Use a multilingual sentence encoder too; needs the neural extra."),
    click.Option(["--encoder-model"], metavar="NAME", help="Another encoder, from the Hugging Face hub or a folder."),
)
lexicon_output = click.option("-o", "--output", metavar="L", required=True, help="The lexicon file to write.")
binary_option = click.option("--binary", is_flag=True, help="Never answer neutral; a tie is positive.")
json_option = click.option("--json", "as_json", is_flag=True, help="Print the result as JSON.")
_SEED = click.IntRange(0, 2**32 - 1)
seed_option = click.option("--seed", type=_SEED, default=0, help="The seed of random choices.")
idle_seed_option = click.option(
    "--seed", type=_SEED, expose_value=False, help="Has no effect, as nothing here is random."
)
"""So that a script may give its seed to every command."""

classifier_options = bundle(
    "choice",
    Choice,
    click.Option(
        ["--lang"],
        metavar="CODE",
        help="The text's language, or auto to find each row's. [default: the model's or lexicon's; or else Turkish, "
        "but for rows that are plainly in another]",
    ),
    LANGUAGE_FILE,
    LEXICON,
    LEXICON_SCALE,
    ADD_WORDS,
    RULES,
    click.Option(
        ["--model"], metavar="M", help="A model from train, adapt, cotrain or propagate, in place of the rules."
    ),
)
