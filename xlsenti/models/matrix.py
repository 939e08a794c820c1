"""The feature matrix of some texts, and linear functions of it."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
import scipy
from numpy.typing import ArrayLike, NDArray

from xlsenti.models.folds import duplicate_groups
from xlsenti.models.views import Block, Matrix, View, read_blocks, signals_of
from xlsenti.numeric.arrays import Floats, Rows, Singles
from xlsenti.numeric.linear import Operator
from xlsenti.verdicts import as_texts

_ROWS_TO_DROP_SINGLES = 1000
"""From this many rows on, a feature that only one of them has is dropped."""
_TYPICAL_IDF = 5


@dataclass(frozen=True)
class FeatureMatrix:
    """A matrix of texts by features, kept as one block for each view."""

    views: tuple[View, ...]
    blocks: tuple[Block, ...]
    texts: list[str]

    def __len__(self) -> int:
        return len(self.texts)

    def take(self, rows: Rows) -> "FeatureMatrix":
        """Select some `rows`, keeping all the features."""
        if np.array_equal(rows, np.arange(len(self))):
            return self
        blocks = tuple(block.take(rows) for block in self.blocks)
        return FeatureMatrix(self.views, blocks, [self.texts[row] for row in rows.tolist()])

    def only(self, *kinds: type[View]) -> "FeatureMatrix":
        """Select the views of some `kinds`, keeping all the rows."""
        kept = [number for number, view in enumerate(self.views) if _is_of(view, kinds)]
        return FeatureMatrix(tuple(self.views[n] for n in kept), tuple(self.blocks[n] for n in kept), self.texts)

    def hstack(self, other: "FeatureMatrix") -> "FeatureMatrix":
        """Append the features of an `other` matrix of the same rows."""
        return FeatureMatrix(self.views + other.views, self.blocks + other.blocks, self.texts)

    def features_of(self, *kinds: type[View]) -> NDArray[np.bool_]:
        """Mark the features that belong to the views of some `kinds`, or of any kind if none is given."""
        chosen = [not kinds or _is_of(view, kinds) for view in self.views]
        return np.repeat(chosen, [len(block.keys) for block in self.blocks])

    def dot(self, weights: Singles) -> Singles:
        """Multiply the matrix by `weights`, which have a row for each feature."""
        pairs = zip(self.blocks, self.split(weights), strict=True)
        return np.asarray(sum(block.values @ (block.parts @ part) for block, part in pairs))

    def transposed_dot(self, weights: Singles, change: Callable[[Singles], Singles] | None = None) -> Singles:
        """Multiply the transpose by `weights`, which have a row for each text. `change` is applied to its entries."""
        factors = ((_changed(block.parts, change), _changed(block.values, change)) for block in self.blocks)
        return np.concatenate([parts.T @ (values.T @ weights) for parts, values in factors])

    def with_intercept(self) -> Operator:
        """Present the matrix to a solver, with a last column of ones."""
        return Operator(
            lambda weights: self.dot(weights[:-1]) + weights[-1],
            lambda weights: np.vstack([self.transposed_dot(weights), weights.sum(axis=0)]),
            lambda weights: np.vstack([self.transposed_dot(weights, np.square), weights.sum(axis=0)]),
        )

    def split(self, by_feature: NDArray[Any]) -> list[NDArray[Any]]:
        """Split an array that has a row for each feature into a part for each block."""
        return np.split(by_feature, np.cumsum([len(block.keys) for block in self.blocks[:-1]], dtype=int))

    @cached_property
    def frequencies(self) -> Singles:
        """How often each feature occurs: once for each of a row's units that has it."""
        return self.transposed_dot(np.ones(len(self), np.float32), np.ones_like)

    @cached_property
    def idf(self) -> Singles:
        """Each feature's inverse document frequency, scaled to about 1. It is 1 for a dense feature."""
        idf = (np.log((len(self) + 1) / (np.clip(self.frequencies, 0, len(self)) + 1)) + 1) / _TYPICAL_IDF
        return np.where(self.is_sparse, idf, 1)

    @cached_property
    def is_sparse(self) -> NDArray[np.bool_]:
        """Which features count things that occur in some texts and not in others."""
        return np.concatenate([np.full(len(block.keys), scipy.sparse.issparse(block.values)) for block in self.blocks])

    @cached_property
    def prior(self) -> Singles:
        """Each feature's weight for the positive class before any label is seen."""
        return np.concatenate([np.zeros(len(b.keys), np.float32) if b.prior is None else b.prior for b in self.blocks])

    @cached_property
    def signals(self) -> Singles:
        """Rows by the few dense summaries of a text that the rules give. There are none without rules."""
        return signals_of(self.blocks)

    @cached_property
    def groups(self) -> NDArray[np.uint32]:
        """A number for each row, which copies and near-copies share."""
        return duplicate_groups(self.texts)


def read_features(views: Sequence[View], texts: Iterable[object], min_count: int | None = None) -> FeatureMatrix:
    """Read `texts` in each of the `views`, keeping the features that occur at least `min_count` times."""
    listed = as_texts(texts)
    matrix = FeatureMatrix(tuple(views), tuple(read_blocks(views, listed)), listed)
    is_common = matrix.frequencies >= (min_count or default_min_count(len(listed)))
    kept = matrix.split(is_common | (matrix.prior != 0) | ~matrix.is_sparse)
    return replace(matrix, blocks=tuple(map(_with_features, matrix.blocks, kept)))


def default_min_count(rows: int) -> int:
    """Choose how often a feature must occur in so many `rows` to be kept."""
    return 1 if rows < _ROWS_TO_DROP_SINGLES else 2


@dataclass(frozen=True)
class Scores:
    """Linear functions of a feature matrix, one to a column, and their values for its rows.

    Sums and multiples of scores are scores again, so an ensemble of linear models is built by arithmetic and is saved
    as one model. Adding an array adds to the intercepts.

    Parameters
    ----------
    weights : ndarray of shape (features + signals + 1, columns)
        The last row holds the intercepts.
    values : ndarray of shape (rows, columns)
        Where the weights were fitted to the rows, these are out-of-fold values, as from `cross_val_predict`.
    """

    weights: Singles
    values: Floats

    @classmethod
    def of(
        cls,
        matrix: FeatureMatrix,
        values: ArrayLike,
        features: ArrayLike = 0,
        signals: ArrayLike = 0,
        bias: ArrayLike = 0,
    ) -> "Scores":
        """Assemble scores from their `values` and weights for the `features`, `signals` and `bias` of `matrix`."""
        values, count = np.asarray(values, float), len(matrix.prior)
        weights = np.zeros((count + matrix.signals.shape[1] + 1, values.shape[1]), np.float32)
        weights[:count], weights[count:-1], weights[-1] = features, signals, bias
        return cls(weights, values)

    @classmethod
    def hstack(cls, *parts: "Scores") -> "Scores":
        """Join the columns of several scores of the same rows."""
        return cls(np.hstack([part.weights for part in parts]), np.hstack([part.values for part in parts]))

    def on(self, matrix: FeatureMatrix) -> "Scores":
        """Evaluate the functions on another `matrix` that has the same features."""
        features, signals, bias = np.split(self.weights, [len(matrix.prior), -1])
        return Scores(self.weights, (matrix.dot(features) + matrix.signals @ signals + bias).astype(float))

    def centred(self) -> "Scores":
        """Shift each column to a mean of 0."""
        return self + -np.asarray(self.values.mean(axis=0))

    def standardised(self) -> "Scores":
        """Shift and scale each column to a mean of 0 and a variance of 1. A constant column becomes 0."""
        spread = self.values.std(axis=0)
        return self.centred() * np.where(spread > 1e-6, 1 / np.maximum(spread, 1e-6), 0)

    def __getitem__(self, columns: int | slice) -> "Scores":
        chosen = [columns] if isinstance(columns, int) else columns
        return Scores(self.weights[:, chosen], self.values[:, chosen])

    def __add__(self, other: "Scores | ArrayLike") -> "Scores":
        if isinstance(other, Scores):
            return Scores(self.weights + other.weights, self.values + other.values)
        weights = self.weights.copy()
        weights[-1] += np.asarray(other, np.float32)
        return Scores(weights, self.values + np.asarray(other))

    def __mul__(self, factors: ArrayLike) -> "Scores":
        return Scores(self.weights * np.asarray(factors, np.float32), self.values * np.asarray(factors))

    def __matmul__(self, mixing: Floats) -> "Scores":
        return Scores(self.weights @ mixing.astype(np.float32), self.values @ mixing)


def _is_of(view: View, kinds: Sequence[type[View]]) -> bool:
    return any(view.kind == kind.kind for kind in kinds)


def _with_features(block: Block, kept: NDArray[np.bool_]) -> Block:
    if kept.all():
        return block
    parts = block.parts[:, kept]
    units = np.diff(parts.indptr) > 0
    prior = None if block.prior is None else block.prior[kept]
    return replace(block, values=block.values[:, units], parts=parts[units], keys=block.keys[kept], prior=prior)


def _changed(matrix: Matrix, change: Callable[[Singles], Singles] | None) -> Matrix:
    if change is None:
        return matrix
    if isinstance(matrix, np.ndarray):
        return change(matrix)
    return scipy.sparse.csr_array((change(matrix.data), matrix.indices, matrix.indptr), matrix.shape)
