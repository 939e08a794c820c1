"""Converting a model to CTranslate2's int8 format, once."""

import importlib
import logging
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, Literal

from xlsenti.errors import XlsentiError
from xlsenti.neural.installation import neural_cache
from xlsenti.neural.sources import Source

log = logging.getLogger(__name__)

Role = Literal["encoder", "translator"]

FORMAT = 1
"""Raise it when a converted model, or what is computed with it, changes."""

ARCHITECTURES: dict[Role, dict[str, str]] = {
    "encoder": {"bert": "bert", "xlm-roberta": "bert"},
    "translator": {"marian": "marian", "t5": "t5"},
}
"""From `model_type` to a module of `architectures`. Its `convert` gives a spec, and writes the tokenizer's files."""


def architecture(source: Source, role: Role) -> Any:
    """The module that knows this kind of model."""
    config = source.json("config.json")
    kind = str(config.get("model_type") if isinstance(config, dict) else None)
    if kind not in ARCHITECTURES[role]:
        raise source.refusal(f"its type is {kind}, and the {role} must be {' or '.join(ARCHITECTURES[role])}")
    return importlib.import_module(f"xlsenti.neural.architectures.{ARCHITECTURES[role][kind]}")


def converted(source: Source, role: Role) -> Path:
    """The folder of the converted model. It appears whole or not at all."""
    folder = neural_cache() / f"{role}-{source.identity.revision}-v{FORMAT}"
    if folder.is_dir():
        return folder
    try:
        folder.parent.parent.mkdir(0o700, parents=True, exist_ok=True)
        folder.parent.mkdir(0o700, exist_ok=True)
        with TemporaryDirectory(prefix=".converting-", dir=folder.parent) as temporary:
            draft = Path(temporary, "model")
            draft.mkdir()
            _convert(source, role, draft)
            draft.rename(folder)
    except OSError as error:
        if not folder.is_dir():  # otherwise another process has finished first
            raise XlsentiError(
                f"{folder.parent}: cannot store the converted model ({error}); set XLSENTI_CACHE_DIR to another folder"
            ) from error
    return folder


def _convert(source: Source, role: Role, folder: Path) -> None:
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
