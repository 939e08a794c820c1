"""The learning methods as scikit-learn estimators over raw texts."""

from collections import deque
from collections.abc import Iterable, Sequence
from dataclasses import KW_ONLY, dataclass, fields
from functools import partial
from pathlib import Path
from typing import Any, Literal, Self

from xlsenti.errors import InputError
from xlsenti.learning.adaptation import adapt
from xlsenti.learning.bilingual import Bilingual, CoMethod
from xlsenti.learning.coding import LabelCoding
from xlsenti.learning.examples import Examples
from xlsenti.learning.files import Rows
from xlsenti.learning.knowledge import language_of, load_knowledge
from xlsenti.learning.model_estimator import ModelEstimator
from xlsenti.learning.supervised import train
from xlsenti.learning.training import Method, Selection, Training, Weighting
from xlsenti.learning.wan import Wan
from xlsenti.models import POLAR
from xlsenti.models.classes import Scale, classes_of
from xlsenti.neural import EncoderLike
from xlsenti.rules.classifier import LexiconLike, load_rules
from xlsenti.text.features import Form
from xlsenti.text.language import language_code
from xlsenti.translation import Engine, EngineOptions, Translator
from xlsenti.verdicts import as_texts


@dataclass(repr=False, eq=False)
class SupervisedClassifier(ModelEstimator):
    """Learns from labels, as `xlsenti train` does. A label of None is skipped. `Training` describes the settings."""

    classifier: Method = "auto"
    _: KW_ONLY
    lang: str | None = None
    lexicon: LexiconLike | None = None
    add_words: LexiconLike | None = None
    language_file: str | Path | None = None
    scale: Scale = "polarity"
    use_lexicon: bool = True
    form: Form = "folded"
    ngrams: Literal[1, 2] = 2
    stop_words: bool = False
    negation: bool = False
    replace_numbers: bool = False
    min_count: int | None = None
    weighting: Weighting = "binary"
    selection: Selection = "all"
    keep: int = 1000
    cost: float = Training.cost
    balanced: bool = True
    calibrated: bool = True
    expand: Examples | None = None
    expand_lang: str = "en"
    expand_weight: float | None = None
    engine: str | Engine = "dictionary"
    engine_options: EngineOptions | None = None
    encoder: EncoderLike = None
    seed: int = 0

    def fit(self, X: Iterable[object], y: Iterable[Any]) -> Self:
        """`expand` is a pair of texts in `expand_lang` and their labels."""
        training = Training(**{field.name: getattr(self, field.name) for field in fields(Training)})
        knowledge = load_knowledge(self.lang, self.lexicon, self.add_words, self.language_file, training.uses_lexicon)
        views, coding = training.views(knowledge, self.encoder), LabelCoding(y, self.scale)
        examples = Examples(as_texts(X), coding.labels).learnable()
        expansion = self._expansion(language_of(knowledge).code, classes_of(examples.labels))
        trained = train(examples, views, training, expansion, self.expand_weight)
        self.trials_ = trained.trials
        return self._keep(trained.model, coding)

    def _expansion(self, code: str, classes: Sequence[str]) -> Examples | None:
        """The rows of `expand` that have one of `classes`, in the language `code`."""
        if self.expand is None:
            return None
        rows = _rows(*self.expand, self.scale).having(classes)
        if language_code(self.expand_lang) == code:
            return rows.examples
        translator = Translator(self.expand_lang, code, self.engine, self.engine_options)
        return Examples(rows.translated(translator), rows.labels)


@dataclass(repr=False, eq=False)
class AdaptedClassifier(ModelEstimator):
    """Learns from unlabelled texts and the rules, as `xlsenti adapt` does. Of `y` it reads only how it is coded.

    With `binary=None` it answers `neutral` unless it was fitted with labels of which none is neutral.
    """

    lang: str | None = None
    _: KW_ONLY
    lexicon: LexiconLike | None = None
    add_words: LexiconLike | None = None
    language_file: str | Path | None = None
    binary: bool | None = None
    positive_share: float | None = None
    encoder: EncoderLike = None
    seed: int = 0

    def fit(self, X: Iterable[object], y: Iterable[Any] | None = None) -> Self:
        rules = load_rules(self.lang, self.lexicon, self.add_words, language_file=self.language_file)
        adapted = adapt(X, rules, encoder=self.encoder, positive_share=self.positive_share, seed=self.seed)
        coding, self.positive_share_ = LabelCoding(() if y is None else y), adapted.positive_share
        return self._keep(adapted.model, coding, with_neutral=not coding.is_binary(self.binary))


@dataclass(repr=False, eq=False)
class CoTrainedClassifier(ModelEstimator):
    """Learns from labelled texts in `source_lang` and unlabelled ones in `lang`, as `xlsenti cotrain` does.

    `source` is a pair of texts and their labels; of `y` only the coding is then read. Without it, the rows of `X`
    that have a label in `y` are the source, and those that have None are the target.
    """

    source: Examples | None = None
    _: KW_ONLY
    source_lang: str = "en"
    lang: str | None = None
    lexicon: LexiconLike | None = None
    add_words: LexiconLike | None = None
    language_file: str | Path | None = None
    engine: str | Engine = "dictionary"
    engine_options: EngineOptions | None = None
    method: CoMethod = "auto"
    wan: Wan | None = None
    binary: bool | None = None
    positive_share: float | None = None
    encoder: EncoderLike = None
    seed: int = 0

    def fit(self, X: Iterable[object], y: Iterable[Any] | None = None) -> Self:
        texts, coding = as_texts(X), LabelCoding(() if y is None else y)
        if self.source is not None:
            source = _rows(*self.source)
        elif y is None:
            raise InputError("there are no labels; give `source`, or `y` with None for the rows to be learned")
        else:
            source = Rows.of(texts, coding.labels).having(POLAR)
            texts = [text for text, label in zip(texts, coding.labels, strict=True) if label is None]
        own = load_knowledge(self.lang, self.lexicon, self.add_words, self.language_file)
        foreign = load_knowledge(self.source_lang, use_lexicon=self.method == "auto")
        translator = partial(Translator, engine=self.engine, options=self.engine_options)
        pair = Bilingual(foreign, own, translator, self.method, self.wan, self.positive_share, self.seed, self.encoder)
        [last] = deque(pair.rounds(source, Rows.of(texts)), maxlen=1)
        model, self.rounds_, self.positive_share_ = last.models().target, last.number, last.positive_share()
        return self._keep(model, coding, with_neutral=any(model.neutral) and not coding.is_binary(self.binary))


def _rows(texts: Iterable[object], y: Sequence[Any], scale: Scale = "polarity") -> Rows:
    return Rows.of(as_texts(texts), LabelCoding(y, scale).labels)
