"""Without the extra, everything imports, and asking for a model says how to add it."""

import subprocess
import sys

WITHOUT = "import sys; sys.modules.update(dict.fromkeys(['ctranslate2', 'huggingface_hub', 'tokenizers'])); "


def error_of(code):
    return subprocess.run([sys.executable, "-c", WITHOUT + code], capture_output=True, text=True).stderr


def test_the_encoder_names_the_extra():
    assert 'pip install ".[neural]"' in error_of("from xlsenti.neural import load_encoder; load_encoder()")


def test_the_engine_names_the_extra(samples):
    arguments = ["translate", str(samples / "en_reviews.csv"), "--from", "en", "--to", "tr", "--engine", "neural"]
    error = error_of(f"from xlsenti.cli import main; main({arguments})")
    assert 'pip install ".[neural]"' in error
    assert "Traceback" not in error


def test_the_option_names_the_extra(samples, tmp_path):
    arguments = ["adapt", str(samples / "en_reviews.csv"), "--lang", "en", "--encoder", "-o", str(tmp_path / "m")]
    error = error_of(f"from xlsenti.cli import main; main({arguments})")
    assert 'pip install ".[neural]"' in error
    assert not list(tmp_path.iterdir())
