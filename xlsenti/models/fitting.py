"""Fit a calibrated linear model to labels or soft labels."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from xlsenti.errors import InputError
from xlsenti.models.encoding import EncoderView
from xlsenti.models.matrix import FeatureMatrix
from xlsenti.models.model import Model
from xlsenti.numeric.arrays import Floats, Singles
from xlsenti.numeric.calibration import Calibration, balanced, calibrate
from xlsenti.numeric.linear import LOG_ODDS_AT_MARGIN, fit_svms

_RATIO_SCALE = 1.5
"""From a feature's Naive Bayes log ratio to its size."""
_BAYES_SCALE = 0.4
"""From that ratio to a weight whose decisions are about as large as a machine's."""


@dataclass(frozen=True)
class Fitting:
    penalty: float = 1.3
    """On the squares of the weights, as in `fit_svms`."""
    ratio_share: float = 0.5
    """How much of a feature's size comes from its Naive Bayes log ratio, from 0 to 1."""
    hinge: bool = True
    """Whether rows beyond the margin are left alone. If not, the fit is by least squares."""
    folds: int = 4
    """With 0, no row is held out and the model is not calibrated."""
    balanced: bool = True
    """Whether the probabilities hold for equal class shares, and not for those of the labelled rows."""
    seed: int = 0


class Fit(NamedTuple):
    model: Model
    probabilities: Floats
    """Rows by classes, each row's from a model that did not see its label."""


class Margins(NamedTuple):
    """Uncalibrated linear machines, one for each column."""

    weights: Singles
    bias: Singles
    decisions: Singles
    """Each row's, from machines that did not see its label."""
    calibration: Calibration
    """What turns the decisions into probabilities, until rows show otherwise."""


Learner: TypeAlias = Callable[[FeatureMatrix, Floats, Sequence[str], Fitting, NDArray[np.intp]], Margins]
"""Takes the design, targets, classes and settings, and each row's fold. A fold of `fitting.folds` is never left out."""


def fit_model(
    design: FeatureMatrix,
    targets: Floats,
    classes: Sequence[str],
    fitting: Fitting | None = None,
    *,
    learner: Learner | None = None,
    tested: NDArray[np.bool_] | None = None,
) -> Fit:
    """`targets` are each row's weight for each class: a one-hot label, probabilities, or zeros for no label.

    Only the `tested` rows, by default all that have labels, are held out in turn and calibrate the model.
    """
    fitting = fitting or Fitting()
    if len(classes) < 2 or not targets.any():
        raise InputError("learning needs two classes and some labelled rows; label some")
    tested = targets.sum(axis=1) > 0 if tested is None else tested
    fold = np.full(len(design), fitting.folds)
    if fitting.folds:
        strata = targets[tested].argmax(axis=1)
        fold[tested] = assign_folds(design.fingerprints[tested], strata, fitting.folds, fitting.seed)
    margins = (learner or _fit_machines)(design, targets, classes, fitting, fold)
    calibration = margins.calibration
    if fitting.folds:
        weights = balanced(targets[tested]) if fitting.balanced else targets[tested]
        calibration = calibrate(margins.decisions[tested], weights, calibration)
    # The model keeps one decision for each class but the first: its log odds against that class.
    against_first = calibration.slopes[:, 1:] - calibration.slopes[:, :1]
    kept = Calibration(np.eye(len(classes))[1:] - 1 / len(classes), calibration.logits(margins.bias[None])[0])
    model = Model.of(design, classes, margins.weights @ against_first.astype(np.float32), kept)
    return Fit(model, calibration.probabilities(margins.decisions))


def _fit_machines(
    design: FeatureMatrix, targets: Floats, classes: Sequence[str], fitting: Fitting, fold: NDArray[np.intp]
) -> Margins:
    """Support vector machines for all the labelled rows and for each fold's complement, side by side.

    The classes are in order, so there is a machine for each step from one to the next: is the class above the step?
    Naive Bayes answers the same questions, and has as much say as calibration finds that it deserves.
    """
    known = np.flatnonzero(targets.any(axis=1))
    rows = design if len(known) == len(design) else design.take(known)
    count = len(classes) - 1
    # There are `count` columns for each fold that is left out, and last those of the machines that see every row.
    weights = [balanced(targets[known] * (fold[known, None] != held)) for held in (*range(fitting.folds), -1)]
    is_above = np.triu(np.ones((count, count + 1)), 1)
    above, below = (np.hstack([w @ side.T for w in weights]).astype(np.float32) for side in (is_above, 1 - is_above))
    ratios = _log_ratios(rows, above, below)
    # A feature is larger where it is rare, and where it is far commoner on one side than on the other.
    sizes = (
        design.rarity[:, None] * (1 - fitting.ratio_share + _RATIO_SCALE * fitting.ratio_share * np.abs(ratios)) ** 2
    )
    sizes[~design.counted] = 1

    def held_out(by_feature: Singles, bias: Singles | int) -> Singles:
        by_fold = (design.dot(by_feature) + bias).reshape(len(design), -1, count)
        return np.asarray(by_fold[np.arange(len(design)), fold])

    features, start = rows.features(np.ones((len(rows), 1))), rows.dot(design.prior[:, None])
    with_bias = np.vstack([sizes, np.ones(sizes.shape[1])], dtype=np.float32)
    found = fit_svms(features, with_bias, above, below, start, fitting.penalty, fitting.hinge)
    fitted, bias = found[:-1] + design.prior[:, None], found[-1]
    ratios *= _BAYES_SCALE * design.rarity[:, None]
    slopes = LOG_ODDS_AT_MARGIN / count * (is_above - is_above.mean(axis=1, keepdims=True))
    return Margins(
        np.hstack([fitted[:, -count:], ratios[:, -count:]]),
        np.append(bias[-count:], np.zeros(count, np.float32)),
        np.hstack([held_out(fitted, bias), held_out(ratios, 0)]),
        Calibration(np.vstack([slopes, 0 * slopes]), np.zeros(count + 1)),
    )


def assign_folds(fingerprints: NDArray[np.uint32], strata: NDArray[np.intp], folds: int, seed: int) -> NDArray[np.intp]:
    """Deal each stratum's rows out evenly, in an order that only their texts and the seed decide.

    Equal texts go to one fold, so that none is judged by a model that saw its twin.
    """
    _, first, group = np.unique(fingerprints, return_index=True, return_inverse=True)
    order = np.lexsort((np.random.default_rng(seed).random(len(first)), strata[first]))
    return np.argsort(order)[group] % folds


def _log_ratios(rows: FeatureMatrix, above: Singles, below: Singles) -> Singles:
    """Naive Bayes' weights: how much commoner each feature is on one side of each machine than on the other."""
    counts = [rows.counts(side) * rows.counted[:, None] for side in (above, below)]
    totals = [np.maximum(count.sum(axis=0), 1e-6) for count in counts]
    ups, downs = (
        count * ((totals[0] + totals[1]) / 2 / total) + 1 for count, total in zip(counts, totals, strict=True)
    )
    return np.asarray(np.log(ups / downs), np.float32)


_PENALTY = 0.3
_CONFIDENCE = 0.6
"""How much of the held-out log odds still holds in another language and domain."""


def with_portable(model: Model, design: FeatureMatrix, targets: Floats, fitting: Fitting) -> Model:
    """The model with a second one for other languages, if the design has an encoder.

    The encoder's weights beside the words would not do: they only make up for the words' errors.
    """
    vectors = design.only(EncoderView)
    if not vectors.views:
        return model
    alone = fit_model(vectors, targets, model.classes, replace(fitting, penalty=_PENALTY)).model
    calibration = Calibration(*(_CONFIDENCE * part for part in alone.calibration))
    return replace(model, portable=replace(alone, calibration=calibration))
