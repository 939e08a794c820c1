"""Read the entries of a lexicon's table in any of the layouts in which lexicons are published, and rescale them.

| Layout | Example |
|---|---|
| A term and a score or class, perhaps with inflected forms | xlsenti's own, AFINN, VADER, NRC VAD, SentiWS |
| A column each for positive and negative | NRC EmoLex's spreadsheets, SentiTurkNet |
| One JSON object from terms to scores | AFINN |
| A row for each term and emotion | NRC EmoLex's word-level file |
| One column: `term score`, `name=value` fields, or bare terms in a file named after a class | MPQA, Hu and Liu |
"""

import logging
import math
import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from typing import TypeAlias

from xlsenti.corpus import Table, parse_number
from xlsenti.corpus.cells import unquoted
from xlsenti.corpus.source import Source
from xlsenti.corpus.table import quoted
from xlsenti.corpus.vocabulary import LABEL_WORDS, fold
from xlsenti.errors import InputError
from xlsenti.lexicon.formats import SCORE_NAMES, TERM_NAMES, class_in_name, read_words, term_rows
from xlsenti.lexicon.lexicon import Entry
from xlsenti.text import Language
from xlsenti.text.language import language_code

log = logging.getLogger(__name__)

ScoreRange: TypeAlias = tuple[float, float]
"""The most negative and the most positive score of a file's scale. The score halfway between is neutral."""
NumberedEntries: TypeAlias = Iterator[tuple[int, Entry]]

_SIGNS = {"positive": 1.0, "negative": -1.0, "neutral": 0.0}
_EMOTIONS = frozenset({"anger", "anticipation", "disgust", "fear", "joy", "sadness", "surprise", "trust"})
_SAMPLE_ROWS = 500
_SENTIWS_LINE = re.compile(r'[\s"]*([^|\t]+)\|[A-Z]{2,6}[\s",;]+([-+]?\d+(?:[.,]\d+)?)(?![\d.])(.*)')
"""A word with its tag, a score and any forms: `gut|ADJX 0.37 gute,guter`."""
_MPQA_LINE = re.compile(r"type=(\w+) .*word1=(\S+) .*priorpolarity=(\w+)")
_LANGUAGE_COLUMN = re.compile(r".*\(([a-z]{2,3})(?:-\w+)?\)|(.+) word", re.IGNORECASE)
"""NRC's translations are headed `Turkish (tr)` or `Turkish Word`."""
_OUTLIERS = 0.2
"""Scores outside -1 to 1 are slips, not another scale, if their share is smaller or they are a single addition."""
_FEWEST_DOUBTFUL, _FEWEST_DOUBTFUL_ADDITIONS = 3, 100
"""How many terms a lexicon, or a list of additions to one, needs before a lack of negative scores raises doubt."""
_NAME_THE_SCALE = "name the lowest and highest scores of its scale with `lexicon_scale=` LOW,HIGH"


def table_entries(table: Table, language: Language, encoding: str | None = None) -> NumberedEntries:
    """Each entry with the number of its row. The scores are on the file's own scale."""
    sample = next(table.batches(_SAMPLE_ROWS), None)
    columns = [sample.texts(column) for column in range(len(table.header))] if sample else []
    if table.find("SynsetTerms") is not None or any("SynsetTerms" in line for line in table.preamble):
        raise InputError("it scores senses, not words; `xlsenti lexicon compile` makes a lexicon of it", table.path)
    if (label := class_in_name(table.path)) and not _has_scores(table, columns):
        words = read_words(table.path, language, encoding)
        return ((number, Entry(word, _SIGNS[label])) for number, word in enumerate(words, 1))
    if table.delimiter and sample and _SENTIWS_LINE.match(table.delimiter.join(cells[0] for cells in columns)):
        return _sentiws_entries(Source(table.path, encoding, language.code))
    if len(table.header) == 1:
        return _spaced_entries(table)
    if sample and len(sample.rows) == 1 and all(type(cell) in (int, float) for cell in sample.rows[0]):
        return enumerate(map(Entry, table.header, map(float, sample.rows[0])), 1)
    positive = table.find("positive", "PosScore", "pos value")
    negative = table.find("negative", "NegScore", "neg value", "neg")
    if positive is None and negative is not None and table.find("pos") not in table.words_and_numbers()[0]:
        positive = table.find("pos")  # a column of words would be parts of speech
    if positive is not None and negative is not None and table.find(*SCORE_NAMES) is None:
        return _differences(table, _term_column(table, language), positive, negative)
    kinds = (column for column, cells in enumerate(columns) if column and _are_emotions(cells))
    if (kind := next(kinds, None)) is not None:
        return _emotion_entries(table, language, kind)
    return _scored_entries(table, language)


def column_languages(table: Table) -> dict[str, int]:
    """The columns that are headed as the terms of some language, by its code."""
    found: dict[str, int] = {}
    for column, name in enumerate(table.header):
        if match := _LANGUAGE_COLUMN.fullmatch(name.strip()):
            with suppress(InputError):
                found.setdefault(language_code(match[1] or match[2]), column)
    return found


def _term_column(table: Table, language: Language) -> int:
    if not (languages := column_languages(table)):
        return named if (named := table.find(*TERM_NAMES)) is not None else min(table.words_and_numbers()[0], default=0)
    if language.code not in languages:
        problem = f"it has terms in {', '.join(list(languages)[:8])}, but none in '{language.code}'; change `lang=`"
        raise InputError(problem, table.path)
    return languages[language.code]


def _has_scores(table: Table, columns: Sequence[Sequence[str]]) -> bool:
    """Whether a file that is named after a class gives each term a score too."""
    if len(columns) == 1:
        ends = [cell.split()[-1] for cell in columns[0] if len(cell.split()) > 1]
        return 2 * sum(parse_number(end) is not None for end in ends) >= len(columns[0])
    filled = [cells for cells in columns if "".join(cells).strip()]
    is_numbered = len(filled) == 2 and all(cell.strip().isdigit() for cell in filled[0])
    return len(filled) > 1 and not is_numbered


def _are_emotions(cells: Sequence[str]) -> bool:
    names = set(map(fold, cells))
    return bool(names & _EMOTIONS) and names <= {*_EMOTIONS, *_SIGNS}


@lru_cache(maxsize=4096)
def _parse_score(cell: str) -> float | None:
    return _SIGNS.get(LABEL_WORDS.get(fold(cell), "")) if (score := parse_number(cell)) is None else score


def _score(term: str, cell: str, path: Path, number: int) -> float:
    score = _parse_score(cell)
    if score is None or not term.strip():
        problem = f"the score of {term[:40]!r} is {cell[:20]!r}" if term.strip() else "there is no term"
        raise InputError(f"{problem}; each row needs a term and a number from -1 to 1", path, number)
    return score


def _scored_entries(table: Table, language: Language) -> NumberedEntries:
    term_column = _term_column(table, language) if column_languages(table) else None
    score_names: Sequence[str] = SCORE_NAMES
    if table.has_header and table.find(*TERM_NAMES, *SCORE_NAMES) is None:
        term_column = _term_column(table, language)
        score_names = [table.header[column] for column in table.words_and_numbers()[1]]
        if len(score_names) > 1:
            problem = "several columns have numbers; name them 'term' and 'score', or 'term', 'positive' and 'negative'"
            raise InputError(problem, table.path)
        log.info("%s: taking %s for a header, not a term and its score", table.path, quoted(table.header))
    for number, (term, cell, pos, source, origin, senses, sure) in term_rows(table, score_names, term_column):
        if term.startswith("# ") and parse_number(cell) is None:
            continue
        score = _score(term, cell, table.path, number)
        yield number, Entry(term, score, pos, source, origin, senses, _confidence(sure, table.path, number))


def _confidence(cell: str, path: Path, number: int) -> float | None:
    if not cell.strip():
        return None
    if (value := parse_number(cell)) is None or not 0 <= value <= 1:
        raise InputError(f"the confidence is {cell[:20]!r}; give a number from 0 to 1, or leave it empty", path, number)
    return value


def _differences(table: Table, *columns: int) -> NumberedEntries:
    """Positive less negative. Some lexicons write the negative part with its sign."""
    for number, (term, *parts) in table.entries(*columns):
        if term.strip() not in ("", "NO TRANSLATION"):
            positive, negative = (abs(_score(term, part or "0", table.path, number)) for part in parts)
            words = term.split(",") if fold(table.header[columns[0]]) == "synonyms" else [term]
            yield from ((number, Entry(word, positive - negative)) for word in words if word.strip())


def _emotion_entries(table: Table, language: Language, kind: int) -> NumberedEntries:
    """Positive less negative, where a row says whether a term has one emotion or polarity."""
    flag = next((column for column in table.words_and_numbers()[1] if column > kind), None)
    scores: dict[str, dict[str, float]] = defaultdict(dict)
    for number, (term, name, cell) in table.entries(_term_column(table, language), kind, flag):
        if (name := name.strip().lower()) in _SIGNS:
            scores[term][name] = _SIGNS[name] * _score(term, cell or "1", table.path, number)
    if not scores:
        raise InputError("it gives emotions, but no term is positive or negative; give a polarity lexicon", table.path)
    return ((number, Entry(term, sum(parts.values()))) for number, (term, parts) in enumerate(scores.items(), 1))


def _sentiws_entries(source: Source) -> NumberedEntries:
    """Read by lines, since rows without forms make the bar in `gut|ADJX` look like the table's separator."""
    for number, line in enumerate(source.lines(), 1):
        if fields := _SENTIWS_LINE.match(line):
            score = _score(fields[1], fields[2], source.path, number)
            words = (fields[1], *re.findall(r"[\w-]+", fields[3]))
            yield from ((number, Entry(word, score, origin=fields[1])) for word in words)
        elif line.strip() and not line.startswith("#"):
            raise InputError("expected a word with its tag and a score, such as gut|ADJX 0.4", source.path, number)


def _spaced_entries(table: Table) -> NumberedEntries:
    """The entries of a file with no separator but spaces."""
    for number, (line,) in table.entries(0):
        term, _, cell = line.strip().rpartition(" ")
        if fields := _MPQA_LINE.search(line):
            strength = 1 if fields[1] == "strongsubj" else 0.5
            yield number, Entry(fields[2], strength * _SIGNS.get(fields[3], 0))
        elif term and (score := parse_number(cell)) is not None:
            yield number, Entry(term, score)
        elif not (line.startswith(("#", ";")) or (term.strip().lower() in TERM_NAMES and cell.lower() in SCORE_NAMES)):
            problem = (
                "a lexicon needs two columns: a term, then a tab or semicolon and its score from -1 to 1. "
                "A list of bare terms needs positive or negative in its name"
            )
            raise InputError(problem, table.path, number)


def typed_term(term: str) -> str:
    """A term of someone else's file, without stray quotes, underscores for spaces, a wildcard or a tag like #a."""
    term = re.sub(r"(?<=\w)#[nvar]$", "", unquoted(term.strip()))
    if term[:1].isalpha() and term[-1] in "*" and term[:-1].isalpha() and len(term) > 3:
        return term[:-1]
    return term.replace("_", " ") if len(term) > 4 and term.replace("_", "").isalpha() else term


def infer_range(
    scores: Sequence[float], table: Table, low_is_negative: Callable[[], bool], *, is_addition: bool
) -> ScoreRange:
    """The scale that a file's scores are on, or a refusal where it is in doubt.

    `low_is_negative` tells whether the terms that score under 0.5 are known to be negative.
    """
    low, high = min(scores), max(scores)
    largest = max(-low, high)
    is_signed = low < 0 or class_in_name(table.path) is not None
    if largest > 1:
        if sum(abs(score) > 1 for score in scores) < max(_OUTLIERS * len(scores), 2 * is_addition):
            return -1, 1
        if is_signed:
            return -math.ceil(largest), math.ceil(largest)
    elif is_signed:
        return -1, 1
    elif table.find("valence") is not None:
        return 0, 1
    else:
        is_large = len(scores) >= (_FEWEST_DOUBTFUL_ADDITIONS if is_addition else _FEWEST_DOUBTFUL)
        is_spread = high > 0.5 and sum(score < 0.25 for score in scores) >= len(scores) / 20
        if not (is_large and (is_spread or (low < 0.5 and low_is_negative()))):
            return -1, 1
    problem = f"its scores run from {low:g} to {high:g}, so it is not clear which is neutral"
    raise InputError(f"{problem}; write them from -1 to 1, or {_NAME_THE_SCALE}", table.path)


def rescaled(entries: Iterable[tuple[int, Entry]], scale: ScoreRange, path: Path | None = None) -> Iterator[Entry]:
    """The entries with their scores brought from `scale` to the range from -1 to 1."""
    if len(scale) != 2 or not all(map(math.isfinite, scale)) or scale[0] >= scale[1]:
        raise InputError("`lexicon_scale=` takes two numbers, the lower first, such as 1,9")
    low, high = scale
    is_own = (low, high) == (-1, 1)
    for number, entry in entries:
        if not low <= entry.score <= high:
            problem = f"the score of {entry.term[:40]!r} must be from {low:g} to {high:g}, not {entry.score:g}"
            raise InputError(f"{problem}; correct it, or {_NAME_THE_SCALE}", path, number)
        yield entry if is_own else entry._replace(score=round((2 * entry.score - low - high) / (high - low), 6))
    if path and not is_own:
        log.info("%s: scores from %g to %g are rescaled to run from -1 to 1", path, low, high)
