"""Give every row a class, from a few labels or from another domain's."""

import logging
from dataclasses import replace
from functools import cached_property

import numpy as np

from xlsenti.corpus import Documents
from xlsenti.graph.settings import Settings
from xlsenti.learning.few_labels import label_automatically
from xlsenti.learning.supervised import refuse_encoder
from xlsenti.learning.task import Answers, Task, usable_rows
from xlsenti.models import (
    EncoderView,
    FeatureMatrix,
    Fitting,
    Model,
    RuleView,
    WordView,
    class_values,
    fit_model,
    read_features,
    with_portable,
)
from xlsenti.models.classes import STARS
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
            target, source or Documents([]), settings.binary, settings.priors, settings.method == "auto"
        )
        refuse_encoder(encoder, self._settings.method)
        self._views = (WordView(rules.language), RuleView(rules), *EncoderView.of(rules.language, encoder))

    @property
    def classes(self) -> tuple[str, ...]:
        return self._task.classes

    def verdicts(self) -> Verdicts:
        """One for each row of the target. A given label is kept; an empty text without one has no verdict."""
        chosen, scores, reached = self._answers
        predictions = np.array(self.classes, object)[chosen]
        if not self._settings.binary and self.classes[0] not in STARS:
            predictions[~reached] = NEUTRAL
        if not reached.all():
            note = "nothing links %d of the rows to a label; such a row is scored 0 and called %s"
            log.warning(note, np.sum(~reached), predictions[~reached][0])
        given = self._target.labels
        verdicts = Verdicts(np.array(given, object), np.full(len(given), np.nan))
        labelled = [row for row, label in enumerate(given) if label]
        verdicts.scores[labelled] = class_values(verdicts.predictions[labelled])
        rows = np.array(usable_rows(self._target, self._settings.binary), np.intp)[self._task.unlabelled]
        verdicts.predictions[rows], verdicts.scores[rows] = predictions, scores
        return verdicts

    def model(self) -> Model:
        """A linear model for unseen text, fitted to the given and the propagated labels."""
        task = self._task
        chosen, _, reached = self._answers
        targets = task.labels.copy()
        targets[task.unlabelled[reached], chosen[reached]] = 1
        design, fitting = self._design, Fitting(balanced=False, seed=self._settings.seed)
        fitted = with_portable(fit_model(design, targets, task.classes, fitting).model, design, targets, fitting)
        return replace(fitted, notes={"method": f"propagate {self._settings.method}", "rows": str(len(targets))})

    @cached_property
    def _design(self) -> FeatureMatrix:
        return read_features(self._views, self._task.texts)

    @cached_property
    def _answers(self) -> Answers:
        task, settings = self._task, self._settings
        if not len(task.unlabelled):
            log.info("every row with text has a label, so there is nothing to propagate to")
            return Answers(np.zeros(0, np.intp), np.zeros(0), np.zeros(0, bool))
        log.info("propagating %d labels to %d rows", len(task.labelled), len(task.unlabelled))
        if settings.method == "auto":
            return label_automatically(task, self._design, self._rules, settings.seed)
        from xlsenti.graph.thesis import label_by_graph  # auto does not wait for SciPy's solvers

        return label_by_graph(task, self._rules, settings)
