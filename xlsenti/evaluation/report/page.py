"""Write a report on a corpus or a lexicon as one page of HTML."""

import logging
import tomllib
from collections import Counter, defaultdict
from contextlib import nullcontext
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Literal

from markupsafe import Markup

from xlsenti import __version__
from xlsenti.analysis.rows import Settings, input_files, open_rows
from xlsenti.corpus import Data, PathLike, ReadOptions, atomic_output, is_path
from xlsenti.errors import InputError, check_choice
from xlsenti.evaluation.report.charts import TEMPLATES, Labels, bar_chart, line_chart, rounded_scores, trend_chart
from xlsenti.evaluation.report.corpus import CorpusSummary, Trend, summarize_corpus
from xlsenti.lexicon import Entry, Lexicon, is_lexicon
from xlsenti.rules.classifier import load_lexicon
from xlsenti.running.choice import Choice
from xlsenti.verdicts import CLASSES, NEGATIVE, POSITIVE, class_of

log = logging.getLogger(__name__)

WORDING: dict[str, dict[str, str]] = tomllib.loads(Path(__file__).with_name("wording.toml").read_text(encoding="utf-8"))
_SHOWN = 30
_MOST_SOURCES = 40


@dataclass(frozen=True)
class PageOptions:
    """The options that only `report` has. `xlsenti.report` describes them."""

    report_lang: str = "en"
    kind: Literal["corpus", "lexicon"] | None = None
    topics: int = 20
    no_labels: bool = False
    seed: int = 0


def make_report(
    data: Data, output: PathLike | None, choice: Choice, reading: ReadOptions, settings: Settings, options: PageOptions
) -> str:
    """Do what `xlsenti report` does, and give the page."""
    say = Wording(options.report_lang)
    check_choice("kind", options.kind or "corpus", Literal["corpus", "lexicon"])
    if output is not None and Path(output).suffix.lower() not in (".html", ".htm", ""):
        raise InputError("a report is a web page; end its name with .html, or use summarize for a table", output)
    summary: CorpusSummary | LexiconSummary
    with nullcontext() if output is None else atomic_output(output, input_files(data, choice, settings)) as draft:
        if isinstance(data, Lexicon):
            summary = summarize_lexicon(data, data.language.code)
        elif is_path(data) and (
            options.kind == "lexicon" or (options.kind is None and is_lexicon(Path(data), reading))
        ):
            if settings.by:
                raise InputError("it is read as a lexicon, which takes no `by=`; or set `kind=` to corpus", data)
            log.info("%s: reading it as a lexicon", data)
            lexicon = load_lexicon(Path(data), choice.lang, choice.language_file, choice.lexicon_scale)
            summary = summarize_lexicon(lexicon, Path(data).name)
        else:
            with open_rows(data, choice, reading, settings, labels=not options.no_labels) as rows:
                summary = summarize_corpus(rows, options.topics, options.seed)
        page = _render(summary, say)
        if draft:
            draft.write_bytes(page.encode(errors="replace"))
    return page


class Wording:
    """The page's words and numbers in the language of its reader."""

    def __init__(self, code: str) -> None:
        if code not in WORDING:
            raise InputError(f"a report cannot be written in {code!r}; choose {' or '.join(WORDING)}")
        self.code, self._phrases = code, WORDING[code]
        self._marks = str.maketrans({",": self("thousands"), ".": self("decimal"), "-": "−"})

    def __call__(self, key: str, /, **values: object) -> str:
        return self._phrases[key].format(**values)

    def number(self, value: float, form: str = ",.10g") -> str:
        return format(value, form).translate(self._marks)

    def percent(self, part: float, whole: float = 1, decimals: int = 1) -> str:
        return self("percent", number=self.number(100 * part / whole if whole else 0, f".{decimals}f"))

    def category(self, name: str) -> str:
        """Translate the name of a shipped category."""
        return self._phrases.get(f"category {name}", name)


@dataclass(frozen=True)
class LexiconSummary:
    """All that the page says about a lexicon."""

    name: str
    language: str
    notes: dict[str, str]
    classes: Counter[str]
    phrases: int
    scores: Counter[float]
    sources: dict[str | None, Counter[str]]
    """The classes of each source's terms, the largest first. None stands for those that are too many to show."""
    strongest: dict[str, list[Entry]]


def summarize_lexicon(lexicon: Lexicon, name: str) -> LexiconSummary:
    """Count a lexicon's terms by class, score and source."""
    entries = lexicon.entries
    sizes = Counter(source for entry in entries for source in entry.source.split("; "))
    shown = [source for source, _ in sizes.most_common(_MOST_SOURCES)]
    sources: dict[str | None, Counter[str]] = defaultdict(Counter, {source: Counter() for source in shown})
    for entry in entries:
        for source in {source if source in shown else None for source in entry.source.split("; ")}:
            sources[source][class_of(entry.score)] += 1
    ranked = sorted(entries, key=lambda entry: (-abs(entry.score), entry.term.count(" "), len(entry.term)))
    return LexiconSummary(
        name=name,
        language=lexicon.language.code,
        notes=lexicon.notes,
        classes=Counter(class_of(entry.score) for entry in entries),
        phrases=sum(" " in term for term in lexicon),
        scores=Counter(entry.score for entry in entries),
        sources=dict(sources),
        strongest={side: [e for e in ranked if class_of(e.score) == side][:_SHOWN] for side in (NEGATIVE, POSITIVE)},
    )


def _render(summary: CorpusSummary | LexiconSummary, say: Wording) -> str:
    is_corpus = isinstance(summary, CorpusSummary)
    return TEMPLATES.get_template("corpus.html" if is_corpus else "lexicon.html").render(
        summary=summary,
        say=say,
        classes=CLASSES,
        version=__version__,
        chart=partial(_histogram if is_corpus else _density, summary.scores, say),
        trend_chart=partial(_trend_chart, say=say),
    )


def _trend_chart(trend: Trend, say: Wording) -> Markup:
    series = {say(side): [group.shares[side] for group in trend.periods.values()] for side in (POSITIVE, NEGATIVE)}
    names = {time: group.name or "" for time, group in trend.periods.items()}
    return trend_chart(
        names, series, Labels(say("trend"), y=say("share_of_texts"), number=partial(say.percent, decimals=0))
    )


def _histogram(scores: Counter[float], say: Wording) -> Markup:
    bars = {say.number(score): count for score, count in rounded_scores(scores).items()}
    return bar_chart(bars, Labels(say("scores"), say("score"), say("rows"), say.number))


def _density(scores: Counter[float], say: Wording) -> Markup:
    points = [(score, 100 * count / scores.total()) for score, count in rounded_scores(scores).items()]
    return line_chart({say("density"): points}, Labels(say("density"), say("score"), say("share_of_terms"), say.number))
