"""What the rules found in each text as a whole, and the choice between an opinion and `neutral`."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from xlsenti.interpreter import lazy
from xlsenti.rules.weighing import Floats, Scored
from xlsenti.text.arrays import Bools, Ints
from xlsenti.text.grammar import Thresholds
from xlsenti.verdicts import DECIMALS

OPINION = Thresholds.opinion
"""The least weight of a word or phrase that is an opinion by itself."""
MIXED = 0.22
"""A text is of the kind `mixed` if its weaker side weighs this much, and is this share of its stronger side."""
SHORT_TEXT, HEADLINE, LONG_TEXT = 4, 14, 30
"""The most words and marks of a short text and of a headline, and the length beyond which more makes no difference."""
PASSING_PRAISE = 0.4
"""So much praise in a complaint does not make a review evenly both."""

CONTRASTS = ("concession", "contrast", "despite")
"""The rules that weigh one side of a text down in favour of the other."""
_BUSINESS = ("business", "figure", "good-quantity", "bad-quantity")
_KINDS = np.array(["none", "opinion", "mixed", "request"], object)


class Tally:
    """Figures for each text of a batch, each computed when it is first used.

    Parameters
    ----------
    scored : Scored
        The batch.
    listed : array of float
        Each match's score in the lexicon.
    thresholds : Thresholds
        Those of the texts' language.
    """

    def __init__(self, scored: Scored, listed: Floats, thresholds: Thresholds) -> None:
        self.thresholds = thresholds
        self._scored, self._count = scored, len(scored.texts.tokens)
        counted = np.flatnonzero(scored.weighing.values)
        self._rows, self._values = scored.matches.row[counted], scored.weighing.values[counted]
        self._counted, self._listed = counted, listed[counted]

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
    def granted_praise(self) -> Floats:
        """The praise, with the square root of any contrast's factor: "nice, but slow" still grants that it is nice."""
        discounts = np.sqrt(np.abs(self._scored.weighing.factors(*CONTRASTS)[self._counted]))
        return self._sum(np.maximum(self._values / discounts, 0))

    @lazy
    def report_length(self) -> Ints:
        """The words beyond a short text's, and all the words once more if there is a reporting word.

        It is 0 for a text with personal words, unless it has more reporting ones, or is long and has as many. It is
        also 0 where the good or bad thing is the news: a rise or fall, or a business headline. Two or more
        proper names count as one reporting word.
        """
        changes = [rule.name for rule, _ in self._scored.weighing.hints if rule.subjects]
        is_headline = (self.length <= HEADLINE) & (self.members(*_BUSINESS) > 0)
        personal, reporting = self.members("personal"), self.members("reporting") + (self.cues("proper-name") > 1)
        is_impersonal = personal < np.maximum(reporting + (self.length > HEADLINE), 1)
        is_report = is_impersonal & (self.cues(*changes) == 0) & ~is_headline
        length = np.minimum(self.length, LONG_TEXT)
        return np.asarray(is_report * (np.maximum(length - SHORT_TEXT, 0) + length * (reporting > 0)))

    @lazy
    def is_hedged(self) -> Bools:
        """Whether the text has a contrast, or a lukewarm word such as "so-so"."""
        return self.cues("contrast") + self.members("lukewarm") > 0

    @lazy
    def has_verdict(self) -> Bools:
        """Whether the text recommends, warns or regrets."""
        return self.members("verdict") > 0

    @lazy
    def requests(self) -> Ints:
        """The number of demands, requests and suggestions."""
        places = [first for first, _ in self._scored.weighing.requests]
        return self._per_text(np.concatenate([self._rows[:0], *places]))

    def members(self, *classes: str) -> Ints:
        """The number of words that are in any of these word classes of the language file."""
        return self._per_text(self._scored.matches.members.of(*classes))

    def cues(self, *rules: str) -> Ints:
        """The number of cues of these rules."""
        found = (cues for rule, cues in self._scored.weighing.cues.items() if rule in rules)
        return self._per_text(self._scored.matches.start[np.concatenate([self._rows[:0], *found])])

    def _per_text(self, places: Ints) -> Ints:
        return np.bincount(self._scored.matches.spans["text"][places], minlength=self._count)

    def _sum(self, values: Floats) -> Floats:
        return np.bincount(self._rows, values, self._count).astype(float)


def is_neutral(tally: Tally, thresholds: Thresholds | None = None) -> Bools:
    """Tell which texts give no opinion, or about as much praise as complaint.

    A report names good and bad things by the way, so the longer it is, the more its words must weigh, alone or
    together. A text that weighs both sides needs a clear margin between them, unless it gives a verdict such as
    "I recommend it".

    Parameters
    ----------
    tally : Tally
        The texts' figures.
    thresholds : Thresholds, optional
        In place of the language file's.
    """
    limits, size = thresholds or tally.thresholds, np.abs(tally.total)
    is_faint = np.maximum(tally.strongest, size) < limits.opinion + limits.report * tally.report_length
    has_no_opinion = (tally.strongest < limits.opinion) | is_faint
    # Complaints weigh more than praise, so an evenly mixed text has a negative total.
    praise = np.maximum(tally.granted_praise - PASSING_PRAISE, 0) * (tally.total < 0)
    doubt = np.maximum(limits.hedge * tally.is_hedged, limits.praise * praise)
    return np.asarray(has_no_opinion | (size < limits.margin + doubt * ~tally.has_verdict))


def details(tally: Tally, scores: Floats, is_polar: Bools) -> dict[str, NDArray[Any]]:
    """Make the columns `praise`, `complaint` and `kind`, given the texts' scores and which texts are not neutral.

    Each side is scaled as a score is. It is at least an opinion's score, as a model knows words that the rules do not.
    """
    weaker, stronger = np.minimum(tally.praise, tally.complaint), np.maximum(tally.praise, tally.complaint)
    is_mixed = (weaker >= MIXED * np.maximum(stronger, 1)) | ~is_polar & (tally.members("lukewarm") > 0)
    kinds = _KINDS[np.select([tally.requests > 0, is_mixed, is_polar], [3, 2, 1])]
    kinds[np.isnan(scores)] = None
    praise, complaint = (
        np.round(np.maximum(side / np.hypot(side, 1), sign * scores * is_polar), DECIMALS) + 0.0
        for side, sign in ((tally.praise, 1), (tally.complaint, -1))
    )
    return {"praise": praise, "complaint": complaint, "kind": kinds}
