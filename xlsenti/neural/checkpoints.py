"""Reading weights without PyTorch, and without running anything that a file holds."""

import pickle
import zipfile
from collections import OrderedDict
from pathlib import Path
from typing import IO, Any

import numpy as np
from numpy.typing import NDArray
from safetensors.numpy import load_file

Tensors = dict[str, NDArray[Any]]

_STORAGES = {"FloatStorage": "<f4", "HalfStorage": "<f2", "DoubleStorage": "<f8", "LongStorage": "<i8"}
_LEGACY_MAGIC = 0x1950A86A20F9469CFC6C


def read_tensors(file: Path) -> Tensors:
    """The arrays of a safetensors file, or of either format of `torch.save`."""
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
