"""Measure propagation and the domain measures. docs/accuracy.md gives the results.

Run from the checkout: python -m benchmarks.graph PART... [--data DIR], where DIR holds corpora/.
"""

import itertools
import logging
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from typing import Any

import click
import numpy as np
from numpy.typing import NDArray
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.metrics import accuracy_score, f1_score, recall_score
from sklearn.svm import LinearSVC

from benchmarks.data import AMAZON, data_option
from benchmarks.learning import shuffled
from benchmarks.speed.peers import label_spreading, poisson_learning
from xlsenti.corpus import Documents, ReadOptions, read_corpus
from xlsenti.graph.domains import Divergences, compare_domains
from xlsenti.graph.labelling import Labelling
from xlsenti.graph.methods import Settings
from xlsenti.graph.similarity import HYBRID, represent
from xlsenti.learning.inputs import translated
from xlsenti.models import POLAR, star_label
from xlsenti.models.classes import classes_of
from xlsenti.numeric.arrays import Rows
from xlsenti.numeric.neighbours import label_difference
from xlsenti.rules.classifier import Rules, load_rules

OTHER_AMAZON = ("en_music", "en_toys", "en_health")
GRAPH_METHODS = ("lp", "lp-gamma", "lp-alpha-beta", "rank")
PEERS = {"LabelSpreading": label_spreading, "Poisson": poisson_learning}

Labels = NDArray[np.str_]
Draw = Callable[["Domain", Rows], Rows]
"""Picks the rows to label from a domain's rows in a random order."""
Measure = Callable[[Labels, Labels], float]


@dataclass(frozen=True)
class Domain:
    lang: str
    examples: Documents

    @property
    def rules(self) -> Rules:
        return load_rules(self.lang)

    @property
    def texts(self) -> list[str]:
        return self.examples.texts

    @property
    def truth(self) -> Labels:
        return np.array(self.examples.labels)

    def take(self, rows: Sequence[int] | Rows) -> "Domain":
        return Domain(self.lang, self.examples.take(rows))

    def with_labels(self, rows: Sequence[int] | Rows) -> Documents:
        kept = set(rows)
        return replace(
            self.examples, labels=[label if row in kept else None for row, label in enumerate(self.examples.labels)]
        )

    def predict(
        self, method: str, rows: Sequence[int] | Rows = (), source: Documents | None = None, **given: Any
    ) -> Labels:
        """Every row's class, from the labels of `rows` and `source`."""
        binary = "neutral" not in self.truth
        if method == "classify":
            verdicts = self.rules.judge(self.texts, binary=binary)
        elif method in PEERS:
            return np.asarray(PEERS[method](self.texts, [label or "" for label in self.with_labels(rows).labels]))
        else:
            settings = Settings(method, binary, **given)  # type: ignore[arg-type]
            verdicts = Labelling(self.rules, self.with_labels(rows), source, settings).verdicts()
        return np.array([verdict.prediction for verdict in verdicts])


def balanced_accuracy(truth: Labels, predicted: Labels) -> float:
    return float(recall_score(truth, predicted, labels=np.unique(truth), average="macro"))


def mean_f(truth: Labels, predicted: Labels) -> float:
    return float(accuracy_score(truth, predicted) + f1_score(truth, predicted, average="macro")) / 2


def positive_share(truth: Labels, predicted: Labels) -> float:
    return float(np.mean(predicted == "positive"))


def at_random(count: int) -> Draw:
    return lambda domain, order: order[:count]


def of_each_class(count: int) -> Draw:
    return lambda domain, order: np.append(*(order[domain.truth[order] == c][:count] for c in ("negative", "positive")))


def corrections_to(label: str) -> Draw:
    return lambda domain, order: order[((domain.truth == label) & (domain.predict("classify") != label))[order]][:20]


class Benchmark:
    """Each public method is a part."""

    def __init__(self, data: Path, seeds: range, methods: tuple[str, ...]) -> None:
        self._data, self._seeds, self._methods = data, seeds, methods

    def few(self) -> None:
        """100 and 300 labels in each Amazon domain."""
        for count, names in itertools.product((100, 300), (AMAZON, OTHER_AMAZON)):
            self._compare(f"{count} labels, {' '.join(names)}", list(map(self._load, names)), at_random(count))

    def methods(self) -> None:
        """The thesis's four methods and the peers."""
        methods = (*GRAPH_METHODS, *PEERS)
        self._compare("100 labels, four domains", list(map(self._load, AMAZON)), at_random(100), methods=methods)

    def stars(self) -> None:
        domains = [self._load(name, "stars") for name in AMAZON]
        self._compare("four ratings, 300 labels, mean F", domains, at_random(300), mean_f, ("lp-gamma", "auto"))

    def turkish(self) -> None:
        for name in ("tr_movies", "tr_products"):
            self._compare(f"16 labels, {name}", [self._load(name)], at_random(16))
        for name, count in itertools.product(("tr_stars", "tr_tweets"), (30, 300)):
            domain = self._load(name, "three").take(range(3000))
            self._compare(f"three classes, {count} labels, {name}", [domain], at_random(count), balanced_accuracy)

    def skewed(self) -> None:
        """Labels that are not a random sample, by balanced accuracy."""
        stars = self._load("tr_stars")
        sizes = {"positive": 4500, "negative": 500}
        skewed = stars.take(np.sort(np.concatenate([np.flatnonzero(stars.truth == c)[:n] for c, n in sizes.items()])))
        for measure in (balanced_accuracy, positive_share):
            self._compare(f"90% positive, 50 of each, {measure.__name__}", [skewed], of_each_class(50), measure)
        domains = {"90% positive": skewed} | {name: self._load(name) for name in ("tr_products", "en_books")}
        for (name, domain), label in itertools.product(domains.items(), sizes):
            title = f"20 corrections to {label}, {name}"
            self._compare(title, [domain], corrections_to(label), balanced_accuracy, ("classify", "auto"))

    def cross(self) -> None:
        """All of one domain's labels and none of the target's; nothing is drawn."""
        others = [("en_kitchen", "en_music"), ("en_music", "en_toys"), ("en_toys", "en_health"), ("en_dvd", "en_music")]
        groups = {
            "12 Amazon pairs": list(itertools.permutations(AMAZON, 2)),
            "4 other Amazon pairs": others,
            "tr_movies to tr_products": [("tr_movies", "tr_products")],
            "en_kitchen to tr_products": [("en_kitchen", "tr_products")],
            "en_dvd to tr_movies": [("en_dvd", "tr_movies")],
        }
        for title, pairs in groups.items():
            results = {method: [self._transfer(method, *pair) for pair in pairs] for method in self._methods}
            control = [self._transfer("auto", *pair, is_control=True) for pair in pairs]
            _report(title, results | {"auto, shuffled": control})

    def unseen(self) -> None:
        """The saved model on the half of a corpus that propagation did not see, from 100 labels."""
        for name in ("en_books", "en_kitchen", "tr_movies", "tr_products"):
            whole = self._load(name)
            seen, unseen = (whole.take(range(half, len(whole.examples), 2)) for half in (0, 1))
            results = {"classify": [accuracy_score(unseen.truth, unseen.predict("classify"))], "model": []}
            for seed in self._seeds:
                model = Labelling(seen.rules, seen.with_labels(_order(seen, seed)[:100])).model()
                results["model"].append(accuracy_score(unseen.truth, [v.prediction for v in model.judge(unseen.texts)]))
            _report(f"unseen rows, {name}", results)

    def similarity(self) -> None:
        """The thesis's table 4.2: the mean difference in stars among 100 neighbours."""
        order = ("words", "title", "sentences", "features", "last", "strengths", "first")
        domains = [self._load(name, "stars") for name in AMAZON]
        for components in (("features",), *(order[:end] for end in range(1, len(order) + 1))):
            points = (represent(d.rules, d.texts, d.examples.titles, components) for d in domains)
            differences = [label_difference(p, d.truth.astype(float)) for p, d in zip(points, domains, strict=True)]
            click.echo(
                f"{np.mean(differences):.3f}  {','.join(components)}{' (hybrid)' * ({*components} == {*HYBRID})}"
            )

    def domains(self) -> None:
        """Each measure's correlation with a linear SVM's accuracy over the 42 pairs."""
        domains = {name: self._load(name) for name in (*AMAZON, *OTHER_AMAZON)}
        accuracies: dict[tuple[str, str], float] = {}
        for name, source in domains.items():
            terms = TfidfVectorizer(ngram_range=(1, 2), min_df=5, binary=True)
            svm = LinearSVC(random_state=0).fit(terms.fit_transform(source.texts), source.truth)
            accuracies |= {(name, to): svm.score(terms.transform(d.texts), d.truth) for to, d in domains.items()}
        measured: dict[tuple[str, str], Divergences] = {}
        for name, target in domains.items():
            result = compare_domains(target.texts, {n: d.texts for n, d in domains.items() if n != name}, "en")
            measured |= {(source.name, name): source.similarity for source in result.sources}
            similar = " ".join(source.name for source in result.sources if source.is_similar)
            figures = f"type/token {result.target.type_token_ratio:.4f}, rare {result.target.rare_words:.1%}"
            click.echo(f"{name:<16}{figures}, {'complex' if result.target.is_complex else 'simple'}; like {similar}")
        for measure in Divergences._fields:
            values = [getattr(pair, measure) * (1 if measure == "cosine" else -1) for pair in measured.values()]
            click.echo(f"{measure:<18}r = {np.corrcoef(values, [accuracies[pair] for pair in measured])[0, 1]:.2f}")

    def approximate(self) -> None:
        """LPγ from 100 labels, with exact and with approximate neighbours."""
        amazon = Domain("en", sum((self._load(name).examples for name in AMAZON), Documents([])))
        for title, domain in {"tr_movies": self._load("tr_movies"), "four Amazon domains in one": amazon}.items():
            searches = ("exact", "approximate")
            _report(title, {s: self._draws(domain, "lp-gamma", at_random(100), search=s) for s in searches})

    def _load(self, name: str, scale: str = "two") -> Domain:
        return load(self._data, name, scale)

    def _transfer(self, method: str, source: str, target: str, is_control: bool = False) -> float:
        offered, wanted = self._load(source), self._load(target)
        examples = translated(offered.examples, offered.lang, wanted.lang)
        given = shuffled(examples) if is_control else examples
        return float(accuracy_score(wanted.truth, wanted.predict(method, source=given)))

    def _draws(
        self, domain: Domain, method: str, draw: Draw, measure: Measure = accuracy_score, **given: Any
    ) -> list[float]:
        """Scored on the rows that were not labelled."""
        drawn = (draw(domain, _order(domain, seed)) for seed in self._seeds)
        return [
            measure(np.delete(domain.truth, rows), np.delete(domain.predict(method, rows, **given), rows))
            for rows in drawn
        ]

    def _compare(
        self,
        title: str,
        domains: list[Domain],
        draw: Draw,
        measure: Measure = accuracy_score,
        methods: Sequence[str] = (),
    ) -> None:
        chosen = [m for m in methods or self._methods if m in self._methods or m not in ("lp-gamma", "auto")]
        _report(title, {m: [x for domain in domains for x in self._draws(domain, m, draw, measure)] for m in chosen})


@cache
def load(data: Path, name: str, scale: str = "two") -> Domain:
    """With `two` classes, the neutral rows are left out."""
    lang = name[:2]
    rows = read_corpus(data / "corpora" / f"{name}.csv", ReadOptions(language=lang))
    labels = list(map(star_label, rows.ratings or ())) if scale == "stars" else rows.labels
    return Domain(
        lang,
        (examples := replace(rows, labels=labels)).take(
            examples.rows_of(POLAR if scale == "two" else classes_of(labels))
        ),
    )


def _order(domain: Domain, seed: int) -> Rows:
    return np.random.default_rng(seed).permutation(len(domain.examples))


def _report(title: str, results: dict[str, list[float]]) -> None:
    click.echo(f"{title:<60}" + "  ".join(f"{name} {100 * np.mean(values):.1f}" for name, values in results.items()))


@click.command(help=__doc__)
@click.argument("parts", nargs=-1, required=True, type=click.Choice([n for n in vars(Benchmark) if n[0] != "_"]))
@data_option
@click.option("--draws", default=5, help="How many times the labelled rows are drawn.")
@click.option("--seed", default=0, help="The first draw's seed.")
@click.option("--method", "methods", multiple=True, default=("classify", "lp-gamma", "auto"), help="What to compare.")
def main(parts: tuple[str, ...], data: Path, draws: int, seed: int, methods: tuple[str, ...]) -> None:
    logging.getLogger("xlsenti").setLevel(logging.ERROR)
    benchmark = Benchmark(data, range(seed, seed + draws), methods)
    for part in parts:
        getattr(benchmark, part)()


if __name__ == "__main__":
    main()
