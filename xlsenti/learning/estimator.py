"""What the scikit-learn estimators have in common."""

from abc import ABC, abstractmethod
from collections.abc import Iterable
from typing import Any

from sklearn.base import BaseEstimator, ClassifierMixin

from xlsenti.verdicts import Verdict


class TextEstimator(ClassifierMixin, BaseEstimator, ABC):  # type: ignore[misc]
    """A classifier of raw texts. Each is a dataclass of its parameters, with scikit-learn's `repr` and equality."""

    def explain(self, X: Iterable[object]) -> list[Verdict]:
        """Each text's verdict, with the words that decided it."""
        return self._judge(X, explain=True)

    @abstractmethod
    def _judge(self, X: Iterable[object], explain: bool = False) -> list[Verdict]: ...

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.string, tags.input_tags.two_d_array, tags.target_tags.required = True, False, False
        return tags
