"""Other processes of this machine that share the work.

Each is a new interpreter that talks through its standard input and output. Nothing is forked, which is unsafe beside
threads, and the caller's script is not run again, as `multiprocessing` would do. A process ends when its pipes close,
so it cannot outlive its parent.
"""

import gc
import os
import pickle
import subprocess
import sys
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from queue import Empty, SimpleQueue
from threading import Semaphore, Thread
from typing import IO, Any, NamedTuple, cast

from xlsenti.errors import XlsentiError

Work = Callable[[list[str]], Any]

_IN_HAND = 2
"""Batches that another process holds: one to work on, and the next."""
_WAITING = 12
"""Batches that are read ahead, so that no process runs dry while this one is busy."""


class _Job(NamedTuple):
    texts: list[str]
    future: Future[Any]


class Processes:
    """This process and `count - 1` others, which take batches from one queue. This one does so when it would wait."""

    def __init__(self, work: Work, count: int) -> None:
        self._work, self._waiting = work, SimpleQueue[_Job | None]()
        parcel = pickle.dumps(work)
        self._others = [_Process(parcel, self._waiting) for _ in range(count - 1)]
        self.room = _IN_HAND * len(self._others) + _WAITING

    def submit(self, texts: list[str]) -> Future[Any]:
        job = _Job(texts, Future())
        self._waiting.put(job)
        return job.future

    def result(self, future: Future[Any]) -> Any:
        with suppress(Empty):
            while not future.done() and (job := self._waiting.get_nowait()):
                job.future.set_result(self._work(job.texts))
        return future.result()

    def close(self) -> None:
        for _ in self._others:
            self._waiting.put(None)
        for other in self._others:
            other.close()


class _Process:
    """A thread sends it batches while it has room, and another takes its answers."""

    def __init__(self, parcel: bytes, waiting: SimpleQueue[_Job | None]) -> None:
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-m", __name__],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env=os.environ | {"PYTHONPATH": os.pathsep.join(map(str, sys.path))},
            # Ctrl-C is for the parent alone.
            start_new_session=True,
            creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
        )
        self._room, self._asked = Semaphore(0), SimpleQueue[Future[Any] | None]()
        self._threads = (
            Thread(target=self._ask, args=(parcel, waiting), daemon=True),
            Thread(target=self._hear, daemon=True),
        )
        for thread in self._threads:
            thread.start()

    def close(self) -> None:
        self._process.kill()
        self._process.wait()
        for thread in self._threads:
            thread.join()

    def _ask(self, parcel: bytes, waiting: SimpleQueue[_Job | None]) -> None:
        with suppress(OSError), cast(IO[bytes], self._process.stdin) as questions:
            _send(questions, parcel)
            while self._room.acquire() and (job := waiting.get()):
                self._asked.put(job.future)
                _send(questions, pickle.dumps(job.texts))
        self._asked.put(None)

    def _hear(self) -> None:
        """The first answer says that it has started. After a failure, every batch that it takes fails alike."""
        with cast(IO[bytes], self._process.stdout) as answers:
            answer = _receive(answers)
            self._room.release(_IN_HAND)
            while future := self._asked.get():
                if not isinstance(answer, Exception):
                    answer = _receive(answers)
                (future.set_exception if isinstance(answer, Exception) else future.set_result)(answer)
                self._room.release()


def _send(pipe: IO[bytes], message: bytes) -> None:
    with suppress(OSError):  # the other end has gone, which its reader will notice
        pipe.write(message)
        pipe.flush()


def _receive(pipe: IO[bytes]) -> Any:
    try:
        return pickle.load(pipe)
    except (EOFError, pickle.UnpicklingError):
        return XlsentiError("a worker process was killed, perhaps for lack of memory; try again with --workers 1")
    except Exception as error:  # a thread that died would leave the run waiting
        return error


def _serve() -> None:
    """The first question is the work itself, and each later one is a batch of texts."""
    answers = open(os.dup(1), "wb")  # noqa: SIM115
    os.dup2(2, 1)  # whatever else is printed is no answer
    gc.set_threshold(500_000)
    # The next batch begins while the busy parent has yet to read an answer.
    with ThreadPoolExecutor(1) as writer:
        try:
            work = pickle.load(sys.stdin.buffer)
            writer.submit(_send, answers, pickle.dumps(None))
            while True:
                writer.submit(_send, answers, pickle.dumps(work(pickle.load(sys.stdin.buffer))))
        except Exception as error:
            writer.submit(_send, answers, pickle.dumps(error))
    os._exit(0)


if __name__ == "__main__":
    _serve()
