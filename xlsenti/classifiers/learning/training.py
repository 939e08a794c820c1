"""The settings of supervised training."""

from dataclasses import dataclass
from typing import Literal, get_args, get_origin, get_type_hints

from xlsenti.classifiers.linear import RuleView, View, WordView
from xlsenti.classifiers.rules import Rules
from xlsenti.errors import InputError
from xlsenti.text import Language
from xlsenti.text.features import FeatureSettings, Form, word_lists

Method = Literal["auto", "nb", "svm", "maxent"]
Weighting = Literal["binary", "frequency", "idf", "tfidf", "delta-idf", "delta-tfidf"]
Selection = Literal["all", "ig", "lr", "wllr"]


@dataclass(frozen=True)
class Training:
    """`auto` sees words, their runs of letters and the rules. The theses' classifiers see words alone."""

    classifier: Method = "auto"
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
    balanced: bool = True
    """Whether each class counts the same, however many rows it has."""
    calibrated: bool = True
    seed: int = 0

    def __post_init__(self) -> None:
        for name, kind in get_type_hints(Training).items():
            if get_origin(kind) is Literal and getattr(self, name) not in get_args(kind):
                choices = ", ".join(map(str, get_args(kind)))
                raise InputError(f"{name} must be one of {choices}, not {getattr(self, name)!r}")
        if self.keep < 1 or (self.min_count is not None and self.min_count < 1):
            raise InputError("keep and min_count must be at least 1")
        if self.classifier == "auto" and (self.weighting, self.selection) != ("binary", "all"):
            raise InputError("auto weighs features itself; for a weighting or selection choose nb, svm or maxent")

    def views(self, knowledge: Rules | Language) -> tuple[View, ...]:
        """`knowledge` is the rules for a language, or just the language."""
        language = language_of(knowledge)
        stop_words, negators = word_lists(language)
        features = FeatureSettings(
            self.form, self.ngrams == 2, self.replace_numbers, stop_words * self.stop_words, negators * self.negation
        )
        if self.classifier != "auto":
            presence = self.weighting in ("binary", "idf", "delta-idf")
            return (WordView(language, features, letters=False, presence=presence, by_length=False),)
        words = WordView(language, features)
        return (words, RuleView(knowledge)) if isinstance(knowledge, Rules) else (words,)


def language_of(knowledge: Rules | Language) -> Language:
    return knowledge.language if isinstance(knowledge, Rules) else knowledge
