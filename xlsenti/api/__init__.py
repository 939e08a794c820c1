"""The commands as functions. Each takes its command's options as keywords, and imports only what it needs.

Those that classify and evaluate are here, and the rest are in `xlsenti.api.analysis`.
"""

import inspect
import os
import re
from collections.abc import Callable, Hashable, Iterable, Mapping
from dataclasses import fields
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, TypeVar, cast

from xlsenti.corpus import Data, PathLike, ReadOptions, is_path, read_corpus
from xlsenti.corpus.collection import read_collection
from xlsenti.corpus.reading import named_cells
from xlsenti.errors import InputError
from xlsenti.lexicon import ScoreRange
from xlsenti.rules.classifier import LexiconLike
from xlsenti.running.choice import Choice, ModelLike
from xlsenti.running.outputs import frame_texts, with_verdicts, write_files
from xlsenti.running.workers import Judging
from xlsenti.values import listed
from xlsenti.verdicts import Verdict, as_texts

if TYPE_CHECKING:
    from xlsenti.evaluation.study import Study
    from xlsenti.neural import EncoderLike

_Function = TypeVar("_Function", bound=Callable[..., object])
_Options = TypeVar("_Options")
_Frame = TypeVar("_Frame")

_SHARED_PARAMETERS = """
data : path, list of str or data frame
    A table in any format that the command reads, a list of texts, or a frame of pandas, polars or Arrow.
by : str or list of str
    The columns to group the rows by. A column of dates is grouped by `period`.
period : {"day", "week", "month", "quarter", "year"}, optional
    Group the rows by their dates too, in periods of this length.
date_column : str, optional
    The column of dates. By default it is found by its name or content.
date_order : {"day-first", "month-first"}, optional
    How to read 03/04/2025, in a column where no date such as 25/04/2025 shows it.
labels : path, data frame or list of them, optional
    A filled sheet from `sample`, or any labelled random sample of the texts. The shares are then corrected for the
    classifier's errors. Without it the intervals cover sampling only.
categories : path, data frame or mapping, optional
    Your own categories in place of the shipped ones: a table of `category` and `term`, or a mapping such as
    {"delivery": ["kargo", "kurye"]}. A term counts in any inflection, wherever it stands.
lang : str, optional
    The texts' language, by code or English name. By default it is the model's or the lexicon's; or else Turkish,
    but for rows that are plainly in another shipped language. "auto" finds each row's, with no such preference.
model : path, Model or fitted estimator, optional
    A trained model to use in place of the rules.
lexicon : path, Lexicon or mapping, optional
    Terms and their scores from -1 to 1, in place of the shipped lexicon.
lexicon_scale : pair of float, optional
    The lowest and highest scores of the lexicon file's scale, such as (1, 9). By default the scale is inferred.
add_words : path, Lexicon or mapping, optional
    Terms and scores to lay over the lexicon. A score of 0 silences a term.
rules : {"all", "none"}
    "none" adds up the words' scores without negation or any other rule.
language_file : path, optional
    A TOML file with the language's casing, negators and other cues.
binary : bool
    Never answer neutral; a tie is positive. Rows labelled neutral are then left out of any evaluation.
detail : bool
    Also give `praise` and `complaint`, each from 0 to 1, and `kind`: "opinion", "mixed", "request" or "none".
reclassify : bool
    Classify the texts even if the table has a column of predictions.
prediction_column : str, optional
    The column of predictions to use. By default it is the newest of `prediction`, `prediction_2` and so on, if the
    table has one and no option but `lang` chooses a classifier.
text_column : str, optional
    The column of texts, by name or by number from 1. By default it is found by its name or content.
title_column : str, optional
    A column of titles, each of which is read before its text.
label_column : str, optional
    The column of labels or stars. By default it is found by its name or content.
label_map : mapping, optional
    What the labels mean, such as {"0": "negative", "1": "positive", "2": "neutral"}.
encoding : str, optional
    The file's encoding, such as "windows-1254". By default it is detected.
sheet : str, optional
    The sheet of a workbook to read.
workers : int, optional
    How many threads to use for a large table. By default there is one for each core, up to 4.
scheduler : str, or a Dask cluster or client, optional
    A cluster to classify on, in place of threads. A cluster or client of your own is left open.
delimiter : str, optional
    The separator of a CSV output: ",", ";", "|" or "tab".
raw_cells : bool
    Put no apostrophe before CSV cells that a spreadsheet would take for formulas.
seed : int
    Seeds all random choices.
"""


def described(function: _Function) -> _Function:
    """Replace `{shared}` in a docstring by the descriptions of the parameters that several functions have."""
    own, shared = inspect.cleandoc(function.__doc__ or ""), ""
    for entry, name in re.findall(r"((\w+) : .*\n(?: .*\n)+)", _SHARED_PARAMETERS):
        if name in inspect.signature(function).parameters and f"\n{name} : " not in own:
            shared += entry
    function.__doc__ = own.replace("{shared}\n", shared)
    return function


def gather(kind: type[_Options], arguments: Mapping[str, Any]) -> _Options:
    """Make a dataclass of options from the arguments that have its fields' names."""
    return kind(**{field.name: arguments[field.name] for field in fields(kind) if field.name in arguments})  # type: ignore[arg-type]


@described
def classify(
    texts: Iterable[object] | PathLike,
    lang: str | None = None,
    *,
    model: "ModelLike | None" = None,
    lexicon: LexiconLike | None = None,
    lexicon_scale: ScoreRange | None = None,
    add_words: LexiconLike | None = None,
    rules: Literal["all", "none"] = "all",
    language_file: PathLike | None = None,
    binary: bool = False,
    explain: bool = False,
    detail: bool = False,
    text_column: str | None = None,
    title_column: str | None = None,
    encoding: str | None = None,
    sheet: str | None = None,
    workers: int | None = None,
) -> list[Verdict]:
    """Label each text positive, negative or neutral, and score it from -1 to 1.

    Parameters
    ----------
    texts : list of str, column, data frame or pathlib.Path
        The texts, or a table that has them. A plain string is refused, as it could be a text or a file's name.
    explain : bool
        Fill each verdict's `evidence` with the words that counted.
    {shared}

    Returns
    -------
    list of Verdict
        One for each text, in order. `classify_frame` and `classify_files` give tables instead.
    """
    arguments = locals()
    choice = gather(Choice, arguments)
    classifier = choice.load()
    if (is_path(texts) and not isinstance(texts, str)) or len(getattr(texts, "columns", ())) > 1:
        reading = choice.reading(gather(ReadOptions, arguments), classifier)
        texts = read_corpus(texts, reading, labels="ignore").texts
    strings = as_texts(cast(Iterable[object], texts))
    choice.check_texts(strings, classifier)
    return list(Judging(classifier, binary, explain, workers, detail=detail).judge(strings))


@described
def classify_files(
    paths: PathLike | Iterable[PathLike],
    output: PathLike,
    lang: str | None = None,
    *,
    model: "ModelLike | None" = None,
    lexicon: LexiconLike | None = None,
    lexicon_scale: ScoreRange | None = None,
    add_words: LexiconLike | None = None,
    rules: Literal["all", "none"] = "all",
    language_file: PathLike | None = None,
    binary: bool = False,
    explain: bool = False,
    detail: bool = False,
    text_column: str | None = None,
    title_column: str | None = None,
    encoding: str | None = None,
    sheet: str | None = None,
    delimiter: str | None = None,
    raw_cells: bool = False,
    workers: int | None = None,
    scheduler: object = None,
) -> list[Path]:
    """Classify files of any size, and write every row with its `prediction` and `score`.

    Parameters
    ----------
    paths : path or list of path
        Files, folders or patterns such as "exports/*.csv".
    output : path
        A .csv, .tsv, .xlsx, .jsonl or .parquet file for all the rows, or a folder for an output for each input.
    explain : bool
        Add an `explanation` of the words that counted.
    delimiter : {",", ";", "|", "tab"}, optional
        The separator of CSV output. By default it is the input's.
    raw_cells : bool
        Put no apostrophe before text that a spreadsheet would take for a formula.
    {shared}

    Returns
    -------
    list of Path
        The files that were written.
    """
    arguments = locals()
    choice = gather(Choice, arguments)
    judging = Judging(choice.load(), binary, explain, workers, scheduler, detail)
    collection = read_collection(paths, choice.reading(gather(ReadOptions, arguments), judging.classifier))
    return write_files(judging, collection, os.fspath(output), delimiter, raw_cells, choice.files)


@described
def classify_frame(
    frame: _Frame,
    text_column: Hashable = None,
    lang: str | None = None,
    *,
    title_column: Hashable = None,
    model: "ModelLike | None" = None,
    lexicon: LexiconLike | None = None,
    lexicon_scale: ScoreRange | None = None,
    add_words: LexiconLike | None = None,
    rules: Literal["all", "none"] = "all",
    language_file: PathLike | None = None,
    binary: bool = False,
    explain: bool = False,
    detail: bool = False,
    workers: int | None = None,
    scheduler: object = None,
) -> _Frame:
    """Classify the rows of a data frame.

    Parameters
    ----------
    frame : pandas.DataFrame or polars.DataFrame
        The rows, which are left unchanged.
    text_column : hashable, optional
        The name of the column of texts. By default it is found as in a file, and so is a column of titles.
    explain : bool
        Add an `explanation` of the words that counted.
    {shared}

    Returns
    -------
    pandas.DataFrame or polars.DataFrame
        A copy with `prediction` and `score`, which are missing for an empty text.
    """
    choice = gather(Choice, locals())
    texts, classifier = frame_texts(frame, text_column, title_column), choice.load()
    choice.check_texts(texts, classifier)
    verdicts = Judging(classifier, binary, explain, workers, scheduler, detail).judge(texts)
    return cast(_Frame, with_verdicts(frame, verdicts, explain))


@described
def evaluate(
    data: Data,
    labels: Iterable[object] | None = None,
    *,
    lang: str | None = None,
    model: "ModelLike | None" = None,
    lexicon: LexiconLike | None = None,
    lexicon_scale: ScoreRange | None = None,
    add_words: LexiconLike | None = None,
    rules: Literal["all", "none"] = "all",
    language_file: PathLike | None = None,
    prediction_column: str | None = None,
    folds: int | None = None,
    against: "ModelLike | None" = None,
    binary: bool = False,
    scale: Literal["polarity", "stars"] = "polarity",
    encoder: "EncoderLike" = None,
    text_column: str | None = None,
    title_column: str | None = None,
    label_column: str | None = None,
    label_map: Mapping[str, str] | None = None,
    encoding: str | None = None,
    sheet: str | None = None,
    workers: int | None = None,
    seed: int = 0,
    **training: Any,
) -> "Study":
    """Measure a classifier's accuracy on labelled texts.

    Parameters
    ----------
    {shared}
    labels : list or column, optional
        Each text's class or stars, where `data` is a list of texts or a frame without them.
    prediction_column : str, optional
        Evaluate this column of the table instead of a classifier.
    folds : int, optional
        Cross-validate, in so many folds, the model that `SupervisedClassifier` would learn from the data.
    against : str, path, Model or fitted estimator, optional
        Test the difference from this model, or from "rules". With `prediction_column` it is a second column, and with
        `folds` it may be another `classifier` to train, such as "nb".
    scale : {"polarity", "stars"}
        With "stars" the classes are the ratings from 1 to 5.
    encoder : bool, str or encoder, optional
        With `folds`, use a multilingual sentence encoder too: True for the default, or a model's name.
    **training
        With `folds`, the parameters of `SupervisedClassifier` that say how to train, such as `classifier="svm"`.

    Returns
    -------
    Study
        Its attributes, such as `accuracy`, `balanced_accuracy`, `macro_f1` and `confusion`, are the keys of
        `xlsenti evaluate --json`, which `as_dict()` gives.
    """
    arguments = dict(locals())
    from xlsenti.evaluation.study import Protocol, run_study
    from xlsenti.learning.supervised import Training

    if labels is not None:
        if is_path(data):
            raise InputError("a file holds its own labels; leave out `labels=`, and name them with `label_column=`")
        data, arguments["label_column"] = dict(named_cells(data), label=listed(labels, "labels")), "label"
    protocol = gather(Protocol, arguments | {"training": Training(**training)})
    return run_study(data, gather(Choice, arguments), gather(ReadOptions, arguments), protocol)
