"""Gather a corpus's mentions into topics, rank them, find those that are rising, and write them as a table."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from xlsenti.analysis.rows import Rows, Scanned
from xlsenti.analysis.vocabulary import read_topic_file
from xlsenti.corpus import PathLike, added_columns
from xlsenti.corpus.cells import Column, column_strings, join_columns
from xlsenti.corpus.formats import SheetDesign
from xlsenti.corpus.vocabulary import MENTION_COLUMNS
from xlsenti.numeric.arrays import TINY, Floats
from xlsenti.text.arrays import Bools, Ints, numbered
from xlsenti.verdicts import CLASSES, DECIMALS, NEGATIVE, NEUTRAL, POSITIVE, class_numbers

LEAST_SPECIFICITY, _KNOWN_SPECIFICITY = 0.1, 0.9
"""Below the first a topic is mostly a name or the product itself, and above the second it is surely an aspect."""
_QUOTE_MARGIN = 200
"""The most characters of a quote on each side of its topic."""
_EVERYWHERE = 0.25
"""A noun that this share of the rows mention, and that is no known term, is what they are all about."""
_EVERYDAY = 1e-4
"""A word that is this share of all running text is too common to be a topic, and one a tenth as common is not."""
_LEAST_WEIGHT = 0.05
_FALSE_ALARMS = 0.05
"""The chance that any topic is said to rise where none does."""
_RECENT_SHARES = (1 / 8, 1 / 4, 1 / 2)
"""The latest periods that hold these shares of the rows are each compared with all the earlier ones."""
_FEWEST_RISING = 5


class Rise(NamedTuple):
    """A topic of which a larger share of the rows complain from the period `since` on."""

    topic: int
    since: int
    before: float
    after: float


@dataclass(frozen=True)
class Topics:
    """A corpus's mentions, as arrays in the order of its rows. `Mentions` describes the fields that it shares."""

    row: Ints
    polarity: Ints
    """The position in CLASSES."""
    score: Floats
    distance: Ints
    places: Ints
    topic: Ints
    category: Ints
    names: list[str]
    """Of each topic."""
    specificity: Floats
    """Of each topic: the mean of its mentions'."""
    language: str
    categories: list[str]
    """The names of the categories, after "" for none."""

    def rows_of(self, polarity: str, kept: Bools, of: Ints | None = None) -> tuple[Ints, Ints]:
        """Give each distinct pair of a topic and a `kept` row that mentions it so. `of` may be `category` instead."""
        chosen = (self.polarity == CLASSES.index(polarity)) & kept[self.row]
        pairs = np.unique((self.topic if of is None else of)[chosen].astype(np.int64) * len(kept) + self.row[chosen])
        return pairs // len(kept), pairs % len(kept)

    def count(self, kept: Bools) -> dict[str, Ints]:
        """For each polarity, count the `kept` rows that mention each topic so."""
        return {
            side: np.bincount(self.rows_of(side, kept)[0], minlength=len(self.names)) for side in (NEGATIVE, POSITIVE)
        }

    def weights(self, kept: Bools) -> dict[str, Floats]:
        """For each polarity, weigh what one mention of each topic tells.

        It tells little if the topic is the product's own name, if most rows mention it, or if most of those that do
        have the other polarity.
        """
        counts = self.count(kept)
        both = counts[NEGATIVE] + counts[POSITIVE]
        is_known = self.specificity > _KNOWN_SPECIFICITY
        rarity = np.maximum(1 - (both - 1) / (_EVERYWHERE * max(kept.sum(), 100)), _LEAST_WEIGHT)
        rarity = np.where(is_known, 1, rarity * self._unusualness)
        return {side: self.specificity * rarity * np.sqrt((own + 1) / (both + 2)) for side, own in counts.items()}

    @cached_property
    def _unusualness(self) -> Floats | float:
        """Where nouns cannot be told from other words, less for each name the commoner it is in the language."""
        if read_topic_file(self.language).nouns_from:
            return 1.0
        import wordfreq

        is_listed = self.language in wordfreq.available_languages("small")
        shares = wordfreq.get_frequency_dict(self.language, "small") if is_listed else {}
        return np.clip(
            np.log10([_EVERYDAY / shares.get(name.casefold(), TINY) for name in self.names]), _LEAST_WEIGHT, 1
        )

    def rank(self, kept: Bools, most: int) -> dict[str, Ints]:
        """For each polarity, give the leading topics of the `kept` rows."""
        counts, weights = self.count(kept), self.weights(kept)
        orders = {side: (-own * weights[side]).argsort(kind="stable")[:most] for side, own in counts.items()}
        return {side: order[counts[side][order] > 0] for side, order in orders.items()}

    def rising(self, periods: Ints, kept: Bools) -> list[Rise]:
        """Find the topics whose complaints have grown beyond chance, the surest first.

        `periods` numbers each row's in order. Were a topic steady, its complaints would fall in the latest periods as
        the `kept` rows do. This is an exact binomial test, with Bonferroni's correction for all topics and windows.
        """
        from scipy.special import bdtrc

        topic, row = self.rows_of(NEGATIVE, kept)
        totals = np.bincount(topic, minlength=len(self.names))
        later = np.bincount(periods[kept])[::-1].cumsum()[::-1] / max(kept.sum(), 1)
        possible = np.flatnonzero(later < 1)
        tested = np.flatnonzero((totals >= _FEWEST_RISING) & (self.specificity > LEAST_SPECIFICITY))
        if not len(possible) or not len(tested):
            return []
        starts = np.unique([possible[np.abs(later[possible] - share).argmin()] for share in _RECENT_SHARES])
        recent = np.array([np.bincount(topic[periods[row] >= start], minlength=len(totals)) for start in starts])
        chances = bdtrc(recent[:, tested] - 1, totals[tested], later[starts, None]).min(axis=0)
        order, rises = chances.argsort(kind="stable"), []
        for number in tested[order[chances[order] * len(tested) * len(starts) < _FALSE_ALARMS]]:
            # The rise is dated to the period from which it is clearest.
            counts = np.bincount(periods[row[topic == number]], minlength=len(later))[::-1].cumsum()[::-1]
            since = possible[bdtrc(counts[possible] - 1, totals[number], later[possible]).argmin()]
            after = later[since] * kept.sum()
            before = (totals[number] - counts[since]) / (kept.sum() - after)
            rises.append(Rise(int(number), int(since), float(before), float(counts[since] / after)))
        return rises

    def batches(self, rows: Rows) -> Iterator[list[Column]]:
        """Read the corpus again, and give the columns of `header` for the mentions in each batch."""
        done, names, categories, classes = 0, *map(column_strings, (self.names, self.categories, list(CLASSES)))
        for batch in rows.table.batches():
            own = slice(*self.row.searchsorted([done, done + len(batch.numbers)]))
            at, (start, end, *_, first, last) = self.row[own] - done, self.places[own].T
            first, last = np.maximum(first, start - _QUOTE_MARGIN), np.minimum(last, end + _QUOTE_MARGIN)
            texts = map(rows.corpus.texts(batch).__getitem__, at.tolist())
            quotes = list(map(str.__getitem__, texts, map(slice, first.tolist(), last.tolist())))
            others = (column for number, column in enumerate(batch.columns) if number != rows.corpus.text_column)
            yield [
                pa.array(self.row[own].astype(np.int64) + 1),
                names.take(self.topic[own]),
                categories.take(self.category[own]),
                classes.take(self.polarity[own]),
                pa.array(self.score[own].astype(float).round(DECIMALS), from_pandas=True),
                *(pa.array(edge.astype(np.int64)) for edge in (start, end)),
                pc.utf8_trim_whitespace(column_strings(quotes)),
                *(list(map(c.__getitem__, at.tolist())) if isinstance(c, list) else c.take(at) for c in others),
            ]
            done += len(batch.numbers)

    def table(self, rows: Rows) -> pa.Table:
        """Give the table that `xlsenti topics` writes."""
        columns = map(join_columns, zip(*self.batches(rows), strict=True))
        return pa.table(list(map(_as_array, columns)), _header(rows))

    def write(self, output: PathLike | None, rows: Rows, delimiter: str | None = None, raw_cells: bool = False) -> None:
        """Write that table in the format that `output` names."""
        as_text = [MENTION_COLUMNS.index(name) for name in ("topic", "category", "quote")]
        with rows.write_table(output, _header(rows), delimiter, raw_cells, SheetDesign(as_text)) as writer:
            for columns in self.batches(rows):
                writer.write_columns(columns)


def _header(rows: Rows) -> list[str]:
    others = [name for number, name in enumerate(rows.table.header) if number != rows.corpus.text_column]
    return [*MENTION_COLUMNS, *added_columns(MENTION_COLUMNS, *others)]


def _as_array(column: Column) -> pa.Array:
    try:
        return pa.array(column) if isinstance(column, list) else column
    except (pa.ArrowException, OverflowError, UnicodeError):  # cells of mixed types
        return column_strings(column)


class TopicCollector:
    """Takes the mentions in one batch after another, and joins them into topics."""

    def __init__(self) -> None:
        self._parts: list[tuple[NDArray[Any], ...]] = []
        self._wordings: dict[str, int] = {}
        """Numbers each distinct category, key, name and compound, so that a mention takes little memory."""

    def add(self, batch: Scanned) -> None:
        """A mention with no opinion of its own takes its text's polarity, if that is negative or it has a category."""
        assert batch.mentions is not None
        found = batch.mentions
        of_text, is_open = class_numbers(batch.verdicts.predictions)[found.row], np.isnan(found.score)
        own = np.where(found.score > 0, CLASSES.index(POSITIVE), CLASSES.index(NEGATIVE))
        polarity = np.where(is_open, np.where(of_text < 0, CLASSES.index(NEUTRAL), of_text), own).astype(np.int8)
        text_score = np.where(polarity == CLASSES.index(NEUTRAL), 0, batch.verdicts.scores[found.row])
        score = np.where(is_open, text_score, found.score).astype(np.float32)
        kept = ~is_open | (pc.binary_length(found.category).to_numpy() > 0) | (polarity == CLASSES.index(NEGATIVE))
        strings = found.category, found.key, found.name, found.compound.fill_null("")
        encoded = pc.binary_join_element_wise(*strings, "\n").filter(kept).dictionary_encode()
        numbers = [
            self._wordings.setdefault(wording, len(self._wordings)) for wording in encoded.dictionary.to_pylist()
        ]
        row, distance = (found.row + batch.rows.start).astype(np.int32), found.distance.astype(np.int16)
        columns = row, polarity, score, distance, found.places, found.specificity.astype(np.float32)
        self._parts.append(
            (*(column[kept] for column in columns), np.array(numbers, np.int32)[encoded.indices.to_numpy()])
        )

    def topics(self, language: str) -> Topics:
        """Name each topic by its commonest word, or by a compound that makes up most of its mentions."""
        row, polarity, score, distance, places, specificity, wording = map(
            np.concatenate, zip(*self._parts, strict=True)
        )
        self._parts.clear()
        wordings = [each.rsplit("\n", 3) for each in self._wordings]
        words: dict[str, Counter[str]] = defaultdict(Counter)
        compounds: dict[str, Counter[str]] = defaultdict(Counter)
        for (_, key, word, compound), count in zip(wordings, np.bincount(wording).tolist(), strict=True):
            words[key][word] += count
            compounds[key][compound] += count
        name_of = {}
        for key, own in words.items():
            [(compound, count)] = compounds[key].most_common(1)
            name_of[key] = compound if compound and 2 * count > own.total() else own.most_common(1)[0][0]
        names, topics = numbered([name_of[key] for _, key, *_ in wordings])
        categories, numbers = numbered(["", *(category for category, *_ in wordings)])
        topic, category = topics.astype(np.int32)[wording], numbers[1:].astype(np.int32)[wording]
        means = np.bincount(topic, specificity) / np.bincount(topic)
        return Topics(row, polarity, score, distance, places, topic, category, names, means, language, categories)


def find_topics(rows: Rows) -> tuple[Topics, Bools]:
    """Do what `xlsenti topics` does, short of writing. Also tell which rows have a prediction."""
    collector, judged = TopicCollector(), []
    for batch in rows.scan(rows.mention_finder()):
        collector.add(batch)
        judged.append(batch.verdicts.predictions.astype(bool))
    return collector.topics(rows.language), np.concatenate(judged)
