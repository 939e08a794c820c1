"""Plain text: a text a line, a .pos and .neg pair, a folder for each class, and Blitzer's .review files."""

import re
from collections.abc import Iterator, Sequence
from itertools import chain
from pathlib import Path

from xlsenti.corpus import limits
from xlsenti.corpus.cells import Record
from xlsenti.corpus.source import Source
from xlsenti.corpus.table import Table, batches_of
from xlsenti.corpus.vocabulary import LABEL_WORDS
from xlsenti.errors import InputError

_OPENING_TAG = re.compile(r"<(\w+)>")


def read_lines(source: Source) -> Table:
    """Read a text a line. A blank line is an empty text, except at the end, so that results line up with the file."""

    def records() -> Iterator[Record]:
        last = 0
        for number, text in _texts(source):
            yield from ((blank, [""]) for blank in range(last + 1, number))
            yield number, [text]
            last = number

    return Table(source.path, ("text",), lambda: batches_of(records()), has_header=False)


def read_pair(sources: Sequence[Source]) -> Table:
    """Read a text a line, with each file's extension as the label of its lines."""

    def records() -> Iterator[Record]:
        for source in sources:
            label = LABEL_WORDS[source.suffix.lstrip(".")]
            yield from ((number, [text, label]) for number, text in _texts(source))

    return Table(sources[0].path, ("text", "label"), lambda: batches_of(records()))


def _texts(source: Source) -> Iterator[tuple[int, str]]:
    return ((number, line.rstrip("\r\n")) for number, line in enumerate(source.lines(), 1) if line.strip())


def read_class_folders(folder: Path, files: Sequence[Path], encoding: str | None, language: str) -> Table:
    """Read each file as one text, with the name of its folder as the label, as scikit-learn's `load_files` does."""

    def records() -> Iterator[Record]:
        for number, file in enumerate(files, 1):
            with Source(file, encoding, language, quiet=number > 1).text() as stream:
                text = stream.read(limits.ROW_CHARACTERS + 1).replace("\r\n", "\n").rstrip("\n")
            yield number, [text, file.parent.name, f"{file.parent.name}/{file.name}"]

    return Table(folder, ("text", "label", "file"), lambda: batches_of(records()))


def read_reviews(sources: Sequence[Source]) -> Table:
    """Read the files of Blitzer, Dredze and Pereira (2007), with a row for each review and a column for each tag.

    They only look like XML: each tag has its own line, and nothing is escaped.
    """
    header: dict[str, str] = {}
    for _, review in chain.from_iterable(map(_reviews, sources)):
        header.update(dict.fromkeys(review, ""))
        if len(header) > limits.COLUMNS:
            break

    def records() -> Iterator[Record]:
        for source in sources:
            yield from ((number, [review.get(tag, "") for tag in header]) for number, review in _reviews(source))

    return Table(sources[0].path, tuple(header), lambda: batches_of(records()))


def _reviews(source: Source) -> Iterator[tuple[int, dict[str, str]]]:
    """Each review's first line number and fields. A tag that comes twice, as in the original files, is one field."""
    review: dict[str, list[str]] | None = None
    tag, start, length = None, 0, 0
    for number, line in enumerate(source.lines(), 1):
        mark = line.strip()
        length = 0 if review is None else length + len(line)
        if length > limits.ROW_CHARACTERS:
            raise InputError(limits.LONG_ROW, source.path, start)
        if review is not None and tag is not None:
            if mark == f"</{tag}>":
                tag = None
            elif mark == "</review>":
                raise InputError(f"<{tag}> is not closed; add a line </{tag}>", source.path, number)
            else:
                review[tag].append(line.rstrip("\r\n"))
        elif review is None and mark == "<review>":
            review, start = {}, number
        elif review is not None and mark == "</review>":
            yield start, {name: "\n".join(lines).strip() for name, lines in review.items()}
            review = None
        elif review is not None and mark != "<review>" and (opening := _OPENING_TAG.fullmatch(mark)):
            tag = opening[1]
            review.setdefault(tag, [])
        elif mark:
            problem = f"{mark[:40]!r} is out of place; put each tag on its own line, between <review> and </review>"
            raise InputError(problem, source.path, number)
    if review is not None:
        raise InputError("the file ends inside this review; complete it or remove it", source.path, start)
