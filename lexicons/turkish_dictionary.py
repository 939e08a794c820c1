"""Merge written word lists and wordnet links into the ranked tables of the shipped dictionary."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace

from xlsenti.text import Analyser, Language
from xlsenti.translation.dictionary import Dictionary, Pair
from xlsenti.translation.dictionary.wordnet import shipped_synsets
from xlsenti.translation.gloss.phrasing import get_phrasing
from xlsenti.translation.gloss.terms import roles

_MOST_LINKS = 3
_SHORTEST = 3


def ranked_rows(
    language: Language, written: Dictionary, opposite: Dictionary, links: Dictionary, frequency: Callable[[str], float]
) -> Iterator[tuple[str, ...]]:
    """Rows of word, translation, part of speech, synset and origin, with each word's best translation first.

    The pairs `written` for this direction come first, then those of the `opposite` list, then the few heaviest links.
    A pair is heavier for a translation of higher Zipf `frequency`, and for an earlier sense of the English word.
    """

    def weight(pair: Pair) -> float:
        senses = shipped_synsets()[pair.synset].senses if pair.synset else ()
        return (1 + frequency(pair.target)) / min((n for word, n in senses if word in pair[:2]), default=1)

    weights: dict[str, dict[str, float]] = defaultdict(lambda: defaultdict(float))
    best_link: dict[tuple[str, str], Pair] = {}
    for pair in sorted(links.pairs, key=weight, reverse=True):
        weights[pair.source][pair.target] += weight(pair)
        best_link.setdefault(pair[:2], pair)

    origins = dict.fromkeys((pair[:2] for pair in written.pairs), "model-written")
    screen = _Screen(language, {word for word, _ in origins}, (pair.target for pair in opposite.pairs))
    for pair in opposite.reversed(frequency).pairs:
        if screen.admits(pair.source):
            origins.setdefault(pair[:2], "model-written, reversed")
    screen = _Screen(language, {word for word, _ in origins}, weights)
    for word, targets in weights.items():
        if screen.admits(word) and not screen.is_form(word):
            for target in sorted(targets, key=targets.__getitem__, reverse=True)[:_MOST_LINKS]:
                origins.setdefault((word, target), "wiktionary")
    for words in sorted(origins, key=lambda words: words[0]):
        yield (*best_link.get(words, Pair(words[0], words[1]))[:4], origins[words])


class _Screen:
    """Tells which new headwords would hide a better reading by the `known` ones."""

    def __init__(self, language: Language, known: set[str], new: Iterable[str]) -> None:
        self._known = known
        terms = list(new)
        self._words = dict(zip(terms, Analyser.of(language, known).read(terms), strict=True))
        self._roles = roles(language, replace(get_phrasing(language.code), correlatives=()))

    def admits(self, term: str) -> bool:
        """Not a conjugated verb (`çıktı`), a phrase that the gloss composes (`çok büyük`), or a mere symbol."""
        words = self._words[term]
        composed = len(words) > 1 and (words[0].lemma in self._roles or self._roles.get(words[-1].lemma) == "negator")
        conjugated = not words[-1].tags.isdisjoint({"finite", "negative"})
        return term in self._known or not (composed or conjugated or len(term) < _SHORTEST)

    def is_form(self, term: str) -> bool:
        """Whether it is a form of a known word, as `falls` is of `fall`."""
        first, *rest = self._words[term]
        return not rest and term not in self._known and any(base in self._known for base in first.bases)
