"""The views of a text: the kinds of feature that a model can have. A new one is a class and a row in `VIEWS`."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass, replace
from typing import Any, ClassVar, NamedTuple, Protocol, Self, TypeAlias

import numpy as np
import scipy
from numpy.typing import NDArray

from xlsenti.interpreter import lazy
from xlsenti.lexicon import Entry, Lexicon
from xlsenti.neural import Encoder, EncoderLike, Identity, as_encoder, load_encoder
from xlsenti.neural.encoder import warn_of_unknown_language
from xlsenti.numeric.arrays import Rows, Singles, distinct
from xlsenti.rules.classifier import Rules
from xlsenti.rules.decision import OPINION, is_neutral
from xlsenti.text import Language
from xlsenti.text.arrays import Keys
from xlsenti.text.features import FeatureSettings, NgramReader, Ngrams, letter_runs, name_keys
from xlsenti.text.tokens import tokenise
from xlsenti.verdicts import Evidence

Matrix: TypeAlias = "scipy.sparse.csr_array | Singles"
"""SciPy loads `sparse` on first use, so a command that fits and applies no model does not wait for it."""

_LETTER_RUN, _ENTRY, _VECTOR = 0.5, 0.35, 0.5
"""The scales of a character n-gram, a lexicon entry and an encoder's vector, where a word's is 1."""
SIGNALS = 5
"""The rules' summaries: 1 if it is neutral, the size of its leaning if so, total opinion, conflict, length."""
RULES_PRIOR = 0.6
"""The weight of the rules' praise, and negated of their complaints, before any label is seen."""


class Clue(NamedTuple):
    """One occurrence of a unit in a text, with its value there and the evidence to show for it."""

    row: int
    unit: int
    value: float
    evidence: Evidence


@dataclass(frozen=True)
class Block:
    """Some texts in one view. Their features are `values @ parts`, a product that is never formed.

    A unit is what occurs in a text, such as a word. Its parts are its features, such as itself and its n-grams.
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
    signals: Singles | None = None
    """Texts by a few dense summaries. See `SIGNALS`."""

    def take(self, rows: Rows | list[int]) -> "Block":
        """Select some `rows`, keeping all the features."""
        silent = None if self.silent is None else self.silent[rows]
        signals = None if self.signals is None else self.signals[rows]
        return replace(self, values=self.values[rows], silent=silent, signals=signals)


class View(Protocol):
    kind: ClassVar[str]

    @property
    def language(self) -> Language: ...

    def read(self, texts: Sequence[str]) -> Block: ...

    def clues(self, texts: list[str]) -> Iterator[Clue]:
        """List what the values of `read` are made of. What is left out is explained as the rest."""

    def settings(self) -> dict[str, Any]:
        """Give all that `from_settings` needs, as JSON data."""

    @classmethod
    def from_settings(cls, language: Language, settings: Mapping[str, Any]) -> Self: ...


class WordView:
    """Words and pairs of words. By default also their character n-grams, and with values that shrink in long texts."""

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
        """A unit is a term. Its parts are itself and, for a word, its character n-grams."""
        ngrams = self.reader.read(texts)
        values = ngrams.counts(presence=self.presence)
        values.data *= np.repeat(self._scales(ngrams), np.diff(values.indptr))
        words, own = ngrams.words if self.letters else [], ngrams.keys
        del ngrams  # each use of each term would be held through the peak below
        owners, runs = letter_runs(self.reader.spelt_out(words))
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
        """Compute the value of a term in each text. Stored models depend on this, and on `RuleView._scaled`."""
        lengths = ngrams.lengths
        return np.asarray(0.5 / np.sqrt(lengths + 2) if self.by_length else np.ones(len(lengths)), np.float32)


class RuleView:
    """What the rules find. A unit is an entry as praise or as a complaint; its parts are itself and that side."""

    kind: ClassVar[str] = "rules"

    def __init__(self, rules: Rules) -> None:
        self.rules, self.language = rules, rules.language

    def read(self, texts: Sequence[str]) -> Block:
        row, unit, value, neutral = self._found(texts)
        scaled = self._scaled(row, value)
        complaint, praise = np.bincount(2 * row + unit % 2, scaled, 2 * len(texts)).reshape(-1, 2).T
        length = np.log1p(np.fromiter(map(len, texts), float, len(texts)))
        summaries = (
            neutral,
            neutral * np.abs(praise - complaint),
            praise + complaint,
            np.minimum(praise, complaint),
            length,
        )
        units, unit = np.unique(unit, return_inverse=True)
        count, own = len(units), np.arange(len(units))
        sizes = np.repeat(np.array([_ENTRY, 1], np.float32), count)
        parts = scipy.sparse.csr_array((sizes, (np.tile(own, 2), np.append(own + 2, units % 2))), (count, count + 2))
        return Block(
            scipy.sparse.csr_array((scaled, (row, unit)), (len(texts), count)),
            parts,
            name_keys(["-", "+", *(self._names[unit // 2] + "-+"[unit % 2] for unit in units.tolist())]),
            prior=np.append([-RULES_PRIOR, RULES_PRIOR], np.zeros(count)).astype(np.float32),
            silent=np.bincount(row, np.abs(value) >= OPINION, len(texts)) == 0,
            signals=np.array(summaries, np.float32).T,
        )

    def clues(self, texts: list[str]) -> Iterator[Clue]:
        row, unit, value, _ = self._found(texts)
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
        """Give the keys of the features that belong to these `terms` alone."""
        return name_keys(term + side for term in terms for side in "-+")

    @lazy
    def _names(self) -> list[str]:
        """The first stands for the cues that have a score but no entry."""
        return ["?", *self.rules.index.names.tolist()]

    def _found(self, texts: Sequence[str]) -> tuple[NDArray[Any], ...]:
        """List the row, unit and value of each match that counts, and whether each text is neutral.

        A unit is twice its entry's place in `_names`, plus 1 for praise.
        """
        scored = next(self.rules.score(tokenise(texts)))
        matches, values = scored.matches, scored.weighing.values
        counts = np.flatnonzero(values)
        units = 2 * (matches.entry[counts].astype(np.int64) + 1) + (values[counts] > 0)
        return matches.row[counts], units, values[counts], is_neutral(self.rules.tally(scored))

    @staticmethod
    def _scaled(row: NDArray[np.int64], value: NDArray[np.float64]) -> Singles:
        """Scale the absolute values so that those of a text with many matches have a norm of about 1."""
        return np.asarray(np.abs(value) / np.sqrt(np.bincount(row, value**2) + 0.5)[row], np.float32)


class EncoderView:
    """A text's vector, which means the same in every language that the encoder knows."""

    kind: ClassVar[str] = "encoder"

    def __init__(self, language: Language, encoder: Encoder | Identity) -> None:
        """An encoder that is only named is loaded when it is first needed."""
        self.language, self._given = language, encoder
        self._identity = encoder if isinstance(encoder, Identity) else encoder.identity
        warn_of_unknown_language(self._identity, language.code)

    @classmethod
    def of(cls, language: Language, encoder: EncoderLike) -> tuple[Self, ...]:
        """Make a tuple of the view, which is empty without an encoder."""
        return () if (loaded := as_encoder(encoder)) is None else (cls(language, loaded),)

    def in_language(self, language: Language) -> "EncoderView":
        return EncoderView(language, self._given)

    @lazy
    def encoder(self) -> Encoder:
        return load_encoder(*self._given) if isinstance(self._given, Identity) else self._given

    def read(self, texts: Sequence[str]) -> Block:
        vectors = self.encoder.encode(list(texts))
        count = vectors.shape[1]
        parts = _VECTOR * scipy.sparse.eye_array(count, dtype=np.float32, format="csr")
        return Block(vectors, parts, np.arange(count, dtype=np.uint64))

    def clues(self, texts: list[str]) -> Iterator[Clue]:
        """List nothing, as no part of a vector belongs to one word."""
        return iter(())

    def settings(self) -> dict[str, Any]:
        return self._identity._asdict()

    @classmethod
    def from_settings(cls, language: Language, settings: Mapping[str, Any]) -> Self:
        return cls(language, Identity(*(str(settings[name]) for name in Identity._fields)))


class WholeTextView:
    """Each text as one feature, by which a model remembers the labels that it was given."""

    kind: ClassVar[str] = "texts"

    def __init__(self, language: Language) -> None:
        self.language = language

    def read(self, texts: Sequence[str]) -> Block:
        identity = scipy.sparse.eye_array(len(texts), dtype=np.float32, format="csr")
        return Block(identity, identity, name_keys(" ".join(text.split()) for text in texts))

    def clues(self, texts: list[str]) -> Iterator[Clue]:
        evidence = Evidence("", 0, 0, Entry("(a given label)", 0, source="model"), (), 0)
        return (Clue(row, row, 1.0, evidence) for row in range(len(texts)))

    def settings(self) -> dict[str, Any]:
        return {}

    @classmethod
    def from_settings(cls, language: Language, settings: Mapping[str, Any]) -> Self:
        return cls(language)


VIEWS: dict[str, type[View]] = {"words": WordView, "rules": RuleView, "encoder": EncoderView, "texts": WholeTextView}


def read_blocks(views: Sequence[View], texts: Sequence[str]) -> list[Block]:
    """Read `texts` in each of the `views`, splitting them into tokens only once."""
    tokens = tokenise(texts)
    return [view.read(tokens) for view in views]


def signals_of(blocks: Sequence[Block]) -> Singles:
    """Join the `signals` of the blocks that have any."""
    none = np.zeros((blocks[0].values.shape[0], 0), np.float32)
    return np.hstack([none, *(block.signals for block in blocks if block.signals is not None)])
