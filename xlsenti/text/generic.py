"""Stem matching for a language that has no morphology of its own here."""

from collections import defaultdict
from collections.abc import Iterator

import Stemmer

from xlsenti.text.alphabet import Alphabet
from xlsenti.text.grammar import Grammar
from xlsenti.text.tokens import APOSTROPHE
from xlsenti.text.words import Base, Word, known_spelling

_SHORTEST_STEM = 4
_LONGEST_ENDING = 2
"""Of a vocabulary word, such as an infinitive's, that its other forms may lack."""


class GenericMorphology:
    """A word is a form of a vocabulary word that shares its Snowball stem, or else of the longest that begins it."""

    def __init__(self, grammar: Grammar, vocabulary: frozenset[str]) -> None:
        self._grammar = grammar
        self._alphabet = Alphabet(grammar)
        self._vocabulary = vocabulary
        # Function words and cues are short and frequent, so they must not match by their beginning.
        cues = (word for rule in grammar.rules for word in rule.words)
        self._whole = {self._alphabet.lower(word) for word in (*cues, *grammar.function_words, *grammar.clause_words)}
        try:
            self._stemmer = Stemmer.Stemmer(grammar.code)
        except KeyError:
            self._stemmer = None
        self._folded: dict[str, str] = {}
        self._by_stem: dict[str, list[str]] = defaultdict(list)
        for word in sorted(vocabulary - self._whole, key=lambda word: (len(word), word)):
            self._folded.setdefault(self._alphabet.fold(word), word)
            self._by_stem[self._stem(word)].append(word)

    def read(self, token: str) -> tuple[Word, ...]:
        return tuple(map(self._word, self.standard(token)))

    def standard(self, token: str) -> tuple[str, ...]:
        word = self._alphabet.lower(token)
        return tuple(filter(None, APOSTROPHE.split(self._grammar.spellings.get(word, word).replace(" ", "'"))))

    def _word(self, word: str) -> Word:
        word = known_spelling(word, self._vocabulary)
        if word in self._whole:
            return Word.plain(word)
        bases = [Base(word), *map(Base, self._relatives(word))]
        for prefix in self._grammar.negative_prefixes:
            if word.startswith(prefix):
                bases += [Base(term, True) for term in self._relatives(word[len(prefix) :])]
        # A negative suffix may be followed by others, so it is sought in the whole ending.
        bases = [Base(term, negated != self._negates(word, term)) for term, negated in dict.fromkeys(bases)]
        return Word(word, self._stem(word), tuple(bases))

    def _relatives(self, word: str) -> Iterator[str]:
        folded = self._alphabet.fold(word)
        if folded in self._folded:
            yield self._folded[folded]
        yield from self._by_stem.get(self._stem(word), ())
        for end in range(len(folded) - 1, _SHORTEST_STEM - 1, -1):
            if folded[:end] in self._folded and (self._stemmer is None or 2 * end > len(folded)):
                yield self._folded[folded[:end]]
        for suffix in self._grammar.negative_suffixes:
            head = word[: max(word.rfind(suffix), 0)]
            if head in self._vocabulary and head not in self._whole:
                yield head

    def _negates(self, word: str, term: str) -> bool:
        ending = word[max(len(term) - _LONGEST_ENDING, 1) :]
        return any(suffix in ending and suffix not in term[1:] for suffix in self._grammar.negative_suffixes)

    def _stem(self, word: str) -> str:
        if self._stemmer is not None:
            return str(self._stemmer.stemWord(word))
        return self._alphabet.fold(word)
