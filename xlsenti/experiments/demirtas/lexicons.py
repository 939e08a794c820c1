"""The projection of SentiWordNet into Turkish (sections 7.2.1 to 7.3.1)."""

from collections.abc import Iterable

from xlsenti.evaluation.lexicons import coverage
from xlsenti.experiments.demirtas.polarity import polarity_tables
from xlsenti.experiments.demirtas.sentiwordnet import thesis_lexicon
from xlsenti.experiments.demirtas.sizes import count, densities
from xlsenti.experiments.setup import Setup
from xlsenti.experiments.sheets import Column, Findings, Sheet
from xlsenti.lexicon import Lexicon, read_words
from xlsenti.lexicon.building import build_lexicon
from xlsenti.lexicon.contexts import CONTEXTS
from xlsenti.lexicon.machine import Machine, most_useful_first
from xlsenti.lexicon.projection import translate_lexicon
from xlsenti.text import get_language
from xlsenti.translation import Estimate
from xlsenti.translation.dictionary import read_dictionary

_FREQUENT = 1000
_TERMS_PER_ROW = 5
"""A run on a limited number of rows translates only so many terms for each."""


def run(setup: Setup) -> Findings:
    data, turkish = setup.data, get_language("tr")
    dictionary = read_dictionary(str(path := data.path("en-tr-dictionary")), get_language("en"), turkish)
    data.record("en-tr-dictionary", len(dictionary.pairs), [path])
    english, built = _source(setup), build_lexicon(turkish, [dictionary])
    lexicons = {
        "DICT": translate_lexicon(english, turkish, [dictionary]),
        "MT": translate_lexicon(english, turkish, machine=_machine(setup)),
        "CONTEXT": translate_lexicon(english, turkish, machine=_machine(setup, CONTEXTS)),
    }
    default = "The default is `lexicon build` with the same dictionary."
    method = f"The weighted lexicon, translated. {default} {setup.substitution}"
    sizes = Sheet("lexicon-sizes", "Figures 7.3, 7.5 and 7.6: Turkish terms", method, "count")
    for name, lexicon in lexicons.items():
        count(sizes, name, lexicon)
    count(sizes, "DICT", built, "default")
    for context in CONTEXTS:
        new = (entry for entry in lexicons["CONTEXT"].entries if f"{setup.engine} {context}" in entry.source)
        count(sizes, f"new by {context}", Lexicon(new, turkish))
    findings: Findings = [sizes]
    with data.optional():
        words = read_words(path := data.path("tr-frequency"), turkish)[:_FREQUENT]
        data.record("tr-frequency", len(words), [path])
        method = (
            f"The share of the {_FREQUENT:,} most frequent word forms in film subtitles that are entries as they "
            f"stand, and that are forms of an entry. The thesis's list is of stems. {default} {setup.substitution}"
        )
        findings.append(covered := Sheet("coverage", "Table 7.2: coverage of frequent words", method))
        for name, lexicon in lexicons.items():
            _cover(covered, name, lexicon, words)
        _cover(covered, "DICT", built, words, "default")
    with data.optional():
        findings += polarity_tables(setup, lexicons)
    return [*findings, densities("Figure 7.7: scores of the Turkish lexicons", lexicons)]


def estimate(setup: Setup) -> Estimate:
    return _machine(setup, CONTEXTS).estimate(_source(setup), get_language("tr"))


def _source(setup: Setup) -> Lexicon:
    lexicon, rows = thesis_lexicon("weighted"), setup.data.most_rows
    if not rows:
        return lexicon
    return Lexicon(map(lexicon.__getitem__, most_useful_first(lexicon)[: _TERMS_PER_ROW * rows]), lexicon.language)


def _machine(setup: Setup, contexts: Iterable[str] = ()) -> Machine:
    return Machine({setup.engine: setup.translator("en", "tr")}, tuple(contexts))


def _cover(sheet: Sheet, name: str, lexicon: Lexicon, words: list[str], column: Column = "thesis") -> None:
    found = coverage(lexicon, words)
    sheet.add(f"{name}, coverage", found.exact, column=column)
    sheet.add(f"{name}, with forms", found.with_forms, column=column)
