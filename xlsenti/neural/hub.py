"""Downloads from the Hugging Face hub, into the cache that its other clients use."""

import logging
import re
from contextlib import suppress
from pathlib import Path
from typing import Any

import huggingface_hub
from huggingface_hub import errors
from tqdm import tqdm

from xlsenti.errors import InputError, XlsentiError

log = logging.getLogger(__name__)

_NAME = re.compile(r"(\w[\w.-]*/)?\w[\w.-]*", re.ASCII)
_COMMIT = re.compile("[0-9a-f]{40}")
_BYTES_TO_MENTION = 1_000_000


class _Bar(tqdm):  # type: ignore[type-arg]
    """Shown on a terminal only, and only for a download that takes a while."""

    def __init__(self, **settings: Any) -> None:
        settings.update(disable=None, leave=False, delay=0.5)
        super().__init__(**settings)


def commit(name: str, revision: str) -> str:
    """The commit of a branch or tag. The hub is asked only once, so a model does not change under its user."""
    if not _NAME.fullmatch(name):
        raise InputError(f"{name!r} is neither a folder nor the name of a model on the Hugging Face hub")
    if _COMMIT.fullmatch(revision):
        return revision
    if config := fetch(name, revision, "config.json"):
        return config.parent.name
    raise InputError("it has no config.json, so it is no Transformers model; name another", name)


def fetch(name: str, revision: str, file: str) -> Path | None:
    """A file of a repository, or None if it has no such file. The client keeps a file only when it is whole."""
    try:
        if known := huggingface_hub.try_to_load_from_cache(name, file, revision=revision):
            return Path(known) if isinstance(known, str) else None
        with suppress(errors.RemoteEntryNotFoundError):  # the download records an absence, for offline runs
            size = huggingface_hub.get_hf_file_metadata(huggingface_hub.hf_hub_url(name, file, revision=revision)).size
            if size and size >= _BYTES_TO_MENTION:
                log.info("Downloading %s of %s (%s MB)", file, name, f"{size / 1e6:,.0f}")
        return Path(huggingface_hub.hf_hub_download(name, file, revision=revision, tqdm_class=_Bar))
    except errors.RemoteEntryNotFoundError:
        return None
    except Exception as error:  # the client lets through the errors of its transports, which vary by version
        raise _failure(name, revision, file, error) from error


def _failure(name: str, revision: str, file: str, error: Exception) -> XlsentiError:
    status = getattr(getattr(error, "response", None), "status_code", None)
    if isinstance(error, errors.RevisionNotFoundError):
        return InputError(f"the Hugging Face hub has no revision {revision!r} of it; name another", name)
    if status in (401, 404) or isinstance(error, errors.HFValidationError):
        return InputError("no such folder, nor a public model on the Hugging Face hub; check the name", name)
    if status == 403:
        cause, remedy = "the hub refused it", "Set HF_TOKEN if the model is gated"
    elif isinstance(error, errors.OfflineModeIsEnabled):
        cause, remedy = "HF_HUB_OFFLINE is set", "Unset it"
    elif isinstance(error, OSError) and error.filename:
        cause, remedy = f"{error.filename}: {error.strerror}", "Set HF_HOME to another folder"
    else:
        cause = f"status {status}" if status else str(error).partition("\n")[0].rstrip(".") or type(error).__name__
        remedy = "Check the connection and the free space and run it again"
    return XlsentiError(f"cannot download {file} of {name} ({cause}). {remedy}, or name a folder that holds a model.")
