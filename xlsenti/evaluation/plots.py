"""Draw the results of `cotrain`, `adapt` and `domains` as SVG charts."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from xlsenti.evaluation.report.charts import Labels, bar_chart, line_chart
from xlsenti.verdicts import Classifier

if TYPE_CHECKING:  # the graph package is slow to import, and `adapt` has no use for it
    from xlsenti.graph.domains import DomainAdvice

_SAMPLE = 10_000
_SCORE_BINS = np.linspace(-1, 1, 21)


def plot_rounds(changed: Sequence[int], accuracies: Sequence[Mapping[str, float]]) -> str:
    """Draw each model's accuracy by round, or where nothing was tested, how many labels each round changed."""
    if not accuracies[0]:
        return line_chart(
            {"changed": list(enumerate(changed))}, Labels("Co-training", "Round", "Labels new or changed")
        )
    series = {name: [(i, 100 * found[name]) for i, found in enumerate(accuracies)] for name in accuracies[0]}
    return line_chart(series, Labels("Co-training", "Round", "Balanced accuracy, %"))


def plot_scores(classifiers: Mapping[str, Classifier], texts: Sequence[str]) -> str:
    """Draw how each classifier's scores are spread over an even sample of the texts."""
    sample, middles = texts[:: len(texts) // _SAMPLE + 1], ((_SCORE_BINS[1:] + _SCORE_BINS[:-1]) / 2).tolist()
    series = {}
    for name, classifier in classifiers.items():
        scores = classifier.judge(sample).scores
        counts = np.histogram(scores[~np.isnan(scores)], _SCORE_BINS)[0]
        shares = 100 * counts / max(counts.sum(), 1)
        series[name] = list(zip(middles, shares.tolist(), strict=True))
    return line_chart(series, Labels("Scores before and after adapting", "Score", "Rows, %"))


def plot_domains(advice: "DomainAdvice") -> str:
    """Draw each source's distance from the target, or with no source the target's complexity beside the boundary."""
    if not advice.sources:
        ratios = {"target": advice.target.type_token_ratio, "complex above": advice.target.boundary}
        return bar_chart(ratios, Labels("Complexity", y="Type/token ratio"))
    distances = {
        f"{rank}. {Path(source.name).stem}": source.similarity.jensen_shannon
        for rank, source in enumerate(advice.sources, 1)
    }
    return bar_chart(distances, Labels("Distance from the target", "Source", "Jensen-Shannon divergence"))
