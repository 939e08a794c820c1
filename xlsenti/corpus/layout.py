"""Telling the data of a sheet or delimited file from its titles, header, units and totals."""

import re
from array import array
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from itertools import pairwise
from statistics import fmean, mode

from xlsenti.corpus.cells import Cell, Record, cell_text, is_figure, is_value, parse_number
from xlsenti.corpus.vocabulary import HEADER_WORDS, MEAN_WORDS, MISSING_WORDS, TOTAL_WORDS, UNIT_WORDS, fold

SAMPLE_ROWS = 300
_MOST_TITLE_ROWS = 8
MOST_TOTAL_ROWS = 4

_UNIT = re.compile(r"[-–—%₺$€£]+|\(.{1,20}\)|\[.{1,20}\]")
_DASHES = "-–—"


@dataclass(frozen=True)
class Layout:
    """The top of a table. `named` says that the header holds a name that was expected."""

    preamble: Sequence[Record]
    header: list[str] | None
    named: bool
    body: Sequence[Record]

    @property
    def width(self) -> int:
        return len(self.header) if self.header else mode(len(row) for _, row in self.body) if self.body else 0

    @property
    def skipped(self) -> int:
        """How many records come before the data."""
        return len(self.preamble) + (self.header is not None)


def find_layout(records: Sequence[Record], names: Collection[str], *, has_texts: bool = False) -> Layout:
    """Lay out a table from its first records that are not blank. `names` are folded names to expect in the header.

    A row is data unless something shows that it is not, since a lost row is worse than a header read as a row.
    `has_texts` says that the table is a corpus, so that a short name may head a column of longer texts.
    """
    top = next((index for index, (_, row) in enumerate(records) if not is_comment(row)), len(records))
    rows = [row for _, row in records]
    if top == len(rows):
        return Layout(records, None, False, [])
    width = mode(map(len, reversed(rows[top:])))

    def with_header(index: int, named: bool) -> Layout:
        return Layout(records[:index], [cell_text(cell) for cell in rows[index]], named, records[index + 1 :])

    if (index := _named_header(records, top, names)) is not None:
        return with_header(index, True)
    numbered = list(_filled(rows[top]).values())
    if has_texts and 1 < len(rows[top]) == width and numbered == list(map(str, range(max(len(numbered), width - 1)))):
        return with_header(top, True)  # pandas numbers the columns that have no names
    full = next(
        (i for i in range(top, len(rows)) if len(rows[i]) == width and len(_filled(rows[i])) >= min(width, 2)), top
    )
    if _heads_values(rows[full], rows[full + 1 :]) or (has_texts and _heads_texts(rows[full], rows[full + 1 :])):
        return with_header(full, False)
    first = next(index for index in range(top, len(rows)) if len(rows[index]) >= min(width, 2))
    if first > top and len(typed := cell_text(rows[first - 1][0]).split()) == width and fold(typed[-1]) in names:
        return Layout(records[: first - 1], typed, True, records[first:])  # a header typed with spaces
    return Layout(records[:first], None, False, records[first:])


def is_comment(row: list[Cell]) -> bool:
    """`# note` is a comment, as is Excel's `sep=;`. `#1`, a hashtag, and `#` with a score are data."""
    first = cell_text(row[0])
    return first.startswith(("# ", "##")) or (
        len(_filled(row)) == 1 and (first == "#" or "sep=" in (first, first[:-1]))
    )


def _named_header(records: Sequence[Record], top: int, names: Collection[str]) -> int | None:
    """The row with the most expected names, of those that have nothing but titles above them."""
    filled = [len(_filled(row)) for _, row in records]
    usual = mode(reversed(filled[top:]))
    steps = [after - before for (before, _), (after, _) in pairwise(records[top:])]
    step = 2 if len(steps) > 2 and min(steps) > 1 else 1  # some programs put a blank line after every row
    best, most, wide_rows, widest = None, (0, 0), 0, 0
    for index in range(top, len(records)):
        number, row = records[index]
        if index > top and number > records[index - 1][0] + step:
            widest = 0  # a blank row closes a block of titles, however wide they are
        known = sum(len(text) < 200 and fold(text) in names for text in map(cell_text, row))
        is_title = filled[index] == 1 < usual and bool(cell_text(row[0]))
        is_data = known == 1 and filled[index] <= 1 + sum(map(is_value, row)) and any(map(is_value, row))
        is_second_header = index == top + 1 and known > 1 and _heads_values(row, [r for _, r in records[index + 1 :]])
        is_first = filled[index] > widest or (is_second_header and not any(map(is_value, records[top][1])))
        if known and is_first and not is_title and not is_data and (known, filled[index]) > most:
            best, most = index, (known, filled[index])
        if usual > 1 or " " not in cell_text(row[0]):  # in one column, only a phrase may be a title
            widest = max(widest, filled[index])
        wide_rows += filled[index] >= usual
        if wide_rows > _MOST_TITLE_ROWS or (best is not None and filled[best] >= max(usual, 2)):
            break
    return best


def _heads_values(row: list[Cell], below: Sequence[list[Cell]]) -> bool:
    """Whether a row of names has a word on top of a column of numbers, dates or labels."""
    texts = [cell_text(cell).strip() for cell in row]
    if len(texts) < 2 or any(is_value(text) or _is_sentence(text) for text in texts):
        return False
    for column, text in enumerate(texts):
        cells = [other[column] for other in below if column < len(other) and cell_text(other[column]).strip()]
        is_word = text[:1].isalpha() and fold(text) not in MISSING_WORDS
        if is_word and cells and sum(map(is_value, cells)) >= 0.9 * len(cells):
            return True
    return False


def _heads_texts(row: list[Cell], below: Sequence[list[Cell]]) -> bool:
    """Whether a row of names has a usual one, or one on top of a column of sentences that never use its words."""
    names = _filled(row)
    if not below or any(is_value(name) or _is_sentence(name) for name in names.values()):
        return False
    columns = {column: [_filled(other).get(column, "")[:1000] for other in below] for column in names}
    if any(name in columns[column] for column, name in names.items()):
        return False
    if not HEADER_WORDS.isdisjoint(map(fold, names.values())):
        return True
    longest = max(columns, key=lambda column: len("".join(columns[column])), default=0)
    texts = [text.lower().split() for text in columns.get(longest, ()) if text]
    words = set(names.get(longest, "").lower().split())
    are_sentences = len(texts) > 1 and 2 * sum(len(text) > 2 for text in texts) > len(texts)
    is_name = names.get(longest, "").endswith("?") or (len(words) < 3 and all(map(words.isdisjoint, texts)))
    return len(names) > 1 and are_sentences and is_name


def _is_sentence(text: str) -> bool:
    """Whether a text reads as a review rather than as a column's name or a survey's question."""
    words = text.count(" ") + 1
    return words > 2 and not text.endswith(("?", ":", ")")) and (words > 6 or text[0].islower() or text[-1] in ".!")


def is_units(row: list[Cell], below: Sequence[list[Cell]]) -> bool:
    """Whether every filled cell is a unit, such as `TL`, `(1-5)` or `-`, and one of them stands over figures.

    A dash is also an empty cell, so it is no proof beside a text: `(bayıldım)` may be a review with no rating.
    """
    filled = _filled(row)
    if len(row) < 2 or not all(
        len(text) < 30 and (_UNIT.fullmatch(text) or fold(text) in UNIT_WORDS) for text in filled.values()
    ):
        return False
    telling = [column for column, text in filled.items() if text.strip(_DASHES)] or list(filled)
    others = list(map(_filled, below))
    columns = ([other[column] for other in others if column in other] for column in telling)
    return any(2 * sum(map(is_figure, cells)) > len(cells) for cells in columns)


def may_be_total(row: list[Cell]) -> bool:
    """Whether a row is a word such as `Total` or `Average` followed by nothing but figures."""
    name, *figures = _filled(row).values() or [""]
    return len(name) < 30 and fold(name) in TOTAL_WORDS | MEAN_WORDS and bool(figures) and all(map(is_figure, figures))


def are_totals(rows: Sequence[list[Cell]], above: Iterable[list[Cell]]) -> list[bool]:
    """Whether each of these last rows has a figure that is the sum or mean of its column.

    The word alone proves nothing: `total` may be a lexicon's last term, and `ortalama` a review with three stars.
    Nor does a figure that may well be that row's own: one that the column has already, a sum of 0, or a short mean
    with no more decimals than the column's other cells.
    """
    columns = {column: array("d") for row in rows for column in list(_filled(row))[1:]}
    for other in above:
        for column, numbers in columns.items():
            if (number := parse_number(other[column])) is not None:
                numbers.append(number)

    def fits(name: str, column: int, text: str) -> bool:
        known = columns[column]
        if not (number := parse_number(text)) or len(known) < 2 or number in known:
            return False
        if fold(name) in TOTAL_WORDS:
            return abs(number - sum(known)) < 0.006
        decimals = min(len(text.replace(",", ".").partition(".")[2]), 9)
        is_telling = abs(number) * 10 ** _decimals(number) >= 100 or _decimals(number) > max(map(_decimals, known))
        return is_telling and abs(number - fmean(known)) <= 0.51 * 0.1**decimals and not number.is_integer()

    listed = (_filled(row).items() for row in rows)
    return [any(fits(name, *figure) for figure in cells) for (_, name), *cells in listed]


def _decimals(number: float) -> int:
    return len(f"{number:.9f}".rstrip("0").partition(".")[2])


def _filled(row: list[Cell]) -> dict[int, str]:
    return {column: text for column, cell in enumerate(row) if (text := cell_text(cell).strip())}
