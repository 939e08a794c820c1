"""All that one run of `evaluate` finds."""

from typing import NamedTuple

from xlsenti.evaluation.comparing import Comparison
from xlsenti.evaluation.scoring import Evaluation


class Study(NamedTuple):
    evaluation: Evaluation
    folds: list[float] | None = None
    """In a cross-validation, each fold's balanced accuracy."""
    comparison: Comparison | None = None
