"""classify on a real Dask cluster."""

import csv
import os
import shutil
import signal
import socket
import subprocess
import sys
from functools import partial
from itertools import count
from pathlib import Path

import pandas as pd
import psutil
import pytest

import xlsenti
from tests.running.loopback import ABSENT, Loopback, wait_until
from xlsenti.running import cluster as clusters
from xlsenti.running import workers
from xlsenti.running.workers import map_batches

pytest.importorskip("distributed")

PROCESS = "__import__('os').getpid()"
KEPT = "list(__import__('importlib').import_module('xlsenti.running.cluster')._kept.items())"


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    with Loopback(tmp_path_factory.mktemp("cluster")) as running:
        running.workers = running.add_workers(2, threads=2)
        yield running


@pytest.fixture(autouse=True)
def _reviews(samples, tmp_path, monkeypatch):
    """The folder `in` has 600 distinct rows, which make 24 batches."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(workers.Judging, "batch_rows", 25)
    monkeypatch.setenv("XLSENTI_CACHE_DIR", str(tmp_path / "cache"))
    texts = xlsenti.read_corpus(samples / "tr_reviews.csv").texts
    Path("in").mkdir()
    for step in range(4):
        with open(f"in/{step}.csv", "w", encoding="utf-8", newline="") as file:
            rows = [(f"{text} {texts[row - step]}" * (row != 9), row % 5 + 1) for row, text in enumerate(texts)]
            csv.writer(file).writerows([("text", "stars"), *rows])
    Path("words.csv").write_text("term,score\nçok,-0.9\nkargo,0.8\n", encoding="utf-8")
    Path("xx.toml").write_text('code = "az"\n', encoding="utf-8")


def assert_same(cli, cluster, *options):
    alone = cli("classify", "in", *options, "--workers", 1)
    assert (alone.status, len(alone.rows)) == (0, 600)
    assert len({row["score"] for row in alone.rows}) > 2
    assert cli("classify", "in", *options, "--scheduler", cluster.address)[:2] == alone[:2]


def test_it_listens_on_loopback_alone(cluster):
    processes = (psutil.Process(process.pid) for process in (cluster.scheduler, *cluster.workers))
    assert {link.laddr.ip for process in processes for link in process.net_connections()} == {"127.0.0.1"}


@pytest.mark.parametrize(
    "options", ["--explain --add-words words.csv", "--binary --lexicon words.csv --language-file xx.toml --rules none"]
)
def test_rules_give_the_same_bytes(cli, cluster, options):
    assert_same(cli, cluster, *options.split())


def test_a_model_of_stars_with_added_words_gives_the_same_bytes(cli, cluster):
    assert cli("train", "in/1.csv", "--scale", "stars", "-o", "m").status == 0
    assert_same(cli, cluster, "--model", "m", "--explain", "--add-words", "words.csv")


def test_an_encoder_travels_with_its_model(cli, cluster, samples, tmp_path):
    tiny = pytest.importorskip("tests.neural.tiny")
    tiny.bert(tmp_path / "bert")
    assert cli("train", samples / "tr_reviews.csv", "--encoder-model", "bert", "-o", "m").status == 0
    assert_same(cli, cluster, "--model", "m", "--explain")
    model, texts = xlsenti.load_model("m").in_language("en"), ["a good film", "not good"]
    expected = model.judge(texts)

    def batches():
        for folder in ("bert", "cache"):
            shutil.rmtree(folder)
        yield None, texts

    assert list(map_batches(model.judge, batches(), 1, cluster.address)) == [(None, expected)]


def test_the_library_takes_a_client_and_leaves_it_open_and_the_cluster_clean(cluster):
    frame = pd.read_csv("in/1.csv")
    there = xlsenti.classify_frame(frame, "text", scheduler=cluster.client)
    pd.testing.assert_frame_equal(there, xlsenti.classify_frame(frame, "text"))
    wait_until(lambda: not any(cluster.client.has_what().values()))
    assert list(cluster.client.run(eval, KEPT, {}).values()) == [[], []]


def test_each_worker_builds_the_work_once_and_the_input_is_read_no_further_than_needed(cluster):
    read, uses = [], {}
    # The counter is part of the work, so it would start again if the work were built again.
    work = partial(eval, f"{PROCESS}, next(uses)", {"uses": iter(range(1000))})
    batches = (read.append(number) or (number, {}) for number in range(100))
    for expected, (number, (process, use)) in enumerate(map_batches(work, batches, 1, cluster.address)):
        assert number == expected
        assert len(read) <= number + 10
        uses.setdefault(process, []).append(use)
    assert set(uses) == {worker.pid for worker in cluster.workers}
    assert all(sorted(own) == list(range(len(own))) for own in uses.values())


def test_an_error_on_a_worker_is_passed_on(cluster):
    with pytest.raises(xlsenti.InputError, match="expected a list"):
        list(map_batches(xlsenti.classify, [(None, "iyi")], 1, cluster.address))


@pytest.mark.skipif(sys.platform == "win32", reason="needs signals")
def test_ctrl_c_leaves_no_output_and_no_work(cluster):
    Path("long.csv").write_text("text\n" + "iyi değil ama güzel\n" * 1_000_000, encoding="utf-8")
    arguments = "classify", "long.csv", "--explain", "-o", "out.csv", "--scheduler", cluster.address
    before = set(os.listdir())
    with subprocess.Popen([sys.executable, "-m", "xlsenti", *arguments], stderr=subprocess.PIPE, text=True) as run:
        wait_until(lambda: any(cluster.client.run(eval, f"len({KEPT})", {}).values()))
        run.send_signal(signal.SIGINT)
        notes = run.communicate(timeout=60)[1]
    assert (run.returncode, notes.split("\n", 1)[1].strip()) == (1, "Error: interrupted")
    assert set(os.listdir()) == before
    wait_until(lambda: not any(cluster.client.has_what().values()))


def when_submitting(monkeypatch, events):
    """Call `events[n]` just after the nth batch is sent."""
    submit, numbers = clusters.Cluster.submit, count()

    def submitting(self, texts):
        future = submit(self, texts)
        events.pop(next(numbers), lambda: None)()
        return future

    monkeypatch.setattr(clusters.Cluster, "submit", submitting)


def test_workers_that_die_and_join_midway_change_nothing(cli, cluster, monkeypatch):
    first, second = cluster.workers

    def replace_the_last():
        cluster.kill(second)
        cluster.workers = cluster.add_workers(2, threads=2)

    # A stopped worker keeps the batches that it is given, so some are surely lost with it.
    events = {0: psutil.Process(first.pid).suspend, 6: partial(cluster.kill, first), 15: replace_the_last}
    when_submitting(monkeypatch, events)
    assert_same(cli, cluster, "--explain")
    assert not events


def refusal(cli, address, status=1):
    run = cli("classify", "in", "-o", "out/", "--scheduler", address)
    assert (run.status, "Traceback" in run.err, Path("out").exists()) == (status, False, False)
    return run.err.splitlines()[-1]


def test_a_cluster_that_cannot_do_the_work(cli, tmp_path_factory, monkeypatch):
    monkeypatch.setattr(clusters, "FIRST_WORKER_SECONDS", 1)
    monkeypatch.setattr(clusters, "CONNECT_SECONDS", 2)
    with Loopback(tmp_path_factory.mktemp("faulty")) as cluster:
        assert f"start some with: dask worker {cluster.address}" in refusal(cli, cluster.address)

        [worker] = cluster.add_workers(package="__version__ = '0.0.1'")
        assert f"has xlsenti 0.0.1; install xlsenti {xlsenti.__version__}" in refusal(cli, cluster.address)
        cluster.kill(worker)

        [worker] = cluster.add_workers()
        when_submitting(monkeypatch, {2: lambda: (cluster.kill(worker), cluster.add_workers(package=ABSENT))})
        assert "has no xlsenti; install" in refusal(cli, cluster.address)

        monkeypatch.setattr(clusters.Cluster, "_check_versions", lambda _: cluster.scheduler.kill())
        assert f"lost the scheduler at {cluster.address}" in refusal(cli, cluster.address)


def test_a_late_worker_of_another_version_refuses_the_work():
    with pytest.raises(xlsenti.XlsentiError, match=r"install xlsenti 0\.0\.1 on every worker"):
        clusters.run("0.0.1", "key", b"", b"")


def test_a_scheduler_that_is_not_there(cli, monkeypatch):
    monkeypatch.setattr(clusters, "CONNECT_SECONDS", 0.3)
    with socket.create_server(("127.0.0.1", 0)) as closed:
        address = f"tcp://127.0.0.1:{closed.getsockname()[1]}"
    assert f"no Dask scheduler answers at {address}" in refusal(cli, address)


@pytest.mark.parametrize("address", ["", "127.0.0.1", "tcp://127.0.0.1:port"])
def test_what_is_no_address(cli, address):
    assert "as a scheduler's address" in refusal(cli, address, 2)


def test_the_extra_is_named_where_it_is_missing(cli, monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)
    assert 'pip install ".[cluster]"' in refusal(cli, "")
