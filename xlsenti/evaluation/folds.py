"""Cross-validation."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple, TypeAlias

import numpy as np

from xlsenti.corpus import Documents
from xlsenti.errors import InputError
from xlsenti.evaluation.scoring import Comparison, Evaluation, compare, evaluate, on_scale_of
from xlsenti.learning.inputs import learnable
from xlsenti.learning.supervised import Training, train
from xlsenti.models import one_hot
from xlsenti.models.classes import classes_of, polarity, without_neutral
from xlsenti.models.folds import assign_folds, duplicate_groups
from xlsenti.neural import EncoderLike
from xlsenti.rules.classifier import Rules
from xlsenti.verdicts import NEUTRAL, Classifier, Verdict, as_texts

Trainer: TypeAlias = Callable[[Documents], Classifier]

_UNUSED = -1


class CrossValidation(NamedTuple):
    evaluation: Evaluation
    folds: list[float]
    """Each fold's balanced accuracy."""
    comparison: Comparison | None


def trainer(training: Training, rules: Rules, encoder: EncoderLike = None) -> Trainer:
    """Trains as `train` does. All its models share their views, so that each word is analysed once."""
    views = training.views(rules, encoder)
    return lambda examples: train(examples, views, training).model


@dataclass(frozen=True)
class Folds:
    """Splits the rows into `count` parts with equal class shares. Copies and near-copies fall in the same part."""

    count: int = 5
    binary: bool = False
    """Whether rows labelled neutral are left out, of the training too."""
    seed: int = 0

    def cross_validate(self, examples: Documents, trainer: Trainer, against: Trainer | None = None) -> CrossValidation:
        """Judge each row by a classifier that was trained on the other folds."""
        fold = self.assign(examples)
        verdicts = self.verdicts(examples, fold, trainer)
        labels = [polarity(label) if label and self.binary else label for label in examples.labels]
        parts = ([row for row, own in enumerate(fold) if own == number] for number in range(self.count))
        by_fold = [evaluate([labels[r] for r in rows], [verdicts[r] for r in rows]).balanced_accuracy for rows in parts]
        comparison = None
        if against:
            theirs = self.verdicts(examples, fold, against)
            comparison = compare(labels, verdicts, theirs, folds=fold, binary=self.binary, seed=self.seed)
        return CrossValidation(evaluate(labels, verdicts, binary=self.binary, seed=self.seed), by_fold, comparison)

    def assign(self, examples: Documents) -> list[int]:
        """Each row's fold, or -1 for a row that is not used."""
        classes = classes_of(without_neutral(examples.labels) if self.binary else examples.labels)
        rows = examples.rows_of(classes)
        used = examples.take(rows)
        learnable(used)
        marks, fold = duplicate_groups(as_texts(used.texts)), np.full(len(examples.labels), _UNUSED)
        if not 2 <= self.count <= len(set(marks.tolist())):
            raise InputError(
                f"cannot make {self.count} folds of {len(rows)} labelled rows; ask for 2 or more, but fewer"
            )
        fold[rows] = assign_folds(marks, one_hot(used.labels, classes).argmax(axis=1), self.count, self.seed)
        return list(map(int, fold))

    def verdicts(self, examples: Documents, fold: Sequence[int], trainer: Trainer) -> list[Verdict]:
        """Each row's, from the model that did not see its fold. Those of unused rows only tell why they are skipped."""
        verdicts = [
            Verdict(NEUTRAL, None) if text.strip() else Verdict(None, None) for text in as_texts(examples.texts)
        ]
        for number in range(self.count):
            classifier = trainer(examples.take([row for row, own in enumerate(fold) if own not in (number, _UNUSED)]))
            rows = [row for row, own in enumerate(fold) if own == number]
            held = examples.take(rows)
            judged = classifier.judge(held.texts, binary=self.binary)
            for row, verdict in zip(rows, judged if self.binary else on_scale_of(held.labels, judged), strict=True):
                verdicts[row] = verdict
        return verdicts
