"""What --encoder gains for each command, and the thesis's methods through a real neural engine.

Run from the checkout: python -m benchmarks.encoder PART, with XLSENTI_DATA set and the neural extra installed.
Figures are balanced accuracies in percent, on the positive and negative rows.
"""

import random
import statistics
import subprocess
import sys
import tempfile
from collections import deque
from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path

import click

from benchmarks.data import (
    AMAZON,
    GERMAN_FILE,
    GERMAN_WIKTIONARY,
    HALVES,
    HISNET,
    LARGE_DICTIONARY,
    TURKISH,
    TURKISH_WIKTIONARY,
    data_option,
    half_of,
)
from benchmarks.learning import accuracy, corpus, polar, samples, show
from xlsenti import Lexicon, build_lexicon, read_lexicon, write_lexicon
from xlsenti.corpus import Documents, write_table
from xlsenti.evaluation.lexicons import agreement, read_gold
from xlsenti.evaluation.scoring import evaluate
from xlsenti.graph.labelling import Labelling
from xlsenti.graph.methods import Settings
from xlsenti.learning.adaptation import adapt
from xlsenti.learning.cotraining import CoTraining
from xlsenti.learning.inputs import initial_rules
from xlsenti.learning.supervised import Training, train
from xlsenti.lexicon.contexts import CONTEXTS
from xlsenti.lexicon.machine import most_useful_first
from xlsenti.lexicon.sentiwordnet import compile_lexicon
from xlsenti.models import Model, load_model
from xlsenti.rules.classifier import load_rules
from xlsenti.text import get_language

T5 = ("--engine", "neural", "--engine-model", "google-t5/t5-small", "--no-check")

CORPORA = (*TURKISH, "en_books", "en_kitchen")
NO_LEXICON = "parallel_de"

main = click.Group(help=__doc__)
rows_option = click.option(
    "--rows", type=click.Choice(list(HALVES)), default="odd", help="Those to score. The defaults were chosen on even."
)
draws_option = click.option("--draws", default=3)


def language(name: str) -> str:
    return name.replace("parallel_", "")[:2]


def compare(name: str, measures: Iterable[Callable[[bool], float]]) -> None:
    """The mean of some measures without the encoder and with it, and the gain."""
    pairs = [(measure(False), measure(True)) for measure in measures]
    without, with_it = map(statistics.fmean, zip(*pairs, strict=True))
    show(name, without, with_it, with_it - without)


def trained(name: str, rows: Documents, encoder: bool) -> Model:
    return train(polar(rows), Training().views(initial_rules(language(name)), encoder)).model


@main.command()
@data_option
def transfer(data: Path) -> None:
    """Train on the four English Amazon domains, and classify other languages."""
    model = trained("en", corpus(data, AMAZON), True)
    show("", "all rows", "odd rows", "confidence")
    for name in (NO_LEXICON, "parallel_tr", *TURKISH):
        abroad, odd = model.in_language(language(name)), polar(corpus(data, name, "odd"))
        confidence = 100 * float(abroad.probabilities(odd.texts).max(axis=1).mean())
        show(name, accuracy(abroad, corpus(data, name)), accuracy(abroad, odd), confidence)


@main.command("train")
@data_option
@rows_option
@draws_option
def training(data: Path, rows: str, draws: int) -> None:
    """From all the rows of the other half, and from 100 of them."""

    def measure(name: str, known: Documents, encoder: bool) -> float:
        return accuracy(trained(name, known, encoder), corpus(data, name, rows))

    for name in (*CORPORA, NO_LEXICON):
        other = corpus(data, name, "odd" if rows == "even" else "even")
        compare(name, [partial(measure, name, other)])
        compare("  100 rows", (partial(measure, name, drawn) for drawn, _ in samples(other, 100, None, draws)))


@main.command("adapt")
@data_option
@rows_option
@draws_option
def adaptation(data: Path, rows: str, draws: int) -> None:
    """Adapt to a whole file and score its rows; or adapt to a small or skewed sample, and score other rows."""

    def measure(name: str, texts: Documents, test: Documents, encoder: bool) -> float:
        return accuracy(adapt(texts.texts, load_rules(language(name)), encoder=encoder).model, test)

    for name in CORPORA:
        compare(name, [partial(measure, name, corpus(data, name), corpus(data, name, rows))])
        for size, share in ((200, None), (1000, 0.9)) if draws else ():
            drawn = samples(corpus(data, name, rows), size, share, draws)
            compare(f"  {size} rows, {share or 'any'} positive", (partial(measure, name, *pair) for pair in drawn))


@main.command("cotrain")
@data_option
@rows_option
def cotraining(data: Path, rows: str) -> None:
    """From English DVD reviews, with the offline engine."""

    def measure(target: Documents, encoder: bool) -> float:
        rounds = CoTraining(load_rules("en"), load_rules("tr"), encoder=encoder).rounds(source, target)
        return accuracy(deque(rounds, maxlen=1)[0].target_model(), target)

    source = corpus(data, "en_dvd", translated=True)
    for name in TURKISH:
        compare(name, [partial(measure, corpus(data, name, rows, translated=True))])


@main.command("propagate")
@data_option
@rows_option
@draws_option
def propagation(data: Path, rows: str, draws: int) -> None:
    """From a few labels in a file, to its other rows."""

    def measure(name: str, count: int, draw: int, encoder: bool) -> float:
        file = polar(corpus(data, name, rows))
        file = Documents.take(file, random.Random(draw).sample(range(len(file.texts)), len(file.texts)))
        examples = Documents(file.texts, file.labels[:count] + [None] * (len(file.texts) - count))
        verdicts = Labelling(initial_rules(language(name)), examples, None, Settings(binary=True), encoder).verdicts()
        return 100 * evaluate(file.labels[count:], verdicts[count:], binary=True).balanced_accuracy

    for name in (*CORPORA, NO_LEXICON):
        for count in (20, 300):
            compare(f"{name}, {count} labels", (partial(measure, name, count, draw) for draw in range(draws)))


@main.command("lexicon")
@data_option
@rows_option
def lexicons(data: Path, rows: str) -> None:
    """Terms, precision and recall on that half of HisNet, and accuracy on the Turkish corpora or on parallel_de."""
    gold = read_gold([data / HISNET], get_language("tr"))
    gold = {term: classes for term, classes in gold.items() if rows in ("all", half_of(term))}
    routes = {"shipped": [], "large": [data / LARGE_DICTIONARY], "Wiktionary": [data / TURKISH_WIKTIONARY]}
    for name, dictionaries in routes.items():
        for encoder in (False, True):
            lexicon = build_lexicon("tr", dictionaries, encoder=encoder)
            found, rules = agreement(lexicon, gold), load_rules(None, lexicon)
            figures = (accuracy(rules, corpus(data, test, rows)) for test in TURKISH)
            title = f"tr, {name}{', encoder' * encoder}"
            show(title, len(lexicon), 100 * found.precision, 100 * found.recall, *figures)
    for encoder in (False, True):
        lexicon = build_lexicon("de", [data / GERMAN_WIKTIONARY], encoder=encoder)
        both = (load_rules(None, lexicon, language_file=file) for file in (None, GERMAN_FILE))
        figures = (accuracy(rules, corpus(data, NO_LEXICON, rows)) for rules in both)
        show(f"de, Wiktionary{', encoder' * encoder}", len(lexicon), *figures)


def run(*arguments: object) -> None:
    subprocess.run([sys.executable, "-m", "xlsenti", *map(str, arguments)], check=True)


@main.command()
@data_option
@click.option("--count", default=1000, help="How many terms, and how many sentences, to translate.")
def engine(data: Path, count: int) -> None:
    """MT, CONTEXT and corpus projection from English to German, by the commands. Judged on parallel_de's odd rows."""
    test, english = corpus(data, "parallel_de", "odd"), compile_lexicon()
    with tempfile.TemporaryDirectory() as folder:
        terms, made, rows, translated = (Path(folder, name) for name in ("en.tsv", "made", "en.csv", "de.csv"))
        write_lexicon(Lexicon(map(english.__getitem__, most_useful_first(english)[:count]), english.language), terms)
        routes = {"DICT": ("--dictionary", data / GERMAN_WIKTIONARY), "MT": T5}
        routes |= {f"MT, {names}": (*T5, "--context", names) for names in (*reversed(CONTEXTS), ",".join(CONTEXTS))}
        show("", "terms", "plain sum", "rules")
        for name, route in routes.items():
            run("lexicon", "translate", terms, "--to", "de", *route, "-o", made.with_suffix(".tsv"))
            lexicon = read_lexicon(made.with_suffix(".tsv"))
            both = (load_rules(None, lexicon, None, rules, GERMAN_FILE) for rules in ("none", "all"))
            show(name[:33], len(lexicon), *(accuracy(rules, test) for rules in both))
        for name, code in (("projected", "en"), ("the corpus's own German", "de")):
            examples = polar(corpus(data, f"parallel_{code}", "even"))
            with write_table(rows, ["text", "label"]) as writer:
                writer.write(list(map(list, zip(examples.texts, examples.labels, strict=True)))[:count])
            if code == "en":
                run("translate", rows, "--from", "en", "--to", "de", *T5, "-o", translated)
            german = translated if code == "en" else rows
            for classifier in ("nb", "svm", "maxent", "auto"):
                run("train", german, "--lang", "de", "--classifier", classifier, "-o", made)
                show(f"{name}, {classifier}", accuracy(load_model(made), test))


if __name__ == "__main__":
    main()
