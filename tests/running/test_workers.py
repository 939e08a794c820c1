"""Batches spread over the threads of one machine."""

import threading
from itertools import count, islice

import pytest
from hypothesis import given
from hypothesis import strategies as st

import xlsenti
from xlsenti.running.workers import Judging, map_batches


def test_results_come_in_order_and_the_input_is_read_no_further_than_needed():
    read, second_is_done = [], threading.Event()

    def work(texts):
        if texts == ["0"]:
            assert second_is_done.wait(60)
        second_is_done.set()
        return int(texts[0])

    results = map_batches(work, (read.append(n) or (n, [str(n)]) for n in count()), 3)
    assert list(islice(results, 200)) == [(number, number) for number in range(200)]
    assert len(read) <= 205
    results.close()
    assert not [thread for thread in threading.enumerate() if thread.name.startswith("xlsenti")]


def test_a_workers_error_is_passed_on():
    with pytest.raises(ValueError, match="invalid literal"):
        list(map_batches(lambda texts: int(texts[0]), [(0, ["1"]), (1, ["x"]), (2, ["3"])], 2))


@given(st.lists(st.sampled_from(["harika", "berbat", "", None, "iyi değil"]), max_size=20), st.booleans())
def test_a_list_has_the_same_verdicts_however_it_is_cut(texts, explain):
    class InThrees(Judging):
        batch_rows = 3

    rules = xlsenti.RuleClassifier().fit().rules_
    assert InThrees(rules, explain=explain, workers=2).judge(texts) == rules.judge(texts, explain=explain)
