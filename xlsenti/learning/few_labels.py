"""Label a whole corpus from a few labels: adapt the rules to it, add what a source teaches, and then the labels."""


import numpy as np
from numpy.typing import NDArray

from xlsenti.learning import tuning
from xlsenti.learning.inputs import MIN_UNLABELLED_ROWS
from xlsenti.learning.self_training import SelfTrained, SelfTraining, class_logits, reliability, rule_scores, rule_signs
from xlsenti.learning.stacking import fit_to_labels, label_weights, polar_prior, with_thresholds
from xlsenti.learning.task import Answers, Task, answer
from xlsenti.learning.transfer import Source, polarity_and_neutrality, refined, transfer
from xlsenti.models import FeatureMatrix, Model, Scores, class_values
from xlsenti.models.classes import STARS
from xlsenti.models.fitting import with_portable
from xlsenti.numeric.arrays import Floats, proportions
from xlsenti.numeric.calibration import estimate_shares, softmax
from xlsenti.rules.classifier import Rules
from xlsenti.verdicts import DECIMALS


def label_from_rules(task: Task, matrix: FeatureMatrix, rules: Rules, seed: int) -> tuple[Answers, Model]:
    """Answer the unlabelled rows of `task`, whose features are `matrix`, and make a model for further texts."""
    own, classes = matrix.take(np.arange(task.own)), task.classes
    adapted = _adapted(own, task.titles[: task.own], rules, seed)
    scores, targets, hints = adapted.scores, task.labels, [adapted.students]
    has_rules = bool(scores.values[:, 0].any())
    if task.has_source and has_rules:
        scores = transfer(adapted, Source.of(matrix, targets[task.own :], classes))[0]
    if task.has_source and (classes[0] in STARS or not has_rules):
        # Only labels tell a strong rating from a mild one, so here the source's rows count as labelled rows too.
        scores, hints = Scores(scores.weights, np.vstack([scores.values, scores.on(matrix).values[task.own :]])), []
    else:
        matrix, targets = own, targets[: task.own]

    by_rules = rule_signs(rule_scores(matrix))
    logits, prior = scores @ class_logits(classes), np.zeros(len(classes))
    weights = label_weights(targets, classes, by_rules)
    if targets.any():
        logits, prior = fit_to_labels(matrix, targets, classes, weights, scores, seed, *hints)
    logits = Scores(logits.weights, logits.values[: task.own]) + -prior
    thinness = 1 - np.mean(by_rules[: task.own] != 0) / tuning.THIN_COVERAGE
    if thinness > 0 and weights.any() and task.own >= MIN_UNLABELLED_ROWS:
        before = logits @ polarity_and_neutrality(classes)
        logits += (refined(own, before, thinness * tuning.THIN_STUDENT_WEIGHT, seed) + before * -1) @ class_logits(
            classes
        )

    # The labels need not be a sample of the corpus, so its ratio of positive to negative is estimated afresh.
    sides = softmax(logits.values) @ np.equal.outer(np.sign(class_values(classes)), (-1, 1))
    prior = polar_prior(estimate_shares(proportions(sides)), classes) if sides.any(axis=0).all() else prior
    logits += prior
    model = Model.of(own, classes, logits)
    model = with_thresholds(model, logits.values, np.full(task.own, weights.sum() / task.own), prior)
    model = with_portable(model, own, softmax(2 * model.margins(logits.values)), seed)
    return _answers(task, model, logits.values, _is_linked(matrix)[: task.own]), model


def _adapted(matrix: FeatureMatrix, titles: list[str], rules: Rules, seed: int) -> SelfTrained:
    """Self-train from the rules if they find enough, and let each title count once more."""
    anchor = rule_scores(matrix)
    if np.count_nonzero(anchor.values[:, 0]) >= MIN_UNLABELLED_ROWS:
        adapted = SelfTraining(matrix, anchor, reliability(matrix), seed=seed).run()
    else:
        adapted = SelfTrained(anchor * [1, tuning.RULES_NEUTRALITY * anchor.values[:, 0].any()], anchor * 0, 0)
    if not any(titles):
        return adapted
    by_title = np.outer(np.nan_to_num(rules.judge(titles).scores), [tuning.TITLE_WEIGHT, 0])
    return adapted._replace(scores=adapted.scores + Scores.of(matrix, by_title))


def _answers(task: Task, model: Model, logits: Floats, is_linked: NDArray[np.bool_]) -> Answers:
    probabilities, leanings = (
        (_with_copies(softmax(found), task) * is_linked[:, None])[task.unlabelled]
        for found in (logits, model.margins(logits))
    )
    answers = answer(leanings, task.classes, task.priors, "lb", hierarchical=task.priors is not None)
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
