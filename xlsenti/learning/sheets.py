"""Read the labels that someone gave to a few rows of a corpus, and find those rows in the corpus."""

import logging
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from xlsenti.corpus import Data, Documents, ReadOptions, open_corpus, open_table, parse_number, read_documents
from xlsenti.errors import InputError
from xlsenti.numeric.arrays import Floats

log = logging.getLogger(__name__)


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
    """

    documents: Documents
    rows: NDArray[np.int64]
    weights: Floats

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


def read_sheets(sheets: Iterable[Data], reading: ReadOptions) -> Sheet:
    """Read filled sheets from `sample`, or any tables of texts and labels.

    Parameters
    ----------
    sheets : iterable of paths or data frames
        Rows without a label are passed over. Where several sheets label the same row, the last one counts. A table
        without a column `chance` is taken for a simple random sample.
    reading : ReadOptions
        The corpus's options. Its columns are used in the sheets that have them, and its `label_map` in all.
    """
    documents, rows, weights = Documents([]), [], []
    latest: dict[tuple[int, int, int], int] = {}
    for data in sheets:
        sheet = _read_sheet(data, reading)
        copies: Counter[tuple[int, int]] = Counter()
        for place, mark in enumerate(zip(text_keys(sheet.documents.texts), sheet.rows, strict=True), len(documents)):
            copies[mark] += 1
            latest[*mark, copies[mark]] = place
        documents += sheet.documents
        rows += sheet.rows.tolist()
        weights += sheet.weights.tolist()
    kept = sorted(latest.values())
    return Sheet(documents.take(kept), np.array(rows, np.int64)[kept], np.array(weights)[kept])


def _read_sheet(data: Data, reading: ReadOptions) -> Sheet:
    given = {role: getattr(reading, role) for role in ("text_column", "title_column", "label_column")}
    with open_table(data, language=reading.language, names=filter(None, given.values())) as table:
        shared = {role: name for role, name in given.items() if name and table.find(name) is not None}
    options = replace(ReadOptions(label_map=reading.label_map, language=reading.language), **shared)
    with open_corpus(data, options, labels=True) as corpus:
        table, documents = corpus.table, read_documents(corpus, options, "required")
        row, chance = table.find("row"), table.find("chance")
        rows, chances = (
            [cell for batch in table.batches() for cell in batch.texts(column)] if column is not None else None
            for column in (row, chance)
        )
    kept = [place for place, label in enumerate(documents.labels) if label and documents.texts[place].strip()]
    if not kept:
        raise InputError("no row has both a text and a label; fill in the label column", table.path)
    if len(kept) < len(documents):
        log.info("%s: %d of %d rows have a label", table.path, len(kept), len(documents))
    weights = np.ones(len(kept))
    for index, place in enumerate(kept if chances else ()):
        if not 0 < (value := parse_number(chances and chances[place]) or 0) <= 1:
            problem = "the chance is not above 0 and at most 1; restore it, or move the row to a table of its own"
            raise InputError(problem, table.path, documents.numbers[place])
        weights[index] = 1 / value
    numbers = [min(max(parse_number(rows and rows[place]) or 0, 0), 2**53) for place in kept]
    return Sheet(documents.take(kept), np.array(numbers, np.int64), weights / weights.mean())
