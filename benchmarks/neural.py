"""Time the neural models against transformers and sentence-transformers. Needs the `neural` and `bench` extras.

Run from the checkout: python -m benchmarks.neural encode|translate CORPORA_FOLDER [--rows N]
Models are loaded and warmed before the clock starts, and nothing is read from a cache.
"""

import random
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import click
import numpy as np
import torch
from sacrebleu import corpus_chrf
from sentence_transformers import SentenceTransformer
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import RepeatedStratifiedKFold, cross_val_score
from transformers import AutoModelForSeq2SeqLM, AutoTokenizer

from xlsenti.corpus import ReadOptions, read_corpus
from xlsenti.neural import DEFAULT_ENCODER, load_encoder
from xlsenti.neural.conversion import architecture
from xlsenti.neural.installation import cores
from xlsenti.neural.sources import locate
from xlsenti.neural.translator import BEAM
from xlsenti.translation.neural import NeuralEngine

folder_argument = click.argument("folder", type=click.Path(exists=True, file_okay=False, path_type=Path))


@click.group(help=__doc__)
def main() -> None:
    torch.set_num_threads(cores())


def sample(file: Path, rows: int) -> tuple[list[str], list[Any]]:
    """The same rows of every file of the same length."""
    corpus = read_corpus(file, ReadOptions(language=file.stem.removeprefix("parallel_")[:2]))
    chosen = random.Random(0).sample(range(len(corpus.texts)), min(rows, len(corpus.texts)))
    return [corpus.texts[row] for row in chosen], [corpus.labels[row] for row in chosen]


def race(runners: dict[str, Callable[[list[str]], Any]], texts: list[str], judge: Callable[[Any], str]) -> list[Any]:
    """Print each runner's time and quality, and how much faster the first one is."""
    results, times = [], []
    for name, run in runners.items():
        run(texts[:2])
        start, processor = time.perf_counter(), time.process_time()
        results.append(run(texts))
        times.append(time.perf_counter() - start)
        used = time.process_time() - processor
        click.echo(f"{name:<24}{times[-1]:7.1f} s {used:7.1f} s CPU {times[-1] / times[0]:5.1f}x  {judge(results[-1])}")
    return results


@main.command()
@folder_argument
@click.option("--corpus", default="tr_movies", help="A labelled corpus in the folder.")
@click.option("--rows", default=3000)
def encode(folder: Path, corpus: str, rows: int) -> None:
    """Encode reviews; the quality is the cross-validated accuracy of a linear model on the vectors."""
    texts, labels = sample(folder / f"{corpus}.csv", rows)
    peer = SentenceTransformer(DEFAULT_ENCODER.model, revision=DEFAULT_ENCODER.revision, device="cpu")
    folds = RepeatedStratifiedKFold(n_splits=5, n_repeats=3, random_state=0)
    ours, theirs = race(
        {
            "xlsenti": load_encoder(cache=False).encode,
            "sentence-transformers": lambda texts: peer.encode(texts, normalize_embeddings=True),
        },
        texts,
        lambda vectors: f"accuracy {cross_val_score(LogisticRegression(C=10), vectors, labels, cv=folds).mean():.2%}",
    )
    click.echo(f"{len(texts):,} texts on {cores()} cores; median cosine {np.median((ours * theirs).sum(axis=1)):.4f}")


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
    tokenizer, peer = AutoTokenizer.from_pretrained(model), AutoModelForSeq2SeqLM.from_pretrained(model)
    prompt_length = len(tokenizer.tokenize(prompt))

    def generate(texts: Sequence[str]) -> list[str]:
        ordered = sorted(texts, key=lambda text: len(tokenizer.tokenize(text)))
        made: list[str] = []
        for start in range(0, len(ordered), 32):
            batch = tokenizer(
                [prompt + text for text in ordered[start : start + 32]], return_tensors="pt", padding=True
            )
            limit = 3 * (batch.input_ids.shape[1] - prompt_length) + 10
            output = peer.generate(**batch, num_beams=BEAM, max_new_tokens=limit, early_stopping=True)
            made += tokenizer.batch_decode(output, skip_special_tokens=True)
        return list(map(dict(zip(ordered, made, strict=True)).__getitem__, texts))

    race(
        {"xlsenti": NeuralEngine("en", target, model=model).translate, "transformers": generate},
        texts,
        lambda made: f"chrF {corpus_chrf(made, [references]).score:.2f}",
    )
    click.echo(f"{len(texts):,} sentences on {cores()} cores, beam {BEAM}")


if __name__ == "__main__":
    main()
