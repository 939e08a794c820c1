"""The rule classifier's accuracy, and its speed as a whole process beside vaderSentiment's.

Run from the checkout: python -m benchmarks.classify accuracy|speed, with XLSENTI_DATA set.
"""

import csv
import random
import statistics
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path

import click
import psutil
from vaderSentiment.vaderSentiment import SentimentIntensityAnalyzer

from xlsenti import classify, read_corpus
from xlsenti.classifiers.verdict import Verdict
from xlsenti.evaluation.scoring import evaluate

VADER = """
import csv, sys
from vaderSentiment.vaderSentiment import SentimentIntensityAnalyzer
analyzer = SentimentIntensityAnalyzer()
with open(sys.argv[1], newline="", encoding="utf8") as rows, open(sys.argv[2], "w", newline="", encoding="utf8") as out:
    reader, writer = csv.reader(rows), csv.writer(out)
    writer.writerow([*next(reader), "score"])
    writer.writerows([*row, analyzer.polarity_scores(row[0])["compound"]] for row in reader)
"""

main = click.Group(help=__doc__)
data_option = click.option("--data", envvar="XLSENTI_DATA", required=True, type=click.Path(exists=True, path_type=Path))


@main.command()
@data_option
def accuracy(data: Path) -> None:
    """Balanced accuracy with --binary, and three-class macro F1, on the held-out (odd) rows and on all."""
    vader = SentimentIntensityAnalyzer()
    for path in sorted((data / "corpora").glob("*.csv")):
        if not (codes := {"tr", "en"} & set(path.stem.split("_"))):
            continue
        corpus, code = read_corpus(path), codes.pop()
        runs = {"binary": classify(corpus.texts, code, binary=True)}
        if "neutral" in corpus.labels:
            runs["F1"] = classify(corpus.texts, code)
        if code == "en":
            scores = [vader.polarity_scores(text)["compound"] for text in corpus.texts]
            runs["vader"] = [Verdict("negative" if score < 0 else "positive", score) for score in scores]
        figures = []
        for name, verdicts in runs.items():
            parts = (slice(1, None, 2), slice(None))
            results = [evaluate(corpus.labels[rows], verdicts[rows], binary=name != "F1") for rows in parts]
            values = [result.macro_f1 if name == "F1" else result.balanced_accuracy for result in results]
            figures.append(f"{name} {values[0]:.3f} ({values[1]:.3f})")
        click.echo(f"{path.stem:<16}{'  '.join(figures)}")


@main.command()
@data_option
@click.option("--rows", default=400_000)
@click.option("--runs", default=3, help="The median is reported.")
@click.option("--new-words", is_flag=True, help="Add a word never seen before to each row.")
def speed(data: Path, rows: int, runs: int, new_words: bool) -> None:
    """Distinct random pairs of tr_stars reviews, from CSV to CSV; then one text."""
    reviews, generator = read_corpus(data / "corpora" / "tr_stars.csv").texts, random.Random(0)
    pairs = generator.sample(range(len(reviews) ** 2), 2 * rows)
    texts = list(dict.fromkeys(f"{reviews[pair // len(reviews)]} {reviews[pair % len(reviews)]}" for pair in pairs))[
        :rows
    ]
    if new_words:
        texts = [f"{text} {''.join(generator.choices('abcdeıiklmnorstuüyz', k=9))}" for text in texts]
    with tempfile.TemporaryDirectory() as folder:
        source, output = Path(folder, "in.csv"), Path(folder, "out.csv")
        with source.open("w", newline="", encoding="utf-8") as stream:
            csv.writer(stream).writerows([text] for text in ("text", *texts))
        click.echo(f"{len(texts):,} rows, {source.stat().st_size / 1e6:.0f} MB")
        ours = ["-m", "xlsenti", "classify"]
        commands = {
            "vaderSentiment": ["-c", VADER, source, output],
            "xlsenti classify": [*ours, source, "-o", output],
            "  --workers 1": [*ours, source, "-o", output, "--workers", "1"],
            "import sklearn.linear_model": ["-c", "import sklearn.linear_model"],
            "xlsenti classify --text": [*ours, "--text", "Ürün güzel ama şarjı çabuk bitiyor"],
        }
        rounds = [{name: measure(arguments) for name, arguments in commands.items()} for _ in range(runs)]
    for name in commands:
        seconds, peaks = zip(*(figures[name] for figures in rounds), strict=True)
        click.echo(f"{name:<30}{statistics.median(seconds):7.2f} s {max(peaks) / 1e6:6.0f} MB")
    classify(reviews)
    start = time.perf_counter()
    for review in reviews[:2000]:
        classify([review])
    click.echo(f"{'xlsenti.classify([text])':<30}{(time.perf_counter() - start) / 2:7.2f} ms")


def measure(arguments: list[str | Path]) -> tuple[float, int]:
    """A Python process's seconds, and the peak memory of it and its children, with shared pages counted once."""
    start, peak = time.perf_counter(), 0
    process = psutil.Popen([sys.executable, *arguments], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    while True:
        with suppress(psutil.NoSuchProcess):
            peak = max(peak, sum(each.memory_full_info().pss for each in (process, *process.children(recursive=True))))
        with suppress(psutil.TimeoutExpired):
            if status := process.wait(0.5):
                raise click.ClickException(f"{arguments} ended with status {status}")
            return time.perf_counter() - start, peak


if __name__ == "__main__":
    main()
