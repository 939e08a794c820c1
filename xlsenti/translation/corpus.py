"""Translating a corpus: every row and column is kept, and the translation is added."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

from xlsenti.corpus import Cell, ReadOptions, Table, added_columns, open_corpus, write_table
from xlsenti.corpus.source import PathLike
from xlsenti.translation import Estimate, IncompleteError, Outcome
from xlsenti.translation.translator import Translator


@dataclass(frozen=True)
class _Rows:
    """A whole corpus. It is read once, as the file may change during a night's run.

    `texts` has each row's body and then its title, if there is a column of titles: `width` texts for a row.
    """

    table: Table
    width: int
    cells: list[list[Cell]]
    numbers: list[int]
    texts: list[str]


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
    """Write the corpus with `translation` and `title_translation` columns, and give the number of rows.

    `back` translates those again, into `back_translation` and `title_back_translation`. If rows remain it raises an
    `IncompleteError`, having written nothing, or with `partial` empty cells for those rows.
    """
    rows = _read(path, options, translator.source)
    names = ["translation", "back_translation"] if back else ["translation"]
    prefixes = ["", "title_"] if rows.width == 2 else [""]
    added = [prefix + name for name in names for prefix in prefixes]
    header = [*rows.table.header, *added_columns(rows.table.header, *added)]
    # The output is opened first, so that a bad name costs no quota.
    with write_table(output, header, like=rows.table, delimiter=delimiter, raw_cells=raw_cells, inputs=inputs) as out:
        legs = [_whole_rows(translator.attempt(rows.texts), rows.width)]
        if back and (partial or not legs[0].remaining):
            legs.append(_whole_rows(_way_back(legs[0], back), rows.width))
        if legs[-1].remaining and not partial:
            raise _incomplete(legs[-1], rows)  # inside the block, so that the output is discarded
        columns = [leg.translations[start :: rows.width] for leg in legs for start in range(rows.width)]
        out.write([*cells, *made] for cells, *made in zip(rows.cells, *columns, strict=True))
    if legs[-1].remaining:
        raise _incomplete(legs[-1], rows)
    return len(rows.cells)


def estimate_corpus(
    path: PathLike, translator: Translator, *, back: Translator | None = None, options: ReadOptions | None = None
) -> Estimate:
    """What `translate_corpus` would send. A text that is not translated yet is taken to be as long on the way back."""
    texts = _read(path, options, translator.source).texts
    estimate = translator.estimate(texts)
    if back:
        known = translator.known(texts)
        estimate += back.estimate(known.get(text, text) for text in texts)
    return estimate


def _read(path: PathLike, options: ReadOptions | None, language: str) -> _Rows:
    with open_corpus(path, options or ReadOptions(language=language)) as corpus:
        columns = [column for column in (corpus.text_column, corpus.title_column) if column is not None]
        rows = _Rows(corpus.table, len(columns), [], [], [])
        for batch in corpus.table.batches():
            rows.cells.extend(batch.rows)
            rows.numbers.extend(batch.numbers)
            rows.texts.extend(text for row in zip(*map(batch.texts, columns), strict=True) for text in row)
    return rows


def _way_back(there: Outcome, back: Translator) -> Outcome:
    """A text that has no translation has none on the way back either, rather than an empty one."""
    outcome = back.attempt(there.translations)
    pairs = zip(there.translations, outcome.translations, strict=True)
    made = [None if first is None else second for first, second in pairs]
    return Outcome(made, there.problem or outcome.problem, there.failed or outcome.failed)


def _whole_rows(outcome: Outcome, width: int) -> Outcome:
    """A row that lacks its title or its body has neither, so that half a row never passes for a whole one."""
    if not outcome.remaining:
        return outcome
    made = outcome.translations
    rows = (made[start : start + width] for start in range(0, len(made), width))
    return replace(outcome, translations=[None if None in row else text for row in rows for text in row])


def _incomplete(outcome: Outcome, rows: _Rows) -> IncompleteError:
    bodies = replace(outcome, translations=outcome.translations[:: rows.width])
    first = rows.numbers[bodies.translations.index(None)]
    return IncompleteError(f"{rows.table.path}, first at row {first}: {bodies.shortfall('rows')}", bodies)
