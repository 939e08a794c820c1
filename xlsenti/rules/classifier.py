"""The rule classifier: a lexicon's scores, changed by the words around them, and added up."""

import hashlib
import logging
import os
from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache
from itertools import pairwise
from pathlib import Path
from typing import Any, Literal, NamedTuple, TypeAlias

import numpy as np

from xlsenti.errors import InputError
from xlsenti.interpreter import collection_paused, lazy
from xlsenti.lexicon import Entry, Lexicon, ScoreRange, as_lexicon, read_lexicon, shipped_lexicon
from xlsenti.rules.decision import Tally, details, is_neutral
from xlsenti.rules.explaining import explain_rows
from xlsenti.rules.index import (
    ADDED,
    LexiconIndex,
    Term,
    grammar_checksum,
    indexed_entries,
    lexicon_checksum,
    rules_with_tag,
)
from xlsenti.rules.weighing import Scored, Weighing, weigh
from xlsenti.shipped import DATA
from xlsenti.text import Analyser, Language, get_language
from xlsenti.text.arrays import MISSING, count_before, lengths_of, load_arrays
from xlsenti.text.grammar import Grammar
from xlsenti.text.tokens import Tokens, tokenise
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

COMPILED_INDEX = "index.arrow"
_BATCH_CHARACTERS = 6_000_000
_CLASSES = np.array([NEGATIVE, NEUTRAL, POSITIVE], object)


class Found(NamedTuple):
    entry: Entry
    negated: bool
    """Whether the word's affixes negate the entry."""


class Rules:
    """Classifies with a lexicon. With `rules="none"` it is Demirtas's plain sum over the words as they are typed.

    A `Language` in place of the lexicon stands for its shipped one, which is then read only if it is needed.
    """

    def __init__(
        self, lexicon: Lexicon | Language, added: Lexicon | None = None, rules: Literal["all", "none"] = "all"
    ) -> None:
        if rules not in ("all", "none"):
            raise InputError(f"rules must be 'all' or 'none', not {rules!r}")
        self._given, self.added, self.rules = lexicon, added, rules
        self.language: Language = lexicon if isinstance(lexicon, Language) else lexicon.language
        self._grammar = self.language.grammar if rules == "all" else Grammar()
        if index := self._compiled_index():
            self.index, self.analyser = index, Analyser(self.language, index.vocabulary.tolist())
        else:
            self.compile()

    def __reduce__(self) -> tuple[type["Rules"], tuple[Lexicon, Lexicon | None, str]]:
        return Rules, (self.lexicon, self.added, self.rules)

    @lazy
    def lexicon(self) -> Lexicon:
        return shipped_lexicon(self._given) if isinstance(self._given, Language) else self._given

    @lazy
    def entries(self) -> list[Entry]:
        """The entries that matches refer to by number."""
        return list(self._by_term.values())

    def judge(
        self, texts: Iterable[object], *, binary: bool = False, explain: bool = False, detail: bool = False
    ) -> Verdicts:
        """Give each text's class and score.

        With `binary` the class is never neutral. `explain` adds the evidence, and `detail` the columns `praise`,
        `complaint` and `kind`.
        """
        batches = self.score(texts if isinstance(texts, Tokens) else as_texts(texts))
        return Verdicts.concatenate(
            [self.verdicts(batch, binary=binary, explain=explain, detail=detail) for batch in batches]
        )

    def score(self, texts: Sequence[str], analyser: Analyser | None = None) -> Iterator[Scored]:
        """Analyse one batch of the texts after another, and apply the rules. `Tokens` are one batch.

        Another `analyser` must know the words that the rules' own does.
        """
        for batch in [texts] if isinstance(texts, Tokens) else _batches(texts):
            analysed = (analyser or self.analyser).analyse(batch)
            matches = self.index.match(analysed, self._grammar)
            weighing = Weighing(self.index.scores[matches.entry])
            if self.rules == "all":
                weigh(weighing, matches, self._grammar)
            yield Scored(analysed, matches, weighing)

    def tally(self, scored: Scored) -> Tally:
        """Each text's praise, complaint, length and manner, for a batch from `score`."""
        return Tally(scored, self.index.scores[scored.matches.entry], self._grammar.thresholds)

    def verdicts(
        self, scored: Scored, *, binary: bool = False, explain: bool = False, detail: bool = False
    ) -> Verdicts:
        """The verdicts on a batch from `score`."""
        texts, tally = scored.texts.tokens.texts, self.tally(scored)
        scales = 1 / np.hypot(tally.total, 1)
        scores = np.round(tally.total * scales, DECIMALS) + 0.0
        signs = np.sign(scores).astype(int)
        if self.rules == "all" and (detail or not binary):
            signs[is_neutral(tally)] = 0
        with collection_paused():
            evidence = explain_rows(scored, self.entries, scales, scores) if explain else None
        predictions = _CLASSES[np.where(scores < 0, 0, 2) if binary else signs + 1]
        empty = [row for row in np.flatnonzero(scores == 0).tolist() if not texts[row].strip()]
        predictions[empty], scores[empty] = None, np.nan
        return Verdicts(predictions, scores, evidence, details(tally, scores, signs != 0) if detail else {})

    def detailed(self, texts: Sequence[str], verdicts: Verdicts) -> Verdicts:
        """Add `praise`, `complaint` and `kind` to a model's verdicts on these texts."""
        found = details(self.tally(next(self.score(tokenise(texts)))), verdicts.scores, verdicts.predictions != NEUTRAL)
        return replace(verdicts, details={**verdicts.details, **found})

    def lookup(self, terms: Sequence[str]) -> list[Found | None]:
        """For each word or phrase, the entry that it is a form of."""
        analysed = self.analyser.analyse(terms)
        matches = self.index.match(analysed, self._grammar)
        lengths = np.bincount(analysed.row, minlength=len(terms)) - 1
        whole = (matches.end - matches.start == lengths[matches.row]) & (matches.entry != MISSING)
        negation = rules_with_tag(self._grammar, "negated")
        columns = (column[whole].tolist() for column in (matches.row, matches.entry, matches.cues & negation != 0))
        forms = {row: Found(self.entries[entry], negated) for row, entry, negated in zip(*columns, strict=True)}
        found = []
        for row, (term, words) in enumerate(zip(terms, self.analyser.term_words(terms), strict=True)):
            listed = self._by_term.get(words) or (row not in forms and self.lexicon.get(self.lexicon.normal(term)))
            found.append(Found(listed, False) if listed else forms.get(row))
        return found

    def compile(self) -> LexiconIndex:
        """Index the lexicon now, even if an index of it was compiled when the data was built."""
        terms = [*self.lexicon, *(self.added or ()), *self._grammar.cues]
        self.analyser = Analyser.of(self.language, terms, surface=self.rules == "none")
        self.index = LexiconIndex.of(self.analyser, self._grammar, self._by_term, self.lexicon)
        return self.index

    @lazy
    def _by_term(self) -> dict[Term, Entry]:
        return indexed_entries(self.analyser, self._grammar, self.lexicon, self.added)

    def _compiled_index(self) -> LexiconIndex | None:
        """The index that was compiled when the data was built, if it is of this grammar and lexicon."""
        path = DATA / self.language.code / COMPILED_INDEX
        if self.added or not path.is_file():
            return None
        index = load_arrays(LexiconIndex, path)
        grammar, lexicon = index.checksums
        is_shipped = isinstance(self._given, Language) or lexicon == lexicon_checksum(self._given)
        return index if is_shipped and grammar == grammar_checksum(self._grammar) else None


@dataclass(frozen=True)
class _ByContent:
    """An argument for `lru_cache` that equals another where their contents are equal."""

    value: Any = field(compare=False)
    content: Hashable

    @classmethod
    def of(cls, value: object) -> "_ByContent":
        """For a dict, a file's path or an object that never changes. Any other value equals no earlier one."""
        if isinstance(value, str | Path) and os.path.isfile(value) and os.access(value, os.R_OK):
            with open(value, "rb") as stream:
                return cls(value, (str(value), hashlib.file_digest(stream, "sha1").digest()))
        if isinstance(value, dict):
            return cls(value, repr(value))
        return cls(value, id(value) if value is None or isinstance(value, Lexicon) else object())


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
    return _recent_rules(
        lang, rules, _ByContent.of(lexicon), _ByContent.of(add_words), _ByContent.of(language_file), scale
    )


@lru_cache(maxsize=4)
@collection_paused()
def _recent_rules(
    lang: str | None,
    rules: Literal["all", "none"],
    lexicon: _ByContent,
    add_words: _ByContent,
    language_file: _ByContent,
    scale: ScoreRange | None,
) -> Rules:
    """The last few classifiers are kept, as indexing a lexicon takes as long as a hundred calls on one text each."""
    chosen: Lexicon | Language
    if lexicon.value is None:
        chosen = language = get_language(lang, language_file.value)
    else:
        chosen = load_lexicon(lexicon.value, lang, language_file.value, scale)
        language = chosen.language
    added = None
    if add_words.value is not None:
        words = as_lexicon(add_words.value, language, scale if lexicon.value is None else None, is_addition=True)
        added = Lexicon((entry._replace(source=entry.source or ADDED) for entry in words.typed), language)
    classifier = Rules(chosen, added, rules)
    if rules == "all" and not language.grammar.negates:
        log.warning(
            "no negator is known in '%s', so its 'not good' reads as good; `language_file=` names some", language.code
        )
    return classifier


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


def _batches(texts: Sequence[str]) -> list[Sequence[str]]:
    """At least one batch, each of about `_BATCH_CHARACTERS`."""
    numbers = count_before(lengths_of(texts) + 1)[:-1] // _BATCH_CHARACTERS
    return [texts[start:end] for start, end in pairwise([0, *(np.diff(numbers).nonzero()[0] + 1), len(texts)])]
