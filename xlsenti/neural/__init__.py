"""Local neural models, run in int8 by CTranslate2. This module imports without the `neural` extra."""

from xlsenti.neural.encoder import DEFAULT_ENCODER, Encoder, EncoderLike, Identity, as_encoder, load_encoder

BEAM = 2
"""The hypotheses that a translation model keeps at each step."""

__all__ = ["BEAM", "DEFAULT_ENCODER", "Encoder", "EncoderLike", "Identity", "as_encoder", "load_encoder"]
