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
from xlsenti.learning.inputs import has_lexicon
from xlsenti.learning.self_training import ask_rules
from xlsenti.learning.supervised import Training
from xlsenti.models import POLAR, FeatureMatrix, Model, one_hot, read_features
from xlsenti.numeric.arrays import Floats
from xlsenti.numeric.calibration import Calibration, positive_share_of
from xlsenti.rules.classifier import Rules


class ModelPair(NamedTuple):
    """A classifier for each language. That of the target language is the one to keep."""

    source: Model
    target: Model


@dataclass(frozen=True)
class Round:
    """The state after a round. Round 0 has learned from the labelled rows alone."""

    number: int
    changed: int
    """How many unlabelled rows got a label in this round, or another label than before."""
    models: Callable[[], ModelPair]
    positive_share: Callable[[], float]
    """Of the unlabelled rows, corrected for the classifier's errors."""


class Bayes(NamedTuple):
    """Multinomial Naive Bayes for two classes: a row's log odds are `row @ weights + bias`."""

    weights: Floats
    bias: float

    @classmethod
    def of(cls, counts: Floats, sizes: Floats) -> "Bayes":
        """From classes by features, with Laplace's smoothing. A feature that no labelled row has is unknown."""
        negative, positive = counts
        seen = negative + positive > 0
        known = np.count_nonzero(seen)
        ratios = (positive + 1) / (negative + 1) * ((negative.sum() + known) / (positive.sum() + known))
        return cls(np.log(ratios) * seen, float(np.log(sizes[1] / sizes[0])))


def wan_rounds(
    views: Sequence[csr_array], targets: Floats, rounds: int, positives: int, negatives: int
) -> Iterator[tuple[int, list[Bayes]]]:
    """At the start and after each round, how many rows it labelled and each view's classifier.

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
    """The rows with the highest odds, as far as these are above 0. Of equals, the earliest."""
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
    designs = [
        read_features(_FEATURES.views(source_rules), source.texts + target.translations, fewest=1),
        read_features(_FEATURES.views(target_rules), source.translations + target.texts, fewest=1),
    ]
    matrices = [block.values @ block.parts for design in designs for block in design.blocks]
    positives, negatives = (max(rows // _ROWS_PER_PICK, 1) if n is None else n for n in (wan.positives, wan.negatives))
    states = wan_rounds(matrices, one_hot(labels, POLAR), wan.rounds, positives, negatives)
    for number, (added, classifiers) in enumerate(states):
        notes = {"method": "cotrain wan", "rows": str(rows), "rounds": str(number)}
        share = partial(_positive_share, matrices, rows, classifiers)
        if has_lexicon(target_rules):
            share = partial(_share_by_rules, target_rules, target.texts)
        yield Round(number, added, partial(_models, designs, classifiers, notes), share)


def _models(designs: list[FeatureMatrix], classifiers: Sequence[Bayes], notes: dict[str, str]) -> ModelPair:
    models = (
        Model.of(design, POLAR, weights[:, None].astype(np.float32), Calibration.of_log_odds(bias))
        for design, (weights, bias) in zip(designs, classifiers, strict=True)
    )
    return ModelPair(*(replace(model, notes=notes) for model in models))


def _share_by_rules(rules: Rules, texts: list[str]) -> float:
    return positive_share_of(ask_rules(rules, texts).log_odds)


def _positive_share(matrices: list[csr_array], rows: int, classifiers: Sequence[Bayes]) -> float:
    odds = [matrix[-rows:] @ bayes.weights for matrix, bayes in zip(matrices, classifiers, strict=True)]
    return positive_share_of(np.mean(odds, axis=0))
