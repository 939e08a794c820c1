"""How a model reads a text: in windows of tokens that together cover all of it."""

import json
import math
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple, Self

_STOPS = tuple(".!?…。！？।؟")


class Reading(NamedTuple):
    """What a converted encoder records of itself. `window` counts the special tokens too."""

    dimensions: int
    window: int
    pooling: str
    lower: bool

    def save(self, folder: Path) -> None:
        (folder / "reading.json").write_text(json.dumps(self._asdict()), encoding="utf-8")

    @classmethod
    def load(cls, folder: Path) -> Self:
        return cls(**json.loads((folder / "reading.json").read_bytes()))


def windows(pieces: Sequence[str], size: int) -> Iterator[slice]:
    """Runs of at most `size` tokens and of like length, cut after a sentence if possible, or else between words."""
    start = 0
    while (left := len(pieces) - start) > size:
        even = start + left // math.ceil(left / size)
        ends = range(start + size // 3 + 1, start + size + 1)
        *_, end = min((_harm(pieces[end - 1], pieces[end]), abs(end - even), end) for end in ends)
        yield slice(start, end)
        start = end
    if left:
        yield slice(start, len(pieces))


def _harm(before: str, after: str) -> int:
    """SentencePiece marks the start of a word, and WordPiece its other parts."""
    if before.endswith(_STOPS) and not after.endswith(_STOPS):
        return 0
    return 1 if after.startswith("▁") else 3 if after.startswith("##") else 2
