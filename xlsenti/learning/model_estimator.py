"""What the estimators that learn have in common."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from sklearn.utils.validation import check_is_fitted

from xlsenti.learning.coding import LabelCoding
from xlsenti.learning.estimator import TextEstimator
from xlsenti.models import POLAR, Model, save_model
from xlsenti.verdicts import NEUTRAL, Verdict, as_texts

_NO_WORD = "\0"
"""A text that is not empty, but in which a model finds nothing."""


class ModelEstimator(TextEstimator):
    """An estimator that ends in a `Model`, which is `model_`."""

    def _keep(self, model: Model, coding: LabelCoding, *, with_neutral: bool = False) -> Self:
        """End the fitting. `with_neutral` lets a model of two classes answer `neutral` between them."""
        names = [model.classes[0], NEUTRAL, model.classes[1]] if with_neutral else list(model.classes)
        codes = coding.encode(names)
        order = np.arange(len(codes)) if codes.dtype == object else np.argsort(codes)
        self.model_, self.coding_, self.classes_ = model, coding, codes[order]
        self._names = [names[i] for i in order]
        return self

    def predict(self, X: Iterable[object]) -> NDArray[Any]:
        """An empty text gets the class of a text in which no word is known."""
        texts = [text if text.strip() else _NO_WORD for text in as_texts(X)]
        predictions = [verdict.prediction for verdict in self._judge(texts)]
        return self.coding_.encode(predictions)

    def predict_proba(self, X: Iterable[object]) -> NDArray[np.float64]:
        """In the order of `classes_`. A model of two classes gives `neutral` no probability."""
        check_is_fitted(self)
        found = dict(zip(self.model_.classes, self.model_.probabilities(X).T, strict=True))
        return np.column_stack([found.get(name, 0 * found[self.model_.classes[0]]) for name in self._names])

    def decision_function(self, X: Iterable[object]) -> NDArray[np.float64]:
        """With two classes the score from -1 to 1, which is above 0 for the second; with more, their probabilities."""
        probabilities = self.predict_proba(X)
        return np.diff(probabilities)[:, 0] if len(self._names) == 2 else probabilities

    def save(self, path: str | Path) -> None:
        """Write the model for `load_model` and `classify --model`."""
        check_is_fitted(self)
        save_model(self.model_, path)

    def _judge(self, X: Iterable[object], explain: bool = False) -> list[Verdict]:
        check_is_fitted(self)
        return list(self.model_.judge(X, binary=set(self._names) == set(POLAR), explain=explain))
