"""Ponomareva's classification module (section 4.6) and its parameter search (6.1)."""

import logging
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from xlsenti.errors import InputError
from xlsenti.graph.settings import GraphMethod, Parameters, Settings
from xlsenti.graph.similarity import represent
from xlsenti.learning.supervised import Training
from xlsenti.learning.task import Answers, Task, answer
from xlsenti.models import Fitting, read_features
from xlsenti.models.fitting import fit_logits
from xlsenti.models.folds import assign_folds
from xlsenti.numeric import metrics, propagation
from xlsenti.numeric.arrays import Floats, Rows, proportions
from xlsenti.numeric.calibration import softmax
from xlsenti.numeric.neighbours import Points
from xlsenti.rules.classifier import Rules

log = logging.getLogger(__name__)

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
    fold = assign_folds(np.arange(len(known), dtype=np.uint32), truth, _FOLDS, settings.seed)
    trials = []
    for held in range(_FOLDS):
        hidden, rows = known[fold == held], np.concatenate([known[fold == held], known[fold != held], unknown, source])
        documents = task.documents.take(rows)
        documents.labels[: len(hidden)] = [None] * len(hidden)
        part = replace(task, documents=documents, own=len(known) + len(unknown))
        trials.append(_Problem(part, points[rows], rules, settings))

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
    """What inference starts from."""

    labels: Floats
    priors: Floats
    initial: Floats | None
    """For LPαβ, another classifier's class probabilities for each unlabelled node."""


def infer(graph: propagation.Graph, method: GraphMethod, parameters: Parameters, known: Known) -> Floats:
    """Each unlabelled node's class probabilities, before any balancing."""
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
    """A task as nodes. Equal unlabelled texts are one node, so that they get one answer and crowd no other out."""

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
        """Those of a linear model that has seen the labelled rows."""
        task, matrix = self._task, read_features(Training().views(rules), self._task.texts)
        return softmax(fit_logits(matrix, task.labels, Fitting(folds=0)).values[nodes])
