"""Convert a model to CTranslate2's int8 format, once."""

import atexit
import logging
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from functools import cache
from pathlib import Path
from typing import TypeVar

from xlsenti.errors import XlsentiError
from xlsenti.neural.architectures import Role, architecture
from xlsenti.neural.encoder import Identity
from xlsenti.neural.sources import ModelFiles, locate
from xlsenti.scratch import move_into_place, scratch_folder
from xlsenti.store import UNWRITABLE_REMEDY, cache_folder

log = logging.getLogger(__name__)

Loaded = TypeVar("Loaded")

FORMAT = 1
"""Raise it when a converted model, or what is computed with it, changes."""


def converted(source: ModelFiles, role: Role) -> Path:
    """Return the folder of the converted model, converting it if need be. It appears whole or not at all."""
    models = cache_folder() / "neural"
    name = f"{role}-{source.identity.revision}-v{FORMAT}"
    try:
        return _convert_once(source, role, models / name)
    except OSError as error:
        problem = f"{models}: cannot store the converted model ({error.strerror})"
    try:
        folder = _convert_once(source, role, _temporary_folder() / name)
    except OSError as error:
        raise XlsentiError(f"{problem}; {UNWRITABLE_REMEDY}") from error
    log.warning("%s, so each run converts it again; %s", problem, UNWRITABLE_REMEDY)
    return folder


def load_or_repair(load: Callable[[Path], Loaded], folder: Path, identity: Identity, role: Role) -> Loaded:
    """Call `load` on a converted model's folder. If that fails, convert the model again, keeping its cached vectors."""
    try:
        return load(folder)
    except Exception:  # each of the libraries has its own errors, and one has only Exception itself
        log.warning("%s: the converted model is damaged, so it is converted again", folder)
    try:
        with _draft(locate(*identity), role, folder.parent) as draft:
            folder.mkdir(exist_ok=True)
            for file in list(draft.iterdir()):
                move_into_place(file, folder / file.name)
        return load(folder)
    except Exception as error:
        raise XlsentiError(f"{folder}: cannot repair the converted model ({error}); remove the folder") from error


def _convert_once(source: ModelFiles, role: Role, folder: Path) -> Path:
    if folder.is_dir():
        return folder
    folder.parent.parent.mkdir(0o700, parents=True, exist_ok=True)
    folder.parent.mkdir(0o700, exist_ok=True)
    with _draft(source, role, folder.parent) as draft:
        try:
            move_into_place(draft, folder)
        except OSError:
            if not folder.is_dir():  # otherwise another process has finished first
                raise
    return folder


@contextmanager
def _draft(source: ModelFiles, role: Role, parent: Path) -> Iterator[Path]:
    """Convert the model into a scratch folder from which it can be renamed."""
    with scratch_folder(parent) as scratch:
        draft = scratch / "model"
        draft.mkdir()
        _convert(source, role, draft)
        yield draft


@cache
def _temporary_folder() -> Path:
    """Make a temporary folder that lasts as long as the process."""
    stack = ExitStack()
    atexit.register(stack.close)
    return stack.enter_context(scratch_folder())


def _convert(source: ModelFiles, role: Role, folder: Path) -> None:
    try:
        spec = architecture(source, role).convert(source, folder)
        log.info("Converting %s to int8; this is done once", source.identity.model)
        spec.validate()
        spec.optimize("int8")
    except XlsentiError:
        raise
    except KeyError as error:
        raise source.refusal(f"it has no {error}") from error
    except (ValueError, TypeError, LookupError, RuntimeError) as error:
        raise source.refusal(f"its files are damaged or do not agree ({error})") from error
    spec.save(str(folder))
