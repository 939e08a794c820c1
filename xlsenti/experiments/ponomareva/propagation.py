"""Propagation within a domain: the similarity (section 4.2), and the experiments of chapter 6."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import product
from statistics import fmean

import numpy as np

from xlsenti.evaluation.lexicons import size
from xlsenti.experiments.data import AMAZON, PRODUCTS
from xlsenti.experiments.ponomareva.methods import (
    COLUMNS,
    CONTROL,
    LEXICON,
    RANDOM_SPLITS,
    Graphs,
    NgramCounts,
    Split,
    Task,
    configuration,
    review_points,
    series,
    tasks,
    thesis_rules,
    with_markers,
)
from xlsenti.experiments.results import Column, Findings, PlotBuilder, TableBuilder
from xlsenti.experiments.setup import Setup
from xlsenti.graph.methods import GRID, Parameters
from xlsenti.graph.similarity import HYBRID, UNITS
from xlsenti.lexicon import Lexicon
from xlsenti.lexicon.mining import Domain, mine_markers
from xlsenti.numeric.neighbours import label_difference
from xlsenti.rules.classifier import Rules, load_rules

_STEPS = {
    "PWP": "words",
    "+TitlePWP": "title",
    "+PSP": "sentences",
    "+features": "features",
    "+3LastPWP": "last",
    "+SentWP": "strengths",
    "+3FirstPWP": "first",
}
_COMBINATIONS = {name: tuple(_STEPS.values())[:end] for end, name in enumerate(_STEPS, 1)} | {
    "features alone": ("features",),
    "all units": tuple(UNITS),
}
_ABLATIONS = {
    "features": ("features",),
    "PWP": ("words",),
    "PWP+TitlePWP": ("words", "title"),
    "PWP+TitlePWP+PSP": ("words", "title", "sentences"),
    "all but the title": ("features", "words", "sentences"),
    "all": HYBRID,
}
_SIMILARITY_LABELS, _SIMILARITY_TABULATED = (50, 100, 300, 700), (100, 700)


def run_neighbours(setup: Setup) -> Findings:
    """The similarity's components, judged by the neighbours that they give (section 4.2.2.4)."""
    domains, plain = setup.data.rated(), thesis_rules(setup.data)
    lexicons = dict(zip(COLUMNS, (with_markers(plain), plain), strict=True))
    method = (
        "The mean difference in class between a review and its 100 nearest; lower is better. The ratings 1, 2, 4 and 5 "
        "are one step apart: the thesis does not say so, but its figures are on that scale. `+` adds a component to "
        f"those above it. {LEXICON} The control leaves out the 65 markers. The default is the similarity of "
        "`propagate --method lp-gamma`, with the shipped lexicon. Domains without ratings are left out."
    )
    table = TableBuilder("similarity", "Table 4.2: difference from the neighbours", method, "ratio")
    for name, components in _COMBINATIONS.items():
        for reviews in domains:
            steps = np.unique(np.array(reviews.by_stars().labels, float), return_inverse=True)[1].astype(float)
            row = f"{name}, {reviews.domain}"
            for column, rules in lexicons.items():
                table.add(row, label_difference(review_points(reviews, rules, components), steps), column=column)
            if set(components) == set(HYBRID):
                table.add(row, label_difference(review_points(reviews, load_rules("en")), steps), column="default")
    return [table]


def run_ablations(setup: Setup) -> Findings:
    """The similarity's components, judged by propagation (section 6.5)."""
    domains, rules = setup.data.rated(), with_markers(thesis_rules(setup.data))
    method = (
        f"LPγ+LB with each similarity, as the mean over the domains that have ratings. {RANDOM_SPLITS} {LEXICON} "
        f"{CONTROL} The default is `propagate`. The thesis has plots and few numbers: all components together are best "
        "from about 100 labels on, and titles add 3 to 4 points with two classes."
    )
    findings: Findings = []
    spaces = {
        domain: {name: review_points(domain, rules, parts) for name, parts in _ABLATIONS.items()} for domain in domains
    }
    for task, figure in ((Task.TWO, "6.11"), (Task.FOUR, "6.12")):
        title = f"Figure {figure}: {task.measure} with {task}, by similarity"
        table = TableBuilder(f"ablations-{task.key}", title, method)
        curves = PlotBuilder(task.key, title, "labelled rows", f"{task.measure}, %")
        for domain, seed, count in product(domains, setup.seeds, _SIMILARITY_LABELS):
            split = Split.of(tasks(domain)[task], count, seed)
            for name, points in spaces[domain].items():
                curves.add(name, count, found := task.figure(Graphs(points, split).propagate("LPγ+LB")))
                if count in _SIMILARITY_TABULATED:
                    table.add(f"{count} labels, {name}", found, seed)
                if count in _SIMILARITY_TABULATED and {"features", "words"} <= set(_ABLATIONS[name]):
                    control = Graphs(points, split, "control").propagate("LPγ+LB")
                    table.add(f"{count} labels, {name}", task.figure(control), seed, "control")
            if count in _SIMILARITY_TABULATED:
                table.add(f"{count} labels, all", task.figure(split.by_default()), seed, "default")
        findings += table, curves
    return findings


_CURVE_LABELS, _CURVE_TABULATED = (50, 100, 200, 300, 500, 800), (100, 300, 500)
_CONFIGURATIONS = {
    Task.TWO: ("LP", "LPγ", "LPγ+LB", "LPαβ+LB", "RANK"),
    Task.FOUR: ("LP", "LPγ", "LPγ+LB", "LPαβ+HIER+LB", "RANK+HIER"),
}
_FIGURES = {Task.TWO: "6.1 and 6.4", Task.FOUR: "6.2 and 6.7"}
_CURVE_METHOD = (
    f"{RANDOM_SPLITS} The parameters are those of Table 6.2. {LEXICON} {CONTROL} The default is `propagate`."
)


def run_learning_curves(setup: Setup) -> Findings:
    """Propagation from a growing number of labels (sections 6.2, 6.3 and 6.7)."""
    domains, rules = setup.data.available(PRODUCTS), with_markers(thesis_rules(setup.data))
    comparison = TableBuilder("few-labels", "Table 6.4: accuracy of LPγ+LB", _CURVE_METHOD)
    tables: dict[Task, TableBuilder] = {}
    curves: dict[Task, PlotBuilder] = {}
    for domain in domains:
        hybrid, features, terms = (
            review_points(domain, rules),
            review_points(domain, rules, ["features"]),
            NgramCounts(domain),
        )
        for (task, reviews), seed, count in product(tasks(domain).items(), setup.seeds, _CURVE_LABELS):
            title = f"Figures {_FIGURES[task]}: {task.measure}, {task}"
            table = tables.setdefault(
                task, TableBuilder(f"learning-{task.key}", title, "The mean over the domains, as above.")
            )
            curve = curves.setdefault(task, PlotBuilder(task.key, title, "labelled rows", f"{task.measure}, %"))
            split = Split.of(reviews, count, seed)
            found = {}
            for column in COLUMNS if count in _CURVE_TABULATED else COLUMNS[:1]:
                graphs = Graphs(hybrid, split, column, terms)
                found[column] = {name: task.figure(graphs.propagate(name)) for name in _CONFIGURATIONS[task]}
            found["thesis"]["SVM"] = task.figure(terms.train_and_test(split))
            for name, figure in found["thesis"].items():
                curve.add(name, count, figure)
            if count not in _CURVE_TABULATED:
                continue
            default = task.figure(split.by_default())
            for column, figures in found.items():
                for name, figure in figures.items():
                    table.add(f"{count} labels, {name}", figure, seed, column, default=default)
            if task is Task.TWO:
                alone = Graphs(features, split).propagate("LPγ+LB").accuracy
                for part in ("mean", domain.domain):
                    comparison.add(f"{count} labels, features, {part}", alone, seed, default=default)
                    for column, figures in found.items():
                        row = f"{count} labels, hybrid, {part}"
                        comparison.add(row, figures["LPγ+LB"], seed, column, default=default)
    return [comparison.sort_rows(), *tables.values(), *curves.values()]


AXES = {"beta": "β", "k_unlabelled": "unlabelled neighbours", "k_labelled": "labelled neighbours", "alpha": "α"}
_SENSITIVITY_LABELS = (100, 300, 700)
_AFTERWARDS = ("", "+CMN", "+LB", "+HIER", "+HIER+LB")
_METHODS = [[method + step for step in _AFTERWARDS] for method in ("LPγ", "LPαβ")] + [
    [f"RANK{step}" for step in _AFTERWARDS if step != "+CMN"]
]
_GRID = [
    Parameters(beta, int(k_u), k_l)
    for beta, k_u, k_l in product(GRID["beta"], GRID["k_unlabelled"][:-1], GRID["k_labelled"])
]
_FOLLOWED, _FOLLOWED_LABELS = ("LPγ+LB", "LPαβ+HIER+LB", "RANK+HIER"), 300


def run_sensitivity(setup: Setup) -> Findings:
    """How the parameters move the result with four classes (section 6.4)."""
    domains, rules = [reviews.by_stars() for reviews in setup.data.rated()], with_markers(thesis_rules(setup.data))
    prepared = [(reviews, review_points(reviews, rules), NgramCounts(reviews)) for reviews in domains]
    grid, which = ([_GRID[0], _GRID[-1]], "two of the") if setup.data.most_rows else (_GRID, "the")
    method = (
        f"The worst and the best mean F over {which} thesis's 150 settings, each as the mean over the "
        "domains that have ratings. As in the thesis, both are picked on the scored rows, so `best` is not a forecast. "
        f"{RANDOM_SPLITS} {LEXICON} {CONTROL} The default is `propagate`, which has no parameters."
    )
    table = TableBuilder("sensitivity", "Table 6.1: the range of mean F", method)
    curves = {
        name: PlotBuilder(name, f"Figures 6.9 and 6.10: {axis}, with {_FOLLOWED_LABELS} labels", axis, "mean F, %")
        for name, axis in (AXES | {"k_labelled": "labelled neighbours' share"}).items()
    }
    for count, seed, column in product(_SENSITIVITY_LABELS, setup.seeds, COLUMNS):
        scores: dict[str, dict[Parameters, list[float]]] = defaultdict(lambda: defaultdict(list))
        default = []
        for reviews, points, terms in prepared:
            graphs = Graphs(points, split := Split.of(reviews, count, seed), column, terms)
            default += [split.by_default().mean_f] if column == "thesis" else []
            for names, parameters in product(_METHODS, grid):
                for name, found in graphs.vary(names, parameters).items():
                    scores[name][parameters].append(found.mean_f)
            for name in _FOLLOWED if count == _FOLLOWED_LABELS else ():
                for parameter, value, figure in sweep(graphs, name):
                    curves[parameter].add(series(name, column), value, figure)
        for name, by_parameters in scores.items():
            means, row = list(map(fmean, by_parameters.values())), f"{name}, {count} labels"
            table.add(f"{row}, worst", min(means), seed, column)
            table.add(f"{row}, best", max(means), seed, column, default=fmean(default) if default else None)
    return [table, *curves.values()]


def sweep(graphs: Graphs, name: str, **ranges: tuple[float, ...]) -> Iterator[tuple[str, float, float]]:
    """Vary one parameter at a time, yielding its name, its value and the mean F. `ranges` replace those of `GRID`."""
    for parameter in configuration(name).open_parameters:
        for value in (GRID | ranges)[parameter]:
            varied = graphs.best(name)._replace(**{parameter: value})  # type: ignore[arg-type]
            yield parameter, value, graphs.vary([name], varied)[name].mean_f


_MARKERS_LABELS = 100
_MINING = (
    "Markers are mined on half of each domain, where the thesis had 20,000 other reviews of each, and are scored by "
    "their likelihood ratio, not by a person. They are words that SO-CAL lacks, or the shipped lexicon if SO-CAL is "
    "missing. The default is `lexicon mine` with the shipped lexicon."
)
_MARKERS_METHOD = (
    f"The accuracy of LPγ+LB with {_MARKERS_LABELS} labels on the half that was not mined, and the points that the "
    "markers add. The default is `propagate`. The thesis has a plot and no numbers: markers help most on toys, "
    "electronics, kitchen and health."
)


def run_markers(setup: Setup) -> Findings:
    """Mined sentiment markers, and what they add to propagation (sections 4.2.2.3 and 6.6)."""
    domains = setup.data.available(AMAZON)
    plain: dict[Column, Rules] = {"thesis": thesis_rules(setup.data), "default": load_rules("en")}
    counts = TableBuilder("marker-counts", "Section 4.2.2.3: markers found", _MINING, "count")
    gains = TableBuilder("markers", "Figure 6.13: what the markers add", _MARKERS_METHOD)
    for seed in setup.seeds:
        halves = [domain.split(len(domain) // 2, seed) for domain in domains]
        mined = {half.domain: Domain(half.bodies, half.labels) for half, _ in halves}
        for column, rules in plain.items():
            extended = Rules(mine_markers(mined, rules.lexicon))
            new = size(Lexicon((e for e in extended.lexicon.entries if e.term not in rules.lexicon), rules.language))
            counts.add("all domains, positive", new.positive, seed, column)
            counts.add("all domains, negative", new.negative, seed, column)
            for _, scored in halves:
                before, after = (
                    _accuracy(Split.of(scored, _MARKERS_LABELS, seed), one, column) for one in (rules, extended)
                )
                for row in ("mean", scored.domain):
                    gains.add(f"{row}, without", before, seed, column)
                    gains.add(f"{row}, gain", after - before, seed, column)
    return [counts, gains]


def _accuracy(split: Split, rules: Rules, column: Column) -> float:
    if column == "default":
        return split.by_default(rules).accuracy
    return Graphs(review_points(split.reviews, rules), split).propagate("LPγ+LB").accuracy
