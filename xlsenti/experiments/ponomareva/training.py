"""The thesis's supervised classifiers (sections 3.2, 3.4 and 5.1)."""

import warnings
from collections.abc import Callable, Sequence
from itertools import permutations
from statistics import fmean
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array
from sklearn.exceptions import ConvergenceWarning
from sklearn.multiclass import OneVsOneClassifier
from sklearn.preprocessing import normalize
from sklearn.svm import LinearSVC

from xlsenti.experiments.ponomareva.draws import Draw, Scores
from xlsenti.experiments.reviews import Reviews
from xlsenti.learning.baselines import Baseline
from xlsenti.learning.supervised import Training
from xlsenti.text import get_language
from xlsenti.text.features import NEGATED, FeatureSettings, Form, NgramReader, word_lists

Classes: TypeAlias = NDArray[np.intp]
Classifier: TypeAlias = Callable[[csr_array, Classes, csr_array], Classes]
"""From the training rows and their classes to the classes of other rows."""

_FEWEST_USES = 5
SVM = (
    "The SVM is linear, with C = 1 and rows of length 1, on the presence of stems and pairs that are used five times, "
    "with negation tags and without stop words or punctuation."
)


def svm(known: csr_array, classes: Classes, unseen: csr_array) -> Classes:
    """LIBSVM's problem: the hinge loss, and a vote of one machine for each pair of classes.

    The thesis gives neither C nor the scaling. Rows of length 1 give its Table 3.4 and its curves for selection.
    """
    machines = OneVsOneClassifier(LinearSVC(loss="hinge", random_state=0))
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", ConvergenceWarning)
        return np.asarray(machines.fit(normalize(known), classes).predict(normalize(unseen)))


def voted_perceptron(known: csr_array, classes: Classes, unseen: csr_array) -> Classes:
    """Freund and Schapire's, for two classes, with Weka's defaults: one pass in a random order, and a bias.

    Each perceptron of the pass has a vote for each row that it got right.
    """
    weights, bias = np.zeros(known.shape[1]), 0
    margins, votes = np.zeros(unseen.shape[0]), np.zeros(unseen.shape[0])
    by_feature = unseen.T.tocsr()
    for row in np.random.default_rng(0).permutation(len(classes)):
        part = slice(*known.indptr[row : row + 2])
        columns, values, sign = known.indices[part], known.data[part], 2 * classes[row] - 1
        if (weights[columns] @ values + bias > 0) == (sign > 0):
            votes += np.where(margins > 0, 1, -1)
        else:
            weights[columns] += sign * values
            bias += sign
            margins += sign * (values @ by_feature[columns] + 1)
    return (votes > 0).astype(np.intp)


class Terms:
    """The words and pairs in the bodies of some corpora, which are read once for all the classifiers."""

    def __init__(self, *corpora: Reviews, form: Form = "stem", pairs: bool = True) -> None:
        english = get_language("en")
        texts = list(dict.fromkeys(body for reviews in corpora for body in reviews.bodies))
        ngrams = NgramReader(english, FeatureSettings(form, pairs, True, *word_lists(english))).read(texts)
        is_word = np.array([word.removeprefix(NEGATED)[:1].isalnum() for word in ngrams.words])
        counts = ngrams.counts()
        self._counts = counts[:, np.append(is_word, is_word[ngrams.pairs].all(axis=1)) & _is_common(counts)]
        self._rows = {text: row for row, text in enumerate(texts)}

    def predict(self, draw: Draw, classifier: Classifier = svm, **changes: Any) -> Classes:
        """The hidden rows' classes. `changes` are to the weighting and selection, which see only the labelled rows."""
        training, labelled = Training("svm", **changes), list(draw.labelled)
        counts = self._counts[[self._rows[body] for body in draw.reviews.bodies]]
        # A feature must be common in the whole corpus, or across domains in the source.
        counts = counts[:, _is_common(counts[labelled] if draw.across_domains else counts)]
        present, targets = (counts > 0).astype(float), np.eye(len(draw.classes))[draw.truth[labelled]]
        scales = Baseline(training).scales(present[labelled].T @ targets, targets.sum(axis=0))
        values = counts if "frequency" in training.weighting or "tf" in training.weighting else present
        values = csr_array(values * scales)[:, np.flatnonzero(scales)]
        if not values.shape[1]:
            return np.full(len(draw.unlabelled), targets.sum(axis=0).argmax())
        return classifier(values[labelled], draw.truth[labelled], values[draw.unlabelled])

    def trial(self, draw: Draw, classifier: Classifier = svm, **changes: Any) -> Scores:
        return draw.scores(self.predict(draw, classifier, **changes))

    def cross_validate(self, reviews: Reviews, seed: int, classifier: Classifier = svm) -> Scores:
        """The mean over five folds."""
        found = [self.trial(fold, classifier) for fold in Draw.folds(reviews, seed)]
        return Scores(*map(fmean, zip(*found, strict=True)))


def transfers(
    terms: Terms, domains: Sequence[Reviews], classifier: Classifier = svm
) -> dict[tuple[Reviews, Reviews], float]:
    """The accuracy from each source to each other domain, on the rows that the source does not have."""
    accuracies = {}
    for source, target in permutations(domains, 2):
        draw = Draw(source + target.without(source), range(len(source)), across_domains=True)
        accuracies[source, target] = terms.trial(draw, classifier).accuracy
    return accuracies


def _is_common(counts: csr_array) -> NDArray[np.bool_]:
    return np.asarray(counts.sum(axis=0) >= _FEWEST_USES)
