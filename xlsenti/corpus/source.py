"""An input file: where its bytes are, and its lines of text."""

import logging
import math
import os
import re
import shutil
import sys
import tempfile
import weakref
from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property, lru_cache, partial
from pathlib import Path
from typing import IO, TypeAlias

from xlsenti.corpus import limits
from xlsenti.corpus.vocabulary import code_page
from xlsenti.errors import InputError

log = logging.getLogger(__name__)

PathLike: TypeAlias = str | os.PathLike[str]

_SAMPLE_BYTES = 1 << 20
_MOST_MESS = 0.3  # real windows-1254 reviews score up to 0.2, and damaged UTF-8 read as windows-1254 about 0.45
_CONTROL = re.compile(r"[\x00-\x08\x0e-\x19\x1c-\x1f]")
_NOT_TEXT = "this is not text in a known encoding; save it as UTF-8 CSV or XLSX, or name its encoding with --encoding"


class Source:
    """A file that can be read many times. Standard input and pipes are first copied to a temporary file."""

    def __init__(self, path: PathLike, encoding: str | None = None, language: str = "tr") -> None:
        self.path = self.file = Path(path)
        self.suffix = self.path.suffix.lower()
        self._given_encoding = encoding
        self._language = language
        try:
            if os.fspath(path) == "-":
                self._copy = _remembered_copy(sys.stdin.buffer)
                self.file = self._copy.file
            elif not self.path.is_file():
                with self.path.open("rb") as pipe:
                    self._copy = _Copy(pipe)
                self.file = self._copy.file
            with self.file.open("rb") as stream:
                self.head = stream.read(_SAMPLE_BYTES)
        except OSError as error:
            raise InputError(f"cannot read it ({error.strerror}); give the path of a readable file", path) from error

    @cached_property
    def encoding(self) -> str:
        """The encoding that was given, or else whichever fits of UTF-8, UTF-16 and the language's code page."""
        if self._given_encoding:
            return self._given_encoding
        from charset_normalizer import from_bytes

        sample = self.head
        if len(sample) == _SAMPLE_BYTES:
            end = max(sample.rfind(b"\n"), sample.rfind(b" "))
            sample = sample[: end + end % 2]  # between two characters, in UTF-16 too
        candidates = ["utf_8", "utf_16", code_page(self._language)]
        matches = from_bytes(sample, threshold=math.inf, cp_isolation=candidates, preemptive_behaviour=False)
        # Emoji look like a mess to the library, so only a code page is judged on that. It fits almost any bytes.
        fitting = {match.encoding for match in matches if match.encoding.startswith("utf") or match.chaos < _MOST_MESS}
        encoding = min(fitting, key=candidates.index, default="utf_8")
        if encoding != "utf_8":
            log.info("%s: reading it as %s; --encoding names another", self.path, encoding)
        return encoding

    @cached_property
    def start(self) -> str:
        """The first few thousand characters, which must look like text."""
        try:
            text = self.head[:8192].decode(self.encoding, "replace").lstrip("\ufeff")
        except (LookupError, UnicodeError) as error:
            problem = f"there is no encoding {self.encoding!r}; give --encoding one such as utf-8 or windows-1254"
            raise InputError(problem, self.path) from error
        if len(_CONTROL.findall(text)) > len(text) / 20:
            raise InputError(_NOT_TEXT, self.path)
        return text

    def lines(self) -> Iterator[str]:
        """The lines, with their line ends."""
        try:
            with self.file.open(encoding=self.encoding, newline="") as stream:
                for number, line in enumerate(iter(partial(stream.readline, limits.ROW_CHARACTERS + 1), ""), 1):
                    if len(line) > limits.ROW_CHARACTERS:
                        problem = f"the line is longer than {limits.ROW_CHARACTERS:,} characters; split it"
                        raise InputError(problem, self.path, number)
                    yield line.lstrip("\ufeff") if number == 1 else line
        except UnicodeError as error:
            bad = None
            with suppress(UnicodeError), self.file.open(encoding=self.encoding, errors="replace") as stream:
                bad = next((number for number, line in enumerate(stream, 1) if "\ufffd" in line), None)
            remedy = f"repair it, or name the file's encoding, such as --encoding {code_page(self._language)}"
            problem = f"the line is not valid {self.encoding}; {remedy}"
            raise InputError(problem, self.path, bad) from error


class _Copy:
    """A stream's bytes in a temporary file, which goes when nothing refers to it."""

    def __init__(self, stream: IO[bytes]) -> None:
        handle, name = tempfile.mkstemp(prefix="xlsenti-")
        self.file = Path(name)
        weakref.finalize(self, self.file.unlink, missing_ok=True)
        with open(handle, "wb") as copy:
            shutil.copyfileobj(stream, copy)


_remembered_copy = lru_cache(maxsize=1)(_Copy)  # so that standard input can be opened again
