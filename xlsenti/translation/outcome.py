"""What a translator reports."""

from dataclasses import dataclass
from typing import NamedTuple

from xlsenti.errors import XlsentiError


class IncompleteError(XlsentiError):
    """Some texts have no translation. `outcome` holds those that do."""

    def __init__(self, message: str, outcome: "Outcome") -> None:
        super().__init__(message)
        self.outcome = outcome


@dataclass(frozen=True)
class Outcome:
    """A translation or None for each text, in order. Where there is a None, `problem` says why and what to do.

    `failed` tells an engine's failure or spent quota from the user's own budget, and from the gaps of a table.
    """

    translations: list[str | None]
    problem: str = ""
    failed: bool = False

    @property
    def remaining(self) -> int:
        return self.translations.count(None)

    def shortfall(self, unit: str = "texts") -> str:
        """How many remain, why, and how to resume."""
        return f"{self.remaining:,} of {len(self.translations):,} {unit} remain untranslated: {self.problem}"

    def complete(self) -> list[str]:
        """All the translations, or else an `IncompleteError`."""
        if self.remaining:
            raise IncompleteError(self.shortfall(), self)
        return [translation or "" for translation in self.translations]


class Attempt(NamedTuple):
    """The translations that could be had, by text, and an `Outcome`'s account of any others."""

    made: dict[str, str]
    problem: str
    failed: bool


@dataclass(frozen=True)
class Estimate:
    """The distinct texts that have a letter, how many of them are cached, and what sending the rest would take."""

    texts: int = 0
    cached: int = 0
    characters: int = 0
    requests: int = 0

    def __add__(self, other: "Estimate") -> "Estimate":
        return Estimate(**{name: count + getattr(other, name) for name, count in vars(self).items()})
