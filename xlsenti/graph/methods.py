"""The settings of propagation, and Ponomareva's graph methods (section 4.6) with their parameter search (6.1)."""

import logging
import math
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Literal, NamedTuple

import numpy as np

from xlsenti.errors import InputError, check_choice
from xlsenti.graph.similarity import COMPONENTS, HYBRID, represent
from xlsenti.learning.supervised import Training
from xlsenti.learning.task import Answers, Task, answer
from xlsenti.models import Fitting, read_features
from xlsenti.models.fitting import fit_logits
from xlsenti.models.folds import assign_folds, duplicate_groups
from xlsenti.numeric import metrics, propagation
from xlsenti.numeric.arrays import Floats, Rows, proportions
from xlsenti.numeric.calibration import softmax
from xlsenti.numeric.neighbours import Points, Search
from xlsenti.numeric.propagation import Balance, Combination
from xlsenti.rules.classifier import Rules

log = logging.getLogger(__name__)

GraphMethod = Literal["auto", "lp", "lp-gamma", "lp-alpha-beta", "rank"]

_MOST_LABELLED_NEIGHBOURS = 200
"""A share of the labels stops here, as more did not help (sections 6.4 and 7.3)."""


class Parameters(NamedTuple):
    """The numeric parameters of a graph method, which `GraphClassifier` describes."""

    beta: float
    k_unlabelled: int
    k_labelled: float
    """A number of neighbours, or below 1 a share of the labelled rows."""
    alpha: float = 200

    def labelled_neighbours(self, labels: int) -> int:
        if self.k_labelled >= 1:
            return int(self.k_labelled)
        return min(math.ceil(self.k_labelled * labels), _MOST_LABELLED_NEIGHBOURS)


# Table 6.2. Each method's values: plain, with label bidding, with the hierarchical rule, and with both.
_WITHIN_DOMAIN = {
    "lp-gamma": ((0.2, 5, 0.1), (5, 50, 0.5), (0.2, 5, 0.3), (0.2, 5, 0.4)),
    "lp-alpha-beta": ((0.2, 5, 0.1), (1, 10, 0.3), (0.2, 5, 0.3), (0.2, 5, 0.3)),
    "rank": ((0.2, 100, 0.5), (1, 100, 0.5), (0.2, 100, 0.5), (1, 100, 0.5)),
}
# Table 7.1, which has no values for LPαβ.
_ACROSS_DOMAINS = {"lp-gamma": (5, 50, 0.5), "rank": (0.2, 50, 0.5)}
_NEIGHBOURS = ("k_labelled", "k_unlabelled")
_PARAMETERS = {
    "lp": _NEIGHBOURS,
    "lp-gamma": (*_NEIGHBOURS, "beta"),
    "lp-alpha-beta": (*_NEIGHBOURS, "beta", "alpha"),
    "rank": (*_NEIGHBOURS, "beta"),
}
_GRAPH_ONLY = ("balance", "combination", "similarity", "search", "tune")


@dataclass(frozen=True)
class Settings:
    """The settings of propagation, which `GraphClassifier` describes. None stands for the thesis's best value."""

    method: GraphMethod = "auto"
    binary: bool = False
    priors: Mapping[str, float] | None = None
    similarity: tuple[str, ...] | None = None
    k_labelled: float | None = None
    k_unlabelled: int | None = None
    alpha: float | None = None
    beta: float | None = None
    balance: Balance | None = None
    combination: Combination | None = None
    search: Search | None = None
    tune: bool = False
    seed: int = 0

    def __post_init__(self) -> None:
        check_choice("method", self.method, GraphMethod)
        for name, kind in (("balance", Balance), ("combination", Combination), ("search", Search)):
            if value := getattr(self, name):
                check_choice(name, value, kind)
        for name in Parameters._fields:
            if (value := getattr(self, name)) is not None and not 0 < value < math.inf:
                raise InputError(f"{name} must be a number above 0, not {value!r}")
        if self.similarity is not None and not (self.similarity and set(self.similarity) <= set(COMPONENTS)):
            raise InputError(f"similarity must be some of {', '.join(COMPONENTS)}, not {self.similarity!r}")
        used = () if self.method == "auto" else (*_PARAMETERS[self.method], *_GRAPH_ONLY)
        if given := [name for name in (*Parameters._fields, *_GRAPH_ONLY) if getattr(self, name) and name not in used]:
            raise InputError(f"the method {self.method} has no use for {given[0]}; leave it out, or choose another")
        if self.priors and self.balance == "none" and self.method != "rank":
            raise InputError("the priors have no effect where the balance is none; leave one of them out")

    @property
    def components(self) -> tuple[str, ...]:
        return self.similarity or HYBRID

    @property
    def balancing(self) -> Balance:
        """How class shares are enforced. By default RANK needs nothing, as it restores the class masses itself."""
        return self.balance or ("none" if self.method == "rank" else "lb")

    @property
    def open_parameters(self) -> list[str]:
        return [name for name in _PARAMETERS[self.method] if getattr(self, name) is None]

    def is_hierarchical(self, across_domains: bool) -> bool:
        return self.combination == "hier" if self.combination else across_domains

    def parameters(self, across_domains: bool) -> Parameters:
        method = "lp-gamma" if self.method == "lp" else self.method
        best = _WITHIN_DOMAIN[method][(self.balancing == "lb") + 2 * (self.combination == "hier")]
        given = {name: value for name in Parameters._fields if (value := getattr(self, name)) is not None}
        return Parameters(*(_ACROSS_DOMAINS.get(method, best) if across_domains else best))._replace(**given)


GRID = {
    "k_labelled": (0.05, 0.1, 0.2, 0.3, 0.4, 0.5),
    "k_unlabelled": (5, 10, 20, 50, 100, 200),
    "beta": (0.2, 0.5, 1, 2, 5),
    "alpha": (1, 2, 5, 10, 50, 100, 200),
}
_FOLDS = 3
_FEWEST_TO_TUNE = 12
_MOST_TO_TUNE = 600
"""The search uses at most so many labelled rows of the target, and as many unlabelled and source rows."""


def label_by_graph(task: Task, rules: Rules, settings: Settings) -> Answers:
    """Build the graph, run the solver that `settings` name, and decide each unlabelled row."""
    points = represent(rules, task.texts, task.titles, settings.components)
    parameters = _search_parameters(task, points, rules, settings) if settings.tune else None
    problem = _Problem(task, points, rules, settings)
    if task.priors is None and (settings.balancing != "none" or settings.method == "rank"):
        shares = ", ".join(f"{share:.0%} {name}" for name, share in zip(task.classes, problem.priors, strict=True))
        log.info("taking the unlabelled rows to be %s, as the labelled ones are; `priors=` says otherwise", shares)
    return problem.solve(parameters or settings.parameters(task.has_source))


def _search_parameters(task: Task, points: Points, rules: Rules, settings: Settings) -> Parameters:
    """Try the thesis's values for each open parameter in turn, by the mean F of held-out labels (equation 3.4)."""
    generator = np.random.default_rng(settings.seed)
    groups = task.labelled[task.labelled < task.own], task.unlabelled, np.arange(task.own, len(task.documents))
    known, unknown, source = (generator.permutation(rows)[:_MOST_TO_TUNE] for rows in groups)
    if len(known) < _FEWEST_TO_TUNE:
        raise InputError(f"tuning needs {_FEWEST_TO_TUNE} labelled rows in the file itself; label more, or do not tune")
    truth = task.labels[known].argmax(axis=1)
    fold = assign_folds(duplicate_groups([task.texts[row] for row in known]), truth, _FOLDS, settings.seed)
    trials = []
    for held in range(_FOLDS):
        hidden, rows = known[fold == held], np.concatenate([known[fold == held], known[fold != held], unknown, source])
        part = replace(task, documents=task.documents.take(rows), own=len(known) + len(unknown))
        trials.append(_Problem(part.without_labels(np.arange(len(hidden))), points[rows], rules, settings))

    def mean_f(parameters: Parameters) -> float:
        predicted = np.zeros_like(truth)
        for held, trial in enumerate(trials):
            predicted[fold == held] = trial.solve(parameters).chosen[: np.sum(fold == held)]
        return float(metrics.mean_f(metrics.confusion_table(truth, predicted, len(task.classes))))

    best = settings.parameters(task.has_source)
    scores = {best: mean_f(best)}
    for name in settings.open_parameters:
        others = (best._replace(**{name: value}) for value in GRID[name])  # type: ignore[arg-type]
        scores |= {other: mean_f(other) for other in others if other not in scores}
        best = max(scores, key=scores.__getitem__)
    chosen = " ".join(f"--{name.replace('_', '-')} {getattr(best, name):g}" for name in settings.open_parameters)
    log.info("tuned to a mean F of %.3f on %d labelled rows: %s", scores[best], len(known), chosen)
    return best


class Known(NamedTuple):
    """The inputs of inference: the labelled nodes' one-hot labels, and the class shares."""

    labels: Floats
    priors: Floats
    initial: Floats | None
    """For LPαβ, another classifier's class probabilities for each unlabelled node."""


def infer(graph: propagation.Graph, method: GraphMethod, parameters: Parameters, known: Known) -> Floats:
    """Compute each unlabelled node's class probabilities, before any balancing."""
    labels, beta = known.labels, parameters.beta
    if method == "lp-alpha-beta" and known.initial is not None:
        initial = known.initial * (graph.degrees > 0)[:, None]
        return proportions(propagation.lp_alpha_beta(graph, labels, initial, parameters.alpha, beta))
    if method == "rank":
        return proportions(propagation.rank(graph, labels, known.priors, beta))
    if method == "lp-gamma":
        return proportions(propagation.lp_gamma(graph, labels, beta))
    return proportions(propagation.lp(graph, labels))


class _Problem:
    """A task as the nodes of a graph. Equal unlabelled texts are one node, so that they get one answer."""

    def __init__(self, task: Task, points: Points, rules: Rules, settings: Settings) -> None:
        self._task, self._settings = task, settings
        first: dict[str, int] = {}
        twins = [first.setdefault(task.texts[row], row) for row in task.unlabelled.tolist()]
        nodes, self._node_of = np.unique(np.array(twins, np.intp), return_inverse=True)
        self._labelled, self._unlabelled = points[task.labelled], points[nodes]
        self._labels = task.labels[task.labelled]
        self._initial = self._predictions(rules, nodes) if settings.method == "lp-alpha-beta" else None
        self.priors = self._labels.mean(axis=0) if task.priors is None else task.priors

    def solve(self, parameters: Parameters) -> Answers:
        task, settings = self._task, self._settings
        sizes = parameters.labelled_neighbours(len(self._labels)), parameters.k_unlabelled
        search = settings.search or "auto"
        graph = propagation.Graph.link(self._labelled, self._unlabelled, *sizes, search, settings.seed)
        by_node = infer(graph, settings.method, parameters, Known(self._labels, self.priors, self._initial))
        hierarchical = settings.is_hierarchical(task.has_source)
        return answer(by_node[self._node_of], task.classes, self.priors, settings.balancing, hierarchical)

    def _predictions(self, rules: Rules, nodes: Rows) -> Floats:
        """Predict the `nodes` with a linear model of the labelled rows."""
        task, matrix = self._task, read_features(Training().views(rules), self._task.texts)
        return softmax(fit_logits(matrix, task.labels, Fitting(folds=0)).values[nodes])
