"""Carry a lexicon into another language through dictionaries: DICT (Demirtas 2013, section 7.2.1)."""

from collections.abc import Sequence

from xlsenti.errors import InputError
from xlsenti.lexicon.lexicon import Entry, Lexicon
from xlsenti.text import Language
from xlsenti.translation.dictionary import Dictionary


def project(lexicon: Lexicon, dictionaries: Sequence[Dictionary], target: Language) -> Lexicon:
    """Give each translation of a term that term's score, average the duplicates, and drop those that come to zero."""
    entries = []
    for dictionary in dictionaries:
        translated = [
            Entry(translation, entry.score, source=f"{entry.source or 'lexicon'} via {dictionary.name}", origin=term)
            for term, entry in lexicon.items()
            for translation in dictionary.translations(term)
        ]
        if not translated:
            direction = f"'{lexicon.language.code}' to '{target.code}'"
            raise InputError(f"it has none of the lexicon's terms; give a dictionary from {direction}", dictionary.name)
        entries += translated
    names = ", ".join(dictionary.name for dictionary in dictionaries)
    notes = {
        "settings": " ".join(filter(None, (lexicon.notes.get("settings"), "method=dict"))),
        "sources": "; ".join(filter(None, (lexicon.notes.get("sources"), f"translated with {names}"))),
        "licence": "; ".join(filter(None, (lexicon.notes.get("licence"), f"that of {names}"))),
    }
    return Lexicon([entry for entry in Lexicon(entries, target).entries if entry.score], target, notes)
