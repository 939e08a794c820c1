"""The choices that propagation offers, and the thesis's best values for those that are left open."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal, NamedTuple

from xlsenti.errors import InputError, check_choice
from xlsenti.graph.similarity import COMPONENTS, HYBRID
from xlsenti.numeric.balancing import Balance, Combination
from xlsenti.numeric.neighbours import Search

GraphMethod = Literal["auto", "lp", "lp-gamma", "lp-alpha-beta", "rank"]

_MOST_LABELLED_NEIGHBOURS = 200
"""A share of the labels stops here, as more did not help (sections 6.4 and 7.3)."""


class Parameters(NamedTuple):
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
    """How to propagate. None leaves a choice to the thesis's best value; docs/propagate.md lists them."""

    method: GraphMethod = "auto"
    binary: bool = False
    priors: Mapping[str, float] | None = None
    """The classes' shares of the unlabelled rows. Classes that it leaves out share what remains of 1."""
    similarity: tuple[str, ...] | None = None
    k_labelled: float | None = None
    k_unlabelled: int | None = None
    alpha: float | None = None
    beta: float | None = None
    balance: Balance | None = None
    combination: Combination | None = None
    search: Search | None = None
    tune: bool = False
    """Whether to choose the open parameters by cross-validation on the labelled rows."""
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
        """RANK restores the class masses by itself."""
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
