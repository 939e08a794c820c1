"""The table of experiments, and the running of one."""

import time
from collections.abc import Callable
from importlib.metadata import version
from typing import NamedTuple

from xlsenti.evaluation.study import versions
from xlsenti.experiments.demirtas import cotraining, expansion, lexicons, projection, sentiwordnet
from xlsenti.experiments.ponomareva import (
    baselines,
    cross_domain,
    domains,
    features,
    learning_curves,
    markers,
    sensitivity,
    similarity,
)
from xlsenti.experiments.published import with_causes
from xlsenti.experiments.results import Conditions, Result
from xlsenti.experiments.setup import Setup
from xlsenti.experiments.sheets import Curves, Findings, Sheet
from xlsenti.translation import Estimate


class Experiment(NamedTuple):
    title: str
    run: Callable[[Setup], Findings]
    estimate: Callable[[Setup], Estimate] | None = None
    """What it would send to the engine, if it translates."""


EXPERIMENTS = {
    "projection": Experiment("Demirtas 5: training on a translated corpus", projection.run, projection.estimate),
    "expansion": Experiment("Demirtas 6.1: adding translated training rows", expansion.run, expansion.estimate),
    "cotraining": Experiment("Demirtas 6.2: co-training", cotraining.run, cotraining.estimate),
    "sentiwordnet": Experiment("Demirtas 7.2: English lexicons from SentiWordNet", sentiwordnet.run),
    "lexicons": Experiment("Demirtas 7.2-7.3: Turkish lexicons and hybrids", lexicons.run, lexicons.estimate),
    "features": Experiment("Ponomareva 3.4: features, weights and selection", features.run),
    "baselines": Experiment("Ponomareva 3.5: upper bounds and baselines", baselines.run),
    "similarity": Experiment("Ponomareva 4.2: sentiment similarity", similarity.run_neighbours),
    "domains": Experiment("Ponomareva 5: complexity and similarity of domains", domains.run),
    "learning-curves": Experiment("Ponomareva 6.2-6.3, 6.7: propagation from few labels", learning_curves.run),
    "sensitivity": Experiment("Ponomareva 6.4: sensitivity to the parameters", sensitivity.run),
    "ablations": Experiment("Ponomareva 6.5: the similarity's components", similarity.run_ablations),
    "markers": Experiment("Ponomareva 6.6: mined sentiment markers", markers.run),
    "cross-domain": Experiment("Ponomareva 7: propagation across domains", cross_domain.run),
}


def reproduce(name: str, setup: Setup) -> Result:
    """Run one of `EXPERIMENTS`. Each needs a `Data` of its own, which records what it read."""
    experiment, data, start = EXPERIMENTS[name], setup.data, time.process_time()
    findings = experiment.run(setup)
    conditions = Conditions(
        seeds=list(setup.seeds),
        engine=setup.engine if experiment.estimate else None,
        most_rows=data.most_rows,
        inputs=list(data.inputs.values()),
        missing=data.missing,
        versions=versions() | {"scikit-learn": version("scikit-learn")},
        cpu_seconds=round(time.process_time() - start, 1),
    )
    tables = [table for one in findings if isinstance(one, Sheet) and (table := one.finish()).figures]
    plots = [one.finish() for one in findings if isinstance(one, Curves)]
    return with_causes(Result(name, experiment.title, conditions, tables, plots))
