"""Line and bar charts as SVG, which can stand in a page or be saved as a file."""

import math
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

TEMPLATES = Environment(
    loader=PackageLoader("xlsenti.evaluation.report"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    keep_trailing_newline=True,
)
"""The templates of the charts and pages, in which every value is escaped."""

_WIDTH, _HEIGHT = 520, 270
_LEFT, _RIGHT, _TOP, _BOTTOM = 72, 492, 34, 222
_MOST_LABELS = 8
_LETTER_WIDTH = 8.5
_BAR_SHARE = 0.84
_STEPS = 10
"""Scores are rounded to tenths for the charts."""


@dataclass(frozen=True)
class Labels:
    """A chart's title, and the names of its x and y axes."""

    title: str
    x: str = ""
    y: str = ""
    number: Callable[[float], str] = "{:,g}".format
    """Writes the numbers on the axes."""


class _Bar(NamedTuple):
    middle: float
    width: float
    foot: float
    top: float
    title: str


class _Axis(NamedTuple):
    ticks: list[float]
    start: float
    end: float

    def place(self, value: float) -> float:
        share = (value - self.ticks[0]) / (self.ticks[-1] - self.ticks[0])
        return round(self.start + share * (self.end - self.start), 1)

    def marks(self, labels: Labels) -> list[tuple[float, str]]:
        return [(self.place(tick), labels.number(tick)) for tick in self.ticks]


def line_chart(series: Mapping[str, Sequence[tuple[float, float]]], labels: Labels) -> Markup:
    """A line through each series' points. Lines differ in their dashes too, and several get a legend."""
    points = [point for line in series.values() for point in line]
    x = _Axis(ticks([x for x, _ in points]), _LEFT, _RIGHT)
    y = _Axis(ticks([y for _, y in points]), _BOTTOM, _TOP)
    lines = {name: [(x.place(a), y.place(b)) for a, b in line] for name, line in series.items()}
    return _draw(labels, x.marks(labels), y, lines=lines)


def trend_chart(
    periods: Mapping[float, str], series: Mapping[str, Sequence[tuple[float, float, float]]], labels: Labels
) -> Markup:
    """A line through each series' values, in a band from its lows to its highs.

    Parameters
    ----------
    periods : mapping
        The names of two or more periods, by their places in time.
    series : mapping
        By name, a value, a low and a high for each period.
    labels : Labels
        The chart's wording.
    """
    x = _Axis([min(periods), max(periods)], _LEFT + 12, _RIGHT - 18)
    y = _Axis(ticks([0, *(high for line in series.values() for *_, high in line)]), _BOTTOM, _TOP)
    lines, bands, marks = {}, {}, []
    for name, line in series.items():
        lines[name], lows, highs = (
            [(x.place(time), y.place(value)) for time, value in zip(periods, values, strict=True)]
            for values in zip(*line, strict=True)
        )
        bands[name] = lows + highs[::-1]
    free = math.inf
    for time, name in reversed(list(periods.items())):
        if x.place(time) <= free:
            marks.append((x.place(time), name))
            free = x.place(time) - _LETTER_WIDTH * (len(name) + 2)
    return _draw(labels, marks, y, lines=lines, bands=bands)


def bar_chart(values: Mapping[str, float], labels: Labels) -> Markup:
    """An upright bar for each value. Of many bars only some are named under the axis."""
    y = _Axis(ticks([0, *values.values()]), _BOTTOM, _TOP)
    step = (_RIGHT - _LEFT) / max(len(values), 1)
    middles = [(round(_LEFT + (i + 0.5) * step, 1), name) for i, name in enumerate(values)]
    width = round(_BAR_SHARE * step, 1)
    bars = [
        _Bar(middle, width, y.place(0), y.place(values[name]), f"{name}: {labels.number(values[name])}")
        for middle, name in middles
    ]
    # The names stand at even steps that take in the first bar and the last.
    every = next(n for n in range(1, len(values) + 2) if (len(values) - 1) % n == 0 and len(values) / n <= _MOST_LABELS)
    return _draw(labels, middles[::every], y, bars=bars)


def ticks(values: Sequence[float]) -> list[float]:
    """A few round numbers, evenly spaced, that enclose the values."""
    low, high = min(values, default=0), max(values, default=1)
    high = high if high - low > 1e-9 else low + 1
    unit = 10.0 ** math.floor(math.log10((high - low) / 5))
    step = next(unit * size for size in (1, 2, 5, 10) if unit * size * 5.001 >= high - low)
    first, last = math.floor(low / step + 1e-9), math.ceil(high / step - 1e-9)
    return [round(i * step, 12) for i in range(first, last + 1)]


def rounded_scores(scores: Counter[float]) -> dict[float, int]:
    """How many scores lie nearest to each step from -1 to 1."""
    counts = dict.fromkeys(range(-_STEPS, _STEPS + 1), 0)
    for score, count in scores.items():
        # Halves go away from 0: rounding them to even would pile a lexicon's 0.25 and 0.15 on one step.
        step = int(abs(score) * _STEPS + 0.5001)
        counts[step if score > 0 else -step] += count
    return {step / _STEPS: count for step, count in counts.items()}


def _draw(labels: Labels, x_marks: list[tuple[float, str]], y: _Axis, **shapes: object) -> Markup:
    frame = {"width": _WIDTH, "height": _HEIGHT, "left": _LEFT, "right": _RIGHT, "bottom": _BOTTOM}
    shapes = {"lines": {}, "bands": {}, "bars": []} | shapes
    template = TEMPLATES.get_template("chart.svg")
    return Markup(template.render(frame | shapes, labels=labels, x_marks=x_marks, y_marks=y.marks(labels)))
