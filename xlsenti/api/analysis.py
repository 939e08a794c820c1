"""The commands that summarize a corpus or label a sample of it, as functions."""

import os
import sys
from collections.abc import Mapping, Sequence
from contextlib import nullcontext
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal

from xlsenti.analysis.dates import DateOrder, Period
from xlsenti.analysis.rows import Settings, open_rows
from xlsenti.api import described, gather
from xlsenti.corpus import Data, PathLike, ReadOptions, is_path
from xlsenti.corpus.vocabulary import LABEL_WORDS, fold
from xlsenti.errors import InputError
from xlsenti.lexicon import ScoreRange
from xlsenti.rules.classifier import LexiconLike
from xlsenti.running.choice import Choice, ModelLike
from xlsenti.running.outputs import write_verdicts
from xlsenti.text.language import language_code
from xlsenti.translation.corpus import in_language

if TYPE_CHECKING:
    import pyarrow as pa

    from xlsenti.graph.sheet_labelling import Propagated
    from xlsenti.neural import EncoderLike


def _settings(arguments: Mapping[str, Any]) -> Settings:
    """Gather the options of an analysis, of which `by` and `labels` may be one value or a list."""
    lists = {"by": _as_list(arguments.get("by")), "labels": _sheets(arguments.get("labels"))}
    return gather(Settings, {**arguments, **lists})


def _sheets(labels: Any) -> list[Any]:
    """List the tables given as `labels`, and refuse bare labels."""
    for sheet in (sheets := _as_list(labels)):
        is_label = isinstance(sheet, str) and fold(sheet) in LABEL_WORDS and not os.path.exists(sheet)
        if is_label or not (is_path(sheet) or isinstance(sheet, Mapping) or hasattr(sheet, "columns")):
            raise InputError('`labels=` takes tables of texts and labels, such as {"text": texts, "label": labels}')
    return sheets


def _as_list(value: Any) -> list[Any]:
    """Take an option that may be None, one value or a list."""
    return [] if value is None else list(value) if isinstance(value, list | tuple) else [value]


def _as_frame(table: "pa.Table", data: Data) -> Any:
    """Convert a result to the library that the input came from, or else to pandas if that is installed."""
    library = type(data).__module__.partition(".")[0]
    if library == "polars":
        return sys.modules[library].from_arrow(table)
    return table if library == "pyarrow" or find_spec("pandas") is None else table.to_pandas()


@described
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

    with open_rows(data, gather(Choice, arguments), gather(ReadOptions, arguments), _settings(arguments)) as rows:
        summary = summarize_rows(rows)
    if output is not None:
        summary.write(output, rows, delimiter, raw_cells)
    return _as_frame(summary.table(), data)


@described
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

    with open_rows(data, gather(Choice, arguments), gather(ReadOptions, arguments), _settings(arguments)) as rows:
        found, _ = find_topics(rows)
        if output is not None:
            found.write(output, rows, delimiter, raw_cells)
        return _as_frame(found.table(rows), data)


@described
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

    choice, reading = gather(Choice, arguments), gather(ReadOptions, arguments)
    return make_report(data, output, choice, reading, _settings(arguments), gather(PageOptions, arguments))


@described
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
    choice, reading = gather(Choice, arguments), gather(ReadOptions, arguments)
    made = make_sheet(data, output, choice, reading, gather(Sampling, arguments), labeller)
    return made if dry_run else _as_frame(made, data)


@described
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
    arguments, sheets, sources = dict(locals()), _sheets(labels), _as_list(source)
    from xlsenti import models
    from xlsenti.graph import methods
    from xlsenti.graph.sheet_labelling import Propagated, SheetLabelling, open_partly_labelled
    from xlsenti.learning.inputs import initial_rules, read_source, translated
    from xlsenti.models.storage import model_draft

    if output and save_model and os.path.realpath(output) == os.path.realpath(save_model):
        raise InputError("give `save_model=` a file of its own")
    rules = initial_rules(
        lang, lexicon, add_words, Path(language_file) if language_file else None, lexicon_scale=lexicon_scale
    )
    given, codes = (
        gather(ReadOptions, arguments),
        (language_code(source_lang or rules.language.code), rules.language.code),
    )
    others = translated(read_source(sources, given, scale, *codes, None if source_lang else "source_lang"), *codes)
    reading = in_language(given, rules.language.code, assumed=rules.language.is_assumed(lang))
    inputs = [path for path in (data, *sheets, *sources, lexicon, add_words, language_file) if is_path(path)]
    with (
        model_draft(save_model, inputs) if save_model else nullcontext() as model_file,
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
