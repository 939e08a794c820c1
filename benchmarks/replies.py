"""How many true translations pass the check of replies, and how many damaged ones fail it.

The thresholds were chosen on the even rows. Run `python -m benchmarks.replies`, with XLSENTI_DATA set.
"""

import csv
import os
from collections.abc import Iterator
from pathlib import Path
from statistics import mean, median

import click

from xlsenti.text import get_language
from xlsenti.translation.checks import ReplyCheck

Pairs = list[tuple[str, str]]


def texts(name: str) -> list[str]:
    with Path(os.environ["XLSENTI_DATA"], f"{name}.csv").open(encoding="utf-8", newline="") as file:
        return [row["text"].strip() for row in csv.DictReader(file)]


def parallel_sets() -> Iterator[tuple[str, str, Pairs]]:
    """Each direction between English and another language, with its pairs. The files' rows line up."""
    files = {code: ("corpora/parallel_en", f"corpora/parallel_{code}") for code in ("tr", "de")}
    files |= {code: ("languages/en_nusax", f"languages/{code}") for code in ("id", "jv", "ace")}
    for code, names in files.items():
        english, other = map(texts, names)
        yield "en", code, list(zip(english, other, strict=True))
        yield code, "en", list(zip(other, english, strict=True))


def damaged(pairs: Pairs, target: str) -> dict[str, Pairs]:
    """The pairs with each kind of damage."""
    sentences = get_language(target).sentences
    whole = [pair for pair in pairs if pair[0].endswith(".") and len(sentences(pair[1])) == 1]
    return {
        "8 characters": [(text, reply[:8]) for text, reply in pairs if len(text) > 60],
        "loop": [(text, reply + f" {reply.split()[-1]}" * 60) for text, reply in pairs],
        "one sentence of two": [(f"{a[0]} {b[0]}", a[1]) for a, b in zip(whole[::2], whole[1::2], strict=False)],
        "refusal": [(text, "I am sorry, I cannot help with that.") for text, _ in pairs],
    }


def letters(text: str) -> int:
    return sum(map(str.isalnum, text))


@click.command()
@click.option("--rows", type=click.Choice(["odd", "even", "all"]), default="odd")
@click.option("--show", is_flag=True, help="Print the true translations that fail.")
def main(rows: str, show: bool) -> None:
    for source, target, every in parallel_sets():
        pairs = {"odd": every[1::2], "even": every[::2], "all": every}[rows]
        replies = dict(pairs)
        faults = ReplyCheck(source, target)(replies)
        ratio = median(letters(reply) / max(letters(text), 1) for text, reply in pairs)
        check = ReplyCheck(source, target)
        caught = (
            f"{kind} {mean(bool(check.fault(*pair)) for pair in bad):.1%}"
            for kind, bad in damaged(pairs[:2000], target).items()
        )
        passed = f"{1 - len(faults) / len(replies):.2%} of {len(replies):,} pass"
        click.echo(f"{source}-{target}: length {ratio:.2f}; {passed}; caught: {', '.join(caught)}")
        for text in faults if show else ():
            click.echo(f"    {faults[text].partition('(')[0]}{text!r} {replies[text]!r}")
    # These are translations of the same corpus, but their rows do not line up with it.
    english = mean(map(letters, texts("corpora/parallel_en")))
    for code in ("ru", "zh", "th"):
        click.echo(f"{code}: mean length {mean(map(letters, texts(f'languages/{code}'))) / english:.2f}")


if __name__ == "__main__":
    main()
