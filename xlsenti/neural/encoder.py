"""What an encoder is, and how to get one."""

import os
from collections.abc import Iterable
from typing import Protocol, TypeAlias

import numpy as np
from numpy.typing import NDArray

from xlsenti.neural.identity import Identity
from xlsenti.neural.installation import require_extra

Vectors = NDArray[np.float32]

DEFAULT_ENCODER = Identity(
    "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2", "e8f8c211226b894fcb81acc59f3b34ba3efd5f42"
)


class Encoder(Protocol):
    """Turns texts into vectors that lie close together when the texts mean the same."""

    @property
    def identity(self) -> Identity:
        """Two strings for a model file to store. `load_encoder(*identity)` gives the same encoder again."""
        ...

    def encode(self, texts: Iterable[str | None]) -> Vectors:
        """A row of length 1 for each text, whatever the other texts are. An empty text gets zeros."""
        ...


EncoderLike: TypeAlias = Encoder | str | os.PathLike[str] | bool | None
"""An encoder, its name or folder, True for the default one, or None or False for none."""


def as_encoder(given: EncoderLike) -> Encoder | None:
    if isinstance(given, bool):
        return load_encoder() if given else None
    return load_encoder(given) if isinstance(given, str | os.PathLike) else given


def load_encoder(
    name_or_folder: str | os.PathLike[str] | None = None, revision: str | None = None, *, cache: bool = True
) -> Encoder:
    """A sentence encoder from the Hugging Face hub or a folder, downloaded and converted the first time.

    Without `cache`, vectors are neither looked up nor stored.
    """
    require_extra()
    from xlsenti.neural.conversion import converted
    from xlsenti.neural.sentence_encoder import SentenceEncoder
    from xlsenti.neural.sources import locate

    name = DEFAULT_ENCODER.model if name_or_folder is None else os.fspath(name_or_folder)
    source = locate(name, revision or (DEFAULT_ENCODER.revision if name == DEFAULT_ENCODER.model else None))
    return SentenceEncoder(source.identity, converted(source, "encoder"), cache)
