"""Write results as JSON, as SVG plots and as one Markdown page."""

import json
import os
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple
from urllib.parse import quote

from xlsenti.corpus import atomic_output
from xlsenti.errors import InputError
from xlsenti.evaluation.report.charts import Labels, line_chart
from xlsenti.experiments.catalogue import EXPERIMENTS
from xlsenti.experiments.results import NOT_FOUND, UNITS, Conditions, Measured, Plot, Result, Table, read_result

_INTRODUCTION = """\
# Results

`xlsenti reproduce --page` generates this page from the JSON of each experiment; do not edit it. The theses are
Demirtas, *Cross-Lingual Sentiment Analysis with Machine Translation* (2013), and Ponomareva, *Graph-based approaches
for semi-supervised and cross-domain sentiment analysis* (2014).

- **Published** is the thesis's figure. It is empty where the thesis has only a plot.
- **Thesis's method** is ours with the thesis's settings. **Default** is ours with today's defaults, on the same rows.
- **Control** is ours with a change from the thesis's text, which the table names. It is given as the cause only of
  the figures that it brings within 2 points, or two thirds of the way.
- **±** is the standard deviation over seeds, which draw the folds and the labelled rows. Without it, there was one run.
- **Difference** is given where the thesis's method is more than 2 points from the published figure (0.02 for a ratio,
  2% for a count), with the number of its cause under the table.
- Repeated texts are kept once, so no text is both taught and tested. The theses' methods read a review's body, and its
  title only as TitlePWP; the defaults read both, as the commands do. The defaults and the shipped lexicons were
  developed on these corpora, so their figures are not those of unseen data.
"""


class Cells(NamedTuple):
    header: list[str]
    rows: list[list[str]]
    causes: list[str]
    """Numbered, as the rows refer to them."""


def cells(table: Table) -> Cells:
    """Format a table as text cells, leaving out empty columns."""
    decimals, causes = UNITS[table.unit].decimals, list(dict.fromkeys(f.cause for f in table.figures if f.cause))

    def shown(value: Measured | None) -> str:
        spread = "" if value is None or value.spread is None else f" ± {value.spread:,.{decimals}f}"
        return "" if value is None else f"{value.mean:z,.{decimals}f}{spread}"

    rows = [["Figure", "Published", "Thesis's method", "Control", "Default", "Difference"]]
    for figure in table.figures:
        published, difference = None if figure.published is None else Measured(figure.published, None), ""
        if figure.cause and figure.thesis and published:
            difference = f"{figure.thesis.mean - published.mean:+,.{decimals}f} ({causes.index(figure.cause) + 1})"
        rows.append([figure.name, *map(shown, (published, figure.thesis, figure.control, figure.default)), difference])
    header, *rows = map(list, zip(*(column for column in zip(*rows, strict=True) if any(column[1:])), strict=True))
    return Cells(header, rows, [f"{number}. {cause}" for number, cause in enumerate(causes, 1)])


def make_folder(output: Path) -> None:
    """Make the folder for the results, so that a bad name fails before any experiment runs."""
    try:
        output.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(f"cannot make this folder ({error.strerror}); name another with `output=`", output) from error


def save(result: Result, folder: Path) -> None:
    """Write the JSON, and an SVG file for each plot."""
    write_text(folder / f"{result.experiment}.json", json.dumps(result.record(), indent=1, ensure_ascii=False) + "\n")
    for plot in result.plots:
        write_text(plot_path(folder, result, plot), line_chart(plot.series, Labels(plot.title, plot.x, plot.y)))


def plot_path(folder: Path, result: Result, plot: Plot) -> Path:
    return folder / f"{result.experiment}-{plot.key}.svg"


def write_text(path: Path, text: str, inputs: Sequence[Path] = ()) -> None:
    with atomic_output(path, inputs) as temporary:
        temporary.write_text(text, encoding="utf-8", newline="\n")


def write_page(folder: Path, path: Path) -> None:
    """Write the Markdown page of all the results that `folder` holds."""
    files = [file for name in EXPERIMENTS if (file := folder / f"{name}.json").is_file()]
    if not files:
        raise InputError("there is no result in it; run an experiment, or name the folder with `output=`", folder)
    results, place = list(map(read_result, files)), Path(os.path.relpath(folder, path.parent))
    blocks = [_INTRODUCTION.rstrip(), *_overview(results), *(b for result in results for b in _section(result, place))]
    write_text(path, "\n\n".join(filter(None, blocks)) + "\n", files)


def _overview(results: Sequence[Result]) -> Iterator[str]:
    rows = []
    for result in results:
        figures = [figure for table in result.tables for figure in table.figures if figure.published is not None]
        causes = [figure.cause for figure in figures if figure.cause]
        counts = len(figures), len(figures) - len(causes), sum(cause.startswith(NOT_FOUND) for cause in causes)
        name, seconds = f"[{result.experiment}](#{result.experiment})", f"{result.conditions.cpu_seconds:.0f}"
        rows.append([name, result.title, *map(str, counts), seconds])
    yield _markdown(["Experiment", "Source", "Comparisons", "Within 2 points", "Cause not found", "CPU, s"], rows)
    total = sum(result.conditions.cpu_seconds for result in results) / 60
    absent = [name for name in EXPERIMENTS if name not in {result.experiment for result in results}]
    yield f"These runs took {total:.1f} minutes of CPU." + f" Not run: {', '.join(absent)}." * bool(absent)


def _section(result: Result, folder: Path) -> Iterator[str]:
    conditions, versions = result.conditions, result.conditions.versions
    yield f"## {result.experiment}"
    inputs = ", ".join(f"`{one.name}` ({one.rows:,})" for one in conditions.inputs)
    link = quote((folder / f"{result.experiment}.json").as_posix())
    yield f"{result.title}. Data and its rows: {inputs}. xlsenti {versions['xlsenti']}; [JSON]({link})."
    yield f"```\nxlsenti reproduce {result.experiment} --data DIR{_options(conditions)}\n```"
    yield from (f"Run in part, as {problem}" for problem in conditions.missing)
    for table in result.tables:
        header, rows, causes = cells(table)
        yield from (f"### {table.title}", table.method, _markdown(header, rows), "\n".join(causes))
    for plot in result.plots:
        yield f"### {plot.title}\n\n![{plot.title}]({quote(plot_path(folder, result, plot).as_posix())})"


def _options(conditions: Conditions) -> str:
    seeds, engine = conditions.seeds, None if conditions.engine == "dictionary" else conditions.engine
    given = {"seeds": len(seeds), "seed": seeds[0], "rows": conditions.most_rows, "engine": engine}
    return "".join(f" --{name} {value}" for name, value in given.items() if value)


def _markdown(header: list[str], rows: list[list[str]]) -> str:
    return "\n".join(f"| {' | '.join(row)} |" for row in (header, ["---"] * len(header), *rows))
