"""The dictd format, in which FreeDict's dictionaries come: an index of offsets into a file of entries."""

import gzip
import re
import string
import unicodedata
import zlib
from collections.abc import Iterator
from pathlib import Path

import regex

from xlsenti.corpus import limits
from xlsenti.corpus.reading import with_ending
from xlsenti.corpus.source import Source
from xlsenti.errors import InputError
from xlsenti.translation.dictionary.pairs import NOTE, NOTE_MARK, Pair, part_of_speech, split_senses

_REMEDY = "install the dictionary again"
_MOST_HEADWORDS = 20
_SUFFIXES = (".index", ".dict.dz", ".dict")
_DIGITS = {digit: value for value, digit in enumerate(string.ascii_uppercase + string.ascii_lowercase + "0123456789+/")}
_DESCRIPTION_BYTES = 5000
"""How much of the start is searched for the name of the dictionary's maker."""
_SENSE_NUMBER = re.compile(r"^\s*\d+\.(?:\s|$)")
_SECTION_NUMBER = re.compile(r"^[IVX]+\.(?:\s+(<[^<>]*>)|(?=\s)|$)")
_SUBSENSE_LETTER = re.compile(r"^\s*[a-z]\.(?:\s|$)")
_PHRASE_AND_INDENT = re.compile(r" ?\w.*?\S {2}")
_NEXT_DEFINITION = re.compile(r"(?:^|\s)\d+\.$")
_PART_OF_SPEECH = re.compile(r"<([^<>]*)>\s*$")
_RUN_ON = re.compile(r"[.!?](?:\s|$)|\S {2}\S")
_REMARK = re.compile(r'\s*(?:"|see\b|(?:synonym|antonym|note)s?:)', re.IGNORECASE)
_TRANSLATION = regex.compile(r"[\p{L}\p{M}]+(?:[ '-][\p{L}\p{M}]+){0,3}")
_MISREAD_L = re.compile(r"I(?<=[a-zâçğıîöşûü]I)")
"""Scanned dictionaries have a capital I for l inside words."""
_AFFIX = re.compile(r"\s*\((?:sonek|önek|prefix|suffix)\)")
_USAGE = re.compile(r"(?:^| )(?:about|at|away|down|for|from|in|into|of|off|on|out|over|the|to|up|very|with) ile ")
"""FreeDict's Turkish for "with this word": what follows translates the phrase, not the headword."""
_CROSS_REFERENCE = re.compile(r"\s*\((?:bak|see|cf)\.?\)")


def find_files(path: Path) -> tuple[Path, Path] | None:
    """The index and the entries, if `path` is either or is their name without a suffix."""
    suffix = next((suffix for suffix in _SUFFIXES if path.name.lower().endswith(suffix)), "")
    index, *bodies = (with_ending(str(path)[: -len(suffix) or None], ending) for ending in _SUFFIXES)
    if not suffix and (path.exists() or not index.is_file()):
        return None
    body = next(filter(Path.is_file, bodies), None)
    if body is None or not index.is_file():
        raise InputError(f"a dictd dictionary needs both {index.name} and {bodies[0].name} in one folder", path)
    return index, body


def read(index: Path, body: Path) -> Iterator[Pair]:
    """Each headword with each of its translations, in the order of the senses."""
    entries = _unpacked(body)
    own_lines = _wikdict_lines if b"WikDict" in entries[:_DESCRIPTION_BYTES] else _own_lines
    for entry in _entries(entries, index, body):
        heading, *lines = entry.strip().split("\n")
        headwords = _terms(heading.partition(" /")[0])[:_MOST_HEADWORDS]
        pos = part_of_speech(named[1]) if (named := _PART_OF_SPEECH.search(heading)) else ""
        for translation in (term for line in own_lines(lines) for term in _terms(line)):
            yield from (Pair(word, translation, pos) for word in headwords if word not in translation.split()[1:])


def _entries(entries: bytes, index: Path, body: Path) -> Iterator[str]:
    seen, unread = set(), len(entries)
    for number, line in enumerate(Source(index).lines(), 1):
        if not line.strip() or line.startswith(("00database", "00-database")):
            continue
        try:
            start, length = (_number(digits.strip()) for digits in line.split("\t")[1:3])
            # An editor that changes line ends or adds a byte-order mark moves every entry.
            if start + length > len(entries) or (start and entries[start - 1] not in b"\n\0"):
                raise ValueError(line)
        except (KeyError, ValueError) as error:
            raise InputError(f"this is not a word with a place in {body.name}; {_REMEDY}", index, number) from error
        if start in seen:
            continue
        seen.add(start)
        if (unread := unread - length) < 0 or length > limits.DICTD_ENTRY_BYTES:
            problem = f"the entry overlaps others, or is longer than {limits.DICTD_ENTRY_BYTES:,} bytes; {_REMEDY}"
            raise InputError(problem, index, number)
        try:
            entry = entries[start : start + length].decode()
        except UnicodeError as error:
            raise InputError(f"its entry in {body.name} is not UTF-8; {_REMEDY}", index, number) from error
        yield unicodedata.normalize("NFC", entry)


def _unpacked(body: Path) -> bytes:
    try:
        with gzip.open(body) if body.suffix.lower() == ".dz" else body.open("rb") as stream:
            entries = stream.read(limits.UNPACKED_BYTES + 1)
    except (OSError, EOFError, zlib.error) as error:
        raise InputError(f"cannot read it ({error}); {_REMEDY}", body) from error
    if len(entries) > limits.UNPACKED_BYTES:
        raise InputError(f"it unpacks to more than {limits.UNPACKED_BYTES:,} bytes; give a smaller dictionary", body)
    return entries


def _number(digits: str) -> int:
    """An offset or a length, which the index writes in base 64."""
    return sum(_DIGITS[digit] * 64**place for place, digit in enumerate(reversed(digits[:8])))


def _wikdict_lines(lines: list[str]) -> Iterator[str]:
    """WikDict follows each line of translations with definitions in the headword's language, which are left out."""
    is_numbered = bool(lines and _SENSE_NUMBER.match(lines[0]))
    translations = (line for line in lines if line[:1].isdigit() and _SENSE_NUMBER.match(line))
    for line in translations if is_numbered else lines[:1]:
        yield _NEXT_DEFINITION.sub("", _SENSE_NUMBER.sub("", line)).replace("!", "")


def _own_lines(lines: list[str]) -> Iterator[str]:
    """The translations of the headword itself, without examples, idioms, compounds and derived words."""
    is_indented = bool(lines) and bool(lines[0].startswith(" ") or _SECTION_NUMBER.match(lines[0]))
    in_compound = False
    for line, following in zip(lines, [*lines, ""][1:], strict=True):
        if section := _SECTION_NUMBER.match(line):
            line = line[section.end() :]
            in_compound = line[:1].isalpha() and bool(section[1])
        sense = _SUBSENSE_LETTER.sub("", _SENSE_NUMBER.sub("", line))
        # Where senses are indented, a phrase stands before the indent, or above a line that begins with a dash.
        is_phrase = (
            following.startswith(" - ") or line.startswith(" - ") or (is_indented and _PHRASE_AND_INDENT.match(sense))
        )
        if _AFFIX.match(sense):
            return
        if in_compound or is_phrase or _REMARK.match(sense) or _CROSS_REFERENCE.match(sense):
            continue
        own, has_more = _before_idioms(sense)
        yield _MISREAD_L.sub("l", own)
        if has_more and not is_indented:  # the later senses are those of the idiom or derived word
            return


def _before_idioms(sense: str) -> tuple[str, bool]:
    """The headword's own translations in a line, and whether more follows them after a full stop or a double space."""
    # A mark stands for each note, so that the spaces around one do not look like a double space.
    bare = NOTE.sub("", NOTE.sub(NOTE_MARK, sense.strip()))
    run_on = _RUN_ON.search(bare.replace(NOTE_MARK, "\t"))
    own, rest = (bare[: run_on.start()], bare[run_on.end() :]) if run_on else (bare, "")
    if run_on and run_on[0][1:3] == "  ":  # the word before a double space is the derived one
        own = own.rpartition(" ")[0]
    if usage := _USAGE.search(own.replace(NOTE_MARK, " ")):
        own = own[: own.rfind(",", 0, usage.start()) + 1]
    return own.replace(NOTE_MARK, ""), bool(rest.strip(" " + NOTE_MARK))


def _terms(text: str) -> list[str]:
    return [term for term, _ in split_senses(text) if _TRANSLATION.fullmatch(term)]
