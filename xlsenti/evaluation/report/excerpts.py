"""Short parts of texts, with some of their words marked."""

import re
from collections.abc import Iterable
from typing import NamedTuple

_CONTROL = re.compile(r"[\x00-\x09\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")


class Mark(NamedTuple):
    """Characters of a text to highlight, with a note to show on pointing at them."""

    start: int
    end: int
    kind: str
    """`positive`, `negative` or `topic`."""
    note: str = ""


class Piece(NamedTuple):
    """A run of an excerpt, which is plain unless it has a mark's `kind`."""

    text: str
    kind: str = ""
    note: str = ""


def excerpt(text: str, marks: Iterable[Mark], start: int, end: int) -> list[Piece]:
    """`text[start:end]` cut at the marks, with an ellipsis where words are left out. The earlier of two marks wins."""
    pieces, done = [Piece("… ")] * bool(text[:start].strip()), start
    for mark in sorted(marks, key=lambda mark: (mark.start, -mark.end)):
        first, last = max(mark.start, done), min(mark.end, end)
        if first < last:
            pieces += [Piece(text[done:first]), Piece(text[first:last], mark.kind, mark.note)]
            done = last
    pieces += [Piece(text[done:end]), *[Piece(" …")] * bool(text[end:].strip())]
    return [piece._replace(text=_CONTROL.sub(" ", piece.text)) for piece in pieces if piece.text]


def window(text: str, start: int, end: int, length: int) -> tuple[int, int]:
    """At most `length` characters around `text[start:end]`, of whole words where there are spaces."""
    first = max(min(start - max(length - (end - start), 0) // 2, len(text) - length), 0)
    last = min(first + length, len(text))
    if first and (space := text.find(" ", first - 1, start)) >= 0:
        first = space + 1
    if last < len(text) and (space := text.rfind(" ", end, last + 1)) >= 0:
        last = space
    return first, last
