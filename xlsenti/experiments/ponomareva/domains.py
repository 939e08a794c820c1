"""Whether complexity and similarity predict accuracy (chapter 5)."""

from itertools import combinations, product
from statistics import correlation

import numpy as np
from sklearn.feature_extraction.text import CountVectorizer

from xlsenti.experiments.data import AMAZON
from xlsenti.experiments.ponomareva.training import SVM, Terms, svm, transfers, voted_perceptron
from xlsenti.experiments.reviews import Reviews
from xlsenti.experiments.setup import Setup
from xlsenti.experiments.sheets import Column, Findings, Sheet
from xlsenti.graph.domains import RARE, Divergences, compare_domains, divergences
from xlsenti.graph.similarity import opinion_features
from xlsenti.text import get_language

_QUARTERS = range(1, 5)
_CLASSIFIERS = {"SVM": svm, "VP": voted_perceptron}
_WORD = r"\w+(?:[-'.]\w+)*"
_VOCABULARY = (
    "Over all the words and numbers of the bodies, in lower case; a hyphen or apostrophe does not split a word. The "
    "default is `domains`, which counts lemmas in a sample of 100,000 words."
)
_CORRELATION = f"Pearson's r with the accuracy of the SVM and of the voted perceptron, VP, on the same features. {SVM}"


def run(setup: Setup) -> Findings:
    domains = setup.data.some(AMAZON, fewest=3)
    terms = Terms(*domains)
    return [*_vocabulary(domains), _complexity(domains, terms, setup.seeds), _similarity(domains, terms)]


def _richness(reviews: Reviews) -> dict[str, float]:
    counts = CountVectorizer(token_pattern=_WORD).fit_transform(reviews.bodies)
    return {"rare words": np.mean((counts > 0).sum(axis=0) < RARE), "type/token ratio": counts.shape[1] / counts.sum()}


def _vocabulary(domains: list[Reviews]) -> Findings:
    ratios = Sheet("type-token-ratio", "Table 3.1: distinct words for every 100", _VOCABULARY)
    rare = Sheet("rare-words", "Table 3.1: % of distinct words in fewer than ten rows", "As above.")
    for reviews in domains:
        ours, today = _richness(reviews), compare_domains(reviews.texts, lang="en").target
        ratios.add(f"type/token ratio, {reviews.domain}", ours["type/token ratio"], default=today.type_token_ratio)
        rare.add(f"rare words, {reviews.domain}", ours["rare words"], default=today.rare_words)
    return [ratios, rare]


def _complexity(domains: list[Reviews], terms: Terms, seeds: range) -> Sheet:
    method = (
        f"{_CORRELATION} The points are each domain's first quarter, half, three quarters and whole, in five folds."
    )
    sheet = Sheet("complexity", "Table 5.1: complexity and accuracy", method, "ratio")
    for seed in seeds:
        parts = [one.split(len(one) * quarters // 4, seed)[0] for one in domains for quarters in _QUARTERS]
        measured = list(map(_richness, parts))
        for name, classifier in _CLASSIFIERS.items():
            accuracies = [terms.cross_validate(part, seed, classifier).accuracy for part in parts]
            for measure in measured[0]:
                sheet.add(f"{measure}, {name}", _pearson([one[measure] for one in measured], accuracies), seed)
    return sheet


def _similarity(domains: list[Reviews], terms: Terms) -> Sheet:
    method = (
        "The points are the ordered pairs of domains, and divergences are negated. L2 is between vectors of length 1, "
        "as the thesis's figures for it are those of its cosine. The control leaves out the domains that have no "
        "ratings, which in the reference data are the copies from another source."
    )
    sheet = Sheet("domain-similarity", "Table 5.2: similarity and accuracy across domains", method, "ratio")
    measured = {}
    for one, other in combinations(domains, 2):
        features = opinion_features(one.bodies + other.bodies, get_language("en"))
        first, second = (np.asarray(part.sum(axis=0), float) for part in (features[: len(one)], features[len(one) :]))
        for pair, found in ((one, other), divergences(first, second)), ((other, one), divergences(second, first)):
            measured[pair] = found._replace(l2=float(np.sqrt(max(2 - 2 * found.cosine, 0))))
    pairs: dict[Column, list[tuple[Reviews, Reviews]]] = {
        "thesis": list(measured),
        "control": [(source, target) for source, target in measured if source.is_rated and target.is_rated],
    }
    for name, classifier in _CLASSIFIERS.items():
        accuracies = transfers(terms, domains, classifier)
        for measure, (column, own) in product(Divergences._fields, pairs.items()):
            values = [getattr(measured[pair], measure) * (1 if measure == "cosine" else -1) for pair in own]
            sheet.add(f"{measure.replace('_', ' ')}, {name}", _pearson(values, [accuracies[p] for p in own]), 0, column)
    return sheet


def _pearson(x: list[float], y: list[float]) -> float:
    """0 where either does not vary."""
    return correlation(x, y) if len(set(x)) > 1 and len(set(y)) > 1 else 0.0
