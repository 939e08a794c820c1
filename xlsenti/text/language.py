"""A language: its code, its letter case and the settings of its language file."""

import re
import unicodedata
from collections.abc import Mapping
from functools import cache, partial
from pathlib import Path
from typing import Any

import regex

from xlsenti.errors import InputError
from xlsenti.interpreter import lazy
from xlsenti.shipped import DATA, table_text
from xlsenti.text.grammar import load_grammar, read_language_file
from xlsenti.text.tokens import TEXT_END, split_sentences, split_tokens

_INVISIBLE = {"\u00ad": "", "\u200c": ""}
_OPTIONAL_MARKS = (
    "['\u0300-\u036f\u0591-\u05c7\u0610-\u061a\u0640\u064b-\u065f\u0670\u0730-\u074a\u093c\u09bc\u0a3c\u0b3c]"
)
"""Apostrophes, accents and tone marks; the vowel points of Hebrew, Arabic and Syriac; and the Indic nukta."""
_ETHIOPIC_SOUNDS = {
    row + order: chr(row + 5) + vowel
    for row in range(0x1200, 0x1358, 8)
    for order, vowel in enumerate(["ኧ", "ኡ", "ኢ", "አ", "ኤ", "", "ኦ", "ውአ"])
    if chr(row) != "አ"
}
"""Each syllable as a consonant and a vowel, since a suffix changes the vowel of a stem's last syllable."""
_OTHER_NAMES = (
    {"azeri": "az", "bangla": "bn", "bokmal": "nb", "bokmål": "nb", "darija": "ary", "farsi": "fa", "filipino": "tl"}
    | {"flemish": "nl", "frisian": "fy", "kiswahili": "sw", "kurmanji": "ku", "luganda": "lg", "mandarin": "zh"}
    | {"mandarin chinese": "zh", "maori": "mi", "norwegian": "nb", "nynorsk": "nn", "panjabi": "pa", "slovene": "sl"}
    | {"sorani": "ckb", "uighur": "ug", "zazaki": "zza"}
)
"""Common English names of shipped languages, besides those in languages.tsv."""


class Language:
    """The language with ISO 639 code `code`.

    `settings` are the contents of a language file, and add to the built-in ones. They are plain data, so a model can
    store them.
    """

    def __init__(self, code: str, settings: Mapping[str, Any] | None = None) -> None:
        self.code = language_code(code)
        self.settings = dict(settings or {})
        self.grammar = load_grammar(self.code, self.settings)
        self._casing = _INVISIBLE | self.grammar.casing
        self._has_casing = re.compile("|".join(map(re.escape, self._casing))).search

    def __repr__(self) -> str:
        return f"Language({self.code!r})"

    def is_assumed(self, lang: str | None) -> bool:
        """Whether the user named this language neither as `lang` nor by the `code` of a language file."""
        return lang is None and "code" not in self.settings

    def lower(self, text: str) -> str:
        """Composed Unicode in lower case, with the letters that the language writes alike made alike."""
        return self._lower(composed(text))

    def fold(self, text: str) -> str:
        """Lower case in the language's main alphabet, as typed on a keyboard without its own letters."""
        return self._fold(self._transliterate(self.lower(text)))

    def lower_words(self, words: list[str], keep: str = "") -> list[str]:
        """Words in lower case, plain type and the language's main alphabet. The capital letter `keep` stays."""
        joined = TEXT_END.join(map(partial(unicodedata.normalize, "NFKC"), words))
        joined = self._lower(joined.replace(keep, "\1")).replace("\1", keep) if keep else self._lower(joined)
        return self._transliterate(joined).split(TEXT_END) if words else []

    def fold_words(self, words: list[str]) -> list[str]:
        """Lower-case words without the language's own letters, and without any marks that people leave out."""
        joined = self._fold(TEXT_END.join(words))
        if self.grammar.ignore_diacritics:
            joined = re.sub(_OPTIONAL_MARKS, "", unicodedata.normalize("NFD", joined))
            joined = joined.translate(_ETHIOPIC_SOUNDS) if re.search("[\u1200-\u1357]", joined) else joined
        return joined.split(TEXT_END) if words else []

    def tokens(self, text: str) -> list[str]:
        """Words, numbers, emoji and punctuation, as typed."""
        return split_tokens(text)

    def sentences(self, text: str) -> list[str]:
        """The sentences with their spaces, so that they join to the text again."""
        return split_sentences(text, frozenset(self.grammar.abbreviations))

    def _lower(self, text: str) -> str:
        for letter, lower in self._casing.items() if self._has_casing(text) else ():
            text = text.replace(letter, lower)
        return text.lower()

    def _transliterate(self, text: str) -> str:
        letters = self.grammar.transliteration
        return self._other_alphabet.sub(lambda found: letters[found[0]], text) if letters else text

    def _fold(self, text: str) -> str:
        for letter, typed in self.grammar.folding.items():
            text = text.replace(letter, typed)
        return text

    @lazy
    def _other_alphabet(self) -> re.Pattern[str]:
        letters = sorted(self.grammar.transliteration, key=len, reverse=True)
        single = "".join(letter for letter in letters if len(letter) == 1)
        groups = [re.escape(group) for group in letters if len(group) > 1]
        return re.compile("|".join(groups + [f"[{re.escape(single)}]"] * bool(single)))


def composed(text: str) -> str:
    """Composed Unicode. Sorting the marks on one letter takes quadratic time, so a pile of them is taken in parts."""
    if len(text) < 256:
        return unicodedata.normalize("NFC", text)
    return "".join(unicodedata.normalize("NFC", part) for part in regex.split(r"(\p{M}{64})", text, concurrent=False))


def get_language(code: str | None = None, file: str | Path | None = None, *, default: str = "tr") -> Language:
    """The language that `code` names, or else the language file, or else `default`."""
    settings = {} if file is None else read_language_file(file, code or default)
    named = settings.get("code")
    if code and named and language_code(code) != language_code(named):
        raise InputError(f"the language file is for '{named}', not '{code}'. Change `lang=` or its code.", file)
    return Language(code or named or default, settings)


@cache
def language_code(name: str) -> str:
    """A language's usual code: `tr` for `tr`, `TR`, `tr-TR`, `tur` or `Turkish`."""
    typed = name.strip().lower()
    tag = re.fullmatch(r"([a-z]{2,3})(?:[-_][a-z0-9]+)*", typed)
    if tag and (DATA / tag[1]).is_dir():
        return tag[1]
    names = _shipped_names()
    if typed in names:
        return names[typed]
    if not tag:
        raise InputError(_unknown_language(name.strip()))
    from langcodes import standardize_tag

    # Norwegian is `no` or `nb`, and Tagalog `tl` or `fil`, so shipped codes are compared in their standard forms too.
    standard = standardize_tag(tag[1], macro=True).partition("-")[0]
    alike = (code for code in (standard, *names.values()) if standardize_tag(code, macro=True) == standard)
    return next((code for code in alike if (DATA / code).is_dir()), standard if len(tag[1]) > 2 else tag[1])


def _unknown_language(name: str) -> str:
    """Say what to give in place of a name that is neither a code nor a shipped language's."""
    from difflib import get_close_matches

    from babel import Locale

    if name.lower() == "auto":
        return "this command works in one language, so it cannot take 'auto'; give that language, such as tr or en"
    if codes := [code for code, known in Locale("en").languages.items() if known.lower() == name.lower()]:
        return f"no shipped language is called '{name}', so give its code, {codes[0]}"
    nearest = get_close_matches(name.lower(), _shipped_names(), n=1, cutoff=0.7)
    guess = f" Did you mean {nearest[0].title()}?" if nearest else ""
    return (
        f"'{name}' is not a language code or a shipped language's English name.{guess} "
        "`xlsenti languages` lists those; for any other language give its code of two or three letters."
    )


def _shipped_names() -> dict[str, str]:
    """The codes of the shipped languages, by their English names in lower case."""
    if not (DATA / "languages.tsv").is_file():
        return {}
    rows = (row.split("\t") for row in table_text("languages.tsv").splitlines()[1:] if not row.startswith("#"))
    return {name.lower(): code for code, name, *_ in rows} | _OTHER_NAMES
