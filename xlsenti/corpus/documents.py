"""A corpus: a table whose columns have been given their meaning."""

import logging
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from itertools import chain
from typing import Any, Literal

from xlsenti.corpus import columns
from xlsenti.corpus.cells import Cell
from xlsenti.corpus.labels import decode_labels, decode_ratings, label_value
from xlsenti.corpus.memory import Data
from xlsenti.corpus.reading import open_table
from xlsenti.corpus.records import Documents, titled
from xlsenti.corpus.table import WRAPPED_ROWS, Batch, Table
from xlsenti.corpus.vocabulary import COLUMN_NAMES, fold
from xlsenti.errors import InputError

log = logging.getLogger(__name__)

LabelUse = Literal["required", "optional", "ignore"]

_SAMPLE_ROWS = 500


@dataclass(frozen=True)
class ReadOptions:
    """What the user has said of a file. A column is given by name or by number from 1; None means "find it"."""

    text_column: str | None = None
    title_column: str | None = None
    label_column: str | None = None
    label_map: Mapping[str, str] | None = None
    encoding: str | None = None
    language: str = "tr"
    sheet: str | None = None
    revise: Callable[["Corpus", Batch], "Corpus"] | None = None
    """Sees the columns that were found and the first rows, and may choose other columns or refuse the file."""


_DEFAULTS = ReadOptions()


@dataclass(frozen=True)
class Corpus:
    """A table, and the columns that hold its texts and labels."""

    table: Table
    text_column: int
    title_column: int | None
    label_column: int | None

    def texts(self, batch: Batch) -> list[str]:
        """Each row's text, after its title and a line break where it has a title."""
        bodies = batch.texts(self.text_column)
        if self.title_column is None:
            return bodies
        return list(map(titled, batch.texts(self.title_column), bodies))

    def required_label_column(self) -> int:
        if self.label_column is None:
            problem = "cannot tell which column holds the labels"
            raise InputError(f"{problem}; give --label-column one of {columns.listed(self.table)}", self.table.path)
        return self.label_column

    def decode(self, cells: list[str], numbers: Sequence[int], label_map: Mapping[str, str] | None) -> list[str | None]:
        """The classes that all the cells of the label column stand for."""
        is_rating = self.label_column in columns.named_columns(self.table, "rating")
        if is_rating and not label_map and set(map(label_value, set(cells))) - {None} == {1}:
            problem = "every rating is 1, which may be one star or positive; say which with --label-map 1=negative"
            raise InputError(problem, self.table.path)
        return decode_labels(cells, numbers, self.table.path, label_map)


@contextmanager
def open_corpus(path: Data, options: ReadOptions = _DEFAULTS, *, labels: bool = False) -> Iterator[Corpus]:
    """Open a corpus for streaming. The label column is looked for only with `labels`, and may not be there."""
    given = filter(None, (options.text_column, options.title_column, options.label_column))
    names = chain(given, *COLUMN_NAMES.values())
    with open_table(path, encoding=options.encoding, language=options.language, names=names) as table:
        table.strict = True
        table.check_top()
        if table.preamble and not table.has_header:
            log.info("%s: skipping %d comment lines on top", table.path, len(table.preamble))
        sample = next(table.batches(_SAMPLE_ROWS), None)
        if sample is None:
            raise InputError("there is a header but no rows; give a file that has some", table.path)
        if len(table.header) == 1 and not table.has_header and _is_wrapped(sample.texts(0)):
            raise InputError(WRAPPED_ROWS, table.path, sample.numbers[0])
        corpus = _find_columns(table, sample, options, labels)
        if any(_is_nested(row[corpus.text_column], len(sample.rows)) for row in sample.rows):
            problem = f"{table.header[corpus.text_column]!r} holds a table of its own, not a text"
            raise InputError(f"{problem}; save one object for each row, as JSON Lines or in one array", table.path)
        if options.revise:
            corpus = options.revise(corpus, sample)
        roles = {"text": corpus.text_column, "title": corpus.title_column, "labels": corpus.label_column}
        found = ", ".join(f"{role} in {table.header[c]!r}" for role, c in roles.items() if c is not None)
        log.info("%s: %s%s", table.path, "" if table.has_header else "no header; ", found)
        yield corpus


def read_corpus(
    path: Data,
    options: ReadOptions = _DEFAULTS,
    *,
    labels: LabelUse = "optional",
    text_column: str | None = None,
    title_column: str | None = None,
    label_column: str | None = None,
    label_map: Mapping[str, str] | None = None,
    encoding: str | None = None,
    sheet: str | None = None,
    lang: str | None = None,
) -> Documents:
    """Read a whole corpus. Where labels are `required` some row must have one, though others may not."""
    given: dict[str, Any] = {"text_column": text_column, "title_column": title_column, "label_column": label_column}
    given |= {"label_map": label_map, "encoding": encoding, "sheet": sheet, "language": lang}
    options = replace(options, **{name: value for name, value in given.items() if value is not None})
    with open_corpus(path, options, labels=labels != "ignore") as corpus:
        return read_documents(corpus, options, labels)


def read_documents(corpus: Corpus, options: ReadOptions = _DEFAULTS, labels: LabelUse = "optional") -> Documents:
    """All the rows of a corpus that is open."""
    table = corpus.table
    label = corpus.required_label_column() if labels == "required" else corpus.label_column
    rated = columns.named_columns(table, "rating") if labels != "ignore" else []
    cells: dict[int | None, list[str]] = {c: [] for c in (corpus.text_column, corpus.title_column, label, *rated)}
    texts: list[str] = []
    numbers: list[int] = []
    for batch in table.batches():
        texts += corpus.texts(batch)
        numbers += batch.numbers
        for column, kept in cells.items():
            kept += [""] * len(batch.rows) if column is None else batch.texts(column)
    decoded = corpus.decode(cells[label], numbers, options.label_map)
    if labels == "required" and not any(decoded):
        raise InputError("the label column is empty; fill it in, or name another with --label-column", table.path)
    ratings = next(filter(None, (decode_ratings(cells[column]) for column in (label, *rated))), None)
    if rated and ratings is None and label not in rated:
        log.info("%s: %r is not used, as it is not all stars from 1 to 5", table.path, table.header[rated[0]])
    return Documents(texts, decoded, cells[corpus.title_column], cells[corpus.text_column], ratings, numbers=numbers)


def _is_wrapped(texts: list[str]) -> bool:
    """Whether one column holds a header and rows, as when Turkish Excel has opened a file with commas."""
    known = set(map(fold, COLUMN_NAMES["text"]))
    return any(
        len(names := texts[0][:2000].split(mark)) > 1
        and f"{mark} " not in texts[0]
        and not known.isdisjoint(map(fold, names))
        and 2 * sum(text.count(mark) >= len(names) - 1 for text in texts[1:]) >= len(texts)
        for mark in ",;"
    )


def _is_nested(cell: Cell, rows: int) -> bool:
    """Whether a cell holds the rows, as in `{"reviews": [...]}` or pandas's JSON of columns."""
    return isinstance(cell, dict) or (isinstance(cell, list) and rows == 1)


def _find_columns(table: Table, sample: Batch, options: ReadOptions, labels: bool) -> Corpus:
    def given(name: str | None, option: str) -> int | None:
        return columns.given_column(table, name, option) if name else None

    text = given(options.text_column, "--text-column")
    title = given(options.title_column, "--title-column")
    label = given(options.label_column, "--label-column") if labels else None
    if text is None:
        text = columns.text_column(table, sample, {title, label})
        # A title is not added unasked to a text that the user chose, which may be in another language.
        if options.title_column is None:
            title = next((column for column in columns.named_columns(table, "title") if column != label), None)
    if labels and label is None:
        label = columns.label_column(table, sample, {text, title})
    return Corpus(table, text, None if title == text else title, label)
