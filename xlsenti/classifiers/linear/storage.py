"""Model files: a ZIP archive of JSON and raw arrays, so that opening one runs no code. See docs/learning.md."""

import importlib
import json
import re
import zipfile
import zlib
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from xlsenti import __version__
from xlsenti.classifiers.linear.classes import classes_of
from xlsenti.classifiers.linear.encoding import EncoderView
from xlsenti.classifiers.linear.model import Model, NeutralBand, Weights
from xlsenti.classifiers.linear.views import View
from xlsenti.corpus import atomic_output
from xlsenti.errors import InputError
from xlsenti.numeric.calibration import Calibration
from xlsenti.text import Language
from xlsenti.text.grammar import whole_settings

FORMAT = 1
VIEWS = {
    "words": "classifiers.linear.views.WordView",
    "rules": "classifiers.linear.views.RuleView",
    "encoder": "classifiers.linear.encoding.EncoderView",
}
MOST_BYTES = 1 << 30
MOST_JSON_BYTES = 1 << 26

_NAME, _HEAD, _PORTABLE = "xlsenti model", "model.json", "portable"
_FOREIGN = "this is not an xlsenti model; give a file made by train, adapt, cotrain or propagate --save-model"
_DAMAGE = (
    *(ArithmeticError, AttributeError, EOFError, LookupError, OSError, RuntimeError, TypeError, ValueError),
    *(re.error, zipfile.BadZipFile, zlib.error),
)


class _Refusal(Exception):
    """A sound file that cannot be used."""


def save_model(model: Model, path: str | Path, inputs: Iterable[str | Path | None] = ()) -> None:
    """Write the file whole or not at all, and never over one of `inputs`. The same model gives the same bytes."""
    head = {
        "name": _NAME,
        "format": FORMAT,
        "version": __version__,
        "notes": dict(model.notes),
        "classes": model.classes,
        **_calibration_settings(model),
        "neutral": model.neutral._asdict(),
        "language": whole_settings(model.language.grammar),
        "views": [{"kind": view.kind, "settings": view.settings()} for view in model.views],
    }
    tables = {str(number): table for number, table in enumerate(model.weights)}
    if model.portable:
        head[_PORTABLE], [tables[_PORTABLE]] = _calibration_settings(model.portable), model.portable.weights
    members = {_HEAD: json.dumps(head, separators=(",", ":"), allow_nan=False).encode()}
    for name, (keys, values) in tables.items():
        members |= {f"{name}.keys": keys.astype("<u8").tobytes(), f"{name}.weights": values.astype("<f4").tobytes()}
    if _too_large(len(members[_HEAD]), sum(map(len, members.values()))):
        raise InputError("the model is too large to be opened again; use fewer rows or a smaller lexicon", path)
    with atomic_output(path, inputs) as temporary, zipfile.ZipFile(temporary, "w") as archive:
        for name, content in members.items():
            archive.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED if name == _HEAD else None, 3)


def load_model(path: str | Path) -> Model:
    """Open a model file, or say in an `InputError` what is wrong with it."""
    try:
        stream = Path(path).open("rb")  # noqa: SIM115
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
    except _DAMAGE as error:
        raise InputError(f"the model is damaged ({str(error)[:80]}); copy it or make it again", path) from error


def _model(archive: zipfile.ZipFile) -> Model:
    if _HEAD not in archive.namelist():
        raise _Refusal(_FOREIGN)
    if _too_large(archive.getinfo(_HEAD).file_size, sum(member.file_size for member in archive.infolist())):
        raise _Refusal("it would unpack to more than a model can; make it again")
    head = json.loads(_member(archive, _HEAD))
    if not isinstance(head, dict) or head.get("name") != _NAME:
        raise _Refusal(_FOREIGN)
    if head["format"] > FORMAT:
        raise _Refusal(f"its format is {head['format']}, and the latest known here is {FORMAT}; upgrade xlsenti")
    language, classes = Language(head["language"]["code"], head["language"]), tuple(head["classes"])
    views = tuple(_view(language, **view) for view in head["views"])
    model = _linear(archive, head, classes, {str(number): view for number, view in enumerate(views)})
    if _PORTABLE in head:
        [encoder] = (view for view in views if isinstance(view, EncoderView))
        model = replace(model, portable=_linear(archive, head[_PORTABLE], classes, {_PORTABLE: encoder}))
    neutral = NeutralBand(*(float(head["neutral"][name]) for name in NeutralBand._fields))
    return replace(model, neutral=neutral, notes=dict(head["notes"]))


def _calibration_settings(model: Model) -> dict[str, Any]:
    return {name: part.tolist() for name, part in model.calibration._asdict().items()}


def _linear(archive: zipfile.ZipFile, head: dict[str, Any], classes: tuple[str, ...], views: dict[str, View]) -> Model:
    """`views` are by the names of their members."""
    calibration = Calibration(
        np.array(head["slopes"], float).reshape(-1, len(classes)), np.array(head["bias"], float).reshape(len(classes))
    )
    weights = tuple(_weights(archive, name, len(calibration.slopes)) for name in views)
    if not views or len(classes) < 2 or classes != classes_of(classes) or not np.isfinite(np.vstack(calibration)).all():
        raise ValueError("its views, classes or calibration make no sense")
    return Model(tuple(views.values()), classes, weights, calibration)


def _view(language: Language, kind: str, settings: dict[str, Any]) -> View:
    if kind not in VIEWS:
        raise _Refusal(f"it has a view of the kind {kind[:40]!r}, which is not known here; upgrade xlsenti")
    module, name = VIEWS[kind].rsplit(".", 1)
    view: View = getattr(importlib.import_module(f"xlsenti.{module}"), name).from_settings(language, settings)
    return view


def _weights(archive: zipfile.ZipFile, name: str, decisions: int) -> Weights:
    keys = np.frombuffer(_member(archive, f"{name}.keys"), "<u8")
    values = np.frombuffer(_member(archive, f"{name}.weights"), "<f4").reshape(len(keys), decisions)
    if (keys[1:] <= keys[:-1]).any() or not np.isfinite(values).all():
        raise ValueError("its weights make no sense")
    return Weights(keys, values)


def _member(archive: zipfile.ZipFile, name: str) -> bytes:
    """No more is unpacked than the archive declares, which other kinds of compression would not ensure."""
    member = archive.getinfo(name)
    if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise ValueError("its compression is not deflate")
    with archive.open(member) as stream:
        return stream.read(member.file_size + 1)


def _too_large(head: int, total: int) -> bool:
    return head > MOST_JSON_BYTES or total > MOST_BYTES
