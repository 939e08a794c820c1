from collections import Counter
from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from xlsenti.errors import InputError
from xlsenti.experiments.data import AMAZON, DataFolder, MissingDataError
from xlsenti.experiments.formats import read_labelled, read_so_cal, text_from_counts


def write(path, rows):
    path.parent.mkdir(exist_ok=True)
    path.write_text("text,label\n" + "".join(f"{text},{label}\n" for text, label in rows), encoding="utf-8")
    return path


ROWS = [
    (f"{word} {number}", label) for number in range(20) for word, label in (("iyi", "positive"), ("kötü", "negative"))
]


@pytest.mark.parametrize("name", ["en_movies", "en_kitchen", "tr_movies", "tr_kitchen", "parallel_en", "parallel_tr"])
def test_reads_the_published_forms(public, name):
    reviews = DataFolder(public).reviews(name)
    assert Counter(reviews.labels) == {"positive": 40, "negative": 40}
    assert ("güzel" if reviews.language == "tr" else "beautiful") in " ".join(reviews.bodies)
    assert reviews.is_rated == (name == "en_kitchen")


def blitzer(folder, review):
    """A domain of twenty reviews in each class, each made by `review(number, label, stars)` as bytes."""
    folder.mkdir(parents=True)
    for label, stars in (("positive", 5), ("negative", 1)):
        (folder / f"{label}.review").write_bytes(b"".join(review(number, label, stars) for number in range(20)))
    return folder


def unprocessed(number, label, stars):
    text = f"{label} {number} doesn’t \x1a".encode() + b" clich\xe9 \x81"
    return b"<review>\n<rating>\n%d.0\n</rating>\n<review_text>\n%b\n</review_text>\n</review>\n" % (stars, text)


def processed(number, label, stars):
    return f"not:1 w{number}:1 {label}:1 not_{label}:1 <num>_w{number}:1 <num>:1 #label#:{label}\n".encode()


def test_blitzers_files_may_mix_encodings(tmp_path):
    blitzer(tmp_path / "sorted_data" / "music", unprocessed)
    reviews = DataFolder(tmp_path).reviews("en_music")
    assert (len(reviews), reviews.bodies[0]) == (40, "positive 0 doesn’t \x1a cliché \x81")


def test_blitzers_processed_form_is_read_only_where_there_is_no_other(tmp_path, caplog):
    blitzer(tmp_path / "processed_acl" / "kitchen", processed)
    reviews = DataFolder(tmp_path).reviews("en_kitchen")
    assert Counter(reviews.labels) == {"positive": 20, "negative": 20}
    assert sorted(reviews.bodies[-1].split(" . ")) == ["0 w19", f"not {reviews.labels[-1]}"]
    assert "only counts" in caplog.text
    for archive in ("sorted_data", "sorted_data_acl"):
        folder = blitzer(tmp_path / archive / "kitchen_&_housewares", unprocessed)
        assert DataFolder(tmp_path).path("en_kitchen").parent == folder


@pytest.mark.parametrize("line", ["good:1 ba", "good:x #label#:negative", "good:99999999999 #label#:negative"])
def test_a_damaged_bag_is_named(tmp_path, line):
    with (blitzer(tmp_path / "books", processed) / "negative.review").open("a") as file:
        file.write(line)
    with pytest.raises(InputError, match=r"negative\.review.*21.*not counts"):
        DataFolder(tmp_path).reviews("en_books")


@given(st.lists(st.sampled_from(["a", "the", "good", "bad", "book", "n't"]), max_size=30))
def test_a_bags_text_has_its_words_and_pairs(words):
    def bag(words):
        stop = {"a", "the"}
        pairs = ["_".join(pair) for pair in pairwise(words) if "." not in pair and not stop.issuperset(pair)]
        return Counter(pairs + [word for word in words if word not in {".", *stop}])

    assert bag(text_from_counts(bag(words)).split()) == bag(words)


def test_a_sentence_of_m_absa_takes_its_label_from_no_aspect_or_category(tmp_path):
    lines = {
        "a####[['position', 'Instructor', 'NEG'], ['posts', 'Other', 'NEG']]": "negative",
        "b####[['c302ca'nın içi', 'LAPTOP#QUALITY', 'positive'], [\"rec'd\", 'Speed', 'positive']]": "positive",
        "c####[['negative', 'food quality', 'positive', 'nice']]": "positive",
        "d####[['oda', 'rooms general', 'positive'], ['otel', 'hotel general', 'neutral']]": None,
        "e####[]": None,
    }
    (file := tmp_path / "hotel" / "tr" / "train.txt").parent.mkdir(parents=True)
    file.write_text("\n".join(lines), encoding="utf-8")
    found, _ = read_labelled(file, "tr")
    assert (found.labels, found.ids[-1]) == (list(lines.values()), "hotel-train-4")


def test_reads_real_copies_of_the_published_forms(data_dir):
    files = {"en_kitchen": "files/kitchen/positive.review", "tr_movies": "files/tr_polarity.pos"}
    data = DataFolder(data_dir, {name: data_dir / file for name, file in files.items()})
    assert data.reviews("en_kitchen").is_rated
    assert "güzel" in " ".join(data.reviews("tr_movies").bodies)


def test_so_cal_is_scaled_and_loses_its_patterns(public):
    lexicon = read_so_cal(DataFolder(public).path("so-cal"))
    assert (len(lexicon), lexicon["awful"].score, lexicon["joy"].pos) == (14, -0.6, "noun")


def test_the_frequencies_are_found_in_a_clone_of_their_repository(public):
    assert DataFolder(public).path("tr-frequency").name == "tr_50k.txt"


def test_repeated_and_neutral_rows_are_left_out(tmp_path):
    write(tmp_path / "corpora" / "tr_movies.csv", [*ROWS, ("iyi  0", "negative"), ("masa", "neutral")])
    assert DataFolder(tmp_path).reviews("tr_movies").bodies == [text for text, _ in ROWS]


def test_a_split_keeps_the_shares_and_follows_the_seed(public):
    reviews = DataFolder(public).reviews("en_books").by_stars()
    drawn, rest = reviews.split(20, 0)
    assert Counter(drawn.labels) == dict.fromkeys("1245", 5)
    assert sorted(drawn.bodies + rest.bodies) == sorted(reviews.bodies)
    assert reviews.split(20, 0)[0].bodies == drawn.bodies != reviews.split(20, 1)[0].bodies


def test_merged_products_stand_in_only_for_missing_domains(public, tmp_path):
    write(tmp_path / "tr_products.csv", ROWS)
    assert [DataFolder(folder).turkish("dvd").name for folder in (public, tmp_path)] == ["tr_dvd", "tr_products"]


def test_missing_domains_are_named_and_the_others_serve(public):
    data = DataFolder(public)
    assert [reviews.domain for reviews in data.available(AMAZON)] == ["books", "dvd", "kitchen"]
    assert "en_toys.csv (or toys_&_games/positive.review)" in data.missing[0]
    with pytest.raises(MissingDataError, match=r"cs\.jhu\.edu"):
        data.available(AMAZON, fewest=4)


def test_too_few_rows_are_refused(tmp_path):
    with pytest.raises(InputError, match=r"few\.csv: too few rows"):
        DataFolder(tmp_path, {"tr_movies": write(tmp_path / "few.csv", ROWS[:10])}).reviews("tr_movies")
