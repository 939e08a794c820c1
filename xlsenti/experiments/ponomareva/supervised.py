"""Supervised experiments: features (section 3.4), baselines (3.5), and domains' complexity and similarity (5)."""

from itertools import combinations, product
from statistics import correlation
from typing import Any

import numpy as np
from sklearn.feature_extraction.text import CountVectorizer

from xlsenti.experiments.data import AMAZON, Reviews
from xlsenti.experiments.ponomareva.methods import (
    RANDOM_SPLITS,
    SVM,
    NgramCounts,
    Split,
    Task,
    svm,
    tasks,
    transfers,
    voted_perceptron,
)
from xlsenti.experiments.results import Column, Findings, PlotBuilder, TableBuilder
from xlsenti.experiments.setup import DEFAULT, Setup, Trainer
from xlsenti.graph.domains import RARE, Divergences, compare_domains, divergences
from xlsenti.graph.similarity import opinion_features
from xlsenti.text import get_language

# Each way to read the texts, with the weightings that it serves.
_READINGS: dict[str, tuple[dict[str, Any], tuple[str, ...]]] = {
    "single tokens": ({"form": "token", "pairs": False}, ("binary",)),
    "tokens": ({"form": "token"}, ("binary", "idf", "delta-idf", "frequency", "tfidf", "delta-tfidf")),
    "lemmas": ({"form": "lemma"}, ("binary",)),
    "stems": ({}, ("binary", "tfidf")),
}
_SELECTED, _KEPT, _BEST_KEPT = "stems", (250, 500, 750, 1500, 3000, 5000), 750
_SELECTIONS = {Task.TWO: ("ig", "wllr", "lr"), Task.FOUR: ("ig",)}
_FIGURES = {Task.TWO: ("3.3 to 3.8", "3.6"), Task.FOUR: ("3.9 to 3.12", "3.11")}
_METHOD = (
    f"Mean accuracy over the domains. Each seed holds out a fifth of each. {SVM} Each row changes the word form, the "
    "weights or the selection, which sees only the training rows. The default is `train`. The thesis has plots and no "
    "numbers: pairs help, presence does as well as frequency or better, stems are slightly best, and selection gains "
    "little, with IG and WLLR best at 500 to 750 features and LR worst."
)


def run_features(setup: Setup) -> Findings:
    """Features, their weights and their selection (section 3.4)."""
    tables: dict[Task, TableBuilder] = {}
    curves: dict[Task, PlotBuilder] = {}
    for domain in setup.data.available(AMAZON):
        terms = {name: NgramCounts(domain, **changes) for name, (changes, _) in _READINGS.items()}
        default = Trainer(DEFAULT, domain, fewest=2)
        for task, reviews in tasks(domain).items():
            numbers, plot = _FIGURES[task]
            table = tables.setdefault(task, TableBuilder(f"features-{task.key}", f"Figures {numbers}: {task}", _METHOD))
            title = f"Figure {plot}: selection among tf-idf stems, {task}"
            curve = curves.setdefault(task, PlotBuilder(task.key, title, "features", "accuracy, %"))
            for seed in setup.seeds:
                split = Split.folds(reviews, seed)[0]
                figures = {
                    f"{name}, {weighting}": terms[name].train_and_test(split, weighting=weighting).accuracy
                    for name, (_, weightings) in _READINGS.items()
                    for weighting in weightings
                }
                for selection in _SELECTIONS[task]:
                    for keep in _KEPT:
                        found = terms[_SELECTED].train_and_test(
                            split, weighting="tfidf", selection=selection, keep=keep
                        )
                        curve.add(selection.upper(), keep, found.accuracy)
                        if keep == _BEST_KEPT:
                            figures[f"{_SELECTED}, tfidf, {keep} by {selection.upper()}"] = found.accuracy
                by_default = default.train_and_test(split.shown, split.hidden).accuracy
                for name, accuracy in figures.items():
                    table.add(name, accuracy, seed, default=by_default)
    return [*tables.values(), *curves.values()]


_LABELS, _TABULATED = (50, 100, 200, 300, 500, 700, 800), (100, 300, 700)
_MEASURES = {
    Task.TWO: {"accuracy": "accuracy"},
    Task.FOUR: {"accuracy": "accuracy", "macro F1": "macro_f1", "mean F": "mean_f"},
}


def run_baselines(setup: Setup) -> Findings:
    """The supervised upper bounds, and the SVM's baselines with few labels and across domains (section 3.5)."""
    domains = setup.data.available(AMAZON)
    method = f"Five-fold cross-validation. {SVM} The thesis gives its best over all features. The default is `train`."
    bounds = TableBuilder("upper-bounds", "Table 3.4: supervised upper bounds", method)
    method = f"The mean over the domains. {RANDOM_SPLITS} The default is `train`, on the same labels."
    few = TableBuilder("few-label-baselines", "Section 3.5.1: that SVM with few labels", method)
    curves: dict[Task, PlotBuilder] = {}
    for domain in domains:
        terms, default = NgramCounts(domain), Trainer(DEFAULT, domain, fewest=2)
        for (task, reviews), seed in product(tasks(domain).items(), setup.seeds):
            title, unit = f"Figures 3.13 to 3.15: the SVM, {task}", f"{task.measure}, %"
            curve = curves.setdefault(task, PlotBuilder(task.key, title, "labelled rows", unit))
            ours, today = terms.cross_validate(reviews, seed), default.cross_validate(reviews, seed)
            for name, measure in _MEASURES[task].items():
                row = f"{task}, {name}, {domain.domain}"
                bounds.add(row, getattr(ours, measure), seed, default=getattr(today, measure))
            for count in _LABELS:
                split = Split.of(reviews, count, seed)
                curve.add(domain.domain, count, figure := task.figure(terms.train_and_test(split)))
                if count in _TABULATED:
                    row = f"{task}, {task.measure}, {count} labels"
                    few.add(row, figure, seed, default=task.figure(default.train_and_test(split.shown, split.hidden)))
    return [bounds.sort_rows(), few, *([_across(domains)] if len(domains) > 1 else []), *curves.values()]


def _across(domains: list[Reviews]) -> TableBuilder:
    method = (
        "All of one domain's labels and none of the other's, as the mean over the sources. The default is `train` on "
        "the source."
    )
    table = TableBuilder("cross-domain-baselines", "Figure 3.16: that SVM's accuracy across domains", method)
    default = Trainer(DEFAULT, *domains, fewest=2)
    models = {source: default.fit(source) for source in domains}
    for (source, target), accuracy in transfers(NgramCounts(*domains), domains).items():
        by_default = default.test(models[source], target.without(source)).accuracy
        for row in ("mean", f"to {target.domain}"):
            table.add(row, accuracy, default=by_default)
    return table.sort_rows()


_QUARTERS = range(1, 5)
_CLASSIFIERS = {"SVM": svm, "VP": voted_perceptron}
_WORD = r"\w+(?:[-'.]\w+)*"
_VOCABULARY = (
    "Over all the words and numbers of the bodies, in lower case; a hyphen or apostrophe does not split a word. The "
    "default is `domains`, which counts lemmas in a sample of 100,000 words."
)
_CORRELATION = f"Pearson's r with the accuracy of the SVM and of the voted perceptron, VP, on the same features. {SVM}"


def run_domains(setup: Setup) -> Findings:
    """Whether complexity and similarity predict accuracy (chapter 5)."""
    domains = setup.data.available(AMAZON, fewest=3)
    terms = NgramCounts(*domains)
    return [*_vocabulary(domains), _complexity(domains, terms, setup.seeds), _similarity(domains, terms)]


def _richness(reviews: Reviews) -> dict[str, float]:
    counts = CountVectorizer(token_pattern=_WORD).fit_transform(reviews.bodies)
    return {"rare words": np.mean((counts > 0).sum(axis=0) < RARE), "type/token ratio": counts.shape[1] / counts.sum()}


def _vocabulary(domains: list[Reviews]) -> Findings:
    ratios = TableBuilder("type-token-ratio", "Table 3.1: distinct words for every 100", _VOCABULARY)
    rare = TableBuilder("rare-words", "Table 3.1: % of distinct words in fewer than ten rows", "As above.")
    for reviews in domains:
        ours, today = _richness(reviews), compare_domains(reviews.texts, lang="en").target
        ratios.add(f"type/token ratio, {reviews.domain}", ours["type/token ratio"], default=today.type_token_ratio)
        rare.add(f"rare words, {reviews.domain}", ours["rare words"], default=today.rare_words)
    return [ratios, rare]


def _complexity(domains: list[Reviews], terms: NgramCounts, seeds: range) -> TableBuilder:
    method = (
        f"{_CORRELATION} The points are each domain's first quarter, half, three quarters and whole, in five folds."
    )
    table = TableBuilder("complexity", "Table 5.1: complexity and accuracy", method, "ratio")
    for seed in seeds:
        parts = [one.split(len(one) * quarters // 4, seed)[0] for one in domains for quarters in _QUARTERS]
        measured = list(map(_richness, parts))
        for name, classifier in _CLASSIFIERS.items():
            accuracies = [terms.cross_validate(part, seed, classifier).accuracy for part in parts]
            for measure in measured[0]:
                table.add(f"{measure}, {name}", _pearson([one[measure] for one in measured], accuracies), seed)
    return table


def _similarity(domains: list[Reviews], terms: NgramCounts) -> TableBuilder:
    method = (
        "The points are the ordered pairs of domains, and divergences are negated. L2 is between vectors of length 1, "
        "as the thesis's figures for it are those of its cosine. The control leaves out the domains that have no "
        "ratings, which in the reference data are the copies from another source."
    )
    table = TableBuilder("domain-similarity", "Table 5.2: similarity and accuracy across domains", method, "ratio")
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
            table.add(f"{measure.replace('_', ' ')}, {name}", _pearson(values, [accuracies[p] for p in own]), 0, column)
    return table


def _pearson(x: list[float], y: list[float]) -> float:
    """0 where either does not vary."""
    return correlation(x, y) if len(set(x)) > 1 and len(set(y)) > 1 else 0.0
