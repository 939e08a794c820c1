"""Label a corpus from the labels in its own column and in sheets, and measure what those labels gained."""

import logging
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from xlsenti.corpus import Batch, Corpus, Data, Documents, ReadOptions, open_corpus, read_documents
from xlsenti.corpus.columns import given_column
from xlsenti.corpus.labels import label_value
from xlsenti.corpus.table import quoted
from xlsenti.corpus.vocabulary import COLUMN_NAMES, LABEL_WORDS
from xlsenti.errors import InputError
from xlsenti.graph.labelling import Labelling
from xlsenti.graph.methods import Settings
from xlsenti.learning.sheets import Sheet, read_sheets, text_keys
from xlsenti.models import Model
from xlsenti.models.classes import Scale, class_values, labels_on, polarity
from xlsenti.neural import EncoderLike
from xlsenti.numeric import metrics
from xlsenti.numeric.arrays import Rows
from xlsenti.rules.classifier import Rules
from xlsenti.verdicts import CLASSES, NEUTRAL, Verdicts, class_numbers

log = logging.getLogger(__name__)

FOLDS = 5


class Agreement(NamedTuple):
    """How well some predictions agree with the labels, from 0 to 1."""

    accuracy: float
    macro_f1: float


class Gain(NamedTuple):
    """The agreement with so many `labels` of the rules alone (`before`), and of the cross-validated learner (`after`).

    Each label weighs the inverse of its chance of being drawn, so the figures are estimates for the whole corpus.
    """

    labels: int
    before: Agreement
    after: Agreement

    def __str__(self) -> str:
        accuracy, f1 = (
            f"{before:.1%} before, {after:.1%} after" for before, after in zip(self.before, self.after, strict=True)
        )
        return f"cross-validated accuracy on {self.labels:,} labels: {accuracy}; macro F1: {f1}"


class Propagated(NamedTuple):
    """The result of `xlsenti.propagate`, whose docstring describes it."""

    verdicts: Verdicts
    model: Model
    gain: Gain | None


class PartlyLabelled(NamedTuple):
    """A corpus with all the labels that it was given."""

    corpus: Corpus
    documents: Documents
    """The corpus's rows, and after them the sheets' texts that are not among those."""
    size: int
    """The number of rows that are the corpus's."""
    from_sheets: Rows
    """The positions of the documents whose labels are from the sheets."""
    sheet: Sheet | None
    """The sheets' labelled rows, in the same order."""

    def batches(self, verdicts: Verdicts) -> Iterator[tuple[Batch, Verdicts]]:
        """Read the corpus's rows again, and give each batch with its part of the `verdicts`."""
        done = 0
        for batch in self.corpus.table.batches():
            yield batch, verdicts[done : (done := done + len(batch.numbers))]


@contextmanager
def open_partly_labelled(
    data: Data, reading: ReadOptions, sheets: Sequence[Data], scale: Scale = "polarity", *, needs_labels: bool = True
) -> Iterator[PartlyLabelled]:
    """Read a corpus, and lay the labels of some `sheets` over its own. With `needs_labels` it must get some."""
    with open_corpus(data, reading, labels=not sheets) as corpus:
        sheet = None
        if sheets:
            corpus = replace(corpus, label_column=_own_labels(corpus, reading), rating_columns=())
            theirs = reading.label_column if corpus.label_column is None else None
            sheet = read_sheets(sheets, reading, label_column=theirs, needs_chances=False)
        elif needs_labels and corpus.label_column is None:
            problem = (
                f"cannot tell which column holds the labels; give `label_column=` one of {quoted(corpus.table.header)}"
            )
            raise InputError(f"{problem}, or give `labels=` a filled sheet from sample", corpus.table.path)
        documents = read_documents(corpus, reading)
        documents = replace(documents, labels=labels_on(scale, documents, corpus.table.path))
        size = len(documents)
        if sheet is None:
            yield PartlyLabelled(corpus, documents, size, np.zeros(0, np.intp), None)
            return
        sheet, keys = sheet.matched([documents.texts])
        places = sheet.locate(keys)
        if len(outside := np.flatnonzero(places < 0)):
            log.info("%s: %d labelled texts are not in it, and are only learned from", corpus.table.path, len(outside))
            documents += sheet.documents.take(outside)
            places[outside] = np.arange(size, len(documents))
        for place, label in zip(places, labels_on(scale, sheet.documents, "`labels=`"), strict=True):
            documents.labels[place] = label
        yield PartlyLabelled(corpus, documents, size, places, sheet)


def _own_labels(corpus: Corpus, reading: ReadOptions) -> int | None:
    """Find the labels to keep beside the sheets': a column that was named, or one of classes that is partly filled.

    Stars, or a label in every row, would leave the sheets nothing to decide.
    """
    table = corpus.table
    if reading.label_column:
        with suppress(InputError):
            return given_column(table, reading.label_column, "`label_column=`")
        return None  # it is a column of the sheets
    if (column := table.find(*COLUMN_NAMES["label"])) is not None:
        pairs = (zip(corpus.texts(batch), batch.texts(column), strict=True) for batch in table.batches())
        values = set(map(label_value, {cell for batch in pairs for text, cell in batch if text.strip()}))
        if None in values and (reading.label_map or values <= {None, -1, 0, 1, *LABEL_WORDS}):
            return column
    if unused := corpus.rating_columns if column is None else (column,):
        name = table.header[unused[0]]
        log.info("%s: %r is passed over for the sheets' labels; `label_column=` keeps it too", table.path, name)
    return None


class SheetLabelling(Labelling):
    """A `Labelling` of a corpus whose labels may be in sheets. A sheet's label holds for every copy of its text.

    Parameters
    ----------
    rules, source, settings, encoder
        As for `Labelling`.
    target : PartlyLabelled
        The corpus and its labels, from `open_partly_labelled`.
    """

    def __init__(
        self,
        rules: Rules,
        target: PartlyLabelled,
        source: Documents | None = None,
        settings: Settings | None = None,
        encoder: EncoderLike = None,
    ) -> None:
        super().__init__(rules, target.documents, source, settings, encoder)
        self._given = target

    def verdicts(self) -> Verdicts:
        """Classify each row of the corpus. A given label is kept; an empty text without one has no class."""
        verdicts, documents = super().verdicts()[: self._given.size], self._given.documents
        copies = [
            row for row in range(len(verdicts)) if documents.texts[row] in self._labels and not documents.labels[row]
        ]
        labels = [self._labels[documents.texts[row]] for row in copies]
        verdicts.predictions[copies], verdicts.scores[copies] = labels, class_values(labels)
        return verdicts

    def model(self) -> Model:
        """Make a linear model for further texts. It gives each labelled text, and its copies, its label."""
        model, documents = super().model(), self._given.documents
        known = {" ".join(documents.texts[row].split()) for row in documents.rows_of(self.classes)}
        others = {
            text: label
            for text, label in self._labels.items()
            if label in self.classes and " ".join(text.split()) not in known
        }
        return model.with_labels(list(others), list(others.values())) if others else model

    @cached_property
    def _labels(self) -> dict[str, str]:
        """The commonest label in the sheets for each of their texts, in every casing that they or the corpus have."""
        given = self._given
        if not given.sheet:
            return {}
        texts = [*given.sheet.documents.texts, *given.documents.texts]
        keys = text_keys(texts).tolist()
        votes = Counter(
            (key, str(given.documents.labels[row])) for key, row in zip(keys, given.from_sheets, strict=False)
        )
        commonest = dict(pair for pair, _ in reversed(votes.most_common()))
        return {text: commonest[key] for text, key in zip(texts, keys, strict=True) if key in commonest}

    def gain(self) -> Gain | None:
        """Compare the rules with the learner on the polarities in the sheets. None if those are too few to divide."""
        rows, documents, sheet = self._given.from_sheets, self._given.documents, self._given.sheet
        if sheet is None or len(rows) < FOLDS:
            return None
        held_out = self.held_out(FOLDS).predictions[rows]
        is_used = held_out.astype(bool)
        if not is_used.any():
            return None
        labelled, weights = documents.take(rows[is_used]), sheet.weights[is_used]
        by_rules = self._rules.judge(labelled.texts, binary=NEUTRAL not in map(polarity, self.classes)).predictions
        truth, before, after = (
            class_numbers(polarity(str(name)) for name in names)
            for names in (labelled.labels, by_rules, held_out[is_used])
        )

        def scores(predicted: Rows) -> Agreement:
            table = np.zeros((len(CLASSES), len(CLASSES)))
            np.add.at(table, (truth, predicted), weights)
            return Agreement(float(metrics.accuracy(table)), float(metrics.macro_f1(table)))

        return Gain(len(truth), scores(before.astype(np.intp)), scores(after.astype(np.intp)))
