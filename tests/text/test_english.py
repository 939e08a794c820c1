import pytest

from xlsenti.text import Analyser, get_language

ANALYSER = Analyser.of(
    get_language("en"), ["scar", "scare", "stop", "worry", "break", "box", "new", "love", "good", "knife"]
)


@pytest.mark.parametrize(
    ("typed", "lemma"),
    [
        ("scared", "scare"),
        ("scarred", "scar"),
        ("Stopping", "stop"),
        ("worries", "worry"),
        ("worried", "worry"),
        ("broken", "break"),
        ("boxes", "box"),
        ("knives", "knife"),
        ("LOVING", "love"),
        ("news", "news"),
        ("gooooood", "good"),
    ],
)
def test_lemmas(typed, lemma):
    assert [word.lemma for word in ANALYSER.read([typed])[0]] == [lemma]


@pytest.mark.parametrize("typed", ["doesn't", "doesn’t", "DOESNT", "does n't"])
def test_contractions_are_expanded(typed):
    assert [word.spelling for word in ANALYSER.read([typed])[0]] == ["does", "not"]
