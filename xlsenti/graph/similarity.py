"""Sentiment similarity: texts as points that are near if they feel alike, whatever they are about (4.2.2)."""

from collections.abc import Sequence

import numpy as np
from scipy import sparse

from xlsenti.graph.units import UNITS, unit_shares
from xlsenti.numeric.neighbours import Points
from xlsenti.rules.classifier import Rules
from xlsenti.text import Language
from xlsenti.text.features import NEGATED, FeatureSettings, Form, NgramReader, word_lists
from xlsenti.text.tagging import parts_of_speech

COMPONENTS = ("features", *UNITS)
HYBRID = ("features", "words", "sentences", "title")
"""The thesis's best combination (table 4.2)."""

_FEWEST_TEXTS = 5
# A word whose part of speech is not known may be any of these.
_OPINION_PARTS = ("adjective", "verb", "adverb", "")


def represent(
    rules: Rules, texts: list[str], titles: list[str] | None = None, components: Sequence[str] = HYBRID
) -> Points:
    """Points whose similarity is the cosine of their features plus that of their unit shares (equation 4.2)."""
    has_features = "features" in components
    features = opinion_features(texts, rules.language, rules) if has_features else sparse.csr_array((len(texts), 0))
    units = [unit for unit in UNITS if unit in components]
    return Points.cosine(features, unit_shares(rules, texts, titles or [""] * len(texts), units))


def opinion_features(texts: list[str], language: Language, rules: Rules | None = None) -> sparse.csr_array:
    """The idf of each text's words and pairs that hold an adjective, a verb, an adverb or a word of the lexicon."""
    lists = word_lists(language)
    # English negators hide in contractions, which only standard spellings expand. Elsewhere they gain nothing.
    form: Form = "token" if language.code == "en" else "folded"
    settings = FeatureSettings(form, replace_numbers=True, stop_words=lists.stop_words, negators=lists.negators)
    ngrams = NgramReader(language, settings).read(texts)
    present = ngrams.counts(presence=True)
    frequency = np.bincount(present.indices, minlength=present.shape[1])
    # The thesis's cut-off would leave a small file with no features.
    is_common = frequency >= min(_FEWEST_TEXTS, 2 + len(texts) // 200)
    common = np.flatnonzero(is_common[: len(ngrams.words)])
    words = [ngrams.words[word].removeprefix(NEGATED) or NEGATED for word in common]
    is_opinion = np.zeros(len(ngrams.words), bool)
    is_opinion[common] = [
        part in _OPINION_PARTS or bool(rules and (found := rules.lookup(word)) and found.entry.score)
        for word, part in zip(words, parts_of_speech(words, language), strict=True)
    ]
    kept = np.flatnonzero(is_common & np.append(is_opinion, is_opinion[ngrams.pairs].any(axis=1)))
    features = present[:, kept]
    features.data = np.log((len(texts) + 1) / frequency[kept]).astype(np.float32)[features.indices]
    return features
