"""What the learners start from: a language's rules, and labelled texts in that language or another."""

import logging
from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import replace
from itertools import islice
from pathlib import Path
from typing import TypeAlias

from xlsenti.corpus import Corpus, Documents, PathLike, ReadOptions, open_corpus, read_documents
from xlsenti.errors import InputError
from xlsenti.lexicon import Lexicon, ScoreRange, is_shipped
from xlsenti.models.classes import Scale, classes_of, labels_on
from xlsenti.rules.classifier import LexiconLike, Rules, load_rules
from xlsenti.text import get_language
from xlsenti.text.detection import other_language
from xlsenti.translation import Estimate, Translator
from xlsenti.translation.corpus import in_language

log = logging.getLogger(__name__)

MakeTranslator: TypeAlias = Callable[[str, str], Translator]
"""Makes a translator from the codes of the languages to translate from and to."""

MIN_UNLABELLED_ROWS = 10
_MIN_ROWS_PER_CLASS = 2


def initial_rules(
    lang: str | None = None,
    lexicon: LexiconLike | None = None,
    add_words: LexiconLike | None = None,
    language_file: str | Path | None = None,
    use_lexicon: bool = True,
    lexicon_scale: ScoreRange | None = None,
) -> Rules:
    """Load rules as `load_rules` does, but with an empty lexicon if the language has none or `use_lexicon` is off."""
    if lexicon is None and add_words is None:
        language = get_language(lang, language_file)
        if use_lexicon and not is_shipped(language):
            log.info("there is no lexicon for '%s', so only what is learned will count", language.code)
        if not use_lexicon or not is_shipped(language):
            return Rules(Lexicon((), language))
    elif not use_lexicon:
        raise InputError("this method uses no lexicon; leave out `lexicon=` and `add_words=`")
    return load_rules(lang, lexicon, add_words, language_file=language_file, lexicon_scale=lexicon_scale)


def has_lexicon(rules: Rules) -> bool:
    """Tell whether the rules know any word."""
    return len(rules.index.names) > 0


def learnable(documents: Documents, *, keep_rare: bool = False) -> Documents:
    """Select the labelled texts. Two classes must have enough rows, and any other is left out unless `keep_rare`."""
    usable = documents.take(documents.rows_of(classes_of(documents.labels)))
    counts = Counter(map(str, usable.labels))
    enough = [name for name, count in counts.items() if count >= _MIN_ROWS_PER_CLASS]
    if len(counts) == 1:
        raise InputError(f"every labelled row is {usable.labels[0]}, and learning needs two classes; add another")
    if len(enough) < 2:
        found = ", ".join(f"{counts[name]} {name}" for name in classes_of(counts)) or "none"
        raise InputError(f"too few labelled rows ({found}); give two classes at least {_MIN_ROWS_PER_CLASS} each")
    if not keep_rare and (rare := classes_of(counts.keys() - enough)):
        log.warning("leaving out the class %s, which has too few rows", " and ".join(rare))
        return usable.take(usable.rows_of(enough))
    return usable


def with_text(documents: Documents) -> Documents:
    """Select the rows that are not blank. Too few to learn from are an error."""
    rows = [row for row, text in enumerate(documents.texts) if text.strip()]
    if len(rows) < MIN_UNLABELLED_ROWS:
        remedy = f"give at least {MIN_UNLABELLED_ROWS}, or use classify"
        raise InputError(f"too few rows to learn from ({len(rows)}); {remedy}")
    return documents.take(rows)


def read_files(
    paths: Iterable[PathLike], options: ReadOptions, scale: Scale | None, other_lang: str | None = None
) -> Documents:
    """Read some corpus files as one.

    Parameters
    ----------
    paths : iterable of paths
        The files. One that is named twice is read once.
    options : ReadOptions
        Their columns, encoding and language.
    scale : {"polarity", "stars"} or None
        The kind of label that each file must have. With None no label is read.
    other_lang : str, optional
        A column `translation` is read too, if it is in this language.
    """
    if scale is None:
        options = replace(options, label_column=None, label_map=None)
    joined = Documents([])
    for path in dict.fromkeys(paths):
        with open_corpus(path, options, labels=scale is not None) as corpus:
            documents = read_documents(corpus, options, "required" if scale else "ignore")
            translations = _stored_translations(corpus, other_lang) if other_lang else []
        joined += replace(documents, labels=labels_on(scale or "polarity", documents, path), translations=translations)
    return joined


def read_source(
    paths: Iterable[PathLike], options: ReadOptions, scale: Scale, lang: str, target_lang: str, keyword: str | None
) -> Documents:
    """Read the labelled rows of files in `lang`, with any translations into `target_lang` that they hold.

    If `keyword` is given, a file that looks like another language is refused with the advice to set that keyword.
    """
    options = in_language(options, lang, assumed=keyword is not None, remedy=f"say which it is with `{keyword}=`")
    documents = read_files(paths, options, scale, target_lang if target_lang != lang else None)
    return documents.take(documents.rows_of(classes_of(documents.labels)))


def _stored_translations(corpus: Corpus, lang: str) -> list[str]:
    column, title = corpus.table.find("translation"), corpus.table.find("title_translation")
    if column is None or column == corpus.text_column:
        return []
    translated = replace(corpus, text_column=column, title_column=title)
    texts = [text for batch in corpus.table.batches() for text in translated.texts(batch)]
    if other_language(texts, lang) is not None:
        return []
    log.info("%s: the column 'translation' is taken as the text in '%s'", corpus.table.path, lang)
    return texts


def translated(documents: Documents, lang: str, to: str, make_translator: MakeTranslator = Translator) -> Documents:
    """Translate documents from `lang` into `to`. The result holds the original texts as its `translations`.

    Translations that the documents already have are used, and no translator is made if none is missing.
    """
    if lang == to:
        return documents
    wanted = _untranslated(documents)
    parts = iter(make_translator(lang, to).translate(wanted) if wanted else ())
    pairs = zip(documents.texts, documents.translations, strict=True)
    texts = [known or "\n".join(filter(None, islice(parts, len(_title_and_rest(text))))) for text, known in pairs]
    titles = [text.partition("\n")[0] if title else "" for text, title in zip(texts, documents.titles, strict=True)]
    return Documents(texts, documents.labels, titles, translations=documents.texts)


def translation_estimate(documents: Documents, lang: str, to: str, make_translator: MakeTranslator) -> Estimate:
    """Count what `translated` would send to the engine."""
    wanted = _untranslated(documents) if lang != to else []
    return make_translator(lang, to).estimate(wanted) if wanted else Estimate()


def _untranslated(documents: Documents) -> list[str]:
    pairs = zip(documents.texts, documents.translations, strict=True)
    return [part for text, known in pairs if not known for part in _title_and_rest(text)]


def _title_and_rest(text: str) -> list[str]:
    """Split off the first line, so that an engine cannot run a title into its text."""
    return [part for part in text.split("\n", 1) if part.strip()]
