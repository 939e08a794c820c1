"""The `table` engine, which replays translations that the user already has."""

from collections.abc import Sequence

from xlsenti.corpus.source import PathLike
from xlsenti.errors import InputError
from xlsenti.text.alphabet import composed
from xlsenti.translation.engines import has_letter
from xlsenti.translation.tables import read_translations


class TableEngine:
    """Looks texts up as typed, or else without regard to spacing. A text's first translation wins."""

    checked = False

    def __init__(self, source: str, target: str, *, tables: Sequence[PathLike] = ()) -> None:
        if not tables:
            raise InputError("the table engine needs the translations that you have; give `tables=`")
        self._exact: dict[str, str] = {}
        self._loose: dict[str, str] = {}
        for text, translation in read_translations(tables, source, target):
            self._exact.setdefault(text, translation)
            self._loose.setdefault(_loosened(text), translation)
        if not self._exact:
            problem = f"there are no translations from {source!r} to {target!r}; check the languages"
            raise InputError(problem, tables[0])

    def translate(self, texts: Sequence[str]) -> list[str | None]:
        return list(map(self._find, texts))

    def _find(self, text: str) -> str | None:
        if (found := self._look_up(text)) is not None or "\n" not in text:
            return found
        title, body = map(self._look_up, text.split("\n", 1))  # a corpus joins them so
        return None if title is None or body is None else f"{title}\n{body}"

    def _look_up(self, text: str) -> str | None:
        found = self._exact.get(text, self._loose.get(_loosened(text)))
        return text if found is None and not has_letter(text) else found


def _loosened(text: str) -> str:
    return " ".join(composed(text).split())
