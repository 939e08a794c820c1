"""Adapt the rules to unlabelled text, and list the words that were learned."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from xlsenti.corpus import Documents
from xlsenti.errors import InputError
from xlsenti.learning.inputs import with_text
from xlsenti.learning.self_training import Opinions, Student, Teacher, ask_rules, portable_model
from xlsenti.lexicon import Entry, Lexicon
from xlsenti.models import EncoderView, FeatureMatrix, Model, WordView, class_values, read_features
from xlsenti.neural import EncoderLike
from xlsenti.numeric.calibration import positive_share_of
from xlsenti.rules.classifier import Rules
from xlsenti.text import Language
from xlsenti.verdicts import as_texts

_LEAST_TRUST = 1 / 3
"""However poor the rules are, nothing else says which side is which."""
_SECOND_ROUND_BELOW = 0.75
"""Of trust. A second round repeats the errors of a good lexicon, but corrects more of a poor one's."""
_MORE_SAY = 4.0
"""With no labels to correct the rules, what is learned with an encoder has to."""


class Adapted(NamedTuple):
    model: Model
    rows: int
    positive_share: float
    """Of the texts that are positive or negative, corrected for the model's errors."""
    changed: float
    """The share of texts to which the model gives another polarity than the rules."""


def adapt(
    texts: Iterable[object],
    rules: Rules,
    *,
    encoder: EncoderLike = None,
    positive_share: float | None = None,
    seed: int = 0,
) -> Adapted:
    """Learn which words go with the rules' verdicts, and let them vote beside the rules."""
    listed = with_text(Documents(as_texts(texts))).texts
    opinions = ask_rules(rules, listed)
    if not opinions.log_odds.any():
        raise InputError("the lexicon has no word of any text, so there is nothing to learn from; check `lang=`")
    design = read_features((WordView(rules.language), *EncoderView.of(rules.language, encoder)), listed)
    student = self_train(design, opinions, positive_share, seed, _MORE_SAY)
    model, odds = portable_model(student, design, seed=seed), student.log_odds
    return Adapted(
        replace(model, notes={"method": "adapt", "rows": str(len(listed))}),
        len(listed),
        positive_share_of(odds),
        float(np.mean((odds >= 0) != (opinions.log_odds >= 0))),
    )


def self_train(
    design: FeatureMatrix,
    opinions: Opinions,
    positive_share: float | None = None,
    seed: int = 0,
    more_say: float = Teacher.more_say,
) -> Student:
    """The rules' `opinions` of the design's rows, together with what a student learns from them."""
    teacher = Teacher(opinions.log_odds, opinions, max(opinions.trust, _LEAST_TRUST), positive_share, seed, more_say)
    student = teacher.teach(design)
    if teacher.trust < _SECOND_ROUND_BELOW:
        student = teacher.teach(design, student.log_odds)
    return teacher.verdict(student)


_FEWEST_USES = 3
_WEAKEST = 0.2
"""Beside the heaviest word."""
_CLEAR = 1.0
"""The log odds that a word alone must give in order to score 1."""
_MOST_WORDS = 5000


def learned_words(model: Model, texts: Iterable[object]) -> Lexicon:
    """The words of `texts` to which the model gives most weight, each as it is most often typed.

    The heaviest scores 1 or -1, unless little was learned. Negators and function words are left out.
    """
    language, words, weights = model.language, model.views[0], model.weights[0]
    if not isinstance(words, WordView):
        raise InputError("the model has no weights for words")
    chosen = _common_words(texts, language)
    block = words.read(chosen)
    leanings = block.values @ weights.of_units(block) @ model.calibration.slopes @ class_values(model.classes)
    scores = np.round(leanings / np.abs(leanings).max(initial=_CLEAR), 3).tolist()
    weakest = max(_WEAKEST * max(map(abs, scores), default=0), 0.001)
    heaviest = sorted(zip(chosen, scores, strict=True), key=lambda pair: -abs(pair[1]))[:_MOST_WORDS]
    entries = [Entry(word, score, source="learned") for word, score in heaviest if abs(score) >= weakest]
    if not entries:
        raise InputError("no word is used often enough to be scored; give more rows")
    return Lexicon(entries, language, {"settings": ", ".join(f"{key} {note}" for key, note in model.notes.items())})


def _common_words(texts: Iterable[object], language: Language) -> list[str]:
    """The commonest spelling of each word that is used often enough, and is not one of the grammar's."""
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
        if count >= _FEWEST_USES and len(word) > 1 and language.fold(word) not in taken:
            taken.add(language.fold(word))
            chosen.append(word)
    return chosen
