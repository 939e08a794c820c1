"""T5, which is told what to do by a prefix."""

import shutil
from pathlib import Path
from typing import Any

import numpy as np
from ctranslate2.specs import TransformerSpec
from sentencepiece import SentencePieceProcessor

from xlsenti.neural.architectures.weights import Weights, activation
from xlsenti.neural.sources import Source


def prompt(source: Source, from_language: str, to_language: str) -> str:
    """The prefix that the model lists for this pair. A model that lists no pairs is taken to need none."""
    tasks = source.json("config.json").get("task_specific_params") or {}
    pairs = {name.removeprefix("translation_"): task for name, task in tasks.items() if name.startswith("translation_")}
    pair = f"{from_language}_to_{to_language}"
    if pairs and pair not in pairs:
        raise source.refusal(f"it translates {', '.join(pairs)}, not {pair}".replace("_", " "))
    return str(pairs.get(pair, {}).get("prefix", ""))


def convert(source: Source, folder: Path) -> Any:
    config = source.json("config.json")
    for name in ("source.spm", "target.spm"):
        shutil.copyfile(source.file("spiece.model"), folder / name)
    pieces = SentencePieceProcessor(model_proto=source.file("spiece.model").read_bytes())
    tokens = pieces.id_to_piece(list(range(len(pieces))))
    tokens += [f"<extra_id_{number}>" for number in range(config["vocab_size"] - len(tokens))]
    weights = Weights(source)
    kind = config.get("feed_forward_proj", "relu")
    spec = TransformerSpec.from_config(
        (config["num_layers"], config.get("num_decoder_layers") or config["num_layers"]),
        config["num_heads"],
        activation=activation("gelu_new" if kind == "gated-gelu" else kind.removeprefix("gated-")),
        ffn_glu=kind.startswith("gated-"),
        relative_attention_bias=True,
        rms_norm=True,
    )
    for embeddings in (spec.encoder.embeddings[0], spec.decoder.embeddings):
        embeddings.weight = weights.get("shared.weight", "encoder.embed_tokens.weight")
    for side, stack in (("encoder", spec.encoder), ("decoder", spec.decoder)):
        _stack(stack, side, weights, config.get("relative_attention_max_distance", 128))
    spec.decoder.projection.weight = weights.get("lm_head.weight", "shared.weight")
    # The ids beyond the tokenizer's are placeholders for pre-training, never text.
    spec.decoder.projection.bias = np.where(np.arange(len(tokens)) < len(pieces), 0, -1e4)
    if config.get("scale_decoder_outputs", config.get("tie_word_embeddings", True)):
        spec.decoder.scale_outputs = config["d_model"] ** -0.5
    spec.config.bos_token = spec.config.decoder_start_token = tokens[config.get("decoder_start_token_id", 0)]
    spec.config.layer_norm_epsilon = config.get("layer_norm_epsilon", 1e-6)
    spec.register_source_vocabulary(tokens)
    spec.register_target_vocabulary(tokens)
    return spec


def _stack(stack: Any, side: str, weights: Weights, max_distance: int) -> None:
    stack.scale_embeddings = False
    weights.norm(stack.layer_norm, f"{side}.final_layer_norm")
    bias = weights.get(f"{side}.block.0.layer.0.SelfAttention.relative_attention_bias.weight")
    for number, layer in enumerate(stack.layer):
        at = f"{side}.block.{number}.layer"
        layer.self_attention.relative_attention_bias = bias
        layer.self_attention.relative_attention_max_distance = np.int32(max_distance)
        attentions = {"SelfAttention": layer.self_attention}
        if side == "decoder":
            attentions["EncDecAttention"] = layer.attention
        for place, (name, attention) in enumerate(attentions.items()):
            attention.queries_scale = 1.0
            weights.attention(attention, f"{at}.{place}.{name}", "qkvo", f"{at}.{place}.layer_norm")
        at = f"{at}.{len(attentions)}"
        dense, is_gated = f"{at}.DenseReluDense", hasattr(layer.ffn, "linear_0_noact")
        weights.feed_forward(
            layer.ffn, f"{dense}.wi_0" if is_gated else f"{dense}.wi", f"{dense}.wo", f"{at}.layer_norm"
        )
        if is_gated:
            weights.linear(layer.ffn.linear_0_noact, f"{dense}.wi_1")
