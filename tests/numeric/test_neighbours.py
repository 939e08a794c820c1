import tracemalloc

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import sparse
from sklearn.metrics.pairwise import cosine_similarity

from xlsenti.numeric.neighbours import Points, label_difference, nearest


def clustered(rows):
    """Twenty topics, each with its own words."""
    generator = np.random.default_rng(0)
    words = generator.integers(20, size=(rows, 1)) * 10 + generator.integers(10, size=(rows, 5))
    features = sparse.csr_array((np.ones(words.size), (np.repeat(np.arange(rows), 5), words.ravel())))
    return Points.cosine(features, generator.random((rows, 3)))


@settings(max_examples=30)
@given(st.integers(0, 1000), st.integers(1, 15), st.integers(1, 20), st.sampled_from(["exact", "approximate"]))
def test_the_neighbours_have_the_largest_positive_sums_of_two_cosines(seed, rows, k, search):
    generator = np.random.default_rng(seed)
    features = sparse.random_array((rows, 8), density=0.3, format="csr", random_state=generator)
    units = generator.normal(size=(rows, 3))
    similarity = np.maximum(cosine_similarity(features) + cosine_similarity(units), 0) * (1 - np.eye(rows))
    found = nearest(Points.cosine(features, units), k, search=search).toarray()
    assert found[found > 0] == pytest.approx(similarity[found > 0], abs=1e-5)
    assert found.sum(axis=1) == pytest.approx(np.sort(similarity)[:, -k:].sum(axis=1), abs=1e-4)


def test_neighbours_among_other_rows_may_be_equal_to_the_query():
    points = Points.cosine(sparse.csr_array(np.eye(3)), np.zeros((3, 0)))
    assert nearest(points[:2], 1, points[1:]).toarray().tolist() == [[0, 0], [1, 0]]


def test_approximate_neighbours_are_nearly_as_near_and_repeat():
    points = clustered(3000)
    exact, first, second = (nearest(points, 10, search=s) for s in ("exact", "approximate", "approximate"))
    assert 0.9 * exact.sum() < first.sum() <= exact.sum()
    assert not first.diagonal().any()
    assert (first != second).nnz == 0


def test_exact_search_never_holds_all_the_pairs():
    points = clustered(7000)
    tracemalloc.start()
    nearest(points, 5, search="exact")
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < 7000**2 * 4 * 0.7


@pytest.mark.parametrize(("labels", "difference"), [([1, 1, 5, 5], 0), ([1, 2, 5, 5], 0.5), ([1, 5, 1, 5], 4)])
def test_the_label_difference_in_a_neighbourhood(labels, difference):
    points = Points.cosine(sparse.csr_array((4, 0)), np.array([[1, 0], [1, 0.1], [0.1, 1], [0, 1]]))
    assert label_difference(points, np.array(labels, float), k=1) == difference
