"""Accuracy, safety and calibration of train, adapt, cotrain and propagate. Figures are in percent.

Run from the checkout: python -m benchmarks.learning [--set NAME=VALUE]... PART, with XLSENTI_DATA set.
"""

import ast
import logging
import random
import statistics
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cache
from pathlib import Path

import click
import numpy as np

from benchmarks.data import AMAZON, HALVES, TURKISH, data_option
from xlsenti import read_corpus
from xlsenti.corpus import Documents
from xlsenti.errors import InputError
from xlsenti.evaluation.validation import Folds, trainer
from xlsenti.graph.labelling import Labelling
from xlsenti.graph.methods import Settings
from xlsenti.graph.similarity import represent
from xlsenti.learning import tuning
from xlsenti.learning.adaptation import adapt
from xlsenti.learning.cotraining import CoTraining
from xlsenti.learning.inputs import initial_rules
from xlsenti.learning.inputs import translated as in_translation
from xlsenti.learning.supervised import Training, train
from xlsenti.models import POLAR, POLARITIES, Model, class_values, one_hot
from xlsenti.numeric import metrics
from xlsenti.numeric.arrays import proportions
from xlsenti.numeric.neighbours import nearest
from xlsenti.rules.classifier import Rules, load_rules
from xlsenti.verdicts import Classifier

SOURCES = {"en_movies": ("en_movies",), "amazon": AMAZON}
THREE_CLASSES = ("tr_stars", "tr_tweets", "tr_general_tweets", "tr_assorted", "tr_hotels", "parallel_tr")
MOSTLY_NEUTRAL = "90% neutral"

rows_option = click.option(
    "--rows", type=click.Choice(list(HALVES)), default="all", help="The defaults were chosen on the even rows."
)
source_option = click.option("--source", type=click.Choice(list(SOURCES)), default="en_movies")
size_option = click.option("--size", default=3000, help="The most rows to take of a corpus.")


def corpus_option(*names: str) -> Callable[[Callable[..., None]], Callable[..., None]]:
    return click.option("--corpus", "names", multiple=True, default=names)


@click.group(help=__doc__)
@click.option("--set", "changes", metavar="NAME=VALUE", multiple=True, help="Change a number of learning/tuning.py.")
def main(changes: tuple[str, ...]) -> None:
    logging.getLogger("xlsenti").setLevel(logging.ERROR)
    for name, _, value in (change.partition("=") for change in changes):
        if not hasattr(tuning, name):
            raise click.UsageError(f"learning/tuning.py has no {name}.")
        setattr(tuning, name, ast.literal_eval(value))


def language(name: str) -> str:
    """Of a corpus such as `tr_movies`, `parallel_de` or `sw`."""
    return "tr" if name == MOSTLY_NEUTRAL else name.removeprefix("parallel_").partition("_")[0]


@cache
def corpus(data: Path, names: tuple[str, ...] | str, rows: str = "all", *, translated: bool = False) -> Documents:
    """The rows of one corpus or several, with their offline translations if asked."""
    if not isinstance(names, str):
        return sum((corpus(data, name, rows, translated=translated) for name in names), Documents([]))
    if names == MOSTLY_NEUTRAL:
        facts = corpus(data, "tr_facts", rows)
        found = polar(corpus(data, "tr_assorted", rows)).take(range(len(facts) // 9)) + facts
    else:
        whole = read_corpus(next(data.glob(f"[cl]*/{names}.csv")), lang=language(names))
        found = whole.take(range(len(whole))[HALVES[rows]])
    found, code = found.take(found.rows_of(POLARITIES)), language(names)
    other = "tr" if code == "en" else "en"
    return replace(found, translations=in_translation(found, code, other).texts) if translated else found


def first(rows: Documents, size: int) -> Documents:
    return rows.take(range(min(size, len(rows))))


def polar(rows: Documents) -> Documents:
    return rows.take(rows.rows_of(POLAR))


def confusion(labels: Sequence[str | None], predictions: Sequence[str | None]) -> np.ndarray:
    return metrics.confusion_table(*(class_values(map(str, column)) + 1 for column in (labels, predictions)), 3)


def accuracy(classifier: Classifier, rows: Documents) -> float:
    """Balanced accuracy on the positive and negative rows."""
    rows = polar(rows)
    return 100 * float(
        metrics.balanced_accuracy(confusion(rows.labels, classifier.judge(rows.texts, binary=True).predictions))
    )


def figures(classifier: Classifier, rows: Documents) -> np.ndarray:
    """Plain accuracy and macro F1 with three classes, and then `accuracy`."""
    table = confusion(rows.labels, classifier.judge(rows.texts).predictions)
    return np.array([100 * metrics.accuracy(table), 100 * metrics.macro_f1(table), accuracy(classifier, rows)])


def calibration_error(probabilities: np.ndarray, truth: np.ndarray) -> float:
    """The expected calibration error over ten bins, as a mean over the classes. Both are rows by classes."""
    gaps = (np.bincount((p * 9.999).astype(int), t - p) for p, t in zip(probabilities.T, truth.T, strict=True))
    return 100 * statistics.mean(float(np.abs(gap).sum()) for gap in gaps) / len(truth)


def cotrained(source: Documents, target: Documents, rules: Rules, method: str = "auto") -> Model:
    pair = CoTraining(load_rules("en"), rules, method="wan" if method == "wan" else "auto")
    return deque(pair.rounds(source, target), maxlen=1)[0].target_model()


def shuffled(rows: Documents) -> Documents:
    return replace(rows, labels=random.Random(0).sample(rows.labels, len(rows)))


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


def show_table(header: Sequence[str], table: Iterator[tuple[str, Sequence[float]]]) -> None:
    show("", *header)
    found = []
    for name, row in table:
        found.append(row)
        show(name, *row)
    show("mean", *(f"{mean:.2f}" for mean in np.nanmean(found, axis=0)))


@main.command("adapt")
@data_option
@rows_option
@corpus_option(*THREE_CLASSES, "tr_games", "tr_movies", "tr_products", MOSTLY_NEUTRAL)
@click.option("--size", default=100_000, help="The most rows to take of a corpus.")
def adaptation(data: Path, rows: str, names: tuple[str, ...], size: int) -> None:
    """Macro F1 and two-class balanced accuracy, of the rules and of adapt, and adapt's calibration error."""

    def measure(name: str) -> list[float]:
        rules, own = load_rules(language(name)), first(corpus(data, name, rows), size)
        model = adapt(own.texts, rules).model
        error = calibration_error(model.probabilities(own.texts), one_hot(own.labels, model.classes))
        return [*np.column_stack([figures(rules, own), figures(model, own)])[1:].ravel(), error]

    show_table(("rules F1", "adapt F1", "rules two", "adapt two", "error"), ((name, measure(name)) for name in names))


@main.command("cotrain")
@data_option
@rows_option
@click.option("--size", default=100_000, help="The most rows to take of a target.")
@click.option(
    "--pair", "pairs", metavar="SOURCE:TARGET", multiple=True, default=[f"{s}:{t}" for s in SOURCES for t in TURKISH]
)
@click.option("--halves", default=0, help="For parallel corpora: so many times, learn from one half to the other.")
@click.option("--wan", is_flag=True, help="Also run Wan's method.")
def cotraining(data: Path, rows: str, size: int, pairs: tuple[str, ...], halves: int, wan: bool) -> None:
    """The saved model on the target's rows, beside the rules, adapt and two controls, with the offline engine."""
    for pair in pairs:
        source_name, name = pair.split(":")
        rules, whole = (
            load_rules(code := language(name)),
            corpus(data, name, "all" if halves else rows, translated=True),
        )
        source = corpus(data, SOURCES.get(source_name, source_name))
        source = replace(source, translations=in_translation(source, "en", code).texts)
        orders = (np.array_split(np.random.default_rng(draw // 2).permutation(len(whole)), 2) for draw in range(halves))
        splits = [(source.take(order[n % 2]), whole.take(order[1 - n % 2])) for n, order in enumerate(orders)]
        found = []
        for labelled, target in splits or [(source, whole)]:
            target = first(target, size)
            models = [rules, adapt(target.texts, rules).model]
            models += (cotrained(given, target, rules) for given in (labelled, shuffled(labelled)))
            models.append(cotrained(labelled, target, initial_rules(code, use_lexicon=False)))
            models += (cotrained(given, target, rules, "wan") for given in (labelled, shuffled(labelled)) if wan)
            found.append([figures(model, target) for model in models])
        show(pair, "rules", "adapt", "cotrain", "shuffled", "no lexicon", *["wan", "shuffled"] * wan)
        for measure, row in zip(("accuracy", "macro F1", "two classes"), np.mean(found, axis=0).T, strict=True):
            show(f"  {measure}", *row)


@main.command()
@data_option
@rows_option
@corpus_option(*THREE_CLASSES, "tr_games", "tr_products", MOSTLY_NEUTRAL)
@size_option
@click.option("--draws", default=10)
@click.option(
    "--labels", "counts", type=int, multiple=True, default=[-8, 30, 200], help="Below 0, so many corrections."
)
def labels(data: Path, rows: str, names: tuple[str, ...], size: int, draws: int, counts: tuple[int, ...]) -> None:
    """The gain in macro F1 over the rules, on the other rows, of propagate and of train with a few labels."""

    def gains(file: Documents, rules: Rules, count: int, seed: int) -> list[float]:
        by_rules, order = rules.judge(file.texts).predictions, np.random.default_rng(seed).permutation(len(file))
        given = set(order[:count] if count > 0 else order[(by_rules != file.labels)[order]][:-count])
        shown = replace(file, labels=[label if row in given else None for row, label in enumerate(file.labels)])
        others, found = (
            [row for row in order if row not in given],
            [by_rules, Labelling(rules, shown).verdicts().predictions],
        )
        with suppress(InputError):  # train refuses labels of a single class
            found.append(train(shown, Training().views(rules)).model.judge(file.texts).predictions)
        f1 = [100 * float(metrics.macro_f1(confusion(file.take(others).labels, each[others]))) for each in found]
        return [f1[0], f1[1] - f1[0], f1[2] - f1[0] if len(f1) > 2 else np.nan]

    def measure(name: str) -> list[float]:
        file, rules = first(corpus(data, name, rows), size), load_rules(language(name))
        means = [np.nanmean([gains(file, rules, count, seed) for seed in range(draws)], axis=0) for count in counts]
        return [means[0][0], *np.ravel(np.array(means)[:, 1:])]

    header = ("rules", *(f"{count} {command}" for count in counts for command in ("prop.", "train")))
    show_table(header, ((name, measure(name)) for name in names))


@main.command()
@data_option
@rows_option
@corpus_option("tr_stars", "tr_movies", "tr_products", "parallel_tr")
@click.option("--draws", default=3)
def calibration(data: Path, rows: str, names: tuple[str, ...], draws: int) -> None:
    """The calibration error on the other half of a file that is 95% positive. propagate has 200 labels."""

    def errors(file: Documents) -> list[float]:
        seen, unseen, rules = file.take(range(0, len(file), 2)), file.take(range(1, len(file), 2)), load_rules()
        models = [train(seen, each.views(rules), each).model for each in (Training(), Training("nb"), Training("svm"))]
        models.append(Labelling(rules, replace(seen, labels=seen.labels[:200] + [None] * (len(seen) - 200))).model())
        truth = one_hot(unseen.labels, POLAR)
        return [
            calibration_error(proportions(model.probabilities(unseen.texts)[:, [0, -1]]), truth) for model in models
        ]

    def measure(name: str) -> list[float]:
        drawn = (file for file, _ in samples(corpus(data, name, rows), 6000, 0.95, draws))
        return list(
            np.mean([errors(file.take(random.Random(0).sample(range(len(file)), len(file)))) for file in drawn], axis=0)
        )

    show_table(("train", "nb", "svm", "propagate"), ((name, measure(name)) for name in names))


@main.command()
@data_option
@rows_option
@corpus_option("ace", "sw", "ha", "am", "ar", "es")
def smoothing(data: Path, rows: str, names: tuple[str, ...]) -> None:
    """Two classes from 30 labels: propagate's scores, then mixed with their ten neighbours' in the sentiment graph."""

    def measure(name: str) -> list[float]:
        file, rules = polar(corpus(data, name, rows)), load_rules(language(name))
        shown = replace(file, labels=file.labels[:30] + [None] * (len(file) - 30))
        model = Labelling(rules, shown, None, Settings(binary=True)).model()
        scores, links = model.margins(model.logits(file.texts), binary=True), nearest(represent(rules, file.texts), 10)
        mixes = (scores + weight * (links @ scores) / np.maximum(links.sum(axis=1), 1e-9) for weight in (0, 0.3, 1))
        tables = (confusion(file.labels[30:], np.take(POLAR, mix[30:] >= 0).tolist()) for mix in mixes)
        return [100 * float(metrics.balanced_accuracy(table)) for table in tables]

    show_table(("alone", "weight 0.3", "weight 1"), ((name, measure(name)) for name in names))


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
                    model = cotrained(corpus(data, SOURCES[method], translated=True), drawn, rules)
                found.append(accuracy(model, others) - accuracy(rules, others))
            gains.append(f"{statistics.mean(found):+.2f}")
        show(name, *gains)


@main.command()
@data_option
@rows_option
@source_option
@corpus_option(*TURKISH)
@click.option("--draws", default=4)
@click.option("--labels", "sizes", type=int, multiple=True, default=[50])
def expansion(data: Path, rows: str, source: str, names: tuple[str, ...], draws: int, sizes: tuple[int, ...]) -> None:
    """Training on some Turkish labels, alone and with --expand, true and shuffled, scored on other rows."""
    settings = {"auto": Training(), "no lexicon": Training(use_lexicon=False), "nb": Training("nb")}
    foreign = corpus(data, SOURCES[source], translated=True)
    added = Documents(foreign.translations, foreign.labels)
    additions = None, added, shuffled(added)
    show("", *(column for name in settings for column in (name, "gain", "shuffled")))
    for name in names:
        for size in sizes:
            found: list[object] = []
            for training in settings.values():
                views = training.views(load_rules())
                pairs = [
                    [accuracy(train(drawn, views, training, more).model, others) for more in additions]
                    for drawn, others in samples(corpus(data, name, rows), size, 0.5, draws)
                ]
                alone, *expanded = np.mean(pairs, axis=0).tolist()
                found += alone, *(f"{each - alone:+.2f}" for each in expanded)
            show(f"{name}, {size} labels", *found)


if __name__ == "__main__":
    main()
