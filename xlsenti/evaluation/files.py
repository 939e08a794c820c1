"""Judge a classifier, or a column of predictions, on a labelled file."""

from pathlib import Path

from xlsenti.classifiers.verdict import Classifier, Verdict
from xlsenti.corpus import ReadOptions, decode_labels, open_corpus, parse_number
from xlsenti.corpus.columns import given_column
from xlsenti.errors import InputError
from xlsenti.evaluation.scoring import Evaluation, evaluate


def evaluate_file(
    path: str | Path, judged: Classifier | str, options: ReadOptions, *, binary: bool = False, seed: int = 0
) -> Evaluation:
    """`judged` is a classifier, or the name of the column that holds the predictions."""
    cells: list[str] = []
    numbers: list[int] = []
    predicted: list[str] = []
    verdicts: list[Verdict] = []
    with open_corpus(path, options, labels=True) as corpus:
        label = corpus.required_label_column()
        column = given_column(corpus.table, judged, "--prediction-column") if isinstance(judged, str) else label
        if isinstance(judged, str) and column == label:
            raise InputError("the predictions are in the label column; name the labels with --label-column", path)
        for batch in corpus.table.batches():
            cells += batch.texts(label)
            numbers += batch.numbers
            if isinstance(judged, str):
                predicted += batch.texts(column)
            else:
                verdicts += judged.judge(corpus.texts(batch), binary=binary)
    labels = corpus.decode(cells, numbers, options.label_map)
    if predicted:
        # Numbers share one coding: a predicted 0 is neutral if some label is -1.
        are_numbers = all(any(parse_number(cell) is not None for cell in set(both)) for both in (cells, predicted))
        shared = cells if are_numbers else []
        predictions = decode_labels(predicted + shared, numbers * 2, path, options.label_map)
        verdicts = [Verdict(prediction, None) for prediction in predictions[: len(predicted)]]
    try:
        return evaluate(labels, verdicts, binary=binary, seed=seed)
    except InputError as error:
        raise InputError(str(error), path) from error
