"""Lexicon files: xlsenti's own, the shipped ones, and users' lists in any table format."""

import logging
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path

from xlsenti.corpus import Table, atomic_output, parse_number
from xlsenti.corpus.cells import unquoted
from xlsenti.corpus.formats import delimited
from xlsenti.corpus.vocabulary import code_page
from xlsenti.errors import InputError
from xlsenti.lexicon.columns import SCORE_NAMES, TERM_NAMES, open_terms, term_rows
from xlsenti.lexicon.lexicon import Entry, Lexicon
from xlsenti.shipped import DATA
from xlsenti.text import Language, get_language

log = logging.getLogger(__name__)

FORMAT = 1

_NOTE = re.compile(r"#\s*([a-z][a-z -]*|(?i:language) ?):\s*(.*)")
_OTHER_FORMATS = (
    *(".xlsx", ".xlsm", ".xls", ".ods", ".parquet", ".gz", ".zip"),
    *(".json", ".jsonl", ".ndjson", ".pos", ".neg", ".review"),
)


def is_shipped(language: Language) -> bool:
    return _shipped_path(language).is_file()


def shipped_lexicon(language: Language) -> Lexicon:
    if not is_shipped(language):
        raise InputError(
            f"there is no shipped lexicon for '{language.code}'. Give one with --lexicon; "
            "`xlsenti lexicon build` makes one from a dictionary."
        )
    return read_lexicon(_shipped_path(language), language, encoding="utf-8")


def read_lexicon(
    path: str | Path,
    language: Language | None = None,
    *,
    default: str = "tr",
    encoding: str | None = None,
    assumed: bool = False,
    option: str = "--lang",
) -> Lexicon:
    """Read a table of terms and scores. Its language is the one that it states, or else `language` or `default`.

    Where that is the default or only `assumed`, a list that is plainly in another is refused, naming `option`.
    """
    code = language.code if language else default
    with open_terms(path, code, encoding) as table:
        notes = _notes(table)
        is_guess = "language" not in notes and (assumed or language is None)
        is_typed = "format" not in notes
        if (parse_number(notes.pop("format", "1")) or FORMAT + 1) > FORMAT:
            raise InputError(f"its format is newer than {FORMAT}, the latest known here; upgrade xlsenti", path)
        stated = get_language(notes.pop("language", code))
        if language is not None and stated.code != language.code:
            problem = f"the lexicon is for '{stated.code}', not '{language.code}'; change --lang or the lexicon"
            raise InputError(problem, path)
        if encoding is None and code_page(stated.code) != code_page(code):  # which only the notes could tell
            return read_lexicon(path, default=stated.code)
        entries = list(_entries(table, is_typed))
    if not entries:
        raise InputError("there are no terms in it; give a table of terms and scores", path)
    if is_guess:
        from xlsenti.lexicon.detection import other_language

        if other := other_language([entry.term for entry in entries], code):
            raise InputError(f"the terms look like '{other}', not '{code}'; say which they are with {option}", path)
        log.info("%s states no language, so it is taken to be '%s'; %s names another", path, code, option)
    return Lexicon(entries, language or stated, notes)


def stated_language(path: str | Path) -> str | None:
    with open_terms(path, "tr") as table:
        return _notes(table).get("language")


def check_output(path: str | Path, inputs: Iterable[str | Path | None] = ()) -> None:
    """Refuse, before any work is done, a path that `write_lexicon` would refuse."""
    if (suffix := Path(path).suffix.lower()) in _OTHER_FORMATS:
        raise InputError(f"a lexicon is written as tab-separated text, not as {suffix}; name it .tsv", path)
    with suppress(_RehearsalError), atomic_output(path, inputs):
        raise _RehearsalError


class _RehearsalError(Exception):
    """Abandons an output."""


def write_lexicon(lexicon: Lexicon, path: str | Path, inputs: Iterable[str | Path | None] = ()) -> None:
    """Write UTF-8 TSV, with the optional columns that some entry fills."""
    check_output(path)
    entries = lexicon.entries
    header = [name for i, name in enumerate(Entry._fields) if i < 2 or any(e[i] not in ("", None) for e in entries)]
    notes = {"format": str(FORMAT), "language": lexicon.language.code, **lexicon.notes}
    top = "".join(f"# {name}: {' '.join(value.split())}\n" for name, value in notes.items())
    rows = [[entry_cell(getattr(entry, name)) for name in header] for entry in entries]
    with atomic_output(path, inputs) as temporary, temporary.open("wb") as stream:
        stream.write(top.encode())
        with delimited.writer(stream, header, "\t", raw_cells=False) as write:
            write(rows)


def _notes(table: Table) -> dict[str, str]:
    return {note[1].strip().lower(): note[2].strip() for note in map(_NOTE.match, table.preamble) if note}


def _shipped_path(language: Language) -> Path:
    return DATA / language.code / "lexicon.tsv"


def entry_cell(value: str | float | None) -> str:
    """A field of an entry as it is written."""
    return "" if value is None else value if isinstance(value, str) else f"{value:.6g}"


def _entries(table: Table, is_typed: bool) -> Iterator[Entry]:
    """The terms of a file that xlsenti wrote are exact; those of one that `is_typed` may have stray quotes."""
    if len(table.header) < 2:
        problem = "a lexicon needs two columns: a term, then a tab or semicolon and its score from -1 to 1"
        raise InputError(problem, table.path)
    if table.has_header and table.find(*TERM_NAMES, *SCORE_NAMES) is None:
        problem = f"{table.header[1][:40]!r} is not a score; correct it, or name the columns 'term' and 'score'"
        raise InputError(problem, table.path, len(table.preamble) + 1)
    for number, (word, cell, pos, source, origin, senses, sure) in term_rows(table):
        value = parse_number(cell)
        if value is not None and abs(value) <= 1 and word.strip():
            confidence = _confidence(sure, table, number) if sure else None
            yield Entry(unquoted(word) if is_typed else word, value, pos, source, origin, senses, confidence)
        elif not (word.startswith("# ") and value is None):
            problem = f"the score of {word[:40]!r} is {cell[:20]!r}" if word.strip() else "there is no term"
            raise InputError(f"{problem}; each row needs a term and a number from -1 to 1", table.path, number)


def _confidence(cell: str, table: Table, number: int) -> float | None:
    value = parse_number(cell)
    if cell.strip() and (value is None or not 0 <= value <= 1):
        problem = f"the confidence is {cell[:20]!r}; give a number from 0 to 1, or leave it empty"
        raise InputError(problem, table.path, number)
    return value
