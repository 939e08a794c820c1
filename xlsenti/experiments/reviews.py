"""A labelled corpus as the experiments use it."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, fields, replace
from typing import Self

import numpy as np

from xlsenti.corpus import Documents
from xlsenti.models import POLAR, star_label
from xlsenti.models.classes import classes_of


def language_of(name: str) -> str:
    """Of a data set such as `tr_movies` or `parallel_en`."""
    return "tr" if "tr" in name.split("_") else "en"


@dataclass(frozen=True, eq=False)
class Reviews:
    """Parallel lists. The theses read `bodies`; today's commands read `texts`, which begin with the title."""

    name: str
    texts: list[str]
    titles: list[str]
    bodies: list[str]
    labels: list[str | None]
    stars: list[str | None]
    ids: list[str]

    @classmethod
    def of(cls, name: str, documents: Documents, ids: Sequence[str] = ()) -> Self:
        """The positive and negative rows. A repeated text is kept once, so that none is both taught and tested."""
        texts, bodies, labels = documents.texts, documents.bodies, documents.labels
        stars = list(map(star_label, documents.ratings or [None] * len(texts)))
        first: dict[str, int] = {}
        for row, (body, label) in enumerate(zip(bodies, labels, strict=True)):
            if label in POLAR and body.strip():
                first.setdefault(" ".join(body.casefold().split()), row)
        whole = cls(name, texts, documents.titles, bodies, labels, stars, list(ids or map(str, range(len(texts)))))
        return whole.take(first.values())

    def __len__(self) -> int:
        return len(self.texts)

    @property
    def language(self) -> str:
        return language_of(self.name)

    @property
    def domain(self) -> str:
        return self.name.partition("_")[2]

    @property
    def is_rated(self) -> bool:
        return all(self.stars)

    def take(self, rows: Iterable[int]) -> Self:
        rows = list(rows)
        return type(self)(self.name, *([getattr(self, part.name)[row] for row in rows] for part in fields(self)[1:]))

    def __add__(self, other: Self) -> Self:
        parts = (getattr(self, part.name) + getattr(other, part.name) for part in fields(self)[1:])
        return type(self)(self.name, *parts)

    def without(self, other: Self) -> Self:
        """The rows whose text `other` does not have."""
        taken = set(other.bodies)
        return self.take(row for row, body in enumerate(self.bodies) if body not in taken)

    def by_stars(self) -> Self:
        return replace(self, labels=self.stars)

    def order(self, seed: int) -> list[int]:
        """The rows in a random order in which every stretch has the classes' shares of the whole."""
        generator, labels, places = np.random.default_rng(seed), np.array(self.labels), np.zeros(len(self))
        for label in classes_of(self.labels):
            size = np.count_nonzero(labels == label)
            places[labels == label] = (generator.permutation(size) + 0.5) / size
        return list(map(int, np.argsort(places, kind="stable")))

    def split(self, count: int, seed: int) -> tuple[Self, Self]:
        """A random `count` of the rows, and the others."""
        order = self.order(seed)
        return self.take(order[:count]), self.take(order[count:])

    def nodes(self, labelled: Iterable[int]) -> Documents:
        """For propagation, with only the labels of some rows."""
        shown = set(labelled)
        labels = [label if row in shown else None for row, label in enumerate(self.labels)]
        return Documents(self.texts, labels, self.titles)
