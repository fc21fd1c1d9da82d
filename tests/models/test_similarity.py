from dataclasses import replace
from itertools import product

import numpy as np
import pandas as pd
import pytest
from scipy.sparse import csr_array
from scipy.spatial.distance import cdist
from support.networks import planted
from support.printed import neighbours

from graphrepo import similarity
from graphrepo.network import Profile, Similarity, View


def wang(a, b):
    return sum(x + y for x, y in zip(a, b, strict=True) if x and y) / (a.sum() + b.sum())


@pytest.mark.parametrize("width", [8, 400])
@pytest.mark.parametrize("measure", ["cosine", "jaccard", "wang"])
def test_profiles_agree_with_scipy(measure, width):
    rng = np.random.default_rng(0)
    rows = np.zeros((12, width))
    rows[:, :8] = rng.random((12, 8)) * (rng.random((12, 8)) < 0.6)
    rows[0] = 0
    filled = rows[1:] > 0 if measure == "jaccard" else rows[1:]
    expected = np.eye(12)
    expected[1:, 1:] = (
        cdist(filled, filled, wang) if measure == "wang" else 1 - cdist(filled, filled, measure)
    )
    profile = Profile(csr_array(rows), pd.RangeIndex(width), measure)
    np.testing.assert_allclose(similarity.dense(profile, 12), expected, atol=1e-12)
    np.testing.assert_allclose(similarity.dense(profile, 12, slice(2, 5)), expected[2:5], atol=1e-12)


def test_an_uncovered_node_resembles_only_itself():
    partial = Similarity(np.array([0, 2]), np.array([[1, 0.25], [0.75, 1]]))
    assert similarity.dense(partial, 3).tolist() == [[1, 0, 0.5], [0, 1, 0], [0.5, 0, 1]]
    assert similarity.covered(partial, 3).tolist() == [True, False, True]


def test_kinds_that_the_graph_lacks_come_from_edges_and_say_so():
    network, notes = planted(), []
    assert list(similarity.resemblances(network, "Drug", notes=notes)) == ["chemical", "target"]
    assert notes == ["The graph has no target similarity of drugs, so it is derived from BINDS edges."]
    assert list(similarity.resemblances(network, "Disease", ["Disease.Semantic"])) == ["gene"]
    own = replace(network, profiles={View("Drug", "target_domain"): network.profiles["Drug", "chemical"]})
    assert list(similarity.resemblances(own, "Drug")) == ["target_domain"]


@pytest.mark.parametrize("count", [1, 3, 50])
def test_neighbours_skip_zeros_and_break_ties_by_index(count):
    square = np.random.default_rng(0).integers(3, size=(15, 15)) / 2
    np.testing.assert_array_equal(
        similarity.neighbour_graph(square, count).toarray(), neighbours(square, count)
    )


def test_best_match_average_equals_its_definition():
    network = planted(drugs=12, diseases=10)
    square = network.similarities["Disease", "semantic"].values
    sets = [np.flatnonzero(row) for row in network.treats.toarray()]
    expected = np.eye(12)
    for (i, a), (j, b) in product(enumerate(sets), repeat=2):
        if len(a) and len(b):
            block = square[np.ix_(a, b)]
            expected[i, j] = np.r_[block.max(axis=0), block.max(axis=1)].mean()
    assert not all(map(len, sets))
    np.testing.assert_allclose(similarity.best_match_average(network.treats, square), expected)


def test_leaving_a_kind_out_leaves_out_that_of_every_source():
    views = [View("Drug", kind) for kind in ("chemical", "chemical (lab)", "chemical_3d")]
    for name, expected in (("drug.chemical", [True, True, False]), ("chemical (lab)", [False, True, False])):
        assert [similarity.is_named(view, [name]) for view in views] == expected
