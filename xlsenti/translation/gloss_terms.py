"""Find a dictionary's terms in a text: the longest phrase first, and each word under its most specific base."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from enum import Enum, auto
from functools import lru_cache
from itertools import chain

from xlsenti.text import Language, Word
from xlsenti.text.phrasing import Phrasing
from xlsenti.translation.dictionary import Dictionary

_REMEMBERED = 1 << 19
_SPACED_APOSTROPHE = re.compile(r" ' (?<=[^\W\d] ' )(?=[^\W\d]{1,2}\b)")
_INNER_HYPHEN = re.compile(r"(?<=[^\W\d])-(?=[^\W\d])")
_STOPS = frozenset(".,;:!?…()\n")


class Role(Enum):
    CONTENT = auto()
    MODIFIER = auto()
    ARTICLE = auto()
    AUXILIARY = auto()
    NEGATOR = auto()
    BOUNDARY = auto()


@dataclass(frozen=True, slots=True, eq=False)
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


@dataclass(slots=True)
class _Node:
    headword: str = ""
    following: dict[str, "_Node"] = field(default_factory=dict)


@dataclass(frozen=True, slots=True)
class _Token:
    word: Word
    alone: Term
    seconds: frozenset[str]
    """The words that come next in the phrases that it may begin."""
    bases: frozenset[str]


class TermFinder:
    """Cuts texts into terms. `phrasing` gives the terms their roles."""

    def __init__(self, dictionary: Dictionary, language: Language, phrasing: Phrasing) -> None:
        self._dictionary = dictionary
        self._language = language
        self._roles = {
            **dict.fromkeys(language.grammar.clause_words, Role.BOUNDARY),
            **dict.fromkeys((*phrasing.modifiers, *phrasing.emphatic), Role.MODIFIER),
            **dict.fromkeys(phrasing.articles, Role.ARTICLE),
            **dict.fromkeys(phrasing.auxiliaries, Role.AUXILIARY),
            **dict.fromkeys(phrasing.negators, Role.NEGATOR),
        }
        headwords = dict.fromkeys([*self._roles, *(pair.source for pair in dictionary.pairs)])
        self._reader = language.reader(headwords)
        self._root = _Node()
        for headword in headwords:
            node = self._root
            for part in self._reader.key(_INNER_HYPHEN.sub(" ", headword)):
                node = node.following.get(part) or node.following.setdefault(part, _Node())
            node.headword = node.headword or headword
        self._tokens = lru_cache(_REMEMBERED)(self._read_piece)
        self._words = lru_cache(_REMEMBERED)(self._read_token)
        self._term = lru_cache(_REMEMBERED)(self._make_term)

    def terms(self, text: str) -> list[Term]:
        tokens = list(chain.from_iterable(map(self._tokens, _SPACED_APOSTROPHE.sub("'", text).split(" "))))
        terms, end, last = [], 0, len(tokens) - 1
        for start, token in enumerate(tokens):
            if start < end:
                continue
            if start < last and not token.seconds.isdisjoint(tokens[start + 1].bases):
                end, headword, negated = self._longest(self._root, tokens, start)
                if end > start + 1:
                    tags = token.alone.tags | tokens[end - 1].alone.tags
                    terms.append(self._term(headword, negated, tags))
                    continue
            terms.append(token.alone)
        return terms

    def _longest(self, node: _Node, tokens: list[_Token], at: int) -> tuple[int, str, bool]:
        """Where the longest headword below `node` ends, or 0; the headword; and whether the words negate it."""
        best = (at if node.headword else 0, node.headword, False)
        if at < len(tokens):
            for term, negated in tokens[at].word.bases:
                if term in node.following:
                    end, headword, rest_negated = self._longest(node.following[term], tokens, at + 1)
                    if end > best[0]:
                        best = (end, headword, negated != rest_negated)
        return best

    def _read_piece(self, piece: str) -> tuple[_Token, ...]:
        tokens = self._language.tokens(piece if "/" in piece else _INNER_HYPHEN.sub(" ", piece))
        return tuple(chain.from_iterable(map(self._words, tokens)))

    def _read_token(self, typed: str) -> tuple[_Token, ...]:
        words = self._reader.read(typed)
        return tuple(self._token(word, typed if len(words) == 1 else word.spelling) for word in words)

    def _token(self, word: Word, typed: str) -> _Token:
        known = self._root.following
        nodes = [(known[term], negated) for term, negated in word.bases if term in known]
        tags = word.tags | {"verb"} if word.pos == "verb" or "negative" in word.tags else word.tags
        alone = next((self._term(node.headword, negated, tags) for node, negated in nodes if node.headword), None)
        unknown = Term(typed, (), Role.BOUNDARY if typed[0] in _STOPS else Role.CONTENT)
        seconds = frozenset(chain.from_iterable(node.following for node, _ in nodes))
        return _Token(word, alone or unknown, seconds, frozenset(base.term for base in word.bases))

    def _make_term(self, headword: str, negated: bool, tags: frozenset[str]) -> Term:
        role = self._roles.get(headword, Role.CONTENT)
        return Term(headword, self._dictionary.translations(headword), role, negated, tags)
