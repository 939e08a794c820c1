"""Learning from translated corpora: projection (chapter 5), expansion (6.1) and co-training (6.2)."""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from xlsenti.corpus import Documents
from xlsenti.errors import InputError
from xlsenti.evaluation.validation import Examiner
from xlsenti.experiments.data import FEWEST_ROWS, PRODUCTS, DataFolder, Reviews
from xlsenti.experiments.results import Column, Findings, PlotBuilder, TableBuilder
from xlsenti.experiments.setup import DEFAULT, Setup, Trainer
from xlsenti.learning.cotraining import CoTraining
from xlsenti.learning.supervised import Training
from xlsenti.learning.wan import Round
from xlsenti.rules.classifier import load_rules
from xlsenti.translation import Estimate

BIGRAMS = Training("nb", min_count=1, cost=1, balanced=False, calibrated=False)
"""The presence of every word and pair of words. The thesis names no settings, so these are its libraries' defaults."""
UNIGRAMS = replace(BIGRAMS, ngrams=1)
NGRAMS = {"unigrams": UNIGRAMS, "with bigrams": BIGRAMS}
MERGED = "Substitution: the four Turkish product domains come merged, as `tr_products`."


_FEWEST_USES = 5
_PROJECTION_CLASSIFIERS = {"NB": "nb", "SVM": "svm"}
_PROJECTION_METHOD = (
    "Five-fold cross-validation within each language, on the presence of features that five training rows have. "
    "A linear SVM with C = 1 stands for SMO. The default is `train`, which has no choice of features or classifier."
)


def run_projection(setup: Setup) -> Findings:
    """Corpus projection (chapter 5)."""
    english = setup.data.reviews("en_movies")
    movies = {"English": english, "Turkish": setup.translated(english)}
    method = f"Features that at least five rows have. {setup.substitution}"
    sizes = TableBuilder("projection-features", "Table 5.1: features of the movie sentences", method, "count")
    for language, reviews in movies.items():
        words, both = (
            Trainer(replace(t, min_count=_FEWEST_USES), reviews).count_features(reviews) for t in NGRAMS.values()
        )
        sizes.add(f"{language}, unigrams", words)
        sizes.add(f"{language}, bigrams", both - words)
    title = "Table 5.2: accuracy on movie sentences and on their translations"
    findings: Findings = [
        sizes,
        _compare(TableBuilder("projection", title, f"{_PROJECTION_METHOD} {setup.substitution}"), movies, setup),
    ]
    with setup.data.optional():
        original, real = _parallel(setup.data)
        corpora = {"English": original, "real Turkish": real, "engine's Turkish": setup.translated(original)}
        method = (
            "Substitution: M-ABSA's review sentences and its real Turkish translations of them stand in for the movie "
            "sentences and Google Translate, so only the drop from English compares: the thesis's is 2 to 3 points. "
            "The method is that of Table 5.2."
        )
        findings.append(
            _compare(TableBuilder("projection-parallel", "Table 5.2 on real translations", method), corpora, setup)
        )
    return findings


def estimate_projection(setup: Setup) -> Estimate:
    total = setup.estimate(setup.data.reviews("en_movies"))
    with setup.data.optional():
        total += setup.estimate(_parallel(setup.data)[0])
    return total


def _compare(table: TableBuilder, corpora: dict[str, Reviews], setup: Setup) -> TableBuilder:
    for language, reviews in corpora.items():
        trainer = Trainer(DEFAULT, reviews, fewest=2)
        default = {seed: trainer.cross_validate(reviews, seed).accuracy for seed in setup.seeds}
        for features, training in NGRAMS.items():
            trainer = Trainer(replace(training, min_count=_FEWEST_USES), reviews, fewest=_FEWEST_USES)
            for name, classifier in _PROJECTION_CLASSIFIERS.items():
                row = f"{language}, {features}, {name}"
                for seed in setup.seeds:
                    found = trainer.cross_validate(reviews, seed, classifier=classifier)
                    table.add(row, found.accuracy, seed, default=default[seed])
    return table


def _parallel(data: DataFolder) -> tuple[Reviews, Reviews]:
    """The rows that both halves have, with the English rows' labels."""
    english, turkish = data.whole("parallel_en"), data.whole("parallel_tr")
    place = {name: row for row, name in enumerate(turkish.ids)}
    english = english.take(row for row, name in enumerate(english.ids) if name in place)
    if len(english) < FEWEST_ROWS:
        raise InputError("parallel_en and parallel_tr share too few rows; give each pair of rows the same `id`")
    english = english.split(data.most_rows or len(english), 0)[0]
    turkish = turkish.take(place[name] for name in english.ids)
    return replace(english, name="en_parallel"), replace(turkish, labels=english.labels)


_ENGLISH = ("en_movies", *PRODUCTS)
_TABLES = {"nb": "6.1: Naive Bayes", "svm": "6.2: linear SVM", "maxent": "6.3: maximum entropy"}
_FOREIGN = "TR MT"
_EXPANSION_METHOD = (
    "`initial` is the accuracy on held-out English rows; the others are the points gained by adding English rows "
    "(control), the same rows translated there and back (MT), or Turkish rows translated (TR MT). Movies go from 2,000 "
    "rows to 9,000 and are tested on 1,662; products go from 800 to 1,600 and are tested on 400; other sizes keep "
    "these shares. Features are the presence of words and pairs. The default is `train`, with `--expand` for TR MT."
)
_SMALLER = (
    "The same rows in all, but starting from as many as one step adds: 1,000 for movies and 200 for products. The "
    "thesis's text does not describe this, but its initial accuracies are those of these sizes."
)


class _ExpansionSizes(NamedTuple):
    """The shares of a corpus to start from and to test on, and the steps in which the rest is added."""

    initial: float
    test: float
    steps: int

    def smaller(self) -> "_ExpansionSizes":
        return self._replace(initial=(1 - self.initial - self.test) / self.steps)


_MOVIES, _PRODUCTS = _ExpansionSizes(1000 / 5331, 831 / 5331, 7), _ExpansionSizes(0.4, 0.2, 4)
"""The thesis's sizes. Its movie corpus has 5,331 sentences of each class."""


class _ExpansionRows(NamedTuple):
    initial: Reviews
    test: Reviews
    added: dict[str, Reviews]


def run_expansion(setup: Setup) -> Findings:
    """Training-set expansion (section 6.1)."""
    data = setup.data
    pairs = [(english, data.turkish(english.domain)) for english in data.available(_ENGLISH)]
    in_english = {turkish: setup.translated(turkish) for turkish in dict.fromkeys(turkish for _, turkish in pairs)}
    method = " ".join([_EXPANSION_METHOD, setup.substitution, MERGED * ("tr_products" in data.inputs)]).strip()
    tables = {name: TableBuilder(f"expansion-{name}", f"Table {title}", method) for name, title in _TABLES.items()}
    smaller = {
        name: TableBuilder(
            f"expansion-{name}-smaller", f"Table {title}, from fewer rows", _SMALLER, compared=[f"expansion-{name}"]
        )
        for name, title in _TABLES.items()
    }
    curves: Findings = []
    for english, turkish in pairs:
        corpora = english, setup.translated(setup.translated(english)), in_english[turkish]
        plan = _MOVIES if english.domain == "movies" else _PRODUCTS
        draws = {seed: _draw_rows(*corpora, plan, seed) for seed in setup.seeds}
        thesis, default = Trainer(BIGRAMS, *corpora), Trainer(DEFAULT, *corpora, fewest=2)
        for seed, draw in draws.items():
            by_default = _gains(default, draw, "auto")
            for classifier, table in tables.items():
                for name, figure in _gains(thesis, draw, classifier).items():
                    table.add(f"{english.domain}, {name}", figure, seed, default=by_default[name])
                for name, figure in _gains(thesis, _draw_rows(*corpora, plan.smaller(), seed), classifier).items():
                    smaller[classifier].add(f"{english.domain}, {name}", figure, seed)
        if english.domain == "movies":
            curves = _steps(corpora, list(draws.values()))
    return [*tables.values(), *smaller.values(), *curves]


def estimate_expansion(setup: Setup) -> Estimate:
    english = setup.data.available(_ENGLISH)
    turkish = dict.fromkeys(setup.data.turkish(reviews.domain) for reviews in english)
    return sum(
        [*(setup.estimate(one, and_back=True) for one in english), *map(setup.estimate, turkish)],
        Estimate(),
    )


def _draw_rows(
    english: Reviews, returned: Reviews, foreign: Reviews, plan: _ExpansionSizes, seed: int
) -> _ExpansionRows:
    order = english.order(seed)
    start, end = round(plan.initial * len(order)), round((1 - plan.test) * len(order))
    more = order[start:end]
    added = {"control": english.take(more), "MT": returned.take(more), _FOREIGN: foreign.split(len(more), seed)[0]}
    return _ExpansionRows(english.take(order[:start]), english.take(order[end:]), added)


def _gains(trainer: Trainer, draw: _ExpansionRows, classifier: str) -> dict[str, float]:
    def accuracy(reviews: Reviews, expansion: Reviews | None = None) -> float:
        return trainer.test(trainer.fit(reviews, expansion, classifier=classifier), draw.test).accuracy

    figures = {"initial": accuracy(draw.initial)}
    for name, added in draw.added.items():
        is_weighed = name == _FOREIGN and classifier == "auto"
        expanded = accuracy(draw.initial, added) if is_weighed else accuracy(draw.initial + added)
        figures[name] = expanded - figures["initial"]
    return figures


def _steps(corpora: tuple[Reviews, ...], draws: list[_ExpansionRows]) -> Findings:
    sizes = PlotBuilder("features", "Figure 6.2: features of the movie sentences", "training rows", "thousands", 0.001)
    accuracies = PlotBuilder("accuracy", "Figure 6.3: Naive Bayes on movie sentences", "training rows", "accuracy, %")
    for features, training in NGRAMS.items():
        trainer = Trainer(training, *corpora)
        for draw in draws:
            for name, added in draw.added.items():
                for step in range(_MOVIES.steps + 1):
                    rows = draw.initial + added.take(range(step * len(added) // _MOVIES.steps))
                    sizes.add(f"{name}, {features}", len(rows), trainer.count_features(rows))
                    accuracies.add(f"{name}, {features}", len(rows), trainer.train_and_test(rows, draw.test).accuracy)
    return [sizes, accuracies]


_CORPORA = {"English": "en_movies", "Turkish": "tr_movies"}
_COTRAINING_CLASSIFIERS = ("English classifier", "Turkish classifier", "combined")
_EVERY = 4
"""The rounds between two tests."""
_COTRAINING_METHOD = (
    "Four fifths of the English movie sentences are labelled, four fifths of the Turkish movie reviews are unlabelled, "
    "and the last fifth of each is the test, by balanced accuracy. The thesis gives no values for k, p and n; these "
    "are 40 rounds with 1/150 of the unlabelled rows for each class. The default is `cotrain`. The thesis has a plot "
    "and no numbers: every classifier improves on the Turkish test, and none on the English."
)


def run_cotraining(setup: Setup) -> Findings:
    """Co-training, tested in both languages (section 6.2)."""
    english, turkish = map(setup.data.reviews, _CORPORA.values())
    views = (english, setup.translated(english)), (setup.translated(turkish), turkish)
    table = TableBuilder(
        "cotraining", "Figure 6.5: before and after co-training", f"{_COTRAINING_METHOD} {setup.substitution}"
    )
    curves = {
        name: PlotBuilder(name.lower(), f"Figure 6.5: tested on {name} reviews", "round", "balanced accuracy, %")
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
                by_classifier = zip(*(examiner.examine(state) for state in tested), strict=True)
                for name, accuracies in zip(_COTRAINING_CLASSIFIERS, by_classifier, strict=True):
                    table.add(f"{test} test, {name}, before", accuracies[0], seed, column)
                    table.add(f"{test} test, {name}, after", accuracies[-1], seed, column)
                    if column == "thesis":
                        for state, accuracy in zip(tested, accuracies, strict=True):
                            curves[test].add(name, state.number, accuracy)
    return [table, *curves.values()]


def estimate_cotraining(setup: Setup) -> Estimate:
    return sum((setup.estimate(setup.data.reviews(name)) for name in _CORPORA.values()), Estimate())


def _split(english: Reviews, turkish: Reviews, seed: int) -> list[Documents]:
    """The rows to learn from and those to test on, in both languages."""
    halves = zip(*(view.split(len(view) * 4 // 5, seed) for view in (english, turkish)), strict=True)
    return [Documents(source.texts, source.labels, translations=target.texts) for source, target in halves]
