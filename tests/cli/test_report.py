import os
import subprocess
import sys

import pytest


@pytest.fixture
def page(tmp_path):
    return tmp_path / "report.html"


def test_standard_input_gives_the_same_bytes_under_any_hash_seed(samples, page):
    def written(seed):
        command = [sys.executable, "-m", "xlsenti", "report", "-", "--by", "label", "-o", page]
        text = (samples / "tr_reviews.csv").read_bytes()
        subprocess.run(command, input=text, env=os.environ | {"PYTHONHASHSEED": seed}, check=True)
        return page.read_bytes()

    assert written("1") == written("2")


def test_it_reads_what_classify_wrote(cli, samples, tmp_path, page):
    cli("classify", samples / "en_reviews.csv", "--lang", "en", "-o", tmp_path / "out.xlsx")
    assert cli("report", tmp_path / "out.xlsx", "--lang", "en", "-o", page).status == 0
    assert "those of the column “prediction”" in page.read_text(encoding="utf-8")


def test_a_lexicon_gets_its_own_page(cli, tmp_path, page):
    (tmp_path / "words.tsv").write_text("# licence: <CC0>\nterm\tscore\tsource\niyi\t0.5\tmine\n", encoding="utf-8")
    assert cli("report", tmp_path / "words.tsv", "--report-lang", "tr", "-o", page).status == 0
    assert all(part in page.read_text(encoding="utf-8") for part in ("Puan yoğunluğu", "mine", "&lt;CC0&gt;"))


def test_a_file_of_empty_texts_says_so(cli, tmp_path, page):
    (tmp_path / "in.csv").write_text("text,label\n,positive\n")
    assert cli("report", tmp_path / "in.csv", "-o", page).status == 0
    assert "No row has both" in page.read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("options", "remedy"),
    [
        ([], "--label-map"),
        (["--no-labels", "--by", "shop"], "give --by one of"),
        (["--reclassify", "--prediction-column", "label"], "not both"),
    ],
)
def test_bad_input_names_the_remedy_and_writes_nothing(cli, tmp_path, page, options, remedy):
    (tmp_path / "in.csv").write_text("text,label\niyi,0\nberbat,1\nmasa,2\n")
    run = cli("report", tmp_path / "in.csv", *options, "-o", page)
    assert (run.status, remedy in run.err, page.exists()) == (2, True, False)
    assert cli("report", tmp_path / "in.csv", "--no-labels", "-o", page).status == 0


def test_the_input_is_never_replaced(cli, tmp_path):
    (tmp_path / "in.csv").write_text("text\niyi\n")
    assert cli("report", tmp_path / "in.csv", "-o", tmp_path / "in.csv").status == 2
    assert (tmp_path / "in.csv").read_text() == "text\niyi\n"


def test_the_newest_predictions_are_used_with_a_note(cli, samples, tmp_path, page):
    cli("classify", samples / "tr_few_labels.csv", "-o", tmp_path / "first.csv")
    cli("propagate", tmp_path / "first.csv", "-o", tmp_path / "second.csv")
    run = cli("report", tmp_path / "second.csv", "-o", page)
    assert "predictions in 'prediction_2', the newest of 2 such columns; --reclassify" in run.err
    assert "those of the column “prediction_2”" in page.read_text(encoding="utf-8")
    assert "--prediction-column prediction_2 judges" in cli("evaluate", tmp_path / "second.csv").err
    older = cli("evaluate", tmp_path / "second.csv", "--prediction-column", "prediction")
    assert "'prediction_2' holds newer predictions" in older.err


@pytest.mark.parametrize("name", ["x.xlsx", "x.csv", "x.pdf"])
def test_a_page_is_not_written_under_another_formats_name(cli, samples, tmp_path, name):
    run = cli("report", samples / "tr_reviews.csv", "-o", tmp_path / name)
    assert (run.status, ".html" in run.err, (tmp_path / name).exists()) == (2, True, False)
