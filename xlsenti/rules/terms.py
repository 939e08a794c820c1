"""A lexicon's terms and a language's cues, indexed by the bases of their words."""

from collections import defaultdict
from collections.abc import Iterable
from functools import cache, reduce
from operator import or_
from typing import NamedTuple

from xlsenti.errors import InputError
from xlsenti.lexicon import Entry, Lexicon
from xlsenti.lexicon.lexicon import merge_entries
from xlsenti.text import Word
from xlsenti.text.grammar import Grammar

NO_ENTRY = -1
ADDED = "added"
MOST_RULES = 62
AS_WRITTEN = 1 << MOST_RULES
"""Among the cues, marks an entry that has the word's tags itself, so that its score already allows for them."""

HINT_BITS = 32

Key = tuple[str, ...]
Paths = tuple[tuple[Key, bool], ...]
"""The beginnings of terms that some words match, the most specific first, each with whether they negate it."""
START: Paths = (((), False),)


class Known(NamedTuple):
    """All that matters of a word to an index. Many words are alike in it."""

    bases: tuple[tuple[str, bool], ...]
    """Those of its bases that some term has."""
    is_spelt: bool
    """Whether the first of them is the word as it stands."""
    tags: frozenset[str]


class Meaning(NamedTuple):
    """What a word or phrase is: the index of its entry, and a bit for each rule that it is a cue for."""

    entry: int
    cues: int


class Found(NamedTuple):
    entry: Entry
    negated: bool
    """Whether the word's affixes negate the entry."""


class TermIndex:
    """Finds terms word by word. `added` entries take the place of the lexicon's and of all their longer forms.

    With `surface`, there are only single words as they are typed: no morphology, phrases or cues.
    """

    def __init__(self, lexicon: Lexicon, added: Lexicon | None = None, *, surface: bool = False) -> None:
        self._lexicon, self.language = lexicon, lexicon.language
        grammar = Grammar() if surface else self.language.grammar
        if len(grammar.rules) > MOST_RULES:
            raise InputError(f"the language file has more than {MOST_RULES} rules; merge some")
        self.reader = self.language.reader([*lexicon, *(added or ()), *grammar.cues], surface=surface)
        entries = self._by_key(lexicon.entries)
        for word in grammar.function_words:
            entries.pop(self.reader.key(word), None)
        if added:
            entries = self._overlay(entries, self._by_key(added.entries))
        if surface:
            entries = {key: entry for key, entry in entries.items() if len(key) == 1}
        self.entries = list(entries.values())
        self._entry_of = {key: index for index, key in enumerate(entries)}
        self._cues_of: dict[Key, int] = defaultdict(int)
        self._cues_of_tag: dict[str, int] = defaultdict(int)
        for bit, rule in enumerate(grammar.rules):
            for word in rule.words:
                self._cues_of[self.reader.key(word)] |= 1 << bit
            for tag in rule.tags:
                self._cues_of_tag[tag] |= 1 << bit
        self._terms = {*entries, *self._cues_of}
        self._words = {word for key in self._terms for word in key}
        self._hints: dict[str, int] = {}
        self._beginnings: dict[Key, int] = defaultdict(int)
        for key in self._terms:
            for length in range(1, len(key)):
                self._beginnings[key[:length]] |= self._hints.setdefault(key[length], 1 << len(self._hints) % HINT_BITS)
        self._tag_cues = cache(self._cues_of_tags)
        self._is_tagged = cache(self._reads_as_tagged)

    def known(self, word: Word) -> Known:
        bases = tuple([base for base in word.bases.items() if base[0] in self._words])
        return Known(bases, bool(bases) and bases[0][0] == word.spelling, word.tags)

    def later(self, word: Known) -> Known:
        """What matters of a word after the first of a phrase."""
        bases = tuple([base for base in word.bases if base[0] in self._hints])
        return Known(bases, word.is_spelt and word.bases[0][0] in self._hints, word.tags)

    def expects(self, paths: Paths) -> int:
        """Bits that hint at the words that may come next. A word whose `offers` share none with them cannot."""
        return reduce(or_, [self._beginnings[path] for path, _ in paths], 0)

    def offers(self, word: Known) -> int:
        return reduce(or_, [self._hints.get(term, 0) for term, _ in word.bases], 0)

    def step(self, paths: Paths, word: Known) -> tuple[Paths, Meaning | None]:
        """Extend the paths by a word. Gives those that can go on, and the meaning of the term that ends here."""
        onward, entry, cues = [], None, 0
        tagged = self._tag_cues(word.tags)
        for path, negated in paths:
            for term, negates in word.bases:
                key = (*path, term)
                if key in self._beginnings:
                    onward.append((key, negated != negates))
                if key in self._terms:
                    if entry is None and key in self._entry_of:
                        entry = self._entry_of[key]
                        if negated != negates:
                            cues |= self._cues_of_tag.get("negated", 0)
                        elif tagged and self._has_tags(term, word):
                            cues |= AS_WRITTEN
                    if not negates:
                        cues |= self._cues_of.get(key, 0)
        if entry is None and not cues and paths is not START:
            return tuple(onward), None
        return tuple(onward), Meaning(NO_ENTRY if entry is None else entry, cues | tagged)

    def _cues_of_tags(self, tags: frozenset[str]) -> int:
        return reduce(or_, (self._cues_of_tag.get(tag, 0) for tag in tags), 0)

    def _has_tags(self, term: str, word: Known) -> bool:
        return (word.is_spelt and term == word.bases[0][0]) or self._is_tagged(term)

    def _reads_as_tagged(self, term: str) -> bool:
        return any(self._tag_cues(own.tags) for own in self.reader.read(term))

    def lookup(self, term: str) -> Found | None:
        """The entry that a word or phrase is a form of."""
        if (index := self._entry_of.get(self.reader.key(term))) is not None:
            return Found(self.entries[index], False)
        paths, meaning = START, None
        for word in self.reader.words(term):
            paths, meaning = self.step(paths, self.known(word))
        if meaning is None or meaning.entry == NO_ENTRY:
            unused = self._lexicon.get(self._lexicon.normal(term))
            return Found(unused, False) if unused else None
        return Found(self.entries[meaning.entry], bool(meaning.cues & self._cues_of_tag.get("negated", 0)))

    def _by_key(self, entries: Iterable[Entry]) -> dict[Key, Entry]:
        alike = defaultdict(list)
        for entry in entries:
            alike[self.reader.key(entry.term)].append(entry)
        merged = {key: merge_entries(group) for key, group in alike.items() if key}
        # People list verbs by their stems too. The shipped lists, which have sources, mean the imperative by that.
        for key, entry in list(merged.items()):
            if len(key) == 1 and entry.source in ("", ADDED):
                word = self.reader.read(key[0])[0]
                if word.pos == "verb" and word.lemma.startswith(word.spelling):
                    merged.setdefault((word.lemma,), entry)
        return merged

    def _overlay(self, entries: dict[Key, Entry], added: dict[Key, Entry]) -> dict[Key, Entry]:
        """Scoring `bayılmak` must also rescore `bayıldım`, and scoring `ince` must rescore `çok ince`."""
        fillers = set(self.language.grammar.fillers)
        single = {key[0] for key in added if len(key) == 1}
        first_letters = {word[:2] for key in added for word in key}

        def is_covered(key: Key) -> bool:
            content = [word for word in key if word not in fillers] or list(key)
            if content[-1][:2] not in first_letters:
                return False
            bases = [term for word in self.reader.read(content[-1]) for term in word.bases]
            return any(term in single if len(content) == 1 else (*content[:-1], term) in added for term in bases)

        return {key: entry for key, entry in entries.items() if not is_covered(key)} | added
