"""Fit the part of a model that carries across languages."""

from dataclasses import replace

from xlsenti.models.design import Design
from xlsenti.models.encoding import EncoderView
from xlsenti.models.fitting import Fitting, fit_model
from xlsenti.models.model import Model
from xlsenti.numeric.arrays import Floats
from xlsenti.numeric.calibration import Calibration

_PENALTY = 0.3
_CONFIDENCE = 0.6
"""How much of the held-out log odds still holds in another language and domain."""


def with_portable(model: Model, design: Design, targets: Floats, fitting: Fitting) -> Model:
    """The model with a second one for other languages, if the design has an encoder.

    The encoder's weights beside the words would not do: they only make up for the words' errors.
    """
    vectors = design.only(EncoderView)
    if not vectors.views:
        return model
    alone = fit_model(vectors, targets, model.classes, replace(fitting, penalty=_PENALTY)).model
    calibration = Calibration(*(_CONFIDENCE * part for part in alone.calibration))
    return replace(model, portable=replace(alone, calibration=calibration))
