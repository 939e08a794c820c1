"""Train on labelled text, and on as much of another corpus as helps (Demirtas 2013, 6.1)."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal, NamedTuple, get_origin, get_type_hints

import numpy as np

from xlsenti.corpus import Documents
from xlsenti.errors import InputError, check_choice
from xlsenti.learning import tuning
from xlsenti.learning.inputs import has_lexicon, learnable
from xlsenti.learning.self_training import rule_scores, rule_signs, unadapted
from xlsenti.learning.stacking import fit_to_labels, has_neutral, label_weights, with_thresholds
from xlsenti.models import (
    POLAR,
    POLARITIES,
    EncoderView,
    FeatureMatrix,
    Fitting,
    Model,
    RuleView,
    View,
    WordView,
    one_hot,
    read_features,
)
from xlsenti.models.classes import classes_of
from xlsenti.models.fitting import Learner, fit_logits, with_portable
from xlsenti.models.matrix import default_min_count
from xlsenti.models.model import Thresholds
from xlsenti.neural import EncoderLike
from xlsenti.numeric import metrics
from xlsenti.numeric.arrays import Floats
from xlsenti.numeric.calibration import balanced, softmax
from xlsenti.rules.classifier import Rules
from xlsenti.text.features import FeatureSettings, Form, word_lists

Method = Literal["auto", "nb", "svm", "maxent"]
Weighting = Literal["binary", "frequency", "idf", "tfidf", "delta-idf", "delta-tfidf"]
Selection = Literal["all", "ig", "lr", "wllr"]


@dataclass(frozen=True)
class Training:
    """The settings of supervised training. `SupervisedClassifier` describes each of them."""

    classifier: Method = "auto"
    use_lexicon: bool = True
    form: Form = "folded"
    ngrams: Literal[1, 2] = 2
    stop_words: bool = False
    negation: bool = False
    replace_numbers: bool = False
    min_count: int | None = None
    weighting: Weighting = "binary"
    selection: Selection = "all"
    keep: int = 1000
    cost: float = 0.05
    balanced: bool = True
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
        """Make the views in which the classifier reads a text, from the language's `rules` and any `encoder`."""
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
    """Refuse an `encoder` for a thesis's `method`, which is kept as it was published."""
    if encoder and method != "auto":
        raise InputError(f"{method} has no use for an encoder; leave out `encoder=`, or choose auto")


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


def train(
    examples: Documents,
    views: Sequence[View],
    training: Training | None = None,
    expansion: Documents | None = None,
    expansion_weight: float | None = None,
    *,
    add_classes: bool = True,
) -> Trained:
    """Learn a model from labelled texts.

    Parameters
    ----------
    examples : Documents
        The texts and their labels. Unlabelled ones are skipped.
    views : sequence of View
        How to read a text: usually `training.views(rules)`.
    training : Training, optional
        The classifier and its settings.
    expansion : Documents, optional
        More labelled texts in the same language, which are added as far as they help.
    expansion_weight : float, optional
        The weight of a row of `expansion`, where an example's is 1. By default cross-validation chooses it.
    add_classes : bool
        Whether a model that starts from the rules keeps those of their three classes that no label has. It never
        adds neutral to labels that plainly come from a task with two classes.
    """
    if expansion_weight is not None and not 0 <= expansion_weight < np.inf:
        raise InputError(f"the weight of the expansion must be a number from 0 up, not {expansion_weight!r}")
    training = training or Training()
    from_rules = training.calibrated and any(view.kind == RuleView.kind for view in views)
    own = learnable(examples, keep_rare=from_rules)
    matrix, classes = read_features(views, own.texts, training.min_count), classes_of(own.labels)
    if not matrix.frequencies.size:
        raise InputError("no feature is left; lower `min_count=`, or give more rows")
    if from_rules and add_classes and set(classes) < set(POLARITIES):
        classes = POLARITIES if has_neutral(own.labels, rule_signs(rule_scores(matrix))) else POLAR
    targets = one_hot(own.labels, classes)

    by_weight = {0.0: (matrix, targets)}
    if expansion is not None:
        added = expansion.take(expansion.rows_of(classes))
        if not added.texts:
            raise InputError(f"the expansion has no row labelled {' or '.join(classes)}; give one that has")
        matrix = read_features(views, own.texts + added.texts, training.min_count or default_min_count(len(own)))
        for weight in filter(None, tuning.EXPANSION_WEIGHTS if expansion_weight is None else [expansion_weight]):
            by_weight[weight] = matrix, np.vstack([targets, weight * balanced(one_hot(added.labels, classes))])
    holds_out = training.calibrated or expansion is not None
    fits = {weight: _fit(*rows, classes, len(own), training, holds_out) for weight, rows in by_weight.items()}
    trials = {weight: Trial(weight, _balanced_accuracy(targets, *fit)) for weight, fit in fits.items()}
    weight = _clearly_best(targets, fits) if expansion_weight is None or expansion is None else expansion_weight

    model = fits[weight].model
    if holds_out and not training.calibrated:  # rows were held out only to choose the weight
        model = _fit(*by_weight[weight], classes, len(own), training, False).model
    model = with_portable(model, *by_weight[weight], training.seed)
    return Trained(
        replace(model, notes={"method": f"train {training.classifier}", "rows": str(len(own))}),
        len(own),
        trials[weight] if holds_out else None,
        () if expansion is None else tuple(trials.values()),
    )


class _Fit(NamedTuple):
    model: Model
    logits: Floats
    """Those of the user's own rows, out of fold."""


def _fit(
    matrix: FeatureMatrix, targets: Floats, classes: tuple[str, ...], own: int, training: Training, holds_out: bool
) -> _Fit:
    """Fit to all the rows, calibrating on the first `own` of them if `holds_out`."""
    tested = np.arange(len(matrix)) < own
    if training.classifier == "auto" and holds_out:
        rules = rule_scores(matrix)
        weights = label_weights(
            targets * tested[:, None], classes, rule_signs(rules) if matrix.only(RuleView).views else None
        )
        logits, intercepts = fit_to_labels(matrix, targets, classes, weights, unadapted(rules), training.seed)
        model = Model.of(matrix, classes, logits)
        if training.balanced:
            model = with_thresholds(model, logits.values[:own], weights[:own], intercepts)
        return _Fit(model, logits.values[:own])
    fitting = Fitting(folds=Fitting.folds * holds_out, seed=training.seed)
    logits = fit_logits(
        matrix, targets, fitting, learner=_learner(training), tested=tested, equal_shares=training.balanced
    )
    if not (training.balanced and holds_out):
        return _Fit(Model.of(matrix, classes, logits), logits.values[:own])
    # The probabilities hold for the labels' class shares, and the decision for equal ones.
    prior = np.log(targets[:own].mean(axis=0))
    model = replace(Model.of(matrix, classes, logits + prior), thresholds=Thresholds(prior, prior))
    return _Fit(model, logits.values[:own] + prior)


def _learner(training: Training) -> Learner | None:
    if training.classifier == "auto":
        return None
    from xlsenti.learning.baselines import Baseline  # auto does not wait for scikit-learn

    return Baseline(training)


def _balanced_accuracy(targets: Floats, model: Model, logits: Floats) -> float:
    table = metrics.confusion_table(targets.argmax(axis=1), model.margins(logits).argmax(axis=1), targets.shape[1])
    return float(metrics.balanced_accuracy(table))


def _clearly_best(targets: Floats, fits: dict[float, _Fit]) -> float:
    """Choose the weight that clearly lowers the Brier score, which is steadier than accuracy on few rows, or else 0."""
    held_out = {weight: softmax(model.margins(logits)) for weight, (model, logits) in fits.items()}
    row_weights = balanced(targets).sum(axis=1)
    errors = {weight: row_weights * ((found - targets) ** 2).sum(axis=1) for weight, found in held_out.items()}
    gains = {weight: errors[0] - error for weight, error in errors.items()}
    clear = [
        w
        for w, gain in gains.items()
        if gain.mean() > tuning.EXPANSION_STANDARD_ERRORS * gain.std() / np.sqrt(len(gain))
    ]
    return max(clear, key=lambda weight: gains[weight].mean(), default=0.0)
