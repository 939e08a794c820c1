"""Sentiment analysis for languages with few resources, Turkish first."""

import importlib
from typing import TYPE_CHECKING, Any

from xlsenti.errors import InputError, XlsentiError

if TYPE_CHECKING:
    from xlsenti.classifiers.rule_estimator import RuleClassifier
    from xlsenti.classifiers.rules import classify
    from xlsenti.corpus import read_corpus
    from xlsenti.lexicon import Lexicon, read_lexicon

__version__ = "0.1.0"
__all__ = ["InputError", "Lexicon", "RuleClassifier", "XlsentiError", "classify", "read_corpus", "read_lexicon"]

# Names are imported on first use, so that the rules do not wait for scikit-learn.
_MODULES = {
    "Lexicon": "lexicon",
    "RuleClassifier": "classifiers.rule_estimator",
    "classify": "classifiers.rules",
    "read_corpus": "corpus",
    "read_lexicon": "lexicon",
}


def __getattr__(name: str) -> Any:
    if name not in _MODULES:
        raise AttributeError(f"module 'xlsenti' has no attribute {name!r}")
    return getattr(importlib.import_module(f"xlsenti.{_MODULES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
