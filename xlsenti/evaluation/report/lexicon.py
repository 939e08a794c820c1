"""Telling a lexicon from a corpus, and all that the page says about one."""

from collections import Counter, defaultdict
from dataclasses import dataclass
from pathlib import Path

from xlsenti.classifiers.verdict import NEGATIVE, NEUTRAL, POSITIVE
from xlsenti.corpus import ReadOptions, open_table, parse_number
from xlsenti.corpus.columns import named_columns
from xlsenti.corpus.vocabulary import COLUMN_NAMES
from xlsenti.lexicon import Entry, Lexicon
from xlsenti.lexicon.files import SCORE_NAMES, TERM_NAMES

_STRONGEST = 30
_MOST_SOURCES = 40
_TERM_WORDS = 2
"""A bare list whose first cells have more words than this on average holds texts."""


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


def is_lexicon(path: str | Path, reading: ReadOptions) -> bool:
    """Whether a table names its terms and scores, or is a bare list of short terms with numbers from -1 to 1."""
    if reading.text_column:
        return False
    names = (*TERM_NAMES, *SCORE_NAMES, *(name for listed in COLUMN_NAMES.values() for name in listed))
    with open_table(path, encoding=reading.encoding, language=reading.language, names=names) as table:
        if table.has_header:
            return None not in (table.find(*TERM_NAMES), table.find(*SCORE_NAMES)) and not named_columns(table, "text")
        sample = next(table.batches(500), None)
    if sample is None or len(table.header) != 2:
        return False
    are_scores = all(score is not None and abs(score) <= 1 for score in map(parse_number, sample.texts(1)))
    return are_scores and sum(len(term.split()) for term in sample.texts(0)) <= _TERM_WORDS * len(sample.rows)


def summarise_lexicon(lexicon: Lexicon, name: str) -> LexiconSummary:
    entries = lexicon.entries
    sizes = Counter(source for entry in entries for source in entry.source.split("; "))
    shown = [source for source, _ in sizes.most_common(_MOST_SOURCES)]
    sources: dict[str | None, Counter[str]] = defaultdict(Counter, {source: Counter() for source in shown})
    for entry in entries:
        for source in {source if source in shown else None for source in entry.source.split("; ")}:
            sources[source][_polarity(entry)] += 1
    ranked = sorted(entries, key=lambda entry: (-abs(entry.score), entry.term.count(" "), len(entry.term)))
    return LexiconSummary(
        name=name,
        language=lexicon.language.code,
        notes=lexicon.notes,
        classes=Counter(map(_polarity, entries)),
        phrases=sum(" " in term for term in lexicon),
        scores=Counter(entry.score for entry in entries),
        sources=dict(sources),
        strongest={side: [e for e in ranked if _polarity(e) == side][:_STRONGEST] for side in (NEGATIVE, POSITIVE)},
    )


def _polarity(entry: Entry) -> str:
    return POSITIVE if entry.score > 0 else NEGATIVE if entry.score < 0 else NEUTRAL
