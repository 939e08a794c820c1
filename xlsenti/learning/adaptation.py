"""From unlabelled text and the rules to a model of that text."""

from collections.abc import Iterable
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from xlsenti.errors import InputError
from xlsenti.learning.examples import enough_rows
from xlsenti.learning.opinions import Opinions, ask_rules
from xlsenti.learning.teaching import Pupil, Teacher, portable_model
from xlsenti.models import Design, EncoderView, Model, WordView, read_design
from xlsenti.neural import EncoderLike
from xlsenti.numeric.odds import positive_share_of
from xlsenti.rules.classifier import Rules
from xlsenti.verdicts import as_texts

_LEAST_TRUST = 1 / 3
"""However poor the rules are, nothing else says which side is which."""
_SECOND_ROUND_BELOW = 0.75
"""Of trust. A second round repeats the errors of a good lexicon, but corrects more of a poor one's."""
_MORE_SAY = 4.0
"""With no labels to correct the rules, what is learned with an encoder has to."""


class Adapted(NamedTuple):
    model: Model
    rows: int
    positive_share: float
    """Of the texts that are positive or negative, corrected for the model's errors."""
    changed: float
    """The share of texts to which the model gives another polarity than the rules."""


def adapt(
    texts: Iterable[object],
    rules: Rules,
    *,
    encoder: EncoderLike = None,
    positive_share: float | None = None,
    seed: int = 0,
) -> Adapted:
    """Learn which words go with the rules' verdicts, and let them vote beside the rules."""
    listed = as_texts(texts)
    listed = [listed[row] for row in enough_rows(listed)]
    opinions = ask_rules(rules, listed)
    if not opinions.log_odds.any():
        raise InputError("the lexicon has no word of any text, so there is nothing to learn from; check --lang")
    design = read_design((WordView(rules.language), *EncoderView.of(rules.language, encoder)), listed)
    pupil = self_train(design, opinions, positive_share, seed, _MORE_SAY)
    model, odds = portable_model(pupil, design, seed=seed), pupil.log_odds
    return Adapted(
        replace(model, notes={"method": "adapt", "rows": str(len(listed))}),
        len(listed),
        positive_share_of(odds),
        float(np.mean((odds >= 0) != (opinions.log_odds >= 0))),
    )


def self_train(
    design: Design,
    opinions: Opinions,
    positive_share: float | None = None,
    seed: int = 0,
    more_say: float = Teacher.more_say,
) -> Pupil:
    """The rules' `opinions` of the design's rows, together with what a pupil learns from them."""
    teacher = Teacher(opinions.log_odds, opinions, max(opinions.trust, _LEAST_TRUST), positive_share, seed, more_say)
    pupil = teacher.teach(design)
    if teacher.trust < _SECOND_ROUND_BELOW:
        pupil = teacher.teach(design, pupil.log_odds)
    return teacher.verdict(pupil)
