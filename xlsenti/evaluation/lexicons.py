"""Judge a lexicon by its size, its coverage and its agreement with a gold list (Demirtas 2013, section 7.3)."""

from collections.abc import Sequence
from dataclasses import dataclass

from xlsenti.errors import InputError
from xlsenti.evaluation.gold import Gold
from xlsenti.lexicon import Lexicon
from xlsenti.rules.classifier import Rules
from xlsenti.verdicts import NEGATIVE, NEUTRAL, POSITIVE, class_of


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
    classes = [class_of(entry.score) for entry in lexicon.entries]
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
