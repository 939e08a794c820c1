"""Finding a corpus's text, title and label columns, by name or else by content."""

import logging
import re
from collections.abc import Collection, Sequence
from functools import cache
from typing import NamedTuple

from xlsenti.corpus.cells import is_value, parse_number
from xlsenti.corpus.labels import label_value, number_coding
from xlsenti.corpus.table import Batch, Table, quoted
from xlsenti.corpus.vocabulary import COLUMN_NAMES, LABEL_WORDS, MENTION_COLUMNS, SUBJECT_NAMES, VAGUE_NAMES, fold
from xlsenti.errors import InputError

log = logging.getLogger(__name__)

_WORD = r"[\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}]{1,2}|(?<!\S)[\"'(]?[\p{L}\p{M}]+[^\w\s]*(?!\S)"
_CAPITALISED_WEIGHT = 0.25
"""What a capitalised word counts for, as names of people and products are made of them."""
_FEW_TITLES = 20
_MOST_CONTRADICTIONS = 0.25
"""The share of rows in which labels may have the opposite polarity to stars before it is unclear which are meant."""


def given_column(table: Table, name: str | int, option: str) -> int:
    """Find the column that the user gave to `option`, by name or by number from 1."""
    column = table.find(name := str(name))
    if column is None and name.isdecimal() and 1 <= int(name) <= len(table.header):
        column = int(name) - 1
    if column is None:
        raise InputError(f"there is no column {name!r}; give {option} one of {quoted(table.header)}", table.path)
    return column


def named_columns(table: Table, *roles: str) -> list[int]:
    """List the columns that have a usual name for one of the roles, likeliest first.

    After them come nested columns whose last key has such a name, as `snippet.text` does.
    """
    whole = [fold(name) for name in table.header]
    last = [fold(name.rpartition(".")[2]) if "." in name else "" for name in table.header]
    usual = [name for role in roles for name in _usual_names(role)]
    return list(dict.fromkeys(names.index(name) for names in (whole, last) for name in usual if name in names))


def lists_mentions(table: Table) -> bool:
    """Whether a table is the output of `topics`."""
    return table.header[: len(MENTION_COLUMNS)] == MENTION_COLUMNS


def text_column(table: Table, sample: Batch, taken: set[int | None]) -> int:
    """Choose the column with a usual name, or else the one with far more different words than any other."""
    if lists_mentions(table):
        return MENTION_COLUMNS.index("quote")
    named = [column for column in named_columns(table, "text") if column not in taken]
    free = _free_columns(table, taken | set(named_columns(table, "label", "rating")))
    free = [column for column in free if not _is_about_author(table.header[column])]

    def has_free_text() -> bool:
        return any(_are_free_text(_filled(sample, column)) for column in free)

    for column in named or ([0] if len(table.header) == 1 else []):
        texts = _filled(sample, column)
        is_vague = fold(table.header[column]) in VAGUE_NAMES
        is_choice = (is_vague and _are_choices(texts)) or (_are_stock(texts) and has_free_text())
        if not (_are_numbers(texts) and _count_words(texts) < 2) and not is_choice:  # `comments` may count them
            return column
    cells = {column: _filled(sample, column) for column in free}
    words = {column: _count_words(texts) for column, texts in cells.items()}
    prose = {column for column, texts in cells.items() if any(_count_words([text]) > 1 for text in texts)}
    if any(not _are_choices(cells[column]) for column in prose):
        words = {column: count for column, count in words.items() if not _are_choices(cells[column])}
    for title in named_columns(table, "title"):
        if words.get(title, 0) < max(words.values(), default=0):
            words.pop(title, None)  # a title does not rival a longer text
    most, second, *_ = *sorted(words.values(), reverse=True), 0, 0
    if most and most >= 2 * second and ((best := max(words, key=words.__getitem__)) in prose or not table.has_header):
        return best
    if named and not has_free_text():
        return named[0]
    raise InputError(
        f"cannot tell which column holds the text; give `text_column=` one of {quoted(table.header)}", table.path
    )


class TextEvidence(NamedTuple):
    """The signs that a column holds the texts to classify. Of two columns, the likelier compares as greater."""

    is_named: bool
    words: float
    is_free_text: bool
    column: int


def text_evidence(header: Sequence[str], sample: Batch) -> TextEvidence:
    """Find the column of a sheet that has texts under a usual name, or else the most words."""
    cells = [_filled(sample, column) for column in range(len(sample.columns))]
    named = {column for column, name in enumerate(header) if fold(name) in _usual_names("text")}
    is_named, words, column = max(
        (column in named and bool(texts) and not _are_numbers(texts), _count_words(texts), column)
        for column, texts in enumerate(cells)
    )
    return TextEvidence(is_named, words, _are_free_text(cells[column]), column)


def title_column(table: Table, sample: Batch, text: int, taken: set[int | None]) -> int | None:
    """Choose the column with a usual name for titles, unless it holds the names of what is reviewed."""
    for column in named_columns(table, "title"):
        if column != text and column not in taken:
            titles = [title for title, _ in set(zip(sample.texts(column), sample.texts(text), strict=True)) if title]
            if not _are_names(fold(table.header[column].rpartition(".")[2]), titles):
                return column
            note = "%s: leaving out %r, which seems to name what is reviewed; `title_column=` has it read"
            log.info(note, table.path, table.header[column])
    return None


def _are_names(name: str, titles: Sequence[str]) -> bool:
    """Whether the titles of different texts name films or products, which shows in that they repeat.

    Where there are too few to show that, short capitalised phrases under the bare name `title` are such names too.
    """
    if name not in VAGUE_NAMES or not titles:
        return False
    distinct = [title.split() for title in set(titles)]
    if name in SUBJECT_NAMES and 2 * sum(len(words) > 2 for words in distinct) <= len(distinct):
        return True
    capitalised = sum(1 < len(words) < 5 and words[0].istitle() and not words[-1].islower() for words in distinct)
    look_so = capitalised >= max(2, sum(len(words) > 1 for words in distinct), len(distinct) / 2)
    may_be_few = len(titles) < _FEW_TITLES and (name == "title" or len(distinct) < len(titles))
    return 2 * len(distinct) <= len(titles) or (may_be_few and look_so)


def rating_columns(table: Table, sample: Batch) -> list[int]:
    """List the columns with a usual name for stars, and then a `score` that holds whole numbers from 1 to 5."""
    columns = named_columns(table, "rating")
    score = table.find("score")
    if score is not None and not fold(table.header[score - 1]).startswith("prediction"):
        values = set(map(label_value, sample.texts(score))) - {None}
        if values and values <= {1, 2, 3, 4, 5}:
            columns.append(score)
    return columns


def label_column(table: Table, sample: Batch, taken: set[int | None], *, has_map: bool) -> int | None:
    """Choose the column with a usual name, or else the only one that holds labels.

    Numbers count as labels only in a column with no name: under an unknown name they may count likes or anything.
    `has_map` says that the user has given the labels' meaning.
    """
    ratings = [column for column in rating_columns(table, sample) if column not in taken]
    free = list(dict.fromkeys(_free_columns(table, taken) + ratings))
    cells = {column: list(map(label_value, sample.texts(column))) for column in free}
    values = {column: [value for value in cells[column] if value is not None] for column in free}
    words = [c for c in free if values[c] and sum(v in LABEL_WORDS for v in values[c]) >= 0.8 * len(values[c])]
    numbers = [c for c in free if values[c] and all(isinstance(v, float) for v in values[c])]
    labels = [column for column in named_columns(table, "label") if not (ratings and _is_model_output(table, column))]
    vague = [column for column in labels if column in numbers and fold(table.header[column]) in VAGUE_NAMES]
    for column in () if has_map or ratings else vague:
        if max(map(float, values[column])) > 3:
            note = "%s: leaving out %r, whose numbers need not be stars; `label_column=` has it read"
            log.info(note, table.path, table.header[column])
            labels.remove(column)
    if named := [column for column in dict.fromkeys(labels + ratings) if column in free]:
        first, *others = [column for column in named if column in words or column in numbers] or named[:1]
        classes = {column: _classes(cells[column], column in ratings) for column in (first, *others)}
        for other in () if has_map else filter(lambda column: any(classes[column]), others):
            is_judgement = (
                other in ratings and first not in ratings and (first in words or set(values[first]) <= {-1, 0, 1})
            )
            if _disagree(classes[first], classes[other], is_judgement):
                raise _ambiguous(table, [first, other], "both hold labels, and they disagree")
        return first
    codes = [c for c in numbers if table.header[c] in (f"column_{c + 1}", str(c), str(c - 1)) and _are_codes(values[c])]
    if len(found := words or codes) > 1:
        raise _ambiguous(table, found, "could each hold the labels")
    return found[0] if found else None


@cache
def _usual_names(role: str) -> list[str]:
    return list(map(fold, COLUMN_NAMES[role]))


def _free_columns(table: Table, taken: set[int | None]) -> list[int]:
    """List the columns that have no role yet and that xlsenti did not add."""
    names = (fold(name).rstrip("0123456789") for name in table.header)
    return [column for column, name in enumerate(names) if column not in taken and name not in COLUMN_NAMES["own"]]


def _filled(sample: Batch, column: int) -> list[str]:
    return list(filter(str.strip, sample.texts(column)))


def _are_numbers(texts: Collection[str]) -> bool:
    return 2 * sum(parse_number(text) is not None for text in texts) >= len(texts) > 0


def _are_choices(texts: Collection[str]) -> bool:
    """Whether a column has so few distinct values that they answer a multiple-choice question, or tick its boxes."""
    options = {option.strip() for text in texts for option in text.replace(";", ",").split(",")}
    return 0 < min(len(set(texts)), len(options)) <= min(len(texts) / 3, 30)


def _are_stock(texts: Collection[str]) -> bool:
    """Whether texts repeat a few fixed answers once their digits are removed, as automatic replies do."""
    return _are_choices([re.sub("[0-9]+", "", text[:200]) for text in texts])


def _are_free_text(texts: Collection[str]) -> bool:
    """Whether texts vary, and a third of them are sentences."""
    return 3 * sum(_count_words([text]) > 2 for text in texts) > len(texts) and not _are_stock(texts)


def _count_words(texts: Collection[str]) -> float:
    """Count the different words of some texts, leaving out labels, numbers and timestamps."""
    import regex

    starts = (text[:1000] for text in set(texts) if not is_value(text) or (" " in text and ":" not in text))
    return sum(_CAPITALISED_WEIGHT if word.istitle() else 1 for word in set(regex.findall(_WORD, "\n".join(starts))))


def _is_about_author(name: str) -> bool:
    """Whether a column is nested under the author, as a tweet's `user.description` is."""
    return not {"user", "author"}.isdisjoint(name.lower().split(".")[:-1])


def _is_model_output(table: Table, column: int) -> bool:
    """Whether a nested label has a score beside it, as `sentiment.label` has from a Hugging Face pipeline."""
    parent = table.header[column].rpartition(".")[0]
    return bool(parent) and table.find(f"{parent}.score", f"{parent}.confidence") is not None


def _classes(values: Sequence[float | str | None], are_stars: bool) -> list[str | None]:
    """Give each value's class where its meaning is clear."""
    codes = {value for value in values if isinstance(value, float)}
    coding = number_coding(codes | {5.0} if are_stars and min(codes, default=0) >= 1 else codes)[0]
    return [coding.get(value) if isinstance(value, float) else LABEL_WORDS.get(value or "") for value in values]


def _disagree(first: Sequence[str | None], second: Sequence[str | None], is_judgement: bool) -> bool:
    """Compare two columns of classes. Labels that are a reader's judgement may differ a little from the stars."""
    pairs = [pair for pair in zip(first, second, strict=True) if all(pair)]
    if is_judgement:
        return sum(set(pair) == {"negative", "positive"} for pair in pairs) > _MOST_CONTRADICTIONS * len(pairs)
    return not any(first) or any(one != other for one, other in pairs)


def _ambiguous(table: Table, columns: Sequence[int], problem: str) -> InputError:
    names = " and ".join(repr(table.header[column]) for column in columns)
    return InputError(f"the columns {names} {problem}; name one with `label_column=`", table.path)


def _are_codes(values: list[float | str]) -> bool:
    """Whether numbers are small enough for labels and do not just count the rows."""
    counts_rows = len(values) > 2 and values in (list(range(len(values))), list(range(1, len(values) + 1)))
    return not counts_rows and all(-1 <= float(value) <= 5 for value in values)
