"""Evaluate learners on rows that they did not see: by cross-validation, and after each round of co-training."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple, TypeAlias

import numpy as np

from xlsenti.corpus import Documents
from xlsenti.errors import InputError
from xlsenti.evaluation.scoring import Comparison, Evaluation, compare, evaluate, on_scale_of
from xlsenti.learning.inputs import learnable
from xlsenti.learning.supervised import Training, train
from xlsenti.learning.wan import Round
from xlsenti.models import POLAR, Block, Model, View, one_hot
from xlsenti.models.classes import classes_of, polarity, without_neutral
from xlsenti.models.folds import assign_folds, duplicate_groups
from xlsenti.neural import EncoderLike
from xlsenti.numeric import metrics
from xlsenti.numeric.arrays import Floats
from xlsenti.rules.classifier import Rules
from xlsenti.verdicts import NEUTRAL, Classifier, Verdicts, as_texts

Trainer: TypeAlias = Callable[[Documents], Classifier]

_UNUSED = -1


class CrossValidation(NamedTuple):
    """The figures over all the folds, and any comparison with a second learner."""

    evaluation: Evaluation
    folds: list[float]
    """Each fold's balanced accuracy."""
    comparison: Comparison | None


def trainer(training: Training, rules: Rules, encoder: EncoderLike = None) -> Trainer:
    """Make a function that fits a model to some documents as `xlsenti train` does."""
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
        parts = (np.flatnonzero(np.equal(fold, number)) for number in range(self.count))
        by_fold = [evaluate([labels[row] for row in rows], verdicts.take(rows)).balanced_accuracy for rows in parts]
        comparison = None
        if against:
            theirs = self.verdicts(examples, fold, against)
            comparison = compare(labels, verdicts, theirs, folds=fold, binary=self.binary, seed=self.seed)
        return CrossValidation(evaluate(labels, verdicts, binary=self.binary, seed=self.seed), by_fold, comparison)

    def assign(self, examples: Documents) -> list[int]:
        """Give each row's fold, or -1 for a row that is not used."""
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

    def verdicts(self, examples: Documents, fold: Sequence[int], trainer: Trainer) -> Verdicts:
        """Give each row's verdict by the model that did not see its fold. An unused row is neutral, or else empty."""
        predictions = np.array([NEUTRAL if text.strip() else None for text in as_texts(examples.texts)], object)
        scores, folds = np.full(len(predictions), np.nan), np.asarray(fold)
        for number in range(self.count):
            classifier = trainer(examples.take(np.flatnonzero((folds != number) & (folds != _UNUSED))))
            held = examples.take(rows := np.flatnonzero(folds == number))
            judged = classifier.judge(held.texts, binary=self.binary)
            judged = judged if self.binary else on_scale_of(held.labels, judged)
            predictions[rows], scores[rows] = judged.predictions, judged.scores
        return Verdicts(predictions, scores)


class Accuracies(NamedTuple):
    """The balanced accuracy of each language's classifier, and of the two together."""

    source: float
    target: float
    combined: float


class Examiner:
    """Scores each round of co-training on a test set's positive and negative rows, whose features it keeps."""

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
        """Score a round's two classifiers."""
        source, target = map(self._margins, (state.source_model(), state.target_model()), self._texts)
        tables = (metrics.confusion_table(self._truth, p >= 0, 2) for p in (source, target, (source + target) / 2))
        return Accuracies(*(float(metrics.balanced_accuracy(table)) for table in tables))

    def _margins(self, model: Model, texts: Sequence[object]) -> Floats:
        for view in model.views:
            if view not in self._blocks:
                self._blocks[view] = view.read(as_texts(texts))
        return model.margins(
            model.calibration.logits(model.decisions([self._blocks[view] for view in model.views])), binary=True
        )
