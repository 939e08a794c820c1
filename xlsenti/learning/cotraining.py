"""Co-training that is anchored to the rules, and stops by itself."""

import logging
from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from xlsenti.learning.knowledge import Knowledge, language_of
from xlsenti.learning.opinions import Opinions, ask_rules
from xlsenti.learning.rounds import ModelPair, Parallel, Round, usable_rows
from xlsenti.learning.teaching import Pupil, Teacher, portable_model
from xlsenti.models import POLAR, Design, EncoderView, Fitting, WordView, fit_model, one_hot, read_design
from xlsenti.neural import EncoderLike
from xlsenti.numeric.arrays import Floats
from xlsenti.numeric.odds import log_odds, positive_share_of
from xlsenti.numeric.shares import balanced
from xlsenti.rules.classifier import Rules
from xlsenti.text import Language
from xlsenti.verdicts import as_texts

log = logging.getLogger(__name__)

MOST_ROUNDS = 6
_SETTLED = 0.01
"""It stops when a round changes no more than this share of the labels, or over half as many as the round before."""
_SOURCE_WEIGHT = 0.25
"""Of a labelled row beside an unlabelled one, which is of the right domain."""
_RELEVANT = 0.3
"""The labelled rows weigh less where what they teach correlates less than this with the anchor."""
_POOR_RATIO, _RATIO_RANGE = 0.55, 0.35
"""Of the target's agreement to the source's. Trust starts at the first, and is whole at the sum of the two."""


def cotrain(
    labelled: Parallel,
    labels: Sequence[str | None],
    unlabelled: Parallel,
    source: Knowledge,
    target: Knowledge,
    *,
    encoder: EncoderLike = None,
    positive_share: float | None = None,
    seed: int = 0,
) -> Iterator[Round]:
    """Each round, each language's learner is fitted to the labelled rows and to the other's view of the unlabelled.

    The anchor is the target language's rules. As far as they are missing or not to be trusted, it is the source
    language's rules on the translations, and failing those what the labelled rows teach.
    """
    labelled, labels, unlabelled = usable_rows(labelled, labels, unlabelled)
    rows, known = len(unlabelled.target), balanced(one_hot(labels, POLAR))
    designs = _designs(labelled, unlabelled, language_of(source), language_of(target), encoder)
    fits = (fit_model(d, np.vstack([np.zeros((rows, 2)), known]), POLAR, Fitting(folds=0)) for d in designs)
    pupils = [Pupil(fit.model, log_odds(fit.probabilities[:rows])) for fit in fits]
    yield _round(0, 0, pupils, designs[1], known, seed)

    opinions = [
        ask_rules(side, as_texts(texts)) if isinstance(side, Rules) else None
        for side, texts in zip((source, target), unlabelled, strict=True)
    ]
    transferred: Floats = (pupils[0].log_odds + pupils[1].log_odds) / 2
    # Another domain's classifier ranks the rows well enough, but its cut may be anywhere.
    transferred -= transferred.mean()
    teachers = _teachers(opinions, transferred, positive_share, seed)
    anchor = teachers[0].anchor
    known = known * _source_weight(anchor, transferred)

    before, changed, learned = anchor >= 0, 2 * rows, None
    for number in range(1, MOST_ROUNDS + 1):
        for side, teacher in enumerate(teachers):
            pupils[side] = teacher.teach(designs[side], learned, known)
            learned = pupils[side].log_odds
        verdicts = [teacher.verdict(pupil) for teacher, pupil in zip(teachers, pupils, strict=True)]
        now = verdicts[1].log_odds >= 0
        before, earlier, changed = now, changed, int(np.count_nonzero(now != before))
        yield _round(number, changed, verdicts, designs[1], known, seed)
        if changed <= _SETTLED * rows or changed > earlier / 2:
            return


def _designs(
    labelled: Parallel, unlabelled: Parallel, source: Language, target: Language, encoder: EncoderLike
) -> tuple[Design, Design]:
    """Each language's rows, the unlabelled first."""
    in_source = read_design([WordView(source)], [*unlabelled.source, *labelled.source])
    in_target = read_design([WordView(target)], [*unlabelled.target, *labelled.target])
    if views := EncoderView.of(target, encoder):
        # It needs no translation, so it reads each row as it was written.
        in_target = in_target.beside(read_design(views, [*unlabelled.target, *labelled.source]))
    return in_source, in_target


def _teachers(
    opinions: list[Opinions | None], transferred: Floats, positive_share: float | None, seed: int
) -> list[Teacher]:
    """One for each language, with the same anchor. `transferred` is what the labelled rows teach."""
    trusts, anchor = _trusts(*opinions), transferred
    if not any(trusts) and positive_share is None:
        log.warning("with no lexicon to go by, half the rows are taken to be positive; --positive-share says otherwise")
        positive_share = 0.5
    for found, trust in zip(opinions, trusts, strict=True):
        anchor = trust * found.log_odds + (1 - trust) * anchor if found else anchor
    return [Teacher(anchor, *pair, positive_share, seed) for pair in zip(opinions, trusts, strict=True)]


def _source_weight(anchor: Floats, transferred: Floats) -> float:
    correlation = anchor @ transferred / max(float(len(anchor) * anchor.std() * transferred.std()), 1e-12)
    return float(_SOURCE_WEIGHT * np.clip(correlation / _RELEVANT, 0, 1) ** 2)


def _trusts(source: Opinions | None, target: Opinions | None) -> tuple[float, float]:
    """The target's rules also lose trust where they hold together less well than the source's do on translations."""
    if source and target:
        ratio = target.agreement / max(source.agreement, 0.01)
        return source.trust, min(target.trust, float(np.clip((ratio - _POOR_RATIO) / _RATIO_RANGE, 0, 1)))
    return source.trust if source else 0, target.trust if target else 0


def _round(number: int, changed: int, pupils: Sequence[Pupil], design: Design, known: Floats, seed: int) -> Round:
    """`design` is the target language's."""
    source, target = pupils
    odds = target.log_odds
    notes = {"method": "cotrain auto", "rows": str(len(odds)), "rounds": str(number)}

    def models() -> ModelPair:
        return ModelPair(
            *(replace(m, notes=notes) for m in (source.model, portable_model(target, design, known, seed)))
        )

    return Round(number, changed, models, lambda: positive_share_of(odds))
