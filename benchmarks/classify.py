"""The rule classifier's accuracy, beside vaderSentiment's in English.

Run from the checkout: python -m benchmarks.classify accuracy, with XLSENTI_DATA set.
"""

from pathlib import Path

import click
from vaderSentiment.vaderSentiment import SentimentIntensityAnalyzer

from benchmarks.data import HELD_OUT, WHOLE, data_option
from xlsenti import classify, read_corpus
from xlsenti.evaluation.scoring import evaluate
from xlsenti.verdicts import Verdict

main = click.Group(help=__doc__)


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
            parts = HELD_OUT, WHOLE
            results = [evaluate(corpus.labels[rows], verdicts[rows], binary=name != "F1") for rows in parts]
            values = [result.macro_f1 if name == "F1" else result.balanced_accuracy for result in results]
            figures.append(f"{name} {values[0]:.3f} ({values[1]:.3f})")
        click.echo(f"{path.stem:<16}{'  '.join(figures)}")


if __name__ == "__main__":
    main()
