"""Build a language's lexicon from English opinions and a dictionary, with no judgements in that language."""

import logging
import math
from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from itertools import islice
from typing import NamedTuple

import numpy as np

from xlsenti.errors import InputError
from xlsenti.interpreter import collection_paused
from xlsenti.lexicon.encoder_scores import SOURCE, EncoderScorer
from xlsenti.lexicon.graph import Floats, Graph, with_spelling
from xlsenti.lexicon.lexicon import BuildLog, Entry, Lexicon, joined
from xlsenti.lexicon.machine import NO_MACHINE, Findings, Machine
from xlsenti.lexicon.opinions import Meaning, Opinions, shipped_opinions
from xlsenti.lexicon.projection import DictionaryLike, fitting_dictionaries
from xlsenti.neural import EncoderLike, as_encoder
from xlsenti.neural.encoder import warn_of_unknown_language
from xlsenti.text import Analyser, Language, get_language
from xlsenti.text.frequencies import Frequencies, WordFilter, frequencies
from xlsenti.translation.engines import has_letter

log = logging.getLogger(__name__)

MIN_CONFIDENCE = 0.5
FEWEST_TERMS = 3
"""A build that gives fewer terms than this, besides emoji, is refused."""
EMOJI = "emoji"
"""The source of the entries that every language shares."""
_SMALL = 100
"""A build that gives fewer terms than this is warned of."""

# benchmarks/lexicons.py measures the weights of this module, of graph.py and of opinions.py.
_HALF_CONFIDENCE = 0.088
"""The evidence that makes a confidence of a half."""
_NEGATIVE_WEIGHT = 1.15
"""Neutral English words lean positive in every list, so negative evidence counts for more."""
_GAIN = 1.5
"""Scales the scores so that a clear verdict is near 1, as the rules expect."""
_FREQUENCY_BONUS = 0.2
"""The gain in evidence for each power of ten by which a term is more frequent than once in a million, up to three."""
_FORMS = 40_000
"""How many of the language's most frequent word forms are read for the terms' frequencies."""
_MOST_ORIGINS = 5
_EMOJI_LIST = "model-labelled/emoji"


class _Link(NamedTuple):
    """A term and one of its English meanings."""

    term: str
    english: tuple[str, str, str]
    """The word, its part of speech and its synset."""
    likelihood: float
    method: str


def build_lexicon(
    to: str | Language = "tr",
    dictionaries: Sequence[DictionaryLike] = (),
    machine: Machine = NO_MACHINE,
    *,
    min_confidence: float = MIN_CONFIDENCE,
    encoder: EncoderLike = None,
) -> Lexicon:
    """Build a language's lexicon by translating what is known of English words' polarity.

    Parameters
    ----------
    to : str or Language
        The new lexicon's language.
    dictionaries : sequence of path or Dictionary
        Dictionaries between English and that language. With none and no engine, the shipped one is used.
    machine : Machine
        Translation engines, and the contexts to try with them.
    min_confidence : float
        From 0 to 1. A higher value gives fewer and surer entries.
    encoder : bool, str or Encoder, optional
        A multilingual encoder, which rescores the translations and adds frequent words that have none.
    """
    if not 0 <= min_confidence < 1:
        raise InputError("the least confidence must be at least 0 and below 1")
    target, opinions, stages = get_language(to) if isinstance(to, str) else to, shipped_opinions(), BuildLog()
    read = fitting_dictionaries(dictionaries, opinions.words, opinions.language, target, needed=not machine.translators)
    if (loaded := as_encoder(encoder)) is not None:
        warn_of_unknown_language(loaded.identity, target.code)
    found = [Findings(dictionary.name or "dictionary", dictionary.pairs) for dictionary in read]
    if machine.translators:
        found += machine.findings(opinions.worth_translating(), target, read)
    links = sorted({link for findings in found for link in _links(findings, stages)})
    scored = _scored(links, opinions, frequencies(target, machine.target_texts), target) if links else []
    if scorer := EncoderScorer(loaded, opinions) if loaded else None:
        scored = scorer.rescored(scored, min_confidence)
    sure = {entry.term: entry for entry in scored if entry.is_sure(min_confidence)}
    kept = without_cued_phrases(sure.values(), target)
    dropped = {"neutral or doubtful": len(scored) - len(sure), "left to the rules": len(sure) - len(kept)}
    stages.record("scoring", dropped=dropped)
    if len(kept) < FEWEST_TERMS:
        problem = f"only {len(kept)} of the translations are of clearly polar words, and a lexicon needs {FEWEST_TERMS}"
        raise InputError(f"{problem}; give a larger dictionary or `max_chars=`")
    if len(kept) < _SMALL:
        log.warning("only %d terms were built besides emoji, so many texts will hold none of them", len(kept))
    polar = {entry.term: entry for entry in kept}
    if forms := {form: lemma for one in read for form, lemma in one.irregular_forms(polar).items() if form not in sure}:
        stages.record("inflected forms", forms)
        kept += [polar[lemma]._replace(term=form) for form, lemma in forms.items()]
    if scorer:
        added = scorer.additions(sure, WordFilter(target, machine.target_texts), min_confidence)
        stages.record(SOURCE, [entry.term for entry in added])
        kept += added
    emoji = [entry for entry in _emoji(opinions.lexicon) if entry.term not in sure and entry.is_sure(min_confidence)]
    stages.record("emoji", [entry.term for entry in emoji])
    encoded = f"encoder={'@'.join(loaded.identity)} " if loaded else ""
    settings = f"method=graph min-confidence={min_confidence:g} {encoded}{machine.settings}"
    names = (findings.name for findings in found if not findings.is_context)
    return Lexicon([*kept, *emoji], target, stages.derived_notes(settings, opinions.lists, "translated with", names))


def without_cued_phrases(entries: Collection[Entry], language: Language) -> list[Entry]:
    """Drop the phrases that the rules derive from a cue and a term, such as `çok güzel`: an entry would stop them."""
    cues, terms = set(language.grammar.cues), {entry.term for entry in entries}
    split = ((entry, *entry.term.partition(" ")) for entry in entries)
    return [entry for entry, first, _, rest in split if not (first in cues and rest in terms)]


@collection_paused()
def _links(findings: Findings, stages: BuildLog) -> list[_Link]:
    links = [
        _Link(term, (source, pos, synset), weight, findings.name)
        for source, term, pos, synset, weight in findings.pairs
        if has_letter(term)
    ]
    dropped = {**findings.dropped, "with no letters": len(findings.pairs) - len(links)}
    stages.record(findings.name, [link.term for link in links], dropped)
    return links


@collection_paused()
def _scored(links: list[_Link], opinions: Opinions, usage: Frequencies, target: Language) -> list[Entry]:
    """An entry for every linked term, however weak."""
    terms = {term: number for number, term in enumerate(dict.fromkeys(link.term for link in links))}
    meanings = {english: opinions.meaning(*english) for english in dict.fromkeys(link.english for link in links)}
    numbers = {english: number for number, english in enumerate(meanings)}
    zipfs = {english: max(opinions.zipf(english[0]), 1) for english in meanings}
    graph = Graph(
        np.array([numbers[link.english] for link in links]),
        np.array([terms[link.term] for link in links]),
        np.array([link.likelihood / meanings[link.english].rank for link in links]),
        np.array([zipfs[link.english] for link in links]),
    )
    priors = np.array([opinions.leaning(word, m.score) for (word, *_), m in meanings.items()])
    settled = np.array([meaning.is_settled for meaning in meanings.values()])
    shares = _shares(terms, usage, target)
    scores = with_spelling(list(terms), graph.spread(priors, settled)) * graph.support * graph.explained(shares)
    scores *= np.where(scores < 0, _NEGATIVE_WEIGHT, 1)
    attested = np.clip(np.log10(shares * 1e6 + 1e-9), 0, 3)
    evidence = np.abs(scores) * graph.support * (1 + _FREQUENCY_BONUS * attested)
    behind = defaultdict(list)
    for link, part in zip(links, (graph.weights * priors[graph.meanings] * scores[graph.terms]).tolist(), strict=True):
        behind[link.term].append((part, link, meanings[link.english]))
    figures = zip(terms, np.clip(_GAIN * scores, -1, 1).tolist(), evidence.tolist(), strict=True)
    return [_entry(term, score, weight, behind[term]) for term, score, weight in figures]


def _shares(terms: dict[str, int], usage: Frequencies, target: Language) -> Floats:
    """Each term's share of running text, in all the forms that would be read as it."""
    forms, shares = list(filter(str.isalpha, islice(usage, _FORMS))), np.zeros(len(terms))
    for form, words in zip(forms, Analyser.of(target, terms).read(forms), strict=True):
        bases = (base for word in words[:1] for base in word.bases if base in terms)
        if term := next(bases, None):
            shares[terms[term]] += usage[form]
    return shares


def _entry(term: str, score: float, evidence: float, behind: list[tuple[float, _Link, Meaning]]) -> Entry:
    """`behind` has each link's part in the score. The origins are the English words that did most, in that order."""
    ranked = sorted(behind, key=lambda item: -item[0])
    chief = [item for item in ranked if item[0] > 0][:_MOST_ORIGINS] or ranked[:1]
    return Entry(
        term,
        round(score, 3),
        joined(link.english[1] for _, link, _ in chief),
        joined(f"graph via {link.method}" for _, link, _ in behind),
        "; ".join(dict.fromkeys(link.english[0] for _, link, _ in chief)),
        "; ".join(dict.fromkeys(meaning.synset for _, _, meaning in chief if meaning.synset)),
        _confidence(evidence),
    )


def _confidence(evidence: float) -> float:
    return math.floor(1000 * evidence / (evidence + _HALF_CONFIDENCE)) / 1000


def _emoji(english: Lexicon) -> Iterable[Entry]:
    """The English lexicon's emoji and emoticons, which need no translation."""
    for term, entry in english.items():
        if entry.source == _EMOJI_LIST:
            yield Entry(term, entry.score, source=EMOJI, origin=term, confidence=_confidence(abs(entry.score)))
