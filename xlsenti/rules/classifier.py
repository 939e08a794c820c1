"""The rule classifier: a lexicon's scores, changed by the words around them, and added up."""

import logging
from collections.abc import Iterable, Iterator, Mapping
from functools import lru_cache
from pathlib import Path
from typing import Literal, TypeAlias

import numpy as np

from xlsenti.errors import InputError
from xlsenti.lexicon import Entry, Lexicon, ScoreRange, as_lexicon, read_lexicon, shipped_lexicon
from xlsenti.rules.contents import ByContent, by_content
from xlsenti.rules.explaining import explain_rows
from xlsenti.rules.matching import Matcher, Matches
from xlsenti.rules.terms import ADDED, Found, TermIndex
from xlsenti.rules.weighing import Floats, Weighing, weigh
from xlsenti.text import Language, get_language
from xlsenti.text.bulk import collection_paused
from xlsenti.verdicts import (
    DECIMALS,
    NEGATIVE,
    NEUTRAL,
    POSITIVE,
    Verdicts,
    as_texts,
)

log = logging.getLogger(__name__)

LexiconLike: TypeAlias = Lexicon | Mapping[str, float] | str | Path

OPINION = 0.3
"""A text is neutral unless some word or phrase weighs this much, or did before a negation."""
BALANCED = 0.1
"""A text is neutral if its total is nearer to 0 than this."""
_BATCH_CHARACTERS = 2_500_000
_CLASSES = np.array([NEGATIVE, NEUTRAL, POSITIVE], object)


class Rules:
    """Classifies with a lexicon. With `rules="none"` it is Demirtas's plain sum over the words as they are typed."""

    def __init__(self, lexicon: Lexicon, added: Lexicon | None = None, rules: Literal["all", "none"] = "all") -> None:
        if rules not in ("all", "none"):
            raise InputError(f"rules must be 'all' or 'none', not {rules!r}")
        self.lexicon, self.added, self.rules = lexicon, added, rules
        self._index = TermIndex(lexicon, added, surface=rules == "none")
        self._matcher = Matcher(self._index)
        self._scores = np.array([*(entry.score for entry in self._index.entries), 0.0])

    def __reduce__(self) -> tuple[type["Rules"], tuple[Lexicon, Lexicon | None, str]]:
        return Rules, (self.lexicon, self.added, self.rules)

    @property
    def language(self) -> Language:
        return self.lexicon.language

    @property
    def entries(self) -> list[Entry]:
        """The entries that matches refer to by number."""
        return self._index.entries

    @collection_paused()
    def judge(self, texts: Iterable[object], *, binary: bool = False, explain: bool = False) -> Verdicts:
        batches = list(_batches(as_texts(texts))) or [[]]
        return Verdicts.concatenate([self._judge(batch, binary, explain) for batch in batches])

    def lookup(self, term: str) -> Found | None:
        """The entry that a word or phrase is a form of."""
        return self._index.lookup(term)

    def weighed(self, texts: list[str]) -> Iterator[tuple[Matches, Floats]]:
        """For one batch of the texts after another, its matches and their values once the rules have acted."""
        return ((matches, weighing.values) for matches, weighing in map(self._weigh, _batches(texts)))

    def _weigh(self, texts: list[str]) -> tuple[Matches, Weighing]:
        matches = self._matcher.match(texts)
        weighing = Weighing(self._scores[matches.entry])
        if self.rules == "all":
            weigh(weighing, matches, self.language.grammar)
        return matches, weighing

    def _judge(self, texts: list[str], binary: bool, explain: bool) -> Verdicts:
        matches, weighing = self._weigh(texts)
        rows = matches.spans["text"][matches.start]
        totals = np.bincount(rows, weighing.values, len(texts))
        scales = 1 / np.hypot(totals, 1)
        scores = np.round(totals * scales, DECIMALS) + 0.0
        signs = np.sign(scores).astype(int)
        if binary:
            signs[signs == 0] = 1
        elif self.rules == "all":
            own, size = self._scores[matches.entry], np.abs(weighing.values)
            negated = (own * weighing.values < 0) & (np.abs(own) >= OPINION) & (size >= OPINION / 2)
            opinions = np.bincount(rows, (size >= OPINION) | negated, len(texts))
            signs[(opinions == 0) | (np.abs(totals) < BALANCED)] = 0
        evidence = explain_rows(texts, self._matcher, matches, weighing, scales, scores) if explain else None
        predictions = _CLASSES[signs + 1]
        empty = [row for row in np.flatnonzero(scores == 0).tolist() if not texts[row].strip()]
        predictions[empty], scores[empty] = None, np.nan
        return Verdicts(predictions, scores, evidence)


def load_rules(
    lang: str | None = None,
    lexicon: LexiconLike | None = None,
    add_words: LexiconLike | None = None,
    rules: Literal["all", "none"] = "all",
    language_file: str | Path | None = None,
    lexicon_scale: ScoreRange | None = None,
) -> Rules:
    """The classifier for some options. The language is `lang`, or else the lexicon's, the file's, or Turkish."""
    if lexicon is None and language_file is None:
        lang = lang or "tr"
    scale = None if lexicon_scale is None else tuple(lexicon_scale)
    return _recent_rules(lang, rules, by_content(lexicon), by_content(add_words), by_content(language_file), scale)


@lru_cache(maxsize=4)
@collection_paused()
def _recent_rules(
    lang: str | None,
    rules: Literal["all", "none"],
    lexicon: ByContent,
    add_words: ByContent,
    language_file: ByContent,
    scale: ScoreRange | None,
) -> Rules:
    """Indexing a lexicon takes as long as a thousand calls on one text each."""
    chosen = load_lexicon(lexicon.value, lang, language_file.value, scale)
    if rules == "all" and not chosen.language.grammar.negates:
        problem = "no negator is known in '%s', so its 'not good' reads as good; --language-file names some"
        log.warning(problem, chosen.language.code)
    if add_words.value is None:
        return Rules(chosen, None, rules)
    added = as_lexicon(add_words.value, chosen.language, scale if lexicon.value is None else None, is_addition=True)
    return Rules(chosen, Lexicon((e._replace(source=e.source or ADDED) for e in added.entries), chosen.language), rules)


def load_lexicon(
    lexicon: LexiconLike | None,
    lang: str | None = None,
    language_file: str | Path | None = None,
    scale: ScoreRange | None = None,
) -> Lexicon:
    """A lexicon from a file or mapping, or the shipped one, in the language that the options name."""
    if lang is None and isinstance(lexicon, Lexicon | str | Path):
        default = get_language(None, language_file).code
        stated = (
            lexicon if isinstance(lexicon, Lexicon) else read_lexicon(lexicon, lexicon_scale=scale, default=default)
        )
        if language_file is None:
            return stated
        # A file is read again, as the language file's casing decides which of its terms are alike.
        lang = stated.language.code
    language = get_language(lang, language_file)
    return shipped_lexicon(language) if lexicon is None else as_lexicon(lexicon, language, scale)


def _batches(texts: list[str]) -> Iterator[list[str]]:
    start, characters = 0, 0
    for end, text in enumerate(texts, 1):
        characters += len(text) + 1
        if characters >= _BATCH_CHARACTERS or end == len(texts):
            yield texts[start:end]
            start, characters = end, 0
