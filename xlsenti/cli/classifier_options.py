"""The options that choose a classifier, for `classify` and `evaluate`."""

from dataclasses import dataclass
from typing import Literal

import click

from xlsenti.classifiers.rules import load_rules
from xlsenti.classifiers.verdict import Classifier
from xlsenti.cli import options
from xlsenti.corpus import ReadOptions
from xlsenti.errors import InputError
from xlsenti.text.language import language_code
from xlsenti.translation.columns import in_language


@dataclass(frozen=True)
class ClassifierChoice:
    lang: str | None
    language_file: str | None
    lexicon: str | None
    add_words: str | None
    rules: Literal["all", "none"]
    model: str | None = None

    @property
    def files(self) -> tuple[str, ...]:
        return tuple(filter(None, (self.model, self.lexicon, self.add_words, self.language_file)))

    def load(self) -> Classifier:
        if self.model is None:
            return load_rules(self.lang, self.lexicon, self.add_words, self.rules, self.language_file)
        if self.lexicon or self.language_file or self.rules != "all":
            raise click.UsageError(
                "a model holds its own lexicon and rules; leave out --lexicon, --language-file, --rules."
            )
        # Imported here so that the rules do not wait for SciPy.
        from xlsenti.classifiers.linear import load_model
        from xlsenti.classifiers.linear.overlay import with_added_words

        model = load_model(self.model)
        if self.lang and language_code(self.lang) != model.language.code:
            if self.add_words and model.portable:
                raise click.UsageError("in another language a model reads no single words; leave out --add-words.")
            try:
                return model.in_language(self.lang)
            except InputError as error:
                raise InputError(str(error), self.model) from None
        return with_added_words(model, self.add_words) if self.add_words else model

    def reading(self, given: ReadOptions, classifier: Classifier) -> ReadOptions:
        return in_language(given, classifier.language.code, assumed=self.lang is None)


classifier_options = options.bundle(
    "choice",
    ClassifierChoice,
    options.LANG,
    options.LANGUAGE_FILE,
    options.LEXICON,
    options.ADD_WORDS,
    click.Option(["--rules"], type=click.Choice(["all", "none"]), default="all", help="none: a plain sum of words."),
    click.Option(
        ["--model"], metavar="M", help="A model from train, adapt, cotrain or propagate, in place of the rules."
    ),
)
