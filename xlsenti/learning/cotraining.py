"""Learn from labelled texts in one language and unlabelled texts in another."""

import logging
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from xlsenti.corpus import Documents
from xlsenti.errors import InputError, check_choice
from xlsenti.learning.inputs import MakeTranslator, has_lexicon, learnable, translated, translation_estimate, with_text
from xlsenti.learning.self_training import Opinions, Student, Teacher, ask_rules, portable_model
from xlsenti.learning.supervised import refuse_encoder
from xlsenti.learning.wan import ModelPair, Round, Wan, cotrain_wan
from xlsenti.models import POLAR, EncoderView, FeatureMatrix, Fitting, WordView, fit_model, one_hot, read_features
from xlsenti.neural import EncoderLike, as_encoder
from xlsenti.numeric.arrays import Floats
from xlsenti.numeric.calibration import balanced, log_odds, positive_share_of
from xlsenti.rules.classifier import Rules
from xlsenti.text import Language
from xlsenti.translation import Estimate, Translator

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
    labelled: Documents,
    unlabelled: Documents,
    source: Rules,
    target: Rules,
    *,
    encoder: EncoderLike = None,
    positive_share: float | None = None,
    seed: int = 0,
) -> Iterator[Round]:
    """Each round, each language's learner is fitted to the labelled rows and to the other's view of the unlabelled.

    The anchor is the target language's rules. As far as they are missing or not to be trusted, it is the source
    language's rules on the translations, and failing those what the labelled rows teach.
    """
    rows, known = len(unlabelled), balanced(one_hot(labelled.labels, POLAR))
    designs = _designs(labelled, unlabelled, source.language, target.language, encoder)
    fits = (fit_model(d, np.vstack([np.zeros((rows, 2)), known]), POLAR, Fitting(folds=0)) for d in designs)
    students = [Student(fit.model, log_odds(fit.probabilities[:rows])) for fit in fits]
    yield _round(0, 0, students, designs[1], known, seed)

    opinions = [
        ask_rules(side, texts) if has_lexicon(side) else None
        for side, texts in zip((source, target), (unlabelled.translations, unlabelled.texts), strict=True)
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
    labelled: Documents, unlabelled: Documents, source: Language, target: Language, encoder: EncoderLike
) -> tuple[FeatureMatrix, FeatureMatrix]:
    """Each language's rows, the unlabelled first."""
    in_source = read_features([WordView(source)], [*unlabelled.translations, *labelled.texts])
    in_target = read_features([WordView(target)], [*unlabelled.texts, *labelled.translations])
    if views := EncoderView.of(target, encoder):
        # It needs no translation, so it reads each row as it was written.
        in_target = in_target.beside(read_features(views, [*unlabelled.texts, *labelled.texts]))
    return in_source, in_target


def _teachers(
    opinions: list[Opinions | None], transferred: Floats, positive_share: float | None, seed: int
) -> list[Teacher]:
    """One for each language, with the same anchor. `transferred` is what the labelled rows teach."""
    trusts, anchor = _trusts(*opinions), transferred
    if not any(trusts) and positive_share is None:
        log.warning(
            "with no lexicon to go by, half the rows are taken to be positive; `positive_share=` says otherwise"
        )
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


CoTrainingMethod = Literal["auto", "wan"]


@dataclass(frozen=True)
class CoTraining:
    """Co-training from a source language, which has the labels, to a target language.

    Parameters
    ----------
    source_rules, target_rules : Rules
        Each language's rules, from `initial_rules`.
    make_translator : callable
        Makes a translator from two language codes. The default works offline.
    method, wan, positive_share, seed, encoder
        As in `CoTrainedClassifier`.
    """

    source_rules: Rules
    target_rules: Rules
    make_translator: MakeTranslator = Translator
    method: CoTrainingMethod = "auto"
    wan: Wan | None = None
    positive_share: float | None = None
    seed: int = 0
    encoder: EncoderLike = None

    def __post_init__(self) -> None:
        check_choice("the method", self.method, CoTrainingMethod)
        refuse_encoder(self.encoder, self.method)
        if self.method == "auto" and self.wan:
            raise InputError("auto stops by itself; `rounds=`, `positives=` and `negatives=` are for the method wan")
        if self.method == "wan" and self.positive_share is not None:
            raise InputError("wan takes the class shares from `positives=` and `negatives=`, not `positive_share=`")
        if len(set(self._codes(in_source=True))) == 1:
            raise InputError("co-training needs two languages; change `source_lang=`, or use propagate")

    def rounds(self, source: Documents, target: Documents) -> Iterator[Round]:
        """Check and translate the labelled `source` and the unlabelled `target`, and return the rounds, lazily."""
        source, target, encoder = self._usable(source), with_text(target), as_encoder(self.encoder)
        documents = self.with_translations(source, in_source=True), self.with_translations(target, in_source=False)
        rules = self.source_rules, self.target_rules
        if self.method == "wan":
            return cotrain_wan(*documents, *rules, self.wan or Wan())
        return cotrain(*documents, *rules, encoder=encoder, positive_share=self.positive_share, seed=self.seed)

    def with_translations(self, documents: Documents, *, in_source: bool) -> Documents:
        """Fill in the translations of documents that are in the source language, or else in the target language."""
        return replace(
            documents, translations=translated(documents, *self._codes(in_source), self.make_translator).texts
        )

    def estimate(self, documents: Documents, *, in_source: bool) -> Estimate:
        """Count what would be sent to the engine for documents in the source language, or else in the target's."""
        documents = documents.take(documents.rows_of(POLAR)) if in_source else documents
        return translation_estimate(documents, *self._codes(in_source), self.make_translator)

    def _usable(self, source: Documents) -> Documents:
        return learnable(source.take(source.rows_of(POLAR)))

    def _codes(self, in_source: bool) -> tuple[str, str]:
        source, target = self.source_rules.language.code, self.target_rules.language.code
        return (source, target) if in_source else (target, source)
