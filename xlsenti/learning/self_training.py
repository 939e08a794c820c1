"""Learn from the rules' predictions for unlabelled text."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from xlsenti.errors import InputError
from xlsenti.models import (
    POLAR,
    Block,
    EncoderView,
    FeatureMatrix,
    Fitting,
    Model,
    RuleView,
    WordView,
    fit_model,
    with_portable,
)
from xlsenti.models.model import NeutralBand, Weights
from xlsenti.models.views import RULES_PRIOR
from xlsenti.numeric.arrays import Floats
from xlsenti.numeric.calibration import (
    Calibration,
    balanced,
    calibrate,
    log_odds,
    probabilities_of,
    shares_of,
    with_shares,
)
from xlsenti.rules.classifier import Rules

_RULES_SLOPE = 3.5
"""The log odds of a text that has much praise and no complaint."""
_GOOD_AGREEMENT, _ASSUMED_TEXTS = 0.3, 30
"""A few texts are no reason for doubt, so they are counted among so many that agree as a good lexicon's do."""
_DISTRUSTED, _TRUST_RANGE = 0.05, 0.2
"""Trust starts at the first agreement, and is whole at the sum of the two."""


class Opinions(NamedTuple):
    view: RuleView
    weights: Weights
    """They give log odds."""
    log_odds: Floats
    agreement: float
    """How much more often two terms of one text agree than disagree."""

    @property
    def trust(self) -> float:
        """From 0, for a lexicon whose terms contradict each other, to 1."""
        return float(np.clip((self.agreement - _DISTRUSTED) / _TRUST_RANGE, 0, 1))


def ask_rules(rules: Rules, texts: list[str]) -> Opinions:
    view = RuleView(rules)
    return opinions_of(view, view.read(texts))


def opinions_of(view: RuleView, block: Block) -> Opinions:
    """For texts that the view has read already."""
    assert block.prior is not None
    sides = np.flatnonzero(block.prior)
    sides = sides[np.argsort(block.keys[sides])]
    weights = Weights(block.keys[sides], block.prior[sides, None] * np.float32(_RULES_SLOPE / RULES_PRIOR))
    signs = weights.of_units(block)[:, 0] / _RULES_SLOPE
    return Opinions(view, weights, _RULES_SLOPE * (block.values @ signs), _agreement(block, signs))


def _agreement(block: Block, signs: Floats) -> float:
    """The square of a text's sum, less its terms' own squares, leaves the products of its pairs of terms."""
    total, size, squares = block.values @ signs, block.values @ signs**2, block.values**2 @ signs**2
    scale = 1 / np.maximum(size, 1) ** 2
    signed_pairs, all_pairs = scale @ (total**2 - squares), scale @ (size**2 - squares)
    return float((signed_pairs + _GOOD_AGREEMENT * _ASSUMED_TEXTS) / (all_pairs + _ASSUMED_TEXTS))


_TIE = 0.3
"""Log odds that keep a tie positive, as the rules have it, unless what was learned is clear."""
_OVERLAP = 0.85
"""How much of a learner's evidence only repeats the rules'."""
_ROWS_FOR_HALF_SAY = 100
"""Of the smaller class."""
_VECTORS_SHARE = 0.15
"""Of an encoder's student beside the words'."""
_FITTING = Fitting(penalty=3, ratio_share=0.8, hinge=False)
_NEUTRAL = NeutralBand(with_opinion=0.25, without_opinion=0.65)


class Student(NamedTuple):
    """A model of what was learned, whose one decision is log odds, and those odds for each text, held out."""

    model: Model
    log_odds: Floats


@dataclass(frozen=True)
class Teacher:
    """Teaches from the `anchor`, which is log odds for each text. The rules' part in it is `trust` times theirs."""

    anchor: Floats
    opinions: Opinions | None
    trust: float
    positive_share: float | None = None
    """Where the user states it."""
    seed: int = 0
    more_say: float = 1.0
    """Words and an encoder that have taught each other repeat the rules less. With many rows they gain this much."""

    def __post_init__(self) -> None:
        if self.positive_share is not None and not 0 < self.positive_share < 1:
            raise InputError(f"the positive share must be between 0 and 1, not {self.positive_share}")

    @cached_property
    def say(self) -> float:
        """The weight of what is learned. Beside trusted rules it grows with the rows of the smaller class."""
        fewer = float(self._anchor_targets.sum(axis=0).min())
        return 1 - self.trust * _ROWS_FOR_HALF_SAY / (fewer + _ROWS_FOR_HALF_SAY)

    def teach(self, design: FeatureMatrix, learned: Floats | None = None, known: Floats | None = None) -> Student:
        """Fit to the anchor and to what another has `learned`. The design's last rows have the targets `known`.

        Words and an encoder's vectors are learned apart, each from the other. In one fit the words drown the vectors.
        """
        words, vectors = design.only(WordView), design.only(EncoderView)
        first = self._teach(words, learned, known)
        if not vectors.views:
            return first
        second = self._teach(vectors, first.log_odds, known)
        last = self._teach(words, first.log_odds + second.log_odds, known)
        return _together((last, 1 - _VECTORS_SHARE), (second, _VECTORS_SHARE))

    def _teach(self, design: FeatureMatrix, learned: Floats | None, known: Floats | None) -> Student:
        targets = self._anchor_targets
        if learned is not None:
            targets = self._targets((self.anchor + self.say * learned) / (1 + _OVERLAP * self.say))
        if known is not None:
            targets = np.vstack([balanced(targets), known])
        tested = np.arange(len(design)) < len(self.anchor)
        fit = fit_model(design, targets, POLAR, replace(_FITTING, seed=self.seed), tested=tested)
        decisions = log_odds(fit.probabilities[tested])[:, None]
        slope, bias = calibrate(decisions, balanced(self._anchor_targets), Calibration.of_log_odds()).as_log_odds()
        return Student(_in_log_odds(fit.model, slope, bias), slope * decisions[:, 0] + bias)

    def verdict(self, student: Student) -> Student:
        """The student together with the rules."""
        if self.opinions is None:
            return student
        say = self.say + student.model.has_encoder * self.more_say * self.trust * self.say**3
        scale, opinions = 1 / (1 + _OVERLAP * say * self.trust), self.opinions
        odds = self.trust * (opinions.log_odds + _TIE) + say * student.log_odds
        shift = self._shift(scale * odds)
        model = _in_log_odds(student.model, scale * say, scale * self.trust * _TIE + shift)
        views, weights = (*model.views, opinions.view), (*model.weights, opinions.weights.times(scale * self.trust))
        return Student(replace(model, views=views, weights=weights, neutral=_NEUTRAL), scale * odds + shift)

    @cached_property
    def _shares(self) -> Floats:
        if self.positive_share is None:
            return shares_of(self.anchor)
        return np.array([1 - self.positive_share, self.positive_share])

    @cached_property
    def _anchor_targets(self) -> Floats:
        return self._targets(self.anchor)

    def _targets(self, odds: Floats) -> Floats:
        """A text of which nothing is known teaches nothing."""
        return np.asarray(with_shares(probabilities_of(odds + self._shift(odds)), self._shares) * (odds != 0)[:, None])

    def _shift(self, odds: Floats) -> float:
        """The correction of some log odds that makes them agree with the stated share."""
        if self.positive_share is None:
            return 0.0
        from scipy.optimize import brentq

        def excess(shift: float) -> float:
            return float(with_shares(probabilities_of(odds + shift), self._shares)[:, 1].mean() - self._shares[1])

        return float(brentq(excess, -odds.max() - 1, -odds.min() + 1))


def portable_model(student: Student, design: FeatureMatrix, known: Floats | None = None, seed: int = 0) -> Model:
    """The student's model, which passes its verdicts on to a model for other languages if the design has an encoder."""
    targets = probabilities_of(student.log_odds)
    targets = targets if known is None else np.vstack([targets, known])
    return with_portable(student.model, design, targets, Fitting(seed=seed))


def _together(*says: tuple[Student, float]) -> Student:
    """The weighted sum of some students."""
    models = [_in_log_odds(student.model, say, 0) for student, say in says]
    views = tuple(view for model in models for view in model.views)
    weights = tuple(table for model in models for table in model.weights)
    calibration = Calibration.of_log_odds(sum(model.calibration.as_log_odds()[1] for model in models))
    return Student(Model(views, POLAR, weights, calibration), np.sum([say * p.log_odds for p, say in says], axis=0))


def _in_log_odds(model: Model, slope: float, bias: float) -> Model:
    """A model whose decision and bias are `slope` times the log odds of this one of two classes, plus `bias`."""
    own_slope, own_bias = model.calibration.as_log_odds()
    weights = tuple(table.times(slope * own_slope) for table in model.weights)
    return replace(model, weights=weights, calibration=Calibration.of_log_odds(slope * own_bias + bias))
