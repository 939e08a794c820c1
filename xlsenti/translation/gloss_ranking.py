"""Merge written word lists and wordnet links into the ranked tables of the shipped dictionary."""

from collections import defaultdict
from collections.abc import Callable, Iterator

from xlsenti.text import Language
from xlsenti.text.phrasing import get_phrasing
from xlsenti.translation.dictionary import Dictionary, Pair
from xlsenti.translation.gloss_terms import roles
from xlsenti.translation.wordnet import shipped_synsets

_MOST_LINKS = 3
_SHORTEST = 3


def ranked_rows(
    language: Language, written: Dictionary, opposite: Dictionary, links: Dictionary, frequency: Callable[[str], float]
) -> Iterator[tuple[str, ...]]:
    """Rows of word, translation, part of speech, synset and source, with each word's best translation first.

    The pairs `written` for this direction come first, then those of the `opposite` list, then the few heaviest links.
    A pair is heavier for a translation of higher Zipf `frequency`, and for an earlier sense of the English word.
    """

    def weight(pair: Pair) -> float:
        return (1 + frequency(pair.target)) / (_sense_number(pair) or 1)

    weights: dict[str, dict[str, float]] = defaultdict(lambda: defaultdict(float))
    best_link: dict[tuple[str, str], Pair] = {}
    for pair in sorted(filter(_sense_number, links.pairs), key=weight, reverse=True):
        weights[pair.source][pair.target] += weight(pair)
        best_link.setdefault(pair[:2], pair)

    def fit(pair: Pair) -> tuple[int, float]:
        return opposite.translations(pair.target).index(pair.source), -weight(pair)

    sources = dict.fromkeys((pair[:2] for pair in written.pairs), "model-written")
    for pair in sorted(opposite.reversed().pairs, key=fit):
        sources.setdefault(pair[:2], "model-written, reversed")
    for word, targets in weights.items():
        for target in sorted(targets, key=targets.__getitem__, reverse=True)[:_MOST_LINKS]:
            sources.setdefault((word, target), "wiktionary")
    is_headword = _headword_test(language)
    for words in sorted(sources, key=lambda words: words[0]):
        if written.translations(words[0]) or is_headword(words[0]):
            yield (*best_link.get(words, Pair(*words)), sources[words])


def _headword_test(language: Language) -> Callable[[str], bool]:
    """Refuses what would hide a better reading: a verb's form (`çıktı`), a phrase such as `çok büyük`, a symbol."""
    phrasing = get_phrasing(language.code)
    reader, grammatical = language.reader(), roles(language, phrasing)

    def is_headword(term: str) -> bool:
        words = reader.words(term)
        is_composed = len(words) > 1 and (words[0].lemma in grammatical or words[-1].lemma in phrasing.negators)
        return len(term) >= _SHORTEST and not is_composed and words[-1].tags.isdisjoint({"finite", "negative"})

    return is_headword


def _sense_number(pair: Pair) -> int:
    """Which sense of its English word a link is to. 0 for a name, which wordnet capitalises: names are not glossed."""
    senses = shipped_synsets()[pair.synset].senses if pair.synset else ()
    return min((number for word, number in senses if word in pair[:2]), default=0)
