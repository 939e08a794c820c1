"""Find a lexicon's terms and a language's cues in many texts at once.

Python runs once per distinct token and once per distinct step of a phrase, and leaves a packed record. Texts are then
only split, looked up and joined into arrays.
"""

import struct
import threading
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate
from typing import get_args

import numpy as np
from numpy.typing import NDArray

from xlsenti.rules.memos import Numbering, NumberMemo, PieceMemo
from xlsenti.rules.terms import HINT_BITS, NO_ENTRY, START, Known, Meaning, Paths, TermIndex
from xlsenti.text.bulk import Memo
from xlsenti.text.grammar import Span
from xlsenti.text.tokens import LINE_BREAK, TOKEN

Ints = NDArray[np.int64]

SPANS = {span: level for level, span in enumerate(get_args(Span), 1)}
_ENDS = dict.fromkeys(",;:()[]", "comma") | dict.fromkeys((".", "!", "?", "。", "؟", "।", LINE_BREAK), "sentence")
_MOST_BYTES_REMEMBERED = 130_000_000
_MOST_PLACED = 100_000
_MOST_WORDS = 1_000_000_007
_LONGEST_PHRASE = 12

_ANY_WORD = (1 << HINT_BITS) - 1
_NOTHING = Meaning(NO_ENTRY, 0)

_MEANING = [("cues", "<i8"), ("entry", "<i4"), ("state", "<i4"), ("expects", "<u4")]
_WORD = np.dtype([*_MEANING, ("number", "<i4"), ("offers", "<u4"), ("ends", "<u2"), ("counts", "u1"), ("joins", "u1")])
_STEP = np.dtype([*_MEANING, ("matches", "<i4")])
_pack_word, _pack_step = struct.Struct("<qiiIiIHBB").pack, struct.Struct("<qiiIi").pack
_TEXT_END = _pack_word(0, NO_ENTRY, 0, 0, 0, 0, SPANS["text"], True, False)


@dataclass(frozen=True)
class Matches:
    """The terms and cues of some texts, in order and without overlaps. Places count words from the first text on."""

    start: Ints
    end: Ints
    entry: Ints
    cues: Ints
    distance: Ints
    """For each place, how many words before it are not fillers."""
    spans: dict[str, Ints]
    """For each kind of span and each place, how many such spans end before it."""
    joins: NDArray[np.uint8]
    """For each place, whether it holds a conjunction."""


class Matcher:
    """Matches the longest term at each place."""

    def __init__(self, index: TermIndex) -> None:
        self.index = index
        grammar = index.language.grammar
        self._fillers = frozenset(grammar.fillers)
        self._conjunctions = frozenset(grammar.conjunctions)
        self._ends = {
            mark: SPANS[span] for mark, span in (_ENDS | dict.fromkeys(grammar.clause_words, "comma")).items()
        }
        self._inherited = sum(
            1 << bit for bit, rule in enumerate(grammar.rules) if rule.words and (rule.pair or not rule.nearest)
        )
        self._lock = threading.Lock()
        self._forget()

    def match(self, texts: Sequence[str]) -> Matches:
        with self._lock:
            if self._pieces.bytes_held + self._steps.bytes_held > _MOST_BYTES_REMEMBERED:
                self._forget()
            words = self._pieces.records(texts, _WORD)
            length, entry, cues = self._longest(words)
        start = np.flatnonzero((entry != NO_ENTRY) | (cues != 0))
        start = start[_without_overlaps(start, start + length[start])]
        end = start + length[start]
        ends = np.ascontiguousarray(words["ends"])
        ends[start[end - start > 1]] = 0
        spans = {span: _count_before(ends >= level) for span, level in SPANS.items()}
        distance = _count_before(words["counts"])
        return Matches(start, end, entry[start], cues[start], distance, spans, words["joins"])

    def places(self, text: str) -> list[tuple[int, int]]:
        """Where in `text` each of its words stands."""
        pieces = text.split(" ")
        starts = accumulate((len(piece) + 1 for piece in pieces), initial=0)
        with self._lock:
            inside = list(map(self._places.__getitem__, pieces))
        return [(at + start, at + end) for spans, at in zip(inside, starts, strict=False) for start, end in spans]

    def _forget(self) -> None:
        self._words = Numbering[tuple[Known, bool]]()
        self._states = Numbering[Paths]()
        self._records = Memo(self._word_record)
        self._pieces = PieceMemo(self._token_records, _TEXT_END)
        self._steps = NumberMemo(self._step_record, _STEP)
        self._places = Memo(self._piece_places, _MOST_PLACED)

    def _piece_places(self, piece: str) -> list[tuple[int, int]]:
        counts = ((token, len(self._pieces.of_token(token[0])) // _WORD.itemsize) for token in TOKEN.finditer(piece))
        return [token.span() for token, words in counts for _ in range(words)]

    def _token_records(self, token: str) -> bytes:
        records = b""
        for word in self.index.reader.read(token):
            ends = self._ends.get(word.spelling, SPANS["clause"] if "finite" in word.tags else 0)
            joins = word.spelling in self._conjunctions
            records += self._records[self.index.known(word), word.lemma in self._fillers, ends, joins]
        return records

    def _word_record(self, key: tuple[Known, bool, int, bool]) -> bytes:
        word, is_filler, ends, joins = key
        paths, meaning = self.index.step(START, word)
        entry, cues = meaning or _NOTHING
        offers = _ANY_WORD if is_filler else self.index.offers(word)
        number = self._words[self.index.later(word), is_filler] if offers else 0
        return _pack_word(cues, entry, *self._state(paths), number, offers, ends, not is_filler, joins)

    def _step_record(self, key: int) -> bytes:
        state, number = divmod(key - 1, _MOST_WORDS)
        before, (word, is_filler) = self._states.keys_by_number[state], self._words.keys_by_number[number]
        paths, meaning = self.index.step(before, word)
        if is_filler:
            paths = tuple(dict.fromkeys(paths + before))
        entry, cues = meaning or _NOTHING
        return _pack_step(cues, entry, *self._state(paths), meaning is not None)

    def _state(self, paths: Paths) -> tuple[int, int]:
        return (self._states[paths], self.index.expects(paths)) if paths else (0, 0)

    def _longest(self, words: NDArray[np.void]) -> tuple[Ints, Ints, Ints]:
        """The length, entry and cues of the longest term that starts at each word."""
        length = np.ones(len(words), np.int64)
        entry, cues = words["entry"].astype(np.int64), words["cues"].copy()
        numbers, offers = words["number"], words["offers"]
        start = np.flatnonzero(words["expects"][:-1] & offers[1:])
        state = words["state"][start]
        for offset in range(1, _LONGEST_PHRASE):
            if not len(start):
                break
            steps = self._steps.records(
                (state.astype(np.int64) * _MOST_WORDS + numbers[start + offset] + 1).view(np.uint64)
            )
            found = np.flatnonzero(steps["matches"] != 0)
            at = start[found]
            length[at], entry[at] = offset + 1, steps["entry"][found]
            # A phrase keeps those cues of its beginning and its last word that reach over whole clauses: "güzel ama".
            cues[at] = steps["cues"][found] | (cues[at] | words["cues"][at + offset]) & self._inherited
            # Each text ends with a mark that continues nothing, so no phrase runs into the next.
            alive = np.flatnonzero(steps["expects"] & offers[start + offset + 1])
            start, state = start[alive], steps["state"][alive]
        return length, entry, cues


def _count_before(flags: NDArray[np.generic]) -> Ints:
    counts = np.zeros(len(flags) + 1, np.int64)
    counts[1:] = flags  # `cumsum` is ten times as slow when it has to cast
    return np.cumsum(counts, out=counts)


def _without_overlaps(start: Ints, end: Ints) -> NDArray[np.bool_]:
    """Which matches remain when, from the left, each uses up its words."""
    phrases = np.flatnonzero(end - start > 1)
    reach, free = np.zeros(len(start), np.int64), 0
    reach[phrases] = end[phrases]
    # Only phrases that run into one another need to be taken one by one.
    clashes = np.flatnonzero(start[phrases[1:]] < np.maximum.accumulate(end[phrases[:-1]]))
    rivals = phrases[np.union1d(clashes, clashes + 1)]
    for phrase, first, last in zip(rivals.tolist(), start[rivals].tolist(), end[rivals].tolist(), strict=True):
        if first < free:
            reach[phrase] = 0
        else:
            free = last
    return np.append(0, np.maximum.accumulate(reach))[:-1] <= start
