"""Translate a corpus file, keeping every row and column, and find the translated column when it is read again."""

import logging
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from xlsenti.corpus import Batch, Cell, Corpus, PathLike, ReadOptions, Table, added_columns, open_corpus, write_table
from xlsenti.errors import InputError
from xlsenti.text.detection import likeness, other_language
from xlsenti.text.language import language_code
from xlsenti.translation.cache import Estimate
from xlsenti.translation.translator import IncompleteError, Outcome, Translator

log = logging.getLogger(__name__)

SAY_WHICH = "say which it is with `lang=`"
_LOOKS_LIKE = "the text looks like '{}', not '{}'; {}"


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
    """Write a corpus with added `translation` and `title_translation` columns, and return the number of rows.

    If any row has no translation, this raises `IncompleteError`.

    Parameters
    ----------
    path, output : path
        The corpus, and the file to write. An `output` of None is standard output.
    translator : Translator
        What translates the texts.
    back : Translator, optional
        Translates the results again, into `back_translation` and `title_back_translation`.
    options : ReadOptions, optional
        The corpus's columns and encoding.
    partial : bool
        Write the output before raising `IncompleteError`, with empty cells for the rows that remain.
    delimiter : str, optional
        The output's field separator, in place of the input's.
    raw_cells : bool
        Do not escape cells that a spreadsheet would take for formulas.
    inputs : iterable of paths
        Further files that the output must not replace.
    """
    rows = _read(path, options, translator)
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
            # Inside the block, so that the output is discarded.
            raise _incomplete(legs[-1], rows, " `partial=` writes the rows that are done.")
        columns = [leg.translations[start :: rows.width] for leg in legs for start in range(rows.width)]
        out.write([*cells, *made] for cells, *made in zip(rows.cells, *columns, strict=True))
    if legs[-1].remaining:
        raise _incomplete(legs[-1], rows)
    return len(rows.cells)


def estimate_corpus(
    path: PathLike, translator: Translator, *, back: Translator | None = None, options: ReadOptions | None = None
) -> Estimate:
    """Count what `translate_corpus` would send with the same parameters. An uncached text counts twice with `back`."""
    return estimate_texts(_read(path, options, translator).texts, translator, back)


def estimate_texts(texts: Sequence[str], translator: Translator, back: Translator | None) -> Estimate:
    """Count what translating texts would send. On the way `back`, an uncached text stands for its translation."""
    known = translator.known(texts) if back else {}
    return translator.estimate(texts) + (back.estimate(map(known.get, texts, texts)) if back else Estimate())


def _read(path: PathLike, options: ReadOptions | None, translator: Translator) -> _Rows:
    source, target = language_code(translator.source), language_code(translator.target)
    with open_corpus(path, in_language(options or ReadOptions(), source, target=target)) as corpus:
        columns = [column for column in (corpus.text_column, corpus.title_column) if column is not None]
        rows = _Rows(corpus.table, len(columns), [], [], [])
        for batch in corpus.table.batches():
            rows.cells.extend(batch.rows)
            rows.numbers.extend(batch.numbers)
            texts = (corpus.repaired(batch, column).to_pylist() for column in columns)
            rows.texts.extend(text for row in zip(*texts, strict=True) for text in row)
    return rows


def _way_back(there: Outcome, back: Translator) -> Outcome:
    """Translate the translations back. A text that has none gets None, rather than an empty string."""
    outcome = back.attempt(there.translations)
    pairs = zip(there.translations, outcome.translations, strict=True)
    made = [None if first is None else second for first, second in pairs]
    return Outcome(made, there.problem or outcome.problem, there.failed or outcome.failed)


def _whole_rows(outcome: Outcome, width: int) -> Outcome:
    """Drop both translations of a row that lacks either, so that half a row never passes for a whole one."""
    if not outcome.remaining:
        return outcome
    made = outcome.translations
    rows = (made[start : start + width] for start in range(0, len(made), width))
    return replace(outcome, translations=[None if None in row else text for row in rows for text in row])


def _incomplete(outcome: Outcome, rows: _Rows, advice: str = "") -> IncompleteError:
    bodies = replace(outcome, translations=outcome.translations[:: rows.width])
    first = rows.numbers[bodies.translations.index(None)]
    return IncompleteError(f"{rows.table.path}, first at row {first}: {bodies.shortfall('rows')}{advice}", bodies)


def check_language(texts: Sequence[str], assumed: str, remedy: str = SAY_WHICH, *, refuse: bool = False) -> None:
    """Warn of texts that are plainly in another language than the `assumed` one, or `refuse` them."""
    if other := other_language(texts, assumed):
        if refuse:
            raise InputError(_LOOKS_LIKE.format(other, assumed, remedy))
        log.warning(_LOOKS_LIKE.format(other, assumed, remedy))


def in_language(
    options: ReadOptions, code: str, *, assumed: bool = False, remedy: str = SAY_WHICH, target: str | None = None
) -> ReadOptions:
    """Make `options` read the column that is in the language `code`, which may be the corpus's translation.

    Text that is plainly in another language is refused if `code` is only `assumed`, and the message then gives
    the `remedy`. So is text that is already in the `target` language of a translation.
    """

    def revise(corpus: Corpus, sample: Batch) -> Corpus:
        table = corpus.table
        translation = table.find("translation")
        if options.text_column is None and translation not in (None, corpus.text_column):
            original, translated = (likeness(sample.texts(c), code) for c in (corpus.text_column, translation))
            if translated > original:
                log.info("%s: reading the column 'translation', which is the one in '%s'", table.path, code)
                corpus = replace(corpus, text_column=translation, title_column=table.find("title_translation"))
        other = other_language(corpus.texts(sample), code) if assumed or target else None
        if other and (assumed or other == target):
            advice = remedy if assumed else "swap `source=` and `target=`"
            raise InputError(_LOOKS_LIKE.format(other, code, advice), table.path)
        return corpus

    return replace(options, language=code, revise=revise)
