"""Judge a lexicon by its size, its coverage and its agreement with a gold list (Demirtas 2013, section 7.3)."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence, Set
from dataclasses import dataclass
from pathlib import Path

from xlsenti.classifiers.rules import Rules
from xlsenti.classifiers.verdict import NEGATIVE, NEUTRAL, POSITIVE
from xlsenti.corpus import decode_labels, open_table, parse_number
from xlsenti.corpus.vocabulary import COLUMN_NAMES, LABEL_WORDS, fold
from xlsenti.errors import InputError
from xlsenti.lexicon import Lexicon
from xlsenti.lexicon.files import SCORE_NAMES, TERM_NAMES
from xlsenti.lexicon.word_lists import read_words
from xlsenti.text import Language

Gold = Mapping[str, Set[str]]
"""The classes that each term is listed under."""

_PARTS = re.compile(r"[^\W\d_]+")


@dataclass(frozen=True)
class Size:
    entries: int
    positive: int
    negative: int
    zero: int
    phrases: int


@dataclass(frozen=True)
class Coverage:
    """The shares of some frequent words that are polar entries as they stand, and that are forms of one."""

    words: int
    exact: float
    with_forms: float


@dataclass(frozen=True)
class Agreement:
    """Of the lexicon's polar entries, `listed` are in the gold list. A share of nothing is None."""

    listed: int
    listed_positive: int
    listed_negative: int
    same: int
    opposite: int
    neutral: int
    precision: float | None
    """The share of the listed entries that are polar there with the same sign: Table 7.3's `overall`."""
    sign_accuracy: float | None
    """The same share among those that are polar there: Table 7.3's `without non-polar`."""
    gold_polar: int
    recall: float | None
    """The share of the gold list's polar terms that the lexicon has with the same sign."""


def size(lexicon: Lexicon) -> Size:
    classes = [_class_of(entry.score) for entry in lexicon.entries]
    positive, negative, zero = map(classes.count, (POSITIVE, NEGATIVE, NEUTRAL))
    return Size(len(lexicon), positive, negative, zero, sum(" " in term for term in lexicon))


def coverage(lexicon: Lexicon, words: Sequence[str]) -> Coverage:
    if not words:
        raise InputError("there are no frequent words to cover; give some")
    exact = sum(bool(entry and entry.score) for entry in map(lexicon.get, map(lexicon.normal, words)))
    forms = sum(bool(found and found.entry.score) for found in map(Rules(lexicon).lookup, words))
    return Coverage(len(words), exact / len(words), forms / len(words))


def agreement(lexicon: Lexicon, gold: Gold) -> Agreement:
    """Terms are compared as they are spelt. One that the gold list has in several classes agrees with each."""
    listed = [(_class_of(entry.score), gold[term]) for term, entry in lexicon.items() if entry.score and term in gold]
    same = sum(ours in theirs for ours, theirs in listed)
    neutral = sum(theirs == {NEUTRAL} for _, theirs in listed)
    positive = sum(ours == POSITIVE for ours, _ in listed)
    polar = sum(classes != {NEUTRAL} for classes in gold.values())
    return Agreement(
        listed=len(listed),
        listed_positive=positive,
        listed_negative=len(listed) - positive,
        same=same,
        opposite=len(listed) - same - neutral,
        neutral=neutral,
        precision=_share(same, len(listed)),
        sign_accuracy=_share(same, len(listed) - neutral),
        gold_polar=polar,
        recall=_share(same, polar),
    )


def read_gold(paths: Iterable[str | Path], language: Language, encoding: str | None = None) -> Gold:
    """Read tables of terms with labels or signed scores, word lists named after a class, and folders of such lists."""
    gold = defaultdict(set)
    for path in gold_files(paths):
        label = _named_class(path)
        rows = ((word, label) for word in read_words(path, language, encoding)) if label else None
        for term, name in rows or _labelled(path, language, encoding):
            gold[" ".join(language.lower(term).split())].add(name)
    return dict(gold)


def gold_files(paths: Iterable[str | Path]) -> Iterator[Path]:
    for path in map(Path, paths):
        files = sorted(filter(_named_class, path.iterdir())) if path.is_dir() else [path]
        if not files:
            raise InputError("no file in it has positive, negative or neutral in its name; give the gold file", path)
        yield from files


def _named_class(path: Path) -> str | None:
    named = {LABEL_WORDS.get(fold(part)) for part in _PARTS.findall(path.name)} - {None}
    return named.pop() if len(named) == 1 else None


def _labelled(path: Path, language: Language, encoding: str | None) -> Iterator[tuple[str, str]]:
    value_names = (*COLUMN_NAMES["label"], *SCORE_NAMES)
    names = (*TERM_NAMES, *value_names)
    with open_table(path, encoding=encoding, language=language.code, names=names, lines=False) as table:
        if len(table.header) < 2:
            raise InputError("its words have no class; add a column, or put positive or negative in its name", path)
        term, value = table.find(*TERM_NAMES) or 0, table.find(*value_names)
        value = int(term == 0) if value is None else value
        rows = [row for b in table.batches() for row in zip(b.texts(term), b.texts(value), b.numbers, strict=True)]
    # A number stands for its sign, whatever the scale.
    cells = [cell if (score := parse_number(cell)) is None else _class_of(score) for _, cell, _ in rows]
    labels = decode_labels(cells, [number for *_, number in rows], path)
    if NEGATIVE not in labels and len({parse_number(cell) for _, cell, _ in rows} - {None}) > 1:
        raise InputError("no score is below 0, so their meaning is not clear; give signed scores or labels", path)
    return ((word, label) for (word, *_), label in zip(rows, labels, strict=True) if label and word.strip())


def _class_of(score: float) -> str:
    return POSITIVE if score > 0 else NEGATIVE if score < 0 else NEUTRAL


def _share(part: int, whole: int) -> float | None:
    return part / whole if whole else None
