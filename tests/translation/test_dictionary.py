"""Reading dictionaries, and ranking the shipped one."""

import gzip
import string
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from lexicons.turkish_dictionary import ranked_rows
from xlsenti.errors import InputError
from xlsenti.text import get_language
from xlsenti.translation.dictionary import Dictionary, Pair, read_dictionary, shipped_dictionary

EN, TR = get_language("en"), get_language("tr")
DIGITS = string.ascii_uppercase + string.ascii_lowercase + string.digits + "+/"
FREEDICT = Path("/usr/share/dictd/freedict-eng-tur.index")


def write_dictd(folder: Path, *entries: str) -> Path:
    body, index = b"", ""
    for entry in entries:
        place = (DIGITS[n // 64] + DIGITS[n % 64] for n in (len(body), len(entry.encode())))
        index += "\t".join(["word", *place]) + "\n"
        body += entry.encode()
    (folder / "my-eng-tur.dict.dz").write_bytes(gzip.compress(body))
    (folder / "my-eng-tur.index").write_text(index, encoding="utf-8")
    return folder / "my-eng-tur.index"


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.tsv", "good\tİYİ\ngood\tgüzel\n"),
        ("a.csv", "Türkçe;English\niyi;Good\ngüzel;good\n"),
        ("a.csv", "source,target,pos\ngood,iyi,adj\ngood,güzel,adj\nbad,,adj\n"),
        ("tr-en.tsv", "iyi\tgood\ngüzel\tgood\n"),
        ("tr-en.tsv", "en\ttr\ngood\tiyi\ngood\tgüzel\n"),
    ],
)
def test_tables(tmp_path: Path, name: str, content: str) -> None:
    (tmp_path / name).write_text(content, encoding="utf-8")
    assert [pair[:2] for pair in read_dictionary(tmp_path / name, EN, TR).pairs] == [("good", "iyi"), ("good", "güzel")]


def test_wordnet_links_join_satellites_and_count_failures(tmp_path: Path, caplog: pytest.LogCaptureFixture) -> None:
    path = tmp_path / "links.tab"
    path.write_text("# Wiktionary\ttur\turl\n01123148-s\ttur:lemma\tiyi\n00000123-s\ttur:lemma\tyok\n", "utf-8")
    caplog.set_level("INFO", "xlsenti")
    assert read_dictionary(path, TR, EN).pairs == [Pair("iyi", "good", "adjective", "01123148-a")]
    assert "1 links, such as 00000123-s" in caplog.text


@pytest.mark.parametrize(
    ("content", "problem"), [("en\ttr\n", "no translations|no rows"), ("tr\tpos\niyi\tadj\n", "two columns")]
)
def test_bad_tables(tmp_path: Path, content: str, problem: str) -> None:
    (tmp_path / "a.tsv").write_text(content, encoding="utf-8")
    with pytest.raises(InputError, match=problem):
        read_dictionary(tmp_path / "a.tsv", EN, TR)


@pytest.mark.parametrize(
    ("senses", "translations"),
    [
        ("1. (better, best)  (ünlem) iyi, âIâ\n2. uygun (renk)", ["iyi", "ala", "uygun"]),
        ("1. sıkıcı\n2. donuk . dullard  ahmak kimse\n3. sıkıntı", ["sıkıcı", "donuk"]),
        ("1. kötü, nahoş, badly  fena halde\n2. çok", ["kötü", "nahoş"]),
        ("1. fakir, the ile fukara, yoksullar\n2. az", ["fakir", "az"]),
        ("1. (bak.) bear\n2. taşınmış.", ["taşınmış"]),
        ("1. (sonek) gibi, benzer: lifelike, workmanlike.", []),
    ],
)
def test_dictd_keeps_only_the_headwords_own_senses(tmp_path: Path, senses: str, translations: list[str]) -> None:
    index = write_dictd(tmp_path, "cup /kap/\nfincan\n", f"word /w/\n{senses}\n")
    assert read_dictionary(index, EN, TR).translations("word") == translations
    assert read_dictionary(index, TR, EN).translations("fincan") == ["cup"]


def test_damaged_dictd(tmp_path: Path) -> None:
    index = write_dictd(tmp_path, "cup\nfincan\n")
    index.write_text("cup\tA\tzz\n", encoding="utf-8")
    with pytest.raises(InputError, match="install the dictionary again"):
        read_dictionary(index, EN, TR)
    index.with_suffix(".dict.dz").unlink()
    with pytest.raises(InputError, match="needs both"):
        read_dictionary(index, EN, TR)


@pytest.mark.parametrize(
    ("body", "index", "message"),
    [
        (b"cup\r\nfincan\r\ntea\r\ncay\r\n", "cup\tA\tL\ntea\tL\tI\n", "row 2: .*not a word with a place"),
        (b"tea\n\xe7ay\n", "tea\tA\tI\n", "row 1: .*not UTF-8"),
        (b"a\nb\nc\n", "a\tA\tG\nb\tC\tE\n", "row 2: .*overlaps"),
    ],
)
def test_dictd_that_an_editor_has_changed(tmp_path: Path, body: bytes, index: str, message: str) -> None:
    (tmp_path / "a.dict").write_bytes(body)
    (tmp_path / "a.index").write_text(index, encoding="utf-8")
    with pytest.raises(InputError, match=message):
        read_dictionary(tmp_path / "a.index", EN, TR)


def test_dictd_in_capitals_and_decomposed_letters(tmp_path: Path) -> None:
    (tmp_path / "A.DICT").write_bytes("tea\nc\u0327ay\n".encode())
    (tmp_path / "A.INDEX").write_text("tea\tA\tK \r\n", encoding="utf-16")
    assert read_dictionary(tmp_path / "A.INDEX", EN, TR).pairs == [Pair("tea", "çay")]


@settings(max_examples=50)
@given(st.lists(st.sampled_from([*"a\n ,.;()<>/\0", "1. ", "the ile ", "(bak.)", "iyi"]), max_size=30).map("".join))
def test_any_dictd_entry_is_read(tmp_path_factory: pytest.TempPathFactory, entry: str) -> None:
    index = write_dictd(tmp_path_factory.getbasetemp(), "cup\nfincan\n", entry)
    assert read_dictionary(index, EN, TR).translations("cup") == ["fincan"]


@pytest.mark.skipif(not FREEDICT.exists(), reason="dict-freedict-eng-tur is not installed")
def test_freedict() -> None:
    dictionary = read_dictionary(FREEDICT, EN, TR)
    assert dictionary.translations("good")[0] == "iyi"
    assert dictionary.translations("dull")[-1] == "sersemletmek"
    assert not {"terbiye", "merhaba", "the ile iyi insanlar"} & set(dictionary.translations("good"))


@settings(derandomize=True, max_examples=50)
@given(st.lists(st.builds(Pair, st.sampled_from("abc"), st.sampled_from("xyz"))))
def test_senses_keep_their_order(pairs: list[Pair]) -> None:
    expected = list(dict.fromkeys(pair.target for pair in pairs if pair.source == "a"))
    assert Dictionary(pairs).translations("a") == expected
    assert set(Dictionary(pairs).reversed().reversed().pairs) == set(pairs)


def test_reversal_prefers_first_senses_of_common_words() -> None:
    words = [("bully", "zorba"), ("bully", "iyi"), ("decent", "iyi"), ("good", "iyi"), ("good", "hoş")]
    assert Dictionary(Pair(*pair) for pair in words).reversed().translations("iyi") == ["good", "decent", "bully"]


def test_ranking() -> None:
    written = Dictionary([Pair("iyi", "fine")])
    opposite = Dictionary([Pair("well", "iyi"), Pair("output", "çıkmadı"), Pair("huge", "çok büyük")])
    links = Dictionary([Pair("iyi", "good", "adjective", "01123148-a"), Pair("iyiler", "good", "noun", "05142180-n")])
    assert list(ranked_rows(TR, written, opposite, links, len)) == [
        ("iyi", "fine", "", "", "model-written"),
        ("iyi", "well", "", "", "model-written, reversed"),
        ("iyi", "good", "adjective", "01123148-a", "wiktionary"),
    ]


def test_shipped_dictionaries() -> None:
    assert shipped_dictionary(EN, TR).translations("boring")[0] == "sıkıcı"
    assert shipped_dictionary(TR, EN).translations("beğenmek")[0] == "like"


@pytest.mark.parametrize(
    ("row", "pairs"),
    [
        ("good\tiyi, güzel; hoş", [Pair("good", "iyi"), Pair("good", "güzel"), Pair("good", "hoş")]),
        ("good\t1. iyi 2. güzel", [Pair("good", "iyi"), Pair("good", "güzel")]),
        ("good / fine\t1. sınıf", [Pair("good", "1. sınıf"), Pair("fine", "1. sınıf")]),
        ("incredible\tinanılmaz (sıfat)", [Pair("incredible", "inanılmaz", "adjective")]),
        ("rich\tcanlı (renk, ses), zengin", [Pair("rich", "canlı", weight=0.3), Pair("rich", "zengin")]),
        ("To like\tbeğenmek", [Pair("like", "beğenmek", "verb")]),
        ("to be fair\tdoğrusu", [Pair("to be fair", "doğrusu")]),
        ("wink\t;)", [Pair("wink", ";)")]),
    ],
)
def test_cells_are_split_and_cleaned(tmp_path: Path, row: str, pairs: list[Pair]) -> None:
    (tmp_path / "a.tsv").write_text(f"en\ttr\n{row}\n", encoding="utf-8")
    assert read_dictionary(tmp_path / "a.tsv", EN, TR).pairs == pairs
    assert read_dictionary(tmp_path / "a.tsv", TR, EN).pairs == [pair.reversed() for pair in pairs]
