"""A partly labelled file: its rows and classes, and the step from probabilities to answers."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from xlsenti.corpus import Documents, parse_number
from xlsenti.corpus.labels import label_value
from xlsenti.corpus.vocabulary import LABEL_WORDS
from xlsenti.errors import InputError
from xlsenti.learning.inputs import has_lexicon
from xlsenti.learning.stacking import has_neutral
from xlsenti.models.classes import POLAR, POLARITIES, STARS, class_values, classes_of, one_hot, polarity
from xlsenti.numeric.arrays import Floats, Rows
from xlsenti.numeric.propagation import Balance, Classes, class_mass_normalisation, decide
from xlsenti.rules.classifier import Rules
from xlsenti.verdicts import DECIMALS, NEUTRAL

_PRIORS_EXAMPLE = "write them like positive=0.9,negative=0.1"
_SLACK = 0.011
"""Three shares of 0.33 are taken to add up to 1."""


@dataclass(frozen=True)
class Task:
    """The target's rows that have text, and after them the sources' that have a label too."""

    documents: Documents
    own: int
    """The number of rows that are the target's."""
    classes: tuple[str, ...]
    priors: Floats | None

    @classmethod
    def of(
        cls, target: Documents, source: Documents, binary: bool, priors: Mapping[str, float] | None, rules: Rules | None
    ) -> Self:
        """Join the usable rows of `target` and `source`. With `rules` to start from, a class needs no label."""
        own = target.take(usable_rows(target, binary))
        documents = own + source.take(row for row in usable_rows(source, binary) if source.labels[row])
        classes = _labelled_classes(documents, binary, from_rules=rules is not None)
        if rules and classes[0] not in STARS:
            keeps_neutral = NEUTRAL in (*classes, *(priors or ())) or not (
                priors or binary or _is_two_class(own, rules)
            )
            classes = POLARITIES if keeps_neutral and not binary else POLAR
        return cls(documents, len(own), classes, _shares(priors, classes) if priors else None)

    def without_labels(self, rows: Rows) -> Self:
        """Make a copy in which these `rows` are unlabelled."""
        labels = np.array(self.documents.labels, object)
        labels[rows] = None
        return replace(self, documents=replace(self.documents, labels=labels.tolist()))

    @property
    def texts(self) -> list[str]:
        return self.documents.texts

    @property
    def titles(self) -> list[str]:
        return self.documents.titles

    @cached_property
    def labels(self) -> Floats:
        """Rows by classes; an unlabelled row is all zeros."""
        return one_hot(self.documents.labels, self.classes)

    @cached_property
    def labelled(self) -> Rows:
        return np.flatnonzero(self.labels.any(axis=1))

    @cached_property
    def unlabelled(self) -> Rows:
        return np.flatnonzero(~self.labels.any(axis=1))

    @property
    def has_source(self) -> bool:
        return len(self.documents) > self.own


def usable_rows(documents: Documents, binary: bool) -> list[int]:
    """Find the rows that take part: those with a text, but with `binary` not those that are labelled neutral."""
    rows = enumerate(zip(documents.texts, documents.labels, strict=True))
    return [
        row for row, (text, label) in rows if text.strip() and not (binary and label and polarity(label) == NEUTRAL)
    ]


def parse_priors(text: str) -> dict[str, float]:
    """Read `positive=0.9,negative=0.1`, `olumlu=90%` or `1=0.2,5=0.8`."""
    priors: dict[str, float] = {}
    for part in text.split(","):
        word, _, share = part.partition("=")
        name = word.strip() if word.strip() in STARS else LABEL_WORDS.get(str(label_value(word)))
        number = parse_number(share.replace("%", "").strip())
        if name is None or name in priors or number is None:
            raise InputError(f"cannot read {part.strip()!r} in the priors; {_PRIORS_EXAMPLE}")
        priors[name] = number / 100 if "%" in share else number
    return priors


def _is_two_class(documents: Documents, rules: Rules) -> bool:
    labelled = documents.take(documents.rows_of(POLAR))
    signs = class_values(rules.judge(labelled.texts).predictions).astype(np.intp)
    return not has_neutral(labelled.labels, signs if has_lexicon(rules) else None)


def _labelled_classes(documents: Documents, binary: bool, from_rules: bool) -> tuple[str, ...]:
    labelled = classes_of(documents.labels)
    if not labelled:
        problem = f"no row with text has a label{' other than neutral' * binary}"
        raise InputError(f"{problem}; label some rows or give `source=`. With no labels, use classify or adapt.")
    are_stars = labelled[0] in STARS
    if any((name in STARS) != are_stars for name in labelled):
        raise InputError("some labels are ratings and others polarities; give them all one scale")
    if len(labelled) < 2 and (are_stars or not from_rules):
        remedy = "" if are_stars else ", or use the method auto"
        raise InputError(f"every label is {labelled[0]!r}; label some rows of another class{remedy}")
    return labelled


def _shares(priors: Mapping[str, float], classes: tuple[str, ...]) -> Floats:
    if unknown := [name for name in priors if name not in classes]:
        raise InputError(f"the priors name {unknown[0]!r}, but the classes here are {', '.join(classes)}")
    rest, unnamed = 1 - math.fsum(priors.values()), len(classes) - len(priors)
    if not all(share >= 0 for share in priors.values()) or rest < -_SLACK or (rest > _SLACK and not unnamed):
        raise InputError(f"the priors must be shares that add up to 1; {_PRIORS_EXAMPLE}")
    shares = np.array([priors.get(name, max(rest, 0) / max(unnamed, 1)) for name in classes], float)
    return np.asarray(shares / shares.sum())


class Answers(NamedTuple):
    """The class number and score of each unlabelled row."""

    chosen: Classes
    scores: Floats
    reached: NDArray[np.bool_]
    """False for a row about which there is no evidence. Its score is 0, and its class the mildest."""


def answer(
    probabilities: Floats, classes: Sequence[str], priors: Floats | None, balance: Balance, hierarchical: bool
) -> Answers:
    """Decide each row's class, and give it a score of that class's sign. A row of zero `probabilities` is unreached."""
    values, reached = class_values(classes), probabilities.sum(axis=1) > 0
    known = probabilities[reached]
    if priors is not None and balance == "cmn":
        known = class_mass_normalisation(known, priors)
    polarities = np.sign(values).astype(np.intp)
    decided = decide(known, priors if balance == "lb" else None, polarities if hierarchical else None)
    leaning, signs = known @ values, polarities[decided]
    if priors is not None and balance == "lb":
        leaning = _centred(leaning, signs)
    chosen, scores = np.full(len(reached), decide(-np.abs(values)[None])[0]), np.zeros(len(reached))
    chosen[reached] = decided
    scores[reached] = np.where(signs * leaning < 10.0**-DECIMALS * np.abs(signs), signs * 10.0**-DECIMALS, leaning)
    return Answers(chosen, np.round(scores, DECIMALS) + 0.0, reached)


def _centred(scores: Floats, signs: NDArray[np.intp]) -> Floats:
    """Label bidding moves the cut between the polarities. Stretch the scores so that it is at 0 again."""
    if not (signs < 0).any() or not (signs > 0).any():
        return scores
    cut = np.quantile(scores, (1 - signs.mean()) / 2)
    return np.asarray((scores - cut) / np.maximum(np.where(scores < cut, 1 + cut, 1 - cut), 1e-12))
