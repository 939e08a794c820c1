"""Find the words inside tokens: in hashtags, and in scripts that are written without spaces."""

from typing import NamedTuple

import numpy as np
import regex
from numpy.typing import NDArray

from xlsenti.text.arrays import (
    MISSING,
    Bools,
    Ints,
    LetterTable,
    Ragged,
    Strings,
    first_in_groups,
    leftmost,
    numbered_keys,
    ranges,
)
from xlsenti.text.key_tables import KeyTable
from xlsenti.text.language import Language
from xlsenti.text.tokens import Tokens

_UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}ーｰ\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}"
_FIRST_UNSPACED = "\u0e00"
_CONTINUES_CLUSTER = r"[\p{M}ะาำๅະາຳゃゅょャュョ]"
_AWAITS_CONSONANT = r"[\p{Logical_Order_Exception}\u17d2\u1039]"
"""A vowel that is written before its consonant, and the signs that stack consonants in Khmer and Burmese."""
_HASHTAG_WORD = r"\p{Lu}+(?!\p{Ll})|\p{Lu}?[^\p{Lu}]+"
_IDEOGRAPHS_IN_WORD, _LETTERS_IN_WORD = 2, 4
"""Letters that make no known word are cut into words of these usual lengths, so that rules can measure distance."""
_SHORTEST_IN_LOANWORD = 4
"""A shorter word is not sought inside a run of katakana, which is mostly one foreign word."""


class Parts(NamedTuple):
    """The words and symbols that some tokens are made of. Most tokens have one."""

    distinct: Strings
    of_token: Ragged
    """The numbers in `distinct` of each token's parts."""
    extents: Ints
    """Where each of `of_token.values` begins, and in a second row ends, within its token."""


class _Letters(NamedTuple):
    """The letters of some tokens, end to end. The last two fields have an extra place for the end."""

    tokens: Strings
    is_unspaced: Bools
    can_cut: Bools
    """Whether a letter begins a character cluster, which is a consonant with its vowels and marks, or an ideograph."""
    must_cut: Bools
    """Whether it begins a token or another script."""

    @classmethod
    def of(cls, tokens: Strings) -> "_Letters":
        classes = letter_classes(tokens.values, f"[{_UNSPACED}]", _CONTINUES_CLUSTER, _AWAITS_CONSONANT)
        is_unspaced, continues, awaits = classes
        must_cut = np.zeros(len(is_unspaced) + 1, bool)
        must_cut[tokens.offsets] = True
        must_cut[1:-1] |= (is_unspaced[1:] != is_unspaced[:-1]) & ~continues[1:]
        can_cut = must_cut.copy()
        can_cut[1:-1] |= is_unspaced[1:] & ~continues[1:] & ~awaits[:-1]
        return cls(tokens, is_unspaced, can_cut, must_cut)

    def spans(self, is_start: Bools) -> tuple[Ints, Ints, Ints]:
        """The token, beginning and end of each part, given the letters that begin one."""
        starts = is_start.nonzero()[0]
        rows = self.tokens.owners[starts[:-1]]
        return rows, starts[:-1] - self.tokens.offsets[rows], starts[1:] - self.tokens.offsets[rows]


class Segmenter:
    """Cuts hashtags at their capitals, and Chinese, Japanese or Thai letters around the words of a vocabulary.

    Of the known words that begin at one letter, it takes that which reaches furthest together with the next known word.
    This is the first rule of Tsai's MMSEG, over two words.
    """

    def __init__(self, language: Language, vocabulary: list[str]) -> None:
        grammar = language.grammar
        grammatical = [*grammar.function_words, *grammar.fillers, *grammar.conjunctions, *grammar.clause_words]
        vocabulary = vocabulary and vocabulary + language.lower_words(grammatical)
        # Texts are cut as they are typed, and the vocabulary has the Thai and Lao vowel `am` in two parts.
        late = [word.replace("ํา", "ำ").replace("ໍາ", "ຳ") for word in vocabulary if word >= _FIRST_UNSPACED]
        known = Strings.of(list(filter(regex.compile(f"[{_UNSPACED}]").match, late)) if late else [])
        # The words come first, so a beginning is a whole word if its row is below their number.
        self._beginnings = KeyTable.of(np.append(known.keys, known.beginning_keys()))
        self._word_count, self._separators = len(known), grammar.separators
        same = {old: new for old, new in grammar.transliteration.items() if len(old) == len(new) == 1}
        self._standard_letters = LetterTable(same, same.values())

    def parts(self, tokens: Strings) -> Parts:
        if self._word_count:
            return _parts(tokens, *self._words(_Letters.of(tokens)))
        return _parts(tokens, *_hashtag_words(tokens), repeated=False)

    def spaces(self, tokens: Tokens) -> Ints:
        """Which of `tokens.token` are read as spaces: separators after a word, but not those in `-.-` or `T_T`."""
        marks = tokens.distinct.isin(self._separators).take(tokens.token).nonzero()[0]
        if not len(marks):
            return marks
        before = tokens.distinct.take(tokens.token[marks - 1])
        last = before.values[before.offsets[1:] - 1]
        is_word = letter_classes(last, r"[\p{L}\p{M}]")[0] & ((before.lengths > 1) | (last > 127))
        return np.asarray(marks[is_word])

    def _words(self, letters: _Letters) -> tuple[Ints, Ints, Ints]:
        start, end = self._known_words(letters)
        is_start = letters.must_cut.copy()
        is_start[start] = is_start[end] = True
        is_start[1:] |= letters.tokens.values == ord("#")
        bounds = is_start.nonzero()[0]
        is_unknown = np.append(letters.is_unspaced, False)
        is_unknown[start] = False
        runs = is_unknown[bounds].nonzero()[0]
        first, lengths = bounds[runs], bounds[runs + 1] - bounds[runs]
        (is_ideograph,) = letter_classes(letters.tokens.values[first], r"\p{Han}")
        step: Ints = np.where(is_ideograph, _IDEOGRAPHS_IN_WORD, _LETTERS_IN_WORD)
        counts: Ints = (lengths - 1) // step
        due = first.repeat(counts) + step.repeat(counts) * ranges(np.ones_like(counts), counts)
        is_start[due] = letters.can_cut[due]
        return letters.spans(is_start)

    def _known_words(self, letters: _Letters) -> tuple[Ints, Ints]:
        """Where the chosen words begin and end."""
        start, end = self._every_known_word(letters)
        is_katakana = np.append(letter_classes(letters.tokens.values, r"[\p{Katakana}ー]")[0], False)
        if is_katakana.any():
            is_inside = is_katakana & np.roll(is_katakana, 1) & ~letters.must_cut
            kept = (end - start >= _SHORTEST_IN_LOANWORD) | ~is_inside[start] & ~is_inside[end]
            start, end = start[kept], end[kept]
        longest = np.zeros(len(letters.can_cut), np.intp)
        longest[start] = end - start  # the last of several stays, and that is the longest
        reach = end - start + longest[end] * ~letters.must_cut[end]
        start, end, reach = start[::-1], end[::-1], reach[::-1]
        best = first_in_groups(start, len(longest), reach.max(initial=0) - reach)
        best = best[best != MISSING]
        best = best[leftmost(start[best], end[best])]
        return start[best], end[best]

    def _every_known_word(self, letters: _Letters) -> tuple[Ints, Ints]:
        """Where each known word begins and ends, the shortest first. All places advance together, by one letter."""
        tokens = Strings(self._standard_letters(letters.tokens.values), letters.tokens.offsets)
        start = (letters.is_unspaced & letters.can_cut[:-1]).nonzero()[0]
        is_last = np.zeros(len(letters.can_cut), bool)
        is_last[tokens.offsets] = True
        starts, ends, keys, length = [start[:0]], [start[:0]], np.zeros(len(start), np.uint64), 0
        while len(start):
            keys, length = Strings.extended_keys(keys, length, tokens.values[start + length]), length + 1
            row = self._beginnings.find(keys)
            alive = (row != MISSING).nonzero()[0]
            start, keys, row = start[alive], keys[alive], row[alive]
            starts.append(start[(row < self._word_count) & letters.can_cut[start + length]])
            ends.append(starts[-1] + length)
            alive = ~is_last[start + length]
            start, keys = start[alive], keys[alive]
        return np.concatenate(starts), np.concatenate(ends)


def character_clusters(tokens: Strings) -> Parts | None:
    """Tokens with their Chinese, Japanese or Thai letters cut into the smallest units, or None if they have none."""
    if not regex.search(f"[{_UNSPACED}]", "".join(map(chr, tokens.alphabet.tolist()))):
        return None
    letters = _Letters.of(tokens)
    return _parts(tokens, *letters.spans(letters.can_cut))


def vocabulary_words(words: list[str], language: Language) -> list[str]:
    """The words, cut where a script without spaces meets another, as texts will be."""
    joined = " ".join(words)
    if language.grammar.word_boundaries and max(joined, default="") >= _FIRST_UNSPACED:
        return regex.findall(rf"[{_UNSPACED}]+|[^ {_UNSPACED}]+", joined)
    return words


def letter_classes(letters: NDArray[np.uint32], *patterns: str) -> list[Bools]:
    """For each pattern, which of some code points match it."""
    is_present = np.zeros(int(letters.max(initial=0)) + 1, bool)
    is_present[letters] = True
    present = "".join(map(chr, is_present.nonzero()[0].tolist()))
    bits = np.zeros(len(is_present), np.uint8)
    for bit, pattern in enumerate(patterns):
        bits[list(map(ord, regex.findall(pattern, present)))] |= 1 << bit
    bits = bits.take(letters)
    return [bits & 1 << bit != 0 for bit in range(len(patterns))]


def _hashtag_words(tokens: Strings) -> tuple[Ints, Ints, Ints]:
    """The token, beginning and end of each part: a whole token, or a hashtag's sign or one of its words."""
    tags = ((tokens.values[tokens.offsets[:-1]] == ord("#")) & (tokens.lengths > 1)).nonzero()[0]
    rows, end = np.arange(len(tokens)), tokens.lengths.copy()
    end[tags] = 1
    if not len(tags):
        return rows, 0 * rows, end
    words = regex.compile(_HASHTAG_WORD).finditer
    typed = zip(tags.tolist(), tokens.take(tags).tolist(), strict=True)
    found = np.array([(row, *word.span()) for row, tag in typed for word in words(tag, 1, concurrent=False)]).T
    return np.append(rows, found[0]), np.append(0 * rows, found[1]), np.append(end, found[2])


def _parts(tokens: Strings, rows: Ints, begin: Ints, end: Ints, *, repeated: bool = True) -> Parts:
    """The parts `tokens[row][begin:end]`. Equal ones are joined only if many are `repeated`."""
    first, number = numbered_keys(tokens.slice_keys(rows, begin, end)) if repeated else [np.arange(len(rows))] * 2
    distinct = tokens.slices(rows[first], begin[first], end[first])
    order = Ragged.grouped(np.arange(len(rows)), rows, len(tokens))
    return Parts(distinct, Ragged(number[order.values], order.offsets), np.array([begin, end])[:, order.values])
