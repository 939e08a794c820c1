"""The options that choose a classifier: a model, or else the rules."""

import os
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, TypeAlias

from xlsenti.corpus import ReadOptions
from xlsenti.errors import InputError
from xlsenti.lexicon import ScoreRange
from xlsenti.rules.classifier import LexiconLike, Rules, load_rules
from xlsenti.rules.multilingual import MultilingualRules, is_auto
from xlsenti.text.language import language_code
from xlsenti.translation.corpus import SAY_WHICH, check_language, in_language
from xlsenti.verdicts import Classifier

if TYPE_CHECKING:
    from xlsenti.estimators import TextEstimator
    from xlsenti.models import Model

ModelLike: TypeAlias = "str | os.PathLike[str] | Model | TextEstimator"
"""A model's file, a loaded model, or a fitted estimator, which stands for the model that it would save."""


@dataclass(frozen=True)
class Choice:
    """The options that choose a classifier. `xlsenti.classify` describes each."""

    lang: str | None
    language_file: str | Path | None
    lexicon: LexiconLike | None
    add_words: LexiconLike | None
    rules: Literal["all", "none"]
    model: "ModelLike | None" = None
    lexicon_scale: ScoreRange | None = None

    @property
    def _given(self) -> list[object]:
        options = (self.model, self.lexicon, self.add_words, self.language_file)
        return [option for option in options if option is not None]

    @property
    def files(self) -> tuple[str, ...]:
        """The files among the options, which no output may replace."""
        return tuple(os.fspath(file) for file in self._given if isinstance(file, str | os.PathLike))

    @property
    def is_own(self) -> bool:
        """Whether any option but the language asks for another classifier than the shipped one."""
        return self.rules != "all" or bool(self._given)

    def load(self) -> Classifier:
        """Load the model if one is given, or else the rules."""
        is_shipped = self.model is None and self.lexicon is None and self.language_file is None and self.rules == "all"
        if is_shipped and (self.lang is None or is_auto(self.lang)):
            return MultilingualRules(
                load_rules("tr", None, self.add_words, "all", None, self.lexicon_scale), bool(self.lang)
            )
        if is_auto(self.lang):
            raise InputError(
                "`lang=` auto uses each language's shipped rules, so it takes no model, lexicon or language file"
            )
        if self.model is None:
            return load_rules(
                self.lang, self.lexicon, self.add_words, self.rules, self.language_file, self.lexicon_scale
            )
        if self.lexicon or self.language_file or self.rules != "all":
            raise InputError("a model has its own lexicon and rules; leave out `lexicon=`, `language_file=`, `rules=`")
        # Imported here so that the rules do not wait for SciPy.
        from xlsenti.models import Model, load_model
        from xlsenti.models.model import with_added_words

        path = Path(self.model) if isinstance(self.model, str | os.PathLike) else None
        model: Any = load_model(path) if path else getattr(self.model, "model_", self.model)
        if isinstance(rules := getattr(model, "rules_", None), Rules):
            if self.lang or self.add_words:
                raise InputError("a RuleClassifier has its own language and added words; give them to it")
            return rules
        if not isinstance(model, Model):
            raise InputError(f"this {type(model).__name__} is no model; give a file, a model or a fitted estimator")
        if self.lang and language_code(self.lang) != model.language.code:
            if self.add_words and model.portable:
                raise InputError("in another language a model reads no single words; leave out `add_words=`")
            try:
                return model.in_language(self.lang)
            except InputError as error:
                raise InputError(str(error), path) from None
        return with_added_words(model, self.add_words) if self.add_words else model

    def reading(self, given: ReadOptions, classifier: Classifier) -> ReadOptions:
        """Adjust the `given` options to read text in the language of `classifier`."""
        code = classifier.language.code
        return in_language(given, code, assumed=self._is_assumed(classifier), remedy=self._remedy(classifier))

    def check_texts(self, texts: Sequence[str], classifier: Classifier) -> None:
        """Warn of texts that `reading` would refuse in a file."""
        if self._is_assumed(classifier):
            check_language(texts, classifier.language.code, self._remedy(classifier))

    def _is_assumed(self, classifier: Classifier) -> bool:
        is_unnamed = classifier.language.is_assumed(self.lang) if self.model is None else self.lang is None
        return is_unnamed and not isinstance(classifier, MultilingualRules)

    def _remedy(self, classifier: Classifier) -> str:
        if self.model is None or getattr(classifier, "portable", None):
            return SAY_WHICH
        code = classifier.language.code
        return f"the model is for '{code}', so translate the text or use another. If it is '{code}', give `lang=`"
