import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from tests.neural import tiny
from xlsenti.errors import InputError
from xlsenti.neural.architectures import architecture
from xlsenti.neural.sources import locate
from xlsenti.translation import translate
from xlsenti.translation.neural import NeuralEngine


@settings(max_examples=15, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(sentences=st.lists(st.lists(st.sampled_from(list(tiny.GLOSSARY)), min_size=1, max_size=12), max_size=20))
def test_translations_line_up_with_their_texts(marian, sentences):
    made = translate(map(" ".join, sentences), "en", "tr", "neural", model=str(marian))
    assert made == [" ".join(map(tiny.GLOSSARY.get, words)) for words in sentences]


def test_the_command_translates_every_sentence_once(cli, marian, tmp_path, cache_dir):
    file = tmp_path / "reviews.csv"
    file.write_text('text\n"good film\nvery bad book"\n2019\n')
    command = ("translate", file, "--from", "en", "--to", "tr", "--engine", "neural", "--engine-model", marian)
    assert cli(*command, "--dry-run").out.startswith("22 characters")
    assert not cache_dir.exists()
    assert [row["translation"] for row in cli(*command).rows] == ["iyi sinema\nçok kötü kitap", "2019"]
    assert cli(*command, "--dry-run").out.startswith("0 characters")


def test_a_model_of_several_languages_is_told_the_target(tmp_path):
    model = str(tiny.marian(tmp_path / "several", [">>tur<<", ">>aze_Latn<<"]))
    assert NeuralEngine("en", "tr", model=model).translate(["good"]) == ["çok iyi"]
    with pytest.raises(InputError, match="de is not among its target languages"):
        NeuralEngine("en", "de", model=model)


@pytest.mark.parametrize(
    ("target", "token"),
    [
        ("zh", "cmn_Hans"),
        ("zh-Hant", "cmn_Hant"),
        ("zh-TW", "cmn_Hant"),
        ("ar", "arb"),
        ("ms", "zsm_Latn"),
        ("fa", "pes"),
        ("no", "nob"),
        ("sr-Latn", "srp_Latn"),
        ("az", "aze_Latn"),
    ],
)
def test_a_target_finds_its_token(tmp_path, target, token):
    codes = "yue_Hans cmn_Hant cmn_Hans arz arb zsm_Latn pes nob srp_Cyrl srp_Latn aze_Cyrl aze_Latn"
    files = locate(str(tiny.marian(tmp_path / "several", [f">>{code}<<" for code in codes.split()])))
    assert architecture(files, "translator").prompt(files, "en", target) == f">>{token}<<"


def test_a_model_of_the_other_direction_is_refused(marian):
    tiny.write_json(marian / "tokenizer_config.json", {"source_lang": "en", "target_lang": "tr"})
    with pytest.raises(InputError, match="its source language is en, not tr"):
        NeuralEngine("tr", "en", model=str(marian))


def test_an_encoder_is_no_translator(bert):
    with pytest.raises(InputError, match="must be marian or t5"):
        NeuralEngine("en", "tr", model=str(bert))


def test_the_real_t5_translates_into_german():
    engine = tiny.or_skip(lambda: NeuralEngine("en", "de", model="google-t5/t5-small"))
    tiny.or_skip(engine.prepare)
    made = translate(["The book is very good. The house is small."], "en", "de", engine)
    assert made == ["Das Buch ist sehr gut. Das Haus ist klein."]
    with pytest.raises(InputError, match="not en to tr"):
        NeuralEngine("en", "tr", model="google-t5/t5-small")
