"""Training many models on parts of the same texts, which are read only once."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Any, cast

from xlsenti.corpus import Documents
from xlsenti.evaluation.folds import Folds
from xlsenti.evaluation.scoring import Evaluation, evaluate
from xlsenti.experiments.reviews import Reviews
from xlsenti.learning.supervised import Training, train
from xlsenti.models import POLAR, Block, Model, View, read_features
from xlsenti.rules.classifier import load_rules
from xlsenti.verdicts import Classifier, Verdict

DEFAULT = Training()


class _Remembered:
    """A view that has read all the texts that it will be asked for. A row's features depend on no label."""

    def __init__(self, view: View, rows: dict[str, int], block: Block) -> None:
        self._view, self._rows, self._block = view, rows, block

    def read(self, texts: list[str]) -> Block:
        return self._block.take([self._rows[text] for text in texts])

    def __getattr__(self, name: str) -> Any:
        return getattr(self._view, name)


class Learner:
    """Trains and tests on rows of some corpora in one language. Features in fewer than `fewest` of all are dropped.

    The theses' classifiers read the bodies of reviews, and the default reads their titles too, as `train` does.
    """

    def __init__(self, training: Training, *corpora: Reviews, fewest: int = 1) -> None:
        self._training, self._titled = training, training.classifier == "auto"
        texts = list(dict.fromkeys(text for reviews in corpora for text in self.texts(reviews)))
        design = read_features(training.views(load_rules(corpora[0].language)), texts, fewest)
        rows = {text: row for row, text in enumerate(texts)}
        pairs = zip(design.views, design.blocks, strict=True)
        self._views = [cast(View, _Remembered(view, rows, block)) for view, block in pairs]

    def texts(self, reviews: Reviews) -> list[str]:
        return reviews.texts if self._titled else reviews.bodies

    def features(self, reviews: Reviews) -> int:
        """How many a model of these rows has."""
        return len(read_features(self._views, self.texts(reviews), self._training.min_count).frequencies)

    def fit(self, reviews: Reviews, expansion: Reviews | None = None, **changes: Any) -> Model:
        """`changes` are to settings that leave the reading as it is, such as the classifier or the selection."""
        added = self._examples(expansion) if expansion else None
        return train(self._examples(reviews), self._views, replace(self._training, **changes), added).model

    def test(self, model: Model, reviews: Reviews) -> Evaluation:
        return judged(model, self.texts(reviews), reviews.labels)

    def trial(self, known: Reviews, unseen: Reviews) -> Evaluation:
        return self.test(self.fit(known), unseen)

    def held_out(self, reviews: Reviews, seed: int, **changes: Any) -> list[Verdict]:
        """Each row's verdict in five-fold cross-validation."""
        examples, training = self._examples(reviews), replace(self._training, **changes)
        folds = Folds(binary=_is_binary(reviews.labels), seed=seed)
        return folds.verdicts(examples, folds.assign(examples), lambda part: train(part, self._views, training).model)

    def cross_validate(self, reviews: Reviews, seed: int, **changes: Any) -> Evaluation:
        return evaluate(reviews.labels, self.held_out(reviews, seed, **changes))

    def _examples(self, reviews: Reviews) -> Documents:
        return Documents(self.texts(reviews), reviews.labels)


def judged(classifier: Classifier, texts: Iterable[str], labels: Sequence[str | None]) -> Evaluation:
    return evaluate(labels, classifier.judge(texts, binary=_is_binary(labels)))


def _is_binary(labels: Iterable[str | None]) -> bool:
    return set(labels) <= set(POLAR)
