"""The linear model that every learning method ends in: its views of a text, its fitting and its file.

    design = read_features([WordView(rules.language), RuleView(rules)], texts)
    fit = fit_model(design, targets, ("negative", "positive"))  # a row of zeros in `targets` is unlabelled
    save_model(fit.model, path)

Nothing here imports scikit-learn.
"""

from xlsenti.models.classes import POLAR, class_values, one_hot, star_label
from xlsenti.models.encoding import EncoderView
from xlsenti.models.fitting import Fit, Fitting, fit_model, with_portable
from xlsenti.models.matrix import FeatureMatrix, read_features
from xlsenti.models.model import Model
from xlsenti.models.storage import load_model, save_model
from xlsenti.models.views import Block, RuleView, View, WordView

__all__ = [
    "POLAR",
    "Block",
    "EncoderView",
    "FeatureMatrix",
    "Fit",
    "Fitting",
    "Model",
    "RuleView",
    "View",
    "WordView",
    "class_values",
    "fit_model",
    "load_model",
    "one_hot",
    "read_features",
    "save_model",
    "star_label",
    "with_portable",
]
