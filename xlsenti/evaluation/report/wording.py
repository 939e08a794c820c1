"""The page's words and numbers in the language of its reader."""

import tomllib
from pathlib import Path

from xlsenti.errors import InputError

WORDING: dict[str, dict[str, str]] = tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))


class Wording:
    def __init__(self, code: str) -> None:
        if code not in WORDING:
            raise InputError(f"a report cannot be written in {code!r}; choose {' or '.join(WORDING)}")
        self.code, self._phrases = code, WORDING[code]
        self._marks = str.maketrans({",": self("thousands"), ".": self("decimal"), "-": "−"})

    def __call__(self, key: str, /, **values: object) -> str:
        return self._phrases[key].format(**values)

    def number(self, value: float, form: str = ",.10g") -> str:
        return format(value, form).translate(self._marks)

    def percent(self, part: float, whole: float = 1, decimals: int = 1) -> str:
        return self("percent", number=self.number(100 * part / whole if whole else 0, f".{decimals}f"))
