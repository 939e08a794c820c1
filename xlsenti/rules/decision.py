"""What the rules found in each text as a whole, and the choice between an opinion and `neutral`."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from xlsenti.rules.weighing import Floats, Scored
from xlsenti.text.arrays import Bools, Ints, lazy
from xlsenti.verdicts import DECIMALS

OPINION = 0.3
"""A text is neutral unless some word or phrase weighs this much, or did before a negation."""
BALANCED = 0.1
"""A text is neutral if its total is nearer to 0 than this."""
MIXED = 0.22
"""A text is of the kind `mixed` if its weaker side weighs this much, and is this share of its stronger side."""

_KINDS = np.array(["none", "opinion", "mixed", "request"], object)


class Tally:
    """Figures for each text of a batch, each computed when it is first used.

    Parameters
    ----------
    scored : Scored
        The batch.
    listed : array of float
        Each match's score in the lexicon.
    """

    def __init__(self, scored: Scored, listed: Floats) -> None:
        self._scored, self._count = scored, len(scored.texts.tokens)
        counted = np.flatnonzero(scored.weighing.values)
        self._rows, self._values = scored.matches.row[counted], scored.weighing.values[counted]
        self._listed = listed[counted]

    @lazy
    def total(self) -> Floats:
        """Praise less complaint."""
        return self._sum(self._values)

    @lazy
    def praise(self) -> Floats:
        """The sum of the positive values."""
        return self._sum(np.maximum(self._values, 0))

    @lazy
    def complaint(self) -> Floats:
        """The sum of the negative values, as a positive number."""
        return self._sum(np.maximum(-self._values, 0))

    @lazy
    def strongest(self) -> Floats:
        """The size of the weightiest word or phrase. One that a negation has turned counts up to twice."""
        sizes, largest = np.abs(self._values), np.zeros(self._count)
        turned = np.minimum(2 * sizes, np.abs(self._listed)) * (self._listed * self._values < 0)
        np.maximum.at(largest, self._rows, np.maximum(sizes, turned))
        return largest

    @lazy
    def length(self) -> Ints:
        """The number of words and marks."""
        return np.diff(self._scored.matches.spans["text"].searchsorted(np.arange(self._count + 1))) - 1

    @lazy
    def requests(self) -> Ints:
        """The number of demands, requests and suggestions."""
        places = [first for first, _ in self._scored.weighing.requests]
        return self._per_text(np.concatenate([self._rows[:0], *places]))

    def members(self, *classes: str) -> Ints:
        """The number of words that are in any of these word classes of the language file."""
        return self._per_text(self._scored.matches.members.of(*classes))

    def _per_text(self, places: Ints) -> Ints:
        return np.bincount(self._scored.matches.spans["text"][places], minlength=self._count)

    def _sum(self, values: Floats) -> Floats:
        return np.bincount(self._rows, values, self._count).astype(float)


def is_neutral(tally: Tally) -> Bools:
    """Tell which texts give no opinion, or as much praise as complaint."""
    return (tally.strongest < OPINION) | (np.abs(tally.total) < BALANCED)


def details(tally: Tally, scores: Floats, is_polar: Bools) -> dict[str, NDArray[Any]]:
    """Make the columns `praise`, `complaint` and `kind`, given the texts' scores and which texts are not neutral.

    Each side is scaled as a score is. It is at least an opinion's score, as a model knows words that the rules do not.
    """
    weaker, stronger = np.minimum(tally.praise, tally.complaint), np.maximum(tally.praise, tally.complaint)
    is_mixed = weaker >= MIXED * np.maximum(stronger, 1)
    kinds = _KINDS[np.select([tally.requests > 0, is_mixed, is_polar], [3, 2, 1])]
    kinds[np.isnan(scores)] = None
    praise, complaint = (
        np.round(np.maximum(side / np.hypot(side, 1), sign * scores * is_polar), DECIMALS) + 0.0
        for side, sign in ((tally.praise, 1), (tally.complaint, -1))
    )
    return {"praise": praise, "complaint": complaint, "kind": kinds}
