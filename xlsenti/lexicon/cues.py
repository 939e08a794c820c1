"""Derive a language file from a dictionary: negators, contrast words, intensifiers, function words and affixes."""

import json
import re
import textwrap
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

import regex

from xlsenti.corpus import atomic_output
from xlsenti.lexicon.lexicon import Lexicon
from xlsenti.lexicon.opinions import shipped_opinions
from xlsenti.lexicon.projection import DictionaryLike, fitting_dictionaries
from xlsenti.text import Language, get_language
from xlsenti.text.frequencies import words_of
from xlsenti.translation.dictionary import Pair

_NOT = frozenset({"not", "don't", "do not", "doesn't", "is not", "not be", "can't", "cannot", "won't", "not yet"})
_NO = frozenset({"no", "never", "without", "neither", "nor", "nothing", "none", "nope", "not at all", "no way"})
_BUT = frozenset({"but", "however", "nevertheless"})
_LIKE_BUT = frozenset({"yet", "although", "though", "even though", "whereas", "except", "despite", "anyway", "still"})
_VERY = frozenset({"very", "extremely"})
_LIKE_VERY = frozenset({"really", "so", "too", "quite", "much", "most", "a lot", "many", "very much", "extreme"})
_NEGATED_PHRASE = re.compile(r"\b(?:not|no|never|cannot|without)\b|n['’]t\b")
_NEGATED_WORD = re.compile(r"(?:un|in|im|il|ir|dis|non)(\w{4,})|(\w{3,})less")
_NO_CONTENT = re.compile(r"\b(?:i|you|what|mean|do|don['’]t|not)\b")
_ONE_LETTER = regex.compile(r"[\p{Latin}\p{Cyrillic}\p{Greek}]\p{M}*")

_LEAST_SHARE = 0.5
"""The share of a word's meanings that must be those of a cue, since a negator may also mean `day` or `or`."""
_FEWEST_NEGATED, _LEAST_NEGATED_SHARE = 4, 0.2
"""A word is a negator too if it is in the translations of so many negated English entries, and so seldom in others."""
_MOST_CUES, _MOST_FUNCTION_WORDS, _MOST_AFFIXES = 12, 150, 20
_FEWEST_STEMS, _SHORTEST_STEM, _LONGEST_AFFIX = 4, 4, 4
"""An affix must turn so many of the dictionary's words, of at least so many letters, into others of its words."""
_CLEARLY_POLAR = 0.3


def derive_settings(pairs: Iterable[Pair], lexicon: Lexicon, *, negators_follow: bool | None = None) -> dict[str, Any]:
    """The settings of a language file, as far as a dictionary from English shows them.

    Parameters
    ----------
    pairs : iterable of Pair
        English words and phrases with their translations.
    lexicon : Lexicon
        The language's lexicon. Its clearly polar words are never made function words.
    negators_follow : bool, optional
        Whether a negator comes after what it negates. By default the dictionary's phrases decide.
    """
    words = _Words(pairs, lexicon.language)
    negators = words.negators()
    if negators_follow is None:
        negators_follow = words.follow(negators, words.negated)
    if not negators_follow:  # where negators follow, `never` only accompanies one
        negators += words.meaning({"never", "without"}, _NOT | _NO)
    contrast, intensifiers = words.meaning(_BUT, _LIKE_BUT), words.meaning(_VERY, _LIKE_VERY)
    rules: dict[str, dict[str, Any]] = {
        "intensifier": {"words": intensifiers},
        "negation-after" if negators_follow else "negation": {"words": list(dict.fromkeys(negators))[:_MOST_CUES]},
        "contrast": {"words": contrast},
    }
    if words.follow(intensifiers, {"very good", "thank you very much", "very much"}):
        rules["intensifier"] |= {"before": 1, "after": 0}
    grammatical = words.meaning(set(get_language("en").grammar.function_words), most=None)
    neutral = [word for word in grammatical if word not in lexicon or abs(lexicon[word].score) < _CLEARLY_POLAR]
    settings = {
        "function_words": sorted(neutral[:_MOST_FUNCTION_WORDS]),
        "conjunctions": words.meaning({"and"}, {"with", "also"}, most=2),
        "clause_words": contrast,
        "prefixes": words.affixes(lexicon, at_start=True),
        "suffixes": words.affixes(lexicon, at_start=False),
        "rules": {name: rule for name, rule in rules.items() if rule["words"]},
    }
    return {key: value for key, value in settings.items() if value}


class _Words:
    """The words of a dictionary's translations: what each means alone, and which entries it occurs in."""

    def __init__(self, pairs: Iterable[Pair], language: Language) -> None:
        self._meanings: dict[str, dict[str, float]] = defaultdict(dict)
        self._entries: dict[str, set[str]] = defaultdict(set)
        self._phrases: list[tuple[str, list[str]]] = []
        for pair in pairs:
            words = words_of(pair.target, language)
            if words == [pair.target]:
                # The nouns `will` and `must` are no function words.
                known, english = self._meanings[pair.target], pair.source + " (noun)" * (pair.pos == "noun")
                known[english] = max(known.get(english, 0), pair.weight)
            elif len(words) > 1:
                self._phrases.append((pair.source, words))
            for word in words:
                self._entries[word].add(pair.source)
        headwords = {entry for entries in self._entries.values() for entry in entries}
        self.negated = {entry for entry in headwords if _is_negated(entry, headwords)}

    def meaning(self, wanted: Collection[str], alike: Collection[str] = (), most: int | None = _MOST_CUES) -> list[str]:
        """The words that translate one of `wanted` and mostly mean those or the `alike`, the commonest first."""
        found = [
            word
            for word, meanings in self._meanings.items()
            if any(meanings.get(english, 0) >= _LEAST_SHARE for english in meanings.keys() & wanted)
            and sum(weight for english, weight in meanings.items() if english in wanted or english in alike)
            >= _LEAST_SHARE * sum(meanings.values())
            and not _ONE_LETTER.fullmatch(word)
        ]
        return sorted(found, key=lambda word: (-len(self._entries[word]), word))[:most]

    def negators(self) -> list[str]:
        """The words for `not`, and those that keep recurring in the translations of `unable`, `not yet` and such."""
        recurring = []
        for word, entries in self._entries.items():
            negated = entries & self.negated
            distinct = {" ".join(_NO_CONTENT.sub("", entry).split()) for entry in negated}
            meanings = self._meanings.get(word, {})
            means_else = bool(meanings) and meanings.keys().isdisjoint(_NOT | _NO)
            means_else = means_else or "i am" in entries  # the pronoun of `I don't know`
            is_common = len(distinct) >= _FEWEST_NEGATED and len(negated) >= _LEAST_NEGATED_SHARE * len(entries)
            if is_common and not means_else and not _ONE_LETTER.fullmatch(word):
                recurring.append((-len(distinct), word))
        return list(dict.fromkeys([*(word for _, word in sorted(recurring)), *self.meaning(_NOT, _NO | self.negated)]))

    def follow(self, cues: Collection[str], entries: Collection[str]) -> bool:
        """Whether the cues end the translations of these English entries more often than they begin them."""
        phrases = [words for english, words in self._phrases if english in entries]
        return sum(words[-1] in cues for words in phrases) > sum(words[0] in cues for words in phrases)

    def affixes(self, lexicon: Lexicon, *, at_start: bool) -> list[str]:
        """The commonest prefixes or suffixes, except those that tend to reverse a word's polarity."""
        stems, agreement = Counter[str](), Counter[str]()
        for word in self._entries:
            for length in range(1, min(_LONGEST_AFFIX, len(word) - _SHORTEST_STEM) + 1):
                affix, stem = (word[:length], word[length:]) if at_start else (word[-length:], word[:-length])
                if stem in self._entries and affix.isalpha():
                    # A chance likeness, as of `s-table` and `table`, shows in neither a shared entry nor a polarity.
                    signs = [lexicon[term].score > 0 for term in (word, stem) if term in lexicon]
                    is_polar = len(signs) == 2
                    stems[affix] += is_polar or not self._entries[word].isdisjoint(self._entries[stem])
                    agreement[affix] += (1 if signs[0] == signs[1] else -3) if is_polar else 0
        usual = [affix for affix, count in stems.items() if count >= _FEWEST_STEMS and agreement[affix] > 0]
        return sorted(sorted(usual, key=lambda affix: (-stems[affix], affix))[:_MOST_AFFIXES])


def _is_negated(entry: str, english: Collection[str]) -> bool:
    derived = _NEGATED_WORD.fullmatch(entry)
    return bool(_NEGATED_PHRASE.search(entry) or (derived and (derived[1] or derived[2]) in english))


def write_language_file(
    lexicon: Lexicon, dictionaries: Sequence[DictionaryLike], path: str | Path, inputs: Iterable[str | Path] = ()
) -> None:
    """Write the language file that `derive_settings` gives for a built lexicon and its dictionaries.

    Parameters
    ----------
    lexicon : Lexicon
        The lexicon that was built from the dictionaries.
    dictionaries : sequence of path or Dictionary
        Dictionaries between English and its language. With none, the shipped one is used.
    path : str or Path
        The TOML file to write.
    inputs : iterable of path
        Files that `path` must not replace.
    """
    opinions = shipped_opinions()
    read = fitting_dictionaries(dictionaries, opinions.words, opinions.language, lexicon.language, needed=True)
    settings = {"code": lexicon.language.code} | derive_settings([pair for one in read for pair in one.pairs], lexicon)
    text = language_file_text(settings, "Derived from a dictionary. Check the negators, and correct what is wrong.")
    with atomic_output(path, inputs) as temporary:
        temporary.write_text(text, encoding="utf-8", newline="")


def language_file_text(settings: Mapping[str, Any], comment: str) -> str:
    """Settings as the text of a language file, which is TOML."""
    return f"# {comment}\n\n" + "".join(f"{line}\n" for line in _assignments(settings))


def _assignments(table: Mapping[str, Any], prefix: str = "") -> Iterator[str]:
    for key, value in table.items():
        name = prefix + (key if re.fullmatch(r"[A-Za-z_-]+", key) else json.dumps(key, ensure_ascii=False))
        if isinstance(value, Mapping):
            yield from _assignments(value, f"{name}.")
        elif len(line := f"{name} = {json.dumps(value, ensure_ascii=False)}") <= 120 or not isinstance(value, list):
            yield line
        else:
            items = " ".join(json.dumps(item, ensure_ascii=False).replace(" ", "\0") + "," for item in value)
            lines = textwrap.wrap(items, 116, break_long_words=False, break_on_hyphens=False)
            yield "\n    ".join([f"{name} = [", *lines]).replace("\0", " ") + "\n]"
