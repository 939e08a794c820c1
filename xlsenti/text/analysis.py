"""A batch of texts analysed once, as arrays over its distinct words. Every later step reads this record."""

import importlib
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import get_args

import numpy as np
from numpy.typing import NDArray

from xlsenti.interpreter import lazy
from xlsenti.text.arrays import MISSING, Bools, Ints, LetterTable, Ragged, Strings, count_before
from xlsenti.text.grammar import Span
from xlsenti.text.key_tables import KeyTable
from xlsenti.text.language import Language
from xlsenti.text.segmentation import Parts, Segmenter, vocabulary_words
from xlsenti.text.tokens import APOSTROPHES, INLINE_TAG, LINE_BREAK, TEXT_END, Tokens, symbol, tokenise
from xlsenti.text.words import LONGEST_WORD, Morphology, Word, Words

SPANS = {span: level for level, span in enumerate(get_args(Span), 1)}
"""A word that ends a span also ends those of lower levels."""
_SPAN_ENDS = dict.fromkeys(",;:()[]", "comma") | dict.fromkeys(f".!?{LINE_BREAK}", "sentence") | {TEXT_END: "text"}
_MORPHOLOGIES = {"tr": "turkish.morphology.TurkishMorphology", "en": "english.EnglishMorphology"}
_ONE_APOSTROPHE = LetterTable(APOSTROPHES, "'" * len(APOSTROPHES))
_PENN_TAGS = {"JJ": "adjective", "VB": "verb", "MD": "verb", "RB": "adverb", "NN": "noun"}
_GENERIC = "generic.GenericMorphology"


@dataclass(frozen=True, eq=False, repr=False)
class AnalysedTexts:
    """The words of some texts. A place counts words and marks from the first text on, with an end after each text."""

    tokens: Tokens
    words: Words
    """The distinct words. The next four fields are about these."""
    ends: NDArray[np.uint8]
    """The level in SPANS of the widest span that the word ends, or 0. A finite verb ends a clause."""
    is_word: Bools
    """Whether it is made of letters, and is no mark, number, emoji, link or mention."""
    is_filler: Bools
    is_conjunction: Bools
    word: Ints
    """For each place, the number of its word."""
    token: Ints
    """For each place, the token that it is or is part of, as an index of `tokens.token`."""
    part: Ints
    """For each place, its column of `extents`."""
    extents: Ints
    """Where words begin, and in a second row end, within their tokens."""

    @lazy
    def row(self) -> Ints:
        """For each place, the number of its text."""
        return self.tokens.row[self.token]

    def characters(self, start: Ints, end: Ints) -> tuple[Ints, Ints]:
        """Where the words from each place `start` up to, but without, `end` begin and end in their text."""
        return (
            self.tokens.in_texts(self.token[start], self.extents[0, self.part[start]]),
            self.tokens.in_texts(self.token[end - 1], self.extents[1, self.part[end - 1]]),
        )

    def by_text(self) -> list[list[Word]]:
        """Each text's words as records, for code that looks at them one by one."""
        words = map(list(self.words).__getitem__, self.word.tolist())
        return [list(islice(words, count))[:-1] for count in np.bincount(self.row).tolist()]


class Analyser:
    """Reads texts in a language, knowing the words of one lexicon or dictionary besides the language's own.

    It remembers nothing between batches, so threads may share it. With `surface` it only puts words in lower case.
    """

    def __init__(self, language: Language, vocabulary: list[str], *, surface: bool = False) -> None:
        self.language, self.vocabulary = language, vocabulary
        grammar = language.grammar
        module, name = _MORPHOLOGIES.get(language.code, _GENERIC).rsplit(".", 1)
        kind = _SurfaceForms if surface else getattr(importlib.import_module(f"xlsenti.text.{module}"), name)
        self._morphology: Morphology = kind(language, vocabulary)
        self._segmenter = Segmenter(language, vocabulary if grammar.word_boundaries else [])
        ends = _SPAN_ENDS | dict.fromkeys(language.lower_words([*grammar.clause_words]), "comma")
        self._levels = np.array([*map(SPANS.get, ends.values()), 0], np.uint8)
        fillers, conjunctions = map(language.lower_words, ([*grammar.fillers, INLINE_TAG], [*grammar.conjunctions]))
        lists = list(ends), fillers, conjunctions
        self._ends, self._fillers, self._conjunctions = (KeyTable.of(Strings.of(words).keys) for words in lists)

    @classmethod
    def of(cls, language: Language, terms: Collection[str] = (), *, surface: bool = False) -> "Analyser":
        """An analyser that knows the words of these terms."""
        tokens = Tokens([" ".join(terms)]).distinct.translate(_ONE_APOSTROPHE).tolist()
        words = [token for token in tokens if token[0].isalpha() and len(token) <= LONGEST_WORD]
        words = vocabulary_words(words, language)
        if language.grammar.word_boundaries and language.code not in _MORPHOLOGIES:
            # The generic morphology also finds a phrase of two words where it is typed as one.
            words += Strings.of([term for term in terms if term.count(" ") == 1]).translate(_ONE_APOSTROPHE).tolist()
        return cls(language, sorted(set(language.lower_words(words))), surface=surface)

    def analyse(self, texts: Sequence[str]) -> AnalysedTexts:
        """Analyse many texts together. Each distinct word is read once, and alike in any batch."""
        tokens = tokenise(texts)
        words, is_word, of_token, extents = self.read_tokens(tokens.distinct)
        token, member = of_token.members(tokens.token)
        if len(spaces := token.searchsorted(self._segmenter.spaces(tokens))):
            token, member = np.delete(token, spaces), np.delete(member, spaces)
        spelling, lemma = words.forms.keys[words.spelling], words.forms.keys[words.lemma]
        return AnalysedTexts(
            tokens,
            words,
            np.maximum(self._levels[self._ends.find(spelling)], words.has_tag("finite")),
            is_word,
            self._fillers.find(lemma) != MISSING,
            self._conjunctions.find(spelling) != MISSING,
            of_token.values[member],
            token,
            member,
            extents,
        )

    def read_tokens(self, tokens: Strings) -> tuple[Words, Bools, Ragged, Ints]:
        """Some words and symbols; which are words; the numbers of each token's; and their extents within it."""
        parts = self._segmenter.parts(tokens)
        is_word, typed, symbols = _words_and_symbols(parts, self.language.grammar.word_boundaries)
        read, of_typed = self._morphology.read(typed)
        words = Words.concatenate([read, Words.plain(Strings.of(symbols))])
        owners = np.append(is_word.nonzero()[0][of_typed.owners], (~is_word).nonzero()[0])
        of_part = Ragged.grouped(np.append(of_typed.values, np.arange(len(read), len(words))), owners, len(is_word))
        part, member = of_part.members(parts.of_token.values)
        offsets = count_before(of_part.lengths[parts.of_token.values])[parts.of_token.offsets]
        return words, np.arange(len(words)) < len(read), Ragged(of_part.values[member], offsets), parts.extents[:, part]

    def read(self, texts: Sequence[str]) -> list[list[Word]]:
        """Each text's words as records. Give all the texts in one call, as a call costs as much as 300 words."""
        return self.analyse(texts).by_text()

    def term_words(self, terms: Sequence[str]) -> list[tuple[str, ...]]:
        """For each term, the bases that consecutive words must have in order to match it."""
        tokens = Tokens(terms)
        parts = self._segmenter.parts(tokens.distinct)
        is_word, typed, symbols = _words_and_symbols(parts, self.language.grammar.word_boundaries)
        spellings = np.empty(len(is_word), object)
        spellings[is_word], spellings[~is_word] = self._morphology.standard(typed), symbols
        kept = np.delete(tokens.token, self._segmenter.spaces(tokens))
        spelt = " ".join(spellings[parts.of_token.take(kept).values].tolist())
        return [tuple(filter(None, term.split(" "))) for term in spelt.split(TEXT_END)[:-1]]


def parts_of_speech(words: Sequence[str], language: Language) -> list[str]:
    """Each word's usual part of speech out of context, from PARTS_OF_SPEECH."""
    if language.code == "en":
        # Brill's lexicon and suffix rules, which textblob bundles, so nothing is downloaded.
        from textblob.en import parser

        tags = [_PENN_TAGS.get(tag[:2], "other") for _, tag in parser.find_tags(list(words))]
    else:
        tags = [read[0].pos if read else "" for read in Analyser(language, []).read(words)]
    return [tag if word[:1].isalpha() else "other" for word, tag in zip(words, tags, strict=True)]


def _words_and_symbols(parts: Parts, any_script: bool) -> tuple[Bools, Strings, list[str]]:
    """Which parts of tokens are words; those as typed; and the usual forms of the others, such as links and numbers."""
    typed = parts.distinct
    is_word = typed.letter_values(str.isalpha)[typed.offsets[:-1]] & (typed.lengths <= LONGEST_WORD)
    is_word &= ~typed.having((typed.values == ord(".")) | (typed.values == ord(":")))
    words, others = typed.take(is_word.nonzero()[0]), typed.take((~is_word).nonzero()[0])
    return (
        is_word,
        Strings(_ONE_APOSTROPHE(words.values), words.offsets),
        [symbol(mark, any_script) for mark in others.tolist()],
    )


class _SurfaceForms:
    """The morphology of Demirtas's plain sum, in which a word is only what was typed, in lower case."""

    def __init__(self, language: Language, vocabulary: list[str]) -> None:
        self._language = language

    def standard(self, tokens: Strings) -> list[str]:
        return self._language.lower_words(tokens.tolist())

    def read(self, tokens: Strings) -> tuple[Words, Ragged]:
        words = Words.plain(Strings.of(self.standard(tokens)))
        return words, words.bases
