"""The translator around engines of the user's own."""

import random
import subprocess
import sys
from threading import Barrier

import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from xlsenti.errors import InputError
from xlsenti.text import get_language
from xlsenti.translation import (
    BatchError,
    Budget,
    EngineOptions,
    Estimate,
    IncompleteError,
    Profile,
    Settings,
    TemporaryError,
    ThrottledError,
    Translator,
    translate,
)
from xlsenti.translation.cache import split
from xlsenti.translation.corpus import translate_corpus
from xlsenti.translation.engines import language_tag, share_options
from xlsenti.translation.scheduling import RateLimiter

pytestmark = pytest.mark.usefixtures("cache_dir")
quick = settings(max_examples=60, suppress_health_check=list(HealthCheck))
WORDS = [f"word{n:02}" for n in range(60)]
UPPER = [word.upper() for word in WORDS]


class Local:
    def __init__(self, reply=lambda texts: [text.upper() for text in texts]):
        self.reply, self.calls = reply, []

    def translate(self, texts):
        self.calls.append(texts)
        return self.reply(texts)


def slow(*reply, **profile):
    engine = Local(*reply)
    engine.profile = Profile(**{"name": "upper", "batch_texts": 10} | profile)
    return engine


def test_a_local_engine_gets_whole_distinct_texts_and_no_cache(cache_dir):
    engine, long = Local(), "Good. " * 5000
    assert translate(["a", None, float("nan"), "12", long, "a"], "en", "tr", engine) == [
        *("A", "", "", "12", long.upper(), "A")
    ]
    assert engine.calls == [["a", long]]
    assert not cache_dir.exists()


@pytest.mark.parametrize("column", [pa.array, pl.Series, lambda texts: pd.Series(texts, dtype="string")])
def test_a_columns_missing_value_is_not_translated(column):
    assert translate(column(["a", None]), "en", "tr", Local()) == ["A", ""]


@pytest.mark.parametrize("make", [Local, slow])
@pytest.mark.parametrize("reply", [lambda texts: texts[1:], lambda texts: "x" * len(texts), lambda t: [1] * len(t)])
def test_a_reply_that_does_not_line_up_is_a_failure(make, reply):
    assert Translator("en", "tr", make(reply)).attempt(["a", "b", "?"]).translations == [None, None, "?"]


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: translate("good", "en", "tr", Local()), "list of texts"),
        (lambda: translate(pl.DataFrame({"a": ["good"], "b": [1]}), "en", "tr", Local()), "one column of texts"),
        (lambda: translate(["good"], "en", "EN", Local()), "both 'en'"),
        (lambda: translate(["good"], "no such tongue", "tr", Local()), "not a language code"),
        (lambda: translate(["good"], "en", "tr", "babel"), "choose one of dictionary"),
        (lambda: translate(["good"], "en", "tr", "table", model="x"), "`model=` is of no use to table"),
        (lambda: translate(["good"], "en", "tr", "table", tables="x.csv"), "in a list"),
        (lambda: share_options(["libre", "deepl"], EngineOptions(url="x")), "several engines"),
        (lambda: Settings(workers=0), "workers must be above 0"),
    ],
)
def test_bad_usage_is_named(call, message):
    with pytest.raises(InputError, match=message):
        call()


def test_language_variants_are_kept():
    assert list(map(language_tag, ["TR", "pt_br", "zh-hant"])) == ["tr", "pt-BR", "zh-Hant"]


def test_a_budget_buys_the_first_texts_and_the_next_run_the_rest():
    engine, budget = slow(), Budget(6 * 25 + 3)
    assert Translator("en", "tr", engine).estimate(WORDS + WORDS) == Estimate(60, 0, 360, 6)
    outcome = Translator("en", "tr", engine, budget=budget).attempt(WORDS)
    assert outcome.translations == UPPER[:25] + [None] * 35
    assert "`budget=` 153" in outcome.problem
    assert Translator("tr", "en", engine, budget=budget).attempt(WORDS).remaining == 60
    assert Translator("en", "tr", engine).estimate(WORDS) == Estimate(60, 25, 210, 4)
    assert translate(WORDS, "en", "tr", engine) == UPPER
    assert [word for call in engine.calls for word in call] == WORDS


@pytest.mark.parametrize("change", [{"name": "other"}, {"address": "other"}, {"model": "other"}])
def test_the_cache_keeps_engines_and_languages_apart(change):
    translate(["a"], "en", "tr", slow())
    assert Translator("en", "tr", slow()).known(["a", "b"]) == {"a": "A"}
    assert not Translator("en", "tr", slow(**change)).known(["a"])
    assert not Translator("en", "de", slow()).known(["a"])


def test_a_model_that_drops_all_but_the_first_sentence():
    engine = slow(lambda texts: [text.upper().partition(".")[0] + "." for text in texts], by_sentence=True)
    assert translate(["One fell. Two fell.\nThree fell.Four fell."], "en", "tr", engine) == [
        "ONE FELL. TWO FELL.\nTHREE FELL. FOUR FELL."
    ]


def test_workers_call_the_engine_together():
    together = Barrier(3, timeout=20)
    engine = slow(lambda texts: [together.wait(), [text.upper() for text in texts]][1], workers=3)
    assert translate(WORDS, "en", "tr", engine) == UPPER


def test_progress_counts_up_to_what_is_sent():
    seen = []
    Translator("en", "tr", slow(), settings=Settings(progress=lambda *step: seen.append(step))).translate(WORDS[:25])
    assert seen == [(0, 25), (10, 25), (20, 25), (25, 25)]


def test_an_engines_own_bug_is_raised_and_loses_no_work():
    engine = slow(lambda texts: [text.upper() for text in texts] if "word00" in texts else 1 / 0)
    with pytest.raises(ZeroDivisionError):
        translate(WORDS, "en", "tr", engine)
    assert Translator("en", "tr", engine).estimate(WORDS).cached == 10


@pytest.mark.parametrize(("limit", "failed"), [(10**6, True), (0, False)])
def test_a_corpus_tells_a_failure_from_a_spent_budget(samples, tmp_path, limit, failed):
    translator = Translator("en", "tr", slow(lambda texts: [""] * len(texts)), budget=Budget(limit))
    with pytest.raises(IncompleteError) as caught:
        translate_corpus(samples / "en_reviews.csv", tmp_path / "out.csv", translator)
    assert caught.value.outcome.failed == failed


def test_an_engine_that_only_fails_is_soon_left_alone():
    engine = slow(lambda texts: [""] * len(texts))
    with pytest.raises(IncompleteError, match="5,000 of 5,000 texts remain"):
        translate([f"w{n}" for n in range(5000)], "en", "tr", engine)
    assert len(engine.calls) < 40


def test_bad_texts_at_the_front_do_not_block_the_rest():
    engine = slow(lambda texts: [text.upper() * (text >= "word40") for text in texts], batch_texts=1)
    assert Translator("en", "tr", engine).attempt(WORDS).translations == [None] * 40 + UPPER[40:]


def test_the_pace_keeps_the_rate_backs_off_and_gives_up(monkeypatch):
    monkeypatch.undo()
    pace = RateLimiter(rate=4, patience=100)
    pace.restart(0)
    pace.started(0)
    assert pace.next_start == 0.25
    pace.succeeded(1)
    assert pace.failed(1, 2, ThrottledError("busy", retry_after=7))
    assert pace.next_start == 9
    pauses = []
    while pace.failed(now := pace.next_start, now, TemporaryError("down")):
        pauses.append(pace.next_start - now)
    assert pauses[:6] == sorted(pauses[:6])
    assert 100 < now < 131


def test_importing_the_package_loads_nothing_heavy():
    code = "import sys, xlsenti.translation; print({'requests', 'sqlite3', 'deep_translator', 'tqdm'} & {*sys.modules})"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "set()\n"


texts = st.lists(st.sampled_from(["good", "Dr.", "kötü", "x" * 30, "12", ". ", "!", " ", "\n", ",", "。"])).map("".join)


@quick
@given(texts | st.text(), st.integers(1, 40), st.booleans())
def test_pieces_fit_and_join_to_the_text(text, limit, by_sentence):
    cut = split(text, get_language("en").sentences, Profile("", text_characters=limit, by_sentence=by_sentence))
    assert "".join(cut) == text
    assert all(len(piece) <= limit for piece in cut)


@quick
@given(st.lists(texts, max_size=25), st.integers(0, 999), st.integers(1, 4), st.integers(0, 400))
def test_whatever_fails_no_row_is_wrong_and_the_budget_holds(rows, seed, workers, limit):
    chance, billed = random.Random(seed), []

    def flaky(batch):
        if chance.random() < 0.1:
            raise ThrottledError("slow down")
        billed.extend(batch)
        if chance.random() < 0.2:
            raise chance.choice([TemporaryError, BatchError])("trouble")
        return ["" if chance.random() < 0.1 else text.upper() for text in batch][chance.random() < 0.1 :]

    engine = slow(flaky, batch_texts=4, batch_characters=50, text_characters=20, workers=workers)
    translator = Translator("en", "tr", engine, settings=Settings(cache=False), budget=Budget(limit))
    for row, made in zip(rows, translator.attempt(rows).translations, strict=True):
        assert made is None or made.replace(" ", "") == row.upper().replace(" ", "")
    assert sum(map(len, billed)) <= limit
    assert all(len(call) <= 4 and sum(map(len, call)) <= 50 for call in engine.calls)
