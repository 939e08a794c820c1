"""When the next request may start: the rate limit, the back-off, and giving up."""

import math
import random

FIRST_PAUSE = 0.25
LONGEST_PAUSE = 30.0
# An engine that has not answered yet may simply have the wrong address. One that throttles may count by the minute.
_FIRST_PATIENCE = 10.0
_FIRST_PATIENCE_IF_THROTTLED = 65.0


class Pace:
    """One pace for all the workers, so that they back off together. Times are seconds on any steady clock."""

    def __init__(self, rate: float | None, patience: float) -> None:
        self.next_start = -math.inf
        self._interval = 1 / rate if rate else 0
        self._patience = patience
        self._has_answered = False
        self._pause = 0.0
        self._paused_at = self._last_well = -math.inf
        self._random = random.Random()

    def restart(self, now: float) -> None:
        """Forget an earlier run's failures, but keep to the rate."""
        self._pause, self._last_well = 0, now
        self.next_start = min(self.next_start, now + self._interval)

    def started(self, now: float) -> None:
        self.next_start = now + self._interval
        if not self._pause:
            self._last_well = now

    def succeeded(self, now: float) -> None:
        self._has_answered, self._pause, self._last_well = True, 0, now

    def failed(self, started: float, now: float, retry_after: float, *, throttled: bool) -> bool:
        """Pause after a failure, and say whether it is still worth waiting. There is always a second try."""
        if started >= self._paused_at:  # requests that were in flight together count as one failure
            self._pause, self._paused_at = min(2 * self._pause or FIRST_PAUSE, LONGEST_PAUSE), now
        self.next_start = max(self.next_start, now + self._pause * self._random.uniform(0.75, 1), now + retry_after)
        patience = self._patience
        if not (self._has_answered or retry_after):
            patience = min(patience, _FIRST_PATIENCE_IF_THROTTLED if throttled else _FIRST_PATIENCE)
        waited = now - self._last_well if self._pause > FIRST_PAUSE else 0
        return waited + retry_after <= patience
