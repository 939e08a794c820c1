"""Give every row a class, from a few labels or from another domain's."""

import logging
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import islice

import numpy as np

from xlsenti.corpus import Batch, Corpus, Documents, ReadOptions, open_corpus, read_documents, titled
from xlsenti.corpus.source import PathLike
from xlsenti.graph.settings import Settings
from xlsenti.learning.few_labels import label_automatically
from xlsenti.learning.inputs import Knowledge
from xlsenti.learning.supervised import Training, refuse_encoder
from xlsenti.learning.task import Answers, Example, Task, is_node
from xlsenti.lexicon import Lexicon
from xlsenti.models import (
    FeatureMatrix,
    Fitting,
    Model,
    class_values,
    fit_model,
    read_features,
    with_portable,
)
from xlsenti.models.classes import STARS, Scale, labels_on
from xlsenti.neural import EncoderLike
from xlsenti.rules.classifier import Rules
from xlsenti.text.bulk import collection_paused
from xlsenti.translation import Translator
from xlsenti.translation.columns import in_language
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
        self._task = Task.of(
            target, source, self._settings.binary, self._settings.priors, self._settings.method == "auto"
        )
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
            next(found) if not row.label and is_node(row, self._settings.binary) else given[row.label]
            for row in self._target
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


@dataclass(frozen=True)
class SourceFile:
    """Another domain's labelled rows."""

    examples: list[Example]
    foreign: list[str]
    """Each row's title and then its body, if they are still to be translated."""

    def translated(self, translator: Translator | None) -> list[Example]:
        if not translator or not self.foreign:
            return self.examples
        parts = translator.translate(self.foreign)
        rows = zip(self.examples, parts[::2], parts[1::2], strict=True)
        return [Example(titled(title, body), example.label, title) for example, title, body in rows]


def read_source(path: PathLike, options: ReadOptions, scale: Scale, lang: str, own_lang: str | None) -> SourceFile:
    """Read a source for a target in `lang`. One in `own_lang` needs translating, unless it has a translation."""
    options = in_language(options, lang, assumed=own_lang is None, option="--source-lang")
    with open_corpus(path, replace(options, language=own_lang or lang), labels=True) as corpus:
        documents = read_documents(corpus, options, "required")
        is_foreign = own_lang not in (None, lang) and corpus.text_column != corpus.table.find("translation")
    rows = [pair for pair in zip(_examples(documents, scale, path), documents.bodies, strict=True) if pair[0].label]
    return SourceFile(
        [row for row, _ in rows], [part for row, body in rows if is_foreign for part in (row.title, body)]
    )


def read_target(corpus: Corpus, options: ReadOptions, scale: Scale, *, has_source: bool) -> list[Example]:
    """An example for each row. With a source the target needs no labels."""
    if not has_source:
        corpus.required_label_column()
    return _examples(read_documents(corpus, options), scale, corpus.table.path)


def in_batches(corpus: Corpus, verdicts: list[Verdict]) -> Iterator[tuple[Batch, list[Verdict]]]:
    """The corpus's rows again, beside their verdicts."""
    remaining = iter(verdicts)
    return ((batch, list(islice(remaining, len(batch.rows)))) for batch in corpus.table.batches())


def _examples(documents: Documents, scale: Scale, path: PathLike) -> list[Example]:
    return list(map(Example, documents.texts, labels_on(scale, documents, path), documents.titles))
