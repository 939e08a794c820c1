"""Each command as a user of the library would write it. Each function is a whole program, with its own imports."""

import xlsenti
from benchmarks.speed.scripts import main, read, time_calls, write


def classify(file: str, output: str) -> None:
    texts, labels = read(file)
    write(output, text=texts, label=labels, prediction=[v.prediction for v in xlsenti.classify(texts, binary=True)])


def classify_file(file: str, output: str) -> None:
    xlsenti.classify_files(file, output)


def classify_calls(file: str) -> None:
    time_calls(lambda text: xlsenti.classify([text]), file)


def predict(file: str, model: str, output: str) -> None:
    texts, labels = read(file)
    write(output, text=texts, label=labels, prediction=[v.prediction for v in xlsenti.load_model(model).judge(texts)])


def predict_calls(file: str, model: str) -> None:
    loaded = xlsenti.load_model(model)
    time_calls(lambda text: loaded.judge([text]), file)


def evaluate(file: str) -> None:
    xlsenti.evaluate(file, binary=True)


def train(file: str, model: str) -> None:
    xlsenti.SupervisedClassifier().fit(*read(file)).save(model)


def cross_validate(file: str) -> None:
    from sklearn.model_selection import cross_val_score

    cross_val_score(xlsenti.SupervisedClassifier(), *read(file), cv=5, scoring="balanced_accuracy", error_score="raise")


def adapt(file: str, model: str) -> None:
    xlsenti.AdaptedClassifier().fit(read(file)[0]).save(model)


def cotrain(source: str, target: str, model: str) -> None:
    xlsenti.CoTrainedClassifier(tuple(read(source))).fit(read(target)[0]).save(model)


def propagate(file: str, output: str) -> None:
    texts, labels = read(file)
    predictions = xlsenti.GraphClassifier().fit(texts, [label or None for label in labels]).transduction_
    write(output, text=texts, label=labels, prediction=predictions)


def sample(file: str, output: str) -> None:
    xlsenti.sample(file, output)


def domains(target: str, source: str) -> None:
    xlsenti.compare_domains(read(target)[0], {source: read(source)[0]})


def translate(
    file: str, source: str, target: str, output: str, engine: str = "dictionary", url: str | None = None
) -> None:
    from xlsenti import translation

    texts, labels = read(file)
    write(output, text=texts, label=labels, translation=translation.translate(texts, source, target, engine, url=url))


def topics(file: str, output: str) -> None:
    xlsenti.topics(file, output)


def summarize(file: str, output: str) -> None:
    xlsenti.summarize(file, output)


def report(file: str, output: str) -> None:
    xlsenti.report(file, output)


def lexicon_compile(output: str) -> None:
    from xlsenti.lexicon.sentiwordnet import compile_lexicon

    xlsenti.write_lexicon(compile_lexicon(), output)


def lexicon_translate(lexicon: str, dictionary: str, output: str) -> None:
    from xlsenti.lexicon.projection import translate_lexicon
    from xlsenti.text import get_language

    xlsenti.write_lexicon(translate_lexicon(xlsenti.read_lexicon(lexicon), get_language("tr"), [dictionary]), output)


def lexicon_build(dictionary: str, output: str) -> None:
    xlsenti.write_lexicon(xlsenti.build_lexicon("tr", [dictionary]), output)


def lexicon_merge(first: str, second: str, output: str) -> None:
    from xlsenti.lexicon.merging import merge_lexicons

    xlsenti.write_lexicon(merge_lexicons({path: xlsenti.read_lexicon(path) for path in (first, second)}), output)


def lexicon_filter(lexicon: str, output: str) -> None:
    from xlsenti.lexicon.filtering import filter_lexicon

    xlsenti.write_lexicon(filter_lexicon(xlsenti.read_lexicon(lexicon)), output)


def lexicon_mine(file: str, output: str) -> None:
    from xlsenti.lexicon.mining import Domain, mine_markers
    from xlsenti.rules.classifier import load_rules

    xlsenti.write_lexicon(mine_markers({"reviews": Domain(*read(file))}, load_rules().lexicon), output)


def lexicon_evaluate(lexicon: str, gold: str) -> None:
    from xlsenti.evaluation.lexicons import agreement, read_gold

    judged = xlsenti.read_lexicon(lexicon)
    agreement(judged, read_gold([gold], judged.language))


def lexicon_lookup(word: str, lexicon: str) -> None:
    from xlsenti.rules.classifier import load_rules

    load_rules(lexicon=lexicon).lookup([word])


def encode(file: str) -> None:
    from xlsenti.neural import load_encoder

    load_encoder(cache=False).encode(read(file)[0])


if __name__ == "__main__":
    main(globals())
