"""The shares of the classes in each group of a corpus's rows, as a table."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from xlsenti.analysis.groups import Grouping, combine, find_date_column, group_by_period, group_by_value
from xlsenti.analysis.rows import Rows, Scanned
from xlsenti.analysis.shares import (
    LabelledSample,
    LabelPredictor,
    Shares,
    corrected_shares,
    count_classes,
    counted_shares,
)
from xlsenti.corpus import PathLike, added_columns
from xlsenti.corpus.columns import given_column, named_columns
from xlsenti.corpus.formats import SheetDesign
from xlsenti.corpus.labels import decode_ratings
from xlsenti.corpus.table import quoted
from xlsenti.errors import InputError
from xlsenti.learning.sheets import Sheet, read_sheets, text_keys
from xlsenti.verdicts import CLASSES, DECIMALS, NEUTRAL, class_numbers

log = logging.getLogger(__name__)

ASSOCIATION_ROWS = 10_000
"""So many of the first rows are classified beforehand, for the predictor of labels."""
_FEWEST_LABELS = 20
_SUSPICIOUS_AGREEMENT = 0.98
_LEAST_FOUND = 0.2
"""A sheet of which a smaller share is in the corpus was drawn from another. Short texts may be in both."""
_FALSE_ALARMS, _LEAST_DEPENDENCE = 0.001, 0.25
"""The p-value and Cramér's V beyond which a row's being labelled plainly depends on its predicted class."""
_FEWEST_BLANKS, _MOST_BLANKS = 10, 2000
_MOST_CHARTED = 400
_VISIBLE_ROWS = 20
"""The chart stands under a table of up to so many rows, and beside a longer one."""
_COLOURS = {"negative": "#C2490F", "neutral": "#9AA3AF", "positive": "#1C62A8"}


@dataclass(frozen=True)
class Summary:
    """Figures for each combination of the groupings' values that occurs."""

    groupings: Sequence[Grouping]
    places: list[NDArray[np.int64]]
    """For each grouping, each group's position in its values."""
    groups: NDArray[np.int64]
    """Each row's group, or -1 for a row that is not data."""
    counts: NDArray[np.int64]
    """Groups by predicted classes."""
    shares: Shares
    no_text: NDArray[np.int64]
    no_text_stars: NDArray[np.float64] | None
    """The mean stars of the rows without a text, if the table has stars."""
    classes: tuple[str, ...]
    """The classes to show."""

    def table(self) -> pa.Table:
        """Give the table that `xlsenti summarize` writes."""
        figures = {"rows": self.counts.sum(axis=1)}
        for name in self.classes:
            for suffix, values in zip(("", "_low", "_high"), self.shares, strict=True):
                figures[name + suffix] = values[:, CLASSES.index(name)].round(DECIMALS)
        figures["no_text"] = self.no_text
        if self.no_text_stars is not None:
            figures["no_text_stars"] = self.no_text_stars.round(2)
        names = added_columns(list(figures), *(grouping.name for grouping in self.groupings))
        groups = [pa.array(g.values, pa.string()).take(at) for g, at in zip(self.groupings, self.places, strict=True)]
        return pa.table([*groups, *(pa.array(a, from_pandas=True) for a in figures.values())], [*names, *figures])

    def write(self, output: PathLike | None, rows: Rows, delimiter: str | None = None, raw_cells: bool = False) -> None:
        """Write the table in the format that `output` names. A workbook also gets percentages and a chart."""
        table, design = self.table(), SheetDesign(range(len(self.groupings)), self._prepare_sheet)
        with rows.write_table(output, table.column_names, delimiter, raw_cells, design) as writer:
            writer.write_columns([column.combine_chunks() for column in table.columns])

    def _prepare_sheet(self, book: Any, sheet: Any) -> None:
        """Format the columns, and chart the shares: as lines with their intervals over time, or else as bars."""
        table, named = self.table(), len(self.groupings)
        last, header = min(len(table), _MOST_CHARTED), table.column_names
        sheet.set_column(0, len(header) - 1, 14)
        sheet.set_column(named + 1, named + 3 * len(self.classes), 14, book.add_format({"num_format": "0.0%"}))
        is_trend = named == 1 and self.groupings[0].period is not None
        chart = book.add_chart({"type": "line"} if is_trend else {"type": "column", "subtype": "stacked"})
        columns = range(named + 1, named + 1 + 3 * len(self.classes), 1 if is_trend else 3)
        for column in columns:
            name, _, bound = header[column].partition("_")
            line = {"color": _COLOURS[name]} | ({"width": 0.75, "dash_type": "dash"} if bound else {})
            series = {"name": header[column], "values": [sheet.name, 1, column, last, column]}
            series |= {"values_data": table[column][:last].fill_null(0).to_pylist()}
            series |= {"categories": [sheet.name, 1, 0, last, named - 1]} if named else {}
            chart.add_series(series | ({"line": line} if is_trend else {"fill": line, "gap": 50}))
        chart.set_y_axis({"num_format": "0%", "min": 0, "max": None if is_trend else 1})
        chart.set_legend(
            {"position": "bottom", "delete_series": [at for at in range(len(columns)) if is_trend and at % 3]}
        )
        chart.set_size({"width": 760, "height": 400})
        sheet.insert_chart(*((len(table) + 2, 0) if len(table) <= _VISIBLE_ROWS else (1, len(header) + 1)), chart)


class Summarizer:
    """Gathers the rows' groups and predictions, from which the shares for any of the groupings follow.

    Parameters
    ----------
    rows : Rows
        The corpus. Its settings name the groupings and any labelled sample.
    seek_dates : bool
        Group by a column of dates even if none was asked for, in periods of a fitting length.
    """

    def __init__(self, rows: Rows, *, seek_dates: bool = False) -> None:
        self._rows, corpus = rows, rows.corpus
        by = list(dict.fromkeys(given_column(rows.table, name, "`by=`") for name in rows.settings.by))
        date = self._date_column(by, seek_dates)
        stars = next(iter(corpus.rating_columns or named_columns(rows.table, "rating")), None)
        self.numbers, self.is_data, cells = rows.read([*by, date, stars])
        self.groupings: list[Grouping] = []
        for column in by if date is None or date in by else [date, *by]:
            if column != date:
                self.groupings.append(group_by_value(rows.table.header[column], cells[column]))
            elif periods := self._periods(column, cells[column], column in by, seek_dates):
                self.groupings.append(periods)
        self._stars = None if stars is None else _stars(cells[stars])
        self.classes = np.full(len(self.numbers), -1, np.int8)
        self.has_text = np.zeros(len(self.numbers), bool)
        self._predictor: LabelPredictor | None = None
        self.labelled = 0
        if rows.settings.labels:
            self._learn_errors()

    def _date_column(self, by: list[int], seek_dates: bool) -> int | None:
        rows, settings = self._rows, self._rows.settings
        if settings.date_column:
            return given_column(rows.table, settings.date_column, "`date_column=`")
        found = find_date_column(rows.corpus, by, rows.language, anywhere=seek_dates, needed=bool(settings.period))
        if found is None and settings.period:
            problem = (
                f"cannot tell which column holds the dates; give `date_column=` one of {quoted(rows.table.header)}"
            )
            raise InputError(problem, rows.table.path)
        return found

    def _periods(self, column: int, cells: pa.Array, is_named: bool, seek_dates: bool) -> Grouping | None:
        """Group by dates. A fault in dates that nobody asked for only leaves them out."""
        table, settings = self._rows.table, self._rows.settings
        name, lang = table.header[column], self._rows.language
        try:
            found = group_by_period(name, cells, lang, settings.period, settings.date_order, few=seek_dates)
        except InputError as error:
            if is_named or settings.period or settings.date_column:
                raise InputError(str(error), table.path) from None
            log.warning("%s: no trend is shown: %s", table.path, error)
            return None
        log.info("%s: dates in %r, by %s", table.path, name, found.period)
        return found

    def _learn_errors(self) -> None:
        """Read the labelled sample, find its rows in the corpus, and fit the predictor of labels."""
        rows = self._rows
        given, keys = read_sheets(rows.settings.labels, rows.reading).matched(
            map(rows.corpus.texts, rows.table.batches())
        )
        self._check_random(given, keys)
        sheet = given.with_copies(keys)
        places = sheet.locate(keys)
        used = np.arange(len(places)) if rows.stored is None else np.flatnonzero(places >= 0)
        documents, self._places, self._weights = sheet.documents.take(used), places[used], sheet.weights[used]
        self.labelled = len(used) - (len(sheet.rows) - len(given.rows))
        if self.labelled < _FEWEST_LABELS:
            raise InputError(f"{self.labelled} labelled rows cannot correct the shares; label {_FEWEST_LABELS} or more")
        if missing := int(np.sum(places < 0)):
            fate = "they are taken for a sample of texts like its own" if rows.stored is None else "they are left out"
            log.warning("%s: %d labelled texts are not in it; %s", rows.table.path, missing, fate)
        verdicts = rows.classify(documents.texts) if rows.stored is None else rows.stored.take(self._places)
        is_learned = rows.stored is not None or not rows.uses_rules
        if is_learned and np.mean(verdicts.predictions == np.array(documents.labels, object)) > _SUSPICIOUS_AGREEMENT:
            log.warning("the predictions match the labels; if they were learned from them, the intervals do not hold")
        first = rows.corpus.texts(next(rows.table.batches(ASSOCIATION_ROWS)))
        judged = rows.classify(first) if rows.stored is None else rows.stored[: len(first)]
        self._predictor = LabelPredictor(documents.texts, verdicts, documents.labels, self._weights, first, judged)
        self._probabilities = np.zeros((len(self.numbers), len(CLASSES)))
        self._has_neutral_labels = NEUTRAL in documents.labels

    def _check_random(self, sheet: Sheet, keys: NDArray[np.int64]) -> None:
        """Refuse a sheet whose labelled rows are plainly no random sample of the corpus with these `text_keys`."""
        from scipy.special import chdtrc

        labelled = text_keys(sheet.documents.texts)
        for name, blanks in sheet.blanks.items():
            own = np.flatnonzero(sheet.files == name)
            found = int(np.isin(labelled[own], keys).sum())
            if sheet.rows[own].any() and sheet.chances[own].any() and found < _LEAST_FOUND * len(own):
                problem = f"only {found} of its {len(own)} labelled texts are in {self._rows.table.path}"
                raise InputError(f"{problem}, so it was drawn from another file; label a sample of this one", name)
            left = np.flatnonzero(~np.isin(text_keys(blanks), labelled))
            texts = [blanks[at] for at in left[:: len(left) // _MOST_BLANKS + 1] if blanks[at].strip()]
            if min(len(texts), len(own)) < _FEWEST_BLANKS:
                continue
            classes = class_numbers(self._rows.classify(texts + sheet.documents.take(own).texts).predictions)
            counts = count_classes((np.arange(len(classes)) >= len(texts)).astype(np.int64), classes, 2)
            expected = np.outer(counts.sum(axis=1), counts.sum(axis=0)) / counts.sum()
            excess = np.sum((counts - expected)[expected > 0] ** 2 / expected[expected > 0])
            if excess > _LEAST_DEPENDENCE**2 * counts.sum() and chdtrc(len(CLASSES) - 1, excess) < _FALSE_ALARMS:
                favoured = CLASSES[np.argmax((counts - expected)[1])]
                problem = f"rows that seem {favoured} were labelled far more often than others, so the labels are"
                raise InputError(f"{problem} no random sample; label every row, from the top down", name)

    def add(self, batch: Scanned) -> None:
        """Take in a batch's verdicts."""
        self.has_text[batch.rows], self.classes[batch.rows] = batch.has_text, class_numbers(batch.verdicts.predictions)
        if self._predictor:
            self._probabilities[batch.rows] = self._predictor.predict(batch.texts, batch.verdicts)

    def summarize(self, groupings: Sequence[Grouping]) -> Summary:
        """Give the figures for some of the `groupings`, once all batches have been added."""
        groups, firsts = combine(groupings, self.is_data)
        size, judged = len(firsts), self.classes >= 0
        counts = count_classes(groups, self.classes, size)
        shares = counted_shares(counts)
        has_neutral = not self._rows.settings.binary
        if self._predictor:
            is_found = self._places >= 0
            self._probabilities[self._places[is_found]] = self._predictor.held_out[is_found]
            own = np.where(is_found, groups[self._places], -1 if size > 1 else 0)
            sample = LabelledSample(own, self._predictor.errors, self._weights, is_found)
            shares = corrected_shares(groups[judged], self._probabilities[judged], size, sample)
            has_neutral |= self._has_neutral_labels
        empty, stars = self.is_data & ~self.has_text, None
        if self._stars is not None:
            rated = empty & ~np.isnan(self._stars)
            totals, ratings = (np.bincount(groups[rated], each, size) for each in (self._stars[rated], None))
            stars = totals / np.where(ratings, ratings, np.nan)
        places = [grouping.groups[firsts] for grouping in groupings]
        classes = tuple(name for name in CLASSES if has_neutral or name != NEUTRAL)
        return Summary(
            groupings, places, groups, counts, shares, np.bincount(groups[empty], None, size), stars, classes
        )


def _stars(cells: pa.Array) -> NDArray[np.float64] | None:
    encoded = cells.dictionary_encode()
    stars = decode_ratings(encoded.dictionary.to_pylist())
    return None if stars is None else np.array(stars, float)[encoded.indices.to_numpy()]


def summarize_rows(rows: Rows) -> Summary:
    """Do what `xlsenti summarize` does, short of writing."""
    summarizer = Summarizer(rows)
    for batch in rows.scan():
        summarizer.add(batch)
    if summarizer.labelled:
        log.info("the shares are corrected by %d labels, and the intervals cover the errors", summarizer.labelled)
    else:
        log.info("the intervals cover sampling only, not the classifier's errors; `labels=` corrects for those")
    return summarizer.summarize(summarizer.groupings)
