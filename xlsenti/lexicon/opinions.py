"""What is known of an English word's polarity: the opinion lists, SentiWordNet, and its synonyms."""

import re
from functools import cache
from typing import NamedTuple

from xlsenti.interpreter import collection_paused
from xlsenti.lexicon.lexicon import Entry, Lexicon
from xlsenti.lexicon.sentiwordnet import Sense, shipped_senses, weighted
from xlsenti.lexicon.storage import read_lexicon, shipped_lexicon
from xlsenti.shipped import DATA
from xlsenti.text import get_language
from xlsenti.text.english import EnglishMorphology
from xlsenti.text.frequencies import frequencies
from xlsenti.translation.dictionary.wordnet import shipped_synsets

OPINIONS, EVERYDAY = "en/opinions.tsv", "en/everyday.tsv"

_ENGLISH_LEXICON = 0.5
"""The weight of the shipped English lexicon's score against the other evidence."""
_SENTIWORDNET = 0.3
_SYNONYMS = 0.3
"""The weights of a sense's own score and of its synonyms' opinions, beside 1 for the word's own opinion."""
_NOUN = 0.75
"""Nouns name pleasant and unpleasant things more often than they judge them."""
_FAMILIAR = 3.0
"""A word of this Zipf frequency that the lists leave out is neutral. A rarer one may have been overlooked."""
_OVERLOOKED = 0.3
"""The weight, among synonyms, of the silence of the lists on such a rare word."""
_DOUBT = 0.2
"""The weight of a neutral synonym that every synset is taken to have."""
_BY_SENSES = 0.3
"""The power of a synonym's number of senses by which its weight is divided."""
_POLAR, _FREQUENT = 0.15, 4.5
"""A word is worth translating from this strength on, or from this Zipf frequency."""
_SHORTEST_STEM = 4
_AUXILIARY = re.compile(r"(?:to |be |become |get |feel )+")
_DERIVATIONS = {"ly": "", "ally": "", "ily": "y", "bly": "ble", "ness": "", "iness": "y"}


class Meaning(NamedTuple):
    """An English word's polarity in some of its senses."""

    score: float
    is_settled: bool
    """Whether the lists have judged the word, by naming it or by leaving out one so frequent."""
    synset: str
    """The sense that does most for the score."""
    rank: int
    """Which of the word's senses was asked for, or 1."""


class Opinions:
    """Scores English words and their senses. Unlike a lexicon it knows the neutral words too."""

    def __init__(self) -> None:
        self.language = get_language("en")
        self.lists = read_lexicon(DATA / OPINIONS, self.language, encoding="utf-8")
        self.lexicon = shipped_lexicon(self.language)
        self._everyday = read_lexicon(DATA / EVERYDAY, self.language, encoding="utf-8")
        self.frequencies = frequencies(self.language)
        self.zipf = cache(self.frequencies.zipf)
        self.words = {*self.lists, *shipped_senses()}
        self._morphology = EnglishMorphology(self.language, list(self.lists))
        self.meaning = cache(self._meaning)
        """The polarity of a word in one synset, or else in one part of speech, or else in all."""
        self._opinion = cache(self._look_up)
        self._by_synonyms = cache(self._synonyms)

    def leaning(self, word: str, score: float) -> float:
        """A word's `score`, corrected by how the word leans in reviews and posts, as `thief` and `blessing` do."""
        if word in self._everyday:
            return self._everyday[word].score
        return score + _ENGLISH_LEXICON * (self.lexicon[word].score - score) if word in self.lexicon else score

    def _meaning(self, word: str, pos: str = "", synset: str = "") -> Meaning:
        if word not in self.words and (auxiliary := _AUXILIARY.match(word)):
            word = word[auxiliary.end() :]
        senses = shipped_senses().get(word, [])
        senses = [s for s in senses if s.synset == synset] or [s for s in senses if s.pos == pos] or senses
        blended = [
            sense._replace(score=_SENTIWORDNET * sense.score + _SYNONYMS * self._by_synonyms(sense.synset))
            for sense in senses
        ]
        opinion = self._opinion(word)
        score = ((opinion or 0.0) + (weighted(blended) if blended else 0.0)) * (_NOUN if pos == "noun" else 1)
        chief = max(blended, key=lambda sense: sense.score * score / sense.rank, default=Sense(pos, 1, 0.0, ""))
        is_settled = opinion is not None or self.zipf(word) > _FAMILIAR
        return Meaning(score, is_settled, chief.synset, chief.rank if synset else 1)

    def worth_translating(self) -> Lexicon:
        """The polar words, and the frequent neutral ones, which show that a translation is not always polar."""
        meanings = ((word, self.meaning(word).score) for word in self.words if self.zipf(word))
        wanted = (Entry(w, s) for w, s in meanings if abs(s) >= _POLAR or self.zipf(w) >= _FREQUENT)
        return Lexicon(wanted, self.language)

    def _look_up(self, word: str) -> float | None:
        """The lists' score for a word, or for the one that it is a form of."""
        forms = [word]
        if word.isalpha():
            forms.append(self._morphology.lemma(word))
            forms += [word[: -len(e)] + new for e, new in _DERIVATIONS.items() if word.endswith(e, _SHORTEST_STEM)]
        return next((self.lists[form].score for form in forms if form in self.lists), None)

    def _synonyms(self, synset: str) -> float:
        """The mean opinion of a synset's words. A word counts less the more else it means."""
        total, weights = 0.0, _DOUBT
        for word, rank in shipped_synsets()[synset].senses:
            opinion = self._opinion(word)
            weight = 1 / rank / len(shipped_senses()[word]) ** _BY_SENSES
            weight *= 1 if opinion or self.zipf(word) > _FAMILIAR else _OVERLOOKED
            total, weights = total + weight * (opinion or 0.0), weights + weight
        return total / weights


@cache
@collection_paused()
def shipped_opinions() -> Opinions:
    return Opinions()
