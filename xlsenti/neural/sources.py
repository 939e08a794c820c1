"""Where a model's files come from: a folder, or a repository of the Hugging Face hub."""

import hashlib
import json
import os
from pathlib import Path
from typing import Any

from xlsenti.errors import InputError
from xlsenti.neural import hub
from xlsenti.neural.identity import Identity

_MODEL_FILES = {".bin", ".json", ".model", ".safetensors", ".spm"}


class Source:
    """The files of one revision. Only those that are asked for by name are downloaded, and none is ever run."""

    def __init__(self, identity: Identity) -> None:
        self.identity = identity

    def find(self, name: str) -> Path | None:
        """The file, if the model has it."""
        if not os.path.isabs(self.identity.model):
            return hub.fetch(*self.identity, name)
        file = Path(self.identity.model, name)
        return file if file.is_file() else None

    def file(self, *names: str) -> Path:
        """The first of these files that the model has."""
        if found := next(filter(None, map(self.find, names)), None):
            return found
        raise self.refusal(f"it has no {' or '.join(names)}")

    def json(self, name: str, default: Any = None) -> Any:
        """What a JSON file holds. With a `default`, the file may be absent."""
        file = self.file(name) if default is None else self.find(name)
        try:
            return json.loads(file.read_bytes()) if file else default
        except ValueError as error:
            raise self.refusal(f"its {name} is not valid JSON") from error

    def refusal(self, reason: str) -> InputError:
        return InputError(
            f"cannot use this model: {reason}; docs/neural.md says which models work", self.identity.model
        )


def locate(name: str, revision: str | None = None) -> Source:
    """The folder called `name`, or else the hub's `name` or `name@revision`. A folder must match any `revision`."""
    folder = Path(os.path.expanduser(name))
    if not (name and folder.is_dir()):
        name, _, suffix = name.partition("@")
        return Source(Identity(name, hub.commit(name, revision or suffix or "main")))
    checksum = _checksum(folder)
    if revision not in (None, checksum):
        raise InputError(f"the model's files are not those of revision {revision}; restore them, or train again", name)
    return Source(Identity(str(folder.resolve()), checksum))


def _checksum(folder: Path) -> str:
    digest = hashlib.sha256()
    for file in sorted([*folder.iterdir(), *folder.glob("*_Pooling/*")]):
        if file.suffix in _MODEL_FILES and file.is_file():
            with file.open("rb") as stream:
                digest.update(os.fsencode(file.name) + hashlib.file_digest(stream, "sha256").digest())
    return digest.hexdigest()[:40]
