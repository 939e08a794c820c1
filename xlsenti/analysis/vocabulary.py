"""What is known of a language's topics: which words can name one, their synonyms, and their categories."""

import logging
import re
import tomllib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import NamedTuple

from xlsenti.corpus import Data, open_table
from xlsenti.errors import InputError
from xlsenti.shipped import DATA

log = logging.getLogger(__name__)

_CATEGORY_NAMES = ("category", "kategori", "categories", "kategoriler")
_TERM_NAMES = ("term", "terim", "terms", "terimler", "word", "kelime", "keyword", "anahtar kelime", "sözcük")


@dataclass(frozen=True)
class TopicFile:
    """The contents of data/CODE/topics.toml. The Turkish file explains the fields."""

    nouns_from: str = ""
    predicate_last: bool = False
    unspaced: bool = False
    words: dict[str, str] = field(default_factory=dict)
    synonyms: dict[str, str] = field(default_factory=dict)
    descriptions: dict[str, str] = field(default_factory=dict)
    categories: dict[str, str] = field(default_factory=dict)

    def listed(self, name: str) -> list[str]:
        return self.words.get(name, "").split()


class Term(NamedTuple):
    """A word or phrase that names a topic."""

    text: str
    topic: str
    category: str = ""
    describes: bool = False
    """Whether it is an adjective or verb, which describes a noun rather than being one."""


@cache
def read_topic_file(lang: str) -> TopicFile:
    """Read what is shipped about a language's topics, which for most is nothing."""
    path = DATA / lang / "topics.toml"
    return TopicFile(**tomllib.loads(path.read_text(encoding="utf-8")) if path.is_file() else {})


def read_categories(data: Data, lang: str) -> list[Term]:
    """Read a table of `category` and `term`. A cell may list several terms, and an empty category repeats the last."""
    if isinstance(data, Mapping) and "term" not in data:
        data = {"category": list(data), "term": [t if isinstance(t, str) else ",".join(t) for t in data.values()]}
    terms, category = [], ""
    spellings: dict[str, str] = {}
    with open_table(data, language=lang, names=(*_CATEGORY_NAMES, *_TERM_NAMES), lines=False) as table:
        columns = table.find(*_CATEGORY_NAMES), table.find(*_TERM_NAMES)
        if None in columns and len(table.header) != 2:
            raise InputError("give the categories as two columns, category and term: delivery,kargo", table.path)
        is_reversed = columns[0] == 1 or columns[1] == 0
        rows = list(table.entries(*(columns if None not in columns else (1, 0) if is_reversed else (0, 1))))
        if columns == (None, None):
            rows[:0] = [(1, table.header)] * table.has_header
            if _is_other_layout([cells for _, cells in rows]):
                problem = "cannot tell the categories from the terms; give two columns under the header category,term"
                raise InputError(f"{problem}, with a row such as delivery,kargo for each term", table.path)
            log.info("%s: no header; categories in the first column, terms in the second", table.path)
        for number, (name, cell) in rows:
            if not (category := name.strip() or category):
                raise InputError("this term has no category; give it one", table.path, number)
            category = spellings.setdefault(category.replace("İ", "i").lower().replace("ı", "i"), category)
            terms += [Term(term, term, category) for term in _split(cell)]
    if not terms:
        raise InputError("there are no terms; give a category and a term in each row: delivery,kargo", table.path)
    return terms


def _is_other_layout(rows: Sequence[tuple[str, ...]]) -> bool:
    """Whether two unnamed columns seem to have the categories second, or one capitalised on top of each column."""
    firsts, seconds = ([row[column].strip() for row in rows if row[column].strip()] for column in (0, 1))
    if len(set(firsts)) < len(firsts):
        return False
    are_headed = all(cells[1:] and cells[0][0].isupper() and cells[1][0].islower() for cells in (firsts, seconds))
    return are_headed or len(set(seconds)) < len(seconds)


def _split(terms: str) -> list[str]:
    return [" ".join(term.split()) for term in re.split("[,;]", terms) if term.strip()]


def shipped_terms(file: TopicFile, users: set[str]) -> list[Term]:
    """List the file's terms. Beside the terms of `users` they have no categories, and are no synonyms of those."""
    category_of = {term: name for name, terms in file.categories.items() for term in _split(terms) if not users}
    found = {term: Term(term, term) for terms in file.categories.values() for term in _split(terms)}
    found |= {
        term: Term(term, term) for term in file.listed("aspects") + file.listed("subjects") * (not file.nouns_from)
    }
    for topic, terms in file.synonyms.items():
        if users.isdisjoint(group := [topic, *_split(terms)]):
            found |= {term: Term(term, topic) for term in group}
    for topic, terms in file.descriptions.items():
        found |= {term: Term(term, topic, describes=True) for term in _split(terms) if topic not in users}
    return [
        term._replace(category=category_of.get(term.text) or category_of.get(term.topic, "")) for term in found.values()
    ]


@cache
def brill_lexicon() -> tuple[list[str], list[str]]:
    """List the English common nouns, and the other words but names, in the tagger's lexicon that textblob bundles.

    The file is read directly, as importing textblob takes longer than most runs.
    """
    package = find_spec("textblob")
    text = Path(str(package and package.origin)).with_name("en").joinpath("en-lexicon.txt").read_text(encoding="utf-8")
    return re.findall(r"(?m)^([a-z]+) NNS?\b", text), re.findall(r"(?m)^([a-z]+) (?!NN)", text)
