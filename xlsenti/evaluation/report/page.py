"""A summary as one page of HTML."""

from collections import Counter
from functools import partial

from markupsafe import Markup

from xlsenti import __version__
from xlsenti.evaluation.report.charts import Labels, bar_chart, line_chart, rounded_scores
from xlsenti.evaluation.report.corpus import CorpusSummary
from xlsenti.evaluation.report.lexicon import LexiconSummary
from xlsenti.evaluation.report.templating import TEMPLATES
from xlsenti.evaluation.report.wording import Wording
from xlsenti.verdicts import CLASSES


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
