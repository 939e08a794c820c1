"""Lay a user's words over a model that was made with the rules."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from xlsenti.errors import InputError
from xlsenti.lexicon import Lexicon
from xlsenti.models.model import Model, Weights
from xlsenti.models.views import Block, Clue, RuleView, View, WordView
from xlsenti.rules.classifier import LexiconLike, Rules, load_rules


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

    def read(self, texts: list[str]) -> Block:
        return super().read(self._blanked(texts))

    def clues(self, texts: list[str]) -> Iterator[Clue]:
        for clue in super().clues(self._blanked(texts)):
            part = clue.evidence
            yield clue._replace(evidence=part._replace(text=texts[clue.row][part.start : part.end]))

    def settings(self) -> dict[str, object]:
        raise InputError("a model with words laid over it cannot be saved; give the words when making it")

    def _blanked(self, texts: list[str]) -> list[str]:
        blanked = []
        for text, verdict in zip(texts, self._finder.judge(texts, explain=True), strict=True):
            letters = list(text)
            for part in verdict.evidence:
                if part.entry.term in self._finder.lexicon:
                    letters[part.start : part.end] = " " * len(part.text)
            blanked.append("".join(letters))
        return blanked
