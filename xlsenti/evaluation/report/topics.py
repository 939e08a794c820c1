"""Count the rows that complain about and praise each topic, and keep their clearest quotes."""

from array import array
from bisect import insort
from collections import Counter, defaultdict
from dataclasses import dataclass, field
from typing import NamedTuple

from xlsenti.evaluation.report.excerpts import Mark, Piece, excerpt, sentence
from xlsenti.evaluation.report.mentions import Mention
from xlsenti.verdicts import NEGATIVE, POSITIVE

QUOTES = 4
_QUOTE_LENGTH = 170
_IDEAL_LENGTH = 90
_BY_LENGTH, _MOST_BY_LENGTH = 1000, 0.2
"""A quote loses a point of clarity for so many characters that its text is from the ideal, up to a limit."""
_FEWEST_PHRASE_ROWS = 3
_LEAST_PHRASE_SHARE = 0.05


class Quote(NamedTuple):
    rank: float
    row: int
    pieces: list[Piece]


@dataclass(frozen=True)
class Topic:
    """A noun or noun phrase. By polarity, `rows` are the numbers of the rows that mention it so."""

    name: str
    rows: dict[str, set[int]]
    quotes: dict[str, list[Quote]]


@dataclass(slots=True)
class _Side:
    rows: "array[int]" = field(default_factory=lambda: array("q"))
    quotes: list[Quote] = field(default_factory=list)


class TopicTally:
    """Its memory grows with the vocabulary, and by a number for each mention."""

    def __init__(self) -> None:
        self._sides: dict[tuple[str, str], _Side] = defaultdict(_Side)
        self._names: Counter[tuple[str, str]] = Counter()
        self._heads: dict[str, str] = {}

    def add(self, row: int, text: str, mentions: list[Mention]) -> None:
        for mention in sorted(mentions, key=lambda mention: -mention.clarity):
            side = self._sides[mention.key, mention.polarity]
            if side.rows and side.rows[-1] == row:
                continue
            side.rows.append(row)
            self._names[mention.key, mention.name] += 1
            self._heads[mention.key] = mention.head
            rank = min(abs(len(text) - _IDEAL_LENGTH) / _BY_LENGTH, _MOST_BY_LENGTH) - mention.clarity
            if len(side.quotes) < QUOTES or rank < side.quotes[-1].rank:
                insort(side.quotes, Quote(rank, row, _quoted(text, mention)))
                del side.quotes[QUOTES:]

    def topics(self) -> list[Topic]:
        """A phrase that is rare beside its main noun is counted as that noun."""
        counts: Counter[str] = Counter()
        names: dict[str, str] = {}
        for (key, name), count in self._names.most_common():
            counts[key] += count
            names.setdefault(key, name)
        merged: dict[str, Topic] = {}
        for (key, polarity), side in self._sides.items():
            head = self._heads[key]
            if counts[head] and counts[key] < max(_FEWEST_PHRASE_ROWS, _LEAST_PHRASE_SHARE * counts[head]):
                key = head
            if key not in merged:
                merged[key] = Topic(names[key], {NEGATIVE: set(), POSITIVE: set()}, {NEGATIVE: [], POSITIVE: []})
            rows, quotes = merged[key].rows[polarity], merged[key].quotes[polarity]
            quotes[:] = sorted([*quotes, *(quote for quote in side.quotes if quote.row not in rows)])[:QUOTES]
            rows.update(side.rows)
        return list(merged.values())


def leading(topics: list[Topic], polarity: str, most: int) -> list[Topic]:
    """The topics with the most rows of a polarity; of equals, first those with the fewest of the other."""
    other = POSITIVE if polarity == NEGATIVE else NEGATIVE
    found = (topic for topic in topics if topic.rows[polarity])
    return sorted(found, key=lambda topic: (-len(topic.rows[polarity]), len(topic.rows[other]), topic.name))[:most]


def _quoted(text: str, mention: Mention) -> list[Piece]:
    start, end = min(mention.start, mention.opinion_start), max(mention.end, mention.opinion_end)
    marks = (
        Mark(mention.start, mention.end, "topic"),
        Mark(mention.opinion_start, mention.opinion_end, mention.polarity),
    )
    return excerpt(text, marks, *sentence(text, start, end, _QUOTE_LENGTH))
