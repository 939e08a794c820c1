"""Split texts into folds, so that no text is judged by a model that saw a copy or near-copy of it."""

import string
import zlib
from collections.abc import Sequence

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import scipy
from numpy.typing import NDArray

from xlsenti.numeric.arrays import Rows, distinct

_NOT_A_WORD = r"^(rt|via|\W*@.*|.*(https?:|www\.|\.\w+/).*)?$"
"""What a repost adds or changes: its mark, mentions and links."""
_PUNCTUATION = string.punctuation.replace("@", "") + "…“”‘’«»"
_MIN_SHARED_WORDS = 6
_MIN_SHARE_OF_SHORTER, _MIN_SHARE_OF_LONGER = 0.8, 0.5
_KEY_WORDS = 3
"""A text is compared with those that have one of so many of its rarest words among theirs."""


def duplicate_groups(texts: Sequence[str]) -> NDArray[np.uint32]:
    """Give each text a number that it shares with its copies and near-copies, whatever the order of the texts.

    Texts are copies if their words are the same apart from case, punctuation, mentions and links. They are near-copies
    if they share most of their words, as a retweet does that was cut short or has a comment added.
    """
    presence, hashes = _word_presence(texts)
    groups = presence @ hashes
    # A text without words, such as a bare link, equals only itself.
    for row in np.flatnonzero(groups == 0).tolist():
        groups[row] = zlib.crc32(texts[row].encode(errors="replace"))
    _, first, number = np.unique(groups, return_index=True, return_inverse=True)
    groups, (left, right) = groups[first], _near_copies(presence[first], hashes)
    while (groups[left] != groups[right]).any():
        np.minimum.at(groups, left, groups[right])
        np.minimum.at(groups, right, groups[left])
    return np.asarray(groups[number], np.uint32)


def assign_folds(groups: NDArray[np.uint32], strata: NDArray[np.intp], folds: int, seed: int) -> NDArray[np.intp]:
    """Deal out each stratum's `groups` evenly to so many `folds`, in an order that `seed` decides."""
    _, first, group = np.unique(groups, return_index=True, return_inverse=True)
    order = np.lexsort((np.random.default_rng(seed).random(len(first)), strata[first]))
    return np.argsort(order)[group] % folds


def _word_presence(texts: Sequence[str]) -> tuple["scipy.sparse.csr_array", NDArray[np.uint32]]:
    """Make a matrix of texts by words, and list the words' hashes in ascending order."""
    pieces = pc.utf8_split_whitespace(pa.array([text.encode(errors="replace") for text in texts], pa.large_string()))
    encoded = pieces.flatten().dictionary_encode()
    words = pc.utf8_trim(pc.utf8_lower(encoded.dictionary), _PUNCTUATION)
    words = pc.replace_substring(pc.replace_substring_regex(words, _NOT_A_WORD, ""), "ı", "i")
    hashes, number = distinct(np.fromiter(map(zlib.crc32, words.cast(pa.large_binary()).to_pylist()), np.uint32))
    word, starts = number[np.from_dlpack(encoded.indices).astype(np.intp)], np.from_dlpack(pieces.offsets).copy()
    # The hash of an empty word is 0.
    presence = scipy.sparse.csr_array((hashes[word] > 0, word, starts), (len(texts), len(hashes)))
    presence.sum_duplicates()
    presence.eliminate_zeros()
    return presence, hashes


def _near_copies(presence: "scipy.sparse.csr_array", hashes: NDArray[np.uint32]) -> tuple[Rows, Rows]:
    """Find pairs of similar rows among those that share a rare word."""
    lengths, frequencies = np.diff(presence.indptr), np.bincount(presence.indices, minlength=len(hashes))
    row, word = np.repeat(np.arange(len(lengths)), lengths), presence.indices
    usable = (frequencies[word] > 1) & (lengths[row] >= _MIN_SHARED_WORDS)
    row, word = row[usable], word[usable]
    word = word[np.argsort(row * (len(lengths) + 1) + frequencies[word], kind="stable")]
    is_key = np.arange(len(row)) - np.searchsorted(row, row) < _KEY_WORDS
    order = np.argsort(word[is_key], kind="stable")
    row, word = row[is_key][order], word[is_key][order]
    # Each text is paired with the next two that have the same key word.
    left, right = np.hstack([np.array([row[:-gap], row[gap:]])[:, word[:-gap] == word[gap:]] for gap in (1, 2)])
    shared = np.diff(presence[left].multiply(presence[right]).tocsr().indptr)
    shorter, longer = np.sort([lengths[left], lengths[right]], axis=0)
    needed = np.maximum(np.maximum(_MIN_SHARE_OF_SHORTER * shorter, _MIN_SHARE_OF_LONGER * longer), _MIN_SHARED_WORDS)
    return left[shared >= needed], right[shared >= needed]
