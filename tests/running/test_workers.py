"""Batches spread over the processes of one machine."""

import os
import signal
import subprocess
import sys
from itertools import count, islice

import psutil
import pytest

from xlsenti import InputError, XlsentiError
from xlsenti.running.workers import map_batches

ENDLESS = """
import itertools, os, threading, time, warnings
from functools import partial
from xlsenti.running.workers import map_batches
warnings.simplefilter("error")
threading.Thread(target=time.sleep, args=(600,), daemon=True).start()
batches = ((None, "__import__('time').sleep(0.01) or __import__('os').getpid()") for _ in itertools.count())
try:
    for _, process in map_batches(eval, batches, 2):
        if process != os.getpid():
            print(process, flush=True)
except KeyboardInterrupt:
    pass
"""


def endless(expression):
    """Batches for `eval` that give their number and process here, and in a worker what `expression` does first."""
    here = "__import__('time').sleep(0.01)"
    pid = "__import__('os').getpid()"
    return ((n, f"({here} if {pid} == {os.getpid()} else {expression}, {n}, {pid})[1:]") for n in count())


def until_a_worker_answers(results):
    for batch, (number, process) in results:
        yield batch, number
        if process != os.getpid():
            return


def test_results_come_in_order_and_the_input_is_read_no_further_than_needed():
    read = []
    results = map_batches(eval, (read.append(n) or (n, text) for n, text in endless("print('noise')")), 3)
    pairs = [*until_a_worker_answers(results), *((batch, found[0]) for batch, found in islice(results, 200))]
    assert pairs == [(number, number) for number in range(len(pairs))]
    assert len(read) <= len(pairs) + 16
    workers = [child for child in psutil.Process().children() if "xlsenti.running.processes" in child.cmdline()]
    results.close()
    assert [worker.is_running() for worker in workers] == [False, False]


def test_a_killed_worker_is_an_error():
    with pytest.raises(XlsentiError, match="worker process was killed"):
        list(until_a_worker_answers(map_batches(eval, endless("__import__('os')._exit(9)"), 2)))


def test_a_workers_own_error_is_passed_on():
    with pytest.raises(InputError, match="expected a list"):
        list(until_a_worker_answers(map_batches(eval, endless("__import__('xlsenti').classify('iyi')"), 2)))


@pytest.mark.skipif(sys.platform == "win32", reason="needs signals")
@pytest.mark.parametrize("stop", ["SIGKILL", "SIGINT"])
def test_a_script_needs_no_main_guard_and_its_workers_end_with_it(tmp_path, stop):
    (tmp_path / "script.py").write_text(ENDLESS)
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen([sys.executable, tmp_path / "script.py"], **pipes, start_new_session=True) as parent:
        assert int(parent.stdout.readline()) != parent.pid
        os.killpg(parent.pid, getattr(signal, stop))
        # The worker holds standard error too, so this returns only once it has ended.
        assert parent.communicate(timeout=60)[1] == b""
