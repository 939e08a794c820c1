"""Propagation as a scikit-learn estimator."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, fields
from pathlib import Path
from typing import Any, Self

import numpy as np

from xlsenti.corpus.records import titled
from xlsenti.errors import InputError
from xlsenti.graph.labelling import Labelling
from xlsenti.graph.settings import Method, Settings
from xlsenti.graph.task import Example
from xlsenti.learning.coding import LabelCoding
from xlsenti.learning.knowledge import language_of, load_knowledge
from xlsenti.learning.model_estimator import ModelEstimator
from xlsenti.models.classes import Scale
from xlsenti.neural import EncoderLike
from xlsenti.numeric.balancing import Balance, Combination
from xlsenti.numeric.neighbours import Search
from xlsenti.rules.classifier import LexiconLike
from xlsenti.text.language import language_code
from xlsenti.translation import Engine, EngineOptions, Translator
from xlsenti.verdicts import NEUTRAL, as_texts


@dataclass(repr=False, eq=False)
class GraphClassifier(ModelEstimator):
    """Labels the texts whose label is None, as `xlsenti propagate` does. `Settings` describes the options.

    `transduction_` and `scores_` then hold every text's class and score, and `predict` classifies unseen texts.
    `source` is a pair of another domain's texts and their labels, in `source_lang` if that is given.
    With `binary=None` it answers `neutral` only if some label is neutral.
    """

    method: Method = "auto"
    _: KW_ONLY
    lang: str | None = None
    lexicon: LexiconLike | None = None
    add_words: LexiconLike | None = None
    language_file: str | Path | None = None
    source: tuple[Sequence[object], Sequence[Any]] | None = None
    source_lang: str | None = None
    engine: str | Engine = "dictionary"
    engine_options: EngineOptions | None = None
    scale: Scale = "polarity"
    binary: bool | None = None
    priors: Mapping[Any, float] | None = None
    similarity: tuple[str, ...] | None = None
    k_labelled: float | None = None
    k_unlabelled: int | None = None
    alpha: float | None = None
    beta: float | None = None
    balance: Balance | None = None
    combination: Combination | None = None
    search: Search | None = None
    tune: bool = False
    encoder: EncoderLike = None
    seed: int = 0

    def fit(self, X: Iterable[object], y: Iterable[Any] | None = None, titles: Iterable[object] | None = None) -> Self:
        """`titles` are read before the texts, and count for more."""
        knowledge = load_knowledge(self.lang, self.lexicon, self.add_words, self.language_file)
        texts = as_texts(X)
        own = LabelCoding([None] * len(texts) if y is None else y, self.scale)
        foreign, foreign_y = self.source or ((), ())
        offered = LabelCoding(foreign_y, self.scale)
        target = _examples(texts, own, titles)
        source = [row for row in _examples(as_texts(foreign), offered) if row.label]
        if self.source_lang and language_code(self.source_lang) != (code := language_of(knowledge).code):
            translator = Translator(self.source_lang, code, self.engine, self.engine_options)
            translations = translator.translate([row.text for row in source])
            source = [Example(text, row.label) for text, row in zip(translations, source, strict=True)]
        # Answers are in the target's coding, or if it has no labels the source's.
        coding = own if own.codes else offered
        names = {code: name for name, code in coding.codes.items()}
        is_binary = self.scale == "polarity" and NEUTRAL not in own.codes | offered.codes
        options: dict[str, Any] = {field.name: getattr(self, field.name) for field in fields(Settings)} | {
            "binary": is_binary if self.binary is None else self.binary,
            "priors": self.priors and {names.get(code, str(code)): share for code, share in self.priors.items()},
        }
        labelling = Labelling(knowledge, target, source, Settings(**options), self.encoder)
        verdicts = labelling.verdicts()
        self.transduction_ = coding.encode([verdict.prediction for verdict in verdicts])
        self.scores_ = np.array([verdict.score or 0.0 for verdict in verdicts])
        return self._keep(labelling.model(), coding)


def _examples(texts: list[str], coding: LabelCoding, titles: Iterable[object] | None = None) -> list[Example]:
    headings = [""] * len(texts) if titles is None else as_texts(titles)
    for name, given in (("labels", coding.labels), ("titles", headings)):
        if len(given) != len(texts):
            raise InputError(f"there are {len(texts):,} texts but {len(given):,} {name}; give one for each")
    return list(map(Example, map(titled, headings, texts), coding.labels, headings))
