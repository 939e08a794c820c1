"""Sheets of rows to label: lay one out, read the labels that it was given, and find its rows in the corpus."""

import logging
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from xlsenti.corpus import (
    Data,
    Documents,
    PathLike,
    ReadOptions,
    Table,
    open_corpus,
    open_table,
    parse_number,
    read_documents,
)
from xlsenti.corpus.formats import SheetDesign
from xlsenti.corpus.replacing import has_contents, sheets_of
from xlsenti.corpus.vocabulary import fold
from xlsenti.errors import InputError
from xlsenti.numeric.arrays import Floats
from xlsenti.verdicts import CLASSES

log = logging.getLogger(__name__)

COLUMNS, LABELLER = ("row", "text", "label", "chance"), "labeller"
_LONGEST_TEXT = 16_000
"""In characters. A spreadsheet's cell holds so many even if all are emoji."""
_COMPARED_LETTERS = 200
_ARRAYS = ("rows", "weights", "chances", "files")
_CERTAIN = 0.5
"""A text was sure to be drawn if its row's chance times its copies is 1. In a large corpus that is only roughly so."""


def shortened(text: str) -> str:
    """Cut a text that is too long for a cell."""
    return text if len(text) <= _LONGEST_TEXT else f"{text[:_LONGEST_TEXT]}…"


def workbook_design(rows: int) -> SheetDesign:
    """Lay out a sheet of so many `rows` for a person: wide, wrapped texts, and a drop-down beside each."""

    def prepare(book: Any, sheet: Any) -> None:
        grey = book.add_format({"valign": "top", "font_color": "#767676"})
        sheet.set_column(0, 0, 9, grey)
        sheet.set_column(1, 1, 90, book.add_format({"valign": "top", "text_wrap": True, "indent": 1}))
        sheet.set_column(2, 2, 14, book.add_format({"valign": "top", "bold": True}))
        sheet.set_column(3, 4, 14, grey)
        # Other words, such as olumlu, may be typed too.
        sheet.data_validation(1, 2, rows, 2, {"validate": "list", "source": list(CLASSES), "show_error": False})

    return SheetDesign((1, 2, 4), prepare)


def check_replaceable(path: PathLike, labels: Mapping[str, str], language: str) -> None:
    """Refuse to replace a file unless it is a sheet that holds nothing of a person's.

    Any label in it must be marked as a model's, and be the one that its text has in `labels`.
    """
    if not has_contents(path):
        return
    with suppress(InputError), open_table(path, language=language, names=COLUMNS) as table:
        if tuple(table.header) in (COLUMNS, (*COLUMNS, LABELLER)) and len(sheets_of(path)) == 1:
            known = dict(zip(text_keys(list(labels)).tolist(), labels.values(), strict=True))
            texts, given, by = (_cells(table, name) for name in ("text", "label", LABELLER))
            rows = zip(text_keys(texts).tolist(), given, by, strict=True)
            if all(not label.strip() or (model and label == known.get(key)) for key, label, model in rows):
                return
    problem = "this file has labels or other work that would be lost; give the new sheet another name"
    raise InputError(f"{problem}, and for a second round name this one with `exclude=`", path)


def text_keys(texts: Sequence[str]) -> NDArray[np.int64]:
    """Hash texts so that those that differ only in case and spacing are equal. The keys hold within one process."""
    plain = ("".join(text.replace("İ", "i").lower().replace("ı", "i").split()) for text in texts)
    return np.fromiter(map(hash, plain), np.int64, len(texts))


@dataclass(frozen=True)
class Sheet:
    """The labelled rows of one or more sheets.

    Parameters
    ----------
    documents : Documents
        The rows that have both a text and a label.
    rows : ndarray of int
        Each one's `row` in the corpus that it was drawn from, counting from 1, or 0 where the sheet does not say.
    weights : ndarray of float
        The inverse of each one's chance of being drawn, scaled to a mean of 1 within its sheet.
    chances : ndarray of float
        Each one's chance of being drawn, or 0 where the sheet does not say.
    files : ndarray of str
        The name of each one's sheet.
    blanks : mapping
        For each such name, the texts that were drawn but left without a label.
    """

    documents: Documents
    rows: NDArray[np.int64]
    weights: Floats
    chances: Floats
    files: NDArray[np.str_]
    blanks: Mapping[str, Sequence[str]]

    def __add__(self, other: "Sheet") -> "Sheet":
        arrays: dict[str, Any] = {name: np.append(getattr(self, name), getattr(other, name)) for name in _ARRAYS}
        return Sheet(self.documents + other.documents, blanks={**self.blanks, **other.blanks}, **arrays)

    def take(self, places: Sequence[int]) -> "Sheet":
        """Select the labelled rows at these positions."""
        arrays = {name: getattr(self, name)[places] for name in _ARRAYS}
        return replace(self, documents=self.documents.take(places), **arrays)

    def matched(self, batches: Iterable[Sequence[str]]) -> tuple["Sheet", NDArray[np.int64]]:
        """Read a corpus's texts, and give this sheet with its damaged texts restored, and the corpus's `text_keys`.

        A spreadsheet that saves in an old encoding loses emoji and letters, and a very long text was cut short.
        """
        originals: dict[int, str] = {}
        parts, done = [], 0
        for batch in batches:
            parts.append(text_keys(batch))
            own = self.rows[(done < self.rows) & (self.rows <= done + len(batch))]
            originals |= {row: batch[row - done - 1] for row in own.tolist()}
            done += len(batch)
        keys, texts = np.concatenate(parts), list(self.documents.texts)
        for place in np.flatnonzero(~np.isin(text_keys(texts), keys)):
            if (original := originals.get(self.rows[place])) and _is_copy(texts[place], original):
                texts[place] = original
        return replace(self, documents=replace(self.documents, texts=texts)), keys

    def with_copies(self, keys: NDArray[np.int64]) -> "Sheet":
        """Spread the weight of each text that was sure to be drawn over its copies in a corpus with these `text_keys`.

        `sample` lists a common text once. Its label is then known for many rows, and is no chance draw of great weight.
        """
        own, usual = text_keys(self.documents.texts), np.median(self.weights)
        repeats, rows = np.ones(len(own), np.intp), [[row] for row in self.rows]
        for place in np.flatnonzero((self.chances > 0) & (self.weights >= 1.5 * usual)):
            copies = np.flatnonzero(keys == own[place])
            if len(copies) > 1 and len(copies) * self.chances[place] >= _CERTAIN and np.sum(own == own[place]) == 1:
                repeats[place] = count = min(len(copies), round(self.weights[place] / usual), len(own))
                rows[place] = list(copies[np.arange(count) * len(copies) // count] + 1)
        spread = self.take(np.repeat(np.arange(len(own)), repeats).tolist())
        weights = np.repeat(self.weights / repeats, repeats)
        return replace(spread, rows=np.concatenate(rows), weights=weights / weights.mean())

    def locate(self, keys: NDArray[np.int64]) -> NDArray[np.int64]:
        """Find each labelled text's position in a corpus with these `text_keys`, or -1 where it is not there.

        The sheet's `row` counts only if that row still has the text, so the corpus may have been sorted since.
        """
        own = text_keys(self.documents.texts)
        places = np.where(self.rows <= len(keys), self.rows - 1, -1)
        places[keys[places] != own] = -1
        free = defaultdict(list)
        for place in np.setdiff1d(np.flatnonzero(np.isin(keys, own[places < 0])), places)[::-1]:
            free[keys[place]].append(place)
        for lost in np.flatnonzero(places < 0):
            places[lost] = free[own[lost]].pop() if free[own[lost]] else -1
        return places


def read_sheets(
    sheets: Iterable[Data], reading: ReadOptions, *, label_column: str | None = None, needs_chances: bool = True
) -> Sheet:
    """Read filled sheets from `sample`, or any tables of texts and labels.

    Parameters
    ----------
    sheets : iterable of paths or data frames
        Rows without a label are passed over. Where several sheets label the same row, the last one counts. A table
        without a column `chance` is taken for a simple random sample.
    reading : ReadOptions
        The corpus's options. Its columns are used in the sheets that have them, and its `label_map` in all.
    label_column : str, optional
        A column of labels that every sheet must have.
    needs_chances : bool
        Refuse a row whose `chance` is missing or impossible, as a row that was added by hand is no part of the sample.
    """
    joined = Sheet(Documents([]), np.zeros(0, np.int64), np.zeros(0), np.zeros(0), np.zeros(0, str), {})
    for data in sheets:
        sheet = _read_sheet(data, reading, label_column, needs_chances)
        old, new = (list(zip(text_keys(each.documents.texts), each.rows, strict=True)) for each in (joined, sheet))
        marks, keys = set(new), {key for key, _ in new}
        # A label without a row's number stands for any row with its text.
        is_replaced = [bool({(key, row), (key, 0)} & marks) if row else key in keys for key, row in old]
        joined = joined.take([place for place in range(len(old)) if not is_replaced[place]]) + sheet
    return joined


def read_texts(sheets: Iterable[Data], reading: ReadOptions) -> list[tuple[int, str]]:
    """Read the `row` and text of all the rows of some sheets, with a label or without. A missing `row` is 0."""
    found: list[tuple[int, str]] = []
    for data in sheets:
        with open_corpus(data, _sheet_options(data, reading)) as corpus:
            texts = [text for batch in corpus.table.batches() for text in corpus.texts(batch)]
            found += zip(_row_numbers(corpus.table).tolist(), texts, strict=True)
    return found


def are_listed(rows: NDArray[np.int64], texts: Sequence[str], listed: Sequence[tuple[int, str]]) -> NDArray[np.bool_]:
    """Tell which of a corpus's `rows`, with these `texts`, have a text that is among those `listed` by `read_texts`."""
    originals = dict(zip(rows.tolist(), texts, strict=True))
    restored = [originals[row] for row, text in listed if row in originals and _is_copy(text, originals[row])]
    return np.isin(text_keys(texts), text_keys([*restored, *(shortened(text) for _, text in listed)]))


def _sheet_options(data: Data, reading: ReadOptions) -> ReadOptions:
    """Choose how to read a sheet: by the columns that `sample` writes, or else by those of the corpus that it has."""
    given = {role: getattr(reading, role) for role in ("text_column", "title_column", "label_column")}
    with open_table(data, language=reading.language, names=[*COLUMNS, *filter(None, given.values())]) as table:
        shared = {role: name for role, name in given.items() if name and table.find(name) is not None}
        if all(table.find(name) is not None for name in COLUMNS[:3]):
            shared = {"text_column": "text", "label_column": shared.get("label_column", "label")}
    return replace(ReadOptions(label_map=reading.label_map, language=reading.language), **shared)


def _read_sheet(data: Data, reading: ReadOptions, label_column: str | None, needs_chances: bool) -> Sheet:
    options = _sheet_options(data, reading)
    options = replace(options, label_column=label_column or options.label_column)
    with open_corpus(data, options, labels=True) as corpus:
        table, documents = corpus.table, read_documents(corpus, options, "required")
        rows, chances = _row_numbers(table), np.array([parse_number(cell) or 0.0 for cell in _cells(table, "chance")])
    kept = [place for place, label in enumerate(documents.labels) if label and documents.texts[place].strip()]
    if not kept:
        raise InputError("no row has both a text and a label; fill in the label column", table.path)
    if len(kept) < len(documents):
        log.info("%s: %d of %d rows have a label", table.path, len(kept), len(documents))
    was_drawn = (chances > 0) | (table.find("chance") is None)
    blanks = [documents.texts[place] for place in np.setdiff1d(np.flatnonzero(was_drawn), kept)]
    documents, rows, chances = documents.take(kept), rows[kept], chances[kept]
    is_known = (chances > 0) & (chances <= 1)
    if needs_chances and table.find("chance") is not None and not is_known.all():
        problem = "the chance is not above 0 and at most 1; restore it, or move the row to a table of its own"
        raise InputError(problem, table.path, documents.numbers[np.argmin(is_known)])
    weights = 1 / np.where(is_known, chances, np.median(chances[is_known]) if is_known.any() else 1)
    name = str(table.path)
    return Sheet(
        documents, rows, weights / weights.mean(), chances * is_known, np.full(len(rows), name), {name: blanks}
    )


def _cells(table: Table, name: str) -> list[str]:
    """Read a column, which is taken to be empty if the table has none of that name."""
    column = table.find(name)
    batches = ([""] * len(batch.numbers) if column is None else batch.texts(column) for batch in table.batches())
    return [cell for batch in batches for cell in batch]


def _row_numbers(table: Table) -> NDArray[np.int64]:
    return np.clip([parse_number(cell) or 0 for cell in _cells(table, "row")], 0, 2**53).astype(np.int64)


def _is_copy(text: str, original: str) -> bool:
    """Tell whether a sheet's text is the `original`, perhaps cut short or saved in an encoding that lost some of it."""
    if fold(text)[:_COMPARED_LETTERS] == fold(original[:_LONGEST_TEXT])[:_COMPARED_LETTERS]:
        return True
    # A character that an encoding lacks becomes a question mark, or in Excel two if it is an emoji.
    kept = set(text)
    marked = (
        "".join(
            each if each.isascii() or each in kept else "?" * (width if each > "\uffff" else 1) for each in original
        )
        for width in (1, 2)
    )
    return "?" in text and text.split() in map(str.split, marked)
