"""xlsenti evaluate."""

import json
from dataclasses import asdict, replace
from typing import cast, get_args

import click

from xlsenti.cli import learning_options as learning
from xlsenti.cli import options
from xlsenti.cli.classifier_options import ClassifierChoice, classifier_options
from xlsenti.cli.figures import print_study
from xlsenti.corpus import ReadOptions, checksum
from xlsenti.evaluation.files import study_file
from xlsenti.evaluation.folds import Folds, Trainer, trainer
from xlsenti.evaluation.versions import versions
from xlsenti.learning.inputs import Knowledge, language_of, read_rows
from xlsenti.learning.supervised import Method, Training
from xlsenti.lexicon import shipped_lexicon
from xlsenti.models.classes import Scale
from xlsenti.rules.classifier import Rules
from xlsenti.running.workers import usable_cores
from xlsenti.text import Language
from xlsenti.verdicts import Classifier

_RULES = "rules"
_METHODS = get_args(Method)


@click.command(epilog="Example: xlsenti evaluate labelled.csv --binary")
@click.argument("file")
@classifier_options
@click.option("--prediction-column", metavar="NAME", help="Judge this column, or a second person's labels.")
@click.option("--folds", type=click.IntRange(2), metavar="K", help="Cross-validate what train would learn from FILE.")
@click.option(
    "--against",
    metavar="OTHER",
    help="Test the difference from a model file or `rules`; from a column with --prediction-column; from another "
    "--classifier with --folds.",
)
@click.option("--binary", is_flag=True, help="Never answer neutral, and leave out the rows labelled neutral.")
@learning.scale_option
@learning.training_options
@options.encoder_options
@options.json_option
@options.labelled_options
@click.option("--workers", type=click.IntRange(1), default=usable_cores, help="Processes for a large file.")
@options.seed_option
def command(
    file: str,
    choice: ClassifierChoice,
    prediction_column: str | None,
    folds: int | None,
    against: str | None,
    binary: bool,
    scale: Scale,
    training: Training,
    encoder: str | bool,
    as_json: bool,
    reading: ReadOptions,
    workers: int,
    seed: int,
) -> None:
    """Measure a classifier's accuracy on a labelled file.

    The options of train, from --classifier on, describe what --folds trains.
    """
    if binary and scale == "stars":
        raise click.UsageError("--binary judges polarity; leave out --scale stars.")
    if folds is None and (training != Training() or encoder):
        raise click.UsageError("--classifier and the other options of train need --folds.")
    if prediction_column is not None and (choice.files or choice.rules != "all" or folds):
        raise click.UsageError("--prediction-column judges a column; leave out the options that choose a classifier.")
    if folds and (choice.model or choice.rules != "all"):
        raise click.UsageError("--folds trains its own models; leave out --model and --rules.")
    settings = asdict(choice) | {"prediction_column": prediction_column, "binary": binary, "seed": seed}
    settings |= {name: value for name, value in vars(reading).items() if name not in ("language", "revise")}
    settings |= {"scale": scale, "folds": folds, "against": against}
    files = [file, *choice.files]
    if against and prediction_column is None and against != _RULES and not (folds and against in _METHODS):
        files.append(against)
    if folds:
        training = replace(training, seed=seed)
        language = learning.LanguageChoice(choice.lang, choice.language_file, choice.lexicon, choice.add_words)
        knowledge = language.load(training.uses_lexicon or against == "auto")
        settings |= {"lang": language_of(knowledge).code, "training": asdict(training), "encoder": encoder}
        examples = read_rows([file], language.reading(reading, knowledge), scale).examples
        rival = _rival(against, knowledge, seed) if against else None
        study = Folds(folds, binary, seed).cross_validate(examples, trainer(training, knowledge, encoder), rival)
    elif prediction_column is None:
        classifier = choice.load()
        settings["lang"], reading = classifier.language.code, choice.reading(reading, classifier)
        other = None if against is None else _other(against, classifier.language)
        study = study_file(
            file, classifier, reading, against=other, scale=scale, binary=binary, seed=seed, workers=workers
        )
    else:
        study = study_file(file, prediction_column, reading, against=against, scale=scale, binary=binary, seed=seed)
    if not as_json:
        print_study(study, against)
        return
    checksums = {path: checksum(path) for path in files}
    report = asdict(study.evaluation) | ({"folds": study.folds} if study.folds else {})
    report |= {"comparison": asdict(study.comparison)} if study.comparison else {}
    report |= {"settings": settings, "versions": versions(), "checksums": checksums}
    click.echo(json.dumps(report, indent=2, ensure_ascii=False))


def _rival(against: str, knowledge: Knowledge, seed: int) -> Trainer:
    """What --against names under --folds: another --classifier to train on each fold, or a classifier as it is."""
    if against in _METHODS:
        return trainer(Training(cast(Method, against), seed=seed), knowledge)
    fixed = _other(against, language_of(knowledge))
    return lambda examples: fixed


def _other(name: str, language: Language) -> Classifier:
    if name == _RULES:
        return Rules(shipped_lexicon(language))
    return ClassifierChoice(language.code, None, None, None, "all", name).load()
