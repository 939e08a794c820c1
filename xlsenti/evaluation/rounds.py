"""Follow co-training on labelled rows that it does not see."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from xlsenti.corpus import Documents
from xlsenti.errors import InputError
from xlsenti.learning.wan import Round
from xlsenti.models import POLAR, Block, Model, View, one_hot
from xlsenti.numeric import metrics
from xlsenti.numeric.arrays import Floats
from xlsenti.verdicts import as_texts


class Accuracies(NamedTuple):
    """Balanced accuracies: of each language's classifier, and of the mean of their probabilities."""

    source: float
    target: float
    combined: float


class Examiner:
    """Judges each round's classifiers on positive and negative rows in both languages, which it reads only once."""

    def __init__(self, documents: Documents, *, in_source: bool) -> None:
        """`documents` have their translations, and are in the source language or else in the target language."""
        targets = one_hot(documents.labels, POLAR)
        rows = np.flatnonzero(targets.any(axis=1))
        if not len(rows):
            raise InputError("the test file has no positive or negative row; give one that has")
        kept = documents.take(rows)
        self._texts = (kept.texts, kept.translations) if in_source else (kept.translations, kept.texts)
        self._truth = targets[rows].argmax(axis=1)
        self._blocks: dict[View, Block] = {}

    def examine(self, state: Round) -> Accuracies:
        source, target = map(self._leaning, (state.source_model(), state.target_model()), self._texts)
        tables = (metrics.confusion_table(self._truth, p >= 0, 2) for p in (source, target, (source + target) / 2))
        return Accuracies(*(float(metrics.balanced_accuracy(table)) for table in tables))

    def _leaning(self, model: Model, texts: Sequence[object]) -> Floats:
        for view in model.views:
            if view not in self._blocks:
                self._blocks[view] = view.read(as_texts(texts))
        return model.margins(
            model.calibration.logits(model.decisions([self._blocks[view] for view in model.views])), binary=True
        )
