"""From an engine's reply to a term."""

from collections.abc import Collection
from functools import cached_property

import regex

from xlsenti.errors import InputError
from xlsenti.lexicon.sentiwordnet import shipped_senses
from xlsenti.text import Language
from xlsenti.translation.dictionary import shipped_dictionary

_WORD = regex.compile(r"[\p{L}\p{N}][\p{L}\p{M}\p{N}]*+(?:['’\u200c-][\p{L}\p{M}\p{N}]++)*+")


def reply_words(reply: str) -> list[str]:
    """The words as the engine wrote them, without the marks that it put around them."""
    return _WORD.findall(reply)


class Tidier:
    """Puts translations in lower case, and undoes an engine's stutter. `listed` are terms known to be real."""

    def __init__(self, source: Language, target: Language, listed: Collection[str] = ()) -> None:
        self._source, self._target, self._listed = source, target, listed

    def term(self, original: str, words: list[str]) -> str:
        """`berbat` for `Berbat Berbat`, but `yavaş yavaş` stays."""
        lower = [self._target.lower(word) for word in words]
        period = next((n for n in range(1, len(lower)) if lower == lower[:n] * (len(lower) // n)), len(lower))
        if period == 1 and len(lower) > 1 and self._is_doubling(original, words[1], lower[0]):
            period = 2
        return " ".join(lower[:period])

    def _is_doubling(self, original: str, second: str, word: str) -> bool:
        """A true doubling is in a dictionary, mirrors the original's, or makes an adverb."""
        doubled, parts = f"{word} {word}", reply_words(original)
        if doubled in self._listed or doubled in self._shipped or len(set(parts)) < len(parts):
            return True
        senses = shipped_senses().get(original, ()) if self._source.code == "en" else ()
        return second == word and {sense.pos for sense in senses} == {"adverb"}

    @cached_property
    def _shipped(self) -> set[str]:
        try:
            return {pair.target for pair in shipped_dictionary(self._source, self._target).pairs}
        except InputError:
            return set()
