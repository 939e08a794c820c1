"""Rebuild xlsenti/data/ from the word lists beside this file and from the open data that README.md names."""

import argparse
import gzip
import os
import re
import sys
import tempfile
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from importlib import resources
from pathlib import Path

import wordfreq

sys.path.insert(0, str(Path(__file__).parents[1]))  # so that it runs as a script

from lexicons.language_profiles import compile_profiles
from lexicons.open_dictionaries import LINKS, english_name, unpack
from lexicons.other_languages import LIST, Builder
from lexicons.turkish_dictionary import ranked_rows
from lexicons.turkish_endings import compile_tables
from lexicons.turkish_morphology import distil
from xlsenti.lexicon import Entry, Lexicon, read_lexicon, sentiwordnet, shipped_lexicon, write_lexicon
from xlsenti.lexicon.building import build_lexicon
from xlsenti.lexicon.opinions import OPINIONS
from xlsenti.rules.classifier import COMPILED_INDEX, Rules
from xlsenti.shipped import DATA
from xlsenti.text import Analyser, Language, get_language
from xlsenti.text.arrays import save_arrays
from xlsenti.text.detection import PROFILES
from xlsenti.text.frequencies import frequencies
from xlsenti.translation.dictionary import read_dictionary
from xlsenti.translation.dictionary.wordnet import COLUMNS, read_synsets

LISTS = Path(__file__).parent
WIKTIONARY = "Wiktionary links of the Extended Open Multilingual Wordnet (Bond and Foster 2013)"
OPEN_LEXICONS = f"{sentiwordnet.CREDIT}; Hu and Liu 2004; VADER (Hutto and Gilbert 2014)"
UNREVIEWED = 0.5
"""The weight of a score that the model-labelled lists do not confirm."""
REVIEWED = 3.0
"""The Zipf frequency from which the Turkish lists are taken to be complete."""
HU_LIU_SCORE = 0.45
"""Their lists give only a word's sign."""
VADER_DIVISOR = 5
"""Brings its ratings, which stay within 4 of 0, to the scale of the other lists."""
STRONG_ADJECTIVE = 0.6
"""The least SentiWordNet score of an adjective that joins the English lexicon though no list has it."""
OPINION_WEIGHTS = {"hu-liu": 1 / 3, "vader": 0.25, "model-labelled": 0.5}


def build_sentiwordnet(source: Path, out: Path) -> None:
    synsets = read_synsets(source / "SentiWordNet_3.0.0.txt")
    rows = [[f"# {sentiwordnet.CREDIT}, {sentiwordnet.LICENCE}"], [f"# {COLUMNS[0]}", *COLUMNS[1:]]]
    for synset in synsets.values():
        terms = " ".join(f"{word.replace(' ', '_')}#{rank}" for word, rank in synset.senses)
        rows.append([synset.id[-1], synset.id[:-2], f"{synset.positivity:g}", f"{synset.negativity:g}", terms])
    _write_rows(rows, out / "sentiwordnet.tsv")


def build_morphology(source: Path, out: Path) -> None:
    stems, suffixes = distil(wordfreq.get_frequency_dict("tr"))
    save_arrays(compile_tables(stems, suffixes), out / "tr/morphology.arrow")


def build_indexes(source: Path, out: Path) -> None:
    """The other lexicons are small enough to be indexed as they are loaded."""
    for code in ("en", "tr"):
        save_arrays(Rules(get_language(code)).compile(), out / code / COMPILED_INDEX)


def build_profiles(source: Path, out: Path) -> None:
    save_arrays(compile_profiles(), out / PROFILES.name)


def build_common_words(source: Path, out: Path) -> None:
    rows = [
        (code, " ".join([word for word in wordfreq.top_n_list(code, 200, "small") if word.isalpha()][:100]))
        for code in sorted(wordfreq.available_languages("small"))
    ]
    _write_rows([("language", "words"), *rows], out / "common-words.tsv")


def build_dictionary(source: Path, out: Path) -> None:
    for codes in (("en", "tr"), ("tr", "en")):
        _write_rows(_dictionary_rows(source, *map(get_language, codes)), out / f"{'-'.join(codes)}-dictionary.tsv")


def _dictionary_rows(folder: Path, source: Language, target: Language) -> list[Sequence[str]]:
    written, opposite = (
        read_dictionary(LISTS / "dictionary" / f"{left.code}-{right.code}.tsv", left, right)
        for left, right in ((source, target), (target, source))
    )
    links = read_dictionary(folder / "wn-wikt-tur.tab", source, target)
    rows = ranked_rows(source, written, opposite, links, lambda word: wordfreq.zipf_frequency(word, target.code))
    credit = f"# Model-written lists of xlsenti; {WIKTIONARY}. CC BY-SA 4.0; see NOTICE.md"
    return [[credit], [source.code, target.code, "pos", "synset", "origin"], *rows]


def build_lexicons(source: Path, out: Path) -> None:
    english, turkish = get_language("en"), get_language("tr")
    hu_liu, vader = _hu_liu(source, english), _vader(english)
    labelled = read_lexicon(LISTS / "en" / "reviews.tsv", english)
    write_lexicon(_opinions({"hu-liu": hu_liu, "vader": vader, "model-labelled": labelled}), out / OPINIONS)
    listed = Lexicon([*hu_liu.entries, *vader.entries], english)
    adjectives = [
        Entry(entry.term, UNREVIEWED * entry.score, source=entry.source)
        for entry in sentiwordnet.compile_lexicon("weighted", source / "SentiWordNet_3.0.0.txt").entries
        if entry.pos == "adjective"
        and abs(entry.score) >= STRONG_ADJECTIVE
        and entry.term.isalpha()
        and entry.term not in listed
    ]
    write_lexicon(_with_lists([*listed.entries, *adjectives], english, OPEN_LEXICONS), out / "en/lexicon.tsv")
    # The lists cover the frequent Turkish words, so one that they leave out is neutral.
    built = [
        entry._replace(score=UNREVIEWED * entry.score)
        for entry in build_lexicon(turkish).entries
        if entry.source != "emoji" and frequencies(turkish).zipf(entry.term) < REVIEWED
    ]
    write_lexicon(_with_lists(built, turkish, f"{OPEN_LEXICONS}; {WIKTIONARY}"), out / "tr/lexicon.tsv")


def _hu_liu(source: Path, english: Language) -> Lexicon:
    entries = []
    for polarity, score in (("positive", HU_LIU_SCORE), ("negative", -HU_LIU_SCORE)):
        lines = (source / f"opinion-lexicon-{polarity}-words.txt").read_text(encoding="latin-1").splitlines()
        entries += [Entry(word, score, source="hu-liu") for word in lines if word[:1].isalpha()]
    return Lexicon(entries, english)


def _vader(english: Language) -> Lexicon:
    lines = (resources.files("vaderSentiment") / "vader_lexicon.txt").read_text(encoding="utf-8").splitlines()
    rows = (line.split("\t") for line in lines)
    entries = (Entry(word, float(rating) / VADER_DIVISOR, source="vader") for word, rating, *_ in rows)
    return Lexicon((entry for entry in entries if entry.term.isalpha() and len(entry.term) > 2), english)


def _opinions(lists: dict[str, Lexicon]) -> Lexicon:
    """The English evidence of `lexicon build`: a weighted sum, so that a word on which the lists agree is stronger."""
    entries = []
    for term in {term for lexicon in lists.values() for term in lexicon}:
        parts = {
            name: OPINION_WEIGHTS[name] * lexicon[term].score for name, lexicon in lists.items() if term in lexicon
        }
        entries.append(Entry(term, round(sum(parts.values()), 3) + 0.0, source="; ".join(parts)))
    notes = {"sources": f"model-labelled English list of xlsenti; {OPEN_LEXICONS}", "licence": "CC BY-SA 4.0"}
    return Lexicon(entries, get_language("en"), notes)


def _with_lists(entries: Iterable[Entry], language: Language, credit: str) -> Lexicon:
    """Lay the language's model-labelled lists over `entries`."""
    labelled = Lexicon(
        (
            entry._replace(source=f"model-labelled/{path.stem}")
            for path in [*sorted((LISTS / language.code).glob("*.tsv")), LISTS / "emoji.tsv"]
            for entry in read_lexicon(path, language).entries
        ),
        language,
    )
    # An open entry for `wars` must not outrank the lists' score for `war`.
    entries = list(entries)
    readings = Analyser.of(language, labelled).read([entry.term for entry in entries])
    kept = [
        entry
        for entry, words in zip(entries, readings, strict=True)
        if not any(term in labelled for word in words[-1:] for term in word.bases) and entry.term not in labelled
    ]
    notes = {"sources": f"model-labelled lists of xlsenti; {credit}", "licence": "CC BY-SA 4.0; see NOTICE.md"}
    return Lexicon((e._replace(score=round(e.score, 3)) for e in (*kept, *labelled.entries)), language, notes)


def build_languages(source: Path, out: Path, codes: Sequence[str] = ()) -> None:
    """Build every other language's folder, or those of `codes`."""
    with tempfile.TemporaryDirectory() as scratch:
        files = unpack(source, Path(scratch))
        builder = Builder(files)
        for code in codes or files:
            builder.write(code, out)


def build_list(source: Path, out: Path) -> None:
    """List the shipped languages, with the accuracies that benchmarks/languages.py has saved."""
    lines = (LISTS / "accuracy.tsv").read_text(encoding="utf-8").splitlines()
    measured = {code: rest for code, *rest in (line.split("\t") for line in lines)}
    rows = [("code", "name", "terms", "sources", "licence", "accuracy", "measured_on")]
    for code in sorted(path.parent.name for path in DATA.glob("*/lexicon.tsv*")):
        lexicon = shipped_lexicon(get_language(code))
        own = [entry for entry in lexicon.entries if entry.score and not re.search("emoji|^lexicon of", entry.source)]
        sources, licence = lexicon.notes["sources"], lexicon.notes["licence"].partition(";")[0]
        if code in ("en", "tr"):  # their notes give whole credits, which NOTICE.md repeats
            sources = "; ".join([LIST, "SentiWordNet", "Hu and Liu", "VADER", *[LINKS] * (code == "tr")])
        accuracy, corpus = measured.get(code, ("", ""))
        rows.append((code, english_name(code), str(len(own)), sources, licence, accuracy, corpus))
    _write_rows(rows, out / "languages.tsv")


def _write_rows(rows: Iterable[Sequence[str]], path: Path) -> None:
    path.write_text("".join("\t".join(row) + "\n" for row in rows), encoding="utf-8", newline="")


# Later steps read what earlier ones wrote, through the library.
STEPS: dict[str, Callable[[Path, Path], None]] = {
    "sentiwordnet": build_sentiwordnet,
    "morphology": build_morphology,
    "profiles": build_profiles,
    "common-words": build_common_words,
    "dictionary": build_dictionary,
    "lexicons": build_lexicons,
    "indexes": build_indexes,
    "languages": build_languages,
    "list": build_list,
}


def _contents(path: Path) -> bytes | None:
    """A table's text. Builds of zlib differ in how they compress it."""
    if not path.is_file():
        return None
    return gzip.decompress(path.read_bytes()) if path.suffix == ".gz" else path.read_bytes()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", action="append", choices=STEPS, help="run only this step")
    parser.add_argument("--lang", action="append", metavar="CODE", help="of the other languages, build only this")
    parser.add_argument("--check", action="store_true", help="write nothing, and fail if a table is not current")
    parser.add_argument("--open", type=Path, default=Path(os.environ.get("XLSENTI_DATA", ".")) / "open", metavar="DIR")
    arguments = parser.parse_args()
    if not arguments.open.is_dir():
        parser.error(f"{arguments.open} is not a folder; lexicons/README.md says what --open needs")
    with tempfile.TemporaryDirectory() as scratch:
        for code in ("en", "tr"):
            Path(scratch, code).mkdir()
        steps = STEPS | {"languages": partial(build_languages, codes=arguments.lang or ())}
        for name in arguments.only or STEPS:
            steps[name](arguments.open, Path(scratch) if arguments.check else DATA)
        built = sorted(str(path.relative_to(scratch)) for path in Path(scratch).rglob("*.*"))
        stale = [name for name in built if _contents(Path(scratch, name)) != _contents(DATA / name)]
    if stale:
        sys.exit(f"not current: {', '.join(stale)}. Run python lexicons/build.py")


if __name__ == "__main__":
    main()
