"""Models small enough to build in a test, laid out as Transformers saves them."""

import io
import json
from functools import cache

import numpy as np
import pytest
import sentencepiece
from safetensors.numpy import save_file

from xlsenti.errors import XlsentiError

GLOSSARY = {"good": "iyi", "bad": "kötü", "film": "sinema", "very": "çok", "book": "kitap"}
WORDS = ["[UNK]", "[CLS]", "[SEP]", ".", *GLOSSARY]
WIDTH = 64


def write_json(file, content):
    file.parent.mkdir(exist_ok=True)
    file.write_text(json.dumps(content), encoding="utf-8")


def or_skip(load):
    """What `load` gives, or a skipped test if the real model cannot be downloaded."""
    try:
        return load()
    except XlsentiError as error:
        if "cannot download" not in str(error):
            raise
        pytest.skip(str(error))


def _layers(linears, norms, make):
    tensors = {f"{name}.weight": make() for name in linears} | {f"{name}.weight": np.ones(WIDTH) for name in norms}
    return tensors | {f"{name}.bias": np.zeros(WIDTH) for name in (*linears, *norms)}


def _save(folder, tensors, config):
    write_json(folder / "config.json", config)
    save_file({name: np.ascontiguousarray(t, np.float32) for name, t in tensors.items()}, folder / "model.safetensors")
    return folder


def word_tokenizer(folder):
    flags = dict.fromkeys(("single_word", "lstrip", "rstrip", "normalized"), False)
    vocabulary = {word: number for number, word in enumerate(WORDS)}
    content = {
        "version": "1.0",
        "added_tokens": [{"id": n, "content": WORDS[n], "special": True, **flags} for n in range(3)],
        "pre_tokenizer": {"type": "Whitespace"},
        "post_processor": {"type": "BertProcessing", "cls": ["[CLS]", 1], "sep": ["[SEP]", 2]},
        "model": {"type": "WordLevel", "unk_token": "[UNK]", "vocab": vocabulary},
    }
    write_json(folder / "tokenizer.json", content)


def bert(folder, seed=0):
    """An encoder with random weights that reads 16 tokens at a time."""
    random = np.random.default_rng(seed)
    linears = [f"attention.self.{name}" for name in ("query", "key", "value")]
    linears += ["attention.output.dense", "intermediate.dense", "output.dense"]
    norms = ["encoder.layer.0.attention.output.LayerNorm", "encoder.layer.0.output.LayerNorm", "embeddings.LayerNorm"]
    tensors = _layers(
        [f"encoder.layer.0.{name}" for name in linears], norms, lambda: random.normal(0, 0.05, (WIDTH, WIDTH))
    )
    for name, rows, spread in (("word", len(WORDS), 1), ("position", 16, 0.1), ("token_type", 2, 0.1)):
        tensors[f"embeddings.{name}_embeddings.weight"] = random.normal(0, spread, (rows, WIDTH))
    word_tokenizer(folder)
    config = {"model_type": "bert", "hidden_size": WIDTH, "num_hidden_layers": 1, "num_attention_heads": 2}
    return _save(
        folder, tensors, config | {"hidden_act": "gelu", "layer_norm_eps": 1e-12, "max_position_embeddings": 16}
    )


@cache
def _pieces():
    model = io.BytesIO()
    sentencepiece.SentencePieceTrainer.train(
        sentence_iterator=iter([*GLOSSARY, *GLOSSARY.values()]),
        model_writer=model,
        model_type="word",
        vocab_size=2 * len(GLOSSARY) + 3,
        minloglevel=2,
    )
    return model.getvalue()


def marian_tokenizer(folder, languages=()):
    tokens = ["</s>", "<unk>", *(f"▁{word}" for pair in GLOSSARY.items() for word in pair), *languages, "<pad>"]
    ids = {token: number for number, token in enumerate(tokens)}
    write_json(folder / "vocab.json", ids)
    for name in ("source.spm", "target.spm"):
        (folder / name).write_bytes(_pieces())
    return ids


def marian(folder, languages=()):
    """An OPUS-MT model wired to translate GLOSSARY word for word, and a language token as `çok`.

    Half of the dimensions say which token it is, and half which position. The decoder attends to its own position in
    the source, and its values look the word up.
    """
    ids, half = marian_tokenizer(folder, languages), WIDTH // 2
    linears, norms = [], []
    for side, attentions in (("encoder", ["self_attn"]), ("decoder", ["self_attn", "encoder_attn"])):
        at = f"model.{side}.layers.0"
        linears += [f"{at}.{name}.{part}_proj" for name in attentions for part in ("q", "k", "v", "out")]
        linears += [f"{at}.fc1", f"{at}.fc2"]
        norms += [f"{at}.{name}_layer_norm" for name in (*attentions, "final")]
    tensors = _layers(linears, norms, lambda: np.zeros((WIDTH, WIDTH)))
    tensors["model.shared.weight"] = 5 * np.eye(len(ids), WIDTH)
    for side in ("encoder", "decoder"):
        tensors[f"model.{side}.embed_positions.weight"] = 5 * np.eye(WIDTH)[half + np.arange(512) % half]
    lookup = np.zeros((WIDTH, WIDTH))
    pairs = {f"▁{word}": f"▁{made}" for word, made in GLOSSARY.items()} | dict.fromkeys(languages[:1], "▁çok")
    for token, made in (pairs | {"</s>": "</s>"}).items():
        lookup[ids[made], ids[token]] = 1
    positions = np.diag(np.arange(WIDTH) >= half)
    wiring = {"q": 10 * positions, "k": positions, "v": lookup, "out": 10 * np.eye(WIDTH)}
    tensors |= {f"model.decoder.layers.0.encoder_attn.{part}_proj.weight": matrix for part, matrix in wiring.items()}
    config = {"model_type": "marian", "d_model": WIDTH, "encoder_layers": 1, "decoder_layers": 1}
    config |= {"encoder_attention_heads": 1, "activation_function": "swish"}
    return _save(folder, tensors, config | dict.fromkeys(("pad_token_id", "decoder_start_token_id"), ids["<pad>"]))
