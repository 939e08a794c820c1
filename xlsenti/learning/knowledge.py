"""What is known of a language before any learning."""

import logging
from pathlib import Path
from typing import TypeAlias

from xlsenti.errors import InputError
from xlsenti.lexicon.files import is_shipped
from xlsenti.rules.classifier import LexiconLike, Rules, load_rules
from xlsenti.text import Language, get_language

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
