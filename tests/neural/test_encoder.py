import json
import pickle
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from tests.neural import tiny
from xlsenti.errors import InputError
from xlsenti.neural import DEFAULT_ENCODER, inference, load_encoder

TEXTS = st.lists(st.sampled_from([*tiny.WORDS[3:], "zzz"]), max_size=40).map(" ".join) | st.text(max_size=9)


@settings(max_examples=25, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(texts=st.lists(TEXTS, min_size=1, max_size=12))
def test_a_vector_depends_on_neither_its_batch_nor_the_cache(bert, texts):
    alone = load_encoder(bert, cache=False)
    assert np.array_equal(load_encoder(bert).encode(texts), np.vstack([alone.encode([text]) for text in texts]))


def test_rows_have_length_one_unless_empty(bert):
    vectors = load_encoder(bert).encode(["good \ud800film", "", " \n", None, float("nan"), pd.NA])
    assert vectors.dtype == np.float32
    assert np.linalg.norm(vectors, axis=1) == pytest.approx([1, 0, 0, 0, 0, 0], abs=1e-3)
    assert load_encoder(bert).encode([]).shape == (0, tiny.WIDTH)


def test_a_bare_string_is_refused(bert):
    with pytest.raises(InputError, match="list of texts"):
        load_encoder(bert).encode("good")


def test_the_end_of_a_long_text_counts(bert):
    praised, panned, good, bad = load_encoder(bert).encode(
        ["film . " * 200 + "good", "film . " * 200 + "bad", "good", "bad"]
    )
    assert (praised - panned) @ (good - bad) > 0


def test_cached_vectors_need_no_network(bert, monkeypatch):
    first = load_encoder(bert).encode(["good film"])
    monkeypatch.setattr(inference, "_network", None)
    assert np.array_equal(load_encoder(bert).encode(["good  film "]), first)


def test_a_damaged_cache_costs_only_a_warning(bert, caplog):
    encoder = load_encoder(bert)
    first = encoder.encode(["good"])
    (encoder.folder / "vectors.sqlite").write_bytes(b"rubbish" * 100)
    assert np.array_equal(encoder.encode(["good"]), first)
    assert caplog.text.count("the cache is damaged") == 1


def test_two_processes_share_a_new_cache(bert, cache_dir):
    code = (
        f"from xlsenti.neural import load_encoder; encoder = load_encoder({str(bert)!r}); "
        "print([encoder.encode(['good ' * n]).sum() for n in range(30)])"
    )
    runs = [
        subprocess.Popen([sys.executable, "-c", code], stdout=subprocess.PIPE, stderr=subprocess.PIPE) for _ in "ab"
    ]
    first, second = (run.communicate() for run in runs)
    assert first == second == (first[0], b"")
    assert len(list(cache_dir.iterdir())) == 1


def test_an_identity_or_a_pickle_gives_the_encoder_again(bert):
    encoder = load_encoder(bert)
    assert load_encoder(*json.loads(json.dumps(encoder.identity))) == encoder == pickle.loads(pickle.dumps(encoder))


def test_a_changed_folder_is_another_encoder(bert):
    old = load_encoder(bert)
    before = old.encode(["good"])
    tiny.bert(bert, seed=1)
    assert not np.allclose(load_encoder(bert).encode(["good"]), before)
    with pytest.raises(InputError, match="not those of revision"):
        load_encoder(*old.identity)


@pytest.mark.parametrize(
    ("file", "content", "problem"),
    [
        ("config.json", '{"model_type": "gpt2"}', "its type is gpt2"),
        ("config.json", '{"model_type": "bert"}', "it has no 'max_position_embeddings'"),
        ("config.json", "{", "not valid JSON"),
        ("model.safetensors", "half", "model.safetensors cannot be read"),
        ("modules.json", '[{"type": "custom.Code"}]', "its Code module"),
    ],
)
def test_a_bad_model_is_refused_and_leaves_nothing(bert, cache_dir, file, content, problem):
    (bert / file).write_text(content)
    with pytest.raises(InputError, match=problem):
        load_encoder(bert)
    assert not list(cache_dir.iterdir())


def test_an_unwritable_cache_costs_only_a_warning(bert, monkeypatch, caplog):
    usual = load_encoder(bert).encode(["good"])
    monkeypatch.setenv("XLSENTI_CACHE_DIR", str(bert / "config.json"))
    assert np.array_equal(load_encoder(bert).encode(["good"]), usual)
    assert "set XLSENTI_CACHE_DIR" in caplog.text


def test_the_real_encoder_crosses_languages_and_reads_to_the_end():
    encoder = tiny.or_skip(load_encoder)
    filler = "Kargo salı günü geldi. Kutunun içinde bir kablo vardı. " * 20
    texts = ["It is wonderful.", "It is terrible.", "Harika.", "Berbat.", filler + "Harika.", filler + "Berbat."]
    vectors = encoder.encode(texts)
    good, bad, praised, panned = vectors[2:] @ (vectors[0] - vectors[1])
    assert encoder.identity == DEFAULT_ENCODER
    assert good > 0 > bad
    assert praised > panned
    assert np.array_equal(load_encoder(cache=False).encode(texts[2:3])[0], vectors[2])


def test_a_model_finds_its_encoder_again_from_another_folder(cli, samples, bert, tmp_path, monkeypatch):
    monkeypatch.chdir(bert.parent)
    assert cli("train", samples / "en_reviews.csv", "--lang", "en", "--encoder-model", bert.name, "-o", "m").status == 0
    monkeypatch.chdir(samples)
    [row] = cli("classify", "--model", tmp_path / "m", "--lang", "de", "--explain", "--text", "good film").rows
    assert "(the encoder)" in row["explanation"]
