"""The neural models' quality beside transformers and sentence-transformers. Needs the `neural` and `bench` extras.

Run from the checkout: python -m benchmarks.neural encode|translate CORPORA_FOLDER [--rows N]
"""

import random
from pathlib import Path
from typing import Any

import click
import numpy as np
from sacrebleu import corpus_chrf
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import RepeatedStratifiedKFold, cross_val_score

from benchmarks.speed.peers import encoded, generated
from xlsenti.corpus import ReadOptions, read_corpus
from xlsenti.neural import BEAM, DEFAULT_ENCODER, load_encoder
from xlsenti.neural.architectures import architecture
from xlsenti.neural.sources import locate
from xlsenti.translation.neural import NeuralEngine

folder_argument = click.argument("folder", type=click.Path(exists=True, file_okay=False, path_type=Path))


main = click.Group(help=__doc__)


def sample(file: Path, rows: int) -> tuple[list[str], list[Any]]:
    """The same rows of every file of the same length."""
    corpus = read_corpus(file, ReadOptions(language=file.stem.removeprefix("parallel_")[:2]))
    chosen = random.Random(0).sample(range(len(corpus.texts)), min(rows, len(corpus.texts)))
    return [corpus.texts[row] for row in chosen], [corpus.labels[row] for row in chosen]


@main.command()
@folder_argument
@click.option("--corpus", default="tr_movies", help="A labelled corpus in the folder.")
@click.option("--rows", default=3000)
def encode(folder: Path, corpus: str, rows: int) -> None:
    """Encode reviews; the quality is the cross-validated accuracy of a linear model on the vectors."""
    texts, labels = sample(folder / f"{corpus}.csv", rows)
    folds = RepeatedStratifiedKFold(n_splits=5, n_repeats=3, random_state=0)
    ours, theirs = (
        load_encoder(cache=False).encode(texts),
        encoded(texts, DEFAULT_ENCODER.model, DEFAULT_ENCODER.revision),
    )
    for name, vectors in (("xlsenti", ours), ("sentence-transformers", theirs)):
        click.echo(
            f"{name:<24}accuracy {cross_val_score(LogisticRegression(C=10), vectors, labels, cv=folds).mean():.2%}"
        )
    click.echo(f"{len(texts):,} texts; median cosine {np.median((ours * theirs).sum(axis=1)):.4f}")


@main.command()
@folder_argument
@click.option("--model", default="google-t5/t5-small")
@click.option("--to", "target", default="de")
@click.option("--rows", default=500)
def translate(folder: Path, model: str, target: str, rows: int) -> None:
    """Translate parallel_en with the same beam and limit, and batches sorted by length; the quality is chrF."""
    texts, references = (sample(folder / f"parallel_{code}.csv", rows)[0] for code in ("en", target))
    source = locate(model)
    prompt = architecture(source, "translator").prompt(source, "en", target)
    ours, theirs = NeuralEngine("en", target, model=model).translate(texts), generated(texts, model, prompt, BEAM)
    for name, made in (("xlsenti", ours), ("transformers", theirs)):
        click.echo(f"{name:<24}chrF {corpus_chrf(made, [references]).score:.2f}")
    click.echo(f"{len(texts):,} sentences, beam {BEAM}")


if __name__ == "__main__":
    main()
