"""Label propagation and its variants, and the enforcement of class shares (Ponomareva 2014, 4.2.1 and 4.3 to 4.5).

Labels have a row for each labelled node and a column for each class. Each solver gives the same for the unlabelled
nodes; a node that no label reaches gets zeros.
"""

import logging
from dataclasses import dataclass
from functools import cached_property
from typing import Literal, Self

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from xlsenti.numeric.arrays import Floats, inverse, proportions
from xlsenti.numeric.neighbours import Points, Search, nearest, scale_rows

log = logging.getLogger(__name__)

Balance = Literal["none", "cmn", "lb"]
Combination = Literal["max", "hier"]
Classes = NDArray[np.intp]

_TIE_DECIMALS = 9


def class_mass_normalisation(probabilities: Floats, priors: Floats) -> Floats:
    """Scale each class by its prior over its mass (equations 4.9 and 4.10)."""
    return proportions(probabilities * priors * inverse(probabilities.sum(axis=0)))


def label_bidding(probabilities: Floats, priors: Floats) -> Classes:
    """Fill each class to its prior's share of the rows, the surest rows first. Rows that bid alike stay together."""
    bids = np.round(probabilities, _TIE_DECIMALS)
    room = np.diff(np.round(np.cumsum(proportions(priors)) * len(bids)), prepend=0).astype(int)
    chosen, waiting = np.zeros(len(bids), np.intp), np.arange(len(bids))
    while len(waiting):
        open_bids = np.where(room > 0, bids[waiting], -1)
        wish, bid = _argmax(open_bids), open_bids.max(axis=1)
        # Every bid is met, down to the first that fills a class.
        filling = [np.sort(bid[wish == c])[-size] for c, size in enumerate(room) if 0 < size <= np.sum(wish == c)]
        met = bid >= max(filling, default=-1)
        chosen[waiting[met]] = wish[met]
        room -= np.bincount(wish[met], minlength=len(room))
        waiting = waiting[~met]
    return chosen


def decide(probabilities: Floats, priors: Floats | None = None, groups: Classes | None = None) -> Classes:
    """Choose each row's likeliest class, or with `priors` the class that it wins by label bidding.

    With each class's group, such as its polarity, the group is decided first and then the class within it (HIER).
    """
    if groups is None:
        return _argmax(probabilities) if priors is None else label_bidding(probabilities, priors)
    members = np.equal.outer(groups, np.unique(groups))
    group_of = decide(probabilities @ members, None if priors is None else priors @ members)
    chosen = np.zeros(len(probabilities), np.intp)
    for group in np.unique(group_of):
        rows, classes = group_of == group, np.flatnonzero(members[:, group])
        within = proportions(probabilities[rows][:, classes])
        chosen[rows] = classes[decide(within, None if priors is None else priors[classes])]
    return chosen


def _argmax(values: Floats) -> Classes:
    """Find each row's largest value. A tie goes to the last class, which is the most positive."""
    return np.asarray(values.shape[1] - 1 - np.round(values, _TIE_DECIMALS)[:, ::-1].argmax(axis=1))


_TOLERANCE = 1e-6
MOST_STEPS = 1000


@dataclass(frozen=True)
class Graph:
    """Each unlabelled node's similarity to its `k_l` nearest labelled nodes and its `k_u` nearest unlabelled ones."""

    w_ul: sparse.csr_array
    nearest_uu: sparse.csr_array
    k_l: int
    k_u: int

    @classmethod
    def link(
        cls, labelled: Points, unlabelled: Points, k_l: int, k_u: int, search: Search = "auto", seed: int = 0
    ) -> Self:
        w_ul = nearest(unlabelled, k_l, labelled, search=search, seed=seed)
        nearest_uu = nearest(unlabelled, k_u, search=search, seed=seed)
        return cls(w_ul, nearest_uu, min(k_l, len(labelled)), min(k_u, max(len(unlabelled) - 1, 0)))

    @cached_property
    def w_uu(self) -> sparse.csr_array:
        """Two nodes are linked if either is among the other's nearest (equation 4.1)."""
        return self.nearest_uu.maximum(self.nearest_uu.T).tocsr()

    @cached_property
    def degrees(self) -> Floats:
        return _sums(self.w_ul) + _sums(self.w_uu)


def lp(graph: Graph, labels: Floats) -> Floats:
    """Solve Y_u = (I - W̄_uu)⁻¹ W̄_ul Y_l (equation 4.6), with both sides multiplied by the degrees."""
    return _solve(graph.degrees, graph.w_uu, graph.w_ul @ labels)


def lp_gamma(graph: Graph, labels: Floats, beta: float) -> Floats:
    """Find the fixed point of Y_u ← (1 - γ) W̄_uu Y_u + γ W̄_ul Y_l (algorithm 2), where β = (1 - γ) / γ."""
    gamma = 1 / (1 + beta)
    return _solve(graph.degrees, (1 - gamma) * graph.w_uu, gamma * (graph.w_ul @ labels))


def lp_alpha_beta(graph: Graph, labels: Floats, initial: Floats, alpha: float, beta: float) -> Floats:
    """Minimise equation 4.12, which ties each node to its `initial` prediction. M is infinite: labels hold."""
    strength = alpha / (graph.k_l + beta * graph.k_u or 1)
    # The sum runs over each node's own neighbours, so a mutual pair counts twice.
    w_uu = strength * beta * (graph.nearest_uu + graph.nearest_uu.T)
    diagonal = 1 + strength * _sums(graph.w_ul) + _sums(w_uu)
    return _solve(diagonal, w_uu, initial + strength * (graph.w_ul @ labels))


def rank(graph: Graph, labels: Floats, priors: Floats, beta: float) -> Floats:
    """Algorithm 3: as LPγ, with the two blocks normalised apart and the class masses restored after each step."""
    gamma = 1 / (1 + beta)
    w_uu, w_ul = (scale_rows(w, inverse(_sums(w))) for w in (graph.w_uu, graph.w_ul))
    w_uu, from_labels = w_uu.astype(np.float64), gamma * (w_ul @ labels)
    current: Floats = np.zeros_like(from_labels)
    for _ in range(MOST_STEPS):
        previous, current = current, class_mass_normalisation((1 - gamma) * (w_uu @ current) + from_labels, priors)
        if np.abs(current - previous).max(initial=0) < _TOLERANCE:
            break
    else:
        _note_unsettled()
    return current


def _solve(diagonal: Floats, links: sparse.csr_array, right: Floats) -> Floats:
    """Solve (diagonal - links) Y = right, a symmetric system, by conjugate gradients."""
    from scipy.sparse.linalg import LinearOperator, cg  # slow to import, and only the graph methods need it

    links, shape = links.astype(np.float64), links.shape
    system = LinearOperator(shape, lambda y: diagonal * y - links @ y, dtype=np.float64)
    scaling = sparse.diags_array(inverse(diagonal), shape=shape)
    solved = [cg(system, column, rtol=_TOLERANCE, maxiter=MOST_STEPS, M=scaling) for column in right.T]
    if any(status for _, status in solved):
        _note_unsettled()
    return np.asarray(np.column_stack([column for column, _ in solved]).clip(0))


def _sums(weights: sparse.csr_array) -> Floats:
    return np.asarray(weights @ np.ones(weights.shape[1]))


def _note_unsettled() -> None:
    log.warning("the labels had not settled after %d steps, so the last step's are used; try a lower beta", MOST_STEPS)
