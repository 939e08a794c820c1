"""Work packed for another machine, which has xlsenti but none of this one's files."""

import io
import pickle
import socket
import tempfile
import threading
import weakref
from functools import partial
from pathlib import Path
from typing import Any

from xlsenti import __version__
from xlsenti.errors import XlsentiError
from xlsenti.neural.encoder import Identity
from xlsenti.running.processes import Work

_MOST_KEPT = 4
"""Classifiers in one worker. Only those of runs that go on at once, or that were killed, are there."""

_kept: dict[str, Work] = {}
_turn = threading.Lock()  # a classifier remembers words as it goes, so a worker's threads take turns


def pack(work: Work, key: str) -> bytes:
    """A pickled function from pickled texts to the pickled result. It builds `work` once in each process."""
    packed = io.BytesIO()
    _Packer(packed).dump(work)
    return pickle.dumps(partial(run, __version__, key, packed.getvalue()))


def run(version: str, key: str, packed: bytes, texts: bytes) -> bytes:
    """Every version must keep this name and its first argument, to be able to refuse another version's work."""
    if version != __version__:
        raise XlsentiError(mismatch(socket.gethostname(), __version__, version))
    with _turn:
        _kept[key] = work = _kept.pop(key, None) or pickle.loads(packed)
        for unused in list(_kept)[:-_MOST_KEPT]:
            forget(unused)
        return pickle.dumps(work(pickle.loads(texts)))


def forget(key: str) -> None:
    _kept.pop(key, None)


def mismatch(worker: str, found: str | None, wanted: str = __version__) -> str:
    has = f"xlsenti {found}" if found else "no xlsenti"
    return f"the worker at {worker} has {has}; install xlsenti {wanted} on every worker, and restart them"


class _Packer(pickle.Pickler):
    """Puts in an encoder's files, in place of its name or the path to them."""

    def reducer_override(self, part: Any) -> Any:
        # By name, as importing these would need SciPy and the neural extra for every classifier.
        match type(part).__name__:
            case "EncoderView":
                return type(part), (part.language, part.encoder)
            case "SentenceEncoder":
                files = (file for file in part.folder.iterdir() if ".sqlite" not in file.name)  # not the user's vectors
                return _unpack_encoder, (part.identity, {file.name: file.read_bytes() for file in files})
        return NotImplemented


def _unpack_encoder(identity: Identity, files: dict[str, bytes]) -> object:
    from distributed import get_worker

    from xlsenti.neural.encoder import require_extra

    try:
        require_extra()
    except XlsentiError as error:
        raise XlsentiError(f"on the worker at {get_worker().address}, {error}") from None
    from xlsenti.neural.inference import SentenceEncoder

    # Dask clears this folder, also after a worker that was killed.
    folder = tempfile.TemporaryDirectory(dir=get_worker().local_directory, ignore_cleanup_errors=True)
    for name, content in files.items():
        Path(folder.name, name).write_bytes(content)
    encoder = SentenceEncoder(identity, Path(folder.name), cache=False)
    weakref.finalize(encoder, folder.cleanup)
    return encoder
