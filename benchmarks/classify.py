"""The rule classifier's accuracy, and the choice of its thresholds.

Run from the checkout: python -m benchmarks.classify COMMAND, with XLSENTI_DATA set.
"""

import csv
from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import asdict, replace
from functools import cache
from itertools import combinations, product
from pathlib import Path
from statistics import median_high

import click
import numpy as np
from vaderSentiment.vaderSentiment import SentimentIntensityAnalyzer

from benchmarks.data import DEVELOPMENT, HELD_OUT, WHOLE, data_option
from xlsenti import classify, read_corpus
from xlsenti.evaluation.scoring import evaluate
from xlsenti.rules.classifier import load_rules
from xlsenti.rules.decision import is_neutral
from xlsenti.text.grammar import Thresholds
from xlsenti.text.tokens import tokenise
from xlsenti.verdicts import NEUTRAL, Verdict, class_numbers

SENTENCES = Path(__file__).parent / "sentences"
FACTS, NEUTRAL_FACTS = "tr_facts", 0.925
"""The thresholds must leave this share of the encyclopaedia's sentences neutral."""
GRID = {
    "opinion": (0.2, 0.25, 0.3, 0.35, 0.4),
    "report": (0, 0.01, 0.015, 0.02, 0.025, 0.03, 0.035, 0.04, 0.05),
    "margin": (0.05, 0.1),
    "hedge": (0, 0.2, 0.4),
    "praise": (0, 0.5, 1, 1.5, 2),
}
"""Wider margins score slightly higher, but make even "very nice, but the battery dies at once" neutral."""

main = click.Group(help=__doc__)


def _corpora(data: Path) -> Iterator[tuple[str, str, list[str], list[str]]]:
    """The name, language, texts and labels of each Turkish or English corpus of whole texts."""
    for path in sorted((data / "corpora").glob("*.csv")):
        if (codes := {"tr", "en"} & set(path.stem.split("_"))) and path.stem != "tr_aspects":
            corpus = read_corpus(path)
            yield path.stem, codes.pop(), corpus.texts, list(map(str, corpus.labels))


@main.command()
@data_option
def accuracy(data: Path) -> None:
    """Balanced accuracy with --binary, and three-class macro F1, on the held-out (odd) rows and on all."""
    vader = SentimentIntensityAnalyzer()
    for corpus, code, texts, labels in _corpora(data):
        if corpus == FACTS:
            neutral = np.array([verdict.prediction == NEUTRAL for verdict in classify(texts, code)])
            click.echo(f"{corpus:<20}neutral {neutral[HELD_OUT].mean():.3f} ({neutral.mean():.3f})")
            continue
        runs = {"binary": classify(texts, code, binary=True)}
        if NEUTRAL in labels:
            runs["F1"] = classify(texts, code)
        if code == "en":
            scores = [vader.polarity_scores(text)["compound"] for text in texts]
            runs["vader"] = [Verdict("negative" if score < 0 else "positive", score) for score in scores]
        figures = []
        for name, verdicts in runs.items():
            results = [evaluate(labels[rows], verdicts[rows], binary=name != "F1") for rows in (HELD_OUT, WHOLE)]
            values = [result.macro_f1 if name == "F1" else result.balanced_accuracy for result in results]
            figures.append(f"{name} {values[0]:.3f} ({values[1]:.3f})")
        click.echo(f"{corpus:<20}{'  '.join(figures)}")


@main.command()
def sentences() -> None:
    """Macro F1 and balanced accuracy by genre, on the model-labelled sentences that are only scored."""
    genres = defaultdict(list)
    with (SENTENCES / "tr_unread.tsv").open(encoding="utf-8", newline="") as stream:
        for row in csv.DictReader(stream, delimiter="\t", quoting=csv.QUOTE_NONE):
            genres[row["genre"]].append((row["text"], row["label"]))
    figures = {}
    for genre, rows in genres.items():
        texts, labels = map(list, zip(*rows, strict=True))
        three, two = (evaluate(labels, classify(texts, "tr", binary=flag), binary=flag) for flag in (False, True))
        figures[genre] = three.macro_f1, two.balanced_accuracy
    for genre, (f1, balanced) in (*figures.items(), ("mean", np.mean(list(figures.values()), axis=0))):
        click.echo(f"{genre:<20}F1 {f1:.3f}  binary {balanced:.3f}")


def _scorer(code: str, texts: list[str], labels: list[str]) -> Callable[[Thresholds], float]:
    """Make a function that gives some thresholds' macro F1 over the classes that these texts have."""
    rules, truth = load_rules(code), class_numbers(labels)
    tally, classes = rules.tally(next(rules.score(tokenise(texts)))), np.unique(truth)

    @cache
    def score(thresholds: Thresholds) -> float:
        answers = np.where(is_neutral(tally, thresholds), 1, 2 * (tally.total > 0))
        counts = np.bincount(3 * truth + answers, minlength=9).reshape(3, 3)
        if len(classes) == 1:
            return float(np.mean(answers == truth))
        return float(np.mean(2 * counts.diagonal()[classes] / (counts.sum(0) + counts.sum(1))[classes]))

    return score


def _best(scorers: list[Callable[[Thresholds], float]], facts: Callable[[Thresholds], float]) -> Thresholds:
    """Search two thresholds at a time for the highest mean macro F1, less any shortfall in neutral facts."""

    def merit(thresholds: Thresholds) -> float:
        return float(np.mean([score(thresholds) for score in scorers])) - max(NEUTRAL_FACTS - facts(thresholds), 0)

    best, last = Thresholds(), None
    while best != last:
        last = best
        for one, other in combinations(GRID, 2):
            tried = (replace(best, **{one: a, other: b}) for a, b in product(GRID[one], GRID[other]))
            best = max([best, *tried], key=merit)
    return best


@main.command()
@data_option
def thresholds(data: Path) -> None:
    """Choose the thresholds on the even rows of the Turkish corpora, and try them on the odd rows.

    They are chosen on the corpora of three classes, without one at a time, and the median choice is shipped. "Left out"
    is a corpus's macro F1 with the thresholds that were chosen without it, and "plain" is that with only the default
    least weight and margin. Corpora of two classes show the cost of answering neutral.
    """
    corpora = [corpus for corpus in _corpora(data) if corpus[1] == "tr"]
    even, odd = (
        {name: _scorer(code, texts[rows], labels[rows]) for name, code, texts, labels in corpora}
        for rows in (DEVELOPMENT, HELD_OUT)
    )
    facts, shipped = even.pop(FACTS), load_rules("tr").language.grammar.thresholds
    three = [name for name, _, _, labels in corpora if len(set(labels)) == 3]
    without = {name: _best([even[other] for other in three if other != name], facts) for name in three}
    chosen = {name: median_high(getattr(choice, name) for choice in without.values()) for name in GRID}
    click.echo(f"median choice: {chosen}\nshipped: {asdict(shipped)}\n{'':<20}plain  left out  shipped")
    for name, score in odd.items():
        left_out = f"{score(without[name]):.3f}" if name in without else ""
        click.echo(f"{name:<20}{score(Thresholds()):.3f}  {left_out:<10}{score(shipped):.3f}")


@main.command()
@data_option
def languages(data: Path) -> None:
    """Mean macro F1 on the even rows of the other languages, with the default thresholds and with each one changed."""
    scorers = []
    for path in sorted((data / "languages").glob("*.csv")):
        corpus = read_corpus(path)
        texts, labels = corpus.texts[DEVELOPMENT], list(map(str, corpus.labels[DEVELOPMENT]))
        scorers.append(_scorer(path.stem.partition("_")[0], texts, labels))
    default = load_rules("en").language.grammar.thresholds
    for name, values in GRID.items():
        means = (np.mean([score(replace(default, **{name: value})) for score in scorers]) for value in values)
        figures = "  ".join(f"{value}: {mean:.3f}" for value, mean in zip(values, means, strict=True))
        click.echo(f"{name:<8}(default {getattr(default, name)})  {figures}")


if __name__ == "__main__":
    main()
