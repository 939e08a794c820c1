"""Judge a stream of batches on several cores or on a cluster, in order and in bounded memory."""

from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import closing
from itertools import chain, islice
from typing import Any, Protocol, TypeVar

from xlsenti.cores import available_cores
from xlsenti.errors import InputError

_Batch = TypeVar("_Batch")
_Result = TypeVar("_Result")

MOST_WORKERS = 2
"""By default. More would mostly wait for the process that reads and writes, and take a third of a gigabyte each."""
_FEWEST_BATCHES = 5
_MOST_CHARACTERS = 60_000_000
"""Of the texts that are on their way."""


class Pool(Protocol):
    """Somewhere that does the same work on each batch of texts."""

    room: int
    """How many batches may be on their way."""

    def submit(self, texts: list[str]) -> Any:
        """A future."""

    def result(self, future: Any) -> Any: ...

    def close(self) -> None: ...


def usable_cores() -> int:
    return min(available_cores(), MOST_WORKERS)


def map_batches(
    work: Callable[[list[str]], _Result],
    batches: Iterable[tuple[_Batch, list[str]]],
    workers: int,
    scheduler: object = None,
) -> Generator[tuple[_Batch, _Result], None, None]:
    """What `work` makes of each batch's texts. Other processes start only for an input that may repay them."""
    if workers < 1:
        raise InputError(f"workers must be 1 or more, not {workers}")
    batches = iter(batches)
    first = deque(islice(batches, _FEWEST_BATCHES if workers > 1 else 0))
    batches = chain((first.popleft() for _ in range(len(first))), batches)
    pool: Pool
    if scheduler is not None:
        from xlsenti.running.cluster import Cluster

        pool = Cluster(work, scheduler)
    elif len(first) == _FEWEST_BATCHES:
        from xlsenti.running.processes import Processes

        pool = Processes(work, workers)
    else:
        yield from ((batch, work(texts)) for batch, texts in batches)
        return
    with closing(pool):
        yield from _in_order(pool, batches)


def _in_order(pool: Pool, batches: Iterable[tuple[_Batch, list[str]]]) -> Iterator[tuple[_Batch, Any]]:
    pending: deque[tuple[_Batch, Any]] = deque()
    sizes: deque[int] = deque()
    for batch, texts in batches:
        pending.append((batch, pool.submit(texts)))
        sizes.append(sum(map(len, texts)))
        while pending and (len(pending) >= pool.room or sum(sizes) > _MOST_CHARACTERS or pending[0][1].done()):
            sizes.popleft()
            first, future = pending.popleft()
            yield first, pool.result(future)
    while pending:
        first, future = pending.popleft()
        yield first, pool.result(future)
