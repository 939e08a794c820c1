"""Languages, and the analysis of a batch of texts into arrays of tokens, words and phrases."""

from xlsenti.text.analysis import AnalysedTexts, Analyser
from xlsenti.text.language import Language, get_language
from xlsenti.text.words import Word, Words

__all__ = ["AnalysedTexts", "Analyser", "Language", "Word", "Words", "get_language"]
