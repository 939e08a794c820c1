"""Parse many Turkish words at once as a stem and an ending, with or without their Turkish letters.

An ending is a chain of suffixes. The stems and endings are compiled from zeyrek when the data is built. A parse's cost
is ten times minus the log of its probability, plus a penalty for each letter typed otherwise than the parse spells it.
"""

from dataclasses import dataclass, fields
from functools import cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from xlsenti.shipped import DATA
from xlsenti.text.arrays import MISSING, Bools, Ints, Keys, LetterTable, Ragged, Strings, first_in_groups, load_arrays
from xlsenti.text.key_tables import GOLDEN, KeyFilter, KeyTable
from xlsenti.text.words import PARTS_OF_SPEECH

TABLES = DATA / "tr" / "morphology.arrow"
INFINITIVES = ("mak", "mek")
VOICELESS = frozenset("çfhkpsşt")
HARMONY = dict(zip("aıeiouöü", "ııiiuuüü", strict=True))
"""The high vowel that each vowel calls for in the next suffix."""
HIGH_VOWELS = "ıiuü"
PLAIN = LetterTable("çğıöşüI", "cgiosui")
"""Turkish letters as they are typed on a keyboard without them."""
SKELETON = LetterTable("çğıöşüIeutAYDC", "cgiosiiaidaidc")
"""Makes one letter of those that harmony chooses between. Endings are looked up in this form."""
OPEN_STATES = ("noun/consonant", "noun/vowel", "verbRoot/consonant", "verbRoot/vowel", "verbRoot_VowelDrop/cut")
"""The first states of the suffix graph, which are those that a lexicon's own words can start in."""
SURFACE, LEMMA, VERB_ROOT = range(3)
"""The forms of a stem: `kitab` as in `kitabı`; `kitap` or `gitmek`; `git`."""
NO_PARSE = 10_000

_FIRST_PLAIN_LETTER, _NEXT_PLAIN_LETTER, _WRONG_LETTER = 15, 3, 50
_NEW_STEM = 190
_DEAD_END = 255
"""A state from which no ending leads."""
_LONGEST_LETTER = ord("ş") + 1


@dataclass(frozen=True, eq=False, repr=False)
class Stems:
    """One row for each spelling that a dictionary word has before suffixes."""

    surface: Strings
    lemma: Strings
    lemma_key: Keys
    pos: NDArray[np.uint8]
    sound: NDArray[np.uint8]
    """The place in HIGH_VOWELS of the vowel that it calls for, plus 4 if it ends in a voiceless consonant."""
    state: NDArray[np.uint8]
    """Its state in the suffix graph, which decides the endings that it can take."""
    cost: NDArray[np.int16]
    key: Keys
    """Of the surface in plain letters."""


@dataclass(frozen=True, eq=False, repr=False)
class Endings:
    """One row for each chain of suffixes."""

    template: Strings
    """In which A, I, Y, D and C stand for the letters that the stem's sound decides. Y is an unrounded I."""
    pos: NDArray[np.uint8]
    """The part of speech that it makes of a stem, or 0 if it leaves the stem's."""
    tags: NDArray[np.int64]
    negates: NDArray[np.uint8]
    """Whether it negates the lemma."""
    is_transparent: NDArray[np.uint8]
    """Whether it begins with a suffix that keeps or negates the stem's polarity, such as `-li` or `-siz`."""
    cuts: Ragged
    """The bases between the whole word and its lemma: twice a row of `Cuts`, plus 1 if the word negates it."""


@dataclass(frozen=True, eq=False, repr=False)
class Cuts:
    """Words cut after a suffix, such as `beğenilmek` in `beğenilmedi`: a form of the stem, and the letters after it."""

    form: NDArray[np.uint8]
    template: Strings


@dataclass(frozen=True, eq=False, repr=False)
class Tables:
    stems: Stems
    endings: Endings
    cuts: Cuts
    skeletons: KeyFilter
    """Of the endings."""
    paths: KeyTable
    """The ways from a state to the end of a word, by `path_keys`."""
    path_ending: NDArray[np.int32]
    path_cost: NDArray[np.int16]


class Parses(NamedTuple):
    """Every parse of some words: of those of one word, the one with the longest stem comes first."""

    word_count: int
    word: Ints
    stem: Ints
    ending: Ints
    spelling: Strings
    cost: Ints
    slips: Ints
    """The part of the cost that is due to letters typed otherwise."""

    def best(self, allowed: Bools | None = None, cost: Ints | None = None) -> tuple[Ints, Ints]:
        """For each word, its cheapest parse of those `allowed`, or MISSING; and that one's cost, or NO_PARSE."""
        rows = np.arange(len(self.word)) if allowed is None else allowed.nonzero()[0]
        cost = self.cost if cost is None else cost
        ranks = 2 * cost[rows] + (self.slips[rows] > 0)
        best = np.append(rows, MISSING)[first_in_groups(self.word[rows], self.word_count, ranks)]
        return best, np.append(cost, NO_PARSE)[best]


class TurkishParser:
    """Knows zeyrek's stems and, as rare nouns and verbs, the words of `vocabulary`."""

    def __init__(self, vocabulary: Strings) -> None:
        self.tables = _shipped_tables()
        dictionary, new = self.tables.stems, _new_stems(vocabulary)
        self.dictionary_size = len(dictionary.key)
        """The stems from this number on are the vocabulary's."""
        joined = (_joined(getattr(dictionary, field.name), getattr(new, field.name)) for field in fields(Stems))
        self.stems = stems = Stems(*joined)
        self._by_surface = KeyTable.of(stems.key)
        # A word that the dictionary has, other than as a name, needs no stem of its own.
        word, rival = self._by_surface.find_all(new.key)
        is_listed = (rival < self.dictionary_size) & (stems.pos[rival] != PARTS_OF_SPEECH.index("name"))
        is_listed &= stems.lemma_key[rival] == new.lemma_key[word]
        self._states = stems.state.copy()
        self._states[self.dictionary_size + word[is_listed]] = _DEAD_END

    def parse(self, words: Strings) -> Parses:
        """Parse lower-case words, in which a capital I may stand for ı or i."""
        # Each cut is after a letter. The last come first, and most leave no possible ending.
        rests = words.translate(SKELETON).ending_keys()
        cut = self.tables.skeletons.may_hold(rests).nonzero()[0][::-1].copy()
        found, stem = self._by_surface.find_all(words.translate(PLAIN).beginning_keys().take(cut))
        cut = cut.take(found)
        fit, path = self.tables.paths.find_all(path_keys(self._states.take(stem), rests.take(cut)))
        word, stem = words.owners.take(cut.take(fit)), stem.take(fit)
        ending = self.tables.path_ending.take(path).astype(np.intp)
        spelling = self.stems.surface.take(stem) + self.spell(self.tables.endings.template.take(ending), stem)
        slips = _slips(words.take(word), spelling)
        cost = slips + self.stems.cost.take(stem) + self.tables.path_cost.take(path)
        return Parses(len(words), word, stem, ending, spelling, cost, slips)

    def spell(self, templates: Strings, stems: Ints) -> Strings:
        """Each template as it is spelt after its stem."""
        rows = (self.stems.sound.take(stems).astype(np.intp) * _LONGEST_LETTER).take(templates.owners)
        return Strings(_harmonised_letters().take(rows + templates.values), templates.offsets)


def path_keys(states: NDArray[np.uint8], skeletons: Keys) -> Keys:
    return skeletons + states * GOLDEN


def harmony(word: str) -> str:
    """The ı, i, u or ü that a regular word's last vowel calls for."""
    return next((HARMONY[letter] for letter in reversed(word) if letter in HARMONY), "i")


def spell(stem: str, vowel: str, template: str) -> str:
    """Add suffixes to one stem, which calls for the high vowel `vowel`."""
    return stem + harmonise(template, vowel, stem[-1] in VOICELESS)


def harmonise(template: str, vowel: str, voiceless: bool = False) -> str:
    """Spell suffixes whose A, I, D and C follow harmony, after a stem that calls for the high vowel `vowel`."""
    letters = []
    for letter in template:
        if letter == "A":
            letter = "a" if vowel in "ıu" else "e"
        elif letter == "I":
            letter = vowel
        elif letter in "DC":
            letter = ("dt" if letter == "D" else "cç")[voiceless]
        vowel, voiceless = HARMONY.get(letter, vowel), letter in VOICELESS
        letters.append(letter)
    return "".join(letters)


@cache
def _harmonised_letters() -> NDArray[np.uint32]:
    """For each sound of a stem in turn, what each letter of a template is after it."""
    letters = np.tile(np.arange(_LONGEST_LETTER, dtype=np.uint32), (8, 1))
    for sound, row in enumerate(letters):
        for letter, template in zip("AIDCY", ("A", "I", "D", "C", "AI"), strict=True):
            row[ord(letter)] = ord(harmonise(template, HIGH_VOWELS[sound % 4], sound >= 4)[-1])
    return letters.ravel()


@cache
def _shipped_tables() -> Tables:
    return load_arrays(Tables, TABLES)


def _joined(first: Any, second: Any) -> Any:
    return Strings.concatenate([first, second]) if isinstance(first, Strings) else np.concatenate([first, second])


def _slips(typed: Strings, spelling: Strings) -> Ints:
    """The penalty for each word's letters that differ from the spelling's."""
    differing = (typed.values != spelling.values).nonzero()[0]
    letter, right, word = (
        typed.values[differing],
        spelling.values[differing],
        typed.offsets.searchsorted(differing, "right") - 1,
    )
    is_capital = letter == ord("I")
    is_plain = (letter == PLAIN(right)) | is_capital & (right == ord("i"))
    is_wrong = ~is_plain & ~(is_capital & (right == ord("ı")))
    plain, wrong = (np.bincount(word[kind], minlength=len(typed)) for kind in (is_plain, is_wrong))
    return np.asarray(
        wrong * _WRONG_LETTER + plain * _NEXT_PLAIN_LETTER + (plain > 0) * (_FIRST_PLAIN_LETTER - _NEXT_PLAIN_LETTER)
    )


def is_infinitive(words: Strings) -> Bools:
    endings = words.slice_keys(np.arange(len(words)), np.maximum(words.lengths - 3, 0), words.lengths)
    return np.isin(endings, Strings.of(INFINITIVES).keys) & (words.lengths > 5)


def _new_stems(words: Strings) -> Stems:
    """Each word as a noun; each infinitive as a verb, and again without a last vowel, as it is before -Iyor."""
    nouns, verbs = words.lengths.nonzero()[0], is_infinitive(words).nonzero()[0]
    cut_verbs = verbs[np.isin(PLAIN(words.values[words.offsets[verbs + 1] - 4]), Strings.of(["aeiu"]).values)]
    rows = np.concatenate([nouns, verbs, cut_verbs])
    kind = np.arange(3).repeat([len(nouns), len(verbs), len(cut_verbs)])
    length = words.lengths[rows] - np.array([0, 3, 4])[kind]
    start, last = words.offsets[rows], words.offsets[rows] + length - 1
    vowels = LetterTable(HARMONY, (chr(HIGH_VOWELS.index(high)) for high in HARMONY.values()))(words.values)
    last_vowel = np.maximum.accumulate(np.where(vowels < 4, np.arange(len(vowels)), MISSING))[last]
    is_voiceless = np.isin(words.values[last], Strings.of(sorted(VOICELESS)).values)
    return Stems(
        words.slices(rows, 0, length),
        words.take(rows),
        words.keys[rows],
        (kind > 0).astype(np.uint8) * np.uint8(PARTS_OF_SPEECH.index("verb")),
        (np.where(last_vowel >= start, vowels[last_vowel], 1) + 4 * is_voiceless).astype(np.uint8),
        np.minimum(2 * kind + (last_vowel == last), len(OPEN_STATES) - 1).astype(np.uint8),
        np.full(len(rows), _NEW_STEM, np.int16),
        words.translate(PLAIN).slice_keys(rows, 0, length),
    )
