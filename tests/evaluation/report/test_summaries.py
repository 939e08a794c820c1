import csv
import re
from collections import Counter

import numpy as np
import pandas as pd
import pytest

import xlsenti
from xlsenti.analysis.rows import Settings, open_rows
from xlsenti.corpus import ReadOptions
from xlsenti.evaluation.report.corpus import MOST_GROUPS, summarize_corpus
from xlsenti.evaluation.report.page import summarize_lexicon
from xlsenti.lexicon import Entry, Lexicon, is_lexicon
from xlsenti.running.choice import Choice
from xlsenti.text import get_language


def summary(data, **settings):
    with open_rows(
        data, Choice(None, None, None, None, "all"), ReadOptions(), Settings(**settings), labels=True
    ) as rows:
        return summarize_corpus(rows, 20, 0)


@pytest.fixture
def table(tmp_path):
    def write(*lines):
        with (tmp_path / "in.csv").open("w", encoding="utf-8", newline="") as stream:
            csv.writer(stream).writerows(lines)
        return tmp_path / "in.csv"

    return write


def test_empty_and_repeated_rows_are_counted_apart(table):
    texts = ["Kargo berbat", " KARGO  berbat", "", " ", "Kumaş harika"]
    found = summary(table(["id", "text"], *enumerate(texts)))
    assert +found.counts == {"rows": 5, "distinct": 2, "repeated": 1, "empty": 2}
    assert found.whole.classes == {"negative": 2, "positive": 1}
    assert found.distinct.classes == {"negative": 1, "positive": 1}
    [topic] = found.topics["negative"]
    assert (topic.name, topic.counts["negative"], topic.quotes[0].number) == ("kargo", 1, 2)
    assert found.evaluation is None


def test_the_files_predictions_are_used_and_the_surest_opposite_is_the_worst_error(table):
    path = table(
        ["text", "label", "prediction", "score"],
        ["harika", "positive", "neutral", 0],
        ["süper", "positive", "negative", -0.2],
        ["mükemmel", "positive", "negative", -0.9],
        ["güzel", "positive", "", ""],
    )
    found = summary(path)
    assert (found.whole.classes, found.counts["unjudged"]) == ({"negative": 2, "neutral": 1}, 1)
    assert [review.pieces[0].text for review in found.errors] == ["mükemmel", "süper", "harika"]
    assert summary(path, reclassify=True).whole.classes == {"positive": 4}


@pytest.mark.parametrize("binary", [False, True])
def test_figures_are_those_of_evaluate(samples, binary):
    path = samples / "tr_reviews.csv"
    shown, expected = summary(path, binary=binary).evaluation, xlsenti.evaluate(path, binary=binary)
    assert (shown.confusion, shown.confidence_interval) == (expected.confusion, expected.confidence_interval)


def test_batches_and_workers_do_not_change_the_page(samples, monkeypatch):
    whole = xlsenti.report(samples / "tr_shop.csv", by="şehir")
    monkeypatch.setattr("xlsenti.running.workers.Judging.batch_rows", 50)
    assert xlsenti.report(samples / "tr_shop.csv", by="şehir", workers=2) == whole


def test_the_page_does_not_grow_with_the_rows_or_their_length(table):
    lines = [[f"Kargo berbat {i} " + "<" * (3000 if i < 40 else 0), "positive", f"{i}" * 90] for i in range(600)]
    assert len(xlsenti.report(table(["text", "label", "shop"], *lines), by="shop")) < 300_000


def test_every_grouping_is_shown_with_the_smallest_groups_as_one():
    found = summary(
        {"text": ["iyi"] * 99, "shop": [f"s{i}" for i in range(99)], "v": ["1.10", "1.9", ""] * 33}, by=["shop", "v"]
    )
    assert [group.name for group in found.groups["shop"]] == [*(f"s{i}" for i in range(MOST_GROUPS)), None]
    assert sum(group.classes.total() for group in found.groups["shop"]) == 99
    assert [group.name for group in found.groups["v"]] == ["1.9", "1.10", ""]


def test_the_trend_is_the_table_of_summarize(samples):
    shop = pd.read_csv(samples / "tr_shop.csv")
    labels = shop.dropna().sample(150, random_state=0)
    trend, table = summary(shop, labels=[labels]).trend, xlsenti.summarize(shop, period="month", labels=labels)
    assert [group.name for group in trend.periods.values()] == list(table["tarih"])
    shown = np.array([group.shares["negative"] for group in trend.periods.values()])
    assert shown == pytest.approx(table[["negative", "negative_low", "negative_high"]].to_numpy(), abs=1e-4)
    assert "corrected by 150 labelled rows" in xlsenti.report(shop, labels=labels)


def test_topics_rise_where_they_did_and_seldom_under_shuffled_dates(samples):
    shop = pd.read_csv(samples / "tr_shop.csv")
    trend = summary(shop).trend
    assert [(topic.name, since >= "2025-09") for topic, since, _ in trend.rising] == [("kargo", True), ("kurye", True)]
    assert trend.categories["delivery"][-1] > 3 * trend.categories["delivery"][3]
    shuffles = (shop.assign(tarih=np.random.default_rng(seed).permutation(shop["tarih"])) for seed in range(20))
    assert sum(bool(summary(frame).trend.rising) for frame in shuffles) <= 1


def test_unclear_dates_that_nobody_asked_for_only_leave_out_the_trend(caplog):
    assert summary({"text": ["iyi", "kötü"], "date": ["03/04/2025", "05/06/2025"]}).trend is None
    assert "cannot be told apart" in caplog.text


def test_the_products_name_and_what_every_row_mentions_rank_last():
    texts = [f"Turkcell'den nefret ediyorum {n}" for n in range(40)] + [f"Ürün berbat {n}" for n in range(40)]
    texts += [f"Termos çok kötü {n}" for n in range(60)] + [f"Kapağı berbat {n}" for n in range(9)]
    page = xlsenti.report(texts + [f"Kargo çok kötü {n}" for n in range(12)])
    assert re.findall('class="name"[^>]*>([^<]*)', page)[:2] == ["kargo", "kapak"]


@pytest.mark.parametrize(
    ("lines", "expected"),
    [
        ([["term", "score"], ["iyi", 0.5]], True),
        ([["iyi", 0.5], ["çok kötü", -1]], True),
        ([["text", "score"], ["iyi", 0.5]], False),
        ([["Kargo çok geç geldi", 0], ["Kumaşı gerçekten çok güzel", 1]], False),
    ],
)
def test_a_lexicon_is_told_from_a_corpus(table, lines, expected):
    assert is_lexicon(table(*lines), ReadOptions()) == expected


def test_a_term_counts_under_each_of_its_sources():
    entries = [Entry("iyi", 0.5, source="a; b"), Entry("çok kötü", -1, source="a"), Entry("masa", 0)]
    found = summarize_lexicon(Lexicon(entries, get_language("tr")), "words")
    assert found.sources == {"a": Counter(positive=1, negative=1), "b": Counter(positive=1), "": Counter(neutral=1)}
    assert found.phrases == 1


def test_requests_are_listed_and_are_no_praise():
    found = summary(["Lütfen kargo firmasını değiştirin", "Hızlı bir teslimat talep ediyorum", "Kumaşı güzel"])
    assert sorted(request.number for request in found.requests) == [1, 2]
    assert [topic.name for topic in found.topics["positive"]] == ["kumaş"]
    assert found.request_topics == [("kargo", 2)]
