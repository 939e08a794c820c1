"""All that the page says about a corpus."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from xlsenti.analysis.groups import Grouping
from xlsenti.analysis.rows import Rows, read_columns
from xlsenti.analysis.shares import Shares, counted_shares
from xlsenti.analysis.summary import Summarizer
from xlsenti.analysis.topics import LEAST_SPECIFICITY, Rise, TopicCollector
from xlsenti.analysis.vocabulary import read_topic_file
from xlsenti.errors import InputError
from xlsenti.evaluation.report.excerpts import Mark, Piece, excerpt, window
from xlsenti.evaluation.scoring import Evaluation, evaluate
from xlsenti.learning.sheets import text_keys
from xlsenti.running.outputs import workings
from xlsenti.text.arrays import Bools, Ints
from xlsenti.verdicts import CLASSES, NEGATIVE, NEUTRAL, POSITIVE, Verdicts, class_numbers

MOST_GROUPS = 40
_SIDES = (NEGATIVE, POSITIVE)
_GROUP_TOPICS, _RISING, _REQUESTS, _REVIEWS, _QUOTES = 3, 6, 12, 20, 4
_REVIEW_LENGTH, _QUOTE_LENGTH, _IDEAL_QUOTE_LENGTH = 600, 170, 70
_MOST_PERIODS, _TABULATED_PERIODS = 400, 14


class Excerpt(NamedTuple):
    """A row's text, or a part of it, with marked words."""

    number: int
    pieces: list[Piece]
    prediction: str | None = None
    score: float | None = None
    label: str | None = None


class Topic(NamedTuple):
    """A topic or a category, and by polarity how many texts mention it so."""

    name: str
    counts: dict[str, int]
    quotes: list[Excerpt]


class Group(NamedTuple):
    """The figures of some rows."""

    name: str | None
    """None stands for all the values that are too many to show."""
    classes: Counter[str]
    shares: dict[str, tuple[float, float, float]]
    """Each class's share, and the low and high ends of its interval."""
    topics: dict[str, list[tuple[str, int]]]
    """By polarity, the leading topics and their rows."""


class Trend(NamedTuple):
    """How the shares and complaints change over time."""

    period: str
    periods: dict[float, Group]
    """By their first days, counted from 1970."""
    rising: list[tuple[Topic, str, Rise]]
    """Each with the name of the period since which it is higher."""
    columns: list[str]
    """The latest periods."""
    categories: dict[str, list[float]]
    """For each of those, the share of the texts that complain of the category."""


@dataclass(frozen=True)
class CorpusSummary:
    """What corpus.html shows."""

    name: str
    language: str
    columns: dict[str, str]
    """The names of the columns that were read, by role."""
    counts: Counter[str]
    """The `rows` in all, those that are `empty`, `unjudged`, `repeated` and `distinct`, and the `requests`."""
    whole: Group
    empty_stars: float | None
    labelled: int
    """How many labels correct the shares."""
    distinct: Group
    """The figures with each text counted once, and without any correction."""
    scores: Counter[float]
    trend: Trend | None
    groups: dict[str, list[Group]]
    topics: dict[str, list[Topic]]
    categories: list[Topic]
    has_own_categories: bool
    requests: list[Excerpt]
    request_topics: list[tuple[str, int]]
    knows_nouns: bool
    by_rules: bool
    reviews: dict[str, list[Excerpt]]
    evaluation: Evaluation | None
    errors: list[Excerpt]


def summarize_corpus(rows: Rows, most_topics: int, seed: int) -> CorpusSummary:
    """Read a corpus, and gather its figures, its `most_topics` leading topics, and excerpts drawn by `seed`."""
    return _Reader(rows, seed).summary(most_topics)


class _Reader:
    """Holds a few numbers for each row and mention. The texts to quote are read again at the end."""

    def __init__(self, rows: Rows, seed: int) -> None:
        self._rows, self._seed = rows, seed
        self._label_column = None if rows.corpus.label_column == rows.stored_column else rows.corpus.label_column
        self._labels = self._read_labels()
        self._summarizer = summarizer = Summarizer(rows, seek_dates=True)
        collector, size = TopicCollector(), len(summarizer.numbers)
        self._scores, self._keys, self._is_request = np.zeros(size), np.zeros(size, np.int64), np.zeros(size, bool)
        for batch in rows.scan(rows.mention_finder()):
            summarizer.add(batch)
            collector.add(batch)
            self._scores[batch.rows], self._keys[batch.rows] = batch.verdicts.scores, text_keys(batch.texts)
            self._is_request[batch.rows] = (
                batch.by_rules is not None and batch.by_rules.details.get("kind") == "request"
            )
        self._topics, self._classes = collector.topics(rows.language), summarizer.classes
        self._is_judged = self._classes >= 0
        self._is_distinct = _firsts(self._keys, self._is_judged)
        self._weights = self._topics.weights(self._is_distinct)
        # Excerpts are made empty, and filled once it is known which texts they need.
        self._quoted: list[tuple[int, list[Piece]]] = []
        self._shown: list[tuple[int, list[Piece]]] = []

    def _read_labels(self) -> list[str | None]:
        numbers, [cells] = read_columns(self._rows.table, self._label_column)
        try:
            return self._rows.corpus.decode(cells, numbers, self._rows.reading.label_map)
        except InputError as error:
            raise InputError(f"{error}. `no_labels=` makes the report without them.") from error

    def summary(self, most_topics: int) -> CorpusSummary:
        rows, summarizer, topics, is_distinct = self._rows, self._summarizer, self._topics, self._is_distinct
        whole = summarizer.summarize([])
        dates = next((grouping for grouping in summarizer.groupings if grouping.period), None)
        roles = {"title": rows.corpus.title_column, "text": rows.corpus.text_column, "label": self._label_column}
        roles["prediction"] = rows.stored_column
        kinds = {"rows": summarizer.is_data, "empty": summarizer.is_data & ~summarizer.has_text}
        kinds |= {"unjudged": summarizer.has_text & ~self._is_judged, "repeated": self._is_judged & ~is_distinct}
        kinds |= {"distinct": is_distinct, "requests": is_distinct & self._is_request}
        drawn = np.random.default_rng(self._seed).permutation(np.flatnonzero(is_distinct))
        samples = {name: drawn[self._classes[drawn] == number][:_REVIEWS] for number, name in enumerate(CLASSES)}
        scores, repeats = np.unique(self._scores[self._is_judged & ~np.isnan(self._scores)], return_counts=True)
        counts, (evaluation, errors) = topics.count(is_distinct), self._agreement()
        once = np.bincount(self._classes[is_distinct], minlength=len(CLASSES))[None]
        stars = np.nan if whole.no_text_stars is None else float(whole.no_text_stars[0])
        summary = CorpusSummary(
            name=rows.table.path.name,
            language=rows.language,
            columns={role: rows.table.header[column] for role, column in roles.items() if column is not None},
            counts=Counter({name: int(kind.sum()) for name, kind in kinds.items()}),
            whole=_group(whole.counts, whole.shares, 0),
            empty_stars=None if np.isnan(stars) else stars,
            labelled=summarizer.labelled,
            distinct=_group(once, counted_shares(once), 0),
            scores=Counter(dict(zip(scores.tolist(), repeats.tolist(), strict=True))),
            trend=dates and self._trend(dates),
            groups={grouping.name: self._groups(grouping) for grouping in summarizer.groupings if not grouping.period},
            topics={
                side: [self._topic(topic, side, counts, is_distinct) for topic in leading]
                for side, leading in topics.rank(is_distinct, most_topics).items()
            },
            categories=self._categories(),
            has_own_categories=rows.settings.categories is not None,
            requests=self._reviews(drawn[self._is_request[drawn]][:_REQUESTS]),
            request_topics=self._request_topics(kinds["requests"]),
            knows_nouns=bool(read_topic_file(rows.language).nouns_from),
            by_rules=rows.uses_rules,
            reviews={name: self._reviews(sample) for name, sample in samples.items() if len(sample)},
            evaluation=evaluation,
            errors=errors,
        )
        self._fill_excerpts()
        return summary

    def _topic(self, topic: int, side: str, counts: dict[str, Ints], kept: Bools) -> Topic:
        """Give a topic with its clearest quotes from the `kept` rows: near a strong opinion, in a short sentence."""
        found = self._topics
        own = np.flatnonzero(found.topic == topic)
        own = own[(found.polarity[own] == CLASSES.index(side)) & kept[found.row[own]]]
        lengths = found.places[own, 5] - found.places[own, 4]
        leaning = np.nan_to_num(self._scores[found.row[own]] * np.sign(found.score[own]))
        clarity = np.minimum(np.abs(found.score[own]), 0.55) + leaning / 2 - found.distance[own] / 5
        own = own[(np.abs(lengths - _IDEAL_QUOTE_LENGTH) / 300 - clarity).argsort(kind="stable")]
        quotes = []
        for mention in own[np.sort(np.unique(self._keys[found.row[own]], return_index=True)[1])][:_QUOTES]:
            quotes.append(Excerpt(int(self._summarizer.numbers[found.row[mention]]), []))
            self._quoted.append((mention, quotes[-1].pieces))
        return Topic(found.names[topic], {each: int(counts[each][topic]) for each in _SIDES}, quotes)

    def _request_topics(self, is_request: Bools) -> list[tuple[str, int]]:
        found = self._topics
        own = np.concatenate([found.rows_of(name, is_request)[0] for name in CLASSES])
        counts = Counter(own[found.specificity[own] > LEAST_SPECIFICITY].tolist())
        return [(found.names[topic], count) for topic, count in counts.most_common(_REQUESTS)]

    def _categories(self) -> list[Topic]:
        found = self._topics
        counts = {side: Counter(found.rows_of(side, self._is_distinct, found.category)[0].tolist()) for side in _SIDES}
        used = sorted((counts[NEGATIVE] + counts[POSITIVE]).keys() - {0}, key=lambda at: (-counts[NEGATIVE][at], at))
        return [
            Topic(found.categories[at], {side: counts[side][at] for side in _SIDES}, []) for at in used[:MOST_GROUPS]
        ]

    def _groups(self, grouping: Grouping) -> list[Group]:
        """Give the largest groups in their order, and then all the others as one."""
        sizes = np.bincount(grouping.groups[self._is_judged], minlength=len(grouping.values))
        shown = np.sort((-sizes).argsort(kind="stable")[:MOST_GROUPS])
        places = np.full(len(sizes), len(shown))
        places[shown] = np.arange(len(shown))
        names = [*(grouping.values[place] for place in shown), None]
        summary = self._summarizer.summarize([Grouping(grouping.name, [""] * len(names), places[grouping.groups])])
        mentions = {side: self._topics.rows_of(side, self._is_judged) for side in _SIDES}
        groups = []
        for number, place in enumerate(summary.places[0]):
            leading = {}
            for side, (topic, row) in mentions.items():
                own, counts = np.unique(topic[summary.groups[row] == number], return_counts=True)
                best = (-counts * self._weights[side][own]).argsort(kind="stable")[:_GROUP_TOPICS]
                leading[side] = [(self._topics.names[own[at]], int(counts[at])) for at in best]
            groups.append(_group(summary.counts, summary.shares, number, names[place])._replace(topics=leading))
        return [group for group in groups if group.classes]

    def _trend(self, dates: Grouping) -> Trend | None:
        """Follow the latest periods. A text that is repeated within one period complains only once there."""
        assert dates.starts is not None
        summary, found = self._summarizer.summarize([dates]), self._topics
        is_dated = ~np.isnat(dates.starts)
        groups = np.flatnonzero(summary.counts.any(axis=1) & is_dated[summary.places[0]])[-_MOST_PERIODS:]
        if len(groups) < 2:
            return None
        places = summary.places[0][groups]
        times = dates.starts[places].astype(np.int64).tolist()
        periods = [
            _group(summary.counts, summary.shares, group, dates.values[place])
            for group, place in zip(groups, places, strict=True)
        ]
        kept = _firsts(self._keys + dates.groups, self._is_judged & is_dated[dates.groups])
        counts, rising = found.count(kept), []
        for rise in found.rising(dates.groups, kept)[:_RISING]:
            topic = self._topic(rise.topic, NEGATIVE, counts, kept & (dates.groups >= rise.since))
            rising.append((topic, dates.values[rise.since], rise))
        latest, size = places[-_TABULATED_PERIODS:], len(dates.values)
        category, row = found.rows_of(NEGATIVE, kept, found.category)
        texts = np.bincount(dates.groups[kept], minlength=size)[latest]
        categories = {
            found.categories[number]: (
                np.bincount(dates.groups[row[category == number]], minlength=size)[latest] / texts
            ).tolist()
            for number, _ in Counter(category[category > 0].tolist()).most_common(MOST_GROUPS)
        }
        columns = [dates.values[place] for place in latest]
        return Trend(str(dates.period), dict(zip(times, periods, strict=True)), rising, columns, categories)

    def _agreement(self) -> tuple[Evaluation | None, list[Excerpt]]:
        """Score the predictions against the file's labels. The worst errors are the surest that have the opposite."""
        truth, neutral, binary = class_numbers(self._labels), CLASSES.index(NEUTRAL), self._rows.settings.binary
        if not len(truth) or not (counted := (truth >= 0) & self._is_judged & ~(binary & (truth == neutral))).any():
            return None, []
        verdicts = Verdicts(np.array([*CLASSES, None])[self._classes], self._scores)
        wrong = np.flatnonzero(_firsts(self._keys, counted & (truth != self._classes)))
        order = np.lexsort((-np.abs(self._scores[wrong]), self._classes[wrong] == neutral, truth[wrong] == neutral))
        return evaluate(self._labels, verdicts, binary=binary, seed=self._seed), self._reviews(wrong[order[:_REVIEWS]])

    def _reviews(self, rows: Iterable[int]) -> list[Excerpt]:
        reviews = []
        for row in rows:
            score = None if np.isnan(self._scores[row]) else float(self._scores[row])
            label = self._labels[row] if self._labels else None
            reviews.append(Excerpt(int(self._summarizer.numbers[row]), [], CLASSES[self._classes[row]], score, label))
            self._shown.append((row, reviews[-1].pieces))
        return reviews

    def _fill_excerpts(self) -> None:
        found = self._topics
        texts = self._rows.texts_at([*(found.row[mention] for mention, _ in self._quoted), *dict(self._shown)])
        for mention, pieces in self._quoted:
            text, (start, end, *opinion, first, last) = texts[found.row[mention]], found.places[mention].tolist()
            marks = Mark(start, end, "topic"), Mark(opinion[0], opinion[1], CLASSES[found.polarity[mention]])
            low, high = window(text, min(start, opinion[0]), max(end, opinion[1]), _QUOTE_LENGTH)
            pieces += excerpt(text, marks, max(first, low), min(last, high))
        verdicts = self._rows.classifier.judge([texts[row] for row, _ in self._shown], explain=True)
        for (row, pieces), verdict in zip(self._shown, verdicts, strict=True):
            parts = sorted(
                (p for p in verdict.evidence if p.text and p.contribution), key=lambda p: -abs(p.contribution)
            )
            evidence = [
                Mark(p.start, p.end, _SIDES[p.contribution > 0], f"{workings(p)} = {p.contribution:+.2f}")
                for p in parts
            ]
            start, end = (parts[0].start, parts[0].end) if parts else (0, 0)
            pieces += excerpt(texts[row], evidence, *window(texts[row], start, end, _REVIEW_LENGTH))


def _firsts(keys: Ints, kept: Bools) -> Bools:
    """Tell which of the `kept` rows are the first with their key."""
    rows, is_first = np.flatnonzero(kept), np.zeros(len(keys), bool)
    is_first[rows[np.unique(keys[rows], return_index=True)[1]]] = True
    return is_first


def _group(counts: Ints, shares: Shares, number: int, name: str | None = None) -> Group:
    classes = +Counter(dict(zip(CLASSES, counts[number].tolist(), strict=True)))
    figures = zip(*(values[number].tolist() for values in shares), strict=True)
    return Group(name, classes, dict(zip(CLASSES, figures, strict=True)), {})
