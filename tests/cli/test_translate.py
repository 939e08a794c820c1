"""xlsenti translate, against servers on this machine."""

import csv
import signal
import subprocess
import sys
import threading
from pathlib import Path

import click
import pytest

from tests.translation.fixtures import cache_dir, serve  # noqa: F401
from tests.translation.stand_ins import KEY
from xlsenti.cli.engine_options import several_engine_options

pytestmark = pytest.mark.usefixtures("cache_dir")
COMMAND = ["translate", "in.csv", "--from", "en", "--to", "tr"]
REVIEWS = [f"Kettle number {n:03} is good" for n in range(200)]


@pytest.fixture(autouse=True)
def _reviews(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write([("text", "label"), *((text, n % 2) for n, text in enumerate(REVIEWS))])


@pytest.fixture
def server(request):
    return request.getfixturevalue("serve")()


@pytest.fixture
def run(cli):
    """Runs the command, and gives its status and all that it printed."""

    def translate(*arguments):
        status, out, err = cli(*COMMAND, *arguments)
        return status, out + err

    return translate


def write(rows):
    with open("in.csv", "w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows(rows)


def read(name="out.csv"):
    with open(name, encoding="utf-8-sig", newline="") as file:
        return list(csv.reader(file))


def libre(server, output="out.csv"):
    return ["--engine", "libre", "--engine-url", server.url, "-o", output]


def start(*arguments):
    # A shell's background jobs inherit an ignored Ctrl-C.
    code = "import signal, xlsenti.cli; signal.signal(signal.SIGINT, signal.default_int_handler); xlsenti.cli.main()"
    return subprocess.Popen([sys.executable, "-c", code, *COMMAND, *arguments], stderr=subprocess.PIPE, text=True)


def is_whole(name="out.csv"):
    return read(name)[1:] == [[text, str(n % 2), text.swapcase()] for n, text in enumerate(REVIEWS)]


def test_every_row_keeps_its_label(run, server):
    rows = [["Solid kettle", "1"], ["2019", "0"], ["...", "1"], ["", "0"], ["Weak lid", "0"]]
    write([["text", "label"], *rows])
    assert run(*libre(server))[0] == 0
    assert read() == [["text", "label", "translation"], *([*row, row[0].swapcase()] for row in rows)]


def test_text_that_was_saved_in_the_wrong_encoding_is_sent_repaired(run, server):
    write([["text"], ["Nice cafÃ©"]])
    assert run(*libre(server))[0] == 0
    assert read()[1] == ["Nice cafÃ©", "nICE CAFÉ"]


def test_titles_go_there_and_back_and_the_run_can_be_replayed(run, server):
    write([["id", "title", "text"], ["007", "Great", "=Solid\nkettle"], ["008", "", "Weak lid"]])
    assert run(*libre(server), "--round-trip", "--save-translations", "saved.tsv", "--raw-cells")[0] == 0
    assert read() == [
        ["id", "title", "text", "translation", "title_translation", "back_translation", "title_back_translation"],
        ["007", "Great", "=Solid\nkettle", "=sOLID\nKETTLE", "gREAT", "=Solid\nkettle", "Great"],
        ["008", "", "Weak lid", "wEAK LID", "", "Weak lid", ""],
    ]
    replay = ["--engine", "table", "--translations", "saved.tsv", "--round-trip", "--raw-cells"]
    assert run(*replay, "-o", "again.csv")[0] == 0
    assert read("again.csv") == read()


def test_a_row_without_its_title_is_not_translated(run, server):
    write([["title", "text"], ["Odd", "Solid kettle"], ["Fine", "Weak lid"]])
    server.fault = lambda texts: 400 if "Odd" in texts else None
    status, printed = run(*libre(server), "--partial", "--round-trip")
    assert (status, read()[1][2:], read()[2][2:]) == (1, [""] * 4, ["wEAK LID", "fINE", "Weak lid", "Fine"])
    assert "first at row 2: 1 of 2 rows remain" in printed


def test_a_dry_run_counts_what_the_real_one_sends(run, server):
    status, printed = run(*libre(server), "--dry-run")
    assert (status, server.addresses, Path("out.csv").exists()) == (0, [], False)
    assert "5,000 characters to be billed, in 4 requests" in printed
    assert "10,000 characters" in run(*libre(server), "--dry-run", "--round-trip")[1]
    assert "5,000 characters sent" in run(*libre(server))[1]
    assert "0 characters to be billed, in 0 requests" in run(*libre(server), "--dry-run")[1]


def test_max_chars_stops_the_run_and_the_next_one_resumes(run, server):
    status, printed = run(*libre(server), "--max-chars", "1510")
    assert (status, sorted(server.sent), Path("out.csv").exists()) == (1, REVIEWS[:60], False)
    assert "140 of 200 rows remain" in printed
    assert run(*libre(server), "--max-chars", "0", "--partial")[0] == 1
    assert [row[2] for row in read()[1:]] == [text.swapcase() for text in REVIEWS[:60]] + [""] * 140
    assert run(*libre(server))[0] == 0
    assert is_whole()
    assert sorted(server.sent) == REVIEWS


def test_a_stalled_server_times_out_and_no_finished_row_is_sent_again(run, server):
    server.fault = lambda texts: "stall" if REVIEWS[31] in texts else None
    status, printed = run(*libre(server), "--engine-timeout", "0.2", "--engine-patience", "0.01")
    assert status == 1
    assert "timed out after 0.2 s; allow longer with --engine-timeout" in printed
    assert "run it again to resume" in printed
    assert KEY not in printed
    server.fault = lambda texts: None
    assert run(*libre(server))[0] == 0
    assert is_whole()
    assert sorted(server.answered) == REVIEWS


@pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals")
@pytest.mark.parametrize("name", ["SIGINT", "SIGKILL"])
def test_a_killed_run_loses_only_what_was_in_flight(run, server, name):
    stalled = threading.Event()
    server.faults, server.fault = [None, None], lambda texts: stalled.set() or "stall"
    with start(*libre(server), "--engine-workers", "1") as process:
        stalled.wait(60)
        process.send_signal(getattr(signal, name))
        printed = process.communicate()[1]
    assert not Path("out.csv").exists()
    assert name == "SIGKILL" or (process.returncode == 1 and "100 of 200 texts remain" in printed)
    server.fault = lambda texts: None
    assert run(*libre(server))[0] == 0
    assert is_whole()
    assert len(server.sent) == 250


def test_two_processes_share_the_cache(run, server):
    server.batch_limit = 4
    with start(*libre(server, "a.csv")) as first, start(*libre(server, "b.csv")) as second:
        assert (first.wait(), second.wait()) == (0, 0)
    assert is_whole("a.csv")
    assert is_whole("b.csv")
    assert "200 are cached" in run(*libre(server), "--dry-run")[1]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["-o", "in.csv"], "would replace an input"),
        (["-o", "out.doc"], "which format"),
        (["--save-translations", "out.csv"], "a file of its own"),
        (["--save-translations", "nowhere/saved.csv"], "cannot write"),
        (["--engine", "table"], "--engine-url is of no use to table"),
        (["--engine", "openai"], "--engine-model"),
        (["--to", "en"], "both 'en'"),
    ],
)
def test_bad_usage_costs_no_quota(run, server, arguments, message):
    status, printed = run(*libre(server), *arguments)
    assert (status, server.addresses) == (2, [])
    assert message in printed


def test_several_engines_each_get_their_own_options(server):
    Path("pairs.csv").write_text("en,tr\nGood,iyi\n", encoding="utf-8")

    @click.command()
    @several_engine_options
    def command(engines):
        return {name: translator.translate(["Good"]) for name, translator in engines.translators("en", "tr").items()}

    arguments = f"--engine libre --engine table --engine-url {server.url} --translations pairs.csv --dictionary own.tsv"
    assert command.main(arguments.split(), standalone_mode=False) == {"libre": ["gOOD"], "table": ["iyi"]}
    assert command.main([], standalone_mode=False) == {}


def test_the_default_engine_is_a_dictionary_that_needs_no_cache(run):
    write([["text"], ["good kettle"]])
    Path("own.tsv").write_text("en\ttr\ngood\tiyi\nkettle\tçaydanlık\n", encoding="utf-8")
    assert run("--dictionary", "own.tsv", "-o", "out.csv")[0] == 0
    assert read()[1] == ["good kettle", "iyi çaydanlık"]
    assert not Path("cache").exists()


def test_a_limit_that_buys_nothing_names_the_one_needed(run, server):
    assert "run it again with --max-chars 25 or more" in run(*libre(server), "--max-chars", "24")[1]
    assert "run it again to resume" in run(*libre(server), "--max-chars", "25")[1]
    assert server.sent == REVIEWS[:1]


def test_a_dictionary_in_the_wrong_direction_is_refused(run):
    Path("words.csv").write_text("iyi;good\nkötü;bad\n", encoding="utf-8")
    status, printed = run("--dictionary", "words.csv", "-o", "out.csv")
    assert (status, "words.csv: it runs in the wrong direction" in printed) == (2, True)


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.csv", "good;iyi\n"),
        ("a.csv", "source;target\ngood;iyi\n"),
        ("a.csv", "tr;en\niyi;good\n"),
        ("tr-en.csv", "iyi;good\n"),
    ],
)
def test_a_round_trip_reads_the_dictionary_both_ways(run, name, content):
    write([("text",), ("good",)])
    Path(name).write_text(content, encoding="utf-8")
    assert run("--dictionary", name, "--round-trip", "-o", "out.csv")[0] == 0
    assert read()[1] == ["good", "iyi", "good"]


def test_swapped_languages_are_refused(cli, samples, tmp_path):
    run = cli("translate", samples / "tr_reviews.csv", "--from", "en", "--to", "tr", "-o", tmp_path / "out.csv")
    assert (run.status, "swap --from and --to" in run.err, (tmp_path / "out.csv").exists()) == (2, True, False)


def test_a_reply_that_is_no_translation_fails_its_row_unless_the_check_is_off(run, server):
    server.translation = lambda text: "I cannot help with that." if text == REVIEWS[3] else text.swapcase()
    status, printed = run(*libre(server))
    assert (status, Path("out.csv").exists()) == (1, False)
    assert "first at row 5: 1 of 200 rows remain untranslated: libre: the reply was a refusal" in printed
    assert "--no-check" in printed
    assert run(*libre(server), "--no-check")[0] == 0
