"""`pytorch_model.bin`, written here without PyTorch. test_peers.py reads files that PyTorch wrote."""

import io
import pickle
import sys
import types
import zipfile

import numpy as np
import pytest
from safetensors.numpy import load_file

from xlsenti.errors import InputError
from xlsenti.neural.checkpoints import read_tensors
from xlsenti.translation.neural import NeuralEngine


class Call:
    def __init__(self, function, *arguments):
        self.reduced = (function, arguments)

    def __reduce__(self):
        return self.reduced


def named(patch, module, name):
    patch.setitem(sys.modules, module, types.ModuleType(module))
    setattr(sys.modules[module], name, type(name, (), {"__module__": module}))
    return getattr(sys.modules[module], name)


def save(tensors, file, zipped, offset=0):
    """Write tensors as `torch.save` does."""
    keys = {id(tensor): name for name, tensor in tensors.items()}

    class Pickler(pickle.Pickler):
        def persistent_id(self, value):
            return ("storage", storage, keys[id(value)], "cpu", value.size) if id(value) in keys else None

    pickled = io.BytesIO()
    with pytest.MonkeyPatch.context() as patch:
        storage, rebuild = named(patch, "torch", "FloatStorage"), named(patch, "torch._utils", "_rebuild_tensor_v2")
        Pickler(pickled, 2).dump(
            {name: Call(rebuild, t, offset, t.shape, [s // 4 for s in t.strides]) for name, t in tensors.items()}
        )
    if zipped:
        with zipfile.ZipFile(file, "w") as archive:
            archive.writestr("archive/data.pkl", pickled.getvalue())
            for name, tensor in tensors.items():
                archive.writestr(f"archive/data/{name}", tensor.tobytes())
    else:
        header = [pickle.dumps(part, 2) for part in (0x1950A86A20F9469CFC6C, 1001, {"little_endian": True})]
        data = [tensor.size.to_bytes(8, "little") + tensor.tobytes() for tensor in tensors.values()]
        file.write_bytes(b"".join([*header, pickled.getvalue(), pickle.dumps(list(tensors), 2), *data]))


@pytest.mark.parametrize("zipped", [True, False])
def test_a_model_with_only_a_pytorch_file_translates(marian, zipped):
    save(load_file(marian / "model.safetensors"), marian / "pytorch_model.bin", zipped)
    (marian / "model.safetensors").unlink()
    assert NeuralEngine("en", "tr", model=str(marian)).translate(["very good"]) == ["çok iyi"]


def test_a_pickle_that_calls_anything_else_is_refused(marian, capsys):
    (marian / "model.safetensors").unlink()
    (marian / "pytorch_model.bin").write_bytes(pickle.dumps(Call(print, "ran")))
    with pytest.raises(InputError, match=r"asks for builtins\.print"):
        NeuralEngine("en", "tr", model=str(marian)).prepare()
    assert not capsys.readouterr().out


@pytest.mark.parametrize("offset", [1, -1])
def test_a_tensor_cannot_reach_outside_its_storage(tmp_path, offset):
    save({"weight": np.ones(4, np.float32)}, tmp_path / "model.bin", True, offset)
    with pytest.raises((ValueError, TypeError), match=r"buffer|offset"):
        read_tensors(tmp_path / "model.bin")
