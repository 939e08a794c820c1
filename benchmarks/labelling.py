"""Measure the labelling loop: python -m benchmarks.labelling --help."""

import csv
import os
import tempfile
from contextlib import closing, redirect_stderr, suppress
from io import StringIO
from itertools import product
from pathlib import Path
from unittest.mock import patch

import click
import numpy as np

import xlsenti
from benchmarks.data import DEVELOPMENT, HELD_OUT, data_option
from tests.translation.stand_ins import StandIn
from xlsenti.analysis import sampling, shares
from xlsenti.analysis.summary import ASSOCIATION_ROWS
from xlsenti.cli import main as command
from xlsenti.corpus import Documents, ReadOptions, open_corpus
from xlsenti.learning.chat_labelling import _excerpt
from xlsenti.learning.few_labels import FewLabels
from xlsenti.learning.task import Task
from xlsenti.models import RuleView, WordView, read_features
from xlsenti.numeric.metrics import confusion_table, macro_f1
from xlsenti.rules.classifier import load_rules
from xlsenti.verdicts import CLASSES, Verdicts, class_numbers

CORPORA = ("tr_stars", "tr_tweets", "tr_general_tweets", "tr_assorted", "tr_hotels", "parallel_tr")
LABELS, NOISE = 200, 0.15
DESIGNS = {
    "simple random": None,
    "equal chances, spread over the scores": (0, 0, 0),
    "rare classes": (0.5, 0, 0),
    "weak scores": (0, 0.6, 0),
    "long texts": (0, 0, 0.4),
    "rare classes and weak scores": (sampling.RARITY, sampling.UNCERTAINTY, 0),
    "the same, twice as uneven": (0.7, 0.85, 0),
    "the same, and long texts": (sampling.RARITY, sampling.UNCERTAINTY, 0.25),
}
"""The values of RARITY and UNCERTAINTY, and the power of a text's length."""


def read(data, name, half=slice(None), most=None):
    corpus = xlsenti.read_corpus(data / "corpora" / f"{name}.csv")
    corpus = corpus.take(corpus.rows_of(CLASSES)[half][:most])
    return Documents(corpus.texts, corpus.labels)


class RememberedRules:
    """The rules' verdicts on one corpus, which many draws share."""

    def __init__(self, corpus):
        self.all = load_rules().judge(corpus.texts, detail=True)
        self._rows = {sampling.sheets.shortened(text): row for row, text in enumerate(corpus.texts)}

    def judge(self, texts):
        rows = [self._rows[text] for text in texts]
        details = {name: column[rows] for name, column in self.all.details.items()}
        lengths = {"length": np.clip(list(map(len, texts)), 20, 400)}
        return Verdicts(self.all.predictions[rows], self.all.scores[rows], None, details | lengths)


def draw(corpus, rules, design, seed):
    """Give the positions and chances of a sample by one of the DESIGNS."""
    if design is None:
        rows = np.random.default_rng(seed).choice(len(corpus), LABELS, replace=False)
        return rows, np.full(LABELS, LABELS / len(corpus))
    usual = sampling.relative_chances
    with (
        patch.multiple(sampling, RARITY=design[0], UNCERTAINTY=design[1]),
        patch.object(sampling, "relative_chances", lambda found: usual(found) * found.details["length"] ** design[2]),
        open_corpus({"text": corpus.texts}) as opened,
    ):
        sample = sampling.draw_sample(opened, rules, ReadOptions(), sampling.Sampling(LABELS, seed=seed))
    return sample.rows - 1, sample.chances


def interval(corpus, rules, rows, chances):
    """Give how many of the corrected intervals hold the true share, and their width beside the labels' own."""
    sheet, weights, one_group = corpus.take(rows), 1 / chances / np.mean(1 / chances), np.zeros(len(corpus), int)
    first = corpus.texts[:ASSOCIATION_ROWS], rules.all[:ASSOCIATION_ROWS]
    predictor = shares.LabelPredictor(sheet.texts, rules.judge(sheet.texts), sheet.labels, weights, *first)
    probabilities = predictor.predict(corpus.texts, rules.all)
    probabilities[rows] = predictor.held_out
    sample = shares.LabelledSample(one_group[rows], predictor.errors, weights, weights > 0)
    _, low, high = shares.corrected_shares(one_group, probabilities, 1, sample)
    true = np.bincount(class_numbers(corpus.labels)) / len(corpus)
    alone = shares.counted_shares(LABELS * true[None])
    return np.mean((low <= true) & (true <= high)), np.mean(high - low) / np.mean(alone.high - alone.low)


def f1_of_the_rest(corpus, predictions, rows):
    truth, predicted = (np.delete(class_numbers(names), rows) for names in (corpus.labels, predictions))
    return macro_f1(confusion_table(truth, predicted, len(CLASSES)))


def print_row(name, figures):
    print(f"| {name} |", " | ".join(f"{100 * figure:.1f}" for figure in figures), "|", flush=True)


@click.group()
def main():
    """The figures of docs/labelling.md."""


@main.command()
@data_option
@click.option("--draws", default=12)
def designs(data, draws):
    """Compare ways to draw 200 rows from half of up to 4,000 even rows, by the macro F1 on the other half."""
    figures = {name: [] for name in DESIGNS}
    for corpus in (read(data, name, DEVELOPMENT, 4000) for name in CORPORA if name != "tr_hotels"):
        # What `propagate` learns from the texts alone is shared by all the draws.
        task = Task.of(corpus, Documents([]), False, None, load_rules())
        views = WordView(load_rules().language), RuleView(load_rules())
        learner = FewLabels(task, read_features(views, corpus.texts), load_rules(), 0)
        rules = RememberedRules(half := corpus.take(range(len(corpus) // 2)))
        truth = class_numbers(corpus.labels[len(half) :])
        for name, seed in product(DESIGNS, range(draws)):
            rows, chances = draw(half, rules, DESIGNS[name], seed)
            chosen = learner.fit(task.without_labels(np.delete(np.arange(len(corpus)), rows)))[0].chosen
            f1 = macro_f1(confusion_table(truth, chosen[-len(truth) :], len(CLASSES)))
            figures[name].append([f1, interval(half, rules, rows, chances)[1]])
    print("| Design | Macro F1 | Width |\n|---|---|---|")
    for name, found in figures.items():
        print_row(name, np.mean(found, axis=0))


@main.command()
@data_option
@click.option("--draws", default=200)
def intervals(data, draws):
    """Correct the shares of each whole corpus by a sample. A width of 100 is that of 200 random labels alone."""
    print("| Corpus | Held | Width |\n|---|---|---|")
    for name in CORPORA:
        rules = RememberedRules(corpus := read(data, name))
        design = sampling.RARITY, sampling.UNCERTAINTY, 0
        figures = [interval(corpus, rules, *draw(corpus, rules, design, seed)) for seed in range(draws)]
        print_row(name, np.mean(figures, axis=0))


def run(*arguments):
    with redirect_stderr(StringIO()) as notes, suppress(SystemExit):
        command(list(map(str, arguments)))
    assert "Error" not in notes.getvalue(), notes.getvalue()


def column(path, name):
    with open(path, encoding="utf-8-sig", newline="") as file:
        return [row[name] for row in csv.DictReader(file)]


def write(path, **columns):
    with open(path, "w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([columns, *zip(*columns.values(), strict=True)])


def noisy_server(corpus, seed):
    """Start a loopback chat server that gives each text its known label, or for 15% of them another."""
    random = np.random.default_rng(seed)
    shifts = (random.random(len(corpus)) < NOISE) * random.integers(1, 3, len(corpus))
    answers = np.array(CLASSES)[(class_numbers(corpus.labels) + shifts) % 3].tolist()
    return StandIn("openai", translation=dict(zip(map(_excerpt, corpus.texts), answers, strict=True)).get)


def one_loop(corpus, folder, seed):
    """Give the macro F1 of classify, and of propagate after a random sample, after sample, and after a noisy model."""
    texts, sheet, output = (folder / f"{name}.csv" for name in ("texts", "sheet", "output"))

    def learned(rows, *, is_filled=False):
        if not is_filled:
            write(sheet, row=rows + 1, text=corpus.take(rows).texts, label=corpus.take(rows).labels)
        run("propagate", texts, "--labels", sheet, "--seed", seed, "-o", output)
        sheet.unlink()
        return column(output, "prediction")

    random = np.random.default_rng(seed).choice(len(corpus), LABELS, replace=False)
    results = [learned(random)]
    with closing(noisy_server(corpus, seed)) as server:
        engine = "--engine", "openai", "--engine-url", server.url, "--engine-model", "noisy", "--no-cache"
        run("sample", texts, "--seed", seed, "-o", sheet, *engine)
    drawn = np.array(column(sheet, "row"), int) - 1
    assert all(column(sheet, "label"))
    results += reversed([learned(drawn, is_filled=True), learned(drawn)])
    # All are judged on the same rows, as a sample of hard rows leaves easier ones. A small corpus has too few for that.
    unseen = [np.union1d(random, drawn)] * 4 if len(corpus) > 5 * LABELS else [drawn, random, drawn, drawn]
    results.insert(0, column(folder / "classified.csv", "prediction"))
    return [f1_of_the_rest(corpus, *each) for each in zip(results, unseen, strict=True)]


@main.command()
@data_option
@click.option("--draws", default=5)
def loop(data, draws):
    """Run the commands on up to 3,000 odd rows of each corpus, and give the macro F1 on the rows without a label."""
    print("| Corpus | `classify` | Random labels | `sample` | `sample`, 15% wrong |\n|---|---|---|---|---|")
    means = []
    corpora = {name: read(data, name, HELD_OUT, 3000) for name in CORPORA}
    with tempfile.TemporaryDirectory() as scratch, patch.dict(os.environ, OPENAI_API_KEY=""):
        folder = Path(scratch)
        for name, corpus in corpora.items():
            write(folder / "texts.csv", text=corpus.texts)
            run("classify", folder / "texts.csv", "-o", folder / "classified.csv")
            means.append(np.mean([one_loop(corpus, folder, seed) for seed in range(draws)], axis=0))
            print_row(name, means[-1])
    print_row("Mean", np.mean(means, axis=0))


if __name__ == "__main__":
    main()
