"""Refuse a dictionary whose words are not in the languages that it is to translate between."""

from collections.abc import Container

from xlsenti.errors import InputError
from xlsenti.text import Language
from xlsenti.text.frequencies import frequencies
from xlsenti.translation.dictionary import Dictionary

_FEWEST_TO_JUDGE = 200
_LEAST_FAMILIAR = 0.2
_FAMILIAR, _COMMON = 1e-6, 1e-5
"""Shares of running text."""
_LEAST_BACKWARDS = 0.02


def check_languages(dictionary: Dictionary, source: Language, target: Language, terms: Container[str] = ()) -> None:
    """Frequencies tell the languages apart, and so do any `terms` that are known to be in `source`."""
    there, here = frequencies(source), frequencies(target)

    def side(word: str) -> int:
        """1 for a word of the source language, -1 for one of the target, and 0 if nothing tells."""
        ours, theirs = there.get(word, 0), here.get(word, 0)
        return 1 if word in terms or ours > max(theirs, _FAMILIAR) else -(theirs > max(ours, _FAMILIAR))

    pairs = [pair for pair in dictionary.pairs if pair.source != pair.target]
    sample = pairs[:: len(pairs) // 5000 + 1]
    leanings = [side(pair.source) - side(pair.target) for pair in sample]
    forwards, backwards = sum(lean > 0 for lean in leanings), sum(lean < 0 for lean in leanings)
    if backwards > max(2 * forwards, _LEAST_BACKWARDS * len(sample)):
        problem = f"it runs in the wrong direction: its translations, not its headwords, are in '{source.code}'"
        remedy = f"give one from '{source.code}' to '{target.code}', or head its columns"
        raise InputError(f"{problem}; {remedy} '{target.code}' and '{source.code}'", dictionary.name)
    # Common words have familiar translations, unless those are in some third language.
    words = {pair.target for pair in pairs if pair.target.isalpha() and there.get(pair.source, 0) >= _COMMON}
    familiar = sum(here.get(word, 0) >= _FAMILIAR for word in words)
    if here and len(words) >= _FEWEST_TO_JUDGE and familiar < _LEAST_FAMILIAR * len(words):
        raise InputError(f"its translations are not in '{target.code}'; name their language with --to", dictionary.name)
