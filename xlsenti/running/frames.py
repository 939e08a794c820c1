"""Classify the rows of a pandas or polars data frame."""

import sys
from collections.abc import Hashable
from contextlib import closing
from pathlib import Path
from typing import Any, Literal, TypeVar

from xlsenti.corpus.records import titled
from xlsenti.errors import InputError
from xlsenti.lexicon import ScoreRange
from xlsenti.rules.classifier import LexiconLike
from xlsenti.running.choice import Choice, ModelLike
from xlsenti.running.files import Judging, explanation, verdict_columns
from xlsenti.verdicts import as_texts

Frame = TypeVar("Frame")


def classify_frame(
    frame: Frame,
    text_column: Hashable,
    lang: str | None = None,
    *,
    title_column: Hashable = None,
    model: "ModelLike | None" = None,
    lexicon: LexiconLike | None = None,
    lexicon_scale: ScoreRange | None = None,
    add_words: LexiconLike | None = None,
    rules: Literal["all", "none"] = "all",
    language_file: str | Path | None = None,
    binary: bool = False,
    explain: bool = False,
    workers: int = 1,
    scheduler: object = None,
) -> Frame:
    """A new frame with `prediction`, `score` and with `explain` an `explanation`, which an empty text lacks.

    The options are those of `classify_files`.
    """
    table: Any = frame
    is_polars = _is_frame_of("polars", table)
    if not is_polars and not _is_frame_of("pandas", table):
        problem = f"expected a DataFrame of pandas or polars, not a {type(frame).__name__}"
        raise InputError(f"{problem}; collect() a lazy frame, and give a single column to xlsenti.classify")
    header = list(table.columns)
    for name in (text_column, title_column) if title_column is not None else (text_column,):
        if not isinstance(name, str | int | tuple) or name not in header:
            raise InputError(f"there is no column {str(name)[:40]!r}; give the name of one of {header[:20]}")
    texts = as_texts(table[text_column])
    if title_column is not None:
        texts = list(map(titled, as_texts(table[title_column]), texts))
    choice = Choice(lang, language_file, lexicon, add_words, rules, model, lexicon_scale)
    cells = _cells(Judging(choice.load(), binary, explain, workers, scheduler), texts)
    added = zip(verdict_columns(map(str, header), explain), cells, (str, float, str), strict=False)
    if is_polars:
        series = sys.modules["polars"].Series
        table = table.with_columns(series(name, column, kind) for name, column, kind in added)
    else:
        series = sys.modules["pandas"].Series
        table = table.assign(**{name: series(column, dtype=kind).array for name, column, kind in added})
    result: Frame = table
    return result


def _is_frame_of(library: str, frame: object) -> bool:
    """Neither library is imported here: whoever has a frame has done that."""
    return isinstance(frame, getattr(sys.modules.get(library), "DataFrame", ()))


def _cells(judging: Judging, texts: list[str]) -> tuple[list[Any], ...]:
    """The predictions, the scores, and the explanations if they are asked for."""
    size = judging.batch_rows
    predictions, scores, explanations = [], [], []
    with closing(judging.run((None, texts[start : start + size]) for start in range(0, len(texts), size))) as judged:
        for _, verdicts in judged:
            predictions += [verdict.prediction for verdict in verdicts]
            scores += [verdict.score for verdict in verdicts]
            if judging.explain:
                explanations += [verdict.prediction and explanation(verdict.evidence) for verdict in verdicts]
    return predictions, scores, explanations
