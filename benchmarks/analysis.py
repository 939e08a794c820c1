"""Measure `summarize`, `topics` and the report's rising topics: python -m benchmarks.analysis --help."""

import click
import numpy as np

from benchmarks.data import DEVELOPMENT, HELD_OUT, data_option
from xlsenti import read_corpus
from xlsenti.analysis import shares
from xlsenti.rules.classifier import load_rules
from xlsenti.verdicts import class_numbers

CORPORA = ("tr_stars", "tr_tweets", "tr_general_tweets", "tr_assorted", "tr_hotels")
LABELS = 200


def measure(corpus, groups, draws):
    """Coverage, width beside the control's, and the error in points with and without the labels."""
    verdicts, truth, size = load_rules().judge(corpus.texts), class_numbers(corpus.labels), groups.max() + 1
    true, counted = (
        shares.counted_shares(shares.count_classes(groups, classes, size)).share
        for classes in (truth, class_numbers(verdicts.predictions))
    )
    figures, ones = [], np.ones(LABELS)
    for seed in range(draws):
        rows = np.random.default_rng(seed).choice(len(truth), LABELS, replace=False)
        sheet = corpus.take(rows)
        predictor = shares.LabelPredictor(sheet.texts, load_rules().judge(sheet.texts), sheet.labels, ones)
        probabilities = predictor.predict(corpus.texts, verdicts)
        probabilities[rows] = predictor.held_out
        sample = shares.LabelledSample(groups[rows], predictor.errors, ones, ones > 0)
        share, low, high = shares.corrected_shares(groups, probabilities, size, sample)
        alone = shares.counted_shares(shares.count_classes(groups[rows], truth[rows], size))
        held, control = (low <= true) & (true <= high), np.nan_to_num(alone.high - alone.low, nan=1)
        figures.append([held.mean(), (high - low).mean(), control.mean(), np.abs(share - true).mean()])
    held, width, control, error = np.mean(figures, axis=0)
    return f"{held:.1%} | {width / control:.1%} | {100 * error:.1f} | {100 * np.abs(counted - true).mean():.1f} |"


def mixed(corpora, half):
    """Some rows of each corpus, in groups on which the classifier errs differently."""
    first, *others = (corpus.take(range(600)[half]) for corpus in corpora.values())
    return sum(others, first), np.arange(300 * len(corpora)) // 300


@click.group()
def main():
    """The figures of docs/report.md."""


@main.command()
@data_option
@click.option("--tune", is_flag=True, help="Try other weights of the words, on even rows.")
def intervals(data, tune):
    """Label 200 random rows, 200 times. The control is Wilson's interval from those labels alone."""
    corpora = {name: read_corpus(data / "corpora" / f"{name}.csv") for name in CORPORA}
    print("| Corpus | Held | Width | Error | Error without labels |\n|---|---|---|---|---|")
    if tune:
        chosen = shares.WORD_WEIGHT
        for shares.WORD_WEIGHT in (0, 0.3, 0.6, 1):
            for name, corpus in corpora.items():
                even = corpus.take(range(0, min(len(corpus), 8000), 2))
                print(f"| {name}, words {shares.WORD_WEIGHT} |", measure(even, np.zeros(len(even), int), 20))
        shares.WORD_WEIGHT = chosen
        for shares.LEAST_SPREAD in (0.03, 0.06, 0.1, 0.15):
            print(f"| by corpus, spread {shares.LEAST_SPREAD} |", measure(*mixed(corpora, DEVELOPMENT), 60))
        return
    for name, corpus in corpora.items():
        print(f"| {name} |", measure(corpus, np.zeros(len(corpus), int), 200))
    stars = corpora["tr_stars"]
    print("| tr_stars, in 12 random groups |", measure(stars, np.arange(len(stars)) % 12, 50))
    print("| 300 rows of each, by corpus |", measure(*mixed(corpora, HELD_OUT), 200))


if __name__ == "__main__":
    main()
