"""A lexicon's terms and a language's cues, indexed and found in many texts at once."""

import zlib
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import islice
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from xlsenti.errors import InputError
from xlsenti.lexicon import Entry, Lexicon
from xlsenti.lexicon.lexicon import merge_entries
from xlsenti.text import AnalysedTexts, Analyser
from xlsenti.text.analysis import SPANS
from xlsenti.text.arrays import MISSING, Bools, Ints, Strings, count_before, first_in_groups, leftmost, ranges
from xlsenti.text.grammar import Grammar, Rule, WordClass
from xlsenti.text.phrases import Hits, PhraseMatcher
from xlsenti.text.words import Words

ADDED = "added"
"""The source of an entry that a user laid over the lexicon."""
MOST_RULES = 62
AS_WRITTEN = 1 << MOST_RULES
"""Among the cues, marks an entry that has the word's tags itself, so that its score already allows for them."""

Term = tuple[str, ...]
"""The words of an entry or a cue, from `Analyser.term_words`."""


class Members:
    """The `places` of the words that are in a language's word classes, and their `classes`: a bit for each name."""

    def __init__(self, names: Sequence[str], places: Ints, classes: Ints) -> None:
        self._names, self._places = names, places
        self._classes = classes.astype(np.min_scalar_type(1 << len(names)))

    def of(self, *names: str) -> Ints:
        """The places of the words that are in any of these classes."""
        return self._places.compress(self._classes & self._bits(names) != 0)

    def are_of(self, name: str, places: Ints) -> Bools:
        """Which of some members' places are of this class."""
        return np.asarray(self._classes.take(self._places.searchsorted(places)) & self._bits([name]) != 0)

    def _bits(self, names: Sequence[str]) -> int:
        return sum(1 << bit for bit, name in enumerate(self._names) if name in names)


class Matches(NamedTuple):
    """The entries and cues in some texts, in order and without overlaps. Places are those of `AnalysedTexts`."""

    start: Ints
    end: Ints
    row: Ints
    entry: Ints
    """The number of its entry, or MISSING for a cue that has none."""
    cues: Ints
    """A bit for each rule that it is a cue of."""
    distance: Ints
    """For each place, how many words before it are not fillers."""
    spans: dict[str, Ints]
    """For each kind of span and each place, how many such spans end before it."""
    joins: Bools
    """For each place, whether it holds a conjunction."""
    members: Members


@dataclass(frozen=True, eq=False, repr=False)
class LexiconIndex:
    """All that the rules need of a lexicon and a language file, as arrays, so that it can be compiled beforehand.

    The matcher's terms are the entries, and after them the cues that are no entries.
    """

    vocabulary: Strings
    matcher: PhraseMatcher
    scores: NDArray[np.float64]
    """Of each entry, and then a 0 for MISSING."""
    cues: NDArray[np.int64]
    """For each term, a bit for each rule that it is a cue of."""
    classes: NDArray[np.int64]
    """For each term, a bit for each word class that it is in."""
    is_inflected: NDArray[np.uint8]
    """For each term, whether its last word has tags that are cues."""
    names: Strings
    """Each entry's term as the lexicon has it."""
    checksums: NDArray[np.int64]
    """Of the grammar and of the lexicon that it was made from."""

    @classmethod
    def of(cls, analyser: Analyser, grammar: Grammar, entries: dict[Term, Entry], lexicon: Lexicon) -> Self:
        if max(len(grammar.rules), len(grammar.classes)) > MOST_RULES:
            raise InputError(f"the language file has more than {MOST_RULES} rules or classes; merge some")
        cues, classes = _term_bits(analyser, grammar.rules), _term_bits(analyser, grammar.classes)
        terms = list({**entries, **cues, **classes})
        is_inflected = np.zeros(len(terms), np.uint8)
        if tags := [tag for rule in grammar.rules for tag in rule.tags if tag not in ("negated", "capitalised")]:
            last = analyser.analyse([term[-1] for term in entries])
            is_inflected[last.row[last.words.fits(tags)[last.word]]] = True
        return cls(
            Strings.of(analyser.vocabulary),
            PhraseMatcher.of(terms),
            np.array([*(entry.score for entry in entries.values()), 0.0]),
            np.array([cues.get(term, 0) for term in terms], np.int64),
            np.array([classes.get(term, 0) for term in terms], np.int64),
            is_inflected,
            Strings.of([entry.term for entry in entries.values()]),
            np.array([grammar_checksum(grammar), lexicon_checksum(lexicon)], np.int64),
        )

    def match(self, texts: AnalysedTexts, grammar: Grammar) -> Matches:
        """From the left, the longest entry or cue at each place. Fillers may stand inside a phrase."""
        words, word = texts.words, texts.word
        tagged = _tag_bits(words, [rule.tags for rule in grammar.rules])
        negation, naming = rules_with_tag(grammar, "negated"), rules_with_tag(grammar, "capitalised")
        single, phrases = self.matcher.find(texts, texts.is_filler if grammar.rules else None)
        own_entry, own_cues = self._meanings(single, single.start, words, tagged, negation)
        own_cues |= tagged

        is_first = np.diff(phrases.start * len(word) + phrases.end, prepend=MISSING) != 0
        start, end = phrases.start[is_first], phrases.end[is_first]
        last = word[end - 1]
        entry, cues = self._meanings(phrases, is_first.cumsum() - 1, words, tagged[last], negation)
        real = ((entry != MISSING) | (cues != 0)).nonzero()[0]
        start, end, last, entry, cues = start[real], end[real], last[real], entry[real], cues[real] | tagged[last[real]]
        # A phrase keeps those cues of its beginning and its last word that reach over whole clauses: "güzel ama".
        wide = sum(1 << bit for bit, rule in enumerate(grammar.rules) if rule.words and (rule.pair or not rule.nearest))
        longest = np.diff(start, append=MISSING).nonzero()[0]
        inherited = np.zeros(len(longest), np.int64)
        np.bitwise_or.at(inherited, start[longest].searchsorted(start), cues | own_cues[last] | own_cues[word[start]])

        begins = ((own_entry != MISSING) | (own_cues != 0)).take(word)
        members = self._members(texts, single, phrases, grammar)
        begins[start] = begins[members.of(*(name for rule in grammar.rules for name in rule.subjects))] = True
        is_name = _is_capitalised(texts) if naming else np.zeros(len(word), bool)
        found = (begins | is_name).nonzero()[0]
        columns = np.array([found, found + 1, own_entry[word[found]], own_cues[word[found]]])
        columns[1:, found.searchsorted(start[longest])] = end[longest], entry[longest], cues[longest] | inherited & wide
        start, end, entry, cues = columns.compress(leftmost(columns[0], columns[1]), axis=1)
        cues[is_name[start] & is_name[end - 1]] |= naming
        ends = texts.ends.take(word)
        ends[start[end - start > 1]] = 0
        spans = {span: count_before(ends >= level) for span, level in SPANS.items()}
        distance, joins = count_before(~texts.is_filler.take(word)), texts.is_conjunction.take(word)
        return Matches(start, end, spans["text"][start], entry, cues, distance, spans, joins, members)

    def _members(self, texts: AnalysedTexts, single: Hits, phrases: Hits, grammar: Grammar) -> Members:
        """A phrase's classes replace those listed for its words, as share prices are not like other prices."""
        words, listed = texts.words, np.zeros(len(texts.words), np.int64)
        np.bitwise_or.at(listed, single.start, self.classes[single.term] * ~single.negated)
        listed &= ~_tag_bits(words, [group.without for group in grammar.classes])
        tagged = _tag_bits(words, [group.tags for group in grammar.classes])
        phrases = phrases.take((self.classes[phrases.term] != 0) & ~phrases.negated)
        lengths = phrases.end - phrases.start
        is_member, in_phrase = (listed | tagged != 0).take(texts.word), ranges(phrases.start, lengths)
        is_member[in_phrase] = True
        places = is_member.nonzero()[0]
        word, replaced = texts.word[places], places.searchsorted(in_phrase)
        classes = listed[word]
        classes[replaced] = 0
        np.bitwise_or.at(classes, replaced, self.classes[phrases.term].repeat(lengths))
        return Members(tuple(group.name for group in grammar.classes), places, classes | tagged[word])

    def _meanings(self, hits: Hits, group: Ints, words: Words, tagged: Ints, negation: int) -> tuple[Ints, Ints]:
        """For each word or phrase, the most specific entry among its hits, and the cues of them all."""
        cues = np.zeros(len(tagged), np.int64)
        np.bitwise_or.at(cues, group, self.cues[hits.term] * ~words.negated[hits.base])
        scored = (hits.term < len(self.names)).nonzero()[0]
        first = first_in_groups(group[scored], len(tagged))
        rows = (first != MISSING).nonzero()[0]
        best = hits.take(scored[first[rows]])
        is_spelt = words.bases.values[best.base] == words.spelling[words.bases.owners[best.base]]
        as_written = (tagged[rows] != 0) & (is_spelt | (self.is_inflected[best.term] != 0))
        cues[rows] |= np.where(best.negated, negation, as_written * AS_WRITTEN)
        first[rows] = best.term
        return first, cues


def rules_with_tag(grammar: Grammar, tag: str) -> int:
    """A bit for each rule that has this tag."""
    return sum((tag in rule.tags) << bit for bit, rule in enumerate(grammar.rules))


def _is_capitalised(texts: AnalysedTexts) -> Bools:
    """For each place, whether it is written as a name is: with one capital, inside a sentence of a text in lower case.

    A sentence's first word counts if it was read as two words and a capitalised word follows: `İyidere Belediyesi`.
    """
    tokens = texts.tokens
    typed, firsts = tokens.distinct, tokens.distinct.offsets[:-1]
    is_small, is_capital = typed.letter_values(str.islower), typed.letter_values(str.isupper)
    is_title = (is_capital[firsts] & (typed.lengths > 1) & is_small.take(firsts + 1, mode="clip")).take(tokens.token)
    is_lower = is_small[firsts].take(tokens.token)
    is_name = is_title & np.roll(is_title | is_lower, 1)
    names, others = (np.bincount(tokens.row.compress(which), minlength=len(tokens)) for which in (is_name, is_lower))
    split = texts.token[1:][np.diff(texts.token) == 0]
    is_name[split] |= is_title[split] & is_title[split + 1]
    return np.asarray((is_name & (others >= names).take(tokens.row)).take(texts.token))


def _term_bits(analyser: Analyser, groups: Sequence[Rule | WordClass]) -> dict[Term, int]:
    """For each term that some rules or classes list, a bit for each that lists it."""
    bits: dict[Term, int] = defaultdict(int)
    terms = iter(analyser.term_words([word for group in groups for word in group.words]))
    for bit, group in enumerate(groups):
        for term in islice(terms, len(group.words)):
            bits[term] |= 1 << bit
    return bits


def _tag_bits(words: Words, groups: Sequence[Sequence[str]]) -> Ints:
    """For each word, a bit for each group of tag patterns that it fits one of."""
    bits = np.zeros(len(words), np.int64)
    for bit, patterns in enumerate(groups):
        if patterns:
            bits |= words.fits(patterns) * (1 << bit)
    return bits


def indexed_entries(analyser: Analyser, grammar: Grammar, lexicon: Lexicon, added: Lexicon | None) -> dict[Term, Entry]:
    """The entries by their words. `added` ones take the place of the lexicon's and of all their longer forms."""
    entries = _by_term(analyser, lexicon.entries)
    for term in analyser.term_words(grammar.function_words):
        entries.pop(term, None)
    if added:
        entries = _overlay(analyser, entries, _by_term(analyser, added.entries))
    return entries if grammar.rules else {term: entry for term, entry in entries.items() if len(term) == 1}


def _by_term(analyser: Analyser, entries: list[Entry]) -> dict[Term, Entry]:
    alike = defaultdict(list)
    for term, entry in zip(analyser.term_words([entry.term for entry in entries]), entries, strict=True):
        alike[term].append(entry)
    merged = {term: merge_entries(group) for term, group in alike.items() if term}
    # People list verbs by their stems too. The shipped lists, which have sources, mean the imperative by that.
    typed = [term for term, entry in merged.items() if len(term) == 1 and entry.source in ("", ADDED)]
    read = analyser.analyse([word for (word,) in typed])
    verbs = read.words.is_pos("verb")[read.word].nonzero()[0]
    spellings, lemmas = (
        read.words.forms.take(forms[read.word[verbs]]) for forms in (read.words.spelling, read.words.lemma)
    )
    for row, spelling, lemma in zip(read.row[verbs].tolist(), spellings.tolist(), lemmas.tolist(), strict=True):
        if lemma.startswith(spelling) and (spelling,) == typed[row]:
            merged.setdefault((lemma,), merged[typed[row]])
    return merged


def _overlay(analyser: Analyser, entries: dict[Term, Entry], added: dict[Term, Entry]) -> dict[Term, Entry]:
    """Scoring `bayılmak` must also rescore `bayıldım`, and scoring `ince` must rescore `çok ince`."""
    fillers, first_letters = set(analyser.language.grammar.fillers), {word[:2] for term in added for word in term}
    contents = {term: [word for word in term if word not in fillers] or list(term) for term in entries}
    near = {term: content for term, content in contents.items() if content[-1][:2] in first_letters}
    readings = analyser.read([content[-1] for content in near.values()])
    covered = {
        term
        for (term, content), words in zip(near.items(), readings, strict=True)
        if any((*content[:-1], base) in added for word in words for base in word.bases)
    }
    return {term: entry for term, entry in entries.items() if term not in covered} | added


def grammar_checksum(grammar: Grammar) -> int:
    return zlib.crc32(repr(grammar).encode())


def lexicon_checksum(lexicon: Lexicon) -> int:
    """Of all that an index depends on: the terms, their scores and whether they have sources."""
    entries = lexicon.entries
    numbers = np.array([[entry.score for entry in entries], [entry.source in ("", ADDED) for entry in entries]], "<f8")
    return zlib.crc32(numbers.tobytes(), zlib.crc32("\n".join(lexicon).encode(errors="surrogatepass")))
