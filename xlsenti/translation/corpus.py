"""Translating a corpus: every row and column is kept, and the translation is added."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from xlsenti.corpus import Cell, ReadOptions, Table, added_columns, open_corpus, write_table
from xlsenti.corpus.documents import titled
from xlsenti.corpus.source import PathLike
from xlsenti.translation.outcome import Estimate, IncompleteError, Outcome
from xlsenti.translation.translator import Translator

_COLUMNS = ("translation", "back_translation")


@dataclass(frozen=True)
class _Rows:
    """A whole corpus. It is read once, as the file may change during a night's run."""

    table: Table
    cells: list[list[Cell]]
    numbers: list[int]
    parts: list[str]
    """Each row's title and then its body. They are translated apart, so that an engine cannot run them together."""


def translate_corpus(
    path: PathLike,
    output: PathLike | None,
    translator: Translator,
    *,
    back: Translator | None = None,
    options: ReadOptions | None = None,
    partial: bool = False,
    delimiter: str | None = None,
    raw_cells: bool = False,
    inputs: Iterable[PathLike | None] = (),
) -> int:
    """Write the corpus with a `translation` column, and with `back` a `back_translation` too. Give the number of rows.

    If rows remain it raises an `IncompleteError`, having written nothing, or with `partial` empty cells for them.
    """
    rows = _read(path, options or ReadOptions(language=translator.source))
    header = [*rows.table.header, *added_columns(rows.table.header, *_COLUMNS[: 2 if back else 1])]
    # The output is opened first, so that a bad name costs no quota.
    with write_table(
        output, header, like=rows.table, delimiter=delimiter, raw_cells=raw_cells, inputs=inputs
    ) as writer:
        legs = [translator.attempt(rows.parts)]
        if back:
            legs.append(_way_back(legs[0], back, partial))
        columns = [_by_row(leg.translations) for leg in legs]
        outcome = Outcome(columns[-1], legs[0].problem or legs[-1].problem)
        if outcome.remaining and not partial:
            raise _incomplete(outcome, rows)
        writer.write([*cells, *added] for cells, *added in zip(rows.cells, *columns, strict=True))
    if outcome.remaining:
        raise _incomplete(outcome, rows)
    return len(rows.cells)


def estimate_corpus(
    path: PathLike, translator: Translator, *, back: Translator | None = None, options: ReadOptions | None = None
) -> Estimate:
    """What `translate_corpus` would send. A text that is not translated yet is taken to be as long on the way back."""
    parts = _read(path, options or ReadOptions(language=translator.source)).parts
    estimate = translator.estimate(parts)
    if back:
        known = translator.known(parts)
        estimate += back.estimate(known.get(part, part) for part in parts)
    return estimate


def _read(path: PathLike, options: ReadOptions) -> _Rows:
    with open_corpus(path, options) as corpus:
        rows = _Rows(corpus.table, [], [], [])
        for batch in corpus.table.batches():
            bodies = batch.texts(corpus.text_column)
            titles = [""] * len(bodies) if corpus.title_column is None else batch.texts(corpus.title_column)
            rows.cells.extend(batch.rows)
            rows.numbers.extend(batch.numbers)
            rows.parts.extend(part for pair in zip(titles, bodies, strict=True) for part in pair)
    return rows


def _way_back(there: Outcome, back: Translator, partial: bool) -> Outcome:
    if there.remaining and not partial:
        return there
    outcome = back.attempt(there.translations)
    pairs = zip(there.translations, outcome.translations, strict=True)
    return Outcome([None if first is None else second for first, second in pairs], outcome.problem)


def _by_row(parts: Sequence[str | None]) -> list[str | None]:
    pairs = zip(parts[::2], parts[1::2], strict=True)
    return [None if title is None or body is None else titled(title, body) for title, body in pairs]


def _incomplete(outcome: Outcome, rows: _Rows) -> IncompleteError:
    first = rows.numbers[outcome.translations.index(None)]
    return IncompleteError(f"{rows.table.path}, first at row {first}: {outcome.shortfall('rows')}", outcome)
