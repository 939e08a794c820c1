"""The options that choose a classifier, for `classify` and `evaluate`."""

from dataclasses import dataclass
from typing import Literal

import click

from xlsenti.classifiers.rules import load_rules
from xlsenti.classifiers.verdict import Classifier
from xlsenti.cli import options
from xlsenti.corpus import ReadOptions
from xlsenti.translation.columns import in_language


@dataclass(frozen=True)
class ClassifierChoice:
    lang: str | None
    language_file: str | None
    lexicon: str | None
    add_words: str | None
    rules: Literal["all", "none"]

    @property
    def files(self) -> tuple[str, ...]:
        return tuple(filter(None, (self.lexicon, self.add_words, self.language_file)))

    def load(self) -> Classifier:
        return load_rules(self.lang, self.lexicon, self.add_words, self.rules, self.language_file)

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
)
