"""Propagation from one domain's labels to another domain (chapter 7)."""

from itertools import combinations

from xlsenti.experiments.data import AMAZON
from xlsenti.experiments.ponomareva.graphs import LEXICON, Draw, Space, headline, thesis_rules
from xlsenti.experiments.ponomareva.training import BY_CLASSES, tasks
from xlsenti.experiments.published import published
from xlsenti.experiments.reviews import Reviews
from xlsenti.experiments.setup import Setup
from xlsenti.experiments.sheets import Findings, Sheet

_CONFIGURATIONS = {"two classes": ("LPγ+LB", "RANK"), "four classes": ("LPγ+HIER+LB", "RANK+HIER")}
_FIGURES = {"two classes": "7.3 and 7.11", "four classes": "7.7"}
_METHOD = (
    "All of the source's labels and none of the target's, so nothing is drawn. The parameters are those of Table 7.1. "
    f"{LEXICON} The default is `propagate --source`. Pairs in which a domain has no ratings or titles are given as "
    "means for each target."
)
_BOUNDS = (
    "The points by which the accuracy on the pairs of domains that have ratings is above the thesis's Table 3.4. The "
    "thesis has plots and no numbers: among books, dvd, electronics and kitchen, every pair reaches that bound but "
    "electronics and kitchen to books, which are within 3 points."
)


def run(setup: Setup) -> Findings:
    domains, rules = setup.data.some(AMAZON, fewest=2), thesis_rules(setup.data)
    sheets: dict[str, Sheet] = {}
    margins, bounds = (
        Sheet("cross-domain-bounds", "Figure 7.4: against the upper bound", _BOUNDS),
        published("upper-bounds"),
    )
    for one, other in combinations(domains, 2):
        both = one + other.without(one)
        space, rows = Space(both, rules), {one: range(len(one)), other: range(len(one), len(both))}
        for task, reviews in tasks(both).items():
            title = f"Figures {_FIGURES[task]}: {BY_CLASSES[task]} with {task}"
            sheet = sheets.setdefault(task, Sheet(f"cross-domain-{task.replace(' ', '-')}", title, _METHOD))
            for source, target in ((one, other), (other, one)):
                draw = Draw(reviews, rows[source], across_domains=True)
                default = headline(draw.by_default(), task)
                for name in _CONFIGURATIONS[task]:
                    found = headline(space.propagate(draw, name), task)
                    for row in _rows(source, target):
                        sheet.add(f"{row}, {name}", found, default=default)
                    if task == "two classes" and both.is_rated:
                        bound = bounds[f"two classes, accuracy, {target.domain}"] / 100
                        margins.add(
                            f"{source.domain} to {target.domain}, {name}", found - bound, default=default - bound
                        )
    return [sheet.by_name() for sheet in (*sheets.values(), margins)]


def _rows(source: Reviews, target: Reviews) -> tuple[str, ...]:
    if source.is_rated and target.is_rated:
        return "mean of the rated pairs", f"{source.domain} to {target.domain}"
    return "mean of the other pairs", f"other pairs to {target.domain}"
