"""The commands as functions. Each takes its command's options as keywords, and imports only what it needs."""

import inspect
import os
import re
import sys
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from contextlib import nullcontext
from dataclasses import fields
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, TypeVar, cast

from xlsenti.analysis.dates import DateOrder, Period
from xlsenti.analysis.rows import Settings, open_rows
from xlsenti.corpus import Data, PathLike, ReadOptions, atomic_output, is_path, read_corpus
from xlsenti.corpus.collection import read_collection
from xlsenti.corpus.reading import named_cells
from xlsenti.errors import InputError
from xlsenti.lexicon import ScoreRange
from xlsenti.rules.classifier import LexiconLike
from xlsenti.running.choice import Choice, ModelLike
from xlsenti.running.outputs import frame_texts, with_verdicts, write_files, write_verdicts
from xlsenti.running.workers import Judging
from xlsenti.text.language import language_code
from xlsenti.translation.corpus import in_language
from xlsenti.values import listed
from xlsenti.verdicts import Verdict

if TYPE_CHECKING:
    import pyarrow as pa

    from xlsenti.evaluation.study import Study
    from xlsenti.graph.sheet_labelling import Propagated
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
    table has one and no `model` is given.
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


def _described(function: _Function) -> _Function:
    """Replace `{shared}` in a docstring by the descriptions of the parameters that several functions have."""
    own, shared = inspect.cleandoc(function.__doc__ or ""), ""
    for entry, name in re.findall(r"((\w+) : .*\n(?: .*\n)+)", _SHARED_PARAMETERS):
        if name in inspect.signature(function).parameters and f"\n{name} : " not in own:
            shared += entry
    function.__doc__ = own.replace("{shared}\n", shared)
    return function


def _gather(kind: type[_Options], arguments: Mapping[str, Any]) -> _Options:
    """Make a dataclass of options from the arguments that have its fields' names."""
    return kind(**{field.name: arguments[field.name] for field in fields(kind) if field.name in arguments})  # type: ignore[arg-type]


def _settings(arguments: Mapping[str, Any]) -> Settings:
    """Gather the options of an analysis, of which `by` and `labels` may be one value or a list."""
    return _gather(Settings, {**arguments, **{name: _as_list(arguments.get(name)) for name in ("by", "labels")}})


def _as_list(value: Any) -> list[Any]:
    """Take an option that may be None, one value or a list."""
    return [] if value is None else list(value) if isinstance(value, list | tuple) else [value]


def _as_frame(table: "pa.Table", data: Data) -> Any:
    """Convert a result to the library that the input came from, or else to pandas if that is installed."""
    library = type(data).__module__.partition(".")[0]
    if library == "polars":
        return sys.modules[library].from_arrow(table)
    return table if library == "pyarrow" or find_spec("pandas") is None else table.to_pandas()


@_described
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
    choice = _gather(Choice, arguments)
    classifier = choice.load()
    if (is_path(texts) and not isinstance(texts, str)) or len(getattr(texts, "columns", ())) > 1:
        reading = choice.reading(_gather(ReadOptions, arguments), classifier)
        texts = read_corpus(texts, reading, labels="ignore").texts
    return list(Judging(classifier, binary, explain, workers, detail=detail).judge(cast(Iterable[object], texts)))


@_described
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
    choice = _gather(Choice, arguments)
    judging = Judging(choice.load(), binary, explain, workers, scheduler, detail)
    collection = read_collection(paths, choice.reading(_gather(ReadOptions, arguments), judging.classifier))
    return write_files(judging, collection, os.fspath(output), delimiter, raw_cells, choice.files)


@_described
def classify_frame(
    frame: _Frame,
    text_column: Hashable,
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
    text_column : hashable
        The name of the column of texts.
    explain : bool
        Add an `explanation` of the words that counted.
    {shared}

    Returns
    -------
    pandas.DataFrame or polars.DataFrame
        A copy with `prediction` and `score`, which are missing for an empty text.
    """
    choice = _gather(Choice, locals())
    texts = frame_texts(frame, text_column, title_column)
    verdicts = Judging(choice.load(), binary, explain, workers, scheduler, detail).judge(texts)
    return cast(_Frame, with_verdicts(frame, verdicts, explain))


@_described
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
    protocol = _gather(Protocol, arguments | {"training": Training(**training)})
    return run_study(data, _gather(Choice, arguments), _gather(ReadOptions, arguments), protocol)


@_described
def summarize(
    data: Data,
    output: PathLike | None = None,
    *,
    by: str | Sequence[str] = (),
    period: Period | None = None,
    date_column: str | None = None,
    date_order: DateOrder | None = None,
    labels: Data | None = None,
    lang: str | None = None,
    model: "ModelLike | None" = None,
    lexicon: LexiconLike | None = None,
    lexicon_scale: ScoreRange | None = None,
    add_words: LexiconLike | None = None,
    rules: Literal["all", "none"] = "all",
    language_file: PathLike | None = None,
    binary: bool = False,
    prediction_column: str | None = None,
    reclassify: bool = False,
    text_column: str | None = None,
    title_column: str | None = None,
    label_column: str | None = None,
    label_map: Mapping[str, str] | None = None,
    encoding: str | None = None,
    sheet: str | None = None,
    delimiter: str | None = None,
    raw_cells: bool = False,
    workers: int | None = None,
) -> Any:
    """Give each class's share with a 95% interval, by any columns and by period.

    Parameters
    ----------
    {shared}
    output : path, optional
        Also write the table to this .csv, .tsv, .jsonl, .parquet or .xlsx file. A workbook gets a chart.

    Returns
    -------
    data frame
        A row for each group: the `by` columns, `rows`, then `negative`, `negative_low`, `negative_high` and so on,
        and `no_text`, the rows that are in no share. The frame is of the same library as `data`, or else of pandas;
        where pandas is not installed it is a pyarrow.Table.
    """
    arguments = dict(locals())
    from xlsenti.analysis.summary import summarize_rows

    with open_rows(data, _gather(Choice, arguments), _gather(ReadOptions, arguments), _settings(arguments)) as rows:
        summary = summarize_rows(rows)
    if output is not None:
        summary.write(output, rows, delimiter, raw_cells)
    return _as_frame(summary.table(), data)


@_described
def topics(
    data: Data,
    output: PathLike | None = None,
    *,
    categories: Data | None = None,
    lang: str | None = None,
    model: "ModelLike | None" = None,
    lexicon: LexiconLike | None = None,
    lexicon_scale: ScoreRange | None = None,
    add_words: LexiconLike | None = None,
    rules: Literal["all", "none"] = "all",
    language_file: PathLike | None = None,
    binary: bool = False,
    prediction_column: str | None = None,
    reclassify: bool = False,
    text_column: str | None = None,
    title_column: str | None = None,
    encoding: str | None = None,
    sheet: str | None = None,
    delimiter: str | None = None,
    raw_cells: bool = False,
    workers: int | None = None,
) -> Any:
    """Find what people complain about and praise.

    Parameters
    ----------
    {shared}
    output : path, optional
        Also write the table to this .csv, .tsv, .jsonl, .parquet or .xlsx file.

    Returns
    -------
    data frame
        A row for each mention: `row` (from 1), `topic`, `category`, `polarity`, `score`, `start` and `end` (the topic's
        place in the text), `quote`, and the input's other columns. The frame is of the same library as `data`, or else
        of pandas; where pandas is not installed it is a pyarrow.Table.
    """
    arguments = dict(locals())
    from xlsenti.analysis.topics import find_topics

    with open_rows(data, _gather(Choice, arguments), _gather(ReadOptions, arguments), _settings(arguments)) as rows:
        found, _ = find_topics(rows)
        if output is not None:
            found.write(output, rows, delimiter, raw_cells)
        return _as_frame(found.table(rows), data)


@_described
def report(
    data: Data,
    output: PathLike | None = None,
    *,
    by: str | Sequence[str] = (),
    period: Period | None = None,
    date_column: str | None = None,
    date_order: DateOrder | None = None,
    labels: Data | None = None,
    report_lang: str = "en",
    topics: int = 20,
    kind: Literal["corpus", "lexicon"] | None = None,
    no_labels: bool = False,
    categories: Data | None = None,
    lang: str | None = None,
    model: "ModelLike | None" = None,
    lexicon: LexiconLike | None = None,
    lexicon_scale: ScoreRange | None = None,
    add_words: LexiconLike | None = None,
    rules: Literal["all", "none"] = "all",
    language_file: PathLike | None = None,
    binary: bool = False,
    prediction_column: str | None = None,
    reclassify: bool = False,
    text_column: str | None = None,
    title_column: str | None = None,
    label_column: str | None = None,
    label_map: Mapping[str, str] | None = None,
    encoding: str | None = None,
    sheet: str | None = None,
    workers: int | None = None,
    seed: int = 0,
) -> str:
    """Make one self-contained page about a corpus, with its shares, trend, topics and requests, or about a lexicon.

    Parameters
    ----------
    {shared}
    output : path, optional
        The .html file to write.
    report_lang : {"en", "tr"}
        The language of the page.
    topics : int
        How many topics each list shows.
    kind : {"corpus", "lexicon"}, optional
        What a file is, where its columns mislead. A `Lexicon` may be given as `data` too.
    no_labels : bool
        Pass over the table's own labels or stars, with which the predictions are otherwise compared.

    Returns
    -------
    str
        The page's HTML.
    """
    arguments = dict(locals())
    from xlsenti.evaluation.report.page import PageOptions, make_report

    choice, reading = _gather(Choice, arguments), _gather(ReadOptions, arguments)
    return make_report(data, output, choice, reading, _settings(arguments), _gather(PageOptions, arguments))


@_described
def sample(
    data: Data,
    output: PathLike | None = None,
    *,
    n: int = 200,
    exclude: Data | Sequence[Data] | None = None,
    engine: Literal["openai"] | None = None,
    engine_model: str | None = None,
    engine_url: str | None = None,
    engine_timeout: float | None = None,
    engine_patience: float | None = None,
    engine_workers: int | None = None,
    engine_rate: float | None = None,
    max_chars: int | None = None,
    cache: bool = True,
    dry_run: bool = False,
    lang: str | None = None,
    model: "ModelLike | None" = None,
    lexicon: LexiconLike | None = None,
    lexicon_scale: ScoreRange | None = None,
    add_words: LexiconLike | None = None,
    rules: Literal["all", "none"] = "all",
    language_file: PathLike | None = None,
    text_column: str | None = None,
    title_column: str | None = None,
    encoding: str | None = None,
    sheet: str | None = None,
    delimiter: str | None = None,
    raw_cells: bool = False,
    seed: int = 0,
) -> Any:
    """Draw the rows most worth labelling, as a random sample with known chances, for `propagate` and `summarize`.

    Parameters
    ----------
    {shared}
    output : path, optional
        Also write the sheet to this .xlsx, .csv, .tsv, .jsonl or .parquet file. One that has labels is not replaced.
    n : int
        How many rows to draw. Each has a different text.
    exclude : path, data frame or list of them, optional
        Earlier sheets, whose texts are left out.
    engine : {"openai"}, optional
        Send the drawn texts to a chat model, which labels them. Any key is read from OPENAI_API_KEY.
    engine_model : str, optional
        The name of the chat model.
    engine_url : str, optional
        The base address of a server with OpenAI's chat completions API, in place of OpenAI's own.
    engine_timeout : float, optional
        The seconds to wait for one reply, which are 120.
    engine_patience : float, optional
        Stop when nothing has worked for so many seconds, which are 120.
    engine_workers : int, optional
        The number of requests at once, which is 2.
    engine_rate : float, optional
        The most requests a second.
    max_chars : int, optional
        The most characters of text to send. Rows beyond that are left without a label.
    cache : bool
        Read and write the cache of the model's labels.
    dry_run : bool
        Send and write nothing, and return an `xlsenti.translation.Estimate` of what would be sent.

    Returns
    -------
    data frame
        The drawn rows in random order: `row` (from 1), `text`, `label` (missing unless a model gave one), `chance`,
        and with an engine `labeller`, the model's name. The frame is of the same library as `data`, or else of pandas;
        where pandas is not installed it is a pyarrow.Table.
    """
    arguments = dict(locals(), exclude=_as_list(exclude))
    from xlsenti.analysis.sampling import Sampling, make_sheet
    from xlsenti.learning.chat_labelling import ChatLabeller

    chat = {name: value for name, value in arguments.items() if name.startswith("engine_")}
    labeller = ChatLabeller.chosen(engine, chat | {"max_chars": max_chars, "cache": cache})
    choice, reading = _gather(Choice, arguments), _gather(ReadOptions, arguments)
    made = make_sheet(data, output, choice, reading, _gather(Sampling, arguments), labeller)
    return made if dry_run else _as_frame(made, data)


@_described
def propagate(
    data: Data,
    output: PathLike | None = None,
    *,
    labels: Data | Sequence[Data] | None = None,
    source: PathLike | Sequence[PathLike] | None = None,
    source_lang: str | None = None,
    save_model: PathLike | None = None,
    scale: Literal["polarity", "stars"] = "polarity",
    binary: bool = False,
    lang: str | None = None,
    lexicon: LexiconLike | None = None,
    lexicon_scale: ScoreRange | None = None,
    add_words: LexiconLike | None = None,
    language_file: PathLike | None = None,
    encoder: "EncoderLike" = None,
    text_column: str | None = None,
    title_column: str | None = None,
    label_column: str | None = None,
    label_map: Mapping[str, str] | None = None,
    encoding: str | None = None,
    sheet: str | None = None,
    delimiter: str | None = None,
    raw_cells: bool = False,
    seed: int = 0,
    **settings: Any,
) -> "Propagated":
    """Label every row from a few labels, in sheets or in the table itself, or from another domain's.

    Parameters
    ----------
    {shared}
    output : path, optional
        Also write every row, with its `prediction` and `score`, to this .csv, .tsv, .jsonl, .parquet or .xlsx file.
    labels : path, data frame or list of them, optional
        Filled sheets from `sample`, or any tables of texts and labels. Every given label is kept.
    source : path or list of path, optional
        Labelled files of other domains.
    source_lang : str, optional
        Their language, if it is not `lang`. They are then translated offline, word by word.
    save_model : path, optional
        Also write the model to this file.
    scale : {"polarity", "stars"}
        With "stars" the classes are the ratings from 1 to 5.
    lang : str, optional
        The texts' language, by code or English name. By default it is the lexicon's, or else Turkish.
    encoder : bool, str or encoder, optional
        Use a multilingual sentence encoder too: True for the default, or a model's name.
    **settings
        The parameters of `GraphClassifier` that choose a method, such as `method="rank"` or `priors=`.

    Returns
    -------
    Propagated
        It has `verdicts`, one for each row; `model`, for `classify`; and `gain`, with the `accuracy` and `macro_f1` on
        the sheets' labels `before` and `after` learning, by cross-validation. `gain` is None with under five of them.
    """
    arguments, sheets, sources = dict(locals()), _as_list(labels), _as_list(source)
    from xlsenti import models
    from xlsenti.graph import methods
    from xlsenti.graph.sheet_labelling import Propagated, SheetLabelling, open_partly_labelled
    from xlsenti.learning.inputs import initial_rules, read_source, translated

    if output and save_model and os.path.realpath(output) == os.path.realpath(save_model):
        raise InputError("give `save_model=` a file of its own")
    rules = initial_rules(
        lang, lexicon, add_words, Path(language_file) if language_file else None, lexicon_scale=lexicon_scale
    )
    given, codes = (
        _gather(ReadOptions, arguments),
        (language_code(source_lang or rules.language.code), rules.language.code),
    )
    others = translated(read_source(sources, given, scale, *codes, None if source_lang else "source_lang"), *codes)
    reading = in_language(given, rules.language.code, assumed=lang is None)
    inputs = [path for path in (data, *sheets, *sources, lexicon, add_words, language_file) if is_path(path)]
    with (
        atomic_output(save_model, inputs) if save_model else nullcontext() as model_file,
        open_partly_labelled(data, reading, sheets, scale, needs_labels=not sources) as target,
    ):
        labelling = SheetLabelling(
            rules, target, others, methods.Settings(binary=binary, seed=seed, **settings), encoder
        )
        result = Propagated(labelling.verdicts(), labelling.model(), labelling.gain())
        if model_file:
            models.save_model(result.model, model_file)
        if output is not None:
            batches = target.batches(result.verdicts)
            write_verdicts(
                batches, target.corpus.table, output, delimiter=delimiter, raw_cells=raw_cells, inputs=inputs
            )
    return result
