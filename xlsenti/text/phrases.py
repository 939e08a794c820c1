"""Find the terms of a lexicon or dictionary in analysed texts."""

from dataclasses import dataclass
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from xlsenti.text.analysis import AnalysedTexts
from xlsenti.text.arrays import MISSING, Bools, Ints, Ragged, Strings, first_in_groups, leftmost, lengths_of, numbered
from xlsenti.text.key_tables import KeyTable
from xlsenti.text.words import Words

_LONGEST_MATCH = 12
"""In words, with any that are skipped."""


class Hits(NamedTuple):
    """Places where terms were found. Of those with one start and end, the most specific comes first."""

    start: Ints
    end: Ints
    term: Ints
    negated: Bools
    """Whether the words' affixes negate the term."""
    base: Ints
    """Which of `Words.bases.values` the last word was matched by."""

    def take(self, rows: Ints | Bools) -> "Hits":
        numbers = rows.nonzero()[0] if rows.dtype == bool else rows
        return Hits(*(column[numbers] for column in self))  # type: ignore[arg-type]

    @staticmethod
    def concatenate(parts: list["Hits"]) -> "Hits":
        return Hits(*map(np.concatenate, zip(*parts, strict=True)))


@dataclass(frozen=True, eq=False, repr=False)
class PhraseMatcher:
    """A trie of terms. A word matches a term's word that is one of its bases, so `beğenmedim` matches `beğenmek`.

    Node `n` is the beginning that has only the word `n`. The nodes of longer beginnings follow, one for each edge.
    """

    words: Strings
    """The distinct words of the terms."""
    word_table: KeyTable
    edges: KeyTable
    """By a node's number times the number of words, plus the next word's number."""
    term: NDArray[np.int32]
    """For each node, the first term that ends there, or MISSING."""
    expects: NDArray[np.int64]
    """For each node, a Bloom filter of the words that can follow."""

    @classmethod
    def of(cls, terms: list[tuple[str, ...]]) -> Self:
        """Index some terms, each as its words from `Analyser.term_words`."""
        distinct, numbers = numbered([word for term in terms for word in term])
        spelt, count = Ragged.from_lengths(numbers, lengths_of(terms)), len(distinct)
        rows = spelt.lengths.nonzero()[0]
        node = np.full(len(terms), MISSING)
        node[rows] = numbers[spelt.offsets[rows]]
        edges = [np.zeros(0, np.int64)]
        for depth in range(1, _LONGEST_MATCH):
            rows = rows[spelt.lengths[rows] > depth]
            new, edge = np.unique(node[rows] * count + numbers[spelt.offsets[rows] + depth], return_inverse=True)
            node[rows] = count + sum(map(len, edges)) + edge
            edges.append(new)
        keys = np.concatenate(edges)
        expects = np.zeros(count + len(keys), np.int64)
        np.bitwise_or.at(expects, keys // max(count, 1), _bloom(keys % max(count, 1)))
        whole = ((spelt.lengths > 0) & (spelt.lengths <= _LONGEST_MATCH)).nonzero()[0]
        term = np.append(whole, MISSING)[first_in_groups(node[whole], len(expects))]
        words = Strings.of(distinct)
        return cls(words, KeyTable.of(words.keys), KeyTable.of(keys), term.astype(np.int32), expects)

    def find(self, texts: AnalysedTexts, skipped: Bools | None = None) -> tuple[Hits, Hits]:
        """Every match of one word, with the word's number as its start, and every match of several, by their places.

        The words that are `skipped`, of the texts' distinct words, may stand inside a phrase.
        """
        words = texts.words
        known, node = self._known_bases(words)
        term = self.term[node].astype(np.intp)
        single = Hits(known.owners, known.owners + 1, term, words.negated[known.values], known.values)
        skipped = np.zeros(len(words), bool) if skipped is None else skipped
        phrases = self._phrases(texts.word, known, node, single, skipped)
        return single.take(term != MISSING), phrases.take(phrases.start.argsort(kind="stable"))

    def longest(self, texts: AnalysedTexts, skipped: Bools | None = None) -> Hits:
        """From the left, the longest and most specific term at each place that no earlier match has used."""
        single, phrases = self.find(texts, skipped)
        chosen = first_in_groups(single.start, len(texts.words))[texts.word]
        best = first_in_groups(phrases.start, len(chosen), phrases.start - phrases.end + _LONGEST_MATCH)
        chosen = np.where(best != MISSING, best + len(single.start), chosen)
        start = (chosen != MISSING).nonzero()[0]
        hits = Hits.concatenate([single, phrases]).take(chosen[start])
        hits = hits._replace(start=start, end=start + hits.end - hits.start)
        return hits.take(leftmost(hits.start, hits.end))

    def _known_bases(self, words: Words) -> tuple[Ragged, Ints]:
        """Each word's distinct bases that some term has, as places in `words.bases.values`, and their numbers here."""
        number = self.word_table.find(words.forms.keys)[words.bases.values]
        known = (number != MISSING).nonzero()[0]
        pairs = words.bases.owners[known] * len(self.words) + number[known]
        known = known[np.sort(np.unique(pairs, return_index=True)[1])]
        return Ragged.from_lengths(known, np.bincount(words.bases.owners[known], minlength=len(words))), number[known]

    def _phrases(self, word: Ints, known: Ragged, number: Ints, single: Hits, skipped: Bools) -> Hits:
        """Follow the trie from every place at once, a word at a time."""
        expects, offers = np.zeros(len(known), np.int64), -skipped.astype(np.int64)
        np.bitwise_or.at(expects, known.owners, self.expects[number])
        np.bitwise_or.at(offers, known.owners, _bloom(number))
        start = (expects.take(word[:-1]) & offers.take(word[1:])).nonzero()[0]
        path, base = known.members(word[start])
        start, node, negated = start[path], number[base], single.negated[base]
        found = [single.take(start[:0])]
        for length in range(2, _LONGEST_MATCH + 1):
            # A text ends with a token that continues nothing, so no phrase runs into the next.
            following = word[start + length - 1]
            alive = (self.expects[node] & offers[following]).nonzero()[0]
            if not len(alive):
                break
            path, base = known.members(following[alive])
            path = alive[path]
            edge = self.edges.find(node[path] * len(self.words) + number[base])
            taken = (edge != MISSING).nonzero()[0]
            path, base, child = path[taken], base[taken], edge[taken] + len(self.words)
            term = self.term[child].astype(np.intp)
            hits = Hits(
                start[path], start[path] + length, term, negated[path] != single.negated[base], single.base[base]
            )
            found.append(hits.take(term != MISSING))
            waiting = alive[skipped[following[alive]]]
            start, node = np.concatenate([hits.start, start[waiting]]), np.concatenate([child, node[waiting]])
            negated = np.concatenate([hits.negated, negated[waiting]])
        return Hits.concatenate(found)


def _bloom(words: NDArray[Any]) -> NDArray[np.int64]:
    return np.asarray(1 << words % 63)
