"""Plain text: a text a line, alone or as a .pos and .neg pair."""

from collections.abc import Iterator, Sequence

from xlsenti.corpus.cells import Record
from xlsenti.corpus.source import Source
from xlsenti.corpus.table import Table
from xlsenti.corpus.vocabulary import LABEL_WORDS


def read(source: Source) -> Table:
    """A blank line is an empty text, so that results line up with the file. Blank lines at the end are not."""

    def records() -> Iterator[Record]:
        last = 0
        for number, text in _texts(source):
            yield from ((blank, [""]) for blank in range(last + 1, number))
            yield number, [text]
            last = number

    return Table(source.path, ("text",), records, has_header=False)


def read_pair(sources: Sequence[Source]) -> Table:
    """Each file's extension is the label of its lines."""

    def records() -> Iterator[Record]:
        for source in sources:
            label = LABEL_WORDS[source.suffix.lstrip(".")]
            yield from ((number, [text, label]) for number, text in _texts(source))

    return Table(sources[0].path, ("text", "label"), records)


def _texts(source: Source) -> Iterator[tuple[int, str]]:
    return ((number, line.rstrip("\r\n")) for number, line in enumerate(source.lines(), 1) if line.strip())
