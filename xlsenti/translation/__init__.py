"""Translation engines, and the batching, cache and retries around them. docs/translate.md describes them.

Importing this package loads no HTTP library, database or engine.
"""

from xlsenti.translation.cache import Estimate
from xlsenti.translation.engines import (
    BatchError,
    Engine,
    EngineError,
    EngineOptions,
    Profile,
    TemporaryError,
    ThrottledError,
)
from xlsenti.translation.scheduling import Budget, Settings
from xlsenti.translation.translator import IncompleteError, Outcome, Translator, TranslatorFactory, translate

__all__ = [
    "BatchError",
    "Budget",
    "Engine",
    "EngineError",
    "EngineOptions",
    "Estimate",
    "IncompleteError",
    "Outcome",
    "Profile",
    "Settings",
    "TemporaryError",
    "ThrottledError",
    "Translator",
    "TranslatorFactory",
    "translate",
]
