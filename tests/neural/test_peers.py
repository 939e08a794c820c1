"""Random models that Transformers builds and saves give the same numbers here. Needs the `bench` extra."""

import ctranslate2
import numpy as np
import pytest

from tests.neural import tiny
from xlsenti.neural import load_encoder
from xlsenti.neural.conversion import converted
from xlsenti.neural.sources import locate

torch = pytest.importorskip("torch")
transformers = pytest.importorskip("transformers")


def shaken(model):
    torch.manual_seed(0)
    for name, parameter in model.named_parameters():
        if "embed_positions" not in name:
            parameter.data.normal_(1 if "norm.weight" in name.lower() else 0, 0.15)
    return model.eval()


@pytest.mark.parametrize("kind", ["bert", "xlm-roberta"])
def test_encoders(tmp_path, kind):
    sizes = {"hidden_size": 48, "num_hidden_layers": 2, "intermediate_size": 64, "vocab_size": len(tiny.WORDS)}
    model = shaken(transformers.AutoModel.from_config(transformers.AutoConfig.for_model(kind, pad_token_id=0, **sizes)))
    model.save_pretrained(tmp_path)
    tiny.word_tokenizer(tmp_path)
    expected = model(torch.tensor([[1, 7, 4, 6, 2]])).last_hidden_state[0].mean(0).detach().numpy()
    assert load_encoder(tmp_path).encode(["very good film"])[0] @ expected / np.linalg.norm(expected) > 0.999


@pytest.mark.parametrize("form", ["safetensors", "zip", "legacy"])
def test_marian(tmp_path, form):
    tokens = list(tiny.marian_tokenizer(tmp_path))
    sizes = {"layers": 2, "attention_heads": 4, "ffn_dim": 64}
    config = transformers.MarianConfig(
        vocab_size=len(tokens),
        d_model=32,
        scale_embedding=True,
        activation_function="swish",
        **dict.fromkeys(("pad_token_id", "decoder_start_token_id"), len(tokens) - 1),
        **{f"{side}_{name}": size for side in ("encoder", "decoder") for name, size in sizes.items()},
    )
    model = shaken(transformers.MarianMTModel(config))
    model.final_logits_bias.normal_()
    model.save_pretrained(tmp_path)
    if form != "safetensors":
        (tmp_path / "model.safetensors").unlink()
        torch.save(model.state_dict(), tmp_path / "pytorch_model.bin", _use_new_zipfile_serialization=form == "zip")
    source, target = [2, 4, 6, 8, 0], [3, 5, 7, 9, 0]
    logits = model(torch.tensor([source]), labels=torch.tensor([target])).logits[0, :, :-1]
    ours = ctranslate2.Translator(str(converted(locate(str(tmp_path)), "translator")))
    (scores,) = ours.score_batch([[tokens[n] for n in source]], [[tokens[n] for n in target[:-1]]])
    assert scores.log_probs == pytest.approx(logits.log_softmax(-1)[range(5), target].tolist(), abs=0.05)
