"""What the rules make of some texts, as log odds, and how far they deserve to be believed there."""

from typing import NamedTuple

import numpy as np

from xlsenti.models import Block, RuleView
from xlsenti.models.model import Weights
from xlsenti.models.views import RULES_PRIOR
from xlsenti.numeric.arrays import Floats
from xlsenti.rules.classifier import Rules

_RULES_SLOPE = 3.5
"""The log odds of a text that has much praise and no complaint."""
_GOOD_AGREEMENT, _ASSUMED_TEXTS = 0.3, 30
"""A few texts are no reason for doubt, so they are counted among so many that agree as a good lexicon's do."""
_DISTRUSTED, _TRUST_RANGE = 0.05, 0.2
"""Trust starts at the first agreement, and is whole at the sum of the two."""


class Opinions(NamedTuple):
    view: RuleView
    weights: Weights
    """They give log odds."""
    log_odds: Floats
    agreement: float
    """How much more often two terms of one text agree than disagree."""

    @property
    def trust(self) -> float:
        """From 0, for a lexicon whose terms contradict each other, to 1."""
        return float(np.clip((self.agreement - _DISTRUSTED) / _TRUST_RANGE, 0, 1))


def ask_rules(rules: Rules, texts: list[str]) -> Opinions:
    view = RuleView(rules)
    return opinions_of(view, view.read(texts))


def opinions_of(view: RuleView, block: Block) -> Opinions:
    """For texts that the view has read already."""
    assert block.prior is not None
    sides = np.flatnonzero(block.prior)
    sides = sides[np.argsort(block.keys[sides])]
    weights = Weights(block.keys[sides], block.prior[sides, None] * np.float32(_RULES_SLOPE / RULES_PRIOR))
    signs = weights.of_units(block)[:, 0] / _RULES_SLOPE
    return Opinions(view, weights, _RULES_SLOPE * (block.values @ signs), _agreement(block, signs))


def _agreement(block: Block, signs: Floats) -> float:
    """The square of a text's sum, less its terms' own squares, leaves the products of its pairs of terms."""
    total, size, squares = block.values @ signs, block.values @ signs**2, block.values**2 @ signs**2
    scale = 1 / np.maximum(size, 1) ** 2
    signed_pairs, all_pairs = scale @ (total**2 - squares), scale @ (size**2 - squares)
    return float((signed_pairs + _GOOD_AGREEMENT * _ASSUMED_TEXTS) / (all_pairs + _ASSUMED_TEXTS))
