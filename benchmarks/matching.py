"""How words are matched in languages without a morphology: the lists alone, the tuned numbers, and speed.

Run from the checkout: python -m benchmarks.matching lists, with XLSENTI_DATA set.
"""

import random
import time
from pathlib import Path
from statistics import fmean

import click

from benchmarks.data import DEVELOPMENT, HALVES, WHOLE, data_option
from benchmarks.languages import CORPORA, built_rules, open_files, polar_rows, score
from lexicons.other_languages import LISTS, Builder
from xlsenti import Lexicon
from xlsenti.rules.classifier import Rules, load_rules
from xlsenti.text import Language
from xlsenti.text.grammar import whole_settings

SETTINGS = {
    "stem_before_new_ending": (0, 3, 5),
    "stem_before_new_vowel": (0, 5),
    "stem_before_cut": (0, 6),
    "stem_after_new_prefix": (0, 4, 6),
    "sure_stem": (0, 5, 8),
}
GUESS_FACTORS = (0.25, 0.75, 1.0)
UNSPACED = ("th", "zh")

main = click.Group(help=__doc__)


@main.command()
@data_option
def lists(data: Path) -> None:
    """Balanced accuracy of each list alone, on the positive and negative rows. Errors were read on the even rows."""
    click.echo("code" + "".join(f"{half:>8}" for half in HALVES))
    for code in sorted(code for code in CORPORA if (LISTS / code).is_dir()):
        rules = load_rules(code, LISTS / code / "opinions.tsv")
        click.echo(
            f"{code:<4}" + "".join(f"{score(rules, polar_rows(data, code, rows)):>8.1%}" for rows in HALVES.values())
        )


@main.command()
@data_option
def settings(data: Path) -> None:
    """Each default at other values: mean balanced accuracy on the even rows, with lexicons from dictionaries alone."""
    corpora = {code: polar_rows(data, code, DEVELOPMENT) for code in sorted(CORPORA) if code not in UNSPACED}
    with open_files(data) as files:
        lexicons = {code: built_rules(Builder(files, without_lists=[code]), code).lexicon for code in corpora}

    def report(name: str, changes: dict[str, int], guess: float | None = None) -> None:
        scores = []
        for code, lexicon in lexicons.items():
            own = whole_settings(lexicon.language.grammar)
            own.update(changes)
            own["rules"]["guess"] |= {} if guess is None else {"positive": guess, "negative": guess}
            scores.append(score(Rules(Lexicon(lexicon.entries, Language(code, own))), corpora[code]))
        click.echo(f"{name}: {fmean(scores):.2%}")

    report("defaults", {})
    report("no guesses", dict.fromkeys(SETTINGS.keys() - {"sure_stem"}, 0))
    for key, values in SETTINGS.items():
        for value in values:
            report(f"{key} = {value}", {key: value})
    for factor in GUESS_FACTORS:
        report(f"guess = {factor}", {}, factor)


@main.command()
@data_option
@click.option("--rows", default=200_000, show_default=True)
@click.argument("codes", nargs=-1, required=True)
def speed(data: Path, rows: int, codes: tuple[str, ...]) -> None:
    """CPU-seconds to load a language and to classify rows that each join the start and end of two random texts."""
    for code in codes:
        texts, chance = polar_rows(data, code, WHOLE).texts, random.Random(0)
        pieces = [list(text) if code in UNSPACED else [f"{word} " for word in text.split()] for text in texts]
        pairs = (chance.sample(pieces, 2) for _ in range(rows))
        mixed = ["".join(one[: chance.randint(0, len(one))] + two[chance.randint(0, len(two)) :]) for one, two in pairs]
        start = time.process_time()
        rules = load_rules(code)
        loaded = time.process_time()
        rules.judge(mixed)
        click.echo(f"{code}: {loaded - start:.2f} to load, {time.process_time() - loaded:.2f} to classify")


if __name__ == "__main__":
    main()
