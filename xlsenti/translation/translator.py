"""Translate a list of texts with any engine."""

import logging
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from xlsenti.corpus.cells import cell_text
from xlsenti.errors import InputError, XlsentiError
from xlsenti.text.language import get_language, language_code
from xlsenti.translation.cache import CachedEngine, Check, Estimate, Replies
from xlsenti.translation.engines import (
    Engine,
    EngineError,
    EngineOptions,
    call_engine,
    has_letter,
    language_tag,
    make_engine,
    share_options,
)
from xlsenti.translation.scheduling import Budget, BudgetError, Settings
from xlsenti.values import listed

log = logging.getLogger(__name__)

_LOCAL_BATCH = 20_000


@dataclass(frozen=True)
class Outcome:
    """The result of `Translator.attempt`.

    Attributes
    ----------
    translations : list of str or None
        A translation for each text, in order, or None where there is none.
    problem : str
        Why some are missing, and what to do about it.
    failed : bool
        Whether the engine or its quota failed, rather than the user's budget running out or a table lacking a text.
    """

    translations: list[str | None]
    problem: str = ""
    failed: bool = False

    @property
    def remaining(self) -> int:
        """The number of texts that have no translation."""
        return self.translations.count(None)

    def shortfall(self, unit: str = "texts") -> str:
        """Say how many texts (or other `unit`) remain, why, and how to resume."""
        return f"{self.remaining:,} of {len(self.translations):,} {unit} remain untranslated: {self.problem}"

    def complete(self) -> list[str]:
        """Return all the translations, or raise `IncompleteError`."""
        if self.remaining:
            raise IncompleteError(self.shortfall(), self)
        return [translation or "" for translation in self.translations]


class IncompleteError(XlsentiError):
    """Some texts have no translation. `outcome` holds those that do."""

    def __init__(self, message: str, outcome: Outcome) -> None:
        super().__init__(message)
        self.outcome = outcome


class Translator:
    """Translates texts from one language to another.

    Texts are sent in the order given, so put the most useful first. A repeated text is sent once. One with no letter
    comes back unchanged, and None and NaN come back empty.

    Parameters
    ----------
    source, target : str
        Language codes, which may name a variant, such as `pt-BR`.
    engine : str or Engine
        The name of a built-in engine, or your own. The default is an offline word-by-word gloss.
    options : EngineOptions, optional
        Options of a built-in engine, such as its address and model.
    settings : Settings, optional
        The workers, rate, patience, cache, check of replies and progress callback.
    budget : Budget, optional
        A limit on the characters to send.
    """

    def __init__(
        self,
        source: str,
        target: str,
        engine: str | Engine = "dictionary",
        options: EngineOptions | None = None,
        settings: Settings | None = None,
        budget: Budget | None = None,
    ) -> None:
        self.source, self.target = language_tag(source), language_tag(target)
        if self.source == self.target:
            raise InputError(f"the source and target languages are both {self.source!r}; change one of them")
        if isinstance(engine, str):
            engine = make_engine(engine, self.source, self.target, options or EngineOptions())
        self.engine = engine
        self.settings = settings or Settings()
        self.budget = budget or Budget()
        self.made: dict[str, str] = {}
        self._cached = None
        if profile := getattr(engine, "profile", None):
            task, sentences = (self.source, self.target), get_language(self.source).sentences
            self._cached = CachedEngine(engine, profile, task, self._make_check, sentences, self.settings, self.budget)

    def translate(self, texts: Iterable[str | None]) -> list[str]:
        """Return each of the `texts` translated, or raise an `IncompleteError` that says how to resume."""
        return self.attempt(texts).complete()

    def attempt(self, texts: Iterable[str | None], *, may_echo: bool = False) -> Outcome:
        """Translate as many texts as the engine, its quota and the budget allow.

        Parameters
        ----------
        texts : iterable of str
            The texts, most useful first.
        may_echo : bool
            Give no warning if most texts come back unchanged, as rare words do.
        """
        given = _strings(texts)
        distinct = _distinct(given)
        made, problem, cause = self._cached.run(distinct) if self._cached else self._translate_locally(distinct)
        if self.settings.record:
            self.made.update(made)
        same = sum(text == translation for text, translation in made.items())
        if not may_echo and same > max(len(made) / 2, 10):
            log.warning("%d of %d texts came back unchanged; are they really in %r?", same, len(made), self.source)
        missing = {text for text in distinct if text not in made}
        translations = [None if text in missing else made.get(text, text) for text in given]
        failed = cause is not None and not isinstance(cause, BudgetError)
        return Outcome(translations, problem, failed) if missing else Outcome(translations)

    def estimate(self, texts: Iterable[str | None]) -> Estimate:
        """Count what translating the `texts` would send if nothing failed. This sends nothing, and needs no key."""
        distinct = _distinct(_strings(texts))
        return self._cached.estimate(distinct) if self._cached else Estimate(len(distinct))

    def known(self, texts: Iterable[str | None]) -> dict[str, str]:
        """Return the cached translations of those `texts` that have one. This sends nothing."""
        return self._cached.known(_distinct(_strings(texts))) if self._cached else {}

    def _make_check(self) -> Check:
        if not (self.settings.check and getattr(self.engine, "checked", True)):
            return lambda replies: {}
        from xlsenti.translation.checks import ReplyCheck

        return ReplyCheck(language_code(self.source), language_code(self.target))

    def _translate_locally(self, texts: Sequence[str]) -> Replies:
        progress = self.settings.progress or (lambda done, total: None)
        made: dict[str, str] = {}
        problem = ""
        try:
            for start in range(0, len(texts), _LOCAL_BATCH):
                progress(start, len(texts))
                batch = texts[start : start + _LOCAL_BATCH]
                pairs = zip(batch, call_engine(self.engine, batch), strict=True)
                made.update((text, translation) for text, translation in pairs if translation is not None)
        except EngineError as error:
            problem = str(error)
        progress(len(texts), len(texts))
        for text, fault in self._make_check()(made).items():
            del made[text]
            problem = problem or fault
        if problem:
            return Replies(made, f"{problem}.", EngineError(problem))
        example = next((text for text in texts if text not in made), "")
        problem = f"the engine has no translation of {example[:60]!r}. Add what it lacks, or choose another engine."
        return Replies(made, problem, None)


@dataclass
class TranslatorFactory:
    """Makes the translators of one job, which share their settings and one budget.

    Parameters
    ----------
    names : sequence of str
        The built-in engines to use.
    options : EngineOptions
        The options of all those engines together.
    settings : Settings
        How to drive them.
    budget : Budget
        The characters that they may send between them.
    """

    names: Sequence[str] = ("dictionary",)
    options: EngineOptions = field(default_factory=EngineOptions)
    settings: Settings = field(default_factory=Settings)
    budget: Budget = field(default_factory=Budget)
    made: list[Translator] = field(default_factory=list, init=False)

    def translator(self, source: str, target: str) -> Translator:
        """Make a translator with the first engine. Dictionaries are taken to run in the direction first asked for."""
        is_way_back = bool(self.made) and self.made[0].target == language_tag(source)
        options = replace(self.options, backwards=is_way_back and bool(self.options.dictionaries))
        return self._make(source, target, self.names[0], options)

    def translators(self, source: str, target: str) -> dict[str, Translator]:
        """Make a translator with each engine. Dictionaries that no engine takes are left for the caller to use."""
        options = self.options if "dictionary" in self.names else replace(self.options, dictionaries=())
        shared = zip(self.names, share_options(self.names, options), strict=True)
        return {name: self._make(source, target, name, own) for name, own in shared}

    def _make(self, source: str, target: str, name: str, options: EngineOptions) -> Translator:
        self.made.append(Translator(source, target, name, options, self.settings, self.budget))
        return self.made[-1]


def translate(
    texts: Iterable[str | None], source: str, target: str, engine: str | Engine = "dictionary", **options: Any
) -> list[str]:
    """Translate texts, or raise `IncompleteError` if any is left without a translation.

    Parameters
    ----------
    texts : iterable of str
        The texts.
    source, target : str
        Language codes.
    engine : str or Engine
        The name of a built-in engine, or your own. The default is an offline word-by-word gloss.
    **options
        Fields of `EngineOptions`, such as `url` and `model`.
    """
    return Translator(source, target, engine, EngineOptions(**options)).translate(texts)


def _strings(texts: Iterable[str | None]) -> list[str]:
    return list(map(cell_text, listed(texts)))


def _distinct(texts: list[str]) -> list[str]:
    return list(filter(has_letter, dict.fromkeys(texts)))
