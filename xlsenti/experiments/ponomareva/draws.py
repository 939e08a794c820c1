"""Which labels are shown, and how the other rows are scored."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from xlsenti.evaluation.scoring import Evaluation, evaluate
from xlsenti.experiments.reviews import Reviews
from xlsenti.graph.labelling import Labelling
from xlsenti.graph.settings import Settings
from xlsenti.models.classes import classes_of
from xlsenti.numeric import metrics
from xlsenti.numeric.arrays import Rows
from xlsenti.rules.classifier import Rules, load_rules

DRAWS = "The labelled rows are drawn at random, and all the others are scored."
_FOLDS = 5


class Scores(NamedTuple):
    """An `Evaluation`'s main figures, without the intervals that would take most of a grid's time."""

    accuracy: float
    macro_f1: float
    mean_f: float


class Task(StrEnum):
    """What is predicted: the polarity, or the ratings 1, 2, 4 and 5."""

    TWO = "two classes"
    FOUR = "four classes"

    @property
    def key(self) -> str:
        """For the names of tables and files."""
        return self.replace(" ", "-")

    @property
    def measure(self) -> str:
        """The name of the figure by which the thesis judges it."""
        return "accuracy" if self is Task.TWO else "mean F"

    def figure(self, found: Scores | Evaluation) -> float:
        return found.accuracy if self is Task.TWO else found.mean_f


@dataclass(frozen=True)
class Draw:
    """Some rows, of which the labels of only `labelled` are shown."""

    reviews: Reviews
    labelled: Sequence[int]
    across_domains: bool = False

    @classmethod
    def of(cls, reviews: Reviews, labels: int, seed: int) -> Self:
        """At most half the rows, and at least one of each class. As in the thesis, chance gives the classes' shares."""
        order = np.random.default_rng([seed, len(reviews)]).permutation(len(reviews))
        firsts = order[np.unique(np.array(reviews.labels)[order], return_index=True)[1]]
        return cls(reviews, list(dict.fromkeys([*firsts.tolist(), *order.tolist()]))[: min(labels, len(reviews) // 2)])

    @classmethod
    def folds(cls, reviews: Reviews, seed: int) -> list[Self]:
        """Five draws that hide each row once."""
        order = np.array(reviews.order(seed))
        parts = np.array_split(order, _FOLDS)
        return [cls(reviews, np.setdiff1d(order, part).tolist()) for part in parts]

    @cached_property
    def classes(self) -> tuple[str, ...]:
        return classes_of(self.reviews.labels)

    @cached_property
    def truth(self) -> NDArray[np.intp]:
        """The number of every row's class."""
        return np.array([self.classes.index(label) for label in self.reviews.labels], np.intp)

    @cached_property
    def unlabelled(self) -> Rows:
        return np.setdiff1d(np.arange(len(self.reviews)), self.labelled)

    @property
    def shown(self) -> Reviews:
        return self.reviews.take(self.labelled)

    @property
    def hidden(self) -> Reviews:
        return self.reviews.take(self.unlabelled.tolist())

    def scores(self, chosen: NDArray[np.intp]) -> Scores:
        """Of a class number for each hidden row."""
        table = metrics.confusion_table(self.truth[self.unlabelled], chosen, len(self.classes))
        return Scores(*(float(measure(table)) for measure in (metrics.accuracy, metrics.macro_f1, metrics.mean_f)))

    def by_default(self, rules: Rules | None = None) -> Evaluation:
        """What `propagate` gives, with the labelled rows as `--source` if they are from another domain."""
        nodes = self.reviews.nodes(self.labelled)
        source = nodes.take(sorted(self.labelled)) if self.across_domains else None
        target = nodes.take(self.unlabelled) if self.across_domains else nodes
        is_polar = self.reviews.labels != self.reviews.stars
        verdicts = Labelling(rules or load_rules("en"), target, source, Settings(binary=is_polar)).verdicts()
        return evaluate(self.hidden.labels, (v for v, shown in zip(verdicts, target.labels, strict=True) if not shown))


def tasks(reviews: Reviews) -> dict[Task, Reviews]:
    """By polarity, and by stars where there are any."""
    return {Task.TWO: reviews} | ({Task.FOUR: reviews.by_stars()} if reviews.is_rated else {})
