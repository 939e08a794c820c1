"""The linear model that every learner ends in: its features, its fitting and its file.

    matrix = read_features([WordView(rules.language), RuleView(rules)], texts)
    model = fit_model(matrix, targets, ("negative", "positive"), Fitting())  # a row of zeros is unlabelled
    save_model(model, path)

Nothing here imports scikit-learn.
"""

from xlsenti.models.classes import POLAR, POLARITIES, class_values, one_hot, star_label
from xlsenti.models.fitting import Fitting, fit_model
from xlsenti.models.matrix import FeatureMatrix, Scores, read_features
from xlsenti.models.model import Model
from xlsenti.models.storage import load_model, save_model
from xlsenti.models.views import Block, EncoderView, RuleView, View, WordView

__all__ = [
    "POLAR",
    "POLARITIES",
    "Block",
    "EncoderView",
    "FeatureMatrix",
    "Fitting",
    "Model",
    "RuleView",
    "Scores",
    "View",
    "WordView",
    "class_values",
    "fit_model",
    "load_model",
    "one_hot",
    "read_features",
    "save_model",
    "star_label",
]
