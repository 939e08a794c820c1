"""A slow engine behind the cache: texts are cut to the engine's limits, and only the missing pieces are sent.

Nothing here is particular to translation. A text's reply is any string that the given check accepts.
"""

import json
import logging
import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from xlsenti.translation.engines import Engine, EngineError, Profile, TooLargeError, has_letter
from xlsenti.translation.scheduling import Budget, BudgetError, RateLimiter, Scheduler, Settings, pack

log = logging.getLogger(__name__)

Check = Callable[[Mapping[str, str]], dict[str, str]]
"""Takes replies by text, and returns what is wrong with each faulty one. It may name texts of earlier calls too."""
Splitter = Callable[[str], list[str]]
"""Cuts a text into sentences that join to it again."""

_SIZES = ("batch_texts", "batch_characters", "text_characters")
# Where to cut a sentence that is too long, best first. Each matches as much as it can.
_CUTS = (re.compile(r".*[。！？।]", re.DOTALL), re.compile(r".*[,;:]\s", re.DOTALL), re.compile(r".*\s", re.DOTALL))


@dataclass(frozen=True)
class Estimate:
    """What a run would send. Estimates can be added.

    Attributes
    ----------
    texts, cached : int
        The distinct texts to be answered, and how many of them are in the cache.
    characters, requests : int
        What sending the others would take.
    """

    texts: int = 0
    cached: int = 0
    characters: int = 0
    requests: int = 0

    def __add__(self, other: "Estimate") -> "Estimate":
        return Estimate(**{name: count + getattr(other, name) for name, count in vars(self).items()})


class Replies(NamedTuple):
    """The replies by text. If any are missing, `problem` says why, and `cause` is the engine's or budget's error."""

    by_text: dict[str, str]
    problem: str
    cause: EngineError | None


class Cache:
    """The replies stored under one scope, such as an engine, model and language pair. Unless `enabled`, it is empty."""

    def __init__(self, scope: Sequence[str], *, enabled: bool = True) -> None:
        from xlsenti.store import Store, cache_folder

        file = cache_folder() / "translations.sqlite" if enabled else None
        self.store = Store(file, "translation", _is_text, json.dumps(scope))

    def get(self, texts: Iterable[str]) -> dict[str, str]:
        """Return the stored replies of those texts that have one."""
        return {text: value.decode(errors="surrogatepass") for text, value in self.store.get(texts).items()}

    def put(self, replies: Mapping[str, str]) -> None:
        """Write replies to the disk. An empty one erases the stored reply."""
        self.store.put({text: reply.encode(errors="surrogatepass") for text, reply in replies.items()})


@dataclass
class _Plan:
    """The pieces of each text, the replies known so far, and the texts whose cached reply is faulty."""

    pieces: dict[str, list[str]]
    known: dict[str, str]
    faulty: list[str]
    needs_reply: Callable[[str], object]

    def to_send(self, pieces: Iterable[str]) -> list[str]:
        """Return each distinct piece that needs a reply and has none yet, without the spaces around it."""
        needed = dict.fromkeys(piece.strip() for piece in pieces if self.needs_reply(piece))
        return [piece for piece in needed if piece not in self.known]

    def unsent(self) -> list[str]:
        return self.to_send(piece for pieces in self.pieces.values() for piece in pieces)

    def finished(self) -> dict[str, str]:
        """Join the replies of each text that has all of its pieces."""
        joined = ((text, _join(pieces, self.known, self.needs_reply)) for text, pieces in self.pieces.items())
        return {text: reply for text, reply in joined if reply is not None}


class CachedEngine:
    """Adds splitting, batching, the cache, the budget and retries to an engine. The texts must be distinct.

    Parameters
    ----------
    engine : Engine
        What answers the texts.
    profile : Profile
        Its identity and limits.
    task : sequence of str
        What it is asked to do, such as the two languages. With the profile's identity, this keys the cache.
    make_check : callable
        Makes the `Check` for one run. Both new and cached replies must pass it, and an empty reply never does.
    sentences : callable or None
        The `Splitter` for long texts, whose pieces are sent if they have a letter. None sends every text whole.
    settings : Settings
        The workers, rate, patience, progress callback and whether to use the cache.
    budget : Budget
        The characters that may be sent.
    """

    def __init__(
        self,
        engine: Engine,
        profile: Profile,
        task: Sequence[str],
        make_check: Callable[[], Check],
        sentences: Splitter | None,
        settings: Settings,
        budget: Budget,
    ) -> None:
        self._engine, self._make_check, self._sentences = engine, make_check, sentences
        self._settings, self._budget = settings, budget
        self._profile = replace(profile, workers=settings.workers or profile.workers)
        self._limiter = RateLimiter(settings.rate or profile.rate, settings.patience)
        self._cache = Cache((profile.name, profile.address, profile.model, *task), enabled=settings.cache)

    def known(self, texts: Sequence[str]) -> dict[str, str]:
        """Return the replies that are in the cache."""
        return self._plan(texts, {}).finished()

    def estimate(self, texts: Sequence[str]) -> Estimate:
        """Count what `run` would send."""
        plan = self._plan(texts, {})
        unsent = plan.unsent()
        batches = pack(unsent, self._profile.batch_texts, self._profile.batch_characters)
        return Estimate(len(texts), len(plan.finished()), sum(map(len, unsent)), len(list(batches)))

    def run(self, texts: Sequence[str]) -> Replies:
        """Get as many replies as the cache, the engine and the budget allow."""
        plan = self._plan(texts, {})
        self._cache.put(dict.fromkeys(plan.faulty, ""))  # on its own, a reply shared by many texts would look sound
        check = self._make_check()  # a new one, as the engine may have been mended since
        cause = self._send(plan, check)
        while isinstance(cause, TooLargeError) and self._lower_limits(cause.profile):
            plan = self._plan(texts, plan.known)
            cause = self._send(plan, check)
        replies = plan.finished()
        # Long texts are also kept whole, so that they are found whatever the limits are next time.
        self._cache.put({text.strip(): replies[text].strip() for text in replies if len(plan.pieces[text]) > 1})
        needed = cause.needed if isinstance(cause, BudgetError) else 0
        return Replies(replies, f"{self._profile.name}: {cause}. {self._how_to_resume(needed)}.", cause)

    def _plan(self, texts: Sequence[str], known: dict[str, str]) -> _Plan:
        """Split the texts that are neither `known` nor cached whole, and look up their pieces."""
        plan, check = _Plan({}, known, [], has_letter if self._sentences else str.strip), self._make_check()

        def look_up(pieces: Iterable[str]) -> None:
            found = self._cache.get(plan.to_send(pieces))
            known.update(found)
            for text in check(found):
                plan.faulty.append(text)
                known.pop(text, None)

        look_up(texts)
        plan.pieces = {text: [text] if text.strip() in known else self._split(text) for text in texts}
        look_up(piece for pieces in plan.pieces.values() if len(pieces) > 1 for piece in pieces)
        return plan

    def _split(self, text: str) -> list[str]:
        return split(text, self._sentences, self._profile) if self._sentences else [text]

    def _send(self, plan: _Plan, check: Check) -> EngineError | None:
        """Send the pieces that the plan lacks, add their replies to it, and return why any remain."""
        unsent, before = plan.unsent(), len(plan.known)
        progress = self._settings.progress or (lambda done, total: None)

        def accept(replies: dict[str, str]) -> dict[str, str]:
            faults = {text: "the reply was empty" for text, reply in replies.items() if not reply}
            faults |= check({text: reply for text, reply in replies.items() if reply})
            sound = {text: reply for text, reply in replies.items() if text not in faults}
            withdrawn = {text: "" for text in faults if plan.known.pop(text, None)}
            self._cache.put(sound | withdrawn)
            plan.known.update(sound)
            if sound:
                progress(max(len(plan.known) - before, 1), len(unsent))
            return faults

        if unsent and (prepare := getattr(self._engine, "prepare", None)):
            prepare()  # in this thread, so that Ctrl-C unwinds a download
        progress(0, len(unsent))
        try:
            return Scheduler(self._engine, self._profile, self._limiter, self._budget, accept).run(unsent)
        except KeyboardInterrupt:
            left, total = len(plan.pieces) - len(plan.finished()), len(plan.pieces)
            log.warning("%s of %s texts remain. %s.", f"{left:,}", f"{total:,}", self._how_to_resume())
            raise

    def _how_to_resume(self, needed: int = 0) -> str:
        """Say how to go on, if the next text takes `needed` characters of the budget."""
        limit = f" with `budget=` {needed} or more" if needed > self._budget.limit else ""
        if self._cache.store.is_writable:
            return f"Finished texts are cached: run it again{limit} to resume"
        if self._settings.cache:
            return f"The cache could not be written: see to that, and run it again{limit}"
        return f"Nothing was cached: run it with the cache{limit and ' and'}{limit} to be able to resume"

    def _lower_limits(self, limits: Profile) -> bool:
        """Adopt any sizes in `limits` that are lower, and say whether there were any."""
        old = self._profile
        self._profile = replace(old, **{size: min(getattr(old, size), getattr(limits, size)) for size in _SIZES})
        return self._profile != old


def split(text: str, sentences: Splitter, profile: Profile) -> list[str]:
    """Cut a text into pieces within the profile's limits, at sentence ends if possible. They join to the text again."""
    limit = min(profile.text_characters, profile.batch_characters)
    if len(text) <= limit and not profile.by_sentence:
        return [text]
    parts = [part for sentence in sentences(text) for part in _cut_sentence(sentence, limit)]
    return parts if profile.by_sentence else list(map("".join, pack(parts, limit, limit)))


def _cut_sentence(sentence: str, limit: int) -> Iterator[str]:
    start = 0
    while len(sentence) - start > limit:
        ends = (found.end() for cut in _CUTS if (found := cut.match(sentence, start, start + limit)))
        end = next(ends, start + limit)
        yield sentence[start:end]
        start = end
    yield sentence[start:]


def _join(pieces: Iterable[str], replies: Mapping[str, str], needs_reply: Callable[[str], object]) -> str | None:
    """Join the pieces' replies with the spaces that were around the pieces, or return None if one is missing."""
    parts: list[str] = []
    for piece in filter(None, pieces):
        if needs_reply(piece):
            if (reply := replies.get(piece.strip())) is None:
                return None
            piece = piece.replace(piece.strip(), reply, 1)
            if parts and parts[-1][-1:].strip() and piece[0].strip():  # `Good.Bad` and Chinese have no space to restore
                parts.append(" ")
        parts.append(piece)
    return "".join(parts)


def _is_text(value: bytes) -> bool:
    """Whether a stored value is intact. Blocks that a disk has lost read as zeros."""
    try:
        return bool(value.decode(errors="surrogatepass")) and b"\0\0" not in value and not value.endswith(b"\0")
    except UnicodeError:
        return False
