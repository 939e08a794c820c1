"""Judge a classifier, or a column of predictions, on a labelled file."""

from pathlib import Path

from xlsenti.corpus import Corpus, ReadOptions, Table, decode_labels, open_corpus
from xlsenti.corpus.columns import given_column
from xlsenti.corpus.documents import read_documents
from xlsenti.corpus.labels import label_value
from xlsenti.errors import InputError
from xlsenti.evaluation.comparing import compare
from xlsenti.evaluation.scoring import Evaluation, evaluate, on_scale_of
from xlsenti.evaluation.study import Study
from xlsenti.models.classes import Scale, labels_on, star_label
from xlsenti.running.files import Judging, judge_corpora
from xlsenti.verdicts import Classifier, Verdict


def evaluate_file(
    path: str | Path, judged: Classifier | str, options: ReadOptions, *, binary: bool = False, seed: int = 0
) -> Evaluation:
    """`judged` is a classifier, or the name of the column that holds the predictions."""
    return study_file(path, judged, options, binary=binary, seed=seed).evaluation


def study_file(
    path: str | Path,
    judged: Classifier | str,
    options: ReadOptions,
    *,
    against: Classifier | str | None = None,
    scale: Scale = "polarity",
    binary: bool = False,
    seed: int = 0,
    workers: int = 1,
) -> Study:
    """As `evaluate_file`, on either scale, and with a paired test `against` a second classifier or column."""
    with open_corpus(path, options, labels=True) as corpus:
        numbers, [cells] = read_columns(corpus.table, corpus.required_label_column())
        if scale == "stars":
            labels = labels_on(scale, read_documents(corpus, options, "required"), path)
        else:
            labels = corpus.decode(cells, numbers, options.label_map)
        found = []
        for one in (judged,) if against is None else (judged, against):
            if isinstance(one, str):
                found.append([Verdict(name, None) for name in _predictions(corpus, one, cells, scale, options)])
            else:
                batches = judge_corpora(Judging(one, binary, workers=workers), [(None, corpus)])
                found.append([verdict for batch in batches for verdict in batch.verdicts])
    try:
        first, *second = (on_scale_of(labels, verdicts) for verdicts in found)
        comparison = compare(labels, first, *second, binary=binary, seed=seed) if second else None
        return Study(evaluate(labels, first, binary=binary, seed=seed), None, comparison)
    except InputError as error:
        raise InputError(str(error), path) from error


def read_columns(table: Table, *columns: int | None) -> tuple[list[int], list[list[str]]]:
    """The rows' numbers, and each column's cells. A column that is None has none."""
    numbers: list[int] = []
    cells: list[list[str]] = [[] for _ in columns]
    for batch in table.batches() if set(columns) - {None} else ():
        numbers += batch.numbers
        for column, kept in zip(columns, cells, strict=True):
            kept += () if column is None else batch.texts(column)
    return numbers, cells


def _predictions(corpus: Corpus, name: str, labels: list[str], scale: Scale, options: ReadOptions) -> list[str | None]:
    path, column = corpus.table.path, given_column(corpus.table, name, "--prediction-column")
    if column == corpus.label_column:
        raise InputError("the predictions are in the label column; name the labels with --label-column", path)
    numbers, [cells] = read_columns(corpus.table, column)
    if scale == "stars":
        stars = list(map(label_value, cells))
        for number, star in zip(numbers, stars, strict=True):
            if isinstance(star, str) or (star is not None and not 1 <= star <= 5):
                raise InputError(f"{star!r:.40} is not 1 to 5 stars; leave out --scale stars", path, number)
        return [star_label(star) if isinstance(star, float) else None for star in stars]
    return decode_predictions(cells, labels, numbers, path, options)


def decode_predictions(
    cells: list[str], labels: list[str], numbers: list[int], path: Path, options: ReadOptions
) -> list[str | None]:
    """The classes in a column of predictions. They have the labels' coding if all their values are among those."""
    if set(map(label_value, set(cells))) <= {None, *map(label_value, set(labels))}:
        return decode_labels(cells + labels, numbers * 2, path, options.label_map)[: len(cells)]
    return decode_labels(cells, numbers, path, options.label_map)
