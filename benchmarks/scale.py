"""classify on one thread, on two, on many small files, on a Dask cluster on loopback, and on data frames.

Run from the checkout: python -m benchmarks.scale, with XLSENTI_DATA set. The outputs must all agree.
"""

import csv
import filecmp
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import click
import pandas as pd
import polars as pl
import psutil

import xlsenti
from benchmarks.data import data_option
from benchmarks.speed.inputs import Inputs
from tests.running.loopback import Loopback

_SMALL_FILE_ROWS = 200
_FRAME_ROWS = 1_000_000


@click.command(help=__doc__)
@data_option
@click.option("--rows", default=200_000)
def main(data: Path, rows: int) -> None:
    with tempfile.TemporaryDirectory() as name, Loopback(folder := Path(name)) as cluster:
        workers = [psutil.Process(worker.pid) for worker in cluster.add_workers(2)]
        helpers, inputs = [psutil.Process(cluster.scheduler.pid), *workers], Inputs(data, folder, 5000)
        source, model = inputs.file("pairs.csv", rows), inputs.file("model.model", 0)
        _split(source, folder / "small")
        click.echo(f"{rows:,} rows, {source.stat().st_size / 1e6:.0f} MB")
        click.echo(f"{'':<28}{'seconds':>9}{'own CPU':>9}{'others':>9}")
        places = {"1 thread": ["--workers", "1"], "2 threads": ["--workers", "2"]}
        places["cluster"] = ["--scheduler", cluster.address]
        for kind, options in {"rules": [], "model": ["--model", model]}.items():
            for place, more in places.items():
                _report(f"{kind}, {place}", [source, "-o", folder / f"{place}.csv", *options, *more], helpers)
                if not filecmp.cmp(folder / f"{place}.csv", folder / "1 thread.csv", shallow=False):
                    raise click.ClickException("the outputs differ")
        for kind, output in {"one table": "all.csv", "a folder": "out"}.items():
            _report(f"small files to {kind}", [folder / "small", "-o", folder / output, "--workers", "1"], [])
        texts = xlsenti.read_corpus(source).texts
    texts = (texts * -(-_FRAME_ROWS // rows))[:_FRAME_ROWS]
    for library in (pd, pl):
        frame, start, used = library.DataFrame({"text": texts}), time.perf_counter(), time.process_time()
        xlsenti.classify_frame(frame, "text")
        click.echo(f"{library.__name__:<28}{time.perf_counter() - start:9.1f}{time.process_time() - used:9.1f}")


def _split(source: Path, folder: Path) -> None:
    folder.mkdir()
    with source.open(encoding="utf-8", newline="") as stream:
        header, *rows = csv.reader(stream)
    for start in range(0, len(rows), _SMALL_FILE_ROWS):
        with (folder / f"{start}.csv").open("w", encoding="utf-8", newline="") as stream:
            csv.writer(stream).writerows([header, *rows[start : start + _SMALL_FILE_ROWS]])


def _report(name: str, arguments: list[str | Path], helpers: list[psutil.Process]) -> None:
    def clocks() -> tuple[float, float, float]:
        return time.perf_counter(), sum(os.times()[2:4]), sum(sum(helper.cpu_times()[:2]) for helper in helpers)

    before = clocks()
    subprocess.run([sys.executable, "-m", "xlsenti", "classify", *arguments], check=True, capture_output=True)
    click.echo(f"{name:<28}" + "".join(f"{end - start:9.1f}" for start, end in zip(before, clocks(), strict=True)))


if __name__ == "__main__":
    main()
