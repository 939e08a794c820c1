"""All that the page says about a lexicon."""

from collections import Counter, defaultdict
from dataclasses import dataclass

from xlsenti.lexicon import Entry, Lexicon
from xlsenti.verdicts import NEGATIVE, POSITIVE, class_of

_SHOWN = 30
_MOST_SOURCES = 40


@dataclass(frozen=True)
class LexiconSummary:
    name: str
    language: str
    notes: dict[str, str]
    classes: Counter[str]
    phrases: int
    scores: Counter[float]
    sources: dict[str | None, Counter[str]]
    """The classes of each source's terms, the largest first. None stands for those that are too many to show."""
    strongest: dict[str, list[Entry]]


def summarise_lexicon(lexicon: Lexicon, name: str) -> LexiconSummary:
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
