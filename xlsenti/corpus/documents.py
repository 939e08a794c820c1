"""Opening a table as a corpus, which has columns of texts, titles and labels, and reading it into memory."""

import logging
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, fields, replace
from itertools import chain
from typing import Any, Literal, Self

import pyarrow.compute as pc

from xlsenti.corpus import columns
from xlsenti.corpus.cells import Strings, column_cells, column_strings
from xlsenti.corpus.formats.delimited import WRAPPED_ROWS
from xlsenti.corpus.labels import decode_labels, decode_ratings, label_value
from xlsenti.corpus.reading import Data, open_table
from xlsenti.corpus.table import Batch, Table, quoted
from xlsenti.corpus.vocabulary import COLUMN_NAMES, MOJIBAKE, fold, repair_mojibake
from xlsenti.errors import InputError

log = logging.getLogger(__name__)

LabelUse = Literal["required", "optional", "ignore"]

_SAMPLE_ROWS = 500


@dataclass(frozen=True)
class ReadOptions:
    """How to read a corpus. `read_corpus` describes the fields, and None means that xlsenti decides."""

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
    """A table, and the positions of the columns that hold its texts, titles, labels and stars."""

    table: Table
    text_column: int
    title_column: int | None
    label_column: int | None
    rating_columns: tuple[int, ...] = ()

    def strings(self, batch: Batch) -> Strings:
        """Give each row's text as Arrow strings, after its title and a line break where it has a title."""
        bodies = self.repaired(batch, self.text_column)
        if self.title_column is None:
            return bodies
        titles = self.repaired(batch, self.title_column)
        has_both = pc.and_(pc.not_equal(titles, ""), pc.not_equal(bodies, ""))
        return pc.binary_join_element_wise(titles, bodies, pc.if_else(has_both, "\n", ""))

    def texts(self, batch: Batch) -> list[str]:
        """Give each row's text as `strings` does, in a list."""
        return column_cells(self.strings(batch))

    def repaired(self, batch: Batch, column: int) -> Strings:
        """Give a column as Arrow strings, with any text restored that was once misread in a Windows code page."""
        texts = batch.strings(column)
        if not (suspects := pc.match_substring_regex(texts, MOJIBAKE)).true_count:
            return texts
        garbled = texts.filter(suspects).to_pylist()
        if (restored := list(map(repair_mojibake, garbled))) != garbled:
            self.table.note_once("mojibake", "repairing text that was saved in the wrong encoding, such as Ã§ for ç")
        return pc.replace_with_mask(texts, suspects, column_strings(restored))

    def required_label_column(self) -> int:
        """Give the column of labels, or refuse the corpus for having none."""
        if self.label_column is None:
            problem = "cannot tell which column holds the labels"
            raise InputError(f"{problem}; give `label_column=` one of {quoted(self.table.header)}", self.table.path)
        return self.label_column

    def decode(self, cells: list[str], numbers: Sequence[int], label_map: Mapping[str, str] | None) -> list[str | None]:
        """Decode all the cells of the label column as classes. `numbers` are their rows, for messages."""
        is_rating = self.label_column in self.rating_columns
        if is_rating and not label_map and set(map(label_value, set(cells))) - {None} == {1}:
            problem = "every rating is 1, which may be one star or positive; say which with `label_map=` 1=negative"
            raise InputError(problem, self.table.path)
        return decode_labels(cells, numbers, self.table.path, label_map)


def titled(title: str, body: str) -> str:
    """Join a title and its text with a line break."""
    return f"{title}\n{body}" if title and body else title or body


@dataclass(frozen=True)
class Documents:
    """Texts and what is known of each, as lists of equal length. Only `texts` must be given.

    Parameters
    ----------
    texts : list of str
        The texts to classify. One that has a title begins with it and a line break.
    labels : list of str or None
        Each text's class, such as "positive", or None where it is unlabelled.
    titles : list of str
        Each text's title, or "".
    bodies : list of str
        Each text without its title. By default they are the texts.
    ratings : list of float or None, optional
        Each text's stars from 1 to 5. None if the corpus has no stars.
    translations : list of str
        Each text in another language, or "" where that is not known.
    numbers : list of int
        Each text's row in its file, as a spreadsheet shows it. By default they count from 1.
    ids : list of str
        Each text's identifier, by which parallel corpora are aligned, or "".
    """

    texts: list[str]
    labels: list[str | None] = field(default_factory=list)
    titles: list[str] = field(default_factory=list)
    bodies: list[str] = field(default_factory=list)
    ratings: list[float | None] | None = None
    translations: list[str] = field(default_factory=list)
    numbers: list[int] = field(default_factory=list)
    ids: list[str] = field(default_factory=list)

    def __post_init__(self) -> None:
        size = len(self.texts)
        defaults: dict[str, Iterable[Any]] = {
            "labels": [None] * size,
            "bodies": self.texts,
            "numbers": range(1, size + 1),
        }
        for name, column in self._columns().items():
            if not len(column):
                object.__setattr__(self, name, list(defaults.get(name, [""] * size)))
            elif len(column) != size:
                raise InputError(f"there are {size:,} texts but {len(column):,} {name}; give one for each")

    def __len__(self) -> int:
        return len(self.texts)

    def __add__(self, other: "Documents") -> Self:
        """Join two corpora. The result has ratings if either has."""
        joined = {
            name: [*(getattr(self, name) or [None] * len(self)), *(getattr(other, name) or [None] * len(other))]
            for name in self._columns() | other._columns()
        }
        return replace(self, **joined)

    def take(self, rows: Iterable[int]) -> Self:
        """Select the documents at the positions `rows`, in that order."""
        rows = list(rows)
        taken: dict[str, Any] = {name: [column[row] for row in rows] for name, column in self._columns().items()}
        return replace(self, **taken)

    def rows_of(self, classes: Iterable[str]) -> list[int]:
        """Find the positions of the documents that have a text and a label among `classes`."""
        wanted = set(classes)
        return [row for row, label in enumerate(self.labels) if label in wanted and self.texts[row].strip()]

    def _columns(self) -> dict[str, Sequence[Any]]:
        return {each.name: column for each in fields(Documents) if (column := getattr(self, each.name)) is not None}


@contextmanager
def open_corpus(path: Data, options: ReadOptions = _DEFAULTS, *, labels: bool = False) -> Iterator[Corpus]:
    """Open a corpus for streaming. The label column is looked for only with `labels`, and may not be there."""
    given = filter(None, (options.text_column, options.title_column, options.label_column))
    names = chain(map(str, given), *COLUMN_NAMES.values())
    with open_table(
        path, encoding=options.encoding, language=options.language, names=names, sheet=options.sheet, has_texts=True
    ) as table:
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
        if any(map(_is_nested, column_cells(sample.columns[corpus.text_column]))):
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
    """Read a whole corpus into memory.

    Parameters
    ----------
    path : path, list of str or data frame
        A file in any format that the commands read, "-" for standard input, or data in memory.
    options : ReadOptions, optional
        The keywords below in one object. A keyword that is given overrides it.
    labels : {"optional", "required", "ignore"}
        Whether to read labels. Where they are required some row must have one, though others may not.
    text_column, title_column, label_column : str, optional
        The columns of texts, titles and labels, by name or by number from 1. By default they are found.
    label_map : mapping, optional
        What the labels mean, such as {"0": "negative", "1": "positive", "2": "neutral"}.
    encoding : str, optional
        The file's encoding, such as "windows-1254". By default it is detected.
    sheet : str, optional
        The sheet of a workbook, by name or by number from 1. By default all the sheets of texts are read.
    lang : str, optional
        The language whose Windows code page the file may be in. By default it is Turkish.

    Returns
    -------
    Documents
        The texts with their labels, titles and ratings, one for each row.
    """
    given: dict[str, Any] = {"text_column": text_column, "title_column": title_column, "label_column": label_column}
    given |= {"label_map": label_map, "encoding": encoding, "sheet": sheet, "language": lang}
    options = replace(options, **{name: value for name, value in given.items() if value is not None})
    with open_corpus(path, options, labels=labels != "ignore") as corpus:
        return read_documents(corpus, options, labels)


def read_documents(corpus: Corpus, options: ReadOptions = _DEFAULTS, labels: LabelUse = "optional") -> Documents:
    """Read all the rows of a corpus that is open. The parameters are those of `read_corpus`."""
    table = corpus.table
    label = corpus.required_label_column() if labels == "required" else corpus.label_column
    rated = corpus.rating_columns if labels != "ignore" else ()
    cells: dict[int | None, list[str]] = {c: [] for c in (corpus.text_column, corpus.title_column, label, *rated)}
    numbers: list[int] = []
    for batch in table.batches():
        numbers += batch.numbers
        for column, kept in cells.items():
            kept += [""] * len(batch.numbers) if column is None else corpus.repaired(batch, column).to_pylist()
    decoded = corpus.decode(cells[label], numbers, options.label_map)
    if labels == "required" and not any(decoded):
        sample = next(table.batches(_SAMPLE_ROWS))
        filled = [table.header[c] for c in columns.named_columns(table, "label") if any(sample.texts(c)) and c != label]
        other = f"give `label_column=` {quoted(filled[:1])}" if filled else "name another with `label_column=`"
        raise InputError(f"the label column is empty; fill it in, or {other}", table.path)
    ratings = next(filter(None, (decode_ratings(cells[column]) for column in (label, *rated))), None)
    if rated and ratings is None and label not in rated:
        log.info("%s: %r is not used, as it is not all stars from 1 to 5", table.path, table.header[rated[0]])
    titles, bodies = cells[corpus.title_column], cells[corpus.text_column]
    return Documents(list(map(titled, titles, bodies)), decoded, titles, bodies, ratings, numbers=numbers)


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


def _is_nested(cell: object) -> bool:
    return isinstance(cell, dict) or (isinstance(cell, list) and any(isinstance(item, dict | list) for item in cell))


def _find_columns(table: Table, sample: Batch, options: ReadOptions, labels: bool) -> Corpus:
    def given(name: str | None, option: str) -> int | None:
        return columns.given_column(table, name, option) if name else None

    text = given(options.text_column, "`text_column=`")
    title = given(options.title_column, "`title_column=`")
    label = given(options.label_column, "`label_column=`") if labels else None
    if text is None:
        text = columns.text_column(table, sample, {title, label})
        # A title is not added unasked to a text that the user chose, which may be in another language.
        if options.title_column is None:
            title = columns.title_column(table, sample, text, {label})
    if labels and label is None:
        label = columns.label_column(table, sample, {text, title}, has_map=bool(options.label_map))
    return Corpus(table, text, None if title == text else title, label, tuple(columns.rating_columns(table, sample)))
