"""Give every row a class, from a few labels or from another domain's."""

import logging
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property

import numpy as np

from xlsenti.graph.answers import Answers
from xlsenti.graph.auto import label_automatically
from xlsenti.graph.settings import Settings
from xlsenti.graph.task import Example, Task, is_node
from xlsenti.learning.knowledge import Knowledge
from xlsenti.learning.training import Training, refuse_encoder
from xlsenti.lexicon import Lexicon
from xlsenti.models import (
    Design,
    Fitting,
    Model,
    class_values,
    fit_model,
    read_design,
    with_portable,
)
from xlsenti.models.classes import STARS
from xlsenti.neural import EncoderLike
from xlsenti.rules.classifier import Rules
from xlsenti.text.bulk import collection_paused
from xlsenti.verdicts import NEUTRAL, Verdict

log = logging.getLogger(__name__)


class Labelling:
    """Propagates the labels of `target` and `source` to the rest of `target`. A language needs no lexicon."""

    def __init__(
        self,
        knowledge: Knowledge,
        target: Sequence[Example],
        source: Sequence[Example] = (),
        settings: Settings | None = None,
        encoder: EncoderLike = None,
    ) -> None:
        self._rules = knowledge if isinstance(knowledge, Rules) else Rules(Lexicon((), knowledge))
        self._target, self._settings = target, settings or Settings()
        self._task = Task.of(target, source, self._settings)
        refuse_encoder(encoder, self._settings.method)
        self._views = Training().views(self._rules, encoder)

    @property
    def classes(self) -> tuple[str, ...]:
        return self._task.classes

    @collection_paused()
    def verdicts(self) -> list[Verdict]:
        """One for each row of the target. A given label is kept; an empty text without one has no verdict."""
        chosen, scores, reached = self._answers
        predictions = np.array(self.classes, object)[chosen]
        if not self._settings.binary and self.classes[0] not in STARS:
            predictions[~reached] = NEUTRAL
        if not reached.all():
            note = "nothing links %d of the rows to a label; such a row is scored 0 and called %s"
            log.warning(note, np.sum(~reached), predictions[~reached][0])
        found = map(Verdict, predictions.tolist(), scores.tolist())
        given = {None: Verdict(None, None)} | {
            label: Verdict(label, float(class_values([label])[0])) for _, label, _ in self._target if label
        }
        return [
            next(found) if not row.label and is_node(row, self._settings) else given[row.label] for row in self._target
        ]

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
    def _design(self) -> Design:
        return read_design(self._views, self._task.texts)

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
