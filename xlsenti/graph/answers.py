"""From class probabilities to each row's class and score."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from xlsenti.models import class_values
from xlsenti.numeric.arrays import Floats
from xlsenti.numeric.balancing import Balance, Classes, class_mass_normalisation, decide
from xlsenti.verdicts import DECIMALS


class Answers(NamedTuple):
    """For each unlabelled row."""

    chosen: Classes
    scores: Floats
    reached: NDArray[np.bool_]
    """False for a row that nothing speaks for. It is a tie: its score is 0, and its class the mildest."""


def answer(
    probabilities: Floats, classes: Sequence[str], priors: Floats | None, balance: Balance, hierarchical: bool
) -> Answers:
    """A row of zeros is one that was not reached. A score has the sign of its row's class."""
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
