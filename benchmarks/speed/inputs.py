"""The files that the cases read. Each is made when it is first asked for, and is the same on every run."""

import csv
import random
import subprocess
from collections.abc import Callable, Iterable, Sequence
from itertools import islice
from pathlib import Path

from benchmarks.data import AMAZON, DEVELOPMENT, HELD_OUT, LARGE_DICTIONARY, TURKISH, WHOLE
from benchmarks.speed import prose, scripts
from benchmarks.speed.programs import COMMAND, PEER
from benchmarks.speed.prose import Review

SHORT_ENGLISH = ("en_movies", "parallel_en")
_REVIEWS_IN_A_LONG_ROW = 20
_GIVEN_LABELS = 200


class Inputs:
    """Each public method but `file` writes one kind of file, of so many rows, to `path`."""

    def __init__(self, data: Path, folder: Path, training_rows: int) -> None:
        self._data, self._folder, self._training_rows = data, folder, training_rows

    def file(self, name: str, rows: int) -> Path:
        """`name` is a method's name and an extension."""
        path = self._folder / f"{rows}-{name}"
        if not path.exists():
            make: Callable[[Path, int], None] = getattr(self, Path(name).stem)
            make(unfinished := path.with_name(f"unfinished-{path.name}"), rows)
            unfinished.rename(path)
        return path

    def varied(self, path: Path, rows: int) -> None:
        _write(path, prose.varied(self._reviews(TURKISH), "tr"), rows)

    def real(self, path: Path, rows: int) -> None:
        """The distinct rows of all the Turkish corpora, shuffled. There are 67,382."""
        names = [file.stem for file in sorted((self._data / "corpora").glob("*.csv")) if "tr" in file.stem.split("_")]
        reviews = sorted({review.text: review for review in self._reviews(names, WHOLE)}.values())
        random.Random(0).shuffle(reviews)
        _write(path, reviews, rows)

    def long(self, path: Path, rows: int) -> None:
        _write(path, prose.varied(self._reviews(TURKISH), "tr", _REVIEWS_IN_A_LONG_ROW), rows)

    def pairs(self, path: Path, rows: int) -> None:
        _write(path, prose.pairs(self._reviews(["tr_stars"], WHOLE)), rows)

    def harsh(self, path: Path, rows: int) -> None:
        _write(path, prose.harsh(self._reviews(["tr_stars"], WHOLE), "tr"), rows)

    def other(self, path: Path, rows: int) -> None:
        """It has none of `varied`'s reviews, so a model that learns from it is tested fairly on that."""
        _write(path, prose.varied(self._reviews(TURKISH, DEVELOPMENT), "tr"), rows)

    def english(self, path: Path, rows: int) -> None:
        _write(path, prose.varied(self._reviews(SHORT_ENGLISH), "en"), rows)

    def amazon(self, path: Path, rows: int) -> None:
        _write(path, prose.varied(self._reviews(AMAZON), "en"), rows)

    def few_labels(self, path: Path, rows: int) -> None:
        """`varied`, with most of its labels gone."""
        texts, labels = scripts.read(self.file("varied.csv", rows))
        given = min(_GIVEN_LABELS, (rows + 1) // 2)
        _write(path, map(Review, texts, labels[:given] + [""] * (rows - given)), rows)

    def varied_glossed(self, path: Path, rows: int) -> None:
        _run(*COMMAND, "translate", self.file("varied.csv", rows), "--from", "tr", "--to", "en", "-o", path)

    def english_glossed(self, path: Path, rows: int) -> None:
        _run(*COMMAND, "translate", self.file("english.csv", rows), "--from", "en", "--to", "tr", "-o", path)

    def model(self, path: Path, rows: int) -> None:
        """The same model judges files of any size."""
        _run(*COMMAND, "train", self.file("other.csv", self._training_rows), "-o", path)

    def pipeline(self, path: Path, rows: int) -> None:
        _run(*PEER, "train", self.file("other.csv", self._training_rows), path)

    def dictionary(self, path: Path, rows: int) -> None:
        """Some of the large English-Turkish dictionary's pairs."""
        header, *pairs = (self._data / LARGE_DICTIONARY).read_text("utf-8").splitlines()
        chosen = sorted(random.Random(0).sample(pairs, min(rows, len(pairs))))
        path.write_text("\n".join([header, *chosen, ""]), "utf-8")

    def lexicon(self, path: Path, rows: int) -> None:
        """Turkish words with random scores."""
        chance, words = random.Random(0), dict[str, None]()
        for review in prose.varied(self._reviews(TURKISH), "tr"):
            words |= dict.fromkeys(word for word in review.text.split() if word.isalpha() and word.islower())
            if len(words) >= rows:
                break
        lines = (f"{word}\t{chance.uniform(-1, 1):.3f}\n" for word in islice(words, rows))
        path.write_text("term\tscore\n" + "".join(lines), "utf-8")

    def sentiwordnet(self, path: Path, rows: int) -> None:
        _run(*COMMAND, "lexicon", "compile", "-o", path)

    def _reviews(self, names: Sequence[str], part: slice = HELD_OUT) -> list[Review]:
        corpora = (scripts.read(self._data / "corpora" / f"{name}.csv") for name in names)
        return [
            Review(text, label)
            for texts, labels in corpora
            for text, label in zip(texts[part], labels[part], strict=True)
            if text.strip()
        ]


def _write(path: Path, reviews: Iterable[Review], rows: int) -> None:
    with path.open("w", newline="", encoding="utf-8") as stream:
        csv.writer(stream).writerows([Review._fields, *islice(reviews, rows)])


def _run(*arguments: str | Path) -> None:
    subprocess.run(arguments, check=True, capture_output=True)
