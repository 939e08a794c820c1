"""A folder with an output for each input, in which only an unedited output of the same input is replaced.

A hidden file in the folder records each output's input and checksum.
"""

import json
import os
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from itertools import chain, count
from pathlib import Path

from xlsenti.corpus.atomic import atomic_outputs, explained_failure, is_stream
from xlsenti.corpus.collection import Found
from xlsenti.corpus.reading import checksum
from xlsenti.corpus.source import PathLike, uncompressed_name
from xlsenti.corpus.writing import EXTENSIONS
from xlsenti.errors import InputError

RECORD = ".xlsenti.json"
_NEAREST = {".tab": ".tsv", ".json": ".jsonl", ".xls": ".xlsx", ".xlsm": ".xlsx", ".ods": ".xlsx"}


def is_folder(output: str, for_many: bool) -> bool:
    """Whether it is a folder, or is written as one. For many inputs a new name with no extension is one too."""
    is_bare = not (Path(output).suffix or os.path.lexists(output) or output in ("", "-"))
    return output.endswith(("/", os.sep)) or os.path.isdir(output) or (for_many and is_bare)


def output_names(inputs: Sequence[Found]) -> list[Path]:
    """Give each input's path below their common folder, with a second extension if its format is not written."""
    try:
        top = os.path.commonpath({os.path.abspath(each.root) for each in inputs})
    except ValueError:  # they are on several drives
        top = None
    names: dict[str, Path] = {}
    for path, root, _ in inputs:
        name = Path("stdin" if str(path) == "-" else os.path.relpath(path, top or root))
        name = uncompressed_name(Path(*(part for part in name.parts if part != os.pardir)))
        if name.suffix.lower() not in EXTENSIONS:
            name = name.with_name(name.name + _NEAREST.get(name.suffix.lower(), ".csv"))
        choices = chain([name], (name.with_stem(f"{name.stem}_{number}") for number in count(2)))
        name = next(free for free in choices if str(free).casefold() not in names)  # many disks ignore case
        names[str(name).casefold()] = name
    return list(names.values())


@contextmanager
def output_folder(folder: Path, outputs: dict[Path, Path], inputs: Iterable[PathLike]) -> Iterator[list[Path]]:
    """Give a temporary file for each output. They all take their places on success, as with `atomic_output`.

    `outputs` maps each name in `folder` to the input that it is made from. `inputs` may not be replaced.
    """
    with ExitStack() as stack:
        for parent in sorted({parent for name in outputs for parent in (folder / name).parents}):
            if not parent.is_dir():
                with explained_failure(parent):
                    parent.mkdir()
                stack.callback(_remove_if_empty, parent)
        record, *drafts = stack.enter_context(atomic_outputs([folder / RECORD, *(folder / n for n in outputs)], inputs))
        origins = {name.as_posix(): _origin(source, folder) for name, source in outputs.items()}
        _checked_record(folder, origins)
        yield drafts
        known = _checked_record(folder, origins)  # again, as one may have been edited meanwhile
        for (name, origin), draft in zip(origins.items(), drafts, strict=True):
            # The earlier output stays if it turns out to be locked, so it is recorded too.
            versions = [draft, folder / name] if (folder / name).is_file() else [draft]
            known[name] = [f"{digest} {origin}" for digest in dict.fromkeys(map(checksum, versions))]
        record.write_text(json.dumps(known, indent=1), encoding="utf-8")


def _origin(source: Path, folder: Path) -> str:
    """Identify an input by its path from the folder, so that both can be moved, or standard input by its content."""
    if str(source) == "-":
        return checksum(source)
    try:
        return Path(os.path.relpath(os.path.realpath(source), os.path.realpath(folder))).as_posix()
    except ValueError:  # they are on different drives
        return os.path.realpath(source)


def _checked_record(folder: Path, origins: dict[str, str]) -> dict[str, list[str]]:
    """Read the folder's record, and refuse to replace a file that it does not show to be an unedited output."""
    known: dict[str, list[str]] = {}
    with suppress(OSError, ValueError, TypeError, AttributeError):  # then nothing may be replaced
        known = {name: list(map(str, lines)) for name, lines in json.loads((folder / RECORD).read_bytes()).items()}
    for name, origin in origins.items():
        target, lines = folder / name, known.get(name, [])
        if (
            not target.exists()
            or is_stream(target)
            or not target.stat().st_size
            or f"{checksum(target)} {origin}" in lines
        ):
            continue
        if not lines:
            problem = "this is no earlier output that may be replaced"
        elif (earlier := lines[0].partition(" ")[2]) != origin:
            problem = f"this is the output of another input, {os.path.normpath(folder / earlier)}"
        else:
            problem = "this output has been edited since it was written"
        raise InputError(f"{problem}; move or delete it, or give another folder", target)
    return known


def _remove_if_empty(folder: Path) -> None:
    with suppress(OSError):
        folder.rmdir()
