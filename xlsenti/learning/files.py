"""Corpus files as rows to learn from."""

import logging
from collections.abc import Iterable
from dataclasses import replace
from itertools import islice
from typing import NamedTuple

from xlsenti.corpus import ReadOptions, open_corpus
from xlsenti.corpus.documents import read_documents
from xlsenti.corpus.source import PathLike
from xlsenti.learning.examples import Examples
from xlsenti.models.classes import Scale, labels_on
from xlsenti.text.detection import other_language
from xlsenti.translation import Translator

log = logging.getLogger(__name__)


class Rows(NamedTuple):
    texts: list[str]
    labels: list[str | None]
    translations: list[str]
    """Those that the files have. The others are empty."""

    @classmethod
    def of(cls, texts: list[str], labels: list[str | None] | None = None) -> "Rows":
        return cls(texts, [None] * len(texts) if labels is None else labels, [""] * len(texts))

    @property
    def examples(self) -> Examples:
        return Examples(self.texts, self.labels)

    @property
    def untranslated(self) -> list[str]:
        """What an engine would be sent. A title goes by itself, so that it cannot be run into its text."""
        pairs = zip(self.texts, self.translations, strict=True)
        return [part for text, known in pairs if not known for part in _title_and_rest(text)]

    def translated(self, translator: Translator | None) -> list[str]:
        """Each row in the other language. No translator is needed if nothing is `untranslated`."""
        parts = iter(translator.translate(self.untranslated) if translator else ())
        pairs = zip(self.texts, self.translations, strict=True)
        return [known or "\n".join(filter(None, islice(parts, len(_title_and_rest(text))))) for text, known in pairs]

    def having(self, classes: Iterable[str]) -> "Rows":
        """Only the rows with a text and one of these classes, so that no other is translated."""
        rows = self.examples.rows_of(classes)
        return Rows([self.texts[r] for r in rows], [self.labels[r] for r in rows], [self.translations[r] for r in rows])


def read_rows(
    paths: Iterable[PathLike], options: ReadOptions, scale: Scale | None, other_lang: str | None = None
) -> Rows:
    """All the files' rows, with labels on a `scale`. With None, labels are not even looked for.

    A column `translation` is read too, where it is in `other_lang`.
    """
    rows = Rows([], [], [])
    for path in dict.fromkeys(paths):
        given = options if scale else replace(options, label_column=None, label_map=None)
        with open_corpus(path, given, labels=scale is not None) as corpus:
            documents = read_documents(corpus, given, "required" if scale else "ignore")
            translations, column = [""] * len(documents.texts), corpus.table.find("translation")
            if other_lang and column is not None and column != corpus.text_column:
                cells = [cell for batch in corpus.table.batches() for cell in batch.texts(column)]
                if other_language(cells, other_lang) is None:
                    log.info("%s: the column 'translation' is taken as the text in '%s'", path, other_lang)
                    translations = cells
        rows.texts.extend(documents.texts)
        rows.labels.extend(labels_on(scale or "polarity", documents, path))
        rows.translations.extend(translations)
    return rows


def _title_and_rest(text: str) -> list[str]:
    """The first line and the others, as far as they are not blank."""
    return [part for part in text.split("\n", 1) if part.strip()]
