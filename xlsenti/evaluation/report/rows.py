"""A corpus's rows, with their predictions and labels, and which of them repeat an earlier text."""

import logging
from collections.abc import Iterator
from dataclasses import dataclass
from hashlib import blake2b
from itertools import repeat
from typing import NamedTuple

from xlsenti.analysis.rows import decode_predictions, find_predictions, read_columns
from xlsenti.corpus import Corpus, ReadOptions, parse_number
from xlsenti.corpus.columns import given_column
from xlsenti.errors import InputError
from xlsenti.evaluation.scoring import on_scale_of
from xlsenti.verdicts import NEUTRAL, POSITIVE, Classifier, Verdict

log = logging.getLogger(__name__)

_BATCH = 5000


@dataclass(frozen=True)
class Settings:
    by: str | None = None
    prediction_column: str | None = None
    reclassify: bool = False
    """Whether to pass over the file's own `prediction` column."""
    labels: bool = True
    binary: bool = False
    topics: int = 15
    seed: int = 0
    workers: int = 1


class Row(NamedTuple):
    number: int
    text: str
    prediction: str | None
    score: float | None
    label: str | None
    group: str
    lot: int
    """A random number that depends only on the text and the seed."""
    is_repeat: bool


class Rows:
    """Labels and given predictions are decoded first, so that a fault in them shows before the long work."""

    def __init__(self, corpus: Corpus, classifier: Classifier, reading: ReadOptions, settings: Settings) -> None:
        self._corpus, self._classifier, self._settings = corpus, classifier, settings
        table = corpus.table
        self.by = given_column(table, settings.by, "--by") if settings.by else None
        self.given = None if settings.reclassify else find_predictions(table, settings.prediction_column)
        self.label = None if corpus.label_column == self.given else corpus.label_column
        # `classify` puts its score right after its prediction; another `score` may be anything.
        after = len(table.header) if self.given is None else self.given + 1
        self._score = after if "".join(table.header[after : after + 1]).startswith("score") else None
        numbers, (labels, predictions) = read_columns(table, self.label, self.given)
        try:
            self._labels = corpus.decode(labels, numbers, reading.label_map)
        except InputError as error:
            raise InputError(f"{error}. --no-labels makes the report without them.") from error
        self._predictions = decode_predictions(predictions, labels, numbers, table.path, reading)

    def __iter__(self) -> Iterator[list[Row]]:
        labels, predictions = iter(self._labels or repeat(None)), iter(self._predictions)
        binary, salt = self._settings.binary, self._settings.seed.to_bytes(8)
        seen: set[int] = set()
        for batch in self._corpus.table.batches(_BATCH):
            texts = self._corpus.texts(batch)
            blank = [""] * len(texts)
            if self.given is None:
                verdicts = on_scale_of((), self._classifier.judge(texts, binary=binary))
            else:
                scores = blank if self._score is None else batch.texts(self._score)
                verdicts = [_given(next(predictions), score, binary) for score in scores]
            groups = blank if self.by is None else batch.texts(self.by)
            rows = []
            for number, text, (prediction, score, _), group in zip(batch.numbers, texts, verdicts, groups, strict=True):
                plain = " ".join(self._classifier.language.lower(text).split())
                lot = int.from_bytes(blake2b(plain.encode(errors="replace"), digest_size=8, salt=salt).digest())
                if not plain:
                    text, prediction, score = "", None, None
                rows.append(Row(number, text, prediction, score, next(labels), group.strip(), lot, lot in seen))
                if prediction:
                    seen.add(lot)
            yield rows


def _given(prediction: str | None, cell: str, binary: bool) -> Verdict:
    score = parse_number(cell)
    prediction = POSITIVE if binary and prediction == NEUTRAL else prediction
    return Verdict(prediction, score if score is not None and abs(score) <= 1 else None)
