"""Which model is meant."""

from typing import NamedTuple


class Identity(NamedTuple):
    """A hub name and its commit, or a folder's full path and a checksum of its files."""

    model: str
    revision: str
