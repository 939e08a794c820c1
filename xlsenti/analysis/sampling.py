"""Draw the rows that are most worth labelling, each with a known chance.

There are two phases. One pass over the corpus keeps a simple random pool of bounded size. Systematic sampling with
unequal probabilities (Madow 1949) then draws from the pool's distinct texts, ordered by the classifier's score.
benchmarks/labelling.py compares designs, and chose the constants.
"""

import logging
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from numbers import Integral
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from xlsenti.corpus import Corpus, Data, PathLike, ReadOptions, is_path, open_corpus, write_table
from xlsenti.corpus.cells import column_cells
from xlsenti.corpus.vocabulary import NO_TEXT
from xlsenti.errors import InputError
from xlsenti.learning import sheets
from xlsenti.learning.chat_labelling import ChatLabeller
from xlsenti.lexicon import Lexicon, is_shipped
from xlsenti.numeric.arrays import Floats, Rows
from xlsenti.rules.classifier import Rules
from xlsenti.rules.multilingual import is_auto
from xlsenti.running.choice import Choice
from xlsenti.text import get_language
from xlsenti.translation import EngineError, Estimate
from xlsenti.verdicts import Classifier, Verdicts

log = logging.getLogger(__name__)

RARITY = 0.35
"""A text's chance is proportional to its predicted class's share, raised to minus this power."""
UNCERTAINTY = 0.6
"""A score of -1 or 1 lowers a text's chance by this share, beside a score of 0."""
_LEAST_CLASS_SHARE = 0.02
_POOL_ROWS, _POOL_PER_ROW = 10_000, 10
"""The pool has so many rows, or so many for each that is asked for if that is more."""


class Sample(NamedTuple):
    """Some rows of a corpus: their numbers from 1, their texts, and each one's chance of being among them."""

    rows: NDArray[np.int64]
    texts: list[str]
    chances: Floats

    def take(self, places: Rows) -> "Sample":
        return Sample(self.rows[places], [self.texts[place] for place in places], self.chances[places])


@dataclass(frozen=True)
class Sampling:
    """The options of `xlsenti.sample` that say what to draw and how to write it. Its docstring describes them."""

    n: int = 200
    exclude: Sequence[Data] = ()
    seed: int = 0
    delimiter: str | None = None
    raw_cells: bool = False
    dry_run: bool = False
    progress: Callable[[int], object] = lambda rows: None
    """Is told how many more rows have been read."""

    def __post_init__(self) -> None:
        if not isinstance(self.n, Integral) or self.n < 1:
            raise InputError(f"`n=` must be a whole number of 1 or more, not {self.n!r}")


def make_sheet(
    data: Data,
    output: PathLike | None,
    choice: Choice,
    reading: ReadOptions,
    sampling: Sampling,
    labeller: ChatLabeller | None = None,
) -> pa.Table | Estimate:
    """Do what `xlsenti sample` does. An `output` of None writes nothing, and "-" is standard output."""
    if sampling.dry_run and labeller is None:
        raise InputError("`dry_run=` counts what an engine would be sent; name one with `engine=`")
    classifier = _load(choice)
    reading = choice.reading(reading, classifier)
    with open_corpus(data, reading) as corpus:
        sample = draw_sample(corpus, classifier, reading, sampling)
    if labeller and sampling.dry_run:
        return labeller.estimate(sample.texts)
    if output is None:
        table = _filled(sample, labeller)
    else:
        inputs = [path for path in (data, *choice.files, *sampling.exclude) if is_path(path)]
        with write_table(
            output,
            None,
            like=replace(corpus.table, schema=None, nesting={}),
            delimiter=sampling.delimiter,
            raw_cells=sampling.raw_cells,
            inputs=inputs,
            design=sheets.workbook_design(len(sample.texts)),
        ) as writer:
            known = labeller.known(sample.texts) if labeller else {}
            sheets.check_replaceable(output, known, reading.language)
            table = _filled(sample, labeller)
            sheets.check_replaceable(output, known, reading.language)  # it may have been saved while the model worked
            writer.write_header(table.column_names)
            writer.write_columns([column.combine_chunks() for column in table.columns])
    if labeller and labeller.is_unusable:
        raise EngineError("the model labelled no row, so the sheet is blank; try another `engine_model=`")
    return table


def draw_sample(corpus: Corpus, classifier: Classifier, reading: ReadOptions, sampling: Sampling) -> Sample:
    """Draw `sampling.n` distinct texts that are in no earlier sheet, or all that there are, in random order."""
    random, path = np.random.default_rng(sampling.seed), corpus.table.path
    earlier = sheets.read_texts(sampling.exclude, reading)
    pool = _draw_pool(corpus, max(_POOL_ROWS, _POOL_PER_ROW * sampling.n) + len(earlier), random, sampling.progress)
    if not pool.texts:
        raise InputError("no row has a text; name their column with `text_column=`", path)
    pool = pool.take(np.flatnonzero(~sheets.are_listed(pool.rows, pool.texts, earlier)))
    if not pool.texts:
        raise InputError("every text is in an earlier sheet, so there is nothing more to label", path)
    # The pool is in random order, so a text's first row is any of its copies with equal chance.
    _, firsts, copies = np.unique(sheets.text_keys(pool.texts), return_index=True, return_counts=True)
    distinct, copies = pool.take(np.sort(firsts)), copies[np.argsort(firsts)]
    verdicts = classifier.judge(distinct.texts)
    chances = inclusion_chances(copies * relative_chances(verdicts), sampling.n)
    drawn = systematic_draw(chances, np.argsort(verdicts.scores, kind="stable"), random)
    if len(drawn) < sampling.n:
        log.info("%s: found only %d distinct texts to label", path, len(drawn))
    return distinct._replace(chances=distinct.chances * chances / copies).take(random.permutation(drawn))


def relative_chances(verdicts: Verdicts) -> Floats:
    """Favour the texts of a rarely predicted class, and those with a weak score."""
    _, classes, sizes = np.unique(verdicts.predictions.astype(str), return_inverse=True, return_counts=True)
    shares = np.maximum(sizes[classes] / len(verdicts), _LEAST_CLASS_SHARE)
    return np.asarray(shares**-RARITY * (1 - UNCERTAINTY * np.abs(np.nan_to_num(verdicts.scores))))


def inclusion_chances(sizes: Floats, n: int) -> Floats:
    """Give chances that add up to `n`, in proportion to the positive `sizes` except that none is above 1."""
    if n >= len(sizes):
        return np.ones(len(sizes))
    descending = np.sort(sizes)[::-1]
    scales = (n - np.arange(n)) / np.cumsum(descending[::-1])[::-1][:n]
    # The first scale under which the largest of the remaining sizes is not above 1.
    return np.asarray(np.minimum(sizes * scales[np.argmax(scales * descending[:n] <= 1)], 1))


def systematic_draw(chances: Floats, order: Rows, random: np.random.Generator) -> Rows:
    """Draw each position with its chance, evenly along `order`. The chances must add up to a whole number."""
    ends = np.cumsum(chances[order])
    return order[ends[:-1].searchsorted(random.random() + np.arange(round(ends[-1])), side="right")]


def _draw_pool(corpus: Corpus, size: int, random: np.random.Generator, progress: Callable[[int], object]) -> Sample:
    """Keep a simple random sample of the rows that have a text, in random order: those with the lowest random keys."""
    keys, pool, done, with_text = np.zeros(0), Sample(np.zeros(0, np.int64), [], np.zeros(0)), 0, 0
    for batch in corpus.table.batches():
        texts = corpus.strings(batch)
        has_text = np.flatnonzero(pc.invert(pc.is_in(pc.utf8_trim_whitespace(texts), pa.array(list(NO_TEXT)))))
        drawn = random.random(len(has_text))
        is_low = drawn < (keys[-1] if len(keys) == size else 1)
        new = has_text[is_low]
        keys = np.append(keys, drawn[is_low])
        shortened = map(sheets.shortened, column_cells(texts.take(new)))
        kept = np.argsort(keys, kind="stable")[:size]
        keys, pool = (
            keys[kept],
            Sample(np.append(pool.rows, done + new + 1), [*pool.texts, *shortened], keys).take(kept),
        )
        done, with_text = done + len(texts), with_text + len(has_text)
        progress(len(texts))
    return pool._replace(chances=np.full(len(keys), len(keys) / max(with_text, 1)))


def _load(choice: Choice) -> Classifier:
    """Load the classifier. A language without a lexicon gets an empty one, as labels are all that it can have."""
    if choice.lang and not is_auto(choice.lang) and choice.model is choice.lexicon is choice.add_words is None:
        language = get_language(choice.lang, choice.language_file)
        if not is_shipped(language):
            return Rules(Lexicon((), language))
    return choice.load()


def _filled(sample: Sample, labeller: ChatLabeller | None) -> pa.Table:
    labels = labeller.label(sample.texts) if labeller else {}
    columns = {
        "row": pa.array(sample.rows),
        "text": pa.array(sample.texts, pa.string()),
        "label": pa.array(map(labels.get, sample.texts), pa.string()),
        "chance": pa.array([float(f"{chance:.6g}") for chance in sample.chances]),
    }
    if labeller:
        names = [labeller.model if text in labels else None for text in sample.texts]
        columns[sheets.LABELLER] = pa.array(names, pa.string())
    return pa.table(columns)
