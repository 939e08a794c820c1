"""Output files that are written whole or not at all."""

import errno
import os
import shutil
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from xlsenti.corpus.reading import corpus_files
from xlsenti.corpus.source import PathLike
from xlsenti.errors import InputError

_NO_ROOM = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)


@contextmanager
def atomic_output(path: PathLike, inputs: Iterable[PathLike | None] = ()) -> Iterator[Path]:
    """Give a temporary file that takes the place of `path` on success and is removed otherwise."""
    target = Path(os.path.realpath(path))
    temporary = target.parent / f".xlsenti-{os.urandom(6).hex()}{target.suffix}"
    try:
        if target.exists():
            _check_replaceable(path, inputs)
        temporary.touch(exist_ok=False)
    except OSError as error:
        raise _unwritable(path, error) from error
    try:
        if target.exists():
            shutil.copymode(target, temporary)
        yield temporary
        temporary.replace(target)
    except OSError as error:
        if error.errno in _NO_ROOM or str(error.filename) == str(temporary):
            raise _unwritable(path, error) from error
        raise
    finally:
        temporary.unlink(missing_ok=True)


def _check_replaceable(path: PathLike, inputs: Iterable[PathLike | None]) -> None:
    files = [file for given in inputs if given is not None for file in corpus_files(given)]
    if any(file.exists() and file.samefile(path) for file in files):
        raise InputError("the output would replace an input; give it another name", path)
    if not os.path.isfile(path) or not os.access(path, os.W_OK):
        raise InputError("this is not a file that can be replaced; give the output another name", path)


def _unwritable(path: PathLike, error: OSError) -> InputError:
    return InputError(f"cannot write it ({error.strerror}); choose a writable folder that has room", path)
