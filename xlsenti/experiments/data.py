"""Finding and reading the experiments' data."""

import hashlib
import logging
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from itertools import chain
from pathlib import Path
from typing import NamedTuple

from xlsenti.corpus import checksum
from xlsenti.errors import InputError
from xlsenti.experiments.forms import read_labelled
from xlsenti.experiments.published import read_toml
from xlsenti.experiments.results import Input
from xlsenti.experiments.reviews import Reviews, language_of
from xlsenti.models import POLAR

log = logging.getLogger(__name__)

PRODUCTS = ("en_books", "en_dvd", "en_electronics", "en_kitchen")
AMAZON = (*PRODUCTS, "en_music", "en_toys", "en_health")
FEWEST_ROWS = 40
_EXTENSIONS = ("csv", "tsv", "xlsx", "jsonl", "parquet", "pos")
_DEEPEST = 3
"""How many folders down a set in its published form is looked for."""


class MissingDataError(InputError):
    """Names the files, and where to get them."""


class Data:
    """A folder, and files `given` in place of some of its sets. It records what was read and what was missing."""

    def __init__(self, folder: Path, given: Mapping[str, Path] | None = None, most_rows: int | None = None) -> None:
        self._folder, self._given, self.most_rows = folder, given or {}, most_rows
        sets = read_toml("sources")["sets"]
        if unknown := sorted(self._given.keys() - sets):
            raise InputError(f"there is no data set {unknown[0]!r}; choose from {', '.join(sets)}")
        self.inputs: dict[str, Input] = {}
        self.missing: list[str] = []
        self._read: dict[str, Reviews] = {}

    def find(self, name: str) -> Path | None:
        tables = (f"{folder}{name}.{extension}" for folder in ("", "corpora/") for extension in _EXTENSIONS)
        forms = ("*/" * depth + form for form in _source(name).forms for depth in range(_DEEPEST + 1))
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
        """A corpus that is not cut to `most_rows`."""
        path = self.path(name)
        documents, ids, files = read_labelled(path, language_of(name))
        reviews = Reviews.of(name, documents, ids)
        if min(map(reviews.labels.count, POLAR)) < FEWEST_ROWS // 2:
            raise InputError(f"too few rows; give at least {FEWEST_ROWS // 2} positive and as many negative", path)
        self.record(name, len(reviews), files)
        return reviews

    def some(self, names: Iterable[str], fewest: int = 1) -> list[Reviews]:
        """Those of the corpora that are there, so long as there are `fewest`."""
        found = {name: self.find(name) for name in names}
        absent = [name for name, path in found.items() if not path]
        if len(found) - len(absent) < fewest:
            raise _missing(absent)
        if absent:
            self._go_without(_missing(absent))
        return [self.reviews(name) for name, path in found.items() if path]

    def rated(self) -> list[Reviews]:
        """The Amazon domains that have star ratings."""
        if rated := [reviews for reviews in self.some(AMAZON) if reviews.is_rated]:
            return rated
        raise MissingDataError(f"no Amazon domain has a column `rating`; get {_source(AMAZON[0]).origin}")

    def turkish(self, domain: str) -> Reviews:
        """A Turkish domain, or the merged product domains where that is all there is."""
        is_merged = domain != "movies" and not self.find(f"tr_{domain}")
        return self.reviews("tr_products" if is_merged else f"tr_{domain}")

    def record(self, name: str, rows: int, files: Iterable[Path]) -> None:
        first, *others = map(checksum, files)
        digest = hashlib.sha256("".join([first, *others]).encode()).hexdigest() if others else first
        self.inputs[name] = Input(name, rows, digest)

    @contextmanager
    def optional(self) -> Iterator[None]:
        """Wraps a part that is left out if its data is missing."""
        try:
            yield
        except MissingDataError as error:
            self._go_without(error)

    def _go_without(self, error: MissingDataError) -> None:
        if str(error) not in self.missing:
            self.missing.append(str(error))
            log.warning("going on without some data: %s", error)


class _Source(NamedTuple):
    forms: list[str]
    """The patterns of a set's files as it is published."""
    origin: str
    """Where to get it."""


def _source(name: str) -> _Source:
    source = read_toml("sources")["sets"][name]
    return _Source(source["forms"], read_toml("sources")["origins"][source["origin"]])


def _missing(names: Iterable[str]) -> MissingDataError:
    by_origin: dict[str, list[str]] = {}
    for name in names:
        forms, origin = _source(name)
        by_origin.setdefault(origin, []).append(f"{name}.csv (or {forms[0]})" if "_" in name else forms[0])
    problems = (f"the data folder has no {', '.join(files)}; get {origin}" for origin, files in by_origin.items())
    return MissingDataError(" Also, ".join(problems))
