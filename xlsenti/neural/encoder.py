"""The encoder protocol, and how to load an encoder. This module imports without the `neural` extra."""

import logging
import os
from collections.abc import Iterable
from functools import cache
from importlib.util import find_spec
from typing import NamedTuple, Protocol, TypeAlias

import numpy as np
from numpy.typing import NDArray

from xlsenti.errors import XlsentiError

log = logging.getLogger(__name__)

Vectors = NDArray[np.float32]


class Identity(NamedTuple):
    """Identifies a model: a hub name and its commit, or a folder's full path and a checksum of its files."""

    model: str
    revision: str


DEFAULT_ENCODER = Identity(
    "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2", "e8f8c211226b894fcb81acc59f3b34ba3efd5f42"
)
_DEFAULT_LANGUAGES = (
    "ar bg ca cs da de el en es et fa fi fr gl gu he hi hr hu hy id it ja ka ko ku lt lv mk mn mr ms my nb nl pl pt ro "
    "ru sk sl sq sr sv th tr uk ur vi zh"
)
"""The languages that the default encoder's model card lists."""
_PACKAGES = ("ctranslate2", "huggingface_hub", "langcodes", "safetensors", "sentencepiece", "tokenizers")


class Encoder(Protocol):
    """Turns texts into vectors that lie close together when the texts mean the same."""

    @property
    def identity(self) -> Identity:
        """Two strings for a model file to store. `load_encoder(*identity)` gives the same encoder again."""
        ...

    def encode(self, texts: Iterable[str | None]) -> Vectors:
        """Return a unit vector for each text, which does not depend on the other texts. An empty text gets zeros."""
        ...


EncoderLike: TypeAlias = Encoder | str | os.PathLike[str] | bool | None
"""An encoder, its name or folder, True for the default one, or None or False for none."""


def as_encoder(given: EncoderLike) -> Encoder | None:
    """Turn the value of an `encoder=` parameter into an encoder, or None."""
    if isinstance(given, bool):
        return load_encoder() if given else None
    return load_encoder(given) if isinstance(given, str | os.PathLike) else given


@cache
def warn_of_unknown_language(identity: Identity, code: str) -> None:
    """Warn, once, if the default encoder is used for a language that it was not trained on."""
    if identity.model == DEFAULT_ENCODER.model and code not in _DEFAULT_LANGUAGES.split():
        log.warning("the encoder was not trained on '%s', so its vectors may mislead; `encoder=` names another", code)


def load_encoder(
    name_or_folder: str | os.PathLike[str] | None = None, revision: str | None = None, *, cache: bool = True
) -> Encoder:
    """Load a sentence encoder, which is downloaded and converted to int8 the first time.

    Parameters
    ----------
    name_or_folder : str or path, optional
        A model on the Hugging Face hub, or a folder that holds one. The default is a multilingual MiniLM.
    revision : str, optional
        A branch, tag or commit on the hub, or the checksum that a folder's files must have.
    cache : bool
        Look vectors up in the cache on disk, and store new ones there.
    """
    require_extra()
    from xlsenti.neural.conversion import converted
    from xlsenti.neural.inference import SentenceEncoder
    from xlsenti.neural.sources import locate

    name = DEFAULT_ENCODER.model if name_or_folder is None else os.fspath(name_or_folder)
    source = locate(name, revision or (DEFAULT_ENCODER.revision if name == DEFAULT_ENCODER.model else None))
    return SentenceEncoder(source.identity, converted(source, "encoder"), cache)


def require_extra() -> None:
    """Raise an error that says how to install the `neural` extra, unless it is installed."""
    if missing := [name for name in _PACKAGES if find_spec(name) is None]:
        raise XlsentiError(
            f'neural models need {missing[0]}, which is not installed; run pip install ".[neural]" in the checkout'
        )
