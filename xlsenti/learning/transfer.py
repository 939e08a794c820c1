"""Improve self-trained scores with the labels of another domain or language, as far as the two agree."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from xlsenti.learning import tuning
from xlsenti.learning.self_training import (
    SelfTrained,
    calibrated,
    rule_scores,
    rule_signs,
    score_signs,
    spread_shares,
    train_student,
)
from xlsenti.models.classes import class_values
from xlsenti.models.fitting import Fitting, fit_logits
from xlsenti.models.matrix import FeatureMatrix, Scores
from xlsenti.models.views import EncoderView, WordView
from xlsenti.numeric.arrays import Floats, proportions
from xlsenti.numeric.calibration import estimate_shares, shift_to_share, two_class_probabilities, with_shares


class Trust(NamedTuple):
    """How much each kind of evidence counts in the polarity of the target's rows. The parts add up to 1."""

    rules: float
    target_text: float
    source_labels: float
    source_rules: float


class Source(NamedTuple):
    """The evidence that a labelled source gives about the target's rows."""

    scores: Scores
    """Their polarity and neutrality, by a model of the source's labels, on any scale."""
    skill: Floats
    """The standard deviations of that model's calibrated, out-of-fold scores in the source. Random labels give 0."""
    shares: Floats
    """The shares of negative, neutral and positive labels."""
    resemblance: float
    """From 0 to 1, how alike the rules' class shares are in the source and the target."""

    @classmethod
    def of(cls, matrix: FeatureMatrix, targets: Floats, classes: Sequence[str], seed: int) -> "Source":
        """Learn from the last rows of `matrix`, which have the one-hot `targets`. The target's rows come first."""
        signs, own = np.sign(class_values(classes)), len(matrix) - len(targets)
        padded = np.vstack([np.zeros((own, len(classes))), targets])
        logits = fit_logits(matrix, padded, Fitting(seed=seed, kinds=(WordView, EncoderView)))
        scores, is_of = logits @ polarity_and_neutrality(classes), np.equal.outer([-1, 0, 1], signs)
        by_rules = np.eye(3)[rule_signs(rule_scores(matrix)) + 1]
        distance = np.linalg.norm(np.sqrt(by_rules[:own].mean(axis=0)) - np.sqrt(by_rules[own:].mean(axis=0)))
        resemblance = float(np.exp(-((distance / tuning.SHARES_DISTANCE) ** 2)))
        in_target, in_source = np.split(scores.values, [own])
        return cls(Scores(scores.weights, in_target), in_source.std(axis=0), is_of @ targets.mean(axis=0), resemblance)


def transfer(
    own: SelfTrained, source: Source, source_rules: Scores | None = None, positive_share: float | None = None
) -> tuple[Scores, Trust]:
    """Add a source's evidence to the target's `own` scores.

    Each kind of evidence is calibrated against those scores, so that labels which say nothing about the target get no
    weight. It counts for more where those scores are in doubt or their student is weak, and where the source
    resembles the target. The class shares of such a source are believed too, unless `positive_share` is given.
    `source_rules` is the polarity that the source language's rules find in the target's translations.
    """
    polarity, neutrality = own.scores[0], own.scores[1]
    polar_targets, neutral_targets = _soft_labels(own.scores)
    student = calibrated(own.students[0], polar_targets)
    weakness = 1 - _relative_spread(student, polarity)
    doubt = min(tuning.DECISIVE_SPREAD / max(polarity.values.std(), 1e-9), 1) ** 2

    by_labels, agreement = _evidence(source.scores[0], polar_targets, student)
    belief = float(np.interp(source.resemblance * agreement, tuning.BELIEF_RANGE, (0, 1)))
    by_skill = source.scores.standardised() * (source.skill * belief * doubt * tuning.SOURCE_SKILL_WEIGHTS)
    weight = tuning.SOURCE_BY_RESEMBLANCE * source.resemblance + tuning.SOURCE_BY_WEAKNESS * weakness
    by_labels = by_labels * (doubt * agreement * weight) + by_skill[0]
    by_rules, agreement = _evidence(source_rules or polarity * 0, polar_targets, student)
    by_rules *= doubt * agreement * (tuning.SOURCE_RULES_WEIGHT + tuning.SOURCE_RULES_BY_WEAKNESS * weakness)
    parts = polarity * (1 - own.student_share), polarity * own.student_share, by_labels, by_rules
    combined = polarity + by_labels + by_rules
    combined *= _relative_spread(polarity, combined)

    if positive_share is None:
        own_share = estimate_shares(two_class_probabilities(polarity.values[:, 0]))[1]
        pull = belief * min(tuning.POLAR_SHARE_WEIGHT + tuning.POLAR_SHARE_BY_WEAKNESS * weakness, 1)
        positive_share = own_share + pull * (proportions(source.shares[::2])[1] - own_share)
    combined += shift_to_share(combined.values[:, 0], positive_share)

    neutral_share = float(np.mean(score_signs(own.scores) == 0))
    if source.shares[1]:
        neutral_student = calibrated(own.students[1], neutral_targets)
        by_labels, agreement = _evidence(source.scores[1], neutral_targets, neutral_student)
        weight = tuning.SOURCE_NEUTRAL_WEIGHT + tuning.SOURCE_NEUTRAL_BY_RESEMBLANCE * source.resemblance
        neutrality += by_labels * (doubt * agreement * weight) + by_skill[1]
        neutral_share += belief * (source.shares[1] - neutral_share)
    trust = Trust(*spread_shares(parts).tolist())
    return _with_neutral_share(Scores.hstack(combined, neutrality), neutral_share), trust


def polarity_and_neutrality(classes: Sequence[str]) -> Floats:
    """Make the matrix that converts the logits of `classes` to polarity and neutrality."""
    negative, neutral, positive = proportions(np.equal.outer([-1, 0, 1], np.sign(class_values(classes))).astype(float))
    return np.column_stack([positive - negative, (2 * neutral - positive - negative) * neutral.any()])


def refined(matrix: FeatureMatrix, scores: Scores, weight: float, seed: int, *, with_neutrality: bool = True) -> Scores:
    """Add students of the `scores` of `matrix` with some `weight`, keeping the share of neutral predictions."""
    polar_targets, neutral_targets = _soft_labels(scores)
    neutral_student = train_student(matrix, neutral_targets, seed) if with_neutrality else scores[1]
    students = Scores.hstack(train_student(matrix, polar_targets, seed), neutral_student)
    neutral_share = float(np.mean(score_signs(scores) == 0))
    return _with_neutral_share((scores + students * weight) * (1 / (1 + weight)), neutral_share)


def _soft_labels(scores: Scores) -> tuple[Floats, Floats]:
    """Make soft labels for negative against positive, and for polar against neutral."""
    polarity, neutrality = scores.values.T
    neutral = two_class_probabilities(tuning.NEUTRAL_SHARPNESS * (neutrality - np.abs(polarity)))
    polar = two_class_probabilities(polarity)
    return with_shares(polar, estimate_shares(polar)) * neutral[:, :1], neutral


def _evidence(score: Scores, targets: Floats, student: Scores) -> tuple[Scores, float]:
    """Calibrate a score against soft `targets`, and rate from 0 to 1 how well it predicts them beside a `student`."""
    standard = score.standardised()
    evidence = calibrated(standard, targets)
    evidence *= float(np.sum(evidence.values * standard.values) > 0)
    return evidence, _relative_spread(evidence, student)


def _relative_spread(score: Scores, other: Scores) -> float:
    return float(min(score.values.std() / max(other.values.std(), 1e-9), 1))


def _with_neutral_share(scores: Scores, share: float) -> Scores:
    """Shift the neutrality so that this share of the rows is neutral."""
    margins = scores.values[:, 1] - np.abs(scores.values[:, 0])
    descending = np.sort(margins)[::-1]
    count = round(share * len(margins))
    if np.sum(margins > 0) == count:
        return scores
    return scores + np.array([0, -descending[max(count - 1, 0) : count + 1].mean()])
