"""Check the xlsenti that this Python has installed, in an empty working directory and with no network."""

import csv
import html
import os
import re
import shutil
import subprocess
import sys
import sysconfig
from importlib.metadata import distribution
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
CUT_OFF = 97
# Every Python of the environment runs this as it starts. It exits, as the program might swallow an exception.
GUARD = f"""import os, sys; sys.addaudithook(lambda event, _: event in (
    "socket.connect", "socket.getaddrinfo", "socket.gethostbyname", "socket.sendto") and os._exit({CUT_OFF}))"""


def cut_off_the_network() -> None:
    Path(sysconfig.get_path("purelib"), "offline.pth").write_text(" ".join(GUARD.split()) + "\n")
    to_itself = "import socket; s = socket.create_server(('127.0.0.1', 0)); socket.socket().connect(s.getsockname())"
    assert subprocess.run([sys.executable, "-c", to_itself]).returncode == CUT_OFF, "the guard lets a connection out"


def xlsenti(command: str) -> list[dict[str, str]]:
    """Runs a command with no settings, no other program and an empty home, and gives the rows that it prints."""
    program = Path(sysconfig.get_path("scripts"), "xlsenti")
    environment = {"HOME": os.getcwd(), "PATH": "", "PYTHONWARNINGS": "default::DeprecationWarning"}
    run = subprocess.run([program, *command.split()], env=environment, capture_output=True, encoding="utf-8")
    assert run.returncode != CUT_OFF, f"xlsenti {command} tried to use the network"
    assert run.returncode == 0, f"xlsenti {command}: {run.stderr}"
    assert "Warning: " not in run.stderr, f"xlsenti {command}: {run.stderr}"
    return list(csv.DictReader(run.stdout.splitlines()))


def assert_right(rows: list[dict[str, str]], count: int, least: float) -> None:
    """There are `count` rows, and at least that share of the positive and negative ones are predicted."""
    assert len(rows) == count, f"{len(rows)} rows, not {count}"
    right = [row["prediction"] == row["label"] for row in rows if row["label"] != "neutral"]
    print(f"    {sum(right)} of {len(right)} right")
    assert sum(right) >= least * len(right)


def contents() -> None:
    installed = distribution("xlsenti")
    files = {str(file): file for file in installed.files or []}
    assert not Path(str(installed.locate_file(""))).is_relative_to(ROOT)
    wanted = (file for file in (ROOT / "xlsenti").rglob("*") if file.is_file() and "__pycache__" not in file.parts)
    assert not (missing := {str(file.relative_to(ROOT)) for file in wanted} - files.keys()), f"it lacks {missing}"
    assert "xlsenti/py.typed" in files
    licences = {file.name: file.read_text("utf-8") for name, file in files.items() if ".dist-info/licenses/" in name}
    assert "MIT" in licences["LICENSE"]
    for table in (ROOT / "xlsenti" / "data").glob("*.tsv"):
        assert f"`{table.name}`" in licences["NOTICE.md"], f"NOTICE.md does not name {table.name}"


def classify() -> None:
    assert_right(xlsenti("classify tr_reviews.csv --binary"), 150, 0.9)


def build_a_lexicon() -> None:
    xlsenti("lexicon build --to tr -o turkish.tsv")
    lines = (line for line in Path("turkish.tsv").read_text("utf-8").splitlines() if not line.startswith("#"))
    scores = {row["term"]: float(row["score"]) for row in csv.DictReader(lines, delimiter="\t")}
    assert len(scores) > 1000
    assert scores["berbat"] < 0 < scores["harika"]
    assert_right(xlsenti("classify tr_reviews.csv --binary --lexicon turkish.tsv"), 150, 0.8)


def translate_a_corpus() -> None:
    xlsenti("translate en_reviews.csv --from en --to tr -o translated.parquet")
    rows = xlsenti("classify translated.parquet --binary --text-column translation")
    assert all(row["translation"] not in ("", row["text"]) for row in rows)
    assert_right(rows, 200, 0.8)


def cotrain() -> None:
    xlsenti("cotrain --source en_reviews.csv --target tr_reviews.csv -o reviews.model")
    assert_right(xlsenti("classify tr_reviews.csv --binary --model reviews.model"), 150, 0.9)


def propagate_and_report() -> None:
    """These use the dependencies that the four main uses do not."""
    with open("en_reviews.csv", encoding="utf-8") as file, open("few.csv", "w", encoding="utf-8") as few:
        rows = enumerate(csv.reader(file))
        csv.writer(few).writerows([text, label if number < 40 else "", label] for number, (text, label) in rows)
    xlsenti("propagate few.csv --lang en --label-column 2 --binary -o labelled.xlsx")
    xlsenti("report labelled.xlsx --lang en --label-column 3 -o report.html")
    page = html.unescape(re.sub("<[^>]*>", "", Path("report.html").read_text("utf-8")))
    with open("en_reviews.csv", encoding="utf-8") as file:
        assert sum(row["text"] in page for row in csv.DictReader(file)) >= 40


def another_language() -> None:
    """The Thai for "very good" and "not good" needs the compressed tables and the word segmenter."""
    rows = xlsenti("classify --lang th --text ดีมาก ไม่ดี")
    assert [row["prediction"] for row in rows] == ["positive", "negative"]


if __name__ == "__main__":
    cut_off_the_network()
    for corpus in (ROOT / "corpora").glob("*.csv"):
        shutil.copy(corpus, ".")
    for check in (
        contents,
        classify,
        another_language,
        build_a_lexicon,
        translate_a_corpus,
        cotrain,
        propagate_and_report,
    ):
        print(f"  {check.__name__.replace('_', ' ')}", flush=True)
        check()
