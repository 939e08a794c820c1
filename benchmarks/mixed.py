"""Files whose rows are in several languages: python -m benchmarks.mixed

The thresholds of xlsenti/rules/multilingual.py are chosen on the even rows, and the results are of the odd rows.
"""

import csv
import os
import time
from pathlib import Path

import numpy as np
from sklearn.metrics import balanced_accuracy_score

from xlsenti.rules import multilingual
from xlsenti.rules.classifier import load_rules
from xlsenti.rules.multilingual import MultilingualRules

DATA = Path(os.environ["XLSENTI_DATA"])
TURKISH = ["tr_stars", "tr_tweets", "tr_movies", "tr_products", "tr_general_tweets", "tr_assorted", "parallel_tr"]
OTHERS = {"en": "corpora/parallel_en", "de": "corpora/parallel_de"}
OTHERS |= {code: f"languages/{code}" for code in ("ar", "am", "es", "ha", "id", "jv", "ru", "sw", "th", "uz", "zh")}


def read(name: str, half: int) -> tuple[list[str], list[str]]:
    with (DATA / f"{name}.csv").open(encoding="utf-8", newline="") as stream:
        rows = [row for row in list(csv.DictReader(stream))[half::2] if row["label"] != "neutral"]
    return [row["text"] for row in rows], [row["label"] for row in rows]


def thresholds(mixed: MultilingualRules) -> None:
    turkish = mixed.analyser.analyse([text for name in TURKISH for text in read(f"corpora/{name}", 0)[0]])
    others = {code: mixed.analyser.analyse(read(name, 0)[0][:600]) for code, name in OTHERS.items()}
    chosen = multilingual.TURKISH_SHARE, multilingual.PLAIN_ODDS
    print(f"share odds | of {len(turkish.tokens):,} Turkish rows, taken for another | mean % found of the others")
    for share in (0.4, 0.5, 0.6):
        for odds in (3, 4, 5, 6, 8):
            multilingual.TURKISH_SHARE, multilingual.PLAIN_ODDS = share, odds
            found = np.mean([np.mean(mixed.languages(texts) == code) for code, texts in others.items()])
            print(f"{share:5} {odds:4} | {np.sum(mixed.languages(turkish) != 'tr'):5} | {100 * found:.1f}")
    multilingual.TURKISH_SHARE, multilingual.PLAIN_ODDS = chosen


def main() -> None:
    mixed, auto = (MultilingualRules(load_rules("tr"), auto) for auto in (False, True))
    thresholds(mixed)
    print("rows | balanced accuracy with --lang, without, with auto | % that auto names rightly")
    for code, name in [*(("tr", f"corpora/{name}") for name in TURKISH), *OTHERS.items()]:
        texts, labels = read(name, 1)
        verdicts = [rules.judge(texts, binary=True) for rules in (load_rules(code), mixed, auto)]
        scores = " ".join(f"{100 * balanced_accuracy_score(labels, v.predictions.astype(str)):.1f}" for v in verdicts)
        print(f"{name:26} | {scores} | {100 * np.mean(verdicts[2].details['language'] == code):.1f}")
    texts = [text for name in TURKISH for half in (0, 1) for text in read(f"corpora/{name}", half)[0]]
    for name, rules in (("with --lang tr", load_rules("tr")), ("without", mixed)):
        start = time.process_time()
        rules.judge(texts)
        print(f"{len(texts):,} Turkish rows, {name}: {time.process_time() - start:.2f} CPU-seconds")


if __name__ == "__main__":
    main()
