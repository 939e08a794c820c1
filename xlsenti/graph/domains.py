"""How hard a domain is, how like it others are, and whose labels to rely on (Ponomareva 2014, 5.1, 5.2 and 7.7)."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from scipy.special import rel_entr

from xlsenti.errors import InputError
from xlsenti.graph.similarity import opinion_features
from xlsenti.interpreter import collection_paused
from xlsenti.numeric.arrays import Floats
from xlsenti.text import Language, get_language
from xlsenti.text.features import FeatureSettings, NgramReader
from xlsenti.verdicts import as_texts

_RENYI_ORDER = 0.99
_SMOOTHING = 0.01
"""The target's share in the source for Kullback-Leibler, which is infinite if the source lacks any feature."""


class Divergences(NamedTuple):
    """All but the cosine are 0 for equal domains, and grow as they differ. Logarithms are to base 2."""

    cosine: float
    l1: float
    l2: float
    chi_squared: float
    kullback_leibler: float
    jensen_shannon: float
    renyi: float


def divergences(source: Floats, target: Floats) -> Divergences:
    """Compare two vectors of weights, each with some weight above 0, as distributions."""
    s, t = source / source.sum(), target / target.sum()
    mean = (s + t) / 2
    smoothed = (1 - _SMOOTHING) * s + _SMOOTHING * t
    overlap = np.sum(s ** (1 - _RENYI_ORDER) * t**_RENYI_ORDER)
    return Divergences(
        cosine=float(s @ t / np.sqrt((s @ s) * (t @ t))),
        l1=float(np.abs(s - t).sum()),
        l2=float(np.sqrt(np.sum((s - t) ** 2))),
        chi_squared=float(np.sum(((s - mean) ** 2 + (t - mean) ** 2)[mean > 0] / mean[mean > 0])),
        kullback_leibler=_kullback_leibler(t, smoothed),
        jensen_shannon=(_kullback_leibler(s, mean) + _kullback_leibler(t, mean)) / 2,
        renyi=max(0.0, float(np.log2(max(overlap, np.finfo(float).eps)) / (_RENYI_ORDER - 1))),
    )


def _kullback_leibler(p: Floats, q: Floats) -> float:
    return max(0.0, float(rel_entr(p, q).sum() / np.log(2)))


_MOST_WORDS = 100_000
_MOST_ROWS = 2000
"""Complexity is measured on at most so many words, and similarity on so many rows of each file."""
_RELIABLE_ROWS = 200
RARE = 10
"""A word is rare if fewer texts than this hold it."""
_OWN_LABELS = 300
"""How many rows the advice asks the user to label."""
# Both measures change with the size of the sample, so the boundaries do too. At each size they part books, DVDs and
# music from electronics, kitchen, toys and health, as the thesis's do.
_COMPLEX_RATIO = {1000: 0.39, 3000: 0.29, 10_000: 0.19, 30_000: 0.12, 100_000: 0.07}
_SIMILAR_EXCESS = {50: 0.085, 200: 0.12, 600: 0.145, 2000: 0.185}


@dataclass(frozen=True)
class Complexity:
    """The richness of a domain's vocabulary, in a random sample of `words` words, counted by their lemmas."""

    rows: int
    words: int
    type_token_ratio: float
    rare_words: float
    """The share of distinct words that are in fewer than ten texts."""
    boundary: float
    """The type/token ratio above which a sample of this size is complex."""
    is_complex: bool


@dataclass(frozen=True)
class Source:
    name: str
    complexity: Complexity
    similarity: Divergences
    """To the target, on `compared_rows` rows of each."""
    compared_rows: int
    is_similar: bool


@dataclass(frozen=True)
class DomainAdvice:
    target: Complexity
    sources: tuple[Source, ...]
    """The most similar first, by Jensen-Shannon divergence."""
    use_source: str | None
    """The source whose labels will serve, if any does."""
    advice: str


@collection_paused()
def compare_domains(
    target: Iterable[object],
    sources: Mapping[str, Iterable[object]] | None = None,
    lang: str | Language = "tr",
    seed: int = 0,
) -> DomainAdvice:
    """Measure the target's texts and each named source's, and say where to get labels. No labels are read."""
    language = get_language(lang) if isinstance(lang, str) else lang
    reader = NgramReader(language, FeatureSettings("lemma", bigrams=False))
    wanted = _shuffled(target, "the target", seed)
    offered = {name: _shuffled(texts, name, seed) for name, texts in (sources or {}).items()}
    rows = min(_MOST_ROWS, *map(len, (wanted, *offered.values())))
    complexity = _measure_complexity(wanted, "the target", reader)
    compared = (
        Source(
            name, _measure_complexity(texts, name, reader), *_similarity(texts[:rows], wanted[:rows], name, language)
        )
        for name, texts in offered.items()
    )
    ranked = tuple(sorted(compared, key=lambda source: source.similarity.jensen_shannon))
    serving = next((source for source in ranked if source.is_similar or not complexity.is_complex), None)
    advice = _advice(complexity, ranked, serving)
    if rows < _RELIABLE_ROWS:
        advice += f" With only {rows} rows in one of the files, this is a rough guide."
    return DomainAdvice(complexity, ranked, serving.name if serving else None, advice)


def _shuffled(texts: Iterable[object], name: str, seed: int) -> list[str]:
    kept = [text for text in as_texts(texts) if text.strip()]
    if not kept:
        raise InputError(f"{name} has no text to measure; give some rows that have")
    return [kept[row] for row in np.random.default_rng(seed).permutation(len(kept))]


def _measure_complexity(texts: list[str], name: str, reader: NgramReader) -> Complexity:
    """Of the first `_MOST_WORDS` words, as `reader` tells them apart."""
    enough = np.searchsorted(np.cumsum([len(text.split()) for text in texts]), 2 * _MOST_WORDS) + 1
    ngrams = reader.read(texts[:enough])
    uses = np.flatnonzero(np.array([word[0].isalpha() for word in ngrams.words])[ngrams.term])[:_MOST_WORDS]
    if not len(uses):
        raise InputError(f"{name} has no words to measure; check that its text column was the one read")
    terms_by_text = np.unique(np.column_stack([ngrams.term[uses], ngrams.row[uses]]), axis=0)
    _, frequency = np.unique(terms_by_text[:, 0], return_counts=True)
    ratio, boundary = len(frequency) / len(uses), _at_size(_COMPLEX_RATIO, len(uses))
    return Complexity(len(texts), len(uses), ratio, float(np.mean(frequency < RARE)), boundary, ratio > boundary)


def _similarity(source: list[str], target: list[str], name: str, language: Language) -> tuple[Divergences, int, bool]:
    """Two samples of one domain differ too, so the verdict rests on the divergence beyond that of an even mix."""
    features, rows = opinion_features(source + target, language), len(source)
    measures = _between(features, np.arange(2 * rows) < rows)
    if measures is None:
        raise InputError(f"{name} and the target have too few recurring words to compare; give more rows of each")
    mixed = _between(features, np.tile(np.arange(rows) % 2 == 0, 2))
    by_chance = mixed.jensen_shannon if mixed else 0.0
    return measures, rows, measures.jensen_shannon - by_chance < _at_size(_SIMILAR_EXCESS, rows) * (1 - by_chance)


def _between(features: sparse.csr_array, is_source: NDArray[np.bool_]) -> Divergences | None:
    source, target = (side.astype(float) @ features for side in (is_source, ~is_source))
    return divergences(source, target) if source.any() and target.any() else None


def _at_size(boundaries: Mapping[int, float], size: int) -> float:
    """Interpolated on logarithmic scales."""
    return float(np.exp(np.interp(np.log(size), np.log(list(boundaries)), np.log(list(boundaries.values())))))


def _advice(target: Complexity, sources: tuple[Source, ...], serving: Source | None) -> str:
    """The three recommendations of section 7.7."""
    own_labels = f"label about {min(_OWN_LABELS, target.rows)} of its own rows and run propagate on it"
    if not target.is_complex:
        closest = f"The closest is {serving.name}: give it" if serving else "Give any labelled file"
        return f"The target is simple, so labels from any domain will serve. {closest} to propagate as --source."
    if serving:
        return f"The target is complex, but {serving.name} is similar to it: give that file to propagate as --source."
    if sources:
        return f"The target is complex and no source is similar to it, so {own_labels}."
    return f"The target is complex, so it needs labels from a similar domain. If you have none, {own_labels}."
