"""A fitted linear model over some views of a text."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from xlsenti.errors import InputError
from xlsenti.models.classes import POLAR, class_values
from xlsenti.models.design import Design
from xlsenti.models.encoding import EncoderView
from xlsenti.models.explaining import explain_scores
from xlsenti.models.views import Block, View
from xlsenti.numeric.arrays import Floats, Singles
from xlsenti.numeric.calibration import Calibration
from xlsenti.text import Language, get_language
from xlsenti.text.keys import Keys
from xlsenti.verdicts import DECIMALS, NEUTRAL, Evidence, Verdicts, as_texts

_BATCH = 20_000


class Weights(NamedTuple):
    """One view's features in ascending order of key, and their weights for each decision."""

    keys: Keys
    values: Singles

    def times(self, factor: float) -> "Weights":
        return Weights(self.keys, self.values * np.float32(factor))

    def of_units(self, block: Block) -> Floats:
        """The weight of each unit of a block. A feature that is not known weighs nothing."""
        found = np.zeros((len(block.keys), self.values.shape[1]))
        if len(self.keys):
            order = np.argsort(block.keys)
            places = np.minimum(np.searchsorted(self.keys, block.keys[order]), len(self.keys) - 1)
            known = self.keys[places] == block.keys[order]
            found[order[known]] = self.values[places[known]]
        return np.asarray(block.parts @ found)


class NeutralBand(NamedTuple):
    """The scores nearer to 0 than which a model of two classes answers `neutral`."""

    with_opinion: float = 0.0
    without_opinion: float = 0.0
    """For a text in which the rules find no opinion."""


@dataclass(frozen=True, eq=False)
class Model:
    """Classifies raw texts. The score is the mean of the classes' values, -1 to 1, weighted by their probabilities."""

    views: tuple[View, ...]
    classes: tuple[str, ...]
    weights: tuple[Weights, ...] = field(repr=False)
    calibration: Calibration = field(repr=False)
    neutral: NeutralBand = field(default_factory=NeutralBand)
    notes: Mapping[str, str] = field(default_factory=dict)
    """How it was made."""
    portable: "Model | None" = field(default=None, repr=False)
    """For other languages: a model of the same classes that sees only this one's encoder."""

    @classmethod
    def of(cls, design: Design, classes: Sequence[str], weights: Singles, calibration: Calibration) -> "Model":
        """The model with these weights for the design's features."""
        tables = []
        for block, values in zip(design.blocks, design.split(weights), strict=True):
            used = np.flatnonzero(values.any(axis=1))
            keys, first = np.unique(block.keys[used], return_index=True)
            tables.append(Weights(keys, np.asarray(values[used[first]], np.float32)))
        return cls(design.views, tuple(classes), tuple(tables), calibration)

    @property
    def language(self) -> Language:
        return self.views[0].language

    @property
    def has_encoder(self) -> bool:
        return any(isinstance(view, EncoderView) for view in self.views)

    def in_language(self, lang: str) -> "Model":
        """The model for texts in `lang`. For another language than its own, it must have been made with an encoder."""
        if (language := get_language(lang)).code == self.language.code:
            return self
        if self.portable is None:
            raise InputError(
                f"the model is for '{self.language.code}', not '{lang}'; translate the text, change --lang, "
                "or make the model with --encoder"
            )
        views = tuple(view.in_language(language) for view in self.views if isinstance(view, EncoderView))
        return replace(self.portable, views=views, neutral=self.neutral, notes=self.notes)

    def probabilities(self, texts: Iterable[object]) -> Floats:
        """Texts by classes."""
        batches = (self.decisions(self._read(batch)) for batch in _batches(texts))
        return self.calibration.probabilities(np.concatenate(list(batches)))

    def decisions(self, blocks: Sequence[Block]) -> Floats:
        """The weighted sums for texts that have been read already, before calibration."""
        pairs = zip(blocks, self.weights, strict=True)
        return np.asarray(np.sum([block.values @ weights.of_units(block) for block, weights in pairs], axis=0))

    def judge(self, texts: Iterable[object], *, binary: bool = False, explain: bool = False) -> Verdicts:
        """With `binary` the answer is `positive` or `negative`, whatever the classes are."""
        return Verdicts.concatenate([self._judge(batch, binary, explain) for batch in _batches(texts)])

    def _read(self, texts: list[str]) -> list[Block]:
        return [view.read(texts) for view in self.views]

    def _judge(self, texts: list[str], binary: bool, explain: bool) -> Verdicts:
        blocks, values = self._read(texts), class_values(self.classes)
        decisions = self.decisions(blocks)
        probabilities = self.calibration.probabilities(decisions)
        scores = np.round((probabilities * values).sum(axis=1), DECIMALS) + 0.0  # which turns -0.0 into 0.0
        if binary or self.classes == POLAR:
            predictions = np.array(POLAR, object)[(scores >= 0).astype(int)]
        else:
            predictions = np.array(self.classes, object)[probabilities.argmax(axis=1)]
        if not binary:
            predictions[self._undecided(blocks, scores)] = NEUTRAL
        evidence: list[tuple[Evidence, ...]] | None = None
        if explain:
            units = [weights.of_units(block) for block, weights in zip(blocks, self.weights, strict=True)]
            evidence = explain_scores(texts, self.views, blocks, units, self.calibration, values, decisions, scores)
            evidence = [parts if text.strip() else () for text, parts in zip(texts, evidence, strict=True)]
        empty = [row for row, text in enumerate(texts) if not text.strip()]
        predictions[empty], scores[empty] = None, np.nan
        return Verdicts(predictions, scores, evidence)

    def _undecided(self, blocks: list[Block], scores: Floats) -> NDArray[np.bool_]:
        silent = next((block.silent for block in blocks if block.silent is not None), False)
        return np.asarray(np.abs(scores) < np.where(silent, self.neutral.without_opinion, self.neutral.with_opinion))


def _batches(texts: Iterable[object]) -> list[list[str]]:
    listed = as_texts(texts)
    return [listed[start : start + _BATCH] for start in range(0, max(len(listed), 1), _BATCH)]
