"""Give every row a class, from a few labels or from another domain's."""

import logging
from dataclasses import replace
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from xlsenti.corpus import Documents
from xlsenti.graph.methods import Settings, label_by_graph
from xlsenti.learning.few_labels import FewLabels
from xlsenti.learning.supervised import refuse_encoder
from xlsenti.learning.task import Answers, Task, usable_rows
from xlsenti.models import (
    EncoderView,
    FeatureMatrix,
    Fitting,
    Model,
    RuleView,
    View,
    WordView,
    class_values,
    read_features,
)
from xlsenti.models.classes import STARS
from xlsenti.models.fitting import fit_logits, with_portable
from xlsenti.models.folds import assign_folds, duplicate_groups
from xlsenti.neural import EncoderLike
from xlsenti.rules.classifier import Rules
from xlsenti.verdicts import NEUTRAL, Verdicts

log = logging.getLogger(__name__)


class Labelling:
    """Label the rest of a partly labelled corpus.

    Parameters
    ----------
    rules : Rules
        The rules of the texts' language, from `initial_rules`. Their lexicon may be empty.
    target : Documents
        The corpus. A row whose label is None is unlabelled.
    source : Documents, optional
        Labelled texts from another domain, in the same language.
    settings : Settings, optional
        The method and its parameters.
    encoder : bool or str, optional
        True, or a model's name, to add the features of a multilingual sentence encoder.
    """

    def __init__(
        self,
        rules: Rules,
        target: Documents,
        source: Documents | None = None,
        settings: Settings | None = None,
        encoder: EncoderLike = None,
    ) -> None:
        self._rules, self._target, self._settings = rules, target, (settings := settings or Settings())
        self._task = Task.of(
            target,
            source or Documents([]),
            settings.binary,
            settings.priors,
            rules if settings.method == "auto" else None,
        )
        self._rows = np.array(usable_rows(target, settings.binary), np.intp)
        refuse_encoder(encoder, self._settings.method)
        self._views: list[View] = [WordView(rules.language), RuleView(rules), *EncoderView.of(rules.language, encoder)]

    @property
    def classes(self) -> tuple[str, ...]:
        return self._task.classes

    def verdicts(self) -> Verdicts:
        """Classify each row of the target. A given label is kept; an empty text without one has no class."""
        answers, verdicts = self._result[0], self._empty_verdicts()
        predictions = self._predictions(answers)
        if not answers.reached.all():
            note = "nothing links %d of the rows to a label; such a row is scored 0 and called %s"
            log.warning(note, np.sum(~answers.reached), predictions[~answers.reached][0])
        given = {row: label for row, label in enumerate(self._target.labels) if label}
        verdicts.predictions[list(given)], verdicts.scores[list(given)] = (
            list(given.values()),
            class_values(given.values()),
        )
        rows = self._rows[self._task.unlabelled]
        verdicts.predictions[rows], verdicts.scores[rows] = predictions, answers.scores
        return verdicts

    def model(self) -> Model:
        """Make a linear model for further texts. It gives each labelled text of the target its label."""
        task, seed, ((chosen, _, reached), model) = self._task, self._settings.seed, self._result
        if model is None or task.priors is not None:
            targets = task.labels.copy()
            targets[task.unlabelled[reached], chosen[reached]] = 1
            logits = fit_logits(self._matrix, targets, Fitting(seed=seed), equal_shares=False)
            model = with_portable(Model.of(self._matrix, task.classes, logits), self._matrix, targets, seed)
        given = self._target.take(self._target.rows_of(task.classes))
        model = model.with_labels(given.texts, list(map(str, given.labels))) if given else model
        return replace(model, notes={"method": f"propagate {self._settings.method}", "rows": str(len(task.texts))})

    def held_out(self, folds: int = 5) -> Verdicts:
        """Cross-validate: classify each labelled row of the target without the labels of its fold, one of `folds`.

        Near-copies share a fold. The result has a row for each of the target's, and only the labelled ones are filled.
        """
        task, seed = self._task, self._settings.seed
        known, rows = task.labelled[task.labelled < task.own], self._rows
        groups = duplicate_groups([task.texts[row] for row in known])
        fold, verdicts = assign_folds(groups, task.labels[known].argmax(axis=1), folds, seed), self._empty_verdicts()
        for hidden in (known[fold == number] for number in np.unique(fold)):
            part = task.without_labels(hidden)
            if len(part.labelled) or self._settings.method == "auto":
                places, answers = np.searchsorted(part.unlabelled, hidden), self._solve(part)[0]
                verdicts.predictions[rows[hidden]] = self._predictions(answers)[places]
                verdicts.scores[rows[hidden]] = answers.scores[places]
        return verdicts

    def _empty_verdicts(self) -> Verdicts:
        return Verdicts(np.full(len(self._target), None), np.full(len(self._target), np.nan))

    def _predictions(self, answers: Answers) -> NDArray[np.object_]:
        predictions = np.array(self.classes, object)[answers.chosen]
        if not self._settings.binary and self.classes[0] not in STARS:
            predictions[~answers.reached] = NEUTRAL
        return predictions

    @cached_property
    def _learner(self) -> FewLabels:
        return FewLabels(self._task, self._matrix, self._rules, self._settings.seed)

    @cached_property
    def _matrix(self) -> FeatureMatrix:
        return read_features(self._views, self._task.texts)

    @cached_property
    def _result(self) -> tuple[Answers, Model | None]:
        log.info("propagating %d labels to %d rows", len(self._task.labelled), len(self._task.unlabelled))
        return self._solve(self._task)

    def _solve(self, task: Task) -> tuple[Answers, Model | None]:
        settings = self._settings
        if settings.method == "auto" and task.own:
            return self._learner.fit(task)
        if not len(task.unlabelled):
            return Answers(np.zeros(0, np.intp), np.zeros(0), np.zeros(0, bool)), None
        return label_by_graph(task, self._rules, settings), None
