"""The rules as a scikit-learn estimator."""

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal, Self

import numpy as np
from numpy.typing import NDArray
from sklearn.utils.validation import check_is_fitted

from xlsenti.learning.coding import LabelCoding
from xlsenti.learning.estimator import TextEstimator
from xlsenti.rules.classifier import LexiconLike, load_rules
from xlsenti.verdicts import NEGATIVE, NEUTRAL, POSITIVE, Verdict


@dataclass(repr=False, eq=False)
class RuleClassifier(TextEstimator):
    """Classifies raw texts by a lexicon and rules. It learns nothing from labels but how they are coded.

    With `binary=None` it answers `neutral` unless it was fitted with labels of which none is neutral.
    """

    lang: str | None = None
    lexicon: LexiconLike | None = None
    add_words: LexiconLike | None = None
    rules: Literal["all", "none"] = "all"
    binary: bool | None = None
    language_file: str | Path | None = None

    def fit(self, X: Iterable[object] | None = None, y: Iterable[Any] | None = None) -> Self:
        self.rules_ = load_rules(self.lang, self.lexicon, self.add_words, self.rules, self.language_file)
        self.coding_ = LabelCoding(() if y is None else y)
        self.binary_ = self.coding_.is_binary(self.binary)
        classes = self.coding_.encode([NEGATIVE, POSITIVE] if self.binary_ else [NEGATIVE, NEUTRAL, POSITIVE])
        self.classes_ = classes if classes.dtype == object else np.sort(classes)
        return self

    def predict(self, X: Iterable[object]) -> NDArray[Any]:
        """An empty text is a tie."""
        verdicts = self._judge(X)
        return self.coding_.encode([v.prediction or (POSITIVE if self.binary_ else NEUTRAL) for v in verdicts])

    def decision_function(self, X: Iterable[object]) -> NDArray[np.float64]:
        """The score. Above 0 it leans positive; with two classes it leans to `classes_[1]`, as scikit-learn expects."""
        scores = np.array([verdict.score or 0.0 for verdict in self._judge(X)])
        return -scores if self.binary_ and self.classes_[1] == self.coding_.encode([NEGATIVE])[0] else scores

    def _judge(self, X: Iterable[object], explain: bool = False) -> list[Verdict]:
        check_is_fitted(self)
        return list(self.rules_.judge(X, binary=self.binary_, explain=explain))
