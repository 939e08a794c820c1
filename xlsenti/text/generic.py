"""Match words to a lexicon's by stems and affixes, in a language that has no morphology of its own here."""

import gzip
import re
from typing import NamedTuple

import numpy as np
import Stemmer

from xlsenti.shipped import DATA
from xlsenti.text.arrays import MISSING, Bools, Ints, KeyTable, Ragged, Strings, count_before, lengths_of, numbered
from xlsenti.text.detection import common_words
from xlsenti.text.language import Language
from xlsenti.text.words import Words, split_words, without_stretches

_SHORTEST_STEM = 4
"""A term of this many letters may take any ending, and a shorter one only the language file's."""
_SHORTEST_ROOT = 3
"""Of what is left of a word without a prefix or an infinitive's ending."""
_SHORTEST_GUESSED, _LONGEST_ENDING = 5, 3
"""Without a stemmer, a word may lack up to three last letters of a term, if five remain."""

# The ways to match a term, the surest first.
_SAME, _LISTED_FORM, _SAME_STEM, _SAME_BEGINNING, _CUE_WITH_ENDING, _AFTER_NEGATIVE_PREFIX = range(6)


class _Relatives(NamedTuple):
    """Pairs of a word and a vocabulary word that it may be a form of."""

    word: Ints
    term: Ints
    method: Ints
    distance: Ints
    """Ranks the terms that one method found for one word, the likeliest first."""


class GenericMorphology:
    """A word is a form of a vocabulary word that shares its Snowball stem, or else of the longest that begins it.

    The language file's prefixes may stand before it. Where there is no stemmer, a long word may also differ from a
    vocabulary word in that one's last few letters.
    """

    def __init__(self, language: Language, vocabulary: list[str]) -> None:
        self._language, self._grammar = language, language.grammar
        grammar = language.grammar
        try:
            self._stemmer = Stemmer.Stemmer(grammar.code, 0)
        except KeyError:
            self._stemmer = None
        self._spellings = dict(zip(language.lower_words([*grammar.spellings]), grammar.spellings.values(), strict=True))
        # Function words and cues are short and frequent, so they are no forms of other words.
        whole = frozenset(language.lower_words([*grammar.cues, *grammar.function_words, *grammar.clause_words]))
        self._whole = KeyTable.of(Strings.of(sorted(whole)).keys)
        self._common = KeyTable.of(Strings.of(sorted(common_words().get(grammar.code, ()))).keys)
        self._fillers = KeyTable.of(Strings.of(language.lower_words([*grammar.fillers])).keys)
        self._known = frozenset(vocabulary)
        terms = sorted(self._known - whole, key=lambda word: (len(word), word))
        self._vocabulary = Strings.of(sorted(whole) + terms)
        self._first_term = len(whole)

        folded = language.fold_words(sorted(whole) + terms)
        self._by_folded = KeyTable.of(Strings.of(folded).keys)
        self._by_stem = KeyTable.of(Strings.of(self._stems(terms, folded[len(whole) :])).keys)
        self._infinitives = self._folded(grammar.infinitive_endings)
        roots = list(map(self._root, folded))
        self._roots = Strings.of(roots)
        self._is_infinitive = self._roots.lengths < lengths_of(folded)
        self._index_beginnings()
        self._suffixes = KeyTable.of(Strings.of(self._folded(grammar.suffixes)).keys)
        self._negative_suffixes = self._folded(grammar.negative_suffixes)
        self._is_negative = np.array([root.endswith(tuple(self._negative_suffixes)) for root in roots], bool)
        prefixes = Strings.of(self._folded((*grammar.prefixes, *grammar.negative_prefixes)))
        self._prefixes, self._longest_prefix = KeyTable.of(prefixes.keys), prefixes.lengths.max(initial=0)
        self._index_listed_forms()

    def read(self, tokens: list[str]) -> tuple[Words, Ragged]:
        typed, of_token = split_words(self.standard(tokens))
        spellings, number = numbered(without_stretches(typed, self._known))
        words, folded = Strings.of(spellings), self._language.fold_words(spellings)
        is_whole = self._whole.find(words.keys) != MISSING
        # Each word is looked up as it stands, and as what is left after each prefix that it has.
        rows, begin, after_negation = self._prefixed(words)
        rests = words.slices(rows, begin, words.lengths[rows]).tolist()
        forms, folded = spellings + rests, folded + self._language.fold_words(rests)
        stems = self._stems(forms, folded)
        found = self._relatives(Strings.of(forms), Strings.of(folded), Strings.of(stems))
        own = np.arange(len(words))
        word, begin = np.append(own, rows)[found.word], np.append(0 * own, begin)[found.word]
        after_negation = np.append(0 * own, after_negation)[found.word] != 0
        negated = after_negation | self._has_negative_suffix(folded, found)
        order = np.lexsort((begin, found.distance, found.method + after_negation * _AFTER_NEGATIVE_PREFIX, word))
        order = order[~is_whole[word[order]]]

        owners, terms = np.append(own, word[order]), found.term[order]
        bases = Ragged.grouped(np.append(own, 2 * len(own) + terms), owners, len(own))
        negations = Ragged.grouped(np.append(0 * own, negated[order]) != 0, owners, len(own)).values
        lemma = np.where(is_whole | (self._fillers.find(words.keys) != MISSING), own, own + len(own))
        strings = Strings.concatenate([words, Strings.of(stems[: len(own)]), self._vocabulary])
        read = Words(strings, own, lemma, bases, negations, np.zeros(len(own), np.uint8), np.zeros(len(own), np.int64))
        return read, Ragged(number, of_token.offsets)

    def standard(self, tokens: list[str]) -> list[str]:
        words = self._language.lower_words(tokens)
        words = list(map(self._spellings.get, words, words))
        return [word.replace("'", " ") for word in words] if self._grammar.apostrophe_splits else words

    def _prefixed(self, words: Strings) -> tuple[Ints, Ints, Bools]:
        """Each word that has a prefix, the prefix's length, and whether it negates."""
        rows, length = words.owners, words.places + 1
        fits = (length <= self._longest_prefix + 1) & (words.lengths[rows] - length >= _SHORTEST_ROOT)
        rows, length = rows[fits], length[fits]
        _, first, number = np.unique(words.slice_keys(rows, 0, length), return_index=True, return_inverse=True)
        beginnings = self._language.fold_words(words.slices(rows[first], 0, length[first]).tolist())
        found, prefix = self._prefixes.find_all(Strings.of(beginnings).keys[number])
        return rows[found], length[found], prefix >= len(self._grammar.prefixes)

    def _relatives(self, words: Strings, folded: Strings, stems: Strings) -> _Relatives:
        found = []

        def add(method: int, word: Ints, term: Ints, distance: Ints, allowed: Bools) -> None:
            found.append(_Relatives(word[allowed], term[allowed], np.full(allowed.sum(), method), distance[allowed]))

        word, term = self._by_folded.find_all(folded.keys)
        differs = (words.keys[word] != self._vocabulary.keys[term]).astype(np.intp)
        add(_SAME, word, term, differs, (term >= self._first_term) | self._grammar.ignore_diacritics)
        word, form = self._listed_forms.find_all(folded.keys)
        add(_LISTED_FORM, word, self._listed_lemmas[form], form, self._listed_lemmas[form] >= self._first_term)

        # One of the commonest words is no shortened form of a longer one: `sich` is not `sicher`.
        is_common = self._common.find(words.keys) != MISSING
        word, term = self._by_stem.find_all(stems.keys)
        term += self._first_term
        length = self._vocabulary.lengths[term]
        distance = length - 2 * _shared_letters(words, word, self._vocabulary, term)
        add(_SAME_STEM, word, term, distance, ~is_common[word] | (length < words.lengths[word]))

        beginning = self._beginnings.find(folded.slice_keys(folded.owners, 0, folded.places + 1))
        letter = ((beginning != MISSING) & (folded.places > 0)).nonzero()[0]
        word, end, term = folded.owners[letter], folded.places[letter] + 1, self._begun[beginning[letter]]
        is_term, length = term >= self._first_term, folded.lengths[word]
        fits = (end >= _SHORTEST_STEM) & ((self._stemmer is None) | (2 * end > length)) | self._is_infinitive[term]
        fits |= self._suffixes.find(folded.slice_keys(word, end, length)) != MISSING
        for suffix in self._negative_suffixes:
            fits |= folded.slice_keys(word, end, np.minimum(end + len(suffix), length)) == Strings.of([suffix]).keys
        add(_SAME_BEGINNING, word, term, -end, fits & is_term & ~is_common[word])
        add(_CUE_WITH_ENDING, word, term, -end, ~is_term)
        return _Relatives(*map(np.concatenate, zip(*found, strict=True)))

    def _has_negative_suffix(self, folded: list[str], found: _Relatives) -> Bools:
        """A negative suffix may follow and be followed by others, so it is sought in all that was added to the term."""
        if not self._negative_suffixes:
            return np.zeros(len(found.word), bool)
        words = Strings.of(folded)
        offsets, last = count_before(words.lengths + 1), np.full(len(folded), MISSING)
        # An infinitive's ending may begin as a negative suffix does: `-mək` and `-mə`.
        longer = [ending for ending in self._infinitives if ending.startswith(tuple(self._negative_suffixes))]
        pattern = (
            f"(?!{'|'.join(map(re.escape, longer or [chr(1)]))})(?={'|'.join(map(re.escape, self._negative_suffixes))})"
        )
        starts = np.array([suffix.start() for suffix in re.finditer(pattern, " ".join(folded))], np.intp)
        rows = offsets.searchsorted(starts, "right") - 1
        last[rows] = starts - offsets[rows]
        is_added = last[found.word] >= _shared_letters(words, found.word, self._roots, found.term)
        return np.asarray(is_added & ~self._is_negative[found.term] & (found.term >= self._first_term))

    def _index_beginnings(self) -> None:
        """Each term by its root; and without a stemmer also by shorter beginnings, and long cues by themselves."""
        roots, rows = self._roots, np.arange(self._first_term, len(self._roots))
        lengths = roots.lengths[rows]
        if self._stemmer is None:
            owner, end = roots.owners, roots.places + 1
            shortest = np.maximum(self._vocabulary.lengths[owner] - _LONGEST_ENDING, _SHORTEST_GUESSED)
            is_whole, is_term = end == roots.lengths[owner], owner >= self._first_term
            kept = (end >= shortest) & np.where(is_term, ~is_whole, is_whole & ~self._is_infinitive[owner])
            order = (~is_term[kept]).argsort(kind="stable")
            rows, lengths = np.append(rows, owner[kept][order]), np.append(lengths, end[kept][order])
        self._beginnings, self._begun = KeyTable.of(roots.slice_keys(rows, 0, lengths)), rows

    def _index_listed_forms(self) -> None:
        """The inflected forms that the language file and the shipped table give, with their lemmas."""
        cells = [cell for pair in self._grammar.inflections.items() for cell in pair]
        table = DATA / self._grammar.code / "inflections.tsv.gz"
        if self._grammar.listed_forms and table.is_file():
            cells += gzip.decompress(table.read_bytes()).decode().replace("\t", "\n").splitlines()
        self._listed_forms = KeyTable.of(Strings.of(self._folded(cells[::2])).keys)
        self._listed_lemmas = KeyTable.of(self._vocabulary.keys).find(
            Strings.of(self._language.lower_words(cells[1::2])).keys
        )

    def _folded(self, words: tuple[str, ...] | list[str]) -> list[str]:
        return self._language.fold_words(self._language.lower_words(list(words)))

    def _root(self, folded: str) -> str:
        """A folded term without the ending that marks it as an infinitive."""
        roots = (folded.removesuffix(ending) for ending in self._infinitives)
        return next((root for root in roots if root != folded and len(root) >= _SHORTEST_ROOT), folded)

    def _stems(self, words: list[str], folded: list[str]) -> list[str]:
        return folded if self._stemmer is None else list(self._stemmer.stemWords(words))


def _shared_letters(one: Strings, rows: Ints, other: Strings, other_rows: Ints) -> Ints:
    """How many letters each pair of strings has in common at its beginning."""
    shared = np.minimum(one.lengths[rows], other.lengths[other_rows])
    left, right = one.slices(rows, 0, shared), other.slices(other_rows, 0, shared)
    differing = (left.values != right.values).nonzero()[0]
    np.minimum.at(shared, left.owners[differing], left.places[differing])
    return shared
