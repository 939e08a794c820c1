"""Measure the dictionary engine: coverage, Naive Bayes trained on its gloss, and the rules on its gloss.

Run from the checkout: python -m benchmarks.dictionary, with XLSENTI_DATA set. The odd rows are held out.
"""

from collections import Counter
from pathlib import Path

import click
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.metrics import balanced_accuracy_score
from sklearn.naive_bayes import MultinomialNB
from sklearn.pipeline import make_pipeline

from benchmarks.data import HELD_OUT, data_option
from benchmarks.learning import accuracy, corpus, polar
from xlsenti import read_corpus
from xlsenti.corpus import Documents
from xlsenti.rules.classifier import load_rules
from xlsenti.text import Analyser, get_language
from xlsenti.translation.dictionary import shipped_dictionary
from xlsenti.translation.gloss.engine import GlossEngine

OTHER = {"en": "tr", "tr": "en"}


def coverage(texts: list[str], code: str) -> float:
    """The share of tokens with a letter whose spelling or lemma is a headword of its own, or an article."""
    language = get_language(code)
    headwords = {pair.source for pair in shipped_dictionary(language, get_language(OTHER[code])).pairs}
    known = headwords | ({"a", "an", "the"} if code == "en" else set())
    counts = Counter(t for text in texts for t in language.tokens(text) if t[0].isalpha())
    covered = (
        count
        for count, words in zip(counts.values(), Analyser.of(language, headwords).read(list(counts)), strict=True)
        if all(word.spelling in known or word.lemma in known for word in words)
    )
    return sum(covered) / counts.total()


def naive_bayes(code: str, train: Documents, test: Documents) -> float:
    """Balanced accuracy with binary unigrams as written, and a uniform prior."""
    features = CountVectorizer(binary=True, preprocessor=get_language(code).lower)
    model = make_pipeline(features, MultinomialNB(fit_prior=False)).fit(train.texts, train.labels)
    return float(balanced_accuracy_score(test.labels, model.predict(test.texts)))


def glossed(data: Path, code: str, half: str) -> Documents:
    """Half of the parallel corpus, glossed into `code` from the other language."""
    rows = polar(corpus(data, f"parallel_{OTHER[code]}", half))
    return Documents(GlossEngine(OTHER[code], code).translate(rows.texts), rows.labels)


@click.command(help=__doc__)
@data_option
def main(data: Path) -> None:
    for name, code in (("en_kitchen", "en"), ("tr_stars", "tr")):
        bodies = read_corpus(data / "corpora" / f"{name}.csv").bodies[HELD_OUT]
        print(f"coverage of {name}: {coverage(bodies, code):.1%}")
    for code in ("tr", "en"):
        train, test = (polar(corpus(data, f"parallel_{code}", half)) for half in ("even", "odd"))
        real, gloss = (naive_bayes(code, rows, test) for rows in (train, glossed(data, code, "even")))
        print(f"Naive Bayes on {code}: trained on real text {real:.1%}, on the gloss {gloss:.1%}")
        real, gloss = (accuracy(load_rules(code), rows) / 100 for rows in (test, glossed(data, code, "odd")))
        print(f"rules for {code}: on real text {real:.1%}, on the gloss {gloss:.1%}")


if __name__ == "__main__":
    main()
