"""How the parameters move the result with four classes (section 6.4)."""

from collections import defaultdict
from itertools import product
from statistics import fmean

from xlsenti.experiments.ponomareva.graphs import DRAWS, LEXICON, Draw, Space, configuration, thesis_rules
from xlsenti.experiments.ponomareva.training import initial_labels, svm
from xlsenti.experiments.setup import Setup
from xlsenti.experiments.sheets import Curves, Findings, Sheet
from xlsenti.graph.settings import Parameters
from xlsenti.graph.thesis import GRID
from xlsenti.numeric.metrics import Floats

_LABELS = (100, 300, 700)
_AFTERWARDS = ("", "+CMN", "+LB", "+HIER", "+HIER+LB")
_METHODS = [[method + step for step in _AFTERWARDS] for method in ("LPγ", "LPαβ")] + [
    [f"RANK{step}" for step in _AFTERWARDS if step != "+CMN"]
]
_CORNERS = [Parameters(*values) for values in product((0.2, 5), (5, 100), (0.05, 0.5))]
_FOLLOWED, _FOLLOWED_LABELS = ("LPγ+LB", "LPαβ+HIER+LB", "RANK+HIER"), 300
_AXES = {"beta": "β", "k_unlabelled": "unlabelled neighbours", "k_labelled": "labelled neighbours' share", "alpha": "α"}
_METHOD = (
    "The worst and the best mean F over the eight corners of the thesis's grid of 150 settings and those of Table 6.2, "
    "each as the mean over the domains that have ratings. As in the thesis, both are picked on the scored rows, so "
    f"`best` is not a forecast. {DRAWS} {LEXICON} The default is `propagate`, which has no parameters."
)


def run(setup: Setup) -> Findings:
    domains, rules = [reviews.by_stars() for reviews in setup.data.rated()], thesis_rules(setup.data)
    prepared = [(reviews, Space(reviews, rules), svm(reviews)) for reviews in domains]
    sheet = Sheet("sensitivity", "Table 6.1: the range of mean F", _METHOD)
    curves = {
        name: Curves(
            name, f"Figures 6.9 and 6.10: {axis}, with {_FOLLOWED_LABELS} labels and one seed", axis, "mean F, %"
        )
        for name, axis in _AXES.items()
    }
    for count, seed in product(_LABELS, setup.seeds):
        scores: dict[str, dict[Parameters, list[float]]] = defaultdict(lambda: defaultdict(list))
        default = []
        for reviews, space, learner in prepared:
            draw = Draw.of(reviews, count, seed)
            initial = initial_labels(learner, draw)
            default.append(draw.by_default().mean_f)
            for names in _METHODS:
                for parameters in dict.fromkeys(
                    [*_CORNERS, *(configuration(name).parameters(False) for name in names)]
                ):
                    for name, found in space.vary(draw, names, parameters, initial).items():
                        scores[name][parameters].append(found.mean_f)
            if (count, seed) == (_FOLLOWED_LABELS, setup.seeds[0]):
                _follow(curves, space, draw, initial)
        for name, by_parameters in scores.items():
            means = list(map(fmean, by_parameters.values()))
            sheet.add(f"{name}, {count} labels, worst", min(means), seed)
            sheet.add(f"{name}, {count} labels, best", max(means), seed, default=fmean(default))
    return [sheet, *curves.values()]


def _follow(curves: dict[str, Curves], space: Space, draw: Draw, initial: Floats) -> None:
    """Vary each parameter while the others keep their best values."""
    for name in _FOLLOWED:
        settings = configuration(name)
        for parameter in settings.open_parameters:
            for value in GRID[parameter]:
                varied = settings.parameters(False)._replace(**{parameter: value})  # type: ignore[arg-type]
                curves[parameter].add(name, value, space.vary(draw, [name], varied, initial)[name].mean_f)
