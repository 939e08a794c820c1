"""The engines by name. Each is imported when it is chosen."""

import importlib
import inspect
from collections.abc import Sequence
from dataclasses import dataclass
from os import PathLike

from xlsenti.errors import InputError
from xlsenti.translation.engine import Engine

ENGINES = {
    "dictionary": "gloss.GlossEngine",
    "table": "replay.TableEngine",
    "google-web": "services.google_web.GoogleWebEngine",
    "google": "services.google.GoogleEngine",
    "deepl": "services.deepl.DeepLEngine",
    "yandex": "services.yandex.YandexEngine",
    "libre": "services.libre.LibreEngine",
    "openai": "services.openai.ChatEngine",
}
"""Each class takes the source and target language codes, then by keyword those `EngineOptions` that it has a use for."""


@dataclass(frozen=True)
class EngineOptions:
    """What the user has said of an engine. What is left out keeps the engine's default."""

    dictionaries: Sequence[str | PathLike[str]] = ()
    tables: Sequence[str | PathLike[str]] = ()
    url: str | None = None
    model: str | None = None
    timeout: float | None = None


def make_engine(name: str, source: str, target: str, options: EngineOptions) -> Engine:
    """The engine called `name`, given the options that it takes."""
    if name not in ENGINES:
        raise InputError(f"there is no engine {name!r}; choose one of {', '.join(ENGINES)}")
    module, _, attribute = ENGINES[name].rpartition(".")
    kind = getattr(importlib.import_module(f"xlsenti.translation.{module}"), attribute)
    taken = inspect.signature(kind).parameters
    engine: Engine = kind(
        source, target, **{key: value for key, value in vars(options).items() if value and key in taken}
    )
    return engine
