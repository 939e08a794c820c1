"""What every experiment is given, and a trainer that fits many models to parts of the same texts."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Any, cast

from xlsenti.corpus import Documents, titled
from xlsenti.evaluation.scoring import Evaluation, evaluate
from xlsenti.evaluation.validation import Folds
from xlsenti.experiments.data import DataFolder, Reviews
from xlsenti.learning.supervised import Training, train
from xlsenti.models import POLAR, Block, Model, View, read_features
from xlsenti.rules.classifier import load_rules
from xlsenti.translation import Estimate, Translator
from xlsenti.translation.corpus import estimate_texts
from xlsenti.verdicts import Classifier, Verdicts

_OTHER = {"en": "tr", "tr": "en"}
DEFAULT = Training()


@dataclass(frozen=True)
class Setup:
    """The data, seeds and translation engine of a run."""

    data: DataFolder
    seeds: range = range(3)
    engine: str = "dictionary"
    translator: Callable[[str, str], Translator] = Translator
    """Makes that engine's translator from one language to another."""

    @property
    def substitution(self) -> str:
        """A note for the tables that rest on translation."""
        how = ", which goes word by word," if self.engine == "dictionary" else ""
        return f"Substitution: the engine `{self.engine}`{how} stands in for the thesis's online engines."

    def translated(self, reviews: Reviews) -> Reviews:
        """Translate English reviews into Turkish, or Turkish ones into English."""
        other = _OTHER[reviews.language]
        both = self.translator(reviews.language, other).translate([*reviews.titles, *reviews.bodies])
        titles, bodies = both[: len(reviews)], both[len(reviews) :]
        texts = list(map(titled, titles, bodies))
        return replace(reviews, name=f"{other}_{reviews.domain}", texts=texts, titles=titles, bodies=bodies)

    def estimate(self, reviews: Reviews, *, and_back: bool = False) -> Estimate:
        """Count what `translated` would send."""
        codes = reviews.language, _OTHER[reviews.language]
        back = self.translator(*codes[::-1]) if and_back else None
        return estimate_texts([*reviews.titles, *reviews.bodies], self.translator(*codes), back)


class _CachedView:
    """A view whose features are computed once for all the texts. They depend on no label."""

    def __init__(self, view: View, rows: dict[str, int], block: Block) -> None:
        self._view, self._rows, self._block = view, rows, block

    def read(self, texts: list[str]) -> Block:
        return self._block.take([self._rows[text] for text in texts])

    def __getattr__(self, name: str) -> Any:
        return getattr(self._view, name)


class Trainer:
    """Trains and tests on rows of some corpora in one language. Features in fewer than `fewest` of all are dropped.

    The theses' classifiers read the bodies of reviews, and the default reads their titles too, as `train` does.
    """

    def __init__(self, training: Training, *corpora: Reviews, fewest: int = 1) -> None:
        self._training, self._titled = training, training.classifier == "auto"
        texts = list(dict.fromkeys(text for reviews in corpora for text in self.texts(reviews)))
        matrix = read_features(training.views(load_rules(corpora[0].language)), texts, fewest)
        rows = {text: row for row, text in enumerate(texts)}
        pairs = zip(matrix.views, matrix.blocks, strict=True)
        self._views = [cast(View, _CachedView(view, rows, block)) for view, block in pairs]

    def texts(self, reviews: Reviews) -> list[str]:
        return reviews.texts if self._titled else reviews.bodies

    def count_features(self, reviews: Reviews) -> int:
        """Count the features of a model trained on these rows."""
        return len(read_features(self._views, self.texts(reviews), self._training.min_count).frequencies)

    def fit(self, reviews: Reviews, expansion: Reviews | None = None, **changes: Any) -> Model:
        """Train a model. `changes` are settings that keep the features, such as the classifier or the selection."""
        added = self._examples(expansion) if expansion else None
        return train(self._examples(reviews), self._views, replace(self._training, **changes), added).model

    def test(self, model: Model, reviews: Reviews) -> Evaluation:
        return evaluate_classifier(model, self.texts(reviews), reviews.labels)

    def train_and_test(self, known: Reviews, unseen: Reviews) -> Evaluation:
        return self.test(self.fit(known), unseen)

    def held_out(self, reviews: Reviews, seed: int, **changes: Any) -> Verdicts:
        """Predict each row by five-fold cross-validation."""
        examples, training = self._examples(reviews), replace(self._training, **changes)
        folds = Folds(binary=_is_binary(reviews.labels), seed=seed)
        return folds.verdicts(examples, folds.assign(examples), lambda part: train(part, self._views, training).model)

    def cross_validate(self, reviews: Reviews, seed: int, **changes: Any) -> Evaluation:
        return evaluate(reviews.labels, self.held_out(reviews, seed, **changes))

    def _examples(self, reviews: Reviews) -> Documents:
        return Documents(self.texts(reviews), reviews.labels)


def evaluate_classifier(classifier: Classifier, texts: Iterable[str], labels: Sequence[str | None]) -> Evaluation:
    return evaluate(labels, classifier.judge(texts, binary=_is_binary(labels)))


def _is_binary(labels: Iterable[str | None]) -> bool:
    return set(labels) <= set(POLAR)
