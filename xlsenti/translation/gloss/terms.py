"""Find a dictionary's terms in a text: the longest phrase first, and each word under its most specific base."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cache
from itertools import chain
from typing import Literal

from xlsenti.text import Language, Word
from xlsenti.text.bulk import Memo
from xlsenti.text.phrasing import Phrasing
from xlsenti.translation.dictionary import Dictionary

_REMEMBERED = 1 << 19
_SPLIT_CONTRACTION = re.compile(r" ' ?(?=(?:[dmst]|ll|re|ve)\b)")
"""As in `don ' t`, which is how tokenised English corpora have it."""
_INNER_HYPHEN = re.compile(r"-(?<=[^\W\d]-)(?=[^\W\d])")
_STOPS = frozenset(".,;:!?…()\n")
_CLINGING = re.compile(r"[.,!?…\n]|[;:]$")
_NOTHING: frozenset[str] = frozenset()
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


@dataclass(slots=True, eq=False)
class _Node:
    headword: str = ""
    following: dict[str, "_Node"] = field(default_factory=dict)


@dataclass(slots=True, eq=False)
class _Token:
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
        **dict.fromkeys(phrasing.correlatives, "correlative"),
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
        self._words: set[str] = set()
        for headword in headwords:
            self._index(headword)
        self._pieces = Memo(self._read, _REMEMBERED)
        self._others = Memo(self._typed, _REMEMBERED)
        self._term = cache(self._make_term)
        self._shared = cache(self._make_token)
        self._seconds = cache(_following)

    def terms(self, text: str) -> list[Term]:
        tokens: list[_Token] = []
        openings: list[int] = []  # the tokens whose next one continues some phrase; only those are searched
        known, seconds = self._pieces, _NOTHING
        for piece in (_SPLIT_CONTRACTION.sub("'", text) if " '" in text else text).split(" "):
            for token in known[piece]:
                if seconds and not seconds.isdisjoint(token.bases):
                    openings.append(len(tokens) - 1)
                seconds = token.seconds
                tokens.append(token)
        alone = [token.alone for token in tokens]
        terms: list[Term] = []
        end = done = 0  # the tokens before `done` are in `terms`
        for start in openings:
            if start >= end:
                end, headword, negated = self._longest(self._root, tokens, start)
                if end > start + 1:
                    tags = tokens[start].alone.tags | tokens[end - 1].alone.tags
                    terms += [*alone[done:start], self._term(headword, negated, tags)]
                    done = end
        return terms + alone[done:] if done else alone

    def _index(self, headword: str) -> None:
        key = self._reader.key(_INNER_HYPHEN.sub(" ", headword))
        # A dictionary's `can not`, or its noun `wont`, must not hide a negation from the writer.
        grammatical = (self._roles.get(word) in ("auxiliary", "negator") for word in key)
        if len(key) > 1 and headword not in self._roles and all(grammatical):
            return
        self._words.update(key)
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
        if piece.isalpha():
            return self._typed(piece)
        parts = self._language.tokens(_INNER_HYPHEN.sub(" ", piece) if "-" in piece and "/" not in piece else piece)
        return tuple(chain.from_iterable(self._pieces[t] if t.isalpha() else self._others[t] for t in parts))

    def _typed(self, typed: str) -> tuple[_Token, ...]:
        words = self._reader.read(typed)
        if len(words) == 1:
            return self._token(words[0], typed)
        return tuple(token for word in words for token in self._token(word, word.spelling))

    def _token(self, word: Word, typed: str) -> tuple[_Token]:
        is_verb = word.pos == "verb" or "negative" in word.tags
        # Only the dictionary's words matter, and forms that agree in those share a token.
        known = tuple([base for base in word.bases.items() if base[0] in self._words])
        shared = self._shared(known, word.tags, is_verb)
        (token,) = shared
        return shared if token.alone is not _UNKNOWN else (_Token(_as_typed(typed), token.bases, token.seconds),)

    def _make_token(self, known: tuple[tuple[str, bool], ...], tags: frozenset[str], is_verb: bool) -> tuple[_Token]:
        bases = dict(known)
        nodes = {term: node for term in bases if (node := self._root.following.get(term))}
        tags = tags | {"verb"} if is_verb else tags
        terms = (self._term(node.headword, bases[term], tags) for term, node in nodes.items() if node.headword)
        return (_Token(next(terms, _UNKNOWN), bases, self._seconds(*nodes.values())),)

    def _make_term(self, headword: str, negated: bool, tags: frozenset[str]) -> Term:
        senses, role = self._dictionary.translations(headword), self._roles.get(headword, "content")
        return Term(headword, senses, senses[0] if senses else headword, role, negated, tags)


_UNKNOWN = Term("", (), "", "content")


def _as_typed(typed: str) -> Term:
    if typed[0] not in _STOPS:
        return Term(typed, (), typed, "content")
    word = GLUE * bool(_CLINGING.match(typed)) + typed + GLUE * typed.endswith("\n")
    return Term(typed, (), word, "boundary")


def _following(*nodes: _Node) -> frozenset[str]:
    return frozenset(word for node in nodes for word in node.following)
