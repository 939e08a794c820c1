import csv
import json
import os
import subprocess
import sys

import pytest

REVIEWS = 'id;yorum;score\n007;"Işığı çok iyi; ""şık"" duruyor";1\n008;;2\n009;=berbat;3\n'


@pytest.fixture(autouse=True)
def _in_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "in.csv").write_text(REVIEWS, encoding="cp1254")


def command(*arguments, **settings):
    return subprocess.run([sys.executable, "-m", "xlsenti", *arguments], capture_output=True, **settings)


def test_every_row_and_column_is_kept(cli):
    run = cli("classify", "in.csv")
    assert [list(row.values())[:4] for row in run.rows] == [
        ["007", 'Işığı çok iyi; "şık" duruyor', "1", "positive"],
        ["008", "", "2", ""],
        ["009", "'=berbat", "3", "negative"],
    ]
    assert list(run.rows[0])[3:] == ["prediction", "score_2"]
    assert run.rows[1]["score_2"] == ""
    assert "score_2" in run.err


def test_a_file_keeps_its_separator_with_decimal_commas(cli, tmp_path):
    assert cli("classify", "in.csv", "-o", "out.csv").status == 0
    assert ";negative;-0," in (tmp_path / "out.csv").read_text(encoding="utf-8")


@pytest.mark.parametrize("name", ["out.tsv", "out.xlsx", "out.jsonl", "out.parquet"])
def test_each_format_reads_back(cli, name):
    assert cli("classify", "in.csv", "--explain", "-o", name).status == 0
    rows = cli("classify", name).rows
    assert [row["prediction"] for row in rows] == [row["prediction_2"] for row in rows] == ["positive", "", "negative"]


def test_texts_on_the_command_line(cli):
    for arguments in (("--text", "iyi", "kötü", "masa"), ("--text=iyi", "- kötü", "--text", "masa")):
        assert [row["prediction"] for row in cli("classify", *arguments).rows] == ["positive", "negative", "neutral"]


def test_explanations(cli, tmp_path):
    (tmp_path / "words.csv").write_text("iyi;0,6\n", encoding="utf-8")
    arguments = "classify", "--lexicon", "words.csv", "--explain", "--text", "Bu iyi değil"
    (row,) = cli(*arguments).rows
    assert row["explanation"] == f"iyi [3:6] iyi +0.6, negation-after (değil) ×-0.9, complaint ×1.3 = {row['score']}"
    cli(*arguments, "-o", "out.jsonl")
    (part,) = json.loads((tmp_path / "out.jsonl").read_text(encoding="utf-8"))["explanation"]
    assert (part["start"], part["entry"]["term"], part["rules"][0]["cue"]) == (3, "iyi", "değil")


@pytest.mark.skipif(sys.platform == "win32", reason="needs a pseudo-terminal")
def test_a_terminal_gets_colour_and_none_of_the_texts_escapes():
    reading, writing = os.openpty()
    arguments = [sys.executable, "-m", "xlsenti", "classify", "--explain", "--text", "harika \x1b[2J berbat"]
    subprocess.run(arguments, stdout=writing, check=True)
    shown = os.read(reading, 10_000).decode()
    assert "\x1b[32m\x1b[4mharika" in shown
    assert "\x1b[31m\x1b[4mberbat" in shown
    assert "\x1b[2J" not in shown


def test_a_file_in_another_language_is_read_as_what_it_is(cli, samples):
    found, named = (cli("classify", samples / "en_reviews.csv", *lang) for lang in ((), ("--lang", "en")))
    assert sum(map(dict.__eq__, found.rows, named.rows)) >= 196
    assert "judged in another language than Turkish (en" in found.err
    assert "--lang" in cli("adapt", samples / "en_reviews.csv", "-o", "en.model").err


def test_the_translation_is_read_where_it_is_in_the_language_needed(cli, tmp_path):
    (tmp_path / "both.csv").write_text("text,translation\nthis is the best,bu çok kötü bir şey\n", encoding="utf-8")
    turkish, english = cli("classify", "both.csv"), cli("classify", "both.csv", "--lang", "en")
    assert (turkish.rows[0]["prediction"], english.rows[0]["prediction"]) == ("negative", "positive")
    assert "'translation'" in turkish.err


@pytest.mark.parametrize(
    ("content", "arguments", "message"),
    [
        (b"", ["missing.csv"], "missing.csv: cannot read"),
        (b"", ["bad.csv"], "bad.csv: the file is empty"),
        (bytes(range(256)) * 9, ["bad.csv"], "bad.csv: this is not text"),
        (b"a,b\n1,2\n3,4\n", ["bad.csv"], "--text-column"),
        (b"text,id\n" + b"iyi,1\n" * 25_000 + b"iyi,1,2\n", ["bad.csv"], "bad.csv, row 25002"),
        (b"iyi\t0.5\nfena\tx\n", ["in.csv", "--lexicon", "bad.csv"], "bad.csv, row 2"),
        (b"iyi\t0.5\nfena\t-3\n", ["in.csv", "--add-words", "bad.csv"], "bad.csv, row 2"),
        (b"", ["in.csv", "-o", "nowhere/out.csv"], "cannot write"),
        (b"", ["in.csv", "-o", "in.csv"], "replace an input"),
        (b"iyi,0.5\n", ["in.csv", "--add-words", "bad.csv", "-o", "bad.csv"], "replace an input"),
        (b"", [], "--text"),
        (b"", ["in.csv", "--text", "iyi"], "either FILE"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_bad_input_leaves_nothing_behind(cli, tmp_path, content, arguments, message):
    (tmp_path / "bad.csv").write_bytes(content)
    run = cli("classify", "-o", "out.csv", *arguments)
    assert (run.status, run.out) == (2, "")
    assert message in run.err
    assert sorted(path.name for path in tmp_path.iterdir()) == ["bad.csv", "in.csv"]
    assert (tmp_path / "bad.csv").read_bytes() == content


def test_workers_hash_seed_and_locale_change_nothing(samples, tmp_path):
    with (samples / "tr_reviews.csv").open(encoding="utf-8", newline="") as source:
        texts = [row["text"] for row in csv.DictReader(source)]
    with (tmp_path / "long.csv").open("w", encoding="utf-8", newline="") as long:
        csv.writer(long).writerows([("id", "text"), *enumerate(texts * 60)])
    outputs = [
        command("classify", "long.csv", "--explain", "--workers", workers, env=os.environ | environment, check=True)
        for workers, environment in (("1", {"PYTHONHASHSEED": "1"}), ("2", {"PYTHONHASHSEED": "2", "LC_ALL": "C"}))
    ]
    assert outputs[0].stdout == outputs[1].stdout
    assert outputs[0].stdout.count(b"\n") > 9000


def test_it_needs_no_home_and_no_heavy_library():
    environment = {"HOME": "/nonexistent", "PYTHONPROFILEIMPORTTIME": "1", "PYTHONPATH": os.pathsep.join(sys.path)}
    run = command("classify", "-", input="text\nçok güzel\n".encode(), env=environment, check=True)
    assert ",positive," in run.stdout.decode()
    imported = {line.rpartition("|")[2].strip() for line in run.stderr.decode().splitlines()}
    assert "numpy" in imported
    assert imported.isdisjoint({"sklearn", "scipy", "pandas.core", "nltk", "zeyrek", "wordfreq", "requests"})


@pytest.mark.parametrize(
    "name",
    [
        "shop_bom_semicolon_012.csv",
        "shop_cp1254_tab_float_labels.csv",
        "shop_no_header.csv",
        "food.xlsx",
        "tr_polarity.pos",
    ],
)
def test_files_as_people_saved_them(cli, data_dir, name):
    predictions = [row["prediction"] for row in cli("classify", data_dir / "files" / name).rows]
    assert min(predictions.count("positive"), predictions.count("negative")) > len(predictions) / 20 > 0
