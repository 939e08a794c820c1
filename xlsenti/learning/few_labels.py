"""Label a whole file from the rules and a few labels."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.special import expit

from xlsenti.learning.adaptation import self_train
from xlsenti.learning.inputs import MIN_UNLABELLED_ROWS
from xlsenti.learning.self_training import opinions_of
from xlsenti.learning.task import Answers, Task, answer
from xlsenti.models import POLAR, EncoderView, FeatureMatrix, Fitting, RuleView, WordView, class_values, fit_model
from xlsenti.numeric.arrays import Floats, Rows, Singles, inverse, proportions
from xlsenti.numeric.calibration import log_odds, shares_of
from xlsenti.numeric.linear import LOG_ODDS_AT_MARGIN, Features, fit_svms
from xlsenti.rules.classifier import Rules
from xlsenti.verdicts import NEUTRAL


class Freedom(NamedTuple):
    """The prior variances of what the labels may change. The margin is 1."""

    words: float
    signals: float
    cut: float


def amendment(
    design: FeatureMatrix, signals: Floats, start: Floats, rows: Rows, sides: Floats, freedom: Freedom
) -> Floats:
    """What to add to every row's `start`, so that the labelled `rows` move towards their `sides`, -1 or 1.

    This is propagation over the complete graph of the rows, in one step: each label's error spreads to the rows that
    share its words or `signals`. The two sides weigh the same, so the labels' class shares say nothing of the rest.
    The words are centred, so that labels of one side move their like and not the whole file.
    """
    labelled, is_above = design.take(rows), sides[rows, None] > 0
    above, below = (
        (side * (len(rows) + 2) / 2 / (side.sum() + 1)).astype(np.float32) for side in (is_above, ~is_above)
    )
    dense = np.column_stack([signals, np.ones(len(design))])
    sizes = np.append(
        freedom.words * design.rarity * (design.prior == 0), [freedom.signals] * signals.shape[1] + [freedom.cut]
    )
    mean = design.sums(np.full((len(design), 1), 1 / len(design), np.float32))
    mean = np.vstack([mean, np.zeros((dense.shape[1], 1), np.float32)])
    features, offset = _centred(labelled.features(dense[rows]), mean), start[rows, None].astype(np.float32)
    weights = fit_svms(features, sizes[:, None].astype(np.float32), above, below, offset, 1)
    return _centred(design.features(dense), mean).dot(weights)[:, 0].astype(float)


def _centred(features: Features, mean: Singles) -> Features:
    return features._replace(
        dot=lambda weights: features.dot(weights) - mean.T @ weights,
        sums=lambda weights: features.sums(weights) - mean * weights.sum(),
    )


_SCALE = 0.2
"""From the log odds of the rules to a score that labels can still move."""
_TITLE, _TITLE_SIGNAL = 0.5, 1.5
"""A title is read with its text, and counts again by the first. The second is its size as a signal for the labels."""
_BY_SAMPLE = Freedom(words=0.6, signals=0.015, cut=0.03)
_BY_SOURCE = Freedom(words=0.3, signals=0.015, cut=0.03)
_BY_CORRECTIONS = Freedom(words=0.3, signals=0.0, cut=0.0)
_SOURCE_WEIGHT = 0.35
"""How much of the change that another domain's labels ask for is made."""
_POLAR_AGREEMENT, _NEUTRAL_AGREEMENT = 0.6, 0.4
"""A fair sample of labels agrees with the rules at least so often, on each question."""
_COVERAGE = 0.7
"""A lexicon is thin if it finds an opinion in a smaller share of the rows."""
_LABELS_FOR_HALF_SAY = 5
"""Of the smaller class."""
_TOO_MANY_TO_PICK = 100
"""Of the smaller class."""
_MISS_RATE = 0.12
"""The rules miss about this share of a class."""
_COPIES_PER_LABEL = 6
"""A label weighs as much as so many copies of its text."""


def label_automatically(task: Task, design: FeatureMatrix, rules: Rules, seed: int) -> Answers:
    """`design` holds the task's rows in the default views, and then perhaps in an encoder's."""
    questions, polarities = _Questions(task, design, rules, seed), task.polarities
    polarity = questions.polarity()
    probabilities = expit(LOG_ODDS_AT_MARGIN * np.outer(polarity, polarities))
    if 0 in polarities:
        neutral = expit(LOG_ODDS_AT_MARGIN * questions.neutrality())[:, None]
        probabilities = np.where(polarities == 0, neutral, probabilities * (1 - neutral))
    # A class has a twin where two ratings share its polarity.
    if (has_twin := np.bincount(polarities + 1)[polarities + 1] > 1).any():
        sides = np.where(np.abs(class_values(task.classes)) == 1, 1, -1)
        probabilities[:, has_twin] *= expit(
            LOG_ODDS_AT_MARGIN * np.outer(questions.strength(polarity), sides[has_twin])
        )
    probabilities = proportions(probabilities + 1e-12) * _is_linked(design)[:, None]
    unlabelled = _with_copies(probabilities, task)[task.unlabelled]
    return answer(unlabelled, task.classes, task.priors, "lb", hierarchical=True)


class _Questions:
    """Each answer is a score for every row, with a margin of 1. Only the unlabelled rows' are to be trusted.

    `sides` are the labels' answers to a question: -1 or 1 for each row, and 0 where its label gives none.
    """

    def __init__(self, task: Task, design: FeatureMatrix, rules: Rules, seed: int) -> None:
        self._task, self._design, self._rules, self._seed = task, design, rules, seed
        self._is_labelled = task.labels.any(axis=1)
        self._values = task.labels @ class_values(task.classes)
        """Of each row's label, from -1 to 1; and 0 without one."""
        self._title = np.array([verdict.score or 0.0 for verdict in rules.judge(task.titles)])
        [by_rules], words = design.only(RuleView).blocks, design.only(WordView, EncoderView)
        self._has_opinion = ~np.asarray(by_rules.silent, bool)
        own_rows, foreign_rows = np.split(np.arange(len(design)), [task.own])
        own, foreign = (opinions_of(RuleView(rules), by_rules.take(rows)) for rows in (own_rows, foreign_rows))
        self._words = words.take(own_rows) if task.has_source else words
        adapted = own.log_odds
        if np.count_nonzero(adapted) >= MIN_UNLABELLED_ROWS:
            adapted = self_train(self._words, own, seed=seed).log_odds
        self._by_rules = _SCALE * np.append(own.log_odds, foreign.log_odds)
        self._leaning = _SCALE * np.append(adapted, foreign.log_odds)
        """As `_by_rules`, but with the rules adapted to the target's rows."""

    def polarity(self) -> Floats:
        """Above 0 for positive."""
        sides, own = np.sign(self._values), slice(self._task.own)
        start, signals = (
            self._leaning + _TITLE * self._title,
            np.column_stack([self._leaning, _TITLE_SIGNAL * self._title]),
        )
        are_picked = _are_picked(sides[own], (np.sign(self._by_rules) * self._has_opinion)[own], _POLAR_AGREEMENT)
        score = self._amended(start, signals, sides, are_picked=are_picked)
        if are_picked:
            score += self._confidence_in_rules(sides[own], start[own])
        sample = sides * (np.arange(len(sides)) >= self._task.own) if are_picked else sides
        thinness, fewer = 1 - self._has_opinion[own].mean() / _COVERAGE, _fewer(sample)
        if thinness > 0 and fewer and self._task.own >= MIN_UNLABELLED_ROWS:
            say = thinness * fewer / (fewer + _LABELS_FOR_HALF_SAY)
            score[own] += say * (self._taught_by_labels(sample) - score[own])
        return score

    def neutrality(self) -> Floats:
        """Above 0 for neutral."""
        is_neutral = np.array([verdict.prediction == NEUTRAL for verdict in self._rules.judge(self._task.texts)])
        clarity, sides = np.abs(self._leaning), np.where(self._values == 0, 1.0, -1.0) * self._is_labelled
        signals = _standardised(np.minimum(clarity, 1.2), is_neutral, np.abs(self._by_rules), self._lengths())
        own = slice(self._task.own)
        are_picked = _are_picked(sides[own], np.where(is_neutral, 1.0, -1.0)[own], _NEUTRAL_AGREEMENT)
        # Before any label, a row is neutral where the rules say so, unless its words lean clearly.
        start = 0.8 * is_neutral - 0.4 * clarity - 0.2
        return self._amended(start, signals, sides, are_picked=are_picked)

    def strength(self, polarity: Floats) -> Floats:
        """Above 0 for 1 or 5 stars, and below for 2 or 4."""
        sign = np.sign(np.where(self._is_labelled, self._values, polarity))
        signals = _standardised(sign * self._leaning, sign * self._by_rules, sign * self._title, self._lengths())
        sides = np.where(np.abs(self._values) == 1, 1.0, -1.0) * (self._values != 0)
        # Before any label, a row that leans further than most is a little likelier to be strong.
        return self._amended(0.15 * signals[:, 0], signals, sides)

    def _amended(self, score: Floats, signals: Floats, sides: Floats, *, are_picked: bool = False) -> Floats:
        """By the sources' labels and then by the target's, which so have the last word."""
        labelled = np.flatnonzero(sides)
        own, foreign = np.split(labelled, [np.searchsorted(labelled, self._task.own)])
        if _fewer(sides[foreign]):
            score = score + _SOURCE_WEIGHT * amendment(self._design, signals, score, foreign, sides, _BY_SOURCE)
        if len(own):
            freedom = _BY_CORRECTIONS if are_picked or not _fewer(sides[own]) else _BY_SAMPLE
            score = score + amendment(self._design, signals, score, own, sides, freedom)
        return score

    def _confidence_in_rules(self, sides: Floats, start: Floats) -> Floats:
        """A mistake that was corrected is one fewer among the other rows, so there the rules are surer."""
        expected, confidence = np.where(self._by_rules < 0, -1, 1), np.zeros(len(self._by_rules))
        for side, share in zip((-1, 1), shares_of(LOG_ODDS_AT_MARGIN * start), strict=True):
            corrected = np.sum((sides == side) & (expected[: len(sides)] != side))
            remaining = max(1 - corrected / (_MISS_RATE * share * len(sides)), 0.05)
            confidence[expected != side] = side * np.log(remaining) / LOG_ODDS_AT_MARGIN
        return confidence

    def _taught_by_labels(self, sides: Floats) -> Floats:
        """A second opinion of the target's rows: self-training that starts from the labels, for a thin lexicon."""
        fit = fit_model(self._design, np.equal.outer(sides, (-1, 1)).astype(float), POLAR, Fitting(folds=0))
        odds, own = log_odds(fit.probabilities)[: self._task.own], sides[: self._task.own]
        anchor = np.where(own, own, odds / max(2 * odds[own == 0].std(), 0.2))
        targets = expit(LOG_ODDS_AT_MARGIN * np.outer(anchor, (-1, 1)))
        taught = fit_model(self._words, targets, POLAR, Fitting(penalty=3, hinge=False, seed=self._seed))
        return (odds / 2 + log_odds(taught.probabilities)) / LOG_ODDS_AT_MARGIN

    def _lengths(self) -> Floats:
        return np.log1p([len(text.split()) for text in self._task.texts])


def _are_picked(sides: Floats, expected: Floats, agreement: float) -> bool:
    """Whether the labels are corrections, not a sample from which to learn where the cut is and what to trust.

    They are if they have one side only, or agree less than `agreement` with the sides that the rules `expected`.
    """
    if not 0 < (fewer := _fewer(sides)) < _TOO_MANY_TO_PICK:
        return not fewer
    return bool(np.mean([np.mean(expected[sides == side] != -side) for side in (-1, 1)]) < agreement)


def _fewer(sides: Floats) -> int:
    """The number of labels on the side that has fewer."""
    return int(min(np.sum(sides < 0), np.sum(sides > 0)))


def _standardised(*signals: NDArray[np.generic]) -> Floats:
    columns = np.column_stack(signals).astype(float)
    return np.asarray((columns - columns.mean(axis=0)) * inverse(columns.std(axis=0).round(6)))


def _with_copies(probabilities: Floats, task: Task) -> Floats:
    """A label counts for the copies of its text too, but one stray label cannot turn a text that is everywhere."""
    numbers: dict[str, int] = {}
    text = np.array([numbers.setdefault(text, len(numbers)) for text in task.texts])
    votes = np.column_stack([np.bincount(text, column) for column in task.labels.T])
    return proportions(probabilities * np.bincount(text)[text, None] + _COPIES_PER_LABEL * votes[text])


def _is_linked(design: FeatureMatrix) -> NDArray[np.bool_]:
    """Which rows have a word that another row has too, one that the rules know, or a vector."""
    words, *others = (block.values != 0 for block in design.blocks)
    return np.asarray((words @ (words.sum(axis=0) > 1)) | (sum(found.sum(axis=1) for found in others) > 0))
