"""Downloads, through the real client, from a stand-in for the hub on this machine."""

import hashlib
import logging
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread

import pytest
from huggingface_hub import constants

from xlsenti.errors import InputError, XlsentiError
from xlsenti.neural import load_encoder, sources
from xlsenti.translation import translate

COMMIT = "a" * 40


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.paths.append(self.path)
        file = self.server.folder / self.path.split("/", 5)[-1]
        body = file.read_bytes() if file.is_file() else b""
        self.send_response(self.server.status or (200 if body else 404))
        if not (body or self.server.status):
            self.send_header("X-Error-Code", "EntryNotFound")
        self.send_header("X-Repo-Commit", COMMIT)
        self.send_header("ETag", hashlib.sha256(body).hexdigest())
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        if self.command == "GET":
            self.wfile.write(body[:100] if file.name == self.server.cut else body)

    do_HEAD = do_GET

    def log_message(self, *_):
        pass


@pytest.fixture
def server(bert, tmp_path, monkeypatch):
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.folder, server.status, server.cut, server.paths = bert, None, None, []
        address = f"http://127.0.0.1:{server.server_port}"
        monkeypatch.setattr(constants, "ENDPOINT", address)
        monkeypatch.setattr(
            constants, "HUGGINGFACE_CO_URL_TEMPLATE", address + "/{repo_id}/resolve/{revision}/{filename}"
        )
        monkeypatch.setattr(constants, "HF_HUB_CACHE", str(tmp_path / "hub"))
        monkeypatch.setattr(constants, "HF_HUB_OFFLINE", False)
        monkeypatch.setattr(constants, "HF_HUB_DISABLE_IMPLICIT_TOKEN", True)
        monkeypatch.setattr(constants, "HF_HUB_DISABLE_TELEMETRY", True)
        monkeypatch.setattr(time, "sleep", lambda _: None)
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield server
        server.shutdown()


def test_a_download_says_its_size_and_is_made_once(server, caplog, monkeypatch):
    monkeypatch.setattr(sources, "_BYTES_TO_MENTION", 10_000)
    caplog.set_level(logging.INFO, "xlsenti")
    assert load_encoder("tiny/bert").identity == ("tiny/bert", COMMIT)
    assert "Downloading model.safetensors of tiny/bert (0 MB)" in caplog.text
    server.paths.clear()
    assert load_encoder("tiny/bert") == load_encoder(f"tiny/bert@{COMMIT}")
    assert not server.paths


def test_the_default_translator_is_opus_mt_and_then_works_offline(server, marian):
    server.folder = marian
    assert translate(["good"], "en", "tr", "neural") == ["iyi"]
    assert any(path.startswith("/Helsinki-NLP/opus-mt-tc-big-en-tr/") for path in server.paths)
    server.paths.clear()
    assert translate(["bad"], "en", "tr", "neural") == ["kötü"]
    assert not server.paths


def test_a_cut_download_leaves_nothing_half_written(server, cache_dir, tmp_path):
    server.cut = "model.safetensors"
    with pytest.raises(XlsentiError, match=r"cannot download model\.safetensors of tiny/bert .* run it again"):
        load_encoder("tiny/bert")
    assert not [*cache_dir.iterdir(), *tmp_path.glob("hub/**/*.incomplete"), *tmp_path.glob("hub/**/*.safetensors")]
    server.cut = None
    assert load_encoder("tiny/bert").encode(["good"]).any()


@pytest.mark.parametrize(("status", "problem"), [(401, "check the name"), (403, "refused"), (500, "status 500")])
def test_a_refusal_is_one_clear_line(server, status, problem):
    server.status = status
    with pytest.raises(XlsentiError, match=problem) as failure:
        load_encoder("tiny/bert")
    assert "\n" not in str(failure.value)


def test_a_pair_without_a_model_names_the_option(server):
    server.status = 404
    with pytest.raises(InputError, match=r"no OPUS-MT model for en-sw; .* `model=`"):
        translate(["good"], "en", "sw", "neural")


@pytest.mark.parametrize("name", ["", "./missing", "/no/such/folder"])
def test_a_missing_folder_is_not_asked_of_the_hub(server, name):
    with pytest.raises(InputError, match="neither a folder nor"):
        load_encoder(name)
    assert not server.paths
