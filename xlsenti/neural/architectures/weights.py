"""Copying a checkpoint's layers into CTranslate2's specifications."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from ctranslate2.specs import Activation
from numpy.typing import NDArray

from xlsenti.neural.checkpoints import read_tensors
from xlsenti.neural.sources import Source

_ACTIVATIONS = {
    "gelu": Activation.GELU,
    "gelu_new": Activation.GELUTanh,
    "relu": Activation.RELU,
    "silu": Activation.SWISH,
    "swish": Activation.SWISH,
}


def activation(name: str) -> Any:
    if name not in _ACTIVATIONS:
        raise ValueError(f"the activation {name} is not supported")
    return _ACTIVATIONS[name]


class Weights:
    """A model's tensors by name, without the prefix that a task's head puts before them."""

    def __init__(self, source: Source) -> None:
        file = source.file("model.safetensors", "pytorch_model.bin")
        try:
            tensors = read_tensors(file)
        except Exception as error:  # a damaged pickle can raise nearly anything
            raise source.refusal(f"{file.name} cannot be read ({error})") from error
        self._tensors = {_plain(name): tensor for name, tensor in tensors.items()}

    def __contains__(self, name: str) -> bool:
        return name in self._tensors

    def get(self, *names: str) -> NDArray[np.float32]:
        """The first of these tensors that is there, as a copy, because quantising works in place."""
        return np.array(self._tensors[next(filter(self.__contains__, names), names[0])], np.float32, order="C")

    def linear(self, spec: Any, *names: str) -> None:
        """Set a linear layer, from several if they read the same input."""
        spec.weight = np.concatenate([self.get(f"{name}.weight") for name in names])
        if f"{names[0]}.bias" in self:
            spec.bias = np.concatenate([self.get(f"{name}.bias") for name in names])

    def norm(self, spec: Any, name: str) -> None:
        spec.gamma = self.get(f"{name}.weight", f"{name}.gamma")
        if hasattr(spec, "beta"):
            spec.beta = self.get(f"{name}.bias", f"{name}.beta")

    def attention(self, spec: Any, prefix: str, projections: Sequence[str], norm: str) -> None:
        """`projections` name the query, key, value and output. Attention to the encoder keeps its query apart."""
        query, key, value, output = (f"{prefix}.{name}" for name in projections)
        groups = [[query, key, value], [output]] if len(spec.linear) == 2 else [[query], [key, value], [output]]
        for layer, names in zip(spec.linear, groups, strict=True):
            self.linear(layer, *names)
        self.norm(spec.layer_norm, norm)

    def feed_forward(self, spec: Any, inner: str, outer: str, norm: str) -> None:
        self.linear(spec.linear_0, inner)
        self.linear(spec.linear_1, outer)
        self.norm(spec.layer_norm, norm)


def _plain(name: str) -> str:
    head, _, rest = name.partition(".")
    return rest if head in ("bert", "model", "roberta") else name
