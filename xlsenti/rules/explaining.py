"""Turn the arrays of the rules into each text's evidence."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from xlsenti.lexicon import Entry
from xlsenti.rules.weighing import Floats, Scored
from xlsenti.verdicts import AppliedRule, Evidence, shares


def explain_rows(
    scored: Scored, entries: Sequence[Entry], scales: Floats, scores: Floats
) -> list[tuple[Evidence, ...]]:
    """For each text, the matches that have a value. `scales` turn a text's values into parts of its score."""
    analysed, matches, weighing = scored
    starts, ends = (places.tolist() for places in analysed.characters(matches.start, matches.end))
    texts = analysed.tokens.texts
    typed = [texts[row][start:end] for row, start, end in zip(matches.row.tolist(), starts, ends, strict=True)]
    applied, subjects = defaultdict(list), {name for rule, _ in weighing.hints for name in rule.subjects}
    for name, targets, factors, cues in weighing.applications:
        for target, factor, cue in zip(targets.tolist(), factors.tolist(), cues.tolist(), strict=True):
            if factor != 1 or name in subjects:
                applied[target].append(AppliedRule(name, round(factor, 3), "" if cue == target else typed[cue]))
    hints = {cue: Entry(rule.name, rule.score, source="rule") for rule, cues in weighing.hints for cue in cues.tolist()}
    counted = np.flatnonzero(weighing.values)
    parts = (weighing.values * scales[matches.row])[counted].tolist()
    bounds = list(pairwise(matches.row[counted].searchsorted(np.arange(len(texts) + 1)).tolist()))
    rounded = (
        part for (a, b), score in zip(bounds, scores.tolist(), strict=True) for part in shares(parts[a:b], score)
    )
    evidence = [
        Evidence(typed[i], starts[i], ends[i], hints.get(i) or entries[entry], tuple(applied.get(i, ())), part)
        for i, entry, part in zip(counted.tolist(), matches.entry[counted].tolist(), rounded, strict=True)
    ]
    return [tuple(evidence[a:b]) for a, b in bounds]
