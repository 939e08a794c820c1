"""xlsenti lexicon."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

from tests.lexicon.engines import scores
from tests.translation.fixtures import cache_dir, serve  # noqa: F401
from xlsenti import read_lexicon
from xlsenti.cli.lexicon import command

ENGLISH = "Incredible good great love nice superb perfect happy amazing wonderful pleasant best"
FILES = {
    "en.tsv": "term\tscore\ngood\t0.8\nbad\t-0.6\n",
    "tr.tsv": "iyi\t0.8\nkötü\t-0.6\nthe\t0.1\n:)\t0.5\n",
    "dict.tsv": "good\tiyi\nexcellent\tharika\nbad\tkötü\nterrible\tkötü\ntable\tmasa\n",
    "bare.csv": "".join(f"{word},0.5\n" for word in ENGLISH.split()),
    "back.tsv": "iyi\tgood\nkötü\tbad\n",
    "broken.tsv": "term\tscore\ngood\t0.8\nbad\tvery\n",
    "replies.csv": "en,tr\ngood,iyi\nbad,kötü\ngood.,Güzel.\n",
    "reviews.csv": "text,label\n" + "iyi çeyiz,positive\nkötü kutu,negative\n" * 20,
}


@pytest.fixture(autouse=True)
def _files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name, content in FILES.items():
        Path(name).write_text(content, encoding="utf-8")


@pytest.fixture
def run(cli):
    return lambda line: cli("lexicon", *line.split())


def test_an_entry_is_traced_from_sentiwordnet(run):
    assert "17,761 positive and 20,410 negative" in run("compile -o swn.tsv").err
    assert "dict.tsv: 3 added, 1 merged" in run("translate swn.tsv --to tr --dictionary dict.tsv -o out.tsv").err
    found, missing = run("lookup harikaydı ev --lexicon out.tsv").rows
    traced = [found[column] for column in ("term", "origin", "senses", "source")]
    assert traced == ["harika", "excellent", "02343110-a", "sentiwordnet via dict.tsv"]
    assert (missing["word"], missing["term"]) == ("ev", "")


def test_lookup_on_a_terminal(run, monkeypatch):
    monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
    lines = run("lookup iyiydi --lexicon tr.tsv").out.strip().splitlines()
    assert dict(map(str.split, lines)) == {"word": "iyiydi", "negated": "no", "term": "iyi", "score": "0.8"}


def test_a_rebuild_gives_the_same_bytes():
    for seed in "12":
        line = [sys.executable, "-m", "xlsenti", "lexicon", "build", "-o", f"{seed}.tsv"]
        subprocess.run(line, env=os.environ | {"PYTHONHASHSEED": seed}, check=True, capture_output=True)
    assert Path("1.tsv").read_bytes() == Path("2.tsv").read_bytes()
    assert all(entry.confidence >= 0.5 for entry in read_lexicon("1.tsv").entries)


def test_translate_with_a_context(run):
    result = run("translate en.tsv --engine table --translations replies.csv --context punctuation -o out.tsv")
    assert scores(read_lexicon("out.tsv")) == {"iyi": 0.8, "güzel": 0.8, "kötü": -0.6}
    assert "table punctuation: 1 of 2 texts remain untranslated" in result.err


def test_a_service_is_counted_limited_and_resumed(run, request):
    server = request.getfixturevalue("serve")()
    line = f"translate en.tsv --engine libre --engine-url {server.url} --no-filter -o out.tsv"
    assert run(f"{line} --dry-run").out.startswith("7 characters")
    assert (server.sent, Path("out.tsv").exists()) == ([], False)
    limited = run(f"{line} --max-chars 4")
    assert (limited.status, len(read_lexicon("out.tsv"))) == (0, 1)
    assert "run it again to resume" in limited.err
    assert (run(line).status, len(read_lexicon("out.tsv")), server.sent) == (0, 2, ["good", "bad"])


def test_a_service_that_refuses_leaves_no_lexicon(run, request):
    server = request.getfixturevalue("serve")(fault=lambda texts: 403)
    result = run(f"translate en.tsv --engine libre --engine-url {server.url} -o out.tsv")
    assert (result.status, Path("out.tsv").exists()) == (1, False)


def test_a_failure_leaves_a_partial_lexicon_and_status_1(run, request):
    server = request.getfixturevalue("serve")(fault=lambda texts: 403 if "good." in texts else None)
    line = f"translate en.tsv --engine libre --engine-url {server.url} --no-filter --context punctuation -o out.tsv"
    result = run(line)
    assert (result.status, len(read_lexicon("out.tsv"))) == (1, 2)
    assert "Error: out.tsv is incomplete" in result.err
    assert result.err.endswith("run it again to resume.\n")


@pytest.mark.parametrize("command", ["translate en.tsv", "build"])
@pytest.mark.parametrize("output", ["absent/out.tsv", "out.xlsx", "reviews.csv", "."])
def test_a_bad_output_costs_no_request(run, request, command, output):
    server = request.getfixturevalue("serve")()
    result = run(f"{command} --engine libre --engine-url {server.url} --source-corpus reviews.csv -o {output}")
    assert (result.status, server.sent) == (2, [])


def test_the_language_of_a_bare_list(run):
    assert "tr.tsv states no language, so it is taken to be 'tr'" in run("merge tr.tsv -o out.tsv").err
    assert "states no language" not in run("merge bare.csv --lang en -o stated.tsv").err
    Path("en.toml").write_text('code = "en"', encoding="utf-8")
    for others in ("stated.tsv", "--language-file en.toml"):
        assert run(f"merge bare.csv {others} -o out.tsv").status == 0
        assert "incredible" in read_lexicon("out.tsv")


def test_filter(run):
    assert run("filter tr.tsv -o out.tsv").status == 0
    assert list(read_lexicon("out.tsv")) == [":)", "iyi", "kötü"]
    assert run("filter tr.tsv --words").out == "iyi\nkötü\n"


def test_merge(run):
    Path("mine.csv").write_text("İyi,0.4\nhoş,0.5\n", encoding="utf-8")
    assert "mine.csv: 1 added, 1 merged" in run("merge tr.tsv mine.csv -o out.tsv").err
    assert read_lexicon("out.tsv")["iyi"].score == 0.6


def test_every_subcommand_takes_a_seed(run):
    assert run("merge tr.tsv --seed 7 -o out.tsv").status == 0
    for name in command.list_commands(None):
        assert any("--seed" in option.opts for option in command.get_command(None, name).params), name


def test_mine(run):
    assert "2 markers added to 4 terms" in run("mine reviews.csv --lexicon tr.tsv -o out.tsv").err
    mined = read_lexicon("out.tsv")
    assert mined["kutu"].score < 0 < mined["çeyiz"].score
    assert mined["kutu"].source == "mined from reviews.csv"


def test_mine_needs_no_lexicon_in_a_new_language(run):
    assert "4 markers added to 0 terms" in run("mine reviews.csv --lang qaa -o out.tsv").err


def test_evaluate(run):
    Path("gold.csv").write_text("term,label\niyi,positive\nkötü,neutral\n", encoding="utf-8")
    line = "evaluate tr.tsv --gold gold.csv --frequent back.tsv --corpus reviews.csv"
    report = json.loads(run(f"{line} --json").out)
    figures = report["size"]["entries"], report["coverage"]["exact"], report["gold"]["precision"]
    assert (*figures, report["corpus"]["balanced_accuracy"]) == (4, 1, 0.5, 1)
    assert set(report["checksums"]) == {"tr.tsv", "gold.csv", "back.tsv", "reviews.csv"}
    assert ["gold", "precision", "0.500"] in map(str.split, run(line).out.splitlines())


@pytest.mark.parametrize(
    ("line", "message"),
    [
        (
            "translate broken.tsv --dictionary dict.tsv -o out.tsv",
            "broken.tsv, row 3: the score of 'bad' is 'very'; each",
        ),
        ("lookup iyi --lexicon broken.tsv", "broken.tsv, row 3"),
        ("merge tr.tsv broken.tsv -o out.tsv", "broken.tsv, row 3"),
        ("translate en.tsv --dictionary back.tsv -o out.tsv", "back.tsv: it runs in the wrong direction"),
        ("translate en.tsv --dictionary absent.tsv -o out.tsv", "absent.tsv"),
        ("translate en.tsv --dictionary dict.tsv -o dict.tsv", "dict.tsv"),
        ("translate en.tsv --to en --dictionary dict.tsv -o out.tsv", "--to"),
        ("translate en.tsv --context punctuation -o out.tsv", "--engine"),
        ("build --to qaa -o out.tsv", "--dictionary"),
        ("compile --sentiwordnet en.tsv -o out.tsv", "en.tsv, row 1"),
        ("filter tr.tsv", "-o"),
        (
            "merge tr.tsv bare.csv -o out.tsv",
            "bare.csv: the terms look like 'en', not 'tr'; say which they are with --lang",
        ),
        ("filter bare.csv -o out.tsv", "--lang"),
        ("evaluate bare.csv", "--lang"),
        ("lookup good --lexicon bare.csv", "--lang"),
        ("mine reviews.csv --lexicon bare.csv -o out.tsv", "--lang"),
        ("merge tr.tsv -o out.xlsx", "name it .tsv"),
        ("compile -o out.JSONL", "name it .tsv"),
        ("evaluate tr.tsv --gold absent-positive.txt", "absent-positive.txt"),
    ],
)
def test_bad_input(run, line, message):
    result = run(line)
    assert (result.status, Path("out.tsv").exists()) == (2, False)
    assert message in result.err
    assert all(Path(name).read_text(encoding="utf-8") == content for name, content in FILES.items())
