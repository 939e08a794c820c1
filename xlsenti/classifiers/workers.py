"""Judge a stream of batches on several cores, in order and in bounded memory."""

import multiprocessing
import os
import signal
import sys
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ProcessPoolExecutor
from functools import partial
from itertools import chain, islice
from typing import Any, TypeVar

from xlsenti.classifiers.verdict import Verdict, verdicts_of

_Batch = TypeVar("_Batch")
_Result = TypeVar("_Result")
Judge = Callable[[list[str]], list[Verdict]]

MOST_WORKERS = 2
"""By default. More would mostly wait for the process that reads and writes, and take a third of a gigabyte each."""
_FEWEST_BATCHES = 4

_work: Callable[[list[str]], Any]


def usable_cores() -> int:
    cores = len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1
    return min(cores, MOST_WORKERS)


def judge_batches(
    judge: Judge, batches: Iterable[tuple[_Batch, list[str]]], workers: int
) -> Iterator[tuple[_Batch, list[Verdict]]]:
    """The verdicts on each batch's texts."""
    return ((batch, verdicts_of(*found)) for batch, found in map_batches(partial(_columns, judge), batches, workers))


def map_batches(
    work: Callable[[list[str]], _Result], batches: Iterable[tuple[_Batch, list[str]]], workers: int
) -> Iterator[tuple[_Batch, _Result]]:
    """What `work` makes of each batch's texts. Workers start only for an input that repays them."""
    batches = iter(batches)
    first = deque(islice(batches, _FEWEST_BATCHES))
    is_long = workers > 1 and len(first) == _FEWEST_BATCHES
    batches = chain((first.popleft() for _ in range(len(first))), batches)
    # The first batch is judged here in any case, so that forked workers inherit the words that it taught.
    for batch, texts in islice(batches, 1) if is_long else batches:
        yield batch, work(texts)
    if not is_long:
        return
    context = multiprocessing.get_context("fork" if sys.platform == "linux" else "spawn")
    pending: deque[tuple[_Batch, Future[_Result]]] = deque()
    with ProcessPoolExecutor(workers, context, _start, (work,)) as pool:
        for item in chain(batches, [None]):
            if item is not None:
                pending.append((item[0], pool.submit(_run, item[1])))
            while len(pending) > (0 if item is None else workers + 1):
                batch, future = pending.popleft()
                yield batch, future.result()


def _start(work: Callable[[list[str]], Any]) -> None:
    global _work
    _work = work
    for stop in signal.Signals:
        if stop.name in ("SIGINT", "SIGHUP"):  # these reach the parent too, which stops the pool
            signal.signal(stop, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    threading.Thread(target=_exit_with_parent, daemon=True).start()


def _exit_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


def _run(texts: list[str]) -> Any:
    return _work(texts)


def _columns(judge: Judge, texts: list[str]) -> list[tuple[Any, ...]]:
    """Columns are pickled many times faster than records."""
    return list(zip(*judge(texts), strict=True)) or [()] * len(Verdict._fields)
