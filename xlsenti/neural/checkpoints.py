"""Read a checkpoint's weights without PyTorch and without running its code, and copy them into CTranslate2's layers."""

import pickle
import zipfile
from collections import OrderedDict
from collections.abc import Sequence
from pathlib import Path
from typing import IO, Any

import numpy as np
from ctranslate2.specs import Activation
from numpy.typing import NDArray
from safetensors.numpy import load_file

from xlsenti.neural.sources import ModelFiles

_ACTIVATIONS = {
    "gelu": Activation.GELU,
    "gelu_new": Activation.GELUTanh,
    "relu": Activation.RELU,
    "silu": Activation.SWISH,
    "swish": Activation.SWISH,
}
Tensors = dict[str, NDArray[Any]]

_STORAGES = {"FloatStorage": "<f4", "HalfStorage": "<f2", "DoubleStorage": "<f8", "LongStorage": "<i8"}
_LEGACY_MAGIC = 0x1950A86A20F9469CFC6C


def activation(name: str) -> Any:
    if name not in _ACTIVATIONS:
        raise ValueError(f"the activation {name} is not supported")
    return _ACTIVATIONS[name]


class Weights:
    """A model's tensors by name, without the prefix that a task's head puts before them."""

    def __init__(self, source: ModelFiles) -> None:
        file = source.file("model.safetensors", "pytorch_model.bin")
        try:
            tensors = read_tensors(file)
        except Exception as error:  # a damaged pickle can raise nearly anything
            raise source.refusal(f"{file.name} cannot be read ({error})") from error
        self._tensors = {_without_prefix(name): tensor for name, tensor in tensors.items()}

    def __contains__(self, name: str) -> bool:
        return name in self._tensors

    def get(self, *names: str) -> NDArray[np.float32]:
        """Return a copy of the first of these tensors that is there, because quantising works in place."""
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


def _without_prefix(name: str) -> str:
    head, _, rest = name.partition(".")
    return rest if head in ("bert", "model", "roberta") else name


def read_tensors(file: Path) -> Tensors:
    """Read the arrays of a safetensors file, or of either format of `torch.save`."""
    if file.suffix == ".safetensors":
        return load_file(file)
    with file.open("rb") as stream:
        is_zip = stream.read(2) == b"PK"
        stream.seek(0)
        return _read_zip(stream) if is_zip else _read_legacy(stream)


class _TensorUnpickler(pickle.Unpickler):
    """Builds dictionaries of arrays and nothing else. The arrays are views of `storages`, which the caller fills."""

    def __init__(self, stream: IO[bytes]) -> None:
        super().__init__(stream)
        self.storages: Tensors = {}

    def find_class(self, module: str, name: str) -> Any:
        if (module, name) == ("collections", "OrderedDict"):
            return OrderedDict
        if (module, name) == ("torch._utils", "_rebuild_tensor_v2"):
            return lambda storage, offset, shape, strides, *_: _view(storage, offset, shape, strides)
        if module == "torch" and name in _STORAGES:
            return _STORAGES[name]
        raise ValueError(f"it asks for {module}.{name}, and only plain tensors are loaded")

    def persistent_load(self, pid: Any) -> NDArray[Any]:
        _, kind, key, _, size = pid[:5]
        if kind not in _STORAGES.values():
            raise ValueError("it holds something other than numbers")
        return self.storages.setdefault(key, np.zeros(size, kind))


def _view(storage: NDArray[Any], offset: int, shape: tuple[int, ...], strides: tuple[int, ...]) -> NDArray[Any]:
    # Unlike as_strided, this constructor refuses a view that reaches outside its buffer.
    width = storage.itemsize
    return np.ndarray(shape, storage.dtype, storage, offset * width, [stride * width for stride in strides])


def _read_zip(stream: IO[bytes]) -> Tensors:
    with zipfile.ZipFile(stream) as archive:
        root = archive.namelist()[0].partition("/")[0]
        with archive.open(f"{root}/data.pkl") as pickled:
            unpickler = _TensorUnpickler(pickled)
            tensors = dict(unpickler.load())
        for key, storage in unpickler.storages.items():
            _fill(storage, archive.read(f"{root}/data/{key}"))
    return tensors


def _read_legacy(stream: IO[bytes]) -> Tensors:
    magic, _protocol, system = (_TensorUnpickler(stream).load() for _ in range(3))
    if magic != _LEGACY_MAGIC or not system["little_endian"]:
        raise ValueError("it is not a little-endian PyTorch file")
    unpickler = _TensorUnpickler(stream)
    tensors = dict(unpickler.load())
    for key in _TensorUnpickler(stream).load():
        stream.read(8)  # the size, again
        _fill(unpickler.storages[key], stream.read(unpickler.storages[key].nbytes))
    return tensors


def _fill(storage: NDArray[Any], data: bytes) -> None:
    storage[:] = np.frombuffer(data, storage.dtype, storage.size)
