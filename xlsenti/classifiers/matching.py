"""Find a lexicon's terms and a language's cues in many texts at once.

Python runs once per distinct token and once per distinct step of a phrase, and leaves a packed record. Texts are then
only split, looked up and joined into arrays.
"""

import struct
import threading
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import get_args

import numpy as np
from numpy.typing import NDArray

from xlsenti.classifiers.memos import Memo, NumberMemo, PieceMemo
from xlsenti.classifiers.terms import NO_ENTRY, START, Meaning, Paths, TermIndex
from xlsenti.text import Word
from xlsenti.text.grammar import Span
from xlsenti.text.tokens import LINE_BREAK, TOKEN

Ints = NDArray[np.int64]

SPANS = {span: level for level, span in enumerate(get_args(Span), 1)}
_ENDS = dict.fromkeys(",;:()[]", "comma") | dict.fromkeys((".", "!", "?", "。", "؟", "।", LINE_BREAK), "sentence")
_MOST_REMEMBERED = 200_000
_MOST_WORDS = 1_000_000_007
_LONGEST_PHRASE = 12

_WORD = np.dtype(
    [("cues", "<i8"), ("entry", "<i4"), ("id", "<i4"), ("state", "<i4")]
    + [(flag, "u1") for flag in ("ends", "counts", "continues", "joins")]
)
_STEP = np.dtype([("cues", "<i8"), ("entry", "<i4"), ("state", "<i4"), ("matches", "<i8")])
_pack_word, _pack_step = struct.Struct("<qiii4B").pack, struct.Struct("<qiiq").pack
_TEXT_END = _pack_word(0, NO_ENTRY, 0, 0, SPANS["text"], True, False, False)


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
            if len(self._pieces) + len(self._steps) // 4 > _MOST_REMEMBERED:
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

    def places(self, text: str) -> Iterator[tuple[int, int]]:
        """Where in `text` each of its words stands."""
        for token in TOKEN.finditer(text):
            with self._lock:
                count = len(self._tokens[token[0]]) // _WORD.itemsize
            yield from [token.span()] * count

    def _forget(self) -> None:
        self._words: list[Word] = []
        self._states: list[Paths] = [()]
        self._state_ids: dict[Paths, int] = {(): 0}
        self._tokens = Memo[str](lambda token: b"".join(map(self._word_record, self.index.reader.read(token))))
        self._pieces = PieceMemo(lambda piece: b"".join(map(self._tokens.__getitem__, TOKEN.findall(piece))), _TEXT_END)
        self._steps = NumberMemo(self._step_record, _STEP)

    def _word_record(self, word: Word) -> bytes:
        paths, meaning = self.index.step(START, word)
        entry, cues = meaning or Meaning(NO_ENTRY, 0)
        is_filler = word.lemma in self._fillers
        ends = self._ends.get(word.spelling, SPANS["clause"] if "finite" in word.tags else 0)
        continues = is_filler or self.index.can_continue(word)
        if continues:
            self._words.append(word)
        flags = ends, not is_filler, continues, word.spelling in self._conjunctions
        return _pack_word(cues, entry, len(self._words) - 1, self._state_id(paths), *flags)

    def _step_record(self, key: int) -> bytes:
        state, word_id = divmod(key, _MOST_WORDS)
        before, word = self._states[state], self._words[word_id]
        paths, meaning = self.index.step(before, word)
        if word.lemma in self._fillers:
            paths = tuple(dict.fromkeys(paths + before))
        entry, cues = meaning or Meaning(NO_ENTRY, 0)
        return _pack_step(cues, entry, self._state_id(paths), meaning is not None)

    def _state_id(self, paths: Paths) -> int:
        if paths not in self._state_ids:
            self._state_ids[paths] = len(self._states)
            self._states.append(paths)
        return self._state_ids[paths]

    def _longest(self, words: NDArray[np.void]) -> tuple[Ints, Ints, Ints]:
        """The length, entry and cues of the longest term that starts at each word."""
        length = np.ones(len(words), np.int64)
        entry, cues = words["entry"].astype(np.int64), words["cues"].copy()
        ids, continues = words["id"].copy(), words["continues"] != 0
        start = np.flatnonzero(words["state"] != 0)
        state = words["state"][start]
        for offset in range(1, _LONGEST_PHRASE):
            # Each text ends with a mark that continues nothing, so no phrase runs into the next.
            alive = (state != 0) & continues[start + offset]
            start, state = start[alive], state[alive]
            if not len(start):
                break
            steps = self._steps.records((state.astype(np.int64) * _MOST_WORDS + ids[start + offset]).view(np.uint64))
            found = np.flatnonzero(steps["matches"] != 0)
            at = start[found]
            length[at], entry[at] = offset + 1, steps["entry"][found]
            # A phrase keeps those cues of its beginning and its last word that reach over whole clauses: "güzel ama".
            cues[at] = steps["cues"][found] | (cues[at] | words["cues"][at + offset]) & self._inherited
            state = steps["state"]
        return length, entry, cues


def _count_before(flags: NDArray[np.generic]) -> Ints:
    counts = np.zeros(len(flags) + 1, np.int64)
    np.cumsum(flags, out=counts[1:])
    return counts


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
