"""Propagation as the thesis's text sets it up, and as its figures suggest that it was run."""

import math
from collections.abc import Sequence
from dataclasses import replace
from functools import cache

import numpy as np

from xlsenti.experiments.ponomareva.draws import Draw, Scores
from xlsenti.experiments.ponomareva.training import Classes, Terms
from xlsenti.experiments.reviews import Reviews
from xlsenti.experiments.sheets import Column
from xlsenti.graph.settings import GraphMethod, Parameters, Settings
from xlsenti.graph.similarity import HYBRID, represent
from xlsenti.graph.thesis import Known, infer
from xlsenti.learning.task import answer
from xlsenti.models import class_values
from xlsenti.numeric.arrays import Floats, proportions
from xlsenti.numeric.balancing import Balance, decide
from xlsenti.numeric.neighbours import Points, nearest
from xlsenti.numeric.propagation import Graph
from xlsenti.rules.classifier import Rules

_FEATURES_WEIGHT = 20
CONTROL = (
    f"In the control, the features' cosine counts {_FEATURES_WEIGHT} times in equation 4.2, LPγ weighs its edges "
    "before it normalises them, and HIER+LB bids only within each polarity."
)
COLUMNS: tuple[Column, ...] = ("thesis", "control")
_METHODS: dict[str, GraphMethod] = {"LP": "lp", "LPγ": "lp-gamma", "LPαβ": "lp-alpha-beta", "RANK": "rank"}


@cache
def configuration(name: str) -> Settings:
    """The settings for a name such as `LPγ+HIER+LB`."""
    method, *steps = name.split("+")
    balance: Balance = "lb" if "LB" in steps else "cmn" if "CMN" in steps else "none"
    return Settings(_METHODS[method], balance=balance, combination="hier" if "HIER" in steps else "max")


def series(name: str, column: Column) -> str:
    """A configuration's name in a plot."""
    return f"{name}, control" if column == "control" else name


def space(reviews: Reviews, rules: Rules, components: Sequence[str] = HYBRID) -> Points:
    """No label is read for it, so it serves every draw from those rows."""
    return represent(rules, reviews.bodies, reviews.titles, components)


class Graphs:
    """The graphs of one draw. LPαβ needs `terms`, for the SVM's predictions."""

    def __init__(self, points: Points, draw: Draw, column: Column = "thesis", terms: Terms | None = None) -> None:
        self._draw, self._is_control = draw, column == "control"
        if self._is_control:
            points = replace(points, features=points.features * math.sqrt(_FEATURES_WEIGHT))
        rows, one_hot = np.array(draw.labelled), np.eye(len(draw.classes))
        labels, labelled, unlabelled = one_hot[draw.truth[rows]], points[rows], points[draw.unlabelled]
        self._known = Known(labels, labels.mean(axis=0), one_hot[terms.predict(draw)] if terms else None)
        self._to_labelled = cache(lambda k: nearest(unlabelled, k, labelled))
        self._to_unlabelled = cache(lambda k: nearest(unlabelled, k))
        self._graph = cache(self._link)

    def propagate(self, name: str) -> Scores:
        """With the thesis's best parameters for the configuration."""
        return self.vary([name], self.best(name))[name]

    def best(self, name: str) -> Parameters:
        """Those of Table 6.2, or of Table 7.1 across domains."""
        is_across = self._draw.across_domains
        best = configuration(name).parameters(is_across)
        return best._replace(k_labelled=best.labelled_neighbours(len(self._draw.labelled))) if is_across else best

    def vary(self, names: Sequence[str], parameters: Parameters) -> dict[str, Scores]:
        """Configurations of one method, which share its solution. A share of the labels has no upper limit here."""
        method, k_l = configuration(names[0]).method, parameters.k_labelled
        graph = self._graph(math.ceil(k_l * len(self._draw.labelled) if k_l < 1 else k_l), parameters.k_unlabelled)
        if self._is_control and method == "lp-gamma":
            graph, method = replace(graph, nearest_uu=graph.nearest_uu * parameters.beta), "lp"
        probabilities = infer(graph, method, parameters, self._known)
        return {name: self._draw.scores(self._decide(probabilities, configuration(name))) for name in names}

    def _link(self, k_l: int, k_u: int) -> Graph:
        k_l, k_u = min(k_l, len(self._draw.labelled)), min(k_u, len(self._draw.unlabelled) - 1)
        return Graph(self._to_labelled(k_l), self._to_unlabelled(k_u), k_l, k_u)

    def _decide(self, probabilities: Floats, settings: Settings) -> Classes:
        classes, priors, is_hierarchical = self._draw.classes, self._known.priors, settings.combination == "hier"
        if not (self._is_control and is_hierarchical and settings.balancing == "lb"):
            return answer(probabilities, classes, priors, settings.balancing, is_hierarchical).chosen
        chosen, signs = answer(probabilities, classes, priors, "none", True).chosen, np.sign(class_values(classes))
        for sign in np.unique(signs[chosen]):
            rows, own = signs[chosen] == sign, np.flatnonzero(signs == sign)
            chosen[rows] = own[decide(proportions(probabilities[rows][:, own]), priors[own])]
        return chosen
