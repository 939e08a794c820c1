"""The dictionaries of a build, refused where they run the wrong way or do not fit."""

from collections.abc import Collection, Sequence
from os import PathLike, fspath
from typing import TypeAlias

from xlsenti.errors import InputError
from xlsenti.text import Language
from xlsenti.text.frequencies import frequencies
from xlsenti.translation.dictionary import Dictionary, read_dictionary, shipped_dictionary

DictionaryLike: TypeAlias = Dictionary | str | PathLike[str]

_LEAST_MATCHED = 0.02
"""Of the dictionary's headwords or the terms, whichever are fewer."""
_FEWEST_TO_JUDGE = 200
_LEAST_FAMILIAR = 0.2
_FAMILIAR = 3.0
"""A Zipf frequency."""


def fitting_dictionaries(
    given: Sequence[DictionaryLike], terms: Collection[str], source: Language, target: Language, *, needed: bool
) -> list[Dictionary]:
    """Read the dictionaries that are to translate `terms`. If one is `needed`, the default is the shipped one."""
    if isinstance(given, str | PathLike):
        raise InputError("the dictionaries are a list of files; put a single one in a list")
    if source.code == target.code:
        raise InputError(f"the words are in '{source.code}' already; name another language with --to")
    if needed and not given:
        return [shipped_dictionary(source, target)]
    dictionaries = [d if isinstance(d, Dictionary) else read_dictionary(fspath(d), source, target) for d in given]
    for dictionary in dictionaries:
        _check_headwords(dictionary, terms, source, target)
        _check_translations(dictionary, source, target)
    return dictionaries


def _check_headwords(dictionary: Dictionary, terms: Collection[str], source: Language, target: Language) -> None:
    headwords = {pair.source for pair in dictionary.pairs}
    matched = sum(word in terms for word in headwords)
    backwards = sum(word in terms for word in {pair.target for pair in dictionary.pairs})
    least = max(_LEAST_MATCHED * min(len(headwords), len(terms)), 1)
    direction = f"from '{source.code}' to '{target.code}'"
    if backwards >= least and backwards > 2 * matched:
        problem = f"it runs in the wrong direction: its translations, not its headwords, are in '{source.code}'"
        remedy = f"give one {direction}, or head its columns '{target.code}' and '{source.code}'"
        raise InputError(f"{problem}; {remedy}", dictionary.name)
    if matched < least:
        problem = f"it matches almost nothing: {matched:,} of its {len(headwords):,} headwords are among the words"
        raise InputError(f"{problem} to translate; give a dictionary {direction}", dictionary.name)


def _check_translations(dictionary: Dictionary, source: Language, target: Language) -> None:
    """Familiar words have familiar translations, unless those are in some third language."""
    there, here = frequencies(source), frequencies(target)
    pairs = (pair for pair in dictionary.pairs if pair.source != pair.target and pair.target.isalpha())
    words = {pair.target for pair in pairs if there.get(pair.source, 0) >= 1e-5}
    if here and len(words) >= _FEWEST_TO_JUDGE:
        familiar = sum(here.zipf(word) >= _FAMILIAR for word in words)
        if familiar < _LEAST_FAMILIAR * len(words):
            problem = f"its translations are not in '{target.code}'; name their language with --to"
            raise InputError(problem, dictionary.name)
