"""The similarity's components, judged by the neighbours that they give (4.2.2.4) and by propagation (6.5)."""

from itertools import product

import numpy as np

from xlsenti.experiments.ponomareva.dictionaries import LEXICON, thesis_rules, with_markers
from xlsenti.experiments.ponomareva.draws import DRAWS, Draw, Task, tasks
from xlsenti.experiments.ponomareva.graphs import COLUMNS, CONTROL, Graphs, space
from xlsenti.experiments.setup import Setup
from xlsenti.experiments.sheets import Curves, Findings, Sheet
from xlsenti.graph.similarity import HYBRID, UNITS
from xlsenti.numeric.neighbours import label_difference
from xlsenti.rules.classifier import load_rules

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
_LABELS, _TABULATED = (50, 100, 300, 700), (100, 700)


def run_neighbours(setup: Setup) -> Findings:
    domains, plain = setup.data.rated(), thesis_rules(setup.data)
    lexicons = dict(zip(COLUMNS, (with_markers(plain), plain), strict=True))
    method = (
        "The mean difference in class between a review and its 100 nearest; lower is better. The ratings 1, 2, 4 and 5 "
        "are one step apart: the thesis does not say so, but its figures are on that scale. `+` adds a component to "
        f"those above it. {LEXICON} The control leaves out the 65 markers. The default is the similarity of "
        "`propagate --method lp-gamma`, with the shipped lexicon. Domains without ratings are left out."
    )
    sheet = Sheet("similarity", "Table 4.2: difference from the neighbours", method, "ratio")
    for name, components in _COMBINATIONS.items():
        for reviews in domains:
            steps = np.unique(np.array(reviews.stars, float), return_inverse=True)[1].astype(float)
            row = f"{name}, {reviews.domain}"
            for column, rules in lexicons.items():
                sheet.add(row, label_difference(space(reviews, rules, components), steps), column=column)
            if set(components) == set(HYBRID):
                sheet.add(row, label_difference(space(reviews, load_rules("en")), steps), column="default")
    return [sheet]


def run_ablations(setup: Setup) -> Findings:
    domains, rules = setup.data.rated(), with_markers(thesis_rules(setup.data))
    method = (
        f"LPγ+LB with each similarity, as the mean over the domains that have ratings. {DRAWS} {LEXICON} {CONTROL} "
        "The default is `propagate`. The thesis has plots and few numbers: all components together are best from about "
        "100 labels on, and titles add 3 to 4 points with two classes."
    )
    findings: Findings = []
    spaces = {domain: {name: space(domain, rules, parts) for name, parts in _ABLATIONS.items()} for domain in domains}
    for task, figure in ((Task.TWO, "6.11"), (Task.FOUR, "6.12")):
        title = f"Figure {figure}: {task.measure} with {task}, by similarity"
        sheet = Sheet(f"ablations-{task.key}", title, method)
        curves = Curves(task.key, title, "labelled rows", f"{task.measure}, %")
        for domain, seed, count in product(domains, setup.seeds, _LABELS):
            draw = Draw.of(tasks(domain)[task], count, seed)
            for name, points in spaces[domain].items():
                curves.add(name, count, found := task.figure(Graphs(points, draw).propagate("LPγ+LB")))
                if count in _TABULATED:
                    sheet.add(f"{count} labels, {name}", found, seed)
                if count in _TABULATED and {"features", "words"} <= set(_ABLATIONS[name]):
                    control = Graphs(points, draw, "control").propagate("LPγ+LB")
                    sheet.add(f"{count} labels, {name}", task.figure(control), seed, "control")
            if count in _TABULATED:
                sheet.add(f"{count} labels, all", task.figure(draw.by_default()), seed, "default")
        findings += sheet, curves
    return findings
