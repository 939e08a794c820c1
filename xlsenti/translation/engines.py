"""The engines by name. Each is imported when it is chosen."""

import importlib
import inspect
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from os import PathLike
from typing import Any

from xlsenti.errors import InputError
from xlsenti.text.language import language_code
from xlsenti.translation.engine import Engine

ENGINES = {
    "dictionary": "gloss.engine.GlossEngine",
    "table": "replay.TableEngine",
    "neural": "neural.NeuralEngine",
    "google-web": "services.google_web.GoogleWebEngine",
    "google": "services.google.GoogleEngine",
    "deepl": "services.deepl.DeepLEngine",
    "yandex": "services.yandex.YandexEngine",
    "libre": "services.libre.LibreEngine",
    "openai": "services.openai.ChatEngine",
}
"""Each class takes the source and target languages, then by keyword the `EngineOptions` that it has a use for."""


@dataclass(frozen=True)
class EngineOptions:
    """What the user has said of an engine. What is left out keeps the engine's default."""

    dictionaries: Sequence[str | PathLike[str]] = ()
    tables: Sequence[str | PathLike[str]] = ()
    url: str | None = None
    model: str | None = None
    timeout: float | None = None
    backwards: bool = False
    """Whether the dictionaries were given for the opposite direction."""

    def __post_init__(self) -> None:
        if any(isinstance(paths, str | PathLike) for paths in (self.dictionaries, self.tables)):
            raise InputError("dictionaries and tables are lists of files; put a single one in a list")
        if self.timeout is not None and not 0 < self.timeout <= 86_400:
            raise InputError(f"the engine's time-out must be above 0 and at most a day, not {self.timeout}")


_FLAGS = {
    "dictionaries": "--dictionary",
    "tables": "--translations",
    "url": "--engine-url",
    "model": "--engine-model",
    "timeout": "--engine-timeout",
    "backwards": "reading dictionaries backwards",
}


def make_engine(name: str, source: str, target: str, options: EngineOptions) -> Engine:
    """The engine called `name`. An option that it has no use for is an error."""
    (options,) = share_options([name], options)
    return _engine_class(name)(source, target, **_given(options))


def share_options(names: Sequence[str], options: EngineOptions) -> list[EngineOptions]:
    """For each engine, those of the options that it takes."""
    taken = [inspect.signature(_engine_class(name)).parameters for name in names]
    given = _given(options)
    for key in given:
        takers = sum(key in keys for keys in taken)
        if not takers:
            engines = " or ".join(names) or "no engine"
            raise InputError(f"{_FLAGS[key]} is of no use to {engines}; leave it out, or name another --engine")
        if takers > 1 and key == "url":  # one service would be sent another's key
            raise InputError("--engine-url cannot be the address of several engines; run them one at a time")
    return [EngineOptions(**{key: value for key, value in given.items() if key in keys}) for keys in taken]


def language_tag(name: str) -> str:
    """`tr` for `TR`, `pt-BR` for `pt_br` and `zh-Hant` for `zh-hant`. Services tell such variants apart."""
    variants = re.split("[-_]", name.strip())[1:]
    return "-".join([language_code(name), *(part.title() if len(part) == 4 else part.upper() for part in variants)])


def _engine_class(name: str) -> Callable[..., Engine]:
    if name not in ENGINES:
        raise InputError(f"there is no engine {name!r}; choose one of {', '.join(ENGINES)}")
    module, _, attribute = ENGINES[name].rpartition(".")
    kind: Callable[..., Engine] = getattr(importlib.import_module(f"xlsenti.translation.{module}"), attribute)
    return kind


def _given(options: EngineOptions) -> dict[str, Any]:
    # An empty address counts as given: an unset shell variable must not send text to the default one.
    return {key: value for key, value in vars(options).items() if value not in (None, False, (), [])}
