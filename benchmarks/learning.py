"""Accuracy, robustness and speed of train, adapt and cotrain. Figures are balanced accuracies in percent.

Run from the checkout: python -m benchmarks.learning PART, with XLSENTI_DATA set and the bench extra installed.
"""

import csv
import json
import os
import random
import statistics
import subprocess
import sys
import tempfile
import time
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from functools import cache
from pathlib import Path

import click
import numpy as np

from benchmarks.classify import data_option, measure
from xlsenti import read_corpus
from xlsenti.classifiers.learning.adaptation import adapt
from xlsenti.classifiers.learning.bilingual import Bilingual
from xlsenti.classifiers.learning.examples import Examples
from xlsenti.classifiers.learning.files import Rows
from xlsenti.classifiers.learning.rounds import Round
from xlsenti.classifiers.learning.supervised import train
from xlsenti.classifiers.learning.training import Training
from xlsenti.classifiers.learning.wan import Wan, cotrain_wan
from xlsenti.classifiers.linear import POLAR, one_hot, read_design
from xlsenti.classifiers.rules import load_rules
from xlsenti.classifiers.verdict import Classifier
from xlsenti.evaluation.folds import Folds, trainer
from xlsenti.evaluation.scoring import evaluate
from xlsenti.numeric.cotraining import wan_rounds
from xlsenti.translation import Translator

TURKISH = ("tr_movies", "tr_products", "tr_stars", "tr_tweets")
SOURCES = {"en_movies": ("en_movies",), "amazon": ("en_books", "en_dvd", "en_electronics", "en_kitchen")}
HALVES = {"all": slice(None), "even": slice(0, None, 2), "odd": slice(1, None, 2)}

PIPELINE = """
import csv, pickle, sys
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline, make_union
action, file, model, *output = sys.argv[1:]
rows = list(csv.reader(open(file, newline="", encoding="utf8")))[1:]
texts = [row[0] for row in rows]
if action == "train":
    words = TfidfVectorizer(ngram_range=(1, 2), min_df=2, sublinear_tf=True)
    letters = TfidfVectorizer(analyzer="char_wb", ngram_range=(2, 5), min_df=2, sublinear_tf=True)
    pipeline = make_pipeline(make_union(words, letters), LogisticRegression(C=3, class_weight="balanced", max_iter=300))
    pickle.dump(pipeline.fit(texts, [row[1] for row in rows]), open(model, "wb"))
else:
    predictions = pickle.load(open(model, "rb")).predict(texts)
    with open(output[0], "w", newline="", encoding="utf8") as out:
        csv.writer(out).writerows([["text", "label", "prediction"], *([*r, p] for r, p in zip(rows, predictions))])
"""

main = click.Group(help=__doc__)
rows_option = click.option(
    "--rows", type=click.Choice(list(HALVES)), default="all", help="The defaults were chosen on the even rows."
)
source_option = click.option("--source", type=click.Choice(list(SOURCES)), default="en_movies")
corpus_option = click.option("--corpus", "names", type=click.Choice(TURKISH), multiple=True, default=TURKISH)


@cache
def corpus(data: Path, names: tuple[str, ...] | str, rows: str = "all", *, translated: bool = False) -> Rows:
    """The rows of one corpus or several, with their offline translations if asked."""
    files = [read_corpus(data / "corpora" / f"{name}.csv") for name in ([names] if isinstance(names, str) else names)]
    found = Rows.of(*([x for file in files for x in getattr(file, part)[HALVES[rows]]] for part in ("texts", "labels")))
    codes = ("tr", "en") if "".join(names).startswith("tr") else ("en", "tr")
    return found._replace(translations=found.translated(Translator(*codes))) if translated else found


def take(rows: Rows, numbers: Sequence[int]) -> Rows:
    return Rows(*([column[number] for number in numbers] for column in rows))


def accuracy(classifier: Classifier, rows: Rows) -> float:
    return 100 * evaluate(rows.labels, classifier.judge(rows.texts, binary=True), binary=True).balanced_accuracy


def cotrained(source: Rows, target: Rows, method: str = "auto") -> Round:
    pair = Bilingual(load_rules("en"), load_rules("tr"), method="wan" if method == "wan" else "auto")
    return deque(pair.rounds(source, target), maxlen=1)[0]


def samples(rows: Rows, size: int, positive: float | None, draws: int) -> Iterator[tuple[Rows, Rows]]:
    """Draws of up to `size` rows with that positive share, or any; and beside each up to 3,000 of the other rows."""
    generator, pools = random.Random(0), [rows.examples.rows_of([name]) for name in POLAR]
    for _ in range(draws):
        if positive is None:
            drawn = generator.sample(pools[0] + pools[1], size)
        else:
            shares = 1 - positive, positive
            count = min(size, *(0.6 * len(pool) / share for pool, share in zip(pools, shares, strict=True)))
            drawn = [
                r for p, share in zip(pools, shares, strict=True) for r in generator.sample(p, round(count * share))
            ]
        others = sorted(set(pools[0] + pools[1]) - set(drawn))
        yield take(rows, drawn), take(rows, generator.sample(others, min(len(others), 3000)))


def show(name: str, *figures: object) -> None:
    click.echo(f"{name:<34}" + "".join(f"{x:>12.1f}" if isinstance(x, float) else f"{x!s:>12}" for x in figures))


@main.command("adapt")
@data_option
@rows_option
def adaptation(data: Path, rows: str) -> None:
    """On the rows that it adapted to, and on the odd rows after adapting to the even ones."""
    show("", "rules", "adapt", "rules, odd", "even to odd")
    for name in (*TURKISH, "parallel_tr", "en_movies", "en_books", "en_kitchen"):
        rules = load_rules("en" if name.startswith("en") else "tr")
        own, even, odd = (corpus(data, name, part) for part in (rows, "even", "odd"))
        models = adapt(own.texts, rules).model, adapt(even.texts, rules).model
        show(name, accuracy(rules, own), accuracy(models[0], own), accuracy(rules, odd), accuracy(models[1], odd))


@main.command("cotrain")
@data_option
@rows_option
def cotraining(data: Path, rows: str) -> None:
    """Each method's saved model, on the target's rows, with the offline engine."""
    show("", "rules", "auto", "rounds", "wan")
    for source, names in SOURCES.items():
        for name in TURKISH:
            labelled, target = corpus(data, names, translated=True), corpus(data, name, rows, translated=True)
            auto, wan = (cotrained(labelled, target, method) for method in ("auto", "wan"))
            figures = [accuracy(found, target) for found in (load_rules(), auto.models().target, wan.models().target)]
            show(f"{source} to {name}", *figures[:2], auto.number, figures[2])


@main.command("train")
@data_option
@rows_option
def supervised(data: Path, rows: str) -> None:
    """Five folds of the positive and negative rows."""
    settings = {"auto": Training(), "no lexicon": Training(use_lexicon=False)}
    settings |= {"nb": Training("nb"), "svm": Training("svm"), "maxent": Training("maxent")}
    show("", *settings)
    for name in TURKISH:
        examples = corpus(data, name, rows).examples
        studies = (Folds(binary=True).cross_validate(examples, trainer(s, load_rules())) for s in settings.values())
        show(name, *(100 * study.evaluation.balanced_accuracy for study in studies))


@main.command()
@data_option
@rows_option
@click.option("--draws", default=20)
@click.option("--method", type=click.Choice(["adapt", *SOURCES]), default="adapt", help="adapt, or cotrain's source.")
@click.option("--corpus", "names", type=click.Choice([*TURKISH, "mix"]), multiple=True, default=[*TURKISH, "mix"])
def robustness(data: Path, rows: str, draws: int, method: str, names: tuple[str, ...]) -> None:
    """The mean gain over the rules, on other rows than were learned from."""
    cases = {
        "90% positive": (2000, 0.9),
        "90% negative": (2000, 0.1),
        "50 rows": (50, None),
        "1,000 rows": (1000, None),
    }
    rules = load_rules()
    show("", *(f" {case}" for case in cases))
    for name in names:
        whole, gains = corpus(data, TURKISH if name == "mix" else name, rows, translated=method != "adapt"), []
        for case in cases.values():
            found = []
            for drawn, others in samples(whole, *case, draws):
                if method == "adapt":
                    model = adapt(drawn.texts, rules).model
                else:
                    model = cotrained(corpus(data, SOURCES[method], translated=True), drawn).models().target
                found.append(accuracy(model, others) - accuracy(rules, others))
            gains.append(f"{statistics.mean(found):+.2f}")
        show(name, *gains)


@main.command()
@data_option
@rows_option
@source_option
@corpus_option
@click.option("--draws", default=3)
def shares(data: Path, rows: str, source: str, names: tuple[str, ...], draws: int) -> None:
    """The estimated positive share: of some samples of up to 2,000 rows, the one furthest from the truth."""
    show("", "true", "adapt", "cotrain", "wan")
    labelled = corpus(data, SOURCES[source], translated=True)
    for name in names:
        for true in (0.1, 0.5, 0.9):
            estimates = [
                (
                    adapt(drawn.texts, load_rules()).positive_share,
                    *(cotrained(labelled, drawn, method).positive_share() for method in ("auto", "wan")),
                )
                for drawn, _ in samples(corpus(data, name, rows, translated=True), 2000, true, draws)
            ]
            worst = (
                max(found, key=lambda share, true=true: abs(share - true)) for found in zip(*estimates, strict=True)
            )
            show(name, 100 * true, *(100 * share for share in worst))


@main.command()
@data_option
@rows_option
@source_option
@corpus_option
@click.option("--draws", default=4)
@click.option("--labels", "sizes", type=int, multiple=True, default=[50])
def expansion(data: Path, rows: str, source: str, names: tuple[str, ...], draws: int, sizes: tuple[int, ...]) -> None:
    """Training on some Turkish labels, alone and with --expand, scored on other rows."""
    settings = {"auto": Training(), "no lexicon": Training(use_lexicon=False), "nb": Training("nb")}
    foreign = corpus(data, SOURCES[source], translated=True)
    added = Examples(foreign.translations, foreign.labels)
    show("", *(column for name in settings for column in (name, "gain")))
    for name in names:
        for size in sizes:
            figures: list[object] = []
            for training in settings.values():
                views = training.views(load_rules())
                pairs = [
                    [accuracy(train(drawn.examples, views, training, more).model, others) for more in (None, added)]
                    for drawn, others in samples(corpus(data, name, rows), size, 0.5, draws)
                ]
                alone, expanded = np.mean(pairs, axis=0).tolist()
                figures += alone, f"{expanded - alone:+.2f}"
            show(f"{name}, {size} labels", *figures)


@main.command("wan-speed")
@data_option
def wan_speed(data: Path) -> None:
    """40 rounds from en_movies to tr_movies, on their even rows, beside sslearn's CoTraining, which needs arrays."""
    from sklearn.naive_bayes import MultinomialNB
    from sslearn.wrapper import CoTraining

    source, target = (corpus(data, name, "even", translated=True) for name in ("en_movies", "tr_movies"))
    pair, picks = Bilingual(load_rules("en"), load_rules("tr")), len(target.texts) // 150
    labelled, unlabelled = pair.parallel(source, True), pair.parallel(target, False)
    languages = load_rules("en").language, load_rules("tr").language
    designs = (
        read_design(Training("nb", ngrams=1).views(language), [*given, *unknown], fewest=2)
        for language, given, unknown in zip(languages, labelled, unlabelled, strict=True)
    )
    views, targets = [d.blocks[0].values @ d.blocks[0].parts for d in designs], one_hot(source.labels, POLAR)
    arrays, y = [view.toarray() for view in views], np.append(targets.argmax(axis=1), [-1] * len(target.texts))
    peer = CoTraining(MultinomialNB(), max_iterations=40, random_state=0)
    runs: dict[str, Callable[[], object]] = {
        "sslearn": lambda: peer.fit(arrays[0], y, arrays[1], number_per_class={0: picks, 1: picks}),
        "xlsenti, on the same views": lambda: list(wan_rounds(views, targets, 40, picks, picks)),
        "xlsenti, from the texts": lambda: list(cotrain_wan(labelled, source.labels, unlabelled, *languages, Wan())),
    }
    for name, run in runs.items():
        start = time.process_time()
        run()
        show(name, f"{time.process_time() - start:.2f} s")


def write_pairs(path: Path, rows: Rows, count: int) -> None:
    """Distinct rows, each made of two reviews with the same label."""
    generator, pools, made = random.Random(0), {name: rows.having([name]).texts for name in POLAR}, {}
    labels = rows.having(POLAR).labels
    while len(made) < count:
        label = str(generator.choice(labels))
        made[" ".join(generator.sample(pools[label], 2))] = label
    write_rows(path, Rows.of(list(made), list(made.values())))


def write_rows(path: Path, rows: Rows) -> None:
    with path.open("w", newline="", encoding="utf-8") as stream:
        csv.writer(stream).writerows([("text", "label"), *zip(rows.texts, rows.labels, strict=True)])


@main.command()
@data_option
@click.option("--pairs", default=50_000, help="The rows of the second case, each made of two tr_stars reviews.")
@click.option("--runs", default=1, help="The median is reported.")
def speed(data: Path, pairs: int, runs: int) -> None:
    """Whole processes on one core, from CSV to model and to CSV, beside tf-idf with logistic regression."""
    halves = [corpus(data, TURKISH, half).having(POLAR) for half in ("even", "odd")]
    with tempfile.TemporaryDirectory() as name:
        learn, judge, model, output = (Path(name, file) for file in ("learn.csv", "judge.csv", "model", "out.csv"))
        commands: dict[str, list[list[str | Path]]] = {
            "scikit-learn": [
                ["-c", PIPELINE, "train", learn, model],
                ["-c", PIPELINE, "classify", judge, model, output],
            ],
            "xlsenti": [
                ["-m", "xlsenti", "train", learn, "-o", model],
                ["-m", "xlsenti", "classify", judge, "--model", model, "-o", output, "--workers", "1"],
            ],
        }
        show("", "train, s", "classify, s", "accuracy")
        for case in (f"{len(halves[0].texts):,} reviews", f"{pairs:,} pairs"):
            for path, rows, half in zip((learn, judge), halves, ("even", "odd"), strict=True):
                if case.endswith("pairs"):
                    write_pairs(path, corpus(data, "tr_stars", half), pairs)
                else:
                    write_rows(path, rows)
            for tool, steps in commands.items():
                seconds = [statistics.median(processor_time(step) for _ in range(runs)) for step in steps]
                scoring = ["-m", "xlsenti", "evaluate", output, "--prediction-column", "prediction", "--json"]
                report = json.loads(subprocess.run([sys.executable, *scoring], capture_output=True, check=True).stdout)
                show(f"{case}, {tool}", *seconds, 100 * report["balanced_accuracy"])


def processor_time(arguments: list[str | Path]) -> float:
    before = sum(os.times()[2:4])
    measure(arguments)
    return sum(os.times()[2:4]) - before


@main.command()
@data_option
@click.option("--pairs", default=400_000)
def memory(data: Path, pairs: int) -> None:
    """adapt as a whole process, on distinct rows that are each made of two Turkish reviews."""
    with tempfile.TemporaryDirectory() as name:
        file, model = Path(name, "rows.csv"), Path(name, "model")
        write_pairs(file, corpus(data, TURKISH), pairs)
        seconds, peak = measure(["-m", "xlsenti", "adapt", file, "-o", model])
        sizes = (f"{size / 1e6:.0f}" for size in (file.stat().st_size, peak, model.stat().st_size))
        click.echo(f"{pairs:,} rows in {seconds:.0f} s; " + "file {} MB, peak memory {} MB, model {} MB".format(*sizes))


if __name__ == "__main__":
    main()
