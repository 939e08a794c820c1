"""Read the public data sets in their published forms, where the corpus reader does not know them."""

import logging
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from xlsenti.corpus import Documents, ReadOptions, open_corpus, parse_number, read_corpus, read_documents
from xlsenti.corpus.source import Source
from xlsenti.corpus.vocabulary import repair_mojibake
from xlsenti.errors import InputError
from xlsenti.lexicon import Entry, Lexicon
from xlsenti.models import POLAR
from xlsenti.text import get_language

log = logging.getLogger(__name__)

# The last of an aspect, a category and a label. The lists are not Python's, as quotes inside them are not escaped.
_ASPECT_LABEL = re.compile(r"""['"], *['"](pos|neg|neu|conflict)(?:itive|ative|tral)?['"]\s*[,\])]""", re.IGNORECASE)
_BAG_LABEL = "#label#"
_SO_CAL_PARTS = {"adj": "adjective", "adv": "adverb", "noun": "noun", "verb": "verb"}
SO_CAL_STRONGEST = 5
"""SO-CAL's valences run from minus this to this."""
_BREAK = "."


class _Line(NamedTuple):
    id: str
    text: str
    label: str | None


def read_labelled(path: Path, language: str) -> tuple[Documents, list[Path]]:
    """Read any corpus, or from its first file Demirtas's products, a Blitzer domain or a language of M-ABSA."""
    if path.name == "positive":
        files = [path.with_name(label) for label in POLAR]
        return _documents(line for file in files for line in _lines(file, language, file.name)), files
    if path.name == "positive.review" and _BAG_LABEL.encode() in Source(path).head:
        log.warning("%s has only counts of words and pairs; the unprocessed form has sentences, titles and stars", path)
        files = [path.with_stem(label) for label in POLAR]
        return _documents(line for file in files for line in _bags(file)), files
    if path.name == "train.txt" and b"####" in Source(path).head:
        files = sorted(path.absolute().parents[2].glob(f"*/{path.parent.name}/*.txt"))
        return _documents(_by_aspects(line) for file in files for line in _lines(file, language, None)), files
    if path.absolute().parent.parent.name.startswith("sorted_data"):
        found = read_corpus(path, ReadOptions(encoding="latin-1", language=language), labels="required")
        return found, [path]  # they mix Latin-1 with UTF-8, which reading repairs
    options = ReadOptions(language=language)
    with open_corpus(path, options, labels=True) as corpus:
        column = corpus.table.find("id")
        ids = [] if column is None else [cell for batch in corpus.table.batches() for cell in batch.texts(column)]
        return replace(read_documents(corpus, options, "required"), ids=ids), [path]


def so_cal_files(path: Path) -> dict[Path, str]:
    """Find SO-CAL's files and their parts of speech, given its file of adjectives."""
    return {path.with_name(path.name.replace("adj", short, 1)): part for short, part in _SO_CAL_PARTS.items()}


def read_so_cal(path: Path) -> Lexicon:
    """Read SO-CAL's words and plain phrases. Patterns, such as `(fall)_#PER?#_apart`, are left out."""
    entries = [
        Entry(cells[0].replace("_", " "), score / SO_CAL_STRONGEST, part, "SO-CAL")
        for file, part in so_cal_files(path).items()
        for cells in map(str.split, Source(file, language="en").lines())
        if len(cells) == 2 and re.fullmatch(r"[\w'-]+", cells[0]) and (score := parse_number(cells[1]))
    ]
    if not entries:
        raise InputError("no line is a word and its score; give SO-CAL's adj_dictionary1.11.txt", path)
    return Lexicon(entries, get_language("en"))


def _lines(file: Path, language: str, label: str | None) -> Iterator[_Line]:
    for number, text in enumerate(Source(file, language=language).lines()):
        yield _Line(f"{file.absolute().parent.parent.name}-{file.stem}-{number}", text.strip(), label)


def _bags(file: Path) -> Iterator[_Line]:
    for number, line in enumerate(Source(file, "latin-1").lines(), 1):
        cells = (cell.rpartition(":") for cell in repair_mojibake(line).replace("<num>", "0").split(" "))
        bag = {feature: count.strip() for feature, _, count in cells if feature}
        label = bag.pop(_BAG_LABEL, None)
        if line.strip() and (label not in POLAR or not all(re.fullmatch(r"[0-9]{1,3}", n) for n in bag.values())):
            problem = f"the line is not counts such as good:2 and then {_BAG_LABEL}:{file.stem}; unpack the file again"
            raise InputError(problem, file, number)
        yield _Line(f"{file.stem}-{number}", text_from_counts({feature: int(n) for feature, n in bag.items()}), label)


def _by_aspects(line: _Line) -> _Line:
    """Label an M-ABSA sentence if all its aspects have the same polarity."""
    text, _, aspects = line.text.partition("####")
    found = {label.lower() for label in _ASPECT_LABEL.findall(aspects)}
    return _Line(line.id, text, next((label for label in POLAR if found == {label[:3]}), None))


def _documents(lines: Iterable[_Line]) -> Documents:
    rows = list(lines)
    return Documents([row.text for row in rows], [row.label for row in rows], ids=[row.id for row in rows])


def text_from_counts(bag: Mapping[str, int]) -> str:
    """Make a text with the given counts of words and pairs (`a_b`), which are all that Blitzer's processed form has.

    The pairs are the edges of a graph, and the text is an Euler tour of it. Where the bag does not say what comes
    before or after a word, as it leaves out pairs of stop words, a full stop does.
    """
    words: Counter[str] = Counter()
    before: Counter[str] = Counter()
    after: defaultdict[str, list[str]] = defaultdict(list)
    for feature, count in bag.items():
        first, _, second = feature.partition("_")
        if first and second:
            after[first] += [second] * count
            before[second] += count
        else:
            words[feature] = count
    for word in dict.fromkeys([*words, *after, *before]):
        count = max(words[word], before[word], len(after[word]))
        after[word] += [_BREAK] * (count - len(after[word]))
        after[_BREAK] += [word] * (count - before[word])
    tours = (_tour(start, after) for start in [_BREAK, *after] if after[start])
    return f" {_BREAK} ".join(" ".join(tour).strip(f" {_BREAK}") for tour in tours)


def _tour(start: str, after: Mapping[str, list[str]]) -> list[str]:
    """Hierholzer's algorithm. It uses up the edges that it takes."""
    path, tour = [start], []
    while path:
        if after[path[-1]]:
            path.append(after[path[-1]].pop())
        else:
            tour.append(path.pop())
    return tour[::-1]
