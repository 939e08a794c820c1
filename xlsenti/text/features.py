"""Words and pairs of words as features, for many texts at once (Ponomareva 2014, chapter 3)."""

import re
import tomllib
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from hashlib import blake2b
from typing import Literal, NamedTuple, TypeAlias

import numpy as np
import scipy
from numpy.typing import NDArray

from xlsenti.errors import InputError, check_choice
from xlsenti.interpreter import lazy
from xlsenti.numeric.arrays import distinct
from xlsenti.shipped import DATA
from xlsenti.text.analysis import Analyser
from xlsenti.text.arrays import Ints, Keys, Ragged, Strings, numbered
from xlsenti.text.key_tables import GOLDEN
from xlsenti.text.language import Language
from xlsenti.text.segmentation import character_clusters
from xlsenti.text.tokens import INLINE_TAG, TEXT_END, Tokens, split_tokens, symbol, tokenise
from xlsenti.text.words import LONGEST_WORD, split_words, with_repeats

Indices: TypeAlias = NDArray[np.int32]
Form: TypeAlias = Literal["folded", "token", "stem", "lemma"]

NEGATED = "¬"
"""Put before a word that a negator reaches."""
_NUMBER = "0"
_NEGATION_REACH = 4
_LETTER_RUNS = range(3, 6)
_HASHTAG = re.compile(r"#(?<=\t#)(?=\w)")
_SYLLABLE = re.compile("[\u1200-\u1357\uac00-\ud7a3]")
_STRETCH = re.compile(r"(\D)\1\1+")
"""As in "sooo", which is read with the letter twice."""


@dataclass(frozen=True)
class FeatureSettings:
    """How a text becomes terms. It is plain data, so a model can store it."""

    form: Form = "folded"
    """`folded` is the typed word in plain lower case. The others take standard spellings and expand contractions."""
    bigrams: bool = True
    replace_numbers: bool = False
    stop_words: tuple[str, ...] = ()
    negators: tuple[str, ...] = ()
    """Each tags up to four words after it, as far as punctuation or a conjunction."""

    def __post_init__(self) -> None:
        check_choice("the word form", self.form, Form)
        if self.bigrams not in (True, False) or not all(isinstance(w, str) for w in (*self.stop_words, *self.negators)):
            raise InputError("bigrams must be true or false, and the stop words and negators must be texts")


class WordLists(NamedTuple):
    stop_words: tuple[str, ...]
    negators: tuple[str, ...]


def word_lists(language: Language) -> WordLists:
    """The thesis's lists for English. Other languages' come from their language files."""
    if (file := DATA / language.code / "features.toml").is_file():
        own = tomllib.loads(file.read_text(encoding="utf-8"))
        return WordLists(tuple(own["stop_words"]), tuple(own["negators"]))
    rules = language.grammar.rules
    cues = set(language.grammar.cues)
    return WordLists(
        tuple(word for word in language.grammar.function_words if word not in cues),
        tuple(word for rule in rules if rule.name == "negation" for word in rule.words),
    )


@dataclass(frozen=True)
class Ngrams:
    """The terms of some texts. The terms are numbered: first the `words`, then the `pairs` of their numbers."""

    words: list[str]
    pairs: Indices
    lengths: NDArray[np.int64]
    """The number of words in each text."""
    term: Indices
    """With `row`, each use of a term and its text: first those of the words, in order, and then those of the pairs."""
    row: Indices
    token: Indices
    """For each use of a word, its token, as an index of `Tokens.token`."""
    extents: Indices | None = None
    """Where each use of a word begins, and in a second row ends, within its token. None if no token was cut."""

    @lazy
    def keys(self) -> Keys:
        """A number for each term that is the same in every set of texts."""
        words = name_keys(self.words)
        return np.concatenate([words, words[self.pairs[:, 0]] * GOLDEN ^ words[self.pairs[:, 1]]])

    def name(self, term: int) -> str:
        parts = [term] if term < len(self.words) else self.pairs[term - len(self.words)]
        return " ".join(self.words[word] for word in parts)

    def characters(self, tokens: Tokens) -> tuple[Ints, Ints]:
        """Where each use of a term begins and ends in its text."""
        left = _pair_starts(self.row[: len(self.token)]) if len(self.pairs) else np.zeros(0, np.intp)
        whole = 0 * self.token, tokens.distinct.lengths[tokens.token[self.token]]
        start, end = (tokens.in_texts(self.token, at) for at in (whole if self.extents is None else self.extents))
        return np.append(start, start[left]), np.append(end, end[left + 1])

    def counts(self, *, presence: bool = False) -> "scipy.sparse.csr_array":
        """Texts by terms."""
        shape = len(self.lengths), len(self.words) + len(self.pairs)
        matrix = scipy.sparse.csr_array((np.ones(len(self.term), np.float32), (self.row, self.term)), shape)
        if presence:
            matrix.data[:] = 1
        return matrix


class NgramReader:
    """Finds the words and pairs of words in texts.

    In a script without spaces each character counts as a word, with its vowels and marks. Pairs of those classify as
    well as a dictionary's words do, and a stored model then depends on no dictionary.
    """

    def __init__(self, language: Language, settings: FeatureSettings | None = None) -> None:
        self.language, self.settings = language, settings or FeatureSettings()
        form = self.settings.form
        if form != "folded":
            self._analyser = Analyser(language, _dictionary(language) if form == "lemma" else [])
        if form == "stem":
            import Stemmer

            try:
                self._stemmer = Stemmer.Stemmer(language.code, 0)
            except KeyError:
                raise InputError(f"there is no stemmer for '{language.code}'; choose another word form") from None

    def __reduce__(self) -> tuple[type["NgramReader"], tuple[Language, FeatureSettings]]:
        return NgramReader, (self.language, self.settings)

    def read(self, texts: Sequence[str]) -> Ngrams:
        tokens = tokenise(texts)
        words, word, token, extents = self._words(tokens)
        kept = (word != 0) & ~self._among(words, (*self.settings.stop_words, INLINE_TAG))[word]
        if self.settings.negators:
            tagged = self._negated(words, word) & kept
            negated, number = np.unique(word[tagged], return_inverse=True)
            word[tagged] = len(words) + number
            words += [NEGATED + words[i] for i in negated.tolist()]
        word, token = word[kept], token[kept]
        row = tokens.row.astype(np.int32)[token]
        left = _pair_starts(row) if self.settings.bigrams else np.zeros(0, np.intp)
        pairs, pair = distinct(word[left].astype(np.int64) * len(words) + word[left + 1])
        return Ngrams(
            words,
            np.column_stack(np.divmod(pairs, len(words))).astype(np.int32),
            np.bincount(row, minlength=len(texts)),
            term=np.append(word, pair + len(words)),
            row=np.append(row, row[left]),
            token=token.astype(np.int32),
            extents=None if extents is None else extents[:, kept],
        )

    def spelt_out(self, words: list[str]) -> list[str]:
        """The words as `letter_runs` should read them: Hangul and Ethiopic syllables as consonants and vowels."""
        if not (self.language.grammar.ignore_diacritics and _SYLLABLE.search("".join(words))):
            return words
        syllabic = list(filter(_SYLLABLE.search, words))
        sounds = dict(zip(syllabic, self.language.fold_words(syllabic), strict=True))
        return [sounds.get(word, word) for word in words]

    def _words(self, tokens: Tokens) -> tuple[list[str], Indices, Ints, Indices | None]:
        """The distinct words, of which the first is a text's end; and each use's word, token and extent in that."""
        parts = character_clusters(tokens.distinct) if self.language.grammar.word_boundaries else None
        forms, of_piece = self._forms((tokens if parts is None else parts).distinct.tolist())
        words, number = numbered(forms)
        word = number.astype(np.int32)[of_piece.values]
        if parts is None:
            token, member = of_piece.members(tokens.token)
            return words, word[member], token, None
        token, part = parts.of_token.members(tokens.token)
        use, member = of_piece.members(parts.of_token.values[part])
        return words, word[member], token[use], parts.extents.astype(np.int32)[:, part[use]]

    def _forms(self, tokens: list[str]) -> tuple[list[str], Ragged]:
        """Some words in the form of the settings, and the numbers of each token's."""
        settings, any_script = self.settings, self.language.grammar.word_boundaries
        spelt = [token[:LONGEST_WORD] if token[0].isalpha() else symbol(token, any_script) for token in tokens]
        if settings.replace_numbers:
            spelt = [_NUMBER if token[0].isdigit() else token for token in spelt]
        if settings.form == "folded":
            forms = self.language.fold(_HASHTAG.sub("# ", "\t".join(spelt))).split("\t")[: len(spelt)]
            for i in with_repeats(Strings.of(forms), 3).tolist():
                forms[i] = _STRETCH.sub(r"\1\1", forms[i]) if forms[i][-1].isalpha() else forms[i]
            return split_words(forms)
        words, _, of_token, _ = self._analyser.read_tokens(Strings.of(spelt))
        forms = words.lemmas() if settings.form == "lemma" else words.spellings()
        if settings.form == "stem":
            forms = [stem or form for stem, form in zip(self._stemmer.stemWords(forms), forms, strict=True)]
        return [TEXT_END, *forms], Ragged(of_token.values + 1, of_token.offsets)

    def _among(self, words: list[str], listed: Sequence[str]) -> NDArray[np.bool_]:
        """Which of the words are listed, once the list is in their form."""
        forms, of_word = self._forms([word for word in listed if len(split_tokens(word)) == 1])
        wanted = {forms[i] for i in of_word.take((of_word.lengths == 1).nonzero()[0]).values.tolist()}
        return np.fromiter(map(wanted.__contains__, words), bool)

    def _negated(self, words: list[str], word: Indices) -> NDArray[np.bool_]:
        """Which uses have a negator shortly before them, with no stop between."""
        grammar, places = self.language.grammar, np.arange(len(word))
        stops = self._among(words, (*grammar.conjunctions, *grammar.clause_words)) | [
            not w[:1].isalnum() for w in words
        ]
        negator, stop = (
            np.maximum.accumulate(np.where(marks[word], places, -1))
            for marks in (self._among(words, self.settings.negators), stops)
        )
        return (negator > stop) & (places > negator) & (places <= negator + _NEGATION_REACH)


def _pair_starts(row: Indices) -> NDArray[np.intp]:
    """Which words have another after them in the same text."""
    return np.flatnonzero(row[1:] == row[:-1])


def _dictionary(language: Language) -> list[str]:
    """English morphology finds only the lemmas that it is given."""
    if language.code != "en":
        return []
    import wordfreq

    return sorted(wordfreq.top_n_list("en", 30_000))


def letter_runs(words: Sequence[str]) -> tuple[Indices, Keys]:
    """Each run of three to five letters in each word, whose ends count as letters: the word's number and a key."""
    spaced = Strings.of([f" {word} " for word in words])
    letters, word = spaced.values, spaced.owners.astype(np.int32)
    key, found = letters.astype(np.uint64), []
    for length in range(2, _LETTER_RUNS.stop):
        key = key[:-1] * GOLDEN + letters[length - 1 :]
        if length in _LETTER_RUNS:
            inside = np.flatnonzero(word[: len(key)] == word[length - 1 :])
            found.append((word[inside], key[inside]))
    owners, keys = zip(*found, strict=True)
    return np.concatenate(owners), np.concatenate(keys)


def name_keys(names: Iterable[str]) -> Keys:
    """The first eight bytes of each name's BLAKE2b digest. Model files store keys, so they must never change."""
    digests = [blake2b(name.encode(errors="surrogatepass"), digest_size=8).digest() for name in names]
    return np.frombuffer(b"".join(digests), "<u8")
