"""Find the experiments' data sets in a folder, and read them."""

import hashlib
import logging
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from itertools import chain
from pathlib import Path
from typing import Self

import numpy as np

from xlsenti.corpus import Documents, checksum
from xlsenti.errors import InputError
from xlsenti.experiments.formats import read_labelled
from xlsenti.experiments.results import Input, read_toml
from xlsenti.models import POLAR, star_label
from xlsenti.models.classes import classes_of

log = logging.getLogger(__name__)

PRODUCTS = ("en_books", "en_dvd", "en_electronics", "en_kitchen")
AMAZON = (*PRODUCTS, "en_music", "en_toys", "en_health")
FEWEST_ROWS = 40
_EXTENSIONS = ("csv", "tsv", "xlsx", "jsonl", "parquet", "pos")
_DEEPEST = 3
"""How many folders down a set in its published form is looked for."""


def language_of(name: str) -> str:
    """Return the language of a data set such as `tr_movies` or `parallel_en`."""
    return "tr" if "tr" in name.split("_") else "en"


@dataclass(frozen=True, eq=False)
class Reviews(Documents):
    """The documents of a named data set. The theses read `bodies`; the commands read `texts`, which include titles."""

    name: str = field(kw_only=True)
    # Corpora key dictionaries, by identity.
    __eq__, __hash__ = object.__eq__, object.__hash__

    @classmethod
    def of(cls, name: str, documents: Documents) -> Self:
        """Keep the positive and negative rows, and a repeated text only once, so that none is trained and tested on."""
        first: dict[str, int] = {}
        for row, (body, label) in enumerate(zip(documents.bodies, documents.labels, strict=True)):
            if label in POLAR and body.strip():
                first.setdefault(" ".join(body.casefold().split()), row)
        ids = documents.ids if any(documents.ids) else list(map(str, range(len(documents))))
        return cls(**vars(replace(documents, ids=ids)), name=name).take(first.values())

    @property
    def language(self) -> str:
        return language_of(self.name)

    @property
    def domain(self) -> str:
        return self.name.partition("_")[2]

    @property
    def is_rated(self) -> bool:
        return self.ratings is not None and None not in self.ratings

    def without(self, other: Self) -> Self:
        """Drop the rows whose text `other` has."""
        taken = set(other.bodies)
        return self.take(row for row, body in enumerate(self.bodies) if body not in taken)

    def by_stars(self) -> Self:
        """Label the rows by their stars instead of their polarity."""
        return replace(self, labels=list(map(star_label, self.ratings or ())))

    def order(self, seed: int) -> list[int]:
        """Shuffle the row numbers so that every stretch of them is stratified by class."""
        generator, labels, places = np.random.default_rng(seed), np.array(self.labels), np.zeros(len(self))
        for label in classes_of(self.labels):
            size = np.count_nonzero(labels == label)
            places[labels == label] = (generator.permutation(size) + 0.5) / size
        return list(map(int, np.argsort(places, kind="stable")))

    def split(self, count: int, seed: int) -> tuple[Self, Self]:
        """Split into a stratified sample of `count` rows and the other rows."""
        order = self.order(seed)
        return self.take(order[:count]), self.take(order[count:])

    def with_labels_of(self, rows: Iterable[int]) -> Documents:
        """Hide the labels of all but these rows."""
        shown = set(rows)
        labels = [label if row in shown else None for row, label in enumerate(self.labels)]
        return Documents(self.texts, labels, self.titles)


class MissingDataError(InputError):
    """A data set is not in the folder. The message names its files and where to get them."""


class DataFolder:
    """A folder of data sets, as tables or in their published forms. It records what was read and what was missing.

    The `given` files stand in for the named sets. Each corpus is cut to a stratified sample of `most_rows`.
    """

    def __init__(self, folder: Path, given: Mapping[str, Path] | None = None, most_rows: int | None = None) -> None:
        self._folder, self._given, self.most_rows = folder, given or {}, most_rows
        sets = read_toml("sources")["sets"]
        if unknown := sorted(self._given.keys() - sets):
            raise InputError(f"there is no data set {unknown[0]!r}; choose from {', '.join(sets)}")
        self.inputs: dict[str, Input] = {}
        self.missing: list[str] = []
        self._read: dict[str, Reviews] = {}

    def unread(self) -> "DataFolder":
        """Return the same folder with no record of what was read, for the next experiment."""
        return DataFolder(self._folder, self._given, self.most_rows)

    def find(self, name: str) -> Path | None:
        published, _ = _source(name)
        tables = (f"{folder}{name}.{extension}" for folder in ("", "corpora/") for extension in _EXTENSIONS)
        forms = ("*/" * depth + form for form in published for depth in range(_DEEPEST + 1))
        found = (path for pattern in chain(tables, forms) for path in sorted(self._folder.glob(pattern)))
        return self._given.get(name) or next(filter(Path.is_file, found), None)

    def path(self, name: str) -> Path:
        if path := self.find(name):
            return path
        raise _missing([name])

    def reviews(self, name: str) -> Reviews:
        if name not in self._read:
            reviews = self.whole(name)
            self._read[name] = reviews.split(self.most_rows, 0)[0] if self.most_rows else reviews
        return self._read[name]

    def whole(self, name: str) -> Reviews:
        """Read a corpus without cutting it to `most_rows`."""
        path = self.path(name)
        documents, files = read_labelled(path, language_of(name))
        reviews = Reviews.of(name, documents)
        if min(map(reviews.labels.count, POLAR)) < FEWEST_ROWS // 2:
            raise InputError(f"too few rows; give at least {FEWEST_ROWS // 2} positive and as many negative", path)
        self.record(name, len(reviews), files)
        return reviews

    def available(self, names: Iterable[str], fewest: int = 1) -> list[Reviews]:
        """Read those of the named corpora that are there. Fewer than `fewest` is an error."""
        found = {name: self.find(name) for name in names}
        absent = [name for name, path in found.items() if not path]
        if len(found) - len(absent) < fewest:
            raise _missing(absent)
        if absent:
            self._record_missing(_missing(absent))
        return [self.reviews(name) for name, path in found.items() if path]

    def rated(self) -> list[Reviews]:
        """Read the Amazon domains that have star ratings."""
        if rated := [reviews for reviews in self.available(AMAZON) if reviews.is_rated]:
            return rated
        raise MissingDataError(f"no Amazon domain has a column `rating`; get {_source(AMAZON[0])[1]}")

    def turkish(self, domain: str) -> Reviews:
        """Read a Turkish domain, or the merged product domains where that is all there is."""
        is_merged = domain != "movies" and not self.find(f"tr_{domain}")
        return self.reviews("tr_products" if is_merged else f"tr_{domain}")

    def record(self, name: str, rows: int, files: Iterable[Path]) -> None:
        first, *others = map(checksum, files)
        digest = hashlib.sha256("".join([first, *others]).encode()).hexdigest() if others else first
        self.inputs[name] = Input(name, rows, digest)

    @contextmanager
    def optional(self) -> Iterator[None]:
        """Skip the rest of the `with` block, and record why, if its data is missing."""
        try:
            yield
        except MissingDataError as error:
            self._record_missing(error)

    def _record_missing(self, error: MissingDataError) -> None:
        if str(error) not in self.missing:
            self.missing.append(str(error))
            log.warning("going on without some data: %s", error)


def _source(name: str) -> tuple[list[str], str]:
    """Give the patterns of a set's files as it is published, and where to get it."""
    source = read_toml("sources")["sets"][name]
    return source["forms"], read_toml("sources")["origins"][source["origin"]]


def _missing(names: Iterable[str]) -> MissingDataError:
    by_origin: dict[str, list[str]] = {}
    for name in names:
        forms, origin = _source(name)
        by_origin.setdefault(origin, []).append(f"{name}.csv (or {forms[0]})" if "_" in name else forms[0])
    problems = (f"the data folder has no {', '.join(files)}; get {origin}" for origin, files in by_origin.items())
    return MissingDataError(" Also, ".join(problems))
