"""An experiment's tables and plots: how they are gathered, compared with the theses' figures, and stored."""

import json
import tomllib
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import asdict, dataclass, replace
from fnmatch import fnmatchcase
from functools import cache
from importlib import resources
from pathlib import Path
from statistics import fmean, stdev
from typing import Any, Literal, NamedTuple, Self, get_args

from xlsenti.errors import InputError

FORMAT = 1
NOT_FOUND = "Cause not found"
NOT_EXAMINED = f"{NOT_FOUND}: only full runs on the reference data with the offline engine have been examined."
Column = Literal["thesis", "default", "control"]


@dataclass(frozen=True)
class Measured:
    mean: float
    spread: float | None
    """The standard deviation over seeds, if there were several."""


@dataclass(frozen=True)
class Figure:
    name: str
    published: float | None
    thesis: Measured | None
    """Our figure by the thesis's method."""
    default: Measured | None
    """Our figure by the matching command with no options."""
    cause: str = ""
    """Why `thesis` is more than 2 points from `published`, if it is."""
    control: Measured | None = None
    """Our figure with the change from the thesis's text that the table's method names. It tests a cause."""


class Unit(NamedTuple):
    decimals: int
    tolerance: float
    """The difference, in this unit, that counts as 2 points."""
    is_relative: bool = False


UNITS = {"percent": Unit(1, 2), "ratio": Unit(3, 0.02), "count": Unit(0, 0.02, is_relative=True)}


@dataclass(frozen=True)
class Table:
    key: str
    title: str
    unit: str
    method: str
    figures: list[Figure]

    def differs(self, figure: Figure) -> bool:
        if figure.published is None or figure.thesis is None:
            return False
        unit = UNITS[self.unit]
        allowed = unit.tolerance * (figure.published if unit.is_relative else 1)
        return abs(figure.thesis.mean - figure.published) > allowed

    def control_explains(self, figure: Figure) -> bool:
        """Whether the control is within 2 points, or else closes two thirds of the difference."""
        if figure.published is None or figure.thesis is None or figure.control is None:
            return False
        before, after = (abs(ours.mean - figure.published) for ours in (figure.thesis, figure.control))
        return after <= before / 3 or not self.differs(replace(figure, thesis=figure.control))


@dataclass(frozen=True)
class Plot:
    key: str
    title: str
    x: str
    y: str
    series: dict[str, list[tuple[float, float]]]


@dataclass(frozen=True)
class Input:
    name: str
    rows: int
    sha256: str


@dataclass(frozen=True)
class Conditions:
    seeds: list[int]
    engine: str | None
    """None where nothing is translated."""
    most_rows: int | None
    inputs: list[Input]
    missing: list[str]
    """The data that it ran without, and where to get it."""
    versions: dict[str, str]
    cpu_seconds: float


@dataclass(frozen=True)
class Result:
    experiment: str
    title: str
    conditions: Conditions
    tables: list[Table]
    plots: list[Plot]

    def record(self) -> dict[str, Any]:
        return {"format": FORMAT, **asdict(self)}


def read_result(path: Path) -> Result:
    try:
        saved = json.loads(path.read_text(encoding="utf-8"))
        if saved.pop("format") != FORMAT:
            raise ValueError
        inputs = [Input(**one) for one in saved["conditions"]["inputs"]]
        conditions = Conditions(**saved["conditions"] | {"inputs": inputs})
        tables = [Table(**table | {"figures": list(map(_figure, table["figures"]))}) for table in saved["tables"]]
        plots = [Plot(**plot) for plot in saved["plots"]]
        return Result(**saved | {"conditions": conditions, "tables": tables, "plots": plots})
    except (ValueError, KeyError, TypeError, AttributeError):
        raise InputError("this version cannot read it as a result; run that experiment again", path) from None


def _figure(saved: dict[str, Any]) -> Figure:
    columns = saved["thesis"], saved["default"], saved.get("control")
    thesis, default, control = (column and Measured(**column) for column in columns)
    return Figure(saved["name"], saved["published"], thesis, default, saved["cause"], control)


@cache
def read_toml(name: str) -> dict[str, Any]:
    """Read one of this package's TOML files."""
    return tomllib.loads((resources.files("xlsenti.experiments") / f"{name}.toml").read_text(encoding="utf-8"))


def published(*keys: str) -> dict[str, float]:
    """Return a published table's figures by the name `row, column`, or the mean of several tables'."""
    tables = [_figures(read_toml("published").get(key, {})) for key in keys]
    return {name: round(fmean(table[name] for table in tables), 4) for name in tables[0]}


def with_causes(result: Result) -> Result:
    """Give each figure that is over 2 points from the published one its cause, or say that none is known."""
    conditions, known = result.conditions, read_toml("causes")
    is_reference = all(one.sha256.startswith(known["reference"].get(one.name, "?")) for one in conditions.inputs)
    is_plain = not conditions.most_rows and not conditions.missing and conditions.engine in (None, "dictionary")

    def cause(table: Table, figure: Figure) -> str:
        if not table.differs(figure):
            return ""
        causes = (one for one in known["cause"] if fnmatchcase(table.key, one["table"]))
        causes = (one for one in causes if table.control_explains(figure) or not one.get("by_control"))
        fitting = (one["text"] for one in causes if any(fnmatchcase(figure.name, name) for name in one["figures"]))
        return " ".join(next(fitting, f"{NOT_FOUND}.").split()) if is_reference and is_plain else NOT_EXAMINED

    tables = [replace(t, figures=[replace(f, cause=cause(t, f)) for f in t.figures]) for t in result.tables]
    return replace(result, tables=tables)


def _figures(table: dict[str, Any]) -> dict[str, float]:
    return {
        f"{row}, {column}": value * table.get("scale", 1)
        for row, values in table.get("rows", {}).items()
        for column, value in zip(table["columns"], values, strict=True)
    }


class TableBuilder:
    """Gathers a table. The values that a cell gets for one seed are averaged, and its spread is over those averages.

    The published figures are those under `key`, or the mean of those under each of `compared`.
    """

    def __init__(self, key: str, title: str, method: str, unit: str = "percent", compared: Iterable[str] = ()) -> None:
        self._key, self._title, self._method, self._unit = key, title, method, unit
        self._published = published(*compared or [key])
        self._cells: dict[str, dict[Column, dict[int, list[float]]]] = defaultdict(dict)

    def add(
        self, name: str, value: float, seed: int = 0, column: Column = "thesis", *, default: float | None = None
    ) -> None:
        """Add a measurement, and the `default` method's beside it. In a table of percentages, give shares of 1."""
        if default is not None:
            self.add(name, default, seed, "default")
        seeds = self._cells[name].setdefault(column, defaultdict(list))
        seeds[seed].append(float(value) * (100 if self._unit == "percent" else 1))

    def sort_rows(self) -> Self:
        """Put the rows in alphabetical order, not in that of their first values."""
        self._cells = dict(sorted(self._cells.items()))
        return self

    def build(self) -> Table:
        figures = []
        for name, cells in self._cells.items():
            thesis, default, control = (_measured(cells.get(column)) for column in get_args(Column))
            figures.append(Figure(name, self._published.get(name), thesis, default, control=control))
        return Table(self._key, self._title, self._unit, self._method, figures)


class PlotBuilder:
    """Gathers a plot. The values that a series gets at one place are averaged."""

    def __init__(self, key: str, title: str, x: str, y: str, scale: float = 100) -> None:
        self._labels, self._scale = (key, title, x, y), scale
        self._values: dict[str, dict[float, list[float]]] = defaultdict(lambda: defaultdict(list))

    def add(self, series: str, x: float, y: float) -> None:
        self._values[series][x].append(y * self._scale)

    def build(self) -> Plot:
        series = {name: [(x, round(fmean(at[x]), 4)) for x in sorted(at)] for name, at in self._values.items()}
        return Plot(*self._labels, series)


Findings = list[TableBuilder | PlotBuilder]


def _measured(seeds: dict[int, list[float]] | None) -> Measured | None:
    if not seeds:
        return None
    means = list(map(fmean, seeds.values()))
    return Measured(round(fmean(means), 4), round(stdev(means), 4) if len(means) > 1 else None)
