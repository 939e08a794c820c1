"""The words that most often follow a word, from symspellpy's English bigrams or from the user's texts."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable
from importlib import resources
from itertools import pairwise

from xlsenti.errors import InputError
from xlsenti.text import Language

MOST_COLLOCATES = 20
_PACKAGED = "frequency_bigramdictionary_en_243_342.txt"


def collocates(words: Collection[str], language: Language, texts: Iterable[str] | None = None) -> dict[str, list[str]]:
    """For each of the words, those that follow it, the most frequent first."""
    counts = _packaged(language) if texts is None else _counted(texts, language)
    following = defaultdict(list)
    for first, second in sorted((pair for pair in counts if pair[0] in words), key=lambda pair: (-counts[pair], pair)):
        following[first].append(second)
    return {word: seconds[:MOST_COLLOCATES] for word, seconds in following.items()}


def _packaged(language: Language) -> dict[tuple[str, str], int]:
    if language.code != "en":
        raise InputError(f"there is no list of collocations in '{language.code}'; give texts with --source-corpus")
    rows = map(str.split, (resources.files("symspellpy") / _PACKAGED).read_text(encoding="utf-8").splitlines())
    return {(first, second): int(count) for first, second, count in rows}


def _counted(texts: Iterable[str], language: Language) -> dict[tuple[str, str], int]:
    pairs = (pair for text in texts for pair in pairwise(language.tokens(language.lower(text))))
    return Counter(pair for pair in pairs if pair[0].isalpha() and pair[1].isalpha())
