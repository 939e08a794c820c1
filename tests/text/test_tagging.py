import pytest

from xlsenti.text import get_language
from xlsenti.text.analysis import parts_of_speech


@pytest.mark.parametrize(
    ("code", "words", "parts"),
    [
        ("en", "beautiful broke slowly kettle the !", ["adjective", "verb", "adverb", "noun", "other", "other"]),
        ("tr", "guzel beğenmedim kitaplar 5", ["adjective", "verb", "noun", "other"]),
        ("de", "schön ?", ["", "other"]),
    ],
)
def test_parts_of_speech(code, words, parts):
    assert parts_of_speech(words.split(), get_language(code)) == parts
