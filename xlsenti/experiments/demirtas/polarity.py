"""The Turkish lexicons beside trained classifiers, and as their fallback (section 7.3.3)."""

from collections.abc import Mapping, Sequence

from xlsenti.evaluation.scoring import evaluate
from xlsenti.experiments.demirtas.training import MERGED, UNIGRAMS
from xlsenti.experiments.learners import DEFAULT, Learner
from xlsenti.experiments.reviews import Reviews
from xlsenti.experiments.setup import Setup
from xlsenti.experiments.sheets import Column, Findings, Sheet
from xlsenti.lexicon import Lexicon
from xlsenti.rules.classifier import Rules, load_rules
from xlsenti.verdicts import NEGATIVE, POSITIVE, Verdict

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
    sheets: Findings = []
    for reviews in dict.fromkeys(map(setup.data.turkish, _TABLES)):
        key, method = f"polarity-{reviews.domain}", f"{_METHOD} {setup.substitution}"
        if reviews.domain in _TABLES:
            sheet = Sheet(key, f"Table {_TABLES[reviews.domain]}: Turkish reviews of {reviews.domain}", method)
        else:
            method += f" {MERGED} The published figure is the mean of the four tables."
            compared = [f"polarity-{domain}" for domain in _TABLES]
            sheet = Sheet(key, "Tables 7.4 to 7.7: Turkish product reviews", method, compared=compared)
        _measure(sheet, reviews, sums, setup.seeds)
        sheets.append(sheet)
    return sheets


def with_fallback(verdicts: Sequence[Verdict], fallback: Sequence[Verdict], margin: float) -> list[Verdict]:
    return [own if abs(own.score or 0) >= margin else other for own, other in zip(verdicts, fallback, strict=True)]


def _measure(sheet: Sheet, reviews: Reviews, sums: Mapping[str, Rules], seeds: range) -> None:
    def add(name: str, verdicts: Sequence[Verdict], seed: int = 0, column: Column = "thesis") -> None:
        found = evaluate(reviews.labels, verdicts)
        sheet.add(f"{name}, accuracy", found.accuracy, seed, column)
        for label in (POSITIVE, NEGATIVE):
            sheet.add(f"{name}, {label} precision", found.classes[label].precision, seed, column)
            sheet.add(f"{name}, {label} recall", found.classes[label].recall, seed, column)

    summed = {name: list(rules.judge(reviews.bodies, binary=True)) for name, rules in sums.items()}
    by_rules = load_rules("tr").judge(reviews.texts, binary=True)
    for name, verdicts in summed.items():
        add(name, verdicts)
        add(name, by_rules, column="default")
    thesis, default = Learner(UNIGRAMS, reviews), Learner(DEFAULT, reviews)
    for seed in seeds:
        by_default = default.held_out(reviews, seed)
        for name, (classifier, margin) in _CLASSIFIERS.items():
            alone = thesis.held_out(reviews, seed, classifier=classifier)
            for row, verdicts in ((name, alone), (f"{name}+DICT", with_fallback(alone, summed["DICT"], margin))):
                add(row, verdicts, seed)
                add(row, by_default, seed, "default")
