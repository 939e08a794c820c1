"""The dictionaries of a build, refused where they run the wrong way or do not fit."""

from collections.abc import Collection, Sequence
from os import PathLike, fspath
from typing import TypeAlias

from xlsenti.errors import InputError
from xlsenti.text import Language
from xlsenti.translation.dictionary import Dictionary, read_dictionary, shipped_dictionary
from xlsenti.translation.dictionary_languages import check_languages

DictionaryLike: TypeAlias = Dictionary | str | PathLike[str]

_LEAST_MATCHED = 0.02
"""Of the dictionary's headwords or the terms, whichever are fewer."""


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
        check_languages(dictionary, source, target, terms)
        _check_headwords(dictionary, terms, source, target)
    return dictionaries


def _check_headwords(dictionary: Dictionary, terms: Collection[str], source: Language, target: Language) -> None:
    headwords = {pair.source for pair in dictionary.pairs}
    matched = sum(word in terms for word in headwords)
    if matched < max(_LEAST_MATCHED * min(len(headwords), len(terms)), 1):
        problem = f"it matches almost nothing: {matched:,} of its {len(headwords):,} headwords are among the words"
        remedy = f"give a dictionary from '{source.code}' to '{target.code}'"
        raise InputError(f"{problem} to translate; {remedy}", dictionary.name)
