"""Local neural models, run in int8 by CTranslate2. This module imports without the `neural` extra."""

from xlsenti.neural.encoder import DEFAULT_ENCODER, Encoder, Vectors, load_encoder
from xlsenti.neural.identity import Identity

__all__ = ["DEFAULT_ENCODER", "Encoder", "Identity", "Vectors", "load_encoder"]
