"""The settings of supervised training."""

import math
from dataclasses import dataclass
from typing import Literal, get_origin, get_type_hints

from xlsenti.errors import InputError, check_choice
from xlsenti.learning.knowledge import Knowledge, language_of
from xlsenti.models import EncoderView, RuleView, View, WordView
from xlsenti.neural import EncoderLike
from xlsenti.rules.classifier import Rules
from xlsenti.text.features import FeatureSettings, Form, word_lists

Method = Literal["auto", "nb", "svm", "maxent"]
Weighting = Literal["binary", "frequency", "idf", "tfidf", "delta-idf", "delta-tfidf"]
Selection = Literal["all", "ig", "lr", "wllr"]


@dataclass(frozen=True)
class Training:
    """`auto` sees words, their runs of letters and the rules. The theses' classifiers see words alone."""

    classifier: Method = "auto"
    use_lexicon: bool = True
    form: Form = "folded"
    ngrams: Literal[1, 2] = 2
    stop_words: bool = False
    """Whether to remove them."""
    negation: bool = False
    replace_numbers: bool = False
    min_count: int | None = None
    """The fewest rows that must have a feature. By default 1, or 2 from a thousand rows on."""
    weighting: Weighting = "binary"
    selection: Selection = "all"
    keep: int = 1000
    """How many features a selection keeps."""
    cost: float = 0.05
    """The C of `svm`. The theses' libraries have 1, which overfits."""
    balanced: bool = True
    """Whether each class counts the same, however many rows it has."""
    calibrated: bool = True
    seed: int = 0

    def __post_init__(self) -> None:
        for name, kind in get_type_hints(Training).items():
            if get_origin(kind) is Literal:
                check_choice(name, getattr(self, name), kind)
        if self.keep < 1 or (self.min_count is not None and self.min_count < 1):
            raise InputError("keep and min_count must be at least 1")
        if not 0 < self.cost < math.inf:
            raise InputError(f"cost must be a number above 0, not {self.cost!r}")
        if self.classifier == "auto" and (self.weighting, self.selection) != ("binary", "all"):
            raise InputError("auto weighs features itself; for a weighting or selection choose nb, svm or maxent")

    @property
    def uses_lexicon(self) -> bool:
        return self.use_lexicon and self.classifier == "auto"

    def views(self, knowledge: Knowledge, encoder: EncoderLike = None) -> tuple[View, ...]:
        language = language_of(knowledge)
        stop_words, negators = word_lists(language)
        features = FeatureSettings(
            self.form, self.ngrams == 2, self.replace_numbers, stop_words * self.stop_words, negators * self.negation
        )
        if self.classifier != "auto":
            refuse_encoder(encoder, self.classifier)
            presence = self.weighting in ("binary", "idf", "delta-idf")
            return (WordView(language, features, letters=False, presence=presence, by_length=False),)
        rules = [RuleView(knowledge)] if isinstance(knowledge, Rules) and self.use_lexicon else []
        return (WordView(language, features), *rules, *EncoderView.of(language, encoder))


def refuse_encoder(encoder: EncoderLike, method: str) -> None:
    """The theses' methods are kept as they were published."""
    if encoder and method != "auto":
        raise InputError(f"{method} has no use for an encoder; leave out --encoder, or choose auto")
