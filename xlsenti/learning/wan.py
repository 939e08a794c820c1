"""Wan's co-training, as in Demirtas 2013, Algorithm 1: a Naive Bayes classifier of unigram presence per language."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np
from scipy.sparse import csr_array

from xlsenti.errors import InputError
from xlsenti.learning.knowledge import Knowledge, language_of
from xlsenti.learning.opinions import ask_rules
from xlsenti.learning.rounds import ModelPair, Parallel, Round, usable_rows
from xlsenti.learning.training import Training
from xlsenti.models import POLAR, Design, Model, one_hot, read_design
from xlsenti.numeric.calibration import Calibration
from xlsenti.numeric.cotraining import Bayes, wan_rounds
from xlsenti.numeric.odds import positive_share_of
from xlsenti.rules.classifier import Rules
from xlsenti.text import Language
from xlsenti.verdicts import as_texts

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
    labelled: Parallel,
    labels: Sequence[str | None],
    unlabelled: Parallel,
    source: Language,
    target: Knowledge,
    wan: Wan | None = None,
) -> Iterator[Round]:
    """The target's rules serve only to estimate the class shares, which p and n have forced on the classifiers."""
    labelled, labels, unlabelled = usable_rows(labelled, labels, unlabelled)
    wan, rows = wan or Wan(), len(unlabelled.target)
    designs = [
        read_design(_FEATURES.views(language), [*given, *unknown], fewest=1)
        for language, given, unknown in zip((source, language_of(target)), labelled, unlabelled, strict=True)
    ]
    matrices = [block.values @ block.parts for design in designs for block in design.blocks]
    positives, negatives = (max(rows // _ROWS_PER_PICK, 1) if n is None else n for n in (wan.positives, wan.negatives))
    states = wan_rounds(matrices, one_hot(labels, POLAR), wan.rounds, positives, negatives)
    for number, (added, classifiers) in enumerate(states):
        notes = {"method": "cotrain wan", "rows": str(rows), "rounds": str(number)}
        share = partial(_positive_share, matrices, rows, classifiers)
        if isinstance(target, Rules):
            share = partial(_share_by_rules, target, as_texts(unlabelled.target))
        yield Round(number, added, partial(_models, designs, classifiers, notes), share)


def _models(designs: list[Design], classifiers: Sequence[Bayes], notes: dict[str, str]) -> ModelPair:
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
