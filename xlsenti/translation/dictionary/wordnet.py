"""Wordnets: WordNet 3.0's synsets with their SentiWordNet scores, and other languages' links to those synsets."""

import logging
import re
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path
from typing import NamedTuple

from xlsenti.corpus import Table, open_table
from xlsenti.errors import InputError
from xlsenti.shipped import DATA
from xlsenti.translation.dictionary.pairs import Pair

log = logging.getLogger(__name__)

NLTK_DATA = "nltk"
"""In place of a file's name, this asks for the copy in the user's nltk_data."""
_LINK = re.compile(r"(\d{8})-([nvars])", re.IGNORECASE)
_SAME_LANGUAGE = 10
"""The largest distance, as langcodes measures it, between two tags of one language."""
PARTS_OF_SPEECH = {"a": "adjective", "s": "adjective", "n": "noun", "v": "verb", "r": "adverb"}
COLUMNS = ("POS", "ID", "PosScore", "NegScore", "SynsetTerms")
_UNEXPECTED = f"expected {', '.join(COLUMNS)}; give SentiWordNet 3.0 as published"


class Synset(NamedTuple):
    """A set of English synonyms with its SentiWordNet scores."""

    id: str
    """The offset and the part of speech's letter: `00001740-a`."""
    positivity: float
    negativity: float
    senses: tuple[tuple[str, int], ...]
    """Each English word, and which of its senses in this part of speech this is, from 1."""

    @property
    def pos(self) -> str:
        return PARTS_OF_SPEECH[self.id[-1]]

    @property
    def score(self) -> float:
        return self.positivity - self.negativity


@cache
def shipped_synsets() -> dict[str, Synset]:
    """Every synset of WordNet 3.0, by id."""
    return read_synsets(DATA / "sentiwordnet.tsv", "utf-8")


def read_synsets(path: str | Path, encoding: str | None = None) -> dict[str, Synset]:
    """The synsets of a table with SentiWordNet 3.0's columns, by id."""
    if path == NLTK_DATA:
        with from_nltk_data() as copy:
            return read_synsets(copy, "utf-8")
    synsets = {}
    with open_table(path, encoding=encoding, language="en", names=COLUMNS, lines=False) as table:
        if len(table.header) < len(COLUMNS):
            raise InputError(_UNEXPECTED, path, len(table.preamble) + 1)
        named = list(map(table.find, COLUMNS))
        for number, cells in table.entries(*(range(len(COLUMNS)) if None in named else named)):
            if not "".join(cells).lstrip().startswith("#"):
                try:
                    synset = _parse(*cells)
                except ValueError as error:
                    raise InputError(_UNEXPECTED, path, number) from error
                synsets[synset.id] = synset
    if not synsets:
        raise InputError("there are no synsets in it; give SentiWordNet 3.0 as published", path)
    return synsets


def is_wordnet(table: Table) -> bool:
    """Whether a table links words to synsets, as those of the Open Multilingual Wordnet do."""
    first = next(table.batches(2), None)
    return first is not None and bool(_LINK.fullmatch(first.texts(0)[-1].strip()))


def read_links(table: Table, code: str) -> Iterator[Pair]:
    """Each English word of a linked synset, with the word that the wordnet of the language `code` links to it."""
    synsets, unknown, tags = shipped_synsets(), [], set()
    header = [cells[1] for line in table.preamble[:1] if len(cells := line.split("\t")) > 2]
    for number, (link, kind, word) in table.entries(0, 1, 2):
        if link.startswith("#"):
            continue
        if not (match := _LINK.fullmatch(link.strip())) or not word.strip():
            raise InputError("expected a synset such as 00001740-a, 'lemma' and a word", table.path, number)
        tag, _, kind = kind.strip().lower().rpartition(":")
        if kind != "lemma":
            continue
        if tag not in tags:
            tags.add(tag)
            check_stated_language(tag or "".join(header), code, table.path)
        if synset := synsets.get(_synset_id(match[1], match[2].lower())):
            yield from (Pair(english, word, synset.pos, synset.id) for english, _ in synset.senses)
        else:
            unknown.append(link)
    if unknown:
        log.info("%s: %d links, such as %s, are to no synset of WordNet 3.0", table.path, len(unknown), unknown[0])


def check_stated_language(tag: str, code: str, path: str | Path) -> None:
    """Refuse a dictionary that states the language `tag` where the language `code` is wanted."""
    if _is_same_language(tag, code) is False:
        raise InputError(f"it says that its language is '{tag}', not '{code}'; give one for '{code}'", path)


def _is_same_language(tag: str, code: str) -> bool | None:
    """A variety counts as its macrolanguage. The answer is None where `tag` is no language code."""
    import langcodes

    if not (langcodes.tag_is_valid(tag) and langcodes.tag_is_valid(code)):
        return None
    broader = langcodes.data_dicts.MACROLANGUAGES.get(tag, tag)
    return min(langcodes.tag_distance(code, each) for each in (tag, broader)) <= _SAME_LANGUAGE


@contextmanager
def from_nltk_data(code: str | None = None) -> Iterator[Path]:
    """A copy of the wordnets of the language `code` in the user's nltk_data, or without a code of SentiWordNet."""
    from nltk.corpus.reader import CorpusReader
    from nltk.data import find

    packages, pattern = (("omw-1.4", "extended_omw"), r".*\.tab") if code else (("sentiwordnet",), r"SentiWordNet.*txt")
    texts: list[str] = []
    for package in packages:
        for resource in (f"corpora/{package}", f"corpora/{package}.zip/{package}/"):
            with suppress(LookupError):
                reader = CorpusReader(find(resource), pattern)
                names = [n for n in reader.fileids() if not code or _is_same_language(n[:-4].split("-")[-1], code)]
                texts += map(reader.raw, names)
                break
    if not texts:
        wanted = f"wordnet for '{code}'" if code else "SentiWordNet"
        raise InputError(f"nltk_data has no {wanted}; install its {' or '.join(packages)} package, or give a file")
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "nltk_data")
        path.write_text("\n".join(texts), encoding="utf-8")
        yield path


def _synset_id(offset: str, letter: str) -> str:
    """Satellite adjectives (`s`) are adjectives, as they are in SentiWordNet."""
    if letter not in PARTS_OF_SPEECH or not offset.isdigit():
        raise ValueError(f"{offset}-{letter} is not a synset id")
    return f"{offset:0>8}-{'a' if letter == 's' else letter}"


def _parse(letter: str, offset: str, positivity: str, negativity: str, terms: str) -> Synset:
    senses = [term.rpartition("#") for term in terms.split()]
    ranked = tuple([(word.replace("_", " "), int(rank)) for word, _, rank in senses])
    name = _synset_id(offset.strip().removesuffix(".0"), letter.strip().lower())
    synset = Synset(name, float(positivity.replace(",", ".")), float(negativity.replace(",", ".")), ranked)
    if not (0 <= synset.positivity <= 1 and 0 <= synset.negativity <= 1 and all(0 < rank < 1000 for _, rank in ranked)):
        raise ValueError(synset)
    return synset
