"""The theses' classifiers: Naive Bayes, a linear SVM and maximum entropy, over weighted and selected n-grams."""

import warnings
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array, hstack
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import LogisticRegression
from sklearn.svm import LinearSVC

from xlsenti.learning.supervised import Training
from xlsenti.models import FeatureMatrix, Fitting, Scores
from xlsenti.models.fitting import Decisions
from xlsenti.numeric import feature_scores
from xlsenti.numeric.arrays import TINY, Floats
from xlsenti.numeric.calibration import Calibration, balanced
from xlsenti.numeric.linear import LOG_ODDS_AT_MARGIN, naive_bayes


@dataclass(frozen=True)
class Baseline:
    """A `Learner`. Weights and selection are worked out anew for each fold, and folded into the model's weights."""

    training: Training

    def __call__(self, features: FeatureMatrix, targets: Floats, fitting: Fitting, fold: NDArray[np.intp]) -> Decisions:
        matrix = hstack([csr_array(block.values) @ block.parts for block in features.blocks], "csr", float)
        weights, bias = self._fit(matrix, targets)
        decisions = matrix @ weights + bias
        for held in range(fitting.folds):
            out = fold == held
            if not targets[~out].any(axis=0).all():  # the other folds lack a class
                decisions[out] = 0
            elif out.any():
                own_weights, own_bias = self._fit(matrix[~out], targets[~out])
                decisions[out] = matrix[out] @ own_weights + own_bias
        plain = Calibration.plain(targets.shape[1], LOG_ODDS_AT_MARGIN if self.training.classifier == "svm" else 1.0)
        return Decisions(Scores.of(features, decisions, weights, bias=bias), plain)

    def _fit(self, matrix: csr_array, targets: Floats) -> tuple[Floats, Floats]:
        """Fit the weights, features by decisions, and each decision's bias."""
        scales = self.scales((matrix > 0).T @ targets, targets.sum(axis=0))
        used, decisions = np.flatnonzero(scales), 1 if targets.shape[1] == 2 else targets.shape[1]
        weights, bias = np.zeros((len(scales), decisions)), np.zeros(decisions)
        if len(used):
            row_weights = (balanced(targets) if self.training.balanced else targets).sum(axis=1)
            found, bias = self._solve((matrix[:, used] * scales[used]).tocsr(), targets.argmax(axis=1), row_weights)
            weights[used] = found.T * scales[used, None]
        return weights, bias

    def scales(self, counts: Floats, sizes: Floats) -> Floats:
        """Give each feature's weight, or 0 if it is dropped. `counts` and `sizes` are as in `feature_scores`."""
        weighting, selection = self.training.weighting, self.training.selection
        scales = np.asarray(counts.any(axis=1), float)
        if selection != "all":
            scores = np.where(scales > 0, feature_scores.SELECTIONS[selection](counts, sizes), -np.inf)
            scales[np.argsort(-scores, kind="stable")[self.training.keep :]] = 0
        if weighting.endswith("idf"):
            scales *= (feature_scores.delta_idf if weighting.startswith("delta") else feature_scores.idf)(counts, sizes)
            # Features stay as large as binary ones on average, so that one smoothing and cost suit every weighting.
            scales /= np.average(scales, weights=counts.sum(axis=1) * (scales > 0) + TINY) or 1
        return scales

    def _solve(self, matrix: csr_array, labels: NDArray[np.intp], row_weights: Floats) -> tuple[Any, Any]:
        if self.training.classifier == "nb":
            targets = np.equal.outer(labels, np.unique(labels)) * row_weights[:, None]
            weights, bias = naive_bayes((matrix.T @ targets).T), np.log(targets.mean(axis=0))
            return (np.diff(weights, axis=0), np.diff(bias)) if len(bias) == 2 else (weights, bias)
        is_svm, cost = self.training.classifier == "svm", self.training.cost
        solver = LinearSVC(C=cost, random_state=self.training.seed) if is_svm else LogisticRegression(max_iter=300)
        with warnings.catch_warnings():
            warnings.simplefilter("ignore", ConvergenceWarning)
            solver.fit(matrix, labels, row_weights)
        return solver.coef_, solver.intercept_
