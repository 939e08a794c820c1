"""Bilingual dictionaries: the shipped ones, tables, wordnets, Wiktionary's glosses and dictd."""

from xlsenti.translation.dictionary.pairs import Dictionary, Pair, shipped_dictionary
from xlsenti.translation.dictionary.reading import check_languages, read_dictionary

__all__ = ["Dictionary", "Pair", "check_languages", "read_dictionary", "shipped_dictionary"]
