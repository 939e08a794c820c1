"""Find a dictionary's terms in a text: the longest phrase first, and each word under its most specific base."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import islice
from typing import Literal

import numpy as np

from xlsenti.text import AnalysedTexts, Analyser, Language
from xlsenti.text.arrays import Bools, Ints, numbered, ranges
from xlsenti.text.phrases import PhraseMatcher
from xlsenti.text.words import tag_bits, tag_names
from xlsenti.translation.dictionary import Dictionary
from xlsenti.translation.gloss.phrasing import Phrasing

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
    """Give a role to each word and phrase that is not content."""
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
            kinds = {self._roles.get(word) for word in words}
            is_grammatical = kinds <= {"auxiliary", "negator"} or ("negator" in kinds and headword.isalpha())
            hides = len(words) > 1 and headword not in self._roles and is_grammatical
            if not hides and (words not in by_words or headword == " ".join(words)):
                by_words[words] = headword
        self._matcher, self._headwords = PhraseMatcher.of(list(by_words)), list(by_words.values())

    def terms(self, texts: Sequence[str]) -> list[list[Term]]:
        """Cut each text into terms. A word that the dictionary lacks is a term of its own, as typed."""
        texts = [_SPLIT_CONTRACTION.sub("'", text) if " '" in text else text for text in texts]
        analysed = self._analyser.analyse(texts)
        words, word = analysed.words, analysed.word
        start, end = analysed.characters(np.arange(len(word)), np.arange(len(word)) + 1)
        # A hyphen that joins two words is dropped. For the matcher any other is like a text's end, and stops a phrase.
        is_hyphen = words.forms.isin(["-"])[words.spelling]
        hyphens = np.flatnonzero(is_hyphen[word])
        spots = zip(analysed.row[hyphens].tolist(), start[hyphens].tolist(), strict=True)
        joins = np.array([bool(_INNER_HYPHEN.match(texts[row], at)) for row, at in spots], bool)
        matched = word.copy()
        matched[hyphens[~joins]] = word[-1:]
        hits = self._matcher.longest(replace(analysed, word=matched), skipped=is_hyphen)
        tags = words.tags & tag_bits(_TAGS) | (words.is_pos("verb") | words.has_tag("negative")) * _VERB
        codes = (2 * hits.term + hits.negated) * 2 * _VERB + (tags[word[hits.start]] | tags[word[hits.end - 1]])
        distinct, number = np.unique(codes, return_inverse=True)
        terms = np.empty(len(word), object)
        terms[hits.start] = np.array(list(map(self._make_term, distinct.tolist())), object)[number]

        is_unknown = analysed.tokens.token[analysed.token] != 0
        is_unknown[ranges(hits.start, hits.end - hits.start)] = is_unknown[hyphens[joins]] = False
        places, typed = _unknown_words(analysed, is_unknown, start, end)
        spellings, number = numbered(typed)
        terms[places] = np.array(list(map(_as_typed, spellings)), object)[number]

        places = np.sort(np.append(places, hits.start))
        found = iter(terms[places].tolist())
        return [list(islice(found, count)) for count in np.bincount(analysed.row[places], minlength=len(texts))]

    def _make_term(self, code: int) -> Term:
        (term, negated), bits = divmod(code // (2 * _VERB), 2), code % (2 * _VERB)
        headword, tags = self._headwords[term], tag_names(bits) | ({"verb"} if bits & _VERB else set())
        senses, role = self._dictionary.translations(headword), self._roles.get(headword, "content")
        return Term(headword, senses, senses[0] if senses else headword, role, bool(negated), tags)


def _unknown_words(analysed: AnalysedTexts, is_unknown: Bools, start: Ints, end: Ints) -> tuple[Ints, list[str]]:
    """Find the places of the words and marks that are in no term, and how each was typed, from `start` to `end`."""
    texts, words, word = analysed.tokens.texts, analysed.words, analysed.word
    # Neighbouring parts of one token, as in `#SporxNBA`, stay together.
    in_token = np.append(False, np.diff(analysed.token) == 0)
    continues = in_token & is_unknown & np.roll(is_unknown, 1)
    first, last = np.flatnonzero(is_unknown & ~continues), np.flatnonzero(is_unknown & ~np.roll(continues, -1))
    spans = zip(analysed.row[first].tolist(), start[first].tolist(), end[last].tolist(), strict=True)
    typed = [texts[row][begin:stop] for row, begin, stop in spans]
    # The words of a contraction share its characters, so one beside a known word is written in its standard spelling.
    shares = in_token & (start == np.roll(start, 1))
    parted, spellings = np.flatnonzero(shares[first] | np.roll(shares, -1)[last]), np.array(words.spellings(), object)
    for number in parted.tolist():
        typed[number] = " ".join(spellings[word[first[number] : last[number] + 1]])
    return first, typed


def _as_typed(typed: str) -> Term:
    if typed[0] not in _STOPS:
        return Term(typed, (), typed, "content")
    word = GLUE * bool(_CLINGING.match(typed)) + typed + GLUE * typed.endswith("\n")
    return Term(typed, (), word, "boundary")
