"""The `dictionary` engine: an offline gloss that keeps negation. It is for classifiers, and is not prose."""

from collections.abc import Sequence
from dataclasses import replace
from os import PathLike, fspath

from xlsenti.interpreter import collection_paused
from xlsenti.text import get_language
from xlsenti.translation.dictionary import Dictionary, check_languages, read_dictionary, shipped_dictionary
from xlsenti.translation.gloss.inflecting import InflectingWriter
from xlsenti.translation.gloss.phrasing import get_phrasing
from xlsenti.translation.gloss.plain import PlainWriter
from xlsenti.translation.gloss.terms import GLUE, TermFinder


class GlossEngine:
    """Translates word by word with the shipped dictionary, or with `dictionaries`, whose senses rank in their order.

    With `backwards`, they run from the target language to the source language.
    """

    checked = False

    @collection_paused()
    def __init__(
        self, source: str, target: str, dictionaries: Sequence[str | PathLike[str]] = (), backwards: bool = False
    ) -> None:
        languages = get_language(source), get_language(target)
        if dictionaries:
            read = [read_dictionary(fspath(path), *languages, backwards=backwards) for path in dictionaries]
            for one in read:
                check_languages(one, *languages)
            dictionary = Dictionary(pair for one in read for pair in one.pairs)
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
            negator = next(iter(dictionary.translations(plainest)), plainest)
            negating = [rule for rule in languages[1].grammar.rules if rule.positive < 0 and negator in rule.words]
            follows = bool(negating) and not any(rule.after for rule in negating)
            self._writer = PlainWriter(reading, replace(writing, negators_follow=follows), negator)
        self._finder = TermFinder(dictionary, languages[0], reading)

    @collection_paused()
    def translate(self, texts: Sequence[str]) -> list[str]:
        """Gloss each text. An unknown word stays as typed, and so does a text of which nothing would be left."""
        glosses = (" ".join(filter(None, self._writer.write(terms))) for terms in self._finder.terms(texts))
        before, after = f" {GLUE}", f"{GLUE} "
        glued = (gloss.replace(before, "").replace(after, "").replace(GLUE, "") for gloss in glosses)
        return [gloss or text for gloss, text in zip(glued, texts, strict=True)]
