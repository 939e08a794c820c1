"""Lexicons and dictionaries in the forms in which they are published."""

import re
import zipfile
from importlib import resources
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import xlsenti
from tests.lexicon.engines import scores
from xlsenti import InputError, read_lexicon
from xlsenti.lexicon import storage
from xlsenti.lexicon.sentiwordnet import compile_lexicon
from xlsenti.text import get_language
from xlsenti.translation.dictionary import read_dictionary

FILES = Path(__file__).parent / "published"
ENGLISH = get_language("en")
EMOLEX = {"dreadful": -1, "kettle": 0, "lovely": 1}


@pytest.fixture
def file(tmp_path):
    def write(name, content, encoding="utf-8"):
        (tmp_path / name).write_bytes(content.encode(encoding))
        return tmp_path / name

    return write


@pytest.mark.parametrize(
    ("name", "lang", "expected"),
    [
        ("nrc_long.txt", "en", EMOLEX),
        ("nrc_wide.xlsx", None, EMOLEX),
        ("nrc_vad.txt", "en", {"dreadful": -0.84, "kettle": 0.02, "lovely": 0.9}),
        ("afinn.txt", "tr", {"berbat": -0.75, "sıkıcı": -0.5, "şahane": 1}),
        ("vader.txt", "en", {"dreadful": -0.833333, "lovely": 0.833333}),
        ("words-negative.txt", "tr", {"berbat": -1, "hayal kırıklığı": -1, "sıkıcı": -1}),
        ("space_lexicon.txt", "tr", {"şahane": 0.9}),
    ],
)
def test_published_layouts(name, lang, expected):
    assert scores(read_lexicon(FILES / name, lang)) == expected


@pytest.mark.parametrize(
    ("name", "content", "lang", "expected"),
    [
        ("bing.csv", "word,sentiment\nawful,negative\nfine,positive\n", "en", {"awful": -1, "fine": 1}),
        ("nrc.csv", "word,sentiment\nawful,anger\nawful,negative\nfine,positive\n", "en", {"awful": -1, "fine": 1}),
        ("nrc.txt", "English Word\tanger\tnegative\tpositive\tGerman (de)\nbad\t1\t1\t0\tübel\n", "de", {"übel": -1}),
        ("negative-words.txt", ";;;\n; A list, by us\n;\n\n2-faced\nawful\n", "en", {"2-faced": -1, "awful": -1}),
        ("negative.tsv", "word\tweight\nburuk\t-5\njelek\t-4\n", "id", {"buruk": -1, "jelek": -0.8}),
        ("positive.tsv", "word\tweight\nbagus\t5\nbaik\t4\n", "id", {"bagus": 1, "baik": 0.8}),
        ("a.txt", "abandon*\t-2\nwell_done\t4\n", "en", {"abandon": -0.5, "well done": 1}),
        ("a.txt", "hayal kırıklığı -0.8\nşahane 0.9\n", "tr", {"hayal kırıklığı": -0.8, "şahane": 0.9}),
        ("a.tff", "type=weaksubj len=1 word1=abuse pos1=noun priorpolarity=negative\n", "en", {"abuse": -0.5}),
        ("vad.txt", "term\tvalence\tarousal\nawful\t-0.8\t0.5\nfine\t0.6\t0\n", "en", {"awful": -0.8, "fine": 0.6}),
        ("a.csv", "word,pos,neg\ngut,0.75,0.25\nmies,,0.5\n", "de", {"gut": 0.5, "mies": -0.5}),
        ("a.csv", "word,pos,positive,neg\ngut,adj,0.75,0.25\nmies,adj,0,0.5\n", "de", {"gut": 0.5, "mies": -0.5}),
        ("a.csv", "word,pos,score\ngut,adj,0.5\nmies,adj,-0.5\n", "de", {"gut": 0.5, "mies": -0.5}),
        ("a.csv", "Wort;Wert\ngut;0,8\nmies;-0,7\n", "de", {"gut": 0.8, "mies": -0.7}),
        ("a.tsv", "Wort\tWortart\tPolarität\ngut\tADJ\t0.8\nmies\tADJ\t-0.7\n", "de", {"gut": 0.8, "mies": -0.7}),
        ("a.csv", "Wort,Klasse\ngut,positive\nmies,negative\n", "de", {"gut": 1, "mies": -1}),
        ("a.txt", "good\t0.9\nfine\t0.3\nkettle\t0.4\n", "en", {"fine": 0.3, "good": 0.9, "kettle": 0.4}),
    ],
)
def test_other_layouts_of_the_same_kinds(file, name, content, lang, expected):
    assert scores(read_lexicon(file(name, content), lang)) == expected


def test_a_folder_has_a_list_for_each_class(file, tmp_path):
    file("positive-words.txt", "fine\n")
    file("negative-words.txt", "awful\nnaïve\n", "latin-1")
    assert scores(read_lexicon(tmp_path, "en")) == {"awful": -1, "fine": 1, "naïve": -1}


def test_sentiws_gives_its_listed_forms():
    lexicon = read_lexicon(FILES / "sentiws.txt", "de")
    assert [lexicon[term].score for term in ("gut", "gutes", "schlechter", "ärgers")] == [0.4, 0.4, -0.8, -0.4]


def test_a_part_of_speech_after_a_term_is_dropped(file):
    assert scores(read_lexicon(file("words.txt", "lovely#a\t0.7\ndread#n\t-1\n"), "en")) == {"dread": -1, "lovely": 0.7}


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("words.json", '{"fena": -0.5, "berbat": -0.5, "hoş": 1}'),
        ("net.tsv", "synonyms\tPolarity Label\tneg value\tpos value\nfena , berbat\tn\t0.75\t0.25\nhoş\tp\t0\t1\n"),
    ],
)
def test_an_object_of_scores_and_rows_of_synonyms(file, name, content):
    assert scores(read_lexicon(file(name, content), "tr")) == {"berbat": -0.5, "fena": -0.5, "hoş": 1}


def test_sentiws_with_rows_that_have_no_forms(file):
    lines = ["Abbau|NN\t-0.058\tAbbaus,Abbaues", "Abfall|NN\t-0.0048", "gut|ADJX\t0.3716\tgute", "ideal|ADJX\t0.2"]
    lexicon = read_lexicon(file("SentiWS_v2.0_Negative.txt", "\n".join(lines * 3)), "de")
    assert list(lexicon) == ["abbau", "abbaues", "abbaus", "abfall", "gut", "gute", "ideal"]


def test_the_whole_of_vader_is_rescaled_with_a_note(caplog):
    caplog.set_level("INFO", "xlsenti")
    lexicon = read_lexicon(str(resources.files("vaderSentiment") / "vader_lexicon.txt"), "en")
    assert (len(lexicon) > 7400, lexicon["good"].score, lexicon[":("].score) == (True, 0.475, -0.475)
    assert "scores from -4 to 4 are rescaled" in caplog.text


@pytest.mark.parametrize(
    "content",
    [
        "dreadful\t0.08\nkettle\t0.51\nlovely\t0.95\n",
        "Word,V.Mean.Sum\ndreadful,2.6\nkettle,5.2\nlovely,7.5\n",
        "good\t0.94\nbad\t0.325\ntable\t0.5\n",
        "dreadful\t0\nlovely\t1\nfine\t1\n",
        "".join(f"word{n}\t-0.{n}\n" for n in range(1, 9)) + "slip\t5\n",
    ],
)
def test_a_doubtful_scale_is_refused(cli, file, content):
    result = cli("classify", "--text", "lovely", "--lang", "en", "--lexicon", str(file("a.txt", content)))
    assert (result.status, "--lexicon-scale" in result.err) == (2, True)


def test_unknown_names_over_several_columns_of_numbers_are_refused(file):
    with pytest.raises(InputError, match="several columns have numbers"):
        read_lexicon(file("a.csv", "Wort,Lob,Tadel\ngut,0.8,0.1\nmies,0.1,0.7\n"), "de")


def test_the_scale_can_be_named(cli, file):
    path = file("a.txt", "dreadful\t2\nlovely\t8\n")
    line = ("--lang", "en", "--lexicon", str(path), "--lexicon-scale")
    assert cli("lexicon", "lookup", "dreadful", *line, "1,9").rows[0]["score"] == "-0.75"
    assert [cli("classify", "--text", "dreadful", *line, scale).status for scale in ("9,1", "1,5", "1")] == [2, 2, 2]
    assert xlsenti.classify(["dreadful"], "en", lexicon=path, lexicon_scale=(1, 9))[0].prediction == "negative"
    estimator = xlsenti.RuleClassifier("en", path, lexicon_scale=(1, 9))
    assert list(estimator.fit().predict(["dreadful", "lovely"])) == ["negative", "positive"]


@settings(max_examples=25, derandomize=True, deadline=None)
@given(st.integers(-9, 9), st.integers(1, 100), st.lists(st.integers(0, 8), min_size=1, max_size=5))
def test_a_change_of_scale_changes_no_score(tmp_path_factory, low, step, steps):
    path = tmp_path_factory.getbasetemp() / "scaled.tsv"
    path.write_text("term\tscore\n" + "".join(f"w{i}\t{low + n * step}\n" for i, n in enumerate(steps)), "utf-8")
    lexicon = read_lexicon(path, "en", lexicon_scale=(low, low + 8 * step))
    assert [entry.score for entry in lexicon.entries] == [n / 4 - 1 for n in steps]


def test_too_many_terms_are_refused(file, monkeypatch):
    monkeypatch.setattr(storage, "MOST_TERMS", 2)
    with pytest.raises(InputError, match="more than 2 terms"):
        read_lexicon(FILES / "afinn.txt")


def test_a_dictionary_with_spaces_for_tabs():
    assert read_dictionary(FILES / "en-tr.txt", ENGLISH, get_language("tr")).translations("bad") == ["kötü"]


@pytest.mark.parametrize(
    ("tag", "word", "first"),
    [("fin", "dull", "pilvinen"), ("bul", "hate", "мразя"), ("ind", "hate", "membenci"), ("pol", "awful", "okropny")],
)
def test_freedict_gives_only_translations(tag, word, first):
    if not (index := Path(f"/usr/share/dictd/freedict-eng-{tag}.index")).exists():
        pytest.skip(f"dict-freedict-eng-{tag} is not installed")
    code = {"fin": "fi", "bul": "bg", "ind": "id", "pol": "pl"}[tag]
    dictionary = read_dictionary(index, ENGLISH, get_language(code))
    assert dictionary.translations(word)[0] == first
    strays = [pair for pair in dictionary.pairs if re.search("\u0301|\\b(the|of|which|ii)\\b", pair.target)]
    assert len(strays) < len(dictionary.pairs) / 1000


def test_wiktionary_gives_short_glosses_and_forms(file):
    path = file(
        "Welsh-English Wiktionary dictionary.tsv",
        "da|gwell|dda\t<i>adj</i><br><ol><li>good, well</li><li>(obsolete) of a kind that pleases all</li></ol>\n"
        "casáu\t<i>verb</i><br><ol><li>(transitive) to hate.</li></ol>\n"
        "gorau\t<i>adj</i><br><ol><li>superlative degree of da</li></ol>\n"
        "Cymru\t<i>name</i><br><ol><li>Wales</li></ol>\n",
    )
    dictionary = read_dictionary(path, ENGLISH, get_language("cy"))
    assert sorted(pair[:2] for pair in dictionary.pairs) == [("good", "da"), ("hate", "casáu"), ("well", "da")]
    assert dictionary.lemmas == {"gwell": "da", "dda": "da", "gorau": "da"}
    with pytest.raises(InputError, match="its language is 'cy', not 'sw'"):
        read_dictionary(path, ENGLISH, get_language("sw"))


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("# Wiktionary\tind\turl\tCC\n01123148-a\tind:lemma\tbaik\n01125429-a\tind:lemma\tburuk\n", "'ind', not 'sw'"),
        ("# Wiktionary\tind\turl\tCC\n01123148-a\tlemma\tbaik\n01125429-a\tlemma\tburuk\n", "'ind', not 'sw'"),
        ("good\tnzuri\ntable\tmeza\n", "only 1 of the translations"),
    ],
)
def test_a_dictionary_that_cannot_make_the_lexicon(file, content, message):
    with pytest.raises(InputError, match=message):
        xlsenti.build_lexicon("sw", [file("words.tab", content)])


def test_nltk_data_is_read_zipped_or_not(tmp_path, monkeypatch):
    monkeypatch.setattr("nltk.data.path", [str(tmp_path)])
    with pytest.raises(InputError, match="nltk_data has no SentiWordNet"):
        compile_lexicon(sentiwordnet="nltk")
    (tmp_path / "corpora/sentiwordnet").mkdir(parents=True)
    (tmp_path / "corpora/sentiwordnet/SentiWordNet_3.0.0.txt").write_text("a\t01123148\t0.75\t0\tgood#1\tgloss\n")
    with zipfile.ZipFile(tmp_path / "corpora/extended_omw.zip", "w") as archive:
        for tag, word in (("swa", "zuri"), ("ind", "baik")):
            archive.writestr(f"extended_omw/wikt/wn-wikt-{tag}.tab", f"01123148-a\t{tag}:lemma\t{word}\n")
    assert scores(compile_lexicon(sentiwordnet="nltk")) == {"good": 0.75}
    assert read_dictionary("nltk", ENGLISH, get_language("sw")).translations("good") == ["zuri"]
