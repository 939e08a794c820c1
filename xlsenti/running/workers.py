"""Running a classifier over batches of texts, on threads or on a cluster, in order and in bounded memory."""

from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import closing
from functools import partial
from itertools import chain, islice
from typing import Any, Generic, NamedTuple, Protocol, TypeVar

from xlsenti.cores import available_cores
from xlsenti.corpus import Batch, Corpus
from xlsenti.corpus.cells import Column, Strings, column_size, join_columns
from xlsenti.errors import InputError
from xlsenti.rules.multilingual import MultilingualRules
from xlsenti.verdicts import Classifier, Verdicts, as_texts

_Key = TypeVar("_Key")
_Result = TypeVar("_Result")

MOST_WORKERS = 4
"""The most threads by default, as each holds a batch's arrays."""
_CHARACTERS_AT_ONCE = 9_000_000
"""Of the texts that all the threads analyse together. Larger batches take less time for each text, and more memory."""
_FEWEST_CHARACTERS = 300_000
"""A smaller batch does not repay a thread."""
_MOST_JOINED_BYTES = 20_000_000
"""Rows with large other columns are not joined beyond this size."""
_PIECE_ROWS = 2000
_MOST_PENDING_CHARACTERS = 30_000_000


class Pool(Protocol):
    """Threads or machines that apply one function to each batch of texts."""

    room: int
    """How many batches may be pending."""

    def submit(self, texts: Column) -> Any:
        """Start on a batch, and give a future."""

    def result(self, future: Any) -> Any:
        """Wait for a batch's result."""

    def close(self) -> None:
        """Drop the pending batches."""


class _Threads:
    """NumPy and Arrow release Python's lock as they work, so threads use several cores."""

    def __init__(self, work: Callable[[Column], Any], count: int) -> None:
        self._work, self._executor, self.room = work, ThreadPoolExecutor(count, "xlsenti"), count + 2

    def submit(self, texts: Column) -> Future[Any]:
        return self._executor.submit(self._work, texts)

    def result(self, future: Future[Any]) -> Any:
        return future.result()

    def close(self) -> None:
        self._executor.shutdown(cancel_futures=True)


def usable_cores() -> int:
    """Give the default number of threads."""
    return min(available_cores(), MOST_WORKERS)


def map_batches(
    work: Callable[[Column], _Result],
    batches: Iterable[tuple[_Key, Column]],
    workers: int | None = None,
    scheduler: object = None,
) -> Generator[tuple[_Key, _Result], None, None]:
    """Apply a function to each batch of texts, and give the results in order.

    Parameters
    ----------
    work : callable
        A thread-safe function of a batch of texts.
    batches : iterable of (key, texts)
        The texts are a list or an Arrow array. The key is given back with their result.
    workers : int, optional
        The number of threads. By default there is one for each core, up to `MOST_WORKERS`.
    scheduler : str, or a Dask cluster or client, optional
        A cluster to use in place of threads.
    """
    if (workers := usable_cores() if workers is None else workers) < 1:
        raise InputError(f"`workers=` must be 1 or more, not {workers}")
    batches = iter(batches)
    first = deque(islice(batches, 2 if workers > 1 else 0))
    batches = chain((first.popleft() for _ in range(len(first))), batches)
    pool: Pool
    if scheduler is not None:
        from xlsenti.running.cluster import Cluster

        pool = Cluster(work, scheduler)
    elif len(first) > 1:
        pool = _Threads(work, workers)
    else:
        yield from ((key, work(texts)) for key, texts in batches)
        return
    with closing(pool):
        yield from _in_order(pool, batches)


def _in_order(pool: Pool, batches: Iterable[tuple[_Key, Column]]) -> Iterator[tuple[_Key, Any]]:
    pending: deque[tuple[_Key, Any]] = deque()
    sizes: deque[int] = deque()
    for key, texts in batches:
        pending.append((key, pool.submit(texts)))
        sizes.append(column_size(texts if hasattr(texts, "nbytes") else list(texts)))
        while pending and (len(pending) >= pool.room or sum(sizes) > _MOST_PENDING_CHARACTERS or pending[0][1].done()):
            sizes.popleft()
            first, future = pending.popleft()
            yield first, pool.result(future)
    for first, future in pending:
        yield first, pool.result(future)


class Judging(NamedTuple):
    """A classifier, the options of its `judge`, and the `workers` or `scheduler` of `map_batches` that run it."""

    classifier: Classifier
    binary: bool = False
    explain: bool = False
    workers: int | None = None
    scheduler: object = None
    detail: bool = False

    @property
    def batch_rows(self) -> int:
        """The most rows in a batch. Explanations and an encoder's vectors take far more memory than texts."""
        return 2000 if self.explain or self._has_encoder else 50_000

    @property
    def _has_encoder(self) -> bool:
        return getattr(self.classifier, "has_encoder", False)

    def run(self, batches: Iterable[tuple[_Key, Column]]) -> Generator[tuple[_Key, Verdicts], None, None]:
        """Give the verdicts on each batch of texts, with its key."""
        judge = partial(self.classifier.judge, binary=self.binary, explain=self.explain, detail=self.detail)
        # An encoder uses every core by itself.
        judged = map_batches(judge, batches, 1 if self._has_encoder else self.workers, self.scheduler)
        return self.classifier.noting(judged) if isinstance(self.classifier, MultilingualRules) else judged

    def judge(self, texts: Iterable[object]) -> Verdicts:
        """Give the verdicts on a list or column of texts of any length."""
        strings = as_texts(texts)
        step = min(self.batch_rows, _PIECE_ROWS // 10)
        pieces = (strings[start : start + step] for start in range(0, max(len(strings), 1), step))
        groups = self.grouped((piece, len(piece), sum(map(len, piece)), 0) for piece in pieces)
        batches = ((None, list(chain.from_iterable(group))) for group in groups)
        return Verdicts.concatenate([verdicts for _, verdicts in self.run(batches)])

    def batches(
        self, corpora: Iterable[tuple[_Key, Corpus]]
    ) -> Iterator[tuple[list[tuple[_Key, Batch, Strings]], Column]]:
        """Join the rows of some corpora into batches for `map_batches`: the pieces of each, and all their texts."""
        pieces = (
            (key, batch, corpus.strings(batch))
            for key, corpus in corpora
            for batch in corpus.table.batches(min(self.batch_rows, _PIECE_ROWS))
        )
        for group in self.grouped((piece, len(piece[2]), piece[2].nbytes, piece[1].size) for piece in pieces):
            yield group, join_columns([texts for *_, texts in group])

    def grouped(self, pieces: Iterable[tuple[_Key, int, int, int]]) -> Iterator[list[_Key]]:
        """Group pieces, given with their rows, characters and bytes, into a large batch of one size for each thread.

        A word is analysed once in each batch, so the fewer there are the better, as long as no thread is idle.
        """
        count = MOST_WORKERS if self.scheduler is not None else max(self.workers or usable_cores(), 1)
        characters = _CHARACTERS_AT_ONCE / max(count, 2)

        def dealt(held: list[tuple[_Key, float]], load: float) -> Iterator[list[_Key]]:
            groups, done = min(max(int(load * characters / _FEWEST_CHARACTERS), 1), count), 0.0
            parts: list[list[_Key]] = [[] for _ in range(groups)]
            for piece, own in held:
                parts[min(int(groups * (done + own / 2) / (load or 1)), groups - 1)].append(piece)
                done += own
            return filter(None, parts)

        held, load = [], 0.0
        for piece, rows, letters, size in pieces:
            held.append((piece, max(rows / self.batch_rows, letters / characters, size / _MOST_JOINED_BYTES)))
            if (load := load + held[-1][1]) >= count:
                yield from dealt(held, load)
                held, load = [], 0.0
        yield from dealt(held, load)


class Judged(NamedTuple, Generic[_Key]):
    """A batch of a corpus's rows, with the corpus's key, the rows' texts and their verdicts."""

    key: _Key
    batch: Batch
    texts: Strings
    verdicts: Verdicts


def judge_corpora(judging: Judging, corpora: Iterable[tuple[_Key, Corpus]]) -> Generator[Judged[_Key], None, None]:
    """Classify the rows of one corpus after another, each given with a key. Small ones are classified together."""
    with closing(judging.run(judging.batches(corpora))) as judged:
        for group, verdicts in judged:
            done = 0
            for key, batch, texts in group:
                yield Judged(key, batch, texts, verdicts[done : done + len(texts)])
                done += len(texts)
