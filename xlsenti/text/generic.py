"""Match words to a lexicon's by stems and affixes, in a language that has no morphology of its own here."""

import gzip
import re
import unicodedata
from collections.abc import Iterable
from enum import IntEnum
from typing import NamedTuple

import numpy as np
import Stemmer

from xlsenti.shipped import DATA
from xlsenti.text.arrays import MISSING, Bools, Ints, Ragged, Strings, count_before, lengths_of, numbered
from xlsenti.text.detection import common_words
from xlsenti.text.key_tables import KeyTable
from xlsenti.text.language import Language
from xlsenti.text.segmentation import letter_classes
from xlsenti.text.words import Words, split_words, tag_bits, with_repeats, without_stretches

_SHORTEST_ROOT = 3
"""The fewest letters that must be left of a word without a prefix, an infinitive's ending or its last vowel."""
_LONGEST_CUT, _LONGEST_NEW_PREFIX = 3, 7
"""The most letters that a word may lack of a term's end, and may have before a term if they are no listed prefix."""
_LONGEST_INFLECTION = 2
"""A stemmer that takes more letters from a term has probably taken a part of its meaning."""
_SHORTEST_LONG_WORD = 5
"""The fewest letters of a cue that takes endings, and of a phrase that is also found when typed without its space."""
_VOWELS = r"[aeiouwyəɛɔıаеиоуыэюяієьәөүұαεηιουωაეიოუኧኡኢአኤኦ\p{Indic_Syllabic_Category=Vowel_Dependent}\u1161-\u1175]"


class _Method(IntEnum):
    """The ways in which a word can be a form of a term, the surest first."""

    SAME_LETTERS = 0
    LISTED_FORM = 1
    LISTED_SUFFIX = 2
    SAME_STEM = 3
    SAME_BEGINNING = 4
    CUE_WITH_ENDING = 5


class _Cuts(NamedTuple):
    """Places where a term may begin within words: at the first letter, and after each possible prefix."""

    word: Ints
    begin: Ints
    prefix: Ints
    """The number of the prefix among the listed ones, of which the first is empty, or MISSING."""
    negated: Bools


class _Candidates(NamedTuple):
    """Pairs of what follows a cut and a vocabulary word that it may be a form of."""

    cut: Ints
    term: Ints
    method: Ints
    distance: Ints
    """Ranks the terms that one method found, the likeliest first."""
    shared: Ints
    """The number of letters that the match rests on, less a penalty for those of the term that the word lacks."""
    listed: Bools
    """Whether the language's files account for all that differs at the end."""

    @classmethod
    def of(cls, allowed: Bools, *columns: Ints | Bools | int) -> "_Candidates":
        """The allowed rows of some columns, of which any may be one value for all."""
        return cls(*(np.broadcast_to(column, allowed.shape)[allowed] for column in columns))


class GenericMorphology:
    """A word is a form of the vocabulary words that have its letters, its Snowball stem or its beginning.

    The language file lists affixes, and says how long a stem must be to take others. A word that matches only by a
    short stem and such an unlisted affix has the tag `guessed`. Letters are compared without the marks that people
    leave out. docs/languages.md gives examples.
    """

    def __init__(self, language: Language, vocabulary: list[str]) -> None:
        self._language, self._grammar = language, language.grammar
        grammar = language.grammar
        try:
            self._stemmer = Stemmer.Stemmer(grammar.code, 0) if grammar.snowball else None
        except KeyError:
            self._stemmer = None
        self._known = frozenset(" ".join(vocabulary).split())
        self._common = _table(common_words().get(grammar.code, ()))
        self._fillers = _table(language.lower_words([*grammar.fillers]))

        # Function words and cues are short and frequent, so they take no other endings. They are numbered first.
        fixed = sorted({*language.lower_words([*grammar.cues, *grammar.function_words, *grammar.clause_words])})
        terms = sorted(self._known.difference(fixed), key=lambda word: (len(word), word))
        self._words, self._first_term, self._fixed = fixed + terms, len(fixed), _table(fixed)
        self._vocabulary, folded = Strings.of(self._words), language.fold_words(self._words)
        self._folded = Strings.of(folded)
        self._by_letters = KeyTable.of(self._folded.keys)
        self._by_stem = _table(self._stemmer.stemWords(terms) if self._stemmer else ())

        joined = {phrase.replace(" ", ""): phrase for phrase in vocabulary if " " in phrase}
        self._spellings = {w: joined[w] for w in joined.keys() - self._words if len(w) >= _SHORTEST_LONG_WORD}
        self._spellings |= zip(language.lower_words([*grammar.spellings]), grammar.spellings.values(), strict=True)
        self._prefixes = ["", *language.lower_words([*grammar.prefixes, *grammar.negative_prefixes])]
        self._by_prefix = _table(language.fold_words(self._prefixes))
        self._suffixes = _table(self._fold(grammar.suffixes))
        self._negative_suffixes = tuple(self._fold(grammar.negative_suffixes))
        self._infinitives = tuple(self._fold(grammar.infinitive_endings))
        self._index_roots(folded)
        self._index_listed_forms()

    def read(self, tokens: Strings) -> tuple[Words, Ragged]:
        typed, of_token = split_words(self.standard(tokens))
        spellings, number = numbered(self._unstretched(typed))
        words, folded = Strings.of(spellings), self._language.fold_words(spellings)
        stems = self._stemmer.stemWords(spellings) if self._stemmer else folded
        is_fixed = self._fixed.find(words.keys) != MISSING
        word, term, negated, guessed = self._relatives(spellings, folded, stems, is_fixed)

        # The forms are the words, then their stems, then the vocabulary. Each word is its own first base.
        own = np.arange(len(words))
        forms, owners = Strings.concatenate([words, Strings.of(stems), self._vocabulary]), np.append(own, word)
        bases = Ragged.grouped(np.append(own, 2 * len(own) + term), owners, len(own))
        negations = Ragged.grouped(np.append(np.zeros(len(own), bool), negated), owners, len(own)).values
        lemma = np.where(is_fixed | (self._fillers.find(words.keys) != MISSING), own, own + len(own))
        tags = np.zeros(len(own), np.int64)
        tags[word[guessed]] = tag_bits(["guessed"])
        read = Words(forms, own, lemma, bases, negations, np.zeros(len(own), np.uint8), tags)
        return read, Ragged(number, of_token.offsets)

    def standard(self, tokens: Strings) -> list[str]:
        words = self._language.lower_words(tokens.tolist())
        if " " in self._grammar.casing.values():  # a Persian half-space, which the lexicon may have left out
            words = [joined if (joined := word.replace(" ", "")) in self._known else word for word in words]
        words = list(map(self._spellings.get, words, words))
        return [word.replace("'", " ") for word in words] if self._grammar.apostrophe_splits else words

    def _unstretched(self, typed: list[str]) -> list[str]:
        words = without_stretches(typed, self._known)
        for i in with_repeats(Strings.of(words), 3).tolist() if self._grammar.shorten_stretches else ():
            if words[i] not in self._known and len(set(words[i])) >= _SHORTEST_ROOT:
                words[i] = re.sub(r"(.)\1\1+", r"\1", words[i])
        return words

    def _relatives(
        self, spellings: list[str], folded: list[str], stems: list[str], is_fixed: Bools
    ) -> tuple[Ints, Ints, Bools, Bools]:
        """Each word and term that it is a form of, the likeliest first; whether it negates that; whether by a guess."""
        words, letters, grammar = Strings.of(spellings), Strings.of(folded), self._grammar
        cuts = self._cuts(letters, is_fixed)
        rests = letters.slices(cuts.word, cuts.begin, letters.lengths[cuts.word])
        # One of the commonest words is no shortened form of a longer one: `sich` is not `sicher`.
        is_common = (self._common.find(words.keys) != MISSING)[cuts.word] & (cuts.begin == 0)
        parts = [*self._by_whole_word(words, cuts, rests), *self._by_beginning(rests, is_common)]
        if self._stemmer:
            parts.append(self._by_same_stem(spellings, stems, cuts, is_common))
        found = _Candidates(*map(np.concatenate, zip(*parts, strict=True)))

        word, begin, is_term = cuts.word[found.cut], cuts.begin[found.cut], found.term >= self._first_term
        has_new_prefix = cuts.prefix[found.cut] == MISSING
        kept = ~has_new_prefix | is_term & (found.shared >= grammar.stem_after_new_prefix)
        kept &= (begin == 0) | (found.method != _Method.CUE_WITH_ENDING)
        kept &= ~self._marks_differ(spellings, letters, word, found.term)
        guessed = has_new_prefix | ~found.listed & (found.shared < grammar.sure_stem) & is_term
        # A word that is accounted for keeps no guess but the stemmer's, as it may be known only from a phrase.
        is_sure = (np.bincount(word[kept & ~guessed], minlength=len(words)) > 0)[word]
        rows = (kept & (~guessed | ~is_sure | (found.method == _Method.SAME_STEM))).nonzero()[0]
        ranks = begin, found.distance, found.method, cuts.negated[found.cut] & ~has_new_prefix, has_new_prefix, word
        rows = rows[np.lexsort([rank[rows] for rank in ranks])]
        found = _Candidates(*(column[rows] for column in found))
        negated = cuts.negated[found.cut] | self._has_negative_suffix(rests, found)
        return word[rows], found.term, negated, ~is_sure[rows]

    def _cuts(self, words: Strings, is_fixed: Bools) -> _Cuts:
        longest = max(_LONGEST_NEW_PREFIX, 2 * max(map(len, self._prefixes)))
        word, begin = words.owners, words.places
        fits = (begin == 0) | (begin <= longest) & (words.lengths[word] - begin >= _SHORTEST_ROOT)
        fits &= ~is_fixed[word]
        word, begin = word[fits], begin[fits]
        row, prefix = self._by_prefix.find_all(words.slice_keys(word, 0, begin))
        cuts = _Cuts(word[row], begin[row], prefix, prefix > len(self._grammar.prefixes))
        if self._stemmer or not (shortest := self._grammar.stem_after_new_prefix):
            return cuts
        is_new = (begin <= _LONGEST_NEW_PREFIX) & (words.lengths[word] - begin >= shortest)
        is_new[row] = False
        word, begin = word[is_new], begin[is_new]
        is_new = self._openings.find(words.slice_keys(word, begin, begin + shortest)) != MISSING
        word, begin = word[is_new], begin[is_new]
        # Other prefixes may stand between a negative one and the stem, as in the Bantu languages.
        negated_from = np.full(len(words), longest + 1)
        np.minimum.at(negated_from, cuts.word[cuts.negated], cuts.begin[cuts.negated])
        new = word, begin, np.full(len(word), MISSING), negated_from[word] < begin
        return _Cuts(*map(np.concatenate, zip(cuts, new, strict=True)))  # type: ignore[arg-type]

    def _by_whole_word(self, words: Strings, cuts: _Cuts, rests: Strings) -> list[_Candidates]:
        cut, term = self._by_letters.find_all(rests.keys)
        differs = (words.keys[cuts.word[cut]] != self._vocabulary.keys[term]).astype(np.intp)
        allowed = (term >= self._first_term) | self._grammar.ignore_diacritics
        same = _Candidates.of(allowed, cut, term, _Method.SAME_LETTERS, differs, rests.lengths[cut], True)
        cut, form = self._listed_forms.find_all(rests.keys)
        term = self._listed_lemmas[form]
        allowed = term >= self._first_term
        return [same, _Candidates.of(allowed, cut, term, _Method.LISTED_FORM, form, rests.lengths[cut], True)]

    def _by_same_stem(self, spellings: list[str], stems: list[str], cuts: _Cuts, is_common: Bools) -> _Candidates:
        """The stemmer needs the marks, so it is given the words as they were typed."""
        assert self._stemmer
        prefixed = (cuts.begin > 0).nonzero()[0]
        pairs = zip(cuts.word[prefixed].tolist(), cuts.prefix[prefixed].tolist(), strict=True)
        rests = [spellings[word][len(self._prefixes[prefix]) :] for word, prefix in pairs]
        typed, stemmed = Strings.of(spellings + rests), Strings.of(stems + self._stemmer.stemWords(rests))
        form = cuts.word.copy()
        form[prefixed] = len(spellings) + np.arange(len(rests))
        cut, term = self._by_stem.find_all(stemmed.keys[form])
        form, term = form[cut], term + self._first_term
        length, stem = self._vocabulary.lengths[term], stemmed.lengths[form]
        distance = length - 2 * _shared_letters(typed, form, self._vocabulary, term)
        # A stemmer also removes the suffixes that make new words, and `salud` is no form of `saludable`.
        is_inflection, evidence = length - stem <= _LONGEST_INFLECTION, stem - (length - stem)
        allowed = is_inflection | (evidence >= _LONGEST_INFLECTION) | (not self._grammar.sure_stem)
        allowed &= ~is_common[cut] | (length < typed.lengths[form])
        listed = is_inflection & (stem > _SHORTEST_ROOT)
        return _Candidates.of(allowed, cut, term, _Method.SAME_STEM, distance, evidence, listed)

    def _by_beginning(self, rests: Strings, is_common: Bools) -> list[_Candidates]:
        """The terms whose root begins a word, and those whose root does so without its last vowel."""
        letter, grammar = (rests.places > 0).nonzero()[0], self._grammar
        cuts, ends, keys = rests.owners[letter], rests.places[letter] + 1, rests.beginning_keys()[letter]

        row = self._beginnings.find(keys)
        cut, end, row = cuts[row != MISSING], ends[row != MISSING], row[row != MISSING]
        term, length = self._begun[row], rests.lengths[cut]
        listed = self._is_listed_ending(rests, cut, end) & self._is_root[row]
        is_long = (end >= (grammar.stem_before_new_ending or np.inf)) & ((self._stemmer is None) | (2 * end > length))
        is_term = term >= self._first_term
        allowed = ~is_term | (listed | is_long | self._is_infinitive[term]) & ~is_common[cut]
        method = np.where(is_term, self._ending_methods(listed), _Method.CUE_WITH_ENDING)
        listed |= (end == length) & self._is_root[row]
        whole = _Candidates.of(allowed, cut, term, method, -2 * end, end * self._is_root[row], listed)

        row = self._without_vowel.find(keys)
        inside = (row != MISSING) & (ends < rests.lengths[cuts])
        cut, end, term = cuts[inside], ends[inside], self._vowel_terms[row[inside]]
        (is_vowel,) = letter_classes(rests.values[rests.offsets[cut] + end], _VOWELS)
        listed = self._is_listed_ending(rests, cut, end)
        is_long = (end >= grammar.stem_before_new_vowel) & (2 * end > rests.lengths[cut])
        allowed = is_vowel & (listed | is_long) & ~is_common[cut]
        listed &= end > _SHORTEST_ROOT
        return [whole, _Candidates.of(allowed, cut, term, self._ending_methods(listed), 1 - 2 * end, end, listed)]

    def _ending_methods(self, listed: Bools) -> Ints:
        """A listed suffix outranks the stemmer, which gives `querida` the stem of `querer` as well as of `querido`."""
        is_surer = listed & bool(self._stemmer and self._grammar.suffixes)
        return np.where(is_surer, _Method.LISTED_SUFFIX, _Method.SAME_BEGINNING)

    def _is_listed_ending(self, words: Strings, rows: Ints, begin: Ints) -> Bools:
        """Whether each word goes on from `begin` with a whole listed suffix, or with a negative one and any more."""
        lengths, negative = words.lengths[rows], _table(self._negative_suffixes)
        listed = self._suffixes.find(words.slice_keys(rows, begin, lengths)) != MISSING
        listed &= begin >= _SHORTEST_ROOT
        for length in set(map(len, self._negative_suffixes)):
            listed |= negative.find(words.slice_keys(rows, begin, np.minimum(begin + length, lengths))) != MISSING
        return np.asarray(listed)

    def _has_negative_suffix(self, rests: Strings, found: _Candidates) -> Bools:
        """A negative suffix may stand among others, so it is sought in all of an ending that is not listed whole."""
        if not self._negative_suffixes:
            return np.zeros(len(found.cut), bool)
        words, rows = rests.take(found.cut), np.arange(len(found.cut))
        # An infinitive's ending may begin as a negative suffix does: `-mək` and `-mə`.
        longer = [ending for ending in self._infinitives if ending.startswith(self._negative_suffixes)]
        unless, wanted = ("|".join(map(re.escape, some)) for some in (longer or ["\0"], self._negative_suffixes))
        suffixes = re.finditer(f"(?!{unless})(?={wanted})", " ".join(words.tolist()))
        starts, offsets = np.array([suffix.start() for suffix in suffixes], np.intp), count_before(words.lengths + 1)
        last, owners = np.full(len(rows), MISSING), offsets.searchsorted(starts, "right") - 1
        last[owners] = starts - offsets[owners]
        shared = _shared_letters(words, rows, self._roots, found.term)
        is_plain = self._suffixes.find(words.slice_keys(rows, shared, words.lengths)) != MISSING
        is_term = found.term >= self._first_term
        return np.asarray((last >= shared) & ~is_plain & ~self._is_negative[found.term] & is_term)

    def _marks_differ(self, spellings: list[str], letters: Strings, word: Ints, term: Ints) -> Bools:
        """Whether a short word has a term's letters, but an accent or a special letter that the term lacks.

        This holds in alphabets with capitals. The points of the others are optional in terms as well as in texts.
        """
        differ, folding = np.zeros(len(word), bool), self._grammar.folding
        plain = {"'", *filter(str.isascii, folding), *"".join(folding.values())}
        alike = (letters.keys[word] == self._folded.keys[term]) & (letters.lengths[word] < self._grammar.sure_stem)
        for i in alike.nonzero()[0].tolist():
            typed, listed = spellings[word[i]], self._words[term[i]]
            if typed != listed and typed.islower():
                remaining = iter(unicodedata.normalize("NFD", listed))
                differ[i] = not all(mark in plain or mark in remaining for mark in unicodedata.normalize("NFD", typed))
        return differ

    def _index_roots(self, folded: list[str]) -> None:
        """Index the terms by what their other forms begin with. Of two with one beginning the shorter is found."""
        grammar, fronts = self._grammar, tuple(self._fold(self._grammar.infinitive_prefixes))
        endings = self._infinitives
        bare = [_shorter(word, map(word.removesuffix, endings)) if word.endswith(endings) else word for word in folded]
        self._roots = Strings.of(bare)
        self._is_infinitive = self._roots.lengths < lengths_of(folded)
        self._is_negative = np.array([root.endswith(self._negative_suffixes) for root in bare], bool)
        # An infinitive with a prefix has a second root without it.
        prefixed = [i for i in range(self._first_term, len(bare)) if bare[i].startswith(fronts)]
        roots = Strings.of(bare + [_shorter(bare[i], map(bare[i].removeprefix, fronts)) for i in prefixed])
        term = np.append(np.arange(len(bare)), np.array(prefixed, np.intp))
        rows = np.arange(self._first_term, len(roots))
        lengths = roots.lengths[rows]

        opening = rows[lengths >= grammar.stem_after_new_prefix]
        self._openings = KeyTable.of(roots.slice_keys(opening, 0, np.full(len(opening), grammar.stem_after_new_prefix)))
        long = rows[(lengths > _SHORTEST_ROOT) & (grammar.stem_before_new_vowel > 0)]
        long = long[letter_classes(roots.values[roots.offsets[long + 1] - 1], _VOWELS)[0]]
        self._without_vowel = KeyTable.of(roots.slice_keys(long, 0, roots.lengths[long] - 1))
        self._vowel_terms = term[long]

        if self._stemmer is None and grammar.stem_before_new_ending:
            # Long terms are also found by shorter beginnings, and after those come the long cues and function words.
            owner, end = roots.owners, roots.places + 1
            is_whole, is_term = end == roots.lengths[owner], owner >= self._first_term
            is_cut = is_term & ~is_whole & (end >= (grammar.stem_before_cut or np.inf))
            is_cut &= end >= self._vocabulary.lengths[term[owner]] - _LONGEST_CUT
            is_cue = ~is_term & is_whole & ~self._is_infinitive[term[owner]] & (end >= _SHORTEST_LONG_WORD)
            kept = np.append(is_cut.nonzero()[0], is_cue.nonzero()[0])
            rows, lengths = np.append(rows, owner[kept]), np.append(lengths, end[kept])
        self._beginnings = KeyTable.of(roots.slice_keys(rows, 0, lengths))
        self._begun, self._is_root = term[rows], lengths == roots.lengths[rows]

    def _index_listed_forms(self) -> None:
        """The inflected forms that the language file and the shipped table give, with their lemmas."""
        cells = [cell for pair in self._grammar.inflections.items() for cell in pair]
        table = DATA / self._grammar.code / "inflections.tsv.gz"
        if self._grammar.listed_forms and table.is_file():
            cells += gzip.decompress(table.read_bytes()).decode().replace("\t", "\n").splitlines()
        self._listed_forms = _table(self._fold(cells[::2]))
        lemmas = Strings.of(self._language.lower_words(cells[1::2]))
        self._listed_lemmas = KeyTable.of(self._vocabulary.keys).find(lemmas.keys)

    def _fold(self, words: Iterable[str]) -> list[str]:
        return self._language.fold_words(self._language.lower_words(list(words)))


def _table(words: Iterable[str]) -> KeyTable:
    return KeyTable.of(Strings.of(list(words)).keys)


def _shorter(word: str, stripped: Iterable[str]) -> str:
    """The first of a word's forms without an affix that is long enough to be a root, or else the word."""
    return next((root for root in stripped if _SHORTEST_ROOT <= len(root) < len(word)), word)


def _shared_letters(one: Strings, rows: Ints, other: Strings, other_rows: Ints) -> Ints:
    """How many letters each pair of strings has in common at its beginning."""
    shared = np.minimum(one.lengths[rows], other.lengths[other_rows])
    left, right = one.slices(rows, 0, shared), other.slices(other_rows, 0, shared)
    differing = (left.values != right.values).nonzero()[0]
    np.minimum.at(shared, left.owners[differing], left.places[differing])
    return shared
