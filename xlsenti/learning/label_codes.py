"""Read the labels that an estimator is given, so that it can answer in the same terms."""

import logging
from collections.abc import Iterable, Sequence
from itertools import permutations
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from xlsenti.corpus import Documents, cell_text, decode_labels, titled
from xlsenti.corpus.labels import decode_ratings
from xlsenti.errors import InputError, check_choice
from xlsenti.models.classes import POLAR, POLARITIES, Scale, class_values
from xlsenti.numeric.arrays import Floats
from xlsenti.rules.classifier import Rules
from xlsenti.values import listed
from xlsenti.verdicts import NEUTRAL, as_texts

log = logging.getLogger(__name__)

LabelledTexts: TypeAlias = Documents | tuple[Iterable[object], Sequence[Any]]

_STANDARD_ERRORS_TO_REORDER = 2.5
"""The most that still lets one clear text of each class decide."""
_FEWEST_CHECKED, _CHECKED_ROWS = 10, 2000
_LEAST_AGREEMENT = 0.3
"""The least Cohen's kappa with the rules at which 0 and 1 pass for negative and positive without a warning."""
_NUMBERED_STARS = {2: "15", 3: "135", 4: "1245", 5: "12345"}
"""The ratings that so many numbered classes are taken to be."""


class LabelCodes:
    """The classes that the values of `y` stand for.

    Parameters
    ----------
    y : iterable
        Labels as a file may have them: words such as "olumlu", 0 and 1, -1 to 1, or stars. None and NaN are unlabelled.
    scale : {"polarity", "stars"}
        Whether the classes are polarities or ratings.
    texts : list of str, optional
        The texts that `y` labels.
    rules : Rules, optional
        With `texts`, these tell what an integer array of 0, 1 and 2 means. scikit-learn's ensembles and
        `cross_val_predict` pass such an array in place of the user's labels, numbered in alphabetical order.

    Attributes
    ----------
    labels : list of str or None
        Each row's class: "negative", "neutral" or "positive", or "1" to "5".
    codes : dict
        The value of `y` for each class that it has.
    """

    def __init__(
        self, y: Iterable[Any], scale: Scale = "polarity", texts: Sequence[str] = (), rules: Rules | None = None
    ) -> None:
        check_choice("scale", scale, Scale)
        values = [value.item() if isinstance(value, np.generic) else value for value in listed(y, "labels")]
        is_numbered = isinstance(y, np.ndarray) and y.dtype.kind in "iu" and len(y) and y.min() >= 0
        self.labels: list[str | None]
        if is_numbered and scale == "stars" and min(values) == 0 and max(values) + 1 in _NUMBERED_STARS:
            self.labels = list(map(_NUMBERED_STARS[max(values) + 1].__getitem__, values))
        elif is_numbered and scale == "polarity" and max(values) <= 2 and rules and len(texts) == len(values):
            self.labels = list(map(_numbered_classes(np.array(values), texts, rules).__getitem__, values))
        else:
            self.labels = _decode(values, scale)
        if rules and len(texts) == len(values) and scale == "polarity" and set(values) - {None} == {0, 1}:
            _check_meaning(self.labels, texts, rules, bool(is_numbered))
        self.codes: dict[str, Any] = {}
        for label, value in dict.fromkeys(zip(self.labels, values, strict=True)):
            if label is not None and self.codes.setdefault(label, value) != value:
                problem = f"y has both {self.codes[label]!r} and {value!r} for {label}"
                raise InputError(f"{problem}; give each class one code, such as '{label}'")

    def is_binary(self, binary: bool | None) -> bool:
        """Return `binary`, or if that is None, whether there are labels and none of them is neutral."""
        return bool(self.codes) and NEUTRAL not in self.codes if binary is None else binary

    def encode(self, labels: Iterable[str | None]) -> NDArray[Any]:
        """Convert classes to their values in `y`. A class that `y` did not have keeps its name."""
        codes = [self.codes.get(label or "", label) for label in labels]
        return np.array(codes, dtype=object if len(set(map(type, codes))) > 1 else None)

    def documents(self, texts: list[str], titles: Iterable[object] | None = None) -> Documents:
        """Pair the labels with their `texts`, each after its title if there are `titles`."""
        plain = Documents(texts, self.labels, [] if titles is None else as_texts(titles))
        return Documents(list(map(titled, plain.titles, texts)), plain.labels, plain.titles)


def read_labelled(given: LabelledTexts, scale: Scale = "polarity") -> tuple[Documents, LabelCodes]:
    """Read documents, or a pair of texts and their labels, on a `scale`."""
    texts, y = (given.texts, given.labels) if isinstance(given, Documents) else given
    codes = LabelCodes(y, scale)
    return codes.documents(as_texts(texts)), codes


def _decode(values: list[Any], scale: Scale) -> list[str | None]:
    cells = [cell_text(int(value) if isinstance(value, bool) else value) for value in values]
    labels = decode_labels(cells, range(1, len(cells) + 1), "y", None)
    if scale == "polarity" or not any(labels):
        return labels
    ratings = decode_ratings(cells)
    if ratings is None or any(rating and rating % 1 for rating in ratings):
        raise InputError("y must be whole stars from 1 to 5, with some above 3; or leave the scale at polarity")
    return [None if rating is None else f"{rating:g}" for rating in ratings]


def _numbered_classes(numbers: NDArray[np.intp], texts: Sequence[str], rules: Rules) -> tuple[str, ...]:
    """Find the order of the classes that correlates best with the rules' scores, unless the usual one may be right."""
    classes: tuple[str, ...] = POLARITIES if numbers.max() == 2 else POLAR
    scores = _standardised(np.nan_to_num(rules.judge(texts).scores))
    evidence = {
        order: scores @ _standardised(class_values(order)[numbers]) / np.sqrt(len(numbers))
        for order in permutations(classes)
    }
    evidence[classes] += _STANDARD_ERRORS_TO_REORDER
    found = max(evidence, key=evidence.__getitem__)
    log.info("y: going by the texts, %s", ", ".join(f"{number} is {name}" for number, name in enumerate(found)))
    return found


def _check_meaning(labels: Sequence[str | None], texts: Sequence[str], rules: Rules, is_guessed: bool) -> None:
    """Warn where 0 and 1 do not seem to stand for the classes that they are taken for."""
    rows = [row for row, label in enumerate(labels) if label]
    rows = rows[:: len(rows) // _CHECKED_ROWS + 1]
    scores = np.nan_to_num(rules.judge([texts[row] for row in rows]).scores)
    signs = class_values([str(labels[row]) for row in rows])
    if _standardised(scores) @ _standardised(signs) < -_STANDARD_ERRORS_TO_REORDER * np.sqrt(len(rows)):
        log.warning("y: 0 is taken for negative and 1 for positive, but the texts say the opposite; give class names")
    elif is_guessed and min(np.sum(signs < 0), np.sum(signs > 0)) >= _FEWEST_CHECKED:
        ranked = signs[np.argsort(scores, kind="stable")]
        if np.corrcoef(ranked, np.sort(signs))[0, 1] < _LEAST_AGREEMENT:
            problem = "0 and 1 are taken for negative and positive, but hardly follow the texts"
            log.warning("y: %s; if one is neutral, give all three classes, without OneVsRestClassifier", problem)


def _standardised(values: Floats) -> Floats:
    return np.asarray((values - values.mean()) / max(values.std(), 1e-9))
