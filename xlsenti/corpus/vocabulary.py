"""The column names, label words and code pages of vocabulary.toml."""

import re
import tomllib
import unicodedata
from pathlib import Path

_DATA = tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))
_LETTERS = str.maketrans(_DATA["letters"])

_TAIL = f"[\x80-\xbf{bytes(range(0x80, 0xA0)).decode('cp1252', 'ignore')}]"
_LATIN = f"[Â-Å]{_TAIL}|(?:[Î-ÑĞ×-Û]{_TAIL}){{2}}|[à-çêëìíï]{_TAIL}{{2}}|[ðğ][Ÿ\x9f]{_TAIL}"
MOJIBAKE = f"{_LATIN}|√[ßº∂áúñ©®°≠≥§¢]|[ƒ≈][±∞üû]|‚Ä|\uf8ffü|(?:[РС][Ђ-Џђ-џ°-»‚-›]){{2}}"
"""A pattern for misread UTF-8: in a Latin code page (a letter, two, a sign or an emoji), Mac Roman or windows-1251."""


def repair_mojibake(text: str) -> str:
    """Restore UTF-8 that was misread in another encoding and saved so: `Ã§ok` becomes `çok`."""
    import ftfy

    # ftfy leaves a short text such as `hoÅŸ` alone unless something beside it is certainly misread in the same way.
    witness = "Â§" if re.search(_LATIN, text) else "‚Äô" if re.search("[√ƒ≈Ä\uf8ff]", text) else "вЂ™"
    repaired = ftfy.fix_encoding(f"{text}\n{witness}").rpartition("\n")[0]
    return repair_mojibake(repaired) if len(repaired) < len(text) and re.search(MOJIBAKE, repaired) else repaired


def fold(name: str) -> str:
    """Reduce a name to its plain letters and digits. A name that has none stands for itself."""
    if not name.isascii() and re.search(MOJIBAKE, name):
        name = repair_mojibake(name)
    letters = unicodedata.normalize("NFKD", name).casefold().translate(_LETTERS)
    return "".join(filter(str.isalnum, letters)) or name.strip()


def code_page(language: str) -> str:
    """The encoding in which Windows saves the language."""
    pages: dict[str, str | list[str]] = _DATA["code_pages"]
    code = language.lower().replace("_", "-").partition("-")[0]
    listed = (page for page, codes in pages.items() if isinstance(codes, list) and code in codes)
    return next(listed, str(pages["default"]))


COLUMN_NAMES: dict[str, list[str]] = _DATA["columns"]
LABEL_WORDS: dict[str, str] = {fold(word): label for label, words in _DATA["labels"].items() for word in words}
ERROR_CELLS = frozenset(_DATA["cells"]["errors"])
NO_TEXT = ERROR_CELLS | frozenset(_DATA["cells"]["no_text"])
MENTION_COLUMNS = ("row", "topic", "category", "polarity", "score", "start", "end", "quote")
"""The first columns of what `topics` writes."""
SURVEY_MARKS = tuple(_DATA["cells"]["survey"])
MISSING_WORDS, STAR_WORDS, UNIT_WORDS, TOTAL_WORDS, MEAN_WORDS, HEADER_WORDS, VAGUE_NAMES, SUBJECT_NAMES = (
    frozenset(map(fold, _DATA["cells"][kind]))
    for kind in ("missing", "stars", "units", "totals", "means", "headers", "vague", "subjects")
)
