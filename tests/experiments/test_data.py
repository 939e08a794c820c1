from collections import Counter

import pytest

from xlsenti.errors import InputError
from xlsenti.experiments.data import AMAZON, Data, MissingDataError
from xlsenti.experiments.forms import read_so_cal


def write(path, rows):
    path.parent.mkdir(exist_ok=True)
    path.write_text("text,label\n" + "".join(f"{text},{label}\n" for text, label in rows), encoding="utf-8")
    return path


ROWS = [
    (f"{word} {number}", label) for number in range(20) for word, label in (("iyi", "positive"), ("kötü", "negative"))
]


@pytest.mark.parametrize("name", ["en_movies", "en_kitchen", "tr_movies", "tr_kitchen", "parallel_en", "parallel_tr"])
def test_reads_the_published_forms(public, name):
    reviews = Data(public).reviews(name)
    assert Counter(reviews.labels) == {"positive": 40, "negative": 40}
    assert ("güzel" if reviews.language == "tr" else "beautiful") in " ".join(reviews.bodies)
    assert reviews.is_rated == (name == "en_kitchen")


def test_so_cal_is_scaled_and_loses_its_patterns(public):
    lexicon = read_so_cal(Data(public).path("so-cal"))
    assert (len(lexicon), lexicon["awful"].score, lexicon["joy"].pos) == (14, -0.6, "noun")


def test_repeated_and_neutral_rows_are_left_out(tmp_path):
    write(tmp_path / "corpora" / "tr_movies.csv", [*ROWS, ("iyi  0", "negative"), ("masa", "neutral")])
    assert Data(tmp_path).reviews("tr_movies").bodies == [text for text, _ in ROWS]


def test_a_split_keeps_the_shares_and_follows_the_seed(public):
    reviews = Data(public).reviews("en_books").by_stars()
    drawn, rest = reviews.split(20, 0)
    assert Counter(drawn.labels) == dict.fromkeys("1245", 5)
    assert sorted(drawn.bodies + rest.bodies) == sorted(reviews.bodies)
    assert reviews.split(20, 0)[0].bodies == drawn.bodies != reviews.split(20, 1)[0].bodies


def test_merged_products_stand_in_only_for_missing_domains(public, tmp_path):
    write(tmp_path / "tr_products.csv", ROWS)
    assert [Data(folder).turkish("dvd").name for folder in (public, tmp_path)] == ["tr_dvd", "tr_products"]


def test_missing_domains_are_named_and_the_others_serve(public):
    data = Data(public)
    assert [reviews.domain for reviews in data.some(AMAZON)] == ["books", "dvd", "kitchen"]
    assert "en_toys.csv (or toys_&_games/positive.review)" in data.missing[0]
    with pytest.raises(MissingDataError, match=r"cs\.jhu\.edu"):
        data.some(AMAZON, fewest=4)


def test_too_few_rows_are_refused(tmp_path):
    with pytest.raises(InputError, match=r"few\.csv: too few rows"):
        Data(tmp_path, {"tr_movies": write(tmp_path / "few.csv", ROWS[:10])}).reviews("tr_movies")
