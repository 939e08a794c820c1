"""Language files: a language's casing, function words and the words that trigger each rule, as data."""

import json
import re
import tomllib
import unicodedata
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field, fields
from functools import cache
from pathlib import Path
from typing import Any, Literal, TypeVar, get_args, get_origin

from xlsenti.corpus import limits
from xlsenti.corpus.source import Source
from xlsenti.corpus.vocabulary import code_page
from xlsenti.errors import InputError
from xlsenti.shipped import DATA

Span = Literal["clause", "comma", "sentence", "text"]
_Record = TypeVar("_Record", "Grammar", "Rule", "WordClass", "Thresholds")
END = "end"
"""Stands for the end of a rule's span, where the name of a word class is expected."""
_COMPLETE = ("tr", "en")
_NEGATIONS = ("negation", "negation-after")
"""A user's file that names either of these rules replaces both, except in the languages whose own are complete."""
_LARGEST_FACTOR = 100
_NO_TEXT = re.compile("[\0\ud800-\udfff]")


@dataclass(frozen=True)
class WordClass:
    """Words and phrases that rules refer to by one name: those listed, in any form, and those with the tags."""

    name: str
    words: tuple[str, ...] = ()
    tags: tuple[str, ...] = ()
    without: tuple[str, ...] = ()
    """Tags that keep a form of a listed word out of the class."""


@dataclass(frozen=True)
class Rule:
    """A cue, which is a word, phrase or tag, that multiplies the scores of the sentiment words around it."""

    name: str
    words: tuple[str, ...] = ()
    tags: tuple[str, ...] = ()
    """Each is a tag, or several that one word must have together: "denial passive", "imperative !negative"."""
    before: int = 0
    """How many words before the cue it reaches."""
    after: int = 0
    itself: bool = False
    """Whether it acts on a sentiment word that is the cue."""
    within: Span = "clause"
    nearest: bool = False
    """Whether it stops at the first sentiment word, and those joined to that by `and`."""
    positive: float = 1.0
    """The factor for a score that is positive so far."""
    negative: float = 1.0
    score: float = 0.0
    """The score of a cue that has none in the lexicon."""
    strengthens: bool = False
    """Whether a cue with a fainter score of the same sign is raised to `score`, unless it is listed in that form."""
    spent: bool = False
    """Whether a cue that acted on another word loses its own score."""
    pair: int = 0
    """If given, a cue counts only with another of this rule at most so many words away, in the same span."""
    only: tuple[str, ...] = ()
    """If given, it acts only on words that one of these earlier rules reached."""
    unless: tuple[str, ...] = ()
    among: tuple[str, ...] = ()
    """Word classes, of which the cue must be in one, and in none that is written with "!" before its name."""
    follows: tuple[str, ...] = ()
    """The same for the words before the cue. It may also name earlier rules, for their cues, and END."""
    precedes: tuple[str, ...] = ()
    gap: int = 0
    """How many words may stand between the cue and a word that it `follows` or `precedes`."""
    subjects: dict[str, float] = field(default_factory=dict)
    """Word classes and their factors. The cue takes `score` times the factor of the nearest such word in reach.

    Classes with factors nearer to 0 are used only where no other is in reach.
    """
    request: bool = False
    """Whether the cue makes a request of its span."""
    last: bool = False
    """Whether it runs after all the rules without this key."""


@dataclass(frozen=True)
class Thresholds:
    """The numbers that decide between an opinion and `neutral`. The language files have those in use."""

    opinion: float = 0.3
    """The least weight of an opinion."""
    report: float = 0.0
    """What each word of an impersonal text adds to that."""
    margin: float = 0.1
    """The least difference between praise and complaint."""
    hedge: float = 0.0
    """What a contrast or a lukewarm word adds to the margin."""
    praise: float = 0.0
    """How much the margin of a complaining text grows with its praise."""


@dataclass(frozen=True)
class Grammar:
    """The contents of a language file. docs/languages.md describes each key.

    A stored model lacks the keys that are newer than it, so each default must keep what was done before the key was
    added. The values in use are in default.toml.
    """

    code: str = ""
    casing: dict[str, str] = field(default_factory=dict)
    folding: dict[str, str] = field(default_factory=dict)
    transliteration: dict[str, str] = field(default_factory=dict)
    ignore_diacritics: bool = False
    apostrophe_splits: bool = True
    word_boundaries: bool = False
    separators: tuple[str, ...] = ()
    listed_forms: bool = False
    shorten_stretches: bool = False
    snowball: bool = True
    stem_before_new_ending: int = 4
    stem_before_new_vowel: int = 0
    stem_before_cut: int = 5
    stem_after_new_prefix: int = 0
    sure_stem: int = 0
    spellings: dict[str, str] = field(default_factory=dict)
    respellings: dict[str, str] = field(default_factory=dict)
    inflections: dict[str, str] = field(default_factory=dict)
    abbreviations: tuple[str, ...] = ()
    prefixes: tuple[str, ...] = ()
    suffixes: tuple[str, ...] = ()
    negative_prefixes: tuple[str, ...] = ()
    negative_suffixes: tuple[str, ...] = ()
    infinitive_prefixes: tuple[str, ...] = ()
    infinitive_endings: tuple[str, ...] = ()
    function_words: tuple[str, ...] = ()
    fillers: tuple[str, ...] = ()
    conjunctions: tuple[str, ...] = ()
    clause_words: tuple[str, ...] = ()
    complaint_weight: float = 1.3
    repeats_by_rule: bool = False
    rules: tuple[Rule, ...] = ()
    classes: tuple[WordClass, ...] = ()
    thresholds: Thresholds = Thresholds()

    @property
    def cues(self) -> list[str]:
        """The words and phrases of all the rules, and then of all the word classes."""
        return [word for group in self.rules + self.classes for word in group.words]

    @property
    def negates(self) -> bool:
        """Whether any word or affix can turn a score's sign."""
        has_affixes = bool(self.negative_prefixes or self.negative_suffixes)
        return has_affixes or any(rule.words and rule.positive < 0 for rule in self.rules)


def read_language_file(path: str | Path, language: str = "tr") -> dict[str, Any]:
    """The settings in a user's language file, checked. `language` picks its code page, unless it states its own."""
    with Source(path, language=language).text() as stream:
        text = stream.read(limits.LANGUAGE_FILE_CHARACTERS + 1)
    if len(text) > limits.LANGUAGE_FILE_CHARACTERS:
        raise InputError(f"it is longer than {limits.LANGUAGE_FILE_CHARACTERS:,} characters; shorten it", path)
    try:
        settings = tomllib.loads(unicodedata.normalize("NFC", re.sub("\r\n?", "\n", text)))
        if not isinstance(code := settings.get("code", ""), str):
            raise InputError(f"'code' cannot be {code!r:.60}")
        for pattern, replacement in load_grammar(code, settings).respellings.items():
            re.sub(pattern, replacement, "")
    except re.error as error:
        raise InputError(f"a pattern under respellings is wrong ({error}). Correct it.", path) from error
    except (ValueError, RecursionError) as error:
        raise InputError(f"{error}. A language file is TOML; see docs/languages.md.", path) from error
    return read_language_file(path, code) if code and code_page(code) != code_page(language) else settings


def load_grammar(code: str, settings: Mapping[str, Any]) -> Grammar:
    """The default rules, then what is built in for `code`, then `settings`.

    Lists and tables add to those of earlier layers. Rules run in the order in which they are first named. With
    `inherit = false` the settings stand alone.
    """
    merged: dict[str, Any] = {"rules": {}, "classes": {}}
    settings = dict(settings)
    if settings.pop("inherit", True):
        own = _shipped_settings(code) if re.fullmatch("[a-z]{2,3}", code) else {}
        if code not in _COMPLETE and _names_negators(settings):
            own = own | {"rules": {name: rule for name, rule in own.get("rules", {}).items() if name not in _NEGATIONS}}
        merged = _overlay(_built_in("default"), own)
    merged = _overlay(merged, settings)
    rules = sorted(_named_records(Rule, merged["rules"]), key=lambda rule: rule.last)
    classes = _named_records(WordClass, merged["classes"])
    for i, rule in enumerate(rules):
        if rule.words and not (rule.before or rule.after or rule.itself or rule.score or rule.request):
            raise InputError(f"the rule '{rule.name}' acts on nothing; correct its name, or give it before or after")
        earlier, class_names = {other.name for other in rules[:i]}, {group.name for group in classes}
        nearby = {name.removeprefix("!") for name in (*rule.among, *rule.follows, *rule.precedes)}
        if unknown := {*rule.subjects, *(nearby - earlier - {END})} - class_names:
            raise InputError(f"the rule '{rule.name}' refers to '{min(unknown)}', which is not a word class")
        if unknown := {*rule.only, *rule.unless} - earlier:
            raise InputError(f"the rule '{rule.name}' refers to '{min(unknown)}', which is not an earlier rule")
    if isinstance(thresholds := merged.get("thresholds"), dict):
        merged["thresholds"] = _record(Thresholds, thresholds)
    return _record(Grammar, {**merged, "code": code, "rules": rules, "classes": classes})


def whole_settings(grammar: Grammar) -> dict[str, Any]:
    """Settings that give this grammar whatever the built-in files come to hold."""
    settings: dict[str, Any] = json.loads(json.dumps(asdict(grammar)))
    tables = {key: {table.pop("name"): table for table in settings[key]} for key in ("rules", "classes")}
    return settings | {"inherit": False} | tables


def _shipped_settings(code: str) -> dict[str, Any]:
    """What was written for a language, over what was derived from its dictionary, whose rules it replaces."""
    derived = _built_in(f"{code}/derived")
    written = _built_in(f"{code}/language")
    rules = {name: rule for name, rule in derived.get("rules", {}).items() if name not in written.get("rules", ())}
    return _overlay(derived | {"rules": rules}, written)


@cache
def _built_in(name: str) -> dict[str, Any]:
    file = DATA / f"{name}.toml"
    return tomllib.loads(file.read_text(encoding="utf-8")) if file.is_file() else {}


def _names_negators(settings: Mapping[str, Any]) -> bool:
    rules = settings.get("rules")
    return isinstance(rules, dict) and not rules.keys().isdisjoint(_NEGATIONS)


def _overlay(lower: Mapping[str, Any], upper: Mapping[str, Any]) -> dict[str, Any]:
    merged = dict(lower)
    for key, value in upper.items():
        if isinstance(value, dict) and isinstance(lower.get(key), dict):
            value = _overlay(lower[key], value)
        elif isinstance(value, list) and isinstance(lower.get(key), list):
            value = lower[key] + value
        merged[key] = value
    return merged


def _named_records(kind: type[_Record], tables: object) -> list[_Record]:
    if not isinstance(tables, dict) or not all(isinstance(table, dict) for table in tables.values()):
        raise InputError('each rule must be a table, as in rules.negation.words = ["not"], and so must each class')
    return [_record(kind, {**table, "name": name}) for name, table in tables.items()]


def _record(kind: type[_Record], values: Mapping[str, Any]) -> _Record:
    types = {declared.name: declared.type for declared in fields(kind)}
    for key, value in values.items():
        if key not in types:
            raise InputError(f"unknown key '{key}'; the keys here are {', '.join(types)}")
        if not _fits(value, types[key]):
            raise InputError(f"'{key}' cannot be {value!r:.60}")
    arguments: dict[str, Any] = {k: tuple(value) if isinstance(value, list) else value for k, value in values.items()}
    return kind(**arguments)


def _fits(value: object, kind: Any) -> bool:
    origin, arguments = get_origin(kind), get_args(kind)
    if origin is tuple:
        return isinstance(value, list) and all(item and _fits(item, arguments[0]) for item in value)
    if origin is dict:
        return isinstance(value, dict) and all(
            key and _fits(key, str) and _fits(item, arguments[1]) for key, item in value.items()
        )
    if origin is Literal:
        return value in arguments
    if kind is float:
        return isinstance(value, int | float) and abs(value) <= _LARGEST_FACTOR
    return isinstance(value, kind) and not (isinstance(value, str) and _NO_TEXT.search(value))
