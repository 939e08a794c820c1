"""Find a domain's sentiment markers in labelled texts (Ponomareva 2014, section 4.2.2.3)."""

import math
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from xlsenti.errors import InputError
from xlsenti.interpreter import collection_paused
from xlsenti.lexicon.lexicon import BuildLog, Entry, Lexicon, joined
from xlsenti.numeric.feature_scores import likelihood_ratio
from xlsenti.text import Analyser, Word
from xlsenti.text.arrays import Ints, numbered

_CLASSES = ("positive", "negative")
_FEWEST_TEXTS = 5
_STRENGTH = 0.25
"""The score for each doubling of the likelihood ratio."""
_STRONGEST = 0.6
_EVEN = 3
"""The standard errors that make a confidence of a half."""


class Domain(NamedTuple):
    """Texts and their labels. Only those labelled `positive` or `negative` are used."""

    texts: Sequence[str]
    labels: Sequence[str | None]


@dataclass(frozen=True)
class Thresholds:
    """A marker has `ratio` in at least `domains` domains, or in all where there are fewer, and `mean_ratio` over those.

    The thesis had 20,000 texts a domain. Fewer leave room for chance, so the difference between the classes must also
    come to `significance` standard errors, over those domains together.
    """

    ratio: float = 1.5
    mean_ratio: float = 2.0
    domains: int = 3
    significance: float = 2.5


class _Contrast(NamedTuple):
    """How a term's uses differ between the classes of one domain."""

    ratio: float
    errors: float
    """The difference in standard errors; above 0 where it leans positive."""


@collection_paused()
def mine_markers(domains: Mapping[str, Domain], lexicon: Lexicon, thresholds: Thresholds | None = None) -> Lexicon:
    """Add to a lexicon the words that mark one class. Measure the result on other texts than those mined.

    Parameters
    ----------
    domains : mapping of str to Domain
        Each domain's texts and labels, by its name.
    lexicon : Lexicon
        The lexicon to add to. Its own terms are left as they are.
    thresholds : Thresholds, optional
        How strong and how widespread a marker must be.
    """
    limits, terms, stages = thresholds or Thresholds(), _Terms(lexicon), BuildLog()
    found: dict[tuple[str, bool], dict[str, _Contrast]] = defaultdict(dict)
    for name, domain in domains.items():
        contrasts = _contrasts(name, domain, terms)
        marked = {term: c for term, c in contrasts.items() if c.ratio >= limits.ratio}
        stages.record(name, marked, {"about as common in both classes": len(contrasts) - len(marked)})
        for term, contrast in marked.items():
            found[term, contrast.errors > 0][name] = contrast
    widespread = {key: seen for key, seen in found.items() if len(seen) >= min(limits.domains, len(domains))}
    markers = [
        marker
        for (term, is_positive), seen in widespread.items()
        if (term, not is_positive) not in widespread and (marker := _marker(term, seen, limits))
    ]
    candidates, spread = (len({term for term, _ in keys}) for keys in (found, widespread))
    stages.record("selection", dropped={"in too few domains": candidates - spread, "weak": spread - len(markers)})
    settings = " ".join(f"{name.replace('_', '-')}={value:g}" for name, value in vars(limits).items())
    notes = stages.derived_notes(f"method=mine {settings}", lexicon, "mined from", domains)
    return Lexicon([*lexicon.entries, *markers], lexicon.language, notes)


def _contrasts(name: str, domain: Domain, terms: "_Terms") -> dict[str, _Contrast]:
    """The likelihood ratio (equation 3.6) of each term that enough texts have."""
    sizes = np.array([list(domain.labels).count(label) for label in _CLASSES], float)
    if not sizes.all():
        raise InputError("mining needs both positive and negative texts; label some of each", name)
    names, row, term = terms.find(domain.texts)
    row, term = np.divmod(np.unique(row * len(names) + term), max(len(names), 1))
    labels = np.array(domain.labels, object)[row]
    counts = np.column_stack([np.bincount(term, labels == label, len(names)) for label in _CLASSES])
    kept = np.flatnonzero(counts.sum(axis=1) >= _FEWEST_TEXTS)
    common, counts = [names[i] for i in kept], counts[kept]
    rates, pooled = counts / sizes, counts.sum(axis=1) / (sizes.sum() + 1)
    errors = (rates[:, 0] - rates[:, 1]) / np.sqrt(pooled * (1 - pooled) * np.sum(1 / sizes))
    # The thesis's classes are of one size. Otherwise the smoothing would favour the smaller.
    ratios = likelihood_ratio(rates * sizes.min(), np.full(2, sizes.min()))
    return dict(zip(common, map(_Contrast, ratios.tolist(), errors.tolist()), strict=True))


def _marker(term: str, seen: Mapping[str, _Contrast], limits: Thresholds) -> Entry | None:
    ratio = math.fsum(contrast.ratio for contrast in seen.values()) / len(seen)
    errors = math.fsum(contrast.errors for contrast in seen.values()) / math.sqrt(len(seen))
    if ratio < limits.mean_ratio or abs(errors) < limits.significance or not errors:
        return None
    confidence = errors**2 / (errors**2 + _EVEN**2)
    score = math.copysign(confidence * min(_STRENGTH * math.log2(ratio), _STRONGEST), errors)
    source = joined(f"mined from {name}" for name in seen)
    return Entry(term, round(score, 3), source=source, confidence=round(confidence, 3))


class _Terms:
    """The terms of a text that the lexicon and the rules have no use for, as a lexicon would write them."""

    def __init__(self, lexicon: Lexicon) -> None:
        grammar = lexicon.language.grammar
        cues = [word for rule in grammar.rules for word in rule.words]
        self._analyser = Analyser.of(lexicon.language, [*lexicon, *cues])
        self._taken = {*lexicon, *cues, *grammar.function_words, *grammar.fillers, *grammar.clause_words}
        self._negators = {word for rule in grammar.rules if rule.name == "negation" for word in rule.words}

    def find(self, texts: Sequence[str]) -> tuple[list[str], Ints, Ints]:
        """The distinct terms, and the text and term of each use. A negated word is its own: `not work`, `çekmemek`."""
        analysed = self._analyser.analyse(texts)
        words = list(analysed.words)
        own = np.array(list(map(self._free_term, words)), object)
        negators = np.array([f"{word.spelling} " * (word.spelling in self._negators) for word in words], object)
        places = np.flatnonzero((own != "")[analysed.word])
        names, term = numbered((negators[analysed.word[places - 1]] + own[analysed.word[places]]).tolist())
        is_free = np.array([name not in self._taken for name in names], bool)[term]
        return names, analysed.row[places[is_free]], term[is_free]

    def _free_term(self, word: Word) -> str:
        """The most general base that a word does not negate, or nothing if the lexicon has a use for the word."""
        bases = [base for base, negated in word.bases.items() if not negated]
        is_free = word.spelling.isalpha() and len(word.spelling) > 1 and self._taken.isdisjoint(word.bases)
        return bases[-1] if bases and is_free else ""
