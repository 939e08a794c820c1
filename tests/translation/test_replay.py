"""The table engine and its files."""

import pytest

from xlsenti.corpus import read_corpus
from xlsenti.errors import InputError
from xlsenti.translation import EngineOptions, Translator, translate


@pytest.fixture
def replay(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def make(files, source="en", target="tr"):
        for name, content in files.items():
            (tmp_path / name.rpartition("=")[2]).write_text(content, encoding="utf-8")
        return Translator(source, target, "table", EngineOptions(tables=list(files)))

    return make


@pytest.mark.parametrize(
    "files",
    [
        {"t.csv": "id,TR,en\n1,iyi çay,good tea\n2,kötü,bad\n3,,lid\n4,fena,bad\n"},
        {"t.tsv": "good tea\tiyi çay\nbad\tkötü\n"},
        {"tr-en.csv": "iyi çay;good tea\nkötü;bad\n"},
        {"t.tsv": "source\ttarget\ngood tea\tiyi çay\nbad\tkötü\n"},
        {"t.csv": "review,label,translation\ngood tea,1,iyi çay\nbad,0,kötü\nlid,0,\n"},
        {"t.csv": "from,to,text,translation\nen,de,lid,x\nen,tr,bad,kötü\ntr,en,iyi çay,good tea\ntr,en,fena,bad\n"},
        {"x_tr.csv": "id,text\nb,kötü\n1.0,iyi çay\n", "x_en.csv": "id,text\n1,good tea\nc,lid\nb,bad\n"},
        {"tr=one.txt": "iyi çay\nkötü\n", "en=two.txt": "good tea\nbad\n"},
    ],
)
def test_each_form_gives_its_translations_and_no_others(replay, files):
    outcome = replay(files).attempt(["bad", " good  tea", "lid", "5", "bad\ngood tea"])
    assert outcome.translations == ["kötü", "iyi çay", None, "5", "kötü\niyi çay"]
    assert "'lid'" in outcome.problem


@pytest.mark.parametrize(
    "files",
    [
        {"t.csv": "title,text,translation,title_translation\nbad,good tea,iyi çay,kötü\n"},
        {"x.en.csv": "title,text\nbad,good tea\n", "x.tr.csv": "başlık,yorum\nkötü,iyi çay\n"},
    ],
)
def test_titles_are_replayed(replay, files):
    assert replay(files).translate(["bad", "good tea"]) == ["kötü", "iyi çay"]


@pytest.mark.parametrize(
    ("files", "message"),
    [
        ({}, "`tables=`"),
        ({"t.tsv": "good tea\tpositive\nbad lid\tnegative\n"}, "cannot tell which texts"),
        ({"x_en.csv": "text\ngood\n"}, "give the other as `tables=` tr=FILE"),
        ({"x_en.csv": "text\ngood\nbad\n", "x_tr.csv": "text\niyi\n"}, "do not line up"),
        ({"x_en.csv": "text\ngood\n\nbad\nlid\n", "x_tr.csv": "text\niyi\nçay\n\nkapak\n"}, "do not line up"),
        ({"x_en.txt": "\ngood\nbad\n", "x_tr.txt": "çay\niyi\n\n"}, "do not line up"),
        ({"x_en.csv": "id,text\n1,good\n1,bad\n", "x_tr.csv": "id,text\n1,iyi\n"}, "some share one"),
        ({"t.csv": "from,to,text,translation\nen,de,lid,Deckel\n"}, "no translations from 'en' to 'tr'"),
    ],
)
def test_what_might_misalign_is_refused(replay, files, message):
    with pytest.raises(InputError, match=message):
        replay(files)


def test_the_parallel_corpus_is_replayed_both_ways(data_dir):
    tables = [data_dir / "corpora" / f"parallel_{code}.csv" for code in ("en", "tr")]
    english, turkish = (read_corpus(table).texts for table in tables)
    pairs = set(zip(english, turkish, strict=True))
    assert set(zip(english, translate(english, "en", "tr", "table", tables=tables), strict=True)) <= pairs
    assert set(zip(translate(turkish, "tr", "en", "table", tables=tables), turkish, strict=True)) <= pairs
