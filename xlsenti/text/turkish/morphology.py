"""Turkish words as people type them: in any case, without Turkish letters, stretched, spoken, misspelt or run on."""

from bisect import bisect_left
from itertools import compress
from typing import NamedTuple

import numpy as np
import regex

from xlsenti.interpreter import lazy
from xlsenti.text.arrays import MISSING, Bools, Ints, LetterTable, Ragged, Strings, first_in_groups, numbered_keys
from xlsenti.text.key_tables import KeyTable
from xlsenti.text.language import Language
from xlsenti.text.turkish.parser import (
    HIGH_VOWELS,
    NO_PARSE,
    PLAIN,
    SURFACE,
    VERB_ROOT,
    Parses,
    TurkishParser,
    harmonise,
    is_infinitive,
)
from xlsenti.text.words import PARTS_OF_SPEECH, Words, read_in_parts, split_words, unstretched, with_repeats

_DOUBTFUL = 190
"""A parse that costs more is weighed against other spellings of the word."""
_IMPLAUSIBLE = 360
"""A parse that costs this much is none."""
_RESPELT, _MISTYPED, _RUN_ON = 30, 90, 40
"""The costs of reading a word as a spoken or stretched form, as one typing error off, and as two words."""
_RARE_WORD, _RARE_FORM = 60, 30
"""How much likelier a spelling with Turkish letters must be to replace a term's own, if that is a lemma or a form."""
_SHORTEST_MISTYPED, _SHORTEST_PART = 6, 3

_NAME = PARTS_OF_SPEECH.index("name")
_DERIVING = KeyTable.of(
    Strings.of([harmonise(suffix, vowel) for suffix in ("sIz", "lI", "lIk", "IlmAk") for vowel in HIGH_VOWELS]).keys
)
_DERIVING_LENGTHS = np.array([2, 3, 5])
_DOTLESS = LetterTable("I", "ı")


class _Chosen(NamedTuple):
    """Parses that were chosen as the readings of words."""

    stem: Ints
    ending: Ints
    spelling: Strings

    @classmethod
    def of(cls, parses: Parses, rows: Ints) -> "_Chosen":
        return cls(parses.stem[rows], parses.ending[rows], parses.spelling.take(rows))

    def followed_by(self, other: "_Chosen") -> "_Chosen":
        spelling = Strings.concatenate([self.spelling, other.spelling])
        return _Chosen(np.append(self.stem, other.stem), np.append(self.ending, other.ending), spelling)


class TurkishMorphology:
    """Reads a word as its likeliest parse, or as that of a word that was likelier meant."""

    def __init__(self, language: Language, vocabulary: list[str]) -> None:
        self._language, grammar = language, language.grammar
        self._vocabulary = Strings.of(vocabulary)
        self._terms = KeyTable.of(self._vocabulary.keys)
        self._parser = TurkishParser(self._vocabulary)
        self._misspellings = KeyTable.of(Strings.of(list(grammar.spellings)).translate(PLAIN).keys)
        self._listed_spellings = KeyTable.of(Strings.of(list(grammar.spellings)).keys)
        self._corrections = [standard.strip() or typed for typed, standard in grammar.spellings.items()]
        self._contextual = {group[-1] for group in (*grammar.casing, *grammar.transliteration) if len(group) > 1}

    def read(self, tokens: Strings) -> tuple[Words, Ragged]:
        marked = tokens.having(tokens.values == ord("'")).nonzero()[0]
        heads = [token.partition("'")[0] for token in tokens.take(marked).tolist()]
        typed = self._typed(Strings.concatenate([tokens, Strings.of(heads)]))
        first, number = numbered_keys(typed.keys)
        typed = typed.take(first)
        words, of_typed = read_in_parts(self._read, typed)
        # A case or possessive ending after an apostrophe marks a name, such as Güven'in; Süper'di is no name.
        first = of_typed.values[of_typed.offsets[number[marked]]]
        is_split = ~words.has_tag("finite")[first] | (words.pos[first] == _NAME)
        is_name = is_split & np.fromiter(map(str.istitle, heads), bool, len(heads))
        number[marked[is_split]] = number[len(tokens) :][is_split]
        names = Words.plain(Strings.of(self._language.lower_words(list(compress(heads, is_name.tolist())))))
        number[marked[is_name]] = len(typed) + names.spelling
        of_typed = Ragged.concatenate([of_typed, Ragged(names.spelling + len(words), names.bases.offsets)])
        no_bases = Ragged(names.spelling[:0], 0 * names.bases.offsets)
        names = Words(
            names.forms, names.spelling, names.lemma, no_bases, names.negated[:0], names.pos + _NAME, names.tags
        )
        return Words.concatenate([words, names]), of_typed.take(number[: len(tokens)])

    def standard(self, tokens: Strings) -> list[str]:
        typed = self._typed(tokens)
        spellings = [
            word for part in typed.in_parts() for word in self._restored(part, self._parser.parse(part)).tolist()
        ]
        corrections = self._misspellings.find(typed.translate(PLAIN).keys).tolist()
        return [own if i == MISSING else self._corrections[i] for own, i in zip(spellings, corrections, strict=True)]

    def _typed(self, tokens: Strings) -> Strings:
        """Lower case without apostrophes, but for a capital I, which keyboards without İ use for both ı and i."""
        letters = list(map(chr, tokens.alphabet.tolist()))
        lowered = zip(letters, self._language.lower_words(letters, keep="I"), strict=True)
        # Most letters change one for one. Only words with any other, such as a loose accent, are taken as wholes.
        simple = {letter: lower for letter, lower in lowered if len(lower) == 1 and letter.isalpha()}
        simple = {letter: lower for letter, lower in simple.items() if letter not in self._contextual}
        others = tokens.having(tokens.letter_values(lambda letter: letter not in simple)).nonzero()[0]
        whole = self._language.lower_words([word.replace("'", "") for word in tokens.take(others).tolist()], keep="I")
        return Strings(LetterTable(simple, simple.values())(tokens.values), tokens.offsets).replaced(
            others, Strings.of(whole)
        )

    def _read(self, given: Strings) -> tuple[Words, Ragged]:
        """Some words, and the numbers of those that each typed word stands for."""
        correction = self._misspellings.find(given.translate(PLAIN).keys)
        corrected = (correction != MISSING).nonzero()[0]
        corrections, of_corrected = split_words([self._corrections[i] for i in correction[corrected].tolist()])
        words = Strings.concatenate([given, Strings.of(corrections)])
        owner = np.append(np.arange(len(given)), corrected[of_corrected.owners])
        is_read = np.append(correction == MISSING, np.ones(len(corrections), bool))
        is_term = np.append(self._terms.find(given.keys) != MISSING, np.zeros(len(corrections), bool))

        # A lexicon's word is read as its term was, so that a term always matches itself.
        parses = self._parser.parse(words)
        spellings = self._restored(words, parses, is_term)
        of_term = is_term[parses.word]
        allowed = ~of_term | (parses.spelling.keys == spellings.keys[parses.word])
        best, cost = parses.best(allowed, parses.cost - parses.slips * of_term)

        # No word has a letter three times in a row, though the frequency list has a few such as names: `çoook`.
        cost[np.setdiff1d(with_repeats(words, 3), is_term.nonzero()[0], assume_unique=True)] = NO_PARSE
        doubtful = (is_read & ~is_term & (cost > _DOUBTFUL))[: len(given)].nonzero()[0]
        repaired, repairs = self._repair(given.take(doubtful), cost[doubtful])
        is_read[doubtful[repaired]] = False
        is_parsed = cost < np.where(is_term, NO_PARSE, _IMPLAUSIBLE)
        parsed, plain = (is_read & is_parsed).nonzero()[0], (is_read & ~is_parsed).nonzero()[0]
        inflected = self._with_roots(_Chosen.of(parses, best[parsed]).followed_by(repairs))
        read = Words.concatenate([inflected, Words.plain(spellings.take(plain))])
        sources = np.concatenate([parsed, doubtful[repaired], plain])
        order = sources.argsort(kind="stable")
        return read, Ragged.grouped(order, owner[sources[order]], len(given))

    def _restored(self, words: Strings, parses: Parses, wanted: Bools | None = None) -> Strings:
        """A term typed without Turkish letters gets them, unless it is a likely enough word as it stands."""
        is_open = (words.sums(words.values > 127) == 0) | (words.sums(words.values == ord("I")) > 0)
        listed = (is_open if wanted is None else is_open & wanted)[parses.word]
        listed &= parses.stem < self._parser.dictionary_size
        (best, cost), (exact, exact_cost) = parses.best(listed), parses.best(listed & (parses.slips == 0))
        is_lemma = np.append(self._parser.stems.lemma_key[parses.stem], np.uint64(0))[exact] == words.keys
        rows = (exact_cost > cost + np.where(is_lemma, _RARE_WORD, _RARE_FORM)).nonzero()[0]
        rows = rows[parses.spelling.take(best[rows]).translate(PLAIN).keys == words.take(rows).translate(PLAIN).keys]
        letters = _DOTLESS(words.values)
        letters[words.members(rows)[1]] = parses.spelling.take(best[rows]).values
        return Strings(letters, words.offsets)

    def _repair(self, words: Strings, cost: Ints) -> tuple[Ints, _Chosen]:
        """The words that were likelier meant than some that were typed, in order, and which typed word each is for."""
        if not len(words):
            return cost, _Chosen(cost, cost, words)
        respelt, respellings = self._respellings(words)
        unknown = ((cost == NO_PARSE) & (words.lengths >= _SHORTEST_MISTYPED)).nonzero()[0]
        mistyped, terms, run_on, cut = self._near_terms(words.take(unknown).translate(PLAIN))
        mistyped, run_on = unknown[mistyped], unknown[run_on]
        halves = words.slices(run_on, 0, cut), words.slices(run_on, cut, words.lengths[run_on])
        parses = self._parser.parse(Strings.concatenate([respellings, self._vocabulary.take(terms), *halves]))
        best, costs = parses.best()

        owner = np.concatenate([respelt, mistyped, run_on])
        first_half = len(owner) - len(run_on)
        total = costs[: len(owner)] + np.repeat(
            [_RESPELT, _MISTYPED, _RUN_ON], [len(respelt), len(mistyped), len(run_on)]
        )
        total[first_half:] += costs[len(owner) :]
        is_respelt = np.zeros(len(words), bool)
        is_respelt[respelt[costs[: len(respelt)] < NO_PARSE]] = True
        total[len(respelt) :][is_respelt[owner[len(respelt) :]]] = NO_PARSE
        chosen = first_in_groups(owner, len(words), total)
        chosen = chosen[np.append(total, NO_PARSE)[chosen] < np.minimum(cost, _IMPLAUSIBLE)]
        split = chosen[chosen >= first_half]
        return owner[np.append(chosen, split)], _Chosen.of(parses, best[np.append(chosen, split + len(run_on))])

    def _respellings(self, words: Strings) -> tuple[Ints, Strings]:
        """What some words may be stretched or spoken forms of, and which word each of those is for."""
        stretched, shorter = unstretched(words)
        shortest = np.diff(stretched, append=MISSING).nonzero()[0]
        typed, sources = (
            Strings.concatenate([words, shorter.take(shortest)]),
            np.append(np.arange(len(words)), stretched[shortest]),
        )
        lines = typed + Strings.from_lengths(np.full(len(typed), ord("\n"), np.uint32), np.ones(len(typed), np.intp))
        text, starts = "\n" + lines.joined(), lines.offsets.tolist()
        rows, found = [], []
        for pattern, standard in self._patterns:
            places = (match.start() for match in pattern.finditer(text, 1, len(text) - 1, concurrent=False))
            matched = list(dict.fromkeys([bisect_left(starts, place) - 1 for place in places]))
            found += [pattern.sub(standard, text[starts[i] + 1 : starts[i + 1]], concurrent=False) for i in matched]
            rows += matched
        spellings = Strings.concatenate([shorter, Strings.of(found)])
        listed = self._listed_spellings.find(spellings.keys)
        corrected = (listed != MISSING).nonzero()[0]
        corrections = Strings.of([self._corrections[i] for i in listed[corrected].tolist()])
        return np.append(stretched, sources[rows]), spellings.replaced(corrected, corrections)

    def _near_terms(self, plain: Strings) -> tuple[Ints, Ints, Ints, Ints]:
        """Pairs of a word and a term one slip away; and pairs of a word and a cut that leaves a term on one side."""
        if not len(plain):
            return (plain.lengths,) * 4
        owners, keys = plain.deletion_keys()
        table, terms = self._by_deletion
        key, row = table.find_all(keys)
        mistyped, term = np.divmod(np.unique(owners[key] * len(self._vocabulary) + terms[row]), len(self._vocabulary))
        word, cut = plain.owners, plain.places
        inside = (cut >= _SHORTEST_PART) & (cut <= plain.lengths[word] - _SHORTEST_PART)
        word, cut = word.compress(inside), cut.compress(inside)
        left, right = plain.slice_keys(word, 0, cut), plain.slice_keys(word, cut, plain.lengths[word])
        is_near = (self._plain_terms.find(left) != MISSING) | (self._plain_terms.find(right) != MISSING)
        return mistyped, term, word.compress(is_near), cut.compress(is_near)

    @lazy
    def _patterns(self) -> list[tuple[regex.Pattern[str], str]]:
        respellings = self._language.grammar.respellings.items()
        return [(regex.compile(pattern, regex.MULTILINE), standard) for pattern, standard in respellings]

    @lazy
    def _plain_terms(self) -> KeyTable:
        return KeyTable.of(self._vocabulary.translate(PLAIN).keys)

    @lazy
    def _by_deletion(self) -> tuple[KeyTable, Ints]:
        """Vocabulary words by what is left of them without one letter. Words one slip apart share such a key."""
        rows = ((self._vocabulary.lengths >= _SHORTEST_MISTYPED) & ~is_infinitive(self._vocabulary)).nonzero()[0]
        owners, keys = self._vocabulary.take(rows).translate(PLAIN).deletion_keys()
        return KeyTable.of(keys), rows[owners]

    def _with_roots(self, chosen: _Chosen) -> Words:
        """The words of some parses. A plainly derived lemma adds the bases inside it: `hata` in `hatasız`."""
        words, stems = self._inflected(chosen)
        lemmas = self._parser.stems.lemma.take(stems)
        ends = lemmas.lengths[:, None]
        rows, begin = np.broadcast_arrays(np.arange(len(lemmas))[:, None], (ends - _DERIVING_LENGTHS).clip(0))
        is_suffix = _DERIVING.find(lemmas.slice_keys(rows, begin, ends).ravel()).reshape(begin.shape) != MISSING
        derived, suffix = (is_suffix & (begin >= _SHORTEST_PART)).nonzero()
        if not len(derived):
            return words
        longest_stem = begin[derived, suffix]
        parses = self._parser.parse(lemmas.take(derived))
        best, _ = parses.best(self._parser.stems.surface.lengths[parses.stem] <= longest_stem[parses.word])
        best = best[best != MISSING]
        best = best[(parses.slips[best] == 0) & (self._parser.tables.endings.is_transparent[parses.ending[best]] != 0)]
        roots, _ = self._inflected(_Chosen.of(parses, best))
        root_of_stem = np.full(len(stems), MISSING)
        root_of_stem[derived[parses.word[best]]] = np.arange(len(best))
        root = root_of_stem[words.lemma - len(words)]
        rows = (root != MISSING).nonzero()[0]
        row, base = roots.bases.members(root[rows])
        owners = np.append(words.bases.owners, rows[row])
        negates = self._parser.tables.endings.negates[chosen.ending[rows[row]]] != 0
        bases = Ragged.grouped(
            np.append(words.bases.values, roots.bases.values[base] + len(words.forms)), owners, len(words)
        )
        negated = Ragged.grouped(np.append(words.negated, roots.negated[base] != negates), owners, len(words)).values
        forms = Strings.concatenate([words.forms, roots.forms])
        return Words(forms, words.spelling, words.lemma, bases, negated, words.pos, words.tags)

    def _inflected(self, chosen: _Chosen) -> tuple[Words, Ints]:
        """The words of some parses, and their distinct stems.

        A word is a form of each of its beginnings that ends with a suffix: `beğenilmedi`, `beğenilmek`, `beğenmek`.
        """
        stems, tables, (stem, ending, spelling) = self._parser.stems, self._parser.tables, chosen
        first, lemma = numbered_keys(stem.astype(np.uint64))
        distinct = stem[first]
        surfaces, lemmas = stems.surface.take(distinct), stems.lemma.take(distinct)
        word, member = tables.endings.cuts.members(ending)
        cut, negates_cut = np.divmod(tables.endings.cuts.values[member], 2)
        # Many words share a cut, which is spelt only once.
        first, pair = numbered_keys((lemma[word] << 32 | cut).view(np.uint64))
        head, cut = lemma[word[first]], cut[first]
        form = tables.cuts.form[cut]
        heads, row = Strings.concatenate([surfaces, lemmas]), head + len(distinct) * (form != SURFACE)
        beginnings = heads.slices(row, 0, np.maximum(heads.lengths[row] - len("mak") * (form == VERB_ROOT), 0))
        cuts = beginnings + self._parser.spell(tables.cuts.template.take(cut), distinct[head])

        own, lemma = np.arange(len(stem)), lemma + len(stem)
        owners = np.concatenate([own, word, own])
        order = Ragged.grouped(np.arange(len(owners)), owners, len(own))
        bases = np.concatenate([own, pair + len(stem) + len(lemmas), lemma])[order.values]
        negated = np.concatenate([0 * own, negates_cut, tables.endings.negates[ending]])[order.values] != 0
        pos, made = stems.pos[stem], tables.endings.pos[ending]
        pos = np.where((made == 0) | (pos == _NAME) & (made != PARTS_OF_SPEECH.index("verb")), pos, made)
        forms = Strings.concatenate([spelling, lemmas, cuts])
        return Words(
            forms, own, lemma, Ragged(bases, order.offsets), negated, pos, tables.endings.tags[ending]
        ), distinct
