"""Running a classifier on a Dask cluster, whose workers have xlsenti but none of this machine's files."""

import io
import logging
import operator
import pickle
import socket
import tempfile
import threading
import time
import uuid
import weakref
from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError
from contextlib import ExitStack, contextmanager, suppress
from functools import partial, reduce
from itertools import count
from pathlib import Path
from pkgutil import resolve_name
from typing import Any

from xlsenti import __version__
from xlsenti.errors import InputError, XlsentiError
from xlsenti.neural.encoder import Identity

log = logging.getLogger(__name__)

CONNECT_SECONDS = 5
FIRST_WORKER_SECONDS = 10
OUTAGE_SECONDS = 60
"""How long a run waits once it has lost all its workers, or the scheduler has stopped answering."""
_LOOK_SECONDS = 0.5
_MOST_PENDING = 32
"""Batches whose rows wait here for their verdicts, however large the cluster is."""
_MOST_KEPT = 4
"""The classifiers that one worker keeps: those of runs that go on at once, or that were killed."""

Work = Callable[[Any], Any]
"""A function of a batch of texts."""

_kept: dict[str, Work] = {}
_kept_lock = threading.Lock()


class Cluster:
    """Dask decides which worker gets a batch, and gives it to another if that one dies."""

    def __init__(self, work: Work, scheduler: Any) -> None:
        """`scheduler` is an address, a cluster object, or a client, which is left open."""
        self._key, self._numbers = f"xlsenti-{uuid.uuid4().hex}", count()
        self._futures: set[Any] = set()
        with ExitStack() as stack:
            self._client = stack.enter_context(_connected(scheduler))
            self._address = self._client.scheduler.address
            with self._explained():
                self._await_workers(FIRST_WORKER_SECONDS)
                self._check_versions()
                self._packed_work = self._send(_pack(work, self._key))
            self._stack = stack.pop_all()

    def submit(self, texts: Any) -> Any:
        with self._explained():
            if time.monotonic() > self._next_look:
                self._await_workers(OUTAGE_SECONDS)
            # This is pickle.loads(packed_work)(texts). As it names only the standard library, the scheduler needs no
            # xlsenti, and a worker without it fails the batch with an error, where it would otherwise crash.
            steps, key = [self._packed_work, pickle.dumps(texts)], (self._key, next(self._numbers))
            future = self._client.submit(reduce, operator.call, steps, pickle.loads, key=key)
        self._futures.add(future)
        return future

    def result(self, future: Any) -> Any:
        with self._explained():
            while True:
                with suppress(TimeoutError):
                    packed = future.result(_LOOK_SECONDS if not future.done() else OUTAGE_SECONDS)
                    break
                self._await_workers(OUTAGE_SECONDS)
        self._futures.remove(future)
        future.release()
        return pickle.loads(packed)

    def close(self) -> None:
        with self._stack, suppress(Exception):  # the cluster may be gone
            for future in (*self._futures, self._packed_work):
                future.release()
            if self._client.status == "running":
                self._client.run(forget, self._key, on_error="ignore", callback_timeout=_LOOK_SECONDS)

    def _send(self, packed_work: bytes) -> Any:
        """Send the work as a task, which the scheduler can run again if every worker that holds its result dies."""
        import dask.config

        with dask.config.set({"distributed.admin.large-graph-warning-threshold": "100GB"}):
            return self._client.submit(bytes, packed_work, key=f"classifier-{self._key}")

    def _await_workers(self, patience: float) -> None:
        """Wait for a worker, and fit the number of pending batches to the size of the cluster."""
        deadline = time.monotonic() + patience
        for look in count():
            if threads := sum(self._client.sync(self._client.scheduler.ncores, callback_timeout=patience).values()):
                break
            if time.monotonic() > deadline:
                problem = f"the scheduler at {self._address} has had no workers for {patience:g} seconds"
                raise XlsentiError(f"{problem}; start some with: dask worker {self._address}")
            if look == 2:
                log.info("waiting up to %g seconds for a worker to join %s", patience, self._address)
            time.sleep(_LOOK_SECONDS)
        self.room, self._next_look = min(2 * threads + 2, _MOST_PENDING), time.monotonic() + _LOOK_SECONDS

    def _check_versions(self) -> None:
        asked = self._client.run(
            resolve_name, "xlsenti:__version__", on_error="return", callback_timeout=OUTAGE_SECONDS
        )
        for worker, found in asked.items():
            if isinstance(found, str | ImportError | AttributeError) and found != __version__:
                raise XlsentiError(_mismatch(worker, found if isinstance(found, str) else None))

    @contextmanager
    def _explained(self) -> Iterator[None]:
        from distributed import KilledWorker

        try:
            yield
        except KilledWorker as error:
            problem = "several workers died on the same batch, perhaps for lack of memory"
            raise XlsentiError(f"{problem}; give each 2 GB, and see their logs") from error
        except ImportError as error:
            self._check_versions()  # of a worker that joined late
            raise XlsentiError(f"a worker cannot load xlsenti ({error}); install it as it is here") from error
        except Exception as error:
            if self._client.status == "running" and not isinstance(error, CancelledError | TimeoutError | OSError):
                raise
            problem = f"lost the scheduler at {self._address}, or it dropped the work"
            raise XlsentiError(f"{problem}; see that it runs, and try again") from error


@contextmanager
def _connected(scheduler: Any) -> Iterator[Any]:
    try:
        from distributed import Client
        from distributed.utils import silence_logging_cmgr
    except ImportError:
        problem = 'a cluster needs Dask, which is not installed; run pip install ".[cluster]" in the checkout'
        raise XlsentiError(problem) from None
    if isinstance(scheduler, Client):
        yield scheduler
        return
    # Dask would log a traceback for each failure that is reported here in a line.
    with silence_logging_cmgr(logging.CRITICAL + 1):
        try:
            if not scheduler:
                raise ValueError("it is empty")
            client = Client(scheduler, timeout=CONNECT_SECONDS, set_as_default=False, name="xlsenti")
        except OSError as error:
            problem = f"no Dask scheduler answers at {scheduler}"
            raise XlsentiError(f"{problem}; start one with `dask scheduler`, or give the address it prints") from error
        except (ValueError, TypeError, OverflowError, RuntimeError) as error:
            problem = f"cannot use {scheduler!r} as a scheduler's address ({error})"
            raise InputError(f"{problem}; give one such as tcp://127.0.0.1:8786") from error
        try:
            yield client
        finally:
            with suppress(OSError):
                client.close(CONNECT_SECONDS)


def _pack(work: Work, key: str) -> bytes:
    """Pickle a function from pickled texts to the pickled result. It builds `work` once in each process."""
    packed = io.BytesIO()
    _Packer(packed).dump(work)
    return pickle.dumps(partial(run, __version__, key, packed.getvalue()))


def run(version: str, key: str, packed: bytes, texts: bytes) -> bytes:
    """Do a batch on a worker. Every version keeps this name and `version`, to be able to refuse another's work."""
    if version != __version__:
        raise XlsentiError(_mismatch(socket.gethostname(), __version__, version))
    with _kept_lock:
        _kept[key] = work = _kept.pop(key, None) or pickle.loads(packed)
        for unused in list(_kept)[:-_MOST_KEPT]:
            forget(unused)
    return pickle.dumps(work(pickle.loads(texts)))


def forget(key: str) -> None:
    """Drop a run's classifier from a worker."""
    _kept.pop(key, None)


def _mismatch(worker: str, found: str | None, wanted: str = __version__) -> str:
    has = f"xlsenti {found}" if found else "no xlsenti"
    return f"the worker at {worker} has {has}; install xlsenti {wanted} on every worker, and restart them"


class _Packer(pickle.Pickler):
    """Puts in an encoder's files, in place of its name or the path to them."""

    def reducer_override(self, part: Any) -> Any:
        # By name, as importing these would need SciPy and the neural extra for every classifier.
        match type(part).__name__:
            case "EncoderView":
                return type(part), (part.language, part.encoder)
            case "SentenceEncoder":
                files = (file for file in part.folder.iterdir() if ".sqlite" not in file.name)  # not the user's vectors
                return _unpack_encoder, (part.identity, {file.name: file.read_bytes() for file in files})
        return NotImplemented


def _unpack_encoder(identity: Identity, files: dict[str, bytes]) -> object:
    from distributed import get_worker

    from xlsenti.neural.encoder import require_extra

    try:
        require_extra()
    except XlsentiError as error:
        raise XlsentiError(f"on the worker at {get_worker().address}, {error}") from None
    from xlsenti.neural.inference import SentenceEncoder

    # Dask clears this folder, also after a worker that was killed.
    folder = tempfile.TemporaryDirectory(dir=get_worker().local_directory, ignore_cleanup_errors=True)
    for name, content in files.items():
        Path(folder.name, name).write_bytes(content)
    encoder = SentenceEncoder(identity, Path(folder.name), cache=False)
    weakref.finalize(encoder, folder.cleanup)
    return encoder
