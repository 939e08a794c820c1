"""Wan's co-training, as in Demirtas 2013, Algorithm 1: a Naive Bayes classifier of unigram presence per language."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from xlsenti.corpus import Documents
from xlsenti.errors import InputError
from xlsenti.learning.supervised import Training
from xlsenti.learning.transfer import Trust
from xlsenti.models import POLAR, FeatureMatrix, Model, Scores, one_hot, read_features
from xlsenti.numeric.arrays import Floats
from xlsenti.numeric.calibration import Calibration
from xlsenti.numeric.linear import naive_bayes
from xlsenti.rules.classifier import Rules


@dataclass(frozen=True)
class Round:
    """The state after a round. Round 0 has learned from the labelled rows alone."""

    number: int
    changed: int
    """How many unlabelled rows got a label in this round, or another label than before."""
    source_model: Callable[[], Model]
    target_model: Callable[[], Model]
    """Each makes a classifier for its language. That of the target language is the one to keep."""
    predictions: Callable[[], NDArray[np.object_]]
    """The target model's class for each unlabelled row."""
    trust: Trust | None = None
    """How far each kind of evidence counts, for the method that weighs them."""


class Bayes(NamedTuple):
    """Multinomial Naive Bayes for two classes: a row's log odds are `row @ weights + bias`."""

    weights: Floats
    bias: float

    @classmethod
    def of(cls, counts: Floats, sizes: Floats) -> "Bayes":
        """Fit to `counts`, classes by features, and to the classes' `sizes` in rows."""
        negative, positive = naive_bayes(counts)
        return cls(positive - negative, float(np.log(sizes[1] / sizes[0])))


def wan_rounds(
    views: Sequence[csr_array], targets: Floats, rounds: int, positives: int, negatives: int
) -> Iterator[tuple[int, list[Bayes]]]:
    """Yield, at the start and after each round, how many rows it labelled and each view's classifier.

    The first rows of each view have the one-hot `targets`, and the rest are unlabelled. A row that is picked with both
    labels is dropped. The counts grow by the new rows, so that nothing is fitted twice.
    """
    pools = [view[len(targets) :].astype(float) for view in views]
    counts = [np.ascontiguousarray((view[: len(targets)].T @ targets).T) for view in views]
    sizes, waiting, added = targets.sum(axis=0), np.arange(pools[0].shape[0]), 0
    for done in range(rounds + 1):
        classifiers = [Bayes.of(count, sizes) for count in counts]
        yield added, classifiers
        if done == rounds or not len(waiting):
            return
        picks = np.zeros((2, len(waiting)), bool)
        for pool, classifier in zip(pools, classifiers, strict=True):
            odds = (pool @ classifier.weights)[waiting] + classifier.bias
            picks[0, _surest(-odds, negatives)] = picks[1, _surest(odds, positives)] = True
        chosen = [waiting[picks[side] & ~picks[1 - side]] for side in (0, 1)]
        for pool, count in zip(pools, counts, strict=True):
            for side, rows in enumerate(chosen):
                new = pool[rows]
                np.add.at(count[side], new.indices, new.data)
        sizes, added = sizes + [len(rows) for rows in chosen], sum(map(len, chosen))
        waiting = waiting[~picks.any(axis=0)]


def _surest(odds: Floats, most: int) -> NDArray[np.intp]:
    """Pick the `most` rows with the highest `odds` above 0. A tie goes to the earlier row."""
    lowest = np.partition(odds, -most)[-most] if 0 < most < len(odds) else 0
    rows = np.flatnonzero((odds >= lowest) & (odds > 0))
    return rows[np.argsort(-odds[rows], kind="stable")[:most]]


_FEATURES = Training("nb", ngrams=1)
_ROWS_PER_PICK = 150


@dataclass(frozen=True)
class Wan:
    """Algorithm 1's k, p and n. By default p and n are each 1/150 of the unlabelled rows."""

    rounds: int = 40
    positives: int | None = None
    negatives: int | None = None

    def __post_init__(self) -> None:
        if min(self.rounds, self.positives or 0, self.negatives or 0) < 0:
            raise InputError("the rounds, and the rows to label in each, cannot be fewer than 0")


def cotrain_wan(
    source: Documents, target: Documents, source_rules: Rules, target_rules: Rules, wan: Wan
) -> Iterator[Round]:
    """Run Algorithm 1 on documents that have their translations."""
    rows, labels = len(target), source.labels
    features = [
        read_features(_FEATURES.views(source_rules), source.texts + target.translations, min_count=1),
        read_features(_FEATURES.views(target_rules), source.translations + target.texts, min_count=1),
    ]
    matrices = [block.values @ block.parts for matrix in features for block in matrix.blocks]
    positives, negatives = (max(rows // _ROWS_PER_PICK, 1) if n is None else n for n in (wan.positives, wan.negatives))
    states = wan_rounds(matrices, one_hot(labels, POLAR), wan.rounds, positives, negatives)
    for number, (added, classifiers) in enumerate(states):
        notes = {"method": "cotrain wan", "rows": str(rows), "rounds": str(number)}
        source_model, target_model = (partial(_model, *pair, notes) for pair in zip(features, classifiers, strict=True))
        yield Round(number, added, source_model, target_model, partial(_predictions, matrices[1], rows, classifiers[1]))


def _model(matrix: FeatureMatrix, bayes: Bayes, notes: dict[str, str]) -> Model:
    log_odds = Scores.of(matrix, np.zeros((0, 1)), bayes.weights[:, None], bias=bayes.bias)
    return replace(Model.of(matrix, POLAR, log_odds @ Calibration.plain(2).slopes), notes=notes)


def _predictions(matrix: csr_array, rows: int, bayes: Bayes) -> NDArray[np.object_]:
    return np.asarray(np.array(POLAR, object)[(matrix[-rows:] @ bayes.weights + bayes.bias >= 0).astype(int)])
