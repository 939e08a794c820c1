"""Find the words inside tokens: in hashtags, and in scripts that are written without spaces."""

from typing import NamedTuple

import numpy as np
import regex

from xlsenti.text.arrays import (
    MISSING,
    Bools,
    Ints,
    KeyTable,
    LetterTable,
    Ragged,
    Strings,
    leftmost,
    numbered_keys,
    ranges,
)
from xlsenti.text.language import Language

_UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}ーｰ\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}"
_FIRST_UNSPACED = "\u0e00"
_CONTINUES_SYLLABLE = r"[\p{M}ะาำๅະາຳ]"
_AWAITS_CONSONANT = r"[\p{Logical_Order_Exception}\u17d2\u1039]"
_HASHTAG_WORD = r"\p{Lu}+(?!\p{Ll})|\p{Lu}?[^\p{Lu}]+"
_IDEOGRAPHS_IN_WORD, _LETTERS_IN_WORD = 2, 4
"""Letters that make no known word are cut into words of these usual lengths, so that rules can measure distance."""


class Parts(NamedTuple):
    """The words and symbols that some tokens are made of. Most tokens have one."""

    distinct: Strings
    of_token: Ragged
    """The numbers in `distinct` of each token's parts."""
    extents: Ints
    """Where each of `of_token.values` begins, and in a second row ends, within its token."""


def vocabulary_words(words: list[str], language: Language) -> list[str]:
    """The words, cut where a script without spaces meets another, as texts will be."""
    joined = " ".join(words)
    if language.grammar.word_boundaries and max(joined, default="") >= _FIRST_UNSPACED:
        return regex.findall(rf"[{_UNSPACED}]+|[^ {_UNSPACED}]+", joined)
    return words


class Segmenter:
    """Cuts a run of Chinese, Japanese or Thai letters, from the left, after the longest word of a vocabulary."""

    def __init__(self, language: Language, vocabulary: list[str]) -> None:
        # Texts are cut as they are typed, and the vocabulary has the Thai and Lao vowel `am` in two parts.
        late = [word.replace("ํา", "ำ").replace("ໍາ", "ຳ") for word in vocabulary if word >= _FIRST_UNSPACED]
        known = Strings.of(list(filter(regex.compile(f"[{_UNSPACED}]").match, late)) if late else [])
        self._words = KeyTable.of(known.keys)
        self._beginnings = KeyTable.of(known.slice_keys(known.owners, 0, known.places + 1))
        self._separators = frozenset(language.grammar.separators)
        self._is_needed = len(known) > 0
        same = {old: new for old, new in language.grammar.transliteration.items() if len(old) == len(new) == 1}
        self._standard_letters = LetterTable(same, same.values())

    def parts(self, tokens: Strings) -> Parts:
        if self._is_needed:
            starts = self._word_starts(tokens)
            rows, begin = tokens.owners[starts], tokens.places[starts]
            end = begin + np.diff(starts, append=len(tokens.values))
        else:
            rows, begin, end = _hashtag_words(tokens)
        first, number = numbered_keys(tokens.slice_keys(rows, begin, end))
        distinct = tokens.slices(rows[first], begin[first], end[first])
        kept = (~distinct.isin(self._separators)[number]).nonzero()[0]
        order = Ragged.grouped(kept, rows[kept], len(tokens))
        return Parts(distinct, Ragged(number[order.values], order.offsets), np.array([begin, end])[:, order.values])

    def _word_starts(self, tokens: Strings) -> Ints:
        """Which of the tokens' letters, counted from the first token on, begin a word."""
        letters = tokens.values
        unspaced, ideograph, continues, awaits = letter_classes(
            letters, f"[{_UNSPACED}]", r"\p{Han}", _CONTINUES_SYLLABLE, _AWAITS_CONSONANT
        )
        is_start = np.append(tokens.places == 0, True)
        can_cut = is_start.copy()
        can_cut[1:-1] |= ~continues[1:] & ~awaits[:-1]
        is_start[1:-1] |= (unspaced[1:] != unspaced[:-1]) & ~continues[1:] | (letters[:-1] == ord("#"))
        start, end = self._known_words(tokens.translate(self._standard_letters), unspaced, can_cut)
        is_start[start] = is_start[end] = True
        unspaced[ranges(start, end - start)] = False
        places = np.arange(len(letters))
        since_start = places - np.maximum.accumulate(places * is_start[:-1])
        is_due = since_start % np.where(ideograph, _IDEOGRAPHS_IN_WORD, _LETTERS_IN_WORD) == 0
        return np.flatnonzero(is_start[:-1] | unspaced & is_due & can_cut[:-1])

    def _known_words(self, tokens: Strings, unspaced: Bools, can_cut: Bools) -> tuple[Ints, Ints]:
        longest = np.zeros(len(tokens.values), np.intp)
        start, length = (unspaced & can_cut[:-1]).nonzero()[0], 1
        while len(start):
            rows, begin = tokens.owners[start], tokens.places[start]
            keys = tokens.slice_keys(rows, begin, begin + length)
            alive = (self._beginnings.find(keys) != MISSING).nonzero()[0]
            start = start[alive]
            longest[start[(self._words.find(keys[alive]) != MISSING) & can_cut[start + length]]] = length
            start, length = start[begin[alive] + length < tokens.lengths[rows[alive]]], length + 1
        start = longest.nonzero()[0]
        start = start[leftmost(start, start + longest[start])]
        return start, start + longest[start]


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


def letter_classes(letters: Ints, *patterns: str) -> list[Bools]:
    """For each pattern, which of some code points match it."""
    counts = np.bincount(letters)
    present = "".join(map(chr, counts.nonzero()[0].tolist()))
    classes = []
    for pattern in patterns:
        matches = np.zeros(len(counts), bool)
        matches[list(map(ord, regex.findall(pattern, present)))] = True
        classes.append(matches[letters])
    return classes
