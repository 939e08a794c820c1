"""--encoder in each command, with an encoder that knows a few words of three languages."""

import json
import zipfile
import zlib

import numpy as np
import pytest
from sklearn.base import clone

import xlsenti
from xlsenti.lexicon import read_lexicon
from xlsenti.models import views
from xlsenti.models.model import ENCODER
from xlsenti.neural import Identity
from xlsenti.neural import encoder as loading
from xlsenti.running import workers

PRAISE = {"en": ["good", "great", "excellent"], "tr": ["güzel", "harika", "mükemmel"], "de": ["gut", "toll", "prima"]}
BLAME = {"en": ["bad", "awful", "terrible"], "tr": ["kötü", "berbat", "rezalet"], "de": ["schlecht", "mies", "übel"]}
POLARITY = {word: sign for sign, words in ((1, PRAISE), (-1, BLAME)) for some in words.values() for word in some}
THINGS = ["film", "hotel", "pizza", "radio", "taxi", "laptop", "tablet", "video"]
GERMAN = ["prima Essen", "mies gemacht"]


class Fake:
    """The first dimension is polarity, and the others are noise."""

    identity = Identity("fake", "1")

    def encode(self, texts):
        vectors = np.zeros((len(texts := list(texts)), 8), np.float32)
        for vector, text in zip(vectors, texts, strict=True):
            for word in text.lower().split():
                vector[0] += 6 * POLARITY.get(word, 0)
                vector[1:] += np.array(list(zlib.crc32(word.encode()).to_bytes(7))) / 256 - 0.5
        return vectors / np.maximum(np.linalg.norm(vectors, axis=1, keepdims=True), 1e-9)


def reviews(lang):
    sides = (("positive", PRAISE[lang]), ("negative", BLAME[lang]))
    return [(f"{word} {thing}", label) for thing in THINGS for label, words in sides for word in words]


@pytest.fixture
def loaded(tmp_path, monkeypatch):
    """What `load_encoder` was asked for. The working folder has en.csv, tr.csv and a partly labelled few.csv."""
    asked = []
    for module in (loading, views):
        monkeypatch.setattr(module, "load_encoder", lambda *name: asked.append(name) or Fake())
    monkeypatch.chdir(tmp_path)
    few = [(text, label * (row < 12)) for row, (text, label) in enumerate(reviews("tr"))]
    for name, rows in {"en": reviews("en"), "tr": reviews("tr"), "few": few}.items():
        (tmp_path / f"{name}.csv").write_text("\n".join(map(",".join, [("text", "label"), *rows])), "utf-8")
    return asked


TRAIN = "train en.csv --lang en -o m"
COMMANDS = [
    TRAIN,
    "train tr.csv --expand en.csv --expand-weight 1 -o m",
    "adapt tr.csv -o m",
    "cotrain --source en.csv --target tr.csv -o m",
    "propagate few.csv --save-model m",
]


@pytest.mark.parametrize("command", COMMANDS)
def test_the_model_names_its_encoder_and_reads_another_language(cli, loaded, command):
    assert cli(*command.split(), "--encoder").status == 0
    run = cli("classify", "--model", "m", "--lang", "de", "--binary", "--text", *GERMAN)
    assert [row["prediction"] for row in run.rows] == ["positive", "negative"]
    assert loaded == [(), ("fake", "1")]


def test_folds_learn_with_it_and_their_rival_without(cli, loaded, tmp_path):
    rows = [(word, "positive" if sign > 0 else "negative") for word, sign in POLARITY.items()]
    (tmp_path / "de.csv").write_text("\n".join(map(",".join, [("text", "label"), *rows])), "utf-8")
    line = "evaluate de.csv --lang de --folds 3 --against auto --binary --json --encoder"
    found = json.loads(cli(*line.split()).out)
    assert (found["settings"]["encoder"], loaded) == (True, [()])
    assert found["accuracy"] > found["comparison"]["second"]["accuracy"]
    assert "need --folds" in cli("evaluate", "tr.csv", "--encoder").err


def test_a_model_without_an_encoder_refuses_another_language(cli, loaded):
    cli(*TRAIN.split())
    run = cli("classify", "--model", "m", "--lang", "de", "--text", *GERMAN)
    assert (run.status, loaded) == (2, [])
    assert "--encoder" in run.err


def test_another_encoder_needs_no_flag(cli, loaded):
    assert (cli(*TRAIN.split(), "--encoder-model", "some/other").status, loaded) == (0, [("some/other",)])


@pytest.mark.parametrize(
    "command",
    [
        f"{TRAIN} --classifier nb",
        "cotrain --source en.csv --target tr.csv -o m --method wan",
        "propagate few.csv --method lp",
    ],
)
def test_the_theses_methods_refuse_it_before_any_download(cli, loaded, command):
    run = cli(*command.split(), "--encoder")
    assert (run.status, loaded) == (2, [])
    assert "no use for an encoder" in run.err


@pytest.mark.parametrize(("lang", "text"), [("en", "a great film"), ("de", "prima Essen")])
def test_an_explanation_adds_up(cli, loaded, lang, text):
    cli(*TRAIN.split(), "--encoder")
    [verdict] = xlsenti.load_model("m").in_language(lang).judge([text], explain=True)
    parts = {part.entry.term: part.contribution for part in verdict.evidence}
    assert sum(part.contribution for part in verdict.evidence) == pytest.approx(verdict.score)
    assert parts[ENCODER] > abs(parts["(the rest)"])
    assert ("great" in parts) == (lang == "en")


def test_words_of_the_models_language_do_not_count_in_another(cli, loaded):
    cli(*TRAIN.split(), "--encoder")
    model = xlsenti.load_model("m").in_language("de")
    assert ([view.kind for view in model.views], model.language.code) == (["encoder"], "de")
    run = cli("classify", "--model", "m", "--lang", "de", "--add-words", "en.csv", "--text", "gut")
    assert (run.status, "leave out --add-words" in run.err) == (2, True)


def test_a_model_with_an_encoder_stays_on_one_thread(cli, loaded, monkeypatch):
    cli(*TRAIN.split(), "--encoder")
    asked = []
    monkeypatch.setattr(workers, "map_batches", lambda _, __, count, ___: asked.append(count) or (x for x in ()))
    cli("classify", "en.csv", "--model", "m", "--workers", 3)
    assert asked == [1]


def test_a_damaged_portable_part_is_refused(cli, loaded):
    cli(*TRAIN.split(), "--encoder")
    with zipfile.ZipFile("m") as whole, zipfile.ZipFile("broken", "w") as broken:
        for name in set(whole.namelist()) - {"portable.weights"}:
            broken.writestr(name, whole.read(name))
        assert json.loads(whole.read("model.json"))["views"][-1]["settings"] == Fake.identity._asdict()
    with pytest.raises(xlsenti.InputError, match="damaged"):
        xlsenti.load_model("broken")


@pytest.mark.parametrize("kind", ["Supervised", "Adapted", "CoTrained", "Graph"])
def test_estimators_take_an_encoder(kind):
    options = {"source": tuple(zip(*reviews("en"), strict=True))} if kind == "CoTrained" else {}
    estimator = clone(getattr(xlsenti, f"{kind}Classifier")(encoder=Fake(), **options))
    estimator.fit(*zip(*reviews("tr"), strict=True))
    assert list(estimator.predict(["harika film", "berbat film"])) == ["positive", "negative"]
    assert [verdict.score > 0 for verdict in estimator.model_.in_language("de").judge(GERMAN)] == [True, False]


def test_propagation_reaches_rows_that_share_no_word():
    labels = ["positive", "negative"] * 2 + [None] * 2
    model = xlsenti.GraphClassifier(lang="de", encoder=Fake()).fit(["gut", "übel", "toll", "schlecht", *GERMAN], labels)
    assert list(np.sign(model.scores_[-2:])) == [1, -1]


def test_build_rescores_translations_and_adds_frequent_words(cli, loaded, tmp_path):
    pairs = "good\tgut\nexcellent\tgut\nbad\tschlecht\nawful\tschlecht\nterrible\ttoll\nhorrible\ttoll\n"
    (tmp_path / "en-de.tsv").write_text(pairs)
    (tmp_path / "de.txt").write_text("prima essen\nmies gemacht\nnicht oft\n")
    command = "lexicon build --to de --dictionary en-de.tsv --target-corpus de.txt --min-confidence 0.5 -o"
    assert [cli(*f"{command} {rest}".split()).status for rest in ("plain.tsv", "encoded.tsv --encoder")] == [0, 0]
    plain, encoded = map(read_lexicon, ("plain.tsv", "encoded.tsv"))
    assert encoded["schlecht"].confidence > plain["schlecht"].confidence
    assert encoded["toll"].confidence < plain["toll"].confidence
    assert {term for term in encoded if encoded[term].source == "encoder"} == {"prima", "mies"}
    assert encoded["mies"].score < 0 < encoded["prima"].score
    assert "encoder=fake@1" in encoded.notes["settings"]


@pytest.mark.parametrize(("lang", "warnings"), [("sw", 1), ("de", 0)])
@pytest.mark.parametrize("command", ["classify --model m --text prima", "train en.csv --encoder -o other"])
def test_the_default_encoder_warns_of_a_language_that_it_lacks(cli, loaded, monkeypatch, command, lang, warnings):
    monkeypatch.setattr(Fake, "identity", loading.DEFAULT_ENCODER)
    loading.warn_of_unknown_language.cache_clear()
    assert "not trained" not in cli(*TRAIN.split(), "--encoder").err
    run = cli(*command.split(), "--lang", lang)
    assert (run.status, run.err.count(f"not trained on '{lang}'")) == (0, warnings)
