"""The ways in which a model sees a text. A new one is a class, and a row in `storage.VIEWS`."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass, replace
from typing import Any, ClassVar, NamedTuple, Protocol, Self, TypeAlias

import numpy as np
import scipy
from numpy.typing import NDArray

from xlsenti.lexicon import Entry, Lexicon
from xlsenti.numeric.arrays import Rows, Singles, distinct
from xlsenti.rules.classifier import Rules
from xlsenti.rules.decision import OPINION
from xlsenti.text import Language
from xlsenti.text.arrays import Keys, lazy
from xlsenti.text.features import FeatureSettings, NgramReader, Ngrams, letter_runs, name_keys
from xlsenti.text.tokens import tokenise
from xlsenti.verdicts import Evidence

Matrix: TypeAlias = "scipy.sparse.csr_array | Singles"
"""SciPy loads `sparse` on first use, so a command that fits and applies no model does not wait for it."""

_LETTER_RUN = 0.5
_ENTRY = 0.35
"""These are the sizes of features beside a word's. A smaller feature's weight is held nearer to its prior."""
RULES_PRIOR = 0.6
"""The weight of the rules' praise, and negated of their complaints, before any label is seen."""


class Clue(NamedTuple):
    """One use of a unit: its row, the unit, its value there, and how to show it."""

    row: int
    unit: int
    value: float
    evidence: Evidence


@dataclass(frozen=True)
class Block:
    """Some texts in one view. Their features are `values @ parts`, a product that is never formed.

    A unit is what occurs in a text, such as a word. Its parts are its features, such as itself and its runs of letters.
    """

    values: Matrix
    """Texts by units. An array is for features that are not counts, such as an encoder's, and is never rescaled."""
    parts: "scipy.sparse.csr_array"
    keys: Keys
    """Each feature's name in any set of texts."""
    prior: Singles | None = None
    """How far each feature is believed to lean positive before any label is seen."""
    silent: NDArray[np.bool_] | None = None
    """The texts in which the view finds no opinion, if it can tell."""

    def take(self, rows: Rows | list[int]) -> "Block":
        """Some of the texts, with the same features."""
        return replace(self, values=self.values[rows], silent=None if self.silent is None else self.silent[rows])


class View(Protocol):
    kind: ClassVar[str]

    @property
    def language(self) -> Language: ...

    def read(self, texts: Sequence[str]) -> Block: ...

    def clues(self, texts: list[str]) -> Iterator[Clue]:
        """What the values of `read` are made of. What is left out is explained as the rest."""

    def settings(self) -> dict[str, Any]:
        """All that `from_settings` needs, as JSON data."""

    @classmethod
    def from_settings(cls, language: Language, settings: Mapping[str, Any]) -> Self: ...


class WordView:
    """Words and pairs of words. By default also their runs of letters, and with values that shrink in long texts."""

    kind: ClassVar[str] = "words"

    def __init__(
        self,
        language: Language,
        features: FeatureSettings | None = None,
        *,
        letters: bool = True,
        presence: bool = True,
        by_length: bool = True,
    ) -> None:
        self.language, self.reader = language, NgramReader(language, features)
        self.letters, self.presence, self.by_length = letters, presence, by_length

    def read(self, texts: Sequence[str]) -> Block:
        """A unit is a term. Its parts are itself and, for a word, its runs of letters."""
        ngrams = self.reader.read(texts)
        values = ngrams.counts(presence=self.presence)
        values.data *= np.repeat(self._scales(ngrams), np.diff(values.indptr))
        words, own = ngrams.words if self.letters else [], ngrams.keys
        del ngrams  # each use of each term would be held through the peak below
        owners, runs = letter_runs(words)
        runs, run = distinct(runs)
        terms, keys = np.arange(len(own), dtype=np.int32), np.append(own, runs)
        sizes = np.repeat(np.array([1, _LETTER_RUN], np.float32), [len(terms), len(owners)])
        places = np.append(terms, owners), np.append(terms, run + len(terms))
        return Block(values, scipy.sparse.csr_array((sizes, places), (len(terms), len(keys))), keys)

    def clues(self, texts: list[str]) -> Iterator[Clue]:
        tokens = tokenise(texts)
        ngrams = self.reader.read(tokens)
        scales, seen = self._scales(ngrams).tolist(), set()
        for row, term, start, end in np.column_stack([ngrams.row, ngrams.term, *ngrams.characters(tokens)]).tolist():
            if not self.presence or (row, term) not in seen:
                seen.add((row, term))
                entry = Entry(ngrams.name(term), 0, source="model")
                yield Clue(row, term, scales[row], Evidence(texts[row][start:end], start, end, entry, (), 0))

    def settings(self) -> dict[str, Any]:
        own = {"letters": self.letters, "presence": self.presence, "by_length": self.by_length}
        return own | {"features": asdict(self.reader.settings)}

    @classmethod
    def from_settings(cls, language: Language, settings: Mapping[str, Any]) -> Self:
        features: dict[str, Any] = {k: tuple(v) if isinstance(v, list) else v for k, v in settings["features"].items()}
        return cls(language, **{**settings, "features": FeatureSettings(**features)})

    def _scales(self, ngrams: Ngrams) -> Singles:
        """The value of a term in each text. Stored models were fitted to it, as they were to `RuleView._scaled`."""
        lengths = ngrams.lengths
        return np.asarray(0.5 / np.sqrt(lengths + 2) if self.by_length else np.ones(len(lengths)), np.float32)


class RuleView:
    """What the rules find. A unit is an entry as praise or as a complaint; its parts are itself and that side."""

    kind: ClassVar[str] = "rules"

    def __init__(self, rules: Rules) -> None:
        self.rules, self.language = rules, rules.language

    def read(self, texts: Sequence[str]) -> Block:
        row, unit, value = self._found(texts)
        units, unit = np.unique(unit, return_inverse=True)
        count, own = len(units), np.arange(len(units))
        sizes = np.repeat(np.array([_ENTRY, 1], np.float32), count)
        parts = scipy.sparse.csr_array((sizes, (np.tile(own, 2), np.append(own + 2, units % 2))), (count, count + 2))
        return Block(
            scipy.sparse.csr_array((self._scaled(row, value), (row, unit)), (len(texts), count)),
            parts,
            name_keys(["-", "+", *(self._names[unit // 2] + "-+"[unit % 2] for unit in units.tolist())]),
            prior=np.append([-RULES_PRIOR, RULES_PRIOR], np.zeros(count)).astype(np.float32),
            silent=np.bincount(row, np.abs(value) >= OPINION, len(texts)) == 0,
        )

    def clues(self, texts: list[str]) -> Iterator[Clue]:
        row, unit, value = self._found(texts)
        evidence = (part for verdict in self.rules.judge(texts, explain=True) for part in verdict.evidence)
        unit = np.unique(unit, return_inverse=True)[1]
        return map(Clue, row.tolist(), unit.tolist(), self._scaled(row, value).tolist(), evidence)

    def settings(self) -> dict[str, Any]:
        rules = self.rules
        lexicon, added = (
            [entry[:4] for entry in words.entries] if words else [] for words in (rules.lexicon, rules.added)
        )
        return {"rules": rules.rules, "notes": rules.lexicon.notes, "lexicon": lexicon, "added": added}

    @classmethod
    def from_settings(cls, language: Language, settings: Mapping[str, Any]) -> Self:
        lexicon, added = ([Entry(*cells) for cells in settings[name]] for name in ("lexicon", "added"))
        if not all(abs(entry.score) <= 1 and entry.confidence is None for entry in lexicon + added):
            raise ValueError("a score is not from -1 to 1")
        "".join(entry.term + "".join(entry[2:6]) for entry in lexicon + added).encode()  # the other cells are texts
        return cls(
            Rules(Lexicon(lexicon, language, settings["notes"]), Lexicon(added, language) or None, settings["rules"])
        )

    @staticmethod
    def keys_of(terms: Iterable[str]) -> Keys:
        """Those of the features that the terms have to themselves."""
        return name_keys(term + side for term in terms for side in "-+")

    @lazy
    def _names(self) -> list[str]:
        """The first stands for the cues that have a score but no entry."""
        return ["?", *self.rules.index.names.tolist()]

    def _found(self, texts: Sequence[str]) -> tuple[NDArray[np.int64], NDArray[np.int64], NDArray[np.float64]]:
        """The row, unit and value of each match that counts. A unit is twice its place in `_names`, +1 for praise."""
        found, done = [(np.zeros(0, np.int64), np.zeros(0, np.int64), np.zeros(0))], 0
        for analysed, matches, weighing in self.rules.score(texts):
            counts = np.flatnonzero(values := weighing.values)
            found.append(
                (done + matches.row[counts], 2 * (matches.entry[counts] + 1) + (values[counts] > 0), values[counts])
            )
            done += len(analysed.tokens)
        row, unit, value = map(np.concatenate, zip(*found, strict=True))
        return row, unit, value

    @staticmethod
    def _scaled(row: NDArray[np.int64], value: NDArray[np.float64]) -> Singles:
        """The sizes of the values, so scaled that those of a text with many have a length of about 1."""
        return np.asarray(np.abs(value) / np.sqrt(np.bincount(row, value**2) + 0.5)[row], np.float32)
