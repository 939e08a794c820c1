"""Local neural models, run in int8 by CTranslate2. This module imports without the `neural` extra."""

from xlsenti.neural.encoder import DEFAULT_ENCODER, Encoder, EncoderLike, Vectors, as_encoder, load_encoder
from xlsenti.neural.identity import Identity

__all__ = ["DEFAULT_ENCODER", "Encoder", "EncoderLike", "Identity", "Vectors", "as_encoder", "load_encoder"]
