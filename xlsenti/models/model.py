"""A fitted linear model over some views of a text, and the explanation of its scores."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from xlsenti.errors import InputError
from xlsenti.lexicon import Entry, Lexicon, is_shipped
from xlsenti.models.classes import POLAR, class_values
from xlsenti.models.encoding import EncoderView
from xlsenti.models.matrix import FeatureMatrix
from xlsenti.models.views import Block, Clue, RuleView, View, WordView
from xlsenti.numeric.arrays import Floats, Singles
from xlsenti.numeric.calibration import Calibration, softmax
from xlsenti.rules.classifier import LexiconLike, Rules, load_rules
from xlsenti.text import Language, get_language
from xlsenti.text.arrays import Keys, lazy
from xlsenti.text.tokens import tokenise
from xlsenti.verdicts import DECIMALS, NEUTRAL, Evidence, Verdicts, as_texts, shares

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
    def of(cls, design: FeatureMatrix, classes: Sequence[str], weights: Singles, calibration: Calibration) -> "Model":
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

    def judge(
        self, texts: Iterable[object], *, binary: bool = False, explain: bool = False, detail: bool = False
    ) -> Verdicts:
        """With `binary` the answer is `positive` or `negative`, whatever the classes are."""
        return Verdicts.concatenate([self._judge(batch, binary, explain, detail) for batch in _batches(texts)])

    def _read(self, texts: list[str]) -> list[Block]:
        tokens = tokenise(texts)
        return [view.read(tokens) for view in self.views]

    def _judge(self, texts: list[str], binary: bool, explain: bool, detail: bool) -> Verdicts:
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
        verdicts = Verdicts(predictions, scores, evidence)
        return self._detailing_rules.detailed(texts, verdicts) if detail else verdicts

    @lazy
    def _detailing_rules(self) -> Rules:
        """The model's own rules, unless they know no requests and the language has a shipped lexicon."""
        own = next((view.rules for view in self.views if isinstance(view, RuleView)), None)
        if is_shipped(self.language) and not (own and any(rule.request for rule in own.language.grammar.rules)):
            return load_rules(self.language.code)
        return own or Rules(Lexicon([], self.language))

    def _undecided(self, blocks: list[Block], scores: Floats) -> NDArray[np.bool_]:
        silent = next((block.silent for block in blocks if block.silent is not None), False)
        return np.asarray(np.abs(scores) < np.where(silent, self.neutral.without_opinion, self.neutral.with_opinion))


def _batches(texts: Iterable[object]) -> list[list[str]]:
    listed = as_texts(texts)
    return [listed[start : start + _BATCH] for start in range(0, max(len(listed), 1), _BATCH)]


_MOST_SHOWN, _SMALLEST = 10, 1e-4
REST = "(the rest)"
"""Stands for the other words and the model's bias."""
ENCODER = "(the encoder)"
"""Stands for what is read from the text as a whole."""
_STEPS = 32
"""Of the integral in `_mean_gradient`."""
_STRONG_WEIGHT = 8
"""A learned word is shown with a score, as a lexicon's is: the tanh of its weight over this."""


def explain_scores(
    texts: list[str],
    views: Sequence[View],
    blocks: Sequence[Block],
    unit_weights: Sequence[Floats],
    calibration: Calibration,
    values: Floats,
    decisions: Floats,
    scores: Floats,
) -> list[tuple[Evidence, ...]]:
    """For each text its weightiest words and phrases, largest first, and then the rest. `values` are the classes'."""
    # For each text, how much a step in each decision adds to the score.
    slopes = (_mean_gradient(calibration.logits(decisions), values) @ calibration.slopes.T).tolist()
    found: list[dict[tuple[int, int], Evidence]] = [{} for _ in texts]
    for view, block, weights in zip(views, blocks, unit_weights, strict=True):
        if isinstance(block.values, np.ndarray):
            for parts, whole in zip(found, np.sum(block.values @ weights * slopes, axis=1).tolist(), strict=True):
                parts[0, 0] = _placeless(ENCODER, whole)
        leaning = np.tanh(weights @ calibration.slopes @ values / _STRONG_WEIGHT).round(3).tolist()
        by_unit = weights.tolist()
        for row, unit, value, part in view.clues(texts):
            amount = value * sum(map(float.__mul__, by_unit[unit], slopes[row]))
            # Words that several views count are shown once, as the last of them shows them.
            earlier = found[row].get((part.start, part.end))
            entry = part.entry if part.entry.score else part.entry._replace(score=leaning[unit])
            total = amount + (earlier.contribution if earlier else 0)
            found[row][part.start, part.end] = part._replace(entry=entry, contribution=total)
    return [_largest(list(parts.values()), score) for parts, score in zip(found, scores.tolist(), strict=True)]


def _mean_gradient(logits: Floats, values: Floats) -> Floats:
    """Of the score, on the way from logits of 0 to these. Its product with them is the change in the score."""
    path = softmax(logits * (np.arange(0.5, _STEPS) / _STEPS)[:, None, None])
    return np.asarray(np.mean(path * (values - (path @ values)[..., None]), axis=0))


def _placeless(name: str, contribution: float = 0) -> Evidence:
    return Evidence("", 0, 0, Entry(name, 0.0, source="model"), (), contribution)


def _largest(parts: list[Evidence], score: float) -> tuple[Evidence, ...]:
    parts = sorted(
        (part for part in parts if abs(part.contribution) >= _SMALLEST), key=lambda part: -abs(part.contribution)
    )
    amounts = [part.contribution for part in parts[:_MOST_SHOWN]]
    parts = [*parts[:_MOST_SHOWN], _placeless(REST)]
    rounded = shares([*amounts, score - sum(amounts)], score)
    return tuple(part._replace(contribution=amount) for part, amount in zip(parts, rounded, strict=True))


def with_added_words(model: Model, words: LexiconLike) -> Model:
    """A model in which these words count by their scores alone, and not by what was learned about them."""
    rules = next((view.rules for view in model.views if isinstance(view, RuleView)), None)
    if rules is None:
        raise InputError("this model was made without a lexicon, so words cannot be added to it; train it again")
    added = load_rules(None, rules.lexicon, words).added or Lexicon([], model.language)
    # A score of 0 would leave no evidence, and so no place to blank.
    finder = Rules(Lexicon((entry._replace(score=1.0) for entry in added.entries), model.language))
    both = Lexicon({**(rules.added or {}), **added}.values(), model.language)
    views: list[View] = []
    weights: list[Weights] = []
    for view, table in zip(model.views, model.weights, strict=True):
        if isinstance(view, RuleView):
            kept = ~np.isin(table.keys, RuleView.keys_of(added))
            view = RuleView(Rules(rules.lexicon, both, rules.rules))
            table = Weights(table.keys[kept], table.values[kept])
        elif isinstance(view, WordView):
            view = _Blinded(view, finder)
        views.append(view)
        weights.append(table)
    return replace(model, views=tuple(views), weights=tuple(weights))


class _Blinded(WordView):
    """Sees spaces in place of the terms that `finder` finds."""

    def __init__(self, view: WordView, finder: Rules) -> None:
        vars(self).update(vars(view))
        self._finder = finder

    def read(self, texts: Sequence[str]) -> Block:
        return super().read(self._blanked(texts))

    def clues(self, texts: list[str]) -> Iterator[Clue]:
        for clue in super().clues(self._blanked(texts)):
            part = clue.evidence
            yield clue._replace(evidence=part._replace(text=texts[clue.row][part.start : part.end]))

    def settings(self) -> dict[str, object]:
        raise InputError("a model with words laid over it cannot be saved; give the words when making it")

    def _blanked(self, texts: Sequence[str]) -> list[str]:
        blanked = []
        for text, verdict in zip(texts, self._finder.judge(texts, explain=True), strict=True):
            letters = list(text)
            for part in verdict.evidence:
                if part.entry.term in self._finder.lexicon:
                    letters[part.start : part.end] = " " * len(part.text)
            blanked.append("".join(letters))
        return blanked
