"""The view of a text through a multilingual sentence encoder."""

from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from typing import Any, ClassVar, Self

import numpy as np
import scipy

from xlsenti.models.views import Block, Clue
from xlsenti.neural import Encoder, EncoderLike, Identity, as_encoder, load_encoder
from xlsenti.text import Language

_SIZE = 0.5
"""Of a text's vector, beside about 0.7 for all its words."""


class EncoderView:
    """A text's vector, which means the same in every language that the encoder knows."""

    kind: ClassVar[str] = "encoder"

    def __init__(self, language: Language, encoder: Encoder | Identity) -> None:
        """An encoder that is only named is loaded when it is first needed."""
        self.language, self._given = language, encoder

    @classmethod
    def of(cls, language: Language, encoder: EncoderLike) -> tuple[Self, ...]:
        """The view, or none without an encoder."""
        return () if (loaded := as_encoder(encoder)) is None else (cls(language, loaded),)

    def in_language(self, language: Language) -> "EncoderView":
        return EncoderView(language, self._given)

    @cached_property
    def encoder(self) -> Encoder:
        return load_encoder(*self._given) if isinstance(self._given, Identity) else self._given

    def read(self, texts: Sequence[str]) -> Block:
        vectors = self.encoder.encode(list(texts))
        count = vectors.shape[1]
        parts = _SIZE * scipy.sparse.eye_array(count, dtype=np.float32, format="csr")
        return Block(vectors, parts, np.arange(count, dtype=np.uint64))

    def clues(self, texts: list[str]) -> Iterator[Clue]:
        """None, as no part of a vector belongs to one word."""
        return iter(())

    def settings(self) -> dict[str, Any]:
        return (self._given if isinstance(self._given, Identity) else self._given.identity)._asdict()

    @classmethod
    def from_settings(cls, language: Language, settings: Mapping[str, Any]) -> Self:
        return cls(language, Identity(*(str(settings[name]) for name in Identity._fields)))
