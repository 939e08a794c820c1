"""The experiments by name, and how to run them."""

import logging
import time
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from importlib.metadata import version
from typing import NamedTuple, TypeVar

from xlsenti.errors import InputError
from xlsenti.evaluation.study import versions
from xlsenti.experiments.demirtas import corpora, lexicons
from xlsenti.experiments.ponomareva import cross_domain, propagation, supervised
from xlsenti.experiments.results import Conditions, Findings, PlotBuilder, Result, TableBuilder, with_causes
from xlsenti.experiments.setup import Setup
from xlsenti.translation import Estimate

log = logging.getLogger(__name__)

Output = TypeVar("Output")


class Experiment(NamedTuple):
    title: str
    run: Callable[[Setup], Findings]
    estimate: Callable[[Setup], Estimate] | None = None
    """What it would send to the engine, if it translates."""


EXPERIMENTS = {
    "projection": Experiment(
        "Demirtas 5: training on a translated corpus", corpora.run_projection, corpora.estimate_projection
    ),
    "expansion": Experiment(
        "Demirtas 6.1: adding translated training rows", corpora.run_expansion, corpora.estimate_expansion
    ),
    "cotraining": Experiment("Demirtas 6.2: co-training", corpora.run_cotraining, corpora.estimate_cotraining),
    "sentiwordnet": Experiment("Demirtas 7.2: English lexicons from SentiWordNet", lexicons.run_sentiwordnet),
    "lexicons": Experiment(
        "Demirtas 7.2-7.3: Turkish lexicons and hybrids", lexicons.run_lexicons, lexicons.estimate_lexicons
    ),
    "features": Experiment("Ponomareva 3.4: features, weights and selection", supervised.run_features),
    "baselines": Experiment("Ponomareva 3.5: upper bounds and baselines", supervised.run_baselines),
    "similarity": Experiment("Ponomareva 4.2: sentiment similarity", propagation.run_neighbours),
    "domains": Experiment("Ponomareva 5: complexity and similarity of domains", supervised.run_domains),
    "learning-curves": Experiment(
        "Ponomareva 6.2-6.3, 6.7: propagation from few labels", propagation.run_learning_curves
    ),
    "sensitivity": Experiment("Ponomareva 6.4: sensitivity to the parameters", propagation.run_sensitivity),
    "ablations": Experiment("Ponomareva 6.5: the similarity's components", propagation.run_ablations),
    "markers": Experiment("Ponomareva 6.6: mined sentiment markers", propagation.run_markers),
    "cross-domain": Experiment("Ponomareva 7: propagation across domains", cross_domain.run),
}


def reproduce(name: str, setup: Setup) -> Result:
    """Run the experiment called `name`, and compare its figures with the thesis's."""
    setup = replace(setup, data=setup.data.unread())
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
    tables = [table for one in findings if isinstance(one, TableBuilder) and (table := one.build()).figures]
    plots = [one.build() for one in findings if isinstance(one, PlotBuilder)]
    return with_causes(Result(name, experiment.title, conditions, tables, plots))


def estimate(name: str, setup: Setup) -> Estimate:
    """Count what the experiment called `name` would send to the translation engine."""
    count = EXPERIMENTS[name].estimate
    return count(setup) if count else Estimate()


def for_each(
    step: Callable[[str, Setup], Output], names: Iterable[str], setup: Setup, not_run: dict[str, str]
) -> Iterator[Output]:
    """Apply `reproduce` or `estimate` to each named experiment. One whose data will not do is noted in `not_run`."""
    for name in dict.fromkeys(names):
        try:
            yield step(name, setup)
        except InputError as error:
            not_run[name] = str(error)
            log.warning("%s: %s", name, error)
