"""Co-training, tested in both languages (section 6.2)."""

from collections.abc import Iterator

from xlsenti.corpus import Documents
from xlsenti.evaluation.rounds import Examiner
from xlsenti.experiments.reviews import Reviews
from xlsenti.experiments.setup import Setup
from xlsenti.experiments.sheets import Column, Curves, Findings, Sheet
from xlsenti.learning.cotraining import CoTraining
from xlsenti.learning.wan import Round
from xlsenti.rules.classifier import load_rules
from xlsenti.translation import Estimate

_CORPORA = {"English": "en_movies", "Turkish": "tr_movies"}
_CLASSIFIERS = ("English classifier", "Turkish classifier", "combined")
_EVERY = 4
"""The rounds between two tests."""
_METHOD = (
    "Four fifths of the English movie sentences are labelled, four fifths of the Turkish movie reviews are unlabelled, "
    "and the last fifth of each is the test, by balanced accuracy. The thesis gives no values for k, p and n; these "
    "are 40 rounds with 1/150 of the unlabelled rows for each class. The default is `cotrain`. The thesis has a plot "
    "and no numbers: every classifier improves on the Turkish test, and none on the English."
)


def run(setup: Setup) -> Findings:
    english, turkish = map(setup.data.reviews, _CORPORA.values())
    views = (english, setup.translated(english)), (setup.translated(turkish), turkish)
    sheet = Sheet("cotraining", "Figure 6.5: before and after co-training", f"{_METHOD} {setup.substitution}")
    curves = {
        name: Curves(name.lower(), f"Figure 6.5: tested on {name} reviews", "round", "balanced accuracy, %")
        for name in _CORPORA
    }
    source, target = load_rules("en"), load_rules("tr")
    for seed in setup.seeds:
        (labelled, english_test), (unlabelled, turkish_test) = (_split(*pair, seed) for pair in views)
        unlabelled = Documents(unlabelled.translations, translations=unlabelled.texts)
        methods: dict[Column, Iterator[Round]] = {
            "thesis": CoTraining(source, target, method="wan").rounds(labelled, unlabelled),
            "default": CoTraining(source, target, seed=seed).rounds(labelled, unlabelled),
        }
        for column, taken in methods.items():
            rounds = list(taken)
            tested = [*rounds[:-1:_EVERY], rounds[-1]] if column == "thesis" else [rounds[0], rounds[-1]]
            for test, part in zip(_CORPORA, (english_test, turkish_test), strict=True):
                examiner = Examiner(part, in_source=True)
                by_classifier = zip(*(examiner.examine(state.models()) for state in tested), strict=True)
                for name, accuracies in zip(_CLASSIFIERS, by_classifier, strict=True):
                    sheet.add(f"{test} test, {name}, before", accuracies[0], seed, column)
                    sheet.add(f"{test} test, {name}, after", accuracies[-1], seed, column)
                    if column == "thesis":
                        for state, accuracy in zip(tested, accuracies, strict=True):
                            curves[test].add(name, state.number, accuracy)
    return [sheet, *curves.values()]


def estimate(setup: Setup) -> Estimate:
    return sum((setup.estimate(setup.data.reviews(name)) for name in _CORPORA.values()), Estimate())


def _split(english: Reviews, turkish: Reviews, seed: int) -> list[Documents]:
    """The rows to learn from and those to test on, in both languages."""
    halves = zip(*(view.split(len(view) * 4 // 5, seed) for view in (english, turkish)), strict=True)
    return [Documents(source.texts, source.labels, translations=target.texts) for source, target in halves]
