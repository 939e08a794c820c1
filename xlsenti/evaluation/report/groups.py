"""The shares of the classes, and the leading topics, for each value of a column."""

import re
from collections import Counter, defaultdict
from collections.abc import Mapping
from typing import NamedTuple

from xlsenti.corpus import parse_number
from xlsenti.evaluation.report.topics import Topic
from xlsenti.verdicts import NEGATIVE, POSITIVE

MOST_GROUPS = 40
_TOPICS = 3
_DAY, _MONTH, _YEAR = map(len, ("2024-12-31", "2024-12", "2024"))
_DATES = (
    re.compile(r"(?P<year>\d{4})-(?P<month>\d\d)(?:-(?P<day>\d\d)(?:[ T].*)?)?"),
    re.compile(r"(?P<day>\d\d?)\.(?P<month>\d\d?)\.(?P<year>\d{4})(?: .*)?"),
)


class Group(NamedTuple):
    name: str | None
    """None stands for all the values that are too many to show."""
    classes: Counter[str]
    topics: dict[str, list[tuple[str, int]]]
    """By polarity, the leading topics and their rows."""


def group_rows(values: Mapping[int, str], predictions: Mapping[int, str], topics: list[Topic]) -> list[Group]:
    """Rows are given by number. Numbers and dates come in their order, and other values by size."""
    periods = _periods(set(values.values()) - {""})
    sizes = Counter(periods.get(value, value) for value in values.values())
    names = sorted(sizes, key=lambda name: (not name, -sizes[name], name))[:MOST_GROUPS]
    if periods or all(parse_number(name) is not None for name in names if name):
        names.sort(key=lambda name: (not name, parse_number(name) or 0, name))
    shown: dict[str, str | None] = {name: name for name in names}
    group_of = {row: shown.get(periods.get(value, value)) for row, value in values.items()}
    classes: dict[str | None, Counter[str]] = defaultdict(Counter, {name: Counter() for name in names})
    for row, name in group_of.items():
        classes[name][predictions[row]] += 1
    counts: dict[tuple[str | None, str], Counter[str]] = defaultdict(Counter)
    for topic in sorted(topics, key=lambda topic: topic.name):
        for polarity, rows in topic.rows.items():
            for row in rows:
                counts[group_of[row], polarity][topic.name] += 1
    return [
        Group(name, tally, {side: counts[name, side].most_common(_TOPICS) for side in (NEGATIVE, POSITIVE)})
        for name, tally in classes.items()
    ]


def _periods(values: set[str]) -> dict[str, str]:
    """If all the values are dates, the day, month or year of each: the finest of which there are few enough."""
    days = {}
    for value in values:
        date = next(filter(None, (pattern.fullmatch(value) for pattern in _DATES)), None)
        if date is None:
            return {}
        days[value] = "-".join(part.zfill(2) for part in date.group("year", "month", "day") if part)
    length = next((n for n in (_DAY, _MONTH) if len({day[:n] for day in days.values()}) <= MOST_GROUPS), _YEAR)
    return {value: day[:length] for value, day in days.items()}
