"""The options that choose a classifier, for `classify` and `evaluate`."""

import click

from xlsenti.cli import options
from xlsenti.running.choice import Choice


class ClassifierChoice(Choice):
    """On the command line these are the names of files."""

    language_file: str | None
    lexicon: str | None
    add_words: str | None
    model: str | None


classifier_options = options.bundle(
    "choice",
    ClassifierChoice,
    click.Option(
        ["--lang"],
        metavar="CODE",
        help="The text's language, or auto to find each row's. [default: the model's or lexicon's; or else Turkish, "
        "but for rows that are plainly in another]",
    ),
    options.LANGUAGE_FILE,
    options.LEXICON,
    options.LEXICON_SCALE,
    options.ADD_WORDS,
    options.RULES,
    click.Option(
        ["--model"], metavar="M", help="A model from train, adapt, cotrain or propagate, in place of the rules."
    ),
)
