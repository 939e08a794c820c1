"""Read a corpus's rows into arrays, with their predictions: those stored in the table, or else a classifier's."""

import logging
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, closing, contextmanager
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple, cast

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from xlsenti.analysis.dates import DateOrder, Period
from xlsenti.corpus import (
    Corpus,
    Data,
    PathLike,
    ReadOptions,
    Table,
    TableWriter,
    decode_labels,
    is_path,
    open_corpus,
    parse_number,
    write_table,
)
from xlsenti.corpus.cells import column_cells
from xlsenti.corpus.columns import given_column, lists_mentions
from xlsenti.corpus.formats import SheetDesign
from xlsenti.corpus.labels import label_value
from xlsenti.corpus.vocabulary import NO_TEXT
from xlsenti.errors import InputError, check_choice
from xlsenti.lexicon import Lexicon, is_shipped
from xlsenti.rules.classifier import Rules
from xlsenti.rules.multilingual import LANGUAGE, MultilingualRules
from xlsenti.running.choice import Choice
from xlsenti.running.workers import Judging, map_batches
from xlsenti.text.detection import other_language
from xlsenti.verdicts import NEGATIVE, NEUTRAL, POSITIVE, Classifier, Verdicts, class_of

if TYPE_CHECKING:
    from xlsenti.analysis.mentions import MentionFinder, Mentions

log = logging.getLogger(__name__)

_SAMPLE_ROWS = 200


@dataclass(frozen=True)
class Settings:
    """The options of `topics`, `summarize` and `report`, whose docstrings describe them."""

    by: Sequence[str] = ()
    period: Period | None = None
    date_column: str | None = None
    date_order: DateOrder | None = None
    labels: Sequence[Data] = ()
    categories: Data | None = None
    prediction_column: str | None = None
    reclassify: bool = False
    binary: bool = False
    workers: int | None = None
    progress: Callable[[int], object] = lambda rows: None
    """Is told how many more rows are done."""

    def __post_init__(self) -> None:
        check_choice("period", self.period or "day", Period)
        check_choice("date_order", self.date_order or "day-first", DateOrder)
        if self.reclassify and self.prediction_column:
            raise InputError("give `reclassify=` or `prediction_column=`, not both")


class Columns(NamedTuple):
    """What is read of every row before any text is classified, so that a fault in it shows at once."""

    numbers: NDArray[np.int64]
    """Each row's number as a spreadsheet shows it."""
    is_data: NDArray[np.bool_]
    """False for rows of units or totals and for repeated headers, which count in no figure."""
    cells: dict[int, pa.Array]


class Scanned(NamedTuple):
    """A batch of rows, and what was found in them."""

    rows: slice
    texts: list[str]
    has_text: NDArray[np.bool_]
    verdicts: Verdicts
    """Those that count: the stored ones, or else the classifier's."""
    by_rules: Verdicts | None
    """Where mentions were sought, the verdicts of the rules that found them."""
    mentions: "Mentions | None"


class Rows:
    """An open corpus, and where its predictions come from.

    Attributes
    ----------
    stored_column : int or None
        The table's own column of predictions, if that is used in place of the classifier.
    inputs : sequence of paths
        All the files that are read, which no output may replace.
    """

    def __init__(
        self,
        corpus: Corpus,
        classifier: Classifier,
        reading: ReadOptions,
        settings: Settings,
        inputs: Sequence[PathLike],
    ) -> None:
        self.inputs = inputs
        self.corpus, self.classifier, self.reading, self.settings = corpus, classifier, reading, settings
        self.table, self.uses_rules = corpus.table, isinstance(classifier, Rules)
        name = settings.prediction_column
        if name is None and lists_mentions(self.table) and not settings.reclassify:
            log.info("%s: each row is a mention, whose class is in 'polarity'", self.table.path)
            name = "polarity"
        self.stored_column = None if settings.reclassify else find_predictions(self.table, name)

    @cached_property
    def language(self) -> str:
        """The code of the language that most rows are in."""
        code, sample = self.classifier.language.code, next(self.table.batches(_SAMPLE_ROWS))
        is_open = isinstance(self.classifier, MultilingualRules)
        return (is_open and other_language(self.corpus.texts(sample), code)) or code

    def read(self, columns: Iterable[int | None]) -> Columns:
        """Read some columns of all the rows."""
        cells: dict[int, list[pa.Array]] = {column: [] for column in columns if column is not None}
        numbers, is_data = [], []
        for batch in self.table.batches():
            numbers.append(np.asarray(batch.numbers, np.int64))
            is_data.append(np.ones(len(batch.numbers), bool))
            is_data[-1][list(batch.asides)] = False
            for column, parts in cells.items():
                parts.append(batch.strings(column).cast(pa.large_string()))
        joined = {column: pa.concat_arrays(parts) for column, parts in cells.items()}
        return Columns(np.concatenate(numbers), np.concatenate(is_data), joined)

    @cached_property
    def stored(self) -> Verdicts | None:
        """The table's own predictions, with the scores that `classify` puts right after them."""
        if (column := self.stored_column) is None:
            return None
        has_scores = "".join(self.table.header[column + 1 : column + 2]).startswith("score")
        label = self.corpus.label_column
        numbers, (cells, scores, labels) = read_columns(self.table, column, column + 1 if has_scores else None, label)
        predictions = np.array(decode_predictions(cells, labels, numbers, self.table.path, self.reading), object)
        parsed = {cell: parse_number(cell) for cell in set(scores)}
        values = np.array(list(map(parsed.get, scores)) or [None] * len(cells), float)
        values[np.abs(values) > 1] = np.nan
        if self.settings.binary:
            is_neutral = predictions == NEUTRAL
            predictions[is_neutral] = np.where(values[is_neutral] < 0, NEGATIVE, POSITIVE).tolist()
            if ties := int(np.isnan(values[is_neutral]).sum()):
                note = "%s: %d neutral predictions have no score, and count as positive; `reclassify=` decides them"
                log.warning(note, self.table.path, ties)
        return Verdicts(predictions, values)

    def classify(self, texts: list[str]) -> Verdicts:
        """Give the classifier's verdicts, with any stars turned into polarities."""
        return as_polarities(
            self.classifier.judge(texts, binary=self.settings.binary, detail=bool(self.settings.labels))
        )

    def mention_finder(self) -> "MentionFinder":
        """Make the finder of topics. A model weighs nouns and function words too, so rules say what is an opinion."""
        from xlsenti.analysis.mentions import MentionFinder
        from xlsenti.analysis.vocabulary import read_categories

        language, given = self.classifier.language, self.settings.categories
        own = (self.classifier, *(getattr(view, "rules", None) for view in getattr(self.classifier, "views", ())))
        rules = next((each for each in own if isinstance(each, Rules)), None)
        if rules is None:
            rules = Rules(language if is_shipped(language) else Lexicon((), language))
        elif rules.rules != "all":
            rules = Rules(rules.lexicon, rules.added)
        return MentionFinder(rules, [] if given is None else read_categories(given, language.code))

    def scan(self, finder: "MentionFinder | None" = None) -> Iterator[Scanned]:
        """Give the verdicts on one batch of rows after another, with the mentions that a `finder` finds."""
        judging, stored = Judging(self.classifier, workers=self.settings.workers), self.stored
        done, unjudged, languages = 0, 0, Counter[str]()
        is_shared = finder is not None and finder.rules is self.classifier and finder.keeps_verdicts

        def work(strings: pa.Array) -> tuple[list[str], Verdicts | None, Verdicts | None, "Mentions | None"]:
            texts = column_cells(strings)
            by_rules, mentions = finder.find(texts, binary=self.settings.binary) if finder else (None, None)
            return texts, by_rules if is_shared or stored is not None else self.classify(texts), by_rules, mentions

        batches = judging.batches([(None, self.corpus)])
        workers = 1 if getattr(self.classifier, "has_encoder", False) else self.settings.workers
        with closing(map_batches(work, batches, workers)) as results:
            for _, (texts, verdicts, by_rules, mentions) in results:
                rows = slice(done, done := done + len(texts))
                counted = stored[rows] if stored is not None else cast(Verdicts, verdicts)
                has_text = ~np.fromiter(map(NO_TEXT.__contains__, map(str.strip, texts)), bool, len(texts))
                counted.predictions[~has_text] = None
                unjudged += int(np.sum(has_text & ~counted.predictions.astype(bool)))
                languages.update(counted.details[LANGUAGE].tolist() if LANGUAGE in counted.details else ())
                yield Scanned(rows, texts, has_text, counted, by_rules, mentions)
                self.settings.progress(len(texts))
        if isinstance(self.classifier, MultilingualRules):
            self.classifier.note_languages(languages)
        if unjudged:
            note = "%s: %d texts have no prediction, and count in no share; `reclassify=` classifies them all"
            log.warning(note, self.table.path, unjudged)

    def texts_at(self, rows: Iterable[int]) -> dict[int, str]:
        """Read the texts of a few rows again."""
        wanted, texts, done = np.unique(np.fromiter(rows, np.int64)), [], 0
        for batch in self.table.batches():
            own = wanted[slice(*wanted.searchsorted([done, done + len(batch.numbers)]))]
            texts += column_cells(self.corpus.strings(batch).take(own - done))
            done += len(batch.numbers)
        return dict(zip(wanted.tolist(), texts, strict=True))

    def write_table(
        self,
        output: PathLike | None,
        header: Sequence[str],
        delimiter: str | None,
        raw_cells: bool,
        design: SheetDesign,
    ) -> AbstractContextManager[TableWriter]:
        """Open an output that keeps the input's separator, and replaces none of the inputs."""
        like = replace(self.table, schema=None, nesting={})
        return write_table(
            output, header, like=like, delimiter=delimiter, raw_cells=raw_cells, inputs=self.inputs, design=design
        )


@contextmanager
def open_rows(
    data: Data, choice: Choice, reading: ReadOptions, settings: Settings, *, labels: bool = False
) -> Iterator[Rows]:
    """Load the classifier and open the corpus. Its label column is looked for only with `labels`.

    Stored predictions are passed over unless they are named, if a classifier is chosen or if the shares are to be
    corrected: predictions that were learned from the same labels would hide their own errors.
    """
    classifier = choice.load()
    reading = choice.reading(reading, classifier)
    with open_corpus(data, reading, labels=labels) as corpus:
        if settings.prediction_column is None and not settings.reclassify and (choice.is_own or settings.labels):
            settings = replace(settings, reclassify=True)
            if (column := newest_predictions(corpus.table)) is not None:
                note = "%s: classifying it again; `prediction_column=` %s keeps its predictions"
                log.info(note, corpus.table.path, corpus.table.header[column])
        yield Rows(corpus, classifier, reading, settings, input_files(data, choice, settings))


def input_files(data: Data, choice: Choice, settings: Settings) -> list[PathLike]:
    return [path for path in (data, *choice.files, *settings.labels, settings.categories) if is_path(path)]


def as_polarities(verdicts: Verdicts) -> Verdicts:
    """Turn any predicted stars into negative, neutral and positive."""
    predictions = verdicts.predictions.copy()
    for star in set(predictions).intersection("12345"):
        predictions[predictions == star] = class_of(int(star) - 3)
    return replace(verdicts, predictions=predictions)


def _prediction_columns(table: Table) -> list[int]:
    """List the columns `prediction`, `prediction_2` and so on, the oldest first."""
    names = (re.fullmatch(r"prediction(?:_(\d{1,9}))?", name.strip(), re.IGNORECASE) for name in table.header)
    runs = {column: int(found[1] or 1) for column, found in enumerate(names) if found}
    return sorted(runs, key=runs.__getitem__)


def newest_predictions(table: Table) -> int | None:
    """Find the column of predictions that was added last, if there is one."""
    return next(reversed(_prediction_columns(table)), None)


def find_predictions(table: Table, name: str | None) -> int | None:
    """Find the column called `name`, or else the newest predictions, and say which is used."""
    columns = _prediction_columns(table)
    if name is not None:
        if (column := given_column(table, name, "`prediction_column=`")) in columns[:-1]:
            newest, older = table.header[columns[-1]], table.header[column]
            log.warning("%s: %r holds newer predictions than %r", table.path, newest, older)
        return column
    if columns:
        which = f", the newest of {len(columns)} such columns" * (len(columns) > 1)
        log.info("%s: predictions in %r%s; `reclassify=` makes new ones", table.path, table.header[columns[-1]], which)
    return newest_predictions(table)


def read_columns(table: Table, *columns: int | None) -> tuple[list[int], list[list[str]]]:
    """Read the rows' numbers and the cells of some columns. A column that is None has no cells."""
    numbers: list[int] = []
    cells: list[list[str]] = [[] for _ in columns]
    for batch in table.batches() if set(columns) - {None} else ():
        numbers += batch.numbers
        for column, kept in zip(columns, cells, strict=True):
            kept += () if column is None else batch.texts(column)
    return numbers, cells


def decode_predictions(
    cells: list[str], labels: list[str], numbers: list[int], path: Path, options: ReadOptions
) -> list[str | None]:
    """Decode a column of predictions. It shares the labels' coding if all its values are among theirs."""
    if set(map(label_value, set(cells))) <= {None, *map(label_value, set(labels))}:
        return decode_labels(cells + labels, numbers * 2, path, options.label_map)[: len(cells)]
    return decode_labels(cells, numbers, path, options.label_map)
