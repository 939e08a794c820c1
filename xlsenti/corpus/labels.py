"""Decoding the cells of a label column as positive, negative and neutral, or as stars."""

import logging
import re
from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from difflib import get_close_matches

from xlsenti.corpus.cells import Cell, cell_text, parse_number
from xlsenti.corpus.source import PathLike
from xlsenti.corpus.vocabulary import ERROR_CELLS, LABEL_WORDS, MISSING_WORDS, STAR_WORDS, fold
from xlsenti.errors import InputError

log = logging.getLogger(__name__)

_RATING = re.compile(r"([0-9][0-9.,]*+) ?(?:/ ?5|out of 5(?: stars)?|(\w+))")
_MISSPELT = 0.85
"""The likeness at which a word is a label's misspelling. `not positive` is just below it."""


def parse_label_map(text: str) -> dict[str, str]:
    """Read `0=negative,1=positive`. A value may hold a comma, as in `4,5=positive`."""
    entry = r"([^=]+)=([^=,;]+)(?:[,;]|$)"
    if not re.fullmatch(f"(?:{entry})+", text.strip()):
        raise InputError(f"cannot read {text!r}; write it like `label_map=` 0=negative,1=positive,2=neutral")
    label_map: dict[str, str] = {}
    for value, word in re.findall(entry, text.strip()):
        if label_map.setdefault(value.strip(), _label(word)) != _label(word):
            raise InputError(f"`label_map=` gives {value.strip()!r} two meanings; keep one")
    return label_map


def decode_labels(
    cells: Sequence[Cell], numbers: Sequence[int], path: PathLike | None, label_map: Mapping[str, str] | None = None
) -> list[str | None]:
    """Give each cell's label, or None where it is empty. The coding is decided from the whole column.

    `numbers` and `path` place a cell in an error message.
    """
    texts = [cell_text(cell) for cell in cells]
    values = {text: label_value(text) for text in dict.fromkeys(texts)}
    meanings: dict[float | str | None, str | None] = {None: None}
    meanings.update(LABEL_WORDS.items())
    codes = {value for value in values.values() if isinstance(value, float)}
    if label_map:
        meanings.update({label_value(value): _label(word) for value, word in label_map.items()})
    elif codes and LABEL_WORDS.keys().isdisjoint(values.values()):
        coding, note = number_coding(codes)
        meanings.update(coding.items())
        if note:
            log.info("%s: %s", path, note)
    unknown = [text for text, value in values.items() if value not in meanings]
    if not unknown:
        return [meanings[values[text]] for text in texts]
    if words := [text for text in unknown if isinstance(values[text], str)]:
        text = " ".join(words[0][:80].split())[:40]
        near = get_close_matches(fold(text), LABEL_WORDS, 1, _MISSPELT)
        hint = f"'{text}={LABEL_WORDS[near[0]]}'" if near else f"'{text}=CLASS', with positive, negative or neutral"
        problem = f"{text!r} is not a known label; correct it, or give its meaning like `label_map=` {hint}"
        raise InputError(problem, path, numbers[texts.index(words[0])])
    counts = Counter(texts)
    odd = [text for text in unknown if values[text] not in (0, 1)] or unknown
    culprit = odd[0] if label_map else min(odd, key=lambda text: (values[text] in (2, 3, 4, 5), counts[text]))
    shown = ", ".join(f"{code:g}" for code in sorted(codes)[:8]) + (", ..." if len(codes) > 8 else "")
    example = ",".join(map("{:g}={}".format, sorted(codes), ("negative", "positive", "neutral")))
    if label_map:
        problem = f"`label_map=` gives no meaning to {culprit.strip()!r}; add it"
    else:
        problem = f"the meaning of the labels {shown} is not clear; give it like `label_map=` {example}"
    raise InputError(problem, path, numbers[texts.index(culprit)])


def decode_ratings(cells: Sequence[Cell]) -> list[float | None] | None:
    """Give each cell's stars, or None if the column is not one of 1 to 5 stars."""
    texts = [cell_text(cell) for cell in cells]
    values = {text: label_value(text) for text in set(texts)}
    stars = {text: value for text, value in values.items() if isinstance(value, float)}
    if any(isinstance(value, str) for value in values.values()) or not _are_stars(stars.values()):
        return None
    return [stars.get(text) for text in texts]


def label_value(cell: Cell) -> float | str | None:
    """Normalise a label cell, however it is typed, to a number, a folded word, or None for nothing."""
    text = cell_text(cell).strip()
    if (rating := _RATING.fullmatch(text)) and (rating[2] is None or fold(rating[2]) in STAR_WORDS):
        text = rating[1]
    elif stars := sum(map(text.count, "★⭐")):
        text = text if text.strip("★⭐☆\ufe0f ") else str(stars)
    if (number := parse_number(text)) is not None:
        return number
    return fold(text) if text and text not in ERROR_CELLS and fold(text) not in MISSING_WORDS else None


def _label(word: str) -> str:
    if fold(word) not in LABEL_WORDS:
        raise InputError(f"`label_map=` cannot map to {word.strip()!r}; use positive, negative or neutral")
    return LABEL_WORDS[fold(word)]


def _are_stars(codes: Collection[float]) -> bool:
    """1/2 and 1/2/3 are as likely to number the classes, so stars must reach above 3."""
    return bool(codes) and min(codes) >= 1 and 3 < max(codes) <= 5


def number_coding(codes: set[float]) -> tuple[dict[float, str], str]:
    """Give the class of each number in a label column and a note that says so, or nothing where that is not clear."""
    if _are_stars(codes):
        stars = {code: "negative" if code < 3 else "positive" if code > 3 else "neutral" for code in codes}
        return stars, "the labels are stars: below 3 is negative, 3 neutral, above 3 positive"
    if codes <= {0, 1}:
        return {0: "negative", 1: "positive"}, "label 0 is negative and 1 positive"
    if codes <= {-1, 0, 1}:
        return {-1: "negative", 0: "neutral", 1: "positive"}, "label -1 is negative, 0 neutral and 1 positive"
    return {}, ""
