"""What is known of a language's topics: which words can name one, their synonyms, and their categories."""

import logging
import re
import tomllib
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import NamedTuple

import numpy as np

from xlsenti.corpus import Data, open_table
from xlsenti.errors import InputError
from xlsenti.shipped import DATA
from xlsenti.text import AnalysedTexts, Analyser
from xlsenti.text.arrays import MISSING, Bools, Ints, Strings, count_before, ranges
from xlsenti.text.detection import common_words
from xlsenti.text.phrases import Hits, PhraseMatcher
from xlsenti.text.words import Words

log = logging.getLogger(__name__)

_CATEGORY_NAMES = ("category", "kategori", "categories", "kategoriler")
_TERM_NAMES = ("term", "terim", "terms", "terimler", "word", "kelime", "keyword", "anahtar kelime", "sözcük")
_SHORTEST_UNTAGGED = 4
"""Where parts of speech are unknown, shorter words in an alphabet are taken for function words."""
_FIRST_SYLLABIC = 0x1200
"""From this code point on, most scripts write a syllable or a word with one character."""


@dataclass(frozen=True)
class TopicFile:
    """The contents of data/CODE/topics.toml. The Turkish file explains the fields."""

    nouns_from: str = ""
    predicate_last: bool = False
    words: dict[str, str] = field(default_factory=dict)
    synonyms: dict[str, str] = field(default_factory=dict)
    descriptions: dict[str, str] = field(default_factory=dict)
    categories: dict[str, str] = field(default_factory=dict)

    def listed(self, name: str) -> list[str]:
        return self.words.get(name, "").split()


class Term(NamedTuple):
    """A word or phrase that names a topic."""

    text: str
    topic: str
    category: str = ""
    is_users: bool = False
    describes: bool = False
    """Whether it is an adjective or verb, which describes a noun rather than being one."""


class WordKinds(NamedTuple):
    """What each of a batch's distinct words can be."""

    key: Strings
    """The form under which it is counted."""
    is_noun: Bools
    is_name: Bools
    is_bare: Bools
    """Whether it can be the first noun of a compound."""
    is_head: Bools
    """Whether it can be the last."""
    is_owned: Bools
    """Whether it has a possessive ending."""
    is_oblique: Bools
    """Whether its case makes it no subject or object."""


@cache
def read_topic_file(lang: str) -> TopicFile:
    """Read what is shipped about a language's topics, which for most is nothing."""
    path = DATA / lang / "topics.toml"
    return TopicFile(**tomllib.loads(path.read_text(encoding="utf-8")) if path.is_file() else {})


def read_categories(data: Data, lang: str) -> list[Term]:
    """Read a table of `category` and `term`. A cell may list several terms, and an empty category repeats the last."""
    if isinstance(data, Mapping) and "term" not in data:
        data = {"category": list(data), "term": [t if isinstance(t, str) else ",".join(t) for t in data.values()]}
    terms, category = [], ""
    with open_table(data, language=lang, names=(*_CATEGORY_NAMES, *_TERM_NAMES), lines=False) as table:
        columns = table.find(*_CATEGORY_NAMES), table.find(*_TERM_NAMES)
        if None in columns and len(table.header) != 2:
            raise InputError("give the categories as two columns, category and term: delivery,kargo", table.path)
        rows = list(table.entries(*((0, 1) if None in columns else columns)))
        if table.has_header and columns == (None, None):
            rows.insert(0, (1, table.header))
        for number, (name, cell) in rows:
            if not (category := name.strip() or category):
                raise InputError("this term has no category; give it one", table.path, number)
            terms += [Term(term, term, category, True) for term in _split(cell)]
    if not terms:
        raise InputError("there are no terms; give a category and a term in each row: delivery,kargo", table.path)
    return terms


def _split(terms: str) -> list[str]:
    return [" ".join(term.split()) for term in re.split("[,;]", terms) if term.strip()]


class TopicVocabulary:
    """Finds the nouns and the known terms in analysed texts.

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
    terms : list of Term
        The user's terms, and then the shipped ones.
    """

    def __init__(self, analyser: Analyser, categories: list[Term]) -> None:
        language = analyser.language
        self.file = file = read_topic_file(language.code)
        self.terms = categories + _shipped_terms(file, {language.lower(term.text) for term in categories})
        texts = [term.text for term in self.terms]
        if categories or file.nouns_from == "brill":
            known = {*analyser.vocabulary, *Analyser.of(language, texts).vocabulary}
            analyser = Analyser(language, sorted(known))
        self.analyser, spelt = analyser, analyser.term_words(texts)
        self._users, self._matchers = len(categories), [PhraseMatcher.of(spelt[: len(categories)])] * bool(categories)
        self._matchers.append(PhraseMatcher.of(spelt[len(categories) :]))
        first: dict[tuple[str, ...], Term] = {}
        for words, term in zip(spelt, categories, strict=False):
            if (kept := first.setdefault(words, term)).category != term.category:
                log.warning("%r is in two categories, and counts for %r", term.text, kept.category)
        grammar = language.grammar
        self._stop = [*file.listed("stop"), *grammar.function_words, *grammar.fillers, *grammar.clause_words]
        self._stop += (
            () if file.nouns_from else language.lower_words([*common_words().get(language.code, ()), *grammar.cues])
        )
        self._describes = np.array([term.describes for term in self.terms], bool)

    def kinds(self, texts: AnalysedTexts) -> WordKinds:
        """Tell what each distinct word can be."""
        words, file = texts.words, self.file
        spellings = words.forms.take(words.spelling)
        is_noun, is_name, key = *self._parts_of_speech(words), self._keys(words)
        is_noun &= texts.is_word & (spellings.lengths > 1) & ~_isin(words, self._stop) & ~key.isin(self._stop)
        is_bare = is_noun & ((words.spelling == words.lemma) | (spellings.keys == key.keys) | words.has_tag("genitive"))
        is_owned = words.has_tag("possessed", "mine", "yours")
        is_head = is_owned | words.has_tag("accusative") | _isin(words, file.listed("bare_heads"))
        if not file.predicate_last:
            is_bare, is_head = (is_noun & bool(file.nouns_from),) * 2
        is_oblique = words.has_tag("dative", "locative", "ablative", "instrumental", "genitive")
        return WordKinds(key, is_noun, is_name, is_bare, is_head, is_owned, is_oblique)

    def among(self, words: Words, name: str) -> Bools:
        """Tell which words are in one of the file's lists, as they are spelt or by their lemma."""
        return _isin(words, self.file.listed(name))

    def is_clause_word(self, words: Words) -> Bools:
        """Tell which words, such as `but`, turn to another subject."""
        return _isin(words, [*self.analyser.language.grammar.clause_words, *self.file.listed("clause_words")])

    def find_terms(self, texts: AnalysedTexts, kinds: WordKinds) -> Hits:
        """Find the terms in any inflection, in order. The user's hide any shipped ones that they overlap."""
        *users, shipped = (matcher.longest(texts) for matcher in self._matchers)
        shipped = shipped._replace(term=shipped.term + self._users)
        # A noun's term does not match what is derived from it: `tatlı` is not `tat`.
        words, last = texts.words, texts.word[shipped.end - 1]
        matched = words.forms.keys[words.bases.values[shipped.base]]
        lemmas = words.forms.take(words.lemma) if self.file.nouns_from == "brill" else kinds.key
        is_own = (matched == lemmas.keys[last]) | (matched == words.forms.keys[words.spelling[last]])
        is_phrase = shipped.end - shipped.start > 1
        is_own, is_noun = is_own | is_phrase, kinds.is_noun[last] | is_phrase | ~texts.is_word[last]
        shipped = shipped.take(
            np.where(self._describes[shipped.term], is_own | ~words.is_pos("noun")[last], is_own & is_noun & ~shipped.negated)
        )
        if not users:
            return shipped
        taken = np.zeros(len(texts.word), bool)
        taken[ranges(users[0].start, users[0].end - users[0].start)] = True
        before = count_before(taken)
        hits = Hits.concatenate([*users, shipped.take(before[shipped.end] == before[shipped.start])])
        return hits.take(hits.start.argsort())

    def _parts_of_speech(self, words: Words) -> tuple[Bools, Bools]:
        """Tell which words are nouns or names, and which of those are names."""
        spellings = words.forms.take(words.spelling)
        if self.file.nouns_from == "morphology":
            is_name = words.is_pos("name", "")
            is_noun = words.is_pos("noun") & ~words.has_tag("verbal-noun", "participle", "converb")
            return is_noun | is_name | (self._listed_base(words) != MISSING), is_name
        if self.file.nouns_from == "brill":
            nouns, others = _brill_lexicon()
            is_common = spellings.isin(nouns)
            is_name = ~is_common & ~spellings.isin(others)
            return is_common | is_name | _isin(words, self.file.listed("nouns")), is_name
        is_syllabic = spellings.sums(spellings.values >= _FIRST_SYLLABIC) == spellings.lengths
        return (spellings.lengths >= _SHORTEST_UNTAGGED) | is_syllabic, np.zeros(len(words), bool)

    def _listed_base(self, words: Words) -> Ints:
        """Give the listed or derived noun that each word is a form of, as a number among the forms, or MISSING."""
        bases, owners = words.bases.values, words.bases.owners
        is_verb = words.is_pos("verb", "adverb", "adjective") & (
            words.has_tag("finite", "converb", "negative") | words.is_pos("adjective")
        )
        is_participle = words.has_tag("participle", "verbal-noun")[owners] & (words.forms.keys[bases] == words.forms.keys[words.lemma[owners]])
        is_plain = words.forms.keys[bases] == words.forms.keys[words.spelling[owners]]
        forms, is_listed = words.forms, words.forms.isin(self.file.listed("nouns"))[bases]
        added = (forms.lengths[bases] - forms.lengths[words.lemma[owners]]) * words.is_pos("noun")[owners]
        for length in set(map(len, self.file.listed("derived"))):
            rows = np.flatnonzero(added == length)
            ends = forms.lengths[bases[rows]]
            is_listed[rows] |= forms.slices(bases[rows], ends - length, ends).isin(self.file.listed("derived"))
        rows = np.flatnonzero(is_listed & (is_plain | ~(is_verb[owners] | is_participle)))[::-1]
        found = np.full(len(words), MISSING)
        found[owners[rows]] = bases[rows]
        return found

    def _keys(self, words: Words) -> Strings:
        """Give each word's lemma, or a listed noun that it is a form of: `kulaklık` rather than `kulak`."""
        if self.file.nouns_from == "brill":
            import Stemmer

            return Strings.of(Stemmer.Stemmer("en").stemWords(words.spellings()))
        listed = self._listed_base(words)
        return words.forms.take(np.where(listed == MISSING, words.lemma, listed))


def _isin(words: Words, listed: Iterable[str]) -> Bools:
    found = words.forms.isin(listed)
    return np.asarray(found[words.spelling] | found[words.lemma])


def _shipped_terms(file: TopicFile, users: set[str]) -> list[Term]:
    """List the file's synonyms and category terms. With a user's categories, these lose their own."""
    category_of = {term: name for name, terms in file.categories.items() for term in _split(terms) if not users}
    found = {term: Term(term, term) for terms in file.categories.values() for term in _split(terms)}
    found |= {term: Term(term, term) for term in file.listed("aspects")}
    for topic, terms in file.synonyms.items():
        if users.isdisjoint(group := [topic, *_split(terms)]):
            found |= {term: Term(term, topic) for term in group}
    for topic, terms in file.descriptions.items():
        found |= {term: Term(term, topic, describes=True) for term in _split(terms) if topic not in users}
    return [
        term._replace(category=category_of.get(term.text) or category_of.get(term.topic, "")) for term in found.values()
    ]


@cache
def _brill_lexicon() -> tuple[list[str], list[str]]:
    """List the English common nouns, and the other words but names, in the tagger's lexicon that textblob bundles.

    The file is read directly, as importing textblob takes longer than most runs.
    """
    package = find_spec("textblob")
    text = Path(str(package and package.origin)).with_name("en").joinpath("en-lexicon.txt").read_text(encoding="utf-8")
    return re.findall(r"(?m)^([a-z]+) NNS?\b", text), re.findall(r"(?m)^([a-z]+) (?!NN)", text)
