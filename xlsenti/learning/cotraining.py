"""Learn from labelled texts in one language and unlabelled texts in another."""

import logging
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cache, partial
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
        return _cotrain_auto(*documents, *rules, encoder, self.positive_share, self.seed)

    def with_translations(self, documents: Documents, *, in_source: bool) -> Documents:
        """Fill in the translations of documents that are in the source language, or else in the target language."""
        return replace(
            documents, translations=translated(documents, *self._codes(in_source), self.make_translator).texts
        )

    def estimate(self, documents: Documents, *, in_source: bool) -> Estimate:
        """Count what would be sent to the engine for documents in the source language, or else in the target's."""
        documents = documents.take(documents.rows_of(self._classes)) if in_source else documents
        return translation_estimate(documents, *self._codes(in_source), self.make_translator)

    def _usable(self, source: Documents) -> Documents:
        return learnable(source.take(source.rows_of(self._classes)))

    @property
    def _classes(self) -> tuple[str, ...]:
        return POLAR if self.method == "wan" else POLARITIES

    def _codes(self, in_source: bool) -> tuple[str, str]:
        source, target = self.source_rules.language.code, self.target_rules.language.code
        return (source, target) if in_source else (target, source)


def _cotrain_auto(
    source: Documents,
    target: Documents,
    source_rules: Rules,
    target_rules: Rules,
    encoder: EncoderLike,
    positive_share: float | None,
    seed: int,
) -> Iterator[Round]:
    """Learn from the labels alone, then add both languages' adapted rules, and then a student of them all."""
    classes, rows = classes_of(source.labels), np.arange(len(target))
    # In each language's matrix the target's rows come first. An encoder reads each row as it was written.
    in_source = read_features(Training().views(source_rules), target.translations + source.texts)
    in_target = read_features(Training().views(target_rules), target.texts + source.translations)
    if views := EncoderView.of(target_rules.language, encoder):
        in_target = in_target.hstack(read_features(views, target.texts + source.texts))
    originals, translations = in_target.take(rows), in_source.take(rows)
    state, labels = partial(_round, originals, translations, seed), one_hot(source.labels, classes)
    evidence, source_evidence = (Source.of(matrix, labels, classes, seed) for matrix in (in_target, in_source))
    first = evidence.scores
    yield state(0, first, first, source_scores=source_evidence.scores)

    foreign_rules, foreign_reliability = rule_scores(translations), reliability(translations)
    foreign_polarity = foreign_rules[0]
    if foreign_reliability:
        foreign_polarity = SelfTraining(translations, foreign_rules, foreign_reliability, seed=seed).polarity()[0]
    # The saved model cannot translate, so a model of the target's words imitates what the translations show.
    shown = Scores.hstack(source_evidence.scores, foreign_polarity, foreign_rules).values
    imitated = fit_regression(originals, shown, tuning.IMITATION_PENALTY)
    foreign_labels, foreign_polarity, foreign_rules = imitated[:2], imitated[2], imitated[3:]
    by_labels = first.standardised() + foreign_labels.standardised()
    evidence = (evidence if has_lexicon(target_rules) else source_evidence)._replace(scores=by_labels)

    anchor, own_reliability = rule_scores(originals), reliability(originals)
    if foreign_reliability > own_reliability:
        # A translation loses words, which makes it look neutral, so less of its neutrality is borrowed.
        borrowed = (1 - own_reliability / foreign_reliability) ** np.array([1, 3, 3])
        anchor = anchor * (1 - borrowed) + foreign_rules * borrowed
    elif not anchor.values[:, 0].any():
        log.warning("no lexicon applies in either language, so the target is taken to have the source's class shares")
        anchor, evidence = by_labels[0] @ np.eye(1, 3), evidence._replace(resemblance=1.0)
        positive_share = positive_share or float(np.clip(proportions(evidence.shares[::2])[1], 0.01, 0.99))
    adapted = SelfTraining(originals, anchor, max(own_reliability, foreign_reliability), positive_share, seed).run()
    second, trust = transfer(adapted, evidence, foreign_polarity, positive_share)
    yield state(1, second, first, trust)
    yield state(2, refined(originals, second, tuning.LAST_STUDENT_WEIGHT, seed), second, trust)


def _round(
    originals: FeatureMatrix,
    translations: FeatureMatrix,
    seed: int,
    number: int,
    scores: Scores,
    before: Scores,
    trust: Trust | None = None,
    source_scores: Scores | None = None,
) -> Round:
    """Describe a round that ends with these `scores` for the target's rows. Its models are made only on demand."""

    @cache
    def target_model() -> Model:
        notes = {"method": "cotrain auto", "rows": str(len(originals)), "rounds": str(number)}
        return replace(unsupervised_model(originals, scores, seed), notes=notes)

    def source_model() -> Model:
        found = source_scores or fit_regression(translations, scores.values, tuning.SOURCE_MODEL_PENALTY)
        return unsupervised_model(translations, found, seed)

    def predictions() -> NDArray[np.object_]:
        return target_model().predict(target_model().decisions(originals.blocks)).predictions

    changed = np.count_nonzero(score_signs(before) != score_signs(scores))
    return Round(number, int(changed), source_model, target_model, predictions, trust)
