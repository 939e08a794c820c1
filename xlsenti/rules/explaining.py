"""Turn the arrays of a weighing into each text's evidence."""

from collections import defaultdict

import numpy as np

from xlsenti.lexicon import Entry
from xlsenti.rules.matching import Matcher, Matches
from xlsenti.rules.weighing import Floats, Weighing
from xlsenti.verdicts import AppliedRule, Evidence, shares


def explain_rows(
    texts: list[str], matcher: Matcher, matches: Matches, weighing: Weighing, scales: Floats, scores: Floats
) -> list[tuple[Evidence, ...]]:
    """For each text, the matches that have a value. `scales` turn a text's values into parts of its score."""
    applied = defaultdict(list)
    for name, targets, factors, cues in weighing.applications:
        for target, factor, cue in zip(targets.tolist(), factors.tolist(), cues.tolist(), strict=True):
            if factor != 1:
                applied[target].append((name, round(factor, 3), cue))
    hints = {cue: Entry(rule.name, rule.score, source="rule") for rule, cues in weighing.hints for cue in cues.tolist()}
    rows = matches.spans["text"][matches.start]
    row_starts = np.searchsorted(matches.spans["text"], rows)
    first_words, last_words = (matches.start - row_starts).tolist(), (matches.end - row_starts - 1).tolist()
    entries, parts = matches.entry.tolist(), (weighing.values * scales[rows]).tolist()
    counted: list[list[int]] = [[] for _ in texts]
    for match in np.flatnonzero(weighing.values).tolist():
        counted[rows[match]].append(match)

    def evidence(text: str, found: list[int], score: float) -> tuple[Evidence, ...]:
        places = matcher.places(text) if found else []

        def place(match: int) -> slice:
            return slice(places[first_words[match]][0], places[last_words[match]][1])

        def rules(match: int) -> tuple[AppliedRule, ...]:
            steps = applied[match]
            return tuple(AppliedRule(name, by, "" if cue == match else text[place(cue)]) for name, by, cue in steps)

        return tuple(
            Evidence(
                text[(where := place(match))],
                where.start,
                where.stop,
                hints.get(match) or matcher.index.entries[entries[match]],
                rules(match),
                contribution,
            )
            for match, contribution in zip(found, shares([parts[match] for match in found], score), strict=True)
        )

    return list(map(evidence, texts, counted, scores.tolist()))
