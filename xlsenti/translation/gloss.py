"""The `dictionary` engine: an offline gloss that keeps negation. It is for classifiers, and is not prose."""

import re
from collections.abc import Sequence
from dataclasses import replace
from os import PathLike
from pathlib import Path

from xlsenti.text import get_language
from xlsenti.text.bulk import collection_paused
from xlsenti.text.phrasing import get_phrasing
from xlsenti.translation.dictionary import Dictionary, read_dictionary, shipped_dictionary
from xlsenti.translation.gloss_terms import TermFinder
from xlsenti.translation.gloss_writers import InflectingWriter, PlainWriter

_SPACE_BEFORE_STOP = re.compile(r" (?:(?=[.,!?…\n]|[;:](?: |$))|(?<=\n ))")


class GlossEngine:
    """Glosses with the shipped dictionary, or else with `dictionaries`, of which an earlier one's senses rank first."""

    @collection_paused()
    def __init__(self, source: str, target: str, dictionaries: Sequence[str | PathLike[str]] = ()) -> None:
        languages = get_language(source), get_language(target)
        if dictionaries:
            pairs = (pair for path in dictionaries for pair in read_dictionary(Path(path), *languages).pairs)
            dictionary = Dictionary(pairs)
        else:
            dictionary = shipped_dictionary(*languages)
        reading, writing = (get_phrasing(language.code) for language in languages)
        self._writer: InflectingWriter | PlainWriter
        if writing.forms and reading.auxiliaries:
            self._writer = InflectingWriter(reading, writing, writing.forms)
        else:
            reading = replace(reading, auxiliaries={})
            # A target with no phrasing borrows the dictionary's word for the source's plainest negator.
            plainest = next(iter(reading.negators), "")
            self._writer = PlainWriter(reading, writing, next(iter(dictionary.translations(plainest)), plainest))
        self._finder = TermFinder(dictionary, languages[0], reading)

    @collection_paused()
    def translate(self, texts: Sequence[str]) -> list[str]:
        """A word that the dictionary lacks stays as typed, and so does a text of which nothing else would be left."""
        glosses = (" ".join(filter(None, self._writer.write(self._finder.terms(text)))) for text in texts)
        return [_SPACE_BEFORE_STOP.sub("", gloss) or text for gloss, text in zip(glosses, texts, strict=True)]
