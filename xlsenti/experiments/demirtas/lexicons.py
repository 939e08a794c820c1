"""Lexicons from SentiWordNet, their projection into Turkish, and hybrids with trained classifiers (chapter 7)."""

import math
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence

from xlsenti.evaluation.lexicons import coverage, size
from xlsenti.evaluation.report.charts import rounded_scores
from xlsenti.evaluation.scoring import evaluate
from xlsenti.experiments.data import PRODUCTS, Reviews
from xlsenti.experiments.demirtas.corpora import MERGED, UNIGRAMS
from xlsenti.experiments.results import Column, Findings, PlotBuilder, TableBuilder
from xlsenti.experiments.setup import DEFAULT, Setup, Trainer, evaluate_classifier
from xlsenti.lexicon import Entry, Lexicon, read_words
from xlsenti.lexicon.building import build_lexicon
from xlsenti.lexicon.contexts import CONTEXTS
from xlsenti.lexicon.lexicon import ZERO
from xlsenti.lexicon.machine import Machine, most_useful_first
from xlsenti.lexicon.projection import translate_lexicon
from xlsenti.lexicon.sentiwordnet import SCORINGS, Sense, compile_lexicon, shipped_senses
from xlsenti.rules.classifier import Rules, load_rules
from xlsenti.text import get_language
from xlsenti.translation import Estimate
from xlsenti.translation.dictionary import read_dictionary
from xlsenti.verdicts import NEGATIVE, POSITIVE, Verdict

_SCORING = (
    "A word's score is the sum of its first senses, one for each part of speech; the mean of its senses; or the mean "
    "of its senses, each divided by its rank. The thesis gives no formulas, but these give its counts, the "
    "11.08% between the first two, and its ten sample scores. The default is `lexicon compile`, whose `first` takes "
    "one sense, and whose `weighted` divides by the sum of the weights."
)


def _first(senses: list[Sense]) -> float:
    return max(-1.0, min(1.0, math.fsum(sense.score for sense in senses if sense.rank == 1)))


def _weighted(senses: list[Sense]) -> float:
    return math.fsum(sense.score / sense.rank for sense in senses) / len(senses)


_SCORINGS: dict[str, Callable[[list[Sense]], float]] = SCORINGS | {"first": _first, "weighted": _weighted}


def thesis_lexicon(scoring: str) -> Lexicon:
    scores = ((word, _SCORINGS[scoring](senses)) for word, senses in shipped_senses().items())
    return Lexicon((Entry(word, score) for word, score in scores if abs(score) >= ZERO), get_language("en"))


def run_sentiwordnet(setup: Setup) -> Findings:
    """English lexicons from SentiWordNet (section 7.2).

    The thesis describes its scorings only in words. These formulas give the scores and counts that it prints.
    """
    domains = setup.data.available(PRODUCTS)
    lexicons = {scoring: thesis_lexicon(scoring) for scoring in _SCORINGS}
    sizes = TableBuilder("sentiwordnet-sizes", "Figure 7.1: words from SentiWordNet", _SCORING, "count")
    method = "The sum of the scores of a review's words as they stand; a tie is positive. The default is `classify`."
    accuracies = TableBuilder("sentiwordnet", "Table 7.1: accuracy on English product reviews", method)
    default = [evaluate_classifier(load_rules("en"), reviews.texts, reviews.labels).accuracy for reviews in domains]
    for scoring, lexicon in lexicons.items():
        compiled = compile_lexicon(scoring)
        count(sizes, scoring, lexicon)
        count(sizes, scoring, compiled, "default")
        sizes.add(f"{scoring}, all", len(lexicon), default=len(compiled))
        rules = Rules(lexicon, rules="none")
        for reviews, by_default in zip(domains, default, strict=True):
            found = evaluate_classifier(rules, reviews.bodies, reviews.labels)
            accuracies.add(f"{scoring}, {reviews.domain}", found.accuracy, default=by_default)
    return [sizes, accuracies, densities("Figure 7.2: scores from SentiWordNet", lexicons)]


_FREQUENT = 1000
_TERMS_PER_ROW = 5
"""A run on a limited number of rows translates only so many terms for each."""


def run_lexicons(setup: Setup) -> Findings:
    """The projection of SentiWordNet into Turkish (sections 7.2.1 to 7.3.1)."""
    data, turkish = setup.data, get_language("tr")
    dictionary = read_dictionary(str(path := data.path("en-tr-dictionary")), get_language("en"), turkish)
    data.record("en-tr-dictionary", len(dictionary.pairs), [path])
    english, built = _source(setup), build_lexicon(turkish, [dictionary])
    lexicons = {
        "DICT": translate_lexicon(english, turkish, [dictionary]),
        "MT": translate_lexicon(english, turkish, machine=_machine(setup)),
        "CONTEXT": translate_lexicon(english, turkish, machine=_machine(setup, CONTEXTS)),
    }
    default = "The default is `lexicon build` with the same dictionary."
    method = f"The weighted lexicon, translated. {default} {setup.substitution}"
    sizes = TableBuilder("lexicon-sizes", "Figures 7.3, 7.5 and 7.6: Turkish terms", method, "count")
    for name, lexicon in lexicons.items():
        count(sizes, name, lexicon)
    count(sizes, "DICT", built, "default")
    for context in CONTEXTS:
        new = (entry for entry in lexicons["CONTEXT"].entries if f"{setup.engine} {context}" in entry.source)
        count(sizes, f"new by {context}", Lexicon(new, turkish))
    findings: Findings = [sizes]
    with data.optional():
        words = read_words(path := data.path("tr-frequency"), turkish)[:_FREQUENT]
        data.record("tr-frequency", len(words), [path])
        method = (
            f"The share of the {_FREQUENT:,} most frequent word forms in film subtitles that are entries as they "
            f"stand, and that are forms of an entry. The thesis's list is of stems. {default} {setup.substitution}"
        )
        findings.append(covered := TableBuilder("coverage", "Table 7.2: coverage of frequent words", method))
        for name, lexicon in lexicons.items():
            _cover(covered, name, lexicon, words)
        _cover(covered, "DICT", built, words, "default")
    with data.optional():
        findings += polarity_tables(setup, lexicons)
    return [*findings, densities("Figure 7.7: scores of the Turkish lexicons", lexicons)]


def estimate_lexicons(setup: Setup) -> Estimate:
    return _machine(setup, CONTEXTS).estimate(_source(setup), get_language("tr"))


def _source(setup: Setup) -> Lexicon:
    lexicon, rows = thesis_lexicon("weighted"), setup.data.most_rows
    if not rows:
        return lexicon
    return Lexicon(map(lexicon.__getitem__, most_useful_first(lexicon)[: _TERMS_PER_ROW * rows]), lexicon.language)


def _machine(setup: Setup, contexts: Iterable[str] = ()) -> Machine:
    return Machine({setup.engine: setup.translator("en", "tr")}, tuple(contexts))


def _cover(table: TableBuilder, name: str, lexicon: Lexicon, words: list[str], column: Column = "thesis") -> None:
    found = coverage(lexicon, words)
    table.add(f"{name}, coverage", found.exact, column=column)
    table.add(f"{name}, with forms", found.with_forms, column=column)


_TABLES = {"books": "7.4", "dvd": "7.5", "electronics": "7.6", "kitchen": "7.7"}
_CLASSIFIERS = {"NB": ("nb", 0.85), "ME": ("maxent", 0.5)}
"""Each with the margin below which the lexicon answers."""
_METHOD = (
    "A lexicon sums the scores of a review's words as they stand. NB and ME are cross-validated in five folds on "
    "unigrams; with +DICT the lexicon answers where the margin is below 0.85 or 0.5. The default is `classify` beside "
    "the lexicons, for which these reviews are a development set, and `train` beside the others."
)


def polarity_tables(setup: Setup, lexicons: Mapping[str, Lexicon]) -> Findings:
    sums = {name: Rules(lexicon, rules="none") for name, lexicon in lexicons.items()}
    tables: Findings = []
    for reviews in dict.fromkeys(map(setup.data.turkish, _TABLES)):
        key, method = f"polarity-{reviews.domain}", f"{_METHOD} {setup.substitution}"
        if reviews.domain in _TABLES:
            table = TableBuilder(key, f"Table {_TABLES[reviews.domain]}: Turkish reviews of {reviews.domain}", method)
        else:
            method += f" {MERGED} The published figure is the mean of the four tables."
            compared = [f"polarity-{domain}" for domain in _TABLES]
            table = TableBuilder(key, "Tables 7.4 to 7.7: Turkish product reviews", method, compared=compared)
        _measure(table, reviews, sums, setup.seeds)
        tables.append(table)
    return tables


def with_fallback(verdicts: Sequence[Verdict], fallback: Sequence[Verdict], margin: float) -> list[Verdict]:
    return [own if abs(own.score or 0) >= margin else other for own, other in zip(verdicts, fallback, strict=True)]


def _measure(table: TableBuilder, reviews: Reviews, sums: Mapping[str, Rules], seeds: range) -> None:
    def add(name: str, verdicts: Sequence[Verdict], seed: int = 0, column: Column = "thesis") -> None:
        found = evaluate(reviews.labels, verdicts)
        table.add(f"{name}, accuracy", found.accuracy, seed, column)
        for label in (POSITIVE, NEGATIVE):
            table.add(f"{name}, {label} precision", found.classes[label].precision, seed, column)
            table.add(f"{name}, {label} recall", found.classes[label].recall, seed, column)

    summed = {name: list(rules.judge(reviews.bodies, binary=True)) for name, rules in sums.items()}
    by_rules = load_rules("tr").judge(reviews.texts, binary=True)
    for name in summed:
        add(name, summed[name])
        add(name, by_rules, column="default")
    thesis, default = Trainer(UNIGRAMS, reviews), Trainer(DEFAULT, reviews)
    for seed in seeds:
        by_default = default.held_out(reviews, seed)
        for name, (classifier, margin) in _CLASSIFIERS.items():
            alone = thesis.held_out(reviews, seed, classifier=classifier)
            for row, verdicts in ((name, alone), (f"{name}+DICT", with_fallback(alone, summed["DICT"], margin))):
                add(row, verdicts, seed)
                add(row, by_default, seed, "default")


def count(table: TableBuilder, name: str, lexicon: Lexicon, column: Column = "thesis") -> None:
    found = size(lexicon)
    table.add(f"{name}, positive", found.positive, column=column)
    table.add(f"{name}, negative", found.negative, column=column)


def densities(title: str, lexicons: Mapping[str, Lexicon]) -> PlotBuilder:
    curves = PlotBuilder("density", title, "score", "% of terms")
    for name, lexicon in lexicons.items():
        for score, terms in rounded_scores(Counter(entry.score for entry in lexicon.entries)).items():
            curves.add(name, score, terms / len(lexicon))
    return curves
