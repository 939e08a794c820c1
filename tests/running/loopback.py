"""A real Dask scheduler and workers, each a process that listens on 127.0.0.1 alone."""

import json
import os
import subprocess
import sys
import time
from contextlib import AbstractContextManager
from itertools import count

LOOPBACK = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
ABSENT = "raise ModuleNotFoundError(\"No module named 'xlsenti'\")"


def wait_until(condition, seconds=60):
    deadline = time.monotonic() + seconds
    while not (found := condition()):
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.02)
    return found


class Loopback(AbstractContextManager):
    """Each process has a folder and a cache of its own. The scheduler cannot import xlsenti."""

    def __init__(self, folder):
        self._folder, self._numbers, self._processes = folder, count(), []
        self.client = None

    def __enter__(self):
        from distributed import Client

        try:
            file = self._folder / "scheduler.json"
            self.scheduler = self._start("scheduler", "--port", "0", "--scheduler-file", file, package=ABSENT)
            wait_until(lambda: file.exists() and file.read_text().endswith("}"))
            self.address = json.loads(file.read_text())["address"]
            self.client = Client(self.address, set_as_default=False, timeout=5)
        except BaseException:
            self.__exit__()
            raise
        return self

    def __exit__(self, *_):
        if self.client:
            self.client.close()
        for process in self._processes:
            process.kill()
            process.wait()

    def add_workers(self, number=1, package=None, threads=1):
        """`package` is the source of an xlsenti that hides the real one."""
        known = set(self.client.nthreads())
        options = self.address, "--no-nanny", "--nthreads", str(threads)
        workers = [self._start("worker", *options, package=package) for _ in range(number)]
        wait_until(lambda: len(set(self.client.nthreads()) - known) == number)
        return workers

    def kill(self, *workers):
        left = len(self.client.nthreads()) - len(workers)
        for worker in workers:
            worker.kill()
        wait_until(lambda: len(self.client.nthreads()) == left)

    def _start(self, *arguments, package):
        folder = self._folder / str(next(self._numbers))
        folder.mkdir()
        if package:
            (folder / "xlsenti.py").write_text(package)
        with (folder / "log").open("w") as log:
            own = {"XLSENTI_CACHE_DIR": str(folder / "cache"), "DASK_TEMPORARY_DIRECTORY": str(folder)}
            environment = os.environ | own | {"HF_HUB_OFFLINE": "1"}
            command = [sys.executable, "-m", "dask", *arguments, *LOOPBACK]
            self._processes.append(subprocess.Popen(command, cwd=folder, env=environment, stdout=log, stderr=log))
        return self._processes[-1]
