"""The classifiers as scikit-learn estimators over raw texts."""

import textwrap
from abc import ABC, abstractmethod
from collections import deque
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, fields
from functools import partial
from inspect import cleandoc
from pathlib import Path
from typing import Any, Literal, Self, TypeVar, cast

import numpy as np
from numpy.typing import NDArray
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils.validation import check_is_fitted

from xlsenti.corpus import Documents
from xlsenti.errors import InputError
from xlsenti.graph.labelling import Labelling
from xlsenti.graph.methods import GraphMethod, Settings
from xlsenti.learning.adaptation import adapt
from xlsenti.learning.cotraining import CoTraining, CoTrainingMethod
from xlsenti.learning.inputs import initial_rules, learnable, translated
from xlsenti.learning.label_codes import LabelCodes, LabelledTexts, read_labelled
from xlsenti.learning.self_training import class_shares
from xlsenti.learning.supervised import Method, Selection, Training, Weighting, train
from xlsenti.learning.wan import Wan
from xlsenti.lexicon import ScoreRange
from xlsenti.models import POLAR, Model, class_values, save_model
from xlsenti.models.classes import POLARITIES, Scale, classes_of
from xlsenti.neural import EncoderLike
from xlsenti.numeric.calibration import softmax
from xlsenti.numeric.neighbours import Search
from xlsenti.numeric.propagation import Balance, Combination
from xlsenti.rules.classifier import LexiconLike, Rules
from xlsenti.running.choice import Choice
from xlsenti.text.features import Form
from xlsenti.text.language import language_code
from xlsenti.translation import Engine, EngineOptions, Translator
from xlsenti.translation.corpus import check_language
from xlsenti.verdicts import NEUTRAL, Verdict, Verdicts, as_texts

_Estimator = TypeVar("_Estimator", bound=type)

_NO_WORD = "\0"
"""A text that is not empty, but in which a classifier finds nothing."""
_SHARED_PARAMETERS = {
    "lang": "The code of the texts' language. By default it is the lexicon's, or else Turkish.",
    "lexicon": "A lexicon, its file, or a mapping of terms to scores from -1 to 1, in place of the shipped one.",
    "lexicon_scale": "The lowest and highest scores of the lexicon file's scale, such as (1, 9). By default inferred.",
    "add_words": "Terms to add to the lexicon or to override in it, in the same forms as `lexicon`.",
    "language_file": "A TOML file of negators and other settings for the language.",
    "binary": 'Whether never to answer "neutral". By default, true if `y` plainly has only two classes.',
    "scale": 'Whether the classes are polarities, or with "stars" the ratings 1 to 5.',
    "positive_share": "The share of positive texts among the positive and negative ones, if it is known.",
    "engine": "The engine that translates between the languages, or its name. The default works offline.",
    "engine_options": "The engine's settings, such as its address and key.",
    "encoder": "True, or a model's name, to add the features of a multilingual sentence encoder.",
    "seed": "The seed for splitting rows into folds.",
}


def _with_parameters(**own: str) -> Any:
    """Add a Parameters section to an estimator's docstring, from `own` and the descriptions that estimators share."""

    def describe(estimator: _Estimator) -> _Estimator:
        meanings = _SHARED_PARAMETERS | own
        entries = (
            f"{each.name} : default={each.default!r}\n{textwrap.indent(textwrap.fill(meanings[each.name]), '    ')}"
            for each in fields(estimator)
        )
        estimator.__doc__ = "\n".join([cleandoc(estimator.__doc__ or ""), "", "Parameters", "----------", *entries])
        return estimator

    return describe


class TextEstimator(ClassifierMixin, BaseEstimator, ABC):  # type: ignore[misc]
    """A classifier of raw texts. `X` is a list, array or column of strings, and answers are in the terms of `y`."""

    def predict(self, X: Iterable[object]) -> NDArray[Any]:
        """Classify each text of `X`. An empty text gets the class of a text in which no word is known."""
        verdicts = self._judge([text if text.strip() else _NO_WORD for text in as_texts(X)])
        return self.label_codes_.encode(verdicts.predictions.tolist())

    def explain(self, X: Iterable[object]) -> list[Verdict]:
        """Classify each text of `X`, and list the words that decided it."""
        return list(self._judge(X, explain=True))

    def _set_classes(self, names: Sequence[str], codes: LabelCodes) -> None:
        values = codes.encode(names)
        order = np.arange(len(values)) if values.dtype == object else np.argsort(values)
        self.label_codes_, self.classes_, self._names = codes, values[order], [names[i] for i in order]

    @abstractmethod
    def _judge(self, X: Iterable[object], explain: bool = False) -> Verdicts: ...

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.string, tags.input_tags.two_d_array, tags.target_tags.required = True, False, False
        return tags


@_with_parameters(rules='With "none", add up the scores of the words as typed, without negation or any other rule.')
@dataclass(repr=False, eq=False)
class RuleClassifier(TextEstimator):
    """Classify with a lexicon and rules, as `xlsenti classify` does."""

    lang: str | None = None
    lexicon: LexiconLike | None = None
    add_words: LexiconLike | None = None
    rules: Literal["all", "none"] = "all"
    binary: bool | None = None
    language_file: str | Path | None = None
    lexicon_scale: ScoreRange | None = None

    def fit(self, X: Iterable[object] | None = None, y: Iterable[Any] | None = None) -> Self:
        """Load the rules. The texts `X` and their labels `y` serve only to show how the classes are written."""
        options = self.lang, self.language_file, self.lexicon, self.add_words, self.rules, None, self.lexicon_scale
        self.rules_ = cast(Rules, Choice(*options).load())
        codes = LabelCodes(() if y is None else y, "polarity", as_texts(() if X is None else X), self.rules_)
        self.binary_ = codes.is_binary(self.binary)
        self._set_classes(POLAR if self.binary_ else POLARITIES, codes)
        return self

    def decision_function(self, X: Iterable[object]) -> NDArray[np.float64]:
        """Score each text of `X` from -1 to 1. Above 0 it leans positive, or with two classes to `classes_[1]`."""
        scores = np.nan_to_num(self._judge(X).scores)
        return -scores if self._names == list(POLAR[::-1]) else scores

    def _judge(self, X: Iterable[object], explain: bool = False) -> Verdicts:
        check_is_fitted(self)
        return self.rules_.judge(X, binary=self.binary_, explain=explain)


class ModelEstimator(TextEstimator):
    """An estimator that learns a linear model, which it keeps as `model_`."""

    def predict_proba(self, X: Iterable[object]) -> NDArray[np.float64]:
        """Give each text of `X` a probability for each of `classes_`."""
        check_is_fitted(self)
        logits = self.model_.logits(X)
        return softmax(logits[:, [self.model_.classes.index(name) for name in self._names]])

    def decision_function(self, X: Iterable[object]) -> NDArray[np.float64]:
        """Score each text of `X` for each of `classes_`, so that `predict` takes the largest.

        With two classes there is one score from -1 to 1, which is above 0 for the second.
        """
        check_is_fitted(self)
        logits = self.model_.logits(X)
        if set(self._names) == set(POLAR):
            return np.asarray(self.model_.margins(logits, binary=True) * class_values(self._names)[1])
        scores = softmax(self.model_.margins(logits))[:, [self.model_.classes.index(name) for name in self._names]]
        return np.diff(scores)[:, 0] if len(self._names) == 2 else scores

    def save(self, path: str | Path) -> None:
        """Write the model to the file `path`, for `load_model` and `classify --model`."""
        check_is_fitted(self)
        save_model(self.model_, path)

    def _keep(self, model: Model, codes: LabelCodes, *, binary: bool = False) -> Self:
        self.model_ = model
        self._set_classes(POLAR if binary else model.classes, codes)
        return self

    def _judge(self, X: Iterable[object], explain: bool = False) -> Verdicts:
        check_is_fitted(self)
        return self.model_.judge(X, binary=set(self._names) == set(POLAR), explain=explain)

    def _load_rules(self, use_lexicon: bool = True) -> Rules:
        files = self.lexicon, self.add_words, self.language_file
        return initial_rules(self.lang, *files, use_lexicon, self.lexicon_scale)

    def _check_language(self, texts: list[str], rules: Rules, *, has_labels: bool = False) -> None:
        """Refuse texts in another language than was assumed, or only warn if their labels or a lexicon may serve."""
        if rules.language.is_assumed(self.lang):
            check_language(texts, rules.language.code, refuse=not has_labels and self.lexicon is None)

    def _translated(self, documents: Documents, lang: str | None, rules: Rules) -> Documents:
        code = rules.language.code
        make_translator = partial(Translator, engine=self.engine, options=self.engine_options)
        return translated(documents, language_code(lang or code), code, make_translator)


@_with_parameters(
    classifier='"auto" learns from words, character n-grams and the rules. "nb", "svm" and "maxent" are the theses\' '
    "Naive Bayes, linear SVM and maximum entropy classifiers, which see only words.",
    use_lexicon='Whether "auto" starts from the rules.',
    form='How words are normalised: "folded" (plain lower case), "token" (standard spelling), "stem" or "lemma".',
    ngrams="1 for single words, or 2 for pairs of words too.",
    stop_words="Whether to remove stop words.",
    negation="Whether to tag up to four words after a negator.",
    replace_numbers="Whether to treat all numbers as one word.",
    min_count="Drop features that fewer texts have. By default 1, or 2 from 1,000 texts on.",
    weighting='The feature values, except for "auto": "binary", "frequency", "idf", "tfidf", "delta-idf" or '
    '"delta-tfidf".',
    selection='Feature selection, except for "auto": "all" for none, "ig" for information gain, and "lr" or "wllr" '
    "for the plain or weighted likelihood ratio.",
    keep="The number of features that `selection` keeps.",
    cost='The C of "svm".',
    balanced="Whether `predict` favours rare classes. If not, it gives the most probable class.",
    calibrated="Whether to calibrate the probabilities by cross-validation.",
    expand="A pair of more texts and their labels, which are added to the training set as far as they help.",
    expand_lang="The language of `expand`, which is translated if it is not `lang`.",
    expand_weight="The weight of a text of `expand`. By default cross-validation chooses it.",
)
@dataclass(repr=False, eq=False)
class SupervisedClassifier(ModelEstimator):
    """Learn from labelled texts, as `xlsenti train` does."""

    classifier: Method = "auto"
    _: KW_ONLY
    lang: str | None = None
    lexicon: LexiconLike | None = None
    add_words: LexiconLike | None = None
    language_file: str | Path | None = None
    lexicon_scale: ScoreRange | None = None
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
    expand: LabelledTexts | None = None
    expand_lang: str = "en"
    expand_weight: float | None = None
    engine: str | Engine = "dictionary"
    engine_options: EngineOptions | None = None
    encoder: EncoderLike = None
    seed: int = 0

    def fit(self, X: Iterable[object], y: Iterable[Any]) -> Self:
        """Learn from the texts `X` and their labels `y`. A text whose label is None is skipped."""
        training = Training(**{field.name: getattr(self, field.name) for field in fields(Training)})
        rules, texts = self._load_rules(training.uses_lexicon), as_texts(X)
        self._check_language(texts, rules, has_labels=True)
        codes = LabelCodes(y, self.scale, texts, rules if training.uses_lexicon else self._load_rules())
        examples, expansion = learnable(codes.documents(texts), keep_rare=True), None
        if self.expand is not None:
            offered, _ = read_labelled(self.expand, self.scale)
            expansion = offered.take(offered.rows_of(classes_of(examples.labels)))
            expansion = self._translated(expansion, self.expand_lang, rules)
        trained = train(
            examples, training.views(rules, self.encoder), training, expansion, self.expand_weight, add_classes=False
        )
        self.trials_ = trained.trials
        return self._keep(trained.model, codes)


@_with_parameters()
@dataclass(repr=False, eq=False)
class AdaptedClassifier(ModelEstimator):
    """Learn from unlabelled texts by self-training from the rules, as `xlsenti adapt` does."""

    lang: str | None = None
    _: KW_ONLY
    lexicon: LexiconLike | None = None
    add_words: LexiconLike | None = None
    language_file: str | Path | None = None
    lexicon_scale: ScoreRange | None = None
    binary: bool | None = None
    positive_share: float | None = None
    encoder: EncoderLike = None
    seed: int = 0

    def fit(self, X: Iterable[object], y: Iterable[Any] | None = None) -> Self:
        """Learn from the texts `X`. Their labels `y` serve only to show how the classes are written."""
        rules, texts = self._load_rules(), as_texts(X)
        self._check_language(texts, rules)
        codes = LabelCodes(() if y is None else y, "polarity", texts, rules)
        adapted = adapt(texts, rules, encoder=self.encoder, positive_share=self.positive_share, seed=self.seed)
        self.shares_ = adapted.shares
        return self._keep(adapted.model, codes, binary=codes.is_binary(self.binary))


@_with_parameters(
    source="A pair of texts in `source_lang` and their labels. Without it, `fit` takes them from `X` and `y`.",
    source_lang="The code of the labelled texts' language.",
    method='"auto", or "wan" for Wan\'s algorithm as in Demirtas 2013.',
    wan='The rounds of "wan", and the number of texts that each labels.',
)
@dataclass(repr=False, eq=False)
class CoTrainedClassifier(ModelEstimator):
    """Learn from labelled texts in one language and unlabelled texts in another, as `xlsenti cotrain` does."""

    source: LabelledTexts | None = None
    _: KW_ONLY
    source_lang: str = "en"
    lang: str | None = None
    lexicon: LexiconLike | None = None
    add_words: LexiconLike | None = None
    language_file: str | Path | None = None
    lexicon_scale: ScoreRange | None = None
    engine: str | Engine = "dictionary"
    engine_options: EngineOptions | None = None
    method: CoTrainingMethod = "auto"
    wan: Wan | None = None
    binary: bool | None = None
    positive_share: float | None = None
    encoder: EncoderLike = None
    seed: int = 0

    def fit(self, X: Iterable[object], y: Iterable[Any] | None = None) -> Self:
        """Learn from `source` and the texts `X`, whose labels `y` serve only to show how the classes are written.

        Without `source`, the texts that have a label in `y` are the source, and those that have None are the target.
        """
        rules, texts = self._load_rules(), as_texts(X)
        codes = LabelCodes(() if y is None else y, "polarity", texts, rules)
        if self.source is not None:
            source, _ = read_labelled(self.source)
        elif y is None:
            raise InputError("there are no labels; give `source`, or `y` with None for the rows to be learned")
        else:
            source = codes.documents(texts)
            texts = [text for text, label in zip(texts, codes.labels, strict=True) if label is None]
        self._check_language(texts, rules)
        source_rules = initial_rules(self.source_lang, use_lexicon=self.method == "auto")
        make_translator = partial(Translator, engine=self.engine, options=self.engine_options)
        options = self.method, self.wan, self.positive_share, self.seed, self.encoder
        rounds = CoTraining(source_rules, rules, make_translator, *options).rounds(source, Documents(texts))
        [last] = deque(rounds, maxlen=1)
        model, self.rounds_, self.trust_ = last.target_model(), last.number, last.trust
        self.shares_ = class_shares(last.predictions())
        return self._keep(model, codes, binary=codes.is_binary(self.binary))


@_with_parameters(
    method='"auto" corrects the rules by the labels. "lp", "lp-gamma", "lp-alpha-beta" and "rank" are the graph '
    "methods of Ponomareva 2014, whose best values are the defaults of the graph's parameters.",
    source="A pair of texts from another domain and their labels.",
    source_lang="The language of `source`, if it is not `lang`.",
    priors="A mapping of labels to their shares among the unlabelled texts. The other classes share the remainder.",
    similarity='The parts of the similarity between texts: some of "features", "words", "sentences", "title", '
    '"first", "last" and "strengths".',
    k_labelled="The number of labelled neighbours of a text, or below 1 a share of the labelled texts.",
    k_unlabelled="The number of unlabelled neighbours of a text.",
    alpha='For "lp-alpha-beta", the weight of the graph relative to a linear model.',
    beta="The weight of unlabelled neighbours relative to labelled ones.",
    balance='How the class shares are enforced: "lb" (label bidding), "cmn" (class mass normalisation) or "none".',
    combination='"max" takes the likeliest class; "hier" decides the polarity first and then the rating.',
    search='How neighbours are found: "exact", "approximate", or "auto" to decide by the number of texts.',
    tune="Whether to choose the graph parameters that are None by cross-validation.",
)
@dataclass(repr=False, eq=False)
class GraphClassifier(ModelEstimator):
    """Label a set of texts from a few labels or from another domain's, as `xlsenti propagate` does.

    After `fit`, `transduction_` and `scores_` hold each text's class and score, and `predict` classifies new texts.
    """

    method: GraphMethod = "auto"
    _: KW_ONLY
    lang: str | None = None
    lexicon: LexiconLike | None = None
    add_words: LexiconLike | None = None
    language_file: str | Path | None = None
    lexicon_scale: ScoreRange | None = None
    source: LabelledTexts | None = None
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
        """Label the texts of `X` whose label in `y` is None. `titles` are read before the texts, and count for more."""
        rules, texts = self._load_rules(), as_texts(X)
        own = LabelCodes([None] * len(texts) if y is None else y, self.scale, texts, rules)
        target = own.documents(texts, titles)
        source, offered = read_labelled(self.source or ((), ()), self.scale)
        self._check_language(texts, rules, has_labels=bool(own.codes or (offered.codes and not self.source_lang)))
        source = self._translated(source.take(source.rows_of(offered.codes)), self.source_lang, rules)
        # Answers are in the terms of the target's labels, or if it has none, of the source's.
        codes = own if own.codes else offered
        names = {code: name for name, code in codes.codes.items()}
        # Where some rows have labels and others not, the labels may be corrections, and the method decides.
        is_open = (
            self.method == "auto" and None in own.labels and any(isinstance(code, str) for code in own.codes.values())
        )
        is_binary = self.scale == "polarity" and NEUTRAL not in own.codes | offered.codes and not is_open
        options: dict[str, Any] = {field.name: getattr(self, field.name) for field in fields(Settings)} | {
            "binary": is_binary if self.binary is None else self.binary,
            "priors": self.priors and {names.get(code, str(code)): share for code, share in self.priors.items()},
        }
        labelling = Labelling(rules, target, source, Settings(**options), self.encoder)
        verdicts = labelling.verdicts()
        self.transduction_, self.scores_ = codes.encode(verdicts.predictions.tolist()), np.nan_to_num(verdicts.scores)
        return self._keep(labelling.model(), codes)
