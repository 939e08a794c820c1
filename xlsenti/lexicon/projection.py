"""Carry a lexicon into another language as the thesis does: DICT, MT and CONTEXT (Demirtas 2013, section 7.2)."""

from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from os import PathLike, fspath
from typing import TypeAlias

from xlsenti.errors import InputError
from xlsenti.lexicon.lexicon import BuildLog, Entry, Lexicon, joined
from xlsenti.lexicon.machine import NO_MACHINE, Findings, Machine
from xlsenti.text import Language, get_language
from xlsenti.translation.dictionary import Dictionary, Pair, check_languages, read_dictionary, shipped_dictionary

DictionaryLike: TypeAlias = Dictionary | str | PathLike[str]

_LEAST_MATCHED = 0.02
"""The share of the headwords or of the terms, whichever are fewer, that a dictionary must match."""


def translate_lexicon(
    lexicon: Lexicon,
    to: str | Language = "tr",
    dictionaries: Sequence[DictionaryLike] = (),
    machine: Machine = NO_MACHINE,
) -> Lexicon:
    """Give each translation of a term that term's score, average the duplicates, and drop those that come to zero.

    Each dictionary and engine makes a lexicon in this way, and those are averaged. Contexts only add new terms.

    Parameters
    ----------
    lexicon : Lexicon
        The terms to translate.
    to : str or Language
        The new lexicon's language.
    dictionaries : sequence of path or Dictionary
        Dictionaries into that language. With none and no engine, the shipped dictionary is used.
    machine : Machine
        Translation engines, and the contexts to try with them.
    """
    source, target = lexicon.language, get_language(to) if isinstance(to, str) else to
    polar = polar_part(lexicon)
    read = fitting_dictionaries(dictionaries, lexicon, source, target, needed=not machine.translators)
    found = [_looked_up(polar, dictionary) for dictionary in read]
    found += machine.findings(polar, target, read)
    stages, entries = BuildLog(), list[Entry]()
    plain: set[str] = set()  # the terms that were found without a context
    for findings in found:
        pairs = [pair for pair in findings.pairs if not (findings.is_context and pair.target in plain)]
        dropped = findings.dropped + Counter({"not new": len(findings.pairs) - len(pairs)})
        stages.record(findings.name, [pair.target for pair in pairs], dropped)
        entries += Lexicon(_projected(polar, dict.fromkeys(pairs), findings.name), target).entries
        plain.update(() if findings.is_context else (pair.target for pair in pairs))
    merged = Lexicon(entries, target).entries
    kept = [entry for entry in merged if entry.score]
    stages.record("averaging", dropped={"cancelled out": len(merged) - len(kept)})
    if not kept:
        raise InputError(
            f"no term has a translation in '{target.code}'; give another dictionary, engine or `max_chars=`"
        )
    settings = " ".join(filter(None, (lexicon.notes.get("settings"), "method=translate", machine.settings)))
    names = (findings.name for findings in found if not findings.is_context)
    return Lexicon(kept, target, stages.derived_notes(settings, lexicon, "translated with", names))


def polar_part(lexicon: Lexicon) -> Lexicon:
    """The entries whose score is not 0. The others only silence a word of their own language."""
    return Lexicon((entry for entry in lexicon.entries if entry.score), lexicon.language)


def _looked_up(lexicon: Lexicon, dictionary: Dictionary) -> Findings:
    pairs = [Pair(term, translation) for term in lexicon for translation in dictionary.translations(term)]
    missing = sum(not dictionary.translations(term) for term in lexicon)
    return Findings(dictionary.name or "dictionary", pairs, Counter({"not translated": missing}))


def _projected(lexicon: Lexicon, pairs: Iterable[Pair], method: str) -> Iterable[Entry]:
    for pair in pairs:
        entry = lexicon[pair.source]
        source = joined(f"{name} via {method}" for name in (entry.source or "lexicon").split("; "))
        yield entry._replace(term=pair.target, pos="", source=source, origin=entry.term)


def fitting_dictionaries(
    given: Sequence[DictionaryLike], terms: Collection[str], source: Language, target: Language, *, needed: bool
) -> list[Dictionary]:
    """Read the dictionaries that are to translate `terms`. If one is `needed`, the default is the shipped one."""
    if isinstance(given, str | PathLike):
        raise InputError("the dictionaries are a list of files; put a single one in a list")
    if source.code == target.code:
        raise InputError(f"the words are in '{source.code}' already; name another language with `to=`")
    if needed and not given:
        return [shipped_dictionary(source, target)]
    dictionaries = [d if isinstance(d, Dictionary) else read_dictionary(fspath(d), source, target) for d in given]
    for dictionary in dictionaries:
        check_languages(dictionary, source, target, terms)
        _check_headwords(dictionary, terms, source, target)
    return dictionaries


def _check_headwords(dictionary: Dictionary, terms: Collection[str], source: Language, target: Language) -> None:
    headwords = {pair.source for pair in dictionary.pairs}
    matched = sum(word in terms for word in headwords)
    if matched < max(_LEAST_MATCHED * min(len(headwords), len(terms)), 1):
        problem = f"it matches almost nothing: {matched:,} of its {len(headwords):,} headwords are among the words"
        remedy = f"give a dictionary from '{source.code}' to '{target.code}'"
        raise InputError(f"{problem} to translate; {remedy}", dictionary.name)
