"""Tell whether terms are in a lexicon's language, and drop those that are not."""

from collections.abc import Iterable, Sequence

import wordfreq

from xlsenti.errors import InputError
from xlsenti.interpreter import collection_paused
from xlsenti.lexicon.lexicon import BuildLog, Lexicon
from xlsenti.text.detection import common_words
from xlsenti.text.frequencies import WordFilter, words_of

_FEWEST_TERMS = 10
_SAMPLE = 300
_LEAST_SHARE = 0.3
_MARGIN = 5
"""A word counts for a language in which it is so many times as frequent as in the other."""
_LEAD = 4
"""The other language must have so many times as many words that count for it."""


@collection_paused()
def filter_lexicon(lexicon: Lexicon, texts: Iterable[str] | None = None) -> Lexicon:
    """Keep the terms whose words are in the lexicon's language, and those without words, such as emoji.

    Parameters
    ----------
    lexicon : Lexicon
        The terms to filter.
    texts : iterable of str, optional
        Texts in the language, in place of its frequency list.
    """
    language, stages = lexicon.language, BuildLog()
    judge = WordFilter(language, texts)
    kept = [entry for term, entry in lexicon.items() if judge.accepts(term) or not words_of(term, language)]
    stages.record("filter", [entry.term for entry in kept], {f"not in '{language.code}'": len(lexicon) - len(kept)})
    if not kept:
        raise InputError(f"none of the terms is in '{language.code}'; name their language with `lang=`")
    return Lexicon(kept, language, lexicon.notes | {"filtered": str(stages.done[0])})


def other_language(terms: Sequence[str], assumed: str) -> str | None:
    """The language that many terms are plainly in, where few are in `assumed`."""
    words = [term.replace("İ", "i").casefold() for term in terms if term.isalpha()]
    words = words[:: len(words) // _SAMPLE + 1]
    if len(words) < _FEWEST_TERMS or assumed not in common_words():
        return None

    def shares(code: str) -> list[float]:
        listed = wordfreq.get_frequency_dict(code, "small")
        return [listed.get(word, 0.0) for word in words]

    def wins(ours: list[float], theirs: list[float]) -> float:
        return sum(one > _MARGIN * other for one, other in zip(ours, theirs, strict=True)) / len(words)

    own = shares(assumed)
    # The other lists are slow to load. English words stray into all of them.
    if wins(own, [0.0] * len(words) if assumed == "en" else shares("en")) >= _LEAST_SHARE:
        return None
    others = {code: shares(code) for code in common_words()}
    code = max(others, key=lambda code: (wins(others[code], own), sum(others[code])))
    return code if wins(others[code], own) >= max(_LEAST_SHARE, _LEAD * wins(own, others[code])) else None
