"""The engine protocol, the errors that an engine raises, and the built-in engines by name."""

import importlib
import inspect
import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from os import PathLike
from typing import Any, Protocol

from xlsenti.errors import InputError, XlsentiError
from xlsenti.text.language import language_code

ENGINES = {
    "dictionary": "gloss.engine.GlossEngine",
    "table": "tables.TableEngine",
    "neural": "neural.NeuralEngine",
    "google-web": "services.providers.GoogleWebEngine",
    "google": "services.providers.GoogleEngine",
    "deepl": "services.providers.DeepLEngine",
    "yandex": "services.providers.YandexEngine",
    "libre": "services.providers.LibreEngine",
    "openai": "services.chat.ChatEngine",
}
"""Each class is imported when chosen. It takes the source and target languages, then `EngineOptions` by keyword."""

_LETTER = re.compile(r"[^\W\d_]")


class Engine(Protocol):
    """Translates between the two languages that it was made for.

    An engine with only this method is taken to be local and fast, and gets many whole texts at a time. It may add:

    - `profile`, a `Profile`, to get splitting, batching, the cache and retries;
    - `prepare()`, which is called before the first text is sent, and not at all if every text is cached;
    - `checked = False`, if its replies are looked up rather than generated, and so need no check.
    """

    def translate(self, texts: Sequence[str]) -> Sequence[str | None]:
        """Return one translation for each text, in order, or None where there is none. Every text has a letter."""
        ...


@dataclass(frozen=True)
class Profile:
    """The identity and limits of a slow engine.

    Parameters
    ----------
    name, address, model : str
        These key the cache, so they must hold no secret.
    batch_texts, batch_characters : int
        The most texts and characters in one request.
    text_characters : int
        A longer text is split at sentence ends.
    by_sentence : bool
        Split every text into sentences.
    workers : int
        The number of threads that call the engine.
    rate : float, optional
        The most requests a second, over all threads.
    timeout : float, optional
        The seconds after which a request is abandoned.
    """

    name: str
    address: str = ""
    model: str = ""
    batch_texts: int = 50
    batch_characters: int = 5_000
    text_characters: int = 5_000
    by_sentence: bool = False
    workers: int = 1
    rate: float | None = None
    timeout: float | None = None


@dataclass(frozen=True)
class EngineOptions:
    """Options of the built-in engines. One that is left out keeps the engine's default.

    Parameters
    ----------
    dictionaries : list of paths
        Dictionaries for the `dictionary` engine, in place of the shipped one.
    tables : list of paths
        Files of translations for the `table` engine.
    url : str, optional
        A service's base address.
    model : str, optional
        The model that the `neural` or `openai` engine runs.
    timeout : float, optional
        The seconds to wait for one reply.
    backwards : bool
        Whether the dictionaries run from the target language to the source language.
    """

    dictionaries: Sequence[str | PathLike[str]] = ()
    tables: Sequence[str | PathLike[str]] = ()
    url: str | None = None
    model: str | None = None
    timeout: float | None = None
    backwards: bool = False

    def __post_init__(self) -> None:
        if any(isinstance(paths, str | PathLike) for paths in (self.dictionaries, self.tables)):
            raise InputError("`dictionaries=` and `tables=` are lists of files; put a single one in a list")
        if self.timeout is not None and not 0 < self.timeout <= 86_400:
            raise InputError(f"`timeout=` must be above 0 and at most a day, not {self.timeout}")


class EngineError(XlsentiError):
    """A failure that every text would have, such as a wrong key or a spent quota. The run stops."""


class TemporaryError(EngineError):
    """A failure that may pass. The request is repeated after a pause, of `retry_after` seconds if that is longer."""

    def __init__(self, problem: str, retry_after: float = 0) -> None:
        super().__init__(problem)
        self.retry_after = retry_after


class ThrottledError(TemporaryError):
    """The service asks for fewer requests, at most `rate` a second if it says so. The texts were not billed."""

    def __init__(self, problem: str, retry_after: float = 0, rate: float | None = None) -> None:
        super().__init__(problem, retry_after)
        self.rate = rate


class TimedOutError(TemporaryError):
    """No reply came in time. The following batches are smaller."""

    def __init__(self, seconds: float) -> None:
        super().__init__(f"timed out after {seconds:g} s; allow longer with `timeout=`")


class BatchError(EngineError):
    """A failure that these texts may have caused. They are tried again in smaller batches."""


class TooLargeError(EngineError):
    """The service's limits are lower than its profile says. The texts are cut again to the sizes in `profile`."""

    def __init__(self, problem: str, profile: Profile) -> None:
        super().__init__(problem)
        self.profile = profile


def has_letter(text: str) -> bool:
    """Whether there is anything to translate. Numbers, punctuation and emoji stay as they are."""
    return _LETTER.search(text) is not None


def call_engine(engine: Engine, texts: Sequence[str]) -> list[str | None]:
    """Return the engine's reply, or raise `BatchError` unless it has a string or None for each text."""
    reply = engine.translate(list(texts))
    translations = list(reply) if isinstance(reply, Iterable) and not isinstance(reply, str | Mapping) else []
    if len(translations) != len(texts):
        raise BatchError(f"the reply had {len(translations)} translations for {len(texts)} texts")
    if not all(translation is None or isinstance(translation, str) for translation in translations):
        raise BatchError("the reply held something other than text")
    return translations


def make_engine(name: str, source: str, target: str, options: EngineOptions) -> Engine:
    """Make the built-in engine called `name`. An option that it does not take is an error."""
    (options,) = share_options([name], options)
    return _engine_class(name)(source, target, **_given_options(options))


def share_options(names: Sequence[str], options: EngineOptions) -> list[EngineOptions]:
    """Return, for each named engine, the options that it takes. An option that none takes is an error."""
    taken = [inspect.signature(_engine_class(name)).parameters for name in names]
    given = _given_options(options)
    for key in given:
        takers = sum(key in keys for keys in taken)
        if not takers:
            engines = " or ".join(names) or "no engine"
            raise InputError(f"`{key}=` is of no use to {engines}; leave it out, or name another `engine=`")
        if takers > 1 and key == "url":  # one service would be sent another's key
            raise InputError("`url=` cannot be the address of several engines; run them one at a time")
    return [EngineOptions(**{key: value for key, value in given.items() if key in keys}) for keys in taken]


def language_tag(name: str) -> str:
    """Normalise a language name and keep its variant: `TR` gives `tr`, and `pt_br` gives `pt-BR`."""
    variants = re.split("[-_]", name.strip())[1:]
    return "-".join([language_code(name), *(part.title() if len(part) == 4 else part.upper() for part in variants)])


def _engine_class(name: str) -> Callable[..., Engine]:
    if name not in ENGINES:
        raise InputError(f"there is no engine {name!r}; choose one of {', '.join(ENGINES)}")
    module, _, attribute = ENGINES[name].rpartition(".")
    kind: Callable[..., Engine] = getattr(importlib.import_module(f"xlsenti.translation.{module}"), attribute)
    return kind


def _given_options(options: EngineOptions) -> dict[str, Any]:
    # An empty address counts as given: an unset shell variable must not send text to the default one.
    return {key: value for key, value in vars(options).items() if value not in (None, False, (), [])}
