"""Find a dictionary's terms in a text: the longest phrase first, and each word under its most specific base."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import islice
from typing import Literal

import numpy as np

from xlsenti.text import Analyser, Language
from xlsenti.text.arrays import numbered, ranges
from xlsenti.text.phrases import PhraseMatcher
from xlsenti.text.phrasing import Phrasing
from xlsenti.text.words import tag_bits, tag_names
from xlsenti.translation.dictionary import Dictionary

_TAGS = ("finite", "past", "progressive")
_VERB = 2 * tag_bits(_TAGS[-1:])
"""The tags that the writers look at, and the next bit above theirs."""
_SPLIT_CONTRACTION = re.compile(r" ' ?(?=(?:[dmst]|ll|re|ve)\b)")
"""As in `don ' t`, which is how tokenised English corpora have it."""
_INNER_HYPHEN = re.compile(r"-(?<=[^\W\d]-)(?=[^\W\d])")
_STOPS = frozenset(".,;:!?…()\n")
_CLINGING = re.compile(r"[.,!?…\n]|[;:]$")
GLUE = "\t"
"""At either end of a word, it takes the place of the space there. No token has one."""

Role = Literal["content", "modifier", "article", "auxiliary", "negator", "correlative", "boundary"]


@dataclass(slots=True, eq=False)
class Term:
    """A word or phrase of the text."""

    source: str
    """The dictionary's headword, or else the word as typed."""
    senses: Sequence[str]
    word: str
    """Its first sense, or else its source."""
    role: Role
    negated: bool = False
    """Whether its affixes negate the headword."""
    tags: frozenset[str] = frozenset()
    """Those of its words, and `verb` for a word that is known to be one."""


def roles(language: Language, phrasing: Phrasing) -> dict[str, Role]:
    """The words and phrases that are not content."""
    return {
        **dict.fromkeys(language.grammar.clause_words, "boundary"),
        **dict.fromkeys((*phrasing.modifiers, *phrasing.emphatic), "modifier"),
        **dict.fromkeys(phrasing.articles, "article"),
        **dict.fromkeys(phrasing.auxiliaries, "auxiliary"),
        **dict.fromkeys(phrasing.correlatives, "correlative"),
        **dict.fromkeys(phrasing.negators, "negator"),
    }


class TermFinder:
    """Cuts texts into terms. `phrasing` gives the terms their roles."""

    def __init__(self, dictionary: Dictionary, language: Language, phrasing: Phrasing) -> None:
        self._dictionary = dictionary
        self._roles = roles(language, phrasing)
        # Of headwords that read alike, one that is written as it reads comes first.
        headwords = list(dict.fromkeys([*self._roles, *(pair.source for pair in dictionary.pairs)]))
        self._analyser = Analyser.of(language, headwords)
        spelt = self._analyser.term_words([_INNER_HYPHEN.sub(" ", headword) for headword in headwords])
        by_words: dict[tuple[str, ...], str] = {}
        for headword, words in zip(headwords, spelt, strict=True):
            # A dictionary's `can not`, or its noun `wont`, must not hide a negation from the writer.
            grammatical = (self._roles.get(word) in ("auxiliary", "negator") for word in words)
            hides = len(words) > 1 and headword not in self._roles and all(grammatical)
            if not hides and (words not in by_words or headword == " ".join(words)):
                by_words[words] = headword
        self._matcher, self._headwords = PhraseMatcher.of(list(by_words)), list(by_words.values())

    def terms(self, texts: Sequence[str]) -> list[list[Term]]:
        """Each text's terms. A word that is no term's is one of its own, as typed."""
        texts = [_SPLIT_CONTRACTION.sub("'", text) if " '" in text else text for text in texts]
        texts = [_without_hyphens(text) if "-" in text else text for text in texts]
        analysed = self._analyser.analyse(texts)
        hits, words, word = self._matcher.longest(analysed), analysed.words, analysed.word
        tags = words.tags & tag_bits(_TAGS) | (words.is_pos("verb") | words.has_tag("negative")) * _VERB
        codes = (2 * hits.term + hits.negated) * 2 * _VERB + (tags[word[hits.start]] | tags[word[hits.end - 1]])
        distinct, number = np.unique(codes, return_inverse=True)
        terms = np.empty(len(word), object)
        terms[hits.start] = np.array(list(map(self._make_term, distinct.tolist())), object)[number]

        is_unknown = analysed.tokens.token[analysed.token] != 0
        is_unknown[ranges(hits.start, hits.end - hits.start)] = False
        unknown = np.flatnonzero(is_unknown)
        start, end = analysed.characters(np.arange(len(word)), np.arange(len(word)) + 1)
        places = (column[unknown].tolist() for column in (analysed.row, start, end))
        typed = np.array([texts[row][first:last] for row, first, last in zip(*places, strict=True)], object)
        # The words of a contraction share its place, so each is written in its standard spelling.
        shared = (np.diff(start) == 0) & (np.diff(analysed.token) == 0)
        parted = np.flatnonzero((np.append(shared, False) | np.append(False, shared))[unknown])
        typed[parted] = words.forms.take(words.spelling[word[unknown[parted]]]).tolist()
        spellings, number = numbered(typed.tolist())
        terms[unknown] = np.array(list(map(_as_typed, spellings)), object)[number]

        is_unknown[hits.start] = True
        found = iter(terms[is_unknown].tolist())
        return [list(islice(found, count)) for count in np.bincount(analysed.row[is_unknown], minlength=len(texts))]

    def _make_term(self, code: int) -> Term:
        (term, negated), bits = divmod(code // (2 * _VERB), 2), code % (2 * _VERB)
        headword, tags = self._headwords[term], tag_names(bits) | ({"verb"} if bits & _VERB else set())
        senses, role = self._dictionary.translations(headword), self._roles.get(headword, "content")
        return Term(headword, senses, senses[0] if senses else headword, role, bool(negated), tags)


def _without_hyphens(text: str) -> str:
    """Part the words that hyphens join, except in links and addresses."""
    return " ".join(
        _INNER_HYPHEN.sub(" ", piece) if "-" in piece and not {"/", "@"} & {*piece} else piece
        for piece in text.split(" ")
    )


def _as_typed(typed: str) -> Term:
    if typed[0] not in _STOPS:
        return Term(typed, (), typed, "content")
    word = GLUE * bool(_CLINGING.match(typed)) + typed + GLUE * typed.endswith("\n")
    return Term(typed, (), word, "boundary")
