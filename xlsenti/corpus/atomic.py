"""Output files that are written whole or not at all, and never over an input."""

import errno
import os
import shutil
import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, nullcontext, suppress
from itertools import count
from pathlib import Path

from xlsenti.corpus.reading import identity, input_files
from xlsenti.corpus.source import PathLike
from xlsenti.errors import NO_ROOM, InputError, NoRoomError, XlsentiError
from xlsenti.scratch import is_draft, move_into_place, scratch_folder


@contextmanager
def atomic_output(path: PathLike, inputs: Iterable[PathLike | None] = ()) -> Iterator[Path]:
    """Give a temporary file that takes the place of `path` on success and is removed otherwise.

    A link is followed. A pipe or device is not replaced: it is sent the file's bytes. `inputs` may not be replaced.
    """
    is_covered = is_draft(Path(path))  # by an enclosing `atomic_outputs`
    with nullcontext([Path(path)]) if is_covered else atomic_outputs([path], inputs) as (draft,):
        yield draft


@contextmanager
def atomic_outputs(paths: Sequence[PathLike], inputs: Iterable[PathLike | None] = ()) -> Iterator[list[Path]]:
    """Do as `atomic_output` for several files, none of which takes its place before all are written."""
    read = {identity(file) for given in inputs if given is not None for file in input_files(given)}
    with ExitStack() as stack:
        scratch: dict[int | None, Path] = {}  # a folder on each disk, as a file is renamed only within one
        targets, drafts = [], []
        for number, path in enumerate(paths):
            with explained_failure(path):
                _check_writable(path, read)
                target = None if is_stream(path) else Path(os.path.realpath(path))
                if (disk := target.parent.stat().st_dev if target else None) not in scratch:
                    scratch[disk] = stack.enter_context(scratch_folder(target and target.parent))
                targets.append(target)
                drafts.append(scratch[disk] / f"{number}-draft{Path(path).suffix}")
                drafts[-1].touch()
        try:
            yield drafts
        except OSError as error:
            names = dict(zip(map(str, drafts), paths, strict=True))
            if error.errno in NO_ROOM or str(error.filename) in names:
                raise _unwritable(names.get(str(error.filename), paths[-1]), error) from error
            raise
        except XlsentiError as error:  # a writer that was given a draft does not know the user's name for it
            for draft, path in zip(drafts, paths, strict=True):
                error.args = (str(error).replace(str(draft), os.fspath(path)),)
            raise
        problems = []
        for draft, target, path in zip(drafts, targets, paths, strict=True):
            with explained_failure(path):
                if target is None:
                    _send(draft, path)
                elif (kept := _replace(draft, target)) != target:
                    problem = f"{path}: cannot replace it, as another program may have it open"
                    problems.append(f"{problem}; the result is in {kept}")
        if problems:
            raise XlsentiError("\n".join(problems))


def _replace(draft: Path, target: Path) -> Path:
    """Move a draft to its place, or to a free name beside it if the file there is locked, as Excel locks it."""
    _copy_access(target, draft)
    try:
        move_into_place(draft, target)
    except OSError as error:
        if not (isinstance(error, PermissionError) or error.errno in (errno.EBUSY, errno.ETXTBSY)):
            raise
        names = (target.with_stem(f"{target.stem}_{number}") for number in count(2))
        return Path(shutil.move(draft, next(name for name in names if not os.path.lexists(name))))
    return target


def is_stream(path: PathLike) -> bool:
    """Whether it is a pipe, a device such as /dev/null, or a name for an open file such as /dev/stdout."""
    return os.path.exists(path) and (Path(path).is_fifo() or Path(path).is_char_device() or _open_as(path) is not None)


def _open_as(path: PathLike) -> int | None:
    """Find the descriptor that an existing path stands for, if it stands for one."""
    link = Path(path)
    while os.path.realpath(link.parent) != os.path.realpath("/dev/fd"):
        if not link.is_symlink():
            return None
        link = link.parent / link.readlink()
    return int(link.name)


def _check_writable(path: PathLike, inputs: set[object]) -> None:
    try:
        os.stat(path)
    except FileNotFoundError:
        if os.fspath(path).endswith(("/", os.sep)):
            raise OSError(errno.EISDIR, os.strerror(errno.EISDIR)) from None
        return
    if os.path.isfile(path) and identity(path) in inputs:
        raise InputError("the output would replace an input; give it another name", path)
    if not is_stream(path) and not (os.path.isfile(path) and os.access(path, os.W_OK)):
        raise InputError("this is not a file that can be replaced; give the output another name", path)


def _copy_access(earlier: Path, draft: Path) -> None:
    """Copy the earlier file's owner, group, permissions and access list, as far as this user and disk allow."""
    if sys.platform != "win32" and earlier.exists():
        status = earlier.stat()
        for owners in ((-1, status.st_gid), (status.st_uid, -1)):
            with suppress(OSError):
                os.chown(draft, *owners)
        with suppress(OSError):
            shutil.copystat(earlier, draft)
        os.utime(draft)


def _send(draft: Path, path: PathLike) -> None:
    descriptor = _open_as(path)
    with draft.open("rb") as whole, open(path if descriptor is None else os.dup(descriptor), "wb") as stream:
        shutil.copyfileobj(whole, stream)


@contextmanager
def explained_failure(path: PathLike) -> Iterator[None]:
    """Turn a failure to write `path` into an error that names it and the remedy."""
    try:
        yield
    except BrokenPipeError:
        raise
    except OSError as error:
        raise _unwritable(path, error) from error


def _unwritable(path: PathLike, error: OSError) -> XlsentiError:
    if error.errno in NO_ROOM:
        return NoRoomError.writing(path, error)
    return InputError(f"cannot write it ({error.strerror}); name a file in a folder that you can write to", path)
