"""Tell whether a lexicon or file is the same as in an earlier call."""

import hashlib
import os
from collections.abc import Hashable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from xlsenti.lexicon import Lexicon


@dataclass(frozen=True)
class ByContent:
    """An argument for `lru_cache` that equals another where their contents are equal."""

    value: Any = field(compare=False)
    content: Hashable


def by_content(value: object) -> ByContent:
    """For a dict, a file's path or an object that never changes. Any other value equals no earlier one."""
    if isinstance(value, str | Path) and os.path.isfile(value) and os.access(value, os.R_OK):
        with open(value, "rb") as stream:
            return ByContent(value, (str(value), hashlib.file_digest(stream, "sha1").digest()))
    if isinstance(value, dict):
        return ByContent(value, repr(value))
    return ByContent(value, id(value) if value is None or isinstance(value, Lexicon) else object())
