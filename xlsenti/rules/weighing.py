"""Apply a language's rules to the matches of many texts at once."""

from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from xlsenti.interpreter import lazy
from xlsenti.rules.index import AS_WRITTEN, MOST_RULES, Matches
from xlsenti.text import AnalysedTexts
from xlsenti.text.arrays import MISSING, Bools, Ints
from xlsenti.text.grammar import END, Grammar, Rule

Floats = NDArray[np.float64]

_MOST_TARGETS = 12
"""Of one cue, on each side."""
_FAR = 1 << 40


class Application(NamedTuple):
    """One rule's effect: the matches that it changed, their factors, and the matches that were their cues."""

    name: str
    targets: Ints
    factors: Floats
    cues: Ints


@dataclass
class Weighing:
    """The value of each match, and how it came about."""

    values: Floats
    applications: list[Application] = field(default_factory=list)
    hints: list[tuple[Rule, Ints]] = field(default_factory=list)
    """The cues that took a rule's own score."""
    cues: dict[str, Ints] = field(default_factory=dict)
    """For each rule, the matches that were its cues."""
    requests: list[tuple[Ints, Ints]] = field(default_factory=list)
    """The first and last places of the clause that each request is in."""

    def multiply(self, name: str, targets: Ints, factors: Floats, cues: Ints) -> None:
        self.values[targets] *= factors
        self.applications.append(Application(name, targets, factors, cues))

    def factors(self, *names: str) -> Floats:
        """For each match, the product of the factors that the named rules gave it."""
        product = np.ones(len(self.values))
        for name, targets, factors, _ in self.applications:
            if name in names:
                product[targets] *= factors
        return product


class Scored(NamedTuple):
    """A batch of texts, the entries and cues in them, and the values that the rules gave those."""

    texts: AnalysedTexts
    matches: Matches
    weighing: Weighing

    def in_request(self, places: Ints) -> Bools:
        """Which of some places, such as `matches.start`, lie in a demand, request or suggestion."""
        inside = np.zeros(len(places), bool)
        for first, last in self.weighing.requests:
            inside |= first.searchsorted(places, "right") > last.searchsorted(places)
        return inside


def weigh(weighing: Weighing, matches: Matches, grammar: Grammar) -> None:
    """Run the rules in order, on values that start as the lexicon's scores."""
    values = weighing.values
    spent = np.zeros(len(values), bool)
    reached: dict[str, Ints] = {}
    valued = _Valued(matches, values)
    cued = np.flatnonzero(matches.cues != 0)
    bits = matches.cues[cued]
    present = int(np.bitwise_or.reduce(bits))
    for bit, rule in enumerate(grammar.rules):
        if not present >> bit & 1:
            continue
        cues = cued.compress(bits & 1 << bit != 0)
        cues = weighing.cues[rule.name] = _in_context(cues[~spent[cues]], rule, matches, weighing)
        if not len(cues):
            continue
        if rule.subjects:
            _score_by_subject(cues, rule, matches, weighing)
            valued = _Valued(matches, values)
            continue
        if rule.request:
            weighing.requests.append(_extent(cues, rule, matches))
        # Praise does not negate its neighbours: "rahat, sıkmıyor" without the comma.
        targets, by = valued.reach(rule, cues[values[cues] <= 0] if rule.positive < 0 else cues)
        if rule.itself:
            own = cues[matches.cues[cues] & AS_WRITTEN == 0]
            targets, by = np.append(own, targets), np.append(own, by)
        allowed = values[targets] != 0
        for names, wanted in ((rule.only, True), (rule.unless, False)):
            if names:
                marked = np.zeros(len(values), bool)
                for name in names:
                    marked[reached.get(name, [])] = True
                allowed &= marked[targets] == wanted
        targets, by = targets[allowed], by[allowed]
        if rule.spent:
            spent[by] = True
            values[by] = 0
        # A word that two cues of one rule reach is changed once.
        targets, first = np.unique(targets, return_index=True)
        reached[rule.name] = targets
        weighing.multiply(rule.name, targets, np.where(values[targets] > 0, rule.positive, rule.negative), by[first])
        if rule.strengthens:
            own = values[cues]
            faint = cues[(own * rule.score > 0) & (abs(own) < abs(rule.score)) & (matches.cues[cues] & AS_WRITTEN == 0)]
            weighing.multiply(rule.name, faint, rule.score / values[faint], faint)
        if rule.score:
            idle = cues[(matches.entry[cues] == MISSING) & ~spent[cues] & (values[cues] == 0)]
            values[idle] = rule.score
            weighing.hints.append((rule, idle))
        if rule.score or rule.spent:
            valued = _Valued(matches, values)
    _weigh_repeats(weighing, matches, grammar.repeats_by_rule)
    complaints = np.flatnonzero(values < 0)
    weighing.multiply("complaint", complaints, np.full(len(complaints), grammar.complaint_weight), complaints)


def _in_context(cues: Ints, rule: Rule, matches: Matches, weighing: Weighing) -> Ints:
    """The cues that have the classes and the neighbours that their rule asks for."""
    for side, names in ((0, rule.among), (-1, rule.follows), (1, rule.precedes)):
        for wanted in (True, False):
            if group := [name.removeprefix("!") for name in names if name.startswith("!") != wanted]:
                places = matches.members.of(*group)
                for name in weighing.cues.keys() & group:
                    places = np.union1d(places, matches.end[weighing.cues[name]] - 1)
                is_near = _nearest(places, cues, side, rule, matches)[1] <= rule.gap
                if END in group:
                    after, span = matches.end[cues], matches.spans[rule.within]
                    is_near |= span[after + 1] != span[after]
                cues = cues[is_near == wanted]
    if rule.pair:
        places = matches.start[cues]
        near = (np.diff(matches.distance[places]) <= rule.pair) & (np.diff(matches.spans[rule.within][places]) == 0)
        cues = np.union1d(cues[:-1][near], cues[1:][near])
    return cues


def _nearest(places: Ints, cues: Ints, side: int, rule: Rule, matches: Matches) -> tuple[Ints, Ints]:
    """For each cue, the nearest of some places before it (-1), in it (0) or after it (1), and the words between.

    Where there is no such place within the rule's span, the number of words is `_FAR`.
    """
    start, end, span = matches.start[cues], matches.end[cues], matches.spans[rule.within]
    if not len(places):
        return start, np.full(len(cues), _FAR)
    place = places.take(places.searchsorted(end if side > 0 else start) - (side < 0), mode="clip")
    if side < 0:
        found, gap = (
            (place < start) & (span[place] == span[start]),
            matches.distance[start] - matches.distance[place + 1],
        )
    elif side > 0:
        found, gap = (place >= end) & (span[place] == span[end]), matches.distance[place] - matches.distance[end]
    else:
        found, gap = (place >= start) & (place < end), 0 * place
    return place, np.where(found, gap, _FAR)


def _score_by_subject(cues: Ints, rule: Rule, matches: Matches, weighing: Weighing) -> None:
    """Score a word of change by what changes, which then has no score of its own: `unemployment fell`."""
    clause, scored = matches.spans["clause"], []
    for size in sorted(set(map(abs, rule.subjects.values())), reverse=True):
        factors = {name: factor for name, factor in rule.subjects.items() if abs(factor) == size}
        places = matches.members.of(*factors)
        (before, gap_before), (after, gap_after) = (_nearest(places, cues, side, rule, matches) for side in (-1, 1))
        is_after = (gap_after < np.minimum(rule.after, gap_before)) & (clause[after] == clause[matches.start[cues]])
        found, place = is_after | (gap_before < rule.before), np.where(is_after, after, before)
        for name, factor in factors.items():
            own = found.copy()
            own[found] = matches.members.are_of(name, place[found])
            subjects = matches.start.searchsorted(place[own], "right") - 1
            # A good thing inside a bad phrase is bad to have more of: "loss of income".
            own_factors = np.where(weighing.values[subjects] < 0, -size, factor)
            weighing.values[subjects] = 0
            weighing.values[cues[own]] = rule.score
            weighing.multiply(name, cues[own], own_factors, subjects)
        scored.append(cues[found])
        cues = cues[~found]
    weighing.cues[rule.name] = np.concatenate(scored)
    weighing.hints.append((rule, weighing.cues[rule.name]))


def _extent(cues: Ints, rule: Rule, matches: Matches) -> tuple[Ints, Ints]:
    """The first and last places of the span that each cue is in."""
    span = matches.spans[rule.within]
    first, last = span.searchsorted(span[matches.start[cues]]), span.searchsorted(span[matches.end[cues] - 1], "right")
    return first, last - 1


def _weigh_repeats(weighing: Weighing, matches: Matches, by_rule: bool) -> None:
    """The nth use of an entry with one sign in one text counts 1/n. So does that of a rule's, or any rule's, score."""
    terms = matches.entry + 1 + MOST_RULES
    for number, (_, cues) in enumerate(weighing.hints if by_rule else ()):
        terms[cues] = number
    used = np.flatnonzero(weighing.values != 0)
    keys = matches.row[used] << 32 | terms[used] << 1 | (weighing.values[used] > 0)
    order = np.argsort(keys, kind="stable")
    places = np.arange(len(order))
    is_first = np.append(True, np.diff(keys[order]) != 0)[: len(order)]
    nth = places - np.maximum.accumulate(places * is_first) + 1
    repeats = used[order[nth > 1]]
    weighing.multiply("repetition", repeats, 1 / nth[nth > 1], repeats)


class _Valued:
    """The matches that have a value, for finding those near a cue."""

    def __init__(self, matches: Matches, values: Floats) -> None:
        self._matches, self._values = matches, values

    @lazy
    def _index(self) -> Ints:
        return np.flatnonzero(self._values != 0)

    @lazy
    def _start(self) -> Ints:
        return self._matches.start[self._index]

    @lazy
    def _last(self) -> Ints:
        return self._matches.end[self._index] - 1

    def reach(self, rule: Rule, cues: Ints) -> tuple[Ints, Ints]:
        """The matches in reach of the cues, and beside each its cue."""
        distance, span = self._matches.distance, self._matches.spans[rule.within]
        targets, by = [cues[:0]], [cues[:0]]
        for direction, words in ((-1, rule.before), (1, rule.after)):
            if not words or not len(self._index):
                continue
            edge = self._matches.start[cues] if direction < 0 else self._matches.end[cues]
            near_ends = self._last if direction < 0 else self._start
            position, cue = np.searchsorted(near_ends, edge) - (direction < 0), cues
            for step in range(_MOST_TARGETS):
                inside = (position >= 0) & (position < len(near_ends))
                position, cue, edge = position[inside], cue[inside], edge[inside]
                place = near_ends[position]
                gap = distance[edge] - distance[place + 1] if direction < 0 else distance[place] - distance[edge]
                near = span[place] == span[edge]
                near &= self._joined(position, direction) if rule.nearest and step else gap < words
                position, cue, edge = position[near], cue[near], edge[near]
                if not len(position):
                    break
                targets.append(self._index[position])
                by.append(cue)
                position = position + direction
        return np.concatenate(targets), np.concatenate(by)

    def _joined(self, position: Ints, direction: int) -> NDArray[np.bool_]:
        """Whether each match has the sign of the one that was reached before it, and only a conjunction between."""
        left = position if direction < 0 else position - 1
        between = self._last[left] + 1
        same_sign = self._values[self._index[left]] * self._values[self._index[left + 1]] > 0
        joined: NDArray[np.bool_] = (self._start[left + 1] == between + 1) & (self._matches.joins[between] != 0)
        return joined & same_sign
