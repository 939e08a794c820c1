"""Accuracy in languages other than Turkish and English, as shipped and from dictionaries alone.

Run from the checkout: python -m benchmarks.languages accuracy, with XLSENTI_DATA set.
"""

import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from statistics import fmean
from unittest import mock

import click
import numpy as np
from sklearn.metrics import balanced_accuracy_score

from benchmarks.data import DEVELOPMENT, HALVES, HELD_OUT, data_option
from lexicons import other_languages
from lexicons.open_dictionaries import unpack
from lexicons.other_languages import LISTS, Builder, inflections, standalone_language
from xlsenti import Lexicon, read_corpus
from xlsenti.corpus import Documents
from xlsenti.learning.adaptation import adapt
from xlsenti.rules.classifier import Rules, load_rules
from xlsenti.verdicts import NEGATIVE, POSITIVE, Classifier

CORPORA = {
    **dict.fromkeys(("ace", "id", "jv"), "NusaX reviews"),
    **dict.fromkeys(("am", "ha", "sw"), "AfriSenti tweets"),
    **dict.fromkeys(("ar", "es"), "UMSAB tweets"),
    **dict.fromkeys(("de", "ru", "th", "zh"), "M-ABSA sentences"),
    "uz": "app reviews",
}
WEIGHTS = {
    "MIN_CONFIDENCE": (0.1, 0.25, 0.5),
    "UNDER_A_LIST": (0, 0.25, 0.5, 1),
    "WITHOUT_A_LIST": (1, 1.5, 2),
    "QUESTION_SCORE": (0, -0.15),
    "MOST_BUILT": (1000, 4000, 100_000),
    "OF_A_RELATIVE": (0, 0.5, 1),
    "MOST_BORROWED": (3000, 100_000),
}

main = click.Group(help=__doc__)


def polar_rows(data: Path, code: str, rows: slice) -> Documents:
    corpus = read_corpus(
        data / (f"corpora/parallel_{code}.csv" if code in ("de", "en", "tr") else f"languages/{code}.csv"), lang=code
    )
    corpus = corpus.take(range(len(corpus))[rows])
    return corpus.take(corpus.rows_of((NEGATIVE, POSITIVE)))


def score(classifier: Classifier, corpus: Documents) -> float:
    predictions = classifier.judge(corpus.texts, binary=True).predictions
    return float(balanced_accuracy_score(np.array(corpus.labels) == POSITIVE, predictions == POSITIVE))


def built_rules(builder: Builder, code: str) -> Rules:
    """The classifier that the builder's tables would give."""
    own = builder.own(code)
    lexicon, settings = builder.layered(own)
    language = standalone_language(code, settings | {"inflections": inflections(own, lexicon), "listed_forms": False})
    return Rules(Lexicon(lexicon.entries, language))


@contextmanager
def open_files(data: Path) -> Iterator[dict[str, list[Path]]]:
    with tempfile.TemporaryDirectory() as folder:
        yield unpack(data / "open", Path(folder))


@main.command()
@data_option
@click.option("--rows", type=click.Choice(list(HALVES)), default="odd", help="The method was tuned on the even rows.")
def accuracy(data: Path, rows: str) -> None:
    """Balanced accuracy on the positive and negative rows. `adapt` learns from those rows' texts, without labels."""
    click.echo("code  shipped: classify, adapt  from dictionaries alone: classify, adapt")
    figures = {}
    with open_files(data) as files:
        for code in sorted(CORPORA):
            corpus = polar_rows(data, code, HALVES[rows])
            routes = load_rules(code), built_rules(Builder(files, without_lists=[code]), code)
            figures[code] = [
                score(one, corpus) for rules in routes for one in (rules, adapt(corpus.texts, rules).model)
            ]
            click.echo(f"{code:<6}" + "".join(f"{figure:>12.1%}" for figure in figures[code]))
    listed = [row for code, row in figures.items() if (LISTS / code).is_dir()]
    means = [*map(fmean, zip(*listed, strict=True))][:2] + [*map(fmean, zip(*figures.values(), strict=True))][2:]
    click.echo("mean  " + "".join(f"{mean:>12.1%}" for mean in means) + "  (shipped: of the languages with lists)")


@main.command()
@data_option
def save(data: Path) -> None:
    """Write the shipped classifiers' accuracy on the odd rows to lexicons/accuracy.tsv, for `xlsenti languages`."""
    lines = [
        f"{code}\t{score(load_rules(code), polar_rows(data, code, HELD_OUT)):.3f}\t{corpus}\n"
        for code, corpus in sorted((CORPORA | dict.fromkeys(("en", "tr"), CORPORA["de"])).items())
    ]
    (LISTS / "accuracy.tsv").write_text("".join(lines), encoding="utf-8")


@main.command()
@data_option
def weights(data: Path) -> None:
    """Each weight of the build at several values: mean balanced accuracy of `classify` on the even rows."""
    corpora = {code: polar_rows(data, code, DEVELOPMENT) for code in sorted(CORPORA)}
    with open_files(data) as files:
        for name, values in WEIGHTS.items():
            for value in values:
                with mock.patch.object(other_languages, name, value):
                    scores = [
                        score(built_rules(Builder(files, [] if name == "UNDER_A_LIST" else [code]), code), corpus)
                        for code, corpus in corpora.items()
                    ]
                click.echo(f"{name} = {value}: {fmean(scores):.2%}")


if __name__ == "__main__":
    main()
