"""Propagation as the thesis sets it up, and as `propagate` does."""

from collections.abc import Sequence
from typing import NamedTuple

from xlsenti.classifiers.rules import Rules, load_rules
from xlsenti.classifiers.verdict import Verdict
from xlsenti.evaluation.scoring import Evaluation, evaluate
from xlsenti.experiments.data import Data
from xlsenti.experiments.forms import read_so_cal, so_cal_files
from xlsenti.experiments.reviews import Reviews
from xlsenti.graph.answers import answer
from xlsenti.graph.labelling import Labelling
from xlsenti.graph.settings import Method, Parameters, Settings
from xlsenti.graph.similarity import HYBRID, represent
from xlsenti.graph.task import Task
from xlsenti.graph.thesis import Problem
from xlsenti.numeric.balancing import Balance
from xlsenti.numeric.metrics import Floats

LEXICON = "The lexicon is SO-CAL without the thesis's 65 markers, or the shipped one where SO-CAL is missing."
DRAWS = "The labelled rows are drawn with the classes' shares, and all the other rows are scored."
_METHODS: dict[str, Method] = {"LP": "lp", "LPγ": "lp-gamma", "LPαβ": "lp-alpha-beta", "RANK": "rank"}


def configuration(name: str) -> Settings:
    """The settings for a name such as `LPγ+HIER+LB`."""
    method, *steps = name.split("+")
    balance: Balance = "lb" if "LB" in steps else "cmn" if "CMN" in steps else "none"
    return Settings(_METHODS[method], balance=balance, combination="hier" if "HIER" in steps else "max")


def thesis_rules(data: Data) -> Rules:
    with data.optional():
        lexicon = read_so_cal(path := data.path("so-cal"))
        data.record("so-cal", len(lexicon), so_cal_files(path))
        return Rules(lexicon)
    return load_rules("en")


class Draw(NamedTuple):
    """Some rows, of which the labels of only `labelled` are shown."""

    reviews: Reviews
    labelled: Sequence[int]
    across_domains: bool = False

    @classmethod
    def of(cls, reviews: Reviews, labels: int, seed: int) -> "Draw":
        """At most half the rows are labelled."""
        return cls(reviews, reviews.order(seed)[: min(labels, len(reviews) // 2)])

    @property
    def hidden(self) -> Reviews:
        return self.reviews.take(sorted(set(range(len(self.reviews))) - set(self.labelled)))

    def by_default(self, rules: Rules | None = None) -> Evaluation:
        """What `propagate` gives, with the labelled rows as `--source` if they are from another domain."""
        nodes = self.reviews.nodes(self.labelled)
        source = [node for node in nodes if node.label and self.across_domains]
        target = [node for node in nodes if not (node.label and self.across_domains)]
        is_polar = self.reviews.labels != self.reviews.stars
        verdicts = Labelling(rules or load_rules("en"), target, source, Settings(binary=is_polar)).verdicts()
        return evaluate(self.hidden.labels, (v for v, node in zip(verdicts, target, strict=True) if not node.label))


class Space:
    """Some rows as points. No label is read for it, so it serves every draw from those rows."""

    def __init__(self, reviews: Reviews, rules: Rules, components: Sequence[str] = HYBRID) -> None:
        self._rules, self.points = rules, represent(rules, reviews.bodies, reviews.titles, components)

    def propagate(self, draw: Draw, name: str, initial: Floats | None = None) -> Evaluation:
        """With the thesis's best parameters for the configuration."""
        return self.vary(draw, [name], configuration(name).parameters(draw.across_domains), initial)[name]

    def vary(
        self, draw: Draw, names: Sequence[str], parameters: Parameters, initial: Floats | None = None
    ) -> dict[str, Evaluation]:
        """Configurations of one method, which share its solution."""
        settings = {name: configuration(name) for name in names}
        task = Task.of(draw.reviews.nodes(draw.labelled), (), settings[names[0]])
        problem = Problem(task, self.points, self._rules, settings[names[0]], initial)
        probabilities, truth, found = problem.probabilities(parameters), draw.hidden.labels, {}
        for name, own in settings.items():
            chosen = answer(
                probabilities, task.classes, problem.priors, own.balancing, own.combination == "hier"
            ).chosen
            found[name] = evaluate(truth, (Verdict(task.classes[number], None) for number in chosen))
        return found


def headline(found: Evaluation, task: str) -> float:
    """The thesis's measure: accuracy for two classes, and mean F for four."""
    return found.accuracy if task == "two classes" else found.mean_f
