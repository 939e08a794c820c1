"""Tables of terms as people and publishers lay them out: which columns hold what, and on which scale."""

import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import AbstractContextManager
from pathlib import Path
from typing import TypeAlias

from xlsenti.corpus import ReadOptions, Table, open_table, parse_number
from xlsenti.corpus.cells import unquoted
from xlsenti.corpus.columns import named_columns
from xlsenti.corpus.vocabulary import COLUMN_NAMES, LABEL_WORDS, fold
from xlsenti.errors import InputError
from xlsenti.lexicon.lexicon import Entry
from xlsenti.text import Language

Rows: TypeAlias = Iterator[tuple[int, tuple[str, ...]]]
"""Each row's number and cells."""

TERM_NAMES = (
    *("term", "word", "phrase", "terim", "kelime", "sözcük", "ifade"),
    *("terms", "words", "kelimeler", "sözcükler", "synonyms"),
)
SCORE_NAMES = (
    "score",
    "puan",
    "skor",
    "tone",
    "ton",
    "değer",
    "value",
    "weight",
    "polarity",
    "polarite",
    "sentiment",
    "valence",
    "V.Mean.Sum",
    "happiness_average",
)
_LEXICON_NAMES = (*SCORE_NAMES, *Entry._fields, "positive", "negative")
_COUNT_NAMES = ("count", "frequency", "freq", "rank", "sıklık", "frekans")
_COUNT = re.compile(r"^[0-9]+[\t,;]|[\t,;] ?[0-9.,]{0,20}$")
_WORD = re.compile(r"[^\W\d_]+")
_CUT_NUMBER = re.compile(r"(?:^|\s)[-+−]?0,[0-9]+\s*$")
_TERM_WORDS = 2
"""A bare list whose first cells have more words than this on average holds texts."""


def open_terms(
    path: str | Path,
    code: str,
    encoding: str | None = None,
    names: Iterable[str] = _LEXICON_NAMES,
) -> AbstractContextManager[Table]:
    """A table of terms in the language `code`. `names` are those that its other columns may have."""
    return open_table(path, encoding=encoding, language=code, names=(*TERM_NAMES, *names), lines=False)


def term_rows(table: Table, score_names: Sequence[str] = SCORE_NAMES, term: int | None = None) -> Rows:
    """A cell for each field of `Entry`. A term or score whose column has no known name is found by its place."""
    table.check_top("#")
    term, score = table.find(*TERM_NAMES) if term is None else term, table.find(*score_names)
    if not table.has_header and all(kinds := table.words_and_numbers()):
        words, numbers = kinds  # there may be a margin or row numbers, and the scores may come first
        term, score = words[0], next((column for column in numbers if column > words[0]), numbers[-1])
    optional = [table.find(name) for name in Entry._fields[2:]]
    unnamed = (column for column in range(len(table.header)) if column not in (term, score, *optional))
    term, score = (next(unnamed, None) if column is None else column for column in (term, score))
    if term is None or score is None:
        raise InputError(f"there is no column '{'term' if term is None else 'score'}'; add it", table.path)
    if table.delimiter != ",":
        return table.entries(term, score, *optional)
    is_next_named = table.has_header and "".join(table.header[score + 1 : score + 2]).strip()
    return _uncut(table.entries(term, score, *optional, None if is_next_named else score + 1), table.path)


def _uncut(rows: Rows, path: Path) -> Rows:
    """Refuse a score such as `0,5` that the separator has cut in two. Each row ends with the cell after its score."""
    for number, cells in rows:
        term, score, *_, beyond = cells
        if _CUT_NUMBER.search(f"{term},{score}") or _CUT_NUMBER.match(f"{score},{beyond}"):
            problem = "a comma is both the decimal mark and the separator; put a semicolon or tab after each term"
            raise InputError(problem, path, number)
        yield number, cells[:-1]


def is_lexicon(path: str | Path, reading: ReadOptions) -> bool:
    """Whether a table names its terms and scores, or is a bare list of short terms with numbers from -1 to 1."""
    if reading.text_column:
        return False
    names = (*TERM_NAMES, *SCORE_NAMES, *(name for listed in COLUMN_NAMES.values() for name in listed))
    with open_table(
        path, encoding=reading.encoding, language=reading.language, names=names, sheet=reading.sheet, has_texts=True
    ) as table:
        if table.has_header:
            return None not in (table.find(*TERM_NAMES), table.find(*SCORE_NAMES)) and not named_columns(table, "text")
        sample = next(table.batches(500), None)
    if sample is None or len(table.header) != 2:
        return False
    are_scores = all(score is not None and abs(score) <= 1 for score in map(parse_number, sample.texts(1)))
    return are_scores and sum(len(term.split()) for term in sample.texts(0)) <= _TERM_WORDS * len(sample.rows)


def class_in_name(path: Path) -> str | None:
    """The class that a file is named after, as `negative-words.txt` is."""
    named = {LABEL_WORDS.get(fold(part)) for part in _WORD.findall(path.name)} - {None}
    return named.pop() if len(named) == 1 else None


def read_words(path: str | Path, language: Language, encoding: str | None = None) -> list[str]:
    """The distinct terms of a file with one a row, in order. Comments, a header, ranks and counts are left out."""
    with open_terms(path, language.code, encoding, _COUNT_NAMES) as table:
        cells = [cell for _, (cell,) in table.entries(_word_column(table))]
    if not table.has_header:  # any rows above the first that has a count are words that lack theirs
        cells[:0] = table.preamble
    elif len(table.header) == 1 and sum(bool(_bare_term(line)) for line in table.preamble) > 1:  # `ifade` is a word too
        cells[:0] = *table.preamble, *table.header
    if (
        cells and len(first := cells[0].lower().split()) > 1 and set(first) <= {*TERM_NAMES, *_COUNT_NAMES}
    ):  # `word count`
        del cells[0]
    terms = list(dict.fromkeys(filter(None, (language.lower(_bare_term(cell.strip())) for cell in cells))))
    if not terms:
        raise InputError("there are no words in it; give one a line", path)
    return terms


def _word_column(table: Table) -> int:
    """The column named for terms, or else the first that is not ranks or counts."""
    if (named := table.find(*TERM_NAMES)) is not None:
        return named
    words, _ = table.words_and_numbers()
    if len(words) > 1 and len(next(table.batches(2)).rows) == 1:
        raise InputError("the words are all in one row; give one a line", table.path)
    return min(words, default=0)


def _bare_term(cell: str) -> str:
    """A cell without the count that stands in it where only some rows have one, or where spaces set it off."""
    if cell.startswith(("#", ";", "sep=", "```")):
        return ""
    words = unquoted(_COUNT.sub("", cell).partition("\t")[0]).replace('"', "").split()
    return " ".join(word for word in words if parse_number(word) is None)
