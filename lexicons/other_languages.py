"""Build the tables of every language but Turkish and English: a lexicon, a gloss dictionary and a language file."""

import gzip
import logging
import tomllib
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from statistics import fmean
from typing import Any

import regex

from lexicons.gloss_dictionaries import WRITTEN, gloss_rows, usual_script, written_dictionaries
from lexicons.open_dictionaries import BAHASA, SOURCES, read_all
from xlsenti.lexicon import Entry, Lexicon, read_lexicon, shipped_lexicon, write_lexicon
from xlsenti.lexicon.building import EMOJI, build_lexicon, without_cued_phrases
from xlsenti.lexicon.cues import derive_settings, language_file_text
from xlsenti.lexicon.opinions import shipped_opinions
from xlsenti.shipped import DATA
from xlsenti.text import Analyser, Language, get_language
from xlsenti.text.frequencies import frequencies
from xlsenti.translation.dictionary import Dictionary, Pair

log = logging.getLogger(__name__)

LISTS = Path(__file__).parent
WRITTEN_NEGATION = tomllib.loads((LISTS / "negation.toml").read_text(encoding="utf-8"))
LIST, CORE, NEUTRAL = "model-labelled list", "model-labelled core words", "neutral word"
LICENCE = "CC BY-SA 4.0"
FEWEST_TERMS = 300
"""A language is shipped if its own dictionaries and list give so many terms, besides emoji."""

# benchmarks/languages.py `weights` shows how these were chosen.
MIN_CONFIDENCE = 0.25
"""Lower than `lexicon build`'s default, as a small dictionary's weak terms still do more good than harm."""
UNDER_A_LIST = 0.5
"""The weight of a built score in a language that has a model-labelled list."""
WITHOUT_A_LIST = 1.5
"""Its weight elsewhere. Few links make a built score weak, and the rules would call too many texts neutral."""
QUESTION_SCORE = -0.15
"""In a language without a list, a question with no known word is more often a complaint than praise."""
MOST_BUILT, MOST_BORROWED = 4000, 3000
"""How many built terms, and terms of a relative, are kept: the surest and commonest. More only add to the size."""
OF_A_RELATIVE = 1.0
"""The weight of a score that comes from the lexicon underneath."""

_STEM = 4
"""The rules match a term of this many letters with any ending."""
_CLEAR, _COMMON = 0.3, 3.5
"""The least strength and Zipf frequency of an English word that lies underneath other languages."""
_UNSPACED = regex.compile(r"[\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}]")
_NO_GUESSES = dict.fromkeys(
    ("stem_before_new_ending", "stem_before_new_vowel", "stem_before_cut", "stem_after_new_prefix"), 0
)
"""The settings of a language without spaces, whose words are cut out of the text whole."""
_PARTICLE = regex.compile(r"[\p{Latin}\p{Cyrillic}]{1,2}")
_NEGATIONS = ("negation", "negation-after")

Settings = dict[str, Any]


@dataclass(frozen=True)
class Built:
    """What a language's own dictionaries and list give."""

    language: Language
    dictionaries: list[Dictionary]
    entries: list[Entry]
    settings: Settings
    words: frozenset[str]
    """Every word that the dictionaries or the list have, the neutral ones too."""


class Builder:
    """Builds languages from their files, which `open_dictionaries.unpack` finds.

    A language in `without_lists` is built as if no list or settings had been written for it, to measure the route
    that most languages take.
    """

    def __init__(self, files: Mapping[str, list[Path]], without_lists: Iterable[str] = ()) -> None:
        self._files, self._without_lists = files, frozenset(without_lists)
        self._relative = cache(lambda code: replace(self.own(code), dictionaries=[]))

    def own(self, code: str) -> Built:
        """Build a language from its own dictionaries, and lay its list or core words over the result."""
        if code in ("en", "tr"):
            lexicon = shipped_lexicon(get_language(code))
            entries = sorted(lexicon.entries, key=lambda entry: -frequencies(lexicon.language).zipf(entry.term))
            return Built(lexicon.language, [], entries, _toml(DATA / code / "language.toml"), frozenset())
        has_list = code not in self._without_lists and (LISTS / code / "opinions.tsv").is_file()
        settings = _toml(DATA / code / "language.toml") if has_list else {}
        # The shipped derived.toml and inflections are results of this build, so it must not read them.
        language = standalone_language(code, settings | {"listed_forms": False})
        dictionaries = read_all(self._files[code], language)
        if not has_list and code not in self._without_lists:  # a list has all the opinion words of a core dictionary
            dictionaries = written_dictionaries(language) + dictionaries
        pairs = [pair for dictionary in dictionaries for pair in dictionary.pairs]
        without_forms = [Dictionary(dictionary.pairs, dictionary.name) for dictionary in dictionaries]
        lexicon = build_lexicon(language, without_forms, min_confidence=MIN_CONFIDENCE)
        built = [entry for entry in lexicon.entries if entry.source != EMOJI]
        usage = frequencies(language)
        entries = sorted(built, key=lambda e: -(e.confidence or 0) * (1 + usage.zipf(e.term)))[:MOST_BUILT]
        entries = _with_particles_weakened(entries, pairs)
        # A word that is too rare or weak to ship is no neutral word.
        words = {pair.target for pair in pairs} - {entry.term for entry in built} | {entry.term for entry in entries}
        if has_list:
            listed = [
                entry._replace(source=LIST) for entry in read_lexicon(LISTS / code / "opinions.tsv", language).entries
            ]
            entries = listed + _beneath(entries, UNDER_A_LIST, [entry.term for entry in listed], language)
            words.update(entry.term for entry in listed)
        else:
            with_written = code not in self._without_lists
            core = {entry.term: entry for entry in _core_words(code, language) if with_written}
            entries = [*core.values(), *(_scaled(e, WITHOUT_A_LIST) for e in entries if e.term not in core)]
            words.update(core)
            settings = _derived_settings(lexicon, dictionaries, with_written=with_written)
        return Built(language, dictionaries, entries, settings, frozenset(words))

    def layered(self, own: Built) -> tuple[Lexicon, Settings]:
        """The lexicon and the settings to ship: the language's own over its relatives', with the emoji."""
        code, entries, settings, taken = own.language.code, list(own.entries), own.settings, set(own.words)
        relatives = SOURCES["underneath"].get(code, [])
        for relative in relatives:
            under = self._relative(relative)
            borrowed = [
                e._replace(score=OF_A_RELATIVE * e.score, source=f"lexicon of {relative}")
                for e in under.entries[:MOST_BORROWED]
            ]
            entries += [entry for entry in borrowed if entry.term not in taken and entry.term[0].isalpha()]
            taken.update(under.words, (entry.term for entry in borrowed))
        if (code in SOURCES["mixed_with_english"] or not frequencies(own.language)) and "en" not in relatives:
            entries += [entry for entry in _common_english() if entry.term not in taken]
            relatives = [*relatives, "en"]
        if code in SOURCES["underneath"] and not any(entry.source == LIST for entry in own.entries):
            polar = {entry.term for entry in own.entries}
            settings = _merged(_without(self._relative(relatives[0]).settings, polar), settings)
        language = standalone_language(code, settings)
        listed = [entry for entry in entries if entry.source == LIST]
        built = without_cued_phrases([entry for entry in entries if entry.source != LIST], language)
        emoji = [entry._replace(source=EMOJI) for entry in read_lexicon(LISTS / "emoji.tsv", language).entries]
        if code in SOURCES["mocking_laughter"]:
            emoji = [entry._replace(score=0) if entry.term in ("😂", "🤣") else entry for entry in emoji]
        kept = {entry.term: entry for entry in (*emoji, *built, *listed)}
        kept |= {word: Entry(word, 0, source=NEUTRAL) for word in _lookalikes(own, kept, language)}
        sources = [*dict.fromkeys(one.name for one in own.dictionaries), *(f"lexicon of {r}" for r in relatives)]
        written = [source for source in (LIST, CORE) if any(entry.source == source for entry in own.entries)]
        notes = {"sources": "; ".join(written + sources), "licence": f"{LICENCE}; see NOTICE.md"}
        return Lexicon(map(_brief, kept.values()), language, notes), settings

    def write(self, code: str, out: Path) -> None:
        """Write a language's folder, unless its dictionaries are too small."""
        folder = out / code
        own = self.own(code)
        if (terms := sum(bool(entry.score) for entry in own.entries)) < FEWEST_TERMS:
            log.warning("%s has only %d terms, and is left out", code, terms)
            return
        lexicon, settings = self.layered(own)
        folder.mkdir(exist_ok=True)
        write_lexicon(lexicon, plain := folder / "lexicon.tsv")
        _write_compressed(plain.read_text(encoding="utf-8").splitlines(), folder / "lexicon.tsv.gz")
        plain.unlink()
        dictionaries = written_dictionaries(own.language) + [one for one in own.dictionaries if one.name != WRITTEN]
        rows = list(gloss_rows(dictionaries, standalone_language(code, own.settings)))
        credit = f"# {'; '.join(dict.fromkeys(one.name for one in dictionaries))}. {LICENCE}; see NOTICE.md"
        _write_compressed([credit, f"{code}\ten\tpos\trank", *map("\t".join, rows)], folder / "dictionary.tsv.gz")
        if forms := inflections(own, {*lexicon, *(row[0] for row in rows)}):
            _write_compressed(map("\t".join, forms.items()), folder / "inflections.tsv.gz")
        if not (DATA / code / "language.toml").is_file():
            comment = "Derived from dictionaries by lexicons/build.py, which overwrites it."
            (folder / "derived.toml").write_text(language_file_text(settings, comment), encoding="utf-8", newline="")


def standalone_language(code: str, settings: Settings) -> Language:
    """A language with the default rules and these settings, and none of its shipped ones."""
    return Language(code, _merged(_toml(DATA / "default.toml"), settings) | {"inherit": False})


def inflections(own: Built, lemmas: Iterable[str]) -> dict[str, str]:
    """Wiktionary's forms of these lemmas, except those that begin with a long lemma and so match it anyway."""
    wanted = set(lemmas)
    if own.language.code in SOURCES["negative_conjugation"]:
        wanted -= {pair.target for one in own.dictionaries for pair in one.pairs if pair.pos == "verb"}
    forms = {form: lemma for one in own.dictionaries for form, lemma in one.irregular_forms(wanted).items()}
    by_lemma = sorted(forms.items(), key=lambda item: item[::-1])
    # A Latin form of a word in another script is Wiktionary's transcription, which nobody types.
    is_latin = regex.compile(r"\p{Latin}").search
    return {f: lemma for f, lemma in by_lemma if f not in own.words and (is_latin(lemma) or not is_latin(f))}


def _derived_settings(lexicon: Lexicon, dictionaries: Iterable[Dictionary], *, with_written: bool) -> Settings:
    """The language file that the dictionaries give, with the corrections of sources.toml and negation.toml."""
    code = lexicon.language.code
    # Wordnet Bahasa links too many words to each sense to show what a word mostly means.
    pairs = [pair for one in dictionaries if one.name != BAHASA for pair in one.pairs]
    settings = derive_settings(pairs, lexicon, negators_follow=code in SOURCES["negators_follow"] or None)
    settings = _merged(settings, {"rules": {"question": {"score": QUESTION_SCORE}}})
    if usual_script(code) in ("Hans", "Hant", "Jpan", "Thai", "Laoo", "Khmr", "Mymr"):
        settings = {key: value for key, value in settings.items() if key not in ("prefixes", "suffixes")} | _NO_GUESSES
    if code in SOURCES["folding"] and with_written:
        settings["folding"] = SOURCES["folding"][code]
    if code in SOURCES["elision"]:
        settings["apostrophe_splits"] = True
    tables = (WRITTEN_NEGATION[each] for each in _varieties(code) if with_written and each in WRITTEN_NEGATION)
    written: Settings = next(tables, {})
    if "rules" in written:
        settings["rules"] = {name: rule for name, rule in settings["rules"].items() if name not in _NEGATIONS}
    return _merged(settings, written)


def _varieties(code: str) -> list[str]:
    """List a language's code, and then those of the varieties whose written tables it uses if it has none."""
    return [code, *SOURCES["shared"].get(code, ())]


def _scaled(entry: Entry, weight: float) -> Entry:
    return entry._replace(score=max(-1, min(weight * entry.score, 1)))


def _core_words(code: str, language: Language) -> list[Entry]:
    """Read the language's commonest opinion words, or those of a variety whose dictionaries it shares."""
    for path in (LISTS / each / "core.tsv" for each in _varieties(code)):
        if path.is_file():
            return [entry._replace(source=CORE) for entry in read_lexicon(path, language).entries]
    return []


def _with_particles_weakened(entries: Sequence[Entry], pairs: Iterable[Pair]) -> list[Entry]:
    """Average a very short term with the phrases that hold it, as it is often a particle too, like Irish `go`."""
    scores, phrases = {entry.term: entry.score for entry in entries}, defaultdict(list)
    for phrase in sorted({pair.target for pair in pairs if " " in pair.target}):
        for word in filter(_PARTICLE.fullmatch, phrase.split()):
            phrases[word].append(scores.get(phrase, 0.0))
    return [e._replace(score=fmean([e.score, e.score, *phrases.get(e.term, ())])) for e in entries]


@cache
def _common_english() -> list[Entry]:
    """The English opinion words that speakers of languages with few resources mix into their own."""
    opinions = shipped_opinions()
    return [
        Entry(term, entry.score, source="lexicon of en")
        for term, entry in opinions.lexicon.items()
        if term.isalpha() and len(term) >= _STEM and abs(entry.score) >= _CLEAR and opinions.zipf(term) > _COMMON
    ]


def _lookalikes(own: Built, kept: Mapping[str, Entry], language: Language) -> list[str]:
    """The dictionaries' neutral words that the rules would take for forms of a term, or would find a term inside."""
    grammar = language.grammar
    words = sorted(word for word in own.words - {*kept, *grammar.cues, *grammar.function_words} if " " not in word)
    polar = {term for term, entry in kept.items() if entry.score} | {*grammar.cues}
    found = []
    for word, parts in zip(words, Analyser.of(language, polar).read(words), strict=True):
        if _UNSPACED.match(word):
            is_mistaken = any(part.spelling in polar for part in parts) and not all(p.spelling in polar for p in parts)
        else:
            is_mistaken = len(parts) == 1 and "guessed" in parts[0].tags
        if is_mistaken:
            found.append(word)
    return found


def _beneath(entries: Sequence[Entry], weight: float, listed: Sequence[str], language: Language) -> list[Entry]:
    """The built entries that are neither on a list nor forms of its terms, which they would otherwise hide."""
    taken, readings = set(listed), Analyser.of(language, listed).read([entry.term for entry in entries])
    return [
        _scaled(entry, weight)
        for entry, words in zip(entries, readings, strict=True)
        if entry.term not in taken and all(taken.isdisjoint(word.bases) for word in words)
    ]


def _brief(entry: Entry) -> Entry:
    """An entry with only what `lexicon lookup` needs to trace it, so that the table loads quickly."""
    source = entry.source.replace("graph via ", "")
    origin = "" if source.startswith("lexicon of") else entry.origin.partition("; ")[0]
    return Entry(entry.term, round(entry.score, 2) + 0.0, source=source, origin=origin)


def _merged(lower: Settings, upper: Settings) -> Settings:
    """Tables and lists are joined, and the upper's other values win."""
    merged = dict(lower)
    for key, value in upper.items():
        if isinstance(value, dict):
            value = _merged(lower.get(key, {}), value)
        elif isinstance(value, list):
            value = list(dict.fromkeys([*lower.get(key, []), *value]))
        merged[key] = value
    return merged


def _without(settings: Settings, polar: set[str]) -> Settings:
    """A relative's settings, without the function words and spellings that are polar terms here."""
    kept = {key: value for key, value in settings.items() if key not in ("code", "respellings", "abbreviations")}
    kept["function_words"] = [word for word in settings.get("function_words", ()) if word not in polar]
    kept["spellings"] = {word: full for word, full in settings.get("spellings", {}).items() if word not in polar}
    return kept


def _toml(path: Path) -> Settings:
    return tomllib.loads(path.read_text(encoding="utf-8"))


def _write_compressed(lines: Iterable[str], path: Path) -> None:
    path.write_bytes(gzip.compress("".join(f"{line}\n" for line in lines).encode(), mtime=0))
