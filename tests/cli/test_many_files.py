"""classify with several files, folders and patterns."""

import dataclasses
import json
import os
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from hypothesis import given
from hypothesis import strategies as st

import xlsenti
from xlsenti.corpus import Corpus, collection
from xlsenti.corpus.reading import memory_table
from xlsenti.rules.classifier import Rules
from xlsenti.running import workers

GOOD, BAD = "id,text\n1,harika\n", "id,text\n2,berbat\n"


@pytest.fixture(autouse=True)
def _in_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def save(contents):
    for name, text in contents.items():
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_text(text, encoding="utf-8")


def tree(folder="."):
    paths = sorted(Path(folder).rglob("*"))
    return {
        path.relative_to(folder).as_posix(): path.is_file() and path.read_bytes()
        for path in paths
        if path.name != ".xlsenti.json"
    }


def sources(run):
    assert run.status == 0, run.err
    return [row["file"] for row in run.rows]


def test_a_folder_gives_its_corpora_in_natural_order_and_nothing_else(cli):
    save(dict.fromkeys(["in/10.csv", "in/2.CSV", "in/B.csv", "in/a/1.csv", "in/şube.csv"], GOOD))
    save(dict.fromkeys(["in/.a.csv", "in/.git/a.csv", "in/~$a.xlsx", "in/__MACOSX/a.csv", "in/Thumbs.db"], "\0"))
    save({"in/README.txt": "Read me", "in/notes.md": "x", "in/empty.csv": "", "in/p.pos": "iyi", "in/p.neg": "kötü"})
    run = cli("classify", "in")
    expected = ["2.CSV", "10.csv", "a/1.csv", "B.csv", "p.pos", "p.pos", "şube.csv"]
    assert sources(run) == [f"in/{name}" for name in expected]
    assert "4 in all: empty.csv, notes.md, README.txt, Thumbs.db" in run.err


def test_named_files_keep_their_order_and_come_once(cli):
    save({"a.csv": GOOD, "b.csv": BAD, "README.txt": "iyi", "p.pos": "iyi", "p.neg": "kötü"})
    run = cli("classify", "b.csv", "README.txt", "a.csv", "./b.csv", "p.neg", "p.pos", ".")
    assert sources(run) == ["b.csv", "README.txt", "a.csv", "p.pos", "p.pos"]


@pytest.mark.parametrize(
    ("pattern", "expected"),
    [
        ("*.csv", ["a1.csv", "a[1].csv"]),
        ("a[1].csv", None),
        ("a[0-9].csv", ["a1.csv"]),
        ("**/*.csv", ["a1.csv", "a[1].csv", "d [x]/b.csv"]),
        ("d [x]/*.csv", ["d [x]/b.csv"]),
        ("d*", ["d [x]/b.csv"]),
        ("*.dat", ["c.dat"]),
    ],
)
def test_patterns_and_names_that_look_like_them(cli, pattern, expected):
    save({"a1.csv": BAD, "a[1].csv": GOOD, "d [x]/b.csv": GOOD, "c.dat": "iyi", "~$a.csv": "\0"})
    run = cli("classify", pattern)
    if expected:
        assert sources(run) == expected
    else:
        assert [(list(row)[:3], row["text"]) for row in run.rows] == [(["id", "text", "prediction"], "harika")]


def test_a_folder_that_is_one_pair_is_one_corpus(cli):
    save({"in/p.pos": "iyi", "in/p.neg": "kötü", "in/README": "x"})
    assert list(cli("classify", "in").rows[0]) == ["text", "label", "prediction", "score"]


@pytest.mark.skipif(os.name == "nt", reason="needs links and pipes")
def test_links_are_followed_once_and_pipes_are_left_out(cli):
    save({"in/a.csv": GOOD, "far/b.csv": BAD})
    for link, target in {"in/up": ".", "in/far": "../far", "in/z.csv": "a.csv"}.items():
        os.symlink(target, link)
    os.mkfifo("in/pipe.csv")
    assert sources(cli("classify", "in")) == ["in/a.csv", "in/far/b.csv"]


@pytest.mark.parametrize("kept", [0, 10**6])
def test_one_table_holds_files_that_differ(cli, monkeypatch, kept):
    monkeypatch.setattr(collection, "_KEPT_BYTES", kept)
    save({"a.csv": "ID;Text;file\n007;harika;x\n", "b.tsv": "text \tid\tscore\nberbat\t8\t1\n"})
    save({"c.jsonl": '{"yorum": "güzel", "id": 9}\n', "d.txt": "çok kötü\n"})
    pq.write_table(pa.table({"text": ["iyi"], "id": [10]}), "e.parquet")
    run = cli("classify", ".")
    assert list(run.rows[0]) == ["ID", "Text", "file", "score", "yorum", "file_2", "prediction", "score_2"]
    assert [list(row.values())[:-1] for row in run.rows] == [
        ["007", "harika", "x", "", "", "a.csv", "positive"],
        ["8", "berbat", "", "1", "", "b.tsv", "negative"],
        ["9", "", "", "", "güzel", "c.jsonl", "positive"],
        ["", "çok kötü", "", "", "", "d.txt", "negative"],
        ["10", "iyi", "", "", "", "e.parquet", "positive"],
    ]
    assert cli("classify", ".", "-o", "all.parquet").status == 0
    assert pq.read_table("all.parquet")["ID"].to_pylist() == ["007", "8", "9", None, "10"]


def test_one_table_keeps_what_its_files_agree_on(cli):
    save(dict.fromkeys(["a.csv", "b.csv"], "id;text\n1;harika\n") | {"c.csv": BAD})
    for name in "ab":
        pq.write_table(pa.table({"text": ["iyi"], "id": pa.array([1], pa.int8())}), f"{name}.parquet")
    xlsenti.classify_files("[ab].csv", "same.csv")
    xlsenti.classify_files("[abc].csv", "mixed.csv")
    xlsenti.classify_files("?.parquet", "all.parquet")
    assert Path("same.csv").read_text("utf-8-sig").startswith("id;text;file;")
    assert Path("mixed.csv").read_text("utf-8-sig").startswith("id,text,file,")
    assert pq.read_schema("all.parquet").field("id").type == pa.int8()


def test_a_folder_of_outputs_holds_what_each_file_gives_alone(cli):
    inputs = {"x/a.csv": GOOD, "y/a.csv": "id;text\n1;kötü\n", "y/a.txt": "iyi", "y/a.txt.csv": BAD}
    save(inputs | {"y/z/a.json": json.dumps([{"text": "iyi"}])})
    written = xlsenti.classify_files(["x", "y"], "out/new", explain=True)
    names = ["x/a.csv", "y/a.csv", "y/a.txt.csv", "y/a.txt_2.csv", "y/z/a.json.jsonl"]
    assert written == [Path("out/new", name) for name in names]
    assert [name for name, content in tree("out/new").items() if content] == names
    for source, output in zip([*inputs, "y/z/a.json"], written, strict=True):
        cli("classify", source, "--explain", "-o", alone := Path(f"alone{output.suffix}"))
        assert output.read_bytes() == alone.read_bytes()


def test_one_file_may_go_to_a_folder(cli):
    save({"in/a.csv": GOOD})
    assert cli("classify", "in/a.csv", "-o", "out/").status == 0
    assert list(tree("out")) == ["a.csv"]


@pytest.mark.parametrize("output", ["in/out/", "in/all.csv", "in/all.xlsx"])
def test_a_second_run_does_not_read_the_firsts_outputs(cli, output):
    save({"in/a.csv": GOOD, "in/b.csv": "yorum,score\nkötü,1\n"})
    assert cli("classify", "in", "-o", output).status == 0
    first = tree().keys()
    again = cli("classify", "in", "-o", output)
    assert (again.status, "earlier output" in again.err, tree().keys()) == (0, True, first)
    assert sources(cli("classify", "in")) == ["in/a.csv", "in/b.csv"]


@pytest.mark.skipif(os.name == "nt", reason="needs permissions")
def test_a_private_output_stays_private(cli):
    save({"in/a.csv": BAD})
    cli("classify", "in", "-o", "out")
    save({"in/a.csv": GOOD})
    os.chmod("out/a.csv", 0o600)
    assert cli("classify", "in", "-o", "out").status == 0
    assert (b"harika" in tree("out")["a.csv"], os.stat("out/a.csv").st_mode & 0o777) == (True, 0o600)


def test_outputs_are_read_where_they_are_named_or_alone(cli):
    save({"in/a.csv": GOOD})
    cli("classify", "in", "-o", "out")
    assert sources(cli("classify", "out")) == ["out/a.csv"]
    assert sources(cli("classify", "in", "out/a.csv")) == ["in/a.csv", "out/a.csv"]


LATE_FAULT = "id,text\n" + "1,iyi\n" * 600 + "1,iyi,fazla\n"


@pytest.mark.parametrize(
    ("more", "arguments", "message"),
    [
        ({}, "in -o in", "a.csv: the output would replace an input"),
        ({}, "in -o in/b.csv", "b.csv: the output would replace an input"),
        ({"out/a.csv": "iyi,1"}, "in -o out --add-words out/a.csv", "a.csv: the output would replace an input"),
        ({"out/b.csv": GOOD}, "in -o out", "b.csv: this is no earlier output"),
        ({"out": "x"}, "in -o out/", "cannot write it"),
        ({"in/c.csv": "a,b\n1,2\n3,4\n"}, "in -o out", "c.csv: cannot tell which column"),
        ({"in/z/c.csv": LATE_FAULT}, "in -o out/new", "c.csv, row 602"),
        ({"in/c.csv": LATE_FAULT}, "in -o out", "c.csv, row 602"),
        ({"in/c.csv": LATE_FAULT}, "in -o all.csv", "c.csv, row 602"),
        ({"in/c.csv": LATE_FAULT}, "in", "c.csv, row 602"),
        ({}, "in/a.csv missing.csv", "missing.csv: cannot read"),
        ({}, "in in/*.xlsx", "*.xlsx: no file has this name or matches"),
        ({"docs/a.md": "x"}, "in docs", "docs: there is no corpus there"),
        ({}, "in --workers 2 --scheduler=", "either --workers or --scheduler"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_refusal_names_the_file_and_changes_nothing(cli, more, arguments, message):
    save({"in/a.csv": GOOD, "in/b.csv": BAD} | more)
    before = tree()
    run = cli("classify", *arguments.split())
    assert (run.status, run.out, tree()) == (2, "", before)
    assert message in run.err


def test_small_files_are_judged_together_and_noted_briefly(cli, monkeypatch):
    save({f"in/{number}.csv": GOOD for number in range(200)})
    sizes, judge = [], Rules.judge
    monkeypatch.setattr(Rules, "judge", lambda self, texts, **how: sizes.append(len(texts)) or judge(self, texts))
    run = cli("classify", "in")
    assert (len(sources(run)), sizes) == (200, [200])
    assert run.err.splitlines()[3:] == ["200 files in all: text in 'text'"]


@given(st.lists(st.lists(st.sampled_from(["harika", "berbat", "", "iyi değil"]), max_size=9), max_size=6))
def test_each_row_gets_its_own_verdict_however_the_files_are_cut(corpora):
    class InFours(workers.Judging):
        batch_rows = 4

    def corpus(texts):
        return Corpus(memory_table(texts), 0, None, None)

    found = [[] for _ in corpora]
    for part in workers.judge_corpora(InFours(xlsenti.RuleClassifier().fit().rules_), enumerate(map(corpus, corpora))):
        found[part.key] += part.verdicts
    assert found == list(map(xlsenti.classify, corpora))


@pytest.mark.parametrize(
    ("edit", "source", "message"),
    [
        (",label", "2023", "has been edited"),
        (",label", "2024", "another input"),
        ("", "2024", "another input"),
        ("", "2023", None),
    ],
)
def test_only_an_unedited_output_of_the_same_input_is_replaced(cli, edit, source, message):
    save({"2023/a.csv": GOOD, "2024/a.csv": BAD})
    cli("classify", "2023", "-o", "out/")
    Path("out/a.csv").write_bytes(Path("out/a.csv").read_bytes().replace(b"score", f"score{edit}".encode()))
    before = tree()
    run = cli("classify", source, "-o", "out/", "--explain")
    assert (run.status, tree() == before) == ((2, True) if message else (0, False))
    assert (message or "") in run.err


@pytest.mark.skipif(os.name == "nt", reason="needs links")
def test_a_link_in_a_folder_of_outputs_is_followed(cli):
    save({"in/a.csv": GOOD})
    cli("classify", "in", "-o", "out/")
    os.rename("out/a.csv", "far.csv")
    os.symlink("../far.csv", "out/a.csv")
    assert cli("classify", "in", "-o", "out/", "--explain").status == 0
    assert (os.path.islink("out/a.csv"), b"explanation" in Path("far.csv").read_bytes()) == (True, True)


@pytest.mark.parametrize("output", ["out/a.csv", "out/"])
def test_the_result_is_kept_when_the_output_is_locked(cli, monkeypatch, output):
    save({"in/a.csv": GOOD})
    cli("classify", "in", "-o", "out/")
    replace = Path.replace

    def locked(draft, target):
        if target.name == "a.csv":
            raise PermissionError(13, "Access is denied")
        return replace(draft, target)

    with monkeypatch.context() as patch:
        patch.setattr(Path, "replace", locked)
        run = cli("classify", "in", "-o", output, "--explain")
    assert (run.status, "a_2.csv" in run.err) == (1, True)
    assert {name: b"explanation" in content for name, content in tree("out").items()} == {
        "a.csv": False,
        "a_2.csv": True,
    }
    assert cli("classify", "in", "-o", output).status == 0


def test_further_columns_come_between_the_score_and_the_explanation(cli, monkeypatch):
    details = {"praise": np.array([0.5, np.nan]), "kind": np.array(["opinion", None])}
    judge = Rules.judge
    monkeypatch.setattr(
        Rules, "judge", lambda *given, **how: dataclasses.replace(judge(*given, **how), details=details)
    )
    save({"a.csv": "id,text\n1,harika\n2,\n"})
    rows = cli("classify", "a.csv", "--explain", "--lang", "tr").rows
    assert list(rows[0])[2:] == ["prediction", "score", "praise", "kind", "explanation"]
    assert [(row["praise"], row["kind"]) for row in rows] == [("0.5", "opinion"), ("", "")]
    frame = xlsenti.classify_frame(pd.read_csv("a.csv"), "text", "tr", explain=True)
    assert (list(frame), frame["kind"].isna().tolist()) == (list(rows[0]), [False, True])
