"""Judge a lexicon by its size, its coverage and its agreement with a gold list (Demirtas 2013, section 7.3)."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence, Set
from dataclasses import dataclass
from pathlib import Path

from xlsenti.corpus import ReadOptions
from xlsenti.corpus.cells import unquoted
from xlsenti.corpus.labels import label_value
from xlsenti.corpus.vocabulary import COLUMN_NAMES, LABEL_WORDS
from xlsenti.errors import InputError
from xlsenti.evaluation.scoring import Evaluation
from xlsenti.evaluation.study import Protocol, evaluate_file
from xlsenti.lexicon import Lexicon, read_words
from xlsenti.lexicon.formats import SCORE_NAMES, class_in_name, open_terms, term_rows
from xlsenti.rules.classifier import Rules
from xlsenti.text import Language
from xlsenti.verdicts import NEGATIVE, NEUTRAL, POSITIVE, class_of

Gold = Mapping[str, Set[str]]
"""The classes that each term is listed under."""

_CLASS_NAMES = (*COLUMN_NAMES["label"], *SCORE_NAMES)


@dataclass(frozen=True)
class Size:
    """How many entries a lexicon has: in all, of each sign, and of several words."""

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
    """How a lexicon agrees with a gold list, which has `listed` of its polar entries. An undefined share is None."""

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


def evaluate_lexicon(
    rules: Rules,
    gold: Sequence[str | Path] = (),
    frequent: str | Path | None = None,
    top: int | None = None,
    corpus: str | Path | None = None,
    reading: ReadOptions | None = None,
    seed: int = 0,
) -> dict[str, "Size | Coverage | Agreement | Evaluation"]:
    """Measure the lexicon of some rules: its `size`, and its `coverage`, `gold` agreement and `corpus` accuracy.

    Parameters
    ----------
    rules : Rules
        The classifier that holds the lexicon.
    gold : sequence of path
        Terms with labels or scores, lists named after a class, or folders of such lists.
    frequent : path, optional
        Frequent words, the most frequent first.
    top : int, optional
        Take only so many of the frequent words.
    corpus : path, optional
        Labelled texts to classify as positive or negative.
    reading : ReadOptions, optional
        How to read the corpus.
    seed : int
        Seeds the intervals around the accuracy.
    """
    figures: dict[str, Size | Coverage | Agreement | Evaluation] = {"size": size(rules.lexicon)}
    if frequent:
        figures["coverage"] = coverage(rules.lexicon, read_words(frequent, rules.language)[:top])
    if gold:
        figures["gold"] = agreement(rules.lexicon, read_gold(gold, rules.language))
    if corpus:
        figures["corpus"] = evaluate_file(corpus, rules, reading or ReadOptions(), Protocol(binary=True, seed=seed))
    return figures


def size(lexicon: Lexicon) -> Size:
    """Count a lexicon's entries."""
    classes = [class_of(entry.score) for entry in lexicon.entries]
    positive, negative, zero = map(classes.count, (POSITIVE, NEGATIVE, NEUTRAL))
    return Size(len(lexicon), positive, negative, zero, sum(" " in term for term in lexicon))


def coverage(lexicon: Lexicon, words: Sequence[str]) -> Coverage:
    """Measure how many of some frequent words the lexicon gives a polarity."""
    if not words:
        raise InputError("there are no frequent words to cover; give some")
    exact = sum(bool(entry and entry.score) for entry in map(lexicon.get, map(lexicon.normal, words)))
    forms = sum(bool(found and found.entry.score) for found in Rules(lexicon).lookup(words))
    return Coverage(len(words), exact / len(words), forms / len(words))


def agreement(lexicon: Lexicon, gold: Gold) -> Agreement:
    """Compare a lexicon's signs with a gold list's, by spelling. A term in several classes there agrees with each."""
    listed = [(class_of(entry.score), gold[term]) for term, entry in lexicon.items() if entry.score and term in gold]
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


def _share(part: int, whole: int) -> float | None:
    return part / whole if whole else None


def read_gold(paths: Iterable[str | Path], language: Language) -> Gold:
    """Read tables of terms with labels or signed scores, word lists named after a class, and folders of such lists."""
    gold = defaultdict(set)
    for path in gold_files(paths):
        label = class_in_name(path)
        rows = [(word, label) for word in read_words(path, language)] if label else _labelled(path, language)
        for term, name in rows:
            gold[" ".join(language.lower(term).split())].add(name)
    return dict(gold)


def gold_files(paths: Iterable[str | Path]) -> Iterator[Path]:
    """Give the files themselves, and for a folder those in it that are named after a class."""
    for path in map(Path, paths):
        files = sorted(filter(class_in_name, path.iterdir())) if path.is_dir() else [path]
        if not files:
            raise InputError("no file in it has positive, negative or neutral in its name; give the gold file", path)
        yield from files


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
