"""Find the words that could be topics in analysed texts: known terms, nouns, and compounds of nouns."""

import logging
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from xlsenti.analysis.vocabulary import Term, brill_lexicon, read_topic_file, shipped_terms
from xlsenti.numeric.arrays import Floats
from xlsenti.text import AnalysedTexts, Analyser
from xlsenti.text.arrays import MISSING, Bools, Ints, Strings, count_before, first_in_groups, ranges
from xlsenti.text.detection import common_words
from xlsenti.text.phrases import Hits, PhraseMatcher
from xlsenti.text.words import Words

log = logging.getLogger(__name__)

_SHORTEST_UNTAGGED = 4
"""Where parts of speech are unknown, shorter words in an alphabet are taken for function words."""
_FIRST_SYLLABIC = 0x1200
"""From this code point on, most scripts write a syllable or a word with one character."""
_SUBJECT_SPECIFICITY, _NOUN_SPECIFICITY = 0.02, 0.4
"""Of a name or a word such as `ürün`; and of a noun that is neither a known term nor said to belong to something."""
_GENERIC, _SUBJECT, _ATTRIBUTE, _NOUN, _SHIPPED, _USERS = range(6)
"""The kinds of noun, of which the highest names a compound: `pil` in `pil ömrü`, and `konum` in `otelin konumu`."""
_OWNED = ("possessed", "mine", "yours")
_OBLIQUE = ("dative", "locative", "ablative", "instrumental", "genitive")


class Candidates(NamedTuple):
    """The terms, nouns and compounds in a batch, in order, by their places in it."""

    start: Ints
    end: Ints
    is_known: Bools
    """Whether it is one of the terms."""
    is_users: Bools
    describes: Bools
    """Whether it is an adjective or verb that implies a topic."""
    is_name: Bools
    is_subject: Bools
    """Whether it is a name, or a word for the thing under review."""
    is_oblique: Bools
    """Whether its case makes it no subject or object."""
    specificity: Floats
    """From 0 to 1, how likely it is to be an aspect that a firm can act on."""
    category: pa.Array
    """Its name, or ""."""
    key: pa.Array
    """The lemma, or the first of its synonyms, under which it is counted."""
    name: pa.Array
    compound: pa.Array
    """Its last two words, such as `oda kapısı`, if they could name the topic, or else null."""


class _Nouns(NamedTuple):
    """What each of a batch's distinct words can be."""

    key: Strings
    is_noun: Bools
    is_name: Bools


class CandidateFinder:
    """Finds the candidates for topics in one language. Threads may share it.

    Parameters
    ----------
    analyser : Analyser
        The rules' analyser.
    categories : list of Term
        The user's terms, whose categories replace the shipped ones.

    Attributes
    ----------
    analyser : Analyser
        The one to analyse texts with, which knows the terms' words too.
    file : TopicFile
        What is shipped about the language's topics.
    """

    def __init__(self, analyser: Analyser, categories: list[Term]) -> None:
        language, grammar = analyser.language, analyser.language.grammar
        self.file = file = read_topic_file(language.code)
        shipped = shipped_terms(file, {language.lower(term.text) for term in categories})
        texts = [term.text for term in (*categories, *shipped)]
        # Turkish words inflect by themselves. Elsewhere a word is a form only of those that the analyser knows.
        if categories or (texts and file.nouns_from != "morphology"):
            analyser = Analyser(language, sorted({*analyser.vocabulary, *Analyser.of(language, texts).vocabulary}))
        self.analyser, spelt, self._user_count = analyser, _term_words(analyser, texts), len(categories)
        self._users = PhraseMatcher.of(spelt[: len(categories)]) if categories else None
        self._shipped = PhraseMatcher.of(spelt[len(categories) :])
        first: dict[tuple[str, ...], Term] = {}
        for words, term in zip(spelt, categories, strict=False):
            if (kept := first.setdefault(words, term)).category != term.category:
                log.warning("%r is in two categories, and counts for %r", term.text, kept.category)

        self._nouns = [*file.listed("nouns"), *(term.text for term in shipped if not term.describes)]
        self._stop = [*file.listed("stop"), *grammar.function_words, *grammar.fillers, *grammar.clause_words]
        if not file.nouns_from:
            self._stop += language.lower_words([*common_words().get(language.code, ()), *grammar.cues])
        terms = [*categories, *shipped, Term("", "")]  # the last is for MISSING
        self._is_subject = np.isin([term.text for term in terms], file.listed("subjects"))
        self._describes = np.array([term.describes for term in terms])
        self._categories, self._topics = pa.array([t.category for t in terms]), pa.array([t.topic for t in terms])
        self._names = pa.array([term.topic if term.describes else term.text for term in terms])
        self._has_category = np.array([bool(term.category) for term in terms])

    def find(self, texts: AnalysedTexts, opinion_words: Ints) -> Candidates:
        """Find the candidates in a batch. The words at the places `opinion_words` count only if they are terms."""
        word, words, nouns = texts.word, texts.words, self._read_words(texts)
        is_noun, terms = nouns.is_noun[word], self._find_terms(texts, nouns)
        is_noun[opinion_words] = is_noun[ranges(terms.start, terms.end - terms.start)] = False
        is_noun[1:] &= ~self.among(words, "before_verbs")[word[:-1]]
        is_noun[:-1] &= ~self.among(words, "light")[word[1:]]
        plain = np.flatnonzero(is_noun)
        columns = (terms.start, plain), (terms.end, plain + 1), (terms.term, np.full(len(plain), MISSING))
        order = np.append(terms.start, plain).argsort()
        start, end, term = (np.append(*column)[order] for column in columns)
        last = word[end - 1]
        listed = [self.among(words, name)[last] for name in ("generic", "subjects", "attributes")]
        listed[0] &= term == MISSING
        listed[1] |= self._is_subject[term]
        is_users = (term != MISSING) & (term < self._user_count)
        kind = np.select(
            [is_users, *listed, term != MISSING], [_USERS, _GENERIC, _SUBJECT, _ATTRIBUTE, _SHIPPED], _NOUN
        )

        opens = np.ones(len(start), bool)
        opens[1:] = (end[:-1] != start[1:]) | ~self._are_compounded(words, nouns, last, kind)
        opens[1:] |= is_users[1:] | self._describes[term[1:]] | self._describes[term[:-1]]
        firsts, compound = np.flatnonzero(opens), opens.cumsum() - 1
        heads = np.append(firsts[1:], len(start))[: len(firsts)] - 1
        main = len(start) - 1 - first_in_groups(compound[::-1], len(firsts), _USERS - kind[::-1])
        firsts, heads, main = (parts[kind[main] != _GENERIC] for parts in (firsts, heads, main))

        is_known, modifiers = term[main] != MISSING, np.maximum(heads - 1, firsts)
        is_name = nouns.is_name[last[main]] & ~is_known
        is_subject = is_name | (kind[main] == _SUBJECT)
        # A name that has no bases had a case ending after an apostrophe.
        is_oblique = (words.has_tag(*_OBLIQUE) | (words.bases.lengths == 0))[last[heads]]
        is_pair = (end[heads] - start[modifiers] == 2) & (modifiers < heads) & ~is_oblique & ~is_users[main]
        is_pair &= np.minimum(kind[modifiers], kind[heads]) >= _NOUN
        is_pair &= ~words.has_tag("mine", "yours", "accusative", "finite")[last[heads]]
        is_aspect = is_known | words.has_tag(*_OWNED)[last[main]]
        keys, spellings = pa.array(nouns.key.tolist(), pa.string()), pa.array(words.spellings(), pa.string())
        names, own = keys if self.file.nouns_from == "morphology" else spellings, term[main] % len(self._topics)
        category = np.where(self._has_category[own], own, term[np.where(main == heads, modifiers, heads)])
        return Candidates(
            start[firsts],
            end[heads],
            is_known,
            is_users[main],
            self._describes[own],
            is_name,
            is_subject,
            is_oblique,
            np.select([is_subject, is_aspect], [_SUBJECT_SPECIFICITY, 1], _NOUN_SPECIFICITY),
            self._categories.take(category % len(self._topics)),
            pc.if_else(is_known, self._topics.take(own), keys.take(last[main])),
            pc.if_else(is_known, self._names.take(own), names.take(last[main])),
            pc.binary_join_element_wise(
                names.take(pa.array(last[modifiers], mask=~is_pair)), spellings.take(last[heads]), " "
            ),
        )

    def among(self, words: Words, name: str) -> Bools:
        """Tell which words are in one of the file's lists, as they are spelt or by their lemma."""
        return _isin(words, self.file.listed(name))

    def _are_compounded(self, words: Words, nouns: _Nouns, last: Ints, kind: Ints) -> Bools:
        """Tell whether each noun would make a compound with the next, if that stood right after it."""
        if not self.file.predicate_last:
            return np.full(len(last[1:]), bool(self.file.nouns_from))
        is_bare = (words.forms.keys[words.spelling] == nouns.key.keys)[last[:-1]]
        is_head = (words.has_tag(*_OWNED, "accusative") | self.among(words, "bare_heads"))[last[1:]]
        # Two known terms without a possessive ending are a list: `yemek servis harika`.
        is_list = np.minimum(kind[:-1], kind[1:]) >= _SHIPPED
        return np.asarray(
            np.where(is_head, is_bare | words.has_tag("genitive", "yours")[last[:-1]], is_bare & ~is_list)
        )

    def _find_terms(self, texts: AnalysedTexts, nouns: _Nouns) -> Hits:
        """Find the terms in any inflection. The user's hide any shipped ones that they overlap."""
        words, found = texts.words, self._shipped.longest(texts)
        found = found._replace(term=found.term + self._user_count)
        last, matched = texts.word[found.end - 1], words.forms.keys[words.bases.values[found.base]]
        # A shipped term does not match a word that is derived from it: `tatlı` is not `tat`.
        lemmas = words.forms.keys[words.lemma] if self.file.nouns_from == "brill" else nouns.key.keys
        is_own = (matched == lemmas[last]) | (matched == words.forms.keys[words.spelling[last]])
        is_noun = is_own & (nouns.is_noun | ~texts.is_word)[last] & ~found.negated
        fits = np.where(self._describes[found.term], is_own | ~words.is_pos("noun")[last], is_noun)
        found = found.take(fits | (found.end - found.start > 1) if self.file.nouns_from else ~found.negated)
        if self._users is None:
            return found
        users, is_taken = self._users.longest(texts), np.zeros(len(texts.word), bool)
        is_taken[ranges(users.start, users.end - users.start)] = True
        taken = count_before(is_taken)
        return Hits.concatenate([users, found.take(taken[found.end] == taken[found.start])])

    def _read_words(self, texts: AnalysedTexts) -> _Nouns:
        """Tell which distinct words are nouns or names, and the form under which each is counted."""
        words = texts.words
        spellings, key = words.forms.take(words.spelling), words.forms.take(words.lemma)
        if self.file.nouns_from == "morphology":
            listed = self._listed_nouns(words)
            key, is_name = words.forms.take(np.where(listed == MISSING, words.lemma, listed)), words.is_pos("name", "")
            is_noun = words.is_pos("noun") & ~words.has_tag("verbal-noun", "participle", "converb") | (
                listed != MISSING
            )
            is_name &= listed == MISSING
        elif self.file.nouns_from == "brill":
            import Stemmer

            key = Strings.of(Stemmer.Stemmer("en").stemWords(spellings.tolist()))
            is_noun, is_other = map(spellings.isin, brill_lexicon())
            is_noun |= _isin(words, self._nouns)
            is_name = ~is_noun & ~is_other
        else:
            is_syllabic = spellings.sums(spellings.values >= _FIRST_SYLLABIC) == spellings.lengths
            is_noun, is_name = (spellings.lengths >= _SHORTEST_UNTAGGED) | is_syllabic, np.zeros(len(words), bool)
        is_stopped = np.where(
            key.isin(self._nouns), spellings.isin(self._stop), _isin(words, self._stop) | key.isin(self._stop)
        )
        return _Nouns(key, (is_noun | is_name) & texts.is_word & (spellings.lengths > 1) & ~is_stopped, is_name)

    def _listed_nouns(self, words: Words) -> Ints:
        """Give the listed or derived noun that each word is a form of, as a number among the forms, or MISSING."""
        forms, bases, owners = words.forms, words.bases.values, words.bases.owners
        is_listed, endings = forms.isin(self._nouns)[bases], self.file.listed("derived")
        added = (forms.lengths[bases] - forms.lengths[words.lemma[owners]]) * words.is_pos("noun")[owners]
        for length in set(map(len, endings)):
            rows = np.flatnonzero(added == length)
            ends = forms.lengths[bases[rows]]
            is_listed[rows] |= forms.slices(bases[rows], ends - length, ends).isin(endings)
        # An adjective or a verb is no form of a noun that it merely begins with: `tatlı`, `yedim`.
        is_other = words.is_pos("adjective") | (
            words.is_pos("verb", "adverb") & words.has_tag("finite", "converb", "negative")
        )
        is_verb = words.has_tag("participle", "verbal-noun")[owners] & (
            forms.keys[bases] == forms.keys[words.lemma[owners]]
        )
        is_spelt = forms.keys[bases] == forms.keys[words.spelling[owners]]
        rows = np.flatnonzero(is_listed & (is_spelt | ~(is_other[owners] | is_verb)))
        return np.asarray(np.append(bases[rows], MISSING)[first_in_groups(owners[rows], len(words))])


def _term_words(analyser: Analyser, terms: list[str]) -> list[tuple[str, ...]]:
    """Give the words by which terms match. A compound loses its ending, so that `kredi kartı` finds `kredi kartım`."""
    spelt = analyser.term_words(terms)
    compounds = [number for number, words in enumerate(spelt) if len(words) > 1]
    for number, [*_, head] in zip(compounds, analyser.read([spelt[number][-1] for number in compounds]), strict=True):
        if head.pos == "noun" and not head.tags.isdisjoint(("possessed", "accusative")):
            spelt[number] = (*spelt[number][:-1], head.lemma)
    return spelt


def _isin(words: Words, listed: Iterable[str]) -> Bools:
    found = words.forms.isin(listed)
    return np.asarray(found[words.spelling] | found[words.lemma])
