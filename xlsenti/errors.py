"""The errors that xlsenti raises on purpose."""

from os import PathLike


class XlsentiError(Exception):
    """A failure whose message names the cause and the remedy."""


class InputError(XlsentiError, ValueError):
    """Bad usage or input, placed by file and row where there is one."""

    def __init__(self, problem: str, path: str | PathLike[str] | None = None, row: int | None = None) -> None:
        place = "" if path is None else f"{path}: " if row is None else f"{path}, row {row}: "
        super().__init__(place + problem)
