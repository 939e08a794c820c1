import itertools
import os
import subprocess
import sys
import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from xlsenti.text import Analyser, get_language
from xlsenti.text.turkish import zeyrek_analyser

TURKISH = get_language("tr")
ANALYSER = Analyser.of(TURKISH, ["efso", "mükemmel", "güzel", "tavsiye", "trollemek"])


def read(token):
    [[word]] = ANALYSER.read([token])
    return word


@pytest.mark.parametrize(
    ("typed", "lower"), [("SIKICI", "sıkıcı"), ("İYİ", "iyi"), ("ZEKÂ", "zeka"), ("I\u0307yi", "iyi"), ("i̇yi", "iyi")]
)
def test_lower_case(typed, lower):
    assert TURKISH.lower(typed) == lower


def test_folding():
    assert TURKISH.fold("Çağrı ŞÖLENİ üstü") == "cagri soleni ustu"


@pytest.mark.parametrize(
    ("typed", "spelling"),
    [
        ("SIKICI", "sıkıcı"),
        ("sikici", "sıkıcı"),
        ("IYI", "iyi"),
        ("İYİ", "iyi"),
        ("cok", "çok"),
        ("guzel", "güzel"),
        (unicodedata.normalize("NFD", "GÜZELDİ"), "güzeldi"),
        ("zekâ", "zeka"),
        ("begenmedim", "beğenmedim"),
        ("oldu", "oldu"),
        ("öldü", "öldü"),
        ("süperrrr", "süper"),
        ("çoook", "çok"),
        ("mükemmelll", "mükemmel"),
        ("mükemel", "mükemmel"),
        ("çekmiyo", "çekmiyor"),
        ("deildi", "değildi"),
        ("almıycam", "almayacağım"),
        ("Süper'di", "süperdi"),
        ("kitapdan", "kitaptan"),
        ("gozunuzu", "gözünüzü"),
        ("olmamis", "olmamış"),
    ],
)
def test_standard_spelling_is_restored(typed, spelling):
    assert read(typed).spelling == spelling


@pytest.mark.parametrize(
    ("typed", "term", "negated"),
    [
        ("beğendim", "beğenmek", False),
        ("beğenmedim", "beğenmek", True),
        ("beğenemedik", "beğenmek", True),
        ("beğenilmedi", "beğenmek", True),
        ("beğenmiyorum", "beğenmemek", False),
        ("beğenmeyeceksiniz", "beğenmek", True),
        ("etmem", "etmek", True),
        ("edemedi", "etmemek", False),
        ("sıkılmadan", "sıkılmak", True),
        ("izlemesi", "izlemek", False),
        ("hatasızdı", "hata", True),
        ("başarısızlık", "başarı", True),
        ("kırıklığına", "kırıklığı", False),
        ("kitabı", "kitap", False),
        ("hoşumuza", "hoşuna", False),
        ("efsoydu", "efso", False),
        ("trollemiyor", "trollemek", True),
    ],
)
def test_bases(typed, term, negated):
    assert read(typed).bases[term] == negated


@pytest.mark.parametrize(("typed", "lookalike"), [("Hatay", "hata"), ("seviye", "sevmek"), ("Güven'in", "güven")])
def test_a_word_is_no_form_of_what_it_merely_starts_with(typed, lookalike):
    assert lookalike not in read(typed).bases


@pytest.mark.parametrize(
    ("typed", "tag"), [("olursa", "condition"), ("olsaydı", "unreal"), ("gelmedi", "denial"), ("giremiyorum", "unable")]
)
def test_tags(typed, tag):
    assert tag in read(typed).tags
    assert tag not in read("geldi").tags


def test_words_run_together_are_parted():
    assert [word.lemma for word in ANALYSER.read(["tavsiyeederim"])[0]] == ["tavsiye", "etmek"]


def test_a_term_without_turkish_letters_has_the_key_of_the_standard_one():
    assert ANALYSER.term_words(["KOTU  hizmet", "kötü hizmet"]) == [("kötü", "hizmet")] * 2
    assert ANALYSER.term_words(["olmak", "ölmek"]) == [("olmak",), ("ölmek",)]


def test_zeyrek_gives_the_same_parses_in_every_order():
    words = ("gelecek", "gelemedi", "beğenebilir", "beğenilmedi")
    results = [{word: zeyrek_analyser.parses(word) for word in order} for order in itertools.permutations(words)]
    assert all(results[0].values())
    assert all(result == results[0] for result in results)


def test_zeyrek_gives_the_same_stems_for_every_hash_seed():
    program = "from xlsenti.text.turkish.zeyrek_analyser import stems; print(ascii(stems()))"
    run = subprocess.run([sys.executable, "-c", program], env=os.environ | {"PYTHONHASHSEED": "7"}, capture_output=True)
    assert run.stdout.decode().strip() == ascii(zeyrek_analyser.stems())


VERBS = st.sampled_from(["beğen", "sev", "bitir", "getir", "dinle", "izle", "bekle", "öner"])
NEGATIVE_ENDINGS = st.sampled_from(["medim", "mediler", "memiş", "meyecek", "mez", "meyin", "meyen", "mediğimiz"])


@given(VERBS, NEGATIVE_ENDINGS, st.sampled_from([str, TURKISH.fold, lambda word: word.replace("i", "İ").upper()]))
def test_negation_is_found_however_a_verb_is_typed(stem, ending, typing):
    assert read(typing(stem + ending)).bases[stem + "mek"]


@given(st.lists(st.text("aeıioöuübcçdgğklmnrsştyzIİ'", min_size=1, max_size=25), max_size=5))
def test_any_letters_are_read_alike_alone_and_among_others(texts):
    together = ANALYSER.read(texts)
    assert together == [ANALYSER.read([text])[0] for text in texts]
    assert all(word.spelling and word.lemma for words in together for word in words)
