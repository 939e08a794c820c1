"""Measure lexicon construction: precision, accuracy, the word filter, quotas and mining.

Needs the data in $XLSENTI_DATA. A corpus's even rows, and the gold terms with an even CRC-32, are the development
half; the others are held out. Run from the checkout: python -m benchmarks.lexicons
"""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

import click
import wordfreq

from benchmarks.data import (
    GERMAN_FILE,
    GERMAN_WIKTIONARY,
    HISNET,
    LARGE_DICTIONARY,
    TURKISH,
    TURKISH_WIKTIONARY,
    data_option,
    half_of,
)
from benchmarks.learning import accuracy, corpus
from xlsenti import Lexicon, build_lexicon, read_lexicon
from xlsenti.evaluation.lexicons import Gold, agreement, coverage, read_gold
from xlsenti.lexicon import read_words, shipped_lexicon
from xlsenti.lexicon.machine import most_useful_first
from xlsenti.lexicon.mining import Domain, mine_markers
from xlsenti.lexicon.opinions import shipped_opinions
from xlsenti.lexicon.projection import translate_lexicon
from xlsenti.lexicon.sentiwordnet import compile_lexicon
from xlsenti.rules.classifier import Rules, load_rules
from xlsenti.text import get_language
from xlsenti.text.frequencies import WordFilter
from xlsenti.translation.dictionary import Dictionary, Pair, read_dictionary

FREEDICT = Path("/usr/share/dictd/freedict-eng-tur.index")
FREQUENT_WORDS = "evaluation-only/tr-frequency.txt"
LANGUAGE = get_language("tr")


def accuracies(data: Path, rules: Rules, name: str, *halves: str) -> str:
    """Balanced accuracy on some halves of a corpus."""
    return f"{name} " + " / ".join(f"{accuracy(rules, corpus(data, name, half)):.1f}%" for half in halves)


def precision(lexicon: Lexicon, gold: Gold) -> str:
    found = agreement(lexicon, gold)
    return (
        f"{found.listed:,} listed, {found.listed_positive / found.listed:.1%} positive, "
        f"precision {found.precision:.1%}, right sign {found.sign_accuracy:.1%}, recall {found.recall:.1%}"
    )


def built_twice(dictionary: Path) -> Lexicon:
    with tempfile.TemporaryDirectory() as folder:
        paths = [Path(folder) / f"{seed}.tsv" for seed in (1, 2)]
        for path in paths:
            command = [sys.executable, "-m", "xlsenti", "lexicon", "build", "--dictionary", dictionary, "-o", path]
            subprocess.run(command, env=os.environ | {"PYTHONHASHSEED": path.stem}, check=True, capture_output=True)
        print("the same bytes:", paths[0].read_bytes() == paths[1].read_bytes())
        return read_lexicon(paths[0])


def compare(data: Path, built: Lexicon) -> None:
    dictionary = data / LARGE_DICTIONARY
    gold = read_gold([data / HISNET], LANGUAGE)
    held_out = {term: classes for term, classes in gold.items() if half_of(term) == "odd"}
    frequent = read_words(data / FREQUENT_WORDS, LANGUAGE)[:1000]
    lexicons = {
        "build": built,
        "DICT": translate_lexicon(compile_lexicon(), LANGUAGE, [dictionary]),
        "SWNetTR++": read_lexicon(data / "evaluation-only/SWNetTR++.csv"),
        "build, shipped dictionary": build_lexicon(),
        "build, Wiktionary": build_lexicon("tr", [data / TURKISH_WIKTIONARY]),
    }
    if FREEDICT.exists():
        lexicons["build, FreeDict"] = build_lexicon("tr", [FREEDICT])
    for name, lexicon in lexicons.items():
        rules, covered = Rules(lexicon), coverage(lexicon, frequent)
        print(f"\n{name}: {len(lexicon):,} terms; covers {covered.exact:.1%}, with forms {covered.with_forms:.1%}")
        print(f"  whole: {precision(lexicon, gold)}\n  held out: {precision(lexicon, held_out)}")
        print("  whole / held out:", "; ".join(accuracies(data, rules, name, "all", "odd") for name in TURKISH))
    print("\nDICT as a plain sum:", accuracies(data, Rules(lexicons["DICT"], rules="none"), "tr_products", "all"))
    for least in (0.3, 0.5, 0.7, 0.8):
        surer = build_lexicon("tr", [dictionary], min_confidence=least)
        print(f"confidence {least}: {len(surer):,} terms; held out: {precision(surer, held_out)}")


def german(data: Path) -> None:
    lexicon = build_lexicon("de", [data / GERMAN_WIKTIONARY])
    for file in (None, GERMAN_FILE):
        figures = accuracies(data, load_rules(None, lexicon, language_file=file), "parallel_de", "all", "odd")
        print(f"German, {len(lexicon):,} terms, {'with' if file else 'no'} language file, whole / held out: {figures}")


def word_filter(data: Path) -> None:
    english = wordfreq.top_n_list("en", 2000)
    own = {"tr": read_words(data / FREQUENT_WORDS, LANGUAGE)[:5000], "de": wordfreq.top_n_list("de", 5000)}
    for code, words in own.items():
        accepts = WordFilter(get_language(code)).accepts
        shares = (sum(map(accepts, some)) / len(some) for some in (english, words))
        print("the {} filter accepts {:.1%} of English words and {:.1%} of its own".format(code, *shares))


def quotas(data: Path) -> None:
    """A list with one translation a word stands in for an engine."""
    table = read_dictionary(data / "evaluation-only/en-tr-word-translations.tsv", get_language("en"), LANGUAGE)
    words = most_useful_first(shipped_opinions().worth_translating())
    for count in (500, 2000, len(words)):
        pairs = [Pair(word, translation) for word in words[:count] for translation in table.translations(word)]
        rules, characters = Rules(build_lexicon("tr", [Dictionary(pairs)])), sum(map(len, words[:count]))
        figures = (accuracies(data, rules, name, "odd") for name in TURKISH)
        print(f"{characters:,} characters, held out:", "; ".join(figures))


def mining(data: Path, built: Lexicon) -> None:
    for name in TURKISH:
        rows = corpus(data, name, "even")
        for kind, lexicon in (("built", built), ("shipped", shipped_lexicon(LANGUAGE))):
            mined = mine_markers({name: Domain(rows.texts, rows.labels)}, lexicon)
            before, after = (accuracies(data, Rules(each), name, "odd") for each in (lexicon, mined))
            print(f"mining adds {len(mined) - len(lexicon)} terms to the {kind} lexicon: {before} to {after}")


@click.command(help=__doc__)
@data_option
def main(data: Path) -> None:
    built = built_twice(data / LARGE_DICTIONARY)
    compare(data, built)
    german(data)
    word_filter(data)
    quotas(data)
    mining(data, built)


if __name__ == "__main__":
    main()
