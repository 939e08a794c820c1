"""The classifiers as scikit-learn estimators over raw texts."""

from abc import ABC, abstractmethod
from collections import deque
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, fields
from functools import partial
from pathlib import Path
from typing import Any, Literal, Self

import numpy as np
from numpy.typing import NDArray
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils.validation import check_is_fitted

from xlsenti.corpus import cell_text, decode_labels
from xlsenti.corpus.labels import decode_ratings
from xlsenti.corpus.records import titled
from xlsenti.errors import InputError, check_choice
from xlsenti.graph.labelling import Labelling
from xlsenti.graph.settings import Method as GraphMethod
from xlsenti.graph.settings import Settings
from xlsenti.learning.adaptation import adapt
from xlsenti.learning.cotraining import Bilingual, CoMethod
from xlsenti.learning.inputs import Examples, Rows, language_of, load_knowledge
from xlsenti.learning.supervised import Method, Selection, Training, Weighting, train
from xlsenti.learning.task import Example
from xlsenti.learning.wan import Wan
from xlsenti.models import POLAR, Model, save_model
from xlsenti.models.classes import Scale, classes_of
from xlsenti.neural import EncoderLike
from xlsenti.numeric.balancing import Balance, Combination
from xlsenti.numeric.neighbours import Search
from xlsenti.rules.classifier import LexiconLike, load_rules
from xlsenti.text.features import Form
from xlsenti.text.language import language_code
from xlsenti.translation import Engine, EngineOptions, Translator
from xlsenti.values import listed
from xlsenti.verdicts import NEGATIVE, NEUTRAL, POSITIVE, Verdict, as_texts


class LabelCoding:
    """Reads labels as a file's would be read: words, 0/1, -1/0/1 or stars. None and NaN are unlabelled."""

    def __init__(self, y: Iterable[Any], scale: Scale = "polarity") -> None:
        check_choice("scale", scale, Scale)
        values = [value.item() if isinstance(value, np.generic) else value for value in listed(y, "labels")]
        cells = [cell_text(int(value) if isinstance(value, bool) else value) for value in values]
        self.labels = decode_labels(cells, range(1, len(cells) + 1), "y", None)
        """`positive`, `negative`, `neutral` or None for each of `y`; on the scale of stars, `1` to `5` or None."""
        if scale == "stars" and any(self.labels):
            ratings = decode_ratings(cells)
            if ratings is None or any(rating and rating % 1 for rating in ratings):
                raise InputError("y must be whole stars from 1 to 5, with some above 3; or leave the scale at polarity")
            self.labels = [None if rating is None else f"{rating:g}" for rating in ratings]
        self.codes: dict[str, Any] = {}
        for label, value in dict.fromkeys(zip(self.labels, values, strict=True)):
            if label is not None and self.codes.setdefault(label, value) != value:
                problem = f"y has both {self.codes[label]!r} and {value!r} for {label}"
                raise InputError(f"{problem}; give each class one code, such as '{label}'")

    def is_binary(self, asked: bool | None) -> bool:
        """Unless `asked`, whether there are labels and none is neutral."""
        return bool(self.codes) and NEUTRAL not in self.codes if asked is None else asked

    def encode(self, labels: Sequence[str | None]) -> NDArray[Any]:
        """The codes of some classes. A class that `y` did not have keeps its name."""
        codes = [self.codes.get(label or "", label) for label in labels]
        return np.array(codes, dtype=object if len(set(map(type, codes))) > 1 else None)


class TextEstimator(ClassifierMixin, BaseEstimator, ABC):  # type: ignore[misc]
    """A classifier of raw texts. Each is a dataclass of its parameters, with scikit-learn's `repr` and equality."""

    def explain(self, X: Iterable[object]) -> list[Verdict]:
        """Each text's verdict, with the words that decided it."""
        return self._judge(X, explain=True)

    @abstractmethod
    def _judge(self, X: Iterable[object], explain: bool = False) -> list[Verdict]: ...

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.string, tags.input_tags.two_d_array, tags.target_tags.required = True, False, False
        return tags


@dataclass(repr=False, eq=False)
class RuleClassifier(TextEstimator):
    """Classifies raw texts by a lexicon and rules. It learns nothing from labels but how they are coded.

    With `binary=None` it answers `neutral` unless it was fitted with labels of which none is neutral.
    """

    lang: str | None = None
    lexicon: LexiconLike | None = None
    add_words: LexiconLike | None = None
    rules: Literal["all", "none"] = "all"
    binary: bool | None = None
    language_file: str | Path | None = None

    def fit(self, X: Iterable[object] | None = None, y: Iterable[Any] | None = None) -> Self:
        self.rules_ = load_rules(self.lang, self.lexicon, self.add_words, self.rules, self.language_file)
        self.coding_ = LabelCoding(() if y is None else y)
        self.binary_ = self.coding_.is_binary(self.binary)
        classes = self.coding_.encode([NEGATIVE, POSITIVE] if self.binary_ else [NEGATIVE, NEUTRAL, POSITIVE])
        self.classes_ = classes if classes.dtype == object else np.sort(classes)
        return self

    def predict(self, X: Iterable[object]) -> NDArray[Any]:
        """An empty text is a tie."""
        verdicts = self._judge(X)
        return self.coding_.encode([v.prediction or (POSITIVE if self.binary_ else NEUTRAL) for v in verdicts])

    def decision_function(self, X: Iterable[object]) -> NDArray[np.float64]:
        """The score. Above 0 it leans positive; with two classes it leans to `classes_[1]`, as scikit-learn expects."""
        scores = np.array([verdict.score or 0.0 for verdict in self._judge(X)])
        return -scores if self.binary_ and self.classes_[1] == self.coding_.encode([NEGATIVE])[0] else scores

    def _judge(self, X: Iterable[object], explain: bool = False) -> list[Verdict]:
        check_is_fitted(self)
        return list(self.rules_.judge(X, binary=self.binary_, explain=explain))


_NO_WORD = "\0"
"""A text that is not empty, but in which a model finds nothing."""


class ModelEstimator(TextEstimator):
    """An estimator that ends in a `Model`, which is `model_`."""

    def _keep(self, model: Model, coding: LabelCoding, *, with_neutral: bool = False) -> Self:
        """End the fitting. `with_neutral` lets a model of two classes answer `neutral` between them."""
        names = [model.classes[0], NEUTRAL, model.classes[1]] if with_neutral else list(model.classes)
        codes = coding.encode(names)
        order = np.arange(len(codes)) if codes.dtype == object else np.argsort(codes)
        self.model_, self.coding_, self.classes_ = model, coding, codes[order]
        self._names = [names[i] for i in order]
        return self

    def predict(self, X: Iterable[object]) -> NDArray[Any]:
        """An empty text gets the class of a text in which no word is known."""
        texts = [text if text.strip() else _NO_WORD for text in as_texts(X)]
        predictions = [verdict.prediction for verdict in self._judge(texts)]
        return self.coding_.encode(predictions)

    def predict_proba(self, X: Iterable[object]) -> NDArray[np.float64]:
        """In the order of `classes_`. A model of two classes gives `neutral` no probability."""
        check_is_fitted(self)
        found = dict(zip(self.model_.classes, self.model_.probabilities(X).T, strict=True))
        return np.column_stack([found.get(name, 0 * found[self.model_.classes[0]]) for name in self._names])

    def decision_function(self, X: Iterable[object]) -> NDArray[np.float64]:
        """With two classes the score from -1 to 1, which is above 0 for the second; with more, their probabilities."""
        probabilities = self.predict_proba(X)
        return np.diff(probabilities)[:, 0] if len(self._names) == 2 else probabilities

    def save(self, path: str | Path) -> None:
        """Write the model for `load_model` and `classify --model`."""
        check_is_fitted(self)
        save_model(self.model_, path)

    def _judge(self, X: Iterable[object], explain: bool = False) -> list[Verdict]:
        check_is_fitted(self)
        return list(self.model_.judge(X, binary=set(self._names) == set(POLAR), explain=explain))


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


@dataclass(repr=False, eq=False)
class GraphClassifier(ModelEstimator):
    """Labels the texts whose label is None, as `xlsenti propagate` does. `Settings` describes the options.

    `transduction_` and `scores_` then hold every text's class and score, and `predict` classifies unseen texts.
    `source` is a pair of another domain's texts and their labels, in `source_lang` if that is given.
    With `binary=None` it answers `neutral` only if some label is neutral.
    """

    method: GraphMethod = "auto"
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
