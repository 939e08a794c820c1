"""Model files: a ZIP archive of JSON and raw arrays, so that opening one runs no code. See docs/formats.md."""

import io
import json
import re
import zipfile
import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from xlsenti import __version__
from xlsenti.corpus import PathLike, atomic_output
from xlsenti.corpus.replacing import has_contents
from xlsenti.corpus.writing import EXTENSIONS
from xlsenti.errors import InputError
from xlsenti.lexicon.storage import MOST_TERMS
from xlsenti.models.classes import classes_of
from xlsenti.models.model import Model, NeutralBand, Thresholds, Weights
from xlsenti.models.views import SIGNALS, VIEWS, EncoderView, RuleView, View
from xlsenti.numeric.arrays import Floats
from xlsenti.numeric.calibration import Calibration
from xlsenti.text import Language
from xlsenti.text.grammar import whole_settings

FORMAT = 2
MOST_BYTES = 256 << 20
"""With `MOST_TERMS` terms, the largest model that classifies a file of any size in 2 GB of memory."""
MOST_JSON_BYTES = 1 << 26
MOST_JSON_MARKS = 5 * MOST_TERMS + 100_000
"""Brackets, commas and colons, each of which can stand for 100 bytes of memory. A lexicon's term takes five."""
MOST_VIEWS = 8
_CHUNK = 1 << 20
_LARGEST_NUMBER = 1e30

_NAME, _HEAD, _PORTABLE = "xlsenti model", "model.json", "portable"
_FOREIGN = "this is not an xlsenti model; give a file made by train, adapt, cotrain or propagate --save-model"
_LIMITS = f"a model may unpack to {MOST_BYTES >> 20} MB and hold {MOST_TERMS:,} terms"
_TOO_LARGE = f"it would unpack to too much: {_LIMITS}; make it again with fewer rows or a smaller lexicon"
_DAMAGE = (
    *(ArithmeticError, AttributeError, EOFError, LookupError, OSError, RuntimeError, TypeError, ValueError),
    *(re.error, zipfile.BadZipFile, zlib.error),
)


class _Refusal(Exception):
    """A reason why an undamaged file cannot be used."""


class _Archive(io.FileIO):
    """A file that refuses a huge read, by which `zipfile` would load an endless list of members."""

    def read(self, size: int | None = -1, /) -> bytes:
        if size is not None and size > _CHUNK:
            raise ValueError("its list of members is too long")
        return super().read(size)


@contextmanager
def model_draft(path: PathLike, inputs: Iterable[PathLike | None] = ()) -> Iterator[Path]:
    """Give a temporary file for a model, which takes the place of `path` on success. Refuse to replace a table."""
    with atomic_output(path, inputs) as draft:
        if Path(path).suffix.lower() in (*EXTENSIONS, ".xls", ".xlsm", ".ods") and has_contents(path):
            with suppress(OSError), open(path, "rb") as earlier:
                if _HEAD.encode() not in earlier.read(64):  # a model's first member
                    raise InputError("a model would replace this table; give it another name", path)
        yield draft


def save_model(model: Model, path: str | Path, inputs: Iterable[str | Path | None] = ()) -> None:
    """Write `model` to `path`, whole or not at all, and never over one of `inputs`. Equal models give equal bytes."""
    added: dict[str, Any] = {} if model.signal_weights is None else {"signals": model.signal_weights.tolist()}
    added |= {"thresholds": np.array(model.thresholds).tolist()} if model.thresholds else {}
    head = {
        "name": _NAME,
        "format": FORMAT if added or "texts" in (view.kind for view in model.views) else 1,
        "version": __version__,
        "notes": dict(model.notes),
        "classes": model.classes,
        **_calibration_settings(model),
        **added,
        "neutral": model.neutral._asdict(),
        "language": whole_settings(model.language.grammar),
        "views": [{"kind": view.kind, "settings": view.settings()} for view in model.views],
    }
    tables = {str(number): table for number, table in enumerate(model.weights)}
    if model.portable:
        head[_PORTABLE] = _calibration_settings(model.portable)
        [tables[_PORTABLE]] = model.portable.weights
    members = {_HEAD: json.dumps(head, separators=(",", ":"), allow_nan=False).encode()}
    for name, (keys, values) in tables.items():
        members |= {f"{name}.keys": keys.astype("<u8").tobytes(), f"{name}.weights": values.astype("<f4").tobytes()}
    if _too_large(len(members[_HEAD]), sum(map(len, members.values()))) or _marks(members[_HEAD]) > MOST_JSON_MARKS:
        raise InputError(f"the model is too large: {_LIMITS}; use fewer rows or a smaller lexicon", path)
    with model_draft(path, inputs) as temporary, zipfile.ZipFile(temporary, "w") as archive:
        for name, content in members.items():
            compression = zipfile.ZIP_DEFLATED if name == _HEAD else zipfile.ZIP_STORED
            archive.writestr(zipfile.ZipInfo(name), content, compression, compresslevel=3)


def load_model(path: str | Path) -> Model:
    """Open a model that `train`, `adapt`, `cotrain`, `propagate` or an estimator's `save` wrote.

    Parameters
    ----------
    path : str or Path
        The model's file. Opening it runs no code from it. A damaged or foreign file raises `InputError`.
    """
    try:
        stream = _Archive(path)
    except OSError as error:
        raise InputError(f"cannot read the model ({error.strerror}); check its path", path) from error
    try:
        with stream:
            if stream.read(2) != b"PK":
                raise _Refusal(_FOREIGN)
            with zipfile.ZipFile(stream) as archive:
                return _model(archive)
    except _Refusal as refusal:
        raise InputError(str(refusal), path) from None
    except MemoryError:
        raise InputError("the model does not fit in memory; give it more, or make a smaller one", path) from None
    except _DAMAGE as error:
        raise InputError(f"the model is damaged ({str(error)[:80]}); copy it or make it again", path) from error


def _model(archive: zipfile.ZipFile) -> Model:
    if _HEAD not in archive.namelist():
        raise _Refusal(_FOREIGN)
    if _too_large(archive.getinfo(_HEAD).file_size, sum(member.file_size for member in archive.infolist())):
        raise _Refusal(_TOO_LARGE)
    if _marks(text := _member(archive, _HEAD)) > MOST_JSON_MARKS:
        raise _Refusal(_TOO_LARGE)
    head = json.loads(text)
    if not isinstance(head, dict) or head.get("name") != _NAME:
        raise _Refusal(_FOREIGN)
    if head["format"] > FORMAT:
        raise _Refusal(f"its format is {head['format']}, and the latest known here is {FORMAT}; upgrade xlsenti")
    if len(head["views"]) > MOST_VIEWS:
        raise ValueError(f"it has more than {MOST_VIEWS} views")
    language, classes = Language(head["language"]["code"], head["language"]), tuple(head["classes"])
    for pattern, replacement in language.grammar.respellings.items():
        re.sub(pattern, replacement, "")  # or else a wrong one would fail in the middle of a run
    views = tuple(_view(language, **view) for view in head["views"])
    model = _linear(archive, head, classes, {str(number): view for number, view in enumerate(views)})
    if _PORTABLE in head:
        [encoder] = (view for view in views if isinstance(view, EncoderView))
        model = replace(model, portable=_linear(archive, head[_PORTABLE], classes, {_PORTABLE: encoder}))
    if "signals" in head:
        shape = SIGNALS * sum(isinstance(view, RuleView) for view in views), len(model.calibration.slopes)
        model = replace(model, signal_weights=_array(head["signals"], shape))
    if "thresholds" in head:
        model = replace(model, thresholds=Thresholds(*_array(head["thresholds"], (2, len(classes)))))
    neutral = NeutralBand(*(float(head["neutral"][name]) for name in NeutralBand._fields))
    if not _is_moderate(neutral) or not all(isinstance(note, str) for note in head["notes"].values()):
        raise ValueError("its neutral band or notes make no sense")
    return replace(model, neutral=neutral, notes=head["notes"])


def _calibration_settings(model: Model) -> dict[str, Any]:
    return {name: part.tolist() for name, part in model.calibration._asdict().items()}


def _linear(archive: zipfile.ZipFile, head: dict[str, Any], classes: tuple[str, ...], views: dict[str, View]) -> Model:
    """Read one linear model. `views` are keyed by the names of their members in the archive."""
    calibration = Calibration(
        np.array(head["slopes"], float).reshape(-1, len(classes)), np.array(head["bias"], float).reshape(len(classes))
    )
    has_shape = views and len(classes) >= 2 and 1 <= len(calibration.slopes) <= len(classes)
    if not has_shape or classes != classes_of(classes) or not _is_moderate(np.vstack(calibration)):
        raise ValueError("its views, classes or calibration make no sense")
    weights = tuple(_weights(archive, name, len(calibration.slopes)) for name in views)
    return Model(tuple(views.values()), classes, weights, calibration)


def _view(language: Language, kind: str, settings: dict[str, Any]) -> View:
    if kind not in VIEWS:
        raise _Refusal(f"it has a view of the kind {kind[:40]!r}, which is not known here; upgrade xlsenti")
    return VIEWS[kind].from_settings(language, settings)


def _weights(archive: zipfile.ZipFile, name: str, decisions: int) -> Weights:
    if archive.getinfo(f"{name}.keys").file_size / 8 * decisions != archive.getinfo(f"{name}.weights").file_size / 4:
        raise ValueError("its keys and weights differ in number")
    keys = np.frombuffer(_member(archive, f"{name}.keys"), "<u8")
    if (keys[1:] <= keys[:-1]).any():
        raise ValueError("its keys are out of order")
    values = np.frombuffer(_member(archive, f"{name}.weights"), "<f4").reshape(len(keys), decisions)
    if not _is_moderate(values):
        raise ValueError("its weights make no sense")
    return Weights(keys, values)


def _array(numbers: ArrayLike, shape: tuple[int, int]) -> Floats:
    if not _is_moderate(array := np.array(numbers, float).reshape(shape)):
        raise ValueError("its signals or thresholds make no sense")
    return array


def _is_moderate(numbers: ArrayLike) -> bool:
    """Tell whether these are numbers whose sums and products stay finite."""
    return bool(np.min(numbers, initial=0) > -_LARGEST_NUMBER and np.max(numbers, initial=0) < _LARGEST_NUMBER)


def _member(archive: zipfile.ZipFile, name: str) -> bytearray:
    """Unpack a member, and no more of it than the archive declares, which only deflate can ensure."""
    member = archive.getinfo(name)
    if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise ValueError("its compression is not deflate")
    content, size = bytearray(min(member.file_size, member.compress_size)), 0
    with archive.open(member) as stream:
        while chunk := stream.read(_CHUNK):
            content[size : (size := size + len(chunk))] = chunk
    if size != member.file_size:
        raise ValueError(f"{name} is not of its stated size")
    return content


def _too_large(head: int, total: int) -> bool:
    return head > MOST_JSON_BYTES or total > MOST_BYTES


def _marks(text: bytes | bytearray) -> int:
    return sum(map(text.count, b"[{,:"))
