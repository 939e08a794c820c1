"""Tie the nouns of a text to the opinions that are about them."""

import math
from bisect import bisect_left
from collections.abc import Iterator
from typing import NamedTuple

from xlsenti.evaluation.report.nouns import Token, Tokens
from xlsenti.rules.decision import OPINION
from xlsenti.verdicts import NEGATIVE, POSITIVE, Classifier, Evidence, Verdict

_WEIGHTS = frozenset({"complaint", "concession", "contrast", "despite", "repetition"})
"""Rules that say how much an opinion counts in its text, not whether it is held."""
_DOUBTS = frozenset({"condition", "hearsay", "hope", "question", "unreal", "wish"})
_FAINT = 0.15
"""The least strength at which an opinion that the rules have weakened still counts."""
_CLEAREST, _BY_DISTANCE = 0.7, 0.15
"""Clarity grows with an opinion's strength up to the first, and falls by the second for each word in between."""


class Mention(NamedTuple):
    """A noun or noun phrase, and the opinion on it. Places count characters."""

    key: str
    """Its lemmas."""
    name: str
    head: str
    """The lemma under which a rare phrase is counted; empty if there is none."""
    polarity: str
    clarity: float
    """How well the clause would serve as a quote."""
    start: int
    end: int
    opinion_start: int
    opinion_end: int


class _Opinion(NamedTuple):
    """It runs from the token `first` to the token `last`."""

    first: int
    last: int
    value: float
    evidence: Evidence


class MentionFinder:
    """Finds the mentions in each of some texts, by the evidence of a classifier."""

    def __init__(self, classifier: Classifier) -> None:
        self._classifier = classifier
        self._tokens = Tokens(classifier.language)
        self.style = self._tokens.style

    def __reduce__(self) -> tuple[type["MentionFinder"], tuple[Classifier]]:
        return MentionFinder, (self._classifier,)

    def __call__(self, texts: list[str]) -> list[list[Mention]]:
        verdicts = self._classifier.judge(texts, explain=True)
        self._tokens.learn(texts)
        return [list(self._mentions(*judged)) for judged in zip(texts, verdicts, strict=True)]

    def _mentions(self, text: str, verdict: Verdict) -> Iterator[Mention]:
        held = [(part, value) for part in verdict.evidence if (value := _value(part, verdict))]
        if not held:
            return
        tokens, starts, ends = self._tokens.read(text)
        opinions: list[_Opinion | None] = [None] * len(tokens)
        for part, value in held:
            first, after = bisect_left(starts, part.start), bisect_left(starts, part.end)
            opinions[first:after] = [_Opinion(first, after - 1, value, part)] * (after - first)
        for first, last in _noun_phrases(tokens, opinions):
            own = opinions[first] or opinions[last]
            if own and first <= own.first and own.last <= last and abs(own.value) >= OPINION:
                continue  # the words are the opinion itself: "hayal kırıklığı"
            opinion, distance = (own, 0) if own else self._nearest(tokens, opinions, first, last)
            if opinion is None:
                continue
            modifier, noun = tokens[first], tokens[last]
            key, name = noun.noun, noun.name
            if first < last:
                key, name = f"{modifier.noun} {key}", f"{modifier.name} {noun.head}"
            polarity = POSITIVE if opinion.value > 0 else NEGATIVE
            leaning = math.copysign(1, opinion.value) * (verdict.score or 0)
            clarity = min(abs(opinion.value), _CLEAREST) - _BY_DISTANCE * distance + leaning
            part, head = opinion.evidence, modifier.noun if noun.generic else noun.noun
            head = "" if modifier.generic and noun.generic else head
            yield Mention(key, name, head, polarity, clarity, starts[first], ends[last], part.start, part.end)

    def _nearest(
        self, tokens: list[Token], opinions: list[_Opinion | None], first: int, last: int
    ) -> tuple[_Opinion | None, int]:
        """The opinion in the clause that is about the words from `first` to `last`, and how far off it is."""
        before, gap_before = _scan(tokens, opinions, first, -1, 1 if self.style.predicate_last else self.style.reach)
        after, gap_after = _scan(tokens, opinions, last, 1, self.style.reach)
        if self.style.predicate_last:
            # An opinion that follows a noun is its predicate, and so not about the next: "kumaş güzel kargo ...".
            if before and (tokens[before.first].noun or (before.first and tokens[before.first - 1].noun)):
                before = None
            prefers_after = gap_after <= 1
        else:
            prefers_after = gap_after < gap_before
        return (after, gap_after) if after and (prefers_after or not before) else (before, gap_before)


def _value(part: Evidence, verdict: Verdict) -> float:
    """How strongly an opinion is held, or 0. A faint one counts only if its whole text leans the same way."""
    if part.start == part.end or part.entry.term in _WEIGHTS:
        return 0.0
    factors = 1.0
    for name, factor, _ in part.rules:
        if name in _DOUBTS:
            return 0.0
        factors *= 1 if name in _WEIGHTS else factor
    size = abs(part.entry.score * factors)
    agrees = verdict.prediction == (POSITIVE if part.contribution > 0 else NEGATIVE)
    if size >= OPINION or (agrees and size >= _FAINT and abs(part.entry.score) >= OPINION):
        return math.copysign(max(size, OPINION), part.contribution)
    # A verb that is denied without being in the lexicon: "kapak kapanmıyor".
    return -size if agrees and part.entry.term == "denial" else 0.0


def _noun_phrases(tokens: list[Token], opinions: list[_Opinion | None]) -> Iterator[tuple[int, int]]:
    """The first and last place of each noun, or of each pair of nouns that make a compound."""

    def is_noun(place: int) -> bool:
        token, previous, opinion = tokens[place], tokens[place - 1] if place else Token(), opinions[place]
        if not token.noun or previous.before_verb or (token.needs_article and not previous.is_article):
            return False
        return not (opinion and opinion.first == opinion.last)

    place = len(tokens) - 1
    while place >= 0:
        last = place
        if tokens[last].noun and is_noun(last):
            if last and tokens[last].head and tokens[last - 1].modifies and is_noun(last - 1):
                place -= tokens[last - 1].noun != tokens[last].noun
            is_bound = last + 1 < len(tokens) and tokens[last + 1].is_light and tokens[last].modifies
            if not is_bound and (place < last or not tokens[last].generic):
                yield place, last
        place -= 1


def _scan(
    tokens: list[Token], opinions: list[_Opinion | None], place: int, step: int, reach: int
) -> tuple[_Opinion | None, int]:
    """The first opinion on one side of a place within its clause, and how many words stand between."""
    gap = 0
    while gap < reach and 0 <= place + step < len(tokens) and not tokens[min(place, place + step)].ends:
        place += step
        if opinion := opinions[place]:
            return opinion, gap
        gap += tokens[place].counts
    return None, reach
