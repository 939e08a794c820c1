"""A summary as one page of HTML."""

from collections import Counter
from functools import partial

from markupsafe import Markup

from xlsenti import __version__
from xlsenti.evaluation.report.charts import Labels, bar_chart, line_chart
from xlsenti.evaluation.report.corpus import CorpusSummary
from xlsenti.evaluation.report.lexicon import LexiconSummary
from xlsenti.evaluation.report.templating import TEMPLATES
from xlsenti.evaluation.report.wording import Wording
from xlsenti.evaluation.scoring import CLASSES

_STEPS = 10
"""Scores are rounded to tenths for the charts."""


def render_page(summary: CorpusSummary | LexiconSummary, language: str = "en") -> bytes:
    say = Wording(language)
    is_corpus = isinstance(summary, CorpusSummary)
    return (
        TEMPLATES.get_template("corpus.html" if is_corpus else "lexicon.html")
        .render(
            summary=summary,
            say=say,
            classes=CLASSES,
            version=__version__,
            chart=partial(_histogram if is_corpus else _density, summary.scores, say),
        )
        .encode(errors="replace")
    )


def _histogram(scores: Counter[float], say: Wording) -> Markup:
    bars = {say.number(score): count for score, count in rounded_scores(scores).items()}
    return bar_chart(bars, Labels(say("scores"), say("score"), say("rows"), say.number))


def _density(scores: Counter[float], say: Wording) -> Markup:
    points = [(score, 100 * count / scores.total()) for score, count in rounded_scores(scores).items()]
    return line_chart({say("density"): points}, Labels(say("density"), say("score"), say("share_of_terms"), say.number))


def rounded_scores(scores: Counter[float]) -> dict[float, int]:
    counts = dict.fromkeys(range(-_STEPS, _STEPS + 1), 0)
    for score, count in scores.items():
        # Halves go away from 0: rounding them to even would pile a lexicon's 0.25 and 0.15 on one step.
        step = int(abs(score) * _STEPS + 0.5001)
        counts[step if score > 0 else -step] += count
    return {step / _STEPS: count for step, count in counts.items()}
