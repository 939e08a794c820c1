"""Find and read each language's files among GATITOS, the wordnet links and the Wiktionary glosses."""

import tarfile
import tomllib
from collections import ChainMap, defaultdict
from itertools import chain
from pathlib import Path

import langcodes

from xlsenti.text import Language, get_language
from xlsenti.translation.dictionary import Dictionary, read_dictionary

SOURCES = tomllib.loads(Path(__file__).with_name("sources.toml").read_text(encoding="utf-8"))
ARCHIVES = ("gatitos.tar.xz", "wiktionary-glosses.tar.xz", "wordnet-links.tar.xz")
GATITOS, GLOSSES, LINKS, BAHASA = "GATITOS", "Wiktionary glosses", "Wiktionary links", "Wordnet Bahasa"
"""The sources, in the order in which their translations rank. NOTICE.md credits each under this name."""


def unpack(open_data: Path, folder: Path) -> dict[str, list[Path]]:
    """Unpack the archives into `folder`, and give each language's files by its code, the best first."""
    for name in ARCHIVES:
        with tarfile.open(open_data / name) as archive:
            for member in archive:
                if stream := archive.extractfile(member):
                    (folder / Path(member.name).name).write_bytes(stream.read())
    return files_by_language([*folder.iterdir(), *open_data.glob("wn-wikt-*.tab")])


def files_by_language(paths: list[Path]) -> dict[str, list[Path]]:
    """Group the open files by language, with its scripts and regions merged and the files that it shares added.

    A language that has only a model-written dictionary is listed with no files.
    """
    own = defaultdict(list)
    order = (GATITOS, GLOSSES, LINKS, BAHASA)
    for path in sorted(paths, key=lambda path: (order.index(source_of(path)), len(path.name), path.name)):
        if path.name not in SOURCES["left_out"]:
            own[_code(path)].append(path)
    shared = {code: [path for other in others for path in own[other]] for code, others in SOURCES["shared"].items()}
    written = (path.parent.name for path in Path(__file__).parent.glob("*/dictionary.tsv"))
    return {code: own[code] + shared.get(code, []) for code in sorted({*own, *shared, *written})}


def source_of(path: Path) -> str:
    """The name of the collection that a file is from."""
    kinds = {"en_": GATITOS, "wn-wikt-": LINKS, "wn-data-": BAHASA}
    return next((source for start, source in kinds.items() if path.name.startswith(start)), GLOSSES)


def read_all(paths: list[Path], language: Language) -> list[Dictionary]:
    """The files as one dictionary from English for each source, named after it."""
    parts = defaultdict(list)
    for path in paths:
        parts[source_of(path)].append(read_dictionary(path, get_language("en"), language))
    return [
        Dictionary(chain(*(one.pairs for one in read)), source, ChainMap(*(dict(one.lemmas) for one in read)))
        for source, read in parts.items()
    ]


def english_name(code: str) -> str:
    return str(SOURCES["names"].get(code) or langcodes.get(code, normalize=False).language_name())


def _code(path: Path) -> str:
    source = source_of(path)
    tag = path.name.partition("-English")[0] if source == GLOSSES else path.stem[3 if source == GATITOS else -3 :]
    if tag in SOURCES["codes"]:
        return str(SOURCES["codes"][tag])
    if source == GLOSSES:
        return str(langcodes.find(tag, "en").language)
    return (tag if source == GATITOS else langcodes.standardize_tag(tag, macro=True)).partition("-")[0]
