"""Read and write lexicon files, and find the shipped ones."""

import logging
import os
import re
from collections.abc import Iterable, Mapping
from contextlib import suppress
from functools import partial
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from xlsenti.corpus import Table, atomic_output, parse_number
from xlsenti.corpus.formats import delimited
from xlsenti.corpus.vocabulary import code_page
from xlsenti.errors import InputError
from xlsenti.lexicon.formats import class_in_name, open_terms
from xlsenti.lexicon.lexicon import Entry, Lexicon
from xlsenti.lexicon.published import ScoreRange, column_languages, infer_range, rescaled, table_entries, typed_term
from xlsenti.shipped import DATA
from xlsenti.text import Language, get_language
from xlsenti.text.language import language_code

log = logging.getLogger(__name__)

FORMAT = 1
MOST_TERMS = 200_000
"""The largest lexicon that every command can use in 2 GB of memory."""

_NOTE = re.compile(r"#\s*([a-z][a-z -]*|(?i:language) ?):\s*(.*)")
_OTHER_FORMATS = (
    *(".xlsx", ".xlsm", ".xls", ".ods", ".parquet", ".gz", ".zip"),
    *(".json", ".jsonl", ".ndjson", ".pos", ".neg", ".review"),
)


def is_shipped(language: Language) -> bool:
    """Whether xlsenti comes with a lexicon for the language."""
    return _shipped_path(language) is not None


def shipped_lexicon(language: Language) -> Lexicon:
    """The lexicon that xlsenti comes with for a language."""
    if (path := _shipped_path(language)) is None:
        raise InputError(
            f"there is no shipped lexicon for '{language.code}'; `xlsenti languages` lists those that have one. "
            "Give one with `lexicon=`; `xlsenti lexicon build` makes one from a dictionary."
        )
    return read_lexicon(path, language, encoding="utf-8")


def read_lexicon(
    path: str | Path,
    language: Language | str | None = None,
    *,
    lexicon_scale: ScoreRange | None = None,
    default: str = "tr",
    encoding: str | None = None,
    assumed: bool = False,
    is_addition: bool = False,
    option: str = "`lang=`",
) -> Lexicon:
    """Read a lexicon that xlsenti wrote, a published one, or any table of terms and scores.

    Parameters
    ----------
    path : str or Path
        The file, or a folder of lists with `positive` or `negative` in their names.
    language : Language or str, optional
        The terms' language. A file that states another is refused.
    lexicon_scale : pair of float, optional
        The most negative and the most positive score of the file's scale, such as `(1, 9)`. By default the scale is
        inferred, and a file whose scale is in doubt is refused.
    default : str
        The language where neither the file nor `language` names one. Terms that are plainly in another are refused.
    encoding : str, optional
        The file's encoding. By default it is detected.
    assumed : bool
        Whether `language` is only an assumption, to be checked as `default` is.
    is_addition : bool
        Whether the terms are to be laid over another lexicon, so that a short list with no negative score is usual.
    option : str
        The option that messages name for setting the language.
    """
    language = get_language(language) if isinstance(language, str) else language
    parts = [_read_file(file, language, default, encoding, lexicon_scale, is_addition) for file in _files(Path(path))]
    entries = [entry for part in parts for entry in part.entries]
    _, found, notes, is_stated = parts[0]
    if not is_stated and (assumed or language is None):
        from xlsenti.lexicon.filtering import other_language

        if other := other_language([entry.term for entry in entries], found.code):
            problem = f"the terms look like '{other}', not '{found.code}'; say which they are with {option}"
            raise InputError(problem, path)
        log.info("%s states no language, so it is taken to be '%s'; %s names another", path, found.code, option)
    return Lexicon(entries, found, notes)


def as_lexicon(
    words: Lexicon | Mapping[str, float] | str | Path,
    language: Language,
    scale: ScoreRange | None = None,
    *,
    is_addition: bool = False,
) -> Lexicon:
    """A file, a mapping from terms to scores or a lexicon, as a lexicon of `language`. See `read_lexicon`."""
    if isinstance(words, str | Path):
        return read_lexicon(words, language, lexicon_scale=scale, is_addition=is_addition)
    if isinstance(words, Lexicon):
        if words.language.code != language.code:
            raise InputError(f"the lexicon is for '{words.language.code}', not '{language.code}'")
        return words if words.language.settings == language.settings else Lexicon(words.entries, language, words.notes)
    entries = (Entry(term, float(score)) for term, score in words.items())
    return Lexicon(rescaled(enumerate(entries), scale or (-1, 1)), language)


class _Contents(NamedTuple):
    entries: list[Entry]
    language: Language
    notes: dict[str, str]
    states_language: bool


def _files(path: Path) -> list[Path]:
    lists = sorted(filter(class_in_name, path.iterdir())) if os.path.isdir(path) else []
    return lists or [path]


def _read_file(
    path: Path, language: Language | None, default: str, encoding: str | None, scale: ScoreRange | None, added: bool
) -> _Contents:
    code = language.code if language else default
    with open_terms(path, code, encoding) as table:
        notes = _notes(table)
        is_own = "format" in notes
        if (parse_number(notes.pop("format", "1")) or FORMAT + 1) > FORMAT:
            raise InputError(f"its format is newer than {FORMAT}, the latest known here; upgrade xlsenti", path)
        headed = list(column_languages(table))
        named = notes.pop("language", headed[0] if len(headed) == 1 else None)
        stated = language_code(named or code)
        if language is not None and stated != language.code:
            problem = f"the lexicon is for '{stated}', not '{language.code}'; change `lang=` or the lexicon"
            raise InputError(problem, path)
        if encoding is None and code_page(stated) != code_page(code):  # only the notes could tell the code page
            return _read_file(path, None, stated, None, scale, added)
        language = language or get_language(stated)
        rows = list(islice(table_entries(table, language, encoding), MOST_TERMS + 1))
        if len(rows) > MOST_TERMS:
            raise InputError(f"there are more than {MOST_TERMS:,} terms; keep those that you need", path)
        if not rows:
            raise InputError("there are no terms in it; give a table of terms and scores", path)
        if not is_own:
            sign = -1 if class_in_name(path) == "negative" and all(entry.score >= 0 for _, entry in rows) else 1
            rows = [(n, e._replace(term=typed_term(e.term), score=sign * e.score)) for n, e in rows]
        if is_own:
            scale = -1, 1
        elif scale is None:
            low_is_negative = partial(_are_negative, (entry.term for _, entry in rows if entry.score < 0.5), language)
            scale = infer_range([entry.score for _, entry in rows], table, low_is_negative, is_addition=added)
    return _Contents(list(rescaled(rows, scale, path)), language, notes, named is not None)


def _are_negative(terms: Iterable[str], language: Language) -> bool:
    """Whether the shipped lexicon, if there is one, has more of the terms as clearly negative than as positive."""
    if not is_shipped(language):
        return False
    shipped = shipped_lexicon(language)
    scores = [shipped[term].score for term in map(shipped.normal, terms) if term in shipped]
    return sum(score <= -0.5 for score in scores) > sum(score > 0 for score in scores)


def stated_language(path: str | Path) -> str | None:
    """The language that a lexicon's notes state, if any."""
    with open_terms(_files(Path(path))[0], "tr") as table:
        return _notes(table).get("language")


def check_output(path: str | Path, inputs: Iterable[str | Path | None] = ()) -> None:
    """Refuse, before any work is done, a path that `write_lexicon` would refuse."""
    if (suffix := Path(path).suffix.lower()) in _OTHER_FORMATS:
        raise InputError(f"a lexicon is written as tab-separated text, not as {suffix}; name it .tsv", path)
    with suppress(_RehearsalError), atomic_output(path, inputs):
        raise _RehearsalError


class _RehearsalError(Exception):
    """Raised inside `atomic_output` so that nothing is written."""


def write_lexicon(lexicon: Lexicon, path: str | Path, inputs: Iterable[str | Path | None] = ()) -> None:
    """Write a lexicon as UTF-8 TSV, with the optional columns that some entry fills.

    Parameters
    ----------
    lexicon : Lexicon
        The entries and notes to write.
    path : str or Path
        The file, which is written whole or not at all.
    inputs : iterable of path
        Files that `path` must not replace.
    """
    check_output(path)
    entries = lexicon.entries
    header = [name for i, name in enumerate(Entry._fields) if i < 2 or any(e[i] not in ("", None) for e in entries)]
    notes = {"format": str(FORMAT), "language": lexicon.language.code, **lexicon.notes}
    top = "".join(f"# {name}: {' '.join(value.split())}\n" for name, value in notes.items())
    rows = [[entry_cell(getattr(entry, name)) for name in header] for entry in entries]
    with atomic_output(path, inputs) as temporary, temporary.open("wb") as stream:
        stream.write(top.encode())
        with delimited.writer(stream, header, "\t", raw_cells=False) as write:
            write([[row[column] for row in rows] for column in range(len(header))])


def _notes(table: Table) -> dict[str, str]:
    return {note[1].strip().lower(): note[2].strip() for note in map(_NOTE.match, table.preamble) if note}


def _shipped_path(language: Language) -> Path | None:
    return next(filter(Path.is_file, (DATA / language.code / name for name in ("lexicon.tsv", "lexicon.tsv.gz"))), None)


def entry_cell(value: str | float | None) -> str:
    """A field of an entry as it is written."""
    return "" if value is None else value if isinstance(value, str) else f"{value:.6g}"
