"""Distil zeyrek into the tables from which Turkish words are parsed at run time.

zeyrek parses a few thousand words a second and does not choose between parses. Here it parses a frequency list once,
and expectation-maximisation turns the parses into a cost (minus the log probability) for each stem and for each step
from one suffix to the next. All the likely chains of those steps are then listed, each with what it makes of a stem.
"""

import math
from collections import defaultdict
from collections.abc import Mapping, Sequence

from xlsenti.text.turkish import zeyrek_analyser
from xlsenti.text.turkish.zeyrek_analyser import Parse, Stem, Suffix

_ROUNDS = 8
_UNSEEN = 2e-8
"""The frequency of a dictionary word that the list lacks."""
_LEAST_STEP = 2e-5
_BORROWED = 0.05
_MODELS = {
    "verbRoot": (
        "vAble",
        "vAcquire",
        "vCaus",
        "vCausTır",
        "vHastily",
        "vPass",
        "vImplicitRecipRoot",
        "become",
        "acquire",
    ),
    "vNeg": ("vUnable",),
    "vNarr": ("vFut", "vNarrAfterTense", "vProgYor"),
    "noun": ("agt", "ness", "with", "without"),
}
"""States that take the same suffixes as a commoner one. The list is too short to show them all."""
_CIRCUMFLEXES = str.maketrans("âîû", "aiu")

Lemma = tuple[str, str]
Step = tuple[str, Suffix]


def distil(frequencies: Mapping[str, float]) -> tuple[Sequence[Sequence[str]], Sequence[Sequence[str]]]:
    """Rows of stem, lemma, pos, vowel, state and cost; and rows of state, suffix, morphemes, next state and cost."""
    parsed = [(_likely_parses(word), frequency) for word, frequency in sorted(frequencies.items()) if word.isalpha()]
    lemmas, steps = _estimate([(parses, frequency) for parses, frequency in parsed if parses])
    adjectives = {stem.lemma for stem in zeyrek_analyser.stems() if stem.pos == "adjective"}
    for lemma in adjectives:
        # Any adjective serves as an adverb, so the two are one word.
        lemmas[lemma, "adjective"] = lemmas.get((lemma, "adjective"), 0) + lemmas.pop((lemma, "adverb"), 0)
    stems = {
        (
            stem.surface.translate(_CIRCUMFLEXES),
            stem.lemma.translate(_CIRCUMFLEXES),
            *stem[2:],
            _cost((lemmas.get(_lemma(stem), 0) + _UNSEEN) * _share(stem)),
        )
        for stem in zeyrek_analyser.stems()
        if stem.surface.isalpha() and (stem.pos != "name" or _lemma(stem) in lemmas)
    }
    suffixes = [
        (state, suffix.template, "+".join(suffix.morphemes), suffix.state, _cost(probability))
        for (state, suffix), probability in sorted((_borrowed(steps) | steps).items())
        if probability >= _LEAST_STEP
    ]
    return sorted(stems), suffixes


def _likely_parses(word: str) -> list[Parse]:
    """Almost any short word is somebody's name, so names count only for words with no other reading."""
    parses = zeyrek_analyser.parses(word)
    return [parse for parse in parses if parse.stem.pos != "name"] or parses


def _estimate(words: list[tuple[list[Parse], float]]) -> tuple[dict[Lemma, float], dict[Step, float]]:
    readings = [
        ([(_lemma(p.stem), _share(p.stem), _steps(p)) for p in parses], frequency) for parses, frequency in words
    ]
    lemmas: dict[Lemma, float] = {}
    steps: dict[Step, float] = {}
    for _ in range(_ROUNDS):
        lemma_counts: dict[Lemma, float] = defaultdict(float)
        step_counts: dict[Step, float] = defaultdict(float)
        state_counts: dict[str, float] = defaultdict(float)
        for parses, frequency in readings:
            odds = [lemmas.get(lemma, 1) * p * math.prod(steps.get(s, 0.1) for s in path) for lemma, p, path in parses]
            for (lemma, _, path), odd in zip(parses, odds, strict=True):
                share = odd / sum(odds)
                lemma_counts[lemma] += share * frequency
                for step in path:
                    # The square root keeps a few very frequent words from setting the odds for all.
                    step_counts[step] += share * math.sqrt(frequency)
                    state_counts[step[0]] += share * math.sqrt(frequency)
        lemmas = lemma_counts
        steps = {step: count / state_counts[step[0]] for step, count in step_counts.items() if count}
    return lemmas, steps


def _borrowed(steps: dict[Step, float]) -> dict[Step, float]:
    seen = {(state, suffix.template, suffix.morphemes[-1:]) for state, suffix in steps}
    states = {state for state, _ in steps}
    borrowed = {}
    for (model, suffix), probability in steps.items():
        name, _, ending = model.partition("/")
        for state in {f"{other}/{ending}" for other in _MODELS.get(name, ())} & states:
            if (state, suffix.template, suffix.morphemes[-1:]) not in seen:
                borrowed[state, suffix] = _BORROWED * probability
    return borrowed


def _lemma(stem: Stem) -> Lemma:
    return stem.lemma, stem.pos


def _share(stem: Stem) -> float:
    """Of a verb's uses, those that cut its last vowel for -Iyor. Without it `biliyor` is a form of `bilemek`."""
    return 0.1 if stem.state.endswith("/cut") else 1.0


def _steps(parse: Parse) -> list[Step]:
    states = [parse.stem.state, *(suffix.state for suffix in parse.suffixes[:-1])]
    return list(zip(states, parse.suffixes, strict=True))


def _cost(probability: float) -> str:
    return f"{abs(math.log(probability)):.1f}"
