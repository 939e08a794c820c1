"""Give every row a class, from a few labels or from another domain's."""

import logging
from dataclasses import replace
from functools import cached_property

import numpy as np

from xlsenti.corpus import Documents
from xlsenti.graph.settings import Settings
from xlsenti.learning.few_labels import label_from_rules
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
    read_features,
)
from xlsenti.models.classes import STARS
from xlsenti.models.fitting import fit_logits, with_portable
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
        refuse_encoder(encoder, self._settings.method)
        self._views = (WordView(rules.language), RuleView(rules), *EncoderView.of(rules.language, encoder))

    @property
    def classes(self) -> tuple[str, ...]:
        return self._task.classes

    def verdicts(self) -> Verdicts:
        """Classify each row of the target. A given label is kept; an empty text without one has no class."""
        chosen, scores, reached = self._result[0]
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

    @cached_property
    def _matrix(self) -> FeatureMatrix:
        return read_features(self._views, self._task.texts)

    @cached_property
    def _result(self) -> tuple[Answers, Model | None]:
        task, settings = self._task, self._settings
        log.info("propagating %d labels to %d rows", len(task.labelled), len(task.unlabelled))
        if settings.method == "auto" and task.own:
            return label_from_rules(task, self._matrix, self._rules, settings.seed)
        if not len(task.unlabelled):
            return Answers(np.zeros(0, np.intp), np.zeros(0), np.zeros(0, bool)), None
        from xlsenti.graph.thesis import label_by_graph  # auto does not wait for SciPy's solvers

        return label_by_graph(task, self._rules, settings), None
