"""What is timed.

In a program's line, `<kind.ext>` is that file of `Inputs` at the case's size, and `<kind.ext 500>` is it at a size of
its own. `<out.ext>` is a new file, `<data>` the data folder and `<server>` a LibreTranslate stand-in on this machine.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from benchmarks.speed import checks
from xlsenti.neural import BEAM, DEFAULT_ENCODER

SIZES = ("smallest", "usual", "tenfold")
TRAINING_ROWS = 10_000
REAL_ROWS = 67_382


class Peer(NamedTuple):
    line: str
    """A function of `peers`, and its arguments."""
    needs: str
    """The module without which it is skipped."""
    most_rows: int | None = None
    """For one that would only use up the time limit."""
    patience: float = 1
    """Its share of the time limit."""


@dataclass(frozen=True)
class Case:
    name: str
    usual: int
    command: str = ""
    library: str = ""
    """A function of `library`, and its arguments."""
    peers: Mapping[str, Peer] = field(default_factory=dict)
    smallest: int = 1
    sizes: tuple[str, ...] = SIZES
    check: tuple[Callable[[Path, Path], str], str] | None = None
    """What judges each program's `<out.csv>`, and the input that has the right answers."""
    neural: bool = False

    def rows(self, size: str, scale: float) -> int:
        return max(self.smallest, round(scale * self.usual * {"smallest": 0, "usual": 1, "tenfold": 10}[size]))


def _classify(name: str, kind: str, usual: int, options: str = "") -> Case:
    command, peer = f"classify <{kind}.csv> {options} -o <out.csv>", f"vader <{kind}.csv> <out.csv>"
    return Case(name, usual, command, peers={"vaderSentiment": Peer(peer, "vaderSentiment")}, sizes=SIZES[1:])


def _real(name: str, rows: int, command: str, library: str) -> Case:
    peers = {"vaderSentiment": Peer("vader <real.csv> <out.csv>", "vaderSentiment")}
    return Case(name, rows, command, library, peers, sizes=("usual",))


def _pipeline(line: str) -> dict[str, Peer]:
    return {"scikit-learn": Peer(line, "sklearn")}


def _gloss(kind: str, source: str, target: str) -> Case:
    return Case(
        f"translate-{source}-{target}",
        10_000,
        f"translate <{kind}.csv> --from {source} --to {target} -o <out.csv>",
        f"translate <{kind}.csv> {source} {target} <out.csv>",
        {"CountVectorizer": Peer(f"count_words <{kind}.csv>", "sklearn")},
    )


_ACCURACY = checks.balanced_accuracy, "varied.csv"
_SPREADING = {"LabelSpreading": Peer("propagate label_spreading <few_labels.csv> <out.csv>", "sklearn")}
_ENCODER = f"{DEFAULT_ENCODER.model} {DEFAULT_ENCODER.revision}"
_T5 = "google-t5/t5-small"

CASES = (
    Case(
        "classify",
        20_000,
        "classify <varied.csv> --binary -o <out.csv>",
        "classify <varied.csv> <out.csv>",
        {"vaderSentiment": Peer("vader <varied.csv> <out.csv>", "vaderSentiment")},
    ),
    _real("classify-real", REAL_ROWS, "classify <real.csv> -o <out.csv>", "classify_file <real.csv> <out.csv>"),
    _real("classify-real-part", 20_000, "classify <real.csv> -o <out.csv>", "classify_file <real.csv> <out.csv>"),
    _classify("classify-harsh", "harsh", 20_000),
    _classify("classify-long", "long", 500),
    _classify("classify-english", "amazon", 2_000, "--lang en"),
    Case(
        "classify-text",
        1,
        "classify --text 'Ürün güzel ama şarjı çabuk bitiyor'",
        peers={"import numpy, pyarrow.compute": Peer("import_arrays", "pyarrow")},
        sizes=("smallest",),
    ),
    Case(
        "classify-calls",
        1_000,
        library="classify_calls <varied.csv>",
        peers={"vaderSentiment": Peer("vader_calls <varied.csv>", "vaderSentiment")},
        sizes=("usual",),
    ),
    Case(
        "evaluate",
        5_000,
        "evaluate <varied.csv> --binary",
        "evaluate <varied.csv>",
        {"vaderSentiment": Peer("vader_evaluate <varied.csv>", "vaderSentiment")},
    ),
    Case(
        "evaluate-folds",
        500,
        "evaluate <varied.csv> --folds 5",
        "cross_validate <varied.csv>",
        _pipeline("cross_validate <varied.csv>"),
        smallest=10,
    ),
    Case(
        "train",
        TRAINING_ROWS,
        "train <varied.csv> -o <out.model>",
        "train <varied.csv> <out.model>",
        _pipeline("train <varied.csv> <out.pickle>"),
        smallest=4,
    ),
    Case(
        "train-long",
        100,
        "train <long.csv> -o <out.model>",
        peers=_pipeline("train <long.csv> <out.pickle>"),
        smallest=4,
        sizes=SIZES[1:],
    ),
    Case(
        "model",
        10_000,
        "classify <varied.csv> --model <model.model 1> -o <out.csv>",
        "predict <varied.csv> <model.model 1> <out.csv>",
        _pipeline("predict <varied.csv> <pipeline.pickle 1> <out.csv>"),
        check=_ACCURACY,
    ),
    Case(
        "model-calls",
        1_000,
        library="predict_calls <varied.csv> <model.model 1>",
        peers=_pipeline("predict_calls <varied.csv> <pipeline.pickle 1>"),
        sizes=("usual",),
    ),
    Case("adapt", 20_000, "adapt <varied.csv> -o <out.model>", "adapt <varied.csv> <out.model>", smallest=10),
    Case(
        "cotrain",
        3_000,
        "cotrain --source <english.csv> --target <varied.csv> -o <out.model>",
        "cotrain <english.csv> <varied.csv> <out.model>",
        smallest=10,
    ),
    Case(
        "cotrain-wan",
        2_000,
        "cotrain --method wan --source <english_glossed.csv> --target <varied_glossed.csv> -o <out.model>",
        peers={"sslearn": Peer("sslearn <english_glossed.csv> <varied_glossed.csv>", "sslearn", 10_000)},
        smallest=10,
    ),
    Case(
        "propagate",
        20_000,
        "propagate <few_labels.csv> --binary -o <out.csv>",
        "propagate <few_labels.csv> <out.csv>",
        _SPREADING
        | {"graphlearning": Peer("propagate poisson_learning <few_labels.csv> <out.csv>", "graphlearning", 50_000)},
        smallest=3,
        check=_ACCURACY,
    ),
    Case(
        "propagate-lp-gamma",
        20_000,
        "propagate <few_labels.csv> --method lp-gamma --binary -o <out.csv>",
        peers=_SPREADING,
        smallest=3,
        check=_ACCURACY,
    ),
    Case("sample", 20_000, "sample <varied.csv> -o <out.csv>", "sample <varied.csv> <out.csv>"),
    Case("languages", 1, "languages --json", sizes=("usual",)),
    Case("domains", 5_000, "domains --target <varied.csv> --source <other.csv>", "domains <varied.csv> <other.csv>"),
    _gloss("english", "en", "tr"),
    _gloss("varied", "tr", "en"),
    Case(
        "translate-service",
        200,
        "translate <amazon.csv> --from en --to tr --engine libre --engine-url <server> -o <out.csv>",
        "translate <amazon.csv> en tr <out.csv> libre <server>",
        {"deep-translator": Peer("deep_translator <amazon.csv> <server> <out.csv>", "deep_translator", patience=0.4)},
        check=(checks.stand_in_replies, "amazon.csv"),
    ),
    _real("topics-real", REAL_ROWS, "topics <real.csv> -o <out.csv>", "topics <real.csv> <out.csv>"),
    _real("summarize-real", REAL_ROWS, "summarize <real.csv> -o <out.csv>", "summarize <real.csv> <out.csv>"),
    _real("report-real", REAL_ROWS, "report <real.csv> -o <out.html>", "report <real.csv> <out.html>"),
    Case("report", 10_000, "report <varied.csv> -o <out.html>", "report <varied.csv> <out.html>"),
    Case("lexicon-compile", 1, "lexicon compile -o <out.tsv>", "lexicon_compile <out.tsv>", sizes=("usual",)),
    Case(
        "lexicon-translate",
        12_716,
        "lexicon translate <sentiwordnet.tsv 1> --to tr --dictionary <dictionary.tsv> -o <out.tsv>",
        "lexicon_translate <sentiwordnet.tsv 1> <dictionary.tsv> <out.tsv>",
        smallest=1_000,
    ),
    Case(
        "lexicon-build",
        12_716,
        "lexicon build --to tr --dictionary <dictionary.tsv> -o <out.tsv>",
        "lexicon_build <dictionary.tsv> <out.tsv>",
        smallest=1_000,
    ),
    Case(
        "lexicon-merge",
        5_000,
        "lexicon merge <lexicon.tsv> <lexicon.tsv 100> -o <out.tsv>",
        "lexicon_merge <lexicon.tsv> <lexicon.tsv 100> <out.tsv>",
    ),
    Case(
        "lexicon-filter",
        2_000,
        "lexicon filter <lexicon.tsv> -o <out.tsv>",
        "lexicon_filter <lexicon.tsv> <out.tsv>",
        smallest=10,
    ),
    Case(
        "lexicon-mine",
        5_000,
        "lexicon mine <varied.csv> -o <out.tsv>",
        "lexicon_mine <varied.csv> <out.tsv>",
        smallest=2,
    ),
    Case(
        "lexicon-evaluate",
        5_000,
        "lexicon evaluate <lexicon.tsv> --gold <lexicon.tsv>",
        "lexicon_evaluate <lexicon.tsv> <lexicon.tsv>",
    ),
    Case(
        "lexicon-lookup",
        5_000,
        "lexicon lookup beğenmedim --lexicon <lexicon.tsv>",
        "lexicon_lookup beğenmedim <lexicon.tsv>",
    ),
    Case("reproduce", 1, "reproduce sentiwordnet --data <data> -o <out.results>", sizes=("usual",)),
    Case(
        "neural-encode",
        300,
        library="encode <varied.csv>",
        peers={"sentence-transformers": Peer(f"encode <varied.csv> {_ENCODER}", "sentence_transformers")},
        neural=True,
    ),
    Case(
        "neural-train",
        300,
        "train <varied.csv> --encoder -o <out.model>",
        peers={"sentence-transformers": Peer(f"train_on_vectors <varied.csv> {_ENCODER}", "sentence_transformers")},
        smallest=4,
        neural=True,
    ),
    Case(
        "neural-translate",
        30,
        f"translate <english.csv> --from en --to de --engine neural --engine-model {_T5} --no-check -o <out.csv>",
        peers={"transformers": Peer(f"generate <english.csv> {_T5} {BEAM} <out.csv>", "transformers")},
        neural=True,
    ),
)
