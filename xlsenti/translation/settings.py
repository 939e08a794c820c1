"""The user's say in how a slow engine is driven."""

import math
from collections.abc import Callable
from dataclasses import dataclass

from xlsenti.errors import InputError

Progress = Callable[[int, int], object]


@dataclass
class Budget:
    """How many characters may be sent to slow engines. Translators that are given the same one share it."""

    limit: float = math.inf
    spent: int = 0


@dataclass(frozen=True)
class Settings:
    """`workers` and `rate` replace those of the engine's profile. The run stops after `patience` seconds of failures.

    `progress` is called with the texts done and their total. `record` keeps every translation in `Translator.made`.
    """

    workers: int | None = None
    rate: float | None = None
    patience: float = 120
    cache: bool = True
    record: bool = False
    progress: Progress | None = None

    def __post_init__(self) -> None:
        for name in ("workers", "rate", "patience"):
            if (value := getattr(self, name)) is not None and not value > 0:
                raise InputError(f"the engine's {name} must be above 0, not {value}")
