"""Rank the pairs of a language's dictionaries into the one table that the offline gloss uses in both directions."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from pathlib import Path

import langcodes
import regex

from lexicons.open_dictionaries import BAHASA, GATITOS, GLOSSES, LINKS
from xlsenti.lexicon.opinions import shipped_opinions
from xlsenti.text import Language, get_language
from xlsenti.text.analysis import parts_of_speech
from xlsenti.text.frequencies import frequencies
from xlsenti.translation.dictionary import Dictionary, Pair, read_dictionary
from xlsenti.translation.dictionary.wordnet import shipped_synsets
from xlsenti.translation.gloss.phrasing import get_phrasing

WRITTEN, CUES = "model-written core dictionary", "language file"

_SOURCE_WEIGHTS = {WRITTEN: 40.0, GATITOS: 4.0, CUES: 3.0, GLOSSES: 2.0, LINKS: 1.0, BAHASA: 0.1}
"""How much a source's word counts towards a translation's rank."""
_LATER_TRANSLATION = 0.3
"""The weight of each translation in a written entry, relative to the one before it."""
_LATER_CUE = 0.1
"""The weight of a rule's words after its first, which are translated only where no dictionary knows better."""
_MOST_TRANSLATIONS, _LONGEST_GLOSS, _MOST_PAIRS = 2, 3, 12_000
"""A gloss dictionary has so many translations a word, of so many English words each, and so many pairs in all."""
_OTHER_PART_OF_SPEECH = 0.15
"""The weight of a sense that is not of the English word's usual part of speech, such as `good` as a commodity."""
_ENGLISH, _AUXILIARIES = get_language("en"), get_phrasing("en").auxiliaries


def written_dictionaries(language: Language) -> list[Dictionary]:
    """Read the language's core dictionary, if one was written."""
    path = Path(__file__).parent / language.code / "dictionary.tsv"
    if not path.is_file():
        return []
    read = read_dictionary(path, _ENGLISH, language)
    ranks = (read.translations(pair.source).index(pair.target) for pair in read.pairs)
    pairs = (pair._replace(weight=_LATER_TRANSLATION**rank) for pair, rank in zip(read.pairs, ranks, strict=True))
    return [Dictionary(pairs, WRITTEN)]


def gloss_rows(dictionaries: Sequence[Dictionary], language: Language) -> Iterator[tuple[str, ...]]:
    """Each word's best English, in order, with the word's rank among the translations of that English."""
    opinions, usage = shipped_opinions(), frequencies(language)
    weights: dict[tuple[str, str], float] = defaultdict(float)
    kinds: dict[tuple[str, str], str] = {}
    for dictionary in (*dictionaries, _cue_dictionary(language)):
        best: dict[tuple[str, str], float] = {}
        for pair in dictionary.pairs:
            is_word = pair.source in opinions.words or dictionary.name in (WRITTEN, GATITOS) or " " not in pair.source
            if is_word and pair.source.count(" ") < _LONGEST_GLOSS and pair.target[:1].isalpha() and _likelihood(pair):
                key = pair.target, pair.source
                best[key] = max(best.get(key, 0), pair.weight * _likelihood(pair))
                kinds[key] = kinds.get(key) or pair.pos
        for key, weight in best.items():
            weights[key] += _SOURCE_WEIGHTS[dictionary.name] * weight
    english_zipf, own_zipf = opinions.zipf, cache(usage.zipf)
    into = _ranks(sorted(weights, key=lambda key: (-weights[key] * (1 + english_zipf(key[1])), key)), side=0)
    # Where a dictionary has several scripts, the gloss is written in the usual one.
    script = usual_script(language.code)
    in_script = regex.compile(r"\P{Latin}" if script in ("Hans", "Hant", "Jpan", "Kore") else rf"\p{{{script}}}").match
    order = {
        key: (not in_script(key[0]), -weight * (1 + own_zipf(key[0])), len(key[0])) for key, weight in weights.items()
    }
    out = _ranks(sorted(weights, key=lambda key: (order[key], key)), side=1)
    best_keys = [key for key in weights if english_zipf(key[1]) and min(into[key], out[key]) <= _MOST_TRANSLATIONS]
    best_keys.sort(key=lambda key: (-(english_zipf(key[1]) + own_zipf(key[0])) / min(into[key], out[key]) ** 0.5, key))
    for key in sorted(best_keys[:_MOST_PAIRS], key=lambda key: (key[0], into[key])):
        yield *key, "r" if kinds[key] == "adverb" else kinds[key][:1], str(out[key])


def usual_script(code: str) -> str:
    return str(langcodes.get(code).maximize().script)


def _cue_dictionary(language: Language) -> Dictionary:
    """Translate `not`, `but` and `very` by the words of the language's rules, as a wordnet has no such words."""
    words = {rule.name: language.lower_words([*rule.words]) for rule in language.grammar.rules if not rule.pair}
    negators = sorted((words.get("negation", []), words.get("negation-after", [])), key=len, reverse=True)
    cues = {"not": negators[0] + negators[1], "but": words.get("contrast", []), "very": words.get("intensifier", [])}
    pairs = (
        Pair(english, word, weight=_LATER_CUE if place else 1.0)
        for english, listed in cues.items()
        for place, word in enumerate(listed)
    )
    return Dictionary(pairs, CUES)


def _likelihood(pair: Pair) -> float:
    """Estimate how likely the English word is to be meant in the pair's sense, relative to its commonest.

    WordNet has a function word only as a noun that is spelt alike: `be` is beryllium, and `I` is iodine.
    """
    if not pair.synset:
        return 1.0
    usual = _usual_part_of_speech(pair.source)
    if usual == "other" and pair.pos == "noun":
        return 0.0
    rank = dict(shipped_synsets()[pair.synset].senses).get(pair.source, 1)
    return (1 if usual in (pair.pos, "other") else _OTHER_PART_OF_SPEECH) / rank


@cache
def _usual_part_of_speech(word: str) -> str:
    return "other" if word in _AUXILIARIES else parts_of_speech([word], _ENGLISH)[0]


def _ranks(keys: Iterable[tuple[str, str]], side: int) -> dict[tuple[str, str], int]:
    """Each pair's place, from 1, among those that have the same word on one side."""
    counts: dict[str, int] = defaultdict(int)
    ranks = {}
    for key in keys:
        counts[key[side]] += 1
        ranks[key] = counts[key[side]]
    return ranks
