"""Sentiment analysis for languages with few resources, Turkish first."""

import importlib
from typing import TYPE_CHECKING, Any

from xlsenti.errors import InputError, XlsentiError

if TYPE_CHECKING:
    from xlsenti.api import classify, classify_files, classify_frame, evaluate
    from xlsenti.api.analysis import propagate, report, sample, summarize, topics
    from xlsenti.corpus import read_corpus
    from xlsenti.estimators import (
        AdaptedClassifier,
        CoTrainedClassifier,
        GraphClassifier,
        RuleClassifier,
        SupervisedClassifier,
    )
    from xlsenti.graph.domains import compare_domains
    from xlsenti.lexicon import Lexicon, read_lexicon, write_lexicon
    from xlsenti.lexicon.building import build_lexicon
    from xlsenti.models import load_model
    from xlsenti.shipped import languages
    from xlsenti.verdicts import Verdict

__version__ = "0.1.0"
__all__ = [
    "AdaptedClassifier",
    "CoTrainedClassifier",
    "GraphClassifier",
    "InputError",
    "Lexicon",
    "RuleClassifier",
    "SupervisedClassifier",
    "Verdict",
    "XlsentiError",
    "build_lexicon",
    "classify",
    "classify_files",
    "classify_frame",
    "compare_domains",
    "evaluate",
    "languages",
    "load_model",
    "propagate",
    "read_corpus",
    "read_lexicon",
    "report",
    "sample",
    "summarize",
    "topics",
    "write_lexicon",
]

# Names are imported on first use, so that the rules do not wait for scikit-learn.
_MODULES = {
    "AdaptedClassifier": "estimators",
    "CoTrainedClassifier": "estimators",
    "GraphClassifier": "estimators",
    "Lexicon": "lexicon",
    "RuleClassifier": "estimators",
    "SupervisedClassifier": "estimators",
    "Verdict": "verdicts",
    "build_lexicon": "lexicon.building",
    "classify": "api",
    "classify_files": "api",
    "classify_frame": "api",
    "compare_domains": "graph.domains",
    "evaluate": "api",
    "languages": "shipped",
    "load_model": "models",
    "propagate": "api.analysis",
    "read_corpus": "corpus",
    "read_lexicon": "lexicon",
    "report": "api.analysis",
    "sample": "api.analysis",
    "summarize": "api.analysis",
    "topics": "api.analysis",
    "write_lexicon": "lexicon",
}


def __getattr__(name: str) -> Any:
    if name not in _MODULES:
        raise AttributeError(f"module 'xlsenti' has no attribute {name!r}")
    return getattr(importlib.import_module(f"xlsenti.{_MODULES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
