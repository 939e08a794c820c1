"""The caller's own coding of the classes, so that estimators answer in the terms in which they were fitted."""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from xlsenti.corpus import cell_text, decode_labels
from xlsenti.corpus.labels import decode_ratings
from xlsenti.errors import InputError, check_choice
from xlsenti.models.classes import Scale
from xlsenti.values import listed
from xlsenti.verdicts import NEUTRAL


class LabelCoding:
    """Reads labels as a file's would be read: words, 0/1, -1/0/1 or stars. None and NaN are unlabelled."""

    def __init__(self, y: Iterable[Any], scale: Scale = "polarity") -> None:
        check_choice("scale", scale, Scale)
        values = [value.item() if isinstance(value, np.generic) else value for value in listed(y, "labels")]
        cells = [cell_text(int(value) if isinstance(value, bool) else value) for value in values]
        self.labels = decode_labels(cells, range(1, len(cells) + 1), "y", None)
        """`positive`, `negative`, `neutral` or None for each of `y`; on the scale of stars, `1` to `5` or None."""
        if scale == "stars" and any(self.labels):
            ratings = decode_ratings(cells)
            if ratings is None or any(rating and rating % 1 for rating in ratings):
                raise InputError("y must be whole stars from 1 to 5, with some above 3; or leave the scale at polarity")
            self.labels = [None if rating is None else f"{rating:g}" for rating in ratings]
        self.codes: dict[str, Any] = {}
        for label, value in dict.fromkeys(zip(self.labels, values, strict=True)):
            if label is not None and self.codes.setdefault(label, value) != value:
                problem = f"y has both {self.codes[label]!r} and {value!r} for {label}"
                raise InputError(f"{problem}; give each class one code, such as '{label}'")

    def is_binary(self, asked: bool | None) -> bool:
        """Unless `asked`, whether there are labels and none is neutral."""
        return bool(self.codes) and NEUTRAL not in self.codes if asked is None else asked

    def encode(self, labels: Sequence[str | None]) -> NDArray[Any]:
        """The codes of some classes. A class that `y` did not have keeps its name."""
        codes = [self.codes.get(label or "", label) for label in labels]
        return np.array(codes, dtype=object if len(set(map(type, codes))) > 1 else None)
