"""The supervised upper bounds, and the SVM's baselines with few labels and across domains (section 3.5)."""

from xlsenti.experiments.data import AMAZON
from xlsenti.experiments.learners import DEFAULT, Learner
from xlsenti.experiments.ponomareva.graphs import DRAWS, Draw, headline
from xlsenti.experiments.ponomareva.training import BY_CLASSES, SVM, svm, tasks, transfers
from xlsenti.experiments.setup import Setup
from xlsenti.experiments.sheets import Curves, Findings, Sheet

_LABELS, _TABULATED = (50, 100, 200, 300, 500, 700, 800), (100, 300, 700)
_MEASURES = {
    "two classes": {"accuracy": "accuracy"},
    "four classes": {"accuracy": "accuracy", "macro F1": "macro_f1", "mean F": "mean_f"},
}


def run(setup: Setup) -> Findings:
    domains = setup.data.some(AMAZON)
    method = f"Five-fold cross-validation. {SVM} The thesis gives its best over all features. The default is `train`."
    bounds = Sheet("upper-bounds", "Table 3.4: supervised upper bounds", method)
    method = f"The mean over the domains. {DRAWS} {SVM} The default is `train`, on the same labels."
    few = Sheet("few-label-baselines", "Section 3.5.1: the SVM with few labels", method)
    curves: dict[str, Curves] = {}
    for domain in domains:
        thesis, default = svm(domain), Learner(DEFAULT, domain, fewest=2)
        for task, reviews in tasks(domain).items():
            title, unit = f"Figures 3.13 to 3.15: the SVM, {task}", f"{BY_CLASSES[task]}, %"
            curve = curves.setdefault(task, Curves(task.replace(" ", "-"), title, "labelled rows", unit))
            for seed in setup.seeds:
                ours, today = (learner.cross_validate(reviews, seed) for learner in (thesis, default))
                for name, measure in _MEASURES[task].items():
                    row = f"{task}, {name}, {domain.domain}"
                    bounds.add(row, getattr(ours, measure), seed, default=getattr(today, measure))
                for count in _LABELS:
                    draw = Draw.of(reviews, count, seed)
                    parts = reviews.take(draw.labelled), draw.hidden
                    curve.add(domain.domain, count, figure := headline(thesis.trial(*parts), task))
                    if count in _TABULATED:
                        row = f"{task}, {BY_CLASSES[task]}, {count} labels"
                        few.add(row, figure, seed, default=headline(default.trial(*parts), task))
    if len(domains) < 2:
        return [bounds.by_name(), few, *curves.values()]
    method = f"All of one domain's labels, and none of the other's. {SVM} The default is `train` on the source."
    across = Sheet("cross-domain-baselines", "Figure 3.16: the SVM's accuracy across domains", method)
    default = Learner(DEFAULT, *domains, fewest=2)
    models = {source: default.fit(source) for source in domains}
    for (source, target), accuracy in transfers(domains).items():
        by_default = default.test(models[source], target.without(source)).accuracy
        for row in ("mean", f"{source.domain} to {target.domain}"):
            across.add(row, accuracy, default=by_default)
    return [bounds.by_name(), few, across, *curves.values()]
