"""The rules for a file whose rows may be in several languages."""

import logging
from collections import Counter
from collections.abc import Generator
from contextlib import closing
from dataclasses import replace
from functools import lru_cache
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from xlsenti.lexicon import Entry, Lexicon
from xlsenti.rules.classifier import Rules
from xlsenti.rules.weighing import Scored
from xlsenti.text import AnalysedTexts, Language
from xlsenti.text.arrays import Ints
from xlsenti.text.detection import has_written_file, identify
from xlsenti.verdicts import Verdicts

log = logging.getLogger(__name__)
_Key = TypeVar("_Key")

AUTO = "auto"
"""In place of a language's code, it asks for each row's language to be found and given."""
LANGUAGE = "language"
"""The column of `Verdicts.details` that holds each row's language."""

# benchmarks/mixed.py shows how these were chosen.
TURKISH_SHARE = 0.5
"""A row is Turkish without more ado if this share of its letters is in words that parse as Turkish ones.

The first letter of each does not count, as short words of any language parse by chance.
"""
PLAIN_ODDS = 5.0
"""Otherwise it is Turkish unless another language's log odds against Turkish reach this, or twice it for a rare one."""
FEWEST_LETTERS = 6
"""A row with fewer letters is plainly in another language only if they are of another script."""
_MOST_NAMED = 5
_LAST_LATIN = ord("ɏ")


class MultilingualRules(Rules):
    """The Turkish rules, which hand a row that is plainly in another shipped language to that language's.

    With `auto`, Turkish has that preference only in a row whose words parse as Turkish. `added` words apply to
    every row.
    """

    def __init__(self, turkish: Rules, auto: bool = False) -> None:
        vars(self).update(vars(turkish))
        self._turkish, self.auto = turkish, auto

    def __reduce__(self) -> Any:
        return MultilingualRules, (self._turkish, self.auto)

    def verdicts(self, scored: Scored, **options: Any) -> Verdicts:
        verdicts, texts = super().verdicts(scored, **options), scored.texts.tokens.texts
        languages = self.languages(scored.texts)
        evidence = list(verdicts.evidence or ())
        for code in set(languages.tolist()) - {self.language.code}:
            rows = np.flatnonzero(languages == code)
            own = self.rules_of(code).judge([texts[row] for row in rows.tolist()], **options)
            verdicts.predictions[rows], verdicts.scores[rows] = own.predictions, own.scores
            for name, column in own.details.items():
                verdicts.details[name][rows] = column
            for row, parts in zip(rows.tolist(), own.evidence or (), strict=False):
                evidence[row] = parts
        languages[np.isnan(verdicts.scores)] = None
        return replace(
            verdicts, evidence=verdicts.evidence and evidence, details={LANGUAGE: languages, **verdicts.details}
        )

    def rules_of(self, code: str) -> Rules:
        """The rules for rows in another language."""
        return shipped_rules(code, *(self.added.typed if self.added else ()))

    def noting(
        self, judged: Generator[tuple[_Key, Verdicts], None, None]
    ) -> Generator[tuple[_Key, Verdicts], None, None]:
        """Pass on a run's verdicts, then count those in other languages in a note. Only `auto` keeps the column."""
        counts: Counter[str] = Counter()
        with closing(judged):
            for key, verdicts in judged:
                details = dict(verdicts.details)
                languages = details.pop(LANGUAGE)
                counts.update(languages[languages != self.language.code].tolist())
                yield key, verdicts if self.auto else replace(verdicts, details=details)
        self.note_languages(counts)

    def note_languages(self, counts: Counter[str]) -> None:
        """Say how many rows were in other languages, given the rows of each."""
        counts = Counter({code: rows for code, rows in counts.items() if code and code != self.language.code})
        if counts and not self.auto:
            most = ", ".join(f"{code} {count:,}" for code, count in counts.most_common(_MOST_NAMED))
            rows = "1 row was" if counts.total() == 1 else f"{counts.total():,} rows were"
            more = ", ..." * (len(counts) > _MOST_NAMED)
            log.info("%s judged in another language than Turkish (%s%s); `lang=` sets one for all", rows, most, more)

    def languages(self, texts: AnalysedTexts) -> NDArray[np.object_]:
        """The code of the language that each text is judged in."""
        languages = np.full(len(texts.tokens), self.language.code, object)
        letters, parsed, latin = _letter_counts(texts)
        looks_turkish = parsed >= TURKISH_SHARE * letters
        if self.auto:
            is_open, in_doubt = letters > 0, looks_turkish
        else:
            is_open, in_doubt = ~looks_turkish & ((letters >= FEWEST_LETTERS) | (latin == 0)), latin > 0
        if len(rows := np.flatnonzero(is_open)):
            found, odds = identify([texts.tokens[row] for row in rows.tolist()], self.language.code, shipped=True)
            is_rare = ~np.fromiter(map(has_written_file, found), bool, len(found))
            is_plain = odds >= PLAIN_ODDS * in_doubt[rows] * (1 + is_rare)
            languages[rows[is_plain]] = found[is_plain]
        return languages


def is_auto(lang: str | None) -> bool:
    return lang is not None and lang.strip().lower() == AUTO


def _letter_counts(texts: AnalysedTexts) -> list[Ints]:
    """For each text, the letters of its words; of those that parse as Turkish; and of those in the Latin alphabet."""
    words = texts.words
    letters = words.forms.lengths[words.spelling] * texts.is_word
    first = words.forms.values.take(words.forms.offsets[words.spelling], mode="clip")
    kinds = letters, (letters - 1).clip(0) * ~words.is_pos("", "name"), letters * (first <= _LAST_LATIN)
    starts = texts.row.searchsorted(np.arange(len(texts.tokens)))
    return [np.add.reduceat(kind.take(texts.word), starts) if len(starts) else starts for kind in kinds]


@lru_cache(maxsize=32)
def shipped_rules(code: str, *added: Entry) -> Rules:
    """Load a language's shipped rules with any added words, once."""
    language = Language(code)
    return Rules(language, Lexicon(added, language) if added else None)
