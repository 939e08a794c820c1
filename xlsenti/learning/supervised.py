"""Train on labelled text, and on as much of another corpus as helps (Demirtas 2013, 6.1)."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal, NamedTuple, get_origin, get_type_hints

import numpy as np

from xlsenti.corpus import Documents
from xlsenti.errors import InputError, check_choice
from xlsenti.learning.inputs import has_lexicon, learnable
from xlsenti.models import (
    EncoderView,
    FeatureMatrix,
    Fit,
    Fitting,
    Model,
    RuleView,
    View,
    WordView,
    fit_model,
    one_hot,
    read_features,
    with_portable,
)
from xlsenti.models.classes import classes_of
from xlsenti.models.fitting import Learner
from xlsenti.models.matrix import usual_fewest
from xlsenti.neural import EncoderLike
from xlsenti.numeric import metrics
from xlsenti.numeric.arrays import Floats
from xlsenti.numeric.calibration import balanced
from xlsenti.rules.classifier import Rules
from xlsenti.text.features import FeatureSettings, Form, word_lists

Method = Literal["auto", "nb", "svm", "maxent"]
Weighting = Literal["binary", "frequency", "idf", "tfidf", "delta-idf", "delta-tfidf"]
Selection = Literal["all", "ig", "lr", "wllr"]


@dataclass(frozen=True)
class Training:
    """`auto` sees words, their runs of letters and the rules. The theses' classifiers see words alone."""

    classifier: Method = "auto"
    use_lexicon: bool = True
    form: Form = "folded"
    ngrams: Literal[1, 2] = 2
    stop_words: bool = False
    """Whether to remove them."""
    negation: bool = False
    replace_numbers: bool = False
    min_count: int | None = None
    """The fewest rows that must have a feature. By default 1, or 2 from a thousand rows on."""
    weighting: Weighting = "binary"
    selection: Selection = "all"
    keep: int = 1000
    """How many features a selection keeps."""
    cost: float = 0.05
    """The C of `svm`. The theses' libraries have 1, which overfits."""
    balanced: bool = True
    """Whether each class counts the same, however many rows it has."""
    calibrated: bool = True
    seed: int = 0

    def __post_init__(self) -> None:
        for name, kind in get_type_hints(Training).items():
            if get_origin(kind) is Literal:
                check_choice(name, getattr(self, name), kind)
        if self.keep < 1 or (self.min_count is not None and self.min_count < 1):
            raise InputError("keep and min_count must be at least 1")
        if not 0 < self.cost < math.inf:
            raise InputError(f"cost must be a number above 0, not {self.cost!r}")
        if self.classifier == "auto" and (self.weighting, self.selection) != ("binary", "all"):
            raise InputError("auto weighs features itself; for a weighting or selection choose nb, svm or maxent")

    @property
    def uses_lexicon(self) -> bool:
        return self.use_lexicon and self.classifier == "auto"

    def views(self, rules: Rules, encoder: EncoderLike = None) -> tuple[View, ...]:
        language = rules.language
        stop_words, negators = word_lists(language)
        features = FeatureSettings(
            self.form, self.ngrams == 2, self.replace_numbers, stop_words * self.stop_words, negators * self.negation
        )
        if self.classifier != "auto":
            refuse_encoder(encoder, self.classifier)
            presence = self.weighting in ("binary", "idf", "delta-idf")
            return (WordView(language, features, letters=False, presence=presence, by_length=False),)
        by_rules = [RuleView(rules)] if has_lexicon(rules) and self.use_lexicon else []
        return (WordView(language, features), *by_rules, *EncoderView.of(language, encoder))


def refuse_encoder(encoder: EncoderLike, method: str) -> None:
    """The theses' methods are kept as they were published."""
    if encoder and method != "auto":
        raise InputError(f"{method} has no use for an encoder; leave out `encoder=`, or choose auto")


_EXPANSION_WEIGHTS = (0.02, 0.15, 1.0)
_STANDARD_ERRORS = 1.5
"""By how many an expansion must lower the held-out error."""


class Trial(NamedTuple):
    """A weight for the added rows, and the balanced accuracy that it gave on the user's own rows, held out."""

    weight: float
    balanced_accuracy: float


class Trained(NamedTuple):
    model: Model
    rows: int
    chosen: Trial | None
    """None without calibration or expansion, as no row is then held out."""
    trials: tuple[Trial, ...] = ()
    """With an expansion, the first is without it."""


class _Weighted(NamedTuple):
    """The user's own rows, and after them any of the expansion, whose targets are scaled by its weight."""

    design: FeatureMatrix
    targets: Floats


def train(
    examples: Documents,
    views: Sequence[View],
    training: Training | None = None,
    expansion: Documents | None = None,
    expansion_weight: float | None = None,
) -> Trained:
    """`views` are usually `training.views(rules)`. The texts of `expansion` must be in the same language.

    Each of its rows counts `expansion_weight` times as much as an example. By default cross-validation decides.
    """
    if expansion_weight is not None and not 0 <= expansion_weight < np.inf:
        raise InputError(f"the weight of the expansion must be a number from 0 up, not {expansion_weight!r}")
    training, own = training or Training(), learnable(examples)
    classes = classes_of(own.labels)
    fitting = Fitting(balanced=training.balanced, seed=training.seed)
    if not training.calibrated and expansion is None:
        fitting = replace(fitting, folds=0)
    targets, learner = one_hot(own.labels, classes), _learner(training)

    def fit(rows: _Weighted, fitting: Fitting) -> Fit:
        if not rows.design.frequencies.size:
            raise InputError("no feature is left; lower `min_count=`, or give more rows")
        tested = np.arange(len(rows.design)) < len(targets)
        return fit_model(*rows, classes, fitting, learner=learner, tested=tested)

    by_weight = {0.0: _Weighted(read_features(views, own.texts, training.min_count), targets)}
    if expansion is not None:
        added = expansion.take(expansion.rows_of(classes))
        if not added.texts:
            raise InputError(f"the expansion has no row labelled {' or '.join(classes)}; give one that has")
        design = read_features(views, [*own.texts, *added.texts], training.min_count or usual_fewest(len(targets)))
        foreign = balanced(one_hot(added.labels, classes))
        for weight in filter(None, _EXPANSION_WEIGHTS if expansion_weight is None else [expansion_weight]):
            by_weight[weight] = _Weighted(design, np.vstack([targets, weight * foreign]))
    fits = {weight: fit(rows, fitting) for weight, rows in by_weight.items()}
    held_out = {weight: found.probabilities[: len(targets)] for weight, found in fits.items()}
    trials = {weight: Trial(weight, _balanced_accuracy(targets, found)) for weight, found in held_out.items()}
    weight = _supported(targets, held_out) if expansion_weight is None or expansion is None else expansion_weight

    model = fits[weight].model
    if fitting.folds and not training.calibrated:  # rows were held out only to choose the weight
        model = fit(by_weight[weight], replace(fitting, folds=0)).model
    model = with_portable(model, *by_weight[weight], fitting)
    return Trained(
        replace(model, notes={"method": f"train {training.classifier}", "rows": str(len(targets))}),
        len(targets),
        trials[weight] if fitting.folds else None,
        () if expansion is None else tuple(trials.values()),
    )


def _learner(training: Training) -> Learner | None:
    if training.classifier == "auto":
        return None
    from xlsenti.learning.baselines import Baseline  # auto does not wait for scikit-learn

    return Baseline(training)


def _balanced_accuracy(targets: Floats, probabilities: Floats) -> float:
    table = metrics.confusion_table(targets.argmax(axis=1), probabilities.argmax(axis=1), targets.shape[1])
    return float(metrics.balanced_accuracy(table))


def _supported(targets: Floats, held_out: dict[float, Floats]) -> float:
    """The weight that is surest to lower the Brier score, which is steadier than accuracy on few rows; or else 0."""
    row_weights = balanced(targets).sum(axis=1)
    errors = {weight: row_weights * ((found - targets) ** 2).sum(axis=1) for weight, found in held_out.items()}
    gains = {weight: errors[0] - error for weight, error in errors.items()}
    clear = [w for w, gain in gains.items() if gain.mean() > _STANDARD_ERRORS * gain.std() / np.sqrt(len(gain))]
    return max(clear, key=lambda weight: gains[weight].mean(), default=0.0)
