"""The feature matrix of some texts, kept as one block for each view."""

import zlib
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
import scipy
from numpy.typing import NDArray

from xlsenti.models.views import Block, Matrix, View
from xlsenti.numeric.arrays import Rows, Singles
from xlsenti.numeric.linear import Features
from xlsenti.verdicts import as_texts

_FEW_ROWS = 1000
"""From this many rows on, a feature that only one of them has is dropped."""
_USUAL_IDF = 5


@dataclass(frozen=True)
class FeatureMatrix:
    """A matrix of texts by features, kept as one block for each view."""

    views: tuple[View, ...]
    blocks: tuple[Block, ...]
    fingerprints: NDArray[np.uint32]
    """Equal for equal texts."""

    def __len__(self) -> int:
        return len(self.fingerprints)

    def take(self, rows: Rows) -> "FeatureMatrix":
        """Some of the rows, with the same features."""
        return FeatureMatrix(self.views, tuple(block.take(rows) for block in self.blocks), self.fingerprints[rows])

    def only(self, *kinds: type[View]) -> "FeatureMatrix":
        """The same rows, in the views of these kinds."""
        kept = [number for number, view in enumerate(self.views) if isinstance(view, kinds)]
        return FeatureMatrix(tuple(self.views[n] for n in kept), tuple(self.blocks[n] for n in kept), self.fingerprints)

    def beside(self, other: "FeatureMatrix") -> "FeatureMatrix":
        """The same rows, in the other's views as well."""
        return FeatureMatrix(self.views + other.views, self.blocks + other.blocks, self.fingerprints)

    def common(self, fewest: int) -> "FeatureMatrix":
        """The same rows, without the features that fewer of them have."""
        kept = self.split((self.frequencies >= fewest) | (self.prior != 0) | ~self.counted)
        return replace(self, blocks=tuple(map(_with_features, self.blocks, kept)))

    def dot(self, weights: Singles) -> Singles:
        """From features by columns to rows by columns."""
        pairs = zip(self.blocks, self.split(weights), strict=True)
        return np.asarray(sum(block.values @ (block.parts @ part) for block, part in pairs))

    def sums(self, weights: Singles) -> Singles:
        """From rows by columns to features by columns: the product with the transpose."""
        return np.concatenate([block.parts.T @ (block.values.T @ weights) for block in self.blocks])

    def counts(self, weights: Singles) -> Singles:
        """As `sums`, with 1 for each unit that has the feature in place of its value."""
        return self._sums_of(np.ones_like, weights)

    def features(self, more: NDArray[Any]) -> Features:
        """For a solver, and followed by the columns of `more`, such as a bias."""
        dense, own = more.astype(np.float32), len(self.prior)
        return Features(
            lambda weights: self.dot(weights[:own]) + dense @ weights[own:],
            lambda weights: np.vstack([self.sums(weights), dense.T @ weights]),
            lambda weights: np.vstack([self._sums_of(np.square, weights), dense.T**2 @ weights]),
        )

    def split(self, by_feature: NDArray[Any]) -> list[NDArray[Any]]:
        """The part of an array that belongs to each block."""
        return np.split(by_feature, np.cumsum([len(block.keys) for block in self.blocks[:-1]], dtype=int))

    def _sums_of(self, change: Callable[[Singles], Singles], weights: Singles) -> Singles:
        """As `sums`, with each value and part changed."""
        factors = ((_changed(block.parts, change), _changed(block.values, change)) for block in self.blocks)
        return np.concatenate([parts.T @ (values.T @ weights) for parts, values in factors])

    @cached_property
    def frequencies(self) -> Singles:
        """How often each feature occurs: once for each of a row's units that has it."""
        return self.counts(np.ones(len(self), np.float32))

    @cached_property
    def rarity(self) -> Singles:
        """Each feature's inverse document frequency, scaled to about 1; and 1 for one that is not `counted`."""
        rarity = (np.log((len(self) + 1) / (np.clip(self.frequencies, 0, len(self)) + 1)) + 1) / _USUAL_IDF
        return np.where(self.counted, rarity, 1)

    @cached_property
    def counted(self) -> NDArray[np.bool_]:
        """Which features are of things that occur in some texts and not in others."""
        return np.concatenate([np.full(len(block.keys), scipy.sparse.issparse(block.values)) for block in self.blocks])

    @cached_property
    def prior(self) -> Singles:
        return np.concatenate([np.zeros(len(b.keys), np.float32) if b.prior is None else b.prior for b in self.blocks])


def read_features(views: Sequence[View], texts: Iterable[object], fewest: int | None = None) -> FeatureMatrix:
    """Read texts in each view, keeping the features that occur `fewest` times: once in few texts, twice in many."""
    listed = as_texts(texts)
    design = FeatureMatrix(tuple(views), tuple(view.read(listed) for view in views), fingerprints(listed))
    return design.common(fewest or usual_fewest(len(listed)))


def usual_fewest(rows: int) -> int:
    return 1 if rows < _FEW_ROWS else 2


def fingerprints(texts: Sequence[str]) -> NDArray[np.uint32]:
    return np.fromiter((zlib.crc32(text.encode(errors="replace")) for text in texts), np.uint32, len(texts))


def _with_features(block: Block, kept: NDArray[np.bool_]) -> Block:
    if kept.all():
        return block
    parts = block.parts[:, kept]
    units = np.diff(parts.indptr) > 0
    prior = None if block.prior is None else block.prior[kept]
    return Block(block.values[:, units], parts[units], block.keys[kept], prior, block.silent)


def _changed(matrix: Matrix, change: Callable[[Singles], Singles]) -> Matrix:
    if isinstance(matrix, np.ndarray):
        return change(matrix)
    return scipy.sparse.csr_array((change(matrix.data), matrix.indices, matrix.indptr), matrix.shape)
