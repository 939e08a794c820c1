"""Marian, the architecture of OPUS-MT."""

import re
import shutil
from pathlib import Path
from typing import Any

import numpy as np
from ctranslate2.specs import TransformerSpec
from langcodes import Language
from numpy.typing import NDArray

from xlsenti.neural.architectures.weights import Weights, activation
from xlsenti.neural.sources import Source

_PROJECTIONS = ("q_proj", "k_proj", "v_proj", "out_proj")
_NEVER = -1e4


def prompt(source: Source, from_language: str, to_language: str) -> str:
    """The token that chooses among several target languages, such as `>>tur<<`, or nothing if there is one."""
    stated = source.json("tokenizer_config.json", {})
    for side, language in (("source", from_language), ("target", to_language)):
        own = str(stated.get(f"{side}_lang"))
        if re.fullmatch("[a-z]{2}", own) and own != language:
            raise source.refusal(f"its {side} language is {own}, not {language}")
    choices: list[str] = [token for token in source.json("vocab.json") if re.fullmatch(r">>\w+<<", token)]
    if not choices:
        return ""
    language_tag = Language.get(to_language)
    codes = (to_language, language_tag.to_alpha3() if language_tag.is_valid() else "")
    matching = [token for token in choices if token[2:-2].partition("_")[0] in codes]
    if not matching:
        raise source.refusal(f"{to_language} is not among its target languages")
    return min(matching, key=len)


def convert(source: Source, folder: Path) -> Any:
    config = source.json("config.json")
    if not config.get("share_encoder_decoder_embeddings", True):
        raise source.refusal("it has a vocabulary for each language")
    for name in ("source.spm", "target.spm"):
        shutil.copyfile(source.file(name), folder / name)
    ids = source.json("vocab.json")
    tokens = sorted(ids, key=ids.get)
    weights = Weights(source)
    spec = TransformerSpec.from_config(
        (config["encoder_layers"], config["decoder_layers"]),
        config["encoder_attention_heads"],
        pre_norm=False,
        activation=activation(config["activation_function"]),
    )
    shared = ("shared.weight", "encoder.embed_tokens.weight", "decoder.embed_tokens.weight", "lm_head.weight")
    for embeddings in (spec.encoder.embeddings[0], spec.decoder.embeddings, spec.decoder.projection):
        embeddings.weight = weights.get(*shared)
    for side, stack in (("encoder", spec.encoder), ("decoder", spec.decoder)):
        _stack(stack, side, weights, config)
    bias = weights.get("final_logits_bias")[0] if "final_logits_bias" in weights else np.zeros(len(ids), np.float32)
    bias[config["pad_token_id"]] = _NEVER
    spec.decoder.projection.bias = bias
    spec.config.decoder_start_token = tokens[config["decoder_start_token_id"]]
    spec.register_source_vocabulary(tokens)
    spec.register_target_vocabulary(tokens)
    return spec


def _stack(stack: Any, side: str, weights: Weights, config: dict[str, Any]) -> None:
    stack.scale_embeddings = config["d_model"] ** 0.5 if config.get("scale_embedding") else 1.0
    stored = f"{side}.embed_positions.weight"
    stack.position_encodings.encodings = (
        weights.get(stored) if stored in weights else _sinusoids(config["max_position_embeddings"], config["d_model"])
    )
    for number, layer in enumerate(stack.layer):
        at = f"{side}.layers.{number}"
        weights.attention(layer.self_attention, f"{at}.self_attn", _PROJECTIONS, f"{at}.self_attn_layer_norm")
        if side == "decoder":
            weights.attention(layer.attention, f"{at}.encoder_attn", _PROJECTIONS, f"{at}.encoder_attn_layer_norm")
        weights.feed_forward(layer.ffn, f"{at}.fc1", f"{at}.fc2", f"{at}.final_layer_norm")


def _sinusoids(positions: int, dimensions: int) -> NDArray[np.float32]:
    angles = np.arange(positions)[:, None] / 10_000 ** (np.arange(0, dimensions, 2) / dimensions)
    return np.hstack([np.sin(angles), np.cos(angles)], dtype=np.float32)
