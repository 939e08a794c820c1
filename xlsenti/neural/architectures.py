"""Convert BERT, XLM-RoBERTa, Marian (OPUS-MT) and T5 from Transformers' layout to CTranslate2's."""

import json
import re
import shutil
from collections.abc import Callable
from pathlib import Path
from typing import Any, Literal, NamedTuple, Self

import numpy as np
from ctranslate2.specs import TransformerEncoderModelSpec, TransformerEncoderSpec, TransformerSpec
from langcodes import Language, tag_is_valid
from numpy.typing import NDArray
from sentencepiece import SentencePieceProcessor

from xlsenti.neural.checkpoints import Weights, activation
from xlsenti.neural.sources import ModelFiles

_BERT_PROJECTIONS = ("self.query", "self.key", "self.value", "output.dense")
_POOLINGS = {"pooling_mode_mean_tokens": "mean", "pooling_mode_cls_token": "cls"}
_MARIAN_PROJECTIONS = ("q_proj", "k_proj", "v_proj", "out_proj")
_BANNED_LOGIT = -1e4


class EncoderConfig(NamedTuple):
    """How a converted encoder reads a text. It is stored beside the weights."""

    dimensions: int
    window: int
    """The most tokens at a time, with the special ones."""
    pooling: str
    """`mean` or `cls`."""
    lower: bool
    """Whether texts are put in lower case first."""

    def save(self, folder: Path) -> None:
        (folder / "reading.json").write_text(json.dumps(self._asdict()), encoding="utf-8")

    @classmethod
    def load(cls, folder: Path) -> Self:
        return cls(**json.loads((folder / "reading.json").read_bytes()))


def _convert_bert(source: ModelFiles, folder: Path) -> Any:
    config = source.json("config.json")
    if config.get("position_embedding_type", "absolute") != "absolute":
        raise source.refusal("its positions are not absolute")
    first_position = config["pad_token_id"] + 1 if config["model_type"] == "xlm-roberta" else 0
    own = source.json("sentence_bert_config.json", {})
    window = min(own.get("max_seq_length") or 512, config["max_position_embeddings"] - first_position)
    EncoderConfig(config["hidden_size"], window, _bert_pooling(source), own.get("do_lower_case", False)).save(folder)
    tokenizer = source.json("tokenizer.json") | {"truncation": None, "padding": None}
    (folder / "tokenizer.json").write_text(json.dumps(tokenizer), encoding="utf-8")

    weights = Weights(source)
    encoder = TransformerEncoderSpec(
        config["num_hidden_layers"],
        config["num_attention_heads"],
        pre_norm=False,
        activation=activation(config["hidden_act"]),
        layernorm_embedding=True,
    )
    encoder.scale_embeddings = False
    encoder.embeddings[0].weight = weights.get("embeddings.word_embeddings.weight")
    # A single text is all of the first segment, so that segment's vector can be added to the positions.
    segment = weights.get("embeddings.token_type_embeddings.weight")[0]
    encoder.position_encodings.encodings = (
        weights.get("embeddings.position_embeddings.weight")[first_position:] + segment
    )
    weights.norm(encoder.layernorm_embedding, "embeddings.LayerNorm")
    for number, layer in enumerate(encoder.layer):
        at = f"encoder.layer.{number}"
        weights.attention(
            layer.self_attention, f"{at}.attention", _BERT_PROJECTIONS, f"{at}.attention.output.LayerNorm"
        )
        weights.feed_forward(layer.ffn, f"{at}.intermediate.dense", f"{at}.output.dense", f"{at}.output.LayerNorm")
    spec = TransformerEncoderModelSpec(encoder)
    spec.config.layer_norm_epsilon = config["layer_norm_eps"]
    spec.config.unk_token = "0"
    spec.register_vocabulary(list(map(str, range(spec.get_vocabulary_size()))))  # the model is only ever given ids
    return spec


def _bert_pooling(source: ModelFiles) -> str:
    for module in source.json("modules.json", []):
        if (kind := module["type"].rpartition(".")[2]) not in ("Transformer", "Pooling", "Normalize"):
            raise source.refusal(f"its {kind} module is not supported")
    config = source.json("1_Pooling/config.json", {})
    chosen = [_POOLINGS.get(key, key) for key, value in config.items() if key.startswith("pooling_mode_") and value]
    pooling = str(config.get("pooling_mode") or "+".join(chosen) or "mean")
    if pooling not in _POOLINGS.values():
        raise source.refusal(f"its pooling is {pooling}, not mean or cls")
    return pooling


def _marian_prompt(source: ModelFiles, from_language: str, to_language: str) -> str:
    """Return the token that chooses among several target languages, such as `>>tur<<`, or nothing if there is one."""
    stated = source.json("tokenizer_config.json", {})
    for side, language in (("source", from_language), ("target", to_language)):
        own = str(stated.get(f"{side}_lang"))
        if re.fullmatch("[a-z]{2}", own) and own != language.partition("-")[0]:
            raise source.refusal(f"its {side} language is {own}, not {language}")
    choices: list[str] = [token for token in source.json("vocab.json") if re.fullmatch(r">>\w+<<", token)]
    if not choices:
        return ""
    # Tokens have three-letter codes, and may name a macrolanguage's main member: `cmn_Hans` is `zh`.
    wanted = _standard(to_language)
    offered = {token: _standard(token[2:-2]) for token in sorted(choices, key=len) if tag_is_valid(token[2:-2])}
    matching = [token for token, language in offered.items() if language.language == wanted.language]
    in_script = [token for token in matching if offered[token].maximize().script == wanted.maximize().script]
    if not (in_script or (matching and not wanted.script)):
        raise source.refusal(f"{to_language} is not among its target languages")
    return (in_script or matching)[0]


def _standard(tag: str) -> Language:
    language = Language.get(tag).prefer_macrolanguage()
    return language.update_dict({"language": "no"}) if language.language == "nb" else language


def _convert_marian(source: ModelFiles, folder: Path) -> Any:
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
        _marian_stack(stack, side, weights, config)
    bias = weights.get("final_logits_bias")[0] if "final_logits_bias" in weights else np.zeros(len(ids), np.float32)
    bias[config["pad_token_id"]] = _BANNED_LOGIT
    spec.decoder.projection.bias = bias
    spec.config.decoder_start_token = tokens[config["decoder_start_token_id"]]
    spec.register_source_vocabulary(tokens)
    spec.register_target_vocabulary(tokens)
    return spec


def _marian_stack(stack: Any, side: str, weights: Weights, config: dict[str, Any]) -> None:
    stack.scale_embeddings = config["d_model"] ** 0.5 if config.get("scale_embedding") else 1.0
    stored = f"{side}.embed_positions.weight"
    stack.position_encodings.encodings = (
        weights.get(stored) if stored in weights else _sinusoids(config["max_position_embeddings"], config["d_model"])
    )
    for number, layer in enumerate(stack.layer):
        at = f"{side}.layers.{number}"
        weights.attention(layer.self_attention, f"{at}.self_attn", _MARIAN_PROJECTIONS, f"{at}.self_attn_layer_norm")
        if side == "decoder":
            weights.attention(
                layer.attention, f"{at}.encoder_attn", _MARIAN_PROJECTIONS, f"{at}.encoder_attn_layer_norm"
            )
        weights.feed_forward(layer.ffn, f"{at}.fc1", f"{at}.fc2", f"{at}.final_layer_norm")


def _sinusoids(positions: int, dimensions: int) -> NDArray[np.float32]:
    angles = np.arange(positions)[:, None] / 10_000 ** (np.arange(0, dimensions, 2) / dimensions)
    return np.hstack([np.sin(angles), np.cos(angles)], dtype=np.float32)


def _t5_prompt(source: ModelFiles, from_language: str, to_language: str) -> str:
    """Return the prefix that the model lists for this pair. A model that lists no pairs is taken to need none."""
    tasks = source.json("config.json").get("task_specific_params") or {}
    pairs = {name.removeprefix("translation_"): task for name, task in tasks.items() if name.startswith("translation_")}
    pair = "_to_".join(language.partition("-")[0] for language in (from_language, to_language))
    if pairs and pair not in pairs:
        raise source.refusal(f"it translates {', '.join(pairs)}, not {pair}".replace("_", " "))
    return str(pairs.get(pair, {}).get("prefix", ""))


def _convert_t5(source: ModelFiles, folder: Path) -> Any:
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
        _t5_stack(stack, side, weights, config.get("relative_attention_max_distance", 128))
    spec.decoder.projection.weight = weights.get("lm_head.weight", "shared.weight")
    # The ids beyond the tokenizer's are placeholders for pre-training, never text.
    spec.decoder.projection.bias = np.where(np.arange(len(tokens)) < len(pieces), 0, _BANNED_LOGIT)
    if config.get("scale_decoder_outputs", config.get("tie_word_embeddings", True)):
        spec.decoder.scale_outputs = config["d_model"] ** -0.5
    spec.config.bos_token = spec.config.decoder_start_token = tokens[config.get("decoder_start_token_id", 0)]
    spec.config.layer_norm_epsilon = config.get("layer_norm_epsilon", 1e-6)
    spec.register_source_vocabulary(tokens)
    spec.register_target_vocabulary(tokens)
    return spec


def _t5_stack(stack: Any, side: str, weights: Weights, max_distance: int) -> None:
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


class Architecture(NamedTuple):
    """What is particular to one kind of model."""

    convert: Callable[[ModelFiles, Path], Any]
    """Writes the tokenizer's files to a folder, and returns CTranslate2's specification of the model."""
    prompt: Callable[[ModelFiles, str, str], str] = lambda *_: ""
    """Returns what a translation model needs before each sentence, for a source and a target language."""


Role = Literal["encoder", "translator"]
_ARCHITECTURES: dict[Role, dict[str, Architecture]] = {
    "encoder": {"bert": Architecture(_convert_bert), "xlm-roberta": Architecture(_convert_bert)},
    "translator": {
        "marian": Architecture(_convert_marian, _marian_prompt),
        "t5": Architecture(_convert_t5, _t5_prompt),
    },
}


def architecture(source: ModelFiles, role: Role) -> Architecture:
    """Look up the architecture that a model's configuration names."""
    config = source.json("config.json")
    kind = str(config.get("model_type") if isinstance(config, dict) else None)
    if kind not in _ARCHITECTURES[role]:
        raise source.refusal(f"its type is {kind}, and the {role} must be {' or '.join(_ARCHITECTURES[role])}")
    return _ARCHITECTURES[role][kind]
