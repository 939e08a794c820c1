"""Propagation from a growing number of labels (sections 6.2, 6.3 and 6.7)."""

from xlsenti.experiments.data import PRODUCTS
from xlsenti.experiments.ponomareva.graphs import DRAWS, LEXICON, Draw, Space, headline, thesis_rules
from xlsenti.experiments.ponomareva.training import BY_CLASSES, initial_labels, svm, tasks
from xlsenti.experiments.setup import Setup
from xlsenti.experiments.sheets import Curves, Findings, Sheet

_LABELS, _TABULATED = (50, 100, 200, 300, 500, 800), (100, 300, 500)
_CONFIGURATIONS = {
    "two classes": ("LP", "LPγ", "LPγ+LB", "LPαβ+LB", "RANK"),
    "four classes": ("LP", "LPγ", "LPγ+LB", "LPαβ+HIER+LB", "RANK+HIER"),
}
_FIGURES = {"two classes": "6.1 and 6.4", "four classes": "6.2 and 6.7"}
_METHOD = f"{DRAWS} The parameters are those of Table 6.2. {LEXICON} The default is `propagate`."


def run(setup: Setup) -> Findings:
    domains, rules = setup.data.some(PRODUCTS), thesis_rules(setup.data)
    comparison = Sheet("few-labels", "Table 6.4: accuracy of LPγ+LB", _METHOD)
    sheets: dict[str, Sheet] = {}
    curves: dict[str, Curves] = {}
    for domain in domains:
        hybrid, features, learner = Space(domain, rules), Space(domain, rules, ["features"]), svm(domain)
        for task, reviews in tasks(domain).items():
            key, title = task.replace(" ", "-"), f"Figures {_FIGURES[task]}: mean {BY_CLASSES[task]}, {task}"
            sheet = sheets.setdefault(task, Sheet(f"learning-{key}", title, _METHOD))
            curve = curves.setdefault(task, Curves(key, title, "labelled rows", f"{BY_CLASSES[task]}, %"))
            for seed, count in ((seed, count) for seed in setup.seeds for count in _LABELS):
                draw = Draw.of(reviews, count, seed)
                initial = initial_labels(learner, draw)
                found = {name: hybrid.propagate(draw, name, initial) for name in _CONFIGURATIONS[task]}
                found["SVM"] = learner.trial(reviews.take(draw.labelled), draw.hidden)
                default = headline(draw.by_default(), task) if count in _TABULATED else None
                for name, evaluation in found.items():
                    curve.add(name, count, headline(evaluation, task))
                    if default is not None:
                        sheet.add(f"{count} labels, {name}", headline(evaluation, task), seed, default=default)
                if default is not None and task == "two classes":
                    pair = {"features": features.propagate(draw, "LPγ+LB"), "hybrid": found["LPγ+LB"]}
                    for (name, evaluation), row in (
                        (item, row) for item in pair.items() for row in ("mean", domain.domain)
                    ):
                        comparison.add(f"{count} labels, {name}, {row}", evaluation.accuracy, seed, default=default)
    return [comparison.by_name(), *sheets.values(), *curves.values()]
