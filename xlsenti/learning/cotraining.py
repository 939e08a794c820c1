"""Learn from labelled texts in one language and unlabelled texts in another."""

import logging
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cache
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from xlsenti.corpus import Documents
from xlsenti.errors import InputError, check_choice
from xlsenti.learning import tuning
from xlsenti.learning.inputs import MakeTranslator, has_lexicon, learnable, translated, translation_estimate, with_text
from xlsenti.learning.self_training import SelfTraining, reliability, rule_scores, score_signs, unsupervised_model
from xlsenti.learning.supervised import Training, refuse_encoder
from xlsenti.learning.transfer import Source, Trust, refined, transfer
from xlsenti.learning.wan import Round, Wan, cotrain_wan
from xlsenti.models import (
    POLAR,
    POLARITIES,
    EncoderView,
    FeatureMatrix,
    Model,
    Scores,
    one_hot,
    read_features,
)
from xlsenti.models.classes import classes_of
from xlsenti.models.fitting import fit_regression
from xlsenti.neural import EncoderLike, as_encoder
from xlsenti.numeric.arrays import proportions
from xlsenti.rules.classifier import Rules
from xlsenti.translation import Estimate, Translator

log = logging.getLogger(__name__)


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
        return self._weigh_evidence(*documents, encoder)

    def with_translations(self, documents: Documents, *, in_source: bool) -> Documents:
        """Fill in the translations of documents that are in the source language, or else in the target language."""
        return replace(
            documents, translations=translated(documents, *self._codes(in_source), self.make_translator).texts
        )

    def estimate(self, documents: Documents, *, in_source: bool) -> Estimate:
        """Count what would be sent to the engine for documents in the source language, or else in the target's."""
        documents = documents.take(documents.rows_of(self._classes)) if in_source else documents
        return translation_estimate(documents, *self._codes(in_source), self.make_translator)

    def _weigh_evidence(self, source: Documents, target: Documents, encoder: EncoderLike) -> Iterator[Round]:
        """Run `auto`: the labels alone, then with both languages' rules, then with a student of them all."""
        classes, rows, seed = classes_of(source.labels), np.arange(len(target)), self.seed
        labels = one_hot(source.labels, classes)
        # In each language's matrix the target's rows come first. An encoder reads each row as it was written.
        in_source = read_features(Training().views(self.source_rules), target.translations + source.texts)
        in_target = read_features(Training().views(self.target_rules), target.texts + source.translations)
        if views := EncoderView.of(self.target_rules.language, encoder):
            in_target = in_target.hstack(read_features(views, target.texts + source.texts))
        own, translations = in_target.take(rows), in_source.take(rows)
        learned, learned_in_source = (Source.of(matrix, labels, classes, seed) for matrix in (in_target, in_source))
        yield self._round(0, own, translations, learned.scores, learned_in_source.scores)

        # The saved model cannot translate, so a model of the target's words imitates what the translations show.
        foreign_rules, foreign_trust = rule_scores(translations), reliability(translations)
        foreign = (
            SelfTraining(translations, foreign_rules, foreign_trust, seed=seed).polarity()[0]
            if foreign_trust
            else foreign_rules[0]
        )
        seen = Scores.hstack(learned_in_source.scores, foreign, foreign_rules)
        imitated = fit_regression(own, seen.values, tuning.IMITATION_PENALTY)
        by_labels = learned.scores.standardised() + imitated[:2].standardised()
        evidence = (learned if has_lexicon(self.target_rules) else learned_in_source)._replace(scores=by_labels)

        anchor, trust, share = rule_scores(own), reliability(own), self.positive_share
        if foreign_trust > trust:
            # A translation loses words, which makes it look neutral, so neutrality is borrowed more reluctantly.
            borrowed = (1 - trust / foreign_trust) ** np.array([1, 3, 3])
            anchor = anchor * (1 - borrowed) + imitated[3:] * borrowed
        elif not trust and not anchor.values[:, 0].any():
            log.warning("neither language has a lexicon, so the target is taken to have the source's class shares")
            anchor, evidence = by_labels @ np.diag([1.0, 0, 0])[:2], evidence._replace(resemblance=1.0)
            share = share or float(proportions(evidence.shares[::2])[1])
        adapted = SelfTraining(own, anchor, max(trust, foreign_trust), share, seed).run()
        scores, weights = transfer(adapted, evidence, imitated[2], share)
        yield self._round(1, own, translations, scores, None, learned.scores, weights)
        yield self._round(
            2, own, translations, refined(own, scores, tuning.LAST_STUDENT_WEIGHT, seed), None, scores, weights
        )

    def _round(
        self,
        number: int,
        own: FeatureMatrix,
        translations: FeatureMatrix,
        scores: Scores,
        in_source: Scores | None,
        before: Scores | None = None,
        trust: Trust | None = None,
    ) -> Round:
        notes = {"method": "cotrain auto", "rows": str(len(own)), "rounds": str(number)}

        @cache
        def target_model() -> Model:
            return replace(unsupervised_model(own, scores, self.seed), notes=notes)

        def source_model() -> Model:
            found = in_source or fit_regression(translations, scores.values, tuning.SOURCE_MODEL_PENALTY)
            return unsupervised_model(translations, found, self.seed)

        def predictions() -> NDArray[np.object_]:
            return target_model().predict(target_model().decisions(own.blocks)).predictions

        changed = 0 if before is None else np.count_nonzero(score_signs(before) != score_signs(scores))
        return Round(number, int(changed), source_model, target_model, predictions, trust)

    def _usable(self, source: Documents) -> Documents:
        return learnable(source.take(source.rows_of(self._classes)))

    @property
    def _classes(self) -> tuple[str, ...]:
        return POLAR if self.method == "wan" else POLARITIES

    def _codes(self, in_source: bool) -> tuple[str, str]:
        source, target = self.source_rules.language.code, self.target_rules.language.code
        return (source, target) if in_source else (target, source)
