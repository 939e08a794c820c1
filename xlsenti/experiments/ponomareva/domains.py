"""Whether complexity and similarity predict accuracy (chapter 5)."""

from itertools import combinations
from statistics import StatisticsError, correlation

import numpy as np

from xlsenti.experiments.data import AMAZON
from xlsenti.experiments.ponomareva.training import SVM, svm, transfers
from xlsenti.experiments.reviews import Reviews
from xlsenti.experiments.setup import Setup
from xlsenti.experiments.sheets import Findings, Sheet
from xlsenti.graph.domains import compare_domains, measure_complexity
from xlsenti.graph.similarity import opinion_features
from xlsenti.numeric.divergences import Divergences, divergences
from xlsenti.text import get_language
from xlsenti.text.features import FeatureSettings, NgramReader

_QUARTERS, _ALL_WORDS = range(1, 5), 10**12
_MEASURES = {"rare words": "rare_words", "type/token ratio": "type_token_ratio"}
_VOCABULARY = (
    "Over all the words of the bodies, in lower case and with contractions expanded. The default is `domains`, which "
    "counts lemmas in a sample of 100,000 words."
)
_CORRELATION = (
    f"Pearson's r with the SVM's accuracy. {SVM} The thesis's second classifier, Weka's perceptron, is not run."
)


def run(setup: Setup) -> Findings:
    domains = setup.data.some(AMAZON, fewest=3)
    return [*_complexity(domains, setup.seeds), _similarity(domains)]


def _complexity(domains: list[Reviews], seeds: range) -> Findings:
    whole = {
        "type/token ratio": Sheet("type-token-ratio", "Table 3.1: distinct words for every 100", _VOCABULARY),
        "rare words": Sheet("rare-words", "Table 3.1: % of distinct words in fewer than ten rows", _VOCABULARY),
    }
    method = (
        f"{_CORRELATION} The points are each domain's first quarter, half, three quarters and whole, in five folds."
    )
    sheet = Sheet("complexity", "Table 5.1: complexity and accuracy", method, "ratio")
    reader = NgramReader(get_language("en"), FeatureSettings("token", bigrams=False))
    learners = {reviews: svm(reviews) for reviews in domains}
    for reviews in domains:
        ours, today = (
            measure_complexity(reviews.bodies, reviews.name, reader, _ALL_WORDS),
            compare_domains(reviews.texts, lang="en"),
        )
        for name, measure in _MEASURES.items():
            whole[name].add(f"{name}, {reviews.domain}", getattr(ours, measure), default=getattr(today.target, measure))
    for seed in seeds:
        parts = [(one, one.split(len(one) * quarters // 4, seed)[0]) for one in domains for quarters in _QUARTERS]
        accuracies = [learners[domain].cross_validate(part, seed).accuracy for domain, part in parts]
        measured = [measure_complexity(part.bodies, part.name, reader, _ALL_WORDS) for _, part in parts]
        for name, measure in _MEASURES.items():
            sheet.add(f"{name}, SVM", _pearson([getattr(one, measure) for one in measured], accuracies), seed)
    return [*whole.values(), sheet]


def _similarity(domains: list[Reviews]) -> Sheet:
    method = (
        f"{_CORRELATION} The points are the ordered pairs of domains, and divergences are negated. `domains` uses "
        "these same measures, so there is no other default."
    )
    sheet = Sheet("domain-similarity", "Table 5.2: similarity and accuracy across domains", method, "ratio")
    accuracies, measured = transfers(domains), {}
    for one, other in combinations(domains, 2):
        features = opinion_features(one.bodies + other.bodies, get_language("en"))
        first, second = (np.asarray(part.sum(axis=0), float) for part in (features[: len(one)], features[len(one) :]))
        measured[one, other], measured[other, one] = divergences(first, second), divergences(second, first)
    for measure in Divergences._fields:
        values = [getattr(measured[pair], measure) * (1 if measure == "cosine" else -1) for pair in accuracies]
        sheet.add(f"{measure.replace('_', ' ')}, SVM", _pearson(values, list(accuracies.values())))
    return sheet


def _pearson(x: list[float], y: list[float]) -> float:
    """0 where either does not vary."""
    try:
        return correlation(x, y)
    except StatisticsError:
        return 0.0
