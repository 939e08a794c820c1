"""Gold lists: terms whose classes are known."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Set
from pathlib import Path

from xlsenti.corpus.cells import unquoted
from xlsenti.corpus.labels import label_value
from xlsenti.corpus.vocabulary import COLUMN_NAMES, LABEL_WORDS, fold
from xlsenti.errors import InputError
from xlsenti.lexicon.columns import SCORE_NAMES, open_terms, term_rows
from xlsenti.lexicon.word_lists import read_words
from xlsenti.text import Language
from xlsenti.verdicts import NEGATIVE, class_of

Gold = Mapping[str, Set[str]]
"""The classes that each term is listed under."""

_WORDS = re.compile(r"[^\W\d_]+")
_CLASS_NAMES = (*COLUMN_NAMES["label"], *SCORE_NAMES)


def read_gold(paths: Iterable[str | Path], language: Language) -> Gold:
    """Read tables of terms with labels or signed scores, word lists named after a class, and folders of such lists."""
    gold = defaultdict(set)
    for path in gold_files(paths):
        label = _named_class(path)
        rows = [(word, label) for word in read_words(path, language)] if label else _labelled(path, language)
        for term, name in rows:
            gold[" ".join(language.lower(term).split())].add(name)
    return dict(gold)


def gold_files(paths: Iterable[str | Path]) -> Iterator[Path]:
    for path in map(Path, paths):
        files = sorted(filter(_named_class, path.iterdir())) if path.is_dir() else [path]
        if not files:
            raise InputError("no file in it has positive, negative or neutral in its name; give the gold file", path)
        yield from files


def _named_class(path: Path) -> str | None:
    named = {LABEL_WORDS.get(fold(part)) for part in _WORDS.findall(path.name)} - {None}
    return named.pop() if len(named) == 1 else None


def _labelled(path: Path, language: Language) -> list[tuple[str, str]]:
    """Each term and its class. A number stands for its sign, whatever the scale."""
    rows, scores = [], set()
    with open_terms(path, language.code, names=_CLASS_NAMES) as table:
        if len(table.header) < 2:
            raise InputError("its words have no class; add a column, or put positive or negative in its name", path)
        for number, (term, cell, *_) in term_rows(table, _CLASS_NAMES):
            value = label_value(cell) if term.strip() else None
            if isinstance(value, float):
                scores.add(value)
                rows.append((unquoted(term), class_of(value)))
            elif value is not None:
                if value not in LABEL_WORDS:
                    problem = f"{cell[:40]!r} is not a class; write positive, negative, neutral or a signed score"
                    raise InputError(problem, path, number)
                rows.append((unquoted(term), LABEL_WORDS[value]))
    if len(scores) > 1 and all(name != NEGATIVE for _, name in rows):
        raise InputError("no score is below 0, so their meaning is not clear; give signed scores or labels", path)
    return rows
