"""The dictionary engine."""

from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import xlsenti
from xlsenti.errors import InputError
from xlsenti.translation import translate
from xlsenti.translation.gloss.engine import GlossEngine

SEEDED = settings(max_examples=80)


@pytest.fixture(scope="module")
def engines() -> dict[str, GlossEngine]:
    return {"en": GlossEngine("en", "tr"), "tr": GlossEngine("tr", "en")}


def table(folder: Path, name: str, *rows: str) -> Path:
    path = folder / name
    path.write_text("\n".join(rows).replace("=", "\t") + "\n", encoding="utf-8")
    return path


@pytest.mark.parametrize(
    ("text", "gloss"),
    [
        ("did not like", "beğenmedi"),
        ("I didn't like it.", "beğenmedim."),
        ("i didn ' t like it", "beğenmedim"),
        ("i did n't like it", "beğenmedim"),
        ("not good", "iyi değil"),
        ("It was not very good", "çok iyi değildi"),
        ("It does not work well", "iyi çalışmıyor"),
        ("Do not buy!", "almayın!"),
        ("we would not recommend it", "tavsiye etmeyiz"),
        ("it wont work", "çalışmayacak"),
        ("I can't open", "açamıyorum"),
        ("no smell", "koku yok"),
        ("It is not. Good", "değil. iyi"),
        ("good Xyzzy :) http://a-b.org/c-d\nBad", "iyi Xyzzy :) http://a-b.org/c-d\nkötü"),
        ("The", "The"),
        ("It no longer works", "artık çalışmıyor"),
        ("I don't think this is good", "bu iyi değil"),
        ("I don't think it is not good", "iyi"),
        ("I don't think", "düşünmüyorum"),
        ("no it is not good", "iyi değil"),
        ("good ; bad .\n\n good", "iyi; kötü.\n\niyi"),
    ],
)
def test_english(engines: dict[str, GlossEngine], text: str, gloss: str) -> None:
    assert engines["en"].translate([text]) == [gloss]


@pytest.mark.parametrize(
    ("text", "gloss"),
    [
        ("beğenmedim", "not like"),
        ("BEGENMEDIM", "not like"),
        ("kalitesiz", "poor quality"),
        ("sorun yok", "no problem"),
        ("Hiç sorun yoktu", "at all no problem"),
        ("kokusuz", "no smell"),
        ("güzel bir film değil", "not nice movie"),
        ("Kargo hızlı, ürün sağlam değil", "shipping fast, product not sturdy"),
        ("asla tavsiye etmem", "never recommend"),
        ("sorun çıkmadı", "not come out problem"),
        ("hayal kırıklığına uğradım", "be disappointed"),
        ("çok büyük", "very big"),
        ("ne güzel ne kullanışlı", "neither nice nor useful"),
        ("ne güzel, ne kullanışlı", "what nice, what useful"),
        ("beğenmedim değil", "like"),
        ("beğenmeyeceğinizi sanmıyorum", "think like"),
        ("beğenmedim olmamış", "not like not be"),
    ],
)
def test_turkish(engines: dict[str, GlossEngine], text: str, gloss: str) -> None:
    assert engines["tr"].translate([text]) == [gloss]


@pytest.mark.parametrize(
    ("source", "text", "label"),
    [
        ("en", "I have never had any problems", "positive"),
        ("en", "I was not disappointed", "positive"),
        ("en", "It did not break", "positive"),
        ("en", "I don't think it is good", "negative"),
        ("en", "This is not a great product", "negative"),
        ("tr", "Hiç sorun yoktu", "positive"),
        ("tr", "Hiçbir sıkıntı yaşamadım", "positive"),
        ("tr", "Hatasız çalışıyor", "positive"),
        ("tr", "Fena değil", "positive"),
        ("tr", "Memnun kalmadık", "negative"),
        ("tr", "İyi çalışmıyor", "negative"),
    ],
)
def test_rules_read_the_gloss(engines: dict[str, GlossEngine], source: str, text: str, label: str) -> None:
    (verdict,) = xlsenti.classify(engines[source].translate([text]), "en" if source == "tr" else "tr")
    assert verdict.score
    assert (verdict.score > 0) == (label == "positive")


@pytest.mark.parametrize(("source", "target"), [("en", "tr"), ("tr", "en")])
def test_negated_sentences_keep_their_polarity(engines: dict[str, GlossEngine], source: str, target: str) -> None:
    lines = Path(__file__).with_name("negated_sentences.txt").read_text(encoding="utf-8").splitlines()
    signs = {line[5:]: int(f"{line[3]}1") for line in lines if line.startswith(source) and line[4] != "?"}
    verdicts = xlsenti.classify(engines[source].translate(list(signs)), target)
    assert not [text for text, verdict in zip(signs, verdicts, strict=True) if (verdict.score or 0) * signs[text] <= 0]


def test_a_dictionarys_negator_is_not_added_to_the_verbs(tmp_path: Path) -> None:
    own = table(tmp_path, "own.tsv", "no longer=artık değil", "work=çalışmak")
    assert translate(["It no longer works"], "en", "tr", dictionaries=[own]) == ["artık çalışmıyor"]


@SEEDED
@given(
    st.sampled_from(["I", "we", "they"]),
    st.sampled_from(["do", "did", "will", "would", "can", "could"]),
    st.sampled_from(["like", "recommend", "use", "work", "read", "feel", "expect", "say", "go"]),
    st.booleans(),
)
def test_negation_survives_a_round_trip(
    engines: dict[str, GlossEngine], subject: str, auxiliary: str, verb: str, negated: bool
) -> None:
    (back,) = engines["tr"].translate(engines["en"].translate([f"{subject} {auxiliary} {'not ' * negated}{verb}"]))
    assert ("not" in back.split()) == negated


VOCABULARY = "not no i the good değil yok asla bir olmadı ne think or is without sanmam , - ' \n"
WORDS = st.sampled_from(VOCABULARY.split(" "))


@SEEDED
@given(st.sampled_from(["en", "tr"]), st.lists(st.lists(WORDS | st.text(max_size=6)).map(" ".join), max_size=4))
def test_any_text_is_glossed_on_its_own(engines: dict[str, GlossEngine], source: str, texts: list[str]) -> None:
    glosses = engines[source].translate(texts)
    assert glosses == [engines[source].translate([text])[0] for text in reversed(texts)][::-1]
    assert all(gloss for gloss, text in zip(glosses, texts, strict=True) if text)


def test_own_dictionaries_replace_the_shipped_one(tmp_path: Path) -> None:
    first = table(tmp_path, "first.tsv", "en=tr", "like=sevmek", "ice cream=dondurma", "ice=buz")
    second = table(tmp_path, "second.tsv", "en=tr", "like=hoşlanmak", "cream=krema", "wont=alışkanlık")
    texts = ["I will not like good ice-creams", "cream ice"]
    assert translate(texts, "en", "tr", dictionaries=[first, second]) == ["good sevmeyeceğim dondurma", "krema buz"]
    assert translate(["dondurmayı sevmedim"], "tr", "en", dictionaries=[first]) == ["ice cream not like"]


def test_other_languages(tmp_path: Path) -> None:
    english = table(tmp_path, "a.tsv", "en=de", "not=nicht", "is=ist", "good=gut", "book=buch")
    turkish = table(tmp_path, "b.tsv", "tr=de", "değil=nicht", "beğenmek=mögen", "iyi=gut")
    assert GlossEngine("en", "de", [english]).translate(["books is not good"]) == ["buch ist nicht gut"]
    assert GlossEngine("de", "en", [english]).translate(["nicht gutes Buch"]) == ["not good book"]
    assert GlossEngine("tr", "de", [turkish]).translate(["beğenmedim", "iyi değil"]) == ["nicht mögen", "nicht gut"]


def test_a_pair_with_no_dictionary_is_refused() -> None:
    with pytest.raises(InputError, match=r"'en' to 'qaa'.*`dictionary=`"):
        GlossEngine("en", "qaa")


@pytest.mark.parametrize(
    ("source", "target", "word", "gloss"), [("en", "tr", "good", "iyi"), ("tr", "en", "kötü", "bad")]
)
@pytest.mark.parametrize(
    "kept",
    [
        *(
            "👍🏽",
            "🇹🇷",
            "👨\u200d👩\u200d👧",
            "❤️",
            "1️⃣",
            "good@example.org",
            "good-book@bad.co.uk",
            "www.well-known.org",
        ),
        *("my-good-shop.com", "<br>", "<br />", '<span class="very-good">', "@good_day", "#SporxNBA"),
    ],
)
def test_emoji_addresses_and_tags_are_unchanged(source, target, word, gloss, kept):
    assert translate([f"{word} {kept} {word}"], source, target) == [f"{gloss} {kept} {gloss}"]
