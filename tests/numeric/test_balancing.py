import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from xlsenti.numeric.propagation import class_mass_normalisation, decide, label_bidding


@given(st.integers(0, 1000), st.floats(0.05, 0.95))
def test_class_mass_normalisation_is_the_thesiss_decision_rule(seed, prior):
    y = np.random.default_rng(seed).random(20)
    scaled = class_mass_normalisation(np.column_stack([1 - y, y]), np.array([1 - prior, prior]))
    assert np.array_equal(decide(scaled), prior * y / y.mean() > (1 - prior) * (1 - y) / (1 - y).mean())


@given(st.integers(0, 1000), st.lists(st.integers(0, 6), min_size=2, max_size=5).filter(any))
def test_label_bidding_gives_the_surest_row_its_class_until_that_is_full(seed, sizes):
    probabilities = np.random.default_rng(seed).dirichlet(np.ones(len(sizes)), sum(sizes))
    room, expected = list(sizes), {}
    for row, wish in sorted(np.ndindex(probabilities.shape), key=lambda bid: -probabilities[bid]):
        if row not in expected and room[wish]:
            expected[row] = wish
            room[wish] -= 1
    assert dict(enumerate(label_bidding(probabilities, np.array(sizes, float)))) == expected


def test_rows_that_bid_alike_stay_together():
    assert set(label_bidding(np.tile([0.6, 0.4], (10, 1)), np.array([0.5, 0.5]))) == {0}


def test_a_tie_is_the_most_positive_class():
    assert decide(np.array([[0.5, 0.5]])).tolist() == [1]


def test_the_hierarchical_rule_decides_the_polarity_first():
    probabilities, groups = np.array([[0.4, 0.0, 0.25, 0.35]]), np.array([-1, -1, 1, 1])
    assert decide(probabilities).tolist() == [0]
    assert decide(probabilities, groups=groups).tolist() == [3]


@pytest.mark.parametrize("sizes", [[8, 2, 4, 6], [0, 0, 5, 15]])
def test_hierarchical_bidding_fills_every_class(sizes):
    probabilities = np.random.default_rng(0).dirichlet(np.ones(4), 20)
    chosen = decide(probabilities, np.array(sizes) / 20, np.array([-1, -1, 1, 1]))
    assert np.bincount(chosen).tolist() == sizes
