from xml.etree import ElementTree

import pytest


@pytest.fixture(autouse=True)
def _in_scratch_folder(tmp_path, monkeypatch, samples):
    monkeypatch.chdir(tmp_path)
    for name, sample in (("tr.csv", "tr_reviews.csv"), ("<b>.csv", "tr_reviews.csv"), ("en.csv", "en_reviews.csv")):
        (tmp_path / name).write_bytes((samples / sample).read_bytes())


@pytest.mark.parametrize(
    ("command", "words"),
    [
        ("adapt tr.csv -o m", {"rules", "adapted", "Score"}),
        ("cotrain --source en.csv --target tr.csv --test tr.csv -o m", {"en", "tr", "combined", "Round"}),
        ("cotrain --source en.csv --target tr.csv -o m", {"Labels new or changed"}),
        ("domains --target tr.csv --source <b>.csv", {"1. <b>"}),
        ("domains --target tr.csv", {"target", "complex above"}),
    ],
)
def test_each_plot_is_an_svg_file_with_its_labels(cli, command, words):
    assert cli(*command.split(), "--plot", "plot.svg").status == 0
    assert words <= {text.strip() for text in ElementTree.parse("plot.svg").getroot().itertext()}


@pytest.mark.parametrize("plot", ["plot.png", "m.svg", "./m.svg", "nowhere/plot.svg"])
def test_a_bad_name_is_refused_before_anything_is_written(cli, tmp_path, plot):
    assert cli("adapt", "tr.csv", "-o", "m.svg", "--plot", plot).status == 2
    assert {path.suffix for path in tmp_path.iterdir()} == {".csv"}
