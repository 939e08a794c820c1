"""What a user would write in place of each command. Each function is a whole program, with its own imports."""

import csv
import os
import pickle
from collections.abc import Sequence
from typing import Any

from benchmarks.speed.scripts import main, read, time_calls, write

_NEIGHBOURS = 50


def vader(file: str, output: str) -> None:
    """A row at a time, so that its memory does not grow."""
    from vaderSentiment.vaderSentiment import SentimentIntensityAnalyzer

    analyzer = SentimentIntensityAnalyzer()
    with open(file, newline="", encoding="utf-8") as rows, open(output, "w", newline="", encoding="utf-8") as out:
        reader, writer = csv.reader(rows), csv.writer(out)
        writer.writerow([*next(reader), "score"])
        writer.writerows([*row, analyzer.polarity_scores(row[0])["compound"]] for row in reader)


def vader_calls(file: str) -> None:
    from vaderSentiment.vaderSentiment import SentimentIntensityAnalyzer

    time_calls(SentimentIntensityAnalyzer().polarity_scores, file)


def vader_evaluate(file: str) -> None:
    from sklearn.metrics import classification_report
    from vaderSentiment.vaderSentiment import SentimentIntensityAnalyzer

    (texts, labels), scores = read(file), SentimentIntensityAnalyzer().polarity_scores
    classification_report(labels, ["negative" if scores(text)["compound"] < 0 else "positive" for text in texts])


def import_arrays() -> None:
    import numpy  # noqa: F401
    import pyarrow.compute  # noqa: F401


def _pipeline(rows: int) -> Any:
    """Word and character tf-idf with logistic regression."""
    from sklearn.feature_extraction.text import TfidfVectorizer
    from sklearn.linear_model import LogisticRegression
    from sklearn.pipeline import make_pipeline, make_union

    shared = {"min_df": 1 if rows < 1000 else 2, "sublinear_tf": True}
    words = TfidfVectorizer(ngram_range=(1, 2), **shared)
    letters = TfidfVectorizer(analyzer="char_wb", ngram_range=(2, 5), **shared)
    return make_pipeline(make_union(words, letters), LogisticRegression(C=3, class_weight="balanced", max_iter=300))


def _load(model: str) -> Any:
    with open(model, "rb") as stream:
        return pickle.load(stream)


def train(file: str, model: str) -> None:
    texts, labels = read(file)
    with open(model, "wb") as stream:
        pickle.dump(_pipeline(len(texts)).fit(texts, labels), stream)


def predict(file: str, model: str, output: str) -> None:
    texts, labels = read(file)
    write(output, text=texts, label=labels, prediction=_load(model).predict(texts))


def predict_calls(file: str, model: str) -> None:
    pipeline = _load(model)
    time_calls(lambda text: pipeline.predict([text]), file)


def cross_validate(file: str) -> None:
    from sklearn.model_selection import cross_val_score

    texts, labels = read(file)
    cross_val_score(_pipeline(len(texts)), texts, labels, cv=5, scoring="balanced_accuracy", error_score="raise")


def sslearn(source: str, target: str) -> None:
    """The rounds and picks of `--method wan`. CoTraining takes only dense arrays."""
    import numpy as np
    from sklearn.feature_extraction.text import CountVectorizer
    from sklearn.naive_bayes import MultinomialNB
    from sslearn.wrapper import CoTraining

    english, into_turkish, labels = read(source, ("text", "translation", "label"))
    turkish, into_english = read(target, ("text", "translation"))
    words = CountVectorizer(binary=True, min_df=1 if len(labels) < 1000 else 2, dtype=np.float32)
    first, second = (words.fit_transform(view).toarray() for view in (english + into_english, into_turkish + turkish))
    y, picks = [int(label == "positive") for label in labels] + [-1] * len(turkish), max(len(turkish) // 150, 1)
    model = CoTraining(MultinomialNB(), max_iterations=40, random_state=0)
    model.fit(first, np.array(y), second, number_per_class={0: picks, 1: picks})


def label_spreading(texts: Sequence[str], labels: Sequence[str]) -> Any:
    """Each row's class. An empty label is unknown."""
    import numpy as np
    from sklearn.feature_extraction.text import TfidfVectorizer
    from sklearn.semi_supervised import LabelSpreading

    classes, codes = np.unique(["", *labels], return_inverse=True)
    model = LabelSpreading(kernel="knn", n_neighbors=min(_NEIGHBOURS, len(texts)))
    return classes[1:][model.fit(TfidfVectorizer().fit_transform(texts), codes[1:] - 1).transduction_]


def poisson_learning(texts: Sequence[str], labels: Sequence[str]) -> Any:
    """graphlearning's, on the nearest rows by tf-idf, with the labels' class shares as its priors."""
    import graphlearning
    import numpy as np
    from sklearn.feature_extraction.text import TfidfVectorizer
    from sklearn.neighbors import NearestNeighbors

    features, count = TfidfVectorizer().fit_transform(texts), min(_NEIGHBOURS, len(texts) - 1)
    distances, neighbours = NearestNeighbors(n_neighbors=count + 1).fit(features).kneighbors(features)
    weights = graphlearning.weightmatrix.knn(None, count, knn_data=(neighbours, distances + 1e-6))
    rows = np.flatnonzero(np.array(labels) != "")
    classes, codes = np.unique(np.array(labels)[rows], return_inverse=True)
    model = graphlearning.ssl.poisson(weights, class_priors=np.bincount(codes) / len(codes))
    return classes[model.fit_predict(rows, codes)]


def propagate(method: str, file: str, output: str) -> None:
    texts, labels = read(file)
    write(output, text=texts, label=labels, prediction=globals()[method](texts, labels))


def count_words(file: str) -> None:
    """No rival: the yardstick for a gloss, which may take five times as long."""
    from sklearn.feature_extraction.text import CountVectorizer

    CountVectorizer().fit_transform(read(file)[0])


def deep_translator(file: str, url: str, output: str) -> None:
    from deep_translator import LibreTranslator

    translator = LibreTranslator("en", "tr", api_key=os.environ["LIBRE_API_KEY"], custom_url=url + "/")
    texts, labels = read(file)
    write(output, text=texts, label=labels, translation=translator.translate_batch(texts))


def encoded(texts: Sequence[str], model: str, revision: str | None) -> Any:
    from sentence_transformers import SentenceTransformer

    return SentenceTransformer(model, revision=revision, device="cpu").encode(list(texts), normalize_embeddings=True)


def encode(file: str, model: str, revision: str) -> None:
    encoded(read(file)[0], model, revision)


def train_on_vectors(file: str, model: str, revision: str) -> None:
    from sklearn.linear_model import LogisticRegression

    texts, labels = read(file)
    LogisticRegression(C=10).fit(encoded(texts, model, revision), labels)


def generated(texts: Sequence[str], model: str, prompt: str, beam: int) -> list[str]:
    """With the neural engine's limit on length, and in batches sorted by length as its are."""
    from transformers import AutoModelForSeq2SeqLM, AutoTokenizer

    tokenizer, peer = AutoTokenizer.from_pretrained(model), AutoModelForSeq2SeqLM.from_pretrained(model)
    ordered, made = sorted(texts, key=lambda text: len(tokenizer.tokenize(text))), []
    for start in range(0, len(ordered), 32):
        batch = tokenizer([prompt + text for text in ordered[start : start + 32]], return_tensors="pt", padding=True)
        limit = 3 * (batch.input_ids.shape[1] - len(tokenizer.tokenize(prompt))) + 10
        output = peer.generate(**batch, num_beams=beam, max_new_tokens=limit, early_stopping=True)
        made += tokenizer.batch_decode(output, skip_special_tokens=True)
    return list(map(dict(zip(ordered, made, strict=True)).__getitem__, texts))


def generate(file: str, model: str, beam: str, output: str) -> None:
    texts, labels = read(file)
    translations = generated(texts, model, "translate English to German: ", int(beam))
    write(output, text=texts, label=labels, translation=translations)


if __name__ == "__main__":
    main(globals())
