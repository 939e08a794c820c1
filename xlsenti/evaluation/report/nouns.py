"""Which words can name a topic, and where clauses end."""

import re
import tomllib
from dataclasses import dataclass, field
from itertools import islice
from typing import NamedTuple

from xlsenti.shipped import DATA
from xlsenti.text import Analyser, Language, Word
from xlsenti.text.analysis import parts_of_speech
from xlsenti.text.tokens import split_tokens

_COMMONEST = 200
"""How many of its commonest words stand in for the stop list of a language that has none."""
_SHORTEST_UNTAGGED = 4
"""Where parts of speech are not known, shorter words are taken for function words."""
_NOUNS = ("noun", "name")
_MARKS = frozenset(",;:()[].!?。؟।\n")


@dataclass(frozen=True)
class Style:
    """How a language names topics. languages/tr.toml and en.toml explain the fields."""

    tagged: bool = False
    tagger: bool = False
    predicate_last: bool = False
    reach: int = 3
    vocabulary: int = 0
    derived: str = "(?!)"
    verbal: str = "(?!)"
    head: str = "(?!)"
    words: dict[str, str] = field(default_factory=dict)

    def listed(self, name: str) -> frozenset[str]:
        return frozenset(self.words.get(name, "").split())


def load_style(code: str) -> Style:
    path = DATA / code / "topics.toml"
    return Style(**tomllib.loads(path.read_text(encoding="utf-8"))) if path.is_file() else Style()


def _commonest(language: Language, count: int) -> list[str]:
    from xlsenti.text.frequencies import frequencies

    return list(islice(frequencies(language), count))


class Token(NamedTuple):
    """What a typed token may be in a clause."""

    noun: str = ""
    """The lemma under which it would be counted; empty if it can be no topic."""
    name: str = ""
    head: str = ""
    """Its form at the end of a noun phrase, if it can end one."""
    modifies: bool = False
    """Whether it can begin a noun phrase."""
    generic: bool = False
    """Whether it is a topic only within a noun phrase."""
    needs_article: bool = False
    """Whether it is a verb unless an article stands before it."""
    is_article: bool = False
    before_verb: bool = False
    is_light: bool = False
    """Whether it makes the noun before it part of a verb or an adverb."""
    counts: bool = True
    """Whether it adds to the distance between two words."""
    ends: bool = False
    """Whether a clause ends with it."""


class Tokens:
    """Reads each distinct token once."""

    def __init__(self, language: Language) -> None:
        self.style = style = load_style(language.code)
        self._language = language
        common = style.vocabulary if style.tagged else _COMMONEST
        listed = _commonest(language, common) if common else []
        self._analyser = Analyser.of(language, listed)
        grammar = language.grammar
        self._fillers = frozenset(grammar.fillers)
        self._ends = _MARKS.union(grammar.clause_words, style.listed("clause_words"))
        self._stop = style.listed("stop").union(grammar.function_words, self._fillers, self._ends)
        self._stop = self._stop.union(() if style.tagged else listed)
        self._nouns, self._generic, self._articles, self._before_verbs, self._light = map(
            style.listed, ("nouns", "generic", "articles", "before_verbs", "light")
        )
        self._derived, self._verbal, self._head = map(re.compile, (style.derived, style.verbal, style.head))
        self._bare_heads = style.listed("bare_heads")
        self._tokens: dict[str, Token] = {}
        self._pos: dict[str, str] = {}

    def learn(self, texts: list[str]) -> None:
        """Read the new tokens of some texts together."""
        new = list({token for text in texts for token in split_tokens(text)} - self._tokens.keys())
        readings = [words or [Word(t, t, {})] for t, words in zip(new, self._analyser.read(new), strict=True)]
        forms = list({form for words in readings for form in (*words[0].bases, words[0].lemma)})
        self._pos |= {
            f: words[0].pos if words else "" for f, words in zip(forms, self._analyser.read(forms), strict=True)
        }
        self._tokens |= zip(new, map(self._token, readings), strict=True)

    def read(self, text: str) -> tuple[list[Token], list[int], list[int]]:
        """A text's tokens, and where each starts and ends."""
        typed = split_tokens(text)
        if not all(token in self._tokens for token in typed):
            self.learn([text])
        starts, ends, end = [], [], 0
        for token in typed:
            starts.append(start := text.find(token, end))
            ends.append(end := start + len(token))
        return list(map(self._tokens.__getitem__, typed)), starts, ends

    def _token(self, words: list[Word]) -> Token:
        first, last = words[0], words[-1]
        return self._noun(first)._replace(
            is_article=last.spelling in self._articles,
            before_verb=last.spelling in self._before_verbs,
            is_light=first.lemma in self._light or first.spelling in self._light,
            counts=first.lemma not in self._fillers,
            ends=last.spelling in self._ends or "finite" in last.tags,
        )

    def _noun(self, word: Word) -> Token:
        spelling = word.spelling
        if len(spelling) < 2 or not spelling.isalpha():
            return Token()
        if not self.style.tagged:
            return (
                Token() if spelling in self._stop or len(spelling) < _SHORTEST_UNTAGGED else Token(word.lemma, spelling)
            )
        forms = list(word.bases) if word.pos else [spelling, word.lemma]
        pos = parts_of_speech([spelling], self._language)[0] if self.style.tagger else word.pos
        if word.pos:
            lemma = next(filter(self._derived.search, forms), word.lemma)
        else:
            lemma = word.lemma if "plural" in word.tags else spelling
        if known := next((form for form in forms if form in self._nouns), None):
            if pos in ("noun", self._pos[known]) or spelling == known or "plural" in word.tags:
                lemma, pos = known, "noun"
        elif word.pos == "noun" and (self._verbal.search(word.lemma) or self._pos[lemma] not in _NOUNS):
            return Token()
        maybe_verb = pos == "verb" and bool(self._articles) and word.tags <= {"plural"}
        if spelling in self._stop or lemma in self._stop or not (maybe_verb or pos in _NOUNS):
            return Token()
        heads = [f for f in forms if f != lemma and len(f) >= len(lemma) and self._head.fullmatch(f, len(lemma))]
        head = lemma if not word.pos or lemma in self._bare_heads else heads[-1] if heads else ""
        return Token(lemma, lemma, head, spelling == lemma, lemma in self._generic, maybe_verb)
