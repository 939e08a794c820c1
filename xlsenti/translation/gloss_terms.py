"""Find a dictionary's terms in a text: the longest phrase first, and each word under its most specific base."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cache
from itertools import pairwise
from typing import Literal, NamedTuple

from xlsenti.text import Language, Word
from xlsenti.text.phrasing import Phrasing
from xlsenti.translation.dictionary import Dictionary

_REMEMBERED = 1 << 19
_SPLIT_CONTRACTION = re.compile(r" ' ?(?=(?:[dmst]|ll|re|ve)\b)")
"""As in `don ' t`, which is how tokenised English corpora have it."""
_INNER_HYPHEN = re.compile(r"-(?<=[^\W\d]-)(?=[^\W\d])")
_STOPS = frozenset(".,;:!?…()\n")


Role = Literal["content", "modifier", "article", "auxiliary", "negator", "boundary"]


@dataclass(slots=True, eq=False)
class Term:
    """A word or phrase of the text."""

    source: str
    """The dictionary's headword, or else the word as typed."""
    senses: Sequence[str]
    role: Role
    negated: bool = False
    """Whether its affixes negate the headword."""
    tags: frozenset[str] = frozenset()
    """Those of its words, and `verb` for a word that is known to be one."""


@dataclass(slots=True, eq=False)
class _Node:
    headword: str = ""
    following: dict[str, "_Node"] = field(default_factory=dict)


class _Token(NamedTuple):
    alone: Term
    bases: dict[str, bool]
    """Whether the word negates each term that it is a form of."""
    seconds: frozenset[str]
    """The words that come next in the phrases that it may begin."""


def roles(language: Language, phrasing: Phrasing) -> dict[str, Role]:
    """The words and phrases that are not content."""
    return {
        **dict.fromkeys(language.grammar.clause_words, "boundary"),
        **dict.fromkeys((*phrasing.modifiers, *phrasing.emphatic), "modifier"),
        **dict.fromkeys(phrasing.articles, "article"),
        **dict.fromkeys(phrasing.auxiliaries, "auxiliary"),
        **dict.fromkeys(phrasing.negators, "negator"),
    }


class TermFinder:
    """Cuts texts into terms. `phrasing` gives the terms their roles."""

    def __init__(self, dictionary: Dictionary, language: Language, phrasing: Phrasing) -> None:
        self._dictionary = dictionary
        self._language = language
        self._roles = roles(language, phrasing)
        headwords = dict.fromkeys([*self._roles, *(pair.source for pair in dictionary.pairs)])
        self._reader = language.reader(headwords)
        self._root = _Node()
        for headword in headwords:
            self._index(headword)
        self._pieces: dict[str, tuple[_Token, ...]] = {}
        self._term = cache(self._make_term)
        self._seconds = cache(_following)

    def terms(self, text: str) -> list[Term]:
        if len(self._pieces) > _REMEMBERED:
            self._pieces.clear()
        tokens: list[_Token] = []
        known = self._pieces.get
        for piece in (_SPLIT_CONTRACTION.sub("'", text) if " '" in text else text).split(" "):
            tokens += known(piece) or self._read(piece)
        terms = [token.alone for token in tokens]
        pairs = enumerate(pairwise(tokens))
        openings = [i for i, (first, second) in pairs if first.seconds and not first.seconds.isdisjoint(second.bases)]
        end = 0
        for start in openings:
            if start >= end:
                end, headword, negated = self._longest(self._root, tokens, start)
                if end > start + 1:
                    tags = tokens[start].alone.tags | tokens[end - 1].alone.tags
                    merged = len(tokens) - len(terms)
                    terms[start - merged : end - merged] = [self._term(headword, negated, tags)]
        return terms

    def _index(self, headword: str) -> None:
        key = self._reader.key(_INNER_HYPHEN.sub(" ", headword))
        # A dictionary's `can not`, or its noun `wont`, must not hide a negation from the writer.
        grammatical = (self._roles.get(word) in ("auxiliary", "negator") for word in key)
        if len(key) > 1 and headword not in self._roles and all(grammatical):
            return
        node = self._root
        for word in key:
            node = node.following.get(word) or node.following.setdefault(word, _Node())
        if not node.headword or headword == " ".join(key):
            node.headword = headword

    def _longest(self, node: _Node, tokens: list[_Token], at: int) -> tuple[int, str, bool]:
        """Where the longest headword below `node` ends, or 0; the headword; and whether the words negate it."""
        best = (at if node.headword else 0, node.headword, False)
        if at < len(tokens) and node.following:
            for term, negated in tokens[at].bases.items():
                if term in node.following:
                    end, headword, rest_negated = self._longest(node.following[term], tokens, at + 1)
                    if end > best[0]:
                        best = (end, headword, negated != rest_negated)
        return best

    def _read(self, piece: str) -> tuple[_Token, ...]:
        """The tokens of what stands between two spaces."""
        parts = self._language.tokens(piece if "/" in piece else _INNER_HYPHEN.sub(" ", piece))
        for typed in parts:
            if typed not in self._pieces:
                words = self._reader.read(typed)
                self._pieces[typed] = tuple([self._token(w, typed if len(words) == 1 else w.spelling) for w in words])
        self._pieces[piece] = tuple([token for typed in parts for token in self._pieces[typed]])
        return self._pieces[piece]

    def _token(self, word: Word, typed: str) -> _Token:
        bases: dict[str, bool] = {}
        alone, openings = None, []
        for term, negated in word.bases:
            bases.setdefault(term, negated)
            if node := self._root.following.get(term):
                if node.following:
                    openings.append(node)
                if node.headword and not alone:
                    is_verb = word.pos == "verb" or "negative" in word.tags
                    alone = self._term(node.headword, negated, word.tags | {"verb"} if is_verb else word.tags)
        alone = alone or Term(typed, (), "boundary" if typed[0] in _STOPS else "content")
        return _Token(alone, bases, self._seconds(*openings))

    def _make_term(self, headword: str, negated: bool, tags: frozenset[str]) -> Term:
        role = self._roles.get(headword, "content")
        return Term(headword, self._dictionary.translations(headword), role, negated, tags)


def _following(*nodes: _Node) -> frozenset[str]:
    return frozenset(word for node in nodes for word in node.following)
