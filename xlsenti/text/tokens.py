"""Tokens and sentences, the same for every language."""

import json
import re
import unicodedata
from collections.abc import Iterator, Sequence
from functools import cache
from typing import Any, overload

import numpy as np
import pyarrow as pa
import regex

from xlsenti.interpreter import lazy
from xlsenti.text.arrays import Ints, Ragged, Strings, as_numpy, count_before, lengths_of, numbered_keys

TEXT_END = "\0"
"""The token after each text. It is always token 0."""
LINE_BREAK = "\n"
INLINE_TAG, BLOCK_TAG = "\ufffc", "\u2029"
"""The tokens that stand for HTML tags: one such as `<b>`, and one that ends a line."""
APOSTROPHES = "'’‘`´ʼʻ"

# No token holds a space or looks past one, so a text has the same tokens as its space-separated pieces.
_TOKEN = regex.compile(
    r"""(
      [.!?…]++ | \p{L}++(?![^ ,])
    | (?:https?://|www\.|pic\.twitter\.com)(?:[.,!?]*+[^\s.,!?]++)*+
    | (?=[\w+-]{1,40}+[.@:]\S)(?:
          (?=\p{L}++[.:](?:twitter|//))\p{L}+?(?=pic\.twitter\.com|https?://)
        | (?=\p{L}++(?<=www))\p{L}+?(?=www\.)
        | [\w.+-]{1,64}+@[\w-]{1,63}+(?:\.[A-Za-z]{2,63}+)++
        | (?:[A-Za-z0-9-]{1,63}+\.){1,4}?
          (?:(?:com|org|gov|edu|info|io|net(?=\.tr\b))(?:\.[a-z]{2})?\b | (?:net|[a-z]{2})(?=/\w))
          (?:/(?:[.,!?]*+[^\s.,!?]++)*+|['’]\p{L}++)?
    )
    | \#?\p{L}[\p{L}\p{M}\u00ad\u200c]*+(?:['’‘`´]\p{L}[\p{L}\p{M}]*+)*+
    | (?<!\w)@\w++
    | </?3++(?!\d) | \^_*+\^ | -_++-
    | [:;=]'?-?(?:\)++|\(++(?!\w)) | (?:(?<!\d)[:;=]-?[Dd]++|(?<!\w)[:;=]-?(?:[PpSs]++|[/|*]))(?![\w/])
    | [\d\#*]\ufe0f?\u20e3 | \d++(?:[.,/:]\d++)*+
    | \n(?!\p{Ll})  # Before a small letter, a line break only wraps a sentence.
    | ፡{2,}+ | \u2029 | [\U0001F1E6-\U0001F1FF]{2}
    | [^\s\p{M}\p{C}\p{Emoji_Modifier}](?:[\ufe0f\p{Emoji_Modifier}\U000E0020-\U000E007F]|\u200d\p{So})*+
    )""",
    regex.VERBOSE,
)
_BLOCK_TAGS = "article|blockquote|br|dd|div|dl|dt|h[1-6]|hr|li|ol|p|pre|section|table|td|th|tr|ul"
_INLINE_TAGS = "a|abbr|b|big|body|center|code|del|em|font|html|i|img|ins|mark|s|small|span|strong|sub|sup|tbody|u"
_TAG = rf"(?i:/?(?:{_BLOCK_TAGS}|{_INLINE_TAGS}))(?:\s[^<>=]{{1,40}}=[^<>]{{0,2000}}?)?\s?/?(?:>|&gt;)"
# Each branch begins with a fixed character, so that the search can skip to those.
_MARKUP = rf"""(?x)
      <(?P<tag>{_TAG})
    | &(?:lt;(?P<escaped_tag>{_TAG}) | (?:amp;)?(?P<entity>\#?\w{{2,8}};))
    | \\(?:[nrt] | (?P<code_points>u[0-9a-fA-F]{{4}}(?:\\u[0-9a-fA-F]{{4}})*+)) | \0
    | :(?:(?P<shortcode>[a-z+-][\w+-]{{1,50}}:) | (?<=\b[A-Za-z]:)\\\S*)  # A path on Windows has no escapes.
"""
_IS_STOP = np.isin(np.arange(256), list(b".,!?"))
_ESCAPES = {r"\n": "\n", r"\r": "\r", r"\t": "\t", "\0": " "}
_SENTENCE_END = r"""(?x)
      \n\s*+
    | (?<![.!?…。])[.!?…。]++["'”’)]*+\s++
    | (?<=\p{L}{2})(?<!(?:www|https?:)\S{0,80})[.!?…]++(?=\p{L}{2})(?!(?:com|net|org|gov|edu|tr)\b)
"""
_LAST_WORD = r"(?r)(?<!\w)(\p{L}{1,8}|\d{1,3})\.\s*$"
_pattern = cache(regex.compile)
"""Compiles a pattern when it is first needed, as most runs need few of them."""


class Tokens(Sequence[str]):
    """Some texts, cut into tokens once for every step that reads them. As a sequence it gives the texts.

    HTML, backslash escapes and emoji shortcodes are read as what they stand for.
    """

    distinct: Strings
    """The distinct tokens, as typed. A word is here twice if it also touches punctuation."""
    token: Ints
    """The number in `distinct` of each token of the texts in turn, with TEXT_END after each text."""

    def __init__(self, texts: Sequence[str]) -> None:
        self.texts = list(texts)
        self._edits: list[tuple[int, int, int]] = []
        """For each piece of markup: its text, the end of its replacement there, and how much longer it was."""
        plain = [
            self._without_markup(row, text)
            if "<" in text or "&" in text or "\\" in text or "\0" in text or (":" in text and text.count(":") > 1)
            else text
            for row, text in enumerate(self.texts)
        ]
        pieces, self._piece = _distinct_pieces(plain)
        self._piece_lengths = pieces.lengths
        # Most pieces are a space and one word, and need no search.
        is_other = ~pieces.letter_values(lambda letter: letter.isalpha() or letter in (" ", TEXT_END))
        is_searched = pieces.having(is_other) | (pieces.lengths == 1)
        whole, others = (~is_searched).nonzero()[0], is_searched.nonzero()[0]
        gaps_and_tokens = _TOKEN.split(" ".join(pieces.take(others).tolist()), concurrent=False)
        edges = count_before(lengths_of(gaps_and_tokens))[1:-1]
        starts = count_before(pieces.lengths[others] + 1)
        found = starts.searchsorted(edges[::2], "right") - 1
        searched, begin, end = others[found], edges[::2] - starts[found], edges[1::2] - starts[found]
        typed = pieces.slices(searched, begin, end)
        first, number = numbered_keys(typed.keys)
        self.distinct = Strings.concatenate([pieces.slices(whole, 1, pieces.lengths[whole]), typed.take(first)])
        number = np.append(np.arange(len(whole)), number + len(whole))
        piece, begin = np.append(whole, searched), np.append(np.ones_like(whole), begin)
        self._of_piece = Ragged.grouped(np.column_stack([number, begin]), piece, len(pieces))
        """For each distinct piece, its tokens and their places in it."""
        self.token = self._of_piece.values[:, 0].take(self._of_piece.members(self._piece[1:])[1])

    def __len__(self) -> int:
        return len(self.texts)

    def __iter__(self) -> Iterator[str]:
        return iter(self.texts)

    @overload
    def __getitem__(self, rows: int) -> str: ...
    @overload
    def __getitem__(self, rows: slice) -> list[str]: ...
    def __getitem__(self, rows: Any) -> Any:
        return self.texts[rows]

    @lazy
    def row(self) -> Ints:
        """For each token, the number of its text."""
        return count_before(self.token == 0)[:-1]

    def in_texts(self, tokens: Ints, offsets: Ints) -> Ints:
        """Turn places within some tokens into places in their texts as those were given, in characters."""
        rows, places = self.row[tokens], self._starts[tokens] + offsets
        if self._edits:
            row, end, growth = np.array(self._edits).T
            edits, before = (row << 32) + end, count_before(growth)
            places += before[edits.searchsorted((rows << 32) + places, "right")] - before[row.searchsorted(rows)]
        return places

    @lazy
    def _starts(self) -> Ints:
        """Where each token starts in its text, once that is without markup."""
        pieces = self._piece[1:]
        piece, member = self._of_piece.members(pieces)
        starts = count_before(self._piece_lengths[pieces])[piece] + self._of_piece.values[member, 1]
        text_starts = np.append(0, starts[self.token == 0] + len(TEXT_END)) + 1
        return np.asarray(starts - text_starts[self.row])

    def _without_markup(self, row: int, text: str) -> str:
        removed = 0

        def replace(markup: re.Match[str]) -> str:
            nonlocal removed
            meaning = _meaning(markup)
            removed += len(markup[0]) - len(meaning)
            self._edits.append((row, markup.end() - removed, len(markup[0]) - len(meaning)))
            return meaning

        return re.sub(_MARKUP, replace, text)


def tokenise(texts: Sequence[str]) -> Tokens:
    """The tokens of some texts, which may have been cut already."""
    return texts if isinstance(texts, Tokens) else Tokens(texts)


def split_tokens(text: str) -> list[str]:
    """The tokens of one plain text, as typed."""
    return [text] if text.isalpha() else _TOKEN.findall(text, concurrent=False)


def _meaning(markup: re.Match[str]) -> str:
    if tag := markup["tag"] or markup["escaped_tag"]:
        wraps = markup.string[markup.end() : markup.end() + 1].islower()
        return BLOCK_TAG if re.match(rf"(?i)/?(?:{_BLOCK_TAGS})\b", tag) and not wraps else INLINE_TAG
    if markup["entity"]:
        import html

        return html.unescape(f"&{markup['entity']}")
    if markup["code_points"]:
        return str(json.loads(f'"{markup[0]}"')).replace(TEXT_END, " ")
    if markup["shortcode"]:
        import emoji

        return emoji.emojize(markup[0], language="alias")
    return _ESCAPES.get(markup[0], markup[0])


def _distinct_pieces(texts: list[str]) -> tuple[Strings, Ints]:
    """Cut texts before each space, and before a stop that ends a word. Give the distinct pieces, and each's number.

    The piece " \\0" comes before and after each text.
    """
    encoded = (text.encode("utf-8", "surrogatepass") for text in ("", *texts, ""))
    data = np.frombuffer(f" {TEXT_END} ".encode().join(encoded), np.uint8)[:-1]
    is_start = np.append(data == ord(" "), True)
    last = is_start[1:].nonzero()[0]
    last = last.compress(_IS_STOP[data.take(last)])
    is_start[last.compress(~_IS_STOP[data.take(last - 1)])] = True
    starts = is_start.nonzero()[0]
    # From buffers, as `pyarrow.array` imports pandas wherever that is installed.
    buffers = [None, pa.py_buffer(starts.astype(np.int64, copy=False)), pa.py_buffer(data)]
    numbered = pa.Array.from_buffers(pa.large_binary(), len(starts) - 1, buffers).dictionary_encode()
    _, offsets, letters = numbered.dictionary.buffers()
    ends = np.frombuffer(offsets, np.int64, len(numbered.dictionary) + 1)
    data = np.frombuffer(letters, np.uint8, ends[-1])
    pieces = Strings(Strings.of([str(data.data, "utf-8", "surrogatepass")]).values, count_before(data >> 6 != 2)[ends])
    return pieces, as_numpy(numbered.indices).astype(np.intp)


def symbol(token: str, any_script: bool = True) -> str:
    """The usual form of a token that is no word. `:-)))` is `:)`, and any script's stops are `.`, `?`, `!` or `,`.

    Without `any_script` other scripts' marks stay as typed, as models of format 1 learned them.
    """
    first = token[0]
    if token.startswith("፡፡"):  # two Ethiopic word spaces, typed for a full stop
        return "." if any_script else " ".join(token)
    if first in ".!?…":
        return "?" if "?" in token else "!" if "!" in token else "."
    if first in ":;=<" and len(token) > 2:
        token = token.lower().replace("-", "")
        return token.rstrip(token[-1]) + token[-1]
    if first.isascii() or first.isalnum() or "\U0001f1e6" <= first <= "\U0001f1ff":
        return token.lower()
    if any_script and _pattern(r"(?!\p{Emoji})\p{Terminal_Punctuation}").match(first):
        name = unicodedata.name(first, "")
        is_stop = _pattern(r"\p{Sentence_Terminal}").match(first) or "SHAD" in name
        return "?" if "QUESTION" in name else "!" if "EXCLAMATION" in name else "." if is_stop else ","
    return LINE_BREAK if first == BLOCK_TAG else first  # an emoji without its skin tone or gender


def split_sentences(text: str, abbreviations: frozenset[str] = frozenset()) -> list[str]:
    """Cut a text after each sentence. The pieces keep their spaces, so that they join to the text again."""
    sentences, start = [], 0
    for end in _pattern(_SENTENCE_END).finditer(text):
        last = _pattern(_LAST_WORD).search(text[max(start, end.start() - 10) : end.end()])
        if last and LINE_BREAK not in end[0]:
            is_ordinal = last[1].isdigit() and text[end.end() : end.end() + 1].islower()
            if is_ordinal or last[1].lower() in abbreviations or (len(last[1]) == 1 and last[1].isupper()):
                continue
        sentences.append(text[start : end.end()])
        start = end.end()
    return [*sentences, text[start:]] if start < len(text) else sentences
