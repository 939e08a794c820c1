"""Get further translations of a word by sending it to an engine in a context (Demirtas 2013, section 7.2.2)."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from importlib import resources
from itertools import combinations
from typing import NamedTuple

import regex

from xlsenti.errors import InputError
from xlsenti.text import Language

MOST_COLLOCATES = 20
_ENGLISH_BIGRAMS = "frequency_bigramdictionary_en_243_342.txt"
_WORD = regex.compile(r"[\p{L}\p{N}][\p{L}\p{M}\p{N}]*+(?:['’\u200c-][\p{L}\p{M}\p{N}]++)*+")
_MOST_COORDINATED = 10
"""Pair at most this many words that share a translation, as the pairs grow with the square of their number."""
_SHORTEST_INFLECTED = 4
"""A shorter collocate must match whole, as it begins too many other words."""


@dataclass(frozen=True)
class Vocabulary:
    """The terms, the most useful first, with the translations that the engine gave them alone."""

    terms: Sequence[str]
    translations: Mapping[str, str]
    source: Language
    target: Language
    texts: Iterable[str] | None = None
    """In the source language, for collocations."""


class Probe(NamedTuple):
    """A text that holds some terms, and a `helper` text whose translation shows where theirs are."""

    terms: tuple[str, ...]
    text: str
    helper: str = ""


class Context(NamedTuple):
    """How to make the texts of one kind of context, and how to find the terms' translations in the replies."""

    probes: Callable[[Vocabulary], Iterator[Probe]]
    extract: Callable[[list[str], list[str], Language], list[list[str]]]
    """From the words of a probe's reply and of its helper's, the words for each term; nothing where that fails."""
    is_cut: bool = False
    """Whether only the most frequent results are kept."""


def reply_words(reply: str) -> list[str]:
    """The words as the engine wrote them, without the marks that it put around them."""
    return _WORD.findall(reply)


def collocates(words: Collection[str], language: Language, texts: Iterable[str] | None = None) -> dict[str, list[str]]:
    """For each of the words, those that most often follow it in `texts`, or else in symspellpy's English bigrams."""
    if texts is not None:
        from nltk.collocations import BigramCollocationFinder

        finder = BigramCollocationFinder.from_documents(language.tokens(language.lower(text)) for text in texts)
        finder.apply_word_filter(lambda word: not word.isalpha())
        counts = finder.ngram_fd
    elif language.code == "en":
        rows = map(str.split, (resources.files("symspellpy") / _ENGLISH_BIGRAMS).read_text("utf-8").splitlines())
        counts = {(first, second): int(count) for first, second, count in rows}
    else:
        raise InputError(f"there is no list of collocations in '{language.code}'; give texts with `source_corpus=`")
    following = defaultdict(list)
    for first, second in sorted((pair for pair in counts if pair[0] in words), key=lambda pair: (-counts[pair], pair)):
        following[first].append(second)
    return {word: seconds[:MOST_COLLOCATES] for word, seconds in following.items()}


def _collocations(vocabulary: Vocabulary) -> Iterator[Probe]:
    following = collocates(set(vocabulary.terms), vocabulary.source, vocabulary.texts)
    return (Probe((term,), f"{term} {other}", other) for term in vocabulary.terms for other in following.get(term, ()))


def _without_collocate(words: list[str], other: list[str], target: Language) -> list[list[str]]:
    """`ormanlık alanları` less `alanları` is `ormanlık`. The collocate may have taken an ending."""
    wanted, lower = target.lower(" ".join(other)), [target.lower(word) for word in words]
    for start in reversed(range(len(words) - len(other) + 1) if other else ()):
        found = " ".join(lower[start : start + len(other)])
        if found == wanted or (len(wanted) >= _SHORTEST_INFLECTED and found.startswith(wanted)):
            return [words[:start] + words[start + len(other) :]]
    return []


def _coordinations(vocabulary: Vocabulary) -> Iterator[Probe]:
    conjunctions = ("and",) if vocabulary.source.code == "en" else vocabulary.source.grammar.conjunctions
    if not conjunctions:
        raise InputError(f"'{vocabulary.source.code}' has no known word for 'and'; drop `context=` coordination")
    sharing = defaultdict(list)
    for term in vocabulary.terms:
        if term in vocabulary.translations and conjunctions[0] not in term.split():
            sharing[vocabulary.translations[term]].append(term)
    pairs = (pair for terms in sharing.values() for pair in combinations(terms[:_MOST_COORDINATED], 2))
    return (Probe(pair, f" {conjunctions[0]} ".join(pair), conjunctions[0]) for pair in pairs)


def _split(words: list[str], conjunction: list[str], target: Language) -> list[list[str]]:
    """`etkili ve nüfuzlu` is `etkili` and `nüfuzlu`."""
    joints = {target.lower(" ".join(conjunction)), *target.grammar.conjunctions}
    places = [place for place, word in enumerate(words) if target.lower(word) in joints]
    return [words[: places[0]], words[places[0] + 1 :]] if len(places) == 1 else []


def _with_full_stops(vocabulary: Vocabulary) -> Iterator[Probe]:
    return (Probe((term,), f"{term}.") for term in vocabulary.terms)


CONTEXTS = {
    "collocation": Context(_collocations, _without_collocate, is_cut=True),
    "coordination": Context(_coordinations, _split),
    "punctuation": Context(_with_full_stops, lambda words, *_: [words]),
}


def texts_of(probes: Iterable[Probe]) -> list[str]:
    """What to send. A helper goes before the first text that needs it, so that a quota does not part them."""
    return list(dict.fromkeys(text for probe in probes for text in (probe.helper, probe.text) if text))


def extracted(context: Context, probe: Probe, replies: Mapping[str, str], target: Language) -> list[list[str]]:
    """The words that translate each of a probe's terms, or none where they cannot be told from the rest."""
    words = context.extract(reply_words(replies[probe.text]), reply_words(replies.get(probe.helper, "")), target)
    return words or [[] for _ in probe.terms]
