"""Find a model's files in a folder or on the Hugging Face hub, whose usual cache keeps the downloads."""

import hashlib
import json
import logging
import os
import re
from contextlib import suppress
from pathlib import Path
from typing import Any

import huggingface_hub
from huggingface_hub import errors
from tqdm import tqdm

from xlsenti.errors import InputError, XlsentiError
from xlsenti.neural.encoder import Identity

log = logging.getLogger(__name__)

_MODEL_FILES = {".bin", ".json", ".model", ".safetensors", ".spm"}

_NAME = re.compile(r"(\w[\w.-]*/)?\w[\w.-]*", re.ASCII)
_COMMIT = re.compile("[0-9a-f]{40}")
_BYTES_TO_MENTION = 1_000_000


class ModelFiles:
    """The files of one revision. Only those that are asked for by name are downloaded, and none is ever run."""

    def __init__(self, identity: Identity) -> None:
        self.identity = identity

    def find(self, name: str) -> Path | None:
        """Return the path of a file, or None if the model lacks it."""
        if not os.path.isabs(self.identity.model):
            return _download(*self.identity, name)
        file = Path(self.identity.model, name)
        return file if file.is_file() else None

    def file(self, *names: str) -> Path:
        """Return the first of these files that the model has."""
        if found := next(filter(None, map(self.find, names)), None):
            return found
        raise self.refusal(f"it has no {' or '.join(names)}")

    def json(self, name: str, default: Any = None) -> Any:
        """Parse a JSON file. With a `default`, the file may be absent."""
        file = self.file(name) if default is None else self.find(name)
        try:
            return json.loads(file.read_bytes()) if file else default
        except ValueError as error:
            raise self.refusal(f"its {name} is not valid JSON") from error

    def refusal(self, reason: str) -> InputError:
        """Make the error that says why this model cannot be used."""
        return InputError(
            f"cannot use this model: {reason}; docs/neural.md says which models work", self.identity.model
        )


def locate(name: str, revision: str | None = None) -> ModelFiles:
    """Find the folder called `name`, or the hub's `name` or `name@revision`. A folder must match any `revision`."""
    folder = Path(os.path.expanduser(name))
    if not (name and folder.is_dir()):
        name, _, suffix = name.partition("@")
        return ModelFiles(Identity(name, _commit(name, revision or suffix or "main")))
    checksum = _checksum(folder)
    if revision not in (None, checksum):
        raise InputError(f"the model's files are not those of revision {revision}; restore them, or train again", name)
    return ModelFiles(Identity(str(folder.resolve()), checksum))


def _checksum(folder: Path) -> str:
    digest = hashlib.sha256()
    for file in sorted([*folder.iterdir(), *folder.glob("*_Pooling/*")]):
        if file.suffix in _MODEL_FILES and file.is_file():
            with file.open("rb") as stream:
                digest.update(os.fsencode(file.name) + hashlib.file_digest(stream, "sha256").digest())
    return digest.hexdigest()[:40]


class _DownloadBar(tqdm):  # type: ignore[type-arg]
    """Shown on a terminal only, and only for a download that takes a while."""

    def __init__(self, **settings: Any) -> None:
        settings.update(disable=None, leave=False, delay=0.5)
        super().__init__(**settings)


def _commit(name: str, revision: str) -> str:
    """Resolve the commit of a branch or tag. The hub is asked only once, so a model does not change under its user."""
    if not _NAME.fullmatch(name):
        raise InputError(f"{name!r} is neither a folder nor the name of a model on the Hugging Face hub")
    if _COMMIT.fullmatch(revision):
        return revision
    if config := _download(name, revision, "config.json"):
        return config.parent.name
    raise InputError("it has no config.json, so it is no Transformers model; name another", name)


def _download(name: str, revision: str, file: str) -> Path | None:
    """Download a file of a repository, or return None if it has none. The client keeps a file only when it is whole."""
    try:
        if known := huggingface_hub.try_to_load_from_cache(name, file, revision=revision):
            return Path(known) if isinstance(known, str) else None
        with suppress(errors.RemoteEntryNotFoundError):  # the download records an absence, for offline runs
            size = huggingface_hub.get_hf_file_metadata(huggingface_hub.hf_hub_url(name, file, revision=revision)).size
            if size and size >= _BYTES_TO_MENTION:
                log.info("Downloading %s of %s (%s MB)", file, name, f"{size / 1e6:,.0f}")
        return Path(huggingface_hub.hf_hub_download(name, file, revision=revision, tqdm_class=_DownloadBar))
    except errors.RemoteEntryNotFoundError:
        return None
    except Exception as error:  # the client lets through the errors of its transports, which vary by version
        raise _download_error(name, revision, file, error) from error


def _download_error(name: str, revision: str, file: str, error: Exception) -> XlsentiError:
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
