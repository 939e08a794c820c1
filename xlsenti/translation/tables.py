"""The `table` engine, and the files that it reads: one table with both languages, or two parallel corpora."""

import logging
import os
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from xlsenti.corpus import Documents, PathLike, ReadOptions, Table, open_corpus, open_table, read_documents, write_table
from xlsenti.corpus.cells import is_value
from xlsenti.corpus.vocabulary import ERROR_CELLS
from xlsenti.errors import InputError
from xlsenti.text.detection import likeness
from xlsenti.text.language import composed, language_code
from xlsenti.translation.engines import has_letter
from xlsenti.translation.translator import Translator

log = logging.getLogger(__name__)

Translation = tuple[str, str]
"""A text and its translation."""
_Codes = tuple[str, str]
"""The source and target languages, without their variants."""

_SAVED = ("from", "to", "text", "translation")
_WHOLE_NUMBER = re.compile(r"^(\d+)[.,]0$")  # as pandas writes the ids of a column that has a gap
_TAGGED = re.compile(r"([a-zA-Z]{2,3}(?:[-_]\w+)*)=(.+)")


class TableEngine:
    """Replays the translations in `tables`. It looks texts up as typed, or else without regard to spacing."""

    checked = False

    def __init__(self, source: str, target: str, *, tables: Sequence[PathLike] = ()) -> None:
        if not tables:
            raise InputError("the table engine needs the translations that you have; give `tables=`")
        self._exact: dict[str, str] = {}
        self._loose: dict[str, str] = {}
        for text, translation in read_translations(tables, source, target):
            self._exact.setdefault(text, translation)
            self._loose.setdefault(_normalise_spaces(text), translation)
        if not self._exact:
            problem = f"there are no translations from {source!r} to {target!r}; check the languages"
            raise InputError(problem, tables[0])

    def translate(self, texts: Sequence[str]) -> list[str | None]:
        return list(map(self._find, texts))

    def _find(self, text: str) -> str | None:
        if (found := self._look_up(text)) is not None or "\n" not in text:
            return found
        title, body = map(self._look_up, text.split("\n", 1))  # a corpus joins them so
        return None if title is None or body is None else f"{title}\n{body}"

    def _look_up(self, text: str) -> str | None:
        found = self._exact.get(text, self._loose.get(_normalise_spaces(text)))
        return text if found is None and not has_letter(text) else found


def _normalise_spaces(text: str) -> str:
    return " ".join(composed(text).split())


@contextmanager
def saving_translations(
    path: PathLike, translators: Iterable[Translator], inputs: Iterable[PathLike | None] = ()
) -> Iterator[None]:
    """Write what the translators have recorded by the end of the block, as a file for the `table` engine."""
    with write_table(path, _SAVED, inputs=inputs) as writer:
        yield
        writer.write((each.source, each.target, *pair) for each in translators for pair in each.made.items())


def tagged(table: PathLike) -> tuple[str | None, Path]:
    """Split the language, if any, from the file in `en=reviews.csv`."""
    found = None if os.path.exists(table) else _TAGGED.fullmatch(os.fspath(table))
    return (language_code(found[1]), Path(found[2])) if found else (None, Path(table))


def read_translations(tables: Sequence[PathLike], source: str, target: str) -> list[Translation]:
    """Read the pairs of texts in these files. Halves of parallel corpora are paired in the order given."""
    codes = language_code(source), language_code(target)
    pairs: list[Translation] = []
    halves: dict[str, list[Path]] = {code: [] for code in codes}
    for language, path in map(tagged, tables):
        if language is None:
            named = [word for word in re.split(r"[\W_]+", path.stem.lower()) if word in codes]
            names = (*_SAVED, *codes, "source", "target")
            with open_table(path, language=_code_page_language(*codes), names=names) as table:
                found = _read_bilingual(table, source, target)
                if found is None and len(set(named)) != 1:
                    found = _read_unnamed_columns(table, codes, named)
            if found is not None:
                pairs += found
                continue
            language = named[-1] if named else None
        if language not in halves:
            problem = (
                f"cannot tell which texts are {source!r} and which {target!r}; name two columns so, "
                f"or give two parallel files as `tables=` {codes[0]}=FILE `tables=` {codes[1]}=FILE"
            )
            raise InputError(problem, path)
        halves[language].append(path)
    for paths in _paired(halves, codes):
        pairs += _non_empty(_read_parallel(paths, codes))
    return pairs


def _paired(halves: dict[str, list[Path]], codes: _Codes) -> Iterator[tuple[Path, Path]]:
    sources, targets = (halves[code] for code in codes)
    if len(sources) != len(targets):
        alone, lacking = codes if len(sources) > len(targets) else codes[::-1]
        problem = f"this is the {alone!r} half of a parallel corpus; give the other as `tables=` {lacking}=FILE"
        raise InputError(problem, halves[alone][-1])
    return zip(sources, targets, strict=True)


def _code_page_language(source: str, target: str) -> str:
    """Choose the language by which to guess a file's encoding. English fits any, so the other decides."""
    return source if language_code(target) == "en" else target


def _read_bilingual(table: Table, source: str, target: str) -> list[Translation] | None:
    """Read a table that has both languages, or return None if it is not one."""
    table.strict = True
    if (rows := _columns(table, *map(table.find, _SAVED))) is not None:
        # Only finished texts are saved, so an empty translation is real: a gloss drops `the`.
        tags = source.lower(), target.lower()
        rows = [(start.strip().lower(), end.strip().lower(), *pair) for start, end, *pair in rows]
        forward = [(text, made) for start, end, text, made in rows if (start, end) == tags]
        return forward + _non_empty((made, text) for start, end, text, made in rows if (end, start) == tags)
    for names in ((source, target), (language_code(source), language_code(target)), ("source", "target")):
        # In a wider table, `source` and `target` may be where a review came from and its label.
        is_clear = names[0] != names[1] and (names[0] != "source" or len(table.header) == 2)
        if is_clear and (rows := _columns(table, *map(table.find, names))) is not None:
            return _non_empty(rows)
    return None if table.find("translation") is None else _read_output(table.path, _code_page_language(source, target))


def _read_unnamed_columns(table: Table, codes: _Codes, named: list[str]) -> list[Translation] | None:
    """Read two columns of text that have no known names, or return None for any other table.

    Their order is that of the languages `named` in the file's name, or else the one that their common words show.
    """
    if len(table.header) != 2 or table.find(*_SAVED, *codes) is not None:
        return None
    table.check_top()
    pairs = _non_empty(_columns(table, 0, 1) or [])
    columns = list(zip(*pairs[:300], strict=True))
    if not columns or sum(all(map(is_value, column)) for column in columns) == 1:  # texts and their labels
        return None
    pairs += _non_empty([table.header] if table.has_header else [])  # it may only look like one
    as_given, swapped = (sum(map(likeness, columns, order)) for order in (codes, codes[::-1]))
    is_reversed = named[0] == codes[1] if named else swapped > as_given
    log.info("%s: taking the first column to be %r and the second %r", table.path, *codes[:: -1 if is_reversed else 1])
    return [(second, first) for first, second in pairs] if is_reversed else pairs


def _read_output(path: Path, language: str) -> list[Translation]:
    """Read a corpus that has a `translation` column, as the output of `translate` does."""
    with open_corpus(path, ReadOptions(language=language)) as corpus:
        table = corpus.table
        if table.find("translation_2") is not None:
            raise InputError("there are several translation columns; name the two to use by language", path)
        bodies = _columns(table, corpus.text_column, table.find("translation")) or []
        return _non_empty(bodies + (_columns(table, corpus.title_column, table.find("title_translation")) or []))


def _read_parallel(paths: tuple[Path, Path], codes: _Codes) -> Iterator[Sequence[str]]:
    """Rows are matched by their `id` where both files have one, and otherwise by their order."""
    (first, second), ids = zip(*map(_read_half, paths, codes), strict=True)
    if ids[0] and ids[1] and ids[0] != ids[1]:
        for path, own in zip(paths, ids, strict=True):
            if len(set(own)) < len(own):
                raise InputError("rows are matched by their id, but some share one; give each its own", path)
        places = {name: place for place, name in enumerate(ids[1])}
        matches = [(place, places[name]) for place, name in enumerate(ids[0]) if name in places]
    else:
        # A blank line is no row, so the same count alone does not show that the rows line up.
        rows = [[number - half.numbers[0] for number in half.numbers] for half in (first, second)]
        if rows[0] != rows[1] and not (ids[0] and ids[1]):
            problem = (
                f"its {len(rows[0]):,} rows do not line up with the {len(rows[1]):,} of {paths[1]}; "
                "give both the same rows and blank lines, or a column named id"
            )
            raise InputError(problem, paths[0])
        matches = [(place, place) for place in range(len(rows[0]))]
    for here, there in matches:
        yield first.bodies[here], second.bodies[there]
        yield first.titles[here], second.titles[there]


def _read_half(path: Path, language: str) -> tuple[Documents, list[str]]:
    """Read a corpus and its ids, if it has any."""
    with open_corpus(path, ReadOptions(language=language)) as corpus:
        names = _columns(corpus.table, corpus.table.find("id")) or []
        return read_documents(corpus, labels="ignore"), [_WHOLE_NUMBER.sub(r"\1", name.strip()) for (name,) in names]


def _columns(table: Table, *columns: int | None) -> list[tuple[str, ...]] | None:
    """Read each row's cells in these columns, or return None if one of them was not found."""
    found = [column for column in columns if column is not None]
    if len(found) < len(columns):
        return None
    return [row for batch in table.batches() for row in zip(*map(batch.texts, found), strict=True)]


def _non_empty(pairs: Iterable[Sequence[str]]) -> list[Translation]:
    return [(text, translation) for text, translation in pairs if _is_text(text) and _is_text(translation)]


def _is_text(cell: str) -> bool:
    return bool(cell.strip()) and cell not in ERROR_CELLS
