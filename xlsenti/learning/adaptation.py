"""Adapt the rules to unlabelled text, and list the words that were learned."""

import logging
from collections import Counter
from collections.abc import Iterable
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from xlsenti.corpus import Documents
from xlsenti.errors import InputError
from xlsenti.learning.inputs import with_text
from xlsenti.learning.self_training import (
    SelfTraining,
    class_shares,
    reliability,
    rule_scores,
    rule_signs,
    unsupervised_model,
)
from xlsenti.learning.supervised import Training
from xlsenti.lexicon import Entry, Lexicon
from xlsenti.models import POLARITIES, Model, WordView, class_values, read_features
from xlsenti.neural import EncoderLike
from xlsenti.rules.classifier import Rules
from xlsenti.text import Language
from xlsenti.verdicts import as_texts

log = logging.getLogger(__name__)

_MIN_KNOWN_SHARE = 0.05
_MIN_USES, _MAX_WORDS = 3, 5000
_MIN_SCORE = 0.2
"""A learned word is listed if its weight is at least this share of the largest."""
_CLEAR_LOG_ODDS = 1.0
"""The log odds that a word alone must give in order to score 1."""


class Adapted(NamedTuple):
    """The result of `adapt`."""

    model: Model
    rows: int
    shares: dict[str, float] | None
    """The share of the texts that the model puts in each class, or None if too few hold a known word."""
    changed: float
    """The share of the texts that the model puts in another class than the rules do."""


def adapt(
    texts: Iterable[object],
    rules: Rules,
    *,
    encoder: EncoderLike = None,
    positive_share: float | None = None,
    seed: int = 0,
) -> Adapted:
    """Learn which words of `texts` go with the predictions of `rules`, and let them vote beside the rules.

    `encoder`, `positive_share` and `seed` are as in `AdaptedClassifier`.
    """
    matrix = read_features(Training().views(rules, encoder), with_text(Documents(as_texts(texts))).texts)
    anchor = rule_scores(matrix)
    if not anchor.values[:, 0].any():
        raise InputError("the lexicon has no word of any text, so there is nothing to learn from; check `lang=`")
    learned = SelfTraining(matrix, anchor, reliability(matrix), positive_share, seed).run()
    model = unsupervised_model(matrix, learned.scores, seed)
    predictions = model.predict(model.decisions(matrix.blocks)).predictions
    changed = float(np.mean(predictions != np.array(POLARITIES, object)[rule_signs(anchor) + 1]))
    notes, known = {"method": "adapt", "rows": str(len(matrix))}, float(np.mean(anchor.values[:, 0] != 0))
    if known < _MIN_KNOWN_SHARE:
        problem = "only %.1f%% of the rows hold a known word, so no shares are given; check `lang=`, or label some rows"
        log.warning(problem, 100 * known)
    shares = class_shares(predictions) if known >= _MIN_KNOWN_SHARE else None
    return Adapted(replace(model, notes=notes), len(matrix), shares, changed)


def learned_words(model: Model, texts: Iterable[object]) -> Lexicon:
    """List the words of `texts` to which `model` gives most weight, each as it is most often typed.

    The heaviest scores 1 or -1, unless little was learned. Negators and function words are left out.
    """
    language, words, weights = model.language, model.views[0], model.weights[0]
    if not isinstance(words, WordView):
        raise InputError("the model has no weights for words")
    chosen = _common_words(texts, language)
    block = words.read(chosen)
    leanings = block.values @ weights.of_units(block) @ model.calibration.slopes @ class_values(model.classes)
    scores = np.round(leanings / np.abs(leanings).max(initial=_CLEAR_LOG_ODDS), 3).tolist()
    weakest = max(_MIN_SCORE * max(map(abs, scores), default=0), 0.001)
    heaviest = sorted(zip(chosen, scores, strict=True), key=lambda pair: -abs(pair[1]))[:_MAX_WORDS]
    entries = [Entry(word, score, source="learned") for word, score in heaviest if abs(score) >= weakest]
    if not entries:
        raise InputError("no word is used often enough to be scored; give more rows")
    return Lexicon(entries, language, {"settings": ", ".join(f"{key} {note}" for key, note in model.notes.items())})


def _common_words(texts: Iterable[object], language: Language) -> list[str]:
    """List the commonest spelling of each word that is used often enough, and is not one of the grammar's."""
    pieces = Counter(piece for text in as_texts(texts) for piece in text.split())
    typed: Counter[str] = Counter()
    for piece, count in pieces.items():
        for word in filter(str.isalpha, language.tokens(language.lower(piece))):
            typed[word] += count
    grammar = language.grammar
    cues = (word for rule in grammar.rules if rule.positive < 0 for word in rule.words)
    taken = set(map(language.fold, (*cues, *grammar.function_words, *grammar.clause_words)))
    chosen = []
    for word, count in typed.most_common():
        if count >= _MIN_USES and len(word) > 1 and language.fold(word) not in taken:
            taken.add(language.fold(word))
            chosen.append(word)
    return chosen
