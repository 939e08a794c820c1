"""Read a user's dictionary in any of the known formats, and check that it is for the right languages."""

import re
from collections.abc import Container, Iterable, Iterator
from itertools import pairwise, product
from pathlib import Path

import regex

from xlsenti.corpus import Table, limits, open_table
from xlsenti.corpus.source import Source
from xlsenti.errors import InputError
from xlsenti.interpreter import collection_paused
from xlsenti.shipped import languages
from xlsenti.text import Language
from xlsenti.translation.dictionary import dictd, wiktionary, wordnet
from xlsenti.translation.dictionary.pairs import NARROW_SENSE_WEIGHT, Dictionary, Pair, part_of_speech, split_senses
from xlsenti.translation.gloss.phrasing import get_phrasing

_SOURCE_NAMES = ("source", "word", "term", "headword", "kaynak", "kelime", "sözcük")
_TARGET_NAMES = ("target", "translation", "meaning", "hedef", "çeviri", "karşılık", "anlam")
_POS_NAMES = ("pos", "part of speech", "tür")
_TURKISH_NAMES = {"en": ("ingilizce",), "tr": ("türkçe",)}
_TWO_COLUMNS = "a dictionary needs two columns, a word and its translation, which tabs separate in a .tsv file"
_FREEDICT_NAME = re.compile(r"freedict-([a-z]{3})-([a-z]{3})\b")
_STRESS_MARK = regex.compile(r"(?<=\p{Cyrillic})[\u0300\u0301]")
"""Dictionaries mark the stress of Cyrillic words, and texts do not."""
_FEWEST_TO_JUDGE = 200
_LEAST_FAMILIAR = 0.2
"""The share of common words' translations that the target language's frequency list must know."""
_FAMILIAR, _COMMON = 1e-6, 1e-5
"""Shares of running text."""
_LEAST_BACKWARDS = 0.02
"""The share of pairs that must look reversed before a dictionary is refused for its direction."""


@collection_paused()
def read_dictionary(path: str | Path, source: Language, target: Language, *, backwards: bool = False) -> Dictionary:
    """Read a table, a wordnet, a file of Wiktionary's glosses or a dictd dictionary.

    Parameters
    ----------
    path : str or Path
        The file; for dictd, its .index, .dict or .dict.dz file. `"nltk"` reads the language's wordnets in nltk_data.
    source, target : Language
        The direction wanted. A table's columns are those named after the two languages, or else its first two. A file
        whose name has them the other way round, as `freedict-eng-tur` has for Turkish to English, is reversed.
    backwards : bool
        Also reverse a table whose name does not tell its direction.
    """
    if path == wordnet.NLTK_DATA:
        with wordnet.from_nltk_data(_beside_english(source, target, path)) as copy:
            return read_dictionary(copy, source, target)
    path = Path(path)
    is_reversed = _names_pair(path, target, source) or (backwards and not _names_pair(path, source, target))
    left, right = (target, source) if is_reversed else (source, target)
    if files := dictd.find_files(path):
        if (stated := _FREEDICT_NAME.match(path.name)) and "eng" in stated.groups():
            other = stated[2] if stated[1] == "eng" else stated[1]
            wordnet.check_stated_language(other, _beside_english(source, target, path), path)
            left, right = sorted((source, target), key=lambda language: (language.code == "en") != (stated[1] == "eng"))
        dictionary = _tidied(dictd.read(*files), left, right, path)
    elif path.is_file() and path.suffix == ".tsv" and wiktionary.is_entry(next(iter(Source(path).lines()), "")):
        code = _beside_english(source, target, path)
        for named in (one.code for one in languages() if path.name.startswith(f"{one.name}-English Wiktionary")):
            wordnet.check_stated_language(named, code, path)
        left, right = (target, source) if source.code == "en" else (source, target)
        dictionary = _read_glosses(path, left, right)
    else:
        language = target.code if source.code == "en" else source.code
        names = (*_names(source), *_names(target), *_SOURCE_NAMES, *_TARGET_NAMES, *_POS_NAMES)
        with open_table(path, language=language, names=names, lines=False) as table:
            if wordnet.is_wordnet(table):
                links = wordnet.read_links(table, _beside_english(source, target, path))
                pairs = links if left.code == "en" else map(Pair.reversed, links)
            else:
                pairs = _plain_verbs(_table_pairs(table, left, right), left, right)
            dictionary = _tidied(pairs, left, right, path)
    return dictionary if left is source else dictionary.reversed()


def _beside_english(source: Language, target: Language, path: str | Path) -> str:
    """The code of the language that is not English, for a format that always has English on one side."""
    if "en" not in (source.code, target.code):
        raise InputError("it translates only from or to English; give a two-column table", path)
    return target.code if source.code == "en" else source.code


def _read_glosses(path: Path, language: Language, english: Language) -> Dictionary:
    lemmas: dict[str, str] = {}
    dictionary = _tidied(wiktionary.read(Source(path).lines(), lemmas), language, english, path)
    headwords = {pair.source for pair in dictionary.pairs}
    tidy = {lemma: _tidy(lemma, language) for lemma in set(lemmas.values())}
    forms = ((_tidy(form, language), tidy[lemma]) for form, lemma in lemmas.items() if tidy[lemma] in headwords)
    dictionary.lemmas = {form: lemma for form, lemma in forms if form not in headwords}
    return dictionary


def _tidied(pairs: Iterable[Pair], source: Language, target: Language, path: Path) -> Dictionary:
    tidy = (Pair(_tidy(p.source, source), _tidy(p.target, target), *p[2:]) for p in limits.capped(pairs, path))
    dictionary = Dictionary(tidy, path.name)
    if not dictionary.pairs:
        raise InputError("there are no translations in it; give a table of words and their translations", path)
    return dictionary


def _tidy(term: str, language: Language) -> str:
    return " ".join(language.lower(_STRESS_MARK.sub("", term)).replace("_", " ").split())


def _names(language: Language) -> tuple[str, ...]:
    """What a column or a file's name may call a language."""
    from langcodes.data_dicts import LANGUAGE_ALPHA3

    code = language.code
    english = [shipped.name.lower() for shipped in languages() if shipped.code == code]
    return code, LANGUAGE_ALPHA3.get(code, code), *english, *_TURKISH_NAMES.get(code, ())


def _names_pair(path: Path, first: Language, second: Language) -> bool:
    parts = re.split(r"[\W_]+", path.name.lower())
    return first.code != second.code and any(a in _names(first) and b in _names(second) for a, b in pairwise(parts))


def _find_columns(table: Table, source: Language, target: Language) -> tuple[list[int], int | None]:
    """The columns of the two languages, and any of parts of speech: by name, or else in order, with words first."""
    worded = list(dict.fromkeys([*table.words_and_numbers()[0], *range(len(table.header))]))
    pos = table.find(*_POS_NAMES) if table.has_header else min(worded[2:], default=None)
    others = [column for column in worded if column != pos]
    if len(others) < 2:
        raise InputError(_TWO_COLUMNS, table.path)
    left, right = table.find(*_names(source), *_SOURCE_NAMES), table.find(*_names(target), *_TARGET_NAMES)
    if None in (left, right) and _names_pair(table.path, source, target):
        left = right = None  # one name alone may be a word of the first entry, as `en` is in Seychellois Creole
    unnamed = (column for column in others if column not in (left, right))
    return [next(unnamed) if column is None else column for column in (left, right)], pos


def _cells(table: Table, source: Language, target: Language) -> Iterator[tuple[str, ...]]:
    """Each row's word, translation and part of speech."""
    if len(table.header) > 1:
        columns, pos = _find_columns(table, source, target)
        yield from (cells for _, cells in table.entries(*columns, pos))
        return
    for number, (line,) in table.entries(0):  # a space sets the translation off, as in MUSE's dictionaries
        if len(words := line.split()) != 2:
            raise InputError(_TWO_COLUMNS, table.path, number)
        yield *words, ""


def _table_pairs(table: Table, source: Language, target: Language) -> Iterator[Pair]:
    """Each sense in one cell with each in the other. A note that names no part of speech narrows the pair."""
    for left_cell, right_cell, kind in _cells(table, source, target):
        for (word, notes), (translation, more) in product(split_senses(left_cell), split_senses(right_cell)):
            named = [part_of_speech(note) for note in (kind, *notes, *more)]
            weight = 1 if all(named[1:]) else NARROW_SENSE_WEIGHT
            yield Pair(word, translation, next(filter(None, named), ""), weight=weight)


def _plain_verbs(pairs: Iterable[Pair], source: Language, target: Language) -> Iterator[Pair]:
    """`to like` is the verb `like`. `to be fair` stays, where its part of speech or its translation is no verb."""
    if target.code == "en" != source.code:
        yield from map(Pair.reversed, _plain_verbs(map(Pair.reversed, pairs), target, source))
        return
    forms = get_phrasing(target.code).forms
    for pair in pairs:
        marked = source.code == "en" and pair.source.lower().startswith("to ")
        if marked and (
            pair.pos == "verb" if pair.pos else not forms or forms.is_verb(target.lower(pair.target), expected=True)
        ):
            yield pair._replace(source=pair.source[3:], pos="verb")
        else:
            yield pair


def check_languages(dictionary: Dictionary, source: Language, target: Language, terms: Container[str] = ()) -> None:
    """Refuse a dictionary that runs in the wrong direction or into a third language.

    Word frequencies tell the languages apart, and so do any `terms` that are known to be in `source`.
    """
    from xlsenti.text.frequencies import frequencies

    there, here = frequencies(source), frequencies(target)

    def side(word: str) -> int:
        """1 for a word of the source language, -1 for one of the target, and 0 if nothing tells."""
        ours, theirs = there.get(word, 0), here.get(word, 0)
        return 1 if word in terms or ours > max(theirs, _FAMILIAR) else -(theirs > max(ours, _FAMILIAR))

    pairs = [pair for pair in dictionary.pairs if pair.source != pair.target]
    sample = pairs[:: len(pairs) // 5000 + 1]
    leanings = [side(pair.source) - side(pair.target) for pair in sample]
    forwards, backwards = sum(lean > 0 for lean in leanings), sum(lean < 0 for lean in leanings)
    if backwards > max(2 * forwards, _LEAST_BACKWARDS * len(sample)):
        problem = f"it runs in the wrong direction: its translations, not its headwords, are in '{source.code}'"
        remedy = f"give one from '{source.code}' to '{target.code}', or head its columns"
        raise InputError(f"{problem}; {remedy} '{target.code}' and '{source.code}'", dictionary.name)
    # Common words have familiar translations, unless those are in some third language.
    words = {pair.target for pair in pairs if pair.target.isalpha() and there.get(pair.source, 0) >= _COMMON}
    familiar = sum(here.get(word, 0) >= _FAMILIAR for word in words)
    if here and len(words) >= _FEWEST_TO_JUDGE and familiar < _LEAST_FAMILIAR * len(words):
        raise InputError(f"its translations are not in '{target.code}'; say which with `to=`", dictionary.name)
