"""Measure `summarize`, `topics` and the report's rising topics: python -m benchmarks.analysis --help."""

import re

import click
import numpy as np
import pandas as pd

import xlsenti
from benchmarks.data import DEVELOPMENT, HALVES, HELD_OUT, data_option
from xlsenti import read_corpus
from xlsenti.analysis import shares
from xlsenti.analysis.rows import Settings, open_rows
from xlsenti.analysis.summary import ASSOCIATION_ROWS
from xlsenti.analysis.topics import find_topics
from xlsenti.corpus import ReadOptions
from xlsenti.rules.classifier import load_rules
from xlsenti.running.choice import Choice
from xlsenti.verdicts import class_numbers

CORPORA = ("tr_stars", "tr_tweets", "tr_general_tweets", "tr_assorted", "tr_hotels")
LABELS = 200


def measure(corpus, groups, draws):
    """Coverage, width beside the control's, and the error in points with and without the labels."""
    verdicts, truth, size = (
        load_rules().judge(corpus.texts, detail=True),
        class_numbers(corpus.labels),
        groups.max() + 1,
    )
    true, counted = (
        shares.counted_shares(shares.count_classes(groups, classes, size)).share
        for classes in (truth, class_numbers(verdicts.predictions))
    )
    figures, ones = [], np.ones(LABELS)
    for seed in range(draws):
        rows = np.random.default_rng(seed).choice(len(truth), LABELS, replace=False)
        sheet = corpus.take(rows)
        predictor = shares.LabelPredictor(
            sheet.texts,
            load_rules().judge(sheet.texts, detail=True),
            sheet.labels,
            ones,
            corpus.texts[:ASSOCIATION_ROWS],
            verdicts[:ASSOCIATION_ROWS],
        )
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
@click.option("--tune", is_flag=True, help="Try other constants, on even rows.")
def intervals(data, tune):
    """Label 200 random rows, 200 times. The control is Wilson's interval from those labels alone."""
    corpora = {name: read_corpus(data / "corpora" / f"{name}.csv") for name in CORPORA}
    print("| Corpus | Held | Width | Error | Error without labels |\n|---|---|---|---|---|")
    if tune:
        chosen = shares.WORD_WEIGHT, shares.ASSOCIATION_WEIGHT
        for weights in (0, 0), (0.6, 0), (0.6, 0.1), chosen, (0.3, 0.3), (1, 0.3):
            shares.WORD_WEIGHT, shares.ASSOCIATION_WEIGHT = weights
            for name, corpus in corpora.items():
                even = corpus.take(range(0, min(len(corpus), 8000), 2))
                print(f"| {name}, weights {weights} |", measure(even, np.zeros(len(even), int), 20))
        shares.WORD_WEIGHT, shares.ASSOCIATION_WEIGHT = chosen
        for shares.LEAST_SPREAD in (0.03, 0.06, 0.1, 0.15):
            print(f"| by corpus, spread {shares.LEAST_SPREAD} |", measure(*mixed(corpora, DEVELOPMENT), 60))
        return
    for name, corpus in corpora.items():
        print(f"| {name} |", measure(corpus, np.zeros(len(corpus), int), 200))
    stars = corpora["tr_stars"]
    print("| tr_stars, in 12 random groups |", measure(stars, np.arange(len(stars)) % 12, 50))
    print("| 300 rows of each, by corpus |", measure(*mixed(corpora, HELD_OUT), 200))


def aspect_figures(sentences):
    """Precision, recall and F1 of targets with their polarity. A hit overlaps a target, and each counts once."""
    found = xlsenti.topics(list(sentences), lang="tr").query("polarity != 'neutral'")
    mentions = {row: list(zip(part.start, part.end, part.polarity, strict=True)) for row, part in found.groupby("row")}
    hits = 0
    for row, (text, targets) in enumerate(sentences.items(), 1):
        overlaps = np.array(
            [
                [
                    polarity == label
                    and any(start < at.end() and at.start() < end for at in re.finditer(re.escape(target), text))
                    for target, label in targets
                ]
                for start, end, polarity in mentions.get(row, ())
            ],
            bool,
        )
        hits += min(overlaps.any(axis=0).sum(), overlaps.any(axis=1).sum()) if overlaps.size else 0
    targets = sum(map(len, sentences.values()))
    return f"{hits / len(found):.1%} | {hits / targets:.1%} | {2 * hits / (len(found) + targets):.1%} |"


@main.command()
@data_option
@click.option("--half", type=click.Choice(list(HALVES)), default="odd", help="The rules were chosen on the even half.")
def topics(data, half):
    """Targets in tr_aspects, praise in files of complaints, and the leading complaints of three corpora."""
    sentences, domains = {}, {}
    for row in pd.read_csv(data / "corpora" / "tr_aspects.csv", keep_default_na=False).itertuples():
        sentences.setdefault(row.text, set()).update([(row.target, row.label)] * (row.label != "neutral"))
        domains.setdefault(row.text, row.category.partition(":")[0])
    sentences = dict(list(sentences.items())[HALVES[half]])
    print("| Sentences | Precision | Recall | F1 |\n|---|---|---|---|\n| all |", aspect_figures(sentences))
    for domain in sorted(set(domains.values())):
        print(
            f"| {domain} |", aspect_figures({text: own for text, own in sentences.items() if domains[text] == domain})
        )
    for name, complaints in (("tr_stars", "rating == 1"), ("tr_tweets", "label == 'negative'")):
        found = xlsenti.topics(pd.read_csv(data / "corpora" / f"{name}.csv").query(complaints)[HALVES[half]])
        print(f"{name}, {complaints}: {np.mean(found.polarity == 'positive'):.1%} of the mentions are praise")
    for name in CORPORA[:2] + CORPORA[-1:]:
        page = xlsenti.report(data / "corpora" / f"{name}.csv", no_labels=True)
        print(f"{name}:", ", ".join(re.findall('class="name"[^>]*>([^<]*)', page)[:20]))


@main.command()
@data_option
def rising(data):
    """How often some topic is said to rise when the rows are dealt at random into 12 periods."""
    for name in CORPORA:
        with open_rows(
            data / "corpora" / f"{name}.csv", Choice("tr", None, None, None, "all"), ReadOptions(), Settings()
        ) as rows:
            found, judged = find_topics(rows)
        draws = (np.random.default_rng(seed).integers(12, size=len(judged)) for seed in range(200))
        print(f"{name}: {np.mean([bool(found.rising(periods, judged)) for periods in draws]):.1%} of 200 draws")


if __name__ == "__main__":
    main()
