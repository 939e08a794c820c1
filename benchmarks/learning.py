"""Accuracy and robustness of train, adapt and cotrain. Figures are balanced accuracies in percent.

Run from the checkout: python -m benchmarks.learning PART, with XLSENTI_DATA set.
"""

import random
import statistics
from collections import deque
from collections.abc import Iterator
from dataclasses import replace
from functools import cache
from pathlib import Path

import click
import numpy as np

from benchmarks.data import AMAZON, HALVES, TURKISH, data_option
from xlsenti import read_corpus
from xlsenti.corpus import Documents
from xlsenti.evaluation.folds import Folds, trainer
from xlsenti.evaluation.scoring import evaluate
from xlsenti.learning.adaptation import adapt
from xlsenti.learning.cotraining import CoTraining
from xlsenti.learning.inputs import translated as in_translation
from xlsenti.learning.supervised import Training, train
from xlsenti.learning.wan import Round
from xlsenti.models import POLAR
from xlsenti.rules.classifier import load_rules
from xlsenti.verdicts import Classifier

SOURCES = {"en_movies": ("en_movies",), "amazon": AMAZON}

main = click.Group(help=__doc__)
rows_option = click.option(
    "--rows", type=click.Choice(list(HALVES)), default="all", help="The defaults were chosen on the even rows."
)
source_option = click.option("--source", type=click.Choice(list(SOURCES)), default="en_movies")
corpus_option = click.option("--corpus", "names", type=click.Choice(TURKISH), multiple=True, default=TURKISH)


@cache
def corpus(data: Path, names: tuple[str, ...] | str, rows: str = "all", *, translated: bool = False) -> Documents:
    """The rows of one corpus or several, with their offline translations if asked."""
    files = [read_corpus(data / "corpora" / f"{name}.csv") for name in ([names] if isinstance(names, str) else names)]
    found = Documents(
        *([x for file in files for x in getattr(file, part)[HALVES[rows]]] for part in ("texts", "labels"))
    )
    codes = ("tr", "en") if "".join(names).startswith("tr") else ("en", "tr")
    return replace(found, translations=in_translation(found, *codes).texts) if translated else found


def polar(rows: Documents) -> Documents:
    return rows.take(rows.rows_of(POLAR))


def accuracy(classifier: Classifier, rows: Documents) -> float:
    return 100 * evaluate(rows.labels, classifier.judge(rows.texts, binary=True), binary=True).balanced_accuracy


def cotrained(source: Documents, target: Documents, method: str = "auto") -> Round:
    pair = CoTraining(load_rules("en"), load_rules("tr"), method="wan" if method == "wan" else "auto")
    return deque(pair.rounds(source, target), maxlen=1)[0]


def samples(rows: Documents, size: int, positive: float | None, draws: int) -> Iterator[tuple[Documents, Documents]]:
    """Draws of up to `size` rows with that positive share, or any; and beside each up to 3,000 of the other rows."""
    generator, pools = random.Random(0), [rows.rows_of([name]) for name in POLAR]
    for _ in range(draws):
        if positive is None:
            drawn = generator.sample(pools[0] + pools[1], size)
        else:
            shares = 1 - positive, positive
            # At least two fifths of each class are left to test on.
            count = min(size, *(0.6 * len(pool) / share for pool, share in zip(pools, shares, strict=True)))
            drawn = []
            for pool, share in zip(pools, shares, strict=True):
                drawn += generator.sample(pool, round(count * share))
        others = sorted(set(pools[0] + pools[1]) - set(drawn))
        yield rows.take(drawn), rows.take(generator.sample(others, min(len(others), 3000)))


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
        examples = corpus(data, name, rows)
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
            worst = (found[np.abs(found - true).argmax()] for found in np.transpose(estimates))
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
    added = Documents(foreign.translations, foreign.labels)
    show("", *(column for name in settings for column in (name, "gain")))
    for name in names:
        for size in sizes:
            figures: list[object] = []
            for training in settings.values():
                views = training.views(load_rules())
                pairs = [
                    [accuracy(train(drawn, views, training, more).model, others) for more in (None, added)]
                    for drawn, others in samples(corpus(data, name, rows), size, 0.5, draws)
                ]
                alone, expanded = np.mean(pairs, axis=0).tolist()
                figures += alone, f"{expanded - alone:+.2f}"
            show(f"{name}, {size} labels", *figures)


if __name__ == "__main__":
    main()
