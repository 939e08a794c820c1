"""An input file: where its bytes are, how they are compressed and encoded, and its lines of text."""

import codecs
import importlib
import io
import logging
import os
import re
import shutil
import sys
import weakref
import zlib
from collections import deque
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from functools import cached_property, lru_cache, partial
from pathlib import Path
from typing import IO, TextIO, TypeAlias

import pyarrow as pa

from xlsenti.corpus import limits
from xlsenti.corpus.vocabulary import code_page
from xlsenti.errors import NO_ROOM, InputError, NoRoomError
from xlsenti.scratch import scratch_folder

log = logging.getLogger(__name__)

PathLike: TypeAlias = str | os.PathLike[str]

_SAMPLE_BYTES = 1 << 20
_UNICODE = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be")
_COMPRESSION = re.compile(rb"(?P<gzip>\x1f\x8b)|(?P<bz2>BZh[1-9]1AY)|(?P<lzma>\xfd7zXZ)")
COMPRESSED_SUFFIXES = (".gz", ".bz2", ".xz")
_CONTROL = bytes([*range(9), *range(14, 26), *range(28, 32)])


def uncompressed_name(path: Path) -> Path:
    """Remove an extension of compression: `tweets.json.gz` becomes `tweets.json`."""
    return path.with_suffix("") if path.suffix.lower() in COMPRESSED_SUFFIXES else path


class Source:
    """A file that can be read many times. Standard input ("-") and pipes are first copied to a temporary file.

    It may be compressed, and in the Windows code page of `language`. With `quiet` that is not noted.
    """

    def __init__(self, path: PathLike, encoding: str | None = None, language: str = "tr", quiet: bool = False) -> None:
        self.path = self.file = Path(path)
        self.suffix = uncompressed_name(self.path).suffix.lower()
        self._given_encoding = encoding
        self._language = language
        self._level = logging.DEBUG if quiet else logging.INFO
        try:
            if os.fspath(path) == "-":
                self._copy = _remembered_copy(sys.stdin.buffer)
                self.file = self._copy.file
            elif not self.path.is_file():
                with self.path.open("rb") as pipe:
                    self._copy = _Copy(pipe)
                self.file = self._copy.file
            with self.file.open("rb") as stream:
                found = _COMPRESSION.match(stream.read(8))
        except OSError as error:
            if error.errno in NO_ROOM:
                raise NoRoomError.writing(f"a copy of {path}", error) from error
            raise InputError(f"cannot read it ({error.strerror}); give the path of a readable file", path) from error
        self.compression = found.lastgroup if found else None
        with self.binary() as stream:
            self.head = stream.read(_SAMPLE_BYTES)

    @contextmanager
    def binary(self) -> Iterator[IO[bytes]]:
        """Open the uncompressed bytes."""
        library = importlib.import_module(self.compression or "io")
        try:
            with library.open(self.file, "rb") as stream:
                yield stream
        except (OSError, EOFError, zlib.error, getattr(library, "LZMAError", OSError)) as error:
            raise InputError(f"cannot read it to the end ({error}); copy or download it again", self.path) from error

    @cached_property
    def encoding(self) -> str:
        """The encoding that was given, or else whichever fits of UTF-8, UTF-16 and the language's code page."""
        if self._given_encoding:
            return self._given_encoding
        with suppress(UnicodeError):
            codecs.getincrementaldecoder("utf-8")().decode(self.head, final=len(self.head) < _SAMPLE_BYTES)
            if len(self.head.translate(None, _CONTROL)) == len(self.head):
                return "utf-8"
        import chardet

        known = (*_UNICODE, code_page(self._language))
        found = chardet.detect(
            self.head,
            max_bytes=_SAMPLE_BYTES - 1,
            include_encodings=known,
            no_match_encoding="utf-8",
            compat_names=False,
        )
        if (encoding := found["encoding"]) is None:
            problem = f"this is not text but {found['mime_type']}; unpack it, or save it as UTF-8 CSV or XLSX"
            raise InputError(f"{problem}. If it is text with control characters, name its `encoding=`", self.path)
        if encoding not in _UNICODE and _has_utf8_words(self.head):
            raise self._invalid("utf-8")
        if encoding in ("ascii", "utf-8", "utf-8-sig"):
            return "utf-8"
        log.log(self._level, "%s: reading it as %s; `encoding=` names another", self.path, encoding)
        return encoding

    @cached_property
    def start(self) -> str:
        """Give the first few thousand characters."""
        with self.text(errors="replace") as stream:
            return stream.read(4096)

    def lines(self) -> Iterator[str]:
        """Read the lines, with their line ends."""
        with self.text() as stream:
            for number, line in _numbered(stream):
                if len(line) > limits.ROW_CHARACTERS:
                    raise InputError(limits.LONG_ROW, self.path, number)
                yield line.lstrip("\ufeff")  # files that were joined have a mark each

    def blocks(self, size: int) -> Iterator[bytes]:
        """Read whole lines as UTF-8, about `size` bytes at a time. Each block ends with a line end."""
        rest = b""
        for chunk in self._chunks(size):
            rest += chunk
            if end := rest.rfind(b"\n") + 1 or rest.rfind(b"\r", 0, -1) + 1:
                yield self._checked(rest[:end])
                rest = rest[end:]
            elif len(rest) > 4 * limits.ROW_CHARACTERS:
                deque(self.lines(), maxlen=0)  # raises the error, with the line's number
        if rest:
            yield self._checked(rest + b"\n")

    def _chunks(self, size: int) -> Iterator[bytes]:
        with self.binary() if self.encoding == "utf-8" else self.text() as stream:
            while chunk := stream.read(size):
                yield chunk.encode(errors="replace") if isinstance(chunk, str) else chunk

    def _checked(self, block: bytes) -> bytes:
        try:
            pa.scalar(block).cast(pa.string())
        except pa.ArrowInvalid as error:
            raise self._invalid(self.encoding) from error
        mark = codecs.BOM_UTF8
        return re.sub(b"(?m)^(?:%s)+" % mark, b"", block) if mark in block else block

    @contextmanager
    def text(self, errors: str = "strict") -> Iterator[TextIO]:
        """Open the text after any byte-order mark, with its line ends as they are."""
        try:
            "".encode(self.encoding)
        except LookupError as error:
            problem = f"there is no encoding {self.encoding!r}; give `encoding=` one such as utf-8 or windows-1254"
            raise InputError(problem, self.path) from error
        try:
            with self.binary() as binary, io.TextIOWrapper(binary, self.encoding, errors, newline="") as stream:
                if stream.read(1) != "\ufeff":
                    stream.seek(0)
                yield stream
        except UnicodeError as error:
            raise self._invalid(self.encoding) from error

    def _invalid(self, encoding: str) -> InputError:
        bad = None
        with suppress(UnicodeError), self.binary() as binary, io.TextIOWrapper(binary, encoding, "replace") as stream:
            bad = next((number for number, line in _numbered(stream) if "\ufffd" in line), None)
        example = code_page(self._language)
        if codecs.lookup(encoding).name == codecs.lookup(example).name:
            example = f"utf-8, or {'cp857' if example == 'cp1254' else 'a code page'} for a file from DOS"
        remedy = f"repair it, or name the file's encoding, such as `encoding=` {example}"
        return InputError(f"the line is not valid {encoding}; {remedy}", self.path, bad)


def _numbered(stream: TextIO) -> Iterator[tuple[int, str]]:
    """Number the lines, reading no more of one than shows that it is too long."""
    return enumerate(iter(partial(stream.readline, limits.ROW_CHARACTERS + 1), ""), 1)


def _has_utf8_words(sample: bytes) -> bool:
    """Tell damaged or mixed UTF-8 from a code page, which fits any bytes but hardly ever spells a word of UTF-8."""
    words = [word for word in sample.split() if not word.isascii()]
    return sum(word.decode(errors="ignore").encode() == word for word in words) > len(words) / 10


class _Copy:
    """A stream's bytes in a temporary file, which goes when nothing refers to it."""

    def __init__(self, stream: IO[bytes]) -> None:
        held = ExitStack()
        weakref.finalize(self, held.close)
        self.file = held.enter_context(scratch_folder()) / "input"
        with self.file.open("wb") as copy:
            shutil.copyfileobj(stream, copy)


_remembered_copy = lru_cache(maxsize=1)(_Copy)  # so that standard input can be opened again
