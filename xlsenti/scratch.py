"""Folders for unfinished work. A run removes its own, and those that killed runs have left in the same place."""

import os
import platform
import shutil
import sys
import tempfile
import time
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from functools import lru_cache
from pathlib import Path
from typing import IO

_PREFIX, _LOCK = ".xlsenti-", ".lock"
_WEEK = 7 * 24 * 3600


@contextmanager
def scratch_folder(parent: Path | None = None) -> Iterator[Path]:
    """A private folder in `parent`, or else among the system's temporary files. It is locked while it is in use."""
    parent = Path(parent or tempfile.gettempdir()).absolute()
    _sweep(parent, os.getpid())
    while True:
        folder = parent / f"{_own_prefix()}{os.urandom(6).hex()}"
        with ExitStack() as stack:
            stack.callback(shutil.rmtree, folder, ignore_errors=True)
            # On Windows a file would keep a private folder's access list after it has moved out.
            folder.mkdir(0o777 if sys.platform == "win32" else 0o700)
            with suppress(FileNotFoundError):
                lock = stack.enter_context((folder / _LOCK).open("ab"))
                with suppress(OSError):  # a file system without locks, where nothing is swept either
                    _take(lock, wait=True)
            if (folder / _LOCK).exists():  # or else another run swept it before it was locked
                yield folder
                return


def is_draft(path: Path) -> bool:
    """Tell whether a file lies in one of this machine's scratch folders."""
    return path.parent.name.startswith(_own_prefix())


def move_into_place(draft: Path, target: Path) -> None:
    """Rename a file, or a folder of files, once its bytes are on the disk, so that a power cut leaves no half of it."""
    for path in (*draft.glob("*"), draft):
        _flush(path)
    draft.replace(target)
    _flush(target.parent)


def _flush(path: Path) -> None:
    if path.is_dir():
        with suppress(OSError):  # not every system can flush a folder
            _flush_opened(os.open(path, os.O_RDONLY))
    else:
        _flush_opened(os.open(path, os.O_WRONLY))


def _flush_opened(descriptor: int) -> None:
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)


@lru_cache
def _sweep(parent: Path, process: int) -> None:
    """Once in each process. Another machine's lock may not show on a shared drive, so its folder gets a week."""
    for folder in parent.glob(f"{_PREFIX}*"):
        with suppress(OSError):
            is_due = folder.name.startswith(_own_prefix()) or time.time() - folder.stat().st_mtime > _WEEK
            if not is_due or folder.is_symlink():
                continue
            if sys.platform == "win32":
                (folder / _LOCK).unlink(missing_ok=True)  # which fails while its owner has it open
                shutil.rmtree(folder)
            else:
                with open(os.open(folder / _LOCK, os.O_RDWR | os.O_CREAT | os.O_NOFOLLOW, 0o600), "ab") as lock:
                    _take(lock, wait=False)
                    shutil.rmtree(folder)


def _take(lock: IO[bytes], wait: bool) -> None:
    if sys.platform != "win32":
        import fcntl

        fcntl.flock(lock, fcntl.LOCK_EX | (0 if wait else fcntl.LOCK_NB))


def _own_prefix() -> str:
    return f"{_PREFIX}{zlib.crc32(os.fsencode(platform.node())):08x}-"
