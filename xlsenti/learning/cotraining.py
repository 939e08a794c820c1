"""Learn from labelled texts in one language and unlabelled texts in another."""

import logging
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import Literal

import numpy as np

from xlsenti.errors import InputError, check_choice
from xlsenti.learning.inputs import Knowledge, Rows, enough_rows, language_of
from xlsenti.learning.self_training import Opinions, Student, Teacher, ask_rules, portable_model
from xlsenti.learning.supervised import refuse_encoder
from xlsenti.learning.wan import ModelPair, Parallel, Round, Wan, cotrain_wan, usable_rows
from xlsenti.models import POLAR, EncoderView, FeatureMatrix, Fitting, WordView, fit_model, one_hot, read_features
from xlsenti.neural import EncoderLike, as_encoder
from xlsenti.numeric.arrays import Floats
from xlsenti.numeric.calibration import balanced, log_odds, positive_share_of
from xlsenti.rules.classifier import Rules
from xlsenti.text import Language
from xlsenti.translation import Estimate, Translator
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
    students = [Student(fit.model, log_odds(fit.probabilities[:rows])) for fit in fits]
    yield _round(0, 0, students, designs[1], known, seed)

    opinions = [
        ask_rules(side, as_texts(texts)) if isinstance(side, Rules) else None
        for side, texts in zip((source, target), unlabelled, strict=True)
    ]
    transferred: Floats = (students[0].log_odds + students[1].log_odds) / 2
    # Another domain's classifier ranks the rows well enough, but its cut may be anywhere.
    transferred -= transferred.mean()
    teachers = _teachers(opinions, transferred, positive_share, seed)
    anchor = teachers[0].anchor
    known = known * _source_weight(anchor, transferred)

    before, changed, learned = anchor >= 0, 2 * rows, None
    for number in range(1, MOST_ROUNDS + 1):
        for side, teacher in enumerate(teachers):
            students[side] = teacher.teach(designs[side], learned, known)
            learned = students[side].log_odds
        verdicts = [teacher.verdict(student) for teacher, student in zip(teachers, students, strict=True)]
        now = verdicts[1].log_odds >= 0
        before, earlier, changed = now, changed, int(np.count_nonzero(now != before))
        yield _round(number, changed, verdicts, designs[1], known, seed)
        if changed <= _SETTLED * rows or changed > earlier / 2:
            return


def _designs(
    labelled: Parallel, unlabelled: Parallel, source: Language, target: Language, encoder: EncoderLike
) -> tuple[FeatureMatrix, FeatureMatrix]:
    """Each language's rows, the unlabelled first."""
    in_source = read_features([WordView(source)], [*unlabelled.source, *labelled.source])
    in_target = read_features([WordView(target)], [*unlabelled.target, *labelled.target])
    if views := EncoderView.of(target, encoder):
        # It needs no translation, so it reads each row as it was written.
        in_target = in_target.beside(read_features(views, [*unlabelled.target, *labelled.source]))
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


def _round(
    number: int, changed: int, students: Sequence[Student], design: FeatureMatrix, known: Floats, seed: int
) -> Round:
    """`design` is the target language's."""
    source, target = students
    odds = target.log_odds
    notes = {"method": "cotrain auto", "rows": str(len(odds)), "rounds": str(number)}

    def models() -> ModelPair:
        return ModelPair(
            *(replace(m, notes=notes) for m in (source.model, portable_model(target, design, known, seed)))
        )

    return Round(number, changed, models, lambda: positive_share_of(odds))


CoMethod = Literal["auto", "wan"]


@dataclass(frozen=True)
class Bilingual:
    """The source language has the labels."""

    source: Knowledge
    target: Knowledge
    translator: Callable[[str, str], Translator] = Translator
    """Makes the translator from one language to another."""
    method: CoMethod = "auto"
    wan: Wan | None = None
    positive_share: float | None = None
    seed: int = 0
    encoder: EncoderLike = None
    _translators: dict[bool, Translator] = field(default_factory=dict, init=False, repr=False)

    def __post_init__(self) -> None:
        check_choice("the method", self.method, CoMethod)
        refuse_encoder(self.encoder, self.method)
        if self.method == "auto" and self.wan:
            raise InputError("auto stops by itself; -k, -p and -n are for --method wan")
        if self.method == "wan" and self.positive_share is not None:
            raise InputError("wan takes the class shares from -p and -n; leave out --positive-share")
        if language_of(self.source).code == language_of(self.target).code:
            raise InputError("co-training needs two languages; change --source-lang, or use propagate --source")

    def rounds(self, labelled: Rows, unlabelled: Rows) -> Iterator[Round]:
        """Translates at once, having checked that there is enough to learn from; learns as the rounds are taken."""
        labelled = labelled.having(POLAR)
        labelled.examples.learnable()
        enough_rows(unlabelled.texts)
        encoder = as_encoder(self.encoder)
        rows = self.parallel(labelled, in_source=True), labelled.labels, self.parallel(unlabelled, in_source=False)
        if self.method == "wan":
            return cotrain_wan(*rows, language_of(self.source), self.target, self.wan)
        sides = self.source, self.target
        return cotrain(*rows, *sides, encoder=encoder, positive_share=self.positive_share, seed=self.seed)

    def parallel(self, rows: Rows, in_source: bool) -> Parallel:
        """The rows beside their translations. `in_source` says which language they were written in."""
        translations = rows.translated(self._translator(in_source) if rows.untranslated else None)
        return Parallel(rows.texts, translations) if in_source else Parallel(translations, rows.texts)

    def estimate(self, rows: Rows, in_source: bool) -> Estimate:
        """What `parallel` would send to the engine."""
        return self._translator(in_source).estimate(rows.untranslated) if rows.untranslated else Estimate()

    def _translator(self, from_source: bool) -> Translator:
        if from_source not in self._translators:
            codes = [language_of(side).code for side in (self.source, self.target)]
            self._translators[from_source] = self.translator(*(codes if from_source else codes[::-1]))
        return self._translators[from_source]
