"""Self-training: learn from the rules' predictions for unlabelled text.

The learners describe a text by two scores, kept as the two columns of a `Scores`. Its polarity is the log odds of
positive against negative, for equal class shares. It is neutral if its neutrality is above the size of its polarity.

The rules anchor the training. They keep a weight in every soft label and in the final model, and each student is
calibrated against them afresh, so that it can neither move the boundary between the classes nor drift onto topic.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from xlsenti.errors import InputError
from xlsenti.learning import tuning
from xlsenti.models.classes import POLARITIES, class_values
from xlsenti.models.fitting import Fitting, fit_logits, with_portable
from xlsenti.models.matrix import FeatureMatrix, Scores
from xlsenti.models.model import Model, Thresholds
from xlsenti.models.views import RULES_PRIOR, EncoderView, RuleView, View, WordView
from xlsenti.numeric.arrays import Floats
from xlsenti.numeric.calibration import (
    Calibration,
    balanced,
    calibrate,
    estimate_shares,
    shift_to_share,
    softmax,
    two_class_probabilities,
    with_shares,
)

_SECOND_LESS_FIRST = np.array([[-1.0], [1.0]])


class SelfTrained(NamedTuple):
    """The polarity and neutrality of some texts."""

    scores: Scores
    """Those of the ensemble of the rules and the students."""
    students: Scores
    """The log odds of the two students alone."""
    student_share: float
    """The students' part in the ensemble's polarity, from 0 to 1."""


def rule_scores(matrix: FeatureMatrix) -> Scores:
    """Express the rules as three columns: polarity, 1 for a neutral text, and the size of a neutral text's polarity."""
    polarity = matrix.prior[:, None] * [tuning.RULES_LOG_ODDS / RULES_PRIOR, 0, 0]
    is_neutral = np.eye(matrix.signals.shape[1], 2) @ [[0, 1, 0], [0, 0, tuning.RULES_LOG_ODDS]]
    return Scores.of(matrix, np.zeros((0, 3)), polarity, is_neutral).on(matrix)


def unadapted(rules: Scores) -> Scores:
    """Convert `rule_scores` to a polarity and a neutrality that give each text the rules' own class."""
    return rules @ np.array([[1, 0], [0, tuning.RULES_NEUTRALITY], [0, 1]])


def rule_signs(rules: Scores) -> NDArray[np.intp]:
    """Convert `rule_scores` to each row's class: -1, 0 or 1."""
    polarity, is_neutral, _ = rules.values.T
    return np.asarray(np.sign(polarity) * (is_neutral < 0.5), np.intp)


def score_signs(scores: Scores) -> NDArray[np.intp]:
    """Convert polarity and neutrality to each row's class: -1, 0 or 1."""
    polarity, neutrality = scores.values.T
    return np.where(neutrality > np.abs(polarity), 0, np.where(polarity < 0, -1, 1))


def reliability(matrix: FeatureMatrix) -> float:
    """Rate the lexicon from 0 to 1, by how much more often two of its terms in one text agree than disagree."""
    by_rules = matrix.only(RuleView)
    for block in by_rules.blocks:
        signs = block.parts @ np.sign(by_rules.prior)
        # The square of a text's sum, less its terms' own squares, leaves the products of its pairs of terms.
        total, size, squares = block.values @ signs, block.values @ signs**2, block.values**2 @ signs**2
        scale, texts = 1 / np.maximum(size, 1) ** 2, tuning.TYPICAL_AGREEMENT_TEXTS
        agreement = (scale @ (total**2 - squares) + tuning.TYPICAL_AGREEMENT * texts) / (
            scale @ (size**2 - squares) + texts
        )
        if total.any():
            return float(np.interp(agreement, (tuning.UNRELIABLE_AGREEMENT, tuning.RELIABLE_AGREEMENT), (0, 1)))
    return 0.0


@dataclass(frozen=True)
class SelfTraining:
    """Trains students on the predictions of an anchor, and combines them with it.

    Parameters
    ----------
    matrix : FeatureMatrix
        The unlabelled texts.
    anchor : Scores
        The rules' predictions for them, in the form of `rule_scores`.
    reliability : float
        How far the anchor is trusted, from 0 to 1.
    positive_share : float, optional
        The share of positive texts among the positive and negative ones, if it is known.
    seed : int
        The seed for splitting the rows into folds.
    """

    matrix: FeatureMatrix
    anchor: Scores
    reliability: float
    positive_share: float | None = None
    seed: int = 0

    def __post_init__(self) -> None:
        if self.positive_share is not None and not 0 < self.positive_share < 1:
            raise InputError(f"the positive share must be between 0 and 1, not {self.positive_share}")

    def polarity(self) -> tuple[Scores, Scores, float]:
        """Learn the polarity. Return the ensemble's, the student's alone, and the student's part in the ensemble."""
        student, trust, weight = self._polarity_student(), self._trust, self._student_weight
        # The rules are sound if they are reliable and find a word in most texts.
        soundness = self.reliability * np.interp(np.mean(self.anchor.values[:, 0] != 0), tuning.COVERAGE_RANGE, (0, 1))
        if soundness < tuning.SECOND_ROUND_SOUNDNESS:
            student = self._polarity_student(student)
        gain = tuning.STUDENT_GAIN * (1 - soundness) + self._has_encoder * tuning.ENCODER_GAIN
        tie, weight = tuning.TIE_LOG_ODDS * soundness**2, weight + gain * trust * weight**3
        parts = (self.anchor[0] + tie) * trust, student * weight
        polarity = (parts[0] + parts[1]) * (1 / (1 + tuning.STUDENT_OVERLAP * weight * trust))
        return polarity + self._shift(polarity.values[:, 0]), student, float(spread_shares(parts)[1])

    def run(self) -> SelfTrained:
        """Learn the polarity, and then the neutrality."""
        polarity, student, share = self.polarity()
        by_rules = (
            self.anchor @ np.array([[0], [tuning.NEUTRAL_BY_RULES], [tuning.NEUTRAL_BY_LEANING]]) + tuning.NEUTRAL_BIAS
        )
        neutral_student = student * 0
        for _ in range(tuning.NEUTRAL_ROUNDS):
            odds = by_rules.values + tuning.NEUTRAL_FEEDBACK * neutral_student.values - np.abs(polarity.values)
            targets = two_class_probabilities(tuning.NEUTRAL_SHARPNESS * odds[:, 0])
            neutral_student = train_student(self.matrix, targets, self.seed)
        examples = max(self.anchor.values[:, 1].sum(), 0)
        weight = self._student_weight * self._trust * examples / (examples + tuning.NEUTRAL_HALF_WEIGHT_ROWS)
        neutrality = by_rules + neutral_student * (tuning.NEUTRAL_BY_STUDENT * weight)
        deference = np.interp(self.anchor.values[:, 1].mean(), tuning.MOSTLY_NEUTRAL, (0, 1))
        by_rules_alone = unadapted(self.anchor)[1] + (self.anchor[1] * 2 + -1) * tuning.MOSTLY_NEUTRAL_WEIGHT
        neutrality = neutrality * (1 - deference) + by_rules_alone * deference
        return SelfTrained(Scores.hstack(polarity, neutrality), Scores.hstack(student, neutral_student), share)

    def _polarity_student(self, previous: Scores | None = None) -> Scores:
        """Train words and encoder vectors apart, each from the other, as in one fit the words drown the vectors."""
        words = self._student(WordView, previous)
        if not self._has_encoder:
            return words
        vectors = self._student(EncoderView, words)
        return self._student(WordView, words + vectors) * (1 - tuning.ENCODER_SHARE) + vectors * tuning.ENCODER_SHARE

    def _student(self, kind: type[View], previous: Scores | None) -> Scores:
        targets, weight = self._anchor_targets, self._student_weight
        if previous is not None:
            odds = (self.anchor.values[:, 0] + weight * previous.values[:, 0]) / (1 + tuning.STUDENT_OVERLAP * weight)
            targets = self._soft_labels(odds)
        return calibrated(train_student(self.matrix, targets, self.seed, kind), self._anchor_targets)

    @property
    def _trust(self) -> float:
        return max(self.reliability, tuning.MIN_RELIABILITY)

    @property
    def _has_encoder(self) -> bool:
        return bool(self.matrix.only(EncoderView).views)

    @cached_property
    def _student_weight(self) -> float:
        smaller_class, half = float(self._anchor_targets.sum(axis=0).min()), tuning.STUDENT_HALF_WEIGHT_ROWS
        return 1 - self._trust * half / (smaller_class + half)

    @cached_property
    def _shares(self) -> Floats:
        if self.positive_share is None:
            return estimate_shares(two_class_probabilities(self.anchor.values[:, 0]))
        return np.array([1 - self.positive_share, self.positive_share])

    @cached_property
    def _anchor_targets(self) -> Floats:
        return self._soft_labels(self.anchor.values[:, 0])

    def _soft_labels(self, odds: Floats) -> Floats:
        """Convert log odds to soft labels. A text of which nothing is known gets no label."""
        probabilities = with_shares(two_class_probabilities(odds + self._shift(odds)), self._shares)
        return np.asarray(probabilities * (odds != 0)[:, None])

    def _shift(self, odds: Floats) -> float:
        return 0.0 if self.positive_share is None else shift_to_share(odds, self.positive_share)


def train_student(matrix: FeatureMatrix, targets: Floats, seed: int, kind: type[View] = WordView) -> Scores:
    """Fit the log odds of the second of two classes to soft `targets`, from the features of one `kind` of view."""
    fitting = Fitting(tuning.STUDENT_PENALTY, tuning.STUDENT_RATIO_SHARE, hinge=False, seed=seed, kinds=(kind,))
    return fit_logits(matrix, targets, fitting, tested=np.ones(len(matrix), bool)) @ _SECOND_LESS_FIRST


def calibrated(score: Scores, targets: Floats) -> Scores:
    """Scale and shift one column of scores to the log odds of the second class of `targets`, for equal class shares."""
    slopes, bias = calibrate(score.values, balanced(targets), Calibration.plain(2))
    return (score @ slopes + bias) @ _SECOND_LESS_FIRST


def spread_shares(parts: Sequence[Scores]) -> Floats:
    """Share out 1 among the `parts` of a sum of scores, in proportion to their standard deviations."""
    spreads = np.array([part.values.std() for part in parts])
    return np.asarray(spreads / max(spreads.sum(), 1e-12))


def class_logits(classes: Sequence[str]) -> Floats:
    """Make the matrix that converts polarity and neutrality to the logits of `classes`."""
    values = class_values(classes)
    return np.array([(np.sign(values) + values) / 4, (values == 0) / 2])


def unsupervised_model(matrix: FeatureMatrix, scores: Scores, seed: int) -> Model:
    """Make a model of three classes that decides by `scores`, with probabilities for the class shares of `matrix`."""
    logits = scores @ class_logits(POLARITIES)
    neutral = (np.sum(score_signs(scores) == 0) + 1) / (len(matrix) + 3)
    negative, positive = (1 - neutral) * estimate_shares(two_class_probabilities(scores.values[:, 0]))
    offsets = np.log([negative, neutral, positive])
    model = replace(Model.of(matrix, POLARITIES, logits + offsets), thresholds=Thresholds(offsets, offsets))
    return with_portable(model, matrix, softmax(2 * logits.values), seed)


def class_shares(predictions: NDArray[np.object_]) -> dict[str, float]:
    """Count the share of `predictions` that each of the three classes has."""
    return {name: float(np.mean(predictions == name)) for name in POLARITIES}
