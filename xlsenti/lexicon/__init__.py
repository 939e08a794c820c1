"""Sentiment lexicons: their files, SentiWordNet, and their projection into other languages."""

from xlsenti.lexicon.files import read_lexicon, shipped_lexicon, write_lexicon
from xlsenti.lexicon.lexicon import Entry, Lexicon

__all__ = ["Entry", "Lexicon", "read_lexicon", "shipped_lexicon", "write_lexicon"]
