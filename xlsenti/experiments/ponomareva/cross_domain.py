"""Propagation from one domain's labels to another domain (chapter 7)."""

from collections.abc import Iterator, Sequence
from itertools import combinations, product

from xlsenti.experiments.data import AMAZON, Reviews
from xlsenti.experiments.ponomareva.methods import (
    COLUMNS,
    CONTROL,
    LEXICON,
    Graphs,
    Split,
    Task,
    review_points,
    series,
    tasks,
    thesis_rules,
    with_markers,
)
from xlsenti.experiments.ponomareva.propagation import AXES, sweep
from xlsenti.experiments.results import Findings, PlotBuilder, TableBuilder, published
from xlsenti.experiments.setup import Setup
from xlsenti.graph.similarity import HYBRID
from xlsenti.rules.classifier import Rules

_CONFIGURATIONS = {Task.TWO: ("LPγ+LB", "RANK"), Task.FOUR: ("LPγ+HIER+LB", "RANK+HIER")}
_FIGURES = {Task.TWO: "7.3 and 7.11", Task.FOUR: "7.7"}
_COMPLEX = {"books", "dvd", "music"}
_LABELLED_NEIGHBOURS = (10, 20, 50, 100, 200, 400)
_SIMILARITIES = {"features": HYBRID[:1], "units": HYBRID[1:], "all": HYBRID}
_METHOD = (
    "All of the source's labels and none of the target's, so nothing is drawn. The parameters are those of Table 7.1. "
    f"{LEXICON} {CONTROL} The default is `propagate --source`. Pairs in which a domain has no ratings or titles are "
    "given as means for each target."
)
_BOUNDS = (
    "The points by which the mean accuracy from the other domains that have ratings is above the thesis's Table 3.4. "
    "The thesis has plots and no numbers: among books, dvd, electronics and kitchen, every pair reaches that bound but "
    "electronics and kitchen to books, which are within 3 points."
)
_ABLATIONS = (
    "The mean F of LPγ+HIER+LB on the pairs that have ratings. A pair is similar if both or neither are among books, "
    "dvd and music. The thesis has a plot and one number: features alone lose about 5 points on dissimilar pairs, "
    "units alone lose nothing, and both together are best."
)


def run(setup: Setup) -> Findings:
    domains, rules = setup.data.available(AMAZON, fewest=2), with_markers(thesis_rules(setup.data))
    return [
        *_pairs(domains, rules),
        *_variations([reviews.by_stars() for reviews in domains if reviews.is_rated], rules),
    ]


def _pairs(domains: Sequence[Reviews], rules: Rules) -> Findings:
    tables = {
        task: TableBuilder(f"cross-domain-{task.key}", f"Figures {_FIGURES[task]}: {task.measure} with {task}", _METHOD)
        for task in Task
    }
    margins = TableBuilder("cross-domain-bounds", "Figure 7.4: against the upper bound", _BOUNDS)
    for one, other in combinations(domains, 2):
        both = one + other.without(one)
        points = review_points(both, rules)
        for task, reviews in tasks(both).items():
            for source, target, split in _both_ways(one, other, reviews):
                default, bound = task.figure(split.by_default()), _bound(target)
                for column in COLUMNS:
                    graphs = Graphs(points, split, column)
                    for name in _CONFIGURATIONS[task]:
                        found = task.figure(graphs.propagate(name))
                        for row in _rows(source, target):
                            tables[task].add(f"{row}, {name}", found, column=column, default=default)
                        if task is Task.TWO and both.is_rated:
                            row = f"to {target.domain}, {name}"
                            margins.add(row, found - bound, column=column, default=default - bound)
    return [table.sort_rows() for table in (*tables.values(), margins)]


def _variations(domains: Sequence[Reviews], rules: Rules) -> Findings:
    """Vary the parameters and the similarity, with four classes."""
    ablations = TableBuilder("cross-domain-ablations", "Figure 7.10: by similarity", _ABLATIONS)
    names = _CONFIGURATIONS[Task.FOUR]
    curves: dict[str, PlotBuilder] = {}
    for one, other in combinations(domains, 2):
        both = one + other.without(one)
        spaces = {name: review_points(both, rules, parts) for name, parts in _SIMILARITIES.items()}
        kind = "similar" if (one.domain in _COMPLEX) == (other.domain in _COMPLEX) else "dissimilar"
        for (_, _, split), column in product(_both_ways(one, other, both), COLUMNS):
            graphs = {name: Graphs(points, split, column) for name, points in spaces.items()}
            for name, own in graphs.items():
                ablations.add(f"{kind} pairs, {name}", own.propagate(names[0]).mean_f, column=column)
            for name in names:
                for parameter, value, figure in sweep(graphs["all"], name, k_labelled=_LABELLED_NEIGHBOURS):
                    title = f"Figure 7.9: {AXES[parameter]}, over the pairs that have ratings"
                    curve = curves.setdefault(parameter, PlotBuilder(parameter, title, AXES[parameter], "mean F, %"))
                    curve.add(series(name, column), value, figure)
    return [ablations, *curves.values()]


def _both_ways(one: Reviews, other: Reviews, both: Reviews) -> Iterator[tuple[Reviews, Reviews, Split]]:
    """Yield the source, the target and the split, in each direction."""
    yield one, other, Split(both, range(len(one)), across_domains=True)
    yield other, one, Split(both, range(len(one), len(both)), across_domains=True)


def _bound(target: Reviews) -> float:
    """The accuracy that the thesis reached with the target's own labels."""
    return published("upper-bounds")[f"two classes, accuracy, {target.domain}"] / 100


def _rows(source: Reviews, target: Reviews) -> tuple[str, ...]:
    if source.is_rated and target.is_rated:
        return "mean of the rated pairs", f"{source.domain} to {target.domain}"
    return "mean of the other pairs", f"other pairs to {target.domain}"
