"""All that the page says about a corpus, gathered a batch at a time."""

import heapq
import sys
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from xlsenti.corpus import ReadOptions, open_corpus
from xlsenti.evaluation.report.excerpts import Mark, Piece, excerpt, window
from xlsenti.evaluation.report.groups import Group, group_rows
from xlsenti.evaluation.report.mentions import MentionFinder
from xlsenti.evaluation.report.rows import Row, Rows, Settings
from xlsenti.evaluation.report.topics import Topic, TopicTally, leading
from xlsenti.evaluation.scoring import Evaluation, evaluate
from xlsenti.lexicon import is_shipped
from xlsenti.models.model import Model
from xlsenti.models.views import RuleView
from xlsenti.rules.classifier import Rules, load_rules
from xlsenti.running.outputs import workings
from xlsenti.running.workers import map_batches
from xlsenti.text.arrays import collection_paused
from xlsenti.verdicts import CLASSES, NEGATIVE, NEUTRAL, POSITIVE, Classifier, Verdict

_REVIEWS = 20
_REVIEW_LENGTH = 600
_BARE_VERDICTS = {name: Verdict(name, None) for name in (*CLASSES, None)}


class Review(NamedTuple):
    row: Row
    pieces: list[Piece]


@dataclass(frozen=True)
class CorpusSummary:
    name: str
    language: str
    columns: dict[str, str]
    """The names of the columns that were read, by role."""
    counts: Counter[str]
    """The `rows` in all, and those that are `empty`, `unjudged`, `repeated` and `distinct`."""
    classes: Counter[str]
    distinct_classes: Counter[str]
    scores: Counter[float]
    groups: list[Group]
    topics: dict[str, list[Topic]]
    knows_nouns: bool
    by_rules: bool
    reviews: dict[str, list[Review]]
    evaluation: Evaluation | None
    errors: list[Review]


class _Tally:
    """The counts, and the few rows that will be shown."""

    def __init__(self, keeps_groups: bool) -> None:
        self._keeps_groups = keeps_groups
        self.counts: Counter[str] = Counter()
        self.classes: Counter[str] = Counter()
        self.distinct_classes: Counter[str] = Counter()
        self.scores: Counter[float] = Counter()
        self.labels: list[str | None] = []
        self.verdicts: list[Verdict] = []
        self.groups: dict[int, str] = {}
        self.predictions: dict[int, str] = {}
        self.samples: dict[str, list[Row]] = {name: [] for name in CLASSES}
        self.errors: list[Row] = []

    def add(self, rows: list[Row]) -> list[Row]:
        """Count some rows, and return those that are judged and repeat no other."""
        self.counts["rows"] += len(rows)
        self.labels += (row.label for row in rows)
        self.verdicts += (_BARE_VERDICTS[row.prediction] for row in rows)
        distinct = []
        for row in rows:
            if row.prediction is None:
                self.counts["unjudged" if row.text else "empty"] += 1
                continue
            self.counts["repeated" if row.is_repeat else "distinct"] += 1
            self.classes[row.prediction] += 1
            if row.score is not None:
                self.scores[row.score] += 1
            if self._keeps_groups:
                self.groups[row.number], self.predictions[row.number] = sys.intern(row.group), row.prediction
            if not row.is_repeat:
                self.distinct_classes[row.prediction] += 1
                distinct.append(row)
        for name, kept in self.samples.items():
            candidates = kept + [row for row in distinct if row.prediction == name]
            kept[:] = heapq.nsmallest(_REVIEWS, candidates, lambda row: row.lot)
        wrong = {row.lot: row for row in reversed(rows) if row.label and row.prediction not in (None, row.label)}
        self.errors = heapq.nsmallest(_REVIEWS, (wrong | {row.lot: row for row in self.errors}).values(), _gravity)
        return distinct


@collection_paused()
def summarise_corpus(
    path: str | Path,
    classifier: Classifier,
    reading: ReadOptions,
    settings: Settings,
    progress: Callable[[int], object] = lambda rows: None,
) -> CorpusSummary:
    """`progress` is told how many more rows are done."""
    finder = MentionFinder(_opinion_reader(classifier))
    tally, mentioned = _Tally(settings.by is not None), TopicTally()
    with open_corpus(path, reading, labels=settings.labels) as corpus:
        rows = Rows(corpus, classifier, reading, settings)
        added = ((len(batch), tally.add(batch)) for batch in rows)
        batches = (((size, distinct), [row.text for row in distinct]) for size, distinct in added)
        # Only the distinct texts go to the workers; their rows, and the batch's size for the progress, wait here.
        for (size, distinct), mentions in map_batches(finder, batches, settings.workers):
            for row, found in zip(distinct, mentions, strict=True):
                mentioned.add(row.number, row.text, found)
            progress(size)
    roles = {"title": corpus.title_column, "text": corpus.text_column, "label": rows.label}
    roles |= {"prediction": rows.given, "by": rows.by}
    topics = mentioned.topics()
    left_out = (None, NEUTRAL) if settings.binary else (None,)
    pairs = zip(tally.labels, tally.verdicts, strict=True)
    is_labelled = any(label not in left_out and verdict.prediction for label, verdict in pairs)
    return CorpusSummary(
        name=Path(path).name,
        language=classifier.language.code,
        columns={role: corpus.table.header[column] for role, column in roles.items() if column is not None},
        counts=tally.counts,
        classes=tally.classes,
        distinct_classes=tally.distinct_classes,
        scores=tally.scores,
        groups=group_rows(tally.groups, tally.predictions, topics) if tally.groups else [],
        topics={polarity: leading(topics, polarity, settings.topics) for polarity in (NEGATIVE, POSITIVE)},
        knows_nouns=finder.style.tagged,
        by_rules=isinstance(classifier, Rules),
        reviews={name: _explained(kept, classifier) for name, kept in tally.samples.items() if kept},
        evaluation=(
            evaluate(tally.labels, tally.verdicts, binary=settings.binary, seed=settings.seed) if is_labelled else None
        ),
        errors=_explained([row for row in tally.errors if row.label not in left_out], classifier),
    )


def _opinion_reader(classifier: Classifier) -> Classifier:
    """A model gives weight to nouns and function words too, so rules tell better which words are opinions."""
    if not isinstance(classifier, Model):
        return classifier
    if own := next((view.rules for view in classifier.views if isinstance(view, RuleView)), None):
        return own
    return load_rules(classifier.language.code) if is_shipped(classifier.language) else classifier


def _gravity(row: Row) -> tuple[bool, bool, float, int]:
    """First the rows taken for their opposite, and of those the surest."""
    return row.label == NEUTRAL, row.prediction == NEUTRAL, -abs(row.score or 0), row.number


def _explained(rows: list[Row], classifier: Classifier) -> list[Review]:
    reviews = []
    for row, verdict in zip(rows, classifier.judge([row.text for row in rows], explain=True), strict=True):
        parts = sorted((p for p in verdict.evidence if p.text and p.contribution), key=lambda p: -abs(p.contribution))
        marks = [
            Mark(p.start, p.end, POSITIVE if p.contribution > 0 else NEGATIVE, f"{workings(p)} = {p.contribution:+.2f}")
            for p in parts
        ]
        start, end = (marks[0].start, marks[0].end) if marks else (0, 0)
        reviews.append(Review(row, excerpt(row.text, marks, *window(row.text, start, end, _REVIEW_LENGTH))))
    return reviews
