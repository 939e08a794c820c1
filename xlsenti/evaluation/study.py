"""Evaluate a classifier, a column of predictions or a way of training on a labelled table."""

import logging
import os
import platform
from collections.abc import Sequence
from dataclasses import asdict, dataclass, field, replace
from itertools import compress
from typing import Any, cast, get_args

import numpy as np

from xlsenti import __version__
from xlsenti.analysis.rows import decode_predictions, find_predictions, newest_predictions, read_columns
from xlsenti.corpus import (
    Corpus,
    Data,
    Documents,
    ReadOptions,
    checksum,
    is_path,
    open_corpus,
    read_corpus,
    read_documents,
)
from xlsenti.corpus.labels import label_value
from xlsenti.errors import InputError, check_choice
from xlsenti.evaluation.scoring import Comparison, Evaluation, compare, evaluate, on_scale_of
from xlsenti.evaluation.validation import Folds, Trainer, trainer
from xlsenti.learning.inputs import initial_rules
from xlsenti.learning.supervised import Method, Training
from xlsenti.lexicon import shipped_lexicon
from xlsenti.models.classes import Scale, labels_on, star_label
from xlsenti.neural import EncoderLike
from xlsenti.rules.classifier import Rules
from xlsenti.running.choice import Choice, ModelLike
from xlsenti.running.workers import Judging, judge_corpora
from xlsenti.shipped import data_checksum
from xlsenti.text import Language
from xlsenti.translation.corpus import in_language
from xlsenti.verdicts import Classifier, Verdicts

log = logging.getLogger(__name__)

_RULES = "rules"


@dataclass(frozen=True)
class Study(Evaluation):
    """An evaluation's figures, with any comparison and a record of how they were made."""

    folds: list[float] | None = None
    """In a cross-validation, each fold's balanced accuracy."""
    comparison: Comparison | None = None
    """The paired test against a second classifier."""
    settings: dict[str, Any] = field(default_factory=dict, repr=False)
    files: tuple[str, ...] = field(default=(), repr=False)
    """The paths that were read."""

    def as_dict(self) -> dict[str, Any]:
        """Give what `xlsenti evaluate --json` prints, which includes the program's version and the files' checksums."""
        figures = asdict(replace(self, settings={}))
        for name in ("settings", "files", *(name for name in ("folds", "comparison") if not figures[name])):
            del figures[name]
        return figures | provenance(self.settings, self.files)


@dataclass(frozen=True)
class Protocol:
    """What to evaluate and how. `xlsenti.evaluate` describes the fields."""

    prediction_column: str | None = None
    folds: int | None = None
    against: "ModelLike | None" = None
    binary: bool = False
    scale: Scale = "polarity"
    training: Training = field(default_factory=Training)
    encoder: EncoderLike = None
    workers: int = 1
    seed: int = 0

    def check(self, choice: Choice) -> None:
        """Refuse options that contradict each other."""
        check_choice("scale", self.scale, Scale)
        is_chosen = choice.model is not None or choice.rules != "all"
        if self.binary and self.scale == "stars":
            raise InputError("`binary=` judges polarity; leave out `scale=`")
        if self.folds is None and (self.training != Training() or self.encoder):
            raise InputError("`classifier=` and the other options of train need `folds=`")
        if self.prediction_column is not None and (choice.files or is_chosen or self.folds):
            raise InputError("`prediction_column=` judges a column; leave out the options that choose a classifier")
        if self.folds and is_chosen:
            raise InputError("`folds=` trains its own models; leave out `model=` and `rules=`")

    @property
    def rival_method(self) -> Method | None:
        """The method to train on each fold for comparison, if `against` names one."""
        return cast(Method, self.against) if self.folds and self.against in get_args(Method) else None


def versions() -> dict[str, str]:
    """Give the versions to record beside a figure."""
    return {"xlsenti": __version__, "data": data_checksum(), "python": platform.python_version()}


def provenance(settings: dict[str, Any], files: Sequence[str]) -> dict[str, Any]:
    """Describe a run so that it can be repeated."""
    return {"settings": settings, "versions": versions(), "checksums": {path: checksum(path) for path in files}}


def run_study(data: Data, choice: Choice, reading: ReadOptions, protocol: Protocol) -> Study:
    """Do what `xlsenti evaluate` does."""
    protocol.check(choice)
    against = protocol.against
    settings = vars(choice) | {
        name: value for name, value in vars(reading).items() if name not in ("language", "revise")
    }
    settings |= {
        name: value for name, value in vars(protocol).items() if name not in ("training", "encoder", "workers")
    }
    if protocol.folds is not None:
        study = _cross_validate(data, choice, reading, protocol, protocol.folds)
    elif protocol.prediction_column is not None:
        study = evaluate_file(data, protocol.prediction_column, reading, protocol, str(against) if against else None)
    else:
        classifier = choice.load()
        settings["lang"] = classifier.language.code
        rival = None if against is None else _load_rival(against, classifier.language)
        study = evaluate_file(data, classifier, choice.reading(reading, classifier), protocol, rival)
    is_file = protocol.prediction_column is None and against != _RULES and not protocol.rival_method
    files = [os.fspath(path) for path in (data, *choice.files, against if is_file else None) if is_path(path)]
    return replace(study, settings=settings | study.settings, files=tuple(files))


def evaluate_file(
    data: Data,
    judged: Classifier | str,
    reading: ReadOptions,
    protocol: Protocol,
    against: Classifier | str | None = None,
) -> Study:
    """Evaluate `judged`, and compare it with `against`. Each is a classifier or the name of a column of predictions."""
    binary, seed = protocol.binary, protocol.seed
    with open_corpus(data, reading, labels=True) as corpus:
        path = corpus.table.path
        numbers, [cells] = read_columns(corpus.table, corpus.required_label_column())
        if protocol.scale == "stars":
            labels = labels_on("stars", read_documents(corpus, reading, "required"), path)
        else:
            labels = corpus.decode(cells, numbers, reading.label_map)
        if not isinstance(judged, str) and (stored := newest_predictions(corpus.table)) is not None:
            note = "%s: the texts are classified anew; `prediction_column=` %s judges the file's own predictions"
            log.info(note, path, corpus.table.header[stored])
        found = []
        for one in (judged,) if against is None else (judged, against):
            if isinstance(one, str):
                predictions = _stored_predictions(corpus, one, cells, protocol.scale, reading)
                found.append(Verdicts(np.array(predictions, object), np.full(len(predictions), np.nan)))
            else:
                batches = judge_corpora(Judging(one, binary, workers=protocol.workers), [(None, corpus)])
                found.append(Verdicts.concatenate([Verdicts.of(batch.verdicts) for batch in batches]))
        if None in labels and (is_data := corpus.table.data_mask()).sum() < len(labels):
            labels = list(compress(labels, is_data))
            found = [Verdicts(verdicts.predictions[is_data], verdicts.scores[is_data]) for verdicts in found]
    try:
        first, *second = (on_scale_of(labels, verdicts) for verdicts in found)
        comparison = compare(labels, first, *second, binary=binary, seed=seed) if second else None
        return Study(**vars(evaluate(labels, first, binary=binary, seed=seed)), comparison=comparison)
    except InputError as error:
        raise InputError(str(error), path) from error


def _stored_predictions(
    corpus: Corpus, name: str, labels: list[str], scale: Scale, reading: ReadOptions
) -> list[str | None]:
    path, column = corpus.table.path, find_predictions(corpus.table, name)
    if column == corpus.label_column:
        raise InputError("the predictions are in the label column; name the labels with `label_column=`", path)
    numbers, [cells] = read_columns(corpus.table, column)
    if scale == "stars":
        stars = list(map(label_value, cells))
        for number, star in zip(numbers, stars, strict=True):
            if isinstance(star, str) or (star is not None and not 1 <= star <= 5):
                raise InputError(f"{star!r:.40} is not 1 to 5 stars; leave out `scale=`", path, number)
        return [star_label(star) if isinstance(star, float) else None for star in stars]
    return decode_predictions(cells, labels, numbers, path, reading)


def _cross_validate(data: Data, choice: Choice, reading: ReadOptions, protocol: Protocol, count: int) -> Study:
    training, method, seed = replace(protocol.training, seed=protocol.seed), protocol.rival_method, protocol.seed
    uses_lexicon = training.uses_lexicon or method == "auto"
    rules = initial_rules(
        choice.lang, choice.lexicon, choice.add_words, choice.language_file, uses_lexicon, choice.lexicon_scale
    )
    language = rules.language
    reading = in_language(reading, language.code, assumed=language.is_assumed(choice.lang))
    documents = read_corpus(data, reading, labels="required")
    examples = Documents(documents.texts, labels_on(protocol.scale, documents, data if is_path(data) else "data"))
    rival: Trainer | None = None
    if method:
        rival = trainer(Training(method, seed=seed), rules)
    elif protocol.against is not None:
        fixed = _load_rival(protocol.against, language)
        rival = lambda _: fixed  # noqa: E731
    folds = Folds(count, protocol.binary, seed)
    found = folds.cross_validate(examples, trainer(training, rules, protocol.encoder), rival)
    settings = {"lang": language.code, "training": asdict(training), "encoder": protocol.encoder}
    return Study(**vars(found.evaluation), folds=found.folds, comparison=found.comparison, settings=settings)


def _load_rival(against: ModelLike, language: Language) -> Classifier:
    if against == _RULES:
        return Rules(shipped_lexicon(language))
    return Choice(language.code, None, None, None, "all", against).load()
