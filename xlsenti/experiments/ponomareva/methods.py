"""The thesis's methods: its splits of the labels, supervised classifiers, lexicon and propagation graphs."""

import math
import warnings
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from enum import StrEnum
from functools import cache, cached_property
from itertools import permutations
from statistics import fmean
from typing import Any, NamedTuple, Self, TypeAlias

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array
from sklearn.exceptions import ConvergenceWarning
from sklearn.multiclass import OneVsOneClassifier
from sklearn.preprocessing import normalize
from sklearn.svm import LinearSVC

from xlsenti.evaluation.scoring import Evaluation, evaluate
from xlsenti.experiments.data import DataFolder, Reviews
from xlsenti.experiments.formats import SO_CAL_STRONGEST, read_so_cal, so_cal_files
from xlsenti.experiments.results import Column, read_toml
from xlsenti.graph.labelling import Labelling
from xlsenti.graph.methods import GraphMethod, Known, Parameters, Settings, infer
from xlsenti.graph.similarity import HYBRID, represent
from xlsenti.learning.baselines import Baseline
from xlsenti.learning.supervised import Training
from xlsenti.learning.task import answer
from xlsenti.lexicon import Entry, Lexicon
from xlsenti.models import POLAR, class_values
from xlsenti.models.classes import classes_of
from xlsenti.numeric import metrics
from xlsenti.numeric.arrays import Floats, Rows, proportions
from xlsenti.numeric.neighbours import Points, nearest
from xlsenti.numeric.propagation import Balance, Graph, decide
from xlsenti.rules.classifier import Rules, load_rules
from xlsenti.text import Language, get_language
from xlsenti.text.features import NEGATED, FeatureSettings, Form, NgramReader, word_lists
from xlsenti.text.grammar import whole_settings

RANDOM_SPLITS = "The labelled rows are drawn at random, and all the others are scored."
_FOLDS = 5
Classes: TypeAlias = NDArray[np.intp]
Classifier: TypeAlias = Callable[[csr_array, Classes, csr_array], Classes]
"""Takes training features, their classes and test features, and returns the predicted classes."""

_FEWEST_USES = 5
SVM = (
    "The SVM is linear, with C = 1 and rows of length 1, on the presence of stems and pairs that are used five times, "
    "with negation tags and without stop words or punctuation."
)
LEXICON = "The lexicon is SO-CAL (or else the shipped one) with the thesis's 65 markers, and negation is the only rule."
_FEATURES_WEIGHT = 20
CONTROL = (
    f"In the control, the features' cosine counts {_FEATURES_WEIGHT} times in equation 4.2, LPγ weighs its edges "
    "before it normalises them, and HIER+LB bids only within each polarity."
)
COLUMNS: tuple[Column, ...] = ("thesis", "control")
_METHODS: dict[str, GraphMethod] = {"LP": "lp", "LPγ": "lp-gamma", "LPαβ": "lp-alpha-beta", "RANK": "rank"}


class Scores(NamedTuple):
    """An `Evaluation`'s main figures, without the intervals that would take most of a grid's time."""

    accuracy: float
    macro_f1: float
    mean_f: float


class Task(StrEnum):
    """What is predicted: the polarity, or the ratings 1, 2, 4 and 5."""

    TWO = "two classes"
    FOUR = "four classes"

    @property
    def key(self) -> str:
        """The name used in the keys of tables and files."""
        return self.replace(" ", "-")

    @property
    def measure(self) -> str:
        """The name of the figure by which the thesis judges it."""
        return "accuracy" if self is Task.TWO else "mean F"

    def figure(self, found: Scores | Evaluation) -> float:
        return found.accuracy if self is Task.TWO else found.mean_f


@dataclass(frozen=True)
class Split:
    """A corpus split into the `labelled` rows, which a method may learn from, and the rest, on which it is scored."""

    reviews: Reviews
    labelled: Sequence[int]
    across_domains: bool = False

    @classmethod
    def of(cls, reviews: Reviews, labels: int, seed: int) -> Self:
        """Label up to half the rows, with at least one of each class. As in the thesis, it is not stratified."""
        order = np.random.default_rng([seed, len(reviews)]).permutation(len(reviews))
        firsts = order[np.unique(np.array(reviews.labels)[order], return_index=True)[1]]
        return cls(reviews, list(dict.fromkeys([*firsts.tolist(), *order.tolist()]))[: min(labels, len(reviews) // 2)])

    @classmethod
    def folds(cls, reviews: Reviews, seed: int) -> list[Self]:
        """Make the five splits of a stratified cross-validation."""
        order = np.array(reviews.order(seed))
        parts = np.array_split(order, _FOLDS)
        return [cls(reviews, np.setdiff1d(order, part).tolist()) for part in parts]

    @cached_property
    def classes(self) -> tuple[str, ...]:
        return classes_of(self.reviews.labels)

    @cached_property
    def truth(self) -> NDArray[np.intp]:
        """The number of every row's class."""
        return np.array([self.classes.index(label) for label in self.reviews.labels], np.intp)

    @cached_property
    def unlabelled(self) -> Rows:
        return np.setdiff1d(np.arange(len(self.reviews)), self.labelled)

    @property
    def shown(self) -> Reviews:
        return self.reviews.take(self.labelled)

    @property
    def hidden(self) -> Reviews:
        return self.reviews.take(self.unlabelled.tolist())

    def scores(self, chosen: NDArray[np.intp]) -> Scores:
        """Score the predicted class numbers of the unlabelled rows."""
        table = metrics.confusion_table(self.truth[self.unlabelled], chosen, len(self.classes))
        return Scores(*(float(measure(table)) for measure in (metrics.accuracy, metrics.macro_f1, metrics.mean_f)))

    def by_default(self, rules: Rules | None = None) -> Evaluation:
        """Score the default `propagate`, with the labelled rows as `--source` if they are from another domain."""
        nodes = self.reviews.with_labels_of(self.labelled)
        source = nodes.take(sorted(self.labelled)) if self.across_domains else None
        target = nodes.take(self.unlabelled) if self.across_domains else nodes
        is_polar = set(self.classes) <= set(POLAR)
        verdicts = Labelling(rules or load_rules("en"), target, source, Settings(binary=is_polar)).verdicts()
        return evaluate(self.hidden.labels, (v for v, shown in zip(verdicts, target.labels, strict=True) if not shown))


def tasks(reviews: Reviews) -> dict[Task, Reviews]:
    """Return the corpus labelled by polarity and, if it has ratings, by stars."""
    return {Task.TWO: reviews} | ({Task.FOUR: reviews.by_stars()} if reviews.is_rated else {})


def svm(known: csr_array, classes: Classes, unseen: csr_array) -> Classes:
    """Fit and predict with a linear SVM as LIBSVM does: hinge loss, one against one.

    The thesis gives neither C nor the scaling. Rows of length 1 give its Table 3.4 and its curves for selection.
    """
    classifier = OneVsOneClassifier(LinearSVC(loss="hinge", random_state=0))
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", ConvergenceWarning)
        return np.asarray(classifier.fit(normalize(known), classes).predict(normalize(unseen)))


def voted_perceptron(known: csr_array, classes: Classes, unseen: csr_array) -> Classes:
    """Fit and predict with Freund and Schapire's binary voted perceptron.

    It has Weka's defaults: one pass in a random order, and a bias.
    Each perceptron of the pass has a vote for each row that it got right.
    """
    weights, bias = np.zeros(known.shape[1]), 0
    margins, votes = np.zeros(unseen.shape[0]), np.zeros(unseen.shape[0])
    by_feature = unseen.T.tocsr()
    for row in np.random.default_rng(0).permutation(len(classes)):
        part = slice(*known.indptr[row : row + 2])
        columns, values, sign = known.indices[part], known.data[part], 2 * classes[row] - 1
        if (weights[columns] @ values + bias > 0) == (sign > 0):
            votes += np.where(margins > 0, 1, -1)
        else:
            weights[columns] += sign * values
            bias += sign
            margins += sign * (values @ by_feature[columns] + 1)
    return (votes > 0).astype(np.intp)


class NgramCounts:
    """The words and pairs in the bodies of some corpora, which are read once for all the classifiers."""

    def __init__(self, *corpora: Reviews, form: Form = "stem", pairs: bool = True) -> None:
        english = get_language("en")
        texts = list(dict.fromkeys(body for reviews in corpora for body in reviews.bodies))
        ngrams = NgramReader(english, FeatureSettings(form, pairs, True, *word_lists(english))).read(texts)
        is_word = np.array([word.removeprefix(NEGATED)[:1].isalnum() for word in ngrams.words])
        counts = ngrams.counts()
        self._counts = counts[:, np.append(is_word, is_word[ngrams.pairs].all(axis=1)) & _is_common(counts)]
        self._rows = {text: row for row, text in enumerate(texts)}

    def predict(self, split: Split, classifier: Classifier = svm, **changes: Any) -> Classes:
        """Predict the unlabelled rows. `changes` set the weighting and selection, which see only labelled rows."""
        training, labelled = Training("svm", **changes), list(split.labelled)
        counts = self._counts[[self._rows[body] for body in split.reviews.bodies]]
        # A feature must be common in the whole corpus, or across domains in the source.
        counts = counts[:, _is_common(counts[labelled] if split.across_domains else counts)]
        present, targets = (counts > 0).astype(float), np.eye(len(split.classes))[split.truth[labelled]]
        scales = Baseline(training).scales(present[labelled].T @ targets, targets.sum(axis=0))
        values = counts if "frequency" in training.weighting or "tf" in training.weighting else present
        values = csr_array(values * scales)[:, np.flatnonzero(scales)]
        if not values.shape[1]:
            return np.full(len(split.unlabelled), targets.sum(axis=0).argmax())
        return classifier(values[labelled], split.truth[labelled], values[split.unlabelled])

    def train_and_test(self, split: Split, classifier: Classifier = svm, **changes: Any) -> Scores:
        return split.scores(self.predict(split, classifier, **changes))

    def cross_validate(self, reviews: Reviews, seed: int, classifier: Classifier = svm) -> Scores:
        """Average the scores over five folds."""
        found = [self.train_and_test(fold, classifier) for fold in Split.folds(reviews, seed)]
        return Scores(*map(fmean, zip(*found, strict=True)))


def transfers(
    terms: NgramCounts, domains: Sequence[Reviews], classifier: Classifier = svm
) -> dict[tuple[Reviews, Reviews], float]:
    """Measure the accuracy from each source to each other domain, on the rows that the source does not have."""
    accuracies = {}
    for source, target in permutations(domains, 2):
        split = Split(source + target.without(source), range(len(source)), across_domains=True)
        accuracies[source, target] = terms.train_and_test(split, classifier).accuracy
    return accuracies


def _is_common(counts: csr_array) -> NDArray[np.bool_]:
    return np.asarray(counts.sum(axis=0) >= _FEWEST_USES)


def thesis_rules(data: DataFolder) -> Rules:
    """Load SO-CAL, where a negator reverses the four words after it, as far as punctuation or a conjunction."""
    english, lexicon = get_language("en"), load_rules("en").lexicon
    with data.optional():
        lexicon = read_so_cal(path := data.path("so-cal"))
        data.record("so-cal", len(lexicon), so_cal_files(path))
    negation = {"words": list(word_lists(english).negators), "after": 4, "positive": -1.0, "negative": -1.0}
    settings = whole_settings(english.grammar) | {"rules": {"negation": negation}, "complaint_weight": 1.0}
    return Rules(Lexicon(lexicon.entries, Language("en", settings)))


def with_markers(rules: Rules) -> Rules:
    """Add the 65 markers of the thesis's Appendix A to the lexicon."""
    listed = read_toml("published")["marker-valences"]["words"]
    markers = [Entry(term, int(valence) / SO_CAL_STRONGEST) for valence, terms in listed.items() for term in terms]
    new = (marker for marker in markers if marker.term not in rules.lexicon)
    return Rules(Lexicon([*rules.lexicon.entries, *new], rules.language))


@cache
def configuration(name: str) -> Settings:
    """Return the settings for a name such as `LPγ+HIER+LB`."""
    method, *steps = name.split("+")
    balance: Balance = "lb" if "LB" in steps else "cmn" if "CMN" in steps else "none"
    return Settings(_METHODS[method], balance=balance, combination="hier" if "HIER" in steps else "max")


def series(name: str, column: Column) -> str:
    """A configuration's name in a plot."""
    return f"{name}, control" if column == "control" else name


def review_points(reviews: Reviews, rules: Rules, components: Sequence[str] = HYBRID) -> Points:
    """Represent the reviews for the similarity. This reads no label, so it serves every split."""
    return represent(rules, reviews.bodies, reviews.titles, components)


class Graphs:
    """The nearest-neighbour graphs of one split. LPαβ needs `terms`, for the SVM's predictions."""

    def __init__(
        self, points: Points, split: Split, column: Column = "thesis", terms: NgramCounts | None = None
    ) -> None:
        self._split, self._is_control = split, column == "control"
        if self._is_control:
            points = replace(points, features=points.features * math.sqrt(_FEATURES_WEIGHT))
        rows, one_hot = np.array(split.labelled), np.eye(len(split.classes))
        labels, labelled, unlabelled = one_hot[split.truth[rows]], points[rows], points[split.unlabelled]
        self._known = Known(labels, labels.mean(axis=0), one_hot[terms.predict(split)] if terms else None)
        self._to_labelled = cache(lambda k: nearest(unlabelled, k, labelled))
        self._to_unlabelled = cache(lambda k: nearest(unlabelled, k))
        self._graph = cache(self._link)

    def propagate(self, name: str) -> Scores:
        """Score the named configuration with the thesis's best parameters."""
        return self.vary([name], self.best(name))[name]

    def best(self, name: str) -> Parameters:
        """Return the parameters of Table 6.2, or of Table 7.1 across domains."""
        is_across = self._split.across_domains
        best = configuration(name).parameters(is_across)
        return best._replace(k_labelled=best.labelled_neighbours(len(self._split.labelled))) if is_across else best

    def vary(self, names: Sequence[str], parameters: Parameters) -> dict[str, Scores]:
        """Score configurations of one method, which share its solution. `k_labelled` has no upper limit here."""
        method, k_l = configuration(names[0]).method, parameters.k_labelled
        graph = self._graph(math.ceil(k_l * len(self._split.labelled) if k_l < 1 else k_l), parameters.k_unlabelled)
        if self._is_control and method == "lp-gamma":
            graph, method = replace(graph, nearest_uu=graph.nearest_uu * parameters.beta), "lp"
        probabilities = infer(graph, method, parameters, self._known)
        return {name: self._split.scores(self._decide(probabilities, configuration(name))) for name in names}

    def _link(self, k_l: int, k_u: int) -> Graph:
        k_l, k_u = min(k_l, len(self._split.labelled)), min(k_u, len(self._split.unlabelled) - 1)
        return Graph(self._to_labelled(k_l), self._to_unlabelled(k_u), k_l, k_u)

    def _decide(self, probabilities: Floats, settings: Settings) -> Classes:
        classes, priors, is_hierarchical = self._split.classes, self._known.priors, settings.combination == "hier"
        if not (self._is_control and is_hierarchical and settings.balancing == "lb"):
            return answer(probabilities, classes, priors, settings.balancing, is_hierarchical).chosen
        chosen, signs = answer(probabilities, classes, priors, "none", True).chosen, np.sign(class_values(classes))
        for sign in np.unique(signs[chosen]):
            rows, own = signs[chosen] == sign, np.flatnonzero(signs == sign)
            chosen[rows] = own[decide(proportions(probabilities[rows][:, own]), priors[own])]
        return chosen
