"""The words that a model has learned, as a lexicon."""

from collections import Counter
from collections.abc import Iterable

import numpy as np

from xlsenti.errors import InputError
from xlsenti.lexicon import Entry, Lexicon
from xlsenti.models import Model, WordView, class_values
from xlsenti.text import Language
from xlsenti.verdicts import as_texts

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
