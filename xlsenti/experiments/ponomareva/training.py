"""The thesis's supervised baseline (sections 3.2 and 3.5)."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import permutations
from typing import Any

from xlsenti.classifiers.learning.training import Training
from xlsenti.experiments.learners import Learner
from xlsenti.experiments.ponomareva.graphs import Draw
from xlsenti.experiments.reviews import Reviews
from xlsenti.numeric.metrics import Floats

_SVM = Training(
    "svm",
    form="stem",
    stop_words=True,
    negation=True,
    replace_numbers=True,
    min_count=1,
    cost=1,
    balanced=False,
    calibrated=False,
)
_FEWEST_USES = 5
SVM = (
    "The SVM is linear with C = 1, on the presence of stems and pairs of stems that five rows have, without stop words "
    "and with negation tags."
)
BY_CLASSES = {"two classes": "accuracy", "four classes": "mean F"}


def svm(*corpora: Reviews, **changes: Any) -> Learner:
    return Learner(replace(_SVM, **changes), *corpora, fewest=_FEWEST_USES)


def tasks(reviews: Reviews) -> dict[str, Reviews]:
    """By polarity, and by stars where there are any."""
    return {"two classes": reviews} | ({"four classes": reviews.by_stars()} if reviews.is_rated else {})


def transfers(domains: Sequence[Reviews]) -> dict[tuple[Reviews, Reviews], float]:
    """The SVM's accuracy from each source to each other domain, on the rows that the source does not have."""
    learner = svm(*domains, min_count=_FEWEST_USES)
    models = {source: learner.fit(source) for source in domains}
    return {(s, t): learner.test(models[s], t.without(s)).accuracy for s, t in permutations(domains, 2)}


def initial_labels(learner: Learner, draw: Draw) -> Floats:
    """For LPαβ: each row's class probabilities by the SVM of the labelled rows."""
    return learner.fit(draw.reviews.take(draw.labelled)).probabilities(learner.texts(draw.reviews))
