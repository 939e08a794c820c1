"""Sentiment lexicons: their files, and how they are built, translated, merged and mined."""

from xlsenti.lexicon.formats import is_lexicon, read_words
from xlsenti.lexicon.lexicon import Entry, Lexicon
from xlsenti.lexicon.published import ScoreRange
from xlsenti.lexicon.storage import as_lexicon, check_output, is_shipped, read_lexicon, shipped_lexicon, write_lexicon

__all__ = [
    "Entry",
    "Lexicon",
    "ScoreRange",
    "as_lexicon",
    "check_output",
    "is_lexicon",
    "is_shipped",
    "read_lexicon",
    "read_words",
    "shipped_lexicon",
    "write_lexicon",
]
