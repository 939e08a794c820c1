"""Lists of words without scores: frequent words, and gold lists with a file for each class."""

import re
from pathlib import Path

from xlsenti.corpus import parse_number
from xlsenti.corpus.source import Source
from xlsenti.errors import InputError
from xlsenti.lexicon.files import TERM_NAMES
from xlsenti.text import Language

_SEPARATOR = re.compile("[\t,;]")


def read_words(path: str | Path, language: Language, encoding: str | None = None) -> list[str]:
    """The distinct terms of a file with one a line, in order. Comments, a header, ranks and counts are left out."""
    terms = []
    for line in Source(path, encoding, language.code).lines():
        line = line.strip("\ufeff \t\r\n")
        if not line.startswith(("#", ";")):
            cells = [line[1:].partition('"')[0]] if line.startswith('"') else _SEPARATOR.split(line)
            words = next((cell for cell in cells if parse_number(cell) is None), "").replace('"', "").split()
            terms.append(language.lower(" ".join(word for word in words if parse_number(word) is None)))
    terms = list(dict.fromkeys(filter(None, terms)))
    if len(terms) > 1 and terms[0] in TERM_NAMES:
        del terms[0]
    if not terms:
        raise InputError("there are no words in it; give one a line", path)
    return terms
