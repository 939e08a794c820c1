"""Judge a classifier, or a column of predictions, on a labelled file."""

from pathlib import Path

from xlsenti.classifiers.verdict import Classifier, Verdict
from xlsenti.corpus import ReadOptions, decode_labels, open_corpus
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
        # Predictions are in the labels' coding, unless they are words.
        if predicted[0].strip()[:1].isalpha() or not any(cell.strip()[:1].isdigit() for cell in predicted):
            predictions = decode_labels(predicted, numbers, path, options.label_map)
        else:
            predictions = decode_labels(cells + predicted, numbers * 2, path, options.label_map)[len(cells) :]
        verdicts = [Verdict(prediction, None) for prediction in predictions]
    try:
        return evaluate(labels, verdicts, binary=binary, seed=seed)
    except InputError as error:
        raise InputError(str(error), path) from error
