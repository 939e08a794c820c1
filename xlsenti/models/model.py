"""A fitted linear model over some views of a text, and the explanation of its scores."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

import numpy as np

from xlsenti.errors import InputError
from xlsenti.interpreter import lazy
from xlsenti.lexicon import Entry, Lexicon, is_shipped
from xlsenti.models.classes import POLAR, class_values, one_hot
from xlsenti.models.matrix import FeatureMatrix, Scores
from xlsenti.models.views import (
    Block,
    Clue,
    EncoderView,
    RuleView,
    View,
    WholeTextView,
    WordView,
    read_blocks,
    signals_of,
)
from xlsenti.numeric.arrays import Floats, Singles
from xlsenti.numeric.calibration import Calibration, softmax
from xlsenti.rules.classifier import LexiconLike, Rules, load_rules
from xlsenti.text import Language, get_language
from xlsenti.text.arrays import Keys
from xlsenti.verdicts import DECIMALS, NEUTRAL, Evidence, Verdicts, as_texts, shares

REST, ENCODER = "(the rest)", "(the encoder)"
"""In an explanation, these stand for the other words and the bias, and for the text's vector."""

_BATCH = 10_000
_MOST_SHOWN, _SMALLEST_SHOWN = 10, 1e-4
_INTEGRAL_STEPS = 32
_STRONG_WEIGHT = 8
"""A learned word is shown with a score, as a lexicon's is: the tanh of its weight over this."""
_CERTAIN = 100
"""A logit that outweighs all the others."""


class Weights(NamedTuple):
    """One view's features in ascending order of key, and their weights for each decision."""

    keys: Keys
    values: Singles

    def of_units(self, block: Block) -> Floats:
        """Add up the weights of each unit of a `block`. An unknown feature weighs nothing."""
        found = np.zeros((len(block.keys), self.values.shape[1]))
        if len(self.keys):
            order = np.argsort(block.keys)
            places = np.minimum(np.searchsorted(self.keys, block.keys[order]), len(self.keys) - 1)
            known = self.keys[places] == block.keys[order]
            found[order[known]] = self.values[places[known]]
        return np.asarray(block.parts @ found)


class NeutralBand(NamedTuple):
    """In a stored model of two classes, the size of score below which the answer is `neutral`."""

    with_opinion: float = 0.0
    without_opinion: float = 0.0
    """For a text in which the rules find no opinion."""


class Thresholds(NamedTuple):
    """What is subtracted from each class's logit before the class is chosen. Probabilities do not depend on it."""

    usual: Floats
    binary: Floats
    """For a choice between positive and negative."""


@dataclass(frozen=True, eq=False)
class Model:
    """A linear classifier of raw texts, as `load_model` returns it.

    A text's score is the mean of the classes' values, from -1 to 1, weighted by their probabilities. Its class is
    chosen with `thresholds`, so that a rare class is not lost; it need not be the most probable one.
    """

    views: tuple[View, ...]
    classes: tuple[str, ...]
    weights: tuple[Weights, ...] = field(repr=False)
    calibration: Calibration = field(repr=False)
    neutral: NeutralBand = field(default_factory=NeutralBand, repr=False)
    notes: Mapping[str, str] = field(default_factory=dict)
    """How it was made."""
    portable: "Model | None" = field(default=None, repr=False)
    """For other languages: a model of the same classes that sees only this one's encoder."""
    signal_weights: Floats | None = field(default=None, repr=False)
    """The weight of each of the views' signals for each decision."""
    thresholds: Thresholds | None = field(default=None, repr=False)

    @classmethod
    def of(cls, matrix: FeatureMatrix, classes: Sequence[str], logits: Scores) -> "Model":
        """Make the model that has these `logits` for `classes`, as functions of the features of `matrix`."""
        # One decision is kept for each class but the first: its log odds against that class.
        against_first = logits.weights[:-1, 1:] - logits.weights[:-1, :1]
        features, signals = np.split(against_first, [len(matrix.prior)])
        tables = []
        for block, values in zip(matrix.blocks, matrix.split(features), strict=True):
            used = np.flatnonzero(values.any(axis=1))
            keys, first = np.unique(block.keys[used], return_index=True)
            tables.append(Weights(keys, values[used[first]]))
        calibration = Calibration(np.eye(len(classes))[1:] - 1 / len(classes), logits.weights[-1].astype(float))
        signal_weights = signals.astype(float) if signals.any() else None
        return cls(matrix.views, tuple(classes), tuple(tables), calibration, signal_weights=signal_weights)

    def with_labels(self, texts: Sequence[str], labels: Sequence[str]) -> "Model":
        """Make a model that always gives these `texts` their `labels`: for a repeated text, its commonest."""
        view = WholeTextView(self.language)
        counts = Counter(zip(view.read(texts).keys.tolist(), labels, strict=True))
        given = dict(sorted(dict(pair for pair, _ in reversed(counts.most_common())).items()))
        logits = _CERTAIN * one_hot(list(given.values()), self.classes)
        table = Weights(np.array(list(given), np.uint64), (logits[:, 1:] - logits[:, :1]).astype(np.float32))
        return replace(self, views=(*self.views, view), weights=(*self.weights, table))

    @property
    def language(self) -> Language:
        return self.views[0].language

    @property
    def has_encoder(self) -> bool:
        return any(isinstance(view, EncoderView) for view in self.views)

    def in_language(self, lang: str) -> "Model":
        """Give the model for texts in `lang`. For any language but its own, it must have been made with an encoder."""
        if (language := get_language(lang)).code == self.language.code:
            return self
        if self.portable is None:
            raise InputError(
                f"the model is for '{self.language.code}', not '{lang}'; translate the text, change `lang=`, "
                "or make the model with `encoder=`"
            )
        views = tuple(view.in_language(language) for view in self.views if isinstance(view, EncoderView))
        return replace(self.portable, views=views, neutral=self.neutral, notes=self.notes)

    def probabilities(self, texts: Iterable[object]) -> Floats:
        """Give each of the `texts` a probability for each of `classes`."""
        return softmax(self.logits(texts))

    def logits(self, texts: Iterable[object]) -> Floats:
        """Give each of the `texts` a logit for each of `classes`."""
        batches = (self.decisions(read_blocks(self.views, batch)) for batch in _batches(texts))
        return self.calibration.logits(np.concatenate(list(batches)))

    def judge(
        self, texts: Iterable[object], *, binary: bool = False, explain: bool = False, detail: bool = False
    ) -> Verdicts:
        """Classify `texts`. With `binary` the class is positive or negative.

        `explain` adds the evidence, and `detail` the praise, complaint and kind of each text.
        """
        return Verdicts.concatenate([self._judge(batch, binary, explain, detail) for batch in _batches(texts)])

    def decisions(self, blocks: Sequence[Block]) -> Floats:
        """Compute the weighted sums, before calibration, for texts that the views have read as `blocks`."""
        pairs = zip(blocks, self.weights, strict=True)
        total = np.sum([block.values @ weights.of_units(block) for block, weights in pairs], axis=0)
        return np.asarray(total if self.signal_weights is None else total + signals_of(blocks) @ self.signal_weights)

    def margins(self, logits: Floats, *, binary: bool = False) -> Floats:
        """Subtract the thresholds from `logits`. With `binary`, give one column: above 0 for positive, up to 1."""
        if not binary:
            return logits - (self.thresholds.usual if self.thresholds else 0)
        values = class_values(self.classes)
        polar = np.where(values, logits - (self.thresholds.binary if self.thresholds else 0), -np.inf)
        return np.asarray(np.round(softmax(polar) @ values, DECIMALS))

    def predict(self, decisions: Floats, *, binary: bool = False) -> Verdicts:
        """Convert `decisions` to classes and scores. With `binary` the class is positive or negative."""
        logits = self.calibration.logits(decisions)
        scores = np.round((softmax(logits) * class_values(self.classes)).sum(axis=1), DECIMALS) + 0.0  # never -0.0
        if binary or self.classes == POLAR:
            return Verdicts(np.array(POLAR, object)[(self.margins(logits, binary=True) >= 0).astype(int)], scores)
        return Verdicts(np.array(self.classes, object)[self.margins(logits).argmax(axis=1)], scores)

    def _judge(self, texts: list[str], binary: bool, explain: bool, detail: bool) -> Verdicts:
        blocks = read_blocks(self.views, texts)
        decisions = self.decisions(blocks)
        verdicts = self.predict(decisions, binary=binary)
        if not binary:
            silent = next((block.silent for block in blocks if block.silent is not None), False)
            band = np.where(silent, self.neutral.without_opinion, self.neutral.with_opinion)
            verdicts.predictions[np.abs(verdicts.scores) < band] = NEUTRAL
        if explain:
            verdicts = replace(verdicts, evidence=self._evidence(texts, blocks, decisions, verdicts.scores))
        empty = [row for row, text in enumerate(texts) if not text.strip()]
        verdicts.predictions[empty], verdicts.scores[empty] = None, np.nan
        return self._detailing_rules.detailed(texts, verdicts) if detail else verdicts

    @lazy
    def _detailing_rules(self) -> Rules:
        """The model's own rules, unless they know no requests and the language has a shipped lexicon."""
        own = next((view.rules for view in self.views if isinstance(view, RuleView)), None)
        if is_shipped(self.language) and not (own and any(rule.request for rule in own.language.grammar.rules)):
            return load_rules(self.language.code)
        return own or Rules(Lexicon([], self.language))

    def _evidence(
        self, texts: list[str], blocks: list[Block], decisions: Floats, scores: Floats
    ) -> list[tuple[Evidence, ...]]:
        """Share each score out among the text's words by integrated gradients: the largest first, then the rest."""
        calibration, values = self.calibration, class_values(self.classes)
        # For each text, how much a step in each decision adds to the score.
        slopes = (_mean_gradient(calibration.logits(decisions), values) @ calibration.slopes.T).tolist()
        found: list[dict[tuple[int, int], Evidence]] = [{} for _ in texts]
        for view, block, table in zip(self.views, blocks, self.weights, strict=True):
            weights = table.of_units(block)
            if isinstance(block.values, np.ndarray):
                for parts, whole in zip(found, np.sum(block.values @ weights * slopes, axis=1).tolist(), strict=True):
                    parts[-1, -1] = _placeless(ENCODER, whole)
            leaning = np.tanh(weights @ calibration.slopes @ values / _STRONG_WEIGHT).round(3).tolist()
            by_unit = weights.tolist()
            for row, unit, value, part in view.clues(texts):
                amount = value * sum(map(float.__mul__, by_unit[unit], slopes[row]))
                # Words that several views count are shown once, as the last of them shows them.
                earlier = found[row].get((part.start, part.end))
                entry = part.entry if part.entry.score else part.entry._replace(score=leaning[unit])
                total = amount + (earlier.contribution if earlier else 0)
                found[row][part.start, part.end] = part._replace(entry=entry, contribution=total)
        rows = zip(texts, found, scores.tolist(), strict=True)
        return [_largest(list(parts.values()), score) if text.strip() else () for text, parts, score in rows]


def _batches(texts: Iterable[object]) -> list[list[str]]:
    listed = as_texts(texts)
    return [listed[start : start + _BATCH] for start in range(0, max(len(listed), 1), _BATCH)]


def _mean_gradient(logits: Floats, values: Floats) -> Floats:
    """Average the score's gradient on the line from 0 to `logits`. Its product with them is the change in score."""
    path = softmax(logits * (np.arange(0.5, _INTEGRAL_STEPS) / _INTEGRAL_STEPS)[:, None, None])
    return np.asarray(np.mean(path * (values - (path @ values)[..., None]), axis=0))


def _placeless(name: str, contribution: float = 0) -> Evidence:
    return Evidence("", 0, 0, Entry(name, 0.0, source="model"), (), contribution)


def _largest(parts: list[Evidence], score: float) -> tuple[Evidence, ...]:
    parts = sorted(
        (part for part in parts if abs(part.contribution) >= _SMALLEST_SHOWN), key=lambda part: -abs(part.contribution)
    )
    amounts = [part.contribution for part in parts[:_MOST_SHOWN]]
    parts = [*parts[:_MOST_SHOWN], _placeless(REST)]
    rounded = shares([*amounts, score - sum(amounts)], score)
    return tuple(part._replace(contribution=amount) for part, amount in zip(parts, rounded, strict=True))


def with_added_words(model: Model, words: LexiconLike) -> Model:
    """Make a copy of `model` in which these `words` count by their scores alone, not by what was learned of them."""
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
            view = _MaskedWordView(view, finder)
        views.append(view)
        weights.append(table)
    return replace(model, views=tuple(views), weights=tuple(weights))


class _MaskedWordView(WordView):
    """A word view that reads spaces in place of the terms that the rules `finder` match."""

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
