"""The workers of a Dask cluster, which needs the `cluster` extra."""

import logging
import operator
import pickle
import time
import uuid
from collections.abc import Iterator
from concurrent.futures import CancelledError
from contextlib import ExitStack, contextmanager, suppress
from functools import reduce
from itertools import count
from pkgutil import resolve_name
from typing import Any

from xlsenti import __version__
from xlsenti.errors import InputError, XlsentiError
from xlsenti.running import parcels
from xlsenti.running.processes import Work

log = logging.getLogger(__name__)

CONNECT_SECONDS = 5
FIRST_WORKER_SECONDS = 10
OUTAGE_SECONDS = 60
"""How long a run waits once it has lost all its workers, or the scheduler has stopped answering."""
_LOOK_SECONDS = 0.5
_MOST_PENDING = 64
"""Batches whose rows wait here for their verdicts, however large the cluster is."""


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
                self._parcel = self._send(parcels.pack(work, self._key))
            self._stack = stack.pop_all()

    def submit(self, texts: list[str]) -> Any:
        with self._explained():
            if time.monotonic() > self._next_look:
                self._await_workers(OUTAGE_SECONDS)
            # This is pickle.loads(parcel)(texts). As it names only the standard library, the scheduler needs no
            # xlsenti, and a worker without it fails the batch with an error, where it would otherwise crash.
            steps, key = [self._parcel, pickle.dumps(texts)], (self._key, next(self._numbers))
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
            for future in (*self._futures, self._parcel):
                future.release()
            if self._client.status == "running":
                self._client.run(parcels.forget, self._key, on_error="ignore", callback_timeout=_LOOK_SECONDS)

    def _send(self, parcel: bytes) -> Any:
        """As a task, which the scheduler can run again if every worker that holds its result dies."""
        import dask.config

        with dask.config.set({"distributed.admin.large-graph-warning-threshold": "100GB"}):
            return self._client.submit(bytes, parcel, key=f"classifier-{self._key}")

    def _await_workers(self, patience: float) -> None:
        """Also fits the number of batches on their way to the size of the cluster."""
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
                raise XlsentiError(parcels.mismatch(worker, found if isinstance(found, str) else None))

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
