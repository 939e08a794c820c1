"""Corpus files as examples for propagation."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import islice

from xlsenti.corpus import Batch, Corpus, Documents, ReadOptions, open_corpus, read_documents, titled
from xlsenti.corpus.source import PathLike
from xlsenti.graph.task import Example
from xlsenti.models.classes import Scale, labels_on
from xlsenti.translation import Translator
from xlsenti.translation.columns import in_language
from xlsenti.verdicts import Verdict


@dataclass(frozen=True)
class SourceFile:
    """Another domain's labelled rows."""

    examples: list[Example]
    foreign: list[str]
    """Each row's title and then its body, if they are still to be translated."""

    def translated(self, translator: Translator | None) -> list[Example]:
        if not translator or not self.foreign:
            return self.examples
        parts = translator.translate(self.foreign)
        rows = zip(self.examples, parts[::2], parts[1::2], strict=True)
        return [Example(titled(title, body), example.label, title) for example, title, body in rows]


def read_source(path: PathLike, options: ReadOptions, scale: Scale, lang: str, own_lang: str | None) -> SourceFile:
    """Read a source for a target in `lang`. One in `own_lang` needs translating, unless it has a translation."""
    options = in_language(options, lang, assumed=own_lang is None, option="--source-lang")
    with open_corpus(path, replace(options, language=own_lang or lang), labels=True) as corpus:
        documents = read_documents(corpus, options, "required")
        is_foreign = own_lang not in (None, lang) and corpus.text_column != corpus.table.find("translation")
    rows = [pair for pair in zip(_examples(documents, scale, path), documents.bodies, strict=True) if pair[0].label]
    return SourceFile(
        [row for row, _ in rows], [part for row, body in rows if is_foreign for part in (row.title, body)]
    )


def read_target(corpus: Corpus, options: ReadOptions, scale: Scale, *, has_source: bool) -> list[Example]:
    """An example for each row. With a source the target needs no labels."""
    if not has_source:
        corpus.required_label_column()
    return _examples(read_documents(corpus, options), scale, corpus.table.path)


def in_batches(corpus: Corpus, verdicts: list[Verdict]) -> Iterator[tuple[Batch, list[Verdict]]]:
    """The corpus's rows again, beside their verdicts."""
    remaining = iter(verdicts)
    return ((batch, list(islice(remaining, len(batch.rows)))) for batch in corpus.table.batches())


def _examples(documents: Documents, scale: Scale, path: PathLike) -> list[Example]:
    return list(map(Example, documents.texts, labels_on(scale, documents, path), documents.titles))
