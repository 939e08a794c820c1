"""The classes that a model can have: polarities, or star ratings."""

import math
from collections.abc import Iterable, Sequence
from typing import Literal

import numpy as np

from xlsenti.corpus import Documents, PathLike
from xlsenti.errors import InputError
from xlsenti.numeric.arrays import Floats
from xlsenti.verdicts import NEGATIVE, NEUTRAL, POSITIVE

Scale = Literal["polarity", "stars"]

POLAR = (NEGATIVE, POSITIVE)
POLARITIES = (NEGATIVE, NEUTRAL, POSITIVE)
STARS = ("1", "2", "3", "4", "5")
_VALUES = {NEGATIVE: -1.0, NEUTRAL: 0.0, POSITIVE: 1.0} | {star: (int(star) - 3) / 2 for star in STARS}


def class_values(classes: Iterable[str]) -> Floats:
    """Give the score of a text that is certainly in each class."""
    try:
        return np.array([_VALUES[name] for name in classes])
    except KeyError as error:
        raise InputError(f"{error} is not a class; use {', '.join(_VALUES)}") from None


def classes_of(labels: Iterable[str | None]) -> tuple[str, ...]:
    """List the classes that some label names, from the most negative up."""
    names = sorted({label for label in labels if label is not None})
    return tuple(names[i] for i in np.argsort(class_values(names), kind="stable"))


def polarity(label: str) -> str:
    """Give a class's polarity, such as `positive` for `4` and `5`."""
    return POSITIVE if _VALUES[label] > 0 else NEGATIVE if _VALUES[label] < 0 else NEUTRAL


def without_neutral(labels: Iterable[str | None]) -> list[str | None]:
    """Replace the neutral `labels` with None."""
    return [None if label is None or polarity(label) == NEUTRAL else label for label in labels]


def star_label(rating: float | None) -> str | None:
    """Give the class of a rating from 1 to 5. A part of a star is rounded away from 3, which keeps its polarity."""
    return None if rating is None else str(math.ceil(rating) if rating > 3 else math.floor(rating))


def labels_on(scale: Scale, documents: Documents, path: PathLike) -> list[str | None]:
    """Give the classes of the `documents` from `path` on a `scale`: their polarities, or their whole stars."""
    if scale == "stars" and documents.ratings:
        return list(map(star_label, documents.ratings))
    if scale == "stars" and any(documents.labels):
        remedy = "name it with `label_column=`, or leave out `scale=`"
        raise InputError(f"there is no column of 1 to 5 stars; {remedy}", path)
    return documents.labels


def one_hot(labels: Sequence[str | None], classes: Sequence[str]) -> Floats:
    """Encode `labels` as rows by `classes`. A row that has none of them is all zeros."""
    return np.asarray(np.equal.outer(np.array(labels, object), np.array(classes, object)), float)
