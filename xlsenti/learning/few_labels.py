"""Label a whole corpus from a few labels: adapt the rules to it, add what a source teaches, and then the labels."""

import numpy as np
from numpy.typing import NDArray

from xlsenti.learning import tuning
from xlsenti.learning.inputs import MIN_UNLABELLED_ROWS
from xlsenti.learning.self_training import (
    SelfTrained,
    SelfTraining,
    class_logits,
    reliability,
    rule_scores,
    rule_signs,
    unadapted,
)
from xlsenti.learning.stacking import fit_to_labels, label_weights, polar_prior, with_thresholds
from xlsenti.learning.task import Answers, Task, answer
from xlsenti.learning.transfer import Source, polarity_and_neutrality, refined, transfer
from xlsenti.models import FeatureMatrix, Model, Scores, class_values
from xlsenti.models.classes import STARS
from xlsenti.models.fitting import fit_regression, with_portable
from xlsenti.models.model import Thresholds
from xlsenti.numeric.arrays import Floats, proportions
from xlsenti.numeric.calibration import estimate_shares, softmax
from xlsenti.rules.classifier import Rules
from xlsenti.verdicts import DECIMALS


class FewLabels:
    """The default method of `propagate`. What does not depend on the target's labels is learned once, here.

    Parameters
    ----------
    task : Task
        The rows of the target and of any source.
    matrix : FeatureMatrix
        Their features.
    rules : Rules
        The rules to start from, whose lexicon may be empty.
    seed : int
        The seed for splitting the rows into folds.
    """

    def __init__(self, task: Task, matrix: FeatureMatrix, rules: Rules, seed: int) -> None:
        self._own, self._seed, self._is_linked = matrix.take(np.arange(task.own)), seed, _is_linked(matrix)[: task.own]
        adapted = _adapted(self._own, seed)
        self._hints = [adapted.students]
        if any(titles := task.titles[: task.own]):
            # A title is read with its text, and counts once more here. The saved model has only the words to go by.
            title = fit_regression(self._own, np.nan_to_num(rules.judge(titles).scores)[:, None], tuning.TITLE_PENALTY)
            adapted = adapted._replace(scores=adapted.scores + title @ np.array([[tuning.TITLE_WEIGHT, 0]]))
            self._hints.append(title)
        self._matrix, self._initial = self._own, adapted.scores
        has_rules = bool(adapted.scores.values[:, 0].any())
        if task.has_source and has_rules:
            self._initial = transfer(adapted, Source.of(matrix, task.labels[task.own :], task.classes, seed))[0]
        if task.has_source and (task.classes[0] in STARS or not has_rules):
            # Only labels can tell these classes apart, so the source's rows count as labelled rows too.
            values = np.vstack([self._initial.values, self._initial.on(matrix).values[task.own :]])
            self._matrix, self._initial, self._hints = matrix, Scores(self._initial.weights, values), []
        self._by_rules = rule_signs(rule_scores(self._matrix))

    def fit(self, task: Task) -> tuple[Answers, Model]:
        """Answer the unlabelled rows of `task`, which may have lost some labels since, and make a model."""
        own, classes, seed, targets = self._own, task.classes, self._seed, task.labels[: len(self._matrix)]
        logits, intercepts = self._initial @ class_logits(classes), Thresholds(*np.zeros((2, len(classes))))
        weights = label_weights(targets, classes, self._by_rules if self._by_rules.any() else None)
        if targets.any():
            logits, intercepts = fit_to_labels(
                self._matrix, targets, classes, weights, self._initial, seed, *self._hints
            )
        prior = intercepts.binary
        logits = Scores(logits.weights, logits.values[: task.own]) + -prior
        thinness = 1 - np.mean(self._by_rules[: task.own] != 0) / tuning.THIN_COVERAGE
        weight = tuning.LABELS_STUDENT_WEIGHT + max(thinness, 0) * tuning.THIN_STUDENT_WEIGHT
        if weight and weights.any() and task.own >= MIN_UNLABELLED_ROWS:
            before = logits @ polarity_and_neutrality(classes)
            change = refined(own, before, weight, seed, with_neutrality=False)[0] + before[0] * -1
            logits += change @ np.sign(class_values(classes))[None] * 0.5

        # The labels need not be a sample of the corpus, so its ratio of positive to negative is estimated afresh.
        sides = softmax(logits.values) @ np.equal.outer(np.sign(class_values(classes)), (-1, 1))
        prior = polar_prior(estimate_shares(proportions(sides)), classes) if sides.any(axis=0).all() else prior
        logits += prior
        row_weights = np.full(task.own, weights.sum() / task.own)
        intercepts = Thresholds(intercepts.usual - intercepts.binary + prior, prior)
        model = with_thresholds(Model.of(own, classes, logits), logits.values, row_weights, intercepts)
        model = with_portable(model, own, softmax(2 * model.margins(logits.values)), seed)
        return _answers(task, model, logits.values, self._is_linked), model


def _adapted(matrix: FeatureMatrix, seed: int) -> SelfTrained:
    """Self-train from the rules, if they find enough."""
    anchor = rule_scores(matrix)
    if np.count_nonzero(anchor.values[:, 0]) >= MIN_UNLABELLED_ROWS:
        return SelfTraining(matrix, anchor, reliability(matrix), seed=seed).run()
    return SelfTrained(unadapted(anchor) * anchor.values[:, 0].any(), unadapted(anchor) * 0, 0)


def _answers(task: Task, model: Model, logits: Floats, is_linked: NDArray[np.bool_]) -> Answers:
    probabilities, leanings = (
        (_with_copies(softmax(found), task) * is_linked[:, None])[task.unlabelled]
        for found in (logits, model.margins(logits))
    )
    polarity_first = task.priors is not None or task.classes[0] in STARS
    answers = answer(leanings, task.classes, task.priors, "lb", hierarchical=polarity_first)
    if task.priors is not None:
        return answers
    return answers._replace(scores=np.round(probabilities @ class_values(task.classes), DECIMALS) + 0.0)


def _with_copies(probabilities: Floats, task: Task) -> Floats:
    """Let a label count for the copies of its text too, though one stray label cannot turn a very common text."""
    numbers: dict[str, int] = {}
    text = np.array([numbers.setdefault(text, len(numbers)) for text in task.texts])
    votes, own = np.column_stack([np.bincount(text, column) for column in task.labels.T]), text[: task.own]
    return proportions(probabilities * np.bincount(text)[own, None] + tuning.COPIES_PER_LABEL * votes[own])


def _is_linked(matrix: FeatureMatrix) -> NDArray[np.bool_]:
    """Tell which rows have a word that another row has too, a word that the rules know, or an encoder's vector."""
    words, *others = (block.values != 0 for block in matrix.blocks)
    return np.asarray((words @ (words.sum(axis=0) > 1)) | (sum(found.sum(axis=1) for found in others) > 0))
