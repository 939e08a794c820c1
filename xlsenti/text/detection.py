"""Tell which language texts are in, by a Naive Bayes model of their byte n-grams (Lui and Baldwin 2012)."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np
from numpy.typing import NDArray

from xlsenti.shipped import DATA, table_text
from xlsenti.text.arrays import MISSING, Strings, lengths_of, load_arrays
from xlsenti.text.key_tables import KeyTable
from xlsenti.text.language import composed

PROFILES = DATA / "profiles.arrow"
STEP = 0.5
"""The unit of `Profiles.weights`, in nats."""
FEWEST_TEXTS = 20

_LONGEST_NGRAM, _LETTERS_READ, _TEXTS_AT_ONCE = 6, 160, 200
_NOT_WORDS = re.compile(r"(?<!\S)(?:[@#]|https?:|www\.|RT )\S*+|<[^<>]*+>|&#?\w+;|[\d_]+")
_REPEATED = re.compile(r"(..?)\1\1+")
"""Stretched letters and laughter, which look like Estonian or Javanese."""
_WRITTEN_PRIOR, _ENGLISH_PRIOR = 2.0, 3.5
"""The log odds of a language that has a written language file, and of English and Turkish, against any other."""
_MOST_TEXTS, _PLAIN_SHARE, _PLAIN_LEAD = 300, 0.4, 8
"""Texts are plainly in a language that has this share of them, and so many times as many as the assumed one."""


@dataclass(frozen=True, eq=False, repr=False)
class Profiles:
    """py3langid's model. A language has a column for each of its alphabets and varieties."""

    codes: Strings
    ngrams: KeyTable
    weights: NDArray[np.uint8]
    """N-grams by columns, flattened: how far the n-gram's log probability is above the column's floor. Then zeros."""
    floors: NDArray[np.float32]


def identify(
    texts: Sequence[str], rival: str = "", *, shipped: bool = False
) -> tuple[NDArray[np.object_], NDArray[np.float32]]:
    """Each text's likeliest language, with `shipped` of those that have a lexicon; and its log odds against `rival`."""
    codes, priors = _languages(shipped)
    found, leads = np.zeros(len(texts), np.intp), np.zeros(len(texts), np.float32)
    # Texts of like length go together, as each is padded to the longest.
    by_length = lengths_of(texts).argsort()
    for start in range(0, len(texts), _TEXTS_AT_ONCE):
        rows = by_length[start : start + _TEXTS_AT_ONCE]
        scores = _log_likelihoods([texts[row] for row in rows.tolist()]) + priors
        found[rows] = scores.argmax(axis=1)
        leads[rows] = scores.max(axis=1) - scores[:, codes == rival].max(axis=1, initial=-np.inf)
    return codes[found], leads


def _log_likelihoods(texts: Sequence[str]) -> NDArray[np.float32]:
    """Texts by columns. Overlapping n-grams are far from independent, so a text of n counts as one of √n would."""
    profiles = _profiles()
    lines = (_NOT_WORDS.sub("", composed(text[:_LETTERS_READ]).replace("İ", "i").lower()) for text in texts)
    words = (_REPEATED.sub(r"\1", line).split() for line in lines)
    spelt = Strings.of([f" {' '.join(line)} ".encode(errors="ignore").decode("latin-1") for line in words])
    rows, end = spelt.owners, spelt.places + 1
    longest = np.full(len(rows), MISSING)
    for length in range(1, _LONGEST_NGRAM + 1):
        ngram = profiles.ngrams.find(spelt.slice_keys(rows, np.maximum(end - length, 0), end))
        longest = np.where(ngram == MISSING, longest, ngram)
    # The last row of weights is of zeros, and pads the shorter texts.
    padded = np.full((spelt.lengths.max(), len(texts)), MISSING)
    padded[spelt.places, rows] = longest
    sums = profiles.weights.reshape(-1, len(profiles.floors)).take(padded, axis=0).sum(axis=0, dtype=np.uint16)
    counts = spelt.sums(longest != MISSING)
    logs = sums * STEP + counts[:, None] * profiles.floors
    return np.asarray(logs / np.sqrt(np.maximum(counts, 1))[:, None], np.float32)


def other_language(texts: Sequence[str], assumed: str) -> str | None:
    """The language that many texts are plainly in, where few are in `assumed`.

    Gives None for a few texts, for a mix of languages, and where the model does not know `assumed`.
    """
    worded = _worded(texts)
    if len(worded) < FEWEST_TEXTS or assumed not in _languages()[0]:
        return None
    wins = Counter(identify(worded)[0].tolist())
    ((code, count),) = wins.most_common(1)
    return code if count >= _PLAIN_SHARE * len(worded) and count > _PLAIN_LEAD * wins[assumed] else None


def likeness(texts: Sequence[str], code: str) -> int:
    """How many more of the first texts are in a language than in any other."""
    wins = Counter(identify(_worded(texts))[0].tolist())
    return wins.pop(code, 0) - max(wins.values(), default=0)


def _worded(texts: Sequence[str]) -> list[str]:
    return [text for text in texts[:_MOST_TEXTS] if any(map(str.isalpha, text[:_LETTERS_READ]))]


@cache
def has_written_file(code: str) -> bool:
    """Whether a language has a written language file, as those have that users bring most."""
    return (DATA / code / "language.toml").is_file()


@cache
def _profiles() -> Profiles:
    return load_arrays(Profiles, PROFILES)


@cache
def _languages(shipped: bool = False) -> tuple[NDArray[np.object_], NDArray[np.float32]]:
    """Each column's code and log prior. `zxx` is the code of text in no language."""
    codes = _profiles().codes.tolist()

    def prior(code: str) -> float:
        if code in ("en", "tr"):
            return _ENGLISH_PRIOR
        if code == "zxx" or (shipped and not (DATA / code / "lexicon.tsv.gz").is_file()):
            return -np.inf
        return _WRITTEN_PRIOR * has_written_file(code)

    return np.array(codes, object), np.array(list(map(prior, codes)), np.float32)


@cache
def common_words() -> dict[str, frozenset[str]]:
    """The hundred commonest words of each language that wordfreq has."""
    rows = (row.split("\t") for row in table_text("common-words.tsv").splitlines()[1:])
    return {code: frozenset(words.split()) for code, words in rows}
