"""What the learners start from: a language's rules, and labelled texts in any language."""

import logging
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import islice
from pathlib import Path
from typing import NamedTuple, TypeAlias

from xlsenti.corpus import ReadOptions, open_corpus
from xlsenti.corpus.documents import read_documents
from xlsenti.corpus.source import PathLike
from xlsenti.errors import InputError
from xlsenti.lexicon.files import is_shipped
from xlsenti.models.classes import Scale, classes_of, labels_on
from xlsenti.rules.classifier import LexiconLike, Rules, load_rules
from xlsenti.text import Language, get_language
from xlsenti.text.detection import other_language
from xlsenti.translation import Translator
from xlsenti.verdicts import as_texts

log = logging.getLogger(__name__)


Knowledge: TypeAlias = Rules | Language
"""A language's rules, or just the language where it has no lexicon or none is wanted."""


def load_knowledge(
    lang: str | None = None,
    lexicon: LexiconLike | None = None,
    add_words: LexiconLike | None = None,
    language_file: str | Path | None = None,
    use_lexicon: bool = True,
) -> Knowledge:
    """The rules that these options name, or else their language."""
    is_given = lexicon is not None or add_words is not None
    if is_given and not use_lexicon:
        raise InputError("this method uses no lexicon; leave out --lexicon and --add-words")
    if not is_given:
        language = get_language(lang, language_file)
        if not use_lexicon:
            return language
        if not is_shipped(language):
            log.info("there is no lexicon for '%s', so only what is learned will count", language.code)
            return language
    return load_rules(lang, lexicon, add_words, language_file=language_file)


def language_of(knowledge: Knowledge) -> Language:
    return knowledge.language if isinstance(knowledge, Rules) else knowledge


FEWEST_ROWS = 10
"""Of unlabelled text."""
_FEWEST_OF_A_CLASS = 2


class Examples(NamedTuple):
    """Texts with their classes: `positive`, `negative` and `neutral`, or `1` to `5`. None is unlabelled."""

    texts: Sequence[object]
    labels: Sequence[str | None]

    def rows_of(self, classes: Iterable[str]) -> list[int]:
        """The rows that have a text and one of these classes."""
        texts, wanted = as_texts(self.texts), set(classes)
        if len(texts) != len(self.labels):
            raise InputError(f"there are {len(texts):,} texts but {len(self.labels):,} labels; give one for each")
        return [row for row, label in enumerate(self.labels) if label in wanted and texts[row].strip()]

    def take(self, rows: Sequence[int]) -> "Examples":
        texts, labels = as_texts(self.texts), list(self.labels)
        return Examples([texts[row] for row in rows], [labels[row] for row in rows])

    def learnable(self) -> "Examples":
        """The rows to learn from. It is an error if they do not have two classes."""
        usable = self.take(self.rows_of(classes_of(self.labels)))
        counts = Counter(map(str, usable.labels))
        enough = [name for name, count in counts.items() if count >= _FEWEST_OF_A_CLASS]
        if len(counts) == 1:
            raise InputError(f"every labelled row is {usable.labels[0]}, and learning needs two classes; add another")
        if len(enough) < 2:
            found = ", ".join(f"{counts[name]} {name}" for name in classes_of(counts)) or "none"
            raise InputError(f"too few labelled rows ({found}); give two classes at least {_FEWEST_OF_A_CLASS} each")
        if rare := classes_of(counts.keys() - enough):
            log.warning("leaving out the class %s, which has too few rows", " and ".join(rare))
        return usable.take(usable.rows_of(enough))


def enough_rows(texts: list[str]) -> list[int]:
    """The rows that have a text. It is an error if they are too few."""
    rows = [row for row, text in enumerate(texts) if text.strip()]
    if len(rows) < FEWEST_ROWS:
        raise InputError(f"too few rows to learn from ({len(rows)}); give at least {FEWEST_ROWS}, or use classify")
    return rows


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
