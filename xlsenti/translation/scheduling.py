"""Send batches to a slow engine from several threads, within a rate and a budget, and retry those that fail."""

import logging
import math
import random
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from queue import Empty, SimpleQueue
from threading import Thread
from time import monotonic

from xlsenti.errors import InputError
from xlsenti.translation.engines import (
    BatchError,
    Engine,
    EngineError,
    Profile,
    TemporaryError,
    ThrottledError,
    TimedOutError,
    TooLargeError,
    call_engine,
)

log = logging.getLogger(__name__)

Progress = Callable[[int, int], object]

# In seconds.
FIRST_PAUSE, LONGEST_PAUSE = 0.25, 30.0
_PAUSE_TO_MENTION = 5
_ONE_AT_A_TIME = 60  # after a service has asked for fewer requests
_FIRST_PATIENCE = 10.0  # an engine that has never answered may simply have the wrong address
_FIRST_PATIENCE_IF_THROTTLED = 65.0  # one that throttles may count by the minute

_TEMPORARY_FAILURES, _BATCH_FAILURES = 8, 2  # of each kind, after which a single text is given up
_FAILURES_IN_A_ROW = 30  # after which bad replies stop the run
_SUCCESSES_TO_GROW = 50  # after which batches that a time-out made smaller are doubled again


@dataclass
class Budget:
    """A limit on the characters sent to slow engines. Translators that are given the same one share it.

    Parameters
    ----------
    limit : float
        The most characters to send.
    spent : int
        The characters sent so far.
    """

    limit: float = math.inf
    spent: int = 0


@dataclass(frozen=True)
class Settings:
    """How a translator drives its engine.

    Parameters
    ----------
    workers : int, optional
        Requests at once, in place of the engine's default.
    rate : float, optional
        The most requests a second, in place of the engine's default.
    patience : float
        Stop when nothing has worked for this many seconds.
    cache : bool
        Read and write the cache of translations.
    record : bool
        Keep every translation in `Translator.made`.
    progress : callable, optional
        Called with the number of texts done and their total.
    check : bool
        Fail a text whose reply cannot be its translation, such as an error page, a refusal or a loop.
    """

    workers: int | None = None
    rate: float | None = None
    patience: float = 120
    cache: bool = True
    record: bool = False
    progress: Progress | None = None
    check: bool = True

    def __post_init__(self) -> None:
        for name in ("workers", "rate", "patience"):
            if (value := getattr(self, name)) is not None and not value > 0:
                raise InputError(f"the engine's {name} must be above 0, not {value}")


class BudgetError(EngineError):
    """The user's budget does not cover the next text, which has `needed` characters."""

    def __init__(self, limit: float, needed: int) -> None:
        super().__init__(f"the next text, of {needed:,} characters, would pass `budget=` {limit:.0f}")
        self.needed = needed


class RateLimiter:
    """The rate limit and exponential back-off that all workers share. Times are seconds on a monotonic clock."""

    def __init__(self, rate: float | None, patience: float) -> None:
        self.next_start = self.serial_until = -math.inf
        self._interval = 1 / rate if rate else 0
        self._patience = patience
        self._has_answered = False
        self._pause = 0.0
        self._paused_at = self._last_healthy = -math.inf
        self._random = random.Random()

    def restart(self, now: float) -> None:
        """Forget earlier failures, but keep to the rate."""
        self._pause, self._last_healthy = 0, now
        self.next_start = min(self.next_start, now + self._interval)

    def started(self, now: float) -> None:
        self.next_start = now + self._interval
        if not self._pause:
            self._last_healthy = now

    def succeeded(self, now: float) -> None:
        self._has_answered, self._pause, self._last_healthy = True, 0, now

    def failed(self, started: float, now: float, error: TemporaryError) -> bool:
        """Pause after a failure, and say whether it is still worth waiting. There is always a second try."""
        if started >= self._paused_at:  # requests that were in flight together count as one failure
            self._pause, self._paused_at = min(2 * self._pause or FIRST_PAUSE, LONGEST_PAUSE), now
        pause = max(self._pause * self._random.uniform(0.75, 1), error.retry_after)
        self.next_start = max(self.next_start, now + pause)
        first_patience = _FIRST_PATIENCE
        if isinstance(error, ThrottledError):  # some servers count each refused request towards a ban
            self.serial_until, first_patience = self.next_start + _ONE_AT_A_TIME, _FIRST_PATIENCE_IF_THROTTLED
            self._interval = max(self._interval, 1 / error.rate if error.rate else 0)
        patience = self._patience if self._has_answered or error.retry_after else min(self._patience, first_patience)
        waited = now - self._last_healthy if self._pause > FIRST_PAUSE else 0
        return waited + error.retry_after <= patience


@dataclass(eq=False)
class _Request:
    texts: list[str]
    failures: int = 0
    started: float = 0

    @property
    def characters(self) -> int:
        return sum(map(len, self.texts))


class Scheduler:
    """One run of requests. Only the engine is called from other threads, so nothing here needs a lock.

    `accept` gets each batch's replies by text, before another request starts. It returns what is wrong with any text
    that must be sent again.
    """

    def __init__(
        self,
        engine: Engine,
        profile: Profile,
        limiter: RateLimiter,
        budget: Budget,
        accept: Callable[[dict[str, str]], dict[str, str]],
    ) -> None:
        self._engine, self._profile, self._accept = engine, profile, accept
        self._limiter, self._budget = limiter, budget
        self._waiting: deque[_Request] = deque()
        self._in_flight: set[_Request] = set()
        self._replies: SimpleQueue[tuple[_Request, Sequence[str | None] | BaseException]] = SimpleQueue()
        self._batch_texts = profile.batch_texts
        self._failures_in_a_row = self._successes = 0
        self._stop: BaseException | None = None
        self._last_given_up: EngineError | None = None

    def run(self, texts: Iterable[str]) -> EngineError | None:
        """Send the texts in order. Return the error that stopped the run, or else that of the last text given up."""
        self._waiting.extend(map(_Request, pack(texts, self._profile.batch_texts, self._profile.batch_characters)))
        self._limiter.restart(monotonic())
        try:
            while self._in_flight or (self._waiting and not self._stop):
                self._step()
        except KeyboardInterrupt:
            while not self._replies.empty():
                self._receive(*self._replies.get())
            raise
        if self._stop is not None and not isinstance(self._stop, EngineError):
            raise self._stop
        return self._stop or self._last_given_up

    def _step(self) -> None:
        """Handle a reply if one has come. Otherwise start a request, time one out, or wait until either is due."""
        timeout = self._profile.timeout or math.inf
        oldest = min(self._in_flight, key=lambda request: request.started, default=None)
        expiry = oldest.started + timeout if oldest else math.inf
        workers = 1 if monotonic() < self._limiter.serial_until else self._profile.workers
        has_room = self._waiting and not self._stop and len(self._in_flight) < workers
        start = self._limiter.next_start if has_room else math.inf
        reply = None
        with suppress(Empty):  # waking twice a second lets Ctrl-C through on Windows
            reply = self._replies.get(timeout=min(max(min(start, expiry) - monotonic(), 0), 0.5))
        if reply:
            self._receive(*reply)
        elif oldest and monotonic() >= expiry:
            self._receive(oldest, TimedOutError(timeout))
        elif monotonic() >= start:
            self._start()

    def _start(self) -> None:
        """Send the next batch, or as much of it as the budget and the batch size allow."""
        # After several failures every other request comes from the far end: the first texts may all be bad ones.
        is_probe = self._failures_in_a_row > 4 and self._failures_in_a_row % 2
        request = self._waiting.pop() if is_probe else self._waiting.popleft()
        left = self._budget.limit - self._budget.spent
        if len(request.texts[0]) > left:
            self._waiting.appendleft(request)
            if self._in_flight:  # a refusal may yet give characters back
                self._limiter.next_start = monotonic() + 0.05
            else:
                self._stop = BudgetError(self._budget.limit, len(request.texts[0]))
            return
        fitting = next(pack(request.texts, self._batch_texts, left))
        if rest := request.texts[len(fitting) :]:
            self._waiting.appendleft(_Request(rest, request.failures))
        request = _Request(fitting, request.failures, monotonic())
        self._budget.spent += request.characters
        self._limiter.started(request.started)
        self._in_flight.add(request)
        Thread(target=self._call, args=[request], daemon=True).start()  # a stalled call must not keep the process alive

    def _call(self, request: _Request) -> None:
        try:
            self._replies.put((request, call_engine(self._engine, request.texts)))
        except BaseException as error:
            self._replies.put((request, error))

    def _receive(self, request: _Request, reply: Sequence[str | None] | BaseException) -> None:
        if request not in self._in_flight:  # it has timed out
            return
        self._in_flight.remove(request)
        if isinstance(reply, BaseException):
            self._fail(request, reply)
            return
        faults = self._accept({text: (made or "").strip() for text, made in zip(request.texts, reply, strict=True)})
        if any(text not in faults for text in request.texts):
            self._limiter.succeeded(monotonic())
            self._failures_in_a_row, self._successes = 0, self._successes + 1
            if self._successes % _SUCCESSES_TO_GROW == 0:
                self._batch_texts = min(2 * self._batch_texts, self._profile.batch_texts)
        for texts in pack(faults, self._profile.batch_texts, self._profile.batch_characters):
            self._fail(_Request(texts, request.failures), BatchError(faults[texts[0]]))

    def _fail(self, request: _Request, error: BaseException) -> None:
        """Refund what was not billed, and then stop the run or queue the texts again."""
        if isinstance(error, ThrottledError | TooLargeError):
            self._budget.spent -= request.characters
        if isinstance(error, TimedOutError) and len(request.texts) > 1:
            # The engine may only be too slow for so many texts, so this uses up no patience.
            smaller = max(len(request.texts) >> (request.failures + 1), 1)
            self._batch_texts, self._successes = min(self._batch_texts, smaller), 0
            self._waiting.appendleft(_Request(request.texts, request.failures + 1))
            return
        if isinstance(error, TemporaryError):
            goes_on = self._limiter.failed(request.started, monotonic(), error)
            pause = self._limiter.next_start - monotonic()
            if goes_on and pause > _PAUSE_TO_MENTION and not self._in_flight:
                log.info("%s: %s; trying again in %.0f s", self._profile.name, error, pause)
        else:
            goes_on = isinstance(error, BatchError) and self._failures_in_a_row < _FAILURES_IN_A_ROW
        if not goes_on:
            self._stop = self._stop or error
        elif isinstance(error, ThrottledError):
            self._waiting.appendleft(request)
        elif isinstance(error, EngineError):
            self._failures_in_a_row += 1
            self._retry(request.texts, request.failures + 1, error)

    def _retry(self, texts: list[str], failures: int, error: EngineError) -> None:
        """Halve a batch that keeps failing, so that one bad text costs no others. Give up only single texts."""
        is_temporary = isinstance(error, TemporaryError)
        if len(texts) > 1 and (failures > 1 or not is_temporary):
            middle = len(texts) // 2
            inherited = failures if is_temporary else 0
            self._waiting.extendleft([_Request(texts[middle:], inherited), _Request(texts[:middle], inherited)])
        elif failures < (_TEMPORARY_FAILURES if is_temporary else _BATCH_FAILURES):
            self._waiting.appendleft(_Request(texts, failures))
        else:
            self._last_given_up = error


def pack(texts: Iterable[str], most_texts: int, most_characters: float) -> Iterator[list[str]]:
    """Group consecutive texts into batches that are as full as both limits allow."""
    batch: list[str] = []
    characters = 0
    for text in texts:
        if batch and (len(batch) == most_texts or characters + len(text) > most_characters):
            yield batch
            batch, characters = [], 0
        batch.append(text)
        characters += len(text)
    if batch:
        yield batch
